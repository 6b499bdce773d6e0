"""Gangster's `heuristic-v1`: v0's values, with other rules for when to drive, and where.

v0 likes to leave the clock standing, so it picks a gangster up only to put it down again, and two
of it trade a tie-break for ever. Here a turn without driving must gain something by itself, and
grows dearer in a long stay. Neither rule reads `stall_limit`.
"""

from dataclasses import replace

from mobzoo.core.compiler import rule
from mobzoo.core.memory import scratch_floats, scratch_ints
from mobzoo.core.records import Array
from mobzoo.games.gangster import layout
from mobzoo.games.gangster.equipment import has
from mobzoo.games.gangster.state import (
    COLOURS,
    DISTRICTS,
    HARBOUR,
    MOST_PAY,
    PLACES,
    Equipment,
    State,
    seat_of,
)
from mobzoo_agents.heuristics import gangster as v0
from mobzoo_agents.heuristics.gangster import (
    NEXT_STOP,
    Plan,
    best_drive,
    can_stay,
    choosing_by,
    gangster_price,
    survey,
)

# The weights were fitted against tables of v0.
LONG_STAY = 6  # turns in a row without driving
RESTLESSNESS = 2.5  # added to a turn's price for each that the stay has lasted beyond that
NEXT_STOP_WITH_TWO_CARS = 0.3
CONTESTED = 0.3  # what is left of a district's lure if a rival's car is there, and acts first
GUARDING = 0.1  # the share of the pay that a Bodyguard's presence protects


@rule
def has_rival_car(state: State, place: int) -> bool:
    for colour in range(state.colours):
        if state.cars[colour].place == place and seat_of(state, colour) != state.seat:
            return True
    return False


@rule
def protection(state: State, colour: int, place: int) -> float:
    if not has(state.cars[colour], Equipment.BODYGUARD):
        return 0.0
    standings = state.districts[place].standings
    loss = standings.worth[standings.rank[colour]] - standings.worth[standings.rank_without[colour]]
    return GUARDING * MOST_PAY * loss


@rule
def best_turn(state: State, colour: int, plan: Array, key: int) -> tuple[float, int]:
    car, values, actions = state.cars[colour], scratch_floats(PLACES), scratch_ints(PLACES)
    survey(state, colour, plan, values, actions)
    next_stop = NEXT_STOP_WITH_TWO_CARS if state.colours > state.players else NEXT_STOP
    lures = scratch_floats(PLACES)
    lures[HARBOUR] = next_stop * values[HARBOUR]
    for place in range(DISTRICTS):
        share = next_stop * (CONTESTED if has_rival_car(state, place) else 1)
        lures[place] = share * max(values[place], 0) + protection(state, colour, place)
    best, chosen = best_drive(state, car, lures, key)
    if not can_stay(state, car):
        return best, chosen
    gain, action = values[car.place], actions[car.place]
    if action == layout.LOAD + car.place * COLOURS:
        # One of our own is worth no more in the car than it will cost to unload again.
        gain -= gangster_price(car.aboard, plan) - gangster_price(car.aboard + 1, plan)
    price = plan[Plan.TURN] + RESTLESSNESS * max(state.stalls[state.seat] - LONG_STAY, 0)
    value = gain - price + protection(state, colour, car.place)
    return (value, action) if gain > 0 and value > best else (best, chosen)


HEURISTIC = replace(v0.HEURISTIC, choose=choosing_by(best_turn), version=1)
