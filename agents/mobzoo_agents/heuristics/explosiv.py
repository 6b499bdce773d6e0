"""Explosiv by rules of thumb: play where a card does most for its price.

A row's prospect is what it will probably be worth, suitcase or bomb, times who will probably take
it. Hands are open, so both guesses count the cards that can still be played there.
"""

import numpy as np

from mobzoo.core.chance import fork, uniform
from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, lowest_bit, scratch_floats
from mobzoo.core.records import Array
from mobzoo.games.explosiv.layout import DISCARD, PLAY
from mobzoo.games.explosiv.rules import card_bit, playable, row_count
from mobzoo.games.explosiv.state import (
    BOTH_SIDES,
    CARDS,
    FULL_HAND,
    FUSE,
    LAST_CARD_BONUS,
    SEATS,
    Row,
    State,
)
from mobzoo_agents.heuristic import Heuristic

# Who takes a row. These are in card points.
OWN_REACH = 0.4  # the share of our best playable card that counts as if it were down
RIVAL_REACH = 0.3  # the same for a rival
OWN_DEPTH = 0.3  # each playable card adds this
RIVAL_DEPTH = 0.3
BONUS_FADES = 0.2  # how fast the last card's bonus fades with each card that could cover it
SAFE_LEAD = 2.0  # a lead this large decides a row that nobody can add to
LEAD_PER_CARD = 1.5  # and it must be this much larger for each card that could still come

# Whether it explodes. These are in cards.
GROWTH = 0.2  # of the cards left in all hands, the share expected on one row
FILLS = 0.8  # of the cards that fit on a row, the share that can be expected there
FUSE_SLACK = -0.5
FUSE_DOUBT = 0.3
DOUBT_PER_CARD = 0.3
RACE_SLACK = 0.5  # when the longest rows explode: a tie for longest is a bomb too
RACE_DOUBT = 0.1
RACE_DOUBT_PER_CARD = 0.2
RACE_FEAR = 0.6  # the chance of a bomb, at most, while all the cards are still to come

# What it is worth to us. These are in points of score.
SPITE = 1.0  # the rivals' gains, together, hurt as much as this share of our own
ENVY = 0.5  # and more so for a rival who is ahead of us
CARD_PRICE = 0.1  # what each pip is worth when kept for a later turn
PRICE_PER_TURN = 0.02
EIGHT_PRICE = 0.2  # an 8 fits anywhere
WHIM = 0.01  # so that equal moves vary

_HIGHEST = np.array([cards.bit_length() for cards in range(FULL_HAND + 1)], np.float64)


@rule
def choose(state: State, mask: Array, style: int, key: int) -> int:
    me = state.seat
    hand = state.hands[me]
    stakes = scratch_floats(SEATS)
    cards_left = 0
    for seat in range(state.players):
        cards_left += count_bits(state.hands[seat])
        ahead = squash(state.scores[seat] - state.scores[me], CARDS)
        stakes[seat] = 1 if seat == me else -SPITE * (1 + ENVY * ahead) / (state.players - 1)
    turns_left = count_bits(hand) - 1
    pip_price = CARD_PRICE + PRICE_PER_TURN * turns_left

    best, best_gain = DISCARD + lowest_bit(hand), -np.inf
    for index in range(row_count(state)):
        row = state.rows[index]
        cards = playable(state, me, row)
        if cards == 0:
            continue
        longest = longest_other_row(state, index)
        as_it_is = prospect(state, row, 0, stakes, cards_left - 1, longest)
        as_it_is += WHIM * uniform(fork(key, index))
        while cards:
            card = lowest_bit(cards) + 1
            cards &= cards - 1
            gain = prospect(state, row, card, stakes, cards_left - 1, longest) - as_it_is
            gain -= pip_price * card + (EIGHT_PRICE if card == CARDS else 0)
            if gain > best_gain:
                best, best_gain = PLAY + index * CARDS + card - 1, gain
    return best


@rule
def longest_other_row(state: State, index: int) -> int:
    longest = 0
    for other in range(row_count(state)):
        longest = max(longest, 0 if other == index else state.rows[other].length)
    return longest


@rule
def prospect(
    state: State, row: Row, card: int, stakes: Array, cards_left: int, longest: int
) -> float:
    """What the row should bring us once we add `card` to it, or with 0, play elsewhere."""
    me = state.seat
    played = card_bit(card) if card else 0
    last = me if card else row.last
    allowed = ~((row.numbers | played) & ~card_bit(CARDS))

    strengths = scratch_floats(SEATS)
    numbers = eights = 0
    for seat in range(state.players):
        mine = seat == me
        cards = state.hands[seat] & allowed & ~(played if mine else 0)
        numbers |= cards
        eights += cards >> (CARDS - 1)
        strengths[seat] = (
            row.points[seat]
            - LAST_CARD_BONUS * (seat == row.last)
            + (card if mine else 0)
            + (OWN_REACH if mine else RIVAL_REACH) * _HIGHEST[cards]
            + (OWN_DEPTH if mine else RIVAL_DEPTH) * count_bits(cards)
        )
    room = min(count_bits(numbers & ~card_bit(CARDS)) + eights, cards_left)
    if last >= 0:
        strengths[last] += LAST_CARD_BONUS / (1 + BONUS_FADES * room)

    length = row.length + (1 if card else 0)
    if state.longest_explodes:
        doubt = RACE_DOUBT + RACE_DOUBT_PER_CARD * cards_left
        fear = 1 - (1 - RACE_FEAR) * cards_left / (CARDS * state.players)
        bomb = fear * chance(length - longest + RACE_SLACK, doubt)
    elif length >= FUSE:
        bomb = 1.0
    elif length + room < FUSE:
        bomb = 0.0
    else:
        coming = min(GROWTH * cards_left, FILLS * room)
        bomb = chance(length + coming - FUSE - FUSE_SLACK, FUSE_DOUBT + DOUBT_PER_CARD * coming)
    expected = row.suitcase - BOTH_SIDES * bomb
    return expected * stake_in(state, strengths, stakes, SAFE_LEAD + LEAD_PER_CARD * room)


@rule
def chance(margin: float, doubt: float) -> float:
    return 0.5 + 0.5 * squash(margin, doubt)


@rule
def stake_in(state: State, strengths: Array, stakes: Array, safe_lead: float) -> float:
    """Our stake in each seat, weighted by its odds of taking the row."""
    strongest = 0.0
    for seat in range(state.players):
        strongest = max(strongest, strengths[seat])
    all_odds = stake = 0.0
    for seat in range(state.players):
        odds = max(0.0, safe_lead + strengths[seat] - strongest) ** 2
        all_odds += odds
        stake += odds * stakes[seat]
    return stake / all_odds


HEURISTIC = Heuristic("explosiv-v0", choose)
