"""Tryouts: a few of a decision's moves, each played on by the heuristic from the true state.

The game's own result says little about one move among hundreds. These moves all meet the same
secrets and the same luck, so the differences between them say much more.
"""

import numpy as np

from mobzoo import Setup
from mobzoo.core.records import Array
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_agents.search.plans import END, LONGEST_PLAN, RANDOM
from mobzoo_agents.search.simulation import AS_IT_IS, outlook_of, simulator
from mobzoo_agents.search.tree import Tree
from mobzoo_training.league.rollout import NONE

_NEVER_RIPE = 2**62
_TEMPERATURE = 2.0  # moves that the policy has all but given up still get a try


class Tryouts:
    def __init__(self, setup: Setup, rng: np.random.Generator, version: int | None = None) -> None:
        """`version` is that of the heuristic that plays on."""
        game, self._rng = setup.game, rng
        outlook, self._kernel = outlook_of(game, version), simulator(game, version)
        work = np.empty((3, game.state.dtype.itemsize), np.uint8)
        masks = np.empty((3, game.actions.size), np.int8)
        tree = Tree.for_sims(1, _NEVER_RIPE, game.actions.size)
        style = RANDOM if heuristic_of(game, version) is None else 0
        self._shared = (work, work.view(np.int32), masks, *tree, style, outlook.horizon)
        self._rest = (_NEVER_RIPE, 0.0, outlook.slips)

    def pick(self, logits: Array, masks: Array, count: int) -> Array:
        """[decisions, count]: distinct legal moves drawn from the policy, then `NONE`."""
        rows, moves = np.nonzero(masks)
        lots = logits[rows, moves] / _TEMPERATURE + self._rng.gumbel(size=len(rows))
        moves = moves[np.lexsort((-lots, rows))]
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
        tried, kept = np.full((len(masks), count), NONE), ranks < count
        tried[rows[kept], ranks[kept]] = moves[kept]
        return tried

    def chances(self, records: Array, masks: Array, tried: Array) -> Array:
        """The acting seat's chance of winning after each tried move, and 0 for `NONE`."""
        plans = np.full((*tried.shape, LONGEST_PLAN), END)
        plans[:, :, 0] = tried
        found = np.zeros((*tried.shape, 1))
        keys = self._rng.integers(2**63, size=len(tried)).tolist()
        for row, count in enumerate((tried != NONE).sum(axis=1).tolist()):
            self._kernel(
                records[row : row + 1], masks[row], *self._shared, *self._rest, keys[row],
                plans[row, :count], AS_IT_IS, found[row, :count],
            )  # fmt: skip
        return found[:, :, 0]


def gains_of(tried: Array, chances: Array, rows: Array) -> Array:
    """Each tried move's chance less its decision's mean, scaled to a spread of 1 over `rows`."""
    gains, real = np.zeros_like(chances), tried[rows] != NONE
    if real.any():
        means = chances[rows].sum(axis=1) / np.maximum(real.sum(axis=1), 1)
        gains[rows] = (chances[rows] - means[:, None]) * real
        gains /= gains[rows][real].std() + 1e-8
    return gains
