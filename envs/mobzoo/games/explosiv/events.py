"""What happens at an Explosiv table. Everybody sees all of it."""

from mobzoo.core.compiler import Code
from mobzoo.core.events import EventKind, number, ordinal


class Event(Code):
    ROUND = 0
    SUITCASE = 1
    PLAY = 2
    DISCARD = 3
    EXPLODE = 4
    TAKE = 5
    UNCLAIMED = 6


EVENTS = {
    Event.ROUND: EventKind("round", "round {round} begins with {seat}", round=ordinal),
    Event.SUITCASE: EventKind("suitcase", "row {row} is worth {value}", row=ordinal, value=number),
    Event.PLAY: EventKind("play", "{seat} plays {card} on row {row}", card=number, row=ordinal),
    Event.DISCARD: EventKind("discard", "{seat} can't play and discards {card}", card=number),
    Event.EXPLODE: EventKind("explode", "row {row} becomes a bomb", row=ordinal),
    Event.TAKE: EventKind("take", "{seat} takes row {row}: {value:+}", row=ordinal, value=number),
    Event.UNCLAIMED: EventKind("unclaimed", "nobody takes row {row}", row=ordinal),
}
