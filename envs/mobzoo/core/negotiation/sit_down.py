"""The rules of a sit-down, closed over one game's terms.

The floor goes round. A seat that has it opens an offer, or passes and is out of the sit-down.
"""

from collections.abc import Callable
from typing import Any

from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY, emit
from mobzoo.core.memory import clear, lowest_bit
from mobzoo.core.negotiation.draft import can_send, count_terms, giver_of, term, turn_round, wipe
from mobzoo.core.negotiation.events import TalkEvent, emit_term, hearers, tell
from mobzoo.core.negotiation.ledger import choices_in, give_pledge, give_word
from mobzoo.core.negotiation.spelling import details_of, speller
from mobzoo.core.negotiation.state import (
    DETAILS,
    NO_CHOICE,
    TERMS_A_SIDE,
    AnyTalkState,
    Side,
    Stage,
    TalkState,
)
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after

_NONE = -1


@rule
def in_session(state: TalkState) -> bool:
    return state.talk.stage != Stage.CLOSED


@rule
def begin(state: AnyTalkState, order: Array, present: int = EVERYBODY) -> None:
    """Start a sit-down, with the floor going round in `order`. With nobody to talk, it is over.

    In a wide record it can be held among the set of seats `present`.
    """
    talk = state.talk
    voices = 0
    for place in range(state.players):
        talk.order[place] = order[place]
        speaks = (present & ~talk.muted) >> place & 1 != 0
        talk.offers_left[place] = talk.offers if speaks else 0
        voices += speaks
    if voices >= 2:
        emit(state, TalkEvent.SIT_DOWN, NOBODY)
        talk.place = state.players - 1
        if state.wide_talk:
            talk.absent = ~present & (1 << state.players) - 1
        _pass_the_floor(state)
    elif state.wide_talk:
        clear(talk.offers_left)


@rule
def _pass_the_floor(state: AnyTalkState) -> None:
    talk = state.talk
    wipe(talk)
    for _ in range(state.players):
        talk.place = seat_after(state, talk.place)
        if talk.offers_left[talk.order[talk.place]] > 0:
            talk.stage = Stage.FLOOR
            state.seat = talk.order[talk.place]
            return
    talk.stage = Stage.CLOSED
    clear(talk.approached)
    if state.wide_talk:
        talk.absent = 0


@rule
def is_private(state: AnyTalkState) -> bool:
    return state.talk.private != 0 if state.wide_talk else False


@rule
def _note_meeting(state: AnyTalkState) -> None:
    """All can tell that an offer was sent, since its partner is the next to act."""
    talk = state.talk
    if state.wide_talk and talk.private:
        for one, other in ((talk.author, talk.partner), (talk.partner, talk.author)):
            talk.met[one] |= 1 << other
            talk.ever_met[one] |= 1 << other


@rule
def _open_offer(state: TalkState, steps: int) -> None:
    talk = state.talk
    talk.author, talk.partner = state.seat, seat_after(state, state.seat, steps)
    talk.offers_left[talk.author] -= 1
    talk.approached[talk.author] |= 1 << talk.partner
    talk.stage = Stage.DRAFT
    if is_private(state):
        emit(state, TalkEvent.MEET, talk.author, talk.partner)


@rule
def _nothing(state: TalkState, giver: int, kind: int, choice: int) -> None:
    pass


@rule
def _no_goods(state: TalkState, giver: int, to: int, kind: int, choice: int) -> None:
    pass


@rule
def _first_choice(state: TalkState, shortcut: int, author: int, partner: int) -> int:
    return 0


@rule
def _any_extent(state: TalkState, giver: int, to: int, kind: int) -> int:
    return -1


