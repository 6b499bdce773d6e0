"""Being cheated, and paying it back."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY, emit
from mobzoo.core.memory import count_bits
from mobzoo.core.negotiation.ledger import promised, raise_stake
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.nostra_city.cards import (
    ALL_TURFS,
    ALL_WISEGUYS,
    ATLANTIC_CITY,
    ATTACKS,
    NO_CARD,
    Power,
    Vendetta,
)
from mobzoo.games.nostra_city.events import Event
from mobzoo.games.nostra_city.history import note_payback
from mobzoo.games.nostra_city.layout import BODYGUARD, PASS, PAYBACK, Promise
from mobzoo.games.nostra_city.packs import move
from mobzoo.games.nostra_city.promises import break_word, hamper, means
from mobzoo.games.nostra_city.state import DISCARDS, FACE_UP, State, Step, Wrong
from mobzoo.games.nostra_city.table import (
    allow_cards,
    ask,
    card_chosen,
    commit,
    draw_bills,
    draw_vendettas,
    first_clockwise,
    free_wiseguys,
    free_with,
    gain,
    lose,
    on_turn,
    remove_from_game,
    steal_bills,
    use_power,
)

_GRAB = 1 << Power.GRAB_IF_SHORTED


@rule
def cheat(state: State, seat: int, wrong: int, cards: int) -> None:
    """The seat draws its cards, and may answer, before anything else happens."""
    state.wronged |= 1 << seat
    state.wrong = wrong
    state.seats[seat].grudge = cards
    emit(state, Event.CHEATED, seat, wrong)


@rule
def avengers(state: State, seat: int) -> int:
    """The seat's free wiseguys whose powers answer the wrong done to it."""
    if state.wrong == Wrong.PAYBACK:
        return free_with(state, seat, 1 << Power.VENDETTA_IF_HIT)
    powers = 1 << Power.VENDETTA_IF_CHEATED | 1 << Power.BILL_IF_CHEATED
    if state.wrong == Wrong.SHARE and state.bills.total[on_turn(state)] > 0:
        powers |= _GRAB
    return free_with(state, seat, powers)


@rule
def hear_next_wrong(state: State) -> None:
    seat = first_clockwise(state, state.wronged)
    draw_vendettas(state, seat, state.seats[seat].grudge)
    state.seats[seat].grudge = 0
    if avengers(state, seat):
        if state.weighs_promises and avengers(state, seat) & free_with(state, seat, _GRAB):
            raise_stake(state, seat, on_turn(state), Promise.PEACE, 1)
        ask(state, seat, Step.ANSWER_WRONG)
    else:
        state.wronged &= ~(1 << seat)


@rule
def answer_wrong(state: State, seat: int, action: int) -> None:
    if action == PASS:
        emit(state, Event.PASS, seat)
        state.wronged &= ~(1 << seat)
        return
    wiseguy = card_chosen(action)
    commit(state, seat, wiseguy)
    power = state.box.effect[wiseguy]
    amount = use_power(state, seat, wiseguy, power)
    if power == Power.GRAB_IF_SHORTED:
        steal_bills(state, seat, on_turn(state), amount)
        if state.weighs_promises:
            break_word(state, seat, on_turn(state), Promise.PEACE)
    elif power == Power.BILL_IF_CHEATED:
        draw_bills(state, seat, seat, amount)
    else:
        draw_vendettas(state, seat, amount)


@rule
def marks(state: State, victim: int, payback: int) -> int:
    """The cards at which a payback can be aimed. Nobody loses their last wiseguy or turf."""
    if payback == Vendetta.INTIMIDATION:
        return free_wiseguys(state, victim)
    cards = state.seats[victim].cards & (ALL_WISEGUYS if payback == Vendetta.HIT else ALL_TURFS)
    spare = cards & 1 << ATLANTIC_CITY  # no use as a last turf, since it starts no collection
    return cards if count_bits(cards & ~spare) > 1 else spare


@rule
def can_suffer(state: State, victim: int, payback: int) -> bool:
    if payback == Vendetta.SHAME:
        return True
    if payback == Vendetta.BURGLARY:
        return state.bills.total[victim] > 0
    return marks(state, victim, payback) != 0


