"""The part of a game's record that holds the offer on the table and the promises made.

It comes in two widths. `TalkState` is frozen with the games that were released on it.
`WideTalkState` adds more kinds of term, terms with two details, stakes, and the rules of talk.
"""

from typing import Annotated, Any, ClassVar

from mobzoo.core.compiler import Code
from mobzoo.core.records import I8, I16, I32, I64, Array, Many, Record
from mobzoo.core.state import GameState

MOST_SEATS = 6
MOST_KINDS = 12
MOST_PROMISE_KINDS = 7
PROMISE_CHOICES = 8  # the bits that each kind of promise has in `Word.pending`
TERMS_A_SIDE = 3
NO_CHOICE = -1

WIDE_KINDS = 17
LATE_PROMISES = 5  # in a wide record, those numbered after the first seven kinds
WIDE_PROMISE_KINDS = MOST_PROMISE_KINDS + LATE_PROMISES
DETAILS = 32  # the choice for a term with an extent is `detail + DETAILS * extent`
MOST_STAKE = 127  # of one promise


class Stage(Code):
    CLOSED = 0  # no sit-down is in progress
    FLOOR = 1  # a seat may pass or open an offer
    DRAFT = 2  # the author adds and strikes terms, or sends the offer
    DETAIL = 3  # the author says how much, where or which, for the term just added
    PRICE = 4  # as DETAIL, for the price, after which the offer is sent at once
    ANSWER = 5


class Side(Code):
    GIVE = 0  # from the author
    ASK = 1  # from the partner


class Verdict(Code):
    KEPT = 0
    BROKEN = 1
    VOID = 2


class Ledger(Code):
    """Whose verdicts a seat is shown."""

    PUBLIC = 0
    OWN = 1
    OFF = 2


class Word(Record):
    """One seat's promises. Arrays over seats are indexed by whom they were made to."""

    pending: Annotated[Array, I64, MOST_SEATS, "a bit for each kind and choice not yet judged"]
    owed: Annotated[Array, I16, MOST_SEATS, "the sum promised, for a kind that adds up"]
    kept: Annotated[Array, I16, MOST_SEATS]
    broken: Annotated[Array, I16, MOST_SEATS]
    kept_kinds: Annotated[Array, I16, MOST_PROMISE_KINDS]
    broken_kinds: Annotated[Array, I16, MOST_PROMISE_KINDS]
    standing: Annotated[Array, I8, MOST_PROMISE_KINDS, "-1 if ever broken, else 1 if ever kept"]


class Talk(Record):
    offers: Annotated[I8, "option: offers a seat in one sit-down"]
    counters: Annotated[I8, "option: counter-offers to one offer"]
    muted: Annotated[I8, "option: a bit for each seat that is barred from deals"]

    stage: I8
    order: Annotated[Array, I8, MOST_SEATS]
    place: Annotated[I8, "who has the floor, in `order`"]
    offers_left: Annotated[Array, I8, MOST_SEATS]
    approached: Annotated[Array, I8, MOST_SEATS, "a bit for each partner tried in this sit-down"]

    author: I8
    partner: I8
    countered: Annotated[I8, "counter-offers so far"]
    side: Annotated[I8, "of the term whose detail is awaited"]
    kind: I8
    terms: Annotated[Array, I8, 2, MOST_KINDS, "by side and kind: 0, or the choice plus 1"]
    answered: Annotated[Array, I8, 2, MOST_KINDS, "the terms that this draft counters"]
    added: Annotated[Array, I16, 2, "a bit for each kind added to this draft, which then stays"]

    words: Annotated[Many[Word], MOST_SEATS]


class TalkState(GameState):
    wide_talk: ClassVar[bool] = False

    talk: Talk


class WideWord(Word):
    """Arrays over kinds of promise are indexed by `ledger.slot_of`."""

    kept_kinds: Annotated[Array, I16, WIDE_PROMISE_KINDS]
    broken_kinds: Annotated[Array, I16, WIDE_PROMISE_KINDS]
    standing: Annotated[Array, I8, WIDE_PROMISE_KINDS, "minus those broken, or else those kept"]
    kept_stakes: Annotated[Array, I16, MOST_SEATS, "what was at stake in the promises kept"]
    broken_stakes: Annotated[Array, I16, MOST_SEATS]
    breaches: Annotated[I16, "promises broken in this game, whatever ledger it began with"]
    pledges: Annotated[
        Array, I16, MOST_SEATS, WIDE_PROMISE_KINDS, "a pending pledge's choice, plus 1"
    ]
    stakes: Annotated[
        Array, I8, MOST_SEATS, WIDE_PROMISE_KINDS, "the most at stake so far in pending promises"
    ]


class WideTalk(Talk):
    terms: Annotated[Array, I16, 2, WIDE_KINDS, "by side and kind: 0, or the choice plus 1"]
    answered: Annotated[Array, I16, 2, WIDE_KINDS, "the terms that this draft counters"]
    added: Annotated[Array, I32, 2, "a bit for each kind added to this draft, which then stays"]
    words: Annotated[Many[WideWord], MOST_SEATS]

    detail: Annotated[I8, "while a term's extent is awaited, its detail plus 1"]
    absent: Annotated[I8, "a bit for each seat that has no part in this sit-down"]

    private: Annotated[I8, "option: only its two parties see an offer"]
    ledger: Annotated[I8, "option: a `Ledger`, which private talk never leaves PUBLIC"]
    fine: Annotated[I16, "option: what a broken promise takes off its giver's final score"]
    own_reward: Annotated[I8, "option: a seat is paid the change in its own score"]

    games_left: Annotated[I8, "of the match, after this one"]
    games_won: Annotated[Array, I8, MOST_SEATS, "of its earlier games"]
    banked: Annotated[Array, I32, MOST_SEATS, "the sum of their final scores"]

    met: Annotated[Array, I8, MOST_SEATS, "a bit for each seat met in private in this round"]
    ever_met: Annotated[Array, I8, MOST_SEATS, "and in this game"]
    unheard: Annotated[I8, "1 in the redacted record of a seat that is left out of a meeting"]


class WideTalkState(TalkState):
    wide_talk: ClassVar[bool] = True

    talk: WideTalk


AnyTalkState = Any
"""Either of the two, in a rule that reads the wide one's fields only `if state.wide_talk`."""
