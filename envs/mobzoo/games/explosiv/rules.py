"""The rules of Explosiv.

Loops on the hot path run over all `SEATS` or `ROWS`, which lets the compiler unroll them. Seats
and rows that are not in play stay zero.
"""

from mobzoo.core.chance import luck, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import clear, copy, count_bits, lowest_bit, spread_bits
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
    ROWS,
    SEATS,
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
        shuffle_explosives(state)
    state.seat = state.starter
    emit(state, Event.ROUND, state.starter, state.round)
    for index in range(row_count(state)):
        row = state.rows[index]
        clear(row)
        row.last = row.taker = NOBODY
        row.suitcase = draw_explosive(state)
        emit(state, Event.SUITCASE, NOBODY, index, row.suitcase)
    for seat in range(state.players):
        state.hands[seat] = FULL_HAND


@rule
def shuffle_explosives(state: State) -> None:
    copy(state.deck, state.explosives)
    shuffle(state.deck, 0, EXPLOSIVES, luck(state, _SHUFFLE, state.shuffles))
    state.shuffles += 1
    state.drawn = 0
    clear(state.face_down)
    for place in range(EXPLOSIVES):
        state.face_down[state.deck[place] - 1] += 1


@rule
def draw_explosive(state: State) -> int:
    value = state.deck[state.drawn]
    state.drawn += 1
    state.face_down[value - 1] -= 1
    return value


@rule
def playable(state: State, seat: int, row: Row) -> int:
    """No colour twice running, and no number twice in a row but the 8."""
    banned = row.numbers & ~card_bit(CARDS)
    return (state.hands[seat] & ~banned) * (row.last != seat)


@rule
def legal(state: State, mask: Array) -> None:
    anywhere = 0
    for index in range(ROWS):
        cards = playable(state, state.seat, state.rows[index]) * (index < row_count(state))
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
    row.held[seat] |= card_bit(card)
    row.numbers |= card_bit(card)
    row.points[row.last] -= LAST_CARD_BONUS * (row.last != NOBODY)
    row.points[seat] += card + LAST_CARD_BONUS
    row.last = seat
    row.taker = strongest_claim(row)
    emit(state, Event.PLAY, seat, card, index)
    if row.length == FUSE and not state.longest_explodes:
        emit(state, Event.EXPLODE, NOBODY, index)


@rule
def bomb_length(state: State) -> int:
    """Rows at least this long would be bombs if the round ended now."""
    if not state.longest_explodes:
        return FUSE
    longest = 1
    for index in range(ROWS):
        longest = max(longest, state.rows[index].length)
    return longest


@rule
def worth(row: Row, bomb_from: int) -> int:
    return row.suitcase - BOTH_SIDES * (row.length >= bomb_from)


@rule
def claim(row: Row, seat: int) -> int:
    """Points, then the highest card, then the next: as bits, the cards compare just so."""
    return row.points[seat] << CARDS | row.held[seat]


@rule
def strongest_claim(row: Row) -> int:
    """Whose it is, or nobody's if it is shared."""
    best = claimants = 0
    for seat in range(SEATS):
        best = max(best, claim(row, seat))
    for seat in range(SEATS):
        claimants |= (claim(row, seat) == best) << seat
    return lowest_bit(claimants) if count_bits(claimants) == 1 else NOBODY


@rule
def end_round(state: State) -> None:
    bomb_from = bomb_length(state)
    for index in range(row_count(state)):
        row = state.rows[index]
        if state.longest_explodes and row.length >= bomb_from:
            emit(state, Event.EXPLODE, NOBODY, index)
        seat = row.taker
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
        face_down = 0
        for place in range(state.drawn, EXPLOSIVES):
            face_down += int(state.deck[place] == value)
        assert face_down == state.face_down[value - 1], "the deck is miscounted"
    for seat in range(state.players):
        seen = state.hands[seat]
        assert abs(count_bits(seen) - count_bits(state.hands[0])) <= 1, "a turn was skipped"
        for index in range(row_count(state)):
            assert seen & state.rows[index].held[seat] == 0, "a card is in two places"
            seen |= state.rows[index].held[seat]
    for index in range(row_count(state)):
        row = state.rows[index]
        assert row.taker == strongest_claim(row), "the wrong seat leads a row"
        for seat in range(state.players):
            points = LAST_CARD_BONUS if row.last == seat else 0
            for place in range(row.length):
                points += row.cards[place] if row.owners[place] == seat else 0
            assert points == row.points[seat], "a row is miscounted"
        for place in range(1, row.length):
            assert row.owners[place] != row.owners[place - 1], "one colour twice running"
            for earlier in range(place):
                repeats = row.cards[place] == row.cards[earlier]
                assert not repeats or row.cards[place] == CARDS, "a number twice in a row"
