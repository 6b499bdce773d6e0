"""Business: what to collect on, and whether to share it."""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, lowest_bit, scratch_floats
from mobzoo.core.negotiation.ledger import fine_for_a_breach, promised
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.business import can_give_first_player, open_businesses, stake_in
from mobzoo.games.nostra_city.cards import BOROUGHS, BUSINESSES, FAMILY_SIZE, FIRST_TURF, Power
from mobzoo.games.nostra_city.layout import (
    BILL,
    COLLECT,
    FIRST_PLAYER,
    PASS,
    TURF,
    WISEGUY,
    Promise,
)
from mobzoo.games.nostra_city.state import JUNE, TAKINGS, State
from mobzoo.games.nostra_city.table import free_turfs, free_wiseguys, has_power
from mobzoo_agents.heuristics.nostra_city.bidding import MOST_USES, list_bids
from mobzoo_agents.heuristics.nostra_city.bribing import list_bribes, wiseguy_price
from mobzoo_agents.heuristics.nostra_city.reading import grievance
from mobzoo_agents.heuristics.nostra_city.styles import Style
from mobzoo_agents.heuristics.nostra_city.values import (
    COLLECTING,
    best_wiseguy,
    bill_value,
    cheapest_bill,
    power_value,
    rival_card_cost,
)

_PICK_OF_THE_TAKINGS = 0.35  # of a bill, for each one drawn beyond our own
_ENOUGH_BILLS = 5


@rule
def idle_powers(business: int) -> int:
    return 1 << (Power.RICHER_TRAFFIC if business < BOROUGHS else Power.RICHER_RACKET)


@rule
def collector_for(state: State, jury: float, business: int) -> int:
    free = free_wiseguys(state, state.seat)
    return best_wiseguy(state, jury, free, COLLECTING, idle_powers(business))


@rule
def choose_business(state: State, style: Style, jury: float) -> int:
    me, uses = state.seat, scratch_floats(MOST_USES)
    later = list_bribes(state, style, jury, uses, list_bids(state, style, jury, uses))
    chosen, best = PASS, wiseguy_price(state, uses, later)
    bill = style.income * (1.5 - 0.5 * min(state.bills.total[me] / _ENOUGH_BILLS, 2.0))
    businesses = open_businesses(state, me)
    for business in range(BUSINESSES):
        if businesses >> business & 1 == 0:
            continue
        shares = -stake_in(state, me, business)
        for seat in range(state.players):
            shares += stake_in(state, seat, business)
        own = stake_in(state, me, business) + (
            1 if shares and can_give_first_player(state, me) else 0
        )
        gain = bill * (own + _PICK_OF_THE_TAKINGS * shares) - style.own_turf * shares
        wiseguy = collector_for(state, jury, business)
        power = state.box.effect[wiseguy]
        if power // FAMILY_SIZE == COLLECTING and idle_powers(business) >> power & 1 == 0:
            gain += power_value(state, jury, wiseguy)
        if gain > best:
            chosen, best = COLLECT + business, gain
    return chosen


@rule
def choose_collector(state: State, jury: float) -> int:
    return WISEGUY + collector_for(state, jury, state.business)


@rule
def choose_turf(state: State) -> int:
    """The one that leaves us the most other collections."""
    turfs = free_turfs(state, state.seat) & state.box.turfs_in[state.business]
    chosen, fewest = TURF, np.inf
    while turfs:
        turf = lowest_bit(turfs)
        turfs &= turfs - 1
        uses = count_bits(state.box.businesses[turf] & ~state.collected & ~state.traffics_stopped)
        if uses < fewest:
            chosen, fewest = TURF + turf - FIRST_TURF, uses
    return chosen


@rule
def choose_share(state: State, mask: Array, style: Style, jury: float) -> int:
    """Pay with the worst bill, unless even that is worth the risk of making a snitch."""
    if mask[FIRST_PLAYER]:
        return FIRST_PLAYER
    me, partner = state.seat, state.target
    kind = cheapest_bill(state, style, jury, state.bills.count[TAKINGS], 1)
    cost = rival_card_cost(state, style, partner)
    if has_power(state, state.wiseguy, Power.SMOOTH_TALK) and state.seats[partner].owed == 1:
        excused = True
        for other in range(state.players):
            excused &= state.seats[other].grudge == 0
        cost = 0.0 if excused else cost
    word = style.share_honour * (1 - style.last_chance * state.month / JUNE)
    word += fine_for_a_breach(state)
    cost += style.scruple + (word if promised(state, me, partner, Promise.SHARE) else 0.0)
    cost -= style.tit_for_tat * grievance(state, partner)
    return PASS if mask[PASS] and bill_value(state, style, jury, kind) > cost else BILL + kind
