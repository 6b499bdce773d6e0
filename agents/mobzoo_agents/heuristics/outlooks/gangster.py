"""Gangster's chances: the points so far, and those that the districts and cars promise."""

import math

from mobzoo.core.compiler import rule
from mobzoo.core.memory import scratch_floats
from mobzoo.core.records import Array
from mobzoo.games.gangster.equipment import has
from mobzoo.games.gangster.state import (
    COLOURS,
    DISTRICTS,
    MOST_PAY,
    Equipment,
    State,
    seat_of,
)
from mobzoo_agents.heuristics.gangster import PLAN_SIZE, Plan, prospect, size_up
from mobzoo_agents.outlook import Outlook, chances_from

WEIGHTS = (0.107, 0.708, 0.495, 0.742, 0.533, 0.104, 0.328, 0.235, 0.0648)
FEATURES = len(WEIGHTS)
_TABLE = COLOURS * FEATURES
CLOSE_FINISH, SWING = 3.0, 4.5  # points


@rule
def measure(state: State, out: Array) -> float:
    """Adds to `out[seat * FEATURES + feature]`, and returns how much of the game is to come."""
    plan = scratch_floats(PLAN_SIZE)
    size_up(state, plan)
    to_come, holds = plan[Plan.TO_COME], plan[Plan.HOLDS]
    for colour in range(state.colours):
        for other in range(COLOURS):
            plan[Plan.STAKES + other] = other == colour
        at, car = seat_of(state, colour) * FEATURES, state.cars[colour]
        for place in range(DISTRICTS):
            district = state.districts[place]
            pay = district.standings.worth[district.standings.rank[colour]] * MOST_PAY
            out[at] += prospect(state, district, plan, colour, district.gangs[colour])
            out[at + 1] += pay * holds
        out[at + 2] += min(car.aboard, plan[Plan.DRIVES_LEFT])
        out[at + 3] -= car.dumped * to_come
        for other in range(state.colours):
            out[at + 4] -= state.cars[other].trunk[colour] * to_come
        out[at + 5] = -state.scores[seat_of(state, colour)] * to_come  # rivals turn on a leader
        out[at + 6] += colour == state.colour
        out[at + 7] += has(car, Equipment.BODYGUARD) * to_come
        out[at + 8] += has(car, Equipment.TRUNK) * to_come
    return to_come


@rule
def appraise(state: State, out: Array) -> None:
    features = scratch_floats(_TABLE)
    to_come = 0.0 if state.over else measure(state, features)
    for seat in range(state.players):
        out[seat] = state.scores[seat]
        for feature in range(FEATURES):
            out[seat] += WEIGHTS[feature] * features[seat * FEATURES + feature]
    spread = math.sqrt(CLOSE_FINISH**2 + SWING**2 * to_come)
    chances_from(out, (1 << state.players) - 1, spread, 1.0, out)


OUTLOOK = Outlook(appraise, horizon=3, slips=0.1, sims=96)
