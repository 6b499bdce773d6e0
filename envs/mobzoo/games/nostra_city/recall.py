"""The rest of what is public, which v1 observes: the past, and all that lies on the table."""

from mobzoo.core.compiler import rule
from mobzoo.core.counts import small_counts
from mobzoo.core.memory import count_bits, lowest_bit
from mobzoo.core.negotiation.state import PROMISE_CHOICES
from mobzoo.core.state import seat_after, steps_to
from mobzoo.games.nostra_city.cards import (
    BILL_KINDS,
    FIRST_TURF,
    NO_CARD,
    PAYBACKS,
    UNDERBOSS,
)
from mobzoo.games.nostra_city.layout import Observation, Promise, SeatSight, TableSight
from mobzoo.games.nostra_city.observation import observe, observe_draft, show_cards
from mobzoo.games.nostra_city.packs import unsure
from mobzoo.games.nostra_city.state import (
    DECK,
    DISCARDS,
    FACE_UP,
    MONTHS,
    SPACES,
    Phase,
    State,
    Step,
)


@small_counts(observe_draft)
@rule
def observe_everything(state: State, seat: int, out: Observation) -> None:
    observe(state, seat, out)
    sure = ~unsure(state.bills, seat)
    observe_decks(state, out.table)
    observe_step(state, seat, out.table)
    observe_own_past(state, seat, out.table)
    for kind in range(BILL_KINDS):
        out.bills[kind].face_up = state.bills.count[FACE_UP, kind]
        out.bills[kind].counted = state.march_count[kind]
        out.bills[kind].bribed = state.seats[seat].bribed[kind]
    for steps in range(state.players):
        other, sight = seat_after(state, seat, steps), out.seats[steps]
        observe_standing(state, seat, other, sight)
        observe_past(state, seat, other, sight)
        observe_promises(state, seat, other, sight)
        observe_territory(state, seat, other, out.table)
        tokens = state.bills.maybe[seat, other] & sure
        for kind in range(BILL_KINDS):
            sight.known_push += (
                count_bits(tokens & state.bills.of_kind[kind]) * state.box.push[kind]
            )


@rule
def from_seat(state: State, seat: int, seats: int) -> int:
    """A set of seats, with the bit of `seat` first and the others clockwise."""
    return (seats >> seat | seats << (state.players - seat)) & (1 << state.players) - 1


@rule
def observe_decks(state: State, out: TableSight) -> None:
    out.discards = state.bills.total[DISCARDS]
    out.street_deck = state.deck_size
    out.vendetta_deck = state.vendettas.total[DECK]
    for kind in range(PAYBACKS):
        out.used_paybacks[kind] = state.vendettas.count[DISCARDS, kind]
    out.guilty_counted[0], out.guilty_counted[1] = state.guilty_counted[0], state.guilty_counted[1]
    out.face_up = state.bills.total[FACE_UP]
    out.underboss_waits = state.underboss_waits
    in_play = 0
    for seat in range(state.players):
        in_play |= state.seats[seat].cards
    for space in range(SPACES):
        in_play |= 1 << state.street[space] if state.street[space] != NO_CARD else 0
    show_cards(~in_play ^ state.removed, out.to_come)
    show_cards(state.busy >> FIRST_TURF, out.busy_turfs)


@rule
def observe_step(state: State, seat: int, out: TableSight) -> None:
    out.leader = 1 + steps_to(state, seat, state.leader)
    out.wiseguy, out.mark = 1 + state.wiseguy, 1 + state.mark
    out.title = state.title - UNDERBOSS if state.title != NO_CARD else 0
    out.placed = state.placed
    if state.step == Step.ANSWER_WRONG:
        out.wrong[state.wrong] = 1


@rule
def observe_own_past(state: State, seat: int, out: TableSight) -> None:
    player = state.seats[seat]
    for month in range(MONTHS):
        out.own_bribes[month] = -player.treachery[month] or player.loyal >> month & 1


@rule
def observe_territory(state: State, seat: int, other: int, out: TableSight) -> None:
    player = state.seats[other]
    cards = player.cards >> FIRST_TURF
    while cards:
        out.owners[lowest_bit(cards)] += 1 + steps_to(state, seat, other)
        cards &= cards - 1
    for index in range(player.bid_count):
        bid = player.bids[index]
        if bid.wiseguy != NO_CARD:
            out.bid_bills[bid.wiseguy] += -1 - bid.total if bid.shown else 1 + bid.total
            if other == seat or state.phase == Phase.AUCTIONS:
                out.bid_spaces[bid.wiseguy] += 1 + bid.space


@rule
def observe_standing(state: State, seat: int, other: int, out: SeatSight) -> None:
    player = state.seats[other]
    out.shames, out.zeal = player.shames, player.zeal
    out.bonuses, out.unmasked = player.bonuses, player.unmasked
    out.grudge = player.grudge
    out.wronged = state.wronged >> other & 1
    out.share = (state.partners >> other & 1) + 2 * (state.payees >> other & 1)
    out.served = state.served >> other & 1
    out.refund = state.refunds >> other & 1
    out.paid = from_seat(state, seat, player.paid)
    out.let_down = from_seat(state, seat, player.let_down)


@rule
def observe_past(state: State, seat: int, other: int, out: SeatSight) -> None:
    player, past = state.seats[other], state.seats[other].past
    out.open_bribes, out.open_treachery = player.open_bribes, player.open_treachery
    for month in range(MONTHS):
        out.bribes_by_month[month] = player.bribes[month]
    out.drawn[0], out.drawn[1] = past.drawn[0], past.drawn[1]
    for kind in range(PAYBACKS):
        out.played[kind] = past.played[kind]
    for steps in range(state.players):
        to = seat_after(state, seat, steps)
        out.shorted[steps] = player.shorted[to]
        out.pocketed[steps] = past.pocketed[to]
        out.attacked[steps] = player.attacked[to]
    for space in range(SPACES):
        out.last_bills[space] = past.last_bills[space]
        out.last_totals[space] = past.last_totals[space]
    out.past_bids, out.bills_bid = past.bids, past.bills_bid
    out.investigations, out.highest_bid = past.investigations, past.highest_bid
    out.push_spent = past.push_spent


@rule
def observe_promises(state: State, seat: int, other: int, out: SeatSight) -> None:
    for steps in range(state.players):
        to = seat_after(state, seat, steps)
        pending, oaths = state.talk.words[other].pending[to], state.seats[other].sworn[to]
        while pending:
            kind, space = divmod(lowest_bit(pending), PROMISE_CHOICES)
            if kind < Promise.SHARE:
                out.street_word[kind, space] |= 1 << steps
            else:
                out.word[kind - Promise.SHARE] |= 1 << steps
            pending &= pending - 1
        while oaths:
            out.oaths[lowest_bit(oaths)] |= 1 << steps
            oaths &= oaths - 1
