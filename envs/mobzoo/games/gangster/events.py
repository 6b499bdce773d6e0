"""What happens at a Gangster table. Everybody sees all of it."""

from mobzoo.core.compiler import Code
from mobzoo.core.events import EventKind, label, number, ordinal
from mobzoo.games.gangster.options import GangsterComponents
from mobzoo.games.gangster.state import COLOUR_NAMES, Equipment


class Event(Code):
    TILE = 0
    PARK = 1
    PERIOD = 2
    DOUBLER = 3
    POLICE = 4
    PLAY_AS = 5
    DRIVE = 6
    REFRESH = 7
    UNLOAD = 8
    AIM = 9
    LOAD = 10
    BUMP = 11
    DUMP = 12
    END_TURN = 13
    DISPLAY = 14
    CLEAR_DISPLAY = 15
    EQUIP = 16
    SCRAP = 17
    PAYDAY = 18
    PAY = 19


def colour(value: int, components: GangsterComponents) -> str:
    return COLOUR_NAMES[value]


def place(value: int, components: GangsterComponents) -> str:
    return components.board[value].name


def tile(value: int, components: GangsterComponents) -> str:
    return str(components.tiles[value])


equipment = label(Equipment)

EVENTS = {
    Event.TILE: EventKind("tile", "{district} gets the tile {tile}", district=place, tile=tile),
    Event.PARK: EventKind(
        "park", "{seat} parks the {colour} car in {district}", colour=colour, district=place
    ),
    Event.PERIOD: EventKind(
        "period",
        "period {period} begins with {gangsters} new gangsters of each colour",
        period=ordinal,
        gangsters=number,
    ),
    Event.DOUBLER: EventKind(
        "doubler", "doubler {count} goes to {district}", district=place, count=number
    ),
    Event.POLICE: EventKind("police", "a police card is drawn"),
    Event.PLAY_AS: EventKind("play_as", "{seat} plays as {colour}", colour=colour),
    Event.DRIVE: EventKind(
        "drive",
        "{seat} ({colour}) drives to {place} with the {card}",
        colour=colour,
        card=number,
        place=place,
    ),
    Event.REFRESH: EventKind(
        "refresh", "{seat} ({colour}) turns its movement cards up again", colour=colour
    ),
    Event.UNLOAD: EventKind(
        "unload",
        "{seat} ({colour}) unloads a {gangster} gangster in {district}, on level {level}",
        colour=colour,
        gangster=colour,
        district=place,
        level=number,
    ),
    Event.AIM: EventKind(
        "aim",
        "{seat} ({colour}) will load one of the {gangster} gangsters in {district}",
        colour=colour,
        gangster=colour,
        district=place,
    ),
    Event.LOAD: EventKind(
        "load",
        "{seat} ({colour}) loads a {gangster} gangster in {district}, from level {level}",
        colour=colour,
        gangster=colour,
        district=place,
        level=number,
    ),
    Event.BUMP: EventKind(
        "bump",
        "{seat} ({colour}) pushes the {car} car to {district}",
        colour=colour,
        car=colour,
        district=place,
    ),
    Event.DUMP: EventKind(
        "dump",
        "{seat} ({colour}) dumps a {gangster} gangster in the harbour",
        colour=colour,
        gangster=colour,
    ),
    Event.END_TURN: EventKind("end_turn", "{seat} ({colour}) ends its turn", colour=colour),
    Event.DISPLAY: EventKind(
        "display", "the harbour shows a new tile: {equipment}", equipment=equipment
    ),
    Event.CLEAR_DISPLAY: EventKind(
        "clear_display", "three {equipment} tiles leave the harbour", equipment=equipment
    ),
    Event.EQUIP: EventKind(
        "equip", "{seat} ({colour}) gets the {equipment}", colour=colour, equipment=equipment
    ),
    Event.SCRAP: EventKind(
        "scrap", "{seat} ({colour}) loses the {equipment}", colour=colour, equipment=equipment
    ),
    Event.PAYDAY: EventKind(
        "payday", "{seat} brings payday {period}: ? is {casino}", period=ordinal, casino=number
    ),
    Event.PAY: EventKind(
        "pay",
        "{seat} ({colour}) is number {rank} in {district} and scores {points}",
        colour=colour,
        district=place,
        rank=ordinal,
        points=number,
    ),
}
