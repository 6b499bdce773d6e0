"""`evaluate` and `tournament`: how often agents win, and how sure that is."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, Setup
from mobzoo.core.chance import fork
from mobzoo.core.errors import checked_seed, whole_number
from mobzoo_agents import Agent
from mobzoo_training.matches import play_tables
from mobzoo_training.results import Results
from mobzoo_training.schedule import OneAgainstTheRest, RoundRobin, Schedule, Use
from mobzoo_training.standings import Standing, Tally

USUAL_GAMES = 2000
MOST_GAMES = 10**9
MOST_ENTRANTS = 1000

Entrant = str | os.PathLike[str] | Agent
Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1."""


def evaluate(
    game: str | Setup,
    agent: Entrant,
    against: Entrant,
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    **options: Any,
) -> Standing:
    """One seat of `agent` at a table of `against`. `games` is rounded up to whole deals."""
    setup = mobzoo.setup(game, players, **options)
    schedule = OneAgainstTheRest(setup.players)
    return _contest(setup, [agent, against], schedule, games, seed, None, progress)[0]


def tournament(
    game: str | Setup,
    agents: Sequence[Entrant],
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> list[Standing]:
    """The agents ranked by win share. `games` is rounded up until all have played equally many."""
    setup = mobzoo.setup(game, players, **options)
    if isinstance(agents, str) or not 2 <= len(agents) <= MOST_ENTRANTS:
        raise MobZooError(f"a tournament needs a list of 2 to {MOST_ENTRANTS} agents")
    schedule = RoundRobin(len(agents), setup.players, checked_seed(seed))
    # Sorted, so that the order in which they were listed changes nothing.
    entrants = sorted(agents, key=_name)
    return _ranked(_contest(setup, entrants, schedule, games, seed, out, progress))


def _contest(
    setup: Setup,
    entrants: Sequence[Entrant],
    schedule: Schedule,
    games: int,
    seed: int,
    out: str | os.PathLike[str] | None,
    progress: Progress | None,
) -> list[Standing]:
    games, seed = whole_number("the number of games", games, 1, MOST_GAMES), checked_seed(seed)
    tables = -(-games // (schedule.cycle * setup.players)) * schedule.cycle
    dice = fork(seed, Use.TEST_AGENTS)
    agents = [
        entrant if isinstance(entrant, Agent) else mobzoo_agents.load(entrant, setup, seed=dice)
        for entrant in entrants
    ]
    names = _distinct([_name(entrant) for entrant in entrants])
    results = None if out is None else Results(out, setup, names, seed, tables * setup.players)
    tallies = [Tally(entrant, setup.players) for entrant in range(len(agents))]
    for played in play_tables(setup, agents, schedule, seed, range(tables)):
        for tally in tallies:
            tally.add(played)
        if results is not None:
            results.add(played)
        if progress is not None:
            progress((int(played.table[-1]) + 1) / tables)
    standings = [tally.standing(name) for tally, name in zip(tallies, names, strict=True)]
    if results is not None:
        results.finish(_ranked(standings))
    return standings


def _ranked(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda standing: (-standing.win_share, -standing.mean_score))


def _name(entrant: Entrant) -> str:
    return os.fspath(entrant) if isinstance(entrant, str | os.PathLike) else type(entrant).__name__


def _distinct(names: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
