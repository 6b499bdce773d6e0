"""One seat's mob: its money, muscle, back room, stills, trucks and thug cards."""

from typing import Any

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.palette import BAD, FAINT, INK, LINE, WHITE
from mobzoo.core.drawing.picture import Picture, chip_width
from mobzoo.core.negotiation.drawing import draw_word, offers_to
from mobzoo.games.bootleggers.cards import Card, title
from mobzoo.games.bootleggers.drawing.pieces import TRUCK_SIZE, draw_die, draw_truck
from mobzoo.games.bootleggers.layout import STILL, THUG, WHO
from mobzoo.games.bootleggers.layout_v1 import terms_in
from mobzoo.games.bootleggers.state import SEATS, Ask
from mobzoo.games.bootleggers.text import BY_TITLE, effect_of

_CHIP, _STILL = 20, 36


def draw_mob(picture: Picture, box: Box, seat: int) -> float:
    mob = picture.table["mobs"][seat]
    picture.panel(box)
    plate, rest = box.inset(7, 6).above(30, 5)
    picture.nameplate(plate, seat, f"${mob['money']}G")
    counts, rest = rest.above(40, 5)
    _back_room(picture, counts, seat, mob)
    rest = _stills(picture, rest, seat, mob)
    yard = [
        index
        for index, truck in enumerate(picture.table["trucks"])
        if truck["operator"] == seat and truck["speakeasy"] is None
    ]
    two_lines = len(yard) * (TRUCK_SIZE[0] + 7) > 1.25 * rest.w
    room = 54 if two_lines else TRUCK_SIZE[1]
    spots, rest = picture.flowed(rest, room, [TRUCK_SIZE[0]] * len(yard), TRUCK_SIZE[1], 7)
    for index, spot in zip(yard, spots, strict=True):
        draw_truck(picture, spot, index)
    word = _cards(picture, rest, seat, mob)._replace(h=16)
    told = draw_word(picture, word, seat)
    offers = offers_to(picture, terms_in(picture.state), seat)
    picture.playable(box.inset(1), [WHO + picture.steps_to(seat), *offers])
    return word.y + 20 * told + 2


def _back_room(picture: Picture, box: Box, seat: int, mob: dict[str, Any]) -> None:
    order = picture.table["muscle_order"]
    place = (
        f"{('1st', '2nd', '3rd', '4th', '5th', '6th')[order.index(seat)]}" if order else "muscle"
    )
    muscle = f"{mob['muscle']:g}" if mob["muscle"] else "?" if mob["has_bid"] else "\u2013"
    counts = [
        (place, muscle, "The muscle card, and its place in the order"),
        ("crates", mob["crates"], "In the back room"),
        ("markers", mob["markers"], f"In the back room, with {mob['supply']} in the supply"),
        ("graft", f"${mob['graft']}", "Owed to the drivers each round"),
    ]
    cells = box.columns([1.09, 1, 1.28, 0.83], 2)
    for column, (cell, (name, count, hint)) in enumerate(zip(cells, counts, strict=True)):
        dark = column == 0
        picture.rect(cell, palette.FELT if dark else palette.SHADE, radius=4)
        number, words = cell.inset(0.5, 2).above(-13, 0)
        ink = WHITE if dark else INK if count else LINE
        picture.label(number, count, 18, ink, True, "middle")
        picture.text(
            words.cx, words.cy, name, 11, palette.SHADE if dark else FAINT, anchor="middle"
        )
        picture.playable(cell, hint=hint)


def _stills(picture: Picture, box: Box, seat: int, mob: dict[str, Any]) -> Box:
    state = picture.state
    owned = [index for index, still in enumerate(state.stills) if still.owner == seat]
    chosen = state.play.targets[0] if state.ask == Ask.TARGET else picture.seat
    widths = [max(18 * still["dice"] + 8, 62) for still in mob["stills"]]
    cells, rest = picture.flowed(box, _STILL, widths, _STILL, 4)
    for index, still, cell in zip(owned, mob["stills"], cells, strict=True):
        remote = index - SEATS + 1 if index >= SEATS else 0
        picture.rect(cell, palette.tint(BAD if still["shut"] else palette.WOOD, 0.35), LINE)
        words, dice = cell.inset(2).rows([0.42, 0.58], 0)
        name = "shut" if still["shut"] else f"remote {remote}" if remote else "still"
        picture.label(words, name, 0.33 * cell.h, FAINT, anchor="middle")
        pitch = 18 * cell.h / _STILL
        for die in range(still["dice"]):
            draw_die(picture, dice.cx + pitch * (die - (still["dice"] - 1) / 2), dice.cy, pitch - 3)
        picture.playable(cell, [STILL + remote] * (seat == chosen))
    return rest


def _cards(picture: Picture, box: Box, seat: int, mob: dict[str, Any]) -> Box:
    own = seat == picture.seat
    held = [(card, card) for card in mob["thugs"]]
    if mob["face_down_cards"]:
        card = picture.table["face_down_card"]
        held.append((f"{card} (hidden)", card) if own else ("a face-down card", ""))
    notes = [
        (f"{words} {mob[key]}", "")
        for key, words in (
            ("spare_dice", "spare dice"),
            ("spare_improvements", "improvements"),
            ("resting_markers", "in the Safe House"),
        )
        if mob[key]
    ]
    notes += [("the Copper", "A 5 stops the family still")] * mob["copper"]
    notes += [("Union Boss", effect_of(title(Card.FRIENDLY_UNION_BOSS)))] * mob["union_boss"]
    notes += [("Warehouse", effect_of(title(Card.WAREHOUSE)))] * mob["warehouse"]
    widths = [chip_width(words, _CHIP) for words, _ in notes + held]
    chips, rest = picture.flowed(box, box.h - 21, widths, _CHIP, 5)
    for (words, hint), chip in zip(notes, chips, strict=False):
        picture.chip(chip, words, palette.tint(palette.SKY, 0.45))
        picture.playable(chip, hint=hint)
    talk = picture.table["talk"]["offer"]
    giver = talk["awaited"]["from"] if talk and talk["awaited"] else picture.seat
    for (words, card), chip in zip(held, chips[len(notes) :], strict=True):
        picture.chip(chip, words, palette.NIGHT, INK)
        if card:
            plays = [THUG + BY_TITLE[card]] * (seat == giver)
            picture.playable(chip, plays, f"{card}: {effect_of(card)}")
    return rest
