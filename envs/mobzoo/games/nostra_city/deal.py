"""Setting the table. The starting money is the same in every game, so `configure` deals it."""

from mobzoo.core.chance import luck, shuffle
from mobzoo.core.compiler import rule
from mobzoo.games.nostra_city.cards import (
    ANTHONY_GOTA,
    ATLANTIC_CITY,
    FIRST_LUXURY,
    FIRST_TURF,
    NO_CARD,
    UNDERBOSS,
)
from mobzoo.games.nostra_city.state import SPACES, Luck, State
from mobzoo.games.nostra_city.table import draw_street_card, gain, set_space

STARTING_WISEGUYS = 3


@rule
def deal(state: State) -> None:
    state.wiseguy = state.title = state.mark = NO_CARD
    deal_from(state, 0, ANTHONY_GOTA, STARTING_WISEGUYS, luck(state, Luck.WISEGUYS))
    deal_from(state, FIRST_TURF, ATLANTIC_CITY, 1, luck(state, Luck.TURFS))
    add_to_deck(state, FIRST_LUXURY, UNDERBOSS)
    shuffle(state.deck, 0, state.deck_size, luck(state, Luck.STREET, 0))
    for space in range(SPACES):
        set_space(state, space, draw_street_card(state, any_kind=False))
    # The investigations that were passed over are shuffled back in.
    shuffle(state.deck, 0, state.deck_size, luck(state, Luck.STREET, 1))


@rule
def add_to_deck(state: State, first: int, stop: int) -> None:
    for card in range(first, stop):
        state.deck[state.deck_size] = card
        state.deck_size += 1


@rule
def deal_from(state: State, first: int, stop: int, each: int, key: int) -> None:
    """Deal `each` of a run of cards to every seat. The rest stay in the street deck."""
    bottom = state.deck_size
    add_to_deck(state, first, stop)
    shuffle(state.deck, bottom, state.deck_size, key)
    for seat in range(state.players):
        for _ in range(each):
            gain(state, seat, draw_street_card(state, any_kind=True))
