"""What a Nostra City agent observes and can do. Seats count clockwise from the observer."""

from typing import Annotated

from mobzoo.core.compiler import Code
from mobzoo.core.layout import Actions
from mobzoo.core.negotiation.observation import TalkSight, WordSight
from mobzoo.core.negotiation.terms import Shortcut, Term, Terms
from mobzoo.core.records import F32, Array, Many, Record
from mobzoo.games.nostra_city.cards import (
    ATTACKS,
    BILL_KINDS,
    BUSINESSES,
    FAMILIES,
    FAMILY_SIZE,
    HELD_KINDS,
    STREET_CARDS,
    TURFS,
    WISEGUYS,
)
from mobzoo.games.nostra_city.state import BILL_PLACES, MONTHS, SEATS, SPACES, Phase, Step


class Promise(Code):
    STAY_OUT = 0
    BID = 1
    SHARE = 2
    TITLE = 3
    PEACE = 4
    BRIBE = 5
    ACQUITTAL = 6


PLAIN_PROMISES = len(Promise) - Promise.SHARE  # those that name no space


class TableSight(Record):
    month: Annotated[Array, F32, MONTHS, "1 for the month"]
    phase: Annotated[Array, F32, len(Phase), "1 at: " + ", ".join(at.label for at in Phase)]
    step: Annotated[
        Array, F32, len(Step) - 1, "1 at: " + ", ".join(at.label for at in Step if at != Step.NONE)
    ]
    sit_downs: Annotated[F32, "sit-downs a month / 2"]
    verdict: Annotated[F32, "-1 at the innocent end of the track, 1 at the guilty end"]
    known_push: Annotated[F32, "the net push of the bribes that one has seen, squashed"]
    pile: Annotated[F32, "bills in the corruption pile, squashed"]
    bill_deck: Annotated[F32, "bills in the draw pile / 52"]
    takings: Annotated[F32, "bills in the collector's hand, squashed"]
    first_moved: Annotated[F32, "1 if the first-player card has changed hands this month"]
    powers_stopped: Annotated[F32, "1 while an investigation stops all powers"]
    bills_seized: Annotated[F32, "1 while an investigation empties the banks"]
    investigations_left: Annotated[F32, "in the street deck / 5"]
    hand: Annotated[
        Array,
        F32,
        HELD_KINDS,
        "own shame, hit, burglary, takeover, intimidation, bodyguard, anger, snitch; squashed",
    ]
    turfs: Annotated[Array, F32, TURFS, "1 for each free turf of one's own"]
    busy: Annotated[Array, F32, WISEGUYS, "1 for each busy wiseguy, whoever's"]
    power: Annotated[
        Array, F32, FAMILIES + FAMILY_SIZE, "of the wiseguy in action or aimed at: group, then rank"
    ]
    payback: Annotated[Array, F32, ATTACKS, "1 for the payback being played"]


class SeatSight(WordSight):
    present: Annotated[F32, "1 if somebody sits here"]
    to_act: Annotated[F32, "1 if it is to decide"]
    on_turn: Annotated[F32, "1 if the turn in this phase is its own, -1 if it has had it"]
    first: Annotated[F32, "1 if it holds the first-player card"]
    target: Annotated[F32, "1 if its share is being paid, or a payback is aimed at it"]
    respect: Annotated[F32, "squashed (4 gives 0.5)"]
    lead: Annotated[F32, "its respect less the best other's, squashed"]
    title: Annotated[F32, "1 for the Underboss, 2/3 for the Consigliere, 1/3 for the First Capo"]
    bills: Annotated[F32, "in its bank, squashed"]
    known_money: Annotated[F32, "what one knows to be in its bank, squashed ($40k gives 0.5)"]
    vendettas: Annotated[F32, "cards in its hand, squashed"]
    team: Annotated[F32, "its wiseguys and turfs, squashed"]
    free: Annotated[F32, "its free wiseguys, squashed"]
    owed: Annotated[F32, "bills due to it from the collection in progress, squashed"]
    bids: Annotated[F32, "bids that it made in this Meeting / 4"]
    staked: Annotated[F32, "bills in its sealed bids, squashed"]
    bribes_now: Annotated[F32, "bills that it put face down on the pile this month, squashed"]
    bribes: Annotated[F32, "the same since the last count"]
    wronged_me: Annotated[F32, "bills withheld from and paybacks aimed at the observer, squashed"]
    wronged_by_me: Annotated[F32, "the same, by the observer"]
    promised: Annotated[
        Array,
        F32,
        PLAIN_PROMISES,
        "share, title, peace, bribe, acquittal: 0.5 if promised to the observer, -1 if by the "
        "observer, -0.5 if both",
    ]
    crew: Annotated[Array, F32, WISEGUYS, "1 for each of its wiseguys"]