class SitDown:
    """A game's `legal` and `apply` hand over to these two while `in_session(state)`.

    The hooks are rules:
    - `choices(state, giver, to, kind)`: a bit for each detail that the giver could put in an offer
      now (bit 0 for a term with none). Whether there is any must be open information, and so must
      the bits, unless the giver is the seat to act. `draft.offered_by` tells what is in already.
    - `hand_over(state, giver, to, kind, choice)`: move a good of an accepted offer.
    - `suggest(state, shortcut, author, partner)`: the detail of a shortcut's term, or NO_CHOICE.
    - `named(state, giver, kind, choice)`: a term has been spoken aloud, as none is in private.
    - `extents(state, giver, to, kind)`: as `choices`, for a term's second detail. There must be
      one whenever there is a first.
    """

    def __init__(
        self,
        terms: Terms,
        choices: Callable[[Any, int, int, int], int],
        hand_over: Callable[[Any, int, int, int, int], None] = _no_goods,
        suggest: Callable[[Any, int, int, int], int] = _first_choice,
        named: Callable[[Any, int, int, int], None] = _nothing,
        extents: Callable[[Any, int, int, int], int] = _any_extent,
    ) -> None:
        self.possible = _possible(terms, choices)
        """As `choices`, less the promises that are pending already."""
        self.extents = extents
        self.legal = _legal(terms, self.possible, suggest, extents)
        self.give_promise = _promiser(terms)
        """The rule (state, giver, to, kind, choice)."""
        self.apply = _apply(terms, hand_over, self.give_promise, suggest, named)
        self.spell = speller(terms)
        """For heuristics, the rule (state, mask, wanted) -> the next action toward sending the
        terms `wanted[side * kinds + kind]` (0, or the choice plus 1), or a pass if it can't."""


def _shortcut_kinds(terms: Terms) -> tuple[tuple[int, int], ...]:
    """Each shortcut's kind on either side. A spare entry keeps the tuple typed when it's empty."""
    sides = [(deal.gives, deal.asks) for deal in terms.shortcuts] + [(None, None)]
    return tuple(
        (_NONE if gives is None else int(gives), _NONE if asks is None else int(asks))
        for gives, asks in sides
    )


def _adding_kind(terms: Terms) -> int:
    return next((at for at, kind in enumerate(terms.terms) if kind.adds_up), _NONE)


def _kinds_that(terms: Terms, fit: Callable[[int], object]) -> int:
    return sum(1 << kind for kind in range(len(terms.terms)) if fit(kind))


def _possible(terms: Terms, choices: Callable[..., int]) -> Callable[[Any, int, int, int], int]:
    PLEDGES = _kinds_that(terms, terms.is_pledge)
    ONCE = _kinds_that(terms, lambda at: terms.terms[at].promise and not terms.terms[at].adds_up)

    @rule
    def possible(state: TalkState, giver: int, to: int, kind: int) -> int:
        allowed = choices(state, giver, to, kind)
        if ONCE >> kind & 1:
            pending = choices_in(state.talk.words[giver].pending[to], kind)
            allowed &= 0 if PLEDGES >> kind & 1 and pending else ~pending
        return allowed

    return possible


