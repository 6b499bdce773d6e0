"""A mob's belongings: muscle, money, markers, stills and cards."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit, whisper
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import NO_CARD, THUGS, Card
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.state import DICE_A_STILL, SEATS, STILLS, Ask, State


@rule
def ask(state: State, seat: int, question: int) -> bool:
    state.seat = seat
    state.ask = question
    return True


@rule
def strength(state: State, seat: int) -> int:
    """Muscle in halves, so that Big City Boys never ties."""
    return 2 * state.mobs[seat].muscle + state.mobs[seat].boost


@rule
def rank_by_muscle(state: State) -> None:
    for seat in range(state.players):
        ahead = 0
        for other in range(state.players):
            ahead += strength(state, other) > strength(state, seat)
        state.order[ahead] = seat


@rule
def next_to_act(state: State, done: int) -> int:
    """The seat with the most muscle among those not in the set `done`."""
    for place in range(state.players):
        if done >> state.order[place] & 1 == 0:
            return state.order[place]
    return NOBODY


@rule
def end_turn(state: State) -> None:
    state.done |= 1 << state.turn
    state.turn = NOBODY


@rule
def pay_what_you_can(state: State, seat: int, amount: int) -> int:
    """A short payer hands over all that they have and owes nothing."""
    paid = min(amount, state.mobs[seat].money)
    state.mobs[seat].money -= paid
    return paid


@rule
def pay(state: State, seat: int, amount: int, to: int) -> None:
    """Pay a seat, or the bank if `to` is NOBODY."""
    paid = pay_what_you_can(state, seat, amount)
    if to != NOBODY:
        state.mobs[to].money += paid
    emit(state, Event.PAY, seat, paid, to)


@rule
def recruit(state: State, seat: int, count: int) -> None:
    mob = state.mobs[seat]
    count = min(count, mob.supply)
    mob.supply -= count
    mob.markers += count
    emit(state, Event.MARKERS, seat, count)


@rule
def gain_dice(state: State, seat: int, count: int) -> None:
    state.mobs[seat].spare_dice += count
    emit(state, Event.DICE, seat, count)


@rule
def stills_with_room(state: State, seat: int) -> int:
    stills = 0
    for index in range(STILLS):
        still = state.stills[index]
        stills |= ((still.owner == seat) & (still.dice < DICE_A_STILL)) << index
    return stills


@rule
def free_remote_still(state: State) -> int:
    """Its number, or 0 if all six are in use."""
    for index in range(SEATS, STILLS):
        if state.stills[index].owner == NOBODY:
            return index
    return 0


@rule
def open_remote_still(state: State, seat: int) -> None:
    index = free_remote_still(state)
    state.stills[index].owner = seat
    state.stills[index].dice = 1
    state.stills[index].shut = 0
    emit(state, Event.NEW_STILL, seat, index)


@rule
def thugs_held(state: State, seat: int) -> int:
    """The face-down card too, so only the seat itself may be told."""
    hidden = 1 << state.hidden_card if state.hidden_holder == seat else 0
    return state.mobs[seat].thugs | hidden


@rule
def gain_thug(state: State, seat: int, card: int) -> None:
    mob = state.mobs[seat]
    mob.second_copies |= mob.thugs & 1 << card
    mob.thugs |= 1 << card


@rule
def show_thug(state: State, seat: int, card: int) -> None:
    """Turn the face-down card up, unless an open copy will serve."""
    if state.mobs[seat].thugs >> card & 1 == 0:
        gain_thug(state, seat, card)
        state.hidden_card, state.hidden_holder = NO_CARD, NOBODY
        emit(state, Event.SHOW, seat, card)


@rule
def give_up_thug(state: State, seat: int, card: int) -> None:
    show_thug(state, seat, card)
    mob = state.mobs[seat]
    if mob.second_copies >> card & 1:
        mob.second_copies &= ~(1 << card)
    else:
        mob.thugs &= ~(1 << card)


@rule
def draw(state: State) -> int:
    """The deck outlasts the game: 72 cards are offered at most, and Windfall draws one."""
    card = state.deck[state.drawn]
    state.deck[state.drawn] = NO_CARD
    state.drawn += 1
    return card


@rule
def receive(state: State, seat: int, card: int) -> bool:
    """Keep a thug card, or cash in any other. True if the seat is now asked how."""
    if card < THUGS:
        gain_thug(state, seat, card)
        return False
    state.discards[card] += 1
    if card == Card.INFLUENCE or card == Card.DOUBLE_INFLUENCE:
        recruit(state, seat, 1 if card == Card.INFLUENCE else 2)
    elif card == Card.SPEAKEASY_IMPROVEMENT:
        state.mobs[seat].spare_improvements += 1
    elif card == Card.STILL_IMPROVEMENT:
        gain_dice(state, seat, 1)
    else:
        return ask(state, seat, Ask.DICE_OR_STILL)
    return False


@rule
def windfall(state: State, seat: int) -> bool:
    card = draw(state)
    if card >= THUGS:
        emit(state, Event.DRAW, seat, card)
        return receive(state, seat, card)
    state.hidden_card, state.hidden_holder = card, seat
    whisper(state, 1 << seat, Event.DRAW, seat, card)
    emit(state, Event.DRAW_FACE_DOWN, seat)
    return False
