"""What things are worth to the seat to act, in points of respect.

`jury` is always the value of one step of the marker toward guilty: negative, but for a snitch.
"""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, lowest_bit
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.business import stake_in
from mobzoo.games.nostra_city.cards import (
    ALL_TURFS,
    ALL_WISEGUYS,
    BILL_KINDS,
    BUSINESSES,
    FAMILY_SIZE,
    FIRST_LUXURY,
    FIRST_TURF,
    UNDERBOSS,
    Power,
    Probe,
    Vendetta,
)
from mobzoo.games.nostra_city.observation import known_push
from mobzoo.games.nostra_city.packs import unsure
from mobzoo.games.nostra_city.state import APRIL, DECK, JUNE, LAST_INNOCENT, State
from mobzoo.games.nostra_city.table import is_investigation
from mobzoo.games.nostra_city.verdict import investigations
from mobzoo_agents.heuristics.nostra_city.reading import snitch_odds, suspicion
from mobzoo_agents.heuristics.nostra_city.styles import Style

COLLECTING, BIDDING, BRIBING, ANSWERING = range(4)  # the groups of powers
# What using each power once is worth.
POWER = np.array(
    [
        *(0.05, 0.4, 0.4, 0.35, 0.25),
        *(0.1, 0.2, 0.2, 0.1, 0.7),
        *(0.3, 0.4, 0.5, 0.45, 0.0),
        *(0.1, 0.05, 0.1, 0.08, 0.03),
        0.0,
    ]
)


@rule
def is_snitch(state: State) -> bool:
    return state.vendettas.count[state.seat, Vendetta.SNITCH] > 0


@rule
def lead(state: State) -> int:
    best = -(1 << 16)
    for other in range(state.players):
        best = best if other == state.seat else max(best, state.seats[other].respect)
    return state.seats[state.seat].respect - best


@rule
def jury_honesty(state: State) -> float:
    """1, or down to 0 as the first count showed rivals' bribes to be as often guilty as not."""
    if state.month < APRIL:
        return 1.0
    guilty, bribes = state.guilty_counted[0], 2
    for month in range(APRIL):
        guilty -= state.seats[state.seat].treachery[month]
        for rival in range(state.players):
            bribes += state.seats[rival].bribes[month] if rival != state.seat else 0
    return min(max(1 - 2.5 * guilty / bribes, 0.0), 1.0)


@rule
def jury_value(state: State, style: Style) -> float:
    """A step matters until the verdict looks safe, and most to whoever would win by it."""
    seen = known_push(state, state.seat, ~unsure(state.bills, state.seat))
    expected = float(state.verdict + seen + investigations(state))
    honesty = jury_honesty(state)
    for rival in range(state.players):
        if rival != state.seat:
            doubt = suspicion(state, rival)
            push = style.rival_push * (doubt - (1 - doubt) * honesty)
            for month in range(APRIL if state.month >= APRIL else 0, state.month + 1):
                expected += push * state.seats[rival].bribes[month]
            expected += style.dread * doubt
    guilt = expected - LAST_INNOCENT - 0.5
    wanted = style.safe_margin + style.margin_per_month * (JUNE - state.month)
    need = 0.5 + 0.5 * squash(wanted + (-guilt if is_snitch(state) else guilt), 1.5)
    need *= 1 + style.jury_late * state.month
    if is_snitch(state):
        return style.jury_for_snitch * need
    need *= 1 + style.jury_per_seat * (state.players - 4)
    return -style.jury * need * max(1 + style.jury_if_ahead * squash(lead(state) + 1, 2), 0.0)


@rule
def money_value(state: State, style: Style, thousands: int) -> float:
    rate = style.money + (style.money_in_june - style.money) * state.month / JUNE
    fleeting = state.bills_seized and state.month < JUNE
    return thousands * rate * (0.04 if fleeting else 0.1)


