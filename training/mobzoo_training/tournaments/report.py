"""What a tournament found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from mobzoo.core.records import Array
from mobzoo_training.tournaments.matches import Played
from mobzoo_training.tournaments.plan import Plan
from mobzoo_training.tournaments.standings import Standing, Tallies, interval

if TYPE_CHECKING:
    from mobzoo_training.deals import Measure
    from mobzoo_training.tournaments.meetings import Meeting

MOST_COMPARED = 30
"""The head-to-head table has the best so many agents."""


@dataclass(frozen=True)
class SeatEffect:
    seat: int
    points: float
    """What the seat adds to its agent's rating. The seats' mean is 0."""
    points_ci95: tuple[float, float] | None
    win_share: float
    ci95: tuple[float, float]


@dataclass(frozen=True, repr=False)
class Report(Sequence[Standing]):
    """As a sequence, it is the ranking."""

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
    measures: "tuple[Measure, ...]" = ()
    """Of the agents' deals, if those were logged."""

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
        return {"game": setup["game"], "players": setup["players"], **found.pop("plan"), **found}

    def html(self) -> str:
        """A whole page, which needs no other file and runs no script."""
        from mobzoo_training.tournaments.page import page_of

        return page_of(self)


class Scorer:
    """Takes a tournament's games in order, and keeps about 24 bytes of each for the ratings."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._tallies = plan, Tallies(plan)
        self._seated: list[Array] = []
        self._shares: list[Array] = []
        self._deals = None
        if plan.deals:
            from mobzoo_training import deals

            self._deals = deals.Tally(plan.setup, len(plan.names))

    def add(self, played: Played, deal_counts: Array | None) -> None:
        self._tallies.add(played)
        self._seated.append(played.entrant.astype(np.int16))
        self._shares.append(played.win_share)
        if self._deals is not None and deal_counts is not None:
            self._deals.add(deal_counts, played.entrant, played.win_share)

    def report(self) -> Report:
        # Imported here, as scipy takes a while to load.
        from mobzoo_training.tournaments.meetings import cycles, head_to_head
        from mobzoo_training.tournaments.ratings import rate

        names, players = self._plan.names, self._plan.setup.players
        seated, shares = np.concatenate(self._seated), np.concatenate(self._shares)
        agents, seats, winless, unbeaten = rate(seated, shares, len(names), self._plan.seed)
        standings = [
            replace(standing, rating=float(agents.value[one]), rating_ci95=agents.interval(one))
            for one, standing in enumerate(self._tallies.standings())
        ]
        order = sorted(
            range(len(names)),
            key=lambda one: (-round(float(agents.value[one]), 6), -standings[one].mean_score),
        )
        meetings = head_to_head(seated, shares, order[:MOST_COMPARED], names, agents)
        by_seat, each = shares.sum(axis=1, dtype=np.float64), np.ones(len(shares))
        effects = [
            SeatEffect(
                seat,
                float(seats.value[seat]),
                seats.interval(seat),
                float(by_seat[:, seat].mean() / players),
                interval(each * players, by_seat[:, seat], each),
            )
            for seat in range(players)
        ]
        return Report(
            self._plan.to_dict(),
            tuple(standings[one] for one in order),
            tuple(meetings),
            tuple(cycles(meetings)),
            tuple(effects),
            tuple(names[one] for one in order if winless[one]),
            tuple(names[one] for one in order if unbeaten[one]),
            int((~shares.any(axis=2)).sum()),
            () if self._deals is None else tuple(self._deals.measures(names)),
        )
