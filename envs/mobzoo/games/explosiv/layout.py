"""What an Explosiv agent observes and can do. Seats count clockwise from the observer."""

from typing import Annotated

from mobzoo.core.layout import Actions
from mobzoo.core.records import F32, Array, Many, Record
from mobzoo.games.explosiv.state import CARDS, EXPLOSIVES, ROWS, SEATS


class TableSight(Record):
    longest_explodes: Annotated[F32, "1 if the longest rows become the bombs"]
    rounds_left: Annotated[F32, "rounds after this one, squashed (2 gives 0.5)"]
    cards_left: Annotated[F32, "cards in all hands / 32"]
    deck: Annotated[Array, F32, CARDS, "explosive cards of each value still face down / 16"]


class SeatSight(Record):
    present: Annotated[F32, "1 if somebody sits here"]
    to_act: Annotated[F32, "1 if it is this seat's turn"]
    starter: Annotated[F32, "1 if it began this round"]
    lead: Annotated[F32, "its score less the best other score, squashed (8 gives 0.5)"]
    hand: Annotated[Array, F32, CARDS, "1 for each card, 1 to 8, that it holds"]


class RowSight(Record):
    present: Annotated[F32, "1 if the row is in play"]
    suitcase: Annotated[F32, "the suitcase's value / 8"]
    worth: Annotated[F32, "what its taker would get now / 8; negative for a bomb"]
    length: Annotated[F32, "cards in the row / 11"]
    fuse: Annotated[Array, F32, 3, "1 if it holds six, seven, or eight or more cards"]
    margin: Annotated[F32, "own points less the best rival's, squashed (6 gives 0.5)"]
    numbers: Annotated[Array, F32, CARDS, "1 for each number, 1 to 8, already here"]
    last: Annotated[Array, F32, SEATS, "1 for the seat with the last card"]
    taker: Annotated[Array, F32, SEATS, "1 for the seat that would take it now"]
    points: Annotated[Array, F32, SEATS, "each seat's points, with the last card's 2, / 38"]
    cards: Annotated[Array, F32, SEATS, "each seat's cards as a binary fraction: the tie-break"]


class Observation(Record):
    table: TableSight
    seats: Annotated[Many[SeatSight], SEATS]
    rows: Annotated[Many[RowSight], ROWS]


class Secrets(Record):
    deck: Annotated[Array, F32, EXPLOSIVES, "the face-down explosive cards, top first, / 8"]


ACTIONS = Actions(Observation)
PLAY = ACTIONS.add("play", "Play card 1 to 8 on a row", each=CARDS, per="rows")
DISCARD = ACTIONS.add("discard", "Discard card 1 to 8, when no card can be played", each=CARDS)
