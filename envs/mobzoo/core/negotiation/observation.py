"""The offer on the table and the ledger, as parts of a game's observation."""

from typing import Annotated

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squashed
from mobzoo.core.memory import count_bits
from mobzoo.core.negotiation.state import (
    MOST_KINDS,
    MOST_PROMISE_KINDS,
    MOST_SEATS,
    Stage,
    TalkState,
)
from mobzoo.core.records import I32, Array, Record
from mobzoo.core.state import seat_after

_FEW = squashed(2)


class TalkSight(Record):
    """A block of its own. For a bystander, "own" is the author's side."""

    stage: Annotated[Array, I32, len(Stage) - 1, "1 at: floor, draft, detail, price, answer"]
    counters_left: Annotated[I32, _FEW, "counter-offers still allowed"]
    own_detail: Annotated[I32, "1 if the detail awaited is for one's own side"]
    awaited: Annotated[Array, I32, MOST_KINDS, "1 for the kind whose detail is awaited"]
    own: Annotated[Array, I32, MOST_KINDS, "1 for each kind of term on one's own side"]
    other: Annotated[Array, I32, MOST_KINDS, "1 for each kind of term on the other side"]
    own_choice: Annotated[Array, I32, MOST_KINDS, squashed(6), "each own term's amount or choice"]
    other_choice: Annotated[Array, I32, MOST_KINDS, squashed(6), "the same for the other side"]


class WordSight(Record):
    """The base of a game's block of seats."""

    muted: Annotated[I32, "1 if it is barred from deals"]
    offers_left: Annotated[I32, _FEW, "offers that it may still open in this sit-down"]
    approached: Annotated[I32, "1 if the observer has made it an offer in this sit-down"]
    author: Annotated[I32, "1 if the offer on the table is its own"]
    partner: Annotated[I32, "1 if the offer on the table is to it"]
    promises_to_me: Annotated[I32, _FEW, "its pending promises to the observer"]
    promises_from_me: Annotated[I32, _FEW, "the observer's pending promises to it"]
    kept: Annotated[Array, I32, MOST_SEATS, _FEW, "promises that it kept to each seat"]
    broken: Annotated[Array, I32, MOST_SEATS, _FEW, "promises that it broke to each seat"]
    by_kind: Annotated[
        Array, I32, MOST_PROMISE_KINDS, "each kind of promise: -1 if ever broken, else 1 if kept"
    ]


@rule
def observe_talk(state: TalkState, seat: int, out: TalkSight) -> None:
    talk = state.talk
    if talk.stage == Stage.CLOSED:
        return
    # No branch on the stage, which a processor can't guess. With no offer, these are zeroes.
    own, awaits = (
        int(seat == talk.partner),
        (talk.stage == Stage.DETAIL) | (talk.stage == Stage.PRICE),
    )
    out.stage[talk.stage - 1] = 1
    out.counters_left = talk.counters - talk.countered
    out.own_detail = awaits & (talk.side == own)
    out.awaited[talk.kind] = awaits
    for kind in range(MOST_KINDS):
        mine, theirs = talk.terms[own, kind], talk.terms[1 - own, kind]
        out.own[kind], out.other[kind] = mine != 0, theirs != 0
        out.own_choice[kind], out.other_choice[kind] = mine, theirs


@rule
def observe_word(state: TalkState, seat: int, other: int, out: WordSight) -> None:
    """What `seat` sees of the dealings of `other`."""
    talk = state.talk
    word, has_offer = talk.words[other], talk.stage > Stage.FLOOR
    out.muted = talk.muted >> other & 1
    out.offers_left = talk.offers_left[other]
    out.approached = talk.approached[seat] >> other & 1
    out.author = has_offer & (talk.author == other)
    out.partner = has_offer & (talk.partner == other)
    out.promises_to_me = count_bits(word.pending[seat])
    out.promises_from_me = count_bits(talk.words[seat].pending[other])
    for steps in range(MOST_SEATS):
        if steps < state.players:
            to = seat_after(state, seat, steps)
            out.kept[steps], out.broken[steps] = word.kept[to], word.broken[to]
    for kind in range(MOST_PROMISE_KINDS):
        out.by_kind[kind] = word.standing[kind]
