"""The offer on the table and the ledger, as parts of a game's observation."""

from typing import Annotated

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits
from mobzoo.core.negotiation.state import (
    MOST_KINDS,
    MOST_PROMISE_KINDS,
    MOST_SEATS,
    Side,
    Stage,
    TalkState,
)
from mobzoo.core.records import F32, Array, Record
from mobzoo.core.state import seat_after

_SQUASHED = tuple(count / (count + 2) for count in range(32))


class TalkSight(Record):
    """A block of its own. For a bystander, "own" is the author's side."""

    stage: Annotated[Array, F32, len(Stage) - 1, "1 at: floor, draft, detail, price, answer"]
    counters_left: Annotated[F32, "counter-offers still allowed, squashed"]
    own_detail: Annotated[F32, "1 if the detail awaited is for one's own side"]
    awaited: Annotated[Array, F32, MOST_KINDS, "1 for the kind whose detail is awaited"]
    own: Annotated[Array, F32, MOST_KINDS, "1 for each kind of term on one's own side"]
    other: Annotated[Array, F32, MOST_KINDS, "1 for each kind of term on the other side"]
    own_choice: Annotated[Array, F32, MOST_KINDS, "each own term's amount or choice, squashed"]
    other_choice: Annotated[Array, F32, MOST_KINDS, "the same for the other side"]


class WordSight(Record):
    """The base of a game's block of seats."""

    muted: Annotated[F32, "1 if it is barred from deals"]
    offers_left: Annotated[F32, "offers that it may still open in this sit-down, squashed"]
    approached: Annotated[F32, "1 if the observer has made it an offer in this sit-down"]
    author: Annotated[F32, "1 if the offer on the table is its own"]
    partner: Annotated[F32, "1 if the offer on the table is to it"]
    promises_to_me: Annotated[F32, "its pending promises to the observer, squashed"]
    promises_from_me: Annotated[F32, "the observer's pending promises to it, squashed"]
    kept: Annotated[Array, F32, MOST_SEATS, "promises that it kept to each seat, squashed"]
    broken: Annotated[Array, F32, MOST_SEATS, "promises that it broke to each seat, squashed"]
    by_kind: Annotated[
        Array, F32, MOST_PROMISE_KINDS, "each kind of promise: -1 if ever broken, else 1 if kept"
    ]


@rule
def _few(count: int) -> float:
    return _SQUASHED[count] if count < len(_SQUASHED) else squash(count, 2)


@rule
def observe_talk(state: TalkState, seat: int, out: TalkSight) -> None:
    talk = state.talk
    if talk.stage == Stage.CLOSED:
        return
    out.stage[talk.stage - 1] = 1
    out.counters_left = _few(talk.counters - talk.countered)
    if talk.stage == Stage.FLOOR:
        return
    own = Side.ASK if seat == talk.partner else Side.GIVE
    if talk.stage == Stage.DETAIL or talk.stage == Stage.PRICE:
        out.own_detail = talk.side == own
        out.awaited[talk.kind] = 1
    for kind in range(MOST_KINDS):
        mine, theirs = talk.terms[own, kind], talk.terms[1 - own, kind]
        out.own[kind] = mine != 0
        out.other[kind] = theirs != 0
        out.own_choice[kind] = squash(mine, 6)
        out.other_choice[kind] = squash(theirs, 6)


@rule
def observe_word(state: TalkState, seat: int, other: int, out: WordSight) -> None:
    """What `seat` sees of the dealings of `other`."""
    talk = state.talk
    word = talk.words[other]
    out.muted = talk.muted >> other & 1
    if talk.stage != Stage.CLOSED:
        out.offers_left = _few(talk.offers_left[other])
        out.approached = talk.approached[seat] >> other & 1
        out.author = (talk.stage != Stage.FLOOR) & (talk.author == other)
        out.partner = (talk.stage != Stage.FLOOR) & (talk.partner == other)
    out.promises_to_me = _few(count_bits(word.pending[seat]))
    out.promises_from_me = _few(count_bits(talk.words[seat].pending[other]))
    if word.judged == 0:
        return
    for steps in range(state.players):
        to = seat_after(state, seat, steps)
        out.kept[steps] = _few(word.kept[to])
        out.broken[steps] = _few(word.broken[to])
    for kind in range(MOST_PROMISE_KINDS):
        out.by_kind[kind] = -1 if word.broken_kinds[kind] else min(word.kept_kinds[kind], 1)
