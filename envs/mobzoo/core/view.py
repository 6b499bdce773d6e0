"""All that one seat knows, and nothing else: the only thing that agents and people are given."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mobzoo.core import drawing, environments
from mobzoo.core.chance import seed_or_fresh
from mobzoo.core.endings import NO_SOURCE
from mobzoo.core.errors import whole_number
from mobzoo.core.events import WIDTH, Event, decode
from mobzoo.core.messages import Message, Said
from mobzoo.core.records import Array
from mobzoo.core.setup import Setup
from mobzoo.core.state import GameState, player_name

if TYPE_CHECKING:
    from mobzoo.core.aec import MobZooEnv

QUOTED_MESSAGES = 6


def header(records: Array, field: str) -> Array:
    """One of `GameState`'s fields in every record, as a view."""
    start, kind = GameState.offset(field), GameState.dtype[field]
    return records[:, start : start + kind.itemsize].view(kind)[:, 0]


class Past(NamedTuple):
    """What one seat has seen and heard since the deal."""

    event_rows: Array
    last_move: int = 0
    """How many of those events came before its last move."""
    said: tuple[Said, ...] = ()


NO_PAST = Past(np.empty((0, WIDTH), np.int32))


class Views:
    """Many seats' views as arrays, one row a game. They hold redacted records only."""

    def __init__(
        self,
        setup: Setup,
        records: Array,
        seat: Array,
        ids: Array,
        pasts: Sequence[Past] | None = None,
    ) -> None:
        self.setup = setup
        self.records = records
        """[games, bytes], redacted, for compiled agents. The layout is private."""
        self.seat = seat
        self.ids = ids
        """[games]: the same number from a game's first move to its last, and no other game's."""
        self.streams = ids
        """[games]: picks an agent's random numbers, so that they don't depend on the batch."""
        self.draws: Array | None = None
        """[games]: which of its stream's numbers a move gets, if not by `decisions`."""
        self.source, self.slots = NO_SOURCE, ids
        """Where to `listen` for each game's end."""
        self.pasts = pasts
        """For each row's `View`, if events were kept."""

    @classmethod
    def of(
        cls,
        setup: Setup,
        records: Array,
        seats: Array,
        ids: Array,
        pasts: Sequence[Past] | None = None,
    ) -> "Views":
        """Redact `records` in place, and keep them."""
        setup.game.kernels.redact(records, seats)
        return cls(setup, records, seats, ids, pasts)

    @cached_property
    def observation(self) -> Array:
        out = np.empty((len(self), self.setup.game.observation_size), np.float32)
        self.setup.game.kernels.observe(self.records, self.seat, out)
        return out

    @cached_property
    def action_mask(self) -> Array:
        """Zero for a seat that is not to act."""
        out = np.zeros((len(self), self.setup.game.actions.size), np.int8)
        # A rival's moves can't be worked out from a record that lacks its secrets.
        acting = header(self.records, "seat") == self.seat
        if acting.all():
            self.setup.game.kernels.legal(self.records, out)
        elif acting.any():
            out[acting] = self.select(acting).action_mask
        return out

    @property
    def decisions(self) -> Array:
        """[games]: how many moves have been chosen so far."""
        return header(self.records, "decisions")

    def select(self, rows: Array) -> "Views":
        pasts = self.pasts and [self.pasts[row] for row in np.arange(len(self))[rows]]
        some = Views(self.setup, self.records[rows], self.seat[rows], self.ids[rows], pasts)
        some.streams, some.source, some.slots = self.streams[rows], self.source, self.slots[rows]
        some.draws = None if self.draws is None else self.draws[rows]
        return some

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "source": NO_SOURCE}  # which means nothing to another process

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, row: int) -> "View":
        return View(self.select(np.array([row])))

    def __iter__(self) -> Iterator["View"]:
        return (self[row] for row in range(len(self)))


