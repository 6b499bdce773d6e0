"""Who sits where on which deal. Any table can be worked out alone, from the seed and its number."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mobzoo.core.chance import fork, shuffle
from mobzoo.core.compiler import Code
from mobzoo.core.records import Array


class Use(Code):
    """The uses of a command's seed, apart from the core's: no training deal is a test deal."""

    TEST_DEALS = 101
    TEST_AGENTS = 102
    LINE_UPS = 103
    SEATING = 104
    TRAINING = 105


def deal_of(seed: int, table: int) -> int:
    return fork(fork(seed, Use.TEST_DEALS), table)


class Schedule(Protocol):
    @property
    def cycle(self) -> int:
        """The schedule is balanced after every so many tables."""

    def line_up(self, table: int) -> Array:
        """[players]: the entrant in each seat, before the seats are rotated."""


@dataclass(frozen=True)
class OneAgainstTheRest:
    """Entrant 0 in one seat, and entrant 1 in all the others."""

    players: int
    cycle: int = 1

    def line_up(self, table: int) -> Array:
        return np.minimum(np.arange(self.players), 1)


@dataclass(frozen=True)
class RoundRobin:
    """Each cycle shuffles the entrants into a ring, and fills tables by going round and round it.

    So all get equally many seats, and nobody has a second seat at a table before all have one.
    """

    entrants: int
    players: int
    seed: int

    @property
    def cycle(self) -> int:
        return self.entrants // math.gcd(self.entrants, self.players)

    def line_up(self, table: int) -> Array:
        cycle, place = divmod(table, self.cycle)
        ring = np.arange(self.entrants)
        shuffle(ring, 0, self.entrants, fork(fork(self.seed, Use.LINE_UPS), cycle))
        seats = ring.take(place * self.players + np.arange(self.players), mode="wrap")
        shuffle(seats, 0, self.players, fork(fork(self.seed, Use.SEATING), table))
        return seats
