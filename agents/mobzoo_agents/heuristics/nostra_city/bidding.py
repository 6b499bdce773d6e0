"""The Meeting: where to bid and with which bills, and who gets a title."""

import numpy as np

from mobzoo.core.chance import fork, uniform
from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, scratch_floats, scratch_ints
from mobzoo.core.negotiation.ledger import all_promised, choices_in, promised
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after, steps_to
from mobzoo.games.nostra_city.cards import BILL_KINDS, NO_CARD, Power
from mobzoo.games.nostra_city.layout import BILL, PASS, SPACE, TITLE, WISEGUY, Promise
from mobzoo.games.nostra_city.meeting import latest_bid, open_spaces
from mobzoo.games.nostra_city.state import SPACES, STAKES, Phase, State
from mobzoo.games.nostra_city.table import (
    free_wiseguys,
    has_power,
    is_investigation,
    money,
)
from mobzoo_agents.heuristics.nostra_city.bribing import list_bribes, owes_a_bribe, wiseguy_price
from mobzoo_agents.heuristics.nostra_city.reading import faith_in, suspicion
from mobzoo_agents.heuristics.nostra_city.styles import Style
from mobzoo_agents.heuristics.nostra_city.values import (
    BIDDING,
    best_wiseguy,
    bill_value,
    card_value,
    own_card_value,
)

MOST_USES = 12
_NO_BILL = BILL_KINDS
_FORESIGHT = 3  # bills added to a bid, at most, in one plan


@rule
def space_value(state: State, style: Style, jury: float, seat: int, space: int) -> float:
    card = state.street[space]
    return 0.0 if card == NO_CARD else card_value(state, style, jury, seat, card)


@rule
def draw_of(state: State, style: Style, space: int) -> float:
    """How strongly a space draws rivals' bids, as a share of the whole street."""
    own = total = 0.0
    for other in range(SPACES):
        if state.street[other] != NO_CARD:
            value = max(space_value(state, style, -0.3, state.seat, other), 0.0)
            pull = 1 + style.crowding * value * value
            pull *= 0.5 if is_investigation(state.street[other]) else 1.0
            total += pull
            own = pull if other == space else own
    return own / total


@rule
def competition(state: State, style: Style, space: int) -> tuple[float, float]:
    """The chance that no rival bids on a space, and the bid to beat if one does."""
    me, draw = state.seat, draw_of(state, style, space)
    alone, weight, bids = 1.0, 1e-6, 0.0
    for rival in range(state.players):
        if rival == me:
            continue
        done = state.phase == Phase.MEETING and steps_to(state, state.leader, rival) < state.turn
        count = float(state.seats[rival].bid_count)
        bills = state.bills.total[STAKES + rival] / max(count, 1.0)
        if not done:
            able = min(count_bits(free_wiseguys(state, rival)), state.bills.total[rival])
            count, bills = min(style.rival_bids, able), min(1.5, state.bills.total[rival])
        odds = min(count * draw, 0.95)
        pending = all_promised(state, rival)
        if count and choices_in(pending, Promise.STAY_OUT) >> space & 1:
            odds *= 1 - faith_in(state, rival)
        elif count and choices_in(pending, Promise.BID) >> space & 1:
            odds = max(odds, faith_in(state, rival))
        alone *= 1 - odds
        weight += odds
        bids += odds * bills * style.rival_bill
    return alone, bids / weight * (1 + 0.2 * weight) + 1


