"""Each entrant's measures, with 95% intervals over deals."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mobzoo import Setup
from mobzoo.core.records import Array
from mobzoo_training.deals.counts import Unit
from mobzoo_training.deals.reading import measured
from mobzoo_training.intervals import interval, mean_interval


@dataclass(frozen=True)
class Measure:
    agent: str
    name: str
    about: str
    unit: Unit
    value: float | None
    """None if the occasion never arose."""
    ci95: tuple[float, float] | None
    cases: int
    """What the value is a share or a mean of: offers, promises, games."""

    def text(self) -> str:
        if self.value is None:
            return "-"
        scale, digits = (1, 2) if self.unit == "number" else (100, 1)
        sign = "%" if self.unit == "share" else ""
        value, *ends = (f"{scale * at:z.{digits}f}" for at in (self.value, *(self.ci95 or ())))
        return f"{value}{sign} ({' to '.join(ends)})" if ends else f"{value}{sign}"


class Tally:
    """Kept in whole numbers, so that the order of the games can't change a figure."""

    def __init__(self, setup: Setup, entrants: int) -> None:
        self._ratios = measured(setup)
        self._of_wins = np.array([ratio.of_wins for ratio in self._ratios])
        self._one_win = math.lcm(*range(1, setup.players + 1))
        self._deals: list[defaultdict[int, Counter[tuple[int, int]]]] = [
            defaultdict(Counter) for _ in range(entrants)
        ]
        """By entrant and measure, how many deals gave each (part, whole)."""

    def add(self, counts: Array, entrant: Array, win_share: Array) -> None:
        """`entrant` and `win_share` are [tables, rotations, seats]."""
        counts = counts.astype(np.int64).reshape(*entrant.shape, -1, 2)
        wins = np.rint(win_share * self._one_win).astype(np.int64)
        counts[..., self._of_wins, 0] *= wins[..., None]
        for who in np.unique(entrant).tolist():
            mine = entrant == who
            tables = np.nonzero(mine)[0]
            by_deal = np.add.reduceat(counts[mine], np.flatnonzero(np.diff(tables, prepend=-1)))
            for measure, (parts, wholes) in enumerate(by_deal.transpose(1, 2, 0).tolist()):
                pairs = zip(parts, wholes, strict=True)
                self._deals[who][measure].update(pair for pair in pairs if pair[1])

    def measures(self, names: Sequence[str]) -> list[Measure]:
        """Entrant by entrant, and for each the same measures in the same order."""
        found = []
        for name, deals in zip(names, self._deals, strict=True):
            for measure, ratio in enumerate(self._ratios):
                one = self._one_win if ratio.of_wins else 1
                figures = _estimate(deals[measure], one, ratio.unit)
                found.append(Measure(name, ratio.name, ratio.about, ratio.unit, *figures))
        return found


def _estimate(
    deals: Counter[tuple[int, int]], one: int, unit: Unit
) -> tuple[float | None, tuple[float, float] | None, int]:
    if not deals:
        return None, None, 0
    parts, wholes, repeats = np.array([(*pair, n) for pair, n in sorted(deals.items())]).T
    cases = int(wholes @ repeats)
    bounds = (interval if unit == "share" else mean_interval)(wholes, parts / one, repeats)
    return int(parts @ repeats) / (one * cases), bounds, cases
