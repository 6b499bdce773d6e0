"""The Reception: tidying up for the next month."""

from mobzoo.core.compiler import rule
from mobzoo.games.nostra_city.cards import BILL_KINDS, NO_CARD, UNDERBOSS
from mobzoo.games.nostra_city.history import note_count
from mobzoo.games.nostra_city.promises import close_month
from mobzoo.games.nostra_city.state import FEBRUARY, MARCH, SPACES, State
from mobzoo.games.nostra_city.table import (
    discard_bill,
    draw_street_card,
    is_investigation,
    remove_from_game,
    reshuffle_bills,
    set_space,
)
from mobzoo.games.nostra_city.verdict import count_the_pile, press_investigations


@rule
def begin_reception(state: State) -> None:
    """After this, seats with more than six bills are asked which to discard."""
    state.busy = 0
    if state.bills_seized:
        for seat in range(state.players):
            for kind in range(BILL_KINDS):
                for _ in range(state.bills.count[seat, kind]):
                    discard_bill(state, seat, seat, kind)


@rule
def end_reception(state: State) -> None:
    close_month(state)
    press_investigations(state)
    state.underboss_waits |= state.month == FEBRUARY
    if state.underboss_waits:
        place_underboss(state)
    for space in range(SPACES):
        if state.street[space] == NO_CARD:
            set_space(state, space, draw_street_card(state, any_kind=True))
    if state.month == MARCH:
        note_count(state)
        count_the_pile(state)
        reshuffle_bills(state)
    state.month += 1
    state.first_moved = 0


@rule
def place_underboss(state: State) -> None:
    space = underboss_space(state)
    if space < SPACES:
        if state.street[space] != NO_CARD:
            remove_from_game(state, state.street[space])
        set_space(state, space, UNDERBOSS)
        state.underboss_waits = 0


@rule
def underboss_space(state: State) -> int:
    """The first free space, or else the first with no investigation, or else SPACES."""
    for space in range(SPACES):
        if state.street[space] == NO_CARD:
            return space
    for space in range(SPACES):
        if not is_investigation(state.street[space]):
            return space
    return SPACES