class View:
    """One seat's view of one game. It stays as it is while the game goes on."""

    def __init__(self, views: Views) -> None:
        self.as_views = views
        """This view as a batch of one."""
        self.setup = views.setup
        self.seat = int(views.seat[0])
        self._state = views.setup.game.state(views.records[0])
        self._past = views.pasts[0] if views.pasts else NO_PAST

    @property
    def observation(self) -> Array:
        return self.as_views.observation[0]

    @property
    def action_mask(self) -> Array:
        return self.as_views.action_mask[0]

    @property
    def legal_actions(self) -> list[int]:
        return np.flatnonzero(self.action_mask).tolist()

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """What this seat has seen happen since the deal."""
        return decode(self._past.event_rows, self.setup.game.events, self.setup.components)

    @property
    def messages(self) -> tuple[Message, ...]:
        """All that this seat has heard said since the deal."""
        return tuple(said.message for said in self._past.said)

    @cached_property
    def history(self) -> tuple[Event | Message, ...]:
        """The events and the messages, in the order in which they came."""
        return self.history_from(0)

    @property
    def history_length(self) -> int:
        return len(self._past.event_rows) + len(self._past.said)

    @property
    def news(self) -> tuple[Event | Message, ...]:
        """The end of `history`, from the seat's last move on."""
        first = self._past.last_move
        heard = bisect_left(self._past.said, first, key=attrgetter("events_before"))
        return self.history_from(first + heard)

    def history_from(self, start: int) -> tuple[Event | Message, ...]:
        """`history[start:]`, without the work of wording all that came before."""
        said, game = self._past.said, self.setup.game
        heard = bisect_left(range(len(said)), start, key=lambda at: said[at].events_before + at)
        events = decode(self._past.event_rows[start - heard :], game.events, self.setup.components)
        history: list[Event | Message] = list(events)
        for at, (events_before, message) in enumerate(said[heard:], heard):
            history.insert(events_before + at - start, message)
        return tuple(history)

    def action_name(self, action: int) -> str:
        game = self.setup.game
        action = whole_number("an action", action, 0, game.actions.size - 1)
        return game.action_name(self._state, action, self.setup.components)

    def text(self, messages: bool = True) -> str:
        """The table in words, and then the last few messages as quotations."""
        table = self.setup.game.text(self._state, self.seat, self.setup.components)
        quoted = self._past.said[-QUOTED_MESSAGES:] if messages else ()
        return "\n".join([table, *self._match_result(), *(str(said.message) for said in quoted)])

    def _match_result(self) -> list[str]:
        """A game's own text tells only how the last game ended."""
        state, won = self._state, self.setup.game.rules.won
        if getattr(self.setup.options, "match", 1) == 1 or not state.over or state.truncated:
            return []
        winners = [player_name(seat) for seat in range(state.players) if won(state, seat)]
        return [f"The match is won by {' and '.join(winners) or 'nobody'}"]

    def svg(self, names: Sequence[str] | None = None) -> str:
        """The table as a picture. `names` go on the seats in place of `player_0`, ..."""
        return drawing.svg(self, names)

    def _repr_svg_(self) -> str:
        return self.svg()

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON data."""
        over = bool(self._state.over)
        return {
            "game": self.setup.game.id,
            "players": self.setup.players,
            "seat": self.seat,
            "to_act": None if over else self._state.seat,
            "over": over,
            **self.setup.game.to_dict(self._state, self.seat, self.setup.components),
            "messages": [message.to_dict() for message in self.messages],
            "legal_actions": [
                {"action": action, "name": self.action_name(action)}
                for action in self.legal_actions
            ],
        }

    def sample(self, seed: int | None = None) -> "MobZooEnv":
        """A new environment at this decision, with all that the seat doesn't know drawn anew."""
        records, seed = self.as_views.records.copy(), seed_or_fresh(seed)
        self.setup.game.kernels.resample(records, self.as_views.seat, np.array([seed]))
        world = environments.Environment.resumed(
            self.setup, records[0], self._past.event_rows, seed
        )
        world._said, world._last_moves[self.seat] = list(self._past.said), self._past.last_move
        world._id = int(self.as_views.ids[0])  # or the seat could tell the two apart
        return world

    def __repr__(self) -> str:
        return f"<View of {self.setup.game.id} for {player_name(self.seat)}>"
