"""What a game tells people at a table. Every part is optional, and no rule or agent reads any."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from mobzoo.core.events import Event

if TYPE_CHECKING:
    from mobzoo.core.drawing.boxes import Box
    from mobzoo.core.drawing.picture import Picture
    from mobzoo.core.view import View


class Decision(NamedTuple):
    question: str
    follows: str = ""
    """What comes of the answer."""


class Symbol(NamedTuple):
    """An entry in the key to a drawing."""

    draw: "Callable[[Picture, Box], object]"
    meaning: str


class Sum(NamedTuple):
    seat: int | None
    words: str
    points: int | None = None
    """What it adds to the seat's score."""


class Scoring(NamedTuple):
    title: str
    note: str
    parts: Sequence[tuple[str, Sequence[Sum]]]
    """Each with its heading."""
    unit: str = "{}"


def _nothing(*given: Any) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Guide:
    """Its words may name seats as `player_N`. The table puts people's names in."""

    how_to_play: "Callable[[View], Sequence[str] | None]" = _nothing
    """A few paragraphs, enough to make a first move."""
    key: Sequence[Symbol] = ()
    cards: "Callable[[View], Mapping[str, Mapping[str, str]] | None]" = _nothing
    """By sort of card, what each one does."""
    decision: "Callable[[View], Decision | None]" = _nothing
    """What the viewer, who is to act, is asked. With None, the table words a sit-down itself."""
    sheet: "Callable[[View, Sequence[str], int], str] | None" = None
    """(view, the seats' names, a width): the drawing reflowed for a screen, as tall as it needs."""

    is_mid_move: "Callable[[View], bool | None]" = _nothing
    """Whether the viewer, who is to act, has begun a move that needs another action."""
    first_steps: frozenset[str] = frozenset()
    """The kinds of event that such a beginning emits. They must show nothing new, as it can be
    taken back."""

    round_event: str = ""
    """The kind of event that begins a round."""
    scoring: "Callable[[View, Sequence[Event], bool], Scoring | None]" = _nothing
    """(a later view, the events of a finished round, whether it was the last) -> its sums."""

    sentences: Mapping[str, str] = field(default_factory=dict)
    """By kind of event, a plainer sentence than its own. `{crates:crate}` counts: "2 crates"."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Words of events, actions and terms, each with the one name that people are shown."""

    def reworded(self, words: str) -> str:
        for said, shown in self.synonyms.items():
            words = words.replace(said, shown)
        return words
