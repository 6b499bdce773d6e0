"""What a Gangster agent observes and can do.

Colours count clockwise from the observer's. With two players that is the colour with which it is
taking its turn, or else its first; its other colour is two further on.
"""

from typing import Annotated

from mobzoo.core.layout import Actions
from mobzoo.core.records import F32, Array, Many, Record
from mobzoo.games.gangster.state import (
    CARDS,
    CASINO_CARDS,
    COLOURS,
    DISTRICT_DECK,
    DISTRICTS,
    EQUIPMENT_TILES,
    KINDS,
    PERIODS,
    SPACES,
    Phase,
)

RIVALS = COLOURS - 1


class TableSight(Record):
    phase: Annotated[Array, F32, len(Phase), "1 for choosing a colour, turn, space, bump, harbour"]
    period: Annotated[Array, F32, PERIODS, "1 for the first, second or third period"]
    doublers: Annotated[F32, "doublers on the board / 8"]
    last_doubler: Annotated[F32, "the chance that the next card drawn brings the payday"]
    police: Annotated[F32, "police cards still face down / 3"]
    casino: Annotated[F32, "the mean of the face-down casino cards / 15"]
    casino_drawn: Annotated[Array, F32, PERIODS, "the casino card of each payday so far / 15"]


class HarbourSight(Record):
    reach: Annotated[Array, F32, CARDS, "1 for each own face-up card that leads here"]
    display: Annotated[
        Array, F32, KINDS, "open Bodyguards, Engines, Tommy Guns, Trunks, Bumpers, Doors / 3"
    ]
    stock: Annotated[Array, F32, KINDS, "face-down tiles of each kind, squashed (3 gives 0.5)"]


class ColourSight(Record):
    present: Annotated[F32, "1 if the colour is in play"]
    own: Annotated[F32, "1 if the observer plays it"]
    to_act: Annotated[F32, "1 if it is this colour's turn"]
    lead: Annotated[F32, "its seat's score less the best other score, squashed (20 gives 0.5)"]
    forecast: Annotated[F32, "what a payday now would pay it, squashed (40 gives 0.5)"]
    patience: Annotated[F32, "turns before its seat must drive, squashed (3 gives 0.5)"]
    in_harbour: Annotated[F32, "1 if its car is in the harbour"]
    aimed_at: Annotated[F32, "1 if one of its gangsters is being chosen for loading"]
    aboard: Annotated[F32, "own gangsters in its car, squashed (3 gives 0.5)"]
    trunk: Annotated[Array, F32, COLOURS, "each colour's gangsters in its trunk / 2"]
    cards: Annotated[Array, F32, CARDS, "1 for each face-up movement card"]
    equipment: Annotated[Array, F32, KINDS, "1 for the kind in its left slot, 0.75 for its right"]


class DistrictSight(Record):
    present: Annotated[F32, "1 if the district is in play"]
    doubled: Annotated[F32, "1 if it has a doubler"]
    room: Annotated[F32, "free spaces / 16"]
    next_level: Annotated[F32, "the level of the next gangster to be unloaded / 16; 0 if full"]
    gamble: Annotated[F32, "the ranks that pay `?`, as a binary fraction"]
    worth: Annotated[
        Array, F32, COLOURS, "each rank's pay at a payday now, with `?` at its mean, / 30"
    ]
    reach: Annotated[Array, F32, CARDS, "1 for each own face-up card that leads here"]
    next_door: Annotated[F32, "1 if a road joins it to the own car's place"]
    aimed_at: Annotated[F32, "1 if a gangster here is being chosen for loading"]
    if_unloaded: Annotated[Array, F32, 2, "the change in own `pay` with one, or two, more here"]
    if_loaded: Annotated[
        Array, F32, COLOURS, "the change in own `pay` if each colour's highest gangster left"
    ]
    pay: Annotated[Array, F32, COLOURS, "the `worth` of each colour's rank"]
    gangsters: Annotated[Array, F32, COLOURS, "each colour's number here, squashed (2 gives 0.5)"]
    level: Annotated[
        Array, F32, COLOURS, "each colour's highest level, plus its others as a fraction, / 17"
    ]
    cars: Annotated[Array, F32, COLOURS, "1 for each colour's car that is here"]


class SpaceSight(Record):
    level: Annotated[F32, "the space's level / 16, if its gangster can be chosen for loading"]
    highest: Annotated[F32, "1 if that is the highest of its colour"]
    if_loaded: Annotated[F32, "the change in own `pay` if it left"]


class Observation(Record):
    table: TableSight
    harbour: HarbourSight
    colours: Annotated[Many[ColourSight], COLOURS]
    districts: Annotated[Many[DistrictSight], DISTRICTS, "in the component file's order"]
    spaces: Annotated[Many[SpaceSight], SPACES, "zero unless a gangster is being chosen"]


class Secrets(Record):
    deck: Annotated[
        Array, F32, DISTRICT_DECK, "the district pile, top first: 1 to 10, or 11 for police, / 11"
    ]
    casino: Annotated[Array, F32, CASINO_CARDS, "the casino pile, top first, / 15"]
    stock: Annotated[Array, F32, EQUIPMENT_TILES, "the equipment pile, top first: 1 to 6, / 6"]


ACTIONS = Actions(Observation)
DRIVE = ACTIONS.add("drive", "Drive to a district with card 1 to 3", each=CARDS, per="districts")
DRIVE_TO_HARBOUR = ACTIONS.add(
    "drive_to_harbour", "Drive to the harbour with card 1 to 3", each=CARDS, per="harbour"
)
UNLOAD = ACTIONS.add(
    "unload", "Unload a gangster: one's own, or a rival's", each=COLOURS, per="districts"
)
UNLOAD_TWO = ACTIONS.add("unload_two", "Unload two of one's own, with the Door", per="districts")
LOAD = ACTIONS.add("load", "Load a gangster of a colour", each=COLOURS, per="districts")
SPACE = ACTIONS.add("space", "Say which one, if that colour has several there", per="spaces")
BUMP = ACTIONS.add("bump", "Push a rival's car to a district", each=RIVALS, per="districts")
DUMP = ACTIONS.add("dump", "Dump a gangster from the trunk in the harbour", per="colours")
TAKE = ACTIONS.add("take", "Take a kind of equipment, and end the turn", each=KINDS, per="harbour")
PLAY_AS = ACTIONS.add("play_as", "Take this turn with one of two own colours", per="colours")
END_TURN = ACTIONS.add("end_turn", "Bump nobody, or end a harbour stop with nothing to take")
