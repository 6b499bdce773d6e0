"""Nostra City's chances, between months: the odds of each verdict, and of leading one's camp."""

import math

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, scratch_floats
from mobzoo.core.negotiation.ledger import fines_due
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.business import stake_in
from mobzoo.games.nostra_city.cards import (
    ALL_WISEGUYS,
    ATTACKS,
    BILL_KINDS,
    BONUSES,
    BUSINESSES,
    UNDERBOSS,
    Vendetta,
)
from mobzoo.games.nostra_city.state import FACE_UP, JUNE, LAST_INNOCENT, PILE, SEATS, State
from mobzoo.games.nostra_city.table import money
from mobzoo.games.nostra_city.trial import open_push
from mobzoo.games.nostra_city.verdict import claim_to, convicted, investigations, rank
from mobzoo_agents.outlook import Outlook, chances_from

WEIGHTS = (0.751, 0.107, 0.0888, 0.0386, 0.0154, 0.236, 0.0206, 0.266, 0.0456, 1.31, 0.895, 0.15)
FEATURES = len(WEIGHTS)
_TABLE = SEATS * FEATURES
GUILT_WEIGHTS = (-0.844, -1.46, 0.217, 0.0927, 0.0975, 3.21, 5.33)
GUILT_FEATURES = len(GUILT_WEIGHTS)
CLOSE_FINISH, SWING = 0.7, 0.93  # respect
WEIGHTS_V1 = (1.01, 0.144, 0.176, 0.0077, 0.0365, 0.226, 0.175, 0.394, 0.0631, 1.13, 0.0293, 0.545)
GUILT_WEIGHTS_V1 = (-1.34, -0.0724, 0.423, -0.0742, 0.0723, 0.778, 0.62)
SWING_V1 = 1.7


@rule
def clock(state: State) -> int:
    return state.month


@rule
def is_snitch(state: State, seat: int) -> bool:
    return state.vendettas.count[seat, Vendetta.SNITCH] > 0 or state.seats[seat].unmasked != 0


@rule
def measure(state: State, out: Array) -> float:
    """Adds to `out[seat * FEATURES + feature]`, and returns the months to come."""
    months = JUNE + 1.0 - state.month
    for seat in range(state.players):
        at, cards = seat * FEATURES, state.seats[seat].cards
        out[at] = math.sqrt(count_bits(cards & ALL_WISEGUYS)) * months
        for business in range(BUSINESSES):
            out[at + 1] += stake_in(state, seat, business) * months
        out[at + 2] = money(state, state.bills.count[seat]) / 10
        out[at + 3] = state.bills.total[seat]
        for payback in range(ATTACKS):
            out[at + 4] += state.vendettas.count[seat, payback]
        out[at + 5] = state.vendettas.total[seat]
        out[at + 6] = cards >> UNDERBOSS & 1
        out[at + 7] = -months * is_snitch(state, seat)
        out[at + 8] = -months * state.seats[seat].respect
        for bonus in range(BONUSES):
            best = 0
            for other in range(state.players):
                best = max(best, claim_to(state, other, bonus) * (other != seat))
            lead = claim_to(state, seat, bonus) - best
            out[at + 9 + bonus] = lead / (abs(lead) + 1) / math.sqrt(months)
    return months


@rule
def measure_guilt(state: State, out: Array) -> None:
    """The features whose weighted sum is the log-odds of a conviction."""
    months, bills = JUNE + 1.0 - state.month, state.bills
    margin, snitches = state.verdict - LAST_INNOCENT - 0.5, 0
    for kind in range(BILL_KINDS):
        margin += bills.count[PILE, kind] * state.box.push[kind]
        margin += bills.count[FACE_UP, kind] * open_push(state, kind)
    for seat in range(state.players):
        snitches += is_snitch(state, seat)
    out[0], out[1], out[2], out[3] = 1, 1 / months, margin / months, margin / months**2
    out[4] = investigations(state)
    out[5], out[6] = snitches / state.players, snitches / state.players / months


def _outlook(weights: tuple[float, ...], guilt_weights: tuple[float, ...], swing: float) -> Outlook:
    @rule
    def appraise(state: State, out: Array) -> None:
        features, signs = scratch_floats(_TABLE), scratch_floats(GUILT_FEATURES)
        months, guilty, snitches = 0.0, 1.0 * convicted(state), 0
        if not state.over:
            months, odds = measure(state, features), 0.0
            measure_guilt(state, signs)
            for feature in range(GUILT_FEATURES):
                odds += guilt_weights[feature] * signs[feature]
            guilty = 1 / (1 + math.exp(-odds))
        for seat in range(state.players):
            snitches |= int(is_snitch(state, seat)) << seat
            out[seat] = state.seats[seat].respect - fines_due(state, seat) + rank(state, seat) / 8
            for feature in range(FEATURES):
                out[seat] += weights[feature] * features[seat * FEATURES + feature]
        spread = math.sqrt(CLOSE_FINISH**2 + swing**2 * months)
        chances_from(out, snitches, spread, guilty, out)
        chances_from(out, (1 << state.players) - 1 & ~snitches, spread, 1 - guilty, out)

    return Outlook(appraise, clock, horizon=1, sims=64)


OUTLOOK = _outlook(WEIGHTS, GUILT_WEIGHTS, SWING)
OUTLOOK_V1 = _outlook(WEIGHTS_V1, GUILT_WEIGHTS_V1, SWING_V1)
