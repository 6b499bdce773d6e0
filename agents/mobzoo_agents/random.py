"""`random`: any legal move, all equally likely."""

import numpy as np

from mobzoo import Views
from mobzoo.core.compiler import kernel
from mobzoo.core.masks import random_legal
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent


@kernel
def _pick(masks: Array, keys: Array, out: Array) -> None:
    for game in range(len(out)):
        out[game] = random_legal(masks[game], keys[game])


class RandomAgent(Agent):
    games_at_once = 1024

    def choose(self, views: Views) -> Array:
        actions = np.empty(len(views), np.int64)
        _pick(views.action_mask, self.move_keys(views), actions)
        return actions
