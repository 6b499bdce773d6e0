"""The rules of a turn in Gangster: drive, load or unload."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import count_bits, lowest_bit, spread_bits
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.gangster.districts import put, remove, room
from mobzoo.games.gangster.equipment import can_take, has, take_equipment
from mobzoo.games.gangster.events import Event
from mobzoo.games.gangster.layout import (
    BUMP,
    DRIVE,
    DUMP,
    END_TURN,
    LOAD,
    PLAY_AS,
    RIVALS,
    SPACE,
    TAKE,
    UNLOAD,
    UNLOAD_TWO,
)
from mobzoo.games.gangster.periods import set_up, turn_district_card
from mobzoo.games.gangster.standings import rank_colours
from mobzoo.games.gangster.state import (
    ALL_CARDS,
    CARDS,
    COLOURS,
    HARBOUR,
    KINDS,
    PLACES,
    SPACES,
    Car,
    Equipment,
    Phase,
    State,
    colour_after,
    drive_bit,
    index,
)

_TO_EVERY_PLACE = sum(drive_bit(place, 1) for place in range(PLACES))


@rule
def reset(state: State) -> None:
    set_up(state)
    begin_turn(state, 0)


@rule
def begin_turn(state: State, seat: int) -> None:
    state.seat = state.colour = seat
    state.phase = Phase.COLOUR if state.colours > state.players else Phase.TURN


@rule
def end_turn(state: State) -> None:
    car = state.cars[state.colour]
    if car.cards == 0:
        car.cards = ALL_CARDS
        emit(state, Event.REFRESH, state.seat, state.colour)
        turn_district_card(state)
    begin_turn(state, seat_after(state, state.seat))


@rule
def drives(state: State, car: Car) -> int:
    """The set of drives that a car's face-up movement cards allow."""
    with_engine = int(has(car, Equipment.ENGINE))
    return state.drives[index(car.place), with_engine] & car.cards * _TO_EVERY_PLACE


@rule
def districts_next_to(state: State, place: int) -> int:
    return state.roads[place] & ~(1 << HARBOUR)


@rule
def trunk_room(car: Car) -> int:
    """Negative for a car that has lost the Trunk with two gangsters inside."""
    inside = 0
    for colour in range(COLOURS):
        inside += car.trunk[colour]
    return (2 if has(car, Equipment.TRUNK) else 1) - inside


@rule
def guarded(state: State, colour: int, place: int) -> bool:
    car = state.cars[colour]
    return (car.place == place) & has(car, Equipment.BODYGUARD)


@rule
def in_range(state: State, car: Car, place: int) -> int:
    """The districts from which a car in the district `place` can load rivals."""
    return 1 << place | (districts_next_to(state, place) if has(car, Equipment.TOMMY_GUN) else 0)


@rule
def must_drive(state: State, seat: int) -> bool:
    return state.stalls[seat] >= state.stall_limit


@rule
def legal(state: State, mask: Array) -> None:
    car = state.cars[state.colour]
    if state.phase == Phase.TURN:
        allow_driving(state, car, mask)
        if car.place != HARBOUR and not must_drive(state, state.seat):
            allow_unloading(state, car, mask)
            allow_loading(state, car, mask)
    elif state.phase == Phase.COLOUR:
        mask[PLAY_AS] = mask[PLAY_AS + state.players] = 1
    elif state.phase == Phase.SPACE:
        gang = state.districts[state.aim_district].gangs[state.aim_colour]
        for first in range(0, SPACES, 8):
            spread_bits(mask, SPACE + first, gang >> first)
    elif state.phase == Phase.BUMP:
        allow_bumping(state, car, mask)
    else:
        allow_harbour(state, car, mask)


@rule
def allow_driving(state: State, car: Car, mask: Array) -> None:
    """This comes first: it also blanks a few actions after the harbour's."""
    allowed = drives(state, car)
    for first in range(0, PLACES * CARDS, 8):
        spread_bits(mask, DRIVE + first, allowed >> first)


@rule
def allow_unloading(state: State, car: Car, mask: Array) -> None:
    free = room(state.districts[car.place])
    if free == 0:
        return
    first = UNLOAD + car.place * COLOURS
    mask[first] = car.aboard > 0
    mask[UNLOAD_TWO + car.place] = has(car, Equipment.DOOR) & (min(car.aboard, free) > 1)
    for steps in range(1, state.colours):
        mask[first + steps] = car.trunk[colour_after(state, state.colour, steps)] > 0


@rule
def allow_loading(state: State, car: Car, mask: Array) -> None:
    mask[LOAD + car.place * COLOURS] = state.districts[car.place].gangs[state.colour] != 0
    places = in_range(state, car, car.place) if trunk_room(car) > 0 else 0
    while places:
        place = lowest_bit(places)
        places &= places - 1
        for steps in range(1, state.colours):
            rival = colour_after(state, state.colour, steps)
            there = state.districts[place].gangs[rival] != 0
            mask[LOAD + place * COLOURS + steps] = there & (not guarded(state, rival, place))


