"""Bootleggers for people: how to play, what is being decided, and the sums of the sales."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import cast

from mobzoo.core.drawing.lettering import counted
from mobzoo.core.events import Event
from mobzoo.core.guide import Decision, Guide, Scoring, Sum
from mobzoo.core.state import player_name
from mobzoo.core.view import View
from mobzoo.games.bootleggers import drawing
from mobzoo.games.bootleggers.cards import THUGS, Card, title
from mobzoo.games.bootleggers.debts import debt_due
from mobzoo.games.bootleggers.drawing.speakeasies import KEY
from mobzoo.games.bootleggers.state import FORTUNE, Ask, Size, State
from mobzoo.games.bootleggers.text import effect_of
from mobzoo.games.bootleggers.thugs import vigorish_due

_PLAIN = {
    Ask.BID: Decision(
        "Bid a muscle card",
        "The highest bid picks first from the cards on offer, and acts first all round. You pay "
        "the card's cost, and each card is used once.",
    ),
    Ask.PICK: Decision(
        "Take one of the cards on offer",
        "Markers win speakeasies, dice make more whisky, trucks carry it, and a thug card is kept "
        "for later.",
    ),
    Ask.DICE_OR_STILL: Decision(
        "Take two dice, or open a remote still",
        "Each die makes 1 to 6 crates a round. A remote still starts with one die, and the Copper "
        "never raids it.",
    ),
    Ask.WINDOW: Decision(
        "Play what you hold, or pass",
        "Thug cards, spare dice and improvements are played between the steps of a round. What "
        "you don't play, you keep.",
    ),
    Ask.PLACE: Decision(
        "Place a marker, or pass",
        "A speakeasy opens when its shaded circles are covered. Markers there let your trucks sell "
        "sooner, and half of them give you control and its margin.",
    ),
}


def _state(view: View) -> State:
    return cast(State, view._state)


def how_to_play(view: View) -> list[str]:
    table = view.to_dict()
    bargains = (
        "At sit-downs you can trade money, crates, trucks, cards and promises. Goods change hands "
        "at once. Promises bind nobody, but they are judged."
    )
    return [
        f"Make whisky and sell it. The richest player wins, after round {table['rounds']} or once "
        f"somebody ends a round with ${FORTUNE}G.",
        "Muscle: everybody bids a card. From the highest down, each takes one card on offer.",
        "Influence: put markers in speakeasies, to open them and to get to the front of the line. "
        "Whoever has the most in one is its boss.",
        "Production: your stills roll dice for crates. From round 4 the Copper watches the busiest "
        "family still, which then makes nothing if it rolls a 5.",
        "Shipping: load your trucks and send each to an open speakeasy. Crates left over are lost.",
        "Sales: each speakeasy rolls how many crates it wants, and buys from the majority dock, "
        "then the minority dock, then the public dock if its boss allows. "
        f"{table['speakeasies'][0]['name']} buys everything, cheaply.",
        *[bargains] * bool(_state(view).sit_downs),
    ]


def cards(view: View) -> dict[str, dict[str, str]]:
    def meanings(some: range) -> dict[str, str]:
        return {title(card): effect_of(title(card)) for card in some}

    state = _state(view)
    return {
        "Cards that are used at once": meanings(range(THUGS, len(Card))),
        "Trucks": {
            size.label: f"carries {state.capacities[size]} crates, costs "
            f"${state.truck_prices[size]}G, and ${state.grafts[size]}G of graft a round"
            for size in Size
        },
        "Thug cards, which are kept until you play them": meanings(range(THUGS)),
    }


def decision(view: View) -> Decision | None:
    state, table = _state(view), view.to_dict()
    ask, play = Ask(state.ask), table["play"]
    if ask in _PLAIN or ask == Ask.TALK:
        return _PLAIN.get(ask)
    if ask == Ask.DEBT:
        return _debt(player_name(state.creditor), debt_due(state))
    if ask == Ask.VIGORISH:
        return Decision(
            f"Pay {player_name(play['by'])} ${vigorish_due(state)}G?",
            "If you don't, the still makes nothing this round.",
        )
    if ask in (Ask.TARGET, Ask.INVESTIGATE):
        card, targets = play["card"], " and ".join(play["targets"])
        does = f"{card}: {effect_of(card)}." + f" It is aimed at {targets}." * bool(targets)
        if ask == Ask.TARGET:
            return Decision(f"Aim {card}", does)
        return Decision(f"Cancel the {card} of {player_name(play['by'])}?", does)
    truck = table["trucks"][state.truck]
    load = counted(truck["crates"], "crate")
    if ask == Ask.LOAD:
        return Decision(
            f"Load your {truck['size']} truck",
            f"It holds {truck['capacity']}, and you have {table['mobs'][view.seat]['crates']}. "
            "Crates that no truck takes are lost.",
        )
    if ask == Ask.DESTINATION:
        return Decision(
            f"Send {load} to a speakeasy",
            "Your markers there decide your place in line. With none you need its boss's leave. "
            "Crates that it doesn't buy are lost.",
        )
    bar = table["speakeasies"][truck["speakeasy"]]
    margin = f"earn ${bar['margin']}G a crate" if bar["controlled"] else "earn nothing"
    return Decision(
        f"Let {player_name(truck['payee'])} sell at {bar['name']}?",
        f"The truck has {load}, and {state.demand} more can be sold. If it sells, you {margin}. "
        "If you turn it away, its load is lost.",
    )


def _debt(creditor: str, due: int) -> Decision:
    if due == 0:
        return Decision(f"Nothing is due to {creditor} now", "All are asked, to hide who owes.")
    return Decision(
        f"Pay {creditor} the ${due}G that you promised?",
        "Nothing makes you pay, but if you don't, the promise is judged broken.",
    )


def scoring(view: View, events: Sequence[Event], last: bool) -> Scoring:
    places: dict[str, list[Sum]] = {}
    wanted, lost, payments = {}, [], []
    # Before production, a payment to a rival is for a thug card.
    for event in dropwhile(lambda event: event.kind not in ("produce", "raid"), events):
        seat, told = event.seat, event.values
        if event.kind == "demand":
            wanted[told["speakeasy"]] = f", which wanted {counted(told['crates'], 'crate')}"
            places.setdefault(told["speakeasy"], [])
        elif event.kind == "sale":
            words = f"{counted(told['crates'], 'crate')} at ${told['paid'] // told['crates']}G"
            places.setdefault(told["speakeasy"], []).append(Sum(seat, words, told["paid"]))
        elif event.kind == "margin":
            places[told["speakeasy"]].append(Sum(seat, "the margin, for control", told["paid"]))
        elif event.kind == "spoil":
            lost.append(Sum(seat, f"{counted(told['crates'], 'crate')}: {told['why']}"))
        elif event.kind == "pay" and seat is not None and told["to"] != "the bank":
            payee = int(told["to"].rpartition("_")[2])
            payments += [
                Sum(seat, f"to {told['to']}", -told["paid"]),
                Sum(payee, f"from {player_name(seat)}", told["paid"]),
            ]
    parts = [(name + wanted.get(name, ""), sums) for name, sums in places.items()]
    parts += [("Crates lost", lost), ("Promised payments", payments)]
    return Scoring(
        f"The sales of round {events[0].values['round']}",
        "Each speakeasy buys down its line until it has enough." if places else "Nothing was sold.",
        [(heading, sums) for heading, sums in parts if sums],
        "${}G",
    )


GUIDE = Guide(
    how_to_play=how_to_play,
    key=KEY,
    cards=cards,
    decision=decision,
    sheet=drawing.sheet,
    is_mid_move=lambda view: _state(view).ask in (Ask.TARGET, Ask.DICE_OR_STILL),
    first_steps=frozenset(
        {"take", "thug", "at speakeasy", "at marker", "at seat", "at still", "at truck"}
        | {"at amount"}
    ),
    round_event="round",
    scoring=scoring,
    sentences={
        "markers": "{seat} gains {count:marker}",
        "no boss": "{speakeasy} now has no boss",
        "dice": "{seat} gains dice for a still: {count}",
        "produce": "{seat} rolls {dice} in {still} and makes {crates:crate}",
        "load": "{seat} loads {crates:crate} on a {size} truck",
        "send": "{seat} sends {crates:crate} to the {dock} dock of {speakeasy}",
        "spoil": "{seat} loses {crates:crate}: {why}",
        "demand": "{speakeasy} wants {crates:crate}",
        "sale": "{seat} sells {crates:crate} at {speakeasy} for ${paid}G",
        "margin": "{seat} earns a margin of ${paid}G at {speakeasy}",
        "at amount": "{seat} asks for {count:marker}",
        "lose still": "{seat} loses {still}, with all the dice in it",
        "hijack": "{seat} hijacks {crates:crate} with a {size} truck",
        "pigeon": "{seat} takes over {victim}'s load of {crates:crate} at {speakeasy}",
        "warehouse": "{seat} keeps all unloaded crates for the next round",
        "set off": "debts of ${sum}G between {seat} and {other} cancel out",
    },
    synonyms={
        "sell protection to": "sell peace to",
        "a promise of no thug card against them": "a promise of peace for this round",
        "place influence": "place a marker",
        "places influence": "places a marker",
        "place no influence": "place no marker",
        " on them": "",
        "their speakeasy wants no more": "the speakeasy has enough",
    },
)
