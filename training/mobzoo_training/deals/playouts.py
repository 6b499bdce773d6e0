"""Playing a position out in several ways, on the same luck."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

import mobzoo
import mobzoo_agents
from mobzoo import Batch, MobZooError, Setup, Step, Views
from mobzoo.core.chance import fork
from mobzoo.core.compiler import Code
from mobzoo.core.errors import checked_seed, shown, unknown
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.positions import Positions
from mobzoo.core.records import Array
from mobzoo.core.state import MOST_PLAYERS
from mobzoo.core.view import header
from mobzoo_agents import Agent, AgentWithMemory
from mobzoo_agents.heuristic import heuristic_versions
from mobzoo_agents.registry import pinned, resolve
from mobzoo_agents.talk import talk_of

MOST_PLAYOUTS = 100_000
STARTS = ("true", "seat")
_GAMES_AT_ONCE = 1024

Start = Literal["true", "seat"]
Player = str | os.PathLike[str] | Agent
Assumed = Player | Sequence[Player] | None
Plan = tuple[int, ...]
"""Moves of the seat to act. They are played until one isn't legal, or another seat is to act."""


class Luck(Code):
    """What playouts are for. Those that pick something out never also measure it."""

    MEASURE = 0
    PROBE = 1
    CHOOSE = 2
    SCREEN = 3
    CONFIRM = 4


class Line(NamedTuple):
    """One way to go on from one position."""

    position: Positions
    plan: Plan
    seated: tuple[int, ...]
    """Which of the playouts' agents has each seat."""


class Ends(NamedTuple):
    """How some lines ended. Both arrays are [lines, playouts, seats]."""

    wins: Array
    scores: Array


def usual_agent(setup: Setup) -> str:
    return "heuristic" if heuristic_versions(setup.game) else "random"


def checked_start(start: object) -> Start:
    if start not in STARTS:
        raise unknown("start of the playouts", str(start), STARTS)
    return "true" if start == "true" else "seat"


def named_agent(agent: str | os.PathLike[str], setup: Setup) -> str:
    """With its version, as the results name it."""
    name = pinned(agent, setup.game) if isinstance(agent, str) else os.path.join(".", agent)
    if resolve(name).name.startswith("llm-v"):
        raise MobZooError("playouts take thousands of moves, too many to ask a language model for")
    return name


class Playouts:
    """A playout's luck depends on the seed, the position and its number, and on nothing else."""

    def __init__(self, setup: Setup, agents: Sequence[Player], seed: int) -> None:
        self.setup, self.seed = setup, checked_seed(seed)
        self.names: list[str] = []
        self._agents: list[Agent] = []
        for agent in agents:
            if isinstance(agent, Agent):
                self.names.append(type(agent).__name__)
            elif isinstance(agent, str | os.PathLike):
                self.names.append(named_agent(agent, setup))
                agent = mobzoo_agents.load(self.names[-1], setup, seed=self.seed)
            else:
                raise MobZooError(f"an agent is a name, a path or an Agent, not {shown(agent)}")
            self._agents.append(agent)

    def ends(
        self,
        lines: Sequence[Line],
        playouts: int,
        start: Start,
        luck: Luck = Luck.MEASURE,
        progress: Callable[[float], None] | None = None,
    ) -> Ends:
        total = len(lines) * playouts
        wins, scores = np.empty((2, total, self.setup.players), np.float32)
        for games in spans(total):
            table = Table(self, lines, playouts, games, start, luck)
            while not table.step.done.all():
                table.advance()
            wins[games], scores[games] = table.step.win_share, table.step.final_scores
            if progress is not None:
                progress(games.stop / total)
        shape = len(lines), playouts, self.setup.players
        return Ends(wins.reshape(shape), scores.reshape(shape))


def spans(games: int) -> Iterator[range]:
    return (range(at, min(at + _GAMES_AT_ONCE, games)) for at in range(0, games, _GAMES_AT_ONCE))


