"""Gifts: the smallest game on the wide record, written as a user would write it.

Each seat starts with a coin. A round opens with a sit-down, where coins and promises of a gift are
traded. Then each seat in turn pockets one coin from the bank, or has the bank make a larger gift to
a rival. After two rounds, the most coins win.
"""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from mobzoo import Game
from mobzoo.core.compiler import Code, rule
from mobzoo.core.components import Components
from mobzoo.core.events import EventKind, emit, player
from mobzoo.core.layout import Actions, squashed
from mobzoo.core.memory import scratch_ints
from mobzoo.core.negotiation.events import talk_events
from mobzoo.core.negotiation.ledger import fines, judge
from mobzoo.core.negotiation.observation import (
    WideTalkSight,
    WideWordSight,
    observe_talk,
    observe_word,
)
from mobzoo.core.negotiation.options import WideTalkOptions, configure_talk
from mobzoo.core.negotiation.privacy import Privacy, forget_meetings
from mobzoo.core.negotiation.sit_down import SitDown, begin, in_session
from mobzoo.core.negotiation.state import Verdict, WideTalkState
from mobzoo.core.negotiation.terms import Term, Terms
from mobzoo.core.negotiation.text import relative_name, talk_action_name, talk_lines, talk_to_dict
from mobzoo.core.records import I8, I32, Array, Many, Record
from mobzoo.core.state import NOBODY, seat_after

SEATS = 3
ROUNDS = 2


class GiftsComponents(Components):
    gift: int = Field(ge=1, le=9)


class State(WideTalkState):
    gift: I8
    round: I8
    coins: Annotated[Array, I8, SEATS]


def configure(state, options, components):
    configure_talk(state, options)
    state.gift = components.gift


class TableSight(Record):
    round: Annotated[I32, squashed(2), "rounds played"]


class SeatSight(WideWordSight):
    to_act: Annotated[I32, "1 if it is this seat's turn"]
    coins: Annotated[I32, squashed(4), "its coins"]


class Observation(Record):
    table: TableSight
    talk: WideTalkSight
    seats: Annotated[Many[SeatSight], SEATS]


class Secrets(Record):
    """The game has none but its talk."""


class Kind(Code):
    GIFT = 0
    COIN = 1


class Event(Code):
    POCKET = 0
    GIFT = 1


ACTIONS = Actions(Observation)
PASS = ACTIONS.add("pass", "Pass, refuse or break off; outside a sit-down, pocket a coin")
GIFT = ACTIONS.add("gift", "Make a gift to a seat", per="seats")
TERMS = Terms(
    ACTIONS,
    PASS,
    Kind,
    {
        Kind.GIFT: Term("a promise of a gift", lambda *_: "a promise of a gift", promise=True),
        Kind.COIN: Term("a coin", lambda *_: "a coin"),
    },
    wide=True,
)
EVENTS = {
    Event.POCKET: EventKind("pocket", "{seat} pockets a coin"),
    Event.GIFT: EventKind("gift", "{seat} makes a gift to {to}", to=player),
    **talk_events(TERMS),
}


@rule
def choices(state: State, giver: int, to: int, kind: int) -> int:
    return int(kind == Kind.GIFT or state.coins[giver] > 0)


@rule
def hand_over(state: State, giver: int, to: int, kind: int, choice: int) -> None:
    state.coins[giver] -= 1
    state.coins[to] += 1


SIT_DOWN = SitDown(TERMS, choices, hand_over)
allow_talk, talk = SIT_DOWN.legal, SIT_DOWN.apply


@rule
def reset(state: State) -> None:
    state.coins[: state.players] = 1
    begin_round(state)


@rule
def begin_round(state: State) -> None:
    forget_meetings(state)
    order = scratch_ints(SEATS)
    for seat in range(SEATS):
        order[seat] = seat
    begin(state, order)


@rule
def legal(state: State, mask: Array) -> None:
    if in_session(state):
        allow_talk(state, mask)
    else:
        mask[PASS] = 1
        for steps in range(1, state.players):
            mask[GIFT + steps] = 1


@rule
def mask_is_open(state: State) -> bool:
    return True


@rule
def apply(state: State, action: int) -> None:
    if in_session(state):
        talk(state, action)
        if not in_session(state):
            state.seat = 0
        return
    pocket_or_give(
        state, NOBODY if action == PASS else seat_after(state, state.seat, action - GIFT)
    )
    state.seat = seat_after(state, state.seat)
    if state.seat == 0:
        state.round += 1
        state.over = state.round == ROUNDS
        if not state.over:
            begin_round(state)


@rule
def pocket_or_give(state: State, friend: int) -> None:
    seat = state.seat
    if friend == NOBODY:
        state.coins[seat] += 1
        emit(state, Event.POCKET, seat)
    else:
        state.coins[friend] += state.gift
        emit(state, Event.GIFT, seat, friend)
    for to in range(state.players):
        judge(state, seat, to, Kind.GIFT, 0, Verdict.KEPT if to == friend else Verdict.BROKEN, 1)


@rule
def score(state: State, seat: int) -> int:
    return state.coins[seat] - fines(state, seat)


@rule
def won(state: State, seat: int) -> bool:
    for other in range(state.players):
        if score(state, other) > score(state, seat):
            return False
    return True


@rule
def check(state: State) -> None:
    for seat in range(state.players):
        assert state.coins[seat] >= 0, "a seat gave a coin that it didn't have"
        for to in range(state.players if state.over and not state.truncated else 0):
            assert state.talk.words[seat].pending[to] == 0, "a promise was never judged"


@rule
def observe(state: State, seat: int, out: Observation) -> None:
    out.table.round = state.round
    observe_talk(state, seat, out.talk)
    for steps in range(state.players):
        other = seat_after(state, seat, steps)
        observe_word(state, seat, other, out.seats[steps])
        out.seats[steps].to_act = other == state.seat
        out.seats[steps].coins = state.coins[other]


@rule
def reveal(state: State, out: Secrets) -> None:
    pass


@rule
def redact(state: State, seat: int) -> None:
    """The core hides the talk."""


@rule
def resample(state: State, seat: int, key: int) -> None:
    """And makes it up again."""


def to_dict(state, seat, components):
    return {
        "round": state.round,
        "coins": list(state.coins[: state.players]),
        "talk": talk_to_dict(TERMS, state, components),
    }


def text(state, seat, components):
    table = to_dict(state, seat, components)
    head = f"Gifts, after {table['round']} rounds: coins {table['coins']}"
    return "\n".join([head, *talk_lines(table["talk"])])


def action_name(state, action, components):
    if name := talk_action_name(TERMS, state, action, components):
        return name
    return "pocket" if action == PASS else f"make a gift to {relative_name(state, action - GIFT)}"


GAME = Game(
    name="gifts",
    version=0,
    summary="Promise gifts, then give them or don't",
    players=range(2, SEATS + 1),
    state=State,
    observation=Observation,
    secrets=Secrets,
    actions=ACTIONS,
    events=EVENTS,
    options=WideTalkOptions,
    components=GiftsComponents,
    default_components=Path(__file__).with_suffix(".toml"),
    score_scale=4,
    configure=configure,
    to_dict=to_dict,
    text=text,
    action_name=action_name,
    reset=reset,
    legal=legal,
    apply=apply,
    mask_is_open=mask_is_open,
    observe=observe,
    reveal=reveal,
    redact=redact,
    resample=resample,
    score=score,
    won=won,
    check=check,
    terms=TERMS,
    privacy=Privacy(SIT_DOWN),
)
