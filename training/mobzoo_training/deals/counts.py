"""What is measured, and its counts for each seat of each game. Every measure is a ratio."""

from typing import Literal, NamedTuple

import numpy as np

from mobzoo import Setup
from mobzoo.core.negotiation.conduct import Conduct
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.records import Array
from mobzoo_training.deals.offers import (
    NO_VERDICT,
    UNANSWERED,
    Clauses,
    Events,
    Offers,
    most_choices,
    terms_of,
)

Unit = Literal["share", "number", "points"]
"""Points are a change in the chance of winning, from -1 to 1, which is shown times 100."""
_NEVER = np.iinfo(np.int64).max


class Ratio(NamedTuple):
    name: str
    about: str
    unit: Unit
    part: Array
    """[games, seats], as is `whole`."""
    whole: Array
    of_wins: bool = False
    """`part` is still to be multiplied by the seat's share of the win."""


def conduct_of(setup: Setup) -> Conduct:
    return setup.game.conduct or Conduct()


def events_needed(setup: Setup) -> list[int]:
    conduct = conduct_of(setup)
    of_habits = [kind for habit in conduct.habits for kind in habit.events]
    of_talk = [kind for kind in TalkEvent if kind in setup.game.events]
    return [*of_talk, *conduct.attacks, *conduct.roles.values(), *of_habits]


def book_values(setup: Setup) -> Array:
    """[kinds of term, choices]"""
    terms, worth = terms_of(setup).terms, conduct_of(setup).worth
    values = np.zeros((len(terms), most_choices(terms_of(setup))), np.int64)
    for kind, term in enumerate(terms if worth else ()):
        assert worth is not None
        values[kind, term.every_choice] = [
            worth(kind, choice, setup.components) for choice in term.every_choice
        ]
    return values


