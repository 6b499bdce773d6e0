"""`ablate`: what talk is worth to an agent, from the same deals played with and without it."""

from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.negotiation.options import rules_of_promises
from mobzoo.core.records import Array
from mobzoo_training.deals import has_deals
from mobzoo_training.intervals import interval, mean_interval
from mobzoo_training.tournaments.contest import Contest
from mobzoo_training.tournaments.evaluation import (
    USUAL_GAMES,
    Entrant,
    Progress,
    one_against,
    warn_of_faults,
)
from mobzoo_training.tournaments.spreading import play_all
from mobzoo_training.tournaments.standings import Standing, Tallies

TALK, MUTED, OFF = "talk", "muted", "off"


@dataclass(frozen=True)
class Condition:
    """How the agent's seat fared. The changes are from `talk`, paired by deal."""

    name: str
    win_share: float
    ci95: tuple[float, float]
    mean_score: float
    win_change: float | None
    win_change_ci95: tuple[float, float] | None
    score_change: float | None
    score_change_ci95: tuple[float, float] | None


@dataclass(frozen=True)
class Ablation:
    talk: Condition
    muted: Condition
    """The agent's seat is barred from deals, and the others talk."""
    off: Condition
    """No sit-down is held."""
    games: int
    """In each condition."""
    deals: int
    totals: tuple[Standing, Standing]
    """The agent and its opponents over all three conditions, for their faults and counters."""


def ablate(
    game: str | Setup,
    agent: Entrant,
    against: Entrant | None = None,
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    move_timeout: float | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Ablation:
    """`agent` plays every seat of every deal, at a table of `against` or else of itself."""
    setup = mobzoo.setup(game, players, **options)
    _check(setup)
    rivals, seats = agent if against is None else against, range(setup.players)

    def contest_for(rotation: int | None = None, **changes: Any) -> Contest:
        changed = mobzoo.setup(**setup.to_dict() | changes)
        contest = one_against(changed, agent, rivals, games, seed, move_timeout)
        if rotation is None:
            return contest
        return replace(
            contest, rotation=rotation, tables_at_once=contest.tables_at_once * len(seats)
        )

    first = contest_for()
    tallies, done = Tallies(first), 0
    sums: dict[str, Array] = {}

    def play(name: str, contest: Contest) -> None:
        nonlocal done
        parts = []
        with closing(play_all(contest, jobs)) as batches:
            for played in batches:
                tallies.add(played)
                mine = played.entrant == 0
                results = np.stack([played.win_share, played.score]).astype(np.float64)
                parts.append((results * mine).sum(axis=(2, 3)))
                done += played.truncated.size
                if progress is not None:
                    progress(done / (3 * first.games))
        sums[name] = sums.get(name, 0) + np.concatenate(parts, axis=1)

    play(TALK, first)
    for seat in seats:  # rotation n puts the agent in seat n
        play(MUTED, contest_for(seat, muted=[seat]))
    switch = "negotiation" in setup.game.options.model_fields
    # Rules of promises are refused with no sit-downs, and barring all comes to the same.
    switch &= not rules_of_promises(setup.options)
    play(OFF, contest_for(negotiation="off") if switch else contest_for(muted=list(seats)))
    own, others = tallies.standings()
    warn_of_faults([own, others])
    talk, muted, off = (_condition(name, sums, len(seats)) for name in (TALK, MUTED, OFF))
    return Ablation(talk, muted, off, first.games, first.tables, (own, others))


def _check(setup: Setup) -> None:
    if not has_deals(setup):
        raise MobZooError(f"{setup.game.id} has no talk to take away")
    options = setup.options.model_dump()
    if options.get("muted") or options.get("negotiation") == "off":
        raise MobZooError("ablate sets muted and negotiation=off itself, so leave them out")


def _condition(name: str, sums: dict[str, Array], players: int) -> Condition:
    """`sums` holds, for each condition, the agent's wins and scores in each deal: [2, deals]."""
    wins, scores = sums[name]
    once = np.ones(len(wins))

    def change(differences: Array) -> tuple[float | None, tuple[float, float] | None]:
        if name == TALK:
            return None, None
        return float(differences.mean()) / players, mean_interval(players * once, differences, once)

    win_change, score_change = map(change, sums[name] - sums[TALK])
    return Condition(
        name,
        float(wins.mean()) / players,
        interval(players * once, wins, once),
        float(scores.mean()) / players,
        *win_change,
        *score_change,
    )
