"""Trying out the actions of a draft, in a world that is drawn from a view."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mobzoo.core.batch import Batch
from mobzoo.core.negotiation.draft import term
from mobzoo.core.negotiation.spelling import details_of
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE, Side, Stage
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.view import View

Slot = tuple[Side, int]
"""A side and a kind of term."""


def terms_of(talk: Any, terms: Terms) -> dict[Slot, int]:
    """The choice made for each term of the offer on the table."""
    choices = {slot: int(term(talk, *slot)) for slot in slots(terms)}
    return {slot: choice for slot, choice in choices.items() if choice != NO_CHOICE}


def slots(terms: Terms) -> Iterator[Slot]:
    return ((side, kind) for side in Side for kind in range(len(terms.terms)))


class Rehearsal:
    """The game's own rules say what is possible. What a seat may draft depends on no secret."""

    def __init__(self, view: View, terms: Terms) -> None:
        self._terms, game = terms, view.setup.game
        self._batch = batch = Batch(view.setup, 1, 0, auto_reset=False, observations=False)
        batch._records[...], batch._masks[...] = view.as_views.records, view.action_mask
        game.kernels.resample(batch._records, view.as_views.seat, np.zeros(1, np.int64))
        batch._started = True
        self._state: Any = game.state(batch._records[0])
        self._state.max_decisions = 0
        self._details = details_of(terms)
        self.actions: list[int] = []

    @property
    def talk(self) -> Any:
        return self._state.talk

    @property
    def draft(self) -> dict[Slot, int]:
        return terms_of(self._state.talk, self._terms)

    def play(self, action: int) -> bool:
        """False if the action isn't legal."""
        if not self._batch._masks[0, action]:
            return False
        self._batch.step(np.array([action]))
        self.actions.append(action)
        return True

    def strike(self, slot: Slot) -> bool:
        return self._touch(slot)

    def add(self, slot: Slot, choice: int) -> bool:
        if not self._touch(slot):
            return False
        # A sole detail may have been named automatically.
        talk, has_extent = self._state.talk, self._terms.terms[slot[1]].extent is not None
        if talk.stage == Stage.DETAIL and not (has_extent and talk.detail):
            self._name(choice % DETAILS if has_extent else choice)
        if talk.stage == Stage.DETAIL and has_extent and talk.detail:
            self._name(choice // DETAILS)
        return term(talk, *slot) == choice

    def choices(self, slot: Slot) -> list[int]:
        """The details with which a term could be added now."""
        batch = self._batch
        before = batch._records.copy(), batch._masks.copy(), self.actions.copy()
        if not self._touch(slot):
            return []
        choices = self._completions(slot)
        batch._records[...], batch._masks[...], self.actions = before
        return choices

    def _completions(self, slot: Slot) -> list[int]:
        talk = self._state.talk
        if talk.stage != Stage.DETAIL:
            return [int(term(talk, *slot))]
        actions = np.flatnonzero(self._batch._masks[0]).tolist()
        named = sorted(self._details.named_by(self._state, action) for action in actions)
        if self._terms.terms[slot[1]].extent is None:
            return named
        if talk.detail:
            return [talk.detail - 1 + DETAILS * extent for extent in named]
        self._name(named[0])  # the extents are the same for every detail
        extents = [choice - named[0] for choice in self._completions(slot)]
        return [detail + extent for detail in named for extent in extents]

    def _name(self, detail: int) -> None:
        self.play(self._details.action_for(self._state, detail))

    def _touch(self, slot: Slot) -> bool:
        side, kind = slot
        return self.play((self._terms.give if side == Side.GIVE else self._terms.ask) + kind)
