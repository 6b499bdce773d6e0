"""Seats that make odd offers, so that a learner finds swindles that take unlikely steps to spell.

Each step of such a seat's offer is drawn by lot, or else by the network, which may not withdraw.
So the offers range from pure chance to the worst that the network has learnt to put to itself.
"""

import numpy as np
from scipy.special import softmax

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

    def weights(self, choices: Choices, detailing: Array) -> Array:
        """[decisions, slots]: the odds of each step towards an offer, and 0 for other moves."""
        legal = choices.legal != 0
        groups = np.where(legal, self._group_of[choices.moves], NONE)
        weights = (legal & detailing[:, None]).astype(np.float32)
        for index, (_, _, weight) in enumerate(self._groups):
            members = groups == index
            weights += members * (weight / np.maximum(members.sum(axis=1, keepdims=True), 1))
        return weights

    def draw(self, weights: Array) -> Array:
        sums = weights.cumsum(axis=1)
        return (sums > self._rng.random((len(sums), 1)) * sums[:, -1:]).argmax(axis=1)

    def slots(self, choices: Choices, logits: Array, detailing: Array) -> Array:
        """A slot for each decision, or `NONE` to leave it to the network."""
        terms, legal, weights = self._terms, choices.legal != 0, self.weights(choices, detailing)

        def may(start: int, stop: int) -> Array:
            return (legal & (start <= choices.moves) & (choices.moves < stop)).any(axis=1)

        drafting = may(terms.give, terms.accept)
        chance = _BY_LOT * (drafting | detailing) + _OPENS * may(terms.open, terms.give)
        chance += _COUNTERS * may(terms.counter, terms.stop)
        by_lot = self._rng.random(len(legal)) < chance
        liked = softmax(np.where(weights > 0, logits, -1e9), axis=1)
        slots = self.draw(np.where(by_lot[:, None], weights, liked))
        return np.where(by_lot | drafting, slots, NONE)
