"""Striking bargains at a v1 table, by the names of the moves."""

from mobzoo.games.bootleggers.cards import title
from mobzoo.games.bootleggers.state import Ask, Phase
from tests.games.bootleggers.table import ALICE, BOB, MOTHERS


def sit_down(new_table, phase=Phase.TALK_BEFORE_INFLUENCE, cards=(), **options):
    """Alice has the floor and `cards`, and controls Mother's."""
    table = new_table(**{"negotiation": "full", **options})
    table.markers(MOTHERS, 4)
    table.holds(ALICE, *cards)
    return table.start(phase)


def gives(table, *steps, giver=ALICE, to=BOB):
    while table.state.seat != giver:
        table.do("pass")
    return table.do(f"make an offer to player_{to}", *steps, "send the offer", "accept")


def about(what, place):
    return f"give a promise {what} a speakeasy", f"give a promise {what} {place}"


def load(crates, place="Mother's"):
    return *about("to ship to", place), f"give a promise to ship {crates} crates to {place}"


def payment(amount, verb="give"):
    promise = f"{verb} a promise to pay"
    return f"{promise} after the sales", f"{promise} ${amount}G after the sales"


def repayment(amount, due):
    promise = f"give a promise to pay ${amount}G"
    later = "give a promise to pay in a later round"
    return later, f"{promise} in a later round", f"{promise} after the sales of round {due}"


PEACE = ("give a promise of peace",)


def truce(last):
    until = f"give a promise of peace until round {last} ends"
    return "give a promise of peace until a later round", until


def threat(card):
    named = f"give a promise not to play {title(card)} on them"
    return "give a promise to hold back one card", named


def strike(seat):
    named = f"give a promise to play a thug card against player_{seat}"
    return "give a promise to play a card against a third seat", named


def until_asked(table, phase, question, seat=ALICE):
    while (table.state.phase, table.state.ask, table.state.seat) != (phase, question, seat):
        table.idle()
    return table


def plays(table, phase, card, *targets, seat=ALICE):
    until_asked(table, phase, Ask.WINDOW, seat)
    return table.do(f"play {title(card)}", *(f"choose {target}" for target in targets))


def judged(table):
    """(giver, kind, verdict, stake) for each verdict so far."""
    found = []
    for event in table.events("verdict", "stake"):
        if event.kind == "stake":
            found[-1] = (*found[-1][:3], event.values["stake"])
        else:
            found.append((event.seat, event.values["kind"], event.values["verdict"], 0))
    return found
