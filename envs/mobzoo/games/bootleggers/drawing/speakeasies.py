"""A speakeasy: its terms, its influence markers, and the trucks at its docks."""

from typing import Any

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.canvas import SERIF
from mobzoo.core.drawing.palette import BAD, FAINT, GOLD, INK, LINE, WHITE
from mobzoo.core.drawing.picture import Picture, chip_width, seat_colour
from mobzoo.core.guide import Symbol
from mobzoo.games.bootleggers.cards import Card, title
from mobzoo.games.bootleggers.drawing.pieces import TRUCK_SIZE, draw_die, draw_lorry, draw_truck
from mobzoo.games.bootleggers.layout import IMPROVE, MARKER, PLACE, SEND, WHERE
from mobzoo.games.bootleggers.state import SEATS, Dock
from mobzoo.games.bootleggers.text import effect_of

_BRICK, _SHUT = "#6e2a22", "#6c6f6d"
_STAR = "M0-10 3-3.5 9.5-3 4.5 1.5 6 8 0 4.7-6 8-4.5 1.5-9.5-3-3-3.5z"


def draw_speakeasy(picture: Picture, box: Box, place: int) -> float:
    bar = picture.table["speakeasies"][place]
    picture.panel(box)
    sign, rest = box.inset(5).above(30, 13)
    _awning(picture, sign, _BRICK if bar["open"] else _SHUT)
    ink = GOLD if bar["open"] else WHITE
    picture.label(sign.inset(6, 0), bar["name"], 18, ink, True, "middle", SERIF)
    terms, rest = rest.inset(3, 0).above(40, 3)
    _terms(picture, terms, bar)
    whole = [PLACE + place, IMPROVE + place, SEND + place, WHERE + place]
    if bar["circles"]:
        circles, rest = picture.flowed(rest, 52, [24] * bar["circles"], 24, 2)
        whole += _markers(picture, circles, place, bar)
    status, rest = rest.above(20, 2)
    _status(picture, status, place, bar)
    if bar["cards"]:
        rest = _cards(picture, rest, bar)
    bottom = _docks(picture, rest.inset(-3, 0), bar)
    picture.playable(box.inset(1), whole)
    return bottom + 8


