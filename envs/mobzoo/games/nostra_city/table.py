"""What all phases do: commit wiseguys, move cards, draw and pass bills, move the verdict."""

from mobzoo.core.chance import below, fork, luck
from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY, emit, whisper
from mobzoo.core.memory import lowest_bit
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after
from mobzoo.games.nostra_city.cards import (
    ALL_INVESTIGATIONS,
    ALL_TURFS,
    ALL_WISEGUYS,
    ANTHONY_GOTA,
    ATLANTIC_CITY,
    BILL_KINDS,
    FIRST_TURF,
    HELD_KINDS,
    NO_CARD,
    UNDERBOSS,
    Power,
    Probe,
    Vendetta,
)
from mobzoo.games.nostra_city.events import Event
from mobzoo.games.nostra_city.history import note_draw
from mobzoo.games.nostra_city.layout import BILL, TURF, WISEGUY
from mobzoo.games.nostra_city.packs import move, move_all, nth_kind, pick
from mobzoo.games.nostra_city.state import DECK, DISCARDS, FACE_UP, SPACES, TRACK, Luck, State


@rule
def ask(state: State, seat: int, step: int) -> None:
    state.seat = seat
    state.step = step


@rule
def on_turn(state: State) -> int:
    """Whose turn it is in this phase. Another seat may be answering it."""
    return seat_after(state, state.leader, state.turn)


@rule
def end_turn(state: State) -> None:
    state.turn += 1
    state.collected = 0


@rule
def first_clockwise(state: State, seats: int) -> int:
    """The first of a set of seats, counting from the phase's leader."""
    later = seats >> state.leader << state.leader
    return lowest_bit(later if later else seats)


@rule
def free_wiseguys(state: State, seat: int) -> int:
    return state.seats[seat].cards & ALL_WISEGUYS & ~state.busy


@rule
def free_turfs(state: State, seat: int) -> int:
    """Those that can start a collection, which Atlantic City can't."""
    return state.seats[seat].cards & ALL_TURFS & ~state.busy & ~(1 << ATLANTIC_CITY)


@rule
def allow_cards(mask: Array, cards: int) -> None:
    while cards:
        card = lowest_bit(cards)
        mask[WISEGUY + card if card < FIRST_TURF else TURF + card - FIRST_TURF] = 1
        cards &= cards - 1


@rule
def card_chosen(action: int) -> int:
    return action - WISEGUY if action < TURF else action - TURF + FIRST_TURF


@rule
def allow_bills(mask: Array, counts: Array) -> None:
    for kind in range(BILL_KINDS):
        mask[BILL + kind] = counts[kind] > 0


@rule
def money(state: State, counts: Array) -> int:
    total = 0
    for kind in range(BILL_KINDS):
        total += counts[kind] * state.box.worth[kind]
    return total


@rule
def commit(state: State, seat: int, card: int) -> None:
    state.busy |= 1 << card
    emit(state, Event.COMMIT, seat, card)


@rule
def has_power(state: State, wiseguy: int, power: int) -> bool:
    return state.box.effect[wiseguy] == power and not state.powers_stopped


@rule
def use_power(state: State, seat: int, wiseguy: int, power: int) -> int:
    """The amount of the power (1 if it has none) if the wiseguy can use it, and else 0."""
    if not has_power(state, wiseguy, power):
        return 0
    emit(state, Event.POWER, seat, wiseguy)
    return max(state.box.amount[wiseguy], 1)


@rule
def free_with(state: State, seat: int, powers: int) -> int:
    """The seat's free wiseguys that can use one of a set of powers."""
    found = 0
    waiting = 0 if state.powers_stopped else free_wiseguys(state, seat)
    while waiting:
        wiseguy = lowest_bit(waiting)
        waiting &= waiting - 1
        found |= (powers >> state.box.effect[wiseguy] & 1) << wiseguy
    return found


@rule
def gain(state: State, seat: int, card: int) -> None:
    state.seats[seat].cards |= 1 << card
    state.seats[seat].respect += state.box.respect[card]
    state.served |= 1 << seat
    emit(state, Event.GAIN, seat, card)


@rule
def lose(state: State, seat: int, card: int) -> None:
    state.seats[seat].cards &= ~(1 << card)
    state.seats[seat].respect -= state.box.respect[card]


@rule
def remove_from_game(state: State, card: int) -> None:
    state.removed |= 1 << card
    emit(state, Event.REMOVE, NOBODY, card)


@rule
def is_investigation(card: int) -> bool:
    return card != NO_CARD and ALL_INVESTIGATIONS >> card & 1 != 0


