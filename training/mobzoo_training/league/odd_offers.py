"""Seats that make odd offers, so that the learner meets all kinds, and can find new ones to make.

Each step of such a seat's offer is drawn by lot, or else by the network, which may not withdraw.
So the offers range from pure chance to the worst that the network has learnt to put to itself.
"""

import numpy as np

from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.records import Array
from mobzoo_agents.choices import Choices
from mobzoo_training.league.rollout import NONE

_BY_LOT = 0.5  # of the steps of a draft
_OPENS, _COUNTERS = 0.4, 0.1  # the chance of each, when it could


class OddOffers:
    def __init__(self, terms: Terms, actions: int, rng: np.random.Generator) -> None:
        self._terms, self._rng = terms, rng
        # An offer that asks is more of a test than one that gives.
        self._groups = (
            (terms.open, terms.shortcut, 3.0),
            (terms.shortcut, terms.give, 2.0),
            (terms.give, terms.ask, 2.0),
            (terms.ask, terms.send, 3.0),
            (terms.send, terms.accept, 3.0),
            (terms.counter, terms.stop, 1.0),
        )
        self._group_of = np.full(actions, NONE)
        for index, (start, stop, _) in enumerate(self._groups):
            self._group_of[start:stop] = index

    def slots(self, choices: Choices, logits: Array, detailing: Array) -> Array:
        """A slot for each decision, or `NONE` to leave it to the network."""
        terms, rng, legal = self._terms, self._rng, choices.legal != 0
        groups = np.where(legal, self._group_of[choices.moves], NONE)
        weights = (legal & detailing[:, None]).astype(float)
        for index, (_, _, weight) in enumerate(self._groups):
            members = groups == index
            weights += members * (weight / np.maximum(members.sum(axis=1, keepdims=True), 1))

        def may(start: int, stop: int) -> Array:
            return (legal & (start <= choices.moves) & (choices.moves < stop)).any(axis=1)

        drafting = may(terms.give, terms.accept)
        chance = _BY_LOT * (drafting | detailing) + _OPENS * may(terms.open, terms.give)
        by_lot = rng.random(len(legal)) < chance + _COUNTERS * may(terms.counter, terms.stop)
        odds = np.where(by_lot[:, None], np.log(weights + 1e-30), logits)
        lots = np.where(weights > 0, odds + rng.gumbel(size=legal.shape), -np.inf)
        return np.where(by_lot | drafting, lots.argmax(axis=1), NONE)
