"""Nostra City for people: how to play, what is being decided, and why the winner won."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from mobzoo.core.drawing.lettering import counted
from mobzoo.core.events import Event
from mobzoo.core.guide import Decision, Guide, Scoring, Sum
from mobzoo.core.state import player_name
from mobzoo.core.view import View
from mobzoo.games.nostra_city import drawing
from mobzoo.games.nostra_city.card_words import VENDETTAS, effect_of, power_of
from mobzoo.games.nostra_city.cards import TITLE_NAMES, TITLE_RESPECT, Bonus, Vendetta
from mobzoo.games.nostra_city.components import Card, NostraCityComponents, code
from mobzoo.games.nostra_city.drawing.cards import KEY, respect_words
from mobzoo.games.nostra_city.result import result
from mobzoo.games.nostra_city.state import BANK_LIMIT, LAST_INNOCENT, Phase, State, Step
from mobzoo.games.nostra_city.verdict import investigations, won

_MID_MOVE = (Step.WISEGUY, Step.TURF, Step.STAKE, Step.BRIBE, Step.AIM)
_BONUSES = {
    Bonus.FINE_TEAM.label: "the most wiseguys and turfs",
    Bonus.WISDOM_AND_VIRTUE.label: "the most vendetta cards",
    Bonus.FULL_OF_CASH.label: "the most money",
}
_PLAIN = {
    Step.COLLECT: Decision(
        "Collect on a business, or pass",
        "It takes a wiseguy and a turf for the month. You draw a bill for every turf in that "
        "business, and owe rivals one for each of theirs. Keep wiseguys free to bid and bribe.",
    ),
    Step.TURF: Decision("Commit a turf", "It is busy until the month ends. Then you draw."),
    Step.BID: Decision(
        "Bid on a card of the street, or pass",
        "A sealed bid takes a wiseguy and at least one bill. Losers pay too, but a bidder who gets "
        "no card draws a vendetta card.",
    ),
    Step.STAKE: Decision(
        "Add bills to your bid, then seal it",
        "Rivals see only how many. The highest total wins, and a lone bidder gets one bill back.",
    ),
    Step.TAKE_BACK: Decision("Take one bill back", "The rest of your bid is discarded."),
    Step.TITLE: Decision(
        "Hand out a title",
        "It is worth respect and breaks ties. Whoever is left without one draws a vendetta card.",
    ),
    Step.CORRUPT: Decision(
        "Commit a wiseguy to a bribe, or pass",
        "A bribe is a bill on the pile, which moves the verdict after March and at the end. Unless "
        "you are a snitch, you can win only if the Don is acquitted.",
    ),
    Step.BRIBE: Decision(
        "Choose the bill for your bribe",
        "An innocent bill moves the verdict toward acquittal by its number, and a guilty one away.",
    ),
    Step.DISCARD: Decision("Discard a bill", f"You can keep only {BANK_LIMIT} for the next month."),
    Step.PAYBACK: Decision(
        "Play a payback, or pass",
        "Some vendetta cards hurt a rival. Everybody with any is asked, so passing tells nothing.",
    ),
    Step.AIM: Decision("Aim your payback", "Its victim may then cancel it."),
    Step.ANSWER_WRONG: Decision(
        "You were wronged: answer with a wiseguy, or pass",
        "The wiseguy's power works now, and it is busy until the month ends.",
    ),
}


def _state(view: View) -> State:
    return cast(State, view._state)


def how_to_play(view: View) -> list[str]:
    return [
        f"The Don is on trial for six months. If the verdict ends on 1 to {LAST_INNOCENT}, the "
        "player with the most respect wins, unless that is a snitch. Otherwise only a snitch can "
        "win, and with none, everybody loses.",
        "Each collection, bid and bribe makes one of your wiseguys busy for the month, so share "
        "them out between the three phases.",
        "Business: collect bills on a racket or a traffic where you have a turf. Rivals with turfs "
        "there are owed a share, which you may withhold.",
        "Meeting: make sealed bids of bills for the four cards on the street.",
        "Trial: bribe the jury with a bill, face down. The verdict starts on the guilty side, so "
        "somebody has to.",
        "Whoever is cheated draws a secret vendetta card. It may be a payback, or turn that player "
        "into a snitch who wants the Don convicted.",
    ]


def cards(view: View) -> dict[str, dict[str, str]]:
    parts = view.setup.components
    assert isinstance(parts, NostraCityComponents)

    def worth(card: Card, does: str = "") -> str:
        return ". ".join(filter(None, (does, respect_words(card.respect))))

    titles = zip(TITLE_NAMES, TITLE_RESPECT, strict=True)
    bonuses = zip(_BONUSES.items(), _state(view).box.bonus_respect, strict=True)
    turfs = {
        turf.name: worth(turf, "A share in " + " and ".join(at.title() for at in shares if at))
        for turf in parts.turfs
        for shares in [(*turf.boroughs, turf.traffic)]
    }
    resort = parts.vendetta.turf
    return {
        "Wiseguys": {card.name: worth(card, power_of(card)) for card in parts.all_wiseguys},
        "Vendetta cards": {
            f"{card.name} ({card.count})": VENDETTAS[Vendetta(code(Vendetta, card.effect))]
            for card in parts.vendetta.cards
            if card.count
        },
        "Investigations, which each move the verdict 1 toward guilty every month": {
            card.name: worth(card, effect_of(card)) for card in parts.investigations
        },
        "Turfs": turfs | {resort.name: worth(resort, "A share in every traffic; can't collect")},
        "Respect": {card.name: worth(card) for card in parts.respect_cards}
        | {title: f"A title. {respect_words(respect)}" for title, respect in titles},
        "Bonuses at the end": {
            bonus: f"For having, alone, {claim}. {respect_words(respect)}"
            for (bonus, claim), respect in bonuses
        },
    }


def decision(view: View) -> Decision | None:
    state = _state(view)
    step, rival = Step(state.step), player_name(state.target)
    if step == Step.WISEGUY:
        job = "collect" if state.phase == Phase.BUSINESS else "carry the bid"
        return Decision(
            f"Commit a wiseguy to {job}",
            "It is busy until the month ends, and its power works if it fits the job.",
        )
    if step == Step.SHARE:
        return Decision(
            f"Give {rival} a bill, or withhold it",
            f"You owe {counted(state.seats[state.target].owed, 'bill')}, and choose which. For "
            f"each one withheld, {rival} draws a vendetta card, and may turn snitch.",
        )
    if step == Step.DEFEND:
        payback = view.to_dict()["payback"]
        aimed = f" It is aimed at {payback['aimed_at']}." if payback["aimed_at"] else ""
        return Decision(
            f"{player_name(payback['by'])} plays {payback['card']} on you",
            f"{VENDETTAS[Vendetta(state.payback)]}.{aimed} Cancel it, or suffer it.",
        )
    return _PLAIN.get(step)


def scoring(view: View, events: Sequence[Event], last: bool) -> Scoring | None:
    if not last:
        note = "The pile is turned over, and moves the verdict bill by bill."
        counts = any(event.kind == "count" for event in events)
        title = f"The bribes are counted in {events[0].values['month']}"
        return Scoring(title, note, [_jury(events)]) if counts else None
    snitches = {event.seat for event in events if event.kind == "snitch"}
    found = result(_state(view), view.seat)
    parts = [
        (
            player_name(seat)
            + ", a snitch" * (seat in snitches)
            + " (winner)" * bool(won(_state(view), seat)),
            [
                Sum(seat, name + (f": {_BONUSES[name]}" if name in _BONUSES else ""), respect)
                for name, respect in sources.items()
                if respect
            ]
            or [Sum(seat, "no respect", 0)],
        )
        for seat, sources in enumerate(found["respect"])
    ]
    return Scoring(
        "The verdict", found["reason"], [*parts, _jury(events, investigations(_state(view)))]
    )


def _jury(events: Sequence[Event], probes: int = 0) -> tuple[str, list[Sum]]:
    def toward(push: int) -> str:
        return f"{abs(push)} toward {'guilty' if push > 0 else 'innocent'}" if push else "no effect"

    bills = Counter((at.values["push"], at.values["bill"]) for at in events if at.kind == "count")
    lines = [
        f"{count} \u00d7 {bill}: {toward(count * push)}"
        for (push, bill), count in sorted(bills.items())
    ]
    lines = lines or ["Nobody has bribed"]
    lines += [f"{counted(probes, 'investigation')}: {toward(probes)}"] * bool(probes)
    moves = [event.values["space"] for event in events if event.kind == "marker"]
    lines += [f"The marker, which stops at the track's ends, is on {at}" for at in moves[-1:]]
    return "The jury", [Sum(None, line) for line in lines]


GUIDE = Guide(
    how_to_play=how_to_play,
    key=KEY,
    cards=cards,
    decision=decision,
    sheet=drawing.sheet,
    is_mid_move=lambda view: _state(view).step in _MID_MOVE,
    first_steps=frozenset(
        {"collect", "commit", "power", "purge", "bribe", "payback", "aim"}
        | {"bid", "see space", "stake", "add bill", "see bill"}
    ),
    round_event="month",
    scoring=scoring,
    sentences={
        "withhold": "{seat} leaves {to} short by {bills:bill}",
        "keep": "{seat} keeps {bills:bill} of the takings",
        "seal": "{seat} seals a bid of {bills:bill}",
        "bid place": "{seat} has bid on space {space}, with {card}",
    },
    synonyms={"keep a truce with": "swap promises of no paybacks with"},
)
