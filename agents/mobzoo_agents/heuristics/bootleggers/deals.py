"""Bargaining: what an offer is worth, which to make, and how to answer one."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit, scratch_ints
from mobzoo.core.negotiation.draft import term
from mobzoo.core.negotiation.ledger import trust
from mobzoo.core.negotiation.state import NO_CHOICE, Side, Stage
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.bootleggers.cards import THREATS
from mobzoo.games.bootleggers.deals import spare_crates_for, spell, suggest
from mobzoo.games.bootleggers.layout import AMOUNT, LARGEST_AMOUNT, PASS, TERMS, Common, Deal
from mobzoo.games.bootleggers.state import Dock, Phase, State
from mobzoo_agents.heuristics.bootleggers.business import (
    Style,
    markers_worth,
    rivalry,
    truck_worth,
)
from mobzoo_agents.heuristics.bootleggers.market import (
    a_crate_at,
    best_trip,
    chance_to_sell,
    haul_worth,
    takings,
)
from mobzoo_agents.heuristics.bootleggers.thugs import held_worth

OPEN, SHORTCUT, ACCEPT, HAGGLE = TERMS.open, TERMS.shortcut, TERMS.accept, TERMS.haggle
KINDS, SHORTCUTS = len(Deal), len(Common)
BOTH_SIDES = 2 * KINDS
# Each shortcut's term, as an index into an offer: the author's side, then the partner's.
SHORTCUT_TERMS = tuple(
    KINDS + int(deal.asks or 0) if deal.gives is None else int(deal.gives)
    for deal in TERMS.shortcuts
)
HOSTILE = sum(THREATS[:5])
ENOUGH = 0.05  # the least gain worth a deal
SHORT_OF_CASH = 3
CREDIBLE = 0.3  # the chance that a threatening card would hit this seat, this round


@rule
def goods_worth(state: State, seat: int, gives: Array, gets: Array) -> float:
    """`gives` and `gets` are the two sides of an offer: by kind, 0 or the choice plus 1."""
    worth = float(gets[Deal.MONEY] - gives[Deal.MONEY])
    crates, room = state.mobs[seat].crates, state.mobs[seat].room
    more_room = 0
    for kind in (Deal.TRUCK, Deal.RENTAL):
        more_room += state.capacities[gets[kind] - 1] if gets[kind] else 0
        more_room -= state.capacities[gives[kind] - 1] if gives[kind] else 0
    more_crates = gets[Deal.CRATES] - gives[Deal.CRATES]
    if (more_crates or more_room) and state.phase < Phase.LOADING:
        if state.phase < Phase.TALK_AFTER_PRODUCTION:  # the stills have yet to run
            crates += room
        after = haul_worth(state, seat, crates + more_crates, room + more_room)
        worth += after - haul_worth(state, seat, crates, room)
    if gets[Deal.TRUCK]:
        worth += 0.8 * truck_worth(state, seat, gets[Deal.TRUCK] - 1)
    if gives[Deal.TRUCK]:
        worth += truck_worth(state, seat, gives[Deal.TRUCK] - 1, -1)
    if gets[Deal.THUG]:
        worth += 0.8 * held_worth(state, gets[Deal.THUG] - 1)
    if gives[Deal.THUG]:
        worth -= held_worth(state, gives[Deal.THUG] - 1)
    return worth


@rule
def menace(state: State, seat: int) -> float:
    """The worst that a seat's open cards could do."""
    cards, worst = state.mobs[seat].thugs & HOSTILE, 0.0
    while cards:
        worst = max(worst, held_worth(state, lowest_bit(cards)))
        cards &= cards - 1
    return worst


@rule
def dock_gain(state: State, seat: int, place: int) -> float:
    """What being let in at a public dock adds to the best that the seat could do anyway."""
    crates = min(state.mobs[seat].crates, state.mobs[seat].room)
    if state.phase == Phase.TALK_AFTER_PRODUCTION and state.speakeasies[place].open:
        let_in = takings(state, seat, place, crates, Dock.PUBLIC, state.tickets + 1)
        return max(0.0, let_in - best_trip(state, seat, crates))
    gain = 0.0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.at == place and truck.payee == seat and truck.dock == Dock.PUBLIC:
            gain += takings(state, seat, place, truck.crates, Dock.PUBLIC, truck.ticket)
    return gain * (1 - chance_to_sell(state, seat, place, Dock.PUBLIC))


