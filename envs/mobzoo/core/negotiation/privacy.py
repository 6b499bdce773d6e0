"""Hiding the talk and the verdicts that a seat didn't hear, and making such talk up again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mobzoo.core.chance import below, fork
from mobzoo.core.compiler import rule
from mobzoo.core.memory import clear, count_bits, lowest_bit
from mobzoo.core.negotiation.draft import count_terms, giver_of, wipe
from mobzoo.core.negotiation.sit_down import SitDown, in_session
from mobzoo.core.negotiation.state import (
    DETAILS,
    NO_CHOICE,
    TERMS_A_SIDE,
    AnyTalkState,
    Ledger,
    Stage,
    WideTalkState,
    WideWord,
)
from mobzoo.core.negotiation.terms import Terms

_ONE_IN = 4  # the chance of each term, or each kind of promise, that is made up


@rule
def _no_notes(state: WideTalkState, giver: int, to: int) -> None:
    pass


@rule
def _in_a_sit_down(state: WideTalkState, kind: int) -> bool:
    return in_session(state)


@dataclass(frozen=True, eq=False)
class Privacy:
    """A game's word that its rules give no private offer or promise away, and what that takes."""

    sit_down: SitDown
    forget: Callable[[Any, int, int], None] = _no_notes
    """The rule (state, giver, to): blank the game's own notes on one seat's promises to another."""
    may_be_pending: Callable[[Any, int], bool] = _in_a_sit_down
    """The rule (state, kind): whether a promise that a sample makes up now would be judged in
    time."""


@rule
def forget_meetings(state: AnyTalkState) -> None:
    """At the start of a round. A sample makes up promises only between those who meet later."""
    if state.wide_talk:
        clear(state.talk.met)


@rule
def _hide_verdicts(state: WideTalkState, seat: int, giver: int) -> None:
    talk = state.talk
    word, shown = talk.words[giver], talk.ledger == Ledger.OWN
    if shown and giver == seat:
        return
    for to in range(state.players):
        if not shown or to != seat:
            word.kept[to] = word.broken[to] = word.kept_stakes[to] = word.broken_stakes[to] = 0
    # These are totals over all to whom it gave its word.
    clear(word.kept_kinds)
    clear(word.broken_kinds)
    clear(word.standing)
    if not (state.over and talk.fine):  # then the final scores tell
        word.breaches = 0


@rule
def _hide_promises(word: WideWord, to: int) -> None:
    word.pending[to] = word.owed[to] = 0
    clear(word.pledges[to])
    clear(word.stakes[to])


@rule
def _hide_offer(state: WideTalkState) -> None:
    """Leave who took whom aside. Which of them is to act is plain to all."""
    talk = state.talk
    opener = talk.order[talk.place]
    guest = talk.author + talk.partner - opener
    wipe(talk)
    talk.author, talk.partner, talk.detail, talk.unheard = opener, guest, 0, 1
    talk.stage = Stage.DRAFT if state.seat == opener else Stage.ANSWER


def hider(privacy: Privacy | None) -> Callable[[Any, int], None]:
    """The rule (state, seat) that blanks, in place, what the rules of talk keep from a seat."""
    forget = _no_notes if privacy is None else privacy.forget

    @rule
    def hide_talk(state: WideTalkState, seat: int) -> None:
        talk = state.talk
        if talk.ledger == Ledger.PUBLIC:
            return
        for giver in range(state.players):
            _hide_verdicts(state, seat, giver)
            for to in range(state.players if talk.private and giver != seat else 0):
                if to != seat:
                    _hide_promises(talk.words[giver], to)
                    forget(state, giver, to)
        if talk.private and talk.stage > Stage.FLOOR and seat not in (talk.author, talk.partner):
            _hide_offer(state)

    return hide_talk


@rule
def _any_bit(bits: int, key: int) -> int:
    for _ in range(below(key, count_bits(bits))):
        bits &= bits - 1
    return lowest_bit(bits)


@rule
def _nothing_unheard(state: WideTalkState, seat: int, key: int) -> None:
    pass


def redrawer(terms: Terms, privacy: Privacy | None) -> Callable[[Any, int, int], None]:
    """The rule (state, seat, key) that makes up the offer and the promises that a seat didn't hear.

    It makes up no verdicts: those that the seat wasn't shown stay out of the ledger.
    """
    if privacy is None:
        return _nothing_unheard
    sit_down, may_be_pending = privacy.sit_down, privacy.may_be_pending
    possible, extents, give_promise = sit_down.possible, sit_down.extents, sit_down.give_promise
    KINDS, PROMISES = len(terms.terms), sum(1 << kind for kind in terms.promise_kinds)
    EXTENTS = tuple((1 << kind.extent.most) - 1 if kind.extent else 0 for kind in terms.terms)

    @rule
    def any_choice(state: WideTalkState, giver: int, to: int, kind: int, key: int) -> int:
        details = possible(state, giver, to, kind)
        if details == 0:
            return NO_CHOICE
        choice = _any_bit(details, fork(key, 0))
        if EXTENTS[kind]:
            numbers = extents(state, giver, to, kind) & EXTENTS[kind]
            choice += DETAILS * _any_bit(numbers, fork(key, 1))
        return choice

    @rule
    def make_up_promises(state: WideTalkState, giver: int, to: int, key: int) -> None:
        for kind in range(KINDS):
            drawn = PROMISES >> kind & 1 and below(fork(key, ~kind), _ONE_IN) == 0
            if drawn and may_be_pending(state, kind):
                choice = any_choice(state, giver, to, kind, fork(key, kind))
                if choice != NO_CHOICE:
                    give_promise(state, giver, to, kind, choice)

    @rule
    def make_up_offer(state: WideTalkState, key: int) -> None:
        talk, terms = state.talk, 0
        first = below(key, 2 * KINDS)
        for step in range(2 * KINDS):
            side, kind = divmod((first + step) % (2 * KINDS), KINDS)
            drawn = terms == 0 or below(fork(key, ~step), _ONE_IN) == 0
            if drawn and count_terms(talk, side) < TERMS_A_SIDE:
                giver, to = giver_of(talk, side), giver_of(talk, 1 - side)
                choice = any_choice(state, giver, to, kind, fork(key, step))
                if choice != NO_CHOICE:
                    talk.terms[side, kind] = choice + 1
                    talk.added[side] |= 1 << kind
                    terms += 1

    @rule
    def redraw_talk(state: WideTalkState, seat: int, key: int) -> None:
        talk = state.talk
        if not talk.private:
            return
        # Those who are meeting now may be doing so for the first time.
        meeting = 1 << talk.author | 1 << talk.partner if talk.unheard else 0
        for giver in range(0 if state.over else state.players):
            for to in range(state.players):
                pair = 1 << giver | 1 << to
                if talk.met[giver] >> to & 1 and pair >> seat & 1 == 0 and pair != meeting:
                    make_up_promises(state, giver, to, fork(fork(key, giver), to))
        if talk.unheard:
            talk.unheard = 0
            make_up_offer(state, fork(key, ~0))

    return redraw_talk
