"""`compare`: the same deals under different options of the game, with paired intervals."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.errors import shown
from mobzoo.core.options import plain
from mobzoo.core.records import Array
from mobzoo_training.deals import has_deals
from mobzoo_training.deals.reading import measured
from mobzoo_training.intervals import interval, mean_interval
from mobzoo_training.tournaments.evaluation import (
    USUAL_GAMES,
    Entrant,
    Progress,
    one_against,
    warn_of_faults,
)
from mobzoo_training.tournaments.matches import Played
from mobzoo_training.tournaments.spreading import play_all
from mobzoo_training.tournaments.standings import Standing, Tallies

FIGURES = ("win_share", "total_score", "bargains", "promises_kept")
SHARES = ("win_share", "promises_kept")


@dataclass(frozen=True)
class Figure:
    """The change is from the first variant, paired by deal. What never arose is None."""

    value: float | None = None
    ci95: tuple[float, float] | None = None
    change: float | None = None
    change_ci95: tuple[float, float] | None = None


@dataclass(frozen=True)
class Variant:
    changes: dict[str, Any]
    """The options that differ from the first variant's."""
    win_share: Figure
    """Of the agent's seat."""
    total_score: Figure
    """Of all the seats, a game."""
    bargains: Figure
    """Offers accepted at the table, a game."""
    promises_kept: Figure
    """The share of all the table's promises, void ones aside."""


@dataclass(frozen=True)
class Comparison:
    variants: tuple[Variant, ...]
    """The game as it was given, and then with each of the changes."""
    games: int
    """Of each variant."""
    deals: int
    totals: tuple[Standing, Standing]
    """The agent and its opponents over all variants, for their faults and counters."""


def compare(
    game: str | Setup,
    agent: Entrant,
    changes: Sequence[Mapping[str, Any]],
    against: Entrant | None = None,
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    move_timeout: float | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """`agent` plays every seat of every deal, at a table of `against` or else of itself: once with
    `options`, and once more with each of `changes` made to them."""
    usual = mobzoo.setup(game, players, **options)
    setups = [usual, *(_changed(usual, change) for change in _checked(changes))]
    rivals = agent if against is None else against
    contests = [
        one_against(setup, agent, rivals, games, seed, move_timeout, has_deals(setup))
        for setup in setups
    ]
    tallies, done, sums = Tallies(contests[0]), 0, []
    for contest in contests:
        parts = []
        with closing(play_all(contest, jobs)) as batches:
            for played in batches:
                tallies.add(played)
                parts.append(_sums(played))
                done += played.truncated.size
                if progress is not None:
                    progress(done / (len(contests) * contest.games))
        sums.append(np.concatenate(parts, axis=-1))
    own, others = tallies.standings()
    warn_of_faults([own, others])
    variants = [
        Variant(
            plain(change),
            *(
                _figure(name, found[at], None if found is sums[0] else sums[0][at])
                for at, name in enumerate(FIGURES)
            ),
        )
        for change, found in zip([{}, *changes], sums, strict=True)
    ]
    return Comparison(tuple(variants), contests[0].games, contests[0].tables, (own, others))


def _checked(changes: Any) -> Sequence[Mapping[str, Any]]:
    listed = isinstance(changes, list | tuple) and changes
    if not listed or not all(isinstance(change, Mapping) for change in changes):
        example = '[{"fine": 5}]'
        raise MobZooError(f"changes must be a list such as {example}, not {shown(changes)}")
    return list(changes)


def _changed(usual: Setup, change: Mapping[str, Any]) -> Setup:
    if "players" in change or "game" in change:
        raise MobZooError("the game and its players can't be compared, as their deals would differ")
    kept = {key: value for key, value in usual.to_dict().items() if key != "game"}
    return Setup.create(usual.game, **kept | dict(change))


def _sums(played: Played) -> Array:
    """[figures, 2, tables]: each figure's part and whole in each deal."""
    tables, rotations, _ = played.entrant.shape
    sums = np.zeros((len(FIGURES), 2, tables))
    sums[:2, 1] = rotations
    sums[0, 0] = (played.win_share * (played.entrant == 0)).sum(axis=(1, 2))
    sums[1, 0] = played.score.sum(axis=(1, 2))
    if played.dealings is not None:
        names = [ratio.name for ratio in measured(played.dealings.setup)]
        counts = played.dealings.counts.reshape(tables, -1, len(names), 2).sum(axis=1)
        sums[2, 0], sums[2, 1] = counts[:, names.index("deals"), 0] / 2, rotations  # two parties
        sums[3] = counts[:, names.index("kept")].T
    return sums


def _figure(name: str, sums: Array, first: Array | None) -> Figure:
    parts, wholes = sums
    if not wholes.any():
        return Figure()
    value, once, arose = float(parts.sum() / wholes.sum()), np.ones(len(parts)), wholes > 0
    ci95 = (interval if name in SHARES else mean_interval)(wholes[arose], parts[arose], once[arose])
    if first is None or not first[1].any():
        return Figure(value, ci95)
    differences = _by_deal(sums) - _by_deal(first)
    return Figure(value, ci95, float(differences.mean()), mean_interval(once, differences, once))


def _by_deal(sums: Array) -> Array:
    """Numbers whose mean is the ratio of the sums, and whose spread gives its error: the delta
    method. Where every deal has the same whole, they are just each deal's own ratio."""
    parts, wholes = sums
    ratio = parts.sum() / wholes.sum()
    return ratio + (parts - ratio * wholes) / wholes.mean()
