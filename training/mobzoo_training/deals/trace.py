"""A recorded game's offers and promises, and the positions at which they were decided."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import mobzoo
from mobzoo import Setup
from mobzoo.core.batch_log import History
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.ledger import promise_bit
from mobzoo.core.negotiation.state import Stage, Verdict
from mobzoo.core.positions import Positions
from mobzoo.core.view import header
from mobzoo_agents.talk import talk_of
from mobzoo_training.deals.offers import gather, read_talk, terms_of


class Promise(NamedTuple):
    """One that was accepted, and then kept or broken."""

    offer: int
    """Its index among the game's offers."""
    giver: int
    receiver: int
    kind: int
    choice: int
    verdict: int
    judged: int
    """The verdict's index among all the game's events."""


class Trace:
    """A game played through once. Position `move` is the one after that many moves."""

    def __init__(self, setup: Setup, deal: int, actions: Sequence[int]) -> None:
        self.setup, self.deal, self.actions = setup, deal, actions
        batch = mobzoo.batch(setup, 1, seed=0, auto_reset=False, observations=False, events=True)
        batch.reset(deals=[deal])
        records, self._pasts = [], []
        for move in range(len(actions) + 1):
            if move:
                batch.step(np.array([actions[move - 1]], np.int64))
            now = batch.positions()
            records.append(now.records)
            self._pasts += [(len(past.event_rows), past.last_moves) for past in now.histories or ()]
        self._records, self.events = np.concatenate(records), batch.event_rows(0)
        self._talk, self._seats = talk_of(setup.game, self._records), header(self._records, "seat")
        self.offers, self.clauses = read_talk(gather(batch, setup.game.events), terms_of(setup))
        asked = (self._talk["stage"] == Stage.ANSWER) & (header(self._records, "over") == 0)
        self.asked_at: list[int] = np.flatnonzero(asked).tolist()
        """For each offer, the position in which its partner is to answer."""
        self._times = np.flatnonzero(self.events[:, 0] >= 0)  # `gather` leaves out forced moves

    def position(self, move: int) -> Positions:
        seen, last_moves = self._pasts[move]
        past = History(self.events[:seen], last_moves)
        return Positions(self.setup, self._records[move : move + 1], np.array([self.deal]), [past])

    def events_before(self, move: int) -> int:
        return self._pasts[move][0]

    def move_of(self, event: int) -> int:
        """The first position by which an event has happened."""
        return int(np.searchsorted([seen for seen, _ in self._pasts], event, side="right"))

    def bargains(self) -> list[int]:
        return np.flatnonzero(self.offers.answer == TalkEvent.ACCEPT).tolist()

    def promises(self) -> list[Promise]:
        clauses = self.clauses
        tested = np.isin(clauses.verdict, (Verdict.KEPT, Verdict.BROKEN))
        columns = (*clauses[:6], self._times[clauses.judged_at] if tested.any() else tested)
        return [Promise(*row) for row in np.stack(columns, axis=1)[tested].tolist()]

    def chances(self, promise: Promise) -> list[int]:
        """The positions in which its giver moved while a promise was pending, the last first.

        Making offers keeps and breaks nothing, so that is left out.
        """
        first, last = self.asked_at[promise.offer] + 1, self.move_of(promise.judged)
        adds_up = terms_of(self.setup).terms[promise.kind].adds_up
        bit = promise_bit(promise.kind, 0 if adds_up else promise.choice)
        talk = self._talk[first:last]
        # A game may close a promise long before it can tell the verdict.
        pending = talk["words"]["pending"][:, promise.giver, promise.receiver] & bit != 0
        moves = np.isin(talk["stage"], (Stage.CLOSED, Stage.ANSWER))
        moves &= np.logical_and.accumulate(pending) & (self._seats[first:last] == promise.giver)
        return (first + np.flatnonzero(moves))[::-1].tolist()
