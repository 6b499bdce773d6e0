"""The kinds of card in Nostra City, and how the face-up ones are numbered.

A set of face-up cards is an integer with a bit for each.
"""

from mobzoo.core.compiler import Code

BILLS = 52
BILL_KINDS = 7
VENDETTAS = 27

# How many there are of each. One wiseguy and one turf come from the vendetta deck.
WISEGUYS = 21
TURFS = 15
LUXURIES = 7
INVESTIGATIONS = 5
TITLES = 3

FIRST_TURF = WISEGUYS
FIRST_LUXURY = FIRST_TURF + TURFS
FIRST_INVESTIGATION = FIRST_LUXURY + LUXURIES
UNDERBOSS = FIRST_INVESTIGATION + INVESTIGATIONS
CONSIGLIERE = UNDERBOSS + 1
CAPO = UNDERBOSS + 2
CARDS = UNDERBOSS + TITLES
ANTHONY_GOTA = FIRST_TURF - 1
ATLANTIC_CITY = FIRST_LUXURY - 1
STREET_CARDS = UNDERBOSS - 2
NO_CARD = -1

ALL_WISEGUYS = (1 << WISEGUYS) - 1
ALL_TURFS = ((1 << TURFS) - 1) << FIRST_TURF
ALL_INVESTIGATIONS = ((1 << INVESTIGATIONS) - 1) << FIRST_INVESTIGATION

TITLE_NAMES = ("Underboss", "Consigliere", "First Capo")
TITLE_RESPECT = (3, 2, 1)


class Business(Code):
    """What a collection is made on: a borough's racket, or a traffic."""

    BRONX = 0
    BROOKLYN = 1
    QUEENS = 2
    STATEN_ISLAND = 3
    GAMBLING = 4
    DRUGS = 5
    VICE = 6


BUSINESSES = len(Business)
BOROUGHS = int(Business.GAMBLING)
ALL_RACKETS = (1 << BOROUGHS) - 1
ALL_TRAFFICS = ((1 << BUSINESSES) - 1) & ~ALL_RACKETS


class Power(Code):
    """Five each for a collection, a bid, a bribe, and for answering a wrong."""

    VENDETTA_IF_RAIDED = 0
    RICHER_RACKET = 1
    RICHER_TRAFFIC = 2
    TURF_STAYS_FREE = 3
    SMOOTH_TALK = 4

    WINS_TIES = 5
    HIGHER_BID = 6
    BILL_BACK = 7
    HIGHER_BID_ON_INVESTIGATION = 8
    CONSOLATION = 9

    MORE_BRIBES = 10
    BILL_AFTER_BRIBE = 11
    SWAYS_JURY = 12
    OPEN_BRIBE = 13
    PURGE = 14

    VENDETTA_IF_CHEATED = 15
    GRAB_IF_SHORTED = 16
    BILL_IF_CHEATED = 17
    CANCELS_PAYBACK = 18
    VENDETTA_IF_HIT = 19

    NONE = 20


FAMILIES = 4
FAMILY_SIZE = 5


class Probe(Code):
    """What an investigation does while it is on the street."""

    SEIZES_BILLS = 0
    STOPS_POWERS = 1
    STOPS_TRAFFIC = 2


class Vendetta(Code):
    SHAME = 0
    HIT = 1
    BURGLARY = 2
    TAKEOVER = 3
    INTIMIDATION = 4
    BODYGUARD = 5
    ANGER = 6
    SNITCH = 7
    WISEGUY = 8
    TURF = 9


ATTACKS = int(Vendetta.BODYGUARD)  # the kinds that are aimed at a rival
PAYBACKS = int(Vendetta.ANGER)  # the kinds that can be played
HELD_KINDS = int(Vendetta.WISEGUY)  # the kinds that stay in a hand
VENDETTA_KINDS = len(Vendetta)


class Bonus(Code):
    FINE_TEAM = 0
    WISDOM_AND_VIRTUE = 1
    FULL_OF_CASH = 2


BONUSES = len(Bonus)
