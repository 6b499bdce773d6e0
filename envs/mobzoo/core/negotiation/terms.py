"""What can be put in an offer in one game, and the actions that spell it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mobzoo.core.compiler import Code
from mobzoo.core.layout import Actions
from mobzoo.core.negotiation.state import MOST_KINDS, MOST_PROMISE_KINDS, PROMISE_CHOICES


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
    """

    def __init__(
        self,
        actions: Actions,
        passing: int,
        kinds: type[Code],
        terms: dict[Any, Term],
        shortcuts: Sequence[Shortcut] = (),
        price: int | None = None,
    ) -> None:
        self.kinds = kinds
        self.terms = tuple(terms[kind] for kind in kinds)
        self.promises = sum(term.promise for term in self.terms)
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

    def _check(self) -> None:
        promises = self.terms[: self.promises]
        if len(self.terms) > MOST_KINDS or self.promises > MOST_PROMISE_KINDS:
            raise ValueError(f"at most {MOST_KINDS} kinds of term, {MOST_PROMISE_KINDS} promises")
        if not all(term.promise for term in promises):
            raise ValueError("promises must be numbered before goods")
        if any(term.choices > PROMISE_CHOICES and not term.adds_up for term in promises):
            raise ValueError(f"a promise has at most {PROMISE_CHOICES} choices")
        if sum(term.adds_up for term in self.terms) > 1:
            raise ValueError("only one kind of promise can add up")
        if self.price is None and any(None in (deal.gives, deal.asks) for deal in self.shortcuts):
            raise ValueError("a one-sided shortcut needs a price")
