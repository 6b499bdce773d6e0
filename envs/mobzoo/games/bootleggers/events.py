"""What happens at a Bootleggers table."""

from typing import Any

from mobzoo.core.compiler import Code
from mobzoo.core.events import EventKind, label, number, player
from mobzoo.core.negotiation.events import talk_events
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import title
from mobzoo.games.bootleggers.layout import TERMS
from mobzoo.games.bootleggers.state import SEATS, Dock, Size


class Event(Code):
    DEALT = 0
    ROUND = 1
    OFFERED = 2
    TRUCK_OFFERED = 3
    SEAL = 4
    OWN_BID = 5
    BID = 6
    PAYROLL = 7
    TAKE = 8
    BUY_TRUCK = 9
    SCRAP_TRUCK = 10
    MARKERS = 11
    DICE = 12
    NEW_STILL = 13
    FIT_DIE = 14
    IMPROVE = 15
    PLACE = 16
    PRODUCE = 17
    RAID = 18
    COPPER = 19
    LOAD = 20
    SEND = 21
    SPOIL = 22
    DEMAND = 23
    SALE = 24
    TURN_AWAY = 25
    MARGIN = 26
    THUG = 27
    AT_SPEAKEASY = 28
    AT_MARKER = 29
    AT_SEAT = 30
    AT_STILL = 31
    AT_TRUCK = 32
    AT_AMOUNT = 33
    CANCEL = 34
    DRAW = 35
    DRAW_FACE_DOWN = 36
    SHOW = 37
    ROLL = 38
    PAY = 39
    SHUT = 40


def still_name(still: int, parts: Any = None) -> str:
    return "the family still" if still < SEATS else f"remote still {still - SEATS + 1}"


def _card(card: int, parts: Any) -> str:
    return title(card)


def _place(place: int, parts: Any) -> str:
    return parts.name_of(place)


def _payee(seat: int, parts: Any) -> str:
    return "the bank" if seat == NOBODY else player(seat, parts)


def _dice(digits: int, parts: Any) -> str:
    return "-".join(str(digits))


def _kind(event: Event, sentence: str, /, **values: Any) -> tuple[Event, EventKind]:
    return event, EventKind(event.label, sentence, **values)


_size = label(Size)
EVENTS = talk_events(TERMS) | dict(
    [
        _kind(Event.DEALT, "{seat} is dealt muscle {card}", card=number),
        _kind(Event.ROUND, "round {round} begins", round=number),
        _kind(Event.OFFERED, "on offer: {card}", card=_card),
        _kind(Event.TRUCK_OFFERED, "on offer: a {size} truck", size=_size),
        _kind(Event.SEAL, "{seat} bids face down"),
        _kind(Event.OWN_BID, "{seat}'s face-down bid is {card}", card=number),
        _kind(Event.BID, "{seat} shows muscle {card}", card=number),
        _kind(Event.PAYROLL, "{seat} pays ${paid}G of payroll", paid=number),
        _kind(Event.TAKE, "{seat} takes {card}", card=_card),
        _kind(Event.BUY_TRUCK, "{seat} buys a {size} truck for ${paid}G", size=_size, paid=number),
        _kind(Event.SCRAP_TRUCK, "{seat} can't pay for the {size} truck", size=_size),
        _kind(Event.MARKERS, "{seat} gains {count} influence", count=number),
        _kind(Event.DICE, "{seat} gains still dice: {count}", count=number),
        _kind(Event.NEW_STILL, "{seat} opens {still}", still=still_name),
        _kind(Event.FIT_DIE, "{seat} adds a die to {still}", still=still_name),
        _kind(Event.IMPROVE, "{seat} improves {speakeasy}", speakeasy=_place),
        _kind(Event.PLACE, "{seat} places influence at {speakeasy}", speakeasy=_place),
        _kind(
            Event.PRODUCE,
            "{seat} rolls {dice} in {still} and makes {crates}",
            still=still_name,
            dice=_dice,
            crates=number,
        ),
        _kind(Event.RAID, "the Copper raids {seat}"),
        _kind(Event.COPPER, "the Copper watches {seat}"),
        _kind(Event.LOAD, "{seat} loads {crates} on a {size} truck", size=_size, crates=number),
        _kind(
            Event.SEND,
            "{seat} sends {crates} to the {dock} dock of {speakeasy}",
            speakeasy=_place,
            dock=label(Dock),
            crates=number,
        ),
        _kind(Event.SPOIL, "{seat} loses crates: {crates}", crates=number),
        _kind(Event.DEMAND, "{speakeasy} wants {crates}", speakeasy=_place, crates=number),
        _kind(
            Event.SALE,
            "{seat} sells {crates} at {speakeasy} for ${paid}G",
            speakeasy=_place,
            crates=number,
            paid=number,
        ),
        _kind(Event.TURN_AWAY, "{seat} turns {seller} away", seller=player),
        _kind(Event.MARGIN, "{seat} skims ${paid}G at {speakeasy}", speakeasy=_place, paid=number),
        _kind(Event.THUG, "{seat} plays {card}", card=_card),
        _kind(Event.AT_SPEAKEASY, "{seat} names {speakeasy}", speakeasy=_place),
        _kind(
            Event.AT_MARKER,
            "{seat} names a marker of {owner} at {speakeasy}",
            speakeasy=_place,
            owner=player,
        ),
        _kind(Event.AT_SEAT, "{seat} names {target}", target=player),
        _kind(Event.AT_STILL, "{seat} names {still} of {owner}", still=still_name, owner=player),
        _kind(
            Event.AT_TRUCK,
            "{seat} names a {size} truck of {operator}, holding {crates}",
            size=_size,
            operator=player,
            crates=number,
        ),
        _kind(Event.AT_AMOUNT, "{seat} asks for {count} influence", count=number),
        _kind(Event.CANCEL, "{seat} cancels {card} with Investigation", card=_card),
        _kind(Event.DRAW, "{seat} draws {card}", card=_card),
        _kind(Event.DRAW_FACE_DOWN, "{seat} keeps a thug card face down"),
        _kind(Event.SHOW, "{seat} shows {card}", card=_card),
        _kind(Event.ROLL, "{seat} rolls {die}", die=number),
        _kind(Event.PAY, "{seat} pays ${paid}G to {to}", paid=number, to=_payee),
        _kind(Event.SHUT, "{seat} doesn't pay, and {still} stands idle", still=still_name),
    ]
)
