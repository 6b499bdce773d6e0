"""When to play a vendetta card, and on whom."""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, lowest_bit
from mobzoo.core.negotiation.ledger import promised
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.nostra_city.cards import ATTACKS, FIRST_TURF, NO_CARD, Bonus, Power, Vendetta
from mobzoo.games.nostra_city.layout import BODYGUARD, PASS, PAYBACK, TURF, WISEGUY, Promise
from mobzoo.games.nostra_city.state import JUNE, Phase, State
from mobzoo.games.nostra_city.table import free_wiseguys, free_with, on_turn
from mobzoo.games.nostra_city.vendetta import avengers, marks
from mobzoo.games.nostra_city.verdict import team_size
from mobzoo_agents.heuristics.nostra_city.reading import grievance, suspicion
from mobzoo_agents.heuristics.nostra_city.styles import Style
from mobzoo_agents.heuristics.nostra_city.values import (
    card_value,
    own_card_value,
    power_value,
)


@rule
def wisdom_lost(state: State, style: Style) -> float:
    """What holding one vendetta card fewer costs us in the race for Wisdom and Virtue."""
    most = 0
    for rival in range(state.players):
        most = most if rival == state.seat else max(most, state.vendettas.total[rival])
    ahead = state.vendettas.total[state.seat] - most
    if state.phase != Phase.LAST_PAYBACKS:
        return style.wisdom / (1 + abs(ahead - 0.5))
    bonus = state.box.bonus_respect[Bonus.WISDOM_AND_VIRTUE]
    return bonus if ahead == 1 else 0.3 * bonus if ahead == 0 else 0.0


@rule
def threat(state: State, style: Style, jury: float, rival: int) -> float:
    """The share of a rival's loss that is our gain. Only those on our side compete with us."""
    ahead = state.seats[rival].respect - state.seats[state.seat].respect
    same_side = suspicion(state, rival) if jury > 0 else 1 - suspicion(state, rival)
    opponent = 0.0 if state.phase == Phase.LAST_PAYBACKS else 0.6 * (1 - same_side)
    rivalry = style.spite * (same_side * (1 + squash(ahead + 1, 1.5)) / 1.5 + opponent)
    return rivalry + style.revenge * grievance(state, rival)


@rule
def best_mark(
    state: State, style: Style, jury: float, victim: int, payback: int
) -> tuple[float, int]:
    """The most that a payback aimed at a card can gain, and that card."""
    cards, spite = marks(state, victim, payback), threat(state, style, jury, victim)
    chosen, best = NO_CARD, -np.inf
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        if payback == Vendetta.INTIMIDATION:
            gain = spite * (0.5 + power_value(state, -1.0, card))
        else:
            gain = spite * card_value(state, style, jury, victim, card)
        if payback == Vendetta.TAKEOVER:
            gain += card_value(state, style, jury, state.seat, card)
        if gain > best:
            chosen, best = card, gain
    return best, chosen


@rule
def payback_gain(state: State, style: Style, jury: float, victim: int, payback: int) -> float:
    last, spite = state.phase == Phase.LAST_PAYBACKS, threat(state, style, jury, victim)
    if payback == Vendetta.SHAME:  # kept until it is clear who leads
        return spite * state.box.payback_amount[payback] if last else 0.0
    if payback == Vendetta.BURGLARY:
        return style.income * (1 + spite) * state.box.payback_amount[payback]
    if payback == Vendetta.INTIMIDATION and last:
        return 0.0
    gain, _ = best_mark(state, style, jury, victim, payback)
    if payback != Vendetta.INTIMIDATION and state.month == JUNE:
        gap = team_size(state, victim) - team_size(state, state.seat)
        gain += 0.5 if 0 <= gap <= 1 else 0.0
    return gain


@rule
def choose_payback(state: State, mask: Array, style: Style, jury: float) -> int:
    chosen, best = PASS, wisdom_lost(state, style)
    for payback in range(ATTACKS):
        for steps in range(1, state.players if state.vendettas.count[state.seat, payback] else 0):
            action = PAYBACK + steps * ATTACKS + payback
            if mask[action]:
                victim = seat_after(state, state.seat, steps)
                gain = payback_gain(state, style, jury, victim, payback)
                gain -= style.honour if promised(state, state.seat, victim, Promise.PEACE) else 0.0
                gain *= 0.5 if free_with(state, victim, 1 << Power.CANCELS_PAYBACK) else 1.0
                if gain > best:
                    chosen, best = action, gain
    return chosen


@rule
def choose_mark(state: State, style: Style, jury: float) -> int:
    _, card = best_mark(state, style, jury, state.target, state.payback)
    return WISEGUY + card if card < FIRST_TURF else TURF + card - FIRST_TURF


@rule
def choose_defence(state: State, mask: Array, style: Style, jury: float) -> int:
    loss = 0.5
    if state.payback == Vendetta.SHAME:
        loss = state.box.payback_amount[Vendetta.SHAME]
    elif state.payback == Vendetta.HIT or state.payback == Vendetta.TAKEOVER:
        loss = card_value(state, style, jury, state.seat, state.mark)
    guards = free_with(state, state.seat, 1 << Power.CANCELS_PAYBACK)
    if guards:
        return WISEGUY + lowest_bit(guards)
    return BODYGUARD if mask[BODYGUARD] and loss > wisdom_lost(state, style) else PASS


@rule
def choose_avenger(state: State, style: Style) -> int:
    """Late in the month a free wiseguy has little else to do."""
    willing = avengers(state, state.seat)
    wiseguy = lowest_bit(willing)
    power = state.box.effect[wiseguy]
    draws_a_card = power == Power.VENDETTA_IF_CHEATED or power == Power.VENDETTA_IF_HIT
    gain = own_card_value(state, style) if draws_a_card else style.income
    if state.weighs_promises and power == Power.GRAB_IF_SHORTED:
        gain -= style.honour if promised(state, state.seat, on_turn(state), Promise.PEACE) else 0.0
    price = 0.7 if state.phase < Phase.AUCTIONS else 0.3 if state.phase < Phase.TRIAL else 0.0
    spare = count_bits(free_wiseguys(state, state.seat))
    return WISEGUY + wiseguy if gain > price * 2 / (1 + spare) else PASS
