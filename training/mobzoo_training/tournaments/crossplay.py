"""`cross_play`: several runs of each method against each other, with intervals over the runs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.chance import fork
from mobzoo.core.errors import LARGEST_SEED, checked_seed, shown
from mobzoo.core.records import Array
from mobzoo_training.tournaments.contest import Contest, make_contest, name_of
from mobzoo_training.tournaments.evaluation import (
    USUAL_GAMES,
    Entrant,
    Progress,
    one_against,
    play_out,
    warn_of_faults,
)
from mobzoo_training.tournaments.schedule import OneAgainstTheRest, Use
from mobzoo_training.tournaments.standings import Standing

MOST_AGENTS = 200
_RESAMPLES = 5000


@dataclass(frozen=True)
class Estimate:
    value: float
    ci95: tuple[float, float]
    """Over training runs: the percentiles of a bootstrap that redraws each method's runs."""


@dataclass(frozen=True)
class CrossPlay:
    runs: dict[str, tuple[str, ...]]
    """The names of each method's runs."""
    matrix: dict[str, dict[str, Standing]]
    """[run][run or fixed opponent]: one seat of the first, at a table of the second."""
    scores: dict[str, dict[str, Estimate]]
    """[method][method or fixed opponent]: the interquartile mean of the first's runs. A run's
    figure is its mean win share against the second's runs, leaving out itself."""
    overall: dict[str, Estimate]
    """[method]: the same, of each run's mean over those columns."""
    leads: dict[str, dict[str, Estimate]]
    """[method][method]: the first's `overall` less the second's."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def cross_play(
    game: str | Setup,
    methods: Mapping[str, Sequence[Entrant]],
    against: Sequence[Entrant] = (),
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    move_timeout: float | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> CrossPlay:
    """Each run plays `games` games at a table of each run, and of each fixed opponent in `against`.

    `methods` gives, under a name, the runs that one method made from different training seeds.
    """
    setup, seed = mobzoo.setup(game, players, **options), checked_seed(seed)
    methods, against = _in_order(methods, against)
    counts = {method: len(runs) for method, runs in methods.items()}
    entrants = [*(run for runs in methods.values() for run in runs), *against]
    # Loading them all now refuses a bad one before any game is played.
    field = make_contest(setup, entrants, OneAgainstTheRest(setup.players), games=games, seed=seed)
    names, rows = field.names, sum(counts.values())
    places = dict(zip(methods, np.split(range(rows), np.cumsum([*counts.values()])), strict=False))
    _refuse_repeats(field, places)

    matrix: dict[str, dict[str, Standing]] = {name: {} for name in names[:rows]}
    for done, (row, column) in enumerate(product(range(rows), range(len(names))), 1):
        # With deals of its own, a run's luck shows in the spread between the runs.
        deals = fork(fork(seed, Use.TEST_DEALS), row) & LARGEST_SEED
        contest = one_against(setup, entrants[row], entrants[column], games, deals, move_timeout)
        warn_of_faults(standings := play_out(contest, jobs, None, None))
        matrix[names[row]][names[column]] = standings[0]
        if progress is not None:
            progress(done / (rows * len(names)))

    shares = np.array([[one.win_share for one in row.values()] for row in matrix.values()])
    runs = {method: tuple(names[row] for row in own) for method, own in places.items()}
    return CrossPlay(runs, matrix, *estimates(shares, places, names[rows:], seed))


def estimates(
    shares: Array, places: Mapping[str, Array], fixed: Sequence[str], seed: int
) -> tuple[dict[str, dict[str, Estimate]], dict[str, Estimate], dict[str, dict[str, Estimate]]]:
    """`shares` is [runs, runs and then fixed opponents], and `places` has each method's rows.

    The strata are the methods. A run is redrawn whole, as a row and as a column: redrawing each
    cell alone would count one run as many, and make the intervals too narrow.
    """
    from scipy.stats import bootstrap, trim_mean

    shares, methods = shares.copy(), list(places)
    for own in places.values():  # for a run's games against itself, its other seeds stand in
        others = shares[np.ix_(own, own)].sum(axis=1) - shares[own, own]
        shares[own, own] = others / (len(own) - 1)

    def figures(*drawn: Array, axis: int = -1) -> Array:
        """[methods, the columns of `scores` and `overall` and those of `leads`, draws]"""
        picks = [np.atleast_2d(runs).astype(int) for runs in drawn]  # each is [draws, runs]
        draws = np.arange(len(picks[0]))[:, None]
        alone = [np.full_like(draws, column) for column in range(*shares.shape)]
        by_run = np.stack([shares[:, group].mean(axis=2) for group in (*picks, *alone)])
        by_run = np.concatenate([by_run, by_run.mean(axis=0, keepdims=True)])
        means = np.stack([trim_mean(by_run[:, own, draws], 0.25, axis=2) for own in picks])
        found = np.concatenate([means, means[:, -1:] - means[:, -1]], axis=1)
        return found if drawn[0].ndim > 1 else found[..., 0]

    strata = tuple(places.values())
    ends = bootstrap(
        strata, figures, n_resamples=_RESAMPLES, batch=250, method="percentile", rng=seed
    ).confidence_interval
    values, lows, highs = figures(*strata), ends.low.tolist(), ends.high.tolist()
    scores, overall, leads, columns = {}, {}, {}, [*methods, *fixed]
    for method, *line in zip(methods, values.tolist(), lows, highs, strict=True):
        cells = [Estimate(value, (low, high)) for value, low, high in zip(*line, strict=True)]
        scores[method] = dict(zip(columns, cells, strict=False))
        overall[method] = cells[len(columns)]
        leads[method] = dict(zip(methods, cells[len(columns) + 1 :], strict=True))
    return scores, overall, leads


def _in_order(methods: Any, against: Any) -> tuple[dict[str, list[Entrant]], list[Entrant]]:
    """Sorted by name, so that the order in which they were listed changes nothing."""
    if not (isinstance(methods, Mapping) and methods and all(isinstance(m, str) for m in methods)):
        example = '{"ppo": ["runs/a", "runs/b"]}'
        raise MobZooError(f"methods must be a dict such as {example}, not {shown(methods)}")
    if not isinstance(against, list | tuple):
        raise MobZooError(f"against must be a list of agents, not {shown(against)}")
    for method, runs in methods.items():
        if not isinstance(runs, list | tuple) or len(runs) < 2:
            raise MobZooError(
                f"the method {shown(method)} needs a list of at least 2 runs; "
                "an agent that has no training seeds goes in against"
            )
        if method in map(name_of, against):
            raise MobZooError(f"{shown(method)} names both a method and a fixed opponent")
    if sum(map(len, methods.values())) + len(against) > MOST_AGENTS:
        raise MobZooError(f"cross-play takes at most {MOST_AGENTS} runs and opponents")
    ordered = {method: sorted(methods[method], key=name_of) for method in sorted(methods)}
    return ordered, sorted(against, key=name_of)


def _refuse_repeats(field: Contest, places: Mapping[str, Array]) -> None:
    """One run counted twice would feign agreement between seeds."""
    for method, own in places.items():
        seen: dict[object, str] = {}
        for row in own:
            same = field.fingerprints[row] or id(field.entrants[row])
            if (first := seen.setdefault(same, field.names[row])) != field.names[row]:
                raise MobZooError(f"in {method}, {first} and {field.names[row]} are one agent")
