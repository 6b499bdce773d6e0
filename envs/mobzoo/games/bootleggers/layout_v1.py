"""What an agent of v1 observes and can do: all that v0 has, and the rest of what is public."""

from dataclasses import replace
from typing import Annotated, Any

from mobzoo.core.compiler import Code
from mobzoo.core.layout import Actions, over, squashed
from mobzoo.core.negotiation.observation import WideTalkSight, WideWordSight
from mobzoo.core.negotiation.state import DETAILS
from mobzoo.core.negotiation.terms import Extent, Shortcut, Term, Terms
from mobzoo.core.records import I32, Array, Many, Record
from mobzoo.core.state import player_name
from mobzoo.games.bootleggers import layout
from mobzoo.games.bootleggers.cards import THUGS, TWICE, title
from mobzoo.games.bootleggers.layout import (
    AMOUNT,
    LARGEST_AMOUNT,
    LARGEST_TRUCK,
    PLACED_PROMISES,
    THUG_BITS,
    Deal,
    Pledge,
)
from mobzoo.games.bootleggers.state import (
    DICE_A_STILL,
    MOST_TARGETS,
    MUSCLE_CARDS,
    REMOTE_STILLS,
    ROUNDS,
    SEATS,
    SPEAKEASIES,
    Dock,
    Interlude,
    Size,
)

MOST_TRUCKS = SEATS + ROUNDS + 2  # one truck card a round, and the two Favors
USUAL_LOAD = 4
_FEW, _SOME, _CRATES, _SEAT = squashed(2), squashed(6), squashed(8), over(SEATS)


class TableSight(layout.TableSight):
    rival_thugs: Annotated[
        Array, I32, THUG_BITS, _SEAT, "for each title, the nearest rival that openly holds it"
    ]
    remote_dice: Annotated[
        Array, I32, REMOTE_STILLS, over(DICE_A_STILL), "each remote still's; negative if shut"
    ]
    remote_owner: Annotated[Array, I32, REMOTE_STILLS, _SEAT, "its owner's seat, from 1"]
    round: Annotated[I32, over(ROUNDS)]
    interlude: Annotated[Array, I32, len(Interlude) - 1, "1 in a window for cards alone; a bribe"]
    cards_follow: Annotated[I32, "1 if a window is to follow this sit-down"]
    picked: Annotated[I32, "1 if the seat whose turn it is has taken its card"]
    reordered: Annotated[I32, "1 if the truck in question was chosen to go next"]
    called_in: Annotated[I32, "1 if the game is about to end, so that every loan is due"]
    demand: Annotated[I32, _CRATES, "what the speakeasy that is buying still wants"]
    sold: Annotated[I32, _CRATES, "what it has bought"]
    muscle_shown: Annotated[Array, I32, MUSCLE_CARDS, "1 for each muscle card that has been played"]
    thugs_discarded: Annotated[Array, I32, THUGS, over(2), "each title's copies in the discards"]
    trucks_drawn: Annotated[I32, over(ROUNDS), "from the truck deck"]
    trucks_scrapped: Annotated[Array, I32, len(Size), _FEW, "cards that went unpaid, by size"]
    targets: Annotated[
        Array,
        I32,
        MOST_TARGETS,
        _SOME,
        "of the card being played, from 1; a truck by its place in `fleet`",
    ]


class FleetSight(Record):
    """Every truck in play, in the order of `to_dict`. Seats count from 1, the observer."""

    size: Annotated[Array, I32, MOST_TRUCKS, over(len(Size)), "from 1; negative for a Favor"]
    owner: Annotated[Array, I32, MOST_TRUCKS, _SEAT]
    operator: Annotated[Array, I32, MOST_TRUCKS, _SEAT, "the owner, or who rents it"]
    payee: Annotated[Array, I32, MOST_TRUCKS, _SEAT, "who is paid for its load"]
    crates: Annotated[
        Array, I32, MOST_TRUCKS, over(LARGEST_TRUCK), "-1 while it waits to be loaded"
    ]
    line: Annotated[
        Array, I32, MOST_TRUCKS, over(SPEAKEASIES * len(Dock)), "3 * speakeasy + dock, from 1"
    ]
    ticket: Annotated[Array, I32, MOST_TRUCKS, _SOME, "its place among this round's arrivals"]
    in_question: Annotated[I32, over(MOST_TRUCKS), "the one being loaded, sent or ruled on, from 1"]


