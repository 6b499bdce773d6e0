"""What the lasting things are worth, in $G: stills, trucks and influence."""

import math

from mobzoo.core.compiler import Code, rule
from mobzoo.core.memory import scratch_floats, scratch_ints
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.state import (
    FORTUNE,
    MARKERS,
    O_MALLEYS,
    SEATS,
    SPEAKEASIES,
    Phase,
    State,
)

A_DIE = 3.5
A_CRATE = 1.8  # what one more shipped crate tends to fetch
WAIT_A_MARKER = 0.7  # rounds until somebody adds a marker that a speakeasy lacks
ROOM_TO_GROW = 2.0  # crates that a mob will soon add to its production and to its trucks
LIKELY_TO_OPEN = tuple(0.85**missing for missing in range(MARKERS + 1))


class Style(Code):
    HONEST = 0
    RAT = 1
    LONER = 2


@rule
def rounds_left(state: State) -> float:
    """Sales still to come, fewer if somebody is close to a fortune."""
    richest = 0
    for seat in range(state.players):
        richest = max(richest, state.mobs[seat].money)
    pace = 8 + richest / 5
    return min(state.rounds - state.round + 1.0, max(1.0, (FORTUNE - richest) / pace + 0.5))


@rule
def rivalry(state: State, seat: int, other: int) -> float:
    """How much a rival's dollar hurts: more if it is ahead."""
    ahead = state.mobs[other].money - state.mobs[seat].money
    return (1 + 0.9 * ahead / (abs(ahead) + 12)) / (state.players - 1)


@rule
def weight(state: State, seat: int, other: int) -> float:
    """What a dollar for `other` is worth to `seat`."""
    return 1.0 if other == seat else -rivalry(state, seat, other)


@rule
def production(state: State, seat: int) -> float:
    mob = state.mobs[seat]
    return A_DIE * (state.stills[seat].dice + mob.remote_dice + mob.spare_dice)


@rule
def shipped(made: float, room: float) -> float:
    """The mean of the lesser of a dice roll and the room for it."""
    return (made + room - math.sqrt((made - room) * (made - room) + 1.5 * made)) / 2


@rule
def growth_worth(state: State, seat: int, more_made: float, more_room: float) -> float:
    """A round's worth of more production or more room, allowing for the other to catch up."""
    made, room = production(state, seat), float(state.mobs[seat].fleet)
    growth = min(ROOM_TO_GROW, rounds_left(state) / 3)
    made, room = (made, room + 2 * growth) if more_made else (made + growth, room)
    return A_CRATE * (shipped(max(made + more_made, 0.0), room + more_room) - shipped(made, room))


@rule
def die_worth(state: State, seat: int, dice: int) -> float:
    rounds = rounds_left(state) - (state.phase > Phase.WINDOW_BEFORE_PRODUCTION)
    return rounds * growth_worth(state, seat, dice * A_DIE, 0.0)


@rule
def truck_worth(state: State, seat: int, size: int, count: int = 1) -> float:
    """Of gaining a truck, or with a count of -1 of losing one."""
    rounds = rounds_left(state) - (state.phase >= Phase.LOADING)
    graft = 0 if state.union_boss == seat else state.grafts[size]
    gain = rounds * growth_worth(state, seat, 0.0, count * state.capacities[size])
    return gain - count * graft * (rounds_left(state) - 1)


@rule
def survey(state: State, seat: int, supplies: Array, weights: Array) -> None:
    for other in range(state.players):
        supplies[other] = shipped(production(state, other) + 1, state.mobs[other].fleet + 1.0)
        weights[other] = weight(state, seat, other)


