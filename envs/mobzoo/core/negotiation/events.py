"""The events of a sit-down. Their numbers leave room below for the game's own."""

from typing import Any

from mobzoo.core.compiler import Code, rule
from mobzoo.core.events import EventKind, emit, label, number, player
from mobzoo.core.negotiation.state import TalkState, Verdict
from mobzoo.core.negotiation.terms import Terms

_KIND_SHIFT = 16


class TalkEvent(Code):
    SIT_DOWN = 1000
    OFFER = 1001
    COUNTER = 1002
    TERM = 1003
    ACCEPT = 1004
    REFUSE = 1005
    WITHDRAW = 1006
    VERDICT = 1007
    STAKE = 1008  # follows a verdict, in a wide record


@rule
def emit_term(
    state: TalkState, event: int, giver: int, to: int, kind: int, choice: int, verdict: int = 0
) -> None:
    emit(state, event, giver, to, kind, choice, kind << _KIND_SHIFT | choice, verdict)


def talk_events(terms: Terms) -> dict[Any, EventKind]:
    def worded(packed: int, components: Any) -> str:
        kind, choice = divmod(packed, 1 << _KIND_SHIFT)
        return terms.terms[kind].says(choice, components)

    term = {"to": player, "kind": label(terms.kinds), "choice": number, "term": worded}
    stake = EventKind(
        "stake", "at stake for {seat}: " + terms.stake.format("{stake}"), to=player, stake=number
    )
    return {
        TalkEvent.SIT_DOWN: EventKind("sit-down", "a sit-down begins"),
        TalkEvent.OFFER: EventKind("offer", "{seat} makes {to} an offer", to=player),
        TalkEvent.COUNTER: EventKind("counter", "{seat} makes {to} a counter-offer", to=player),
        TalkEvent.TERM: EventKind("term", "{seat} would give {to} {term}", **term),
        TalkEvent.ACCEPT: EventKind("accept", "{seat} accepts the offer of {by}", by=player),
        TalkEvent.REFUSE: EventKind("refuse", "{seat} refuses the offer of {by}", by=player),
        TalkEvent.WITHDRAW: EventKind("withdraw", "{seat} breaks off with {to}", to=player),
        TalkEvent.VERDICT: EventKind(
            "verdict", "{seat} gave {to} {term}: {verdict}", **term, verdict=label(Verdict)
        ),
        **({TalkEvent.STAKE: stake} if terms.wide else {}),
    }
