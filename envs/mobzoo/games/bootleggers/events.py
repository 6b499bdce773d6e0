"""What happens at a Bootleggers table."""

from typing import Any

from mobzoo.core.compiler import Code
from mobzoo.core.events import EventKind, label, number, player
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import title
from mobzoo.games.bootleggers.state import NOWHERE, SEATS, Dock, Size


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
    LOSE_MARKER = 41
    SHELTER = 42
    OPENS = 43
    CLOSES = 44
    BOSS = 45
    NO_BOSS = 46
    BUST = 47
    COPPER_IN = 48
    HEAT = 49
    THIRST = 50
    WORD_OF_MOUTH = 51
    PAYOFF = 52
    MOVE_IMPROVEMENT = 53
    LOSE_DIE = 54
    LOSE_STILL = 55
    STEAL_TRUCK = 56
    HIJACK = 57
    PIGEON = 58
    FAVOR = 59
    WAREHOUSE = 60
    UNION_BOSS = 61
    BOOST = 62
    SET_OFF = 63
    CALL_IN = 64


class Loss(Code):
    """Why crates were lost."""

    LEFT_BEHIND = 0
    NOWHERE_OPEN = 1
    CLOSED = 2
    NO_DEMAND = 3
    NO_BOSS = 4
    TURNED_AWAY = 5
    BUSTED = 6
    HIJACKED = 7


_LOSSES = {
    Loss.LEFT_BEHIND: "they were never loaded",
    Loss.NOWHERE_OPEN: "no speakeasy is open",
    Loss.CLOSED: "their speakeasy is closed",
    Loss.NO_DEMAND: "their speakeasy wants no more",
    Loss.NO_BOSS: "nobody can open the public dock",
    Loss.TURNED_AWAY: "they were turned away",
    Loss.BUSTED: "the shipment was busted",
    Loss.HIJACKED: "they were hijacked",
}


def still_name(still: int, parts: Any = None) -> str:
    return "the family still" if still < SEATS else f"remote still {still - SEATS + 1}"


def _card(card: int, parts: Any) -> str:
    return title(card)


def _place(place: int, parts: Any) -> str:
    return parts.name_of(place)


def _stand(place: int, parts: Any) -> str:
    return "the yard" if place == NOWHERE else parts.name_of(place)


def _power(controlled: int, parts: Any) -> str:
    return "control" if controlled else "the majority"


def _payee(seat: int, parts: Any) -> str:
    return "the bank" if seat == NOBODY else player(seat, parts)


def _dice(digits: int, parts: Any) -> str:
    return "-".join(str(digits))


def _kind(event: Event, sentence: str, /, **values: Any) -> tuple[Event, EventKind]:
    return event, EventKind(event.label, sentence, **values)


_size = label(Size)
EVENTS = dict(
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
        _kind(
            Event.SPOIL,
            "{seat} loses crates: {crates}, as {why}",
            crates=number,
            why=lambda why, _: _LOSSES[Loss(why)],
        ),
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
            "{seat} names a {size} truck of {operator}, holding {crates}, at {speakeasy}",
            size=_size,
            operator=player,
            crates=number,
            speakeasy=_stand,
        ),
        _kind(Event.AT_AMOUNT, "{seat} asks for {count} influence", count=number),
        _kind(Event.CANCEL, "{seat} cancels {card} with Investigation", card=_card),
        _kind(Event.DRAW, "{seat} draws {card}", card=_card),
        _kind(Event.DRAW_FACE_DOWN, "{seat} keeps a thug card face down"),
        _kind(Event.SHOW, "{seat} shows {card}", card=_card),
        _kind(Event.ROLL, "{seat} rolls {die}", die=number),
        _kind(Event.PAY, "{seat} pays ${paid}G to {to}", paid=number, to=_payee),
        _kind(Event.SHUT, "{seat} doesn't pay, and {still} stands idle", still=still_name),
        _kind(Event.LOSE_MARKER, "{seat} loses a marker at {speakeasy}", speakeasy=_place),
        _kind(
            Event.SHELTER,
            "{seat} takes a marker from {speakeasy} to the Safe House",
            speakeasy=_place,
        ),
        _kind(Event.OPENS, "{speakeasy} opens", speakeasy=_place),
        _kind(Event.CLOSES, "{speakeasy} closes", speakeasy=_place),
        _kind(Event.BOSS, "{seat} now has {power} at {speakeasy}", speakeasy=_place, power=_power),
        _kind(Event.NO_BOSS, "nobody now runs {speakeasy}", speakeasy=_place),
        _kind(Event.BUST, "the G-men shut {speakeasy} for the round", speakeasy=_place),
        _kind(
            Event.COPPER_IN,
            "{speakeasy} buys everything at ${price}G this round, with no margin",
            speakeasy=_place,
            price=number,
        ),
        _kind(
            Event.HEAT,
            "{speakeasy} pays all but {seat} ${price}G a crate this round",
            speakeasy=_place,
            price=number,
        ),
        _kind(Event.THIRST, "{speakeasy} rolls one more die this round", speakeasy=_place),
        _kind(
            Event.WORD_OF_MOUTH,
            "the margin at {speakeasy} is $1G more this round",
            speakeasy=_place,
        ),
        _kind(Event.PAYOFF, "{seat} buys control of {speakeasy} for the round", speakeasy=_place),
        _kind(
            Event.MOVE_IMPROVEMENT,
            "{seat} moves an improvement from {speakeasy} to {to}",
            speakeasy=_place,
            to=_place,
        ),
        _kind(Event.LOSE_DIE, "{seat} loses a die from {still}", still=still_name),
        _kind(
            Event.LOSE_STILL,
            "{seat} loses {still}, and its dice: {dice}",
            still=still_name,
            dice=number,
        ),
        _kind(
            Event.STEAL_TRUCK, "{seat} steals a {size} truck from {owner}", size=_size, owner=player
        ),
        _kind(
            Event.HIJACK,
            "{seat} moves {crates} to a {size} truck of its own",
            size=_size,
            crates=number,
        ),
        _kind(
            Event.PIGEON,
            "{seat} is to be paid for the {crates} of {victim} at {speakeasy}",
            speakeasy=_place,
            victim=player,
            crates=number,
        ),
        _kind(Event.FAVOR, "{seat} has a {size} truck for the round", size=_size),
        _kind(Event.WAREHOUSE, "{seat} keeps its unloaded crates for the next round"),
        _kind(Event.UNION_BOSS, "{seat} pays no drivers from now on"),
        _kind(Event.BOOST, "the muscle of {seat} counts 5.5 more this round"),
    ]
)
DEBT_EVENTS = dict(
    [
        _kind(
            Event.SET_OFF,
            "{seat} and {other} set ${sum}G of their debts off against each other",
            other=player,
            sum=number,
        ),
        _kind(Event.CALL_IN, "somebody has a fortune, so every loan falls due"),
    ]
)
