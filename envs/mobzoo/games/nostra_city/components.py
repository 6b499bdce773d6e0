"""What Nostra City's component file may hold."""

from collections.abc import Iterable, Sized
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, model_validator

from mobzoo.core.compiler import Code
from mobzoo.core.components import Components, Name, Names, fold
from mobzoo.games.nostra_city.cards import (
    BILL_KINDS,
    BILLS,
    BOROUGHS,
    HELD_KINDS,
    INVESTIGATIONS,
    LUXURIES,
    TITLE_NAMES,
    TURFS,
    VENDETTAS,
    WISEGUYS,
    Business,
    Power,
    Probe,
    Vendetta,
)
from mobzoo.games.nostra_city.state import SEATS, TRACK

_MOST_MONEY = 100
_MOST_OF_ANYTHING_ELSE = 5
_MONEY_POWERS = (Power.HIGHER_BID, Power.HIGHER_BID_ON_INVESTIGATION)
_PLAIN_POWERS = (
    Power.TURF_STAYS_FREE,
    Power.WINS_TIES,
    Power.BILL_BACK,
    Power.CONSOLATION,
    Power.CANCELS_PAYBACK,
    Power.NONE,
)


def code(codes: type[Code], label: str) -> int:
    return codes[label.upper().replace(" ", "_")]


def _one_of(what: str, labels: Iterable[str]) -> BeforeValidator:
    choices = Names(what, labels)

    def check(typed: Any) -> str:
        return choices.find(typed.replace("_", " ") if isinstance(typed, str) else typed)

    return BeforeValidator(check)


def _exactly(count: int) -> AfterValidator:
    def check(entries: Sized) -> Sized:
        if len(entries) != count:
            raise ValueError(f"there must be {count} entries, not {len(entries)}")
        return entries

    return AfterValidator(check)


