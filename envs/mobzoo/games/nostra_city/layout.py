"""What a Nostra City agent observes and can do. Seats count clockwise from the observer."""

from copy import deepcopy
from typing import Annotated

from mobzoo.core.compiler import Code
from mobzoo.core.layout import Actions, over, squashed
from mobzoo.core.negotiation.observation import TalkSight, WideTalkSight, WideWordSight, WordSight
from mobzoo.core.negotiation.terms import Shortcut, Term, Terms
from mobzoo.core.records import F32, I32, Array, Many, Record
from mobzoo.games.nostra_city.cards import (
    ATTACKS,
    BILL_KINDS,
    BILLS,
    BUSINESSES,
    CARDS,
    FAMILIES,
    FAMILY_SIZE,
    HELD_KINDS,
    INVESTIGATIONS,
    PAYBACKS,
    STREET_CARDS,
    TITLES,
    TURFS,
    UNDERBOSS,
    WISEGUYS,
)
from mobzoo.games.nostra_city.state import (
    BILL_PLACES,
    MONTHS,
    SEATS,
    SPACES,
    TRACK,
    Phase,
    StateV0,
    Step,
    Wrong,
)


class Promise(Code):
    STAY_OUT = 0
    BID = 1
    SHARE = 2
    TITLE = 3
    PEACE = 4
    BRIBE = 5
    ACQUITTAL = 6


PLAIN_PROMISES = len(Promise) - Promise.SHARE  # those that name no space


_FEW, _MANY, _MONEY = squashed(2), squashed(6), squashed(40)
_SET = squashed(1)  # so that any set but the empty one gives at least 0.5
_POWER = FAMILIES + FAMILY_SIZE


class TableSightV0(Record):
    month: Annotated[Array, I32, MONTHS, "1 for the month"]
    phase: Annotated[Array, I32, len(Phase), "1 at: " + ", ".join(at.label for at in Phase)]
    step: Annotated[
        Array, I32, len(Step) - 1, "1 at: " + ", ".join(at.label for at in Step if at != Step.NONE)
    ]
    sit_downs: Annotated[I32, over(2), "sit-downs a month"]
    verdict: Annotated[I32, over(TRACK - 1), "from -19 at the innocent end to 19 at the guilty"]
    known_push: Annotated[I32, squashed(4), "the net push of the bribes that one has seen"]
    pile: Annotated[I32, _MANY, "bills in the corruption pile"]
    purged: Annotated[I32, _FEW, "bills discarded from it unseen, which may be among those seen"]
    bill_deck: Annotated[I32, over(BILLS), "bills in the draw pile"]
    takings: Annotated[I32, _FEW, "bills in the collector's hand"]
    first_moved: Annotated[I32, "1 if the first-player card has changed hands this month"]
    powers_stopped: Annotated[I32, "1 while an investigation stops all powers"]
    bills_seized: Annotated[I32, "1 while an investigation empties the banks"]
    investigations_left: Annotated[I32, over(INVESTIGATIONS), "in the street deck"]
    hand: Annotated[
        Array,
        I32,
        HELD_KINDS,
        squashed(1),
        "own shame, hit, burglary, takeover, intimidation, bodyguard, anger and snitch cards",
    ]
    turfs: Annotated[Array, I32, TURFS, "1 for each free turf of one's own"]
    busy: Annotated[Array, I32, WISEGUYS, "1 for each busy wiseguy, whoever's"]
    power: Annotated[Array, I32, _POWER, "of the wiseguy in action or aimed at: group, then rank"]
    aimed_turf: Annotated[Array, I32, TURFS, "1 for the turf at which a takeover is aimed"]
    payback: Annotated[Array, I32, ATTACKS, "1 for the payback being played"]


class SeatSightV0(WordSight):
    present: Annotated[I32, "1 if somebody sits here"]
    to_act: Annotated[I32, "1 if it is to decide"]
    on_turn: Annotated[I32, "1 if the turn in this phase is its own, -1 if it has had it"]
    first: Annotated[I32, "1 if it holds the first-player card"]
    target: Annotated[I32, "1 if its share is being paid, or a payback is aimed at it"]
    respect: Annotated[I32, squashed(4), "its respect"]
    lead: Annotated[I32, _FEW, "its respect less the best other's"]
    title: Annotated[I32, over(TITLES), "3 for the Underboss, down to 0 for none"]
    bills: Annotated[I32, _MANY, "bills in its bank"]
    known_money: Annotated[I32, _MONEY, "$k that one knows to be in its bank"]
    vendettas: Annotated[I32, _FEW, "cards in its hand"]
    team: Annotated[I32, _MANY, "its wiseguys and turfs"]
    free: Annotated[I32, _FEW, "its free wiseguys"]
    owed: Annotated[I32, _FEW, "bills due to it from the collection in progress"]
    bids: Annotated[I32, over(SPACES), "bids that it made in this Meeting"]
    staked: Annotated[I32, _FEW, "bills in its sealed bids"]
    bribes_now: Annotated[I32, _FEW, "bills that it put face down on the pile this month"]
    bribes: Annotated[I32, _FEW, "the same since the last count"]
    open_now: Annotated[I32, "1 if it bribed face up this month"]
    open_bribes: Annotated[I32, _FEW, "months of the game in which it bribed face up"]
    open_treachery: Annotated[I32, _FEW, "the same, with a guilty bill"]
    hampered: Annotated[I32, "1 if a payback excuses its promises to bid and bribe"]
    wronged_me: Annotated[I32, _FEW, "bills withheld from and paybacks aimed at the observer"]
    wronged_by_me: Annotated[I32, _FEW, "the same, by the observer"]
    promised: Annotated[
        Array,
        I32,
        PLAIN_PROMISES,
        over(2),
        "share, title, peace, bribe, acquittal: 1 if promised to the observer, less 2 if by it",
    ]
    crew: Annotated[Array, I32, WISEGUYS, "1 for each of its wiseguys"]


