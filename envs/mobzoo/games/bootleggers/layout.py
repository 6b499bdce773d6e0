"""What an agent of v0 observes and can do. Seats count clockwise from the observer.

`layout_v1` builds on it. The actions before the sit-down's are the same in both.
"""

from typing import Annotated, Any

from mobzoo.core.compiler import Code
from mobzoo.core.layout import Actions, over, squashed
from mobzoo.core.negotiation.observation import TalkSight, WordSight
from mobzoo.core.negotiation.terms import Shortcut, Term, Terms
from mobzoo.core.records import F32, I32, Array, Many, Record
from mobzoo.games.bootleggers.cards import DECK, KINDS, THUGS, title
from mobzoo.games.bootleggers.state import (
    DICE_A_STILL,
    MOST_TARGETS,
    MUSCLE_CARDS,
    REMOTE_STILLS,
    ROUNDS,
    SEATS,
    SPEAKEASIES,
    TRUCK_CARDS,
    TRUCKS,
    Ask,
    Dock,
    Phase,
    Size,
)

THUG_BITS = 32  # whole bytes are quicker to write
LISTED_TRUCKS = 4
PLACED_PROMISES = 5
LARGEST_AMOUNT = 20
LARGEST_TRUCK = 12
_FEW, _SOME, _CRATES, _LOAD = squashed(2), squashed(6), squashed(8), over(LARGEST_TRUCK)


class TableSight(Record):
    rounds_left: Annotated[I32, over(ROUNDS), "rounds after this one"]
    to_bonus: Annotated[I32, "1 if this round ends with bonus markers"]
    free_influence: Annotated[I32, "the option"]
    payoff_requeues: Annotated[I32, "the option"]
    sit_downs: Annotated[I32, over(3), "sit-downs a round"]
    phase: Annotated[Array, I32, len(Phase), "1 at the point of the round"]
    ask: Annotated[Array, I32, len(Ask), "1 at what the seat to act is asked"]
    hand: Annotated[Array, I32, ROUNDS, over(MUSCLE_CARDS), "own muscle cards, lowest first"]
    own_bid: Annotated[I32, over(MUSCLE_CARDS), "own face-down bid"]
    truck_offer: Annotated[Array, I32, len(Size), "1 at the size of the truck on offer"]
    offer_thugs: Annotated[Array, I32, THUG_BITS, "1 for each thug card on offer"]
    offer_others: Annotated[Array, I32, KINDS - THUGS, _FEW, "other cards on offer, by kind"]
    discarded: Annotated[Array, I32, KINDS - THUGS, _SOME, "those kinds in the discards"]
    own_thugs: Annotated[Array, I32, THUG_BITS, "1 for each title held, face down or not"]
    rival_thugs: Annotated[Array, I32, THUG_BITS, "1 for each title that a rival openly holds"]
    in_question: Annotated[
        Array, I32, THUG_BITS, "1 for the card being played or asked of one; -1 if offered to one"
    ]
    targets_named: Annotated[I32, over(MOST_TARGETS), "for the card being played"]
    still_dice: Annotated[I32, over(DICE_A_STILL), "of the still it names; negative if remote"]
    remote_dice: Annotated[Array, I32, REMOTE_STILLS, over(DICE_A_STILL), "each remote still's"]
    remote_owner: Annotated[Array, I32, REMOTE_STILLS, "1 if one's own, -1 if a rival's"]
    truck_load: Annotated[I32, _LOAD, "of the truck in question"]
    truck_capacity: Annotated[I32, _LOAD, "of the truck in question"]
    listed_load: Annotated[Array, I32, LISTED_TRUCKS, _LOAD, "of the first trucks to choose from"]
    listed_capacity: Annotated[Array, I32, LISTED_TRUCKS, _LOAD, "of the same"]
    listed_at: Annotated[Array, I32, LISTED_TRUCKS, over(SPEAKEASIES), "their speakeasies, from 1"]
    amount: Annotated[I32, _SOME, "the vigorish, debt or markers asked for, or the demand left"]


