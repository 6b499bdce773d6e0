"""The lower levels of `pretrained`."""

from typing import TYPE_CHECKING

import numpy as np

from mobzoo import Views
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent
from mobzoo_agents.sampling import sample
from mobzoo_agents.talk import talk_of

if TYPE_CHECKING:
    from mobzoo_agents.trained import TrainedAgent

SHORTLIST = 4


class Fallible(Agent):
    """Errs as people do: among the few moves that a network likes best, and most where they are
    close. In a sit-down it makes no slips, as there a slip is a gift to whoever keeps asking."""

    def __init__(self, network: "TrainedAgent", seed: int | None, temperature: float) -> None:
        super().__init__(network.setup, seed)
        self._network, self._temperature = network, temperature

    def choose(self, views: Views) -> Array:
        (choices, logits), keys = self._network.weigh(views), self.move_keys(views)
        ranks = np.where(choices.legal, -logits, np.inf).argsort(axis=1).argsort(axis=1)
        slots, _ = sample(logits, choices.legal * (ranks < SHORTLIST), keys, self._temperature)
        if self.setup.game.terms is not None:
            stages = talk_of(self.setup.game, views.records)["stage"]
            slots = np.where(stages == int(Stage.CLOSED), slots, ranks.argmin(axis=1))
        return choices.actions_at(slots)