class SeatSight(layout.SeatSight, WideWordSight):
    has_turn: Annotated[I32, "1 if it is its turn, whoever is being asked"]
    supply: Annotated[I32, _SOME, "markers that it has yet to recruit"]
    doubles: Annotated[Array, I32, len(TWICE), over(2), "Bust a Shipment, Hit, Recruiting held"]
    rented: Annotated[I32, _FEW, "trucks that it operates and doesn't own, Favors included"]
    lent: Annotated[I32, _FEW, "trucks that it owns and another operates"]
    heard: Annotated[I32, "1 if it has had its sit-down at this public dock"]
    admitted: Annotated[I32, "1 if it has been let sell there"]
    asked: Annotated[I32, "1 if it has let the card being played stand"]
    owes: Annotated[Array, I32, SEATS, _SOME, "what it has promised each seat after these sales"]
    loans: Annotated[Array, I32, SEATS, _SOME, "and after those of a later round"]
    peace: Annotated[Array, I32, SEATS, _FEW, "rounds of peace that it has promised each seat"]
    marked: Annotated[I32, _FEW, "promises, pending or on the table, to play a card against it"]
    to_me: Annotated[
        Array,
        I32,
        5,
        _SOME,
        "its promises to the observer: crates to ship, rounds until a repayment, rounds of truce, "
        "a threat's card from 1, the seat that it is to strike",
    ]
    from_me: Annotated[Array, I32, 5, _SOME, "the same for the observer's promises to it"]


class SpeakeasySight(layout.SpeakeasySight):
    my_word: Annotated[
        Array,
        I32,
        PLACED_PROMISES,
        _FEW,
        "for each kind of promise about it, a bit for each seat to which the observer made one",
    ]
    their_word: Annotated[Array, I32, PLACED_PROMISES, _FEW, "and for each that made it one"]
    others_word: Annotated[Array, I32, PLACED_PROMISES, _FEW, "such promises between rivals"]
    cargo: Annotated[Array, I32, SEATS, _CRATES, "crates in its lines that would pay each seat"]
    busted: Annotated[I32, "1 if Bust a Speakeasy has closed it"]
    thirsty: Annotated[I32, "1 if it rolls one more die"]
    word_of_mouth: Annotated[I32, "1 if its margin is raised"]
    heat: Annotated[I32, _SEAT, "the seat, from 1, that played Packing Heat"]
    payoff: Annotated[I32, _SEAT, "and Big Payoff"]


class Observation(Record):
    table: TableSight
    talk: WideTalkSight
    fleet: FleetSight
    seats: Annotated[Many[SeatSight], SEATS]
    speakeasies: Annotated[Many[SpeakeasySight], SPEAKEASIES]


ACTIONS = Actions(Observation)
for _kind in layout.OWN_ACTIONS:
    _doc = "1 to 20: money, crates, markers or a round" if _kind.start == AMOUNT else _kind.doc
    ACTIONS.add(_kind.name, _doc, _kind.each, _kind.block)

Kind: Any = Code("Kind", {kind.name: int(kind) for kind in (*Deal, *Pledge)})  # type: ignore[call-arg, arg-type]
THREATEN, SELL_DOCK = len(layout.Common), len(layout.Common) + 1


def _load_to(choice: int, parts: Any) -> str:
    crates, place = choice // DETAILS + 1, parts.name_of(choice % DETAILS)
    return f"a promise to ship {crates} crate{'s' * (crates > 1)} to {place}"


def _repayment(choice: int, parts: Any) -> str:
    later, amount = divmod(choice, DETAILS)
    return f"a promise to pay ${amount + 1}G after the sales of round {later + 1}"


_SHIP = layout.DEALS[Deal.SHIP]
TERMS = Terms(
    ACTIONS,
    layout.PASS,
    Kind,
    {
        **layout.DEALS,
        Deal.SHIP: replace(
            _SHIP,
            says=_load_to,
            extent=Extent(
                "how many crates",
                _SHIP.says,
                AMOUNT,
                LARGEST_TRUCK,
                "{extent} to {detail}",
                USUAL_LOAD,
            ),
        ),
        Pledge.REPAYMENT: Term(
            "a promise to pay in a later round",
            _repayment,
            AMOUNT,
            LARGEST_AMOUNT,
            promise=True,
            extent=Extent(
                "in which round",
                lambda amount, _: f"a promise to pay ${amount + 1}G in a later round",
                AMOUNT,
                ROUNDS,
                "{detail} in round {extent}",
            ),
        ),
        Pledge.TRUCE: Term(
            "a promise of peace until a later round",
            lambda last, _: f"a promise of peace until round {last + 1} ends",
            AMOUNT,
            ROUNDS,
            promise=True,
        ),
        Pledge.THREAT: Term(
            "a promise to hold back one card",
            lambda card, _: f"a promise not to play {title(card)} on them",
            layout.THUG,
            THUGS,
            promise=True,
        ),
        Pledge.STRIKE: Term(
            "a promise to play a card against a third seat",
            lambda seat, _: f"a promise to play a thug card against {player_name(seat)}",
            layout.WHO,
            SEATS,
            promise=True,
            names_seat=True,
        ),
    },
    (
        *layout.COMMON_DEALS,
        Shortcut("hold back the card that threatens {partner}", gives=Pledge.THREAT),
        Shortcut("sell {partner} a place at the public dock", gives=Deal.PUBLIC_DOCK),
    ),
    price=Deal.MONEY,
    wide=True,
    stake="${}G",
)


def terms_in(state: Any) -> Terms:
    return TERMS if state.wide_talk else layout.TERMS
