"""`evaluate` and `tournament`: how often agents win, and how sure that is."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import closing, nullcontext
from typing import Any

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.errors import checked_seed
from mobzoo.core.options import plain
from mobzoo_training.tournaments.contest import MOST_ENTRANTS, Contest, make_contest, name_of
from mobzoo_training.tournaments.contest import MOST_GAMES as MOST_GAMES
from mobzoo_training.tournaments.contest import Entrant as Entrant
from mobzoo_training.tournaments.dealings import DealBook, with_weighing
from mobzoo_training.tournaments.findings import StandingWithDeals
from mobzoo_training.tournaments.matches import Played
from mobzoo_training.tournaments.report import Report, Scorer
from mobzoo_training.tournaments.results import begun_in, opened
from mobzoo_training.tournaments.schedule import OneAgainstTheRest, RoundRobin
from mobzoo_training.tournaments.spreading import check_workers, play_all
from mobzoo_training.tournaments.standings import Standing, Tallies

USUAL_GAMES = 2000

Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1."""


class FaultWarning(UserWarning):
    """Random moves were played for an agent, so its figures aren't wholly its own."""


def evaluate(
    game: str | Setup,
    agent: Entrant,
    against: Entrant,
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    deals: bool = False,
    weigh: int | None = None,
    playouts: int | None = None,
    assume: str | os.PathLike[str] | None = None,
    move_timeout: float | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Standing:
    """One seat of `agent` at a table of `against`. `games` is rounded up to whole deals.

    With `deals`, the standing also has a tournament's `measures` and `worth`, for both agents.
    """
    setup = mobzoo.setup(game, players, **options)
    contest = one_against(setup, agent, against, games, seed, move_timeout, deals)
    standings = play_out(with_weighing(contest, weigh, playouts, assume), jobs, ray, progress)
    warn_of_faults(standings)
    return standings[0]


def tournament(
    game: str | Setup,
    agents: Sequence[Entrant],
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    deals: bool = False,
    weigh: int | None = None,
    playouts: int | None = None,
    assume: str | os.PathLike[str] | None = None,
    replays: bool = False,
    move_timeout: float | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """The agents ranked by rating. `games` is rounded up until all have played equally many.

    With `out`, games are stored as they end, and the same call finishes an interrupted run.
    With `deals`, bargains from `weigh` of the games are played out `playouts` times each way, by
    the agent `assume` or by each seat's "own".
    """
    setup = mobzoo.setup(game, players, **options)
    agents = plain(agents)
    if (
        isinstance(agents, str)
        or not isinstance(agents, Sized)
        or not 2 <= len(agents) <= MOST_ENTRANTS
    ):
        raise MobZooError(f"a tournament needs a list of 2 to {MOST_ENTRANTS} agents")
    if replays and out is None:
        raise MobZooError("replays are stored with the results, so give a folder as out")
    begun = {} if out is None else begun_in(out)
    contest = make_contest(
        setup,
        sorted(agents, key=name_of),  # so that the order in which they were listed changes nothing
        RoundRobin(len(agents), setup.players, checked_seed(seed)),
        games=games,
        seed=seed,
        move_timeout=move_timeout,
        deals=deals,
        replays=replays,
        versions=begun.get("versions"),
    )
    contest = with_weighing(contest, weigh, playouts, assume, begun)
    check_workers(contest, jobs, ray)
    scorer = Scorer(contest)
    with nullcontext() if out is None else opened(out, contest) as results:
        for played, deal_counts in results.earlier() if results else ():
            scorer.add(played, deal_counts)
        with closing(play_all(contest, jobs, ray, results.tables if results else 0)) as batches:
            for played in _announced(batches, contest, progress):
                if results:
                    results.add(played)
                scorer.add(played)
        report = scorer.report(results.plan if results else contest.to_dict())
        if results:
            results.finish(report)
    warn_of_faults(report)
    return report


def one_against(
    setup: Setup,
    agent: Entrant,
    against: Entrant,
    games: int,
    seed: int,
    move_timeout: float | None = None,
    deals: bool = False,
) -> Contest:
    schedule = OneAgainstTheRest(setup.players)
    return make_contest(
        setup,
        [agent, against],
        schedule,
        games=games,
        seed=seed,
        move_timeout=move_timeout,
        deals=deals,
    )


def play_out(
    contest: Contest, jobs: int | None, ray: str | None, progress: Progress | None
) -> list[Standing]:
    """The entrants' standings, unrated and in the contest's order."""
    tallies, book = Tallies(contest), DealBook(contest)
    with closing(play_all(contest, jobs, ray)) as batches:
        for played in _announced(batches, contest, progress):
            tallies.add(played)
            book.add(played)
    first, *others = tallies.standings()
    if contest.deals:
        first = StandingWithDeals(**vars(first), measures=book.measures(), worth=book.gains())
    return [first, *others]


def warn_of_faults(standings: Sequence[Standing]) -> None:
    for one in standings:
        if count := one.errors + one.illegal_moves + one.timeouts:
            message = f"{one.agent!r} had {count:,} moves replaced; first in {one.first_fault!r}"
            warnings.warn(message, FaultWarning, stacklevel=3)


def _announced(
    batches: Iterator[Played], contest: Contest, progress: Progress | None
) -> Iterator[Played]:
    for played in batches:
        yield played
        if progress is not None:
            progress((int(played.table[-1]) + 1) / contest.tables)
