"""What a tournament found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, overload

from mobzoo_training.deals import Measure
from mobzoo_training.deals.gains import Gains
from mobzoo_training.tournaments.standings import Standing

if TYPE_CHECKING:
    from mobzoo_training.tournaments.meetings import Meeting

MOST_COMPARED = 30
"""The head-to-head table has the best so many agents."""


@dataclass(frozen=True)
class StandingWithDeals(Standing):
    """An evaluation with `deals=True`. The measures are the agent's, and then the table's."""

    measures: tuple[Measure, ...] = ()
    worth: Gains | None = None


@dataclass(frozen=True)
class SeatEffect:
    seat: int
    points: float
    """What the seat adds to its agent's rating. The seats' mean is 0."""
    points_ci95: tuple[float, float] | None
    win_share: float
    ci95: tuple[float, float]


@dataclass(frozen=True, repr=False)
class Findings(Sequence[Standing]):
    plan: dict[str, Any]
    """What was played, as in `tournament.json`."""
    ranking: tuple[Standing, ...]
    head_to_head: "tuple[Meeting, ...]"
    cycles: tuple[tuple[str, ...], ...]
    """Each agent of a cycle beats the next, and the last beats the first."""
    seats: tuple[SeatEffect, ...]
    winless: tuple[str, ...]
    unbeaten: tuple[str, ...]
    undecided: int
    """Games that nobody won."""
    measures: tuple[Measure, ...] = ()
    """Of the agents' deals, if those were logged."""
    worth: Gains | None = None
    """What a sample of those were worth."""

    def __len__(self) -> int:
        return len(self.ranking)

    @overload
    def __getitem__(self, index: int) -> Standing: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Standing]: ...
    def __getitem__(self, index: int | slice) -> Standing | Sequence[Standing]:
        return self.ranking[index]

    def __repr__(self) -> str:
        ratings = ", ".join(f"{one.agent} {one.rating:.0f}" for one in self)
        return f"<Report of {self.plan['games']:,} games: {ratings}>"

    def to_dict(self) -> dict[str, Any]:
        """JSON data: the plan's fields, and then the findings."""
        found, setup = asdict(self), self.plan["setup"]
        if self.worth is None:
            del found["worth"]
        return {"game": setup["game"], "players": setup["players"], **found.pop("plan"), **found}
