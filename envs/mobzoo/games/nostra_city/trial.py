"""The Trial: bribing the jury."""

from mobzoo.core.chance import fork, luck
from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY, emit
from mobzoo.core.memory import clear, count_bits, lowest_bit
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.cards import BILL_KINDS, NO_CARD, Power
from mobzoo.games.nostra_city.events import Event
from mobzoo.games.nostra_city.layout import BILL, OPEN_BRIBE, PASS
from mobzoo.games.nostra_city.packs import UNSEEN, move, pick
from mobzoo.games.nostra_city.promises import bribes_in, judge_bribe, note_bribe
from mobzoo.games.nostra_city.state import APRIL, DISCARDS, FACE_UP, PILE, Luck, State, Step
from mobzoo.games.nostra_city.table import (
    allow_bills,
    ask,
    commit,
    draw_bills,
    free_wiseguys,
    has_power,
    move_verdict,
    pass_bill,
    use_power,
)

ZEAL_RESPECT = 1


@rule
def can_bribe(state: State, seat: int) -> bool:
    return free_wiseguys(state, seat) != 0 and state.bills.total[seat] > 0


@rule
def begin_bribe(state: State, seat: int, wiseguy: int) -> None:
    commit(state, seat, wiseguy)
    state.wiseguy = wiseguy
    purged = use_power(state, seat, wiseguy, Power.PURGE)
    for _ in range(min(purged, state.bills.total[PILE])):
        key = fork(luck(state, Luck.PURGE, state.month, wiseguy), state.bills.total[PILE])
        emit(state, Event.PURGE, seat)
        move(state, state.bills, PILE, DISCARDS, pick(state.bills, PILE, key), UNSEEN)
        state.purged += 1
    if state.bills.total[PILE] == 0:
        forget_the_pile(state)
    ask(state, seat, Step.BRIBE)


@rule
def forget_the_pile(state: State) -> None:
    """Once it has no face-down bill left."""
    state.purged = 0
    for seat in range(state.players):
        clear(state.seats[seat].bribed)


@rule
def allow_bribes(state: State, seat: int, mask: Array) -> None:
    mask[PASS] = state.placed > 0
    allow_bills(mask, state.bills.count[seat])
    if has_power(state, state.wiseguy, Power.OPEN_BRIBE):
        for kind in range(BILL_KINDS):
            mask[OPEN_BRIBE + kind] = state.bills.count[seat, kind] > 0


@rule
def bribe(state: State, seat: int, action: int) -> None:
    wiseguy = state.wiseguy
    if action == PASS:
        emit(state, Event.PASS, seat)
    elif action >= OPEN_BRIBE:
        bribe_openly(state, seat, action - OPEN_BRIBE)
    else:
        bribe_in_secret(state, seat, action - BILL)
        more = has_power(state, wiseguy, Power.MORE_BRIBES)
        if more and state.placed <= state.box.amount[wiseguy] and state.bills.total[seat]:
            ask(state, seat, Step.BRIBE)
            return
    move_verdict(state, -use_power(state, seat, wiseguy, Power.SWAYS_JURY))
    draw_bills(state, seat, seat, use_power(state, seat, wiseguy, Power.BILL_AFTER_BRIBE))
    state.placed = 0
    state.wiseguy = NO_CARD


@rule
def bribe_in_secret(state: State, seat: int, kind: int) -> None:
    emit(state, Event.BRIBE, seat)
    pass_bill(state, seat, PILE, kind, 1 << seat)
    state.placed += 1
    state.seats[seat].bribed[kind] += 1
    state.seats[seat].bribes[state.month] += 1
    state.seats[seat].treachery[state.month] += state.box.push[kind] > 0
    note_bribe(state, seat, state.box.push[kind], face_up=False)


@rule
def bribe_openly(state: State, seat: int, kind: int) -> None:
    emit(state, Event.OPEN_BRIBE, seat, kind)
    move(state, state.bills, seat, FACE_UP, kind, EVERYBODY)
    state.seats[seat].open_bribes |= 1 << state.month
    state.seats[seat].open_treachery |= int(state.box.push[kind] > 0) << state.month
    note_bribe(state, seat, state.box.push[kind], face_up=True)


@rule
def open_push(state: State, kind: int) -> int:
    """What a bill does to the verdict when it lies face up. One with no icon still does nothing."""
    push, bonus = state.box.push[kind], state.box.open_bribe_bonus
    return push + bonus if push > 0 else push - bonus if push < 0 else 0


@rule
def has_bribed(state: State, seat: int) -> bool:
    return bribes_in(state, seat, state.month) > 0


@rule
def end_trial(state: State) -> None:
    bribers = 0
    for seat in range(state.players):
        bribers |= int(has_bribed(state, seat)) << seat
        judge_bribe(state, seat)
    if state.month >= APRIL and count_bits(bribers) == 1:
        seat = lowest_bit(bribers)
        state.seats[seat].zeal += 1
        state.seats[seat].respect += ZEAL_RESPECT
        emit(state, Event.ZEAL, seat)
