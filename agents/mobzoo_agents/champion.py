"""`champion`: search among the moves that a network likes best."""

import numpy as np

from mobzoo import Setup, Views
from mobzoo.core.records import Array
from mobzoo_agents.pretrained import NAMES, from_checkpoint, weights_named
from mobzoo_agents.search.agent import Milliseconds, SearchAgent, Sims, Threads
from mobzoo_agents.search.plans import END
from mobzoo_agents.search.simulation import outlook_of

_SHORTLIST = 6
_MORE_SIMS = 2  # than `search`


class ChampionAgent(SearchAgent):
    def __init__(
        self,
        setup: Setup,
        seed: int | None = None,
        weights: str = NAMES[0],
        sims: Sims | None = None,
        ms: Milliseconds | None = None,
        threads: Threads | None = None,
    ) -> None:
        if sims is None and ms is None:
            sims = _MORE_SIMS * outlook_of(setup.game).sims
        super().__init__(setup, seed, sims, ms, threads=threads)
        self._network = from_checkpoint(weights_named(weights, setup), setup, seed)

    def _priors(self, views: Views) -> Array:
        return np.where(views.action_mask, self._network.logits(views), -np.inf)

    def _shortlist(self, plans: Array, priors: Array | None, key: int) -> Array:
        """The network's move is the one to beat, and the heuristic's always runs."""
        assert priors is not None
        favourite = int(priors.argmax())
        if favourite not in plans[:, 0]:  # it begins an offer that wasn't among those drawn
            plans = np.concatenate((plans, [[favourite] + [END] * (plans.shape[1] - 1)]))
        best, *rest = np.argsort(-priors[plans[:, 0]], kind="stable")[:_SHORTLIST]
        return plans[list(dict.fromkeys((best, 0, *rest)))[: self._room]]
