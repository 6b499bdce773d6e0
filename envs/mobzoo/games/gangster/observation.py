"""Gangster as one seat sees it, and all that it doesn't: the order of three piles."""

import numpy as np

from mobzoo.core.chance import forget_order, fork, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, lowest_bit
from mobzoo.core.state import seat_after
from mobzoo.games.gangster.districts import casino_mean, claim, highest_level, rank_with, room
from mobzoo.games.gangster.layout import (
    ColourSight,
    DistrictSight,
    Observation,
    Secrets,
    TableSight,
)
from mobzoo.games.gangster.periods import Shuffle, police_cards
from mobzoo.games.gangster.rules import destinations
from mobzoo.games.gangster.state import (
    CARDS,
    CASINO_CARDS,
    COLOURS,
    DISTRICTS,
    DOUBLERS,
    EQUIPMENT_TILES,
    HARBOUR,
    KINDS,
    MOST_POINTS,
    MOST_POLICE,
    NOTHING,
    ON_DISPLAY,
    POLICE,
    QUESTION_MARK,
    SPACES,
    District,
    Phase,
    State,
    colour_after,
    roads,
    seat_of,
)

# Single precision and tables keep conversions and divisions out of the loops.
_A_POINT = np.float32(1 / (2 * MOST_POINTS))
_A_LEVEL = np.float32(1 / (SPACES + 1))
_GANGSTERS = np.array([squash(count, 2) for count in range(SPACES + 1)], np.float32)
_A_FEW = np.array([squash(count, 3) for count in range(EQUIPMENT_TILES + 1)], np.float32)
_OF_SPACES = np.array([count / SPACES for count in range(SPACES + 1)], np.float32)
_FLAG = np.array([0, 1], np.float32)
_RIGHT_SLOT = 0.75


@rule
def observe(state: State, seat: int, out: Observation) -> None:
    own = state.colour if seat == state.seat else seat
    observe_table(state, out.table)
    for kind in range(KINDS):
        out.harbour.display[kind] = state.display[kind] * (1 / ON_DISPLAY)
        out.harbour.stock[kind] = _A_FEW[state.in_stock[kind]]
    for place in range(DISTRICTS):
        observe_district(state.districts[place], own, out.districts[place])
    observe_routes(state, own, out)
    for steps in range(state.colours):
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
def observe_district(district: District, own: int, out: DistrictSight) -> None:
    standings, gamble = district.standings, 0
    out.present = _FLAG[int(district.tile.spaces > 0)]
    out.doubled = _FLAG[district.doubled]
    out.room = _OF_SPACES[room(district)]
    out.next_level = _OF_SPACES[standings.next_level]
    for rank in range(COLOURS):
        out.worth[rank] = standings.worth[rank] * _A_POINT
        gamble += gamble + (district.tile.points[rank] == QUESTION_MARK)
    out.gamble = gamble / (1 << COLOURS)
    now = standings.worth[standings.rank[own]]
    out.if_unloaded[0] = (standings.worth[standings.rank_with_one[own]] - now) * _A_POINT
    out.if_unloaded[1] = (standings.worth[standings.rank_with_two[own]] - now) * _A_POINT
    out.if_loaded[0] = (standings.worth[standings.rank_without[own]] - now) * _A_POINT


@rule
def observe_routes(state: State, own: int, out: Observation) -> None:
    car = state.cars[own]
    for card in range(1, CARDS + 1):
        places = destinations(state, car, card)
        out.harbour.reach[card - 1] = _FLAG[places >> HARBOUR]
        for place in range(DISTRICTS):
            out.districts[place].reach[card - 1] = _FLAG[places >> place & 1]
    places = roads(state, car.place)
    for place in range(DISTRICTS):
        out.districts[place].next_door = _FLAG[places >> place & 1]


@rule
def lead(state: State, seat: int) -> int:
    best = 0
    for steps in range(1, state.players):
        best = max(best, state.scores[seat_after(state, seat, steps)])
    return state.scores[seat] - best


@rule
def observe_colour(state: State, own: int, colour: int, out: ColourSight) -> None:
    seat, car = seat_of(state, colour), state.cars[colour]
    out.present = 1
    out.own = seat == seat_of(state, own)
    out.to_act = colour == state.colour
    out.lead = squash(lead(state, seat), 20)
    out.patience = squash(state.stall_limit - state.stalls[seat], 3)
    out.in_harbour = car.place == HARBOUR
    out.aimed_at = (state.phase == Phase.SPACE) & (colour == state.aim_colour)
    out.aboard = _A_FEW[car.aboard]
    for steps in range(state.colours):
        out.trunk[steps] = car.trunk[colour_after(state, own, steps)] / 2
    for card in range(CARDS):
        out.cards[card] = _FLAG[car.cards >> card & 1]
    out.equipment[car.newer if car.older == NOTHING else car.older] = _RIGHT_SLOT
    out.equipment[car.newer] = 1


@rule
def observe_gangs(state: State, own: int, steps: int, out: Observation) -> None:
    """One colour's column in every district."""
    colour, forecast = colour_after(state, own, steps), np.float32(0)
    for place in range(DISTRICTS):
        district, sight = state.districts[place], out.districts[place]
        standings = district.standings
        pay = standings.worth[standings.rank[colour]]
        forecast += pay
        sight.pay[steps] = pay * _A_POINT
        sight.gangsters[steps] = _GANGSTERS[count_bits(district.gangs[colour])]
        sight.level[steps] = standings.level[colour] * _A_LEVEL
        if steps:
            rank = standings.rank[own]
            risen = rank - (standings.passed_by[colour] >> own & 1)
            sight.if_loaded[steps] = (standings.worth[risen] - standings.worth[rank]) * _A_POINT
    out.colours[steps].forecast = squash(float(forecast), 40)
    if state.cars[colour].place != HARBOUR:
        out.districts[state.cars[colour].place].cars[steps] = 1


@rule
def observe_spaces(state: State, own: int, out: Observation) -> None:
    out.districts[state.aim_district].aimed_at = 1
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
        out.spaces[space].level = _OF_SPACES[space + 1]
        out.spaces[space].if_loaded = (standings.worth[after] - standings.worth[rank]) * _A_POINT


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
