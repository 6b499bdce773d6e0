"""`mobzoo-v1`: an agent among several frozen populations, as their guest and as their host.

Nothing in a suite may change once it is released. A change is a new suite, with the next number.
"""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

import mobzoo
from mobzoo.core.chance import fork
from mobzoo.core.records import Array
from mobzoo_training.held_out import populations
from mobzoo_training.intervals import interval
from mobzoo_training.tournaments.contest import Contest, in_large_batches, make_contest
from mobzoo_training.tournaments.evaluation import Progress, warn_of_faults
from mobzoo_training.tournaments.spreading import check_workers, play_all
from mobzoo_training.tournaments.standings import Standing, Tallies

SUITE, PLAYERS, SEED = "mobzoo-v1", 4, 19_331_205
SEATS = {"guest": 1, "host": PLAYERS - 1}
"""How many the agent holds in each role."""
MOST_GAMES, QUICK_GAMES, _SEARCH_GAMES = 256, 1, 64


class Field(NamedTuple):
    sims: int
    """Of `search-v1`: a quarter of its default."""
    turns: int
    """Of one seat in a game of four `heuristic`, with a whole offer as one turn."""


GAMES = {
    "bootleggers-v1": Field(24, 142),
    "explosiv-v0": Field(200, 24),
    "gangster-v0": Field(24, 64),
    "nostra_city-v1": Field(16, 140),
}


class Population(NamedTuple):
    name: str
    title: str
    held_out: bool
    """No shipped training setting seats, imitates or simulates its code or weights."""
    needs_talk: bool = False


SEARCH = Population("search", "search-v1", held_out=False)
POPULATIONS = (
    Population("honest", "honest dealers", True, needs_talk=True),
    Population("swindlers", "swindlers", True, needs_talk=True),
    Population("grudges", "grudge-holders", True, needs_talk=True),
    Population("loners", "loners", True, needs_talk=True),
    Population("pupils", "pupils", True),
    Population("strays", "strays", True),
    SEARCH,
)


@dataclass(frozen=True)
class Match:
    game: str
    population: str
    role: str
    games: int
    wins: float = 0.0
    """Of all the agent's seats together."""


@dataclass(frozen=True)
class Score:
    """A share of the wins. Par is 25% as a guest, 75% as a host, and 50% for both."""

    score: float
    ci95: tuple[float, float]
    games: int


@dataclass(frozen=True)
class SuiteResult:
    agent: str
    matches: list[Match]
    versions: dict[str, str]
    """By game, the agent without its options and with its version."""
    standings: Sequence[Standing] = ()
    """The agent's, one for each contest, for their faults and counters."""

    def score_of(
        self, population: str | None = None, game: str | None = None, role: str | None = None
    ) -> Score | None:
        """Populations count alike, and so do the games and roles within each. None if unplayed."""
        chosen = [
            one
            for one in self.matches
            if population in (None, one.population)
            and game in (None, one.game)
            and role in (None, one.role)
        ]
        return _mean(chosen) if chosen else None

    @property
    def populations(self) -> dict[str, Score]:
        found = {one.name: self.score_of(one.name) for one in POPULATIONS}
        return {name: score for name, score in found.items() if score is not None}

    @property
    def mean(self) -> Score:
        return _mean(self.matches)

    @property
    def worst(self) -> tuple[str, Score]:
        """Each limit is the least of the populations', as another might truly be the worst."""
        scores = self.populations
        name = min(scores, key=lambda one: scores[one].score)
        low, high = (min(one.ci95[end] for one in scores.values()) for end in (0, 1))
        return name, replace(scores[name], ci95=(low, high))

    @property
    def whole(self) -> bool:
        """Whether every game of the suite was played, at full size."""
        return [replace(one, wins=0.0) for one in self.matches] == plan(GAMES, MOST_GAMES)

    def to_dict(self) -> dict[str, Any]:
        held_out, (worst, lowest) = {one.name: one.held_out for one in POPULATIONS}, self.worst
        return {
            "suite": SUITE,
            "mobzoo": version("mobzoo"),
            "players": PLAYERS,
            "seed": SEED,
            "agent": self.agent,
            "versions": self.versions,
            "whole": self.whole,
            **asdict(self.mean),
            "worst": {"population": worst, **asdict(lowest)},
            "populations": [
                {"name": name, "held_out": held_out[name], **asdict(score)}
                for name, score in self.populations.items()
            ],
            "matches": [asdict(one) | asdict(_mean([one])) for one in self.matches],
            "standings": [asdict(one) for one in self.standings],
        }


