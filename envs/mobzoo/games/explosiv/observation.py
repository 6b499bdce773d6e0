"""Explosiv as one seat sees it, and the one thing that it doesn't: the deck's order."""

from mobzoo.core.chance import forget_order, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, spread_bits
from mobzoo.core.state import seat_after
from mobzoo.games.explosiv.layout import Observation, RowSight, Secrets
from mobzoo.games.explosiv.rules import bomb_length, points, row_count, taker, worth
from mobzoo.games.explosiv.state import CARDS, EXPLOSIVES, FUSE, LONGEST_ROW, SEATS, Row, State

_MOST_POINTS = 38


@rule
def observe(state: State, seat: int, out: Observation) -> None:
    cards_left = 0
    for steps in range(state.players):
        other, sight = seat_after(state, seat, steps), out.seats[steps]
        hand = state.hands[other]
        sight.present = 1
        sight.to_act = other == state.seat
        sight.starter = other == state.starter
        sight.lead = squash(lead(state, other), 8)
        spread_bits(sight.hand, 0, hand)
        cards_left += count_bits(hand)
    out.table.longest_explodes = state.longest_explodes
    out.table.rounds_left = squash(state.rounds - state.round - 1, 2)
    out.table.cards_left = cards_left / (SEATS * CARDS)
    for place in range(state.drawn, EXPLOSIVES):
        out.table.deck[state.deck[place] - 1] += 1 / EXPLOSIVES
    bomb_from = bomb_length(state)
    for index in range(row_count(state)):
        observe_row(state, seat, state.rows[index], bomb_from, out.rows[index])


@rule
def lead(state: State, seat: int) -> int:
    best = state.scores[seat_after(state, seat)]
    for steps in range(2, state.players):
        best = max(best, state.scores[seat_after(state, seat, steps)])
    return state.scores[seat] - best


@rule
def observe_row(state: State, seat: int, row: Row, bomb_from: int, out: RowSight) -> None:
    out.present = 1
    out.suitcase = row.suitcase / CARDS
    out.worth = worth(row, bomb_from) / CARDS
    out.length = row.length * (1 / LONGEST_ROW)
    out.fuse[0] = row.length == FUSE - 2
    out.fuse[1] = row.length == FUSE - 1
    out.fuse[2] = row.length >= FUSE
    spread_bits(out.numbers, 0, row.numbers)
    leader, best_rival = taker(state, row), 0
    for steps in range(state.players):
        other = seat_after(state, seat, steps)
        total = points(row, other)
        out.last[steps] = other == row.last
        out.taker[steps] = other == leader
        out.points[steps] = total * (1 / _MOST_POINTS)
        out.cards[steps] = row.held[other] / (1 << CARDS)
        best_rival = max(best_rival, total if steps else 0)
    out.margin = squash(points(row, seat) - best_rival, 6)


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