@rule
def promises_worth(state: State, seat: int, giver: int, gets: Array) -> float:
    """If they are kept. Promises about shipping and influence count for nothing."""
    # A card strikes once, and whoever keeps selling peace would rather have the rent.
    credible = CREDIBLE / (1 + state.talk.words[giver].kept_kinds[Deal.PEACE])
    worth = float(gets[Deal.PAYMENT]) + credible * menace(state, giver) * gets[Deal.PEACE]
    place = gets[Deal.PUBLIC_DOCK] - 1
    if place != NO_CHOICE and state.speakeasies[place].boss == giver:
        worth += dock_gain(state, seat, place)
    return worth


@rule
def promises_cost(state: State, seat: int, to: int, gives: Array) -> float:
    """If they are kept. Peace only puts a card off, or turns it on somebody else."""
    cost = float(gives[Deal.PAYMENT]) + 0.1 * menace(state, seat) * gives[Deal.PEACE]
    if gives[Deal.SHIP] or gives[Deal.NO_SHIPPING]:
        cost += 4 + state.mobs[seat].crates
    if gives[Deal.NO_INFLUENCE]:
        cost += 2 + 2 * state.mobs[seat].markers
    if gives[Deal.INFLUENCE]:
        cost += 8 if state.mobs[seat].markers else 100
        cost -= 0.2 * markers_worth(state, seat, gives[Deal.INFLUENCE] - 1, seat, 1)
    place = gives[Deal.PUBLIC_DOCK] - 1
    if place != NO_CHOICE and state.speakeasies[place].controlled:
        skim = state.speakeasies[place].margin / max(a_crate_at(state, to, place), 1.0)
        cost -= skim * dock_gain(state, to, place) * (state.speakeasies[place].boss == seat)
    return cost


@rule
def gain(state: State, seat: int, other: int, style: int, gives: Array, gets: Array) -> float:
    """What a deal with `other` brings `seat`. A rat counts on breaking some of its promises."""
    cost = promises_cost(state, seat, other, gives)
    if style == Style.RAT and cost > 0:
        cost = min(cost, 0.5 + 0.3 * cost)
    hoped = trust(state, seat, other) * promises_worth(state, seat, other, gets)
    return goods_worth(state, seat, gives, gets) + hoped - cost


@rule
def gains(state: State, seat: int, other: int, style: int, offer: Array) -> tuple[float, float]:
    """To each party, of an offer with `seat`'s side first."""
    own, theirs = offer[:KINDS], offer[KINDS:]
    return (
        gain(state, seat, other, style, own, theirs),
        gain(state, other, seat, Style.HONEST, theirs, own),
    )


@rule
def appeal(state: State, seat: int, other: int, own: float, theirs: float) -> float:
    return own - 0.7 * rivalry(state, seat, other) * theirs


@rule
def best_price(
    state: State, seat: int, other: int, style: int, offer: Array, pays: bool
) -> tuple[int, float]:
    """For an offer that lacks its price: the price that splits the gain most
    evenly among those that both would take, and what `seat` then gains. It is 0 if there is none.
    """
    own, theirs = gains(state, seat, other, style, offer)
    most = min(state.mobs[seat if pays else other].money, LARGEST_AMOUNT)
    best, fairest, won = 0, 0.0, 0.0
    for price in range(1, most + 1):
        paid = price if pays else -price
        mine = appeal(state, seat, other, own - paid, theirs + paid)
        fairness = min(1.1 * mine, appeal(state, other, seat, theirs + paid, own - paid))
        if fairness > max(fairest, ENOUGH):
            best, fairest, won = price, fairness, mine
    return best, won


