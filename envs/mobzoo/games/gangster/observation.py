"""Gangster as one seat sees it, and all that it doesn't: the order of three piles."""

import numpy as np

from mobzoo.core.chance import forget_order, fork, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import copy, lowest_bit
from mobzoo.games.gangster.districts import claim, highest_level, rank_with
from mobzoo.games.gangster.layout import (
    ColourSight,
    Observation,
    Secrets,
    TableSight,
)
from mobzoo.games.gangster.periods import Shuffle, police_cards
from mobzoo.games.gangster.rules import drives
from mobzoo.games.gangster.standings import casino_mean
from mobzoo.games.gangster.state import (
    ALL_CARDS,
    CARDS,
    CASINO_CARDS,
    COLOURS,
    DISTRICTS,
    DOUBLERS,
    EQUIPMENT_TILES,
    HARBOUR,
    KINDS,
    MOST_PAY,
    MOST_POINTS,
    MOST_POLICE,
    NOTHING,
    ON_DISPLAY,
    POLICE,
    SPACES,
    Phase,
    State,
    colour_after,
    index,
    seat_of,
)

# Tables keep conversions and divisions out of the loops.
_A_FEW = np.array([squash(count, 3) for count in range(EQUIPMENT_TILES + 1)], np.float32)
_HALVES = np.array([0, 0.5, 1], np.float32)
_THIRDS = np.array([count / ON_DISPLAY for count in range(ON_DISPLAY + 1)], np.float32)
_FLAG = np.array([0, 1], np.float32)
_CARDS = np.array(
    [[s >> card & 1 for card in range(CARDS)] for s in range(ALL_CARDS + 1)], np.float32
)
_RIGHT_SLOT = 0.75


@rule
def observe(state: State, seat: int, out: Observation) -> None:
    own = index(state.colour if seat == state.seat else seat)
    observe_table(state, out.table)
    for kind in range(KINDS):
        out.harbour.display[kind] = _THIRDS[index(state.display[kind])]
        out.harbour.stock[kind] = _A_FEW[index(state.in_stock[kind])]
    observe_districts(state, own, out)
    for steps in range(index(state.colours)):
        observe_colour(state, own, colour_after(state, own, steps), out.colours[steps])
        observe_gangs(state, own, steps, out)
    if state.phase == Phase.SPACE:
        observe_spaces(state, own, out)


@rule
def police_left(state: State) -> int:
    return police_cards(state) - (state.drawn - state.doublers)


@rule
def observe_table(state: State, out: TableSight) -> None:
    out.phase[state.phase] = 1
    out.period[state.period] = 1
    out.doublers = state.doublers / DOUBLERS
    if state.doublers == DOUBLERS - 1:
        out.last_doubler = 1 - police_left(state) / (state.deck_size - state.drawn)
    out.police = police_left(state) * (1 / MOST_POLICE)
    out.casino = casino_mean(state) / MOST_POINTS
    for payday in range(state.paydays):
        out.casino_drawn[payday] = state.casino[payday] / MOST_POINTS


@rule
def observe_districts(state: State, own: int, out: Observation) -> None:
    car = state.cars[own]
    allowed, next_door = drives(state, car), state.roads[index(car.place)]
    for place in range(DISTRICTS):
        district, sight = state.districts[place], out.districts[place]
        standings, worth = district.standings, district.standings.worth
        sight.present = _FLAG[int(place != state.closed)]
        sight.doubled = _FLAG[index(district.doubled)]
        sight.room = standings.room
        sight.next_level = standings.next_level
        sight.gamble = standings.gamble
        copy(sight.worth, worth[:COLOURS])
        copy(sight.reach, _CARDS[allowed >> place * CARDS & ALL_CARDS])
        sight.next_door = _FLAG[next_door >> place & 1]
        now = worth[index(standings.rank[own])]
        sight.if_unloaded[0] = worth[index(standings.rank_with_one[own])] - now
        sight.if_unloaded[1] = worth[index(standings.rank_with_two[own])] - now
        sight.if_loaded[0] = worth[index(standings.rank_without[own])] - now
    copy(out.harbour.reach, _CARDS[allowed >> HARBOUR * CARDS & ALL_CARDS])


