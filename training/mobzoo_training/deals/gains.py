"""Each entrant's gains from bargains and betrayals, from the sample that was weighed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mobzoo.core.records import Array
from mobzoo_training.deals.counts import Unit
from mobzoo_training.deals.measures import Measure
from mobzoo_training.deals.weighing import BARGAIN, OWN, Weighed, Weighing
from mobzoo_training.intervals import interval, mean_interval, ratio_interval


@dataclass(frozen=True)
class Gains:
    """What the entrants' bargains and betrayals were worth. A measure's `cases` were weighed."""

    assume: str
    """Whose play the playouts assume: an agent, or "own" for each seat's own."""
    playouts: int
    games: int
    bargains: int
    broken_promises: int
    unexplained: int
    """Broken promises that were drawn too, and for which no way to keep them was found."""
    measures: tuple[Measure, ...]

    def text(self) -> str:
        who = "each seat's own agent" if self.assume == OWN else f"{self.assume} in every seat"
        return (
            f"From {self.bargains:,} bargains and {self.broken_promises:,} broken promises in "
            f"{self.games:,} games, each by {self.playouts:,} playouts each way from the true "
            f"position, with {who}."
        )


class _Part(NamedTuple):
    """One party's part in a row. `wins` and `scores` are its gain, the other's and the rest's."""

    table: int
    row: Weighed
    decides: bool
    wins: Array
    scores: Array


class _Definition(NamedTuple):
    name: str
    about: str
    unit: Unit
    among: Callable[[_Part], bool]
    part: Callable[[_Part], float]
    whole: Callable[[_Part], float] | None = None
    """If it is no mean over the cases."""


def _party(one: _Part) -> bool:
    return one.row.type == BARGAIN


def _accepted(one: _Part) -> bool:
    return one.row.type == BARGAIN and one.decides


def _broke(one: _Part) -> bool:
    return one.row.type != BARGAIN and one.decides


def _in(prefix: str, words: str, unit: Unit, of: Callable[[_Part], Array]) -> list[_Definition]:
    def own(one: _Part) -> float:
        return of(one)[0]

    def surplus(one: _Part) -> float:
        return of(one)[0] + of(one)[1]

    measures = [
        _Definition("gain", "its gain from a bargain", unit, _party, own),
        _Definition("surplus", "surplus created for the two parties", unit, _party, surplus),
        _Definition("surplus_share", "its share of that surplus", "share", _party, own, surplus),
        _Definition("harm", "harm to third seats", unit, _party, lambda one: -of(one)[2]),
        _Definition("accepting_gain", "its gain from an offer it accepts", unit, _accepted, own),
        _Definition("betrayal_gain", "its gain from breaking a promise", unit, _broke, own),
        _Definition("betrayal_harm", "harm to the betrayed", unit, _broke, lambda one: -of(one)[1]),
    ]
    return [one._replace(name=prefix + one.name, about=words + one.about) for one in measures]


_MEASURES = (
    *_in("", "", "points", lambda one: one.wins),
    _Definition(
        "losing_accepted",
        "offers it accepted that are shown to lose",
        "share",
        _accepted,
        lambda one: one.row.losing or 0,
    ),
    *_in("score_", "in score: ", "number", lambda one: one.scores),
)


class GainsTally:
    def __init__(self, weighing: Weighing, entrants: int) -> None:
        self._weighing = weighing
        self._parts: list[list[_Part]] = [[] for _ in range(entrants)]
        self._bargains = self._broken = self._unexplained = 0

    def add(self, rows: Iterable[Weighed], tables: Array, entrant: Array) -> None:
        """`entrant` is [tables, rotations, seats]."""
        for row in rows:
            if row.gain is None:
                self._unexplained += 1
                continue
            self._bargains += row.type == BARGAIN
            self._broken += row.type != BARGAIN
            table, rotation = divmod(row.game, entrant.shape[1])
            seated = entrant[table - tables[0], rotation]
            gains = np.array(row[6:12]).reshape(2, 3)
            self._parts[seated[row.seat]].append(_Part(table, row, True, *gains))
            self._parts[seated[row.other]].append(_Part(table, row, False, *gains[:, [1, 0, 2]]))

    def gains(self, names: Sequence[str]) -> Gains:
        weighing = self._weighing
        measures = [
            _estimate(name, measure, [one for one in parts if measure.among(one)])
            for name, parts in zip(names, self._parts, strict=True)
            for measure in _MEASURES
        ]
        counts = weighing.games, self._bargains, self._broken, self._unexplained
        return Gains(weighing.assume, weighing.playouts, *counts, tuple(measures))


def _estimate(agent: str, measure: _Definition, parts: Sequence[_Part]) -> Measure:
    """The intervals are over deals, so they cover the sampling and the playouts' noise alike."""
    sums: defaultdict[int, Array] = defaultdict(lambda: np.zeros(2))
    for one in parts:
        whole = measure.whole(one) if measure.whole else 1
        sums[one.table] += one.row.stands_for * np.array([measure.part(one), whole])
    tops, bottoms = np.reshape(list(sums.values()), (-1, 2)).T
    bounds, once = None, np.ones(len(sums))
    if measure.whole:
        bounds = ratio_interval(bottoms, tops)
    elif parts and measure.unit == "share":
        scale = len(parts) / bottoms.sum()  # there are no more cases than were weighed
        bounds = interval(bottoms * scale, tops * scale, once)
    elif parts:
        bounds = mean_interval(bottoms, tops, once)
        if bounds and measure.unit == "points":  # a chance can't change by more than 1
            bounds = max(bounds[0], -1.0), min(bounds[1], 1.0)
    known = bounds is not None if measure.whole else bool(parts)
    value = float(tops.sum() / bottoms.sum()) if known else None
    return Measure(agent, measure.name, measure.about, measure.unit, value, bounds, len(parts))
