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


def draw(view: View, names: Sequence[str]) -> str:
    picture = Picture(view, names)
    table = picture.table
    asked = task(picture.state, table)
    if len(names) == 2 and table["colour"]:
        asked += f", as {table['colour']}"
    picture.heading("Gangster", f"Period {table['period']} of {PERIODS}", asked)
    city, side = TABLE.beside(-276)
    draw_map(picture, city)
    clock, boards = side.above(132, 6)
    _clock(picture, clock)
    for colour, box in enumerate(boards.rows(len(table["colours"]), 6)):
        _board(picture, box, colour)
    return picture.svg()


def _clock(picture: Picture, box: Box) -> None:
    table = picture.table
    doublers, rest = picture.panel(box, "The eighth doubler is payday").above(30, 2)
    for number, cell in enumerate(doublers.columns(DOUBLERS, 0)):
        if number < table["doublers"]:
            draw_doubler(picture, cell.cx, cell.cy, 13)
        else:
            picture.circle(cell.cx, cell.cy, 13, "none", LINE)
    police, casino, stock = rest.rows(3, 2)
    picture.label(police, f"Police cards in the pile: {table['police_left']}", 13)
    words, cards = casino.beside(76)
    picture.label(words, "? will be", 13)
    for card, chip in zip(table["casino_left"], cards.columns(6, 3), strict=False):
        picture.chip(chip, str(card), bold=True)
    kinds = table["harbour"]["stock"]
    picture.label(stock, f"Equipment in stock: {sum(kinds.values())}", 13)
    picture.playable(stock, hint="\n".join(f"{count} {kind}" for kind, count in kinds.items()))


def _board(picture: Picture, box: Box, colour: int) -> None:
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
    gear, note = lower.beside(-92, 4)
    for kind, chip in zip(car["equipment"], gear.columns(2, 4), strict=False):
        picture.chip(chip, kind)
        picture.playable(chip, hint=USES[kind])
    left = table["stall_limit"] - table["turns_without_driving"][seat]
    if left <= 2 and not table["over"]:
        picture.label(note, f"drive in {left}" if left else "must drive", 13, BAD, True, "end")
    else:
        dumped = f", {car['dumped']} lost" if car["dumped"] else ""
        picture.label(note, car["colour"] + dumped, 13, FAINT, anchor="end")
    picture.playable(box, [PLAY_AS + steps_to(picture, colour)])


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
