"""The Trial, and the price of a wiseguy that could be kept for it."""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits
from mobzoo.core.negotiation.ledger import all_promised, choices_in
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.cards import BILL_KINDS, Power
from mobzoo.games.nostra_city.layout import BILL, OPEN_BRIBE, PASS, WISEGUY, Promise
from mobzoo.games.nostra_city.state import APRIL, State
from mobzoo.games.nostra_city.table import free_wiseguys
from mobzoo.games.nostra_city.trial import has_bribed
from mobzoo_agents.heuristics.nostra_city.styles import Style
from mobzoo_agents.heuristics.nostra_city.values import (
    BRIBING,
    best_wiseguy,
    bribe_value,
    power_value,
)

_FIRST_BRIBE_POWER, _LAST_BRIBE_POWER = int(Power.MORE_BRIBES), int(Power.PURGE)


@rule
def owes_a_bribe(state: State) -> bool:
    sworn = choices_in(all_promised(state, state.seat), Promise.BRIBE) != 0
    return sworn and not has_bribed(state, state.seat)


@rule
def first_bribe_bonus(state: State, style: Style) -> float:
    """For a promise kept, and for the chance of being the Zealous Corruptor."""
    if has_bribed(state, state.seat):
        return 0.0
    alone = 1.0 if state.month >= APRIL else 0.0
    for rival in range(state.players):
        if has_bribed(state, rival):
            alone = 0.0
        elif rival != state.seat and free_wiseguys(state, rival) and state.bills.total[rival]:
            alone *= 0.3
    return alone + (style.honour if owes_a_bribe(state) else 0.0)


@rule
def best_bribe(state: State, style: Style, jury: float) -> int:
    chosen, best = -1, -np.inf
    for kind in range(BILL_KINDS):
        if state.bills.count[state.seat, kind] and bribe_value(state, style, jury, kind) > best:
            chosen, best = kind, bribe_value(state, style, jury, kind)
    return chosen


@rule
def list_bribes(state: State, style: Style, jury: float, uses: Array, count: int) -> int:
    """Add to `uses` the gain of each bribe worth making, and say how many it then holds."""
    first = best_bribe(state, style, jury)
    for kind in range(BILL_KINDS):
        for copy in range(state.bills.count[state.seat, kind]):
            gain = bribe_value(state, style, jury, kind)
            if kind == first and copy == 0:
                gain += first_bribe_bonus(state, style)
            if gain > 0 and count < len(uses):
                uses[count] = gain
                count += 1
    return count


@rule
def wiseguy_price(state: State, uses: Array, count: int) -> float:
    """The least of the later uses that our free wiseguys can still cover."""
    price = 0.0
    for _ in range(count_bits(free_wiseguys(state, state.seat))):
        best = 0
        for use in range(1, count):
            best = use if uses[use] > uses[best] else best
        price, uses[best] = uses[best], 0.0
    return price


@rule
def choose_briber(state: State, style: Style, jury: float) -> int:
    wiseguy = best_wiseguy(state, jury, free_wiseguys(state, state.seat), BRIBING)
    gain = bribe_value(state, style, jury, best_bribe(state, style, jury))
    gain += first_bribe_bonus(state, style)
    power = state.box.effect[wiseguy]
    if _FIRST_BRIBE_POWER < power <= _LAST_BRIBE_POWER and power != Power.OPEN_BRIBE:
        gain += power_value(state, jury, wiseguy)
    return WISEGUY + wiseguy if gain > 0 else PASS


@rule
def choose_bribe(state: State, mask: Array, style: Style, jury: float) -> int:
    kind = best_bribe(state, style, jury)
    if mask[PASS] and bribe_value(state, style, jury, kind) <= 0:
        return PASS
    helps = jury * state.box.push[kind] > 0
    if state.keeps_history and jury > 0:  # rivals who read the signs would know us for a snitch
        helps = False
    return OPEN_BRIBE + kind if helps and mask[OPEN_BRIBE + kind] else BILL + kind
