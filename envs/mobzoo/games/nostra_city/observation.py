"""Nostra City as one seat sees it."""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.counts import small_counts
from mobzoo.core.memory import count_bits, spread_bits
from mobzoo.core.negotiation.draft import term
from mobzoo.core.negotiation.ledger import all_promised, choices_in
from mobzoo.core.negotiation.observation import (
    observe_talk,
    observe_word,
    reobserve_talk,
)
from mobzoo.core.negotiation.state import Side
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after, steps_to
from mobzoo.games.nostra_city.business import stake_in
from mobzoo.games.nostra_city.cards import (
    ALL_INVESTIGATIONS,
    ALL_WISEGUYS,
    BILL_KINDS,
    BUSINESSES,
    CARDS,
    FAMILIES,
    FAMILY_SIZE,
    FIRST_INVESTIGATION,
    FIRST_LUXURY,
    FIRST_TURF,
    HELD_KINDS,
    NO_CARD,
    UNDERBOSS,
    Power,
    Probe,
)
from mobzoo.games.nostra_city.layout import (
    PLAIN_PROMISES,
    Observation,
    Promise,
    SeatSight,
    SpaceSight,
    TableSight,
)
from mobzoo.games.nostra_city.meeting import bid_to_refund, latest_bid
from mobzoo.games.nostra_city.packs import unsure
from mobzoo.games.nostra_city.state import (
    APRIL,
    DECK,
    FACE_UP,
    PILE,
    SPACES,
    STAKES,
    TAKINGS,
    TRACK,
    Phase,
    State,
    Step,
)
from mobzoo.games.nostra_city.table import money
from mobzoo.games.nostra_city.trial import open_push
from mobzoo.games.nostra_city.verdict import team_size

