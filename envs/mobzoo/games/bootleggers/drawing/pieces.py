"""Bootleggers' dice and trucks, which stand both at the mobs and at the speakeasies."""

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.palette import INK, WHITE
from mobzoo.core.drawing.picture import Picture, seat_colour
from mobzoo.games.bootleggers.action_names import truck_for
from mobzoo.games.bootleggers.layout import TRUCK
from mobzoo.games.bootleggers.state import TRUCKS

TRUCK_SIZE = (66, 30)
_PIPS = "".join(f"M{x - 2} {y}a2 2 0 1 0 4 0a2 2 0 1 0-4 0" for x, y in ((-5, 5), (0, 0), (5, -5)))


def draw_die(picture: Picture, x: float, y: float, size: float) -> None:
    picture.rect(Box.around(x, y, size), WHITE, INK, radius=0.2 * size)
    picture.figure(_PIPS, x, y, size, INK, None)


def draw_lorry(picture: Picture, box: Box, colour: str, words: str, share: float) -> None:
    """A truck from the side, whose bed is `share` full."""
    bed, cab = box._replace(h=0.8 * box.h).beside(0.69 * box.w, 0)
    picture.rect(cab._replace(y=cab.y + 0.12 * cab.h, h=0.88 * cab.h), colour, INK, radius=4)
    picture.rect(bed, WHITE, radius=2)
    if share:
        picture.rect(bed._replace(w=bed.w * share), palette.tint(palette.WOOD, 0.8), radius=2)
    picture.rect(bed, "none", INK, radius=2)
    picture.label(bed.inset(2, 0), words, 0.48 * box.h, INK, True, "middle")
    for wheel in (0.16, 0.78):
        picture.circle(box.x + wheel * box.w, box.y + 0.86 * box.h, 0.14 * box.h, INK, WHITE)


def draw_truck(picture: Picture, box: Box, index: int) -> None:
    """The cab has the colour and number of the seat that will be paid."""
    truck, names = picture.table["trucks"][index], picture.names
    payee, load = truck["payee"], f"{truck['crates']}/{truck['capacity']}"
    if index == picture.table["truck_in_question"]:
        picture.rect(box.inset(-3), palette.SKY, INK)
    draw_lorry(picture, box, seat_colour(payee), load, truck["crates"] / truck["capacity"])
    ink = palette.ink_on(seat_colour(payee))
    cab = box.x + 0.85 * box.w, box.y + 0.42 * box.h
    picture.text(*cab, picture.number(payee), 0.44 * box.h, ink, True, "middle")
    notes = ["a Favor, for this round"] * truck["favor"]
    if truck["owner"] != truck["operator"]:
        notes.append(f"rented from {names[truck['owner']]}")
    if payee != truck["operator"]:
        notes.append(f"pays {names[payee]}")
    if notes:
        picture.circle(
            box.right - 2, box.y + 3, max(0.17 * box.h, picture.smallest / 2), palette.NIGHT, WHITE
        )
        picture.text(box.right - 2, box.y + 3, "!", 0.28 * box.h, WHITE, True, "middle")
    choices = [
        action
        for action in picture.view.legal_actions
        if TRUCK <= action < TRUCK + TRUCKS and truck_for(picture.state, action - TRUCK) == index
    ]
    hint = ", ".join([f"Truck {index + 1} of {names[truck['operator']]}", *notes])
    picture.playable(box.inset(-2), choices, hint)
