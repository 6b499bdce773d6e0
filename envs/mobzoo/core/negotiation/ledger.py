"""Promises: which are pending, and which were kept or broken. The game says when, and how."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import whisper
from mobzoo.core.negotiation.events import TalkEvent, emit_term, readers
from mobzoo.core.negotiation.state import (
    LATE_PROMISES,
    MOST_PROMISE_KINDS,
    MOST_STAKE,
    PROMISE_CHOICES,
    AnyTalkState,
    Ledger,
    TalkState,
    Verdict,
    WideTalkState,
)

_EVERY_CHOICE = (1 << PROMISE_CHOICES) - 1
_LATE_BITS = MOST_PROMISE_KINDS * PROMISE_CHOICES
EARLY_PROMISES = (1 << _LATE_BITS) - 1
"""The part of a set of promises that has `PROMISE_CHOICES` bits for each kind."""
_CREDIT = 3
_MOST_STAKES = 30_000
_STRANGER, _DOUBT, _HEARSAY = 8.0, 2.0, 4


@rule
def slot_of(kind: int) -> int:
    """A promise's place in arrays over the kinds of promise, whatever goods come before it."""
    if kind < MOST_PROMISE_KINDS:
        return kind
    return MOST_PROMISE_KINDS + (kind - MOST_PROMISE_KINDS) % LATE_PROMISES


@rule
def promise_bit(kind: int, choice: int) -> int:
    """A late kind has one bit, whatever its choice. An extent makes no difference either."""
    if kind < MOST_PROMISE_KINDS:
        return 1 << (kind * PROMISE_CHOICES + (choice & PROMISE_CHOICES - 1))
    return 1 << (_LATE_BITS + slot_of(kind) - MOST_PROMISE_KINDS)


@rule
def choices_in(pending: int, kind: int) -> int:
    """A bit for each choice of one kind in a set of promises."""
    if kind < MOST_PROMISE_KINDS:
        return pending >> (kind * PROMISE_CHOICES) & _EVERY_CHOICE
    return int(pending & promise_bit(kind, 0) != 0)


@rule
def promised(state: TalkState, giver: int, to: int, kind: int, choice: int = 0) -> bool:
    return state.talk.words[giver].pending[to] & promise_bit(kind, choice) != 0


@rule
def pledged(state: WideTalkState, giver: int, to: int, kind: int) -> int:
    """The whole choice of a pending pledge, or NO_CHOICE."""
    return state.talk.words[giver].pledges[to, slot_of(kind)] - 1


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
def give_pledge(state: WideTalkState, giver: int, to: int, kind: int, choice: int) -> None:
    give_word(state, giver, to, kind, choice)
    state.talk.words[giver].pledges[to, slot_of(kind)] = choice + 1


@rule
def raise_stake(state: WideTalkState, giver: int, to: int, kind: int, stake: int) -> None:
    """Note that pending promises of a kind could be broken now, and what that would be worth."""
    word = state.talk.words[giver]
    if choices_in(word.pending[to], kind):
        slot = slot_of(kind)
        word.stakes[to, slot] = max(word.stakes[to, slot], min(stake, MOST_STAKE))


@rule
def stake_in(state: WideTalkState, giver: int, to: int, kind: int) -> int:
    """The most that `raise_stake` has noted since the promise was made."""
    return state.talk.words[giver].stakes[to, slot_of(kind)]


@rule
def enter_verdict(
    state: AnyTalkState, giver: int, to: int, kind: int, choice: int, verdict: int, stake: int = 0
) -> None:
    """Write a verdict in the ledger. Call it only on public evidence, and on these two seats'
    own promises to each other.

    Only a wide record keeps the stake, and a void promise has none.
    """
    word, slot = state.talk.words[giver], slot_of(kind)
    if verdict == Verdict.KEPT:
        word.kept[to] += 1
        word.kept_kinds[slot] += 1
    elif verdict == Verdict.BROKEN:
        word.broken[to] += 1
        word.broken_kinds[slot] += 1
    seen_by = readers(state, giver, to)
    emit_term(state, seen_by, TalkEvent.VERDICT, giver, to, kind, choice, verdict)
    if not state.wide_talk:
        word.standing[slot] = -1 if word.broken_kinds[slot] else min(word.kept_kinds[slot], 1)
        return
    tally = -word.broken_kinds[slot] if word.broken_kinds[slot] else word.kept_kinds[slot]
    word.standing[slot] = max(-MOST_STAKE, min(tally, MOST_STAKE))
    word.breaches += verdict == Verdict.BROKEN
    if stake > 0 and verdict != Verdict.VOID:
        stakes = word.kept_stakes if verdict == Verdict.KEPT else word.broken_stakes
        stakes[to] = min(stakes[to] + stake, _MOST_STAKES)
        whisper(state, seen_by, TalkEvent.STAKE, giver, to, stake)


