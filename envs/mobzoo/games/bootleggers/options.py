"""Bootleggers' options and component file."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from mobzoo.core.components import Components, Name, Names, exactly
from mobzoo.core.negotiation.options import TalkOptions, WideTalkOptions, configure_talk
from mobzoo.games.bootleggers.cards import DECK, THUG_CARDS, TWICE, Card
from mobzoo.games.bootleggers.layout import LARGEST_TRUCK
from mobzoo.games.bootleggers.state import (
    FEWEST_SEATS,
    MUSCLE_CARDS,
    O_MALLEYS,
    SEATS,
    SPEAKEASIES,
    TRUCK_CARDS,
    Phase,
    Size,
    State,
)

MOST_DEMAND_DICE = 6
_SIT_DOWNS = {
    "full": (Phase.TALK_BEFORE_INFLUENCE, Phase.TALK_AFTER_PRODUCTION, Phase.TALK_AFTER_DISPATCH),
    "trade": (Phase.TALK_AFTER_PRODUCTION,),
    "off": (),
}


def _typed_number(value: Any) -> Any:
    return int(value) if isinstance(value, str) and value.strip().isdecimal() else value


class BootleggersOptions(TalkOptions):
    rounds: Annotated[Literal[8, 12], BeforeValidator(_typed_number)] = Field(
        12, description="The full game, or the short one"
    )
    free_influence: bool = Field(
        False, description="The advanced rule: no influence phase; markers go out in any window"
    )
    big_payoff_requeues: bool = Field(
        False, description="Trucks already in line change docks after a Big Payoff"
    )
    negotiation: Literal["full", "trade", "off"] = Field(
        "full", description="Every sit-down, only the one after production, or none"
    )


class BootleggersOptionsV1(WideTalkOptions, BootleggersOptions):
    pass


Money = Annotated[StrictInt, Field(ge=0, le=9)]
Count = Annotated[StrictInt, Field(ge=0, le=DECK)]
ByPlayers = Annotated[tuple[Money, ...], exactly(SEATS - FEWEST_SEATS + 1, "numbers")]


class MuscleBand(Components):
    up_to: Annotated[StrictInt, Field(ge=1, le=MUSCLE_CARDS)]
    cost: Money


class MenOfAction(Components):
    influence: Count
    double_influence: Count
    still_improvement: Count
    double_still_improvement: Count
    speakeasy_improvement: Count

    @model_validator(mode="after")
    def _fill_the_deck(self) -> Self:
        if (total := sum(self.model_dump().values())) != DECK - THUG_CARDS:
            raise ValueError(f"these cards must number {DECK - THUG_CARDS}, not {total}")
        return self


class TruckModel(Components):
    crates: Annotated[StrictInt, Field(ge=1, le=LARGEST_TRUCK)]
    price: Money
    graft: Money
    cards: Count


class Trucks(Components):
    small: TruckModel
    medium: TruckModel
    large: TruckModel

    @model_validator(mode="after")
    def _make_a_deck(self) -> Self:
        if (total := self.small.cards + self.medium.cards + self.large.cards) != TRUCK_CARDS:
            raise ValueError(f"there must be {TRUCK_CARDS} truck cards, not {total}")
        if not self.small.crates <= self.medium.crates <= self.large.crates:
            raise ValueError("a larger truck can't hold fewer crates than a smaller one")
        return self


class ChiefsSpeakeasy(Components):
    name: Name
    price: Money


class SpeakeasyBoard(Components):
    name: Name
    circles: Annotated[StrictInt, Field(ge=1, le=20)]
    shaded: Annotated[StrictInt, Field(ge=1)]
    improvements: Annotated[StrictInt, Field(ge=0, le=6)]
    dice: Annotated[StrictInt, Field(ge=1, le=MOST_DEMAND_DICE)]
    prices: ByPlayers
    margins: ByPlayers

    @model_validator(mode="after")
    def _can_open(self) -> Self:
        if self.shaded > self.circles:
            raise ValueError(f"{self.shaded} shaded circles are more than all its {self.circles}")
        return self


class BootleggersComponents(Components):
    muscle: tuple[MuscleBand, ...]
    men_of_action: MenOfAction
    trucks: Trucks
    chiefs_speakeasy: ChiefsSpeakeasy
    speakeasies: Annotated[tuple[SpeakeasyBoard, ...], exactly(SPEAKEASIES - 1, "speakeasies")]

    @model_validator(mode="after")
    def _fit_the_board(self) -> Self:
        limits = [band.up_to for band in self.muscle]
        if limits != sorted(set(limits)) or limits[-1:] != [MUSCLE_CARDS]:
            raise ValueError(f"muscle: `up_to` must rise to {MUSCLE_CARDS}, not go {limits}")
        Names("speakeasy", map(self.name_of, range(SPEAKEASIES)))  # refuses two of one name
        return self

    def name_of(self, place: int) -> str:
        return (
            self.chiefs_speakeasy.name if place == O_MALLEYS else self.speakeasies[place - 1].name
        )


def configure(state: State, options: BootleggersOptions, parts: BootleggersComponents) -> None:
    configure_talk(state, options)
    state.rounds = options.rounds
    state.free_influence = options.free_influence
    state.payoff_requeues = options.big_payoff_requeues
    state.sit_downs = sum(1 << phase for phase in _SIT_DOWNS[options.negotiation])
    for band in reversed(parts.muscle):
        state.muscle_costs[1 : band.up_to + 1] = band.cost
    for card in Card:
        thug_copies = 2 if card in TWICE else 1
        state.copies[card] = getattr(parts.men_of_action, card.name.lower(), thug_copies)
    for size in Size:
        model = getattr(parts.trucks, size.label)
        state.capacities[size], state.truck_prices[size] = model.crates, model.price
        state.grafts[size], state.truck_cards[size] = model.graft, model.cards
    state.speakeasy_count = SPEAKEASIES if state.players == SEATS else SPEAKEASIES - 1
    state.speakeasies[O_MALLEYS].price = parts.chiefs_speakeasy.price
    for place in range(1, state.speakeasy_count):
        bar, board = state.speakeasies[place], parts.speakeasies[place - 1]
        bar.circles, bar.shaded = board.circles, board.shaded
        bar.spaces, bar.dice = board.improvements, board.dice
        bar.price = board.prices[state.players - FEWEST_SEATS]
        bar.margin = board.margins[state.players - FEWEST_SEATS]
