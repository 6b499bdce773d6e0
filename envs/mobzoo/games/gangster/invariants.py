"""What holds in every Gangster record, true or resampled. Only tests run this."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits
from mobzoo.games.gangster.districts import highest_space, next_space, rank_with
from mobzoo.games.gangster.periods import police_cards
from mobzoo.games.gangster.rules import trunk_room
from mobzoo.games.gangster.state import (
    COLOURS,
    DISTRICTS,
    DOUBLERS,
    EQUIPMENT_TILES,
    HARBOUR,
    KINDS,
    NEW_GANGSTERS,
    NOTHING,
    ON_DISPLAY,
    POLICE,
    District,
    Phase,
    State,
    seat_of,
)


@rule
def check(state: State) -> None:
    assert seat_of(state, state.colour) == state.seat, "a seat plays another's colour"
    for colour in range(state.colours):
        check_colour(state, colour)
    for place in range(DISTRICTS):
        check_tile(state.districts[place])
    check_district_cards(state)
    check_equipment(state)


@rule
def check_colour(state: State, colour: int) -> None:
    car = state.cars[colour]
    gangsters = car.aboard + car.dumped
    for place in range(DISTRICTS):
        gangsters += count_bits(state.districts[place].gangs[colour])
    for other in range(state.colours):
        assert state.cars[other].trunk[colour] >= 0, "a trunk holds less than nobody"
        gangsters += state.cars[other].trunk[colour]
    for period in range(state.period + 1):
        gangsters -= NEW_GANGSTERS[period]
    assert gangsters == 0, "gangsters are not conserved"
    assert car.aboard >= 0, "a car holds less than nobody"
    assert car.trunk[colour] == 0, "a gangster is in its own colour's trunk"
    assert trunk_room(car) >= -1, "a trunk is overfull"
    assert 0 <= car.place <= HARBOUR, "a car is off the map"
    assert car.place != state.closed, "a car is in the closed district"
    assert car.newer != NOTHING, "the left slot is empty"
    assert car.newer != car.older, "a car has one kind of equipment twice"
    arriving = colour == state.colour and state.phase >= Phase.BUMP
    assert car.cards != 0 or arriving, "spent movement cards were not turned up"
    assert state.stalls[seat_of(state, colour)] <= state.stall_limit, "a seat stalls too long"


@rule
def check_tile(district: District) -> None:
    taken, standings = 0, district.standings
    for colour in range(COLOURS):
        gang = district.gangs[colour]
        assert taken & gang == 0, "two gangsters share a space"
        taken |= gang
        more, fewer = gang | next_space(district, district.taken), gang - highest_space(gang)
        assert standings.rank[colour] == rank_with(district, colour, gang), "a stale rank"
        assert standings.rank_with_one[colour] == rank_with(district, colour, more), "a stale rank"
        assert standings.rank_without[colour] == rank_with(district, colour, fewer), "a stale rank"
    assert taken == district.taken, "a space is taken by nobody"
    assert taken >> district.tile.spaces == 0, "a gangster is off the tile"


@rule
def check_district_cards(state: State) -> None:
    cards = discarded = police = 0
    for at in range(state.deck_size):
        if state.deck[at] == POLICE:
            police += 1
        else:
            assert cards >> state.deck[at] & 1 == 0, "a district card is there twice"
            cards |= 1 << state.deck[at]
            discarded |= (at < state.drawn) << state.deck[at]
    assert police == police_cards(state), "the police cards are not all there"
    for place in range(DISTRICTS):
        assert cards >> place & 1 == (place != state.closed), "the wrong district cards"
        assert discarded >> place & 1 == state.districts[place].doubled, "a doubler without a card"
    assert state.doublers == count_bits(discarded), "the doublers are miscounted"
    assert state.doublers < DOUBLERS or state.over, "a payday was missed"


@rule
def check_equipment(state: State) -> None:
    shown = 0
    for kind in range(KINDS):
        left = 0
        for at in range(state.stock_drawn, EQUIPMENT_TILES):
            left += state.stock[at] == kind
        assert left == state.in_stock[kind], "the stock is miscounted"
        shown += state.display[kind]
        if state.stock_drawn < EQUIPMENT_TILES:
            assert state.display[kind] < ON_DISPLAY, "three alike stayed on display"
    assert shown <= ON_DISPLAY, "too much equipment is on display"
    assert shown == ON_DISPLAY or state.stock_drawn == EQUIPMENT_TILES, "the display has a hole"
