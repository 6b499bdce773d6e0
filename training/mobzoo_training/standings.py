"""Win shares with 95% intervals over deals."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from mobzoo.core.records import Array
from mobzoo_training.matches import Played

_Z = 1.959963984540054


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


class Tally:
    """One entrant's results, in whole numbers, so that their order can't change the sums."""

    def __init__(self, entrant: int, players: int) -> None:
        self._entrant = entrant
        self._one_win = math.lcm(*range(1, players + 1))
        self._deals: Counter[tuple[int, int]] = Counter()
        """How many deals gave each (games, wins times `_one_win`)."""
        self._score = self._truncated = 0

    def add(self, played: Played) -> None:
        mine = played.entrant == self._entrant
        games = mine.sum(axis=(1, 2))
        wins = (np.rint(played.win_share * self._one_win).astype(np.int64) * mine).sum(axis=(1, 2))
        self._deals.update(zip(games[games > 0].tolist(), wins[games > 0].tolist(), strict=True))
        self._score += int(played.score[mine].sum(dtype=np.int64))
        self._truncated += int((mine & played.truncated[..., None]).sum())

    def standing(self, name: str) -> Standing:
        games, wins, repeats = np.array([(*key, n) for key, n in sorted(self._deals.items())]).T
        total = int(games @ repeats)
        return Standing(
            name,
            int(wins @ repeats) / (self._one_win * total),
            interval(games, wins / self._one_win, repeats),
            self._score / total,
            total,
            int(repeats.sum()),
            self._truncated,
        )


def interval(games: Array, wins: Array, repeats: Array) -> tuple[float, float]:
    """The 95% interval of a win share, when `repeats[i]` deals gave `wins[i]` in `games[i]`.

    The games of one deal aren't independent. This is Wilson's interval for as many independent
    games as would give the variance seen between deals: no fewer than the deals, and no more
    than the games.
    """
    from scipy.special import stdtrit

    deals, total = int(repeats.sum()), int(games @ repeats)
    share = min(float(wins @ repeats) / total, 1.0)
    size = float(deals)
    if deals > 1 and 0 < share < 1:
        variance = float((wins - share * games) ** 2 @ repeats) * deals / (deals - 1) / total**2
        independent = min(share * (1 - share) / variance, total) if variance > 0 else total
        size = max(size, independent * (_Z / float(stdtrit(deals - 1, 0.975))) ** 2)
    pull = _Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (0.0 if share == 0 else centre - reach, 1.0 if share == 1 else centre + reach)
