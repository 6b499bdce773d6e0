"""The part of a game's record that holds the offer on the table and the promises made."""

from typing import Annotated

from mobzoo.core.compiler import Code
from mobzoo.core.records import I8, I16, I64, Array, Many, Record
from mobzoo.core.state import GameState

MOST_SEATS = 6
MOST_KINDS = 12
MOST_PROMISE_KINDS = 7
PROMISE_CHOICES = 8  # the bits that each kind of promise has in `Word.pending`
TERMS_A_SIDE = 3
NO_CHOICE = -1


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
    talk: Talk
