"""Drills in answering offers, held beside the games and not in them.

A network learns to refuse only the bad offers that it is shown, but gifts and swindles in its games
drown out what its other moves are worth. So a drill copies a position in which a seat has the
floor, spells an offer there by lot, asks the teacher for the answer, and throws the position away.
The network is drilled on the offers that it answers worst, as an exploiter would seek those out.
"""

import numpy as np
from scipy.special import softmax

import mobzoo
from mobzoo import Batch, Setup, Step
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.positions import Positions
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.asking import ask_legal
from mobzoo_agents.choices import choices_of
from mobzoo_agents.runner import RecurrentRunner, Runner
from mobzoo_training.league.odd_offers import OddOffers
from mobzoo_training.league.rollout import Rollout
from mobzoo_training.league.talk import detailing

_TRIED = 3  # offers spelt for each drill
_FLOORS = 512  # positions kept
_NEW_FLOORS = 8  # at most, from one step
_COUNTERED = 0.25  # of offers, so that counter-offers are answered too
_LONGEST = 12  # steps of an offer; the few longer ones are dropped
_TAKEN_IN = 4.0  # how much worse a wrong yes is than a wrong no: a swindler asks until it gets one
_EASY = 0.05  # the error that an offer counts as, at least


class Drills:
    def __init__(
        self, setup: Setup, terms: Terms, teacher: Agent, count: int, rng: np.random.Generator
    ) -> None:
        self._terms, self._teacher, self._count, self._rng = terms, teacher, count, rng
        self._odd = OddOffers(terms, setup.game.actions.size, rng)
        events = teacher.wants_events
        self._batch = mobzoo.batch(
            setup, _TRIED * count, seed=0, auto_reset=False, observations=False, events=events
        )
        self._batch.reset()
        self._floors: list[Positions] = []

    def note(self, batch: Batch, step: Step) -> None:
        """Keep a few of the games in which a seat may now open an offer."""
        terms = self._terms
        floors = np.flatnonzero(step.action_mask[:, terms.open : terms.shortcut].any(axis=1))
        if len(floors):
            self._floors.append(batch.positions(self._rng.permutation(floors)[:_NEW_FLOORS]))
            del self._floors[: -_FLOORS // _NEW_FLOORS]

    def add_to(self, rollout: Rollout, learner: Runner) -> dict[str, float]:
        """Returns how the network did on all the offers spelt, before it was drilled."""
        if not self._floors or not len(rows := self._spell()):
            return {}
        terms, views = self._terms, self._batch.views(rows, events=self._teacher.wants_events)
        # A counter-offer is a refusal here, as nobody drills the terms that would follow it.
        good = ask_legal(self._teacher, views, "the teacher").actions == terms.accept
        every = np.arange(len(rows))
        choices = choices_of(views.action_mask, every)
        if isinstance(learner, RecurrentRunner):  # a drill has no past
            blank = np.zeros((len(rows), rollout.decisions.memory.shape[1]), np.float32)
            logits, *_ = learner.step(views.observation, every, choices, blank)
        else:
            logits, _ = learner.predict(views.observation, every, choices)
        chances = softmax(np.where(choices.legal, logits, -np.inf), axis=1)
        yes = chances[every, choices.slots_of(np.full(len(rows), terms.accept))]
        errors = np.where(good, 1 - yes, _TAKEN_IN * yes)
        worst = np.argsort(self._rng.exponential(size=len(rows)) / (errors + _EASY))
        worst = worst[: self._count]
        answers = choices.slots_of(np.where(good, terms.accept, terms.passing))
        rollout.add_drills(views.observation[worst], views.action_mask[worst], answers[worst])
        shares = {"talk/bad_offers_taken": yes[~good], "talk/good_offers_taken": yes[good]}
        return {name: float(share.mean()) for name, share in shares.items() if len(share)}

    def _spell(self) -> Array:
        """The games of the batch that now wait for an answer."""
        batch, terms, rng = self._batch, self._terms, self._rng
        records = np.concatenate([floors.records for floors in self._floors])
        deals = np.concatenate([floors.deals for floors in self._floors])
        drawn = rng.integers(len(records), size=batch.games)
        batch.take_up(Positions(batch.setup, records[drawn], deals[drawn]))
        rows, counters = np.arange(batch.games), rng.random(batch.games) < _COUNTERED
        for _ in range(_LONGEST):
            masks = batch.action_masks()
            choices = choices_of(masks, rows)
            weights = self._odd.weights(choices, detailing(batch.positions(rows)))
            asked = masks[rows, terms.accept] != 0
            going = weights.any(axis=1) & (~asked | counters[rows])
            counters[rows[asked]] = False
            if not going.any():
                break
            actions = choices.select(going).actions_at(self._odd.draw(weights[going]))
            batch.step(actions, rows := rows[going])
        return np.flatnonzero(batch.action_masks()[:, terms.accept])