@rule
def stakes_worth(
    state: State, place: int, markers: Array, supplies: Array, weights: Array, rounds: float
) -> float:
    """What these markers at a speakeasy bring in the rounds left, weighed seat by seat."""
    bar = state.speakeasies[place]
    total, most, level, present, offered = 0, 0, 0, 0, 0.0
    for other in range(state.players):
        total += markers[other]
        present += markers[other] > 0
        level = 1 if markers[other] > most else level + (markers[other] == most)
        most = max(most, markers[other])
        offered += supplies[other] * (0.9 if markers[other] else 0.3)
    missing = max(bar.shaded - total, 0)
    rounds = (rounds - WAIT_A_MARKER * missing) * LIKELY_TO_OPEN[missing]
    if total == 0 or rounds <= 0:
        return 0.0
    demand = bar.dice * (A_DIE + bar.improvements) * 0.9
    premium = bar.price - state.speakeasies[O_MALLEYS].price
    worth = 0.0
    for other in range(state.players):
        if markers[other]:
            first = 1 / level if markers[other] == most else 0.0
            fair_share = min(supplies[other], demand / max(present, 2))
            sold = first * min(supplies[other], demand) + (1 - first) * 0.8 * fair_share
            # Control is all or nothing today, and follows the share of markers in the long run.
            control = first * (2 * markers[other] >= total)
            share = markers[other] / max(total + 1, bar.shaded + 1)
            grip = 0.4 * control * (1 - missing / bar.shaded) + share * share + 0.2 * share
            income = premium * sold * 0.7 + bar.margin * min(demand, offered) * grip
            worth += weights[other] * income
    return rounds * worth


@rule
def markers_worth(
    state: State, seat: int, place: int, gainer: int, gained: int, loser: int = NOBODY
) -> float:
    """What it is worth to `seat` that `gainer` has more markers there, and `loser` one fewer."""
    markers, supplies, weights = scratch_ints(SEATS), scratch_floats(SEATS), scratch_floats(SEATS)
    survey(state, seat, supplies, weights)
    for other in range(state.players):
        markers[other] = state.speakeasies[place].markers[other]
    before = stakes_worth(state, place, markers, supplies, weights, rounds_left(state))
    markers[gainer] += gained
    if loser != NOBODY:
        markers[loser] -= 1
    return stakes_worth(state, place, markers, supplies, weights, rounds_left(state)) - before


@rule
def rate_placements(state: State, seat: int, held: int, out: Array) -> None:
    """The worth of a marker at each speakeasy, as the first of however many of `held` do best."""
    markers, supplies, weights = scratch_ints(SEATS), scratch_floats(SEATS), scratch_floats(SEATS)
    survey(state, seat, supplies, weights)
    rounds = rounds_left(state)
    for place in range(O_MALLEYS + 1, state.speakeasy_count):
        bar = state.speakeasies[place]
        for other in range(state.players):
            markers[other] = bar.markers[other]
        before = stakes_worth(state, place, markers, supplies, weights, rounds)
        for count in range(1, min(held, bar.circles - bar.total, 4) + 1):
            markers[seat] += 1
            gain = (stakes_worth(state, place, markers, supplies, weights, rounds) - before) / count
            out[place] = gain if count == 1 else max(out[place], gain)


@rule
def influence_worth(state: State, seat: int, count: int) -> float:
    worths, best = scratch_floats(SPEAKEASIES), 0.0
    rate_placements(state, seat, count + state.mobs[seat].markers, worths)
    for place in range(SPEAKEASIES):
        best = max(best, worths[place])
    return min(count, state.mobs[seat].supply) * best


@rule
def demand_worth(state: State, seat: int, place: int) -> float:
    """What one more crate of demand there brings `seat` in a round."""
    bar = state.speakeasies[place]
    if bar.total == 0:
        return 0.0
    premium, worth = bar.price - state.speakeasies[O_MALLEYS].price, 0.0
    for other in range(state.players):
        income = premium * bar.markers[other] / bar.total
        worth += weight(state, seat, other) * (income + bar.margin * (bar.boss == other) * 0.8)
    return 0.5 * worth * min(1.0, bar.total / bar.shaded)


@rule
def improvement_worth(state: State, seat: int, place: int) -> float:
    return rounds_left(state) * state.speakeasies[place].dice * demand_worth(state, seat, place)