class SeatSight(WordSight):
    present: Annotated[I32, "1 if somebody sits here"]
    to_act: Annotated[I32, "1 if it is being asked"]
    done: Annotated[I32, "1 if it has had its turn in this phase"]
    in_question: Annotated[I32, "1 if a card is aimed at it, or it waits to sell or be paid"]
    playing: Annotated[I32, "1 if the card being played is its own"]
    money: Annotated[I32, squashed(50)]
    lead: Annotated[I32, squashed(15), "its money less the observer's"]
    muscle: Annotated[I32, over(156), "its face-up card, with Big City Boys, in halves"]
    rank: Annotated[I32, over(SEATS), "its place in muscle order, from 6 down"]
    markers: Annotated[I32, _FEW, "in the back room"]
    resting: Annotated[I32, _FEW, "markers in the Safe House"]
    spare_dice: Annotated[I32, _FEW, "in the back room"]
    spare_improvements: Annotated[I32, _FEW, "in the back room"]
    family_dice: Annotated[I32, over(DICE_A_STILL), "negative if the still is shut for the round"]
    remote_dice: Annotated[I32, _FEW, "in its working remote stills"]
    crates: Annotated[I32, _CRATES, "in the back room"]
    room: Annotated[I32, _CRATES, "in its empty trucks, less those crates"]
    waiting: Annotated[I32, _CRATES, "crates loaded and not yet sent"]
    trucks: Annotated[Array, I32, len(Size), _FEW, "that it operates, by size"]
    copper: Annotated[I32, "1 if the Copper watches it"]
    union_boss: Annotated[I32, "1 if it has the Friendly Union Boss"]
    warehouse: Annotated[I32, "1 if it has played Warehouse this round"]
    debt: Annotated[I32, _SOME, "what it has promised the observer, less the reverse"]
    threats: Annotated[
        Array,
        I32,
        8,
        "1 if it openly holds a card against markers, cargo, stills, a speakeasy's trade, money; "
        "Investigation; another card; or has a face-down one",
    ]


class SpeakeasySight(Record):
    present: Annotated[I32, "1 if it is in the game"]
    open: Annotated[I32, "1 if it is open"]
    unlimited: Annotated[I32, "1 if it buys every crate"]
    short: Annotated[I32, _FEW, "markers still needed to open it"]
    free_circles: Annotated[I32, _SOME]
    free_spaces: Annotated[I32, _FEW, "for improvements"]
    improvements: Annotated[I32, _FEW]
    demand: Annotated[I32, squashed(20), "twice its mean demand"]
    price: Annotated[I32, _FEW, "what it would pay the observer"]
    margin: Annotated[I32, _FEW]
    markers: Annotated[Array, I32, SEATS, squashed(3), "each seat's"]
    boss: Annotated[Array, I32, SEATS, over(2), "2 for control, 1 for the majority"]
    to_control: Annotated[I32, _FEW, "own markers less all the others'"]
    dock: Annotated[I32, "where the observer would queue: 1 majority, 0 minority, -1 public"]
    queued: Annotated[Array, I32, len(Dock), _CRATES, "crates at each dock"]
    own_queued: Annotated[I32, _CRATES, "crates there that would pay the observer"]
    unmet: Annotated[I32, squashed(12), "twice the mean demand left for the observer's next truck"]
    in_question: Annotated[I32, "1 if it is buying, is a card's target or is named in the offer"]
    my_word: Annotated[
        Array, I32, PLACED_PROMISES, "1 for each kind of promise about it that the observer made"
    ]
    their_word: Annotated[Array, I32, PLACED_PROMISES, "the same for promises to the observer"]


class Observation(Record):
    table: TableSight
    talk: TalkSight
    seats: Annotated[Many[SeatSight], SEATS]
    speakeasies: Annotated[Many[SpeakeasySight], SPEAKEASIES]


class Secrets(Record):
    deck: Annotated[Array, F32, DECK, "the Men of Action, top first: kind, from 1, / 35"]
    trucks: Annotated[Array, F32, TRUCK_CARDS, "the truck deck, top first: size, from 1, / 3"]