class SpaceSight(Record):
    sort: Annotated[Array, I32, 5, "1 at: wiseguy, turf, respect card, investigation, Underboss"]
    respect: Annotated[I32, _FEW, "the card's respect"]
    power: Annotated[Array, I32, _POWER, "a wiseguy's: its group, then its rank"]
    businesses: Annotated[Array, I32, BUSINESSES, "that a turf has, or an investigation stops"]
    price: Annotated[I32, _MONEY, "$k that end an investigation"]
    probe: Annotated[I32, "1 if it stops powers, -1 if it seizes bills"]
    current: Annotated[I32, "1 if one's bid in progress, or the auction, is for this space"]
    own_bid: Annotated[I32, _MONEY, "$k in one's sealed bid here"]
    rival_bills: Annotated[I32, _FEW, "bills in rivals' bids here, once that is open"]
    own_word: Annotated[I32, over(2), "1 if one has promised to bid here, less 2 if not to"]
    rivals_in: Annotated[I32, over(SEATS - 1), "rivals who have promised anybody to bid here"]
    rivals_out: Annotated[I32, over(SEATS - 1), "rivals who have promised anybody not to"]
    offered: Annotated[
        Array, I32, 2, "in the offer, on own and other side: 1 for bidding here, -1 for staying out"
    ]


class BusinessSight(Record):
    stopped: Annotated[I32, "1 if an investigation stops it"]
    used: Annotated[I32, "1 if the seat on turn has used it up"]
    current: Annotated[I32, "1 if it is being collected"]
    turfs: Annotated[Array, I32, SEATS, _FEW, "each seat's turfs in it"]


class BillSightV0(Record):
    worth: Annotated[I32, _MONEY, "in $k"]
    push: Annotated[I32, _FEW, "on the verdict; negative is toward innocent"]
    bank: Annotated[I32, _FEW, "how many are in one's own bank"]
    in_hand: Annotated[I32, _FEW, "in one's takings, or in the bid being made or taken back"]
    unseen: Annotated[I32, _MANY, "that could be in the draw pile"]


class ObservationV0(Record):
    table: TableSightV0
    talk: TalkSight
    seats: Annotated[Many[SeatSightV0], SEATS]
    street: Annotated[Many[SpaceSight], SPACES]
    businesses: Annotated[Many[BusinessSight], BUSINESSES, "four rackets, then three traffics"]
    bills: Annotated[Many[BillSightV0], BILL_KINDS, "the kinds of bill, as in the component file"]


class TableSight(TableSightV0):
    wrong: Annotated[
        Array, I32, len(Wrong), "1 for the wrong being answered: share, meeting, title, payback"
    ]
    title: Annotated[I32, over(2), "1 while a Consigliere is being named, 2 for a First Capo"]
    underboss_waits: Annotated[I32, "1 while the Underboss waits for a space"]
    leader: Annotated[I32, over(SEATS), "the seat, from 1, that began this phase"]
    wiseguy: Annotated[I32, over(WISEGUYS), "the one in action, from 1"]
    mark: Annotated[I32, over(CARDS), "the card, from 1, at which a payback is aimed"]
    face_up: Annotated[I32, _FEW, "bills of the pile that lie face up"]
    placed: Annotated[I32, _FEW, "bills of the bribe in progress"]
    discards: Annotated[I32, over(BILLS), "discarded bills"]
    street_deck: Annotated[I32, over(STREET_CARDS), "cards in it"]
    vendetta_deck: Annotated[I32, _MANY, "cards in it"]
    used_paybacks: Annotated[Array, I32, PAYBACKS, _FEW, "discarded, of each kind as in `hand`"]
    guilty_counted: Annotated[Array, I32, 2, _FEW, "face-down guilty bills in March, and in June"]
    own_bribes: Annotated[
        Array,
        I32,
        MONTHS,
        _FEW,
        "by month: minus one's hidden guilty bills, or 1 if innocent",
    ]
    to_come: Annotated[Array, I32, UNDERBOSS, "1 for each face-up card that is still in a deck"]
    owners: Annotated[
        Array, I32, CARDS - WISEGUYS, over(SEATS), "the seat, from 1, of each card but the wiseguys"
    ]
    busy_turfs: Annotated[Array, I32, TURFS, "1 for each busy turf, whoever's"]
    bid_bills: Annotated[
        Array, I32, WISEGUYS, _FEW, "1 + the bills in each wiseguy's bid; minus if shown"
    ]
    bid_spaces: Annotated[Array, I32, WISEGUYS, over(SPACES), "its space from 1, if one knows it"]


