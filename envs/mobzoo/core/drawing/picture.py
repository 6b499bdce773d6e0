"""What the drawings of all games share: the frame, the seats' marks, and what can be clicked."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.canvas import SERIF, Canvas, place_of
from mobzoo.core.drawing.lettering import escaped, width_of
from mobzoo.core.drawing.palette import GOLD, INK, LINE, NIGHT, PAPER, SEAT_COLOURS, WHITE
from mobzoo.core.state import player_name

if TYPE_CHECKING:
    from mobzoo.core.view import View

WIDTH, HEIGHT = 1200, 800
TABLE = Box(10, 62, WIDTH - 20, HEIGHT - 72)
"""All that lies under the heading."""

SMALLEST_ON_A_SHEET = 12

_MARGIN, _GAP = 4, 6  # of a sheet
_ENDLESS = 10_000
_HEADING = Box(0, 0, WIDTH, 52)
_SHAPES = (
    "M-9.5 0a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0-19 0z",
    "M-8.4-8.4h16.8v16.8h-16.8z",
    "M0-11 11 0 0 11-11 0z",
    "M0-12 11 8.5h-22z",
    "M-9-9h18v10L0 11-9 1z",
    "M-4.8-10h9.6v5.2H10v9.6H4.8V10h-9.6V4.8H-10v-9.6h5.2z",
)


def seat_colour(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]


def chip_width(words: str, height: float, bold: bool = False) -> float:
    return width_of(words, 0.62 * height, bold) + 0.6 * height


def _glass(box: Box) -> str:
    return f'<rect {place_of(box, 6)} fill="#fff" fill-opacity="0"'


def _outline(box: Box) -> str:
    weight = min(4.5, max(2.5, min(box.w, box.h) / 8))
    edge = f'{_glass(box)} stroke="{INK}" stroke-width="{weight + 1.6:.1f}"/>'
    glow = f'<rect {place_of(box, 6)} fill="none" stroke="{palette.GLOW}"'
    return f'{edge}{glow} stroke-width="{weight:.1f}"/>'


class _Overlay(NamedTuple):
    box: Box
    inside: str
    actions: Sequence[int] = ()

    @property
    def area(self) -> float:
        return self.box.w * self.box.h

    def covers(self, other: "_Overlay") -> bool:
        own, box = self.box, other.box
        return self.area > other.area and own.x < box.cx < own.right and own.y < box.cy < own.bottom


class Picture(Canvas):
    """One seat's view of a table, being drawn.

    It fills a frame of a fixed size, and shrinks what doesn't fit. Given a width, it is a sheet
    instead, which grows downward by a `strip` or a `grid` at a time, and has no small text.
    """

    def __init__(self, view: "View", names: Sequence[str], width: int | None = None) -> None:
        super().__init__(0 if width is None else SMALLEST_ON_A_SHEET)
        self.is_sheet, self.width = width is not None, width or WIDTH
        self._whole = Box(0, 0, self.width, _MARGIN if self.is_sheet else HEIGHT)
        self._for_people = list(names) != [player_name(seat) for seat in range(len(names))]
        self.view, self.names, self.seat = view, names, view.seat
        self.table = view.to_dict()
        self.state: Any = view._state
        """Redacted. It tells what the actions point at, where `table` doesn't."""
        self._moves = {move["action"]: move["name"] for move in self.table["legal_actions"]}
        self._overlays: list[_Overlay] = []
        self._in_front: list[str] = []
        self._title = ""

    def named(self, words: str) -> str:
        """The game's own words, with each seat called by its name."""
        names = {player_name(seat): name for seat, name in enumerate(self.names)}
        words = self.view.setup.game.guide.reworded(words) if self._for_people else words
        return re.sub(r"\bplayer_\d+\b", lambda found: names.get(found[0], found[0]), words)

    def number(self, seat: int) -> int:
        """People count from 1, but beside `player_0` that would mislead."""
        return seat + self._for_people

    def strip(self, height: float, width: float = 0) -> Box:
        """The next part of a sheet. A `width` beyond the sheet's has to be panned."""
        whole = self._whole
        box = Box(_MARGIN, whole.h, max(self.width - 2 * _MARGIN, width), height)
        wide = max(whole.w, math.ceil(box.right + _MARGIN))
        self._whole = Box(0, 0, wide, math.ceil(box.bottom + _GAP))
        return box

    def grid(
        self, count: int, least: float, draw: Callable[[Box, int], float], most: float = math.inf
    ) -> None:
        """Things in even rows on a sheet, each from `least` to `most` wide.

        `draw(box, index)` returns how far down it needs to go, and is first called to find out.
        """
        room = self.width - 2 * _MARGIN + _GAP
        rows = math.ceil(count / max(room // (least + _GAP), 1))
        columns = math.ceil(count / max(rows, 1))
        for row in range(rows):
            things = range(row * columns, min((row + 1) * columns, count))
            width = min(room / columns - _GAP, most)
            kept = self.elements, self._overlays, self._in_front
            self.elements, self._overlays, self._in_front = [], [], []
            height = max(draw(Box(0, 0, width, _ENDLESS), thing) for thing in things)
            self.elements, self._overlays, self._in_front = kept
            strip = self.strip(height)
            for column, thing in enumerate(things):
                draw(strip._replace(x=strip.x + column * (width + _GAP), w=width), thing)

    def flowed(
        self, box: Box, room: float, widths: Sequence[float], height: float, gap: float
    ) -> tuple[list[Box], Box]:
        """Things flowed into the top of a box, and the rest of it. A frame gives them `room`."""
        room = box.height_for(widths, height, gap) if self.is_sheet else room
        top, rest = box.above(room, gap if room else 0)
        return top.flow(widths, height, gap), rest

    @property
    def clockwise(self) -> list[int]:
        """The seats, from the viewer's on."""
        return sorted(range(len(self.names)), key=self.steps_to)

    def steps_to(self, seat: int) -> int:
        """How the viewer's actions count a seat."""
        return (seat - self.seat) % len(self.names)

    def heading(self, title: str, progress: str, task: str) -> None:
        """The band along the top. `task` is what the seat to act is asked to do."""
        self._title = f"{title}, seen by {self.names[self.seat]}"
        if self.is_sheet:
            left, right = self.strip(20).inset(4, 0).beside(width_of(title, 16, True) * 1.06, 10)
            self.label(left, title, 16, GOLD, bold=True, font=SERIF)
            self.label(right, progress, 14, palette.SHADE)
            return
        self.rect(_HEADING, NIGHT, radius=0)
        self.path(f"M0 52H{WIDTH}", "none", GOLD, 2)
        left, rest = _HEADING.inset(16, 0).beside(min(width_of(title, 26, True) * 1.06, 300), 16)
        self.label(left, title, 26, GOLD, bold=True, font=SERIF)
        middle, rest = rest.beside(width_of(progress, 15), 24)
        self.label(middle._replace(y=2), progress, 15, palette.SHADE)
        seats, words = self._situation(task)
        marks = 30 * len(seats) + 4
        _, right = rest.beside(-min(width_of(words, 17, True) + marks, rest.w), 0)
        for place, seat in enumerate(seats):
            self.mark(seat, right.x + 13 + 30 * place, right.cy, 24, PAPER)
        self.label(right.beside(marks, 0)[1], words, 17, WHITE, bold=True)

    def _situation(self, task: str) -> tuple[list[int], str]:
        state, game = self.state, self.view.setup.game
        if not state.over:
            return [state.seat], f"{self.names[state.seat]}: {self.named(task)}"
        if state.truncated:
            return [], "The game was cut short"
        winners = [seat for seat in range(state.players) if game.rules.won(state, seat)]
        return winners, f"Won by {' and '.join(self.names[seat] for seat in winners) or 'nobody'}"

    def token(self, colour: int, x: float, y: float, size: float, edge: str = INK) -> None:
        """A piece in a seat's colour and shape."""
        self.figure(_SHAPES[colour % len(_SHAPES)], x, y, size, seat_colour(colour), edge)

    def mark(
        self, seat: int, x: float, y: float, size: float, edge: str = INK, colour: int | None = None
    ) -> None:
        """A seat's token, with its number."""
        colour = seat if colour is None else colour
        self.token(colour, x, y, size, edge)
        low = 0.07 * size * (colour == 3)  # the triangle is widest at its foot
        ink = palette.ink_on(seat_colour(colour))
        self.text(x, y + low, self.number(seat), 0.6 * size, ink, True, "middle")

    def panel(self, box: Box, title: str = "") -> Box:
        """A sheet on the table. Returns the room under its title."""
        self.rect(box, PAPER, radius=7)
        if not title:
            return box.inset(8)
        top, rest = box.inset(8, 6).above(16, 4)
        self.label(top, title.upper(), 12, palette.FAINT, bold=True)
        return rest

    def nameplate(
        self, box: Box, seat: int, score: str, colour: int | None = None, acts: bool = True
    ) -> None:
        """A seat's mark, name and score: light on dark while it is to act."""
        acts = acts and self.table["to_act"] == seat
        ink, size = WHITE if acts else INK, 0.56 * box.h
        fill = NIGHT if acts else palette.tint(seat_colour(seat if colour is None else colour), 0.3)
        self.rect(box, fill)
        self.mark(seat, box.x + 0.55 * box.h, box.cy, 0.72 * box.h, PAPER if acts else INK, colour)
        inside = box.inset(6, 0).beside(0.9 * box.h, 0)[1]
        left, right = inside.beside(-width_of(score, size * 1.1, True), 7)
        self.label(right, score, size * 1.1, GOLD if acts else INK, True, "end")
        needed, tag = width_of(self.names[seat], 0.9 * size, True), 0.88 * box.h
        # On a narrow plate, a name that would otherwise be whole comes first.
        squeezes = left.w - tag < 0.8 * needed < left.w
        own = seat == self.seat and self.names[seat].casefold() != "you" and not squeezes
        name, rest = left.beside(min(needed, left.w - tag * own), 4)
        self.label(name, self.names[seat], 0.9 * size, ink, bold=True)
        self.text(rest.x, box.cy, "you" * own, 0.4 * box.h, GOLD if acts else palette.FAINT)

    def chip(
        self, box: Box, words: str, fill: str = WHITE, edge: str = LINE, bold: bool = False
    ) -> None:
        self.rect(box, fill, edge, radius=0.2 * box.h)
        ink = palette.ink_on(fill)
        self.label(box.inset(0.2 * box.h, 0), words, 0.62 * box.h, ink, bold, "middle")

    def phases(self, box: Box, names: Sequence[str], now: int | None) -> None:
        """The phases of a round, with the present one lit."""
        cells = box.columns([width_of(name, 1, True) + 1.5 for name in names], 3)
        for index, (cell, name) in enumerate(zip(cells, names, strict=True)):
            lit = index == now
            self.rect(cell, NIGHT if lit else palette.SHADE, radius=4)
            self.label(cell.inset(3, 0), name, 13, GOLD if lit else palette.FAINT, lit, "middle")

    def playable(self, box: Box, actions: Iterable[int] = (), hint: str = "") -> None:
        """Outline a thing if an action that points at it is legal, and give it a tooltip."""
        legal = sorted(self._moves.keys() & {int(action) for action in actions})
        notes = [*hint.splitlines(), *(self.named(self._moves[action]) for action in legal)]
        if not notes:
            return
        title = f"<title>{'&#10;'.join(map(escaped, notes))}</title>"
        if not legal:
            self._overlays.append(_Overlay(box, f"{title}{_glass(box)}/>"))
            return
        self._overlays.append(_Overlay(box, title + _outline(box), legal))

    def outline(self, box: Box) -> None:
        self.elements.append(_outline(box))

    @contextmanager
    def in_front(self) -> Iterator[None]:
        """Draw over the outlines. Clicks go through."""
        behind, self.elements = self.elements, self._in_front
        yield
        self.elements = behind

    def svg(self, ground: str = palette.FELT) -> str:
        felt = Canvas()
        felt.rect(self._whole, ground, radius=0)
        self.elements[:0] = felt.elements
        front = ['<g pointer-events="none">', *self._in_front, "</g>"]
        return self.document(self._whole, self._title, [*self._layers(), *front])

    def _layers(self) -> Iterator[str]:
        """The smallest thing lies on top. A tooltip within a thing that can be played goes inside
        its group, where it is seen and still passes a click on."""
        overlays = sorted(self._overlays, key=lambda overlay: -overlay.area)
        things = [overlay for overlay in overlays if overlay.actions]
        within: dict[int, list[str]] = {}
        for note in overlays:
            if not note.actions:
                under = max((at for at, it in enumerate(things) if it.covers(note)), default=-1)
                within.setdefault(under, []).append(f"<g>{note.inside}</g>")
        yield from within.get(-1, ())
        for at, thing in enumerate(things):
            yield f'<g data-actions="{" ".join(map(str, thing.actions))}">{thing.inside}'
            yield from within.get(at, ())
            yield "</g>"