@rule
def bill_value(state: State, style: Style, jury: float, kind: int) -> float:
    as_bribe = style.bribe_use * jury * state.box.push[kind]
    as_money = money_value(state, style, state.box.worth[kind])
    return max(as_bribe, as_money) + 0.2 * min(max(as_bribe, 0.0), as_money)


@rule
def cheapest_bill(state: State, style: Style, jury: float, counts: Array, sign: int) -> int:
    """The least valuable kind among `counts`, or with a `sign` of -1 the most; -1 if none."""
    chosen, least = -1, np.inf
    for kind in range(BILL_KINDS):
        if counts[kind] and sign * bill_value(state, style, jury, kind) < least:
            chosen, least = kind, sign * bill_value(state, style, jury, kind)
    return chosen


@rule
def bribe_value(state: State, style: Style, jury: float, kind: int) -> float:
    """What putting a bill on the pile gains over keeping it as money."""
    return jury * state.box.push[kind] - money_value(state, style, state.box.worth[kind])


@rule
def own_card_value(state: State, style: Style) -> float:
    """A vendetta card is a weapon, and a way out for whoever is behind."""
    return style.own_card * (1 - 0.5 * squash(lead(state), 2))


@rule
def rival_card_cost(state: State, style: Style, rival: int) -> float:
    """The harm of giving a rival a vendetta card, which may make a snitch of it."""
    turns = snitch_odds(state, DECK) * (1 - suspicion(state, rival))
    return style.rival_card + style.new_snitch * turns * (1 - state.month / (2 * JUNE))


@rule
def card_value(state: State, style: Style, jury: float, seat: int, card: int) -> float:
    """A face-up card in the hands of `seat`."""
    value, months = float(state.box.respect[card]), JUNE - state.month
    cards = state.seats[seat].cards & ~(1 << card)
    crew, turfs = count_bits(cards & ALL_WISEGUYS), count_bits(cards & ALL_TURFS)
    if card < FIRST_TURF:
        each_month = (
            style.wiseguy * 4 / (1 + crew) + style.good_power * POWER[state.box.effect[card]]
        )
        return value + style.team + each_month * (months + 0.5)
    if card < FIRST_LUXURY:
        reach = 0
        for business in range(BUSINESSES):
            if state.box.businesses[card] >> business & 1:
                reach += stake_in(state, seat, business)
        return value + style.team + style.turf * months * (3 + 0.3 * reach) / (2 + turfs)
    if card == UNDERBOSS:
        return value * style.underboss
    if is_investigation(card):
        stays = min(months + 1, style.probe_months)
        nuisance = 0.4 if state.box.effect[card] == Probe.SEIZES_BILLS and months else 0.0
        return value + nuisance - jury * stays
    return value


@rule
def power_value(state: State, jury: float, wiseguy: int) -> float:
    power = state.box.effect[wiseguy]
    if state.powers_stopped:
        return 0.0
    if jury > 0 and (power == Power.SWAYS_JURY or power == Power.OPEN_BRIBE):
        return -POWER[power] if power == Power.SWAYS_JURY else 0.0
    if power == Power.PURGE:  # most bribes are for acquittal
        return 0.4 if jury > 0 else -0.4
    return POWER[power]


@rule
def best_wiseguy(state: State, jury: float, wiseguys: int, group: int, idle: int = 0) -> int:
    """The one whose power helps now, or else would be missed least.

    `idle` has a bit for each power of the group that would do nothing this time.
    """
    chosen, best = -1, -np.inf
    while wiseguys:
        wiseguy = lowest_bit(wiseguys)
        wiseguys &= wiseguys - 1
        power, value = state.box.effect[wiseguy], power_value(state, jury, wiseguy)
        if power // FAMILY_SIZE == group:
            value = 0.0 if idle >> power & 1 else value
        else:
            value = -0.8 * value if power // FAMILY_SIZE > group else 0.0
        if value > best:
            chosen, best = wiseguy, value
    return chosen
