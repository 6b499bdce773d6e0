"""The rules of a sit-down, closed over one game's terms.

The floor goes round. A seat that has it opens an offer, or passes and is out of the sit-down.
"""

from collections.abc import Callable
from typing import Any

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import clear, lowest_bit
from mobzoo.core.negotiation.draft import can_send, count_terms, giver_of, term, turn_round, wipe
from mobzoo.core.negotiation.events import TalkEvent, emit_term
from mobzoo.core.negotiation.ledger import choices_in, give_word
from mobzoo.core.negotiation.state import NO_CHOICE, TERMS_A_SIDE, Side, Stage, TalkState
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after

_NONE = -1


@rule
def in_session(state: TalkState) -> bool:
    return state.talk.stage != Stage.CLOSED


@rule
def begin(state: TalkState, order: Array) -> None:
    """Start a sit-down, with the floor going round in `order`. With nobody to talk, it is over."""
    talk = state.talk
    voices = 0
    for place in range(state.players):
        talk.order[place] = order[place]
        speaks = talk.muted >> place & 1 == 0
        talk.offers_left[place] = talk.offers if speaks else 0
        voices += speaks
    if voices >= 2:
        emit(state, TalkEvent.SIT_DOWN, NOBODY)
        talk.place = state.players - 1
        _pass_the_floor(state)


@rule
def _pass_the_floor(state: TalkState) -> None:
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


@rule
def _open_offer(state: TalkState, steps: int) -> None:
    talk = state.talk
    talk.author, talk.partner = state.seat, seat_after(state, state.seat, steps)
    talk.offers_left[talk.author] -= 1
    talk.approached[talk.author] |= 1 << talk.partner
    talk.stage = Stage.DRAFT


@rule
def _nothing(state: TalkState, giver: int, kind: int, choice: int) -> None:
    pass


@rule
def _no_goods(state: TalkState, giver: int, to: int, kind: int, choice: int) -> None:
    pass


@rule
def _first_choice(state: TalkState, shortcut: int, author: int, partner: int) -> int:
    return 0


class SitDown:
    """A game's `legal` and `apply` hand over to these two while `in_session(state)`.

    The hooks are rules:
    - `choices(state, giver, to, kind)`: a bit for each detail that the giver could put in an offer
      now (bit 0 for a term with none). Whether there is any must be open information, and so must
      the bits, unless the giver is the seat to act. `draft.offered_by` tells what is in already.
    - `hand_over(state, giver, to, kind, choice)`: move a good of an accepted offer.
    - `suggest(state, shortcut, author, partner)`: the detail of a shortcut's term, or NO_CHOICE.
    - `named(state, giver, kind, choice)`: a term has been spoken aloud.
    """

    def __init__(
        self,
        terms: Terms,
        choices: Callable[[Any, int, int, int], int],
        hand_over: Callable[[Any, int, int, int, int], None] = _no_goods,
        suggest: Callable[[Any, int, int, int], int] = _first_choice,
        named: Callable[[Any, int, int, int], None] = _nothing,
    ) -> None:
        self.legal = _legal(terms, choices, suggest)
        self.apply = _apply(terms, hand_over, suggest, named)
        self.spell = _spell(terms)
        """For heuristics, the rule (state, mask, wanted) -> the next action toward sending the
        terms `wanted[side * kinds + kind]` (0, or the choice plus 1), or a pass if it can't."""


def _firsts(terms: Terms) -> tuple[int, ...]:
    return tuple(_NONE if kind.first is None else kind.first for kind in terms.terms)


def _shortcut_kinds(terms: Terms) -> tuple[tuple[int, int], ...]:
    """Each shortcut's kind on either side. A spare entry keeps the tuple typed when it's empty."""
    sides = [(deal.gives, deal.asks) for deal in terms.shortcuts] + [(None, None)]
    return tuple(
        (_NONE if gives is None else int(gives), _NONE if asks is None else int(asks))
        for gives, asks in sides
    )


def _adding_kind(terms: Terms) -> int:
    return next((at for at, kind in enumerate(terms.terms) if kind.adds_up), _NONE)


def _legal(
    terms: Terms, choices: Callable[..., int], suggest: Callable[..., int]
) -> Callable[[Any, Array], None]:
    PASS, OPEN, SHORTCUT, GIVE = terms.passing, terms.open, terms.shortcut, terms.give
    SEND, ACCEPT, COUNTER, HAGGLE = terms.send, terms.accept, terms.counter, terms.haggle
    KINDS, PROMISES, SHORTCUTS = len(terms.terms), terms.promises, len(terms.shortcuts)
    PRICE = _NONE if terms.price is None else int(terms.price)
    FIRST, SIDES, ADDS_UP = _firsts(terms), _shortcut_kinds(terms), _adding_kind(terms)

    @rule
    def possible(state: TalkState, giver: int, to: int, kind: int) -> int:
        details = choices(state, giver, to, kind)
        if kind < PROMISES and kind != ADDS_UP:
            details &= ~choices_in(state.talk.words[giver].pending[to], kind)
        return details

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
    def legal(state: TalkState, mask: Array) -> None:
        talk = state.talk
        if talk.stage == Stage.DETAIL or talk.stage == Stage.PRICE:
            haggling = talk.stage == Stage.PRICE
            details = prices(state, talk.side) if haggling else on_side(state, talk.side, talk.kind)
            while details:
                mask[FIRST[talk.kind] + lowest_bit(details)] = 1
                details &= details - 1
            return
        mask[PASS] = 1
        if talk.stage == Stage.FLOOR:
            for steps in range(1, state.players):
                if talk.muted >> seat_after(state, state.seat, steps) & 1 == 0:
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


