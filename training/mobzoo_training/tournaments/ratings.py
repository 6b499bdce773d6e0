"""Ratings from one fit of all the games, with intervals from a bootstrap over deals.

The model: a seat's expected share of a game's win is a softmax, over the table, of its agent's
strength plus its seat's. That is Plackett-Luce for first place, with a tie as a split win.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, stdtrit

from mobzoo.core.records import Array

CENTRE = 1000.0
POINTS = 400 / math.log(10)
"""Elo's scale: 400 points more is ten times as likely to win."""
FEWEST_DEALS = 10
REPLICATES = 1000
VIRTUAL_WINS = 0.5
"""Each agent's and seat's prior: half a win and half a loss, spread over its rivals."""

_MOST_BLOCKS = 2000
_FEWEST_REPLICATES = 200
_WORK = 5e7  # numbers in all the replicates together, past which there are fewer of them
_NUMBERS_AT_ONCE = 2.5e5
_Z = 1.959963984540054


class Estimates(NamedTuple):
    """Points, and the same from each replicate of the bootstrap."""

    value: Array
    """[things]"""
    replicates: Array
    """[replicates, things], or no rows if there are too few deals."""

    def interval(self, thing: int, less: int | None = None) -> tuple[float, float] | None:
        """The 95% interval of one thing's points, or of its lead over another."""
        if not len(self.replicates):
            return None
        draws = self.replicates[:, thing] - (0 if less is None else self.replicates[:, less])
        low, high = np.quantile(draws, [0.025, 0.975], method="weibull").tolist()
        return low, high


class Ratings(NamedTuple):
    agents: Estimates
    seats: Estimates
    winless: Array
    unbeaten: Array


def rate(seated: Array, shares: Array, entrants: int, seed: int = 0) -> Ratings:
    """`seated` and `shares` are [deals, games of a deal, seats]: who sat there, and won what."""
    deals, model = len(seated), _Model(seated, shares, entrants)
    best = model.fit(np.zeros((1, model.size)), np.ones((1, model.blocks)), model.prior[None], 1e-7)
    draws = np.empty((0, model.size))
    if deals >= FEWEST_DEALS:
        # As Student's t does for a mean, allow for the spread's being estimated from few deals.
        widening = float(stdtrit(deals - 1, 0.975)) / _Z * math.sqrt((deals + 1) / (deals - 1))
        draws = best + (model.bootstrap(best, seed) - best) * widening
    points = np.concatenate([best, draws]) * POINTS
    winless, unbeaten = _extremes(seated, shares, entrants)
    # A rating that the games bound from one side only would blur all the others through the mean.
    bounded = ~(winless | unbeaten)
    agents, seats = points[:, :entrants], points[:, entrants:]
    level = (agents[:, bounded] if bounded.sum() > 1 else agents).mean(axis=1, keepdims=True)
    agents, seats = agents - level + CENTRE, seats - seats.mean(axis=1, keepdims=True)
    return Ratings(
        Estimates(agents[0], agents[1:]), Estimates(seats[0], seats[1:]), winless, unbeaten
    )


def _extremes(seated: Array, shares: Array, entrants: int) -> tuple[Array, Array]:
    won = shares > 0
    winless = np.bincount(seated[won], minlength=entrants) == 0
    beaten = np.zeros(entrants, np.bool_)
    for seat in range(seated.shape[2]):
        rival_won = (won & (seated != seated[..., seat, None])).any(axis=2)
        beaten[seated[..., seat][rival_won]] = True
    return winless, ~beaten & ~winless


