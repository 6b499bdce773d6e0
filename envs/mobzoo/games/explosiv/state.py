"""Explosiv's record. Sets of gangster cards are bits: bit 0 is the 1, bit 7 the 8."""

from typing import Annotated

from mobzoo.core.records import I8, I16, Array, Many, Record
from mobzoo.core.state import GameState

SEATS = 4
ROWS = SEATS + 1
CARDS = 8
EXPLOSIVES = 16
FULL_HAND = (1 << CARDS) - 1
LONGEST_ROW = CARDS - 1 + SEATS  # 1 to 7 once each, and everybody's 8
FUSE = 8  # the card that turns a row into a bomb
LAST_CARD_BONUS = 2
BOTH_SIDES = 9  # a card's suitcase and its bomb differ by this


class Row(Record):
    suitcase: I8
    length: I8
    last: Annotated[I8, "who played the last card"]
    taker: Annotated[I8, "who would take the row now"]
    numbers: Annotated[I16, "all the cards here, whoever played them"]
    held: Annotated[Array, I16, SEATS, "each seat's cards here"]
    points: Annotated[Array, I8, SEATS, "their sum, with the last card's bonus"]
    cards: Annotated[Array, I8, LONGEST_ROW]
    owners: Annotated[Array, I8, LONGEST_ROW]


class State(GameState):
    longest_explodes: I8
    rounds: I16
    explosives: Annotated[Array, I8, EXPLOSIVES, "the components"]

    round: Annotated[I16, "from 0"]
    starter: I8
    shuffles: I8
    drawn: I8
    deck: Annotated[Array, I8, EXPLOSIVES, "secret from `drawn` on"]
    face_down: Annotated[Array, I8, CARDS, "how many of each value are still in the deck"]
    hands: Annotated[Array, I16, SEATS]
    scores: Annotated[Array, I16, SEATS]
    rows: Annotated[Many[Row], ROWS]
