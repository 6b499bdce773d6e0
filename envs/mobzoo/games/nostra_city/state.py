"""Nostra City's record. Money is in thousands of dollars, and months count from 0.

The records named V0 are frozen. Those of v1 add to them, and rules are annotated with these.
"""

from typing import Annotated, ClassVar

from mobzoo.core.compiler import Code
from mobzoo.core.negotiation.state import TalkState, WideTalkState
from mobzoo.core.records import I8, I16, I32, I64, Array, Many, Record
from mobzoo.games.nostra_city.cards import (
    ATTACKS,
    BILL_KINDS,
    BONUSES,
    BUSINESSES,
    CARDS,
    PAYBACKS,
    STREET_CARDS,
    VENDETTA_KINDS,
)

SEATS = 5
SPACES = 4
MONTHS = 6
FEBRUARY, MARCH, APRIL, JUNE = 1, 2, 3, 5
TRACK = 20
LAST_INNOCENT = 10
BANK_LIMIT = 6
NO_SPACE = -1


class Phase(Code):
    TALK_BEFORE_BUSINESS = 0
    PAYBACKS_BEFORE_BUSINESS = 1
    BUSINESS = 2
    TALK_BEFORE_MEETING = 3
    PAYBACKS_BEFORE_MEETING = 4
    MEETING = 5
    AUCTIONS = 6
    PAYBACKS_BEFORE_TRIAL = 7
    TRIAL = 8
    RECEPTION = 9
    LAST_PAYBACKS = 10


class Step(Code):
    """What the seat to act is being asked."""

    NONE = 0
    TALK = 1
    COLLECT = 2
    WISEGUY = 3
    TURF = 4
    SHARE = 5
    BID = 6
    STAKE = 7
    TAKE_BACK = 8
    TITLE = 9
    CORRUPT = 10
    BRIBE = 11
    DISCARD = 12
    PAYBACK = 13
    AIM = 14
    DEFEND = 15
    ANSWER_WRONG = 16


class Wrong(Code):
    """The three ways of being cheated, and being hit by a payback."""

    SHARE = 0
    MEETING = 1
    TITLE = 2
    PAYBACK = 3


class Luck(Code):
    WISEGUYS = 0
    TURFS = 1
    STREET = 2
    BILL = 3
    VENDETTA = 4
    THEFT = 5
    PURGE = 6
    COUNT = 7


# The places where face-down cards lie. Places 0 to 4 are the seats' banks, or their hands.
DECK = SEATS
DISCARDS = DECK + 1
FACE_UP = DISCARDS + 1  # open bribes; vendetta cards that stay on the table
VENDETTA_PLACES = FACE_UP + 1
TAKINGS = FACE_UP + 1
PILE = TAKINGS + 1
STAKES = PILE + 1  # and on, one a seat: the bills in its sealed bids
BILL_PLACES = STAKES + SEATS
WITNESSES = SEATS + 1  # the one after the last seat is an onlooker, who sees what all see


class Bills(Record):
    """See `packs`."""

    never_hidden: I64
    of_kind: Annotated[Array, I64, BILL_KINDS]
    maybe: Annotated[Array, I64, WITNESSES, BILL_PLACES]
    total: Annotated[Array, I8, BILL_PLACES]
    count: Annotated[Array, I8, BILL_PLACES, BILL_KINDS]


class Vendettas(Record):
    """See `packs`."""

    never_hidden: I32
    of_kind: Annotated[Array, I32, VENDETTA_KINDS]
    maybe: Annotated[Array, I32, WITNESSES, VENDETTA_PLACES]
    total: Annotated[Array, I8, VENDETTA_PLACES]
    count: Annotated[Array, I8, VENDETTA_PLACES, VENDETTA_KINDS]


class Bid(Record):
    wiseguy: I8
    space: Annotated[I8, "secret until all bids are in"]
    total: Annotated[I8, "how many bills; 0 once the bid is settled"]
    shown: Annotated[I8, "1 if its bills were turned over, and so are in the discards"]
    bills: Annotated[Array, I8, BILL_KINDS, "secret unless shown"]


class LieutenantV0(Record):
    """One player."""

    cards: Annotated[I64, "its territory"]
    respect: I16
    shames: I8
    zeal: Annotated[I8, "its Zealous Corruptor cards"]
    bonuses: Annotated[I8, "a bit for each end-game bonus"]
    unmasked: Annotated[I8, "snitch cards that it showed at the end; in v0, 1 at most"]
    owed: Annotated[I8, "bills due to it from the collection in progress"]
    grudge: Annotated[I8, "vendetta cards that it is about to draw"]
    paid: Annotated[I8, "a bit for each seat that got a full share from it this month"]
    let_down: Annotated[I8, "a bit for each that it promised full shares and left short"]
    armed: Annotated[I8, "1 if it held a vendetta card in a payback window this month"]
    hampered: Annotated[I8, "promised bids and bribes that paybacks have put out of its reach"]
    thefts: I16
    shorted: Annotated[Array, I16, SEATS, "bills that it has withheld from each seat"]
    attacked: Annotated[Array, I16, SEATS, "paybacks that it has aimed at each seat"]
    bid_count: I8
    bids: Annotated[Many[Bid], SPACES, "in the order in which they were made"]
    bribes: Annotated[Array, I8, MONTHS, "bills that it put face down on the pile"]
    treachery: Annotated[Array, I8, MONTHS, "secret: how many of those were guilty"]
    bribed: Annotated[Array, I8, BILL_KINDS, "secret: its face-down bribes on this pile"]
    open_bribes: Annotated[I8, "a bit for each month in which it put one face up"]
    open_treachery: Annotated[I8, "the same, for guilty ones"]
    sworn: Annotated[Array, I8, SEATS, "a bit for each month in which it promised acquittal"]


