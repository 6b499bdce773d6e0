"""Explosiv as a picture: the rows above, and the hands below."""

from collections.abc import Sequence
from typing import Any

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.canvas import SERIF
from mobzoo.core.drawing.palette import BAD, FAINT, GOLD, INK, LINE, WHITE
from mobzoo.core.drawing.picture import TABLE, Picture, seat_colour
from mobzoo.core.guide import Symbol
from mobzoo.core.view import View
from mobzoo.games.explosiv.layout import DISCARD, PLAY
from mobzoo.games.explosiv.state import BOTH_SIDES, CARDS, FUSE, LAST_CARD_BONUS, ROWS

_HANDLE = "M-4-6v-2.5q0-1 1-1h6q1 0 1 1V-6h-1.5v-2h-5v2z"
_SPARK = "M0-10 2.5-4 9-6 5 0 10 5 3 4 0 10-3 4-10 5-5 0-9-6-2.5-4z"

_NARROW = 680  # below this, a row's cards get a line of their own


def draw(view: View, names: Sequence[str]) -> str:
    picture = _headed(Picture(view, names))
    rows, rest = TABLE.above(-160)
    notes, hands = rest.above(34, 6)
    for number, box in enumerate(rows.rows(len(picture.table["rows"]), 6)):
        _row(picture, box, number)
    _notes(picture, notes)
    for seat, box in enumerate(hands.columns(len(names), 6)):
        _hand(picture, box, seat)
    return picture.svg()


def sheet(view: View, names: Sequence[str], width: int) -> str:
    picture = _headed(Picture(view, names, width))
    rivals = picture.clockwise[1:]
    _hand(picture, picture.strip(106 if width < _NARROW else 64), view.seat)
    for number in range(len(picture.table["rows"])):
        _row(picture, picture.strip(128 if width < _NARROW else 86), number)
    _notes(picture, picture.strip(90 if width < _NARROW else 60 if width < 1150 else 34))
    picture.grid(len(rivals), 290, lambda box, at: _hand(picture, box._replace(h=92), rivals[at]))
    return picture.svg()


def _headed(picture: Picture) -> Picture:
    table, legal = picture.table, picture.view.legal_actions
    task = "discard a card" if legal and legal[0] >= DISCARD else "play a card"
    picture.heading("Explosiv", f"Round {table['round']} of {table['rounds']}", task)
    return picture


def _row(picture: Picture, box: Box, number: int) -> None:
    row, players = picture.table["rows"][number], len(picture.names)
    inside, gap = picture.panel(box), 7
    if picture.width < _NARROW:
        (top, line), gap = inside.inset(0, -3).above(70, 3), 2
        prize, standings = top.beside(130)
    else:
        prize, rest = inside.beside(130)
        line, standings = rest.beside(-190, 12)
    picture.text(prize.x + 16, prize.cy - 14, "ROW", 10, FAINT, True, "middle")
    picture.text(prize.x + 16, prize.cy + 5, number + 1, 22, FAINT, True, "middle", SERIF)
    _prize(picture, prize.right - 46, prize.cy, row["worth"])
    for place, slot in enumerate(line.columns(CARDS - 1 + players, gap)):
        slot = Box.around(slot.cx, slot.cy, slot.w, min(slot.h, 1.4 * slot.w))
        if place < len(row["cards"]):
            _card(picture, slot, row["cards"][place]["seat"], row["cards"][place]["card"])
        elif place + 1 == FUSE and picture.table["explode"] == "eighth":
            _fuse(picture, slot)
        else:
            picture.rect(slot, "none", LINE, dashed=True)
        if place + 1 == len(row["cards"]):
            with picture.in_front():
                _bonus(picture, slot.right - (8 if slot.w > 44 else -4), slot.bottom - 7)
    _standings(picture, standings, row)
    first = PLAY + number * CARDS
    picture.playable(box.inset(2), range(first, first + CARDS))


def _fuse(picture: Picture, slot: Box) -> None:
    picture.rect(slot, palette.tint(BAD, 0.1), BAD, dashed=True)
    picture.figure(_SPARK, slot.cx, slot.cy, min(30, slot.w - 6), palette.ORANGE, BAD)


def _bonus(picture: Picture, x: float, y: float) -> None:
    picture.chip(Box.around(x, y, 30, 18), f"+{LAST_CARD_BONUS}", palette.NIGHT, WHITE, bold=True)


def _prize(picture: Picture, x: float, y: float, worth: int) -> None:
    if worth < 0:
        picture.path(f"M{x + 14:.0f} {y - 18:.0f}q8-14 19-8", "none", palette.LEATHER, 3)
        picture.figure(_SPARK, x + 35, y - 26, 20, palette.ORANGE, BAD)
        picture.circle(x, y + 3, 31, palette.NIGHT)
        picture.path(f"M{x - 22:.0f} {y - 6:.0f}q4-12 16-15", "none", "#7b8589", 3)
        picture.text(x, y + 5, f"\u2212{-worth}", 26, WHITE, True, "middle")
        return
    picture.figure(_HANDLE, x, y + 2, 70, INK, None)
    case = Box.around(x, y + 6, 84, 54)
    picture.rect(case, palette.LEATHER, INK, 1.5, 7)
    for strap in (case.x + 8, case.right - 14):
        picture.rect(Box(strap, case.y, 6, case.h), GOLD, INK, 0.6, 0)
    picture.text(x, case.cy, f"+{worth}", 26, WHITE, True, "middle")
    picture.playable(case, hint=f"As a bomb it is worth \u2212{BOTH_SIDES - worth}")