def plan(games: Sequence[str] | dict[str, Field], most: int) -> list[Match]:
    """The matches of these games, with up to `most` games in each."""
    return [
        Match(game, one.name, role, min(most, _SEARCH_GAMES if one is SEARCH else MOST_GAMES))
        for game in games
        for one in POPULATIONS
        if mobzoo.get_game(game).terms or not one.needs_talk
        for role in SEATS
    ]


def turns_in(matches: Sequence[Match]) -> int:
    """About how often the agent is asked to move, which for a language model is a request."""
    return sum(one.games * SEATS[one.role] * GAMES[one.game].turns for one in matches)


def play(
    entrants: dict[str, str],
    matches: Sequence[Match],
    jobs: int | None,
    ray: str | None,
    progress: Progress | None,
) -> tuple[list[Match], list[Standing]]:
    """The matches with their wins. `entrants` names the agent for each game."""
    # Search plays small batches, which would slow the networks down if they shared a contest.
    groups: dict[tuple[str, bool], list[Match]] = {}
    for match in matches:
        groups.setdefault((match.game, match.population == SEARCH.name), []).append(match)
    contests = [_contest(entrants[game], group) for (game, _), group in groups.items()]
    for contest in contests:
        check_workers(contest, jobs, ray)
    results, standings, done = [], [], 0
    for group, contest in zip(groups.values(), contests, strict=True):
        tallies, shares = Tallies(contest), []
        with closing(play_all(contest, jobs, ray)) as batches:
            for played in batches:
                tallies.add(played)
                shares += (played.win_share * (played.entrant == 0)).sum(axis=(1, 2)).tolist()
                done += len(played.table)
                if progress is not None:
                    progress(done / sum(one.games for one in matches))
        own, *others = tallies.standings()
        if fault := next((one.first_fault for one in others if one.first_fault), None):
            raise RuntimeError(f"a population of {SUITE} failed in {fault}")
        standings.append(replace(own, agent=_label(group)))
        for match, end in zip(group, accumulate(one.games for one in group), strict=True):
            results.append(replace(match, wins=round(sum(shares[end - match.games : end]), 4)))
    warn_of_faults(standings)
    return results, standings


def member(population: str, game: str) -> str:
    """The name of a population's agent, for `mobzoo eval` and the like."""
    if population == SEARCH.name:
        return f"search-v1:sims={GAMES[game].sims}"
    return f"py:{populations.__name__}:member:of={population}"


@dataclass(frozen=True)
class _Visits:
    """The matches one after another, a game a table. The odd one out moves round the seats."""

    ends: tuple[int, ...]
    """For each match, the table after its last. Each population has a guest's and then a host's."""
    cycle: int = 1

    def line_up(self, table: int) -> Array:
        place, hosts = divmod(bisect_right(self.ends, table), len(SEATS))
        alone = np.arange(PLAYERS) == (table + place) % PLAYERS
        return np.where(alone != bool(hosts), 0, 1 + place)


def _contest(agent: str, matches: list[Match]) -> Contest:
    game, first = matches[0].game, matches[0].population
    rivals = [member(one.population, game) for one in matches[:: len(SEATS)]]
    schedule = _Visits(tuple(accumulate(one.games for one in matches)))
    seed = fork(fork(SEED, list(GAMES).index(game)), first == SEARCH.name)
    contest = make_contest(
        mobzoo.setup(game, PLAYERS), [agent, *rivals], schedule, games=1, seed=seed
    )
    return in_large_batches(replace(contest, tables=schedule.ends[-1], rotation=0), 1)


def _label(matches: list[Match]) -> str:
    searches = matches[0].population == SEARCH.name
    return f"{matches[0].game} with {SEARCH.title if searches else 'the others'}"


def _mean(matches: Sequence[Match]) -> Score:
    """Wilson's interval, for as many games of equal weight as would give the same variance.

    That takes every match to have the mean's chance, which errs on the wide side.
    """
    names = [one.population for one in matches]
    weights = np.array([1 / (names.count(name) * len({*names})) for name in names])
    games, wins = np.array([(one.games, one.wins) for one in matches]).T
    share, size = min(float(weights @ (wins / games)), 1.0), 1 / float(weights**2 @ (1 / games))
    ci95 = interval(np.ones(1), np.array([share]), np.array([int(size + 1e-9)]))
    return Score(share, ci95, int(games.sum()))
