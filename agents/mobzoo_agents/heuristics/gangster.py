"""Gangster by rules of thumb: act where that raises the prospects most, and drive to the next such
place when nothing here is worth a turn. Values are points, summed over the paydays to come.
"""

from collections.abc import Callable

from mobzoo.core.chance import fork, uniform
from mobzoo.core.compiler import Code, rule
from mobzoo.core.layout import squash
from mobzoo.core.masks import nth_legal
from mobzoo.core.memory import count_bits, lowest_bit, scratch_floats, scratch_ints
from mobzoo.core.records import Array
from mobzoo.games.gangster import layout
from mobzoo.games.gangster.districts import claim, highest_space, next_space, room
from mobzoo.games.gangster.equipment import can_take, has
from mobzoo.games.gangster.rules import (
    drives,
    guarded,
    in_range,
    must_drive,
    trunk_room,
)
from mobzoo.games.gangster.state import (
    CARDS,
    COLOURS,
    DISTRICTS,
    DOUBLERS,
    HARBOUR,
    KINDS,
    MOST_PAY,
    NOTHING,
    PERIODS,
    PLACES,
    SPACES,
    Car,
    District,
    Equipment,
    Phase,
    State,
    colour_after,
    index,
    open_districts,
    seat_of,
)
from mobzoo_agents.heuristic import Heuristic

# The weights were fitted by self-play at tables of three to five.
RIVALRY = 1.11  # all rivals' points together, against our own
ENVY = 0.88  # how much more those of a rival who is ahead
UNREST = 0.86  # how fast today's ranks lose their meaning, for each drive left in the period
DOUBT = 3.71  # the larger, the less a lead of one gangster is trusted
SAFETY = 0.59  # how much faster than that a bigger lead becomes safe
GANGSTER_PRICE = 1.21  # when the car is about to run out
SECOND_STEP = 0.24  # the share of a second gangster's gain, one turn later
NEXT_STOP = 0.16  # the share of what waits at the end of a drive
HURRY = 0.1  # the leader wants the game over
# Each of these is multiplied by how much of the game is still to come.
PATIENCE = 0.17  # a turn without driving leaves the clock standing
CAPTIVE = 0.11  # a rival in the trunk
DUMP_VALUE = 2.05
BODYGUARD = 1.92
ENGINE = 0.36
TOMMY_GUN = 0.04
TRUNK = 0.79
BUMPER = 0.03
DOOR = 0.26

_HOPELESS = -1e9
_DITHER = 1e-3  # breaks ties


class Plan(Code):
    """What is worked out once a decision. The stake in each colour's points comes last."""

    HOLDS = 0  # the chance that today's rank is the rank at the next payday
    DOUBLING = 1  # what a district without a doubler can expect its points to be multiplied by
    LATER = 2  # the same, summed over the paydays after the next
    TO_COME = 3  # LATER, and what is left of this period
    DRIVES_LEFT = 4  # in this period, for each colour
    TURN = 5  # the price of a turn without driving
    STAKES = 6


PLAN_SIZE = int(Plan.STAKES) + COLOURS


def choosing_by(
    turn: Callable[[State, int, Array, int], tuple[float, int]],
) -> Callable[[State, Array, int, int], int]:
    """A whole heuristic, from a rule such as `best_turn` that says whether to drive, and where."""

    @rule
    def choose(state: State, mask: Array, style: int, key: int) -> int:
        plan = scratch_floats(PLAN_SIZE)
        size_up(state, plan)
        if state.phase == Phase.SPACE:
            return choose_space(state, plan)
        if state.phase == Phase.BUMP:
            return choose_bump(state, mask, plan)
        if state.phase == Phase.HARBOUR:
            return choose_in_harbour(state, mask)
        best, chosen = _HOPELESS, nth_legal(mask, 0)
        choosing = state.phase == Phase.COLOUR
        for steps in range(0, state.colours if choosing else 1, state.players):
            value, action = turn(state, colour_after(state, state.colour, steps), plan, key)
            if value > best:
                best, chosen = value, layout.PLAY_AS + steps if choosing else action
        return chosen

    return choose


@rule
def size_up(state: State, plan: Array) -> None:
    missing, bare = DOUBLERS - state.doublers, open_districts(state) - state.doublers
    drives_left = CARDS * missing * (state.deck_size - state.drawn + 1) / (bare + 1)
    for colour in range(state.colours):
        drives_left -= (CARDS - count_bits(state.cars[colour].cards)) / 2
    plan[Plan.DRIVES_LEFT] = max(drives_left, 0.5) / state.colours
    plan[Plan.HOLDS] = 1 / (1 + UNREST * plan[Plan.DRIVES_LEFT])
    plan[Plan.DOUBLING] = 1 + missing / bare
    plan[Plan.LATER] = (PERIODS - 1 - state.period) * (1 + DOUBLERS / open_districts(state))
    plan[Plan.TO_COME] = plan[Plan.LATER] + 2 * squash(plan[Plan.DRIVES_LEFT], 1)

    finals = scratch_floats(COLOURS)
    for colour in range(state.colours):
        for place in range(DISTRICTS):
            standings = state.districts[place].standings
            pay = standings.worth[index(standings.rank[colour])] * MOST_PAY
            finals[seat_of(state, colour)] += pay
    strongest = 0.0
    for seat in range(state.players):
        finals[seat] += state.scores[seat]
        strongest = max(strongest, finals[seat] if seat != state.seat else 0)
    for colour in range(state.colours):
        seat = seat_of(state, colour)
        threat = 1 + ENVY * squash(finals[seat] - (finals[state.seat] + strongest) / 2, 15)
        stake = -RIVALRY * threat / (state.players - 1) if state.players > 2 else -1.0
        plan[Plan.STAKES + colour] = 1 if seat == state.seat else stake
    hurry = HURRY * squash(finals[state.seat] - strongest, 15) * (state.period + 1) / PERIODS
    plan[Plan.TURN] = hurry - PATIENCE * plan[Plan.TO_COME]


