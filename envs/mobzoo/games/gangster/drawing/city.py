"""Gangster's map: roads, districts, the harbour and the cars."""

from typing import Any

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.canvas import SERIF
from mobzoo.core.drawing.palette import FAINT, GOLD, INK, LINE, WHITE
from mobzoo.core.drawing.picture import Picture, seat_colour
from mobzoo.core.guide import Symbol
from mobzoo.games.gangster.drawing.town_plan import TILE, lay_out
from mobzoo.games.gangster.layout import (
    BUMP,
    DRIVE,
    LOAD,
    RIVALS,
    SPACE,
    TAKE,
    UNLOAD,
    UNLOAD_TWO,
)
from mobzoo.games.gangster.options import GangsterComponents
from mobzoo.games.gangster.state import (
    CARDS,
    COLOUR_NAMES,
    COLOURS,
    DISTRICTS,
    HARBOUR,
    SPACES,
    Equipment,
)

USES = {
    Equipment.BODYGUARD.label: "Rivals can't load your gangsters where your car is",
    Equipment.ENGINE.label: "A card may go one step further",
    Equipment.TOMMY_GUN.label: "Load rivals from next door too",
    Equipment.TRUNK.label: "The trunk holds two",
    Equipment.BUMPER.label: "On arriving, push another car next door",
    Equipment.DOOR.label: "Unload two of your own at once",
}
_CAR = "M-10 3v-4l3-1 1-4h8l2 4 5 1q1 0 1 1v3z"
_STREETS, _ASPHALT = "#23423f", "#8d9a94"


def steps_to(picture: Picture, colour: int) -> int:
    """How the actions count a colour."""
    return (colour - picture.state.colour) % picture.state.colours


def draw_map(picture: Picture, box: Box) -> None:
    components = picture.view.setup.components
    assert isinstance(components, GangsterComponents)
    board, closed = components.board, picture.state.closed
    centres, roads = lay_out(tuple(board), box.inset(10, 8))
    picture.rect(box, _STREETS, radius=7)
    blocks = [
        f"M{x} {box.y:.0f}V{box.bottom:.0f}" for x in range(int(box.x) + 28, int(box.right), 56)
    ]
    blocks += [
        f"M{box.x:.0f} {y}H{box.right:.0f}" for y in range(int(box.y) + 28, int(box.bottom), 56)
    ]
    picture.path("".join(blocks), "none", palette.FELT, 3)
    for one, other, bend in roads:  # one by one, so that a crossing looks like a bridge
        if closed not in (one, other):
            points = (*centres[one], *bend, *centres[other])
            curve = "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*points)
            picture.path(curve, "none", palette.NIGHT, 17)
            picture.path(curve, "none", _ASPHALT, 11)
            picture.path(curve, "none", WHITE, 1.2, dashed=True)
    districts = {district["name"]: district for district in picture.table["districts"]}
    for place, centre in enumerate(centres):
        tile, name = Box.around(*centre, *TILE), board[place].name
        if place == closed:
            picture.rect(tile, "none", _ASPHALT, dashed=True)
            picture.paragraph(tile.inset(8), f"{name} is closed", 14, _ASPHALT, anchor="middle")
            continue
        drives = range(DRIVE + place * CARDS, DRIVE + (place + 1) * CARDS)
        if place == HARBOUR:
            shown, actions = picture.table["harbour"], list(drives)
            _harbour(picture, tile, shown)
        else:
            shown, actions = districts[name], [*drives, *_moves_in(place)]
            _district(picture, tile, place, shown)
        picture.playable(tile, actions, f"Roads to {', '.join(shown['roads'])}")
        _cars(picture, tile, name)


def _moves_in(place: int) -> list[int]:
    return [
        *range(UNLOAD + place * COLOURS, UNLOAD + (place + 1) * COLOURS),
        UNLOAD_TWO + place,
        *range(LOAD + place * COLOURS, LOAD + (place + 1) * COLOURS),
        *range(BUMP + place * RIVALS, BUMP + (place + 1) * RIVALS),
    ]


def draw_doubler(picture: Picture, x: float, y: float, radius: float) -> None:
    picture.circle(x, y, radius, GOLD, INK)
    picture.text(x, y, "\u00d72", radius, INK, True, "middle")


