"""Bootleggers' record. `StateV0` is frozen; `State` is v1's, and adds to it."""

from typing import Annotated, ClassVar

from mobzoo.core.compiler import Code
from mobzoo.core.negotiation.state import TalkState, WideTalkState
from mobzoo.core.records import I8, I16, I32, Array, Many, Record
from mobzoo.games.bootleggers.cards import DECK, KINDS

FEWEST_SEATS, SEATS = 3, 6
SPEAKEASIES = 6
O_MALLEYS = 0
NOWHERE = -1
ROUNDS = 12
MUSCLE_CARDS = 72
MUSCLE_COLOURS = 4
COLOUR_SIZE = MUSCLE_CARDS // MUSCLE_COLOURS
MARKERS = 20
REMOTE_STILLS = 6
STILLS = SEATS + REMOTE_STILLS  # a seat's family still has its number, and the remote ones follow
DICE_A_STILL = 4
TRUCK_CARDS = 14
TRUCKS = SEATS + TRUCK_CARDS + 2  # the two Favors
NO_TRUCK = -1
MOST_TARGETS = 3
STARTING_MONEY = 10
FORTUNE = 100
COPPER_FROM = 4
BONUS_ROUNDS = (4, 8)


class Phase(Code):
    """The round, in order: the six phases, and the windows and sit-downs between them."""

    BIDS = 0
    WINDOW_AFTER_BIDS = 1
    PICKS = 2
    TALK_BEFORE_INFLUENCE = 3
    INFLUENCE = 4
    WINDOW_BEFORE_PRODUCTION = 5
    TALK_AFTER_PRODUCTION = 6
    WINDOW_BEFORE_LOADING = 7
    LOADING = 8
    WINDOW_AFTER_LOADING = 9
    DISPATCH = 10
    TALK_AFTER_DISPATCH = 11
    WINDOW_AFTER_DISPATCH = 12
    SALES = 13
    DEBTS = 14


class Ask(Code):
    """What the seat to act is being asked."""

    BID = 0
    PICK = 1
    DICE_OR_STILL = 2
    WINDOW = 3
    TARGET = 4
    INVESTIGATE = 5
    VIGORISH = 6
    TALK = 7
    PLACE = 8
    LOAD = 9
    DESTINATION = 10
    PUBLIC_DOCK = 11
    DEBT = 12


class Interlude(Code):
    """A halt within a phase."""

    NONE = 0
    CARDS = 1  # a window for thug cards alone
    BRIBE = 2  # a sit-down between a seller at a public dock and the seat that rules on it


class Size(Code):
    SMALL = 0
    MEDIUM = 1
    LARGE = 2


class Dock(Code):
    MAJORITY = 0
    MINORITY = 1
    PUBLIC = 2


class Luck(Code):
    DECK = 0
    TRUCKS = 1
    MUSCLE = 2
    PRODUCTION = 3
    DEMAND = 4
    MOLL = 5
    RECRUITING = 6


class Speakeasy(Record):
    circles: I8
    shaded: I8
    spaces: Annotated[I8, "for improvements"]
    dice: I8
    price: I8
    margin: I8

    markers: Annotated[Array, I8, SEATS]
    improvements: I8

    # Thug cards, for this round.
    busted: I8
    copper: I8
    thirsty: I8
    word_of_mouth: I8
    heat: Annotated[I8, "who played Packing Heat"]
    payoff: Annotated[I8, "who played Big Payoff"]
    closers: Annotated[I8, "a bit for each seat whose card has closed it"]

    # What follows from the rest; `influence.reckon` keeps it so.
    total: I8
    open: I8
    boss: Annotated[I8, "who has control or the majority"]
    controlled: I8
    queued: Annotated[Array, I16, len(Dock), "crates at each dock, by `stock.take_stock`"]
    due: Annotated[Array, I16, SEATS, "the same crates, by whom they would pay"]


class Truck(Record):
    size: I8
    owner: I8
    operator: Annotated[I8, "the owner, or who rents it"]
    payee: Annotated[I8, "the operator, or who played Move Over, Pigeon"]
    favor: I8
    crates: I8
    at: Annotated[I8, "the speakeasy where it stands in line"]
    dock: I8
    ticket: Annotated[I8, "its place among this round's arrivals"]


class Still(Record):
    owner: I8
    dice: I8
    shut: Annotated[I8, "for this round, by A Little Vigorish"]


class Mob(Record):
    thugs: Annotated[I32, "a bit for each title that it openly holds"]
    second_copies: I32
    money: I16
    crates: Annotated[I16, "in the back room"]
    markers: Annotated[I8, "in the back room"]
    resting: Annotated[I8, "markers in the Safe House until the next round"]
    supply: I8
    spare_dice: I8
    spare_improvements: I8
    hand: Annotated[Array, I8, ROUNDS, "muscle cards, lowest first; secret"]
    sealed: Annotated[I8, "the place in `hand`, from 1, of the face-down bid; secret"]
    muscle: Annotated[I8, "the face-up card"]
    boost: I8
    warehouse: I8

    # Evidence for this round's promises.
    had_room: Annotated[I8, "a bit for each speakeasy with a free circle on its turn to place"]
    had_marker: Annotated[I8, "those of them for which it then had a marker"]
    robbed: Annotated[I8, "a raid or a rival's card has left it short of whisky to send"]
    shipped: I8
    played_thug: I8

    # What follows from the trucks, stills and cards; `stock.take_stock` keeps it so.
    room: Annotated[I16, "in the empty trucks in its yard"]
    waiting: Annotated[I16, "crates on the other trucks there"]
    fleet: Annotated[I16, "the room in all the trucks that it owns"]
    operates: Annotated[Array, I8, len(Size)]
    tradable: Annotated[Array, I8, len(Size)]
    remote_dice: Annotated[I8, "in remote stills that aren't shut"]
    threats: Annotated[I8, "a bit for each of `cards.THREATS` that it openly holds"]