class SeatSight(SeatSightV0, WideWordSight):
    open_bribes: Annotated[I32, _SET, "the set of months in which it bribed face up"]
    open_treachery: Annotated[I32, _SET, "the same, with a guilty bill"]
    hampered: Annotated[I32, _FEW, "its promised bids and bribes that paybacks excuse"]
    known_push: Annotated[I32, squashed(4), "the net push of the bills known to be in its bank"]
    shames: Annotated[I32, _FEW, "its Shame cards"]
    zeal: Annotated[I32, _FEW, "its Zealous Corruptor cards"]
    bonuses: Annotated[I32, _SET, "the set of its bonuses, at the end"]
    unmasked: Annotated[I32, _FEW, "snitch cards that it showed at the end"]
    share: Annotated[I32, over(3), "1 if it has a share in this collection, 3 once given anything"]
    wronged: Annotated[I32, "1 if it is yet to answer a wrong"]
    grudge: Annotated[I32, _FEW, "vendetta cards that it is about to draw"]
    served: Annotated[I32, "1 if it has got a card since the latest auctions began"]
    refund: Annotated[I32, "1 if it is yet to take a bill back"]
    paid: Annotated[I32, _SET, "the set of seats that it has paid a full share this month"]
    let_down: Annotated[I32, _SET, "of those that it promised full shares and left short"]
    street_word: Annotated[
        Array, I32, 2, SPACES, _SET, "to whom it has promised to stay out of each space; to bid"
    ]
    word: Annotated[
        Array, I32, PLAIN_PROMISES, _SET, "to whom it has promised each kind, as in `promised`"
    ]
    oaths: Annotated[Array, I32, MONTHS, _SET, "to whom it swore acquittal, in each past month"]
    bribes_by_month: Annotated[Array, I32, MONTHS, _FEW, "bills that it put face down on the pile"]
    drawn: Annotated[Array, I32, 2, _MANY, "vendetta cards that it drew up to March, and since"]
    played: Annotated[Array, I32, PAYBACKS, _FEW, "paybacks that it played, of each kind"]
    attacked: Annotated[Array, I32, SEATS, _FEW, "paybacks that it aimed at each seat"]
    shorted: Annotated[Array, I32, SEATS, _FEW, "bills by which it left each seat short"]
    pocketed: Annotated[Array, I32, SEATS, _FEW, "those of them that it had drawn and kept"]
    last_bills: Annotated[Array, I32, SPACES, _FEW, "in its bids at the latest auctions, by space"]
    last_totals: Annotated[Array, I32, SPACES, _MONEY, "$k that those counted for, if shown"]
    past_bids: Annotated[I32, _MANY, "its bids in the whole game"]
    bills_bid: Annotated[I32, _MANY, "the bills in those"]
    investigations: Annotated[I32, _FEW, "those that were on investigations"]
    highest_bid: Annotated[I32, _MONEY, "$k, of those shown"]
    push_spent: Annotated[I32, _MANY, "the net push of the bills that it showed in them"]


class BillSight(BillSightV0):
    face_up: Annotated[I32, _FEW, "on the pile"]
    bribed: Annotated[I32, _FEW, "that one has put face down on this pile"]
    counted: Annotated[I32, _FEW, "face-down ones that the count in March showed"]


class Observation(ObservationV0):
    table: TableSight
    talk: WideTalkSight
    seats: Annotated[Many[SeatSight], SEATS]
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


_PROMISES = {
    Promise.STAY_OUT: _about_a_space("not to bid on"),
    Promise.BID: _about_a_space("to bid on"),
    Promise.SHARE: _plain("of full shares"),
    Promise.TITLE: _plain("of the next title"),
    Promise.PEACE: _plain("of no paybacks"),
    Promise.BRIBE: _plain("to bribe the jury"),
    Promise.ACQUITTAL: _plain("to bribe for acquittal only"),
}
_SHORTCUTS = (
    Shortcut("share in full with {partner}, both ways", Promise.SHARE, Promise.SHARE),
    Shortcut("keep a truce with {partner}", Promise.PEACE, Promise.PEACE),
    Shortcut("bribe the jury if {partner} does too", Promise.BRIBE, Promise.BRIBE),
)
# Both versions have the same actions, so only the record that their terms go with differs.
TERMS_V0 = Terms(deepcopy(ACTIONS), PASS, Promise, _PROMISES, _SHORTCUTS)
TERMS = Terms(ACTIONS, PASS, Promise, _PROMISES, _SHORTCUTS, wide=True)


def terms_of(state: StateV0) -> Terms:
    return TERMS if state.wide_talk else TERMS_V0
