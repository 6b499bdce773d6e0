"""The rules of Explosiv."""

from mobzoo.core.chance import luck, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import clear, copy, count_bits, spread_bits
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after
from mobzoo.games.explosiv.events import Event
from mobzoo.games.explosiv.layout import DISCARD, PLAY
from mobzoo.games.explosiv.state import (
    BOTH_SIDES,
    CARDS,
    EXPLOSIVES,
    FULL_HAND,
    FUSE,
    LAST_CARD_BONUS,
    Row,
    State,
)

_SHUFFLE = 0


@rule
def card_bit(card: int) -> int:
    return 1 << (card - 1)


@rule
def row_count(state: State) -> int:
    return state.players + 1


@rule
def reset(state: State) -> None:
    state.drawn = EXPLOSIVES
    begin_round(state)


@rule
def begin_round(state: State) -> None:
    if EXPLOSIVES - state.drawn < row_count(state):
        copy(state.deck, state.explosives)
        shuffle(state.deck, 0, EXPLOSIVES, luck(state, _SHUFFLE, state.shuffles))
        state.shuffles += 1
        state.drawn = 0
    state.seat = state.starter
    emit(state, Event.ROUND, state.starter, state.round)
    for index in range(row_count(state)):
        row = state.rows[index]
        clear(row)
        row.last = NOBODY
        row.suitcase = state.deck[state.drawn]
        state.drawn += 1
        emit(state, Event.SUITCASE, NOBODY, index, row.suitcase)
    for seat in range(state.players):
        state.hands[seat] = FULL_HAND


@rule
def playable(state: State, seat: int, row: Row) -> int:
    """No colour twice running, and no number twice in a row but the 8."""
    banned = row.numbers & ~card_bit(CARDS)
    return 0 if row.last == seat else state.hands[seat] & ~banned


@rule
def legal(state: State, mask: Array) -> None:
    anywhere = 0
    for index in range(row_count(state)):
        cards = playable(state, state.seat, state.rows[index])
        spread_bits(mask, PLAY + index * CARDS, cards)
        anywhere |= cards
    if anywhere == 0:
        spread_bits(mask, DISCARD, state.hands[state.seat])


@rule
def mask_is_open(state: State) -> bool:
    return True


@rule
def apply(state: State, action: int) -> None:
    seat = state.seat
    if action >= DISCARD:
        card = action - DISCARD + 1
        emit(state, Event.DISCARD, seat, card)
    else:
        card = (action - PLAY) % CARDS + 1
        play_card(state, seat, card, (action - PLAY) // CARDS)
    state.hands[seat] &= ~card_bit(card)
    state.seat = seat_after(state, seat)
    if state.hands[state.seat] == 0:
        end_round(state)


@rule
def play_card(state: State, seat: int, card: int, index: int) -> None:
    row = state.rows[index]
    row.cards[row.length] = card
    row.owners[row.length] = seat
    row.length += 1
    row.last = seat
    row.held[seat] |= card_bit(card)
    row.pips[seat] += card
    row.numbers |= card_bit(card)
    emit(state, Event.PLAY, seat, card, index)
    if row.length == FUSE and not state.longest_explodes:
        emit(state, Event.EXPLODE, NOBODY, index)


@rule
def bomb_length(state: State) -> int:
    """Rows at least this long would be bombs if the round ended now."""
    if not state.longest_explodes:
        return FUSE
    longest = 1
    for index in range(row_count(state)):
        longest = max(longest, state.rows[index].length)
    return longest


@rule
def worth(row: Row, bomb_from: int) -> int:
    return row.suitcase - BOTH_SIDES if row.length >= bomb_from else row.suitcase


@rule
def points(row: Row, seat: int) -> int:
    return row.pips[seat] + (LAST_CARD_BONUS if row.last == seat else 0)


@rule
def claim(row: Row, seat: int) -> int:
    """Points, then the highest card, then the next: as bits, the cards compare just so."""
    return points(row, seat) << CARDS | row.held[seat]


@rule
def taker(state: State, row: Row) -> int:
    best, leader = 0, NOBODY
    for seat in range(state.players):
        strength = claim(row, seat)
        leader = seat if strength > best else NOBODY if strength == best else leader
        best = max(best, strength)
    return leader


@rule
def end_round(state: State) -> None:
    bomb_from = bomb_length(state)
    for index in range(row_count(state)):
        row = state.rows[index]
        if state.longest_explodes and row.length >= bomb_from:
            emit(state, Event.EXPLODE, NOBODY, index)
        seat = taker(state, row)
        if seat == NOBODY:
            emit(state, Event.UNCLAIMED, NOBODY, index)
        else:
            state.scores[seat] += worth(row, bomb_from)
            emit(state, Event.TAKE, seat, index, worth(row, bomb_from))
    if state.round + 1 == state.rounds:
        state.over = 1
    else:
        state.round += 1
        state.starter = seat_after(state, state.starter)
        begin_round(state)


@rule
def score(state: State, seat: int) -> int:
    return state.scores[seat]


@rule
def won(state: State, seat: int) -> bool:
    for other in range(state.players):
        if state.scores[other] > state.scores[seat]:
            return False
    return True


@rule
def check(state: State) -> None:
    for value in range(1, CARDS + 1):
        surplus = 0
        for place in range(EXPLOSIVES):
            surplus += int(state.deck[place] == value) - int(state.explosives[place] == value)
        assert surplus == 0, "the deck is not the explosive cards"
    for seat in range(state.players):
        seen = state.hands[seat]
        assert abs(count_bits(seen) - count_bits(state.hands[0])) <= 1, "a turn was skipped"
        for index in range(row_count(state)):
            assert seen & state.rows[index].held[seat] == 0, "a card is in two places"
            seen |= state.rows[index].held[seat]
    for index in range(row_count(state)):
        row = state.rows[index]
        for place in range(1, row.length):
            assert row.owners[place] != row.owners[place - 1], "one colour twice running"
            for earlier in range(place):
                repeats = row.cards[place] == row.cards[earlier]
                assert not repeats or row.cards[place] == CARDS, "a number twice in a row"