def _card(picture: Picture, box: Box, seat: int, card: int) -> None:
    colour = seat_colour(seat)
    ink = palette.ink_on(colour)
    picture.rect(box, colour, INK, 1.2)
    if box.w > 44:
        picture.mark(seat, box.x + 12, box.y + 12, 16, ink)
    else:
        picture.token(seat, box.x + 6, box.y + 6, 7, ink)
    picture.text(
        box.cx, box.cy + 0.06 * box.h, card, min(0.5 * box.h, 0.85 * box.w), ink, True, "middle"
    )


def _standings(picture: Picture, box: Box, row: dict[str, Any]) -> None:
    bidders = {card["seat"] for card in row["cards"]}
    for seat, cell in enumerate(box.columns(len(row["points"]), 3)):
        cell = Box.around(cell.cx, cell.cy, min(cell.w, 54), 70)
        takes = seat == row["taker"]
        if takes:
            picture.rect(cell, palette.NIGHT)
            picture.text(cell.cx, cell.bottom - 10, "takes", 12, GOLD, True, "middle")
        if seat in bidders:
            picture.mark(seat, cell.cx, cell.y + 16, 20, WHITE if takes else INK)
            points = row["points"][seat]
            picture.text(cell.cx, cell.y + 41, points, 18, WHITE if takes else INK, True, "middle")


def _notes(picture: Picture, box: Box) -> None:
    inside, cards = picture.panel(box), picture.table["deck"]
    longest = picture.table["explode"] == "longest"
    bombs = "The longest rows end as bombs" if longest else "A row's eighth card makes it a bomb"
    left = "Still face down:" + " nothing" * (not cards)
    if inside.h > 40:
        rule, chips = inside.above(-20, 2)
        picture.paragraph(
            rule, f"{bombs}. The last card counts {LAST_CARD_BONUS} more. {left}", 13, FAINT
        )
        chips = chips._replace(w=min(chips.w, 38 * len(cards)))
    else:
        rule, deck = inside.beside(480)
        picture.label(rule, f"{bombs}. The last card counts {LAST_CARD_BONUS} more.", 14, FAINT)
        words, chips = deck.beside(-(34 * len(cards) + 1), 8)
        picture.label(words, left, 14, FAINT, anchor="end")
    for card, chip in zip(cards, chips.inset(0, -2).columns(len(cards), 2), strict=True):
        picture.rect(chip, palette.LEATHER, INK, radius=4)
        picture.text(chip.cx, chip.cy, f"+{card}", 13, WHITE, True, "middle")


def _hand(picture: Picture, box: Box, seat: int) -> float:
    inside = picture.panel(box)
    if inside.h < 60:
        plate, cards = inside.inset(0, -2).beside(220, 16)
        plate, cards = plate.inset(0, 10), cards._replace(w=min(cards.w, 54 * CARDS))
    else:
        plate, cards = inside.above(32)
    picture.nameplate(plate, seat, str(picture.table["scores"][seat]).replace("-", "\u2212"))
    for card, slot in enumerate(cards.columns(CARDS, 6), 1):
        slot = Box.around(slot.cx, slot.cy, min(slot.w, 0.8 * slot.h), min(slot.h, 1.8 * slot.w))
        if card not in picture.table["hands"][seat]:
            picture.rect(slot, "none", LINE, dashed=True)
            continue
        _card(picture, slot, seat, card)
        if seat == picture.seat:
            plays = range(PLAY + card - 1, PLAY + ROWS * CARDS, CARDS)
            picture.playable(slot, [*plays, DISCARD + card - 1])
    return box.bottom


KEY = (
    Symbol(
        lambda picture, box: _prize(picture, box.cx, box.cy, 6),
        "A suitcase: what the row is worth to whoever takes it.",
    ),
    Symbol(
        lambda picture, box: _prize(picture, box.cx - 4, box.cy, -3),
        f"A bomb: the row is worth its suitcase less {BOTH_SIDES}, and must be taken all the same.",
    ),
    Symbol(
        lambda picture, box: _card(picture, box.inset(20, 2), picture.seat, 5),
        "A card, in its player's colour.",
    ),
    Symbol(
        lambda picture, box: _bonus(picture, box.cx, box.cy),
        f"The last card in a row counts {LAST_CARD_BONUS} more.",
    ),
    Symbol(
        lambda picture, box: _fuse(picture, box.inset(20, 2)),
        "The card played here turns the suitcase into a bomb. Where the longest row explodes "
        "instead, there is no such place.",
    ),
    Symbol(
        lambda picture, box: _standings(
            picture, box, {"cards": [{"seat": 0}, {"seat": 1}], "points": [9, 4], "taker": 0}
        ),
        "Each player's points in the row, and who would take it if the round ended now.",
    ),
)