ACTIONS = Actions(Observation)
PASS = ACTIONS.add("pass", "Do no more now; refuse an offer; let a card stand")
YES = ACTIONS.add("yes", "Pay; let a truck sell; fill the truck; take the two dice")
NO = ACTIONS.add("no", "Don't pay; turn a truck away; leave the truck empty")
BID = ACTIONS.add("bid", "Bid one's lowest muscle card, the next lowest, ...", ROUNDS)
TAKE = ACTIONS.add("take", "Take a Men of Action card from the offer", KINDS)
TAKE_TRUCK = ACTIONS.add("take truck", "Take the truck card")
NEW_STILL = ACTIONS.add("new still", "Open a remote still instead of taking two dice")
THUG = ACTIONS.add("thug", "Play a thug card, or name it in an offer", THUGS)
PLACE = ACTIONS.add("place", "Place an influence marker", per="speakeasies")
IMPROVE = ACTIONS.add("improve", "Place a speakeasy improvement", per="speakeasies")
SEND = ACTIONS.add("dispatch", "Send the truck in question", per="speakeasies")
WHERE = ACTIONS.add("speakeasy", "Name a speakeasy for a card or a promise", per="speakeasies")
MARKER = ACTIONS.add("marker", "Aim a card at a seat's marker there", SEATS, per="speakeasies")
WHO = ACTIONS.add("seat", "Aim a card at a seat", per="seats")
STILL = ACTIONS.add(
    "still", "Put a die in, or aim at, the family still or a remote one", 1 + REMOTE_STILLS
)
TRUCK = ACTIONS.add("truck", "Choose among the trucks in question, fullest first", TRUCKS)
SIZE = ACTIONS.add("size", "Name a truck's size in an offer", len(Size))
AMOUNT = ACTIONS.add("amount", "1 to 20: money, crates or markers", LARGEST_AMOUNT)


class Deal(Code):
    """The terms of an offer: seven promises, then the goods."""

    SHIP = 0
    NO_SHIPPING = 1
    INFLUENCE = 2
    NO_INFLUENCE = 3
    PUBLIC_DOCK = 4
    PEACE = 5
    PAYMENT = 6
    MONEY = 7
    CRATES = 8
    TRUCK = 9
    RENTAL = 10
    THUG = 11


class Common(Code):
    SELL_CRATES = 0
    BUY_CRATES = 1
    RENT_OUT = 2
    RENT = 3
    PROTECTION = 4
    BUY_DOCK = 5


class Pledge(Code):
    """The kinds of promise that v1 adds to `Deal`."""

    REPAYMENT = 12
    TRUCE = 13
    THREAT = 14
    STRIKE = 15


def _promise_about(what: str) -> Term:
    def says(place: int, parts: Any) -> str:
        return f"a promise {what} {parts.name_of(place)}"

    return Term(f"a promise {what} a speakeasy", says, WHERE, SPEAKEASIES, promise=True)


OWN_ACTIONS = tuple(ACTIONS.kinds)
DEALS = {
    Deal.SHIP: _promise_about("to ship to"),
    Deal.NO_SHIPPING: _promise_about("not to ship to"),
    Deal.INFLUENCE: _promise_about("to place influence at"),
    Deal.NO_INFLUENCE: _promise_about("to place no influence at"),
    Deal.PUBLIC_DOCK: _promise_about("to allow public sales at"),
    Deal.PEACE: Term(
        "a promise of peace", lambda *_: "a promise of no thug card against them", promise=True
    ),
    Deal.PAYMENT: Term(
        "a promise to pay after the sales",
        lambda choice, _: f"a promise to pay ${choice + 1}G after the sales",
        AMOUNT,
        LARGEST_AMOUNT,
        promise=True,
        adds_up=True,
    ),
    Deal.MONEY: Term("money", lambda choice, _: f"${choice + 1}G", AMOUNT, LARGEST_AMOUNT),
    Deal.CRATES: Term(
        "crates", lambda n, _: f"{n + 1} crates" if n else "1 crate", AMOUNT, LARGEST_AMOUNT
    ),
    Deal.TRUCK: Term(
        "a truck for good", lambda n, _: f"a {Size(n).label} truck for good", SIZE, len(Size)
    ),
    Deal.RENTAL: Term(
        "a truck for the round",
        lambda n, _: f"a {Size(n).label} truck for the round",
        SIZE,
        len(Size),
    ),
    Deal.THUG: Term("a thug card", lambda card, _: title(card), THUG, THUGS),
}
COMMON_DEALS = (
    Shortcut("sell spare crates to {partner}", gives=Deal.CRATES),
    Shortcut("buy spare crates from {partner}", asks=Deal.CRATES),
    Shortcut("rent a spare truck to {partner}", gives=Deal.RENTAL),
    Shortcut("rent a spare truck from {partner}", asks=Deal.RENTAL),
    Shortcut("sell protection to {partner}", gives=Deal.PEACE),
    Shortcut("buy a place at the public dock of {partner}", asks=Deal.PUBLIC_DOCK),
)
TERMS = Terms(ACTIONS, PASS, Deal, DEALS, COMMON_DEALS, price=Deal.MONEY)