def _district(picture: Picture, tile: Box, place: int, district: dict[str, Any]) -> None:
    picture.rect(tile, palette.PAPER, palette.NIGHT, 1.5, 7)
    title, rest = tile.inset(6, 4).above(20, 1)
    ranks, rest = rest.above(21, 3)
    title = title.beside(-24 if district["doubled"] else -1, 0)[0]
    picture.label(title, district["name"], 16, bold=True, font=SERIF)
    if district["doubled"]:
        draw_doubler(picture, tile.right - 16, title.cy + 0.5, 11)
    cells = ranks.columns(max(4, len(district["points"])), 2)
    for rank, (points, cell) in enumerate(zip(district["points"], cells, strict=False)):
        held = rank < len(district["ranking"])
        holder = COLOUR_NAMES.index(district["ranking"][rank]) if held else None
        _rank(picture, cell, points, holder)
    halves = rest._replace(h=40).rows(2, 0)
    spaces = [space for half in halves for space in half.columns(SPACES // 2, 0)]
    loading = picture.table["loading"]
    for level, (owner, space) in enumerate(zip(district["spaces"], spaces, strict=False), 1):
        if owner is None:
            following = level == district["next_level"]
            _free_space(picture, space, level, following)
            continue
        colour = COLOUR_NAMES.index(owner)
        picture.token(colour, space.cx, space.cy, 16.5)
        if not loading:
            picture.playable(space, [LOAD + place * COLOURS + steps_to(picture, colour)])
        elif loading["district"] == district["name"]:
            picture.playable(space, [SPACE + level - 1])


def _rank(picture: Picture, cell: Box, points: int | str, holder: int | None) -> None:
    held = holder is not None
    picture.rect(cell, WHITE if held else palette.SHADE, LINE if held else None, radius=4)
    number, token = cell.inset(1, 0).beside(-14, 0)
    size = min(15, number.w / (0.72 * len(str(points))))
    picture.text((number if held else cell).cx, cell.cy, points, size, INK, True, "middle")
    if holder is not None:
        picture.token(holder, token.cx, cell.cy, 12)


def _free_space(picture: Picture, space: Box, level: int, is_next: bool) -> None:
    picture.circle(space.cx, space.cy, 9.2, "none", INK if is_next else LINE, 0.8 + 0.6 * is_next)
    picture.text(space.cx, space.cy, level, 10, INK if is_next else FAINT, anchor="middle")


def _harbour(picture: Picture, tile: Box, harbour: dict[str, Any]) -> None:
    picture.rect(tile, palette.WATER, palette.NIGHT, 1.5, 7)
    title, rest = tile.inset(6, 4).above(20, 2)
    picture.label(title, harbour["name"], 16, WHITE, bold=True, font=SERIF)
    shelf, water = rest._replace(h=64).beside(104)
    for wave in range(3):
        start = f"M{water.x:.0f} {water.y + 26 + 12 * wave:.0f}"
        picture.path(start + "q6-7 12 0t12 0 12 0 12 0", "none", palette.SKY, 2)
    picture.label(water._replace(h=16), "harbour", 12, WHITE, anchor="middle")
    for kind, chip in zip(harbour["display"], shelf.rows(3, 2), strict=False):
        picture.chip(chip, kind)
        picture.playable(chip, [TAKE + list(USES).index(kind)], USES[kind])
    if not harbour["display"]:
        picture.label(shelf, "sold out", 13, palette.tint(FAINT), anchor="middle")


def _cars(picture: Picture, tile: Box, name: str) -> None:
    """They park on the tile's lower edge."""
    here = [at for at, colour in enumerate(picture.table["colours"]) if colour["car"] == name]
    pitch = min(46, tile.w / max(len(here), 1))
    for count, colour in enumerate(here):
        x, y = tile.cx + pitch * (count - (len(here) - 1) / 2), tile.bottom - 1
        with picture.in_front():
            _car(picture, x, y, pitch - 2, colour)
        steps = steps_to(picture, colour)
        bumps = range(BUMP + steps - 1, BUMP + DISTRICTS * RIVALS, RIVALS) if steps else ()
        picture.playable(
            Box.around(x, y - 1, pitch + 2, 34), bumps, f"The {COLOUR_NAMES[colour]} car"
        )


def _car(picture: Picture, x: float, y: float, size: float, colour: int) -> None:
    paint = seat_colour(colour)
    picture.figure(_CAR, x, y, size, WHITE, WHITE, 4)
    picture.figure(_CAR, x, y, size, paint)
    for wheel in (-0.28, 0.28):
        picture.circle(x + wheel * size, y + 0.17 * size, 0.11 * size, INK, WHITE, 1.2)
    ink = palette.ink_on(paint)
    picture.token(colour, x - 0.08 * size, y - 0.1 * size, 0.24 * size, ink)


KEY = (
    Symbol(
        lambda picture, box: _rank(picture, Box.around(box.cx, box.cy, 40, 21), 5, 0),
        "A district's ranks, first on the left: what each pays, and the colour that holds it now. "
        "A ? pays the casino card that is drawn on payday.",
    ),
    Symbol(
        lambda picture, box: picture.token(0, box.cx, box.cy, 18),
        "A gangster. More of them rank higher, and the higher level breaks a tie.",
    ),
    Symbol(
        lambda picture, box: _free_space(picture, box, 4, True),
        "A free level. The next gangster goes to the one with the dark ring.",
    ),
    Symbol(
        lambda picture, box: draw_doubler(picture, box.cx, box.cy, 13),
        "A doubler: the district pays twice. The eighth brings the payday.",
    ),
    Symbol(
        lambda picture, box: _car(picture, box.cx, box.cy, 44, 0),
        "A car. It loads and unloads in the district where it stands.",
    ),
    Symbol(
        lambda picture, box: picture.chip(Box.around(box.cx, box.cy, 80, 20), "engine"),
        "Equipment, at the harbour or on a player's board, where the newer is on the left. The "
        "board also has the movement cards, the gangsters aboard and the rivals in the trunk.",
    ),
)
