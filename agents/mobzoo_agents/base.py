"""The interface of every agent."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from mobzoo import MobZooError, Setup, View, Views
from mobzoo.core.chance import Stream, fork, seed_or_fresh
from mobzoo.core.compiler import kernel
from mobzoo.core.records import Array
from mobzoo.core.view import header

if TYPE_CHECKING:
    from torch import nn


@kernel
def _move_keys(key: int, ids: Array, decisions: Array, out: Array) -> None:
    for game in range(len(out)):
        out[game] = fork(fork(key, ids[game]), decisions[game])


class Agent(ABC):
    """Chooses moves from views, which hold only what the seat may know."""

    wants_events = False
    """Whether a tournament must fill in each view's `events`, which takes time."""
    games_at_once = 256
    """How many games a tournament plays, and saves, together. A slow agent asks for few."""

    def __init__(self, setup: Setup, seed: int | None = None) -> None:
        self.setup = setup
        self.counters: Counter[str] = Counter()
        """Whatever the agent counts, such as tokens. A tournament's report adds these up."""
        self.said: list[tuple[int, str]] = []
        """(a view's id, a message to its table), left by `choose` for the caller to take."""
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Start the agent's own random numbers again, from `seed` or afresh."""
        self._key = fork(seed_or_fresh(seed), Stream.AGENT)
        self._single_moves = 0

    def act(self, view: View) -> int:
        self._check(view.as_views)
        # Each call gets random numbers of its own, even when a position comes up again.
        self._single_moves += 1
        alone = view.as_views.select(np.arange(1))
        alone.streams = np.array([-self._single_moves])
        return int(self.act_batch(alone)[0])

    def act_batch(self, views: Views) -> Array:
        """One legal action a view, as int64, or 0 where the game is over.

        A row's move doesn't depend on the other rows.
        """
        over = header(views.records, "over")
        if not over.any():
            self._check(views)
            return self.choose(views)
        actions, playing = np.zeros(len(views), np.int64), views.select(over == 0)
        self._check(playing)
        if len(playing):
            actions[over == 0] = self.choose(playing)
        return actions

    def _check(self, views: Views) -> None:
        if views.setup.game is not self.setup.game:
            raise MobZooError(f"this agent plays {self.setup.game.id}, not {views.setup.game.id}")
        waiting = header(views.records, "seat") != views.seat
        if waiting.any() or header(views.records, "over").any():
            raise MobZooError("an agent can act only for the seat to act, in a game in progress")

    @abstractmethod
    def choose(self, views: Views) -> Array:
        """What a subclass writes: `act_batch`, on views that have been checked."""

    def as_module(self) -> "nn.Module":
        """What `export` writes: (observation, mask) -> logits, or a tuple that starts with them."""
        raise MobZooError("it is not a network alone, as a run or a checkpoint is")

    def move_keys(self, views: Views) -> Array:
        """A key for each view's random numbers, from the agent's seed, the game and the move."""
        keys = np.empty(len(views), np.int64)
        draws = views.decisions if views.draws is None else views.draws
        _move_keys(self._key, views.streams, draws.astype(np.int64), keys)
        return keys
