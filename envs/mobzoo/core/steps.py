"""What a batch returns, and the arrays that it is written to."""

from typing import Any, NamedTuple

import numpy as np

from mobzoo.core.endings import Outcome
from mobzoo.core.records import Array
from mobzoo.core.recycling import Recycler
from mobzoo.core.setup import Setup


class Step(NamedTuple):
    """After a restart, the last five describe the old game and the first four the new."""

    observation: Array
    """[games, size] float32, for the seat to act; with `compact`, int16 if the game allows."""
    action_mask: Array
    """[games, actions] int8"""
    seat: Array
    """[games] int64"""
    deal: Array
    """[games] int64: `env.reset(seed=deal)` deals the same game."""
    done: Array
    """[games] bool: finished or truncated."""
    truncated: Array
    """[games] bool: stopped by `max_cycles`, with no winner."""
    reward: Array
    """[games, players] float32"""
    final_scores: Array
    """[games, players] int32, zero until done."""
    win_share: Array
    """[games, players] float32, zero until done."""

    def outcome(self, row: int) -> Outcome:
        """How a game that is `done` ended."""
        scores, shares = self.final_scores[row].tolist(), self.win_share[row].tolist()
        return Outcome(tuple(scores), tuple(shares), bool(self.truncated[row]))


class Steps:
    """Makes a batch's steps, uninitialised. One for all its games may be the same each time."""

    def __init__(self, setup: Setup, games: int, observed: int, dtype: Any, reuse: bool) -> None:
        self._games, self._players = games, setup.players
        self._observed, self._dtype, self._actions = observed, dtype, setup.game.actions.size
        self._observations = Recycler((games, observed), dtype)
        self._masks = Recycler((games, self._actions), np.int8)
        self.reused: Step | None = None
        if reuse:
            self.reused = self.new(games)

    def new(self, games: int) -> Step:
        if games != self._games:
            observation = np.empty((games, self._observed), self._dtype)
            action_mask = np.empty((games, self._actions), np.int8)
        elif self.reused:
            return self.reused
        else:
            observation, action_mask = self._observations.new(), self._masks.new()
        table = games, self._players
        return Step(
            observation,
            action_mask,
            np.empty(games, np.int64),
            np.empty(games, np.int64),
            np.empty(games, np.bool_),
            np.empty(games, np.bool_),
            np.empty(table, np.float32),
            np.empty(table, np.int32),
            np.empty(table, np.float32),
        )