class Past(Record):
    """What all have seen one player do."""

    drawn: Annotated[Array, I8, 2, "vendetta cards, before the count in March and after it"]
    played: Annotated[Array, I8, PAYBACKS]
    pocketed: Annotated[Array, I8, SEATS, "bills that it owed each seat, had drawn, and kept"]
    bids: I8
    bills_bid: I8
    investigations: Annotated[I8, "its bids on them"]
    push_spent: Annotated[I8, "the net push of the bills that it has shown in bids"]
    highest_bid: Annotated[I16, "of those shown"]
    last_bills: Annotated[Array, I8, SPACES, "in its bid on each space, at the latest auctions"]
    last_totals: Annotated[Array, I16, SPACES, "what those bids counted for, if they were shown"]


class Lieutenant(LieutenantV0):
    loyal: Annotated[I8, "secret: a bit for each month in which it bribed with an innocent bill"]
    past: Past


class Box(Record):
    """The components."""

    turfs_in: Annotated[Array, I64, BUSINESSES]
    respect: Annotated[Array, I8, CARDS]
    effect: Annotated[Array, I8, CARDS, "a Power or a Probe"]
    amount: Annotated[Array, I8, CARDS, "of the power, or the bribe that ends the investigation"]
    businesses: Annotated[Array, I8, CARDS, "a bit for each that a turf has or a probe stops"]
    worth: Annotated[Array, I8, BILL_KINDS]
    push: Annotated[Array, I8, BILL_KINDS, "on the verdict; negative is toward innocent"]
    open_bribe_bonus: I8
    payback_amount: Annotated[Array, I8, ATTACKS]
    bonus_respect: Annotated[Array, I8, BONUSES]


class StateV0(TalkState):
    keeps_history: ClassVar[bool] = False
    weighs_promises: ClassVar[bool] = False
    """Whether a verdict has a stake, and asks what the giver could have done. See `promises`."""

    talk_before_business: I8
    talk_before_meeting: I8

    month: I8
    phase: I8
    step: I8
    first: Annotated[I8, "who holds the first-player card"]
    first_moved: Annotated[I8, "1 if that card has changed hands this month"]
    leader: Annotated[I8, "who held it when this phase began"]
    turn: Annotated[I8, "seats that have finished this phase"]
    verdict: Annotated[I8, "1 to 20"]
    busy: Annotated[I64, "the committed wiseguys and turfs"]
    removed: Annotated[I64, "cards that are out of the game"]

    street: Annotated[Array, I8, SPACES]
    deck_size: I8
    deck: Annotated[Array, I8, STREET_CARDS, "the street deck, top last; its order is secret"]
    occupied: Annotated[I8, "a bit for each space with a card"]
    underboss_on_street: I8
    underboss_waits: I8
    bills_seized: I8
    powers_stopped: I8
    traffics_stopped: I8

    wiseguy: Annotated[I8, "committed to the action in progress"]
    business: I8
    collected: Annotated[I8, "a bit for each business that this turn has used up"]
    partners: Annotated[I8, "a bit for each rival with a share in the collection"]
    payees: Annotated[I8, "a bit for each of those that has been given anything"]
    target: Annotated[I8, "whose share is being paid, or at whom a payback is aimed"]
    auctioned: Annotated[I8, "spaces whose auctions have been held"]
    refunds: Annotated[I8, "a bit for each seat that is yet to take a bill back"]
    title: Annotated[I8, "the title to be handed out, or NO_CARD"]
    served: Annotated[I8, "a bit for each seat that got a card in this Meeting"]
    placed: Annotated[I8, "bills of the bribe in progress"]
    purged: Annotated[I8, "bills discarded unseen from this pile"]
    payback: I8
    mark: Annotated[I8, "the card at which the payback is aimed, or NO_CARD"]
    wronged: Annotated[I8, "a bit for each seat that is yet to answer a wrong"]
    wrong: I8

    shuffles: I16
    bills_drawn: Annotated[I16, "since the last shuffle"]
    vendettas_drawn: I16
    guilty_counted: Annotated[Array, I8, 2, "face-down guilty bills in each count of the pile"]

    box: Box
    seats: Annotated[Many[LieutenantV0], SEATS]
    bills: Bills
    vendettas: Vendettas


class State(StateV0, WideTalkState):
    keeps_history: ClassVar[bool] = True
    weighs_promises: ClassVar[bool] = True

    seats: Annotated[Many[Lieutenant], SEATS]
    march_count: Annotated[Array, I8, BILL_KINDS, "the face-down bills that it showed"]