def _no_repeats(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise ValueError(f"the {what} {name!r} is given twice")
        seen.add(fold(name))


def _check_amount(effect: str, amount: int | None, most: int) -> None:
    """`most` is 0 for an effect that has no amount."""
    if most == 0 and amount is not None:
        raise ValueError(f"{effect!r} takes no amount")
    if most and (amount is None or not 1 <= amount <= most):
        raise ValueError(f"{effect!r} needs an amount from 1 to {most}, not {amount}")


Respect = Annotated[StrictInt, Field(ge=-9, le=9)]
Money = Annotated[StrictInt, Field(ge=1, le=_MOST_MONEY)]
Borough = Annotated[str, _one_of("borough", (at.label for at in Business if at < BOROUGHS))]
Traffic = Annotated[str, _one_of("traffic", (at.label for at in Business if at >= BOROUGHS))]


class Bill(Components):
    value: Money
    count: StrictInt = Field(ge=1, le=BILLS)
    dealt: StrictInt = Field(0, ge=0)
    jury: Annotated[str, _one_of("jury icon", ("innocent", "guilty"))] | None = None
    corruption: StrictInt = Field(0, ge=0, le=9)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if (self.jury is None) != (self.corruption == 0):
            raise ValueError("a bill has both a jury icon and a corruption value, or neither")
        if self.dealt * SEATS > self.count:
            raise ValueError(f"{self.count} bills can't give {SEATS} players {self.dealt} each")
        return self

    @property
    def push(self) -> int:
        return -self.corruption if self.jury == "innocent" else self.corruption

    @property
    def name(self) -> str:
        return f"${self.value}k" + (f" {self.jury} {self.corruption}" if self.jury else "")


class Card(Components):
    name: Name
    respect: Respect = 0


class Wiseguy(Card):
    power: Annotated[str, _one_of("power", (power.label for power in Power))]
    amount: StrictInt | None = None

    @model_validator(mode="after")
    def _amount_fits(self) -> Self:
        power = code(Power, self.power)
        most = _MOST_MONEY if power in _MONEY_POWERS else _MOST_OF_ANYTHING_ELSE
        _check_amount(self.power, self.amount, 0 if power in _PLAIN_POWERS else most)
        return self


class Turf(Card):
    boroughs: tuple[Borough, ...] = Field(min_length=1, max_length=2)
    traffic: Traffic | None = None

    @model_validator(mode="after")
    def _two_colours_differ(self) -> Self:
        _no_repeats("borough", self.boroughs)
        return self


class Investigation(Card):
    effect: Annotated[str, _one_of("effect", (probe.label for probe in Probe))]
    traffic: Traffic | None = None
    bribe: Money

    @model_validator(mode="after")
    def _names_its_traffic(self) -> Self:
        if (self.effect == Probe.STOPS_TRAFFIC.label) != (self.traffic is not None):
            raise ValueError("`traffic` goes with the effect 'stops traffic', and with no other")
        return self


class VendettaCard(Components):
    name: Name
    effect: Annotated[str, _one_of("effect", (at.label for at in Vendetta if at < HELD_KINDS))]
    count: StrictInt = Field(ge=0, le=VENDETTAS)
    amount: StrictInt | None = None

    @model_validator(mode="after")
    def _amount_fits(self) -> Self:
        has_one = code(Vendetta, self.effect) in (Vendetta.SHAME, Vendetta.BURGLARY)
        _check_amount(self.effect, self.amount, _MOST_OF_ANYTHING_ELSE if has_one else 0)
        return self


class VendettaDeck(Components):
    cards: tuple[VendettaCard, ...]
    wiseguy: Wiseguy
    turf: Card

    @model_validator(mode="after")
    def _a_whole_deck(self) -> Self:
        _no_repeats("effect", (card.effect for card in self.cards))
        _no_repeats("name", (card.name for card in self.cards))
        total = sum(card.count for card in self.cards) + 2
        if total != VENDETTAS:
            raise ValueError(
                f"with the wiseguy and the turf there must be {VENDETTAS} cards, not {total}"
            )
        return self


class Bonuses(Components):
    fine_team: Respect
    wisdom_and_virtue: Respect
    full_of_cash: Respect


class NostraCityComponents(Components):
    verdict_start: Annotated[tuple[Annotated[StrictInt, Field(ge=1, le=TRACK)], ...], _exactly(3)]
    bills: tuple[Bill, ...]
    wiseguys: Annotated[tuple[Wiseguy, ...], _exactly(WISEGUYS - 1)]
    turfs: Annotated[tuple[Turf, ...], _exactly(TURFS - 1)]
    respect_cards: Annotated[tuple[Card, ...], _exactly(LUXURIES)]
    investigations: Annotated[tuple[Investigation, ...], _exactly(INVESTIGATIONS)]
    vendetta: VendettaDeck
    bonuses: Bonuses

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if len(self.bills) > BILL_KINDS:
            raise ValueError(f"bills: at most {BILL_KINDS} kinds fit, not {len(self.bills)}")
        if (total := sum(bill.count for bill in self.bills)) != BILLS:
            raise ValueError(f"bills: the counts must add up to {BILLS}, not {total}")
        _no_repeats("bill", (bill.name for bill in self.bills))
        _no_repeats("wiseguy", (card.name for card in self.all_wiseguys))
        _no_repeats("turf", (card.name for card in (*self.turfs, self.vendetta.turf)))
        openers = {
            card.amount for card in self.all_wiseguys if card.power == Power.OPEN_BRIBE.label
        }
        if len(openers) > 1:
            raise ValueError("wiseguys: all with the power 'open bribe' must have the same amount")
        return self

    @property
    def all_wiseguys(self) -> tuple[Wiseguy, ...]:
        return (*self.wiseguys, self.vendetta.wiseguy)

    @property
    def cards(self) -> tuple[Card, ...]:
        """All face-up cards but the titles, by number."""
        turfs = (*self.turfs, self.vendetta.turf)
        return (*self.all_wiseguys, *turfs, *self.respect_cards, *self.investigations)

    def card_name(self, card: int) -> str:
        cards = self.cards
        return cards[card].name if card < len(cards) else TITLE_NAMES[card - len(cards)]

    def bill_name(self, kind: int) -> str:
        return self.bills[kind].name if kind < len(self.bills) else f"unused bill {kind + 1}"

    def vendetta_name(self, kind: int) -> str:
        effect = Vendetta(kind).label
        return next((card.name for card in self.vendetta.cards if card.effect == effect), effect)
