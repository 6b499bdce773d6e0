"""The `search` agent."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from time import perf_counter
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from mobzoo import Game, MobZooError, Setup, Views
from mobzoo.core.batch import cores
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent
from mobzoo_agents.heuristic import heuristic_of, heuristic_versions
from mobzoo_agents.search.plans import END, LONGEST_PLAN, RANDOM
from mobzoo_agents.search.race import Budget, Race
from mobzoo_agents.search.simulation import PROPOSE, outlook_of, simulator
from mobzoo_agents.search.tree import Tree

MOST_SIMS = 10**7
Sims = Annotated[int, Field(ge=1, le=MOST_SIMS)]
Milliseconds = Annotated[float, Field(gt=0, le=600_000)]
Threads = Annotated[int, Field(ge=1, le=1024)]

_CAUTION = 0.7  # standard errors by which a plan must beat the move that needs no search
_MOST_OFFERS = 64
_SIMS_A_MILLISECOND = 300  # only to size the tree
_SIMS_A_PLAN = 3  # with fewer, some plans are left out


class Analysis(NamedTuple):
    """An offer counts toward its first action. A value is a rough chance of winning."""

    actions: Array
    """[games] int64: the moves chosen."""
    visits: Array
    """[games, actions] int64: the simulations that began with each action."""
    values: Array
    """[games, actions]: NaN where there were none."""
    value: Array
    """[games]: that of the move chosen."""


class Alternative(NamedTuple):
    """A move or an offer that the search tried."""

    actions: tuple[int, ...]
    """The move to beat stands here by its first action alone, even if it begins an offer."""
    value: float
    visits: int


class SearchAgent(Agent):
    """Information-set Monte Carlo tree search, on worlds sampled from the seat's view."""

    version = 0
    """Playouts follow the game's newest heuristic up to this version."""
    games_at_once = 64

    @classmethod
    def plays(cls, game: Game) -> bool:
        return min(heuristic_versions(game), default=0) <= cls.version

    def __init__(
        self,
        setup: Setup,
        seed: int | None = None,
        sims: Sims | None = None,
        ms: Milliseconds | None = None,
        playouts: Literal["heuristic", "random"] | None = None,
        horizon: Annotated[int, Field(ge=0, le=10**6)] | None = None,
        threads: Threads | None = None,
    ) -> None:
        super().__init__(setup, seed)
        if not self.plays(setup.game):
            raise MobZooError(f"version {self.version} of this agent is older than {setup.game.id}")
        outlook = outlook_of(setup.game, self.version)
        has_heuristic = heuristic_of(setup.game, self.version) is not None
        if sims is not None and ms is not None:
            raise MobZooError("give search a budget in sims or in ms, not both")
        if playouts == "heuristic" and not has_heuristic:
            raise MobZooError(f"{setup.game.id} has no heuristic; use playouts=random")
        informed = has_heuristic and playouts != "random"
        self._kernel = simulator(setup.game, self.version)  # here, or each thread builds its own
        self.threads = threads or cores()
        self._sims, self._ms = sims or outlook.sims, ms
        self._room = MOST_SIMS if ms else max(self._sims // _SIMS_A_PLAN, min(self._sims, 2))
        self._style = 0 if informed else RANDOM
        self._horizon = outlook.horizon if horizon is None else horizon
        self._slips, self._caution = outlook.slips, _CAUTION
        # A heuristic's move is hard to better, so the tree needs more visits before it tries.
        self._ripe, self._curiosity = (16, 0.5) if informed else (4, 1.0)

    def choose(self, views: Views) -> Array:
        return self._analyse(views, thorough=False).actions

    def analyse(self, views: Views) -> Analysis:
        """The moves that `act_batch` would choose, and what the search found."""
        self._check(views)
        return self._analyse(views, thorough=True)

    def alternatives(self, views: Views) -> tuple[Analysis, list[list[Alternative]]]:
        """As `analyse`, and for each view all that was tried, with every offer on its own."""
        self._check(views)
        tried: list[list[Alternative]] = [[] for _ in range(len(views))]
        return self._analyse(views, True, tried), tried

    def _priors(self, views: Views) -> Array | None:
        """[games, actions]: how promising each action looks before any search."""
        return None

    def _shortlist(self, plans: Array, priors: Array | None, key: int) -> Array:
        """The plans to race, with the one to beat first."""
        if len(plans) <= self._room:
            return plans
        others = 1 + np.random.default_rng(key).permutation(len(plans) - 1)[: self._room - 1]
        return plans[[0, *others]]

    def _handicaps(self, plans: Array, priors: Array | None) -> Array | None:
        """The chance of winning that each plan must gain before it counts as better."""
        return None

    def _pass_first(self, plans: Array) -> tuple[Array, float]:
        """A random move deserves no head start, but silence does: or noise would make offers."""
        terms = self.setup.game.terms
        if terms is None or terms.passing not in plans[:, 0]:
            return plans, 0.0
        return plans[np.argsort(plans[:, 0] != terms.passing, kind="stable")], self._caution

    def _analyse(
        self, views: Views, thorough: bool, tried: list[list[Alternative]] | None = None
    ) -> Analysis:
        masks, keys, priors = views.action_mask, self.move_keys(views), self._priors(views)
        found = Analysis(
            masks.argmax(axis=1),
            np.zeros(masks.shape, np.int64),
            np.full(masks.shape, np.nan),
            np.full(len(views), np.nan),
        )

        def search(row: int) -> None:
            prior = None if priors is None else priors[row]
            plans, race = self._race(
                views.records[row], masks[row], int(keys[row]), prior, thorough
            )
            winner, values = race.winner(), race.values()
            searched = race.worlds > 0
            np.add.at(found.visits[row], plans[:, 0], race.worlds)
            np.fmax.at(found.values[row], plans[searched, 0], values[searched])
            found.actions[row], found.value[row] = plans[winner, 0], values[winner]
            if tried is not None:
                for at in np.flatnonzero(searched):
                    steps = tuple(takewhile(lambda step: step != END, plans[at].tolist()))
                    tried[row].append(Alternative(steps, float(values[at]), int(race.worlds[at])))

        rows = [row for row in range(len(views)) if thorough or masks[row].sum() > 1]
        if min(self.threads, len(rows)) > 1:
            with ThreadPoolExecutor(self.threads) as pool:
                list(pool.map(search, rows))
        else:
            for row in rows:
                search(row)
        return found

    def _race(
        self, record: Array, mask: Array, key: int, priors: Array | None, thorough: bool
    ) -> tuple[Array, Race]:
        start, ms, kernel = perf_counter(), self._ms, self._kernel
        budget = Budget(math.inf, start + ms / 1000) if ms else Budget(self._sims, math.inf)
        sims = int(ms * _SIMS_A_MILLISECOND) + 1 if ms else self._sims
        work, masks = np.empty((3, len(record)), np.uint8), np.empty((3, len(mask)), np.int8)
        shared: tuple[object, ...] = (record[None], mask, work, work.view(np.int32), masks)
        shared += (*Tree.for_sims(sims, self._ripe, len(mask)), self._style, self._horizon)
        shared += (self._ripe, self._curiosity, self._slips, key)

        plans = np.full((len(mask) + _MOST_OFFERS, LONGEST_PLAN), END)
        count = kernel(*shared, plans, PROPOSE, np.empty((1, 1)))
        plans, caution = plans[:count], self._caution
        if self._style == RANDOM:
            plans, caution = self._pass_first(plans)
        plans = self._shortlist(plans, priors, key)

        def simulate(rows: Array, first_world: int, worlds: int) -> Array:
            values = np.empty((len(rows), worlds))
            kernel(*shared, plans[rows], first_world, values)
            return values

        race = Race(len(plans), caution, self._handicaps(plans, priors))
        if thorough or len(plans) > 1:
            race.run(simulate, budget)
        return plans, race


class SearchAgentV1(SearchAgent):
    version = 1
