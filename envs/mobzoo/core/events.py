"""Events: what happened and who saw it, written to a buffer outside the record."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mobzoo.core.compiler import Code, rule
from mobzoo.core.memory import peek, poke
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, GameState, player_name

EVERYBODY = -1
FORCED = -1  # the core's own kind; a game numbers its kinds from 0
WIDTH = 8  # kind, seen by, seat, five values. Row 0 holds the count and the capacity.
ROOM_FOR_A_STEP = 2048
ROW_BYTES = 4 * WIDTH


@rule
def whisper(
    state: GameState,
    seen_by: int,
    kind: int,
    seat: int,
    a: int = 0,
    b: int = 0,
    c: int = 0,
    d: int = 0,
    e: int = 0,
) -> None:
    """Record an event for the seats whose bits are set in `seen_by`."""
    if state.log == 0:
        return
    row = peek(state.log, 0) + 1
    poke(state.log, 0, row)
    if row < peek(state.log, 1):
        for column, value in enumerate((kind, seen_by, seat, a, b, c, d, e)):
            poke(state.log, row * WIDTH + column, value)


@rule
def emit(
    state: GameState,
    kind: int,
    seat: int,
    a: int = 0,
    b: int = 0,
    c: int = 0,
    d: int = 0,
    e: int = 0,
) -> None:
    """Record an event that the whole table sees."""
    if state.log != 0:
        whisper(state, EVERYBODY, kind, seat, a, b, c, d, e)


@rule
def nth_log(first: int, game: int) -> int:
    """The address of a game's buffer, in an array of like buffers. Zero stands for none."""
    return first + game * peek(first, 1) * ROW_BYTES if first != 0 else 0


@rule
def empty_log(log: int) -> None:
    if log != 0:
        poke(log, 0, 0)


Reading = Callable[[int, Any], Any]
"""Turns an event's raw value, given the game's components, into what a person reads."""


def number(value: int, components: Any) -> int:
    return value


def ordinal(value: int, components: Any) -> int:
    return value + 1


def player(value: int, components: Any) -> str:
    return player_name(value)


def label(codes: type[Code]) -> Reading:
    return lambda value, components: codes(value).label


class EventKind:
    """An event's name, its sentence, and its values in the order in which they are emitted."""

    def __init__(self, name: str, sentence: str, /, **values: Reading) -> None:
        self.name, self.sentence, self.values = name, sentence, values


# It names no action: all can see that a last card must be played, but not always which it is.
FORCED_KIND = EventKind("forced", "{seat} has only one move")


@dataclass(frozen=True)
class Event:
    kind: str
    seat: int | None
    values: dict[str, Any]
    public: bool
    text: str

    def __str__(self) -> str:
        return self.text


def decode(rows: Array, kinds: Mapping[int, EventKind], components: Any) -> tuple[Event, ...]:
    events = []
    for code, seen_by, seat, *raw in rows.tolist():
        kind = FORCED_KIND if code == FORCED else kinds[code]
        values = {
            name: read(value, components)
            for (name, read), value in zip(kind.values.items(), raw, strict=False)
        }
        text = kind.sentence.format(seat=player_name(seat), **values)
        who = None if seat == NOBODY else seat
        events.append(Event(kind.name, who, values, seen_by == EVERYBODY, text))
    return tuple(events)


class EventLog:
    """One game's events since the deal."""

    def __init__(self, rows: Array | None = None) -> None:
        self._load(np.empty((0, WIDTH), np.int32) if rows is None else rows)

    def _load(self, rows: Array) -> None:
        self._buffer = np.empty((2 * (len(rows) + ROOM_FOR_A_STEP), WIDTH), np.int32)
        self._buffer[0, :2] = len(rows), len(self._buffer)
        self._buffer[1 : 1 + len(rows)] = rows
        self._address: int = self._buffer.ctypes.data

    def __reduce__(self) -> tuple[Any, ...]:
        return EventLog, (self.rows(),)

    def address(self) -> int:
        """Where the next step may write. Good until this is called again."""
        if self._buffer.item(0) + ROOM_FOR_A_STEP > len(self._buffer):
            self._load(self.rows())
        return self._address

    def clear(self) -> None:
        self._buffer[0, 0] = 0

    def count(self) -> int:
        return self._buffer.item(0)

    def count_seen(self, seat: int, first: int) -> int:
        """How many of the first events the seat saw."""
        return int(np.count_nonzero(self._buffer[1 : 1 + first, 1] & 1 << seat))

    def rows(self) -> Array:
        return rows_in(self._buffer)

    def seen_by(self, seat: int) -> Array:
        return rows_seen_by(self.rows(), seat)


def rows_in(buffer: Array) -> Array:
    count = buffer.item(0)
    if count >= len(buffer):
        raise RuntimeError(f"one step of this game emitted over {ROOM_FOR_A_STEP} events")
    return buffer[1 : 1 + count]


def rows_seen_by(rows: Array, seat: int) -> Array:
    """A copy of the seat's events, which doesn't say who else saw a private one."""
    rows = rows[rows[:, 1] >> seat & 1 == 1]
    rows[rows[:, 1] != EVERYBODY, 1] = 1 << seat
    return rows