class Table:
    """One batch of playouts. Game `i` of them all is playout `i % playouts` of its line."""

    def __init__(
        self,
        of: Playouts,
        lines: Sequence[Line],
        playouts: int,
        games: range,
        start: Start,
        luck: Luck,
        events: bool = False,
    ) -> None:
        self._agents, self._names, setup = of._agents, of.names, of.setup
        own = [lines[game // playouts] for game in games]
        self._keys = np.concatenate(
            [
                _keys(of.seed, lines[line].position, luck, [game % playouts for game in some])
                for line, some in groupby(games, lambda game: game // playouts)
            ]
        )
        records = np.concatenate([line.position.records for line in own])
        self.mover = header(records, "seat").astype(np.int64)
        if start == "seat":
            setup.game.kernels.redact(records, self.mover)
            setup.game.kernels.resample(records, self.mover, self._keys[:, 0].copy())
        else:
            header(records, "seed")[:] = self._keys[:, 0]
        recalls = any(agent.wants_events for agent in self._agents)
        pasts = [past for line in own for past in line.position.histories or ()] if recalls else []
        starts = Positions(
            setup, records, np.zeros(len(own), np.int64), pasts if len(pasts) == len(own) else None
        )
        self.batch: Batch = mobzoo.batch(
            setup, len(own), seed=0, auto_reset=False, observations=False, events=events or recalls
        )
        self.step: Step = self.batch.reset(positions=starts)
        self._seated = np.array([line.seated for line in own])
        self._plans = np.full((max(len(line.plan) for line in own), len(own)), -1)
        for row, line in enumerate(own):
            self._plans[: len(line.plan), row] = line.plan
        self._rows, self._moves = np.arange(len(own)), 0
        self._phase = np.zeros(len(own), np.int64)
        """Even during a sit-down, and odd between two."""
        self._asked = np.zeros((len(own), setup.players), np.int64)
        self._live: Array | None = None
        self._planned = np.ones(len(own), np.bool_)
        self._recalled = [len(past.event_rows) for past in starts.histories or ()]

    def news(self, game: int) -> Array:
        """The rows of its events since the playout began."""
        return self.batch.event_rows(game)[self._recalled[game] if self._recalled else 0 :]

    def advance(self, forced: Array | None = None) -> Array:
        """One move in each game: its plan's, or `forced` unless negative, or its agent's."""
        step, rows = self.step, self._rows
        actions = np.full(len(rows), -1) if forced is None else forced.copy()
        if self._moves < len(self._plans):
            planned = self._plans[self._moves]
            self._planned &= (planned >= 0) & (step.seat == self.mover)
            self._planned &= step.action_mask[rows, planned] != 0
            actions[self._planned] = planned[self._planned]
        asked = np.where((actions < 0) & ~step.done, self._seated[rows, step.seat], -1)
        for number, agent in enumerate(self._agents):
            if len(games := np.flatnonzero(asked == number)):
                views = self.batch.views(games, events=agent.wants_events)
                views.streams, views.draws = self._keys[games, 1], self._draws(games, views)
                try:
                    actions[games] = agent.act_batch(views)
                except Exception as error:
                    cause = f"{type(error).__name__}: {error}"
                    raise MobZooError(
                        f"{self._names[number]} failed in a playout: {shown(cause)}"
                    ) from error
                agent.said.clear()
        self._moves += 1
        if self._live is None:
            self.step = self.batch.step(actions)
        else:
            later = self.batch.step(actions[self._live], self._live)
            for name in ("seat", "done", "action_mask"):
                getattr(step, name)[self._live] = getattr(later, name)
        return actions

    def _draws(self, games: Array, views: Views) -> Array:
        """Number each seat's moves afresh as a sit-down begins or ends.

        Counted through the game, one more offer would change the agents' random numbers for good.
        """
        if self.batch.setup.game.terms is not None:
            talking = talk_of(views.setup.game, views.records)["stage"] != Stage.CLOSED
            turned = games[talking == self._phase[games] % 2]
            self._phase[turned] += 1
            self._asked[turned] = 0
        self._asked[games, views.seat] += 1
        run = self._phase[games] * MOST_PLAYERS + views.seat
        return run << 32 | self._asked[games, views.seat]

    def keep_to(self, games: list[int]) -> None:
        """Play on in these alone. The rest count as done, and `step` tells no more outcomes."""
        self._live = np.array(games, np.int64)
        self.step.done[~np.isin(self._rows, self._live)] = True

    def give_up(self) -> None:
        """Let agents with memories forget the games that are unfinished."""
        if any(isinstance(agent, AgentWithMemory) for agent in self._agents):
            self.batch.reset()


def _keys(seed: int, position: Positions, luck: Luck, playouts: list[int]) -> Array:
    """[playouts, 2]: one for the world and one for the agents, who must learn nothing of it."""
    move = int(header(position.records, "decisions")[0])
    stream = np.random.PCG64(fork(fork(fork(seed, int(position.deals[0])), move), luck))
    stream.advance(2 * playouts[0])
    return (stream.random_raw(2 * len(playouts)) >> np.uint64(1)).astype(np.int64).reshape(-1, 2)
