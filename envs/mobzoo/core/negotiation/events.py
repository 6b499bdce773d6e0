"""The events of a sit-down. Their numbers leave room below for the game's own."""

from typing import Any

from mobzoo.core.compiler import Code, rule
from mobzoo.core.events import EVERYBODY, EventKind, label, number, player, whisper
from mobzoo.core.negotiation.state import AnyTalkState, Ledger, TalkState, Verdict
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
    MEET = 1009  # all that the others are told of a private offer,
    HAND_OVER = 1010  # but for the goods that it moves
    GAME_END = 1011  # one for each seat, between the games of a match


@rule
def hearers(state: AnyTalkState, one: int, other: int) -> int:
    """The set of seats that hear what passes between two."""
    if state.wide_talk and state.talk.private:
        return 1 << one | 1 << other
    return EVERYBODY


@rule
def readers(state: AnyTalkState, giver: int, to: int) -> int:
    """The set of seats that are shown the verdict on a promise."""
    if state.wide_talk and state.talk.ledger != Ledger.PUBLIC:
        return 0 if state.talk.ledger == Ledger.OFF else 1 << giver | 1 << to
    return EVERYBODY


@rule
def tell(state: TalkState, event: int, seat: int, other: int, value: int = 0) -> None:
    """As `emit`, for an event of the talk between two seats."""
    if state.log != 0:
        whisper(state, hearers(state, seat, other), event, seat, other, value)


@rule
def emit_term(
    state: TalkState,
    seen_by: int,
    event: int,
    giver: int,
    to: int,
    kind: int,
    choice: int,
    verdict: int = 0,
) -> None:
    if state.log != 0:
        packed = kind << _KIND_SHIFT | choice
        whisper(state, seen_by, event, giver, to, kind, choice, packed, verdict)


def _outcome(won: int, components: Any) -> str:
    return "wins" if won else "loses"


def talk_events(terms: Terms) -> dict[Any, EventKind]:
    def worded(packed: int, components: Any) -> str:
        kind, choice = divmod(packed, 1 << _KIND_SHIFT)
        return terms.terms[kind].says(choice, components)

    term = {"to": player, "kind": label(terms.kinds), "choice": number, "term": worded}
    stake = EventKind(
        "stake", "at stake for {seat}: " + terms.stake.format("{stake}"), to=player, stake=number
    )
    wide = {
        TalkEvent.STAKE: stake,
        TalkEvent.MEET: EventKind("meet", "{seat} takes {to} aside", to=player),
        TalkEvent.HAND_OVER: EventKind("hand over", "{seat} hands {to} {term}", **term),
        TalkEvent.GAME_END: EventKind(
            "game end",
            "{seat} {outcome} this game of the match, with a score of {score}",
            outcome=_outcome,
            score=number,
        ),
    }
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
        **(wide if terms.wide else {}),
    }
