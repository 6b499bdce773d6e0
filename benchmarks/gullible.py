"""An agent that is gullible on purpose: `py:benchmarks.gullible:Gullible`."""

import numpy as np

import mobzoo_agents
from mobzoo import Setup, Views
from mobzoo.core.negotiation.state import Side
from mobzoo.core.records import Array
from mobzoo_agents.talk import talk_of


class Gullible(mobzoo_agents.Agent):
    """`heuristic`, but it grants whatever is asked of it for nothing."""

    def __init__(self, setup: Setup, seed: int | None) -> None:
        self._base = mobzoo_agents.load("heuristic", setup, seed=seed)
        super().__init__(setup, seed)

    def choose(self, views: Views) -> Array:
        actions, game = self._base.act_batch(views), self.setup.game
        if game.terms is None:
            return actions
        for_nothing = ~talk_of(game, views.records)["terms"][:, Side.GIVE].any(axis=1)
        begged = for_nothing & (views.action_mask[:, game.terms.accept] != 0)
        return np.where(begged, game.terms.accept, actions)
