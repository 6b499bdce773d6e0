"""How pairs of agents fare at the tables that they share, and the cycles among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from mobzoo.core.records import Array
from mobzoo_training.intervals import interval
from mobzoo_training.tournaments.ratings import Estimates


@dataclass(frozen=True)
class Meeting:
    agent: str
    rival: str
    share: float | None
    """Of the wins that went to either at their common tables, the agent's part, seat for seat."""
    ci95: tuple[float, float] | None
    deals: int
    """The deals on which they met."""
    lead: float
    """The agent's rating less the rival's, which all the games decide."""
    lead_ci95: tuple[float, float] | None

    @property
    def beats(self) -> bool:
        return self.ci95 is not None and self.ci95[0] > 0.5


def head_to_head(
    seated: Array, shares: Array, order: Sequence[int], names: Sequence[str], ratings: Estimates
) -> list[Meeting]:
    """Every ordered pair of the entrants in `order`. The arrays are [deals, rotations, seats]."""
    seats = {one: (seated[:, 0] == one).sum(axis=1, dtype=np.int8) for one in order}
    wins = {one: (shares * (seated == one)).sum(axis=(1, 2)) for one in order}
    meetings = []
    for one, other in ((one, other) for one in order for other in order if one != other):
        met = (seats[one] > 0) & (seats[other] > 0)
        fewer = np.minimum(seats[one], seats[other])[met].astype(np.float64)
        mine, theirs = (wins[who][met] * fewer / seats[who][met] for who in (one, other))
        either = mine + theirs
        mine, either = mine[either > 0], either[either > 0]
        meetings.append(
            Meeting(
                names[one],
                names[other],
                float(mine.sum() / either.sum()) if len(either) else None,
                interval(either, mine, np.ones(len(either))) if len(either) else None,
                int(met.sum()),
                float(ratings.value[one] - ratings.value[other]),
                ratings.interval(one, less=other),
            )
        )
    return meetings


def cycles(meetings: Sequence[Meeting]) -> list[tuple[str, ...]]:
    """A shortest cycle from each group in which all beat each other, at one or more removes."""
    names = list(dict.fromkeys(meeting.agent for meeting in meetings))
    beats = np.zeros((len(names), len(names)))
    for meeting in meetings:
        beats[names.index(meeting.agent), names.index(meeting.rival)] = meeting.beats
    steps, before = csgraph.shortest_path(beats, return_predecessors=True)
    _, group = csgraph.connected_components(beats, connection="strong")
    found: dict[int, list[int]] = {}
    closing = np.argwhere((beats.T > 0) & np.isfinite(steps)).tolist()
    for first, last in sorted(closing, key=lambda edge: steps[edge[0], edge[1]]):
        path = [last]
        while path[0] != first:
            path.insert(0, before[first, path[0]])
        found.setdefault(group[first], path)
    return [tuple(names[one] for one in path) for path in found.values()]
