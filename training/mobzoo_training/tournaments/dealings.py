"""A contest's bargains: what is asked to be weighed, and the measures that come of its games."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mobzoo import MobZooError
from mobzoo.core.errors import shown, whole_number
from mobzoo.core.records import Array
from mobzoo_agents.registry import as_recorded, resolve
from mobzoo_training.deals import Measure, Tally
from mobzoo_training.deals.gains import Gains, GainsTally
from mobzoo_training.deals.playouts import named_agent, usual_agent
from mobzoo_training.deals.weighing import OWN, Weighing
from mobzoo_training.tournaments.contest import Contest
from mobzoo_training.tournaments.fingerprints import fingerprint
from mobzoo_training.tournaments.matches import Played

USUAL_PLAYOUTS, MOST_PLAYOUTS = 16, 1000
ONE_GAME_IN, USUAL_WEIGHED, MOST_WEIGHED = 20, 100, 100_000


def with_weighing(
    contest: Contest,
    weigh: int | None,
    playouts: int | None,
    assume: str | os.PathLike[str] | None,
    begun: Mapping[str, Any] | None = None,
) -> Contest:
    """`begun` is the stored plan, if the contest is being resumed."""
    asked = any(setting is not None for setting in (weigh, playouts, assume))
    if asked and not contest.deals:
        raise MobZooError("weigh, playouts and assume go with --deals, or deals=True")
    if not contest.deals or (begun and not begun.get("weighing") and not asked):
        return contest
    if weigh is None:
        weigh = min(-(-contest.games // ONE_GAME_IN), USUAL_WEIGHED)
    games = min(whole_number("the number of games to weigh", weigh, 0, MOST_WEIGHED), contest.games)
    playouts = USUAL_PLAYOUTS if playouts is None else playouts
    playouts = whole_number("the number of playouts", playouts, 2, MOST_PLAYOUTS)
    if not games:
        return contest
    name = _assumed(contest, assume, ((begun or {}).get("weighing") or {}).get("assume", ""))
    mark = None if name == OWN else fingerprint(resolve(name))
    contest = replace(contest, weighing=Weighing(games, playouts, name, mark))
    contest.playouts()  # an agent that can't be loaded is refused before any game
    return contest


def _assumed(contest: Contest, assume: object, recorded: str) -> str:
    if assume == OWN:
        if not all(isinstance(entrant, str) for entrant in contest.entrants):
            raise MobZooError(
                "playouts need a copy of each agent, so name them to assume their own"
            )
        return OWN
    assume = usual_agent(contest.setup) if assume is None else assume
    if not isinstance(assume, str | os.PathLike):
        raise MobZooError(f'assume is the name of an agent, or "{OWN}", not {shown(assume)}')
    if isinstance(assume, str) and recorded.startswith(assume.partition(":")[0] + "-v"):
        assume = as_recorded(assume, recorded.partition(":")[0])
    return named_agent(assume, contest.setup)


class DealBook:
    """Takes a contest's games in order. Without deals it finds nothing."""

    def __init__(self, contest: Contest) -> None:
        self._names, weighing = contest.names, contest.weighing
        self._counts = Tally(contest.setup, len(self._names)) if contest.deals else None
        self._gains = weighing and GainsTally(weighing, len(self._names))

    def add(self, played: Played, stored_counts: Array | None = None) -> None:
        counts = stored_counts if played.dealings is None else played.dealings.counts
        if self._counts and counts is not None:
            self._counts.add(counts, played.entrant, played.win_share)
        if self._gains:
            self._gains.add(played.weighed, played.table, played.entrant)

    def measures(self) -> tuple[Measure, ...]:
        return tuple(self._counts.measures(self._names)) if self._counts else ()

    def gains(self) -> Gains | None:
        return self._gains.gains(self._names) if self._gains else None
