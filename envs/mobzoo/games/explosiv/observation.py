"""Explosiv as one seat sees it, and the one thing that it doesn't: the deck's order."""

import numpy as np

from mobzoo.core.chance import forget_order, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import copy, count_bits, spread_bits
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY
from mobzoo.games.explosiv.layout import Observation, RowSight, Secrets
from mobzoo.games.explosiv.rules import bomb_length, row_count, worth
from mobzoo.games.explosiv.state import CARDS, EXPLOSIVES, FUSE, LONGEST_ROW, SEATS, Row, State

_MOST_POINTS = 38
_LOWEST_SCORE = np.iinfo(np.int16).min


def _clockwise(players: int, seat: int) -> list[int]:
    return [(seat + steps) % players if steps < players else steps for steps in range(SEATS)]


# Observing is most of a step's work, and looking a number up is cheaper than working it out.
_ORDER = np.array(
    [[_clockwise(n, seat) for seat in range(SEATS)] for n in range(SEATS + 1)], np.uint8
)
"""[players, observer]: the seats as the observation lists them, the empty ones last."""
_MARKS = (_ORDER[:, :, None, :] == np.array([*range(SEATS), NOBODY])[:, None]).astype(np.float32)
"""[players, observer, seat or NOBODY]: a 1 in that seat's place."""
_FUSE = np.array(
    [(n == FUSE - 2, n == FUSE - 1, n >= FUSE) for n in range(LONGEST_ROW + 1)], np.float32
)
_OF_DECK = (np.arange(EXPLOSIVES + 1) / EXPLOSIVES).astype(np.float32)
_OF_MOST_POINTS = (np.arange(_MOST_POINTS + 1) / _MOST_POINTS).astype(np.float32)
_AS_FRACTION = (np.arange(1 << CARDS) / (1 << CARDS)).astype(np.float32)


@rule
def look_up(table: Array, index: int) -> float:
    """The mask spares the compiled code its test for a negative index."""
    return table[index & 0xFF]


@rule
def observe(state: State, seat: int, out: Observation) -> None:
    order, marks = _ORDER[state.players, seat], _MARKS[state.players, seat]
    observe_table(state, out)
    observe_seats(state, order, out)
    bomb_from = bomb_length(state)
    for index in range(row_count(state)):
        observe_row(state.rows[index], bomb_from, order, marks, out.rows[index])


@rule
def observe_table(state: State, out: Observation) -> None:
    cards_left = 0
    for seat in range(SEATS):
        cards_left += count_bits(state.hands[seat])
    out.table.longest_explodes = state.longest_explodes
    out.table.rounds_left = squash(state.rounds - state.round - 1, 2)
    out.table.cards_left = cards_left / (SEATS * CARDS)
    for value in range(CARDS):
        out.table.deck[value] = look_up(_OF_DECK, state.face_down[value])


@rule
def observe_seats(state: State, order: Array, out: Observation) -> None:
    best = second = _LOWEST_SCORE
    for seat in range(SEATS):
        if seat < state.players:
            second = max(second, min(best, state.scores[seat]))
            best = max(best, state.scores[seat])
    for steps in range(SEATS):
        if steps < state.players:
            seat, sight = order[steps], out.seats[steps]
            score = state.scores[seat]
            best_other = best - (best - second) * (score == best)
            sight.present = 1
            sight.to_act = seat == state.seat
            sight.starter = seat == state.starter
            sight.lead = squash(score - best_other, 8)
            spread_bits(sight.hand, 0, state.hands[seat])


@rule
def observe_row(row: Row, bomb_from: int, order: Array, marks: Array, out: RowSight) -> None:
    out.present = 1
    out.suitcase = row.suitcase / CARDS
    out.worth = worth(row, bomb_from) / CARDS
    out.length = row.length * (1 / LONGEST_ROW)
    copy(out.fuse, _FUSE[row.length])
    spread_bits(out.numbers, 0, row.numbers)
    copy(out.last, marks[row.last])
    copy(out.taker, marks[row.taker])
    best_rival = 0
    for steps in range(SEATS):
        points = row.points[order[steps]]
        out.points[steps] = look_up(_OF_MOST_POINTS, points)
        out.cards[steps] = look_up(_AS_FRACTION, row.held[order[steps]])
        best_rival = max(best_rival, points if steps else 0)
    out.margin = squash(row.points[order[0]] - best_rival, 6)


@rule
def reveal(state: State, out: Secrets) -> None:
    for place in range(state.drawn, EXPLOSIVES):
        out.deck[place - state.drawn] = state.deck[place] / CARDS


@rule
def redact(state: State, seat: int) -> None:
    forget_order(state.deck, state.drawn, EXPLOSIVES)


@rule
def resample(state: State, seat: int, key: int) -> None:
    shuffle(state.deck, state.drawn, EXPLOSIVES, key)
