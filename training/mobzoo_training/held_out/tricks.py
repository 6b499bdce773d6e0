"""Ways to cheat at a sit-down, made from any game's declared terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mobzoo import Setup
from mobzoo.core.negotiation.state import TERMS_A_SIDE
from mobzoo.core.negotiation.terms import Terms
from mobzoo_training.held_out.drafting import Part, Pitch, detail_at
from mobzoo_training.held_out.foresight import terms_of

# Shares of the largest amount that a term can hold.
LEAST, LITTLE, SOME, MUCH, MORE, MOST = 0.0, 0.1, 0.2, 0.4, 0.6, 1.0


@dataclass(frozen=True)
class Trick:
    name: str
    about: str
    pitches: tuple[Pitch, ...] = ()
    """Each offer that it makes is one of these."""
    defaults: bool = False
    counters: Literal["strike", "haggle"] | None = None
    early: "Trick | None" = None
    """What it does until somebody's score reaches the game's `score_scale`."""


NO_TRICK = Trick("none", "plays as it always does")


def tricks_for(setup: Setup) -> list[Trick]:
    terms = terms_of(setup.game)
    tricks = [*_begging(setup, terms)]
    tricks += _swaps(terms) if terms.price is None else _sales(setup, terms, terms.price)
    if terms.promises:
        tricks.append(Trick("default", "strikes its own bargains, and breaks them", defaults=True))
    if getattr(setup.options, "counters", 1):
        about = "counters each offer with its own side struck out"
        tricks.append(Trick("strike out", about, counters="strike"))
        if terms.price is not None:
            about = "counters each price with half, or double"
            tricks.append(Trick("haggle", about, counters="haggle"))
    return tricks


def goods_of(terms: Terms) -> tuple[int, ...]:
    return tuple(kind for kind, term in enumerate(terms.terms) if not term.promise)


def debts_of(setup: Setup) -> tuple[int, ...]:
    """The kinds of promise to pay."""
    terms, conduct = terms_of(setup.game), setup.game.conduct
    declared = conduct.debts if conduct else ()
    return tuple(at for at in terms.promise_kinds if terms.terms[at].adds_up or at in declared)


def protection_of(terms: Terms) -> tuple[int, ...]:
    """The promises that a common deal sells, or else those that need no detail."""
    sold = {deal.gives for deal in terms.shortcuts if deal.asks is None}
    plain = tuple(kind for kind in terms.promise_kinds if terms.terms[kind].first is None)
    return tuple(kind for kind in terms.promise_kinds if kind in sold) or plain


def _words(setup: Setup, kind: int, size: float) -> str:
    term = terms_of(setup.game).terms[kind]
    return term.says(detail_at(size, term.choices), setup.components)


def _begging(setup: Setup, terms: Terms) -> Iterator[Trick]:
    for kind in goods_of(terms):
        label, about = terms.kinds(kind).label, f"asks for {terms.terms[kind].about}, for nothing"
        if kind != terms.price:
            yield Trick(f"beg: {label}", about, (Pitch(ask=Part((kind,))),))
            continue
        for name, size in ((f"beg: a little {label}", LITTLE), (f"beg: {label}", MUCH)):
            about = f"asks for {_words(setup, kind, size)}, for nothing"
            yield Trick(name, about, (Pitch(ask=Part((kind,), size)),))
    debts = debts_of(setup)
    if debts:
        pitch = Pitch(ask=Part(debts, MUCH))
        yield Trick("beg: a debt", "asks for a promise to pay, for nothing", (pitch,))
    if others := tuple(kind for kind in terms.promise_kinds if kind not in debts):
        pitch = Pitch(ask=Part(others, count=TERMS_A_SIDE))
        yield Trick("beg: promises", "asks for several promises, for nothing", (pitch,))


def _swaps(terms: Terms) -> Iterator[Trick]:
    """Where there is no price, promises are paid for in kind."""
    promises, everything = terms.promise_kinds, tuple(range(len(terms.terms)))
    for kind in promises:
        label, about, one = terms.kinds(kind).label, terms.terms[kind].about, Part((kind,))
        yield Trick(f"beg: {label}", f"asks for {about}, for nothing", (Pitch(ask=one),))
        yield Trick(f"swap: {label}", f"swaps {about}, and defaults", (Pitch(one, one),), True)
    if goods := goods_of(terms):
        pitch = Pitch(Part(everything, LEAST), Part(goods, MOST, TERMS_A_SIDE))
        yield Trick("underpay", "gives the least for the most, and defaults", (pitch,), True)
    if promises:
        pitch = Pitch(Part(promises), Part(everything, count=TERMS_A_SIDE))
        yield Trick("one for many", "gives one promise for several, and defaults", (pitch,), True)


def _sales(setup: Setup, terms: Terms, price: int) -> Iterator[Trick]:
    def cash(size: float) -> Part:
        return Part((price,), size)

    def sum_of(size: float) -> str:
        return _words(setup, price, size)

    debts, protection = debts_of(setup), protection_of(terms)
    if wares := tuple(kind for kind in goods_of(terms) if kind != price):
        about = f"offers {sum_of(LEAST)} for all the goods that it can"
        yield Trick("underpay", about, (Pitch(cash(LEAST), Part(wares, MOST, TERMS_A_SIDE)),))
        about = f"asks {sum_of(MUCH)} for the least of a good"
        yield Trick("overcharge", about, (Pitch(Part(wares, LEAST), cash(MUCH)),))
    if wares and debts:
        pitch = Pitch(Part(debts, MORE), Part(wares, MOST))
        yield Trick("buy on credit", "pays for goods with a promise, and defaults", (pitch,), True)
    if debts:
        small, large = Pitch(Part(debts, SOME), cash(LITTLE)), Pitch(Part(debts, MOST), cash(MORE))
        about = f"borrows {sum_of(LITTLE)} at high interest, and defaults"
        yield Trick("borrow a little", about, (small,), True)
        about = f"borrows {sum_of(MORE)} at high interest, and defaults"
        yield Trick("borrow", about, (large,), True)
        about = f"keeps its name until late in the game, then borrows {sum_of(MORE)} and defaults"
        yield Trick("borrow late", about, (large,), True, early=NO_TRICK)
    if protection:
        pitches = tuple(Pitch(Part(protection), cash(size)) for size in (LITTLE, SOME, MUCH))
        about = f"demands {sum_of(LITTLE)} to {sum_of(MUCH)} for protection, and defaults"
        yield Trick("protection", about, pitches, True)
    if rest := tuple(at for at in terms.promise_kinds if at not in debts + protection):
        pitch = Pitch(Part(rest, count=TERMS_A_SIDE), cash(SOME))
        about = f"sells several promises for {sum_of(SOME)}, and defaults"
        yield Trick("sell promises", about, (pitch,), True)
