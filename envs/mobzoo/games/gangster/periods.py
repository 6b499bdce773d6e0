"""The game's clock: set-up, the doublers that end a period, and the paydays."""

from mobzoo.core.chance import luck, shuffle
from mobzoo.core.compiler import Code, rule
from mobzoo.core.events import emit
from mobzoo.core.memory import copy, scratch_ints
from mobzoo.core.state import NOBODY
from mobzoo.games.gangster.districts import pay, put, rank_with
from mobzoo.games.gangster.equipment import draw_equipment, equip, fill_display
from mobzoo.games.gangster.events import Event
from mobzoo.games.gangster.standings import appraise, rank_colours
from mobzoo.games.gangster.state import (
    ALL_CARDS,
    CASINO_CARDS,
    COLOURS,
    DISTRICTS,
    DOUBLERS,
    EQUIPMENT_TILES,
    MOST_POLICE,
    NEW_GANGSTERS,
    NOTHING,
    PERIODS,
    POLICE,
    TILES,
    State,
    seat_of,
)


class Shuffle(Code):
    TILES = 0
    CASINO = 1
    EQUIPMENT = 2
    FIRST_GANGSTERS = 3
    FIRST_DOUBLER = 4
    WITH_POLICE = 5


@rule
def set_up(state: State) -> None:
    shuffle(state.casino, 0, CASINO_CARDS, luck(state, Shuffle.CASINO))
    lay_tiles(state)
    shuffle(state.stock, 0, EQUIPMENT_TILES, luck(state, Shuffle.EQUIPMENT))
    gather_district_cards(state, luck(state, Shuffle.FIRST_GANGSTERS))
    for colour in range(state.colours):
        seat, car = seat_of(state, colour), state.cars[colour]
        car.cards = ALL_CARDS
        car.newer = car.older = NOTHING
        equip(state, colour, draw_equipment(state))
        car.place = state.deck[state.drawn]
        emit(state, Event.PARK, seat, colour, car.place)
        for _ in range(2):
            place = draw_card(state)
            car.aboard -= 1  # two of the first period's gangsters
            level = put(state.districts[place], colour)
            rank_colours(state.districts[place])
            emit(state, Event.UNLOAD, seat, colour, colour, place, level)
    fill_display(state)  # last, as it may use up a stock that is nearly all of one kind
    begin_period(state)


@rule
def lay_tiles(state: State) -> None:
    pile = scratch_ints(TILES)
    for number in range(TILES):
        pile[number] = number
    shuffle(pile, 0, TILES, luck(state, Shuffle.TILES))
    for place in range(DISTRICTS):
        district = state.districts[place]
        if place != state.closed:
            district.tile_number = pile[place]
            copy(district.tile, state.tiles[pile[place]])
            emit(state, Event.TILE, NOBODY, place, pile[place])
        rank_colours(district)


@rule
def gather_district_cards(state: State, key: int) -> None:
    state.drawn = state.deck_size = 0
    for place in range(DISTRICTS):
        if place != state.closed:
            add_card(state, place)
    shuffle(state.deck, 0, state.deck_size, key)


@rule
def add_card(state: State, card: int) -> None:
    state.deck[state.deck_size] = card
    state.deck_size += 1


@rule
def draw_card(state: State) -> int:
    state.drawn += 1
    return state.deck[state.drawn - 1]


@rule
def police_cards(state: State) -> int:
    return MOST_POLICE if state.colours == COLOURS else MOST_POLICE - 1


@rule
def begin_period(state: State) -> None:
    emit(state, Event.PERIOD, NOBODY, state.period, NEW_GANGSTERS[state.period])
    for colour in range(state.colours):
        state.cars[colour].aboard += NEW_GANGSTERS[state.period]
    state.doublers = 0
    for place in range(DISTRICTS):
        state.districts[place].doubled = 0
        appraise(state, state.districts[place])
    gather_district_cards(state, luck(state, Shuffle.FIRST_DOUBLER, state.period))
    place_doubler(state, draw_card(state))
    for _ in range(police_cards(state)):
        add_card(state, POLICE)
    key = luck(state, Shuffle.WITH_POLICE, state.period)
    shuffle(state.deck, state.drawn, state.deck_size, key)


@rule
def place_doubler(state: State, place: int) -> None:
    state.districts[place].doubled = 1
    state.doublers += 1
    appraise(state, state.districts[place])
    emit(state, Event.DOUBLER, NOBODY, place, state.doublers)


@rule
def turn_district_card(state: State) -> None:
    card = draw_card(state)
    if card == POLICE:
        emit(state, Event.POLICE, NOBODY)
        return
    place_doubler(state, card)
    if state.doublers == DOUBLERS:
        payday(state)


@rule
def payday(state: State) -> None:
    casino = state.casino[state.paydays]
    state.paydays += 1
    emit(state, Event.PAYDAY, state.seat, state.period, casino)
    for place in range(DISTRICTS):
        district = state.districts[place]
        for colour in range(state.colours):
            if district.gangs[colour]:
                seat = seat_of(state, colour)
                rank = rank_with(district, colour, district.gangs[colour])
                points = int(pay(district, rank, casino))
                state.scores[seat] += points
                emit(state, Event.PAY, seat, colour, place, rank, points)
    if state.paydays == PERIODS:
        state.over = 1
    else:
        state.period += 1
        begin_period(state)
