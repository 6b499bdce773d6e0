"""What can be put in an offer in one game, and the actions that spell it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mobzoo.core.compiler import Code
from mobzoo.core.layout import Actions
from mobzoo.core.negotiation.state import (
    DETAILS,
    LATE_PROMISES,
    MOST_KINDS,
    MOST_PROMISE_KINDS,
    PROMISE_CHOICES,
    WIDE_KINDS,
)


@dataclass(frozen=True)
class Extent:
    """A term's second detail, a number from 1, named by one of `most` actions from `first` on."""

    about: str
    """As in "how many crates"."""
    begins: Callable[[int, Any], str]
    """(first detail, components) -> the term so far: "a promise to ship to Mother's"."""
    first: int
    most: int
    form: str
    """The term's detail in an offer as data: "{extent} to {detail}"."""
    usual: int | None = None
    """The number meant when an offer as data gives only the first detail."""


@dataclass(frozen=True)
class Term:
    """A kind of good or promise. Its detail is one of `choices` actions from `first` on."""

    about: str
    """The kind alone, for action names: "money", "a promise to ship"."""
    says: Callable[[int, Any], str]
    """(choice, components) -> the whole term: "$3G", "a promise to ship to Mother's". For a kind
    that adds up, the choice is the sum less 1."""
    first: int | None = None
    choices: int = 1
    promise: bool = False
    adds_up: bool = False
    """A promise of an amount, choice + 1, which adds to any that is pending. One kind at most."""
    extent: Extent | None = None
    """Wide terms only. The choice is then `detail + DETAILS * (number - 1)`."""
    names_seat: bool = False
    """Wide terms only. The choice is a seat, and its actions count clockwise from the actor."""

    @property
    def every_choice(self) -> list[int]:
        extents = range(self.extent.most if self.extent else 1)
        return [detail + DETAILS * extent for detail in range(self.choices) for extent in extents]


@dataclass(frozen=True)
class Shortcut:
    """A common deal in one or two actions. A side without a term pays the price."""

    name: str
    """With `{partner}` in it."""
    gives: int | None = None
    asks: int | None = None


class Terms:
    """Declares a game's terms, and adds the actions of a sit-down to its `Actions`.

    `kinds` numbers the terms from 0, promises first. `passing` is the game's pass action, which
    also refuses and withdraws. `price` is the kind of good in which shortcuts are paid.

    `wide` terms go with a `WideTalkState`. They may end with up to five more promises, after the
    goods or as kinds 7 to 11. `stake` words what was at stake in a promise: "${}G".
    """

    def __init__(
        self,
        actions: Actions,
        passing: int,
        kinds: type[Code],
        terms: dict[Any, Term],
        shortcuts: Sequence[Shortcut] = (),
        price: int | None = None,
        wide: bool = False,
        stake: str = "{}",
    ) -> None:
        self.wide, self.stake = wide, stake
        self.kinds = kinds
        self.terms = tuple(terms[kind] for kind in kinds)
        self.promise_kinds = tuple(kind for kind, term in enumerate(self.terms) if term.promise)
        self.promises = len(self.promise_kinds)
        self.shortcuts = tuple(shortcuts)
        self.price = price
        self._check()
        count = len(self.terms)
        listed = ", ".join(term.about for term in self.terms)
        self.passing = passing
        self.open = actions.add("offer", "Open an offer to a seat", per="seats")
        self.shortcut = actions.size
        if shortcuts:
            names = "; ".join(deal.name.format(partner="the seat") for deal in shortcuts)
            actions.add("common deal", f"Offer to: {names}", len(shortcuts), per="seats")
        self.give = actions.add("give", f"Add to one's own side, or strike: {listed}", count)
        self.ask = actions.add("ask", "The same, for the partner's side", count)
        self.send = actions.add("send", "Send the offer")
        self.accept = actions.add("accept", "Accept the offer")
        self.counter = actions.add("counter", "Redraft the offer as a counter-offer")
        self.haggle = actions.size
        if price is not None:
            actions.add("haggle", "Counter with the same terms at another price")
        self.stop = actions.size

    def is_pledge(self, kind: int) -> bool:
        """A promise too detailed for a bit: one of its kind can be pending between two seats."""
        term = self.terms[kind]
        return term.promise and (kind >= MOST_PROMISE_KINDS or term.extent is not None)

    def _check(self) -> None:
        early = [kind for kind in self.promise_kinds if kind < MOST_PROMISE_KINDS]
        late = self.promise_kinds[len(early) :]
        if self.wide:
            self._check_wide(late)
        elif len(self.terms) > MOST_KINDS or self.promises > MOST_PROMISE_KINDS:
            raise ValueError(f"at most {MOST_KINDS} kinds of term, {MOST_PROMISE_KINDS} promises")
        elif any(term.extent or term.names_seat for term in self.terms):
            raise ValueError("only wide terms can have an extent or name a seat")
        if early != [*range(len(early))] or (late and not self.wide):
            raise ValueError("promises must be numbered before goods")
        promises = self.terms[: len(early)]
        if any(term.choices > PROMISE_CHOICES and not term.adds_up for term in promises):
            raise ValueError(f"a promise has at most {PROMISE_CHOICES} choices")
        if sum(term.adds_up for term in self.terms) > 1:
            raise ValueError("only one kind of promise can add up")
        if self.price is None and any(None in (deal.gives, deal.asks) for deal in self.shortcuts):
            raise ValueError("a one-sided shortcut needs a price")

    def _check_wide(self, late: tuple[int, ...]) -> None:
        if len(self.terms) > WIDE_KINDS or (late and late[-1] - late[0] >= LATE_PROMISES):
            raise ValueError(
                f"at most {WIDE_KINDS} kinds of term, and after the first {MOST_PROMISE_KINDS}"
                f" kinds one run of {LATE_PROMISES} promises"
            )
        for kind, term in enumerate(self.terms):
            if term.extent and (term.first is None or term.choices > DETAILS):
                raise ValueError(f"a term with an extent has a first detail, of up to {DETAILS}")
            if term.adds_up and self.is_pledge(kind):
                raise ValueError("a promise that adds up has no extent, and is among the first 7")
            if term.extent and any(kind in (deal.gives, deal.asks) for deal in self.shortcuts):
                raise ValueError("a shortcut can't hold a term with an extent")