@rule
def on_credit(state: State, seat: int, other: int, style: int, offer: Array) -> float:
    """Fill in an offer to buy spare crates and pay after the sales; return the gain, or 0."""
    crates = spare_crates_for(state, other, seat) + 1
    if state.phase != Phase.TALK_AFTER_PRODUCTION or crates == 0:
        return 0.0
    offer[KINDS + Deal.CRATES] = crates
    for price in range(1, min(2 * crates, LARGEST_AMOUNT) + 1):
        offer[Deal.PAYMENT] = price
        own, theirs = gains(state, seat, other, style, offer)
        if appeal(state, other, seat, theirs, own) > ENOUGH:
            return max(0.0, appeal(state, seat, other, own, theirs))
    return 0.0


@rule
def take_the_floor(state: State, mask: Array, style: int) -> int:
    seat, best, most = state.seat, PASS, 0.0
    for steps in range(1, state.players):
        other = seat_after(state, seat, steps)
        if not mask[OPEN + steps] or state.talk.approached[seat] >> other & 1:
            continue
        for shortcut in range(SHORTCUTS):
            action = SHORTCUT + steps * SHORTCUTS + shortcut
            if mask[action] and (shortcut != Common.PROTECTION or is_time_to_threaten(state)):
                offer = scratch_ints(BOTH_SIDES)
                offer[SHORTCUT_TERMS[shortcut]] = suggest(state, shortcut, seat, other) + 1
                pays = SHORTCUT_TERMS[shortcut] >= KINDS
                won = best_price(state, seat, other, style, offer, pays)[1]
                if won > most:
                    best, most = action, won
        if style == Style.RAT or state.mobs[seat].money < SHORT_OF_CASH:
            won = on_credit(state, seat, other, style, scratch_ints(BOTH_SIDES))
            if won > most:
                best, most = OPEN + steps, won
    return best


@rule
def is_time_to_threaten(state: State) -> bool:
    """Just before the window in which most cards strike."""
    return state.phase == Phase.TALK_AFTER_DISPATCH


@rule
def read_offer(state: State, own_side: int, offer: Array) -> None:
    for kind in range(KINDS):
        offer[kind] = term(state.talk, own_side, kind) + 1
        offer[KINDS + kind] = term(state.talk, 1 - own_side, kind) + 1


@rule
def name_price(state: State, mask: Array, style: int) -> int:
    talk, offer = state.talk, scratch_ints(BOTH_SIDES)
    read_offer(state, Side.GIVE, offer)
    offer[Deal.MONEY] = offer[KINDS + Deal.MONEY] = 0
    pays = talk.side == Side.GIVE
    price = best_price(state, state.seat, talk.partner, style, offer, pays)[0]
    if price and mask[AMOUNT + price - 1]:
        return AMOUNT + price - 1
    action = AMOUNT if pays else AMOUNT + LARGEST_AMOUNT - 1  # the safest that is allowed
    while not mask[action]:
        action += 1 if pays else -1
    return action


@rule
def answer_offer(state: State, mask: Array, style: int) -> int:
    seat, other, offer = state.seat, state.talk.author, scratch_ints(BOTH_SIDES)
    read_offer(state, Side.ASK, offer)
    own, theirs = gains(state, seat, other, style, offer)
    # No deal is worth a loss of one's own, whatever it costs the other.
    if own > 0 and appeal(state, seat, other, own, theirs) > 0:
        return ACCEPT
    if mask[HAGGLE]:
        pays, asked = offer[Deal.MONEY] != 0, offer[Deal.MONEY] + offer[KINDS + Deal.MONEY]
        offer[Deal.MONEY] = offer[KINDS + Deal.MONEY] = 0
        price = best_price(state, seat, other, style, offer, pays)[0]
        if price and price != asked:
            return HAGGLE
    return PASS


@rule
def talk(state: State, mask: Array, style: int) -> int:
    stage = state.talk.stage
    if stage == Stage.PRICE:
        return name_price(state, mask, style)
    if stage == Stage.DRAFT or stage == Stage.DETAIL:
        offer = scratch_ints(BOTH_SIDES)
        won = on_credit(state, state.seat, state.talk.partner, style, offer)
        return spell(state, mask, offer) if won or stage == Stage.DETAIL else PASS
    if style == Style.LONER:
        return PASS
    if stage == Stage.FLOOR:
        return take_the_floor(state, mask, style)
    return answer_offer(state, mask, style)