_SORT = np.searchsorted(
    [FIRST_TURF, FIRST_LUXURY, FIRST_INVESTIGATION, UNDERBOSS], range(CARDS), "right"
)
# A bit for a power's group and one for its rank. NONE, which comes last, has neither.
_POWER_BITS = np.array(
    [1 << at // FAMILY_SIZE | 1 << FAMILIES + at % FAMILY_SIZE for at in range(Power.NONE)] + [0]
)
_TITLE = np.array([0, 3, 2, 0, 1])  # by the bit of the title held
# A set of spaces with a byte for each, so that adding sets counts all four at once.
_BYTES = np.array(
    [sum((bits >> at & 1) << 8 * at for at in range(SPACES)) for bits in range(1 << SPACES)]
)
_WITHOUT_TURNS = (
    1 << Phase.TALK_BEFORE_BUSINESS | 1 << Phase.TALK_BEFORE_MEETING | 1 << Phase.AUCTIONS
)
_WITH_A_TARGET = 1 << Step.SHARE | 1 << Step.AIM | 1 << Step.DEFEND
_COLLECTING = 1 << Step.WISEGUY | 1 << Step.TURF | 1 << Step.SHARE


@rule
def observe_draft(state: State, seat: int, out: Observation) -> None:
    reobserve_talk(state, seat, out)
    observe_offer(state, seat, out)


@small_counts(observe_draft)
@rule
def observe(state: State, seat: int, out: Observation) -> None:
    sure = ~unsure(state.bills, seat)
    observe_table(state, seat, sure, out.table)
    observe_talk(state, seat, out.talk)
    best = second = -(1 << 16)
    for other in range(state.players):
        second = max(second, min(best, state.seats[other].respect))
        best = max(best, state.seats[other].respect)
    for steps in range(state.players):
        other, sight = seat_after(state, seat, steps), out.seats[steps]
        observe_word(state, seat, other, sight)
        observe_seat(state, seat, other, sight)
        respect = state.seats[other].respect
        sight.lead = respect - (second if respect == best else best)
        sight.known_money = worth_of(state, state.bills.maybe[seat, other] & sure)
        for business in range(BUSINESSES):
            out.businesses[business].turfs[steps] = stake_in(state, other, business)
    observe_roles(state, seat, out)
    for space in range(SPACES):
        if state.street[space] != NO_CARD:
            observe_card(state, state.street[space], out.street[space])
    observe_bids(state, seat, out)
    observe_bid_promises(state, seat, out)
    observe_offer(state, seat, out)
    observe_businesses(state, out)
    observe_bills(state, seat, out)


@rule
def worth_of(state: State, tokens: int) -> int:
    total = 0
    for kind in range(BILL_KINDS):
        total += count_bits(tokens & state.bills.of_kind[kind]) * state.box.worth[kind]
    return total


@rule
def seen_bribes(state: State, seat: int, sure: int, kind: int) -> int:
    """The seat's own bribes of a kind, even if purged since, and any others surely on the pile."""
    tokens = state.bills.maybe[seat, PILE] & sure & state.bills.of_kind[kind]
    return max(count_bits(tokens), state.seats[seat].bribed[kind])


@rule
def known_push(state: State, seat: int, sure: int) -> int:
    """What the bribes that the seat has seen will do to the verdict."""
    push = 0
    for kind in range(BILL_KINDS):
        push += seen_bribes(state, seat, sure, kind) * state.box.push[kind]
    if state.bills.total[FACE_UP]:
        for kind in range(BILL_KINDS):
            push += state.bills.count[FACE_UP, kind] * open_push(state, kind)
    return push


@rule
def show_cards(cards: int, out: Array) -> None:
    """A one or a zero for each card, eight at a time. The last eight overlap those before."""
    for start in range(0, len(out) - 8, 8):
        spread_bits(out, start, cards >> start)
    spread_bits(out, len(out) - 8, cards >> (len(out) - 8))


@rule
def show_power(state: State, card: int, out: Array) -> None:
    """All zeroes unless the card is a wiseguy."""
    effect = state.box.effect[max(card, 0)]
    power = effect if (card > NO_CARD) & (card < FIRST_TURF) else Power.NONE
    show_cards(_POWER_BITS[power], out)


@rule
def observe_table(state: State, seat: int, sure: int, out: TableSight) -> None:
    out.month[state.month] = 1
    out.phase[state.phase] = 1
    if state.step != Step.NONE:
        out.step[state.step - 1] = 1
    out.sit_downs = state.talk_before_business + state.talk_before_meeting
    out.verdict = 2 * state.verdict - TRACK - 1
    out.known_push = known_push(state, seat, sure)
    out.pile = state.bills.total[PILE] + state.bills.total[FACE_UP]
    out.purged = state.purged
    out.bill_deck = state.bills.total[DECK]
    out.takings = state.bills.total[TAKINGS]
    out.first_moved = state.first_moved
    out.powers_stopped = state.powers_stopped
    out.bills_seized = state.bills_seized
    drawn = state.removed
    for other in range(state.players):
        drawn |= state.seats[other].cards
    for space in range(SPACES):
        drawn |= 1 << max(state.street[space], 0)
    out.investigations_left = count_bits(ALL_INVESTIGATIONS & ~drawn)
    for kind in range(HELD_KINDS):
        out.hand[kind] = state.vendettas.count[seat, kind]
    show_cards((state.seats[seat].cards & ~state.busy) >> FIRST_TURF, out.turfs)
    show_cards(state.busy, out.busy)
    show_power(state, max(state.wiseguy, state.mark), out.power)
    if state.mark >= FIRST_TURF:
        out.aimed_turf[state.mark - FIRST_TURF] = 1
    if state.step == Step.AIM or state.step == Step.DEFEND:
        out.payback[state.payback] = 1


@rule
def observe_seat(state: State, seat: int, other: int, out: SeatSight) -> None:
    me, player = state.seats[seat], state.seats[other]
    out.present = 1
    out.respect = player.respect
    out.title = _TITLE[player.cards >> UNDERBOSS]
    out.bills = state.bills.total[other]
    out.vendettas = state.vendettas.total[other]
    out.team = team_size(state, other)
    out.free = count_bits(player.cards & ALL_WISEGUYS & ~state.busy)
    out.owed = player.owed
    out.bids = player.bid_count
    out.staked = state.bills.total[STAKES + other]
    out.bribes_now = player.bribes[state.month]
    since = APRIL if state.month >= APRIL else 0
    bribes = player.bribes[since] + player.bribes[since + 1] + player.bribes[since + 2]
    out.bribes = bribes
    out.open_now = player.open_bribes >> state.month & 1
    out.open_bribes = count_bits(player.open_bribes)
    out.open_treachery = count_bits(player.open_treachery)
    out.hampered = player.hampered
    out.wronged_me = player.shorted[seat] + player.attacked[seat]
    out.wronged_by_me = me.shorted[other] + me.attacked[other]
    to_me, by_me = state.talk.words[other].pending[seat], state.talk.words[seat].pending[other]
    for index in range(PLAIN_PROMISES):
        kind = Promise.SHARE + index
        out.promised[index] = choices_in(to_me, kind) - 2 * choices_in(by_me, kind)
    show_cards(player.cards, out.crew)


@rule
def observe_roles(state: State, seat: int, out: Observation) -> None:
    out.seats[steps_to(state, seat, state.seat)].to_act = 1
    out.seats[steps_to(state, seat, state.first)].first = 1
    out.seats[steps_to(state, seat, state.target)].target = _WITH_A_TARGET >> state.step & 1
    in_turns, leader = ~_WITHOUT_TURNS >> state.phase & 1, steps_to(state, seat, state.leader)
    for place in range(state.players):
        sight = out.seats[seat_after(state, leader, place)]
        sight.on_turn = in_turns * (int(place == state.turn) - int(place < state.turn))


@rule
def observe_card(state: State, card: int, out: SpaceSight) -> None:
    out.sort[_SORT[card]] = 1
    out.respect = state.box.respect[card]
    for business in range(BUSINESSES):
        out.businesses[business] = state.box.businesses[card] >> business & 1
    show_power(state, card, out.power)
    # No branch on the sort of card, which a processor can't guess.
    probing, probe = ALL_INVESTIGATIONS >> card & 1, state.box.effect[card]
    out.price = probing * state.box.amount[card]
    out.probe = probing * (int(probe == Probe.STOPS_POWERS) - int(probe == Probe.SEIZES_BILLS))


@rule
def is_bidding(state: State, seat: int) -> bool:
    spelling = state.step == Step.WISEGUY or state.step == Step.STAKE
    return spelling and state.phase == Phase.MEETING and state.seat == seat


@rule
def observe_bids(state: State, seat: int, out: Observation) -> None:
    for index in range(state.seats[seat].bid_count):
        bid = state.seats[seat].bids[index]
        out.street[bid.space].own_bid = money(state, bid.bills)
    if is_bidding(state, seat):
        out.street[latest_bid(state, seat).space].current = 1
    if state.phase != Phase.AUCTIONS:
        return
    out.street[state.auctioned - 1].current = 1
    for space in range(SPACES):
        bills = 0
        for other in range(state.players):
            for index in range(state.seats[other].bid_count if other != seat else 0):
                bid = state.seats[other].bids[index]
                bills += bid.total if bid.space == space else 0
        out.street[space].rival_bills = bills


@rule
def observe_bid_promises(state: State, seat: int, out: Observation) -> None:
    rivals_in = rivals_out = 0
    for other in range(state.players):
        pending = all_promised(state, other)
        rivals_in += _BYTES[choices_in(pending, Promise.BID)]
        rivals_out += _BYTES[choices_in(pending, Promise.STAY_OUT)]
    pending = all_promised(state, seat)
    own_in, own_out = choices_in(pending, Promise.BID), choices_in(pending, Promise.STAY_OUT)
    rivals_in -= _BYTES[own_in]
    rivals_out -= _BYTES[own_out]
    for space in range(SPACES):
        sight = out.street[space]
        sight.own_word = (own_in >> space & 1) - 2 * (own_out >> space & 1)
        sight.rivals_in = rivals_in >> 8 * space & 0xFF
        sight.rivals_out = rivals_out >> 8 * space & 0xFF


@rule
def observe_offer(state: State, seat: int, out: Observation) -> None:
    own = Side.ASK if seat == state.talk.partner else Side.GIVE
    for side in range(2):
        bid = term(state.talk, side ^ own, Promise.BID)
        stay_out = term(state.talk, side ^ own, Promise.STAY_OUT)
        for space in range(SPACES):
            out.street[space].offered[side] = int(bid == space) - int(stay_out == space)


@rule
def observe_businesses(state: State, out: Observation) -> None:
    for business in range(BUSINESSES):
        out.businesses[business].stopped = state.traffics_stopped >> business & 1
        out.businesses[business].used = state.collected >> business & 1
    collecting = int(state.phase == Phase.BUSINESS) & _COLLECTING >> state.step
    out.businesses[state.business].current = collecting


@rule
def observe_bills(state: State, seat: int, out: Observation) -> None:
    bills = state.bills
    for kind in range(BILL_KINDS):
        sight = out.bills[kind]
        sight.worth = state.box.worth[kind]
        sight.push = state.box.push[kind]
        sight.bank = bills.count[seat, kind]
        sight.unseen = count_bits(bills.maybe[seat, DECK] & bills.of_kind[kind])
    if state.seat != seat:
        return
    if state.step == Step.SHARE:
        show_in_hand(bills.count[TAKINGS], out)
    elif state.step == Step.STAKE:
        show_in_hand(latest_bid(state, seat).bills, out)
    elif state.step == Step.TAKE_BACK:
        show_in_hand(bid_to_refund(state, seat).bills, out)


@rule
def show_in_hand(counts: Array, out: Observation) -> None:
    for kind in range(BILL_KINDS):
        out.bills[kind].in_hand = counts[kind]