@rule
def prospect(state: State, district: District, plan: Array, changed: int, spaces: int) -> float:
    """What a district is worth to us, if the colour `changed` held these spaces.

    Part of each colour's pay follows its rank today, and the rest its odds of each rank later.
    """
    claims, odds = scratch_ints(COLOURS), scratch_floats(COLOURS)
    for colour in range(COLOURS):
        claims[colour] = claim(spaces if colour == changed else district.gangs[colour])
    worth, now = district.standings.worth, 2 if district.doubled else plan[Plan.DOUBLING]
    firm = now * plan[Plan.HOLDS]
    loose, total = now + plan[Plan.LATER] - firm, 0.0
    for colour in range(index(state.colours)):
        own, rank = claims[colour], 0
        for place in range(COLOURS):
            odds[place] = place == 0
        for other in range(index(state.colours)):
            if other != colour:
                rank += claims[other] > own
                passes = chance_to_pass(claims[other], own)
                for place in range(COLOURS - 1, 0, -1):
                    odds[place] += passes * (odds[place - 1] - odds[place])
                odds[0] *= 1 - passes
        expected = 0.0
        for place in range(COLOURS):
            expected += odds[place] * worth[place]
        value = (firm * worth[index(rank)] if own else 0) + loose * expected
        total += plan[Plan.STAKES + colour] * value
    return total * (MOST_PAY / 2 if district.doubled else MOST_PAY)


@rule
def chance_to_pass(theirs: int, ours: int) -> float:
    lead = (theirs >> SPACES) - (ours >> SPACES)
    return 0.5 + 0.5 * squash(lead * (1 + SAFETY * abs(lead)), DOUBT)


@rule
def gangster_price(aboard: int, plan: Array) -> float:
    return GANGSTER_PRICE * squash(plan[Plan.DRIVES_LEFT], max(aboard, 1))


@rule
def best_seizure(
    state: State, colour: int, place: int, plan: Array, before: float
) -> tuple[float, int]:
    """The best rival to load from a district, with its value."""
    district, best, chosen = state.districts[place], _HOPELESS, 0
    for steps in range(1, state.colours if trunk_room(state.cars[colour]) > 0 else 0):
        rival = colour_after(state, colour, steps)
        gang = district.gangs[rival]
        if gang and not guarded(state, rival, place):
            value = prospect(state, district, plan, rival, gang - highest_space(gang)) - before
            if value > best:
                best, chosen = value, layout.LOAD + place * COLOURS + steps
    return best + CAPTIVE * plan[Plan.TO_COME], chosen


@rule
def best_delivery(
    state: State, colour: int, place: int, plan: Array, before: float
) -> tuple[float, int]:
    """The best way to unload in a district, or to pick up one of our own, with its value."""
    car, district = state.cars[colour], state.districts[place]
    gang, price = district.gangs[colour], gangster_price(car.aboard, plan)
    best, chosen = _HOPELESS, 0
    if gang:
        best = prospect(state, district, plan, colour, gang & (gang - 1)) - before + price
        chosen = layout.LOAD + place * COLOURS
    first = next_space(district, district.taken)
    if first and car.aboard:
        value = prospect(state, district, plan, colour, gang | first) - before - price
        action = layout.UNLOAD + place * COLOURS
        if min(car.aboard, room(district)) > 1:
            both = first | next_space(district, district.taken | first)
            two = prospect(state, district, plan, colour, gang | both) - before - 2 * price
            if has(car, Equipment.DOOR) and two > value:
                value, action = two, layout.UNLOAD_TWO + place
            elif plan[Plan.DRIVES_LEFT] > 0.5:
                value += SECOND_STEP * max(two - value, 0)
        if value > best:
            best, chosen = value, action
    for steps in range(1, state.colours if first else 0):
        rival = colour_after(state, colour, steps)
        if car.trunk[rival]:
            value = prospect(state, district, plan, rival, district.gangs[rival] | first) - before
            value -= CAPTIVE * plan[Plan.TO_COME]
            if value > best:
                best, chosen = value, layout.UNLOAD + place * COLOURS + steps
    return best, chosen