@rule
def lead(state: State, seat: int) -> int:
    best = 0
    for other in range(COLOURS):  # no score is negative, and an empty seat's is zero
        best = max(best, state.scores[other] * (other != seat))
    return state.scores[seat] - best


@rule
def observe_colour(state: State, own: int, colour: int, out: ColourSight) -> None:
    seat, car = seat_of(state, colour), state.cars[colour]
    out.present = 1
    out.own = _FLAG[int(seat == seat_of(state, own))]
    out.to_act = _FLAG[int(colour == state.colour)]
    out.lead = squash(lead(state, seat), 20)
    out.patience = squash(state.stall_limit - state.stalls[seat], 3)
    out.in_harbour = _FLAG[int(car.place == HARBOUR)]
    out.aboard = _A_FEW[index(car.aboard)]
    for steps in range(COLOURS):
        if steps < state.colours:
            out.trunk[steps] = _HALVES[index(car.trunk[colour_after(state, own, steps)])]
    copy(out.cards, _CARDS[car.cards & ALL_CARDS])
    if car.newer != NOTHING:
        out.equipment[index(car.newer if car.older == NOTHING else car.older)] = _RIGHT_SLOT
        out.equipment[index(car.newer)] = 1


@rule
def observe_gangs(state: State, own: int, steps: int, out: Observation) -> None:
    """One colour's column in every district."""
    colour, forecast = colour_after(state, own, steps), np.float32(0)
    for place in range(DISTRICTS):
        standings, sight = state.districts[place].standings, out.districts[place]
        pay = standings.worth[index(standings.rank[colour])]
        forecast += pay
        sight.pay[steps] = pay
        sight.gangsters[steps] = standings.gangsters[colour]
        sight.level[steps] = standings.level[colour]
        if steps:
            rank = index(standings.rank[own])
            risen = index(rank - (standings.passed_by[colour] >> own & 1))
            sight.if_loaded[steps] = standings.worth[risen] - standings.worth[rank]
    out.colours[steps].forecast = squash(float(forecast) * MOST_PAY, 40)
    if state.cars[colour].place != HARBOUR:
        out.districts[state.cars[colour].place].cars[steps] = 1


@rule
def observe_spaces(state: State, own: int, out: Observation) -> None:
    out.districts[state.aim_district].aimed_at = 1
    out.colours[(state.aim_colour - own) % state.colours].aimed_at = 1
    district = state.districts[state.aim_district]
    standings, gang = district.standings, district.gangs[state.aim_colour]
    out.spaces[highest_level(gang) - 1].highest = 1
    rank, spaces = standings.rank[own], gang
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        rest = gang - (1 << space)
        if state.aim_colour == own:
            after = rank_with(district, own, rest)
        else:
            after = rank - (claim(rest) < claim(district.gangs[own]) < claim(gang))
        out.spaces[space].level = (space + 1) / SPACES
        out.spaces[space].if_loaded = standings.worth[after] - standings.worth[rank]


@rule
def reveal(state: State, out: Secrets) -> None:
    for at in range(state.drawn, state.deck_size):
        out.deck[at - state.drawn] = (state.deck[at] + 1) / (POLICE + 1)
    for at in range(state.paydays, CASINO_CARDS):
        out.casino[at - state.paydays] = state.casino[at] / MOST_POINTS
    for at in range(state.stock_drawn, EQUIPMENT_TILES):
        out.stock[at - state.stock_drawn] = (state.stock[at] + 1) / KINDS


@rule
def redact(state: State, seat: int) -> None:
    forget_order(state.deck, state.drawn, state.deck_size)
    forget_order(state.casino, state.paydays, CASINO_CARDS)
    forget_order(state.stock, state.stock_drawn, EQUIPMENT_TILES)


@rule
def resample(state: State, seat: int, key: int) -> None:
    shuffle(state.deck, state.drawn, state.deck_size, fork(key, Shuffle.WITH_POLICE))
    shuffle(state.casino, state.paydays, CASINO_CARDS, fork(key, Shuffle.CASINO))
    shuffle(state.stock, state.stock_drawn, EQUIPMENT_TILES, fork(key, Shuffle.EQUIPMENT))