def _awning(picture: Picture, sign: Box, colour: str) -> None:
    count = 2 * int(sign.w // 36) + 1
    width = sign.w / count
    scallop = f"v6q0 7 {width / 2:.1f} 7t{width / 2:.1f}-7v-6z"
    for first, fill in enumerate((colour, WHITE)):
        starts = (sign.x + stripe * width for stripe in range(first, count, 2))
        stripes = "".join(f"M{x:.1f} {sign.bottom - 3:.1f}{scallop}" for x in starts)
        picture.path(stripes, fill, colour, 0.8)
    picture.rect(sign, colour, colour, 0.8, 4)


def _terms(picture: Picture, box: Box, bar: dict[str, Any]) -> None:
    dice = bar["demand_dice"]
    upper, lower = box.rows(2, 2)
    price, margin = upper.columns([1.1, 1], 2)
    picture.label(price if dice else upper, f"${bar['price']}G a crate", 14, bold=True)
    if dice is None:
        picture.label(lower, "buys every crate", 13)
        return
    picture.label(margin, f"margin ${bar['margin']}G", 13, anchor="end")
    spaces, extra = bar["improvement_spaces"], dice * bar["improvements"]
    demand, stars = lower.beside(-14 * spaces - 1, 2)
    picture.text(demand.x, demand.cy, f"buys {dice}", 13)
    draw_die(picture, demand.x + 56, demand.cy, 15)
    picture.text(demand.x + 67, demand.cy, f"+{extra}" if extra else "", 13, bold=True)
    for space, cell in enumerate(stars.columns(spaces, 0)):
        built = space < bar["improvements"]
        picture.figure(
            _STAR, cell.cx, cell.cy, 14, GOLD if built else "none", INK if built else LINE
        )
    picture.playable(stars, hint="Improvements: each adds 1 a die" * bool(spaces))


def _markers(picture: Picture, cells: list[Box], place: int, bar: dict[str, Any]) -> list[int]:
    """Returns the action that adds a marker, which points at none of them."""
    most_first = sorted(range(len(picture.names)), key=lambda seat: -bar["markers"][seat])
    owners = [seat for seat in most_first for _ in range(bar["markers"][seat])]
    first = MARKER + place * SEATS
    adding = [first] if picture.state.play.card == Card.DOUBLE_CROSS else []
    for circle, cell in enumerate(cells):
        fill = LINE if circle < bar["shaded"] else WHITE
        if circle < len(owners):
            picture.mark(owners[circle], cell.cx, cell.cy, 0.88 * cell.w)
            picture.playable(cell, {first + picture.steps_to(owners[circle])} - {*adding})
        else:
            picture.circle(cell.cx, cell.cy, 0.42 * cell.w, fill, LINE)
    return adding


def _status(picture: Picture, box: Box, place: int, bar: dict[str, Any]) -> None:
    short = bar["shaded"] - sum(bar["markers"])
    if place == picture.state.selling and bar["demand_dice"] is not None:
        wanted = f"{picture.table['demand_left']} more wanted"
        picture.chip(box, wanted, palette.SKY, INK, bold=True)
    elif not bar["open"]:
        picture.label(box, f"closed: needs {short} more" if short > 0 else "closed", 13, BAD, True)
    elif bar["boss"] is not None:
        picture.mark(bar["boss"], box.x + 9, box.cy, 17)
        power = "has control" if bar["controlled"] else "has the majority"
        picture.label(box.beside(22, 0)[1], power, 13, bold=True)
    else:
        picture.label(box, "open, with no boss" if bar["circles"] else "open", 13, FAINT)


def _cards(picture: Picture, box: Box, bar: dict[str, Any]) -> Box:
    heat = title(Card.PACKING_HEAT)
    words = [
        f"{card} by {picture.number(bar['packing_heat'])}" if card == heat else card
        for card in bar["cards"]
    ]
    chips, rest = picture.flowed(box, 20, [chip_width(card, 20) for card in words], 20, 2)
    for card, said, chip in zip(bar["cards"], words, chips, strict=True):
        picture.chip(chip, said, palette.NIGHT, INK)
        picture.playable(chip, hint=f"{card}: {effect_of(card)}")
    return rest


def _docks(picture: Picture, box: Box, bar: dict[str, Any]) -> float:
    """The docks from left to right, as they sell, and each one's trucks from the top."""
    trucks = picture.table["trucks"]
    lines = {
        dock.label: [at for at in bar["queue"] if trucks[at]["dock"] == dock.label] for dock in Dock
    }
    if not bar["circles"]:
        lines = {"dock": bar["queue"]}
    shares = [1 if picture.is_sheet else 1 + len(line) // 4 for line in lines.values()]
    bottom = box.y
    for (name, line), column in zip(lines.items(), box.columns(shares, 2), strict=True):
        picture.rect(column, palette.SHADE, radius=4)
        top, bay = column.inset(1.5, 2).above(13, 2)
        picture.label(top, name, 11, FAINT, anchor="middle")
        width = min(bay.w, TRUCK_SIZE[0])
        height = TRUCK_SIZE[1] * width / TRUCK_SIZE[0]
        spots, rest = picture.flowed(bay, bay.h, [width] * len(line), height, 3)
        bottom = max(bottom, rest.y)
        for index, spot in zip(line, spots, strict=True):
            draw_truck(picture, spot, index)
    return bottom


def _circles(picture: Picture, box: Box) -> None:
    picture.mark(picture.seat, box.cx - 26, box.cy, 21)
    picture.circle(box.cx, box.cy, 10, LINE, LINE)
    picture.circle(box.cx + 26, box.cy, 10, WHITE, LINE)


KEY = (
    Symbol(
        lambda picture, box: _awning(picture, box.inset(4, 22), _BRICK),
        "A speakeasy: red while it is open, grey while it is closed. Under its name are what it "
        "pays a crate, and the margin that whoever has control earns on every crate sold there.",
    ),
    Symbol(
        _circles,
        "A player's marker, a shaded circle and a free one. A speakeasy opens when its shaded "
        "circles are covered.",
    ),
    Symbol(
        lambda picture, box: draw_die(picture, box.cx, box.cy, 22),
        "At a speakeasy, the dice that say how many crates it buys. At a still, those that say "
        "how many it makes.",
    ),
    Symbol(
        lambda picture, box: picture.figure(_STAR, box.cx, box.cy, 22, GOLD),
        "An improvement: the speakeasy buys 1 more crate for each of its dice.",
    ),
    Symbol(
        lambda picture, box: draw_lorry(
            picture, Box.around(box.cx, box.cy, *TRUCK_SIZE), seat_colour(picture.seat), "3/4", 0.75
        ),
        "A truck with 3 crates and room for 4, in the colour of the player who is paid. Docks "
        "sell from left to right. A ! marks one that is borrowed or pays somebody else.",
    ),
    Symbol(
        lambda picture, box: picture.chip(
            Box.around(box.cx, box.cy, 70, 20), "Hijack", palette.NIGHT, INK
        ),
        "A thug card. Point at it, or tap it, to read it. Above the cards are a player's muscle "
        "and place in the order, crates, markers to place, and the graft owed each round.",
    ),
)
