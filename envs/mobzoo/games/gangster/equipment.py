"""Special equipment: the harbour's display, and a car's two slots."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.state import NOBODY
from mobzoo.games.gangster.events import Event
from mobzoo.games.gangster.state import (
    EQUIPMENT_TILES,
    KINDS,
    NOTHING,
    ON_DISPLAY,
    Car,
    State,
    seat_of,
)


@rule
def has(car: Car, kind: int) -> bool:
    return (car.newer == kind) | (car.older == kind)


@rule
def draw_equipment(state: State) -> int:
    kind = state.stock[state.stock_drawn]
    state.stock_drawn += 1
    state.in_stock[kind] -= 1
    return kind


@rule
def fill_display(state: State) -> None:
    """Show three tiles while the stock lasts. Three alike leave the game, if more can come."""
    shown = 0
    for kind in range(KINDS):
        shown += state.display[kind]
    while shown < ON_DISPLAY and state.stock_drawn < EQUIPMENT_TILES:
        kind = draw_equipment(state)
        state.display[kind] += 1
        shown += 1
        emit(state, Event.DISPLAY, NOBODY, kind)
        if state.display[kind] == ON_DISPLAY and state.stock_drawn < EQUIPMENT_TILES:
            state.display[kind] = shown = 0
            emit(state, Event.CLEAR_DISPLAY, NOBODY, kind)


@rule
def can_take(state: State, car: Car, kind: int) -> bool:
    return state.display[kind] > 0 and not has(car, kind)


@rule
def equip(state: State, colour: int, kind: int) -> None:
    """The new tile enters on the left, and pushes the one on the right out of the game."""
    car = state.cars[colour]
    emit(state, Event.EQUIP, seat_of(state, colour), colour, kind)
    if car.older != NOTHING:
        emit(state, Event.SCRAP, seat_of(state, colour), colour, car.older)
    car.older = car.newer
    car.newer = kind


@rule
def take_equipment(state: State, kind: int) -> None:
    state.display[kind] -= 1
    equip(state, state.colour, kind)
    fill_display(state)