@rule
def plan_bid(
    state: State, style: Style, jury: float, space: int, staked: Array, wiseguy: int
) -> tuple[float, int]:
    """The gain of the best bid that adds to the `staked` bills, and a bill to add, if any."""
    me, card = state.seat, state.street[space]
    value, probe = card_value(state, style, jury, me, card), is_investigation(card)
    alone, to_beat = competition(state, style, space)
    solace = own_card_value(state, style) / max(state.seats[me].bid_count, 1) ** 2
    solace += 1.0 if has_power(state, wiseguy, Power.CONSOLATION) else 0.0
    base = money(state, staked) + (1 if has_power(state, wiseguy, Power.WINS_TIES) else 0)
    if has_power(state, wiseguy, Power.HIGHER_BID) or (
        probe and has_power(state, wiseguy, Power.HIGHER_BID_ON_INVESTIGATION)
    ):
        base += state.box.amount[wiseguy]

    # The bills on hand, and then blanks, so that three picks cover one, two and three bills.
    kinds, worths = scratch_ints(MOST_USES), scratch_ints(MOST_USES)
    costs = scratch_floats(MOST_USES)
    held, spent, dearest = 0, 0.0, 0.0
    for kind in range(BILL_KINDS):
        cost = bill_value(state, style, jury, kind)
        spent += cost * staked[kind]
        dearest = max(dearest, cost if staked[kind] else 0.0)
        for _ in range(min(state.bills.count[me, kind], 2)):
            if held < MOST_USES - _FORESIGHT:
                kinds[held], worths[held], costs[held] = kind, state.box.worth[kind], cost
                held += 1
    kinds[held] = _NO_BILL
    spare = state.bills.total[me] - (1 if style.honour > 0 and owes_a_bribe(state) else 0)

    best, chosen = -np.inf, _NO_BILL
    for one in range(held + (1 if money(state, staked) else 0)):
        for two in range(min(one + 1, held), held + 1):
            for three in range(min(two + 1, held), held + 1):
                total = base + worths[one] + worths[two] + worths[three]
                wins = total * total / (total * total + to_beat * to_beat)
                gain = -spent - costs[one] - costs[two] - costs[three]
                if int(one < held) + int(two < held) + int(three < held) > spare:
                    gain -= style.honour
                if not probe:
                    back = max(dearest, costs[one], costs[two], costs[three])
                    gain += alone * (value + back)
                    gain += (1 - alone) * (wins * value + (1 - wins) * solace)
                else:
                    price = state.box.amount[card]
                    ends = 1.0 if total >= price else (1 - alone) * total / price
                    takes = ends * (alone + (1 - alone) * wins if total >= price else wins)
                    respect = state.box.respect[card]
                    gain += ends * (value - respect) + takes * respect + (1 - takes) * solace
                if gain > best:
                    best, chosen = gain, kinds[one]
    return best, chosen


@rule
def bidder_for(state: State, jury: float, space: int) -> int:
    idle = 0 if is_investigation(state.street[space]) else 1 << Power.HIGHER_BID_ON_INVESTIGATION
    return best_wiseguy(state, jury, free_wiseguys(state, state.seat), BIDDING, idle)


@rule
def choose_space(state: State, style: Style, jury: float, key: int) -> int:
    me, uses = state.seat, scratch_floats(MOST_USES)
    best = wiseguy_price(state, uses, list_bribes(state, style, jury, uses, 0))
    pending, chosen, spaces = all_promised(state, me), PASS, open_spaces(state, me)
    nothing = state.seats[me].bids[state.seats[me].bid_count].bills
    for space in range(SPACES):
        if spaces >> space & 1:
            gain, _ = plan_bid(state, style, jury, space, nothing, bidder_for(state, jury, space))
            gain += style.whim * (uniform(fork(key, space)) - 0.5)
            gain += style.honour * (choices_in(pending, Promise.BID) >> space & 1)
            gain -= style.honour * (choices_in(pending, Promise.STAY_OUT) >> space & 1)
            if gain > best:
                best, chosen = gain, SPACE + space
    return chosen


@rule
def choose_bidder(state: State, jury: float) -> int:
    return WISEGUY + bidder_for(state, jury, latest_bid(state, state.seat).space)


@rule
def choose_stake(state: State, style: Style, jury: float) -> int:
    bid = latest_bid(state, state.seat)
    _, kind = plan_bid(state, style, jury, bid.space, bid.bills, bid.wiseguy)
    return PASS if kind == _NO_BILL else BILL + kind


@rule
def list_bids(state: State, style: Style, jury: float, uses: Array) -> int:
    """Put in `uses` a rough gain for each bid that we might make, and say how many."""
    count = 0
    for space in range(SPACES):
        if state.occupied >> space & 1 and count < state.bills.total[state.seat]:
            uses[count] = style.bid_prospect * space_value(state, style, jury, state.seat, space)
            count += 1
    return count


@rule
def choose_title(state: State, mask: Array, style: Style) -> int:
    """To whom it was promised, or else where it threatens least."""
    chosen, best = TITLE, -np.inf
    for steps in range(1, state.players):
        rival = seat_after(state, state.seat, steps)
        merit = suspicion(state, rival) - state.seats[rival].respect
        merit += 10 * style.honour if promised(state, state.seat, rival, Promise.TITLE) else 0.0
        if mask[TITLE + steps] and merit > best:
            chosen, best = TITLE + steps, merit
    return chosen
