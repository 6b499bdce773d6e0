"""The Men of Action. Thug cards come first, so that a set of them fits in 30 bits."""

from mobzoo.core.compiler import Code


class Card(Code):
    A_LITTLE_VIGORISH = 0
    BIG_CITY_BOYS = 1
    BIG_FAVOR = 2
    BIG_PAYOFF = 3
    BUST_A_SHIPMENT = 4
    BUST_A_SPEAKEASY = 5
    CITY_POLITICS = 6
    COPPER_IN_THE_HOUSE = 7
    DOUBLE_CROSS = 8
    FRIENDLY_UNION_BOSS = 9
    HEY_FREE_TRUCK = 10
    HIJACK = 11
    HIT = 12
    INVESTIGATION = 13
    LITTLE_FAVOR = 14
    MOB_WAR = 15
    MOLL = 16
    MOVE_OVER_PIGEON = 17
    MUSCLING_IN = 18
    OPPORTUNITY_KNOCKS = 19
    PACKING_HEAT = 20
    RECRUITING = 21
    SAFE_HOUSE = 22
    STATE_POLITICS = 23
    THIRSTY = 24
    TURF_WAR = 25
    WAREHOUSE = 26
    WINDFALL = 27
    WORD_OF_MOUTH = 28
    YOU_DIRTY_RAT = 29

    INFLUENCE = 30
    DOUBLE_INFLUENCE = 31
    STILL_IMPROVEMENT = 32
    DOUBLE_STILL_IMPROVEMENT = 33
    SPEAKEASY_IMPROVEMENT = 34


THUGS = int(Card.INFLUENCE)
KINDS = len(Card)
DECK = 80
NO_CARD = -1
UNKNOWN = -2  # a rival's face-down card, in a redacted record
TWICE = (Card.BUST_A_SHIPMENT, Card.HIT, Card.RECRUITING)
THUG_CARDS = THUGS + len(TWICE)

BIG_CITY_BOOST = 11  # in halves
BIG_PAYOFF_COST = 5
CITY_PRICE, CITY_MOST = 4, 2
STATE_PRICE, STATE_MOST = 5, 3
VIGORISH_A_DIE = 3
CUT_PRICE = 1  # under Packing Heat


def card_set(*cards: int) -> int:
    return sum(1 << card for card in cards)


def title(card: int) -> str:
    words = Card(card).label
    return words.title() if card < THUGS else words


# Thug cards by what they threaten, then Investigation, then all the rest.
_THREATS = (
    card_set(Card.HIT, Card.MOB_WAR, Card.DOUBLE_CROSS, Card.YOU_DIRTY_RAT),
    card_set(Card.BUST_A_SHIPMENT, Card.HIJACK, Card.MOVE_OVER_PIGEON, Card.HEY_FREE_TRUCK),
    card_set(Card.A_LITTLE_VIGORISH, Card.MUSCLING_IN, Card.TURF_WAR),
    card_set(
        Card.BIG_PAYOFF,
        Card.BUST_A_SPEAKEASY,
        Card.COPPER_IN_THE_HOUSE,
        Card.PACKING_HEAT,
        Card.OPPORTUNITY_KNOCKS,
    ),
    card_set(Card.MOLL),
    card_set(Card.INVESTIGATION),
)
HOSTILE = sum(_THREATS)
THREATS = (*_THREATS, card_set(*range(THUGS)) - sum(_THREATS))
