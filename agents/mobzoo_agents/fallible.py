"""The lower levels of `pretrained`."""

from typing import TYPE_CHECKING

import numpy as np

from mobzoo import Views
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent
from mobzoo_agents.sampling import sample
from mobzoo_agents.talk import in_session

if TYPE_CHECKING:
    from mobzoo_agents.trained import TrainedAgent


def shortlist(legal_moves: Array) -> Array:
    """How many of the network's favourites are ever played."""
    return np.maximum(4, legal_moves // 2)


class Fallible(Agent):
    """Errs as people do: among the moves that a network likes best, and most where they are
    close. In a sit-down it makes no slips, as there a slip is a gift to whoever keeps asking."""

    def __init__(self, network: "TrainedAgent", seed: int | None, temperature: float) -> None:
        super().__init__(network.setup, seed)
        self._network, self._temperature = network, temperature

    def choose(self, views: Views) -> Array:
        (choices, logits), keys = self._network.weigh(views), self.move_keys(views)
        ranks = np.where(choices.legal, -logits, np.inf).argsort(axis=1).argsort(axis=1)
        listed = choices.legal * (ranks < shortlist(choices.counts)[:, None])
        slots, _ = sample(logits, listed, keys, self._temperature)
        if self.setup.game.terms is not None:
            talking = in_session(self.setup.game, views.records)
            slots = np.where(talking, ranks.argmin(axis=1), slots)
        return choices.actions_at(slots)
