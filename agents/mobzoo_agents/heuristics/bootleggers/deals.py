"""What an offer is worth. It is an array of both sides: by kind, 0 or the choice plus 1."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit
from mobzoo.core.negotiation.ledger import fine_for_a_breach, slot_of, trust
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE
from mobzoo.core.records import Array
from mobzoo.games.bootleggers.cards import THREATS
from mobzoo.games.bootleggers.deals import spare_crates_for
from mobzoo.games.bootleggers.harm import worst_harm
from mobzoo.games.bootleggers.layout import (
    LARGEST_AMOUNT,
    Deal,
    Pledge,
)
from mobzoo.games.bootleggers.state import Dock, Phase, State
from mobzoo.games.bootleggers.targets import playable
from mobzoo.games.bootleggers.verdicts import RESTRAINTS
from mobzoo_agents.heuristics.bootleggers.business import (
    Style,
    markers_worth,
    rivalry,
    truck_worth,
)
from mobzoo_agents.heuristics.bootleggers.credit import sum_of, will_keep, worth_of_credit
from mobzoo_agents.heuristics.bootleggers.market import (
    a_crate_at,
    best_trip,
    chance_to_sell,
    haul_worth,
    takings,
    welcome,
)
from mobzoo_agents.heuristics.bootleggers.thugs import held_worth

HOSTILE = sum(THREATS[:5])
_LATE_CARDS = THREATS[1] | THREATS[3]  # against cargo and trade, which wait for the trucks
ENOUGH = 0.05  # the least gain worth a deal
SPITE = 0.7  # the share of a partner's gain that counts as a rival's
TOO_DEAR = 100.0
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
def pledges_cost(state: State, seat: int, gives: Array) -> float:
    """What v1's terms add to `promises_cost`. One that it may be unable to keep is ruled out."""
    mob, cost = state.mobs[seat], float(sum_of(gives[Pledge.REPAYMENT]))
    cost += 0.1 * gives[Deal.PEACE]  # it also binds any card yet to come
    if gives[Deal.SHIP]:
        load = (gives[Deal.SHIP] - 1) // DETAILS + 1
        cost += TOO_DEAR * (load > min(mob.crates, mob.room) or gives[Deal.CRATES] != 0)
    if gives[Pledge.TRUCE]:
        cost += (0.5 + 0.1 * menace(state, seat)) * (gives[Pledge.TRUCE] - state.round + 1)
    if gives[Pledge.THREAT]:
        cost += 0.1 * held_worth(state, gives[Pledge.THREAT] - 1)
    if gives[Pledge.STRIKE]:
        cost += strike_cost(state, seat, gives[Pledge.STRIKE] - 1) + TOO_DEAR * gives[Deal.THUG]
    return cost


@rule
def strike_cost(state: State, seat: int, victim: int) -> float:
    """The cheapest of its cards that would harm the victim, less what that harm is worth to it."""
    cards, cost = playable(state, seat, state.mobs[seat].thugs & HOSTILE), TOO_DEAR
    while cards and state.talk.words[seat].pending[victim] == 0:
        card = lowest_bit(cards)
        cards &= cards - 1
        harm = worst_harm(state, seat, card, victim)
        if harm:
            cost = min(
                cost, max(held_worth(state, card) - rivalry(state, seat, victim) * harm, 0.0)
            )
    return cost


@rule
def danger_from(state: State, seat: int, giver: int, cards: int) -> float:
    """The worth of the best of these cards that could harm `seat` and has yet to have its time."""
    cards, worst = cards & (HOSTILE if state.phase < Phase.INFLUENCE else _LATE_CARDS), 0.0
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        if held_worth(state, card) > worst and worst_harm(state, giver, card, seat):
            worst = held_worth(state, card)
    return worst