def _legal(
    terms: Terms,
    possible: Callable[..., int],
    suggest: Callable[..., int],
    extents: Callable[..., int],
) -> Callable[[Any, Array], None]:
    PASS, OPEN, SHORTCUT, GIVE = terms.passing, terms.open, terms.shortcut, terms.give
    SEND, ACCEPT, COUNTER, HAGGLE = terms.send, terms.accept, terms.counter, terms.haggle
    KINDS, SHORTCUTS = len(terms.terms), len(terms.shortcuts)
    EXTENTS = tuple((1 << kind.extent.most) - 1 if kind.extent else 0 for kind in terms.terms)
    PRICE = _NONE if terms.price is None else int(terms.price)
    SIDES, action_for = _shortcut_kinds(terms), details_of(terms).action_for

    @rule
    def on_side(state: TalkState, side: int, kind: int) -> int:
        return possible(state, giver_of(state.talk, side), giver_of(state.talk, 1 - side), kind)

    @rule
    def prices(state: TalkState, side: int) -> int:
        """The prices that a side could pay, but for the one being haggled over."""
        refused = state.talk.answered[side, PRICE]
        return on_side(state, side, PRICE) & ~(1 << refused >> 1)

    @rule
    def could_give(state: TalkState, giver: int, to: int, kind: int, detail: int) -> bool:
        if kind == _NONE:
            return possible(state, giver, to, PRICE) != 0
        return possible(state, giver, to, kind) >> detail & 1 != 0

    @rule
    def allow_openings(state: TalkState, mask: Array, steps: int) -> None:
        seat, partner = state.seat, seat_after(state, state.seat, steps)
        for kind in range(KINDS):
            if possible(state, seat, partner, kind) | possible(state, partner, seat, kind):
                mask[OPEN + steps] = 1
                break
        for shortcut in range(SHORTCUTS):
            detail = suggest(state, shortcut, seat, partner)
            gives, asks = SIDES[shortcut]
            mask[SHORTCUT + steps * SHORTCUTS + shortcut] = (
                detail != NO_CHOICE
                and could_give(state, seat, partner, gives, detail)
                and could_give(state, partner, seat, asks, detail)
            )

    @rule
    def allow_changes(state: TalkState, mask: Array, side: int) -> None:
        talk = state.talk
        room = count_terms(talk, side) < TERMS_A_SIDE
        for kind in range(KINDS):
            if talk.terms[side, kind]:
                mask[GIVE + side * KINDS + kind] = talk.added[side] >> kind & 1 == 0
            elif room:
                mask[GIVE + side * KINDS + kind] = on_side(state, side, kind) != 0

    @rule
    def can_haggle(state: TalkState) -> bool:
        given, asked = state.talk.terms[Side.GIVE, PRICE], state.talk.terms[Side.ASK, PRICE]
        if (given == 0) == (asked == 0):
            return False
        payer = Side.GIVE if given else Side.ASK
        return on_side(state, payer, PRICE) & ~(1 << (given + asked - 1)) != 0

    @rule
    def awaited(state: AnyTalkState) -> int:
        talk = state.talk
        if state.wide_talk and talk.detail:
            giver, to = giver_of(talk, talk.side), giver_of(talk, 1 - talk.side)
            return extents(state, giver, to, talk.kind) & EXTENTS[talk.kind]
        if talk.stage == Stage.PRICE:
            return prices(state, talk.side)
        return on_side(state, talk.side, talk.kind)

    @rule
    def legal(state: AnyTalkState, mask: Array) -> None:
        talk = state.talk
        if talk.stage == Stage.DETAIL or talk.stage == Stage.PRICE:
            allowed = awaited(state)
            while allowed:
                mask[action_for(state, lowest_bit(allowed))] = 1
                allowed &= allowed - 1
            return
        mask[PASS] = 1
        if talk.stage == Stage.FLOOR:
            away = talk.muted | (talk.absent if state.wide_talk else 0)
            for steps in range(1, state.players):
                if away >> seat_after(state, state.seat, steps) & 1 == 0:
                    allow_openings(state, mask, steps)
        elif talk.stage == Stage.DRAFT:
            allow_changes(state, mask, Side.GIVE)
            allow_changes(state, mask, Side.ASK)
            mask[SEND] = can_send(talk)
        else:
            mask[ACCEPT] = 1
            if talk.countered < talk.counters:
                mask[COUNTER] = 1
                if PRICE != _NONE and can_haggle(state):
                    mask[HAGGLE] = 1

    return legal


def _promiser(terms: Terms) -> Callable[[Any, int, int, int, int], None]:
    PLEDGES, ADDS_UP = _kinds_that(terms, terms.is_pledge), _adding_kind(terms)

    @rule
    def give_promise(state: AnyTalkState, giver: int, to: int, kind: int, choice: int) -> None:
        if kind == ADDS_UP:
            give_word(state, giver, to, kind)
            state.talk.words[giver].owed[to] += choice + 1
        elif state.wide_talk and PLEDGES >> kind & 1:
            give_pledge(state, giver, to, kind, choice)
        else:
            give_word(state, giver, to, kind, choice)

    return give_promise


