"""The Meeting: sealed bids, the auctions of the four spaces, and the titles."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY, emit, whisper
from mobzoo.core.memory import clear
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after
from mobzoo.games.nostra_city.cards import (
    BILL_KINDS,
    CAPO,
    CONSIGLIERE,
    NO_CARD,
    UNDERBOSS,
    Power,
)
from mobzoo.games.nostra_city.events import Event
from mobzoo.games.nostra_city.history import note_bids, note_shown_bid
from mobzoo.games.nostra_city.layout import BILL, PASS, SPACE, TITLE
from mobzoo.games.nostra_city.packs import move, nth_kind
from mobzoo.games.nostra_city.promises import judge_bids, judge_title
from mobzoo.games.nostra_city.state import DISCARDS, SPACES, STAKES, Bid, State, Step, Wrong
from mobzoo.games.nostra_city.table import (
    allow_bills,
    ask,
    discard_bill,
    draw_street_card,
    first_clockwise,
    free_wiseguys,
    gain,
    has_power,
    is_investigation,
    money,
    pass_bill,
    remove_from_game,
    set_space,
    use_power,
)
from mobzoo.games.nostra_city.vendetta import cheat


@rule
def spaces_bid_on(state: State, seat: int) -> int:
    spaces = 0
    for index in range(state.seats[seat].bid_count):
        spaces |= 1 << state.seats[seat].bids[index].space
    return spaces


@rule
def bid_on(state: State, seat: int, space: int) -> Bid:
    """The seat's bid on a space, which it has made."""
    index = 0
    while state.seats[seat].bids[index].space != space:
        index += 1
    return state.seats[seat].bids[index]


@rule
def latest_bid(state: State, seat: int) -> Bid:
    return state.seats[seat].bids[state.seats[seat].bid_count - 1]


@rule
def open_spaces(state: State, seat: int) -> int:
    """Where the seat could still bid. Only it knows which, but all know how many."""
    if free_wiseguys(state, seat) == 0 or state.bills.total[seat] == 0:
        return 0
    return state.occupied & ~spaces_bid_on(state, seat)


@rule
def allow_bids(state: State, seat: int, mask: Array) -> None:
    spaces = open_spaces(state, seat)
    for space in range(SPACES):
        mask[SPACE + space] = spaces >> space & 1


@rule
def begin_bid(state: State, seat: int, space: int) -> None:
    state.seats[seat].bid_count += 1
    bid = latest_bid(state, seat)
    bid.space, bid.wiseguy = space, NO_CARD
    emit(state, Event.BID, seat)
    whisper(state, 1 << seat, Event.SEE_SPACE, NOBODY, space)
    ask(state, seat, Step.WISEGUY)


@rule
def allow_stakes(state: State, seat: int, mask: Array) -> None:
    allow_bills(mask, state.bills.count[seat])
    mask[PASS] = latest_bid(state, seat).total > 0


@rule
def stake(state: State, seat: int, action: int) -> None:
    bid = latest_bid(state, seat)
    if action != PASS:
        bid.bills[action - BILL] += 1
        bid.total += 1
        emit(state, Event.STAKE, seat)
        pass_bill(state, seat, STAKES + seat, action - BILL, 1 << seat)
        if state.bills.total[seat]:
            ask(state, seat, Step.STAKE)
            return
    emit(state, Event.SEAL, seat, bid.total)
    state.wiseguy = NO_CARD


@rule
def turn_over_locations(state: State) -> None:
    for steps in range(state.players):
        seat = seat_after(state, state.leader, steps)
        for index in range(state.seats[seat].bid_count):
            bid = state.seats[seat].bids[index]
            emit(state, Event.BID_PLACE, seat, bid.wiseguy, bid.space)
        note_bids(state, seat)
        judge_bids(state, seat, spaces_bid_on(state, seat))
    state.auctioned = state.served = 0


@rule
def continue_auctions(state: State) -> bool:
    """Do the next thing that the auctions call for, or say that nothing is left."""
    if state.refunds:
        ask_to_take_back(state, first_clockwise(state, state.refunds))
    elif state.title != NO_CARD:
        ask(state, holder_of(state, state.title - 1), Step.TITLE)
    elif state.auctioned < SPACES:
        state.auctioned += 1
        auction(state, state.auctioned - 1)
    else:
        return cheat_the_empty_handed(state)
    return True


