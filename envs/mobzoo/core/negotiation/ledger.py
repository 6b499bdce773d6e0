"""Promises: which are pending, and which were kept or broken. The game says when, and how."""

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.events import TalkEvent, emit_term
from mobzoo.core.negotiation.state import PROMISE_CHOICES, TalkState, Verdict

_EVERY_CHOICE = (1 << PROMISE_CHOICES) - 1
_CREDIT = 3


@rule
def promise_bit(kind: int, choice: int) -> int:
    return 1 << (kind * PROMISE_CHOICES + choice)


@rule
def choices_in(pending: int, kind: int) -> int:
    """A bit for each choice of one kind in a set of promises."""
    return pending >> (kind * PROMISE_CHOICES) & _EVERY_CHOICE


@rule
def promised(state: TalkState, giver: int, to: int, kind: int, choice: int = 0) -> bool:
    return state.talk.words[giver].pending[to] & promise_bit(kind, choice) != 0


@rule
def all_promised(state: TalkState, giver: int) -> int:
    """The set of a seat's pending promises, to whomever."""
    pending = 0
    for to in range(state.players):
        pending |= state.talk.words[giver].pending[to]
    return pending


@rule
def give_word(state: TalkState, giver: int, to: int, kind: int, choice: int = 0) -> None:
    state.talk.words[giver].pending[to] |= promise_bit(kind, choice)


@rule
def enter_verdict(
    state: TalkState, giver: int, to: int, kind: int, choice: int, verdict: int
) -> None:
    """Write a verdict in the ledger, for all to see. Call it only on public evidence."""
    word = state.talk.words[giver]
    if verdict == Verdict.KEPT:
        word.kept[to] += 1
        word.kept_kinds[kind] += 1
    elif verdict == Verdict.BROKEN:
        word.broken[to] += 1
        word.broken_kinds[kind] += 1
    word.standing[kind] = -1 if word.broken_kinds[kind] else min(word.kept_kinds[kind], 1)
    emit_term(state, TalkEvent.VERDICT, giver, to, kind, choice, verdict)


@rule
def judge(state: TalkState, giver: int, to: int, kind: int, choice: int, verdict: int) -> None:
    """Close a promise with a verdict, if it is pending."""
    if promised(state, giver, to, kind, choice):
        state.talk.words[giver].pending[to] &= ~promise_bit(kind, choice)
        enter_verdict(state, giver, to, kind, choice, verdict)


@rule
def judge_for_all(state: TalkState, giver: int, kind: int, choice: int, verdict: int) -> None:
    """As `judge`, for everybody to whom it was promised."""
    for to in range(state.players):
        judge(state, giver, to, kind, choice, verdict)


@rule
def judge_debt(state: TalkState, giver: int, to: int, kind: int, verdict: int) -> None:
    """Close the promise that adds up."""
    word = state.talk.words[giver]
    word.pending[to] &= ~promise_bit(kind, 0)
    enter_verdict(state, giver, to, kind, word.owed[to] - 1, verdict)
    word.owed[to] = 0


@rule
def trust(state: TalkState, seat: int, other: int) -> float:
    """The chance that `other` keeps its word to `seat`, as a wary player would put it.

    A stranger gets 0.8. A broken promise weighs four kept ones, and twice that if it was to `seat`.
    Only the first few kept to each seat count, so that cheap promises can't wash out a betrayal.
    """
    word = state.talk.words[other]
    kept, broken = 4, word.broken[seat]
    for to in range(state.players):
        kept += min(word.kept[to], _CREDIT)
        broken += word.broken[to]
    return kept / (kept + 1 + 4 * broken)
