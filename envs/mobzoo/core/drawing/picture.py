"""What the drawings of all games share: the frame, the seats' marks, and what can be clicked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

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

_WHOLE = Box(0, 0, WIDTH, HEIGHT)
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


class Picture(Canvas):
    """One seat's view of a table, being drawn."""

    def __init__(self, view: "View", names: Sequence[str]) -> None:
        super().__init__()
        self.view, self.names, self.seat = view, names, view.seat
        self.table = view.to_dict()
        self.state: Any = view._state
        """Redacted. It tells what the actions point at, where `table` doesn't."""
        self._moves = {move["action"]: move["name"] for move in self.table["legal_actions"]}
        self._overlays: list[tuple[float, str]] = []
        self._in_front: list[str] = []
        self._title = ""
        self.rect(_WHOLE, palette.FELT, radius=0)

    def named(self, words: str) -> str:
        """The game's own words, with each seat called by its name."""
        names = {player_name(seat): name for seat, name in enumerate(self.names)}
        return re.sub(r"\bplayer_\d+\b", lambda found: names.get(found[0], found[0]), words)

    def steps_to(self, seat: int) -> int:
        """How the viewer's actions count a seat."""
        return (seat - self.seat) % len(self.names)

    def heading(self, title: str, progress: str, task: str) -> None:
        """The band along the top. `task` is what the seat to act is asked to do."""
        self._title = f"{title} as {self.names[self.seat]} sees it"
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
        self.text(x, y + low, seat, 0.6 * size, palette.ink_on(seat_colour(colour)), True, "middle")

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
        glass = f'<rect {place_of(box, 6)} fill="#fff" fill-opacity="0"'
        if not legal:
            # Under all that can be played, or it would take their clicks.
            self._overlays.append((WIDTH * HEIGHT + box.w * box.h, f"<g>{title}{glass}/></g>"))
            return
        weight = min(4.5, max(2.5, min(box.w, box.h) / 8))
        edge = f'{glass} stroke="{INK}" stroke-width="{weight + 1.6:.1f}"/>'
        glow = f'<rect {place_of(box, 6)} fill="none" stroke="{palette.GLOW}"'
        group = f'<g data-actions="{" ".join(map(str, legal))}">{title}{edge}'
        self._overlays.append((box.w * box.h, f'{group}{glow} stroke-width="{weight:.1f}"/></g>'))

    @contextmanager
    def in_front(self) -> Iterator[None]:
        """Draw over the outlines. Clicks go through."""
        behind, self.elements = self.elements, self._in_front
        yield
        self.elements = behind

    def svg(self) -> str:
        smallest_on_top = sorted(self._overlays, key=lambda overlay: -overlay[0])
        overlays = (element for _, element in smallest_on_top)
        front = ['<g pointer-events="none">', *self._in_front, "</g>"]
        return self.document(_WHOLE, self._title, [*overlays, *front])
