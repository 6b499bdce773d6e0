"""Gangster's record. Sets of places, spaces, colours and movement cards are bits, from bit 0."""

from typing import Annotated

from mobzoo.core.compiler import Code, rule
from mobzoo.core.records import F32, I8, I16, I32, I64, Array, Many, Record
from mobzoo.core.state import GameState

COLOUR_NAMES = ("blue", "yellow", "grey", "brown", "green")
COLOURS = len(COLOUR_NAMES)
DISTRICTS = 10
HARBOUR = DISTRICTS  # the place that comes after the districts
PLACES = DISTRICTS + 1
CARDS = 3  # movement cards 1, 2 and 3
ALL_CARDS = (1 << CARDS) - 1

TILES = 15
SPACES = 16  # on the largest scoring tile
MOST_POINTS = 15  # for one rank on a tile, or on a casino card
MOST_PAY = 2 * MOST_POINTS
QUESTION_MARK = -1
UNRANKED = COLOURS  # the rank of a colour with no gangster in a district

NEW_GANGSTERS = (9, 6, 5)  # for each colour, as each period begins
PERIODS = len(NEW_GANGSTERS)
DOUBLERS = 8
POLICE = DISTRICTS  # the card that comes after the district cards
MOST_POLICE = 3
DISTRICT_DECK = DISTRICTS + MOST_POLICE
CASINO_CARDS = 6

EQUIPMENT_TILES = 30
ON_DISPLAY = 3
NOTHING = -1


class Equipment(Code):
    BODYGUARD = 0
    ENGINE = 1
    TOMMY_GUN = 2
    TRUNK = 3
    BUMPER = 4
    DOOR = 5


KINDS = len(Equipment)


class Phase(Code):
    COLOUR = 0  # two players: which colour takes this turn
    TURN = 1  # drive, load or unload
    SPACE = 2  # which of several gangsters of one colour to load
    BUMP = 3
    HARBOUR = 4


class Tile(Record):
    spaces: I8
    points: Annotated[Array, I8, COLOURS, "by rank; zero for a rank that isn't paid"]


class Standings(Record):
    """What follows from a district's gangsters and tile, kept up to date by `standings.py`.

    A move changes one district at most, and every observation describes all ten.
    """

    worth: Annotated[Array, F32, UNRANKED + 1, "by rank: the pay to expect now, / MOST_PAY"]
    level: Annotated[Array, F32, COLOURS, "as observed"]
    gangsters: Annotated[Array, F32, COLOURS, "as observed"]
    room: Annotated[F32, "as observed"]
    next_level: Annotated[F32, "as observed"]
    gamble: Annotated[F32, "as observed"]
    rank: Annotated[Array, I8, COLOURS]
    rank_with_one: Annotated[Array, I8, COLOURS, "after unloading one gangster"]
    rank_with_two: Annotated[Array, I8, COLOURS]
    rank_without: Annotated[Array, I8, COLOURS, "after losing its highest gangster"]
    passed_by: Annotated[Array, I8, COLOURS, "the colours that would then pass it"]


class District(Record):
    gangs: Annotated[Array, I32, COLOURS, "the spaces that each colour holds; level 1 is bit 0"]
    taken: Annotated[I32, "all of them together"]
    standings: Standings
    tile: Annotated[Tile, "has no spaces in the district that three players leave out"]
    tile_number: Annotated[I8, "its index in the components"]
    doubled: I8


class Car(Record):
    """One colour's car, player board and movement cards."""

    place: I8
    cards: Annotated[I8, "the face-up movement cards"]
    aboard: Annotated[I8, "its own gangsters"]
    trunk: Annotated[Array, I8, COLOURS, "the rivals' gangsters, by colour"]
    newer: Annotated[I8, "the equipment in the left slot"]
    older: Annotated[I8, "the equipment in the right slot, or NOTHING"]
    dumped: Annotated[I8, "gangsters of this colour that lie in the harbour"]


class State(GameState):
    colours: Annotated[I8, "as many as players, but four for two players"]
    closed: Annotated[I8, "the district that three players leave out, else NOTHING"]
    stall_limit: I16
    roads: Annotated[Array, I16, PLACES, "each place's neighbours"]
    drives: Annotated[Array, I64, PLACES, 2, "from each place, without and with the Engine"]

    phase: I8
    colour: Annotated[I8, "whose turn it is"]
    aim_district: Annotated[I8, "in the SPACE phase, where a gangster is being loaded"]
    aim_colour: I8
    period: Annotated[I8, "from 0"]
    doublers: Annotated[I8, "on the board"]
    scores: Annotated[Array, I16, COLOURS, "by seat"]
    stalls: Annotated[Array, I16, COLOURS, "by seat: turns since it last drove"]
    cars: Annotated[Many[Car], COLOURS]

    deck: Annotated[Array, I8, DISTRICT_DECK, "secret from `drawn` to `deck_size`"]
    drawn: I8
    deck_size: I8
    casino: Annotated[Array, I8, CASINO_CARDS, "secret from `paydays` on"]
    paydays: I8
    stock: Annotated[Array, I8, EQUIPMENT_TILES, "secret from `stock_drawn` on"]
    stock_drawn: I8
    in_stock: Annotated[Array, I8, KINDS, "how many of each kind that leaves"]
    display: Annotated[Array, I8, KINDS, "how many of each kind lie open in the harbour"]

    districts: Annotated[Many[District], DISTRICTS]
    tiles: Annotated[Many[Tile], TILES, "the components"]


@rule
def index(small: int) -> int:
    """The same number, 0 to 31, known not to be negative: indexing with it needs no test."""
    return small & 31


@rule
def seat_of(state: State, colour: int) -> int:
    """With two players, seat 0 has colours 0 and 2, and seat 1 has colours 1 and 3."""
    return index(colour - state.players if colour >= state.players else colour)


@rule
def colour_after(state: State, colour: int, steps: int) -> int:
    """The colour `steps` places clockwise, for up to one lap."""
    colour += steps
    return index(colour - state.colours if colour >= state.colours else colour)


@rule
def drive_bit(place: int, card: int) -> int:
    """A set of drives has a bit for each destination and card, in the order of their actions."""
    return 1 << (place * CARDS + card - 1)


@rule
def open_districts(state: State) -> int:
    return DISTRICTS if state.closed == NOTHING else DISTRICTS - 1
