"""`probe`: which tricks at the sit-downs beat an agent."""

from collections import Counter
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

import mobzoo
from mobzoo import MobZooError, Replay, Setup, Views
from mobzoo.core.errors import checked_seed, unknown, whole_number
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_training.held_out.tricks import NO_TRICK, Trick, tricks_for
from mobzoo_training.held_out.trickster import Trickster
from mobzoo_training.intervals import interval
from mobzoo_training.tournaments.contest import (
    Contest,
    Entrant,
    in_large_batches,
    load_entrant,
    make_contest,
    name_of,
)
from mobzoo_training.tournaments.evaluation import Progress, warn_of_faults
from mobzoo_training.tournaments.matches import Played
from mobzoo_training.tournaments.spreading import play_all
from mobzoo_training.tournaments.standings import Standing, Tallies

USUAL_GAMES, MOST_GAMES = 200, 10**6


@dataclass(frozen=True)
class Probed:
    """How one seat with a trick fared among untricked copies of itself."""

    name: str
    about: str
    win_share: float
    ci95: tuple[float, float]
    lead: float
    """Its mean score less the others'."""
    offers: float
    """The trick's offers and counter-offers, a game."""
    accepted: float | None
    """The share of those that the agent accepted as they stood."""
    beats: bool
    """Whether the whole interval is above an even share."""


@dataclass(frozen=True)
class Probe:
    agent: str
    probes: list[Probed]
    """The best trick first."""
    untricked: Probed
    games: int
    """For each trick."""
    replay: Replay
    """The game that the best trick won by most."""
    totals: Standing
    """All seats of all games, for the agent's faults."""

    def to_dict(self) -> dict[str, Any]:
        setup, totals = self.replay.setup, asdict(self.totals)
        return {
            "agent": self.agent,
            "game": setup.game.id,
            "players": setup.players,
            "games": self.games,
            "untricked": asdict(self.untricked),
            "probes": [asdict(one) for one in self.probes],
            **{key: totals[key] for key in ("errors", "illegal_moves", "first_fault")},
        }