@rule
def survey(state: State, colour: int, plan: Array, values: Array, actions: Array) -> None:
    """The best thing to do with the car in each place, and its value."""
    seizures, seized = scratch_floats(DISTRICTS), scratch_ints(DISTRICTS)
    for place in range(DISTRICTS):
        district = state.districts[place]
        before = prospect(state, district, plan, colour, district.gangs[colour])
        values[place], actions[place] = best_delivery(state, colour, place, plan, before)
        seizures[place], seized[place] = best_seizure(state, colour, place, plan, before)
    car = state.cars[colour]
    for place in range(DISTRICTS):
        targets = in_range(state, car, place)
        while targets:
            target = lowest_bit(targets)
            targets &= targets - 1
            if seizures[target] > values[place]:
                values[place], actions[place] = seizures[target], seized[target]
    values[HARBOUR] = harbour_value(state, colour) * plan[Plan.TO_COME]


@rule
def best_drive(state: State, car: Car, lures: Array, key: int) -> tuple[float, int]:
    best, chosen, options = _HOPELESS, 0, drives(state, car)
    while options:
        drive = lowest_bit(options)
        options &= options - 1
        value = lures[drive // CARDS] + _DITHER * uniform(fork(key, drive))
        if value > best:
            best, chosen = value, layout.DRIVE + drive
    return best, chosen


@rule
def can_stay(state: State, car: Car) -> bool:
    return car.place != HARBOUR and not must_drive(state, state.seat)


@rule
def best_turn(state: State, colour: int, plan: Array, key: int) -> tuple[float, int]:
    car, values, actions = state.cars[colour], scratch_floats(PLACES), scratch_ints(PLACES)
    survey(state, colour, plan, values, actions)
    lures = scratch_floats(PLACES)
    for place in range(PLACES):
        lures[place] = NEXT_STOP * (values[place] if place == HARBOUR else max(values[place], 0))
    best, chosen = best_drive(state, car, lures, key)
    if can_stay(state, car) and values[car.place] - plan[Plan.TURN] > best:
        return values[car.place] - plan[Plan.TURN], actions[car.place]
    return best, chosen


@rule
def use_of(kind: int) -> float:
    return 0.0 if kind == NOTHING else (BODYGUARD, ENGINE, TOMMY_GUN, TRUNK, BUMPER, DOOR)[kind]


@rule
def best_equipment(state: State, car: Car) -> int:
    chosen = NOTHING
    for kind in range(KINDS):
        if can_take(state, car, kind) and (chosen == NOTHING or use_of(kind) > use_of(chosen)):
            chosen = kind
    return chosen


@rule
def harbour_value(state: State, colour: int) -> float:
    car = state.cars[colour]
    kind = best_equipment(state, car)
    value = 0.0 if kind == NOTHING else use_of(kind) - use_of(car.older)
    for rival in range(state.colours):
        if seat_of(state, rival) != state.seat:
            value += DUMP_VALUE * car.trunk[rival]
    return value


@rule
def choose_in_harbour(state: State, mask: Array) -> int:
    for steps in range(1, state.colours):
        owner = seat_of(state, colour_after(state, state.colour, steps))
        if mask[layout.DUMP + steps] and owner != state.seat:
            return layout.DUMP + steps
    kind = best_equipment(state, state.cars[state.colour])
    return layout.END_TURN if kind == NOTHING else layout.TAKE + kind


@rule
def choose_space(state: State, plan: Array) -> int:
    """Levels only break ties: take a rival's highest and our lowest, unless the other pays."""
    district, colour = state.districts[state.aim_district], state.aim_colour
    gang = district.gangs[colour]
    usual, other = highest_space(gang), gang & -gang
    if colour == state.colour:
        usual, other = other, usual
    value = prospect(state, district, plan, colour, gang - usual)
    better = prospect(state, district, plan, colour, gang - other) > value
    return layout.SPACE + lowest_bit(other if better else usual)


@rule
def temptation(state: State, colour: int, place: int) -> float:
    """What a colour would gain, or keep with its Bodyguard, by having its car in a district."""
    car, standings = state.cars[colour], state.districts[place].standings
    now = standings.worth[standings.rank[colour]]
    gain = standings.worth[standings.rank_with_one[colour]] - now if car.aboard else 0
    loss = now - standings.worth[standings.rank_without[colour]]
    return max(gain, 0) + (loss if has(car, Equipment.BODYGUARD) else 0)


@rule
def choose_bump(state: State, mask: Array, plan: Array) -> int:
    best, chosen, here = 0.0, layout.END_TURN, state.cars[state.colour].place
    for place in range(DISTRICTS):
        for steps in range(1, state.colours):
            action = layout.BUMP + place * layout.RIVALS + steps - 1
            if mask[action]:
                victim = colour_after(state, state.colour, steps)
                change = temptation(state, victim, place) - temptation(state, victim, here)
                if plan[Plan.STAKES + victim] * change > best:
                    best, chosen = plan[Plan.STAKES + victim] * change, action
    return chosen


HEURISTIC = Heuristic(
    "gangster-v0",
    choosing_by(best_turn),
    outlook="mobzoo_agents.heuristics.outlooks.gangster:OUTLOOK",
)
