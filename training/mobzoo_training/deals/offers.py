"""From a batch's events to its offers and their terms, each with what became of it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mobzoo import Batch, Setup
from mobzoo.core.events import FORCED
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.state import MOST_SEATS, Verdict
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.records import Array

UNANSWERED = 0
PENDING, NO_VERDICT = len(Verdict), len(Verdict) + 1
_OFFERS = (TalkEvent.OFFER, TalkEvent.COUNTER)
_TURNS = (*_OFFERS, TalkEvent.ACCEPT, TalkEvent.REFUSE, TalkEvent.WITHDRAW)


class Events(NamedTuple):
    """Some kinds of event, game after game. An event's index is its time."""

    game: Array
    kind: Array
    seat: Array
    values: Array

    def times(self, *kinds: int) -> Array:
        return np.flatnonzero(np.isin(self.kind, kinds))

    def stakes(self) -> Array:
        """By time, what each verdict had at stake. The event after it tells, if anything."""
        stakes, told = np.zeros(len(self.kind), np.int32), self.times(TalkEvent.STAKE)
        stakes[told - 1] = self.values[told, 1]
        return stakes


class Offers(NamedTuple):
    time: Array
    game: Array
    sit_down: Array
    """From 1 in each game, as is `number`."""
    number: Array
    """Shared by an offer and its counter-offers."""
    counter: Array
    author: Array
    partner: Array
    answer: Array
    """The `TalkEvent` that followed, or UNANSWERED."""


class Clauses(NamedTuple):
    """The terms of all offers."""

    offer: Array
    """An index into `Offers`."""
    giver: Array
    receiver: Array
    kind: Array
    choice: Array
    verdict: Array
    """A `Verdict` or PENDING for a promise that was accepted, else NO_VERDICT."""
    judged_at: Array
    """The time of that verdict, else 0."""
    judged_after: Array
    """The last sit-down before it, else 0."""
    stake: Array
    """What that verdict had at stake, else 0."""


def terms_of(setup: Setup) -> Terms:
    assert setup.game.terms is not None
    return setup.game.terms


def most_choices(terms: Terms) -> int:
    return max(max(term.every_choice) for term in terms.terms) + 1


def gather(batch: Batch, kinds: Iterable[int]) -> Events:
    wanted = np.zeros(max(batch.setup.game.events) + 1 - FORCED, np.bool_)  # FORCED wraps round
    wanted[list(kinds)] = True
    logs = map(batch.event_rows, range(batch.games))
    games = [rows.compress(wanted[rows[:, 0]], 0) for rows in logs]
    rows = np.concatenate(games)
    game = np.repeat(np.arange(batch.games, dtype=np.int32), list(map(len, games)))
    return Events(game, rows[:, 0].copy(), rows[:, 2], rows[:, 3:])


def read_talk(events: Events, terms: Terms) -> tuple[Offers, Clauses]:
    sit_down = _count_in_game(events.game, events.kind == TalkEvent.SIT_DOWN)
    offers = _offers(events, sit_down)
    time = events.times(TalkEvent.TERM)
    offer = (np.searchsorted(offers.time, time) - 1).astype(np.int32)
    receiver, kind, choice = np.ascontiguousarray(events.values[time, :3].T)
    promised = np.isin(kind, terms.promise_kinds) & (offers.answer[offer] == TalkEvent.ACCEPT)
    judged_at = np.zeros(len(time), np.int32)
    judged_at[promised] = _verdict_times(events, time[promised], terms)
    verdict = np.where(promised, np.int8(PENDING), np.int8(NO_VERDICT))
    judged = judged_at > 0
    verdict[judged] = events.values[judged_at[judged], 4]
    after = sit_down[judged_at] * judged
    giver, stake = events.seat[time], events.stakes()[judged_at] * judged
    return offers, Clauses(offer, giver, receiver, kind, choice, verdict, judged_at, after, stake)


def _count_in_game(game: Array, counts: Array) -> Array:
    """A running count that starts again with each game."""
    in_each = np.bincount(game[counts], minlength=game.max(initial=0) + 1)
    return (np.cumsum(counts) - (np.cumsum(in_each) - in_each)[game]).astype(np.int32)


def _offers(events: Events, sit_down: Array) -> Offers:
    turns = events.times(*_TURNS)
    game, kind = events.game[turns], events.kind[turns]
    following = np.full_like(kind, UNANSWERED)
    following[:-1] = np.where(game[1:] == game[:-1], kind[1:], UNANSWERED)
    sent = np.isin(kind, _OFFERS)
    time, game, opens = turns[sent], game[sent], kind[sent] == TalkEvent.OFFER
    index = np.arange(len(time), dtype=np.int32)
    return Offers(
        time,
        game,
        sit_down[time],
        _count_in_game(game, opens),
        index - np.maximum.accumulate(index * opens),
        events.seat[time],
        events.values[time, 0],
        following[sent],
    )


def _verdict_times(events: Events, promises: Array, terms: Terms) -> Array:
    """When each promise was judged, or 0.

    Like promises between two seats are judged in the order in which they were made, but for those
    that add up: the next verdict closes them all.
    """
    adds_up = np.array([term.adds_up for term in terms.terms])
    kinds, choices = len(terms.terms), most_choices(terms)

    def likeness(time: Array) -> Array:
        to, kind, choice = events.values[time, :3].T
        pair = (events.game[time].astype(np.int64) * MOST_SEATS + events.seat[time]) * MOST_SEATS
        return ((pair + to) * kinds + kind) * choices + choice * ~adds_up[kind]

    ages = len(events.kind)
    verdicts = events.times(TalkEvent.VERDICT)
    judged = np.sort(likeness(verdicts) * ages + verdicts)
    like = likeness(promises)
    made = like * ages + promises
    in_order = np.sort(made)
    earlier = np.searchsorted(in_order, made) - np.searchsorted(in_order, like * ages)
    index = np.where(
        adds_up[events.values[promises, 1]],
        np.searchsorted(judged, made),
        np.searchsorted(judged, like * ages) + earlier,
    )
    found_like, time = np.divmod(np.append(judged, -1).take(index, mode="clip"), max(ages, 1))
    return np.where(found_like == like, time, 0)
