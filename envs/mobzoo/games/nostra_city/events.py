"""What happens in Nostra City. All see every event but the three whispers, which come last."""

from mobzoo.core.compiler import Code
from mobzoo.core.events import EventKind, label, number, ordinal, player
from mobzoo.core.negotiation.events import talk_events
from mobzoo.games.nostra_city.cards import BOROUGHS, Bonus, Business
from mobzoo.games.nostra_city.components import NostraCityComponents
from mobzoo.games.nostra_city.layout import TERMS, TERMS_V0
from mobzoo.games.nostra_city.state import Phase

MONTH_NAMES = ("January", "February", "March", "April", "May", "June")
_WRONGS = ("a share", "a card at the Meeting", "a title")


class Event(Code):
    MONTH = 0
    PHASE = 1
    PASS = 2
    GAIN = 3
    STREET = 4
    REMOVE = 5
    COMMIT = 6
    POWER = 7
    DRAW = 8
    RAID = 9
    RESHUFFLE = 10
    COLLECT = 11
    GIVE = 12
    FIRST_PLAYER = 13
    WITHHOLD = 14
    KEEP = 15
    CHEATED = 16
    VENDETTA = 17
    BID = 18
    STAKE = 19
    SEAL = 20
    BID_PLACE = 21
    SHOW = 22
    OFFER_TOTAL = 23
    UNSOLD = 24
    TAKE_BACK = 25
    TAKE_BACK_SHOWN = 26
    DISCARD = 27
    BRIBE = 28
    OPEN_BRIBE = 29
    PURGE = 30
    ZEAL = 31
    PAYBACK = 32
    AIM = 33
    CANCEL = 34
    BODYGUARD = 35
    SHAME = 36
    STEAL = 37
    COUNT = 38
    VERDICT = 39
    BONUS = 40
    SNITCH = 41
    SENTENCE = 42
    SEE_BILL = 43
    SEE_VENDETTA = 44
    SEE_SPACE = 45


def business_name(business: int) -> str:
    name = Business(business).label
    return f"the {name.title()} racket" if business < BOROUGHS else name


def _card(value: int, components: NostraCityComponents) -> str:
    return components.card_name(value)


def _bill(value: int, components: NostraCityComponents) -> str:
    return components.bill_name(value)


def _vendetta(value: int, components: NostraCityComponents) -> str:
    return components.vendetta_name(value)


_EVENTS = {
    Event.MONTH: EventKind("month", "{month} begins", month=lambda at, _: MONTH_NAMES[at]),
    Event.PHASE: EventKind("phase", "{phase}, starting with {seat}", phase=label(Phase)),
    Event.PASS: EventKind("pass", "{seat} passes"),
    Event.GAIN: EventKind("gain", "{seat} gets {card}", card=_card),
    Event.STREET: EventKind("street", "{card} comes to space {space}", card=_card, space=ordinal),
    Event.REMOVE: EventKind("remove", "{card} leaves the game", card=_card),
    Event.COMMIT: EventKind("commit", "{seat} commits {card}", card=_card),
    Event.POWER: EventKind("power", "{seat} uses the power of {card}", card=_card),
    Event.DRAW: EventKind("draw", "{seat} draws a bill"),
    Event.RAID: EventKind("raid", "{seat} draws the Police Raid"),
    Event.RESHUFFLE: EventKind(
        "reshuffle",
        "the discarded {cards} are shuffled back in",
        cards=lambda at, _: ("bills", "paybacks")[at],
    ),
    Event.COLLECT: EventKind(
        "collect", "{seat} collects on {business}", business=lambda at, _: business_name(at)
    ),
    Event.GIVE: EventKind("give", "{seat} gives {to} a bill", to=player),
    Event.FIRST_PLAYER: EventKind(
        "first player", "{seat} gives {to} the first-player card", to=player
    ),
    Event.WITHHOLD: EventKind(
        "withhold", "{seat} leaves {to} short by {bills}", to=player, bills=number
    ),
    Event.KEEP: EventKind("keep", "{seat} keeps {bills} of the takings", bills=number),
    Event.CHEATED: EventKind("cheated", "{seat} is cheated of {of}", of=lambda at, _: _WRONGS[at]),
    Event.VENDETTA: EventKind("vendetta", "{seat} draws a vendetta card"),
    Event.BID: EventKind("bid", "{seat} begins a sealed bid"),
    Event.STAKE: EventKind("stake", "{seat} adds a bill to the bid"),
    Event.SEAL: EventKind("seal", "{seat} seals the bid; bills in it: {bills}", bills=number),
    Event.BID_PLACE: EventKind(
        "bid place", "the bid of {seat} by {card} is for space {space}", card=_card, space=ordinal
    ),
    Event.SHOW: EventKind("show", "{seat} shows {bill}", bill=_bill),
    Event.OFFER_TOTAL: EventKind(
        "bid total", "{seat} has bid ${total}k on space {space}", total=number, space=ordinal
    ),
    Event.UNSOLD: EventKind("unsold", "{card} stays on the street", card=_card),
    Event.TAKE_BACK: EventKind("take back", "{seat} takes a bill back"),
    Event.TAKE_BACK_SHOWN: EventKind("take back shown", "{seat} takes back {bill}", bill=_bill),
    Event.DISCARD: EventKind("discard", "{seat} discards a bill"),
    Event.BRIBE: EventKind("bribe", "{seat} puts a bill on the corruption pile"),
    Event.OPEN_BRIBE: EventKind("open bribe", "{seat} bribes with {bill}, face up", bill=_bill),
    Event.PURGE: EventKind("purge", "{seat} discards a bill of the corruption pile unseen"),
    Event.ZEAL: EventKind("zeal", "{seat} is a Zealous Corruptor"),
    Event.PAYBACK: EventKind("payback", "{seat} plays {card} on {on}", card=_vendetta, on=player),
    Event.AIM: EventKind("aim", "{seat} aims it at {card}", card=_card),
    Event.CANCEL: EventKind("cancel", "{seat} cancels the payback"),
    Event.BODYGUARD: EventKind("bodyguard", "{seat} plays {card}", card=_vendetta),
    Event.SHAME: EventKind("shame", "{seat} loses {respect} respect", respect=number),
    Event.STEAL: EventKind("steal", "{seat} takes a random bill from {victim}", victim=player),
    Event.COUNT: EventKind("count", "the jury gets {bill}: {push:+}", bill=_bill, push=number),
    Event.VERDICT: EventKind("marker", "the verdict marker moves to {space}", space=number),
    Event.BONUS: EventKind("bonus", "{seat} wins the bonus {bonus}", bonus=label(Bonus)),
    Event.SNITCH: EventKind("snitch", "{seat} is an FBI snitch"),
    Event.SENTENCE: EventKind(
        "sentence", "the Don is {found}", found=lambda at, _: ("acquitted", "convicted")[at]
    ),
    Event.SEE_BILL: EventKind("see bill", "that bill is {bill}", bill=_bill),
    Event.SEE_VENDETTA: EventKind("see vendetta", "that card is {card}", card=_vendetta),
    Event.SEE_SPACE: EventKind("see space", "that bid is for space {space}", space=ordinal),
}
EVENTS_V0 = _EVENTS | talk_events(TERMS_V0)
EVENTS = {
    **_EVENTS,
    # In v1 the name "stake" goes to what was at stake in a promise.
    Event.STAKE: EventKind("add bill", "{seat} adds a bill to the bid"),
    **talk_events(TERMS),
}
