"""What the whole table has seen each seat do. No rule reads it, and v0 doesn't keep it."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import clear
from mobzoo.games.nostra_city.cards import ALL_INVESTIGATIONS, BILL_KINDS
from mobzoo.games.nostra_city.state import MARCH, PILE, Bid, State

MOST_NOTED = 127


@rule
def one_more(count: int, more: int = 1) -> int:
    return max(-MOST_NOTED, min(count + more, MOST_NOTED))


@rule
def note_draw(state: State, seat: int) -> None:
    if state.keeps_history:
        drawn, half = state.seats[seat].past.drawn, int(state.month > MARCH)
        drawn[half] = one_more(drawn[half])


@rule
def note_payback(state: State, seat: int, payback: int) -> None:
    if state.keeps_history:
        played = state.seats[seat].past.played
        played[payback] = one_more(played[payback])


@rule
def note_pocketed(state: State, seat: int, partner: int, bills: int) -> None:
    if state.keeps_history:
        pocketed = state.seats[seat].past.pocketed
        pocketed[partner] = one_more(pocketed[partner], bills)


@rule
def note_bids(state: State, seat: int) -> None:
    """Once all can see on which spaces a seat has bid."""
    if state.keeps_history:
        player, past = state.seats[seat], state.seats[seat].past
        clear(past.last_bills)
        clear(past.last_totals)
        for index in range(player.bid_count):
            bid = player.bids[index]
            past.last_bills[bid.space] = bid.total
            past.bids += 1
            past.bills_bid = one_more(past.bills_bid, bid.total)
            past.investigations += ALL_INVESTIGATIONS >> state.street[bid.space] & 1


@rule
def note_shown_bid(state: State, seat: int, bid: Bid, total: int) -> None:
    if state.keeps_history:
        past = state.seats[seat].past
        past.last_totals[bid.space] = total
        past.highest_bid = max(past.highest_bid, total)
        for kind in range(BILL_KINDS):
            past.push_spent = one_more(past.push_spent, bid.bills[kind] * state.box.push[kind])


@rule
def note_count(state: State) -> None:
    """As the pile is about to be counted in March."""
    if state.keeps_history:
        for kind in range(BILL_KINDS):
            state.march_count[kind] = state.bills.count[PILE, kind]
