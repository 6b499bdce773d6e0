"""What a seat can't know: rivals' muscle cards and bids, both decks, and Windfall's card."""

from mobzoo.core.chance import below, forget_order, fork, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.memory import scratch_ints
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import DECK, KINDS, NO_CARD, THUGS, UNKNOWN
from mobzoo.games.bootleggers.layout import Secrets
from mobzoo.games.bootleggers.state import (
    COLOUR_SIZE,
    MUSCLE_COLOURS,
    TRUCK_CARDS,
    Luck,
    Size,
    State,
)

_SIZES = len(Size)
_SEALED, _FACE_DOWN = len(Luck), len(Luck) + 1


@rule
def colour_of(card: int) -> int:
    return (card - 1) // COLOUR_SIZE


@rule
def redact(state: State, seat: int) -> None:
    """A rival's hand keeps only its colours, which anyone can count from the cards it has shown."""
    for other in range(state.players):
        mob = state.mobs[other]
        if other != seat:
            mob.sealed = min(mob.sealed, 1)
            for place in range(state.hand_size):
                mob.hand[place] = colour_of(mob.hand[place]) * COLOUR_SIZE + 1
    unseen = state.drawn
    if state.hidden_holder != NOBODY and state.hidden_holder != seat:
        unseen -= 1  # the card joins the unseen ones, in the place of the last card drawn
        if state.hidden_card != UNKNOWN:
            state.deck[unseen], state.hidden_card = state.hidden_card, UNKNOWN
    sort_unseen(state, unseen)
    forget_order(state.truck_deck, state.trucks_drawn, TRUCK_CARDS)


@rule
def sort_unseen(state: State, start: int) -> None:
    """By counting: agents ask for a redacted record at every move."""
    counts = scratch_ints(KINDS)
    for place in range(start, DECK):
        counts[state.deck[place]] += 1
    for kind in range(KINDS):
        for _ in range(counts[kind]):
            state.deck[start] = kind
            start += 1


@rule
def resample(state: State, seat: int, key: int) -> None:
    for colour in range(MUSCLE_COLOURS):
        redeal_colour(state, seat, colour, fork(fork(key, Luck.MUSCLE), colour))
    for other in range(state.players):
        mob = state.mobs[other]
        if other != seat:
            forget_order(mob.hand, 0, state.hand_size)
            if mob.sealed:
                mob.sealed = 1 + below(fork(fork(key, _SEALED), other), state.hand_size)
    if state.hidden_card == UNKNOWN:
        # Any other kind of card would have been cashed in openly. Thugs are sorted first.
        first, thugs = state.drawn - 1, 0
        while first + thugs < DECK and state.deck[first + thugs] < THUGS:
            thugs += 1
        place = first + below(fork(key, _FACE_DOWN), thugs)
        state.hidden_card, state.deck[place] = state.deck[place], state.deck[first]
        state.deck[first] = NO_CARD
    shuffle(state.deck, state.drawn, DECK, fork(key, Luck.DECK))
    shuffle(state.truck_deck, state.trucks_drawn, TRUCK_CARDS, fork(key, Luck.TRUCKS))


@rule
def redeal_colour(state: State, seat: int, colour: int, key: int) -> None:
    cards, count = scratch_ints(COLOUR_SIZE), 0
    for card in range(colour * COLOUR_SIZE + 1, (colour + 1) * COLOUR_SIZE + 1):
        known = state.muscle_shown[card] != 0
        for place in range(state.hand_size):
            known |= state.mobs[seat].hand[place] == card
        if not known:
            cards[count] = card
            count += 1
    shuffle(cards, 0, count, key)
    for other in range(state.players):
        hand = state.mobs[other].hand
        for place in range(state.hand_size):
            if other != seat and colour_of(hand[place]) == colour:
                count -= 1
                hand[place] = cards[count]


@rule
def reveal(state: State, out: Secrets) -> None:
    for place in range(state.drawn, DECK):
        out.deck[place - state.drawn] = (state.deck[place] + 1) / KINDS
    for place in range(state.trucks_drawn, TRUCK_CARDS):
        out.trucks[place - state.trucks_drawn] = (state.truck_deck[place] + 1) / _SIZES