def _apply(
    terms: Terms,
    hand_over: Callable[..., None],
    suggest: Callable[..., int],
    named: Callable[..., None],
) -> Callable[[Any, int], None]:
    PASS, SHORTCUT, OPEN, GIVE = terms.passing, terms.shortcut, terms.open, terms.give
    SEND, ACCEPT, COUNTER = terms.send, terms.accept, terms.counter
    KINDS, PROMISES, SHORTCUTS = len(terms.terms), terms.promises, max(len(terms.shortcuts), 1)
    PRICE = _NONE if terms.price is None else int(terms.price)
    FIRST, SIDES, ADDS_UP = _firsts(terms), _shortcut_kinds(terms), _adding_kind(terms)

    @rule
    def add_term(state: TalkState, side: int, kind: int, detail: int) -> None:
        state.talk.terms[side, kind] = detail + 1
        state.talk.added[side] |= 1 << kind
        named(state, giver_of(state.talk, side), kind, detail)

    @rule
    def await_detail(state: TalkState, stage: int, side: int, kind: int) -> None:
        state.talk.stage, state.talk.side, state.talk.kind = stage, side, kind

    @rule
    def send(state: TalkState) -> None:
        talk = state.talk
        event = TalkEvent.COUNTER if talk.countered else TalkEvent.OFFER
        emit(state, event, talk.author, talk.partner)
        for side in range(2):
            for kind in range(KINDS):
                if state.log and talk.terms[side, kind]:
                    giver, to = giver_of(talk, side), giver_of(talk, 1 - side)
                    emit_term(state, TalkEvent.TERM, giver, to, kind, term(talk, side, kind))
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
        elif FIRST[kind] == _NONE:
            add_term(state, side, kind, 0)
        else:
            await_detail(state, Stage.DETAIL, side, kind)

    @rule
    def accept(state: TalkState) -> None:
        talk = state.talk
        emit(state, TalkEvent.ACCEPT, talk.partner, talk.author)
        for side in range(2):
            giver, to = giver_of(talk, side), giver_of(talk, 1 - side)
            for kind in range(KINDS):
                detail = term(talk, side, kind)
                if detail == NO_CHOICE:
                    continue
                if kind >= PROMISES:
                    hand_over(state, giver, to, kind, detail)
                elif kind == ADDS_UP:
                    give_word(state, giver, to, kind)
                    talk.words[giver].owed[to] += detail + 1
                else:
                    give_word(state, giver, to, kind, detail)
        _pass_the_floor(state)

    @rule
    def decline(state: TalkState) -> None:
        talk = state.talk
        if talk.stage == Stage.FLOOR:
            talk.offers_left[state.seat] = 0
        elif talk.stage == Stage.ANSWER:
            emit(state, TalkEvent.REFUSE, talk.partner, talk.author)
        else:
            emit(state, TalkEvent.WITHDRAW, talk.author, talk.partner)
        _pass_the_floor(state)

    @rule
    def apply(state: TalkState, action: int) -> None:
        talk = state.talk
        if talk.stage == Stage.DETAIL or talk.stage == Stage.PRICE:
            add_term(state, talk.side, talk.kind, action - FIRST[talk.kind])
            if talk.stage == Stage.PRICE:
                send(state)
            else:
                talk.stage = Stage.DRAFT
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


def _spell(terms: Terms) -> Callable[[Any, Array, Array], int]:
    PASS, GIVE, SEND = terms.passing, terms.give, terms.send
    KINDS, FIRST = len(terms.terms), _firsts(terms)

    @rule
    def spell(state: TalkState, mask: Array, wanted: Array) -> int:
        talk = state.talk
        if talk.stage != Stage.DRAFT:
            action = FIRST[talk.kind] + max(wanted[talk.side * KINDS + talk.kind] - 1, 0)
            if mask[action]:
                return action
            # No pass is legal here. The draft is withdrawn at the next step.
            action = FIRST[talk.kind]
            while not mask[action]:
                action += 1
            return action
        for adding in range(2):
            for index in range(2 * KINDS):
                present = talk.terms[index // KINDS, index % KINDS]
                if present != wanted[index] and (adding or present):
                    return GIVE + index if mask[GIVE + index] else PASS
        return SEND if mask[SEND] else PASS

    return spell
