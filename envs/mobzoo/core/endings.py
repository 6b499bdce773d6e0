"""Word of a game's end, for agents that keep a memory of it.

A view names its batch or environment by a number alone, so that it leads to no secret.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

NO_SOURCE = 0


class Outcome(NamedTuple):
    """How a game ended, with an entry for each seat."""

    scores: tuple[int, ...]
    win_share: tuple[float, ...]
    truncated: bool
    """It was stopped by `max_cycles`, and has no winner."""


Listener = Callable[[Outcome | None], None]
"""It gets None if the game was dealt anew before its end."""


class Endings:
    """Who waits for the end of the game in each slot of one batch."""

    def __init__(self) -> None:
        self.source = 1 + secrets.randbits(62)  # unlike that of any other process
        self.awaited: defaultdict[int, list[Listener]] = defaultdict(list)
        _live[self.source] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return Endings, ()  # a copy's games go their own way

    def announce(self, slot: int, outcome: Outcome | None) -> None:
        for listener in self.awaited.pop(slot, ()):
            listener(outcome)


_live: WeakValueDictionary[int, Endings] = WeakValueDictionary()


def listen(source: int, slot: int, listener: Listener) -> None:
    """A game in another process, or one that has been dropped, is never heard of again."""
    if (endings := _live.get(source)) is not None:
        endings.awaited[slot].append(listener)
