"""Explosiv by rules of thumb: play where a card does most for its price.

A row's prospect is what it will probably be worth, suitcase or bomb, times our stake in whoever
will probably take it. Hands are open, so both guesses count the cards that can still be played
there. The weights were fitted by an evolution strategy, in games against random play and a
league of earlier weights.
"""

import numpy as np

from mobzoo.core.chance import fork, uniform
from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, lowest_bit, scratch_floats
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY
from mobzoo.games.explosiv.layout import DISCARD, PLAY
from mobzoo.games.explosiv.rules import bomb_length, card_bit, playable, row_count, worth
from mobzoo.games.explosiv.state import (
    BOTH_SIDES,
    CARDS,
    FULL_HAND,
    FUSE,
    LAST_CARD_BONUS,
    ROWS,
    SEATS,
    Row,
    State,
)
from mobzoo_agents.heuristic import Heuristic

# Who takes a row, in card points.
OWN_DEPTH = 0.87  # each card that we could still play there counts this much
RIVAL_DEPTH = 0.22
SHY = 2.0  # how fast both fall with the chance of a bomb, which nobody wants to add to
SAFE_LEAD = 1.2  # a lead this large decides a row that nobody can add to
LEAD_PER_CARD = 1.8  # plus this for each card that could still come

# Whether an eighth card comes, in cards.
GROWTH = 0.12  # the share of the turns left that is expected on one row
FILLS = 0.42  # but no more than this share of the cards that fit there
FUSE_SLACK = -0.06
FUSE_DOUBT = 0.51
DOUBT_PER_CARD = 0.23

# Whether a row ends up the longest, in cards.
RACE_SLACK = 0.047  # a row level with the longest is a little more likely than not
RACE_DOUBT = 0.024
RACE_DOUBT_PER_TURN = 0.068
RACE_CALM = 0.3  # how much less we fear it while the whole round is still to come

# Whose gain matters, against a point of our own.
SPITE = 1.0  # a point for every rival
ENVY = 0.48  # more for a rival who is ahead of us
LAST_ROUND_ENVY = 0.31
CLOSE_RACE = 2.1  # being this far ahead earns half the envy

# What a card is worth in the hand, in points of score.
PIP_PRICE = 0.036
PIP_PRICE_PER_TURN = -0.005  # for each of our turns left: a high card that waits gets banned
RACE_PIP_PRICE_PER_TURN = -0.17  # the same when the longest rows explode
BEST_CARD_PRICE = 0.19  # each pip by which our best card tops our next
EIGHT_PRICE = 3.5  # an 8 is never banned
BANNED_PRICE = -0.34  # each row that already has its number
SHARED_PRICE = -0.09  # each rival who holds its number, and so may ban it
WHIM = 0.01  # so that equal moves vary

_HIGHEST = np.array([cards.bit_length() for cards in range(FULL_HAND + 1)])
_EIGHT = card_bit(CARDS)


@rule
def choose(state: State, mask: Array, style: int, key: int) -> int:
    me = state.seat
    stakes, prices = scratch_floats(SEATS), scratch_floats(CARDS)
    strengths, with_card = scratch_floats(SEATS), scratch_floats(SEATS)
    weigh_seats(state, stakes)
    price_cards(state, prices)
    turns_left = -1
    for seat in range(SEATS):
        turns_left += count_bits(state.hands[seat])

    best, best_gain = DISCARD + lowest_bit(state.hands[me]), -np.inf
    for index in range(row_count(state)):
        row = state.rows[index]
        cards = playable(state, me, row)
        if cards == 0:
            continue
        fitting = cards_that_fit(state, row)
        room = min(fitting, turns_left)
        bomb = chance_of_bomb(state, index, row.length, room, turns_left)
        size_up(state, row, False, room, bomb, strengths)
        as_it_is = prospect(state, row, room, bomb, strengths, stakes)
        as_it_is += WHIM * uniform(fork(key, index))

        # Any card makes the row one longer, and leaves one fewer that fits.
        room = min(fitting - 1, turns_left)
        bomb = chance_of_bomb(state, index, row.length + 1, room, turns_left)
        size_up(state, row, True, room, bomb, strengths)
        while cards:
            card = lowest_bit(cards) + 1
            cards &= cards - 1
            add_card(state, card, bomb, strengths, with_card)
            gain = prospect(state, row, room, bomb, with_card, stakes) - as_it_is - prices[card - 1]
            best = PLAY + index * CARDS + card - 1 if gain > best_gain else best
            best_gain = larger(best_gain, gain)
    return best


@rule
def weigh_seats(state: State, stakes: Array) -> None:
    """What a point for each seat is worth to us. Rows count for whoever leads them now."""
    standing = scratch_floats(SEATS)
    bomb_from = bomb_length(state)
    for index in range(row_count(state)):
        row = state.rows[index]
        standing[row.taker] += worth(row, bomb_from) * (row.taker != NOBODY)
    envy = ENVY + LAST_ROUND_ENVY * (state.round + 1 == state.rounds)
    own = state.scores[state.seat] + standing[state.seat]
    for seat in range(state.players):
        ahead = squash(state.scores[seat] + standing[seat] - own, CLOSE_RACE)
        stakes[seat] = -SPITE * (1 + envy * ahead) / (state.players - 1)
    stakes[state.seat] = 1