def _apply(
    terms: Terms,
    hand_over: Callable[..., None],
    give_promise: Callable[..., None],
    suggest: Callable[..., int],
    named: Callable[..., None],
) -> Callable[[Any, int], None]:
    PASS, SHORTCUT, OPEN, GIVE = terms.passing, terms.shortcut, terms.open, terms.give
    SEND, ACCEPT, COUNTER = terms.send, terms.accept, terms.counter
    KINDS, SHORTCUTS = len(terms.terms), max(len(terms.shortcuts), 1)
    GOODS = _kinds_that(terms, lambda kind: not terms.terms[kind].promise)
    PLAIN = _kinds_that(terms, lambda kind: terms.terms[kind].first is None)
    EXTENDED = _kinds_that(terms, lambda kind: terms.terms[kind].extent)
    PRICE = _NONE if terms.price is None else int(terms.price)
    SIDES, named_by = _shortcut_kinds(terms), details_of(terms).named_by

    @rule
    def add_term(state: TalkState, side: int, kind: int, detail: int) -> None:
        state.talk.terms[side, kind] = detail + 1
        state.talk.added[side] |= 1 << kind
        if not is_private(state):
            named(state, giver_of(state.talk, side), kind, detail)

    @rule
    def await_detail(state: TalkState, stage: int, side: int, kind: int) -> None:
        state.talk.stage, state.talk.side, state.talk.kind = stage, side, kind

    @rule
    def send(state: TalkState) -> None:
        talk = state.talk
        event = TalkEvent.COUNTER if talk.countered else TalkEvent.OFFER
        tell(state, event, talk.author, talk.partner)
        _note_meeting(state)
        for side in range(2):
            for kind in range(KINDS):
                if state.log and talk.terms[side, kind]:
                    giver, to = giver_of(talk, side), giver_of(talk, 1 - side)
                    seen_by, choice = hearers(state, giver, to), term(talk, side, kind)
                    emit_term(state, seen_by, TalkEvent.TERM, giver, to, kind, choice)
        talk.stage = Stage.ANSWER
        state.seat = talk.partner

    @rule
    def take_shortcut(state: TalkState, steps: int, shortcut: int) -> None:
        detail = suggest(state, shortcut, state.seat, seat_after(state, state.seat, steps))
        _open_offer(state, steps)
        for side in range(2):
            if SIDES[shortcut][side] == _NONE:
                await_detail(state, Stage.PRICE, side, PRICE)
            else:
                add_term(state, side, SIDES[shortcut][side], detail)
        if state.talk.stage != Stage.PRICE:
            send(state)

    @rule
    def change_term(state: TalkState, side: int, kind: int) -> None:
        if state.talk.terms[side, kind]:
            state.talk.terms[side, kind] = 0
        elif PLAIN >> kind & 1:
            add_term(state, side, kind, 0)
        else:
            await_detail(state, Stage.DETAIL, side, kind)

    @rule
    def name_detail(state: AnyTalkState, action: int) -> None:
        talk, choice = state.talk, named_by(state, action)
        if state.wide_talk and EXTENDED >> talk.kind & 1:
            if talk.detail == 0:
                talk.detail = choice + 1
                return
            choice, talk.detail = talk.detail - 1 + DETAILS * choice, 0
        add_term(state, talk.side, talk.kind, choice)
        if talk.stage == Stage.PRICE:
            send(state)
        else:
            talk.stage = Stage.DRAFT

    @rule
    def accept(state: AnyTalkState) -> None:
        talk = state.talk
        tell(state, TalkEvent.ACCEPT, talk.partner, talk.author)
        for side in range(2):
            giver, to = giver_of(talk, side), giver_of(talk, 1 - side)
            for kind in range(KINDS):
                detail = term(talk, side, kind)
                if detail == NO_CHOICE:
                    continue
                if GOODS >> kind & 1:
                    if is_private(state):
                        emit_term(state, EVERYBODY, TalkEvent.HAND_OVER, giver, to, kind, detail)
                    hand_over(state, giver, to, kind, detail)
                else:
                    give_promise(state, giver, to, kind, detail)
        _pass_the_floor(state)

    @rule
    def decline(state: TalkState) -> None:
        talk = state.talk
        if talk.stage == Stage.FLOOR:
            talk.offers_left[state.seat] = 0
        elif talk.stage == Stage.ANSWER:
            tell(state, TalkEvent.REFUSE, talk.partner, talk.author)
        else:
            tell(state, TalkEvent.WITHDRAW, talk.author, talk.partner)
        _pass_the_floor(state)

    @rule
    def apply(state: TalkState, action: int) -> None:
        talk = state.talk
        if talk.stage == Stage.DETAIL or talk.stage == Stage.PRICE:
            name_detail(state, action)
        elif action == PASS:
            decline(state)
        elif action < SHORTCUT:
            _open_offer(state, action - OPEN)
        elif action < GIVE:
            take_shortcut(state, (action - SHORTCUT) // SHORTCUTS, (action - SHORTCUT) % SHORTCUTS)
        elif action < SEND:
            change_term(state, (action - GIVE) // KINDS, (action - GIVE) % KINDS)
        elif action == SEND:
            send(state)
        elif action == ACCEPT:
            accept(state)
        elif action == COUNTER:
            turn_round(talk)
            talk.stage = Stage.DRAFT
        else:
            turn_round(talk)
            payer = Side.GIVE if talk.terms[Side.GIVE, PRICE] else Side.ASK
            await_detail(state, Stage.PRICE, payer, PRICE)

    return apply