@rule
def tempt_to_strike(state: State, seat: int) -> None:
    """A seat's turn in a window tests its promises of peace, if for all that an onlooker knows it
    has a payback to play. What it really holds must not show in a verdict."""
    pack = state.vendettas
    for victim in range(state.players):
        for payback in range(ATTACKS if promised(state, seat, victim, Promise.PEACE) else 0):
            may_hold = pack.maybe[state.players, seat] & pack.of_kind[payback]
            if may_hold and can_suffer(state, victim, payback):
                raise_stake(state, seat, victim, Promise.PEACE, 1)


@rule
def allow_paybacks(state: State, seat: int, mask: Array) -> None:
    for payback in range(ATTACKS):
        if state.vendettas.count[seat, payback]:
            for steps in range(1, state.players):
                victim = seat_after(state, seat, steps)
                mask[PAYBACK + steps * ATTACKS + payback] = can_suffer(state, victim, payback)


@rule
def play_payback(state: State, seat: int, action: int) -> None:
    payback = state.payback = (action - PAYBACK) % ATTACKS
    victim = state.target = seat_after(state, seat, (action - PAYBACK) // ATTACKS)
    move(state, state.vendettas, seat, DISCARDS, payback, EVERYBODY)
    state.seats[seat].attacked[victim] += 1
    emit(state, Event.PAYBACK, seat, payback, victim)
    note_payback(state, seat, payback)
    break_word(state, seat, victim, Promise.PEACE)
    if payback == Vendetta.SHAME or payback == Vendetta.BURGLARY:
        threaten(state)
    else:
        ask(state, seat, Step.AIM)


@rule
def aim(state: State, seat: int, card: int) -> None:
    state.mark = card
    emit(state, Event.AIM, seat, card)
    threaten(state)


@rule
def threaten(state: State) -> None:
    """A victim with any vendetta card is asked, so that being asked doesn't show a bodyguard."""
    victim = state.target
    if state.vendettas.total[victim] or free_with(state, victim, 1 << Power.CANCELS_PAYBACK):
        ask(state, victim, Step.DEFEND)
    else:
        strike(state)


@rule
def allow_defences(state: State, seat: int, mask: Array) -> None:
    mask[BODYGUARD] = state.vendettas.count[seat, Vendetta.BODYGUARD] > 0
    allow_cards(mask, free_with(state, seat, 1 << Power.CANCELS_PAYBACK))


@rule
def defend(state: State, seat: int, action: int) -> None:
    if action == PASS:
        emit(state, Event.PASS, seat)
        strike(state)
        return
    if action == BODYGUARD:
        move(state, state.vendettas, seat, DISCARDS, Vendetta.BODYGUARD, EVERYBODY)
        emit(state, Event.BODYGUARD, seat, Vendetta.BODYGUARD)
        note_payback(state, seat, Vendetta.BODYGUARD)
    else:
        commit(state, seat, card_chosen(action))
    emit(state, Event.CANCEL, seat)
    state.mark = NO_CARD


@rule
def strike(state: State) -> None:
    seat, victim, card = on_turn(state), state.target, state.mark
    amount, means_before = state.box.payback_amount[state.payback], means(state, victim)
    if state.payback == Vendetta.SHAME:
        move(state, state.vendettas, DISCARDS, FACE_UP, Vendetta.SHAME, EVERYBODY)
        state.seats[victim].shames += 1
        state.seats[victim].respect -= amount
        emit(state, Event.SHAME, victim, amount)
    elif state.payback == Vendetta.HIT:
        lose(state, victim, card)
        remove_from_game(state, card)
    elif state.payback == Vendetta.BURGLARY:
        steal_bills(state, seat, victim, amount)
    elif state.payback == Vendetta.TAKEOVER:
        lose(state, victim, card)
        gain(state, seat, card)
    else:
        commit(state, victim, card)
    hamper(state, victim, means_before - means(state, victim))
    state.mark = NO_CARD
    state.wronged, state.wrong = 1 << victim, Wrong.PAYBACK