@rule
def price_cards(state: State, prices: Array) -> None:
    """What we give up by playing each card now."""
    hand = state.hands[state.seat]
    per_turn = RACE_PIP_PRICE_PER_TURN if state.longest_explodes else PIP_PRICE_PER_TURN
    per_pip = PIP_PRICE + per_turn * (count_bits(hand) - 1)
    for card in range(1, CARDS):
        banned, shared = 0, -1
        for index in range(ROWS):
            banned += state.rows[index].numbers >> (card - 1) & 1
        for seat in range(SEATS):
            shared += state.hands[seat] >> (card - 1) & 1
        prices[card - 1] = per_pip * card + BANNED_PRICE * banned + SHARED_PRICE * shared
    prices[CARDS - 1] = per_pip * CARDS + EIGHT_PRICE
    best = _HIGHEST[hand]
    prices[best - 1] += BEST_CARD_PRICE * (best - _HIGHEST[hand & ~card_bit(best)])


@rule
def cards_that_fit(state: State, row: Row) -> int:
    """How many more cards the row could take: each open number once, and every 8."""
    numbers = eights = 0
    for seat in range(SEATS):
        numbers |= state.hands[seat]
        eights += state.hands[seat] >> (CARDS - 1)
    return count_bits(numbers & ~row.numbers & ~_EIGHT) + eights


@rule
def chance_of_bomb(state: State, index: int, length: int, room: int, turns_left: int) -> float:
    if state.longest_explodes:
        longest = 0
        for other in range(ROWS):
            longest = max(longest, state.rows[other].length * (other != index))
        fear = 1 - RACE_CALM * turns_left / (CARDS * state.players)
        doubt = RACE_DOUBT + RACE_DOUBT_PER_TURN * turns_left
        return fear * chance(length - longest + RACE_SLACK, doubt)
    if length >= FUSE:
        return 1.0
    if length + room < FUSE:
        return 0.0
    coming = min(GROWTH * turns_left, FILLS * room)
    return chance(length + coming + FUSE_SLACK - FUSE, FUSE_DOUBT + DOUBT_PER_CARD * coming)


@rule
def chance(margin: float, doubt: float) -> float:
    return 0.5 + 0.5 * squash(margin, doubt)


@rule
def size_up(state: State, row: Row, joining: bool, room: int, bomb: float, out: Array) -> None:
    """Each seat's strength in the row after this turn, but for the pips of a card that we add."""
    me, banned = state.seat, row.numbers & ~_EIGHT
    for seat in range(SEATS):
        out[seat] = row.points[seat] - LAST_CARD_BONUS * (seat == row.last)
        if seat == me:
            depth = count_bits(state.hands[me] & ~banned) - joining
            out[me] += OWN_DEPTH * min(depth, count_bits(state.hands[me]) - 1) * eagerness(bomb)
        else:
            out[seat] += RIVAL_DEPTH * count_bits(state.hands[seat] & ~banned) * eagerness(bomb)
    last = me if joining else row.last
    if room == 0 and last != NOBODY:  # the bonus counts only once nothing can cover it
        out[last] += LAST_CARD_BONUS


@rule
def add_card(state: State, card: int, bomb: float, strengths: Array, out: Array) -> None:
    """Our card adds its pips, and bans its number for the rivals who hold it."""
    for seat in range(SEATS):
        banned = count_bits(state.hands[seat] & card_bit(card) & ~_EIGHT)
        change = card if seat == state.seat else -RIVAL_DEPTH * eagerness(bomb) * banned
        out[seat] = strengths[seat] + change


@rule
def eagerness(bomb: float) -> float:
    return 1 - SHY * bomb


@rule
def prospect(
    state: State, row: Row, room: int, bomb: float, strengths: Array, stakes: Array
) -> float:
    """The row's likely worth, times our stake in each seat weighted by its odds of taking it."""
    strongest = -np.inf
    for seat in range(SEATS):
        if seat < state.players:
            strongest = larger(strongest, strengths[seat])
    hopeless = strongest - SAFE_LEAD - LEAD_PER_CARD * room
    all_odds = stake = 0.0
    for seat in range(SEATS):
        if seat < state.players:
            odds = larger(0.0, strengths[seat] - hopeless) ** 2
            all_odds += odds
            stake += odds * stakes[seat]
    return (row.suitcase - BOTH_SIDES * bomb) * stake / all_odds


@rule
def larger(one: float, other: float) -> float:
    """`max` without its slow care for NaN."""
    return one if one > other else other


HEURISTIC = Heuristic(
    "explosiv-v0", choose, outlook="mobzoo_agents.heuristics.outlooks.explosiv:OUTLOOK"
)
