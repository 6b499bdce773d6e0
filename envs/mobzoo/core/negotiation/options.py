"""The options of every game with sit-downs."""

from typing import Annotated

from pydantic import Field, StrictInt

from mobzoo.core.errors import whole_number
from mobzoo.core.negotiation.state import TalkState
from mobzoo.core.options import Options


class TalkOptions(Options):
    offers: int = Field(2, ge=1, le=8, description="Offers that a seat may open in one sit-down")
    counters: int = Field(1, ge=0, le=8, description="Counter-offers that may follow one offer")
    muted: Annotated[tuple[StrictInt, ...], Field(description="Seats barred from all deals")] = ()


def configure_talk(state: TalkState, options: TalkOptions) -> None:
    state.talk.offers = options.offers
    state.talk.counters = options.counters
    for seat in options.muted:
        state.talk.muted |= 1 << whole_number("a muted seat", seat, 0, state.players - 1)
