"""Dense rewards from a game's outlook: each step pays the change in a seat's chance of winning.

Over a game the changes add up to the win reward, less a constant, so the best policy is the same.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from mobzoo import Batch, Game, Step
from mobzoo.core.compiler import kernel
from mobzoo.core.memory import record_at
from mobzoo.core.records import Array
from mobzoo_agents.search.simulation import outlook_of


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
