"""The offer on the table and the ledger, as parts of a game's observation."""

from typing import Annotated, Any

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squashed
from mobzoo.core.memory import clear, count_bits
from mobzoo.core.negotiation.state import (
    DETAILS,
    MOST_KINDS,
    MOST_PROMISE_KINDS,
    MOST_SEATS,
    WIDE_KINDS,
    WIDE_PROMISE_KINDS,
    AnyTalkState,
    Ledger,
    Stage,
    WideTalkState,
)
from mobzoo.core.records import I32, Array, Record
from mobzoo.core.state import seat_after, steps_to

_FEW, _SOME, _STAKES = squashed(2), squashed(6), squashed(10)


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


class WideTalkSight(TalkSight):
    awaited: Annotated[Array, I32, WIDE_KINDS, "1 for the kind whose detail is awaited"]
    own: Annotated[Array, I32, WIDE_KINDS, _FEW, "each own term's extent, or 1 if it has none"]
    other: Annotated[Array, I32, WIDE_KINDS, _FEW, "the same for the other side"]
    own_choice: Annotated[Array, I32, WIDE_KINDS, _SOME, "each own term's amount or choice"]
    other_choice: Annotated[Array, I32, WIDE_KINDS, _SOME, "the same for the other side"]
    detail: Annotated[I32, _SOME, "the first detail, from 1, of the term whose extent is awaited"]
    offers: Annotated[I32, _FEW, "the option"]
    private: Annotated[I32, "1 if only its two parties see an offer"]
    ledger: Annotated[Array, I32, len(Ledger) - 1, "1 if a seat is shown its own verdicts; none"]
    fine: Annotated[I32, _STAKES, "what a broken promise takes off the final score"]
    own_reward: Annotated[I32, "1 if a seat is paid the change in its own score"]
    games_left: Annotated[I32, _FEW, "games of the match that follow this one"]


class WideWordSight(WordSight):
    muted: Annotated[I32, "1 if it is barred from deals, -1 if it has no part in this sit-down"]
    by_kind: Annotated[
        Array, I32, WIDE_PROMISE_KINDS, _FEW, "each kind of promise: minus those broken, else kept"
    ]
    kept_stakes: Annotated[Array, I32, MOST_SEATS, _STAKES, "what was at stake in those it kept"]
    broken_stakes: Annotated[Array, I32, MOST_SEATS, _STAKES, "and in those it broke"]
    pending: Annotated[Array, I32, MOST_SEATS, _FEW, "its pending promises to each seat"]
    at_stake: Annotated[I32, _STAKES, "so far, in its pending promises to the observer"]
    breaches: Annotated[I32, _FEW, "promises that it has broken in this game"]
    games_won: Annotated[I32, _FEW, "earlier games of the match that it won"]


@rule
def observe_talk(state: AnyTalkState, seat: int, out: Any) -> None:
    """Fills a `TalkSight`, or from a wide record a `WideTalkSight`."""
    talk = state.talk
    if state.wide_talk:
        _observe_rules(state, out)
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
    if state.wide_talk:
        out.detail = talk.detail
        if talk.stage == Stage.FLOOR:
            return
    for kind in range(len(out.own)):
        mine, theirs = talk.terms[own, kind], talk.terms[1 - own, kind]
        if state.wide_talk:
            out.own[kind], out.own_choice[kind] = split_choice(mine)
            out.other[kind], out.other_choice[kind] = split_choice(theirs)
        else:
            out.own[kind], out.other[kind] = mine != 0, theirs != 0
            out.own_choice[kind], out.other_choice[kind] = mine, theirs


@rule
def split_choice(held: int) -> tuple[int, int]:
    """A term as a wide record holds it -> its extent and its detail, each from 1, or zeroes."""
    return (held + DETAILS - 1) // DETAILS, (held - 1 & DETAILS - 1) + 1 if held else 0


@rule
def _observe_rules(state: WideTalkState, out: WideTalkSight) -> None:
    talk = state.talk
    out.offers, out.private, out.fine = talk.offers, talk.private, talk.fine
    out.ledger[0], out.ledger[1] = talk.ledger == Ledger.OWN, talk.ledger == Ledger.OFF
    out.own_reward, out.games_left = talk.own_reward, talk.games_left


@rule
def is_drafting(state: AnyTalkState) -> bool:
    """If so, the last move was the author's own, and went no further than opening or spelling."""
    return bool(Stage.FLOOR < state.talk.stage < Stage.ANSWER)


@rule
def reobserve_talk(state: AnyTalkState, seat: int, out: Any) -> None:
    """Rewrite what drafting changes in the blocks `talk` and `seats` of an observation."""
    clear(out.talk)
    observe_talk(state, seat, out.talk)
    for other in (state.talk.author, state.talk.partner):
        _observe_part(state, seat, other, out.seats[steps_to(state, seat, other)])


@rule
def _observe_part(state: AnyTalkState, seat: int, other: int, out: WordSight) -> None:
    talk, has_offer = state.talk, state.talk.stage > Stage.FLOOR
    out.offers_left = talk.offers_left[other]
    out.approached = talk.approached[seat] >> other & 1
    out.author = has_offer & (talk.author == other)
    out.partner = has_offer & (talk.partner == other)


@rule
def observe_word(state: AnyTalkState, seat: int, other: int, out: Any) -> None:
    """What `seat` sees of the dealings of `other`: a `WordSight`, or a `WideWordSight`."""
    talk = state.talk
    word = talk.words[other]
    out.muted = talk.muted >> other & 1
    _observe_part(state, seat, other, out)
    out.promises_to_me = count_bits(word.pending[seat])
    out.promises_from_me = count_bits(talk.words[seat].pending[other])
    for steps in range(MOST_SEATS):
        if steps < state.players:
            to = seat_after(state, seat, steps)
            out.kept[steps], out.broken[steps] = word.kept[to], word.broken[to]
            if state.wide_talk:
                out.kept_stakes[steps] = word.kept_stakes[to]
                out.broken_stakes[steps] = word.broken_stakes[to]
                out.pending[steps] = count_bits(word.pending[to])
    for kind in range(len(out.by_kind)):
        out.by_kind[kind] = word.standing[kind]
    if state.wide_talk:
        out.muted -= (talk.absent & ~talk.muted) >> other & 1
        out.breaches, out.games_won = word.breaches, talk.games_won[other]
        for slot in range(WIDE_PROMISE_KINDS if word.pending[seat] else 0):
            out.at_stake += word.stakes[seat, slot]