class Counting:
    def __init__(
        self, setup: Setup, games: int, events: Events, offers: Offers, clauses: Clauses
    ) -> None:
        self._setup, self._conduct = setup, conduct_of(setup)
        self._events, self._offers = events, offers
        self._once = np.ones((games, setup.players), np.int64)
        agreed = offers.answer[clauses.offer] == TalkEvent.ACCEPT
        self._agreed = Clauses(*(column[agreed] for column in clauses))
        self._game = offers.game[self._agreed.offer]
        self._kept = self._agreed.verdict == Verdict.KEPT
        self._broken = broken = self._agreed.verdict == Verdict.BROKEN
        self._betrayed_at = np.full((games, setup.players, setup.players), _NEVER)
        """[games, victim, betrayer]: when the first promise was seen to be broken."""
        pairs = self._game[broken], self._agreed.receiver[broken], self._agreed.giver[broken]
        np.minimum.at(self._betrayed_at, pairs, self._agreed.judged_at[broken])

    def ratios(self) -> list[Ratio]:
        return [
            *self._of_offers(),
            *self._of_value(),
            *self._of_promises(),
            *self._of_stakes(),
            *self._after_betrayal(),
            *self._of_revenge(),
            *self._of_habits(),
            *self._of_roles(),
        ]

    def _sum(self, game: Array, seat: Array, amount: Array) -> Array:
        sums = np.bincount(game * self._setup.players + seat, amount, self._once.size)
        return sums.astype(np.int64).reshape(self._once.shape)

    def _a_game(self, name: str, about: str, count: Array) -> Ratio:
        return Ratio(name, f"{about} a game", "number", count, self._once)

    def _accepted(self, name: str, about: str, seat: Array, among: Array | bool = True) -> Ratio:
        game, answer = self._offers.game, self._offers.answer
        part = self._sum(game, seat, among & (answer == TalkEvent.ACCEPT))
        whole = self._sum(game, seat, among & (answer != UNANSWERED))
        return Ratio(name, about, "share", part, whole)

    def _faithful(self, name: str, about: str, among: Array | bool = True) -> Ratio:
        kept = self._sum(self._game, self._agreed.giver, among & self._kept)
        broken = self._sum(self._game, self._agreed.giver, among & self._broken)
        return Ratio(name, about, "share", kept, kept + broken)

    def _of_offers(self) -> list[Ratio]:
        offers = self._offers
        opened = self._sum(offers.game, offers.author, offers.counter == 0)
        countered = self._sum(offers.game, offers.author, offers.counter > 0)
        own = self._accepted("accepted", "its offers that are accepted", offers.author)
        theirs = self._accepted("accepts", "offers to it that it accepts", offers.partner)
        return [
            self._a_game("offers", "offers", opened),
            self._a_game("counter_offers", "counter-offers", countered),
            own,
            theirs,
            self._a_game("deals", "deals", own.part + theirs.part),
        ]

    def _of_value(self) -> list[Ratio]:
        if self._conduct.worth is None:
            return []
        agreed = self._agreed
        delivered = self._kept | (agreed.verdict == NO_VERDICT)
        delivered &= ~np.isin(agreed.kind, self._conduct.debts)
        value = book_values(self._setup)[agreed.kind, agreed.choice] * delivered
        got, given = (self._sum(self._game, by, value) for by in (agreed.receiver, agreed.giver))
        events, paid = self._events, self._verdicts(Verdict.KEPT)
        paid = paid[np.isin(events.values[paid, 1], self._conduct.debts)]
        got += self._sum(events.game[paid], events.values[paid, 0], events.stakes()[paid])
        given += self._staked(paid)
        return [self._a_game("net_value", f"net value of deals, {self._conduct.unit}", got - given)]

    def _of_promises(self) -> list[Ratio]:
        game, agreed = self._game, self._agreed
        made = self._sum(game, agreed.giver, agreed.verdict != NO_VERDICT)
        broken = self._sum(game, agreed.giver, self._broken)
        suffered = self._sum(game, agreed.receiver, self._broken)
        return [
            self._a_game("promises", "promises made", made),
            self._faithful("kept", "promises kept, of those kept or broken"),
            self._a_game("broken", "promises broken", broken),
            self._a_game("betrayed", "promises broken to it", suffered),
            _wins("wins_if_broke", "wins when it broke a promise", broken > 0),
            _wins("wins_if_true", "wins when it broke none", broken == 0),
        ]

    def _verdicts(self, verdict: int) -> Array:
        time = self._events.times(TalkEvent.VERDICT)
        return time[self._events.values[time, 4] == verdict]

    def _staked(self, verdicts: Array) -> Array:
        events = self._events
        return self._sum(events.game[verdicts], events.seat[verdicts], events.stakes()[verdicts])

    def _of_stakes(self) -> list[Ratio]:
        if not terms_of(self._setup).wide:
            return []
        kept, broken = (self._staked(self._verdicts(as_)) for as_ in (Verdict.KEPT, Verdict.BROKEN))
        return [
            self._a_game("stakes_kept", "at stake in the promises that it kept,", kept),
            self._a_game("stakes_broken", "at stake in the promises that it broke,", broken),
        ]

    def _after_betrayal(self) -> list[Ratio]:
        offers, agreed = self._offers, self._agreed
        to_victim = self._betrayed_at[offers.game, offers.partner, offers.author] < offers.time
        made_at = offers.time[agreed.offer]
        to_betrayer = self._betrayed_at[self._game, agreed.giver, agreed.receiver] < made_at
        return [
            self._accepted(
                "accepted_by_victims",
                "its offers accepted by its victims",
                offers.author,
                to_victim,
            ),
            self._accepted(
                "accepts_betrayers", "betrayers' offers that it accepts", offers.partner, to_victim
            ),
            self._faithful("kept_to_betrayers", "promises kept to its betrayers", to_betrayer),
        ]

    def _of_revenge(self) -> list[Ratio]:
        events, rivals = self._events, self._setup.players - 1
        hits, betrayers = np.zeros_like(self._once), np.zeros_like(self._once)
        for kind, value in self._conduct.attacks.items():
            column = list(self._setup.game.events[kind].values).index(value)
            time = events.times(kind)
            time = time[events.values[time, column] != events.seat[time]]
            game, seat, victim = events.game[time], events.seat[time], events.values[time, column]
            hits += self._sum(game, seat, self._betrayed_at[game, seat, victim] < time)
            betrayers += self._sum(game, seat, (time > self._betrayed_at[game, seat].T).sum(0))
        about = "attacks on betrayers, 1 being chance"
        revenge = Ratio("revenge", about, "number", rivals * hits, betrayers)
        return [revenge] if self._conduct.attacks else []

    def _of_habits(self) -> list[Ratio]:
        ratios = []
        for habit in self._conduct.habits:
            time = self._events.times(*habit.events)
            game, kind, seat, values = (column[time] for column in self._events)
            deeds, chances = (self._sum(game, seat, count) for count in habit.count(kind, values))
            ratios.append(Ratio(habit.name, habit.about, "share", deeds, chances))
        return ratios

    def _of_roles(self) -> list[Ratio]:
        ratios = []
        for role, kind in self._conduct.roles.items():
            time = self._events.times(kind)
            has_it = np.zeros(self._once.shape, np.bool_)
            has_it[self._events.game[time], self._events.seat[time]] = True
            ratios += [
                Ratio(role, f"games that it ends as a {role}", "share", has_it, self._once),
                _wins(f"wins_if_{role}", f"wins as a {role}", has_it),
                _wins(f"wins_if_not_{role}", f"wins when no {role}", ~has_it),
            ]
        return ratios


def _wins(name: str, about: str, when: Array) -> Ratio:
    return Ratio(name, about, "share", when, when, of_wins=True)
