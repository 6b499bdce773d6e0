"""Win shares with 95% intervals over deals."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from mobzoo_training.intervals import interval
from mobzoo_training.tournaments.contest import Contest
from mobzoo_training.tournaments.guards import Fault
from mobzoo_training.tournaments.matches import Played


@dataclass(frozen=True)
class Standing:
    agent: str
    win_share: float
    """Wins a seat: a tie splits the win, and a game that nobody wins gives none."""
    ci95: tuple[float, float]
    mean_score: float
    games: int
    """Seats played. Two seats at one table are two games."""
    deals: int
    truncated: int
    """How many of `games` were stopped by `max_cycles`."""
    rating: float | None = None
    """Only a tournament rates its agents."""
    rating_ci95: tuple[float, float] | None = None
    errors: int = 0
    """Moves at which it raised. A random move was played for each, as for the next two."""
    illegal_moves: int = 0
    timeouts: int = 0
    first_fault: str | None = None
    counters: dict[str, float] = field(default_factory=dict, hash=False)
    """What the agent itself counted, such as tokens."""
    fingerprint: str | None = None


@dataclass
class Notes:
    """What the entrants' first faults were, and what they counted."""

    first_faults: dict[int, str] = field(default_factory=dict)
    counters: dict[int, dict[str, float]] = field(default_factory=dict)

    def add(self, played: Played) -> None:
        self.first_faults = played.first_faults | self.first_faults
        for entrant, counted in played.counters.items():
            totals = self.counters.setdefault(entrant, {})
            totals |= {key: totals.get(key, 0) + count for key, count in counted.items()}


class Tallies:
    """The entrants' results, in whole numbers, so that their order can't change the sums."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._notes = contest, Notes()
        self._one_win = math.lcm(*range(1, contest.setup.players + 1))
        self._deals: list[Counter[tuple[int, int]]] = [Counter() for _ in contest.names]
        """For each entrant, how many deals gave each (games, wins times `_one_win`)."""
        self._sums = np.zeros((len(contest.names), 2 + len(Fault)), np.int64)
        """Its score, its truncated games and its faults."""

    def add(self, played: Played) -> None:
        self._notes.add(played)
        units = np.rint(played.win_share.astype(np.float64) * self._one_win).astype(np.int64)
        stopped = np.broadcast_to(played.truncated[..., None], units.shape)
        counts = np.concatenate([played.score[..., None], stopped[..., None], played.faults], -1)
        for entrant in np.unique(played.entrant).tolist():
            mine = played.entrant == entrant
            games, wins = mine.sum(axis=(1, 2)), (units * mine).sum(axis=(1, 2))
            met = zip(games[games > 0].tolist(), wins[games > 0].tolist(), strict=True)
            self._deals[entrant].update(met)
            self._sums[entrant] += counts[mine].sum(axis=0, dtype=np.int64)

    def standings(self) -> list[Standing]:
        return [self._standing(entrant) for entrant in range(len(self._deals))]

    def _standing(self, entrant: int) -> Standing:
        deals = sorted(self._deals[entrant].items())
        games, wins, repeats = np.array([(*key, count) for key, count in deals]).T
        total = int(games @ repeats)
        score, truncated, errors, illegal_moves, timeouts = self._sums[entrant].tolist()
        return Standing(
            self._contest.names[entrant],
            int(wins @ repeats) / (self._one_win * total),
            interval(games, wins / self._one_win, repeats),
            score / total,
            total,
            int(repeats.sum()),
            truncated,
            errors=errors,
            illegal_moves=illegal_moves,
            timeouts=timeouts,
            first_fault=self._notes.first_faults.get(entrant),
            counters=dict(sorted(self._notes.counters.get(entrant, {}).items())),
            fingerprint=self._contest.fingerprints[entrant],
        )
