"""`benchmark`, and its suite `mobzoo-v0`: fixed opponents, deals and budgets, to compare papers by.

Nothing in a suite may change once it is released. A change is a new suite, with the next number.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.errors import shown, unknown, whole_number
from mobzoo.core.options import plain
from mobzoo_agents.registry import resolve
from mobzoo_training.tournaments import suite as v1
from mobzoo_training.tournaments.evaluation import Progress, one_against, play_out, warn_of_faults
from mobzoo_training.tournaments.spreading import check_workers
from mobzoo_training.tournaments.standings import Standing
from mobzoo_training.tournaments.suite import SuiteResult

SUITE, PLAYERS, SEED = "mobzoo-v0", 4, 19_200_117
YARDSTICK = "heuristic-v0"


class Match(NamedTuple):
    game: str
    against: str
    games: int


MATCHES = (
    Match("bootleggers-v0", "random-v0", 400),
    Match("bootleggers-v0", YARDSTICK, 2000),
    Match("explosiv-v0", "random-v0", 400),
    Match("explosiv-v0", YARDSTICK, 2000),
    Match("explosiv-v0", "search-v0:sims=200", 400),
    Match("gangster-v0", "random-v0", 400),
    Match("gangster-v0", YARDSTICK, 2000),
    Match("nostra_city-v0", "random-v0", 400),
    Match("nostra_city-v0", YARDSTICK, 2000),
)


@dataclass(frozen=True)
class Benchmark:
    agent: str
    results: dict[Match, Standing]
    score: float | None
    """The mean win share against the yardstick. None unless every game was played."""
    ci95: tuple[float, float] | None
    versions: dict[str, str]
    """By game, the agent without its options and with its version, such as `heuristic-v0`."""

    def to_dict(self) -> dict[str, Any]:
        matches = [{**match._asdict(), **asdict(one)} for match, one in self.results.items()]
        fixed = {"suite": SUITE, "mobzoo": version("mobzoo"), "players": PLAYERS, "seed": SEED}
        found = {"agent": self.agent, "versions": self.versions, "score": self.score}
        return fixed | found | {"ci95": self.ci95, "matches": matches}


def benchmark(
    agent: str,
    *,
    suite: str = SUITE,
    only: Sequence[str] = (),
    games: int | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Benchmark | SuiteResult:
    """Play a suite, or `only` some of its games. `{game}` in the name stands for each game's.

    In `mobzoo-v1`, `games` is the most to play in each match.
    """
    if suite == v1.SUITE:
        matches = matches_of_v1(only, games)
        entrants, versions = _entrants(suite, agent, [match.game for match in matches])
        played, standings = v1.play(entrants, matches, jobs, ray, progress)
        return SuiteResult(agent, played, versions, standings)
    if suite != SUITE:
        raise unknown("suite", suite, (SUITE, v1.SUITE))
    if games is not None:
        raise MobZooError(f"{SUITE} has one size only; {v1.SUITE} can be made smaller")
    chosen = _chosen(SUITE, [match.game for match in MATCHES], only)
    entrants, versions = _entrants(SUITE, agent, chosen)
    contests = {}
    for match in (match for match in MATCHES if match.game in chosen):
        setup = mobzoo.setup(match.game, PLAYERS)
        contests[match] = one_against(setup, entrants[match.game], match.against, match.games, SEED)
        check_workers(contests[match], jobs, ray)

    def advance(before: int, done: float) -> None:
        if progress is not None:
            progress((before + done) / len(contests))

    results = {
        match: play_out(contest, jobs, ray, partial(advance, number))[0]
        for number, (match, contest) in enumerate(contests.items())
    }
    warn_of_faults(list(results.values()))
    if len(results) < len(MATCHES):
        return Benchmark(agent, results, None, None, versions)
    counted = [one for match, one in results.items() if match.against == YARDSTICK]
    return Benchmark(agent, results, *_mean(counted), versions)


def matches_of_v1(only: Sequence[str], games: int | None) -> list[v1.Match]:
    most = v1.MOST_GAMES if games is None else games
    most = whole_number("the number of games in a match", most, 1, v1.MOST_GAMES)
    return v1.plan(_chosen(v1.SUITE, list(v1.GAMES), only), most)


def _chosen(suite: str, games: list[str], only: Sequence[str]) -> list[str]:
    only = plain(only)
    only = [only] if isinstance(only, str) else only
    names = {game: game.rpartition("-v")[0] for game in games}
    for game in only:
        if game not in names and game not in names.values():
            raise unknown(f"game of {suite}", game, names.values())
    return [game for game in names if not only or game in only or names[game] in only]


def _entrants(suite: str, agent: str, games: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """By game: the agent's name, and its version."""
    if not isinstance(agent, str):
        raise MobZooError(f"the benchmark takes an agent's name, not {shown(agent)}")
    entrants, versions = {}, {}
    for game in map(mobzoo.get_game, dict.fromkeys(games)):
        entrants[game.id] = agent.replace("{game}", game.name)
        if (named := resolve(entrants[game.id], game)).kind == "shipped" and "ms" in named.options:
            raise MobZooError(f"{suite} takes no budget in time: give {named.name} sims, not ms")
        versions[game.id] = named.name
    return entrants, versions


def _mean(standings: Sequence[Standing]) -> tuple[float, tuple[float, float]]:
    """The games are independent, so their distances to each limit add as squares."""
    count = len(standings)
    mean = sum(one.win_share for one in standings) / count
    down, up = (math.hypot(*(one.ci95[end] - one.win_share for one in standings)) for end in (0, 1))
    return mean, (mean - down / count, mean + up / count)