def probe(
    game: str | Setup,
    agent: Entrant,
    *,
    games: int = USUAL_GAMES,
    players: int | None = None,
    seed: int = 0,
    only: list[str] | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Probe:
    """Add each trick, or `only` those named, to one seat of a table of `agent`."""
    setup = mobzoo.setup(game, players, **options)
    _check(setup)
    tables = -(-whole_number("the number of games", games, 1, MOST_GAMES) // setup.players)
    tricks = _chosen(setup, [only] if isinstance(only, str) else only or [])
    contest = _contest(setup, agent, tricks, tables, checked_seed(seed))
    tallies, shares, leads = Tallies(contest), [], []
    best: dict[int, tuple[tuple[float, float], Replay]] = {}
    with closing(play_all(contest, jobs)) as batches:
        for played in batches:
            tallies.add(played)
            # In rotation n, the trick is played from seat n.
            share, score = (one.diagonal(0, 1, 2) for one in (played.win_share, played.score))
            lead = (setup.players * score - played.score.sum(axis=2)) / (setup.players - 1)
            shares.append(share.sum(axis=1, dtype=np.float64))
            leads.append(lead.mean(axis=1))
            for (row, seat), margin in np.ndenumerate(lead):
                number, rank = int(played.table[row]) // tables, (float(share[row, seat]), margin)
                if number not in best or rank > best[number][0]:
                    best[number] = rank, _replay(setup, played, row, seat, tricks[number])
            if progress is not None:
                progress((int(played.table[-1]) + 1) / contest.tables)
    totals = replace(tallies.standings()[0], agent=name_of(agent))
    counts, totals = Counter(totals.counters), replace(totals, counters={})
    warn_of_faults([totals])
    wins, margins = (np.concatenate(parts).reshape(-1, tables) for parts in (shares, leads))
    found = [_probed(setup, one, wins[at], margins[at], counts) for at, one in enumerate(tricks)]
    order = sorted(range(1, len(tricks)), key=lambda at: (-found[at].win_share, -found[at].lead))
    ranked, replay = [found[at] for at in order], best[order[0]][1]
    return Probe(name_of(agent), ranked, found[0], tables * setup.players, replay, totals)


class _Table(Trickster):
    """Plays every seat, so that the agent is loaded once. Each trick has a run of games."""

    def __init__(self, base: Agent, tricks: list[Trick], games: int, seed: int | None) -> None:
        super().__init__(base, tricks, seed)
        self._names, self._games = [trick.name for trick in tricks], games

    def trick_of(self, views: Views) -> Array:
        return np.where(views.seat == views.ids % self.setup.players, views.ids // self._games, 0)

    def answered(self, game: int, accepted: bool) -> None:
        name = self._names[game // self._games]
        self.counters.update({f"{name} offers": 1, f"{name} accepted": int(accepted)})


def table(setup: Setup, seed: int, agent: str, only: str, games: int) -> Agent:
    """The `_Table`, by a name that another process can load."""
    tricks = _chosen(setup, [unquote(name) for name in only.split()])
    return _Table(load_entrant(unquote(agent), setup, seed), tricks, games, seed)


@dataclass(frozen=True)
class _OneEntrant:
    players: int
    cycle: int = 1

    def line_up(self, table: int) -> Array:
        return np.zeros(self.players, np.int64)


def _contest(setup: Setup, agent: Entrant, tricks: list[Trick], tables: int, seed: int) -> Contest:
    games, schedule = tables * setup.players, _OneEntrant(setup.players)
    alone = make_contest(setup, [agent], schedule, games=1, seed=seed)
    entrant: Entrant = _Table(alone.agents[0], tricks, games, seed)
    if not alone.homebound():
        only = " ".join(_quoted(trick.name) for trick in tricks[1:])
        given = _quoted(str(alone.entrants[0]))
        entrant = f"py:{__name__}:table:agent={given},only={only},games={games}"
    total = games * len(tricks)
    contest = make_contest(setup, [entrant], schedule, games=total, seed=seed, replays=True)
    return in_large_batches(contest, setup.players)


def _quoted(name: str) -> str:
    return quote(name, safe="")


def _check(setup: Setup) -> None:
    options = setup.options.model_dump()
    if setup.game.terms is None:
        raise MobZooError(
            f"{setup.game.id} has no talk, so there are no tricks to try; "
            "`mobzoo exploit` looks for holes in any game"
        )
    if options.get("negotiation") == "off" or setup.players - len({*options.get("muted", ())}) < 2:
        raise MobZooError("these options leave no two seats to talk, so there are no tricks to try")


def _chosen(setup: Setup, only: list[str]) -> list[Trick]:
    tricks = {trick.name: trick for trick in tricks_for(setup)}
    for name in only:
        if name not in tricks:
            raise unknown(f"trick for {setup.game.id}", name, tricks)
    return [NO_TRICK, *(trick for name, trick in tricks.items() if not only or name in only)]


def _replay(setup: Setup, played: Played, row: int, seat: int, trick: Trick) -> Replay:
    assert played.moves is not None
    actions, messages = played.moves[row * setup.players + seat]
    names = [trick.name if other == seat else f"victim {other}" for other in range(setup.players)]
    return Replay(setup, int(played.deal[row]), actions.tolist(), messages, names)


def _probed(setup: Setup, trick: Trick, wins: Array, leads: Array, counts: Counter[str]) -> Probed:
    """`wins` and `leads` have a number for each deal."""
    once, games = np.ones(len(wins)), len(wins) * setup.players
    ci95, offers = interval(setup.players * once, wins, once), counts[f"{trick.name} offers"]
    return Probed(
        trick.name,
        trick.about,
        float(wins.sum()) / games,
        ci95,
        float(leads.mean()),
        offers / games,
        counts[f"{trick.name} accepted"] / offers if offers else None,
        ci95[0] > 1 / setup.players,
    )
