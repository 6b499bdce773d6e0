"""`mobzoo-v0`: fixed opponents, deals and budgets, for figures that two papers can compare.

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
from mobzoo.core.errors import shown, unknown
from mobzoo.core.options import plain
from mobzoo_agents.registry import resolve
from mobzoo_training.tournaments.evaluation import Progress, one_against, play_out, warn_of_faults
from mobzoo_training.tournaments.spreading import check_workers
from mobzoo_training.tournaments.standings import Standing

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
    only: Sequence[str] = (),
    jobs: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Play the suite, or `only` some of its games. `{game}` in the name stands for each game's."""
    if not isinstance(agent, str):
        raise MobZooError(f"the benchmark takes an agent's name, not {shown(agent)}")
    contests, versions, only = {}, {}, plain(only)
    for match in _chosen([only] if isinstance(only, str) else only):
        setup = mobzoo.setup(match.game, PLAYERS)
        name = agent.replace("{game}", setup.game.name)
        if (named := resolve(name, setup.game)).kind == "shipped" and "ms" in named.options:
            raise MobZooError(f"{SUITE} takes no budget in time: give {named.name} sims, not ms")
        contests[match] = one_against(setup, name, match.against, match.games, SEED)
        versions[match.game] = named.name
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


def _chosen(only: Sequence[str]) -> list[Match]:
    names = {match.game: match.game.rpartition("-v")[0] for match in MATCHES}
    for game in only:
        if game not in names and game not in names.values():
            raise unknown(f"game of {SUITE}", game, names.values())
    return [one for one in MATCHES if not only or one.game in only or names[one.game] in only]


def _mean(standings: Sequence[Standing]) -> tuple[float, tuple[float, float]]:
    """The games are independent, so their distances to each limit add as squares."""
    count = len(standings)
    mean = sum(one.win_share for one in standings) / count
    down, up = (math.hypot(*(one.ci95[end] - one.win_share for one in standings)) for end in (0, 1))
    return mean, (mean - down / count, mean + up / count)
