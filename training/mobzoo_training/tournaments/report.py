"""From a tournament's games to its report."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mobzoo.core.records import Array
from mobzoo_training.intervals import interval
from mobzoo_training.tournaments.contest import Contest
from mobzoo_training.tournaments.dealings import DealBook
from mobzoo_training.tournaments.findings import MOST_COMPARED, Findings, SeatEffect
from mobzoo_training.tournaments.matches import Played
from mobzoo_training.tournaments.standings import Tallies


@dataclass(frozen=True, repr=False)
class Report(Findings):
    """What a tournament found. As a sequence, it is the ranking."""

    def html(self) -> str:
        """A whole page, which needs no other file and runs no script."""
        from mobzoo_training.tournaments.page import page_of

        return page_of(self)


class Scorer:
    """Takes a tournament's games in order, and keeps about 24 bytes of each for the ratings."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._tallies = contest, Tallies(contest)
        self._seated: list[Array] = []
        self._shares: list[Array] = []
        self._deals = DealBook(contest)

    def add(self, played: Played, stored_counts: Array | None = None) -> None:
        self._tallies.add(played)
        self._seated.append(played.entrant.astype(np.int16))
        self._shares.append(played.win_share)
        self._deals.add(played, stored_counts)

    def report(self, plan: dict[str, Any]) -> Report:
        """`plan` is the contest as it is stored."""
        # Imported here, as scipy takes a while to load.
        from mobzoo_training.tournaments.meetings import cycles, head_to_head
        from mobzoo_training.tournaments.ratings import rate

        names, players = self._contest.names, self._contest.setup.players
        seated, shares = np.concatenate(self._seated), np.concatenate(self._shares)
        agents, seats, winless, unbeaten = rate(seated, shares, len(names), self._contest.seed)
        standings = [
            replace(
                standing,
                rating=float(agents.value[one]),
                rating_ci95=agents.interval(one),
                fingerprint=plan["fingerprints"][standing.agent],
            )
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
            plan,
            tuple(standings[one] for one in order),
            tuple(meetings),
            tuple(cycles(meetings)),
            tuple(effects),
            tuple(names[one] for one in order if winless[one]),
            tuple(names[one] for one in order if unbeaten[one]),
            int((~shares.any(axis=2)).sum()),
            self._deals.measures(),
            self._deals.gains(),
        )