@rule
def allow_bumping(state: State, car: Car, mask: Array) -> None:
    mask[END_TURN] = 1
    places = districts_next_to(state, car.place)
    while places:
        place = lowest_bit(places)
        places &= places - 1
        for steps in range(1, state.colours):
            other = state.cars[colour_after(state, state.colour, steps)]
            mask[BUMP + place * RIVALS + steps - 1] = other.place == car.place


@rule
def allow_harbour(state: State, car: Car, mask: Array) -> None:
    for steps in range(1, state.colours):
        mask[DUMP + steps] = car.trunk[colour_after(state, state.colour, steps)] > 0
    mask[END_TURN] = 1
    for kind in range(KINDS):
        if can_take(state, car, kind):
            mask[TAKE + kind] = 1
            mask[END_TURN] = 0


@rule
def mask_is_open(state: State) -> bool:
    return True


@rule
def apply(state: State, action: int) -> None:
    if play(state, action):
        end_turn(state)


@rule
def play(state: State, action: int) -> bool:
    """Carry out an action, and say whether that finishes the turn."""
    if action < UNLOAD:
        return drive(state, (action - DRIVE) % CARDS + 1, (action - DRIVE) // CARDS)
    if action < SPACE:
        state.stalls[state.seat] += 1
    if action < UNLOAD_TWO:
        unload(state, colour_after(state, state.colour, (action - UNLOAD) % COLOURS))
    elif action < LOAD:
        for _ in range(2):
            unload(state, state.colour)
    elif action < SPACE:
        owner = colour_after(state, state.colour, (action - LOAD) % COLOURS)
        return aim(state, owner, (action - LOAD) // COLOURS)
    elif action < BUMP:
        load(state, state.aim_colour, state.aim_district, action - SPACE + 1)
        state.aim_colour = state.aim_district = 0
    elif action < DUMP:
        victim = colour_after(state, state.colour, (action - BUMP) % RIVALS + 1)
        bump(state, victim, (action - BUMP) // RIVALS)
    elif action < TAKE:
        dump(state, colour_after(state, state.colour, action - DUMP))
        return False
    elif action < PLAY_AS:
        take_equipment(state, action - TAKE)
    elif action < END_TURN:
        state.colour = colour_after(state, state.colour, action - PLAY_AS)
        state.phase = Phase.TURN
        emit(state, Event.PLAY_AS, state.seat, state.colour)
        return False
    else:
        emit(state, Event.END_TURN, state.seat, state.colour)
    return True


@rule
def drive(state: State, card: int, place: int) -> bool:
    car = state.cars[state.colour]
    car.cards &= ~(1 << (card - 1))
    car.place = place
    state.stalls[state.seat] = 0
    emit(state, Event.DRIVE, state.seat, state.colour, card, place)
    if place == HARBOUR:
        state.phase = Phase.HARBOUR
    elif has(car, Equipment.BUMPER) and cars_in(state, place) > 1:
        state.phase = Phase.BUMP
    return state.phase == Phase.TURN


@rule
def cars_in(state: State, place: int) -> int:
    cars = 0
    for colour in range(state.colours):
        cars += state.cars[colour].place == place
    return cars


@rule
def unload(state: State, owner: int) -> None:
    car = state.cars[state.colour]
    if owner == state.colour:
        car.aboard -= 1
    else:
        car.trunk[owner] -= 1
    level = put(state.districts[car.place], owner)
    rank_colours(state.districts[car.place])
    emit(state, Event.UNLOAD, state.seat, state.colour, owner, car.place, level)


@rule
def aim(state: State, owner: int, place: int) -> bool:
    """Load the owner's only gangster in a district, or ask which of several."""
    gang = state.districts[place].gangs[owner]
    if count_bits(gang) == 1:
        load(state, owner, place, lowest_bit(gang) + 1)
        return True
    state.phase, state.aim_colour, state.aim_district = Phase.SPACE, owner, place
    emit(state, Event.AIM, state.seat, state.colour, owner, place)
    return False


@rule
def load(state: State, owner: int, place: int, level: int) -> None:
    car = state.cars[state.colour]
    remove(state.districts[place], owner, level)
    rank_colours(state.districts[place])
    if owner == state.colour:
        car.aboard += 1
    else:
        car.trunk[owner] += 1
    emit(state, Event.LOAD, state.seat, state.colour, owner, place, level)


@rule
def bump(state: State, victim: int, place: int) -> None:
    state.cars[victim].place = place
    emit(state, Event.BUMP, state.seat, state.colour, victim, place)


@rule
def dump(state: State, owner: int) -> None:
    state.cars[state.colour].trunk[owner] -= 1
    state.cars[owner].dumped += 1
    emit(state, Event.DUMP, state.seat, state.colour, owner)


@rule
def score(state: State, seat: int) -> int:
    return state.scores[seat]


@rule
def won(state: State, seat: int) -> bool:
    for other in range(state.players):
        if state.scores[other] > state.scores[seat]:
            return False
    return True
