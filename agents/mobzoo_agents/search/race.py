"""Spending one move's budget: sequential halving, with all plans tried on the same worlds.

A plan is measured by its gain over plan 0, the move that would be played without search. On a
shared world most of the luck cancels out of that difference.
"""

import math
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

import numpy as np

from mobzoo.core.records import Array

Simulate = Callable[[Array, int, int], Array]
"""(plans' indices, first world, worlds) -> values [plans, worlds]"""

_HOPELESS = 2.0  # standard errors behind plan 0
_WORLDS_TO_TELL = 6


class Budget(NamedTuple):
    """One of the two is infinite."""

    sims: float
    deadline: float


class Race:
    def __init__(self, plans: int, caution: float, handicaps: Array | None = None) -> None:
        """Another plan must beat plan 0 by `caution` standard errors, and by its handicap."""
        self._caution = caution
        self._handicaps = np.zeros(plans) if handicaps is None else handicaps
        self.worlds = np.zeros(plans, np.int64)
        self._gains, self._squares, self._usual = np.zeros(plans), np.zeros(plans), 0.0
        self._alive = np.arange(plans)

    def run(self, simulate: Simulate, budget: Budget) -> None:
        rounds = math.ceil(math.log2(max(len(self._alive) - 1, 1))) + 1
        for left in range(rounds, 0, -1):
            self._spend(simulate, budget, 1 / left)
            rivals = self._alive[1:]
            if self.worlds[0] >= _WORLDS_TO_TELL:
                gain, error = self._measure(rivals)
                rivals = rivals[gain + _HOPELESS * error > self._handicaps[rivals]]
            if len(rivals) == 0:
                break
            leads = self._gains[rivals] - self._handicaps[rivals] * self.worlds[rivals]
            best_first = rivals[np.argsort(-leads, kind="stable")]
            kept = best_first if left == 1 else best_first[: 2 ** (left - 2)]
            self._alive = np.concatenate(([0], kept))

    def _spend(self, simulate: Simulate, budget: Budget, share: float) -> None:
        sims = budget.sims - self.worlds.sum()
        if sims < math.inf:
            whole = int(sims) // len(self._alive)
            self._play(simulate, min(max(int(whole * share), 1), whole))
            return
        start, played, worlds = perf_counter(), 0, 1
        stop = start + (budget.deadline - start) * share
        while worlds > 0 and (start < stop or self.worlds[0] == 0):
            self._play(simulate, worlds)
            played, now = played + worlds, perf_counter()
            worlds = min(4 * played, int((stop - now) / (now - start) * played))

    def _play(self, simulate: Simulate, worlds: int) -> None:
        if worlds:
            values = simulate(self._alive, int(self.worlds[0]), worlds)
            gains = values - values[0]
            self.worlds[self._alive] += worlds
            self._gains[self._alive] += gains.sum(axis=1)
            self._squares[self._alive] += (gains * gains).sum(axis=1)
            self._usual += values[0].sum()

    def _measure(self, plans: Array) -> tuple[Array, Array]:
        """Their mean gains, and the standard errors of those."""
        worlds = np.maximum(self.worlds[plans], 1)
        gain = self._gains[plans] / worlds
        variance = np.maximum(self._squares[plans] / worlds - gain * gain, 0)
        return gain, np.sqrt(variance / np.maximum(worlds - 1, 1))

    def winner(self) -> int:
        gain, error = self._measure(self._alive)
        leads = gain - self._caution * error - self._handicaps[self._alive]
        return int(self._alive[np.argmax(leads)])

    def values(self) -> Array:
        gain, _ = self._measure(np.arange(len(self.worlds)))
        return np.clip(self._usual / max(self.worlds[0], 1) + gain, 0, 1)