@rule
def judge(
    state: AnyTalkState, giver: int, to: int, kind: int, choice: int, verdict: int, stake: int = 0
) -> None:
    """Close a promise with a verdict, if it is pending. Its stake is the greater of `stake` and
    what `raise_stake` has noted."""
    if not promised(state, giver, to, kind, choice):
        return
    word = state.talk.words[giver]
    word.pending[to] &= ~promise_bit(kind, choice)
    if state.wide_talk:
        slot = slot_of(kind)
        stake = max(stake, word.stakes[to, slot])
        if word.pledges[to, slot]:
            choice = word.pledges[to, slot] - 1
        if choices_in(word.pending[to], kind) == 0:
            word.pledges[to, slot] = word.stakes[to, slot] = 0
    enter_verdict(state, giver, to, kind, choice, verdict, stake)


@rule
def judge_for_all(
    state: TalkState, giver: int, kind: int, choice: int, verdict: int, stake: int = 0
) -> None:
    """As `judge`, for everybody to whom it was promised."""
    for to in range(state.players):
        judge(state, giver, to, kind, choice, verdict, stake)


@rule
def judge_unbroken(state: WideTalkState, giver: int, to: int, kind: int, choice: int = 0) -> None:
    """Close a promise that has run its time: kept if anything was ever at stake, else void."""
    tested = stake_in(state, giver, to, kind) > 0
    judge(state, giver, to, kind, choice, Verdict.KEPT if tested else Verdict.VOID)


@rule
def net_debt(state: TalkState, giver: int, to: int) -> int:
    """What a seat has promised another, of the kind that adds up, less the reverse."""
    return state.talk.words[giver].owed[to] - state.talk.words[to].owed[giver]


@rule
def judge_debt(
    state: TalkState, giver: int, to: int, kind: int, verdict: int, stake: int = 0
) -> None:
    """Close the promise that adds up, if it is pending."""
    word = state.talk.words[giver]
    if word.owed[to]:
        word.pending[to] &= ~promise_bit(kind, 0)
        enter_verdict(state, giver, to, kind, word.owed[to] - 1, verdict, stake)
        word.owed[to] = 0


@rule
def fine_for_a_breach(state: AnyTalkState) -> int:
    return state.talk.fine if state.wide_talk else 0


@rule
def fines_due(state: AnyTalkState, seat: int) -> int:
    """For the promises that a seat has broken so far."""
    return state.talk.fine * state.talk.words[seat].breaches if state.wide_talk else 0


@rule
def fines(state: AnyTalkState, seat: int) -> int:
    """What a game's `score` takes off: nothing until the end, or it would give verdicts away."""
    return fines_due(state, seat) if state.over else 0


@rule
def publicity(state: AnyTalkState) -> float:
    """For heuristics: the share of a good name that a broken promise puts at risk."""
    if state.wide_talk and state.talk.ledger != Ledger.PUBLIC:
        return 0.5 if state.talk.ledger == Ledger.OWN else 0.0
    return 1.0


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


@rule
def reliance(state: WideTalkState, seat: int, other: int, exposure: float = 0.0) -> float:
    """As `trust`, from what was at stake, for a promise worth `exposure` on top of all that
    `other` still owes anybody.

    A stranger who owes nothing gets 0.8, and less the more is asked of it. What it kept to
    others counts only up to a little, since friends can stage any record between them.
    """
    word = state.talk.words[other]
    proven, lost = _STRANGER + word.kept_stakes[seat], word.broken_stakes[seat] + word.broken[seat]
    for to in range(state.players):
        proven += min(word.kept_stakes[to], _HEARSAY) * (to != seat)
        lost += word.broken_stakes[to] + 4 * word.broken[to]
        exposure += word.owed[to]
    return proven / (proven + _DOUBT + exposure / 2 + 2 * lost)