class Play(Record):
    """The thug card being played."""

    card: I8
    by: I8
    named: I8
    targets: Annotated[Array, I8, MOST_TARGETS]
    asked: Annotated[I8, "a bit for each seat that has let it stand"]


class Evidence(Record):
    """What this round has shown of one seat's promises. Sets of speakeasies are bits."""

    sent: Annotated[Array, I16, SPEAKEASIES, "crates, less those that its own cards took back"]
    withheld: Annotated[I8, "it has left, traded or destroyed whisky that it could have sent"]
    unlucky: Annotated[I8, "a bit for each promisee whose load the dice or a rival may have cut"]
    had_room: Annotated[Array, I8, SEATS, "by promisee: where there was a circle on its turn"]
    had_marker: Annotated[Array, I8, SEATS, "those of them for which it then had a marker"]
    closed: Annotated[Array, I8, SEATS, "by promisee: where its card has barred a promised load"]
    placed: Annotated[Array, I8, SEATS, "by promisee: where it has added a marker, and left it"]


class StateV0(TalkState):
    judges_harm: ClassVar[bool] = False
    """Verdicts follow from the harm done and the chances had, and debts are set off."""
    has_interludes: ClassVar[bool] = False
    """There are cards after the first sit-down, and cards and bribes during the sales."""
    observes_all: ClassVar[bool] = False
    """Its observation has the fields of `layout_v1`."""

    rounds: I8
    free_influence: I8
    payoff_requeues: I8
    sit_downs: Annotated[I16, "a bit for each phase that is one"]
    speakeasy_count: I8
    muscle_costs: Annotated[Array, I8, MUSCLE_CARDS + 1]
    capacities: Annotated[Array, I8, len(Size)]
    truck_prices: Annotated[Array, I8, len(Size)]
    grafts: Annotated[Array, I8, len(Size)]
    truck_cards: Annotated[Array, I8, len(Size)]
    copies: Annotated[Array, I8, KINDS]

    round: Annotated[I8, "from 1"]
    phase: I8
    ask: I8
    order: Annotated[Array, I8, SEATS, "most muscle first"]
    turn: Annotated[I8, "whose turn it is in this phase"]
    done: Annotated[I8, "a bit for each seat that has had its turn, or has passed in a window"]
    picked: I8
    hand_size: I8

    deck: Annotated[Array, I8, DECK, "secret; drawn cards are blanked"]
    drawn: I8
    offer: Annotated[Array, I8, SEATS]
    discards: Annotated[Array, I8, KINDS]
    truck_deck: Annotated[Array, I8, TRUCK_CARDS, "secret from `trucks_drawn` on"]
    trucks_drawn: I8
    truck_offer: I8
    trucks_scrapped: Annotated[Array, I8, len(Size), "cards that their takers couldn't pay for"]
    muscle_shown: Annotated[Array, I8, MUSCLE_CARDS + 1]
    hidden_card: Annotated[I8, "the thug card that Windfall drew: the deck has one Windfall"]
    hidden_holder: I8
    union_boss: I8
    copper: I8
    play: Play

    truck_count: I8
    truck: Annotated[I8, "the one being loaded, sent or asked about"]
    reordered: Annotated[I8, "the operator has chosen `truck` to go next"]
    unasked_trucks: Annotated[I32, "a bit for each whose load is yet to be chosen"]
    tickets: I8
    open_at_loading: Annotated[I8, "a bit for each speakeasy"]
    open_at_dispatch: I8
    open_now: I8
    free_circles: Annotated[I8, "a bit for each speakeasy that has one"]
    selling: Annotated[I8, "the speakeasy that is buying"]
    demand: Annotated[I16, "what it still wants"]
    sold: I16
    admitted: Annotated[I8, "a bit for each seat that has been let sell from its public dock"]
    creditor: I8

    mobs: Annotated[Many[Mob], SEATS]
    speakeasies: Annotated[Many[Speakeasy], SPEAKEASIES]
    stills: Annotated[Many[Still], STILLS]
    trucks: Annotated[Many[Truck], TRUCKS]


class State(StateV0, WideTalkState):
    judges_harm: ClassVar[bool] = True
    has_interludes: ClassVar[bool] = True
    observes_all: ClassVar[bool] = True

    interlude: I8
    cards_follow: Annotated[I8, "this sit-down is to be followed by a window"]
    heard: Annotated[I8, "a bit for each seller that has had its sit-down at this public dock"]
    called_in: Annotated[I8, "the game is about to end, so every loan is due"]
    reckoned: Annotated[I8, "under private talk, the pairs of seats that have been asked for debts"]
    evidence: Annotated[Many[Evidence], SEATS]
