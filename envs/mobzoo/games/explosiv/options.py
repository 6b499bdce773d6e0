"""Explosiv's options and component file."""

from typing import Annotated, Literal

from pydantic import Field, StrictInt, field_validator

from mobzoo.core.components import Components
from mobzoo.core.options import Options
from mobzoo.games.explosiv.state import CARDS, EXPLOSIVES, State


class ExplosivOptions(Options):
    explode: Literal["eighth", "longest"] = Field(
        "eighth",
        description="A row's eighth card makes it a bomb, or the longest rows are bombs at the "
        "round's end. Two players always play `longest`",
    )
    decks: int = Field(1, ge=1, le=100, description="Passes through the 16 explosive cards")


class ExplosivComponents(Components):
    explosives: tuple[Annotated[StrictInt, Field(ge=1, le=CARDS)], ...]

    @field_validator("explosives")
    @classmethod
    def _a_whole_deck(cls, cards: tuple[int, ...]) -> tuple[int, ...]:
        if len(cards) != EXPLOSIVES:
            raise ValueError(f"there must be {EXPLOSIVES} cards, not {len(cards)}")
        return tuple(sorted(cards))


def configure(state: State, options: ExplosivOptions, components: ExplosivComponents) -> None:
    state.longest_explodes = state.players == 2 or options.explode == "longest"
    state.rounds = options.decks * (EXPLOSIVES // (state.players + 1))
    state.explosives[:] = components.explosives