@rule
def auction(state: State, space: int) -> None:
    card, bidders = state.street[space], 0
    for seat in range(state.players):
        bidders |= (spaces_bid_on(state, seat) >> space & 1) << seat
    if bidders == 0:
        return
    contested = bidders & (bidders - 1) != 0
    if not contested and not is_investigation(card):
        state.refunds = bidders
        award(state, first_clockwise(state, bidders), space)
        return
    winner, best, second, pool = NOBODY, 0, 0, 0
    for steps in range(state.players):
        seat = seat_after(state, state.leader, steps)
        if bidders >> seat & 1:
            bid = bid_on(state, seat, space)
            total = show_bid(state, seat, bid)
            pool += total
            claim = 2 * total + has_power(state, bid.wiseguy, Power.WINS_TIES)
            winner = seat if claim > best else NOBODY if claim == best else winner
            best, second = max(best, claim), max(second, min(best, claim))
    ended = is_investigation(card) and pool >= state.box.amount[card]
    if is_investigation(card) and not ended:
        winner = NOBODY
    if winner != NOBODY and best // 2 == second // 2:
        use_power(state, winner, bid_on(state, winner, space).wiseguy, Power.WINS_TIES)
    # Before the card leaves: the FBI stops the powers of the bids on itself.
    for steps in range(state.players):
        seat = seat_after(state, state.leader, steps)
        if bidders >> seat & 1:
            settle(state, seat, bid_on(state, seat, space), lost=contested and seat != winner)
    if winner != NOBODY:
        award(state, winner, space)
    elif ended:
        remove_from_game(state, card)
        set_space(state, space, NO_CARD)
    else:
        emit(state, Event.UNSOLD, NOBODY, card)


@rule
def show_bid(state: State, seat: int, bid: Bid) -> int:
    """Turn a bid over and discard it, and say what it counts for."""
    for kind in range(BILL_KINDS):
        for _ in range(bid.bills[kind]):
            emit(state, Event.SHOW, seat, kind)
            move(state, state.bills, STAKES + seat, DISCARDS, kind, EVERYBODY)
    bid.shown = 1
    total = money(state, bid.bills) + use_power(state, seat, bid.wiseguy, Power.HIGHER_BID)
    if is_investigation(state.street[bid.space]):
        total += use_power(state, seat, bid.wiseguy, Power.HIGHER_BID_ON_INVESTIGATION)
    emit(state, Event.OFFER_TOTAL, seat, total, bid.space)
    note_shown_bid(state, seat, bid, total)
    return total


@rule
def settle(state: State, seat: int, bid: Bid, lost: bool) -> None:
    if lost and use_power(state, seat, bid.wiseguy, Power.BILL_BACK):
        state.refunds |= 1 << seat
        return
    if lost and use_power(state, seat, bid.wiseguy, Power.CONSOLATION):
        card = draw_street_card(state, any_kind=False)
        if card != NO_CARD:
            gain(state, seat, card)
    close_bid(bid)


@rule
def close_bid(bid: Bid) -> None:
    clear(bid.bills)
    bid.total = bid.shown = 0


@rule
def award(state: State, seat: int, space: int) -> None:
    card = state.street[space]
    set_space(state, space, NO_CARD)
    gain(state, seat, card)
    if card == UNDERBOSS:
        state.title = CONSIGLIERE


@rule
def bid_to_refund(state: State, seat: int) -> Bid:
    return bid_on(state, seat, state.auctioned - 1)


@rule
def ask_to_take_back(state: State, seat: int) -> None:
    bid = bid_to_refund(state, seat)
    if bid.total == 1:
        take_back(state, seat, nth_kind(bid.bills, 0))
    else:
        ask(state, seat, Step.TAKE_BACK)


@rule
def take_back(state: State, seat: int, kind: int) -> None:
    """A sole bidder keeps one bill and discards the rest unseen. A power's bill was shown."""
    bid = bid_to_refund(state, seat)
    if bid.shown:
        emit(state, Event.TAKE_BACK_SHOWN, seat, kind)
        move(state, state.bills, DISCARDS, seat, kind, EVERYBODY)
    else:
        emit(state, Event.TAKE_BACK, seat)
        pass_bill(state, STAKES + seat, seat, kind, 1 << seat)
        bid.bills[kind] -= 1
        for spent in range(BILL_KINDS):
            for _ in range(bid.bills[spent]):
                discard_bill(state, seat, STAKES + seat, spent)
    close_bid(bid)
    state.refunds &= ~(1 << seat)


@rule
def holder_of(state: State, card: int) -> int:
    for seat in range(state.players):
        if state.seats[seat].cards >> card & 1:
            return seat
    return NOBODY


@rule
def untitled(state: State) -> int:
    seats = 0
    for seat in range(state.players):
        seats |= int(state.seats[seat].cards >> UNDERBOSS == 0) << seat
    return seats


@rule
def allow_titles(state: State, seat: int, mask: Array) -> None:
    eligible = untitled(state)
    for steps in range(1, state.players):
        mask[TITLE + steps] = eligible >> seat_after(state, seat, steps) & 1


@rule
def hand_title(state: State, seat: int, receiver: int) -> None:
    eligible = untitled(state)
    gain(state, receiver, state.title)
    judge_title(state, seat, receiver, eligible)
    if state.title != CAPO:
        state.title += 1
        return
    state.title = NO_CARD
    for other in range(state.players):
        if eligible >> other & 1 and other != receiver:
            cheat(state, other, Wrong.TITLE, 1)


@rule
def cheat_the_empty_handed(state: State) -> bool:
    """Clear the bids away, and say whether anybody bid and got no card."""
    for seat in range(state.players):
        player = state.seats[seat]
        if player.bid_count and state.served >> seat & 1 == 0:
            cheat(state, seat, Wrong.MEETING, 1)
        for index in range(player.bid_count):
            clear(player.bids[index])
        player.bid_count = 0
    return state.wronged != 0
