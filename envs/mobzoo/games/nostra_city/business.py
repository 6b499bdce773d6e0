"""Business: collecting on rackets and traffics, and sharing the takings, or not."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import count_bits, lowest_bit
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.nostra_city.cards import ALL_RACKETS, BOROUGHS, BUSINESSES, NO_CARD, Power
from mobzoo.games.nostra_city.events import Event
from mobzoo.games.nostra_city.history import note_pocketed
from mobzoo.games.nostra_city.layout import BILL, COLLECT, FIRST_PLAYER, PASS
from mobzoo.games.nostra_city.packs import move_all
from mobzoo.games.nostra_city.promises import judge_collection, owe_share
from mobzoo.games.nostra_city.state import TAKINGS, State, Step, Wrong
from mobzoo.games.nostra_city.table import (
    allow_bills,
    ask,
    commit,
    draw_bills,
    draw_vendettas,
    free_turfs,
    free_wiseguys,
    pass_bill,
    use_power,
)
from mobzoo.games.nostra_city.vendetta import cheat


@rule
def open_businesses(state: State, seat: int) -> int:
    """A bit for each business on which the seat on turn could collect now."""
    turfs = free_turfs(state, seat) if free_wiseguys(state, seat) else 0
    businesses = 0
    while turfs:
        businesses |= state.box.businesses[lowest_bit(turfs)]
        turfs &= turfs - 1
    return businesses & ~state.collected & ~state.traffics_stopped


@rule
def stake_in(state: State, seat: int, business: int) -> int:
    """The seat's turfs in a business, busy or not."""
    return count_bits(state.seats[seat].cards & state.box.turfs_in[business])


@rule
def allow_collections(state: State, seat: int, mask: Array) -> None:
    businesses = open_businesses(state, seat)
    for business in range(BUSINESSES):
        mask[COLLECT + business] = businesses >> business & 1


@rule
def announce(state: State, seat: int, business: int) -> None:
    """One racket a turn, and each traffic once."""
    state.business = business
    state.collected |= ALL_RACKETS if business < BOROUGHS else 1 << business
    emit(state, Event.COLLECT, seat, business)
    ask(state, seat, Step.WISEGUY)


@rule
def collect(state: State, seat: int, turf: int) -> None:
    commit(state, seat, turf)
    if use_power(state, seat, state.wiseguy, Power.TURF_STAYS_FREE):
        state.busy &= ~(1 << turf)
    richer = Power.RICHER_RACKET if state.business < BOROUGHS else Power.RICHER_TRAFFIC
    bills = use_power(state, seat, state.wiseguy, richer)
    for other in range(state.players):
        share = stake_in(state, other, state.business)
        bills += share
        if other != seat and share:
            state.seats[other].owed = share
            state.partners |= 1 << other
            owe_share(state, seat, other, share)
    if draw_bills(state, seat, TAKINGS, bills):
        draw_vendettas(state, seat, use_power(state, seat, state.wiseguy, Power.VENDETTA_IF_RAIDED))
    pay_next_share(state, seat)


@rule
def can_give_first_player(state: State, seat: int) -> bool:
    return state.first == seat and not state.first_moved


@rule
def pay_next_share(state: State, seat: int) -> None:
    """Partners are paid clockwise from the collector, a bill at a time."""
    for steps in range(1, state.players):
        partner = seat_after(state, seat, steps)
        if state.seats[partner].owed:
            if state.bills.total[TAKINGS] or can_give_first_player(state, seat):
                state.target = partner
                ask(state, seat, Step.SHARE)
                return
            withhold(state, seat, partner)
    end_collection(state, seat)


@rule
def allow_shares(state: State, seat: int, mask: Array) -> None:
    allow_bills(mask, state.bills.count[TAKINGS])
    mask[FIRST_PLAYER] = can_give_first_player(state, seat)


@rule
def share(state: State, seat: int, action: int) -> None:
    partner = state.target
    state.payees |= int(action != PASS) << partner
    if action == PASS:
        withhold(state, seat, partner)
    elif action == FIRST_PLAYER:
        state.first, state.first_moved = partner, 1
        state.seats[partner].owed -= 1
        emit(state, Event.FIRST_PLAYER, seat, partner)
    else:
        state.seats[partner].owed -= 1
        emit(state, Event.GIVE, seat, partner)
        pass_bill(state, TAKINGS, partner, action - BILL, 1 << seat | 1 << partner)
    pay_next_share(state, seat)


@rule
def withhold(state: State, seat: int, partner: int) -> None:
    victim = state.seats[partner]
    emit(state, Event.WITHHOLD, seat, partner, victim.owed)
    state.seats[seat].shorted[partner] += victim.owed
    victim.grudge, victim.owed = victim.owed, 0


@rule
def end_collection(state: State, seat: int) -> None:
    kept = state.bills.total[TAKINGS]
    emit(state, Event.KEEP, seat, kept)
    move_all(state, state.bills, TAKINGS, seat)
    excuses = -1  # until somebody is short
    victims, pocketed = 0, kept
    for steps in range(1, state.players):
        partner = seat_after(state, seat, steps)
        short = state.seats[partner].grudge
        if short:
            if excuses < 0:
                excuses = use_power(state, seat, state.wiseguy, Power.SMOOTH_TALK)
            cheat(state, partner, Wrong.SHARE, max(short - excuses, 0))
            excuses = max(excuses - short, 0)
            victims |= 1 << partner
            note_pocketed(state, seat, partner, min(short, pocketed))
            pocketed = max(pocketed - short, 0)
    judge_collection(state, seat, victims, kept)
    state.partners = state.payees = 0
    state.wiseguy = NO_CARD
