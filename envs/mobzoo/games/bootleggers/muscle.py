"""Phase 1: the offer, sealed bids, payroll and picks."""

from mobzoo.core.chance import forget_order, luck, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.events import emit, whisper
from mobzoo.core.memory import scratch_ints
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import NO_CARD
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.influence import reckon_all
from mobzoo.games.bootleggers.layout import TAKE, TAKE_TRUCK
from mobzoo.games.bootleggers.mobs import (
    ask,
    draw,
    end_turn,
    next_to_act,
    pay_what_you_can,
    rank_by_muscle,
    receive,
)
from mobzoo.games.bootleggers.shipping import add_truck
from mobzoo.games.bootleggers.state import COLOUR_SIZE, MUSCLE_COLOURS, Ask, Luck, State
from mobzoo.games.bootleggers.windows import might_play


@rule
def deal_muscle(state: State) -> None:
    each = state.rounds // MUSCLE_COLOURS
    cards = scratch_ints(COLOUR_SIZE)
    for colour in range(MUSCLE_COLOURS):
        for place in range(COLOUR_SIZE):
            cards[place] = colour * COLOUR_SIZE + place + 1
        shuffle(cards, 0, COLOUR_SIZE, luck(state, Luck.MUSCLE, colour))
        for place in range(state.players * each):
            state.mobs[place // each].hand[colour * each + place % each] = cards[place]
    state.hand_size = state.rounds
    for seat in range(state.players):
        forget_order(state.mobs[seat].hand, 0, state.hand_size)
        for place in range(state.hand_size):
            whisper(state, 1 << seat, Event.DEALT, seat, state.mobs[seat].hand[place])


@rule
def lay_out_offer(state: State) -> None:
    if state.truck_offer == NO_CARD:
        state.truck_offer = state.truck_deck[state.trucks_drawn]
        state.trucks_drawn += 1
        emit(state, Event.TRUCK_OFFERED, NOBODY, state.truck_offer)
    for space in range(state.players):
        state.offer[space] = draw(state)
        emit(state, Event.OFFERED, NOBODY, state.offer[space])


@rule
def ask_for_bid(state: State) -> bool:
    for seat in range(state.players):
        if state.mobs[seat].sealed == 0:
            return ask(state, seat, Ask.BID)
    return False


@rule
def seal_bid(state: State, place: int) -> None:
    seat = state.seat
    state.mobs[seat].sealed = place + 1
    state.done |= 1 << seat
    emit(state, Event.SEAL, seat)
    whisper(state, 1 << seat, Event.OWN_BID, seat, state.mobs[seat].hand[place])


@rule
def reveal_bids(state: State) -> None:
    state.hand_size -= 1
    for seat in range(state.players):
        mob = state.mobs[seat]
        mob.muscle = mob.hand[mob.sealed - 1]
        for place in range(mob.sealed - 1, state.hand_size):
            mob.hand[place] = mob.hand[place + 1]
        mob.hand[state.hand_size] = mob.sealed = 0
        state.muscle_shown[mob.muscle] = 1
        emit(state, Event.BID, seat, mob.muscle)
    rank_by_muscle(state)
    reckon_all(state)


@rule
def drivers_graft(state: State, seat: int) -> int:
    graft = 0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.owner == seat and not truck.favor:
            graft += state.grafts[truck.size]
    return graft


@rule
def pay_payroll(state: State, seat: int) -> None:
    graft = 0 if state.union_boss == seat else drivers_graft(state, seat)
    paid = pay_what_you_can(state, seat, state.muscle_costs[state.mobs[seat].muscle] + graft)
    emit(state, Event.PAYROLL, seat, paid)


@rule
def ask_for_pick(state: State) -> bool:
    """A seat pays, picks, and may play cards before and after."""
    if state.turn != NOBODY and state.picked:
        if might_play(state, state.turn):
            return ask(state, state.turn, Ask.WINDOW)
        end_turn(state)
    if state.turn == NOBODY:
        state.picked = 0
        state.turn = next_to_act(state, state.done)
        if state.turn == NOBODY:
            discard_offer(state)
            return False
        pay_payroll(state, state.turn)
    return ask(state, state.turn, Ask.PICK)


@rule
def allow_picks(state: State, mask: Array) -> None:
    mask[TAKE_TRUCK] = state.truck_offer != NO_CARD
    for space in range(state.players):
        if state.offer[space] != NO_CARD:
            mask[TAKE + state.offer[space]] = 1


@rule
def pick(state: State, action: int) -> bool:
    """True if the seat is now asked how to use the card."""
    state.picked = 1
    if action == TAKE_TRUCK:
        buy_truck(state, state.seat)
        return False
    space = 0
    while state.offer[space] != action - TAKE:
        space += 1
    state.offer[space] = NO_CARD
    emit(state, Event.TAKE, state.seat, action - TAKE)
    return receive(state, state.seat, action - TAKE)


@rule
def buy_truck(state: State, seat: int) -> None:
    size = state.truck_offer
    state.truck_offer = NO_CARD
    if state.mobs[seat].money < state.truck_prices[size]:
        state.trucks_scrapped[size] += 1
        emit(state, Event.SCRAP_TRUCK, seat, size)
    else:
        state.mobs[seat].money -= state.truck_prices[size]
        add_truck(state, seat, size)
        emit(state, Event.BUY_TRUCK, seat, size, state.truck_prices[size])


@rule
def discard_offer(state: State) -> None:
    for space in range(state.players):
        if state.offer[space] != NO_CARD:
            state.discards[state.offer[space]] += 1
            state.offer[space] = NO_CARD