class _Model:
    """The games, as sparse sums over distinct seatings. Parameters are the agents, then the seats.

    A cell is one agent in one seat. Consecutive deals are pooled into blocks once there are many.
    """

    def __init__(self, seated: Array, shares: Array, entrants: int) -> None:
        deals, games, players = seated.shape
        self._entrants, self.size = entrants, entrants + players
        self.blocks = min(deals, _MOST_BLOCKS)
        block = (np.arange(deals) * self.blocks // deals).repeat(games)
        seated, shares = seated.reshape(-1, players), shares.reshape(-1, players)
        seatings, which = np.unique(seated, axis=0, return_inverse=True)
        count = len(seatings)

        game, seat = np.nonzero(shares)
        won = 1 / np.count_nonzero(shares, axis=1)[game]
        by_block = (self.size, self.blocks)
        self._wins = _summed(won, seated[game, seat], block[game], by_block)
        self._wins += _summed(won, entrants + seat, block[game], by_block)
        # A game that all lose says nothing of who is better.
        self._decided = _summed(won, which.ravel()[game], block[game], (count, self.blocks))

        cells, width = seatings.astype(np.int64) * players + np.arange(players), entrants * players
        self._cells = _summed(1.0, np.arange(count)[:, None], cells, (count, width))
        one, other = np.triu_indices(players, 1)
        pairs, pair = np.unique(cells[:, one] * width + cells[:, other], return_inverse=True)
        rows = np.arange(count)[:, None]
        self._pairs = _summed(1.0, pair.reshape(count, -1), rows, (len(pairs), count))
        self._one, self._other = np.divmod(pairs, width)
        # Two cells at a table add d d' to the curvature, where d is the gap between their terms.
        terms = np.array([*np.divmod(self._one, players), *np.divmod(self._other, players)]).T
        terms += [0, entrants, 0, entrants]
        signs = np.array([1.0, 1, -1, -1])
        self._outer = _summed(
            np.outer(signs, signs),
            terms[:, :, None] * self.size + terms[:, None, :],
            np.arange(len(pairs))[:, None, None],
            (self.size**2, len(pairs)),
        )

        is_seat = np.arange(self.size) >= entrants
        self._alike = is_seat[:, None] == is_seat
        rivals = self._alike & ~np.eye(self.size, dtype=np.bool_)
        self.prior = VIRTUAL_WINS * rivals / rivals.sum(axis=1, keepdims=True)
        """[size, size]: virtual wins of the row over the column."""
        self._numbers = max(count, len(pairs), self.size**2, self.blocks)

    def bootstrap(self, best: Array, seed: int) -> Array:
        """Rubin's bootstrap: fit again with random weights on the deals, and on the prior.

        Drawing the prior too is what gives a winless agent an interval, and one like Jeffreys's.
        """
        rng = np.random.default_rng(seed)
        wanted = int(np.clip(_WORK / self._numbers, _FEWEST_REPLICATES, REPLICATES))
        at_once = max(1, int(_NUMBERS_AT_ONCE / self._numbers))
        fits = []
        for first in range(0, wanted, at_once):
            count = min(at_once, wanted - first)
            weights = rng.exponential(size=(count, self.blocks))
            prior = rng.gamma(self.prior, size=(count, *self.prior.shape)) + self.prior * 1e-4
            fits.append(self.fit(best.repeat(count, axis=0), weights, prior, 0.01))
        return np.concatenate(fits)

    def fit(self, start: Array, weights: Array, prior: Array, tolerance: float) -> Array:
        """Newton's method, on many weightings of the blocks at once: one a row."""
        strength, going = start.copy(), np.arange(len(start))
        wins, decided = (self._wins @ weights.T).T, self._decided @ weights.T
        for _ in range(500):
            step = self._step(strength[going], wins[going], decided[:, going], prior[going])
            reach = sum(np.ptp(part, axis=1) for part in np.split(step, [self._entrants], axis=1))
            # For a softmax, a step that is damped so can never overshoot.
            damping = np.log1p(reach) / np.maximum(reach, 1e-300)
            strength[going] += step * damping[:, None]
            going = going[reach > tolerance]
            if not len(going):
                return strength
        raise RuntimeError("the fit of the ratings didn't converge")

    def _step(self, strength: Array, wins: Array, decided: Array, prior: Array) -> Array:
        agents, seats = np.split(strength.T, [self._entrants])
        cells = np.exp(agents[:, None] + seats).reshape(-1, len(strength))
        table = self._cells @ cells
        rate = decided / table
        due = (cells * (self._cells.T @ rate)).reshape(len(agents), len(seats), -1)
        slope = wins - np.concatenate([due.sum(axis=1), due.sum(axis=0)]).T
        pull = cells[self._one] * cells[self._other] * (self._pairs @ (rate / table))
        curvature = (self._outer @ pull).T.reshape(-1, self.size, self.size)

        beats = expit(strength[:, :, None] - strength[:, None, :])
        virtual = prior + prior.transpose(0, 2, 1)
        slope += (prior - virtual * beats).sum(axis=2)
        spread = virtual * beats * beats.transpose(0, 2, 1)
        curvature = curvature - spread + np.eye(self.size) * spread.sum(axis=2, keepdims=True)
        # Only differences matter. Adding `_alike` holds the agents' sum and the seats' sum still.
        return np.linalg.solve(curvature + self._alike, slope[..., None])[..., 0]


def _summed(values: Array | float, rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """A sparse matrix in which the values at one place add up."""
    values, rows, columns = (part.ravel() for part in np.broadcast_arrays(values, rows, columns))
    return sparse.csr_array((values, (rows, columns)), shape)
