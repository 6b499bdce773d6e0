"""Two optional aids, in which the heuristic judges the true state.

Shaping pays, on each step, the change in a seat's chance of winning. Over a game the changes add
up to the win reward, less a constant, so the best policy is the same.

Tryouts play on from a few of a decision's moves. The game's own result says little about one move
among hundreds. These all meet the same secrets and luck, so their differences say much more.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from mobzoo import Batch, Game, Setup, Step
from mobzoo.core.compiler import kernel
from mobzoo.core.memory import record_at
from mobzoo.core.records import Array
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_agents.search.plans import END, LONGEST_PLAN, RANDOM
from mobzoo_agents.search.simulation import AS_IT_IS, outlook_of, simulator
from mobzoo_agents.search.tree import Tree
from mobzoo_training.league.rollout import NONE

_NEVER_RIPE = 2**62
_TEMPERATURE = 2.0  # moves that the policy has all but given up still get a try


@cache
def _appraiser(game: Game, version: int | None) -> Callable[[Array, Array], None]:
    State, appraise = game.state, outlook_of(game, version).appraise

    def appraise_all(records: Array, out: Array) -> None:
        for i in range(len(records)):
            appraise(record_at(State, records, i), out[i])

    return kernel(appraise_all, f"the outlook of {game.id}")


class Shaping:
    def __init__(self, batch: Batch, version: int | None = None) -> None:
        """`version` is that of the heuristic whose outlook judges."""
        self._batch, self._appraise = batch, _appraiser(batch.setup.game, version)
        self._before = self._potentials()

    def _potentials(self) -> Array:
        """On the scale of the win reward. Like a central critic, it sees the true state."""
        batch = self._batch
        chances = np.zeros((batch.games, batch.players))
        self._appraise(batch.positions().records, chances)
        return (batch.players * chances - 1) / (batch.players - 1)

    def reward(self, step: Step) -> Array:
        """Call it after every step. The record of a game that is done holds the next game."""
        before, self._before = self._before, self._potentials()
        return (step.reward + self._before * ~step.done[:, None] - before).astype(np.float32)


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
        lots = np.where(masks, logits / _TEMPERATURE + self._rng.gumbel(size=masks.shape), -np.inf)
        best, tried = np.argsort(-lots, axis=1)[:, :count], np.full((len(masks), count), NONE)
        tried[:, : best.shape[1]] = np.where(np.take_along_axis(masks, best, 1), best, NONE)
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
