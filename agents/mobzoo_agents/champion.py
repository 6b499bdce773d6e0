"""`champion`: search among the moves that a network likes best."""

from typing import NamedTuple

import numpy as np

from mobzoo import Game, MobZooError, Setup, Views
from mobzoo.core.records import Array
from mobzoo_agents.design import ModuleName
from mobzoo_agents.memory import AgentWithMemory
from mobzoo_agents.pretrained import NAMES, from_checkpoint, pretrained_v1, weights_named
from mobzoo_agents.search.agent import Milliseconds, SearchAgent, Sims, Threads
from mobzoo_agents.search.plans import END
from mobzoo_agents.search.simulation import outlook_of
from mobzoo_agents.talk import in_session


class _Tuning(NamedTuple):
    """None keeps the setting of `search`."""

    sims: int
    shortlist: int = 6
    horizon: int | None = None
    slips: float | None = None
    caution: float | None = None
    trust: float = 0.0
    """A move's handicap for each unit by which its logit trails the network's favourite."""
    searches_offers: bool = True


# Tuned against `search`. In Nostra City most steps are the spelling of offers, where playouts are
# mostly noise, so the time goes to the other moves.
_TUNED = {
    "bootleggers-v0": _Tuning(384, horizon=2),
    "explosiv-v0": _Tuning(2000, shortlist=8, slips=0.12, caution=0.3),
    "gangster-v0": _Tuning(176, shortlist=4, horizon=6),
    "nostra_city-v0": _Tuning(1024, trust=0.002, searches_offers=False),
}
_TUNED_V1 = {
    "bootleggers-v1": _Tuning(192, shortlist=4, trust=0.002),
    "explosiv-v0": _Tuning(800, shortlist=5, slips=0.12, caution=0.3, trust=0.002),
    "gangster-v0": _Tuning(96, shortlist=3, horizon=4, trust=0.002),
    "nostra_city-v1": _Tuning(192, shortlist=4, trust=0.002),
}
_MORE_SIMS = 2  # than `search`, in any other game


class ChampionAgent(SearchAgent):
    tunings = _TUNED

    def __init__(
        self,
        setup: Setup,
        seed: int | None = None,
        weights: str = NAMES[0],
        sims: Sims | None = None,
        ms: Milliseconds | None = None,
        threads: Threads | None = None,
        network: ModuleName = "",
    ) -> None:
        usual = _Tuning(_MORE_SIMS * outlook_of(setup.game, self.version).sims)
        tuning = self.tunings.get(setup.game.id, usual)
        if sims is None and ms is None:
            sims = tuning.sims
        super().__init__(setup, seed, sims, ms, horizon=tuning.horizon, threads=threads)
        self._tuning = tuning
        if tuning.slips is not None:
            self._slips = tuning.slips
        if tuning.caution is not None:
            self._caution = tuning.caution
        own = f"{NAMES[0]}-v{self.version}" if weights == NAMES[0] else weights
        self._network = from_checkpoint(weights_named(own, setup), setup, seed, network=network)
        if isinstance(self._network, AgentWithMemory):
            raise MobZooError(f"champion needs a network with no memory, unlike {own}")

    def _priors(self, views: Views) -> Array:
        return np.where(views.action_mask, self._network.logits(views), -np.inf)

    def _shortlist(self, plans: Array, priors: Array | None, key: int) -> Array:
        """The network's move is the one to beat, and the heuristic's always runs."""
        assert priors is not None
        favourite = np.array([[priors.argmax()] + [END] * (plans.shape[1] - 1)])
        if not self._tuning.searches_offers and self._is_drafting(np.isfinite(priors)):
            return favourite
        if favourite[0, 0] not in plans[:, 0]:  # it begins an offer that wasn't among those drawn
            plans = np.concatenate((plans, favourite))
        best, *rest = np.argsort(-priors[plans[:, 0]], kind="stable")[: self._tuning.shortlist]
        return plans[list(dict.fromkeys((best, 0, *rest)))[: self._room]]

    def _handicaps(self, plans: Array, priors: Array | None) -> Array:
        assert priors is not None
        return self._tuning.trust * (priors.max() - priors[plans[:, 0]])

    def _is_drafting(self, legal: Array) -> bool:
        terms = self.setup.game.terms
        if terms is None or legal[terms.accept]:
            return False
        return bool(legal[terms.shortcut : terms.stop].any())


class ChampionAgentV1(ChampionAgent):
    """Playouts take every rival for the heuristic, which a swindler is not. So the network does
    all the talking, and the time goes to the other moves."""

    version, tunings = 1, _TUNED_V1

    @classmethod
    def plays(cls, game: Game) -> bool:
        """Where only `pretrained-v0` has weights, `champion` stays at v0."""
        return pretrained_v1.plays(game) or not ChampionAgent.plays(game)

    def _priors(self, views: Views) -> Array:
        priors = super()._priors(views)
        if self.setup.game.terms is None:
            return priors
        talking = in_session(self.setup.game, views.records)
        unliked = priors < priors.max(axis=1, keepdims=True)
        return np.where(talking[:, None] & unliked, -np.inf, priors)

    def _shortlist(self, plans: Array, priors: Array | None, key: int) -> Array:
        assert priors is not None
        if np.isfinite(priors).sum() == 1:
            return np.array([[priors.argmax()] + [END] * (plans.shape[1] - 1)])
        return super()._shortlist(plans, priors, key)
