"""Gangster as a picture: the map, and beside it the clock and each colour's board."""

from collections.abc import Sequence

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.palette import BAD, FAINT, INK, LINE, WHITE
from mobzoo.core.drawing.picture import TABLE, Picture
from mobzoo.core.view import View
from mobzoo.games.gangster.drawing.city import USES, draw_doubler, draw_map, steps_to
from mobzoo.games.gangster.layout import DRIVE, DUMP, PLAY_AS, UNLOAD, UNLOAD_TWO
from mobzoo.games.gangster.state import (
    CARDS,
    COLOUR_NAMES,
    COLOURS,
    DISTRICTS,
    DOUBLERS,
    PERIODS,
    PLACES,
    Equipment,
)
from mobzoo.games.gangster.text import task

_LEAST_MAP, _LEAST_SIDE = (740, 660), 226


def draw(view: View, names: Sequence[str]) -> str:
    picture = _headed(Picture(view, names))
    city, side = TABLE.beside(-276)
    draw_map(picture, city)
    _side(picture, side)
    return picture.svg()


def sheet(view: View, names: Sequence[str], width: int) -> str:
    """The map keeps its shape, so a narrow screen pans over it."""
    picture = _headed(Picture(view, names, width))
    colours, (least, height) = picture.table["colours"], _LEAST_MAP
    if width >= least + _LEAST_SIDE + 14:
        whole = picture.strip(max(height, 138 + 110 * len(colours)))
        # In steps, as each size of map takes a while to lay out.
        city, side = whole.beside(least + max(whole.w - least - 276, 0) // 80 * 80, 6)
        draw_map(picture, city)
        _side(picture, side)
        return picture.svg()

    def boards(own: bool) -> None:
        some = [at for at, car in enumerate(colours) if (car["seat"] == view.seat) == own]
        picture.grid(len(some), 260, lambda box, at: _board(picture, box._replace(h=112), some[at]))

    boards(own=True)
    draw_map(picture, picture.strip(height, least)._replace(w=least))
    _clock(picture, picture.strip(132))
    boards(own=False)
    return picture.svg()


def _headed(picture: Picture) -> Picture:
    table = picture.table
    asked = task(picture.state, table)
    if len(picture.names) == 2 and table["colour"]:
        asked += f", as {table['colour']}"
    picture.heading("Gangster", f"Period {table['period']} of {PERIODS}", asked)
    return picture


def _side(picture: Picture, box: Box) -> None:
    clock, boards = box.above(132, 6)
    _clock(picture, clock)
    for colour, board in enumerate(boards.rows(len(picture.table["colours"]), 6)):
        _board(picture, board, colour)


def _clock(picture: Picture, box: Box) -> None:
    table = picture.table
    doublers, rest = picture.panel(box, "The 8th doubler: payday").above(30, 2)
    for number, cell in enumerate(doublers.columns(DOUBLERS, 0)):
        if number < table["doublers"]:
            draw_doubler(picture, cell.cx, cell.cy, 13)
        else:
            picture.circle(cell.cx, cell.cy, 13, "none", LINE)
    police, casino, stock = rest.rows(3, 2)
    picture.label(police, f"Police cards in the pile: {table['police_left']}", 13)
    words, cards = casino.beside(60, 4)
    picture.label(words, "? will be", 13)
    for card, chip in zip(table["casino_left"], cards.columns(6, 3), strict=False):
        picture.chip(chip, str(card), bold=True)
    kinds = table["harbour"]["stock"]
    picture.label(stock, f"Equipment in stock: {sum(kinds.values())}", 13)
    picture.playable(stock, hint="\n".join(f"{count} {kind}" for kind, count in kinds.items()))


def _board(picture: Picture, box: Box, colour: int) -> float:
    table = picture.table
    car = table["colours"][colour]
    seat, driving = car["seat"], table["colour"] == car["colour"]
    picture.panel(box)
    plate, rest = box.inset(6).above(28, 5)
    score = str(table["scores"][seat])
    picture.nameplate(plate, seat, score, colour, acts=driving or table["colour"] is None)
    upper, lower = rest.above(-20, 5)
    upper = Box.around(upper.cx, upper.cy, upper.w, min(upper.h, 56))
    cards, aboard, trunk = upper.columns([1.35, 0.95, 0.85], 8)
    for card, slot in enumerate(cards.columns(CARDS, 7), 1):
        if card in car["cards"]:
            picture.rect(slot, WHITE, INK)
            picture.text(slot.cx, slot.cy, card, 22, INK, True, "middle")
            drives = range(DRIVE + card - 1, DRIVE + PLACES * CARDS, CARDS)
            picture.playable(slot, drives if driving else ())
        else:
            picture.rect(slot, "none", LINE, dashed=True)
    _passengers(picture, aboard, trunk, colour, driving)
    tight = picture.is_sheet and lower.w < 270
    gear, note = lower.beside(-48 if tight else -92, 4)
    for kind, chip in zip(car["equipment"], gear.columns(2, 4), strict=False):
        picture.chip(chip, kind)
        picture.playable(chip, hint=USES[kind])
    left = table["stall_limit"] - table["turns_without_driving"][seat]
    if left <= 2 and not table["over"]:
        warning = f"drive in {left}" if left else "must drive"
        picture.label(note, "drive!" if tight else warning, 13, BAD, True, "end")
        picture.playable(note, hint=f"Turns left before this player must drive: {left}")
    else:
        dumped = f", {car['dumped']} lost" if car["dumped"] and not tight else ""
        picture.label(note, car["colour"] + dumped, 13, FAINT, anchor="end")
    picture.playable(box, [PLAY_AS + steps_to(picture, colour)], f"The {car['colour']} gang")
    return box.bottom


def _passengers(picture: Picture, aboard: Box, trunk: Box, colour: int, driving: bool) -> None:
    car = picture.table["colours"][colour]
    for box, words in ((aboard, "aboard"), (trunk, "trunk")):
        picture.rect(box, palette.SHADE)
        picture.text(box.cx, box.y + 8, words, 11, FAINT, anchor="middle")
    picture.token(colour, aboard.cx - 15, aboard.cy + 7, 18)
    picture.text(aboard.cx, aboard.cy + 7, car["aboard"], 18, bold=True)
    if driving:
        picture.playable(aboard, [*_unloads(0), *range(UNLOAD_TWO, UNLOAD_TWO + DISTRICTS)])
    room = max(len(car["trunk"]), 1 + (Equipment.TRUNK.label in car["equipment"]))
    for place, cell in enumerate(trunk.inset(4, 0).above(16, 0)[1].columns(room, 0)):
        if place >= len(car["trunk"]):
            picture.circle(cell.cx, cell.cy - 1, 9, "none", LINE)
            continue
        rival = COLOUR_NAMES.index(car["trunk"][place])
        picture.token(rival, cell.cx, cell.cy - 1, 18)
        if driving:
            steps = steps_to(picture, rival)
            picture.playable(Box.around(cell.cx, cell.cy - 1, 24), [*_unloads(steps), DUMP + steps])


def _unloads(steps: int) -> range:
    return range(UNLOAD + steps, UNLOAD + DISTRICTS * COLOURS, COLOURS)