class SpaceSight(Record):
    sort: Annotated[Array, F32, 5, "1 at: wiseguy, turf, respect card, investigation, Underboss"]
    respect: Annotated[F32, "squashed"]
    power: Annotated[Array, F32, FAMILIES + FAMILY_SIZE, "a wiseguy's: its group, then its rank"]
    businesses: Annotated[Array, F32, BUSINESSES, "that a turf has, or an investigation stops"]
    price: Annotated[F32, "the bribe that ends an investigation, squashed ($40k gives 0.5)"]
    probe: Annotated[F32, "1 if it stops powers, -1 if it seizes bills"]
    current: Annotated[F32, "1 if one's bid in progress, or the auction, is for this space"]
    own_bid: Annotated[F32, "one's sealed bid here, squashed ($40k gives 0.5)"]
    rival_bills: Annotated[F32, "bills in rivals' bids here, once that is open, squashed"]
    own_word: Annotated[F32, "0.5 if one has promised to bid here, -1 if not to, -0.5 if both"]
    rivals_in: Annotated[F32, "rivals who have promised anybody to bid here / 4"]
    rivals_out: Annotated[F32, "rivals who have promised anybody not to / 4"]
    offered: Annotated[
        Array, F32, 2, "in the offer, on own and other side: 1 for bidding here, -1 for staying out"
    ]


class BusinessSight(Record):
    stopped: Annotated[F32, "1 if an investigation stops it"]
    used: Annotated[F32, "1 if the seat on turn has used it up"]
    current: Annotated[F32, "1 if it is being collected"]
    turfs: Annotated[Array, F32, SEATS, "each seat's turfs in it, squashed"]


class BillSight(Record):
    worth: Annotated[F32, "squashed ($40k gives 0.5)"]
    push: Annotated[F32, "on the verdict, squashed; negative is toward innocent"]
    bank: Annotated[F32, "how many are in one's own bank, squashed"]
    in_hand: Annotated[F32, "in one's takings, or in the bid being made or taken back, squashed"]
    unseen: Annotated[F32, "that could be in the draw pile, squashed"]


class Observation(Record):
    table: TableSight
    talk: TalkSight
    seats: Annotated[Many[SeatSight], SEATS]
    street: Annotated[Many[SpaceSight], SPACES]
    businesses: Annotated[Many[BusinessSight], BUSINESSES, "four rackets, then three traffics"]
    bills: Annotated[Many[BillSight], BILL_KINDS, "the kinds of bill, as in the component file"]


class Secrets(Record):
    bills: Annotated[Array, F32, BILL_PLACES, BILL_KINDS, "the bills in each place, squashed"]
    hands: Annotated[Array, F32, SEATS, HELD_KINDS, "each seat's vendetta cards, squashed"]
    bids: Annotated[Array, F32, SEATS, SPACES, "each seat's sealed bid on each space, squashed"]
    street_deck: Annotated[Array, F32, STREET_CARDS, "card numbers from 1, top first, / 51"]


ACTIONS = Actions(Observation)
PASS = ACTIONS.add(
    "pass", "End one's turn, withhold the rest of a share, seal a bid, decline, or refuse an offer"
)
COLLECT = ACTIONS.add("collect", "Collect a racket or a traffic", per="businesses")
WISEGUY = ACTIONS.add("wiseguy", "Commit a wiseguy, or aim a payback at one", WISEGUYS)
TURF = ACTIONS.add("turf", "Commit a turf, or aim a payback at one", TURFS)
BILL = ACTIONS.add("bill", "Give, bid, take back, bribe with or discard a bill", per="bills")
OPEN_BRIBE = ACTIONS.add("open bribe", "Bribe with a bill face up", per="bills")
FIRST_PLAYER = ACTIONS.add("first player", "Give the first-player card in place of a bill")
SPACE = ACTIONS.add("space", "Begin a bid on a space, or name it in a promise", per="street")
TITLE = ACTIONS.add("title", "Hand a title to a seat", per="seats")
PAYBACK = ACTIONS.add(
    "payback", "Play shame, hit, burglary, takeover or intimidation on a seat", ATTACKS, "seats"
)
BODYGUARD = ACTIONS.add("bodyguard", "Cancel a payback with a bodyguard card")


def _plain(words: str) -> Term:
    return Term(f"a promise {words}", lambda choice, components: f"a promise {words}", promise=True)


def _about_a_space(words: str) -> Term:
    return Term(
        f"a promise {words} a space",
        lambda space, components: f"a promise {words} space {space + 1}",
        first=SPACE,
        choices=SPACES,
        promise=True,
    )


TERMS = Terms(
    ACTIONS,
    PASS,
    Promise,
    {
        Promise.STAY_OUT: _about_a_space("not to bid on"),
        Promise.BID: _about_a_space("to bid on"),
        Promise.SHARE: _plain("of full shares"),
        Promise.TITLE: _plain("of the next title"),
        Promise.PEACE: _plain("of no paybacks"),
        Promise.BRIBE: _plain("to bribe the jury"),
        Promise.ACQUITTAL: _plain("to bribe for acquittal only"),
    },
    (
        Shortcut("share in full with {partner}, both ways", Promise.SHARE, Promise.SHARE),
        Shortcut("keep a truce with {partner}", Promise.PEACE, Promise.PEACE),
        Shortcut("bribe the jury if {partner} does too", Promise.BRIBE, Promise.BRIBE),
    ),
)