@rule
def set_space(state: State, space: int, card: int) -> None:
    """Change the street, and with it the investigations in force."""
    state.street[space] = card
    if card != NO_CARD:
        emit(state, Event.STREET, NOBODY, card, space)
    state.bills_seized = state.powers_stopped = state.traffics_stopped = 0
    state.occupied = state.underboss_on_street = 0
    for other in range(SPACES):
        there = state.street[other]
        state.occupied |= int(there != NO_CARD) << other
        state.underboss_on_street |= there == UNDERBOSS
        if is_investigation(there):
            state.bills_seized |= state.box.effect[there] == Probe.SEIZES_BILLS
            state.powers_stopped |= state.box.effect[there] == Probe.STOPS_POWERS
            state.traffics_stopped |= state.box.businesses[there]


@rule
def draw_street_card(state: State, any_kind: bool) -> int:
    """The deck's top card, or its first that is no investigation; NO_CARD if there is none."""
    for place in range(state.deck_size - 1, -1, -1):
        card = state.deck[place]
        if any_kind or not is_investigation(card):
            state.deck_size -= 1
            for above in range(place, state.deck_size):
                state.deck[above] = state.deck[above + 1]
            state.deck[state.deck_size] = 0
            return card
    return NO_CARD


@rule
def move_verdict(state: State, push: int) -> None:
    moved = min(max(state.verdict + push, 1), TRACK)
    if moved != state.verdict:
        state.verdict = moved
        emit(state, Event.VERDICT, NOBODY, moved)


@rule
def pass_bill(state: State, source: int, target: int, kind: int, seen_by: int) -> None:
    """Move a bill face down, and tell those who see it what it is."""
    move(state, state.bills, source, target, kind, seen_by)
    whisper(state, seen_by, Event.SEE_BILL, NOBODY, kind)


@rule
def discard_bill(state: State, seat: int, source: int, kind: int) -> None:
    emit(state, Event.DISCARD, seat)
    pass_bill(state, source, DISCARDS, kind, 1 << seat)


@rule
def reshuffle_bills(state: State) -> None:
    move_all(state, state.bills, DISCARDS, DECK)
    state.shuffles += 1
    state.bills_drawn = 0
    emit(state, Event.RESHUFFLE, NOBODY, 0)


@rule
def draw_bills(state: State, seat: int, target: int, wanted: int) -> bool:
    """Draw until the Police Raid comes up, and say whether it did."""
    for _ in range(wanted):
        size = state.bills.total[DECK]
        card = below(luck(state, Luck.BILL, state.shuffles, state.bills_drawn), size + 1)
        state.bills_drawn += 1
        if card == size:
            emit(state, Event.RAID, seat)
            reshuffle_bills(state)
            return True
        emit(state, Event.DRAW, seat)
        pass_bill(state, DECK, target, nth_kind(state.bills.count[DECK], card), 1 << seat)
    return False


@rule
def steal_bills(state: State, thief: int, victim: int, wanted: int) -> None:
    for _ in range(min(wanted, state.bills.total[victim])):
        key = fork(luck(state, Luck.THEFT, state.seats[thief].thefts, thief), victim)
        state.seats[thief].thefts += 1
        emit(state, Event.STEAL, thief, victim)
        pass_bill(state, victim, thief, pick(state.bills, victim, key), 1 << thief | 1 << victim)


@rule
def draw_vendettas(state: State, seat: int, wanted: int) -> None:
    pack = state.vendettas
    for _ in range(wanted):
        if pack.total[DECK] == 0:
            if pack.total[DISCARDS] == 0:
                return
            move_all(state, pack, DISCARDS, DECK)
            emit(state, Event.RESHUFFLE, NOBODY, 1)
        kind = pick(pack, DECK, luck(state, Luck.VENDETTA, state.vendettas_drawn))
        state.vendettas_drawn += 1
        note_draw(state, seat)
        emit(state, Event.VENDETTA, seat)
        if kind < HELD_KINDS:
            move(state, pack, DECK, seat, kind, 1 << seat)
            whisper(state, 1 << seat, Event.SEE_VENDETTA, NOBODY, kind)
        else:
            move(state, pack, DECK, FACE_UP, kind, EVERYBODY)
            gain(state, seat, ANTHONY_GOTA if kind == Vendetta.WISEGUY else ATLANTIC_CITY)


@rule
def power_in_action(state: State) -> int:
    """The power of the wiseguy committed to the action in progress, if it can be used."""
    if state.wiseguy == NO_CARD or state.powers_stopped:
        return Power.NONE
    return state.box.effect[state.wiseguy]
