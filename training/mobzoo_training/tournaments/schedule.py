"""Who sits where on which deal. Any table can be worked out alone, from the seed and its number."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice, permutations
from typing import Protocol

import numpy as np

from mobzoo.core.chance import fork
from mobzoo.core.compiler import Code
from mobzoo.core.records import Array

_SHORTEST_PERIOD, _MOST_RIVALS, _MOST_ORDERS = 480, 30, 120


class Use(Code):
    """The uses of a command's seed, apart from the core's: no training deal is a test deal."""

    TEST_DEALS = 101
    TEST_AGENTS = 102
    LINE_UPS = 103
    SEATING = 104
    TRAINING = 105
    STAND_INS = 106
    WEIGHING = 121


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
    """All get equally many seats, and meet and follow each other about equally often.

    One balanced run of tables is repeated, with the entrants drawn anew for its places each time.
    """

    entrants: int
    players: int
    seed: int

    @property
    def cycle(self) -> int:
        return self.entrants // math.gcd(self.entrants, self.players)

    def line_up(self, table: int) -> Array:
        # A multiple of the ordered pairs, as only then can every pair be neighbours equally often.
        pairs = self.entrants * min(self.entrants - 1, _MOST_RIVALS)
        period = pairs * math.ceil(_SHORTEST_PERIOD / pairs)
        repeat, place = divmod(table, period)
        design = _design(self.entrants, self.players, min(period, 1 << place.bit_length()))
        return _draw(self.entrants, fork(fork(self.seed, Use.LINE_UPS), repeat))[design[place]]


@lru_cache(8)
def _draw(size: int, key: int) -> Array:
    """A permutation. Numpy keeps only its raw bits the same from version to version."""
    return np.random.PCG64(key).random_raw(size).argsort(kind="stable")


@lru_cache(64)
def _design(entrants: int, players: int, tables: int) -> list[Array]:
    return list(islice(_balanced_tables(entrants, players), tables))


def _balanced_tables(entrants: int, players: int) -> Iterator[Array]:
    """Each table takes those who have played, and then met, the least, in their rarest order."""
    seats = np.zeros(entrants, np.int64)
    met = np.zeros((entrants, entrants), np.int64)
    sat = np.zeros((players - 1, entrants, entrants), np.int32)  # [seats between, right, left]
    between, places = np.arange(players - 1)[:, None], np.arange(players)
    left = (places + between + 1) % players
    orders = _orders(players)
    for table in count():
        key = fork(Use.SEATING, table)
        lots, here = _draw(entrants, key), np.zeros(entrants, np.int64)
        for _ in places:
            strangers = met[:, here > 0] @ here[here > 0]
            chosen = np.lexsort((lots, strangers, seats, here))[0]
            here[chosen] += 1
            seats[chosen] += 1
        members = np.flatnonzero(here)
        met[np.ix_(members, members)] += np.outer(here[members], here[members])
        choices = members.repeat(here[members])[orders[_draw(len(orders), key)]]
        seen = sat[between, choices[:, None, :], choices[:, left]].sum(axis=(1, 2))
        line_up = choices[seen.argmin()]
        np.add.at(sat, (between, line_up, line_up[left]), 1)
        yield line_up


def _orders(players: int) -> Array:
    """The ways to sit round a table, or some of them for a large one."""
    if math.factorial(players - 1) <= _MOST_ORDERS:
        return np.array([(0, *others) for others in permutations(range(1, players))])
    return np.array([_draw(players, key) for key in range(_MOST_ORDERS)])