@rule
def peace_worth(state: State, seat: int, giver: int, gets: Array) -> float:
    """Peace, a truce and a card held back all buy the same thing, so only the best counts."""
    word, cards = state.talk.words[giver], 0
    if gets[Pledge.THREAT]:
        cards = 1 << gets[Pledge.THREAT] - 1
    if gets[Deal.PEACE] or gets[Pledge.TRUCE]:
        cards = state.mobs[giver].thugs
    if cards == 0 or word.pending[seat] & RESTRAINTS or gets[Deal.THUG]:
        return 0.0
    danger = danger_from(state, seat, giver, cards) * (1.5 if gets[Pledge.TRUCE] else 1.0)
    # Whoever has sold peace before would rather have the rent, or doesn't mean to keep it.
    sold = 0
    for kind in (Deal.PEACE, Pledge.TRUCE, Pledge.THREAT):
        sold += word.kept_kinds[slot_of(kind)] + 4 * word.broken_kinds[slot_of(kind)]
    return CREDIBLE / (1 + sold) * danger * will_keep(state, seat, giver, CREDIBLE * danger)


@rule
def hopes(state: State, seat: int, giver: int, gets: Array) -> float:
    """What v1's promises are worth, each by the chance that its giver will want to keep it."""
    promised_sum = gets[Deal.PAYMENT] + sum_of(gets[Pledge.REPAYMENT])
    due = (gets[Pledge.REPAYMENT] - 1) // DETAILS + 1 if gets[Pledge.REPAYMENT] else state.round
    worth = peace_worth(state, seat, giver, gets)
    if promised_sum:
        expected = worth_of_credit(state, seat, giver, promised_sum, due)
        # What goes unpaid stays with a rival, whose own reckoning has it as a cost.
        worth += expected - SPITE * rivalry(state, seat, giver) * (promised_sum - expected)
    place = gets[Deal.PUBLIC_DOCK] - 1
    if place != NO_CHOICE and state.speakeasies[place].boss == giver:
        at_stake = dock_gain(state, seat, place)
        a_dollar = welcome(state, giver, seat, place) / max(a_crate_at(state, seat, place), 1.0)
        worth += at_stake * will_keep(state, seat, giver, -a_dollar * at_stake)
    victim = gets[Pledge.STRIKE] - 1
    if victim != NO_CHOICE and not gets[Deal.THUG]:
        # Any small harm keeps the promise, and the card might have gone there anyway.
        harm = CREDIBLE * menace(state, giver) * rivalry(state, seat, victim)
        worth += harm * will_keep(state, seat, giver, strike_cost(state, giver, victim))
    return worth


@rule
def gain(state: State, seat: int, other: int, style: int, gives: Array, gets: Array) -> float:
    """What a deal with `other` brings `seat`. A rat counts on breaking some of its promises."""
    cost = promises_cost(state, seat, other, gives)
    if state.wide_talk:
        cost += pledges_cost(state, seat, gives)
    if style == Style.RAT and cost > 0:
        cost = min(cost, 0.5 + 0.3 * cost + fine_for_a_breach(state))
    if state.wide_talk:
        hoped = hopes(state, seat, other, gets)
    else:
        hoped = trust(state, seat, other) * promises_worth(state, seat, other, gets)
    return goods_worth(state, seat, gives, gets) + hoped - cost


@rule
def gains(state: State, seat: int, other: int, style: int, offer: Array) -> tuple[float, float]:
    """To each party, of an offer with `seat`'s side first."""
    own, theirs = offer[: len(offer) // 2], offer[len(offer) // 2 :]
    return (
        gain(state, seat, other, style, own, theirs),
        gain(state, other, seat, Style.HONEST, theirs, own),
    )


@rule
def appeal(state: State, seat: int, other: int, own: float, theirs: float) -> float:
    return own - SPITE * rivalry(state, seat, other) * theirs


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
    offer[len(offer) // 2 + Deal.CRATES] = crates
    for price in range(1, min(2 * crates, LARGEST_AMOUNT) + 1):
        offer[Deal.PAYMENT] = price
        own, theirs = gains(state, seat, other, style, offer)
        if appeal(state, other, seat, theirs, own) > ENOUGH:
            return max(0.0, appeal(state, seat, other, own, theirs))
    return 0.0
