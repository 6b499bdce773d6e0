"""Games as one learner meets them: agents play the other seats between its moves."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import mobzoo_agents
from mobzoo import Batch, MobZooError, Setup, Step
from mobzoo.core.chance import Stream, fork, seed_or_fresh
from mobzoo.core.compiler import kernel
from mobzoo.core.errors import whole_number
from mobzoo.core.kernels import nth_deal
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.asking import ask_legal

Opponent = str | os.PathLike[str] | Agent
Opponents = Opponent | Sequence[Opponent]

_MOST_GAMES_WITHOUT_A_MOVE = 200


class Ending(NamedTuple):
    """A game that ended during a step, as the learner's seat saw it."""

    table: int
    observation: Array
    truncated: bool
    total_reward: float
    moves: int
    info: dict[str, Any]


class OneSeat:
    """With `restart`, a finished game gives way to the next in the same step."""

    def __init__(
        self, setup: Setup, games: int, opponents: Opponents, seat: int | None, restart: bool
    ) -> None:
        if seat is not None:
            seat = whole_number("seat", seat, 0, setup.players - 1)
        self._fixed_seat, self._restart = seat, restart
        self._agents = loaded_opponents(opponents, setup)
        events = any(agent.wants_events for agent in self._agents)
        self.batch = Batch(setup, games, 0, auto_reset=False, observations=False, events=events)
        games = self.batch.games
        self.seat = np.zeros(games, np.int64)
        self._tables = np.arange(games)
        self._seated = np.zeros((games, setup.players), np.int64)
        self._to_act, self._ids, self._dealt = np.zeros((3, games), np.int64)
        self._moves, self._missed = np.zeros((2, games), np.int64)
        # What is earned before the learner's first move is owed until its first step.
        self._owed, self._paid = np.zeros((2, games))
        self._seed: int | None = None
        self._playing = False

    def reset(self, seed: int | None = None) -> None:
        """Start anew from `seed`, or else go on to each table's next deal and seat."""
        if seed is not None or self._seed is None:
            self._seed = seed_or_fresh(seed)
            self._generator = np.random.default_rng([self._seed, Stream.AGENT])
            for index, agent in enumerate(self._agents):
                agent.reset(fork(self._seed, index))
            self._dealt[:] = 0
            self.batch.reset()
        self._missed[:] = 0
        self._play_opponents(self._deal(self._tables), np.zeros(len(self._tables), np.float32), [])

    def step(self, actions: ArrayLike) -> tuple[Array, list[Ending]]:
        """The learner's reward at each table, and the games that ended."""
        self.require_game()
        step = self.batch.step(actions)
        self._moves += 1
        self._missed[:] = 0
        rewards, endings = np.zeros(len(self._tables), np.float32), list[Ending]()
        self._play_opponents(self._follow(self._tables, step, rewards, endings), rewards, endings)
        begun = self._moves > 0
        rewards += self._owed * begun
        self._paid += self._owed * begun
        self._owed *= ~begun
        self._playing = self._restart or not endings
        return rewards, endings

    def observe(self) -> Array:
        return self.batch.observe(self.seat)

    def action_masks(self) -> Array:
        return self.batch.action_masks() != 0

    def require_game(self) -> None:
        if not self._playing:
            raise MobZooError("no game is in progress: call reset() first")

    def _play_opponents(self, rows: Array, rewards: Array, endings: list[Ending]) -> None:
        self._playing = False  # and so it stays, if an opponent fails
        while len(rows):
            step = self.batch.step(self._opponents_moves(rows), rows)
            rows = self._follow(rows, step, rewards, endings)
        self._playing = True

    def _opponents_moves(self, rows: Array) -> Array:
        if len(self._agents) == 1:
            return self._ask(self._agents[0], rows)
        actions, seated = np.empty(len(rows), np.int64), self._seated[rows, self._to_act[rows]]
        for index, agent in enumerate(self._agents):
            if (theirs := seated == index).any():
                actions[theirs] = self._ask(agent, rows[theirs])
        return actions

    def _ask(self, agent: Agent, rows: Array) -> Array:
        actions, said = ask_legal(agent, self.batch.views(rows, self._ids), "an opponent")
        for game, text in said if agent.wants_events else ():
            self.batch.say(game % 2**31, text)
        return actions

    def _follow(self, rows: Array, step: Step, rewards: Array, endings: list[Ending]) -> Array:
        """Take in a step of some games, and return the tables where an opponent is to act."""
        waiting = np.empty(len(rows), np.int64)
        count, ended = _take_in(
            rows, step.seat, step.done, step.reward, self.seat, self._to_act, self._owed, waiting
        )
        if not ended:
            return waiting[:count]
        over = rows[step.done]
        # A game in which the learner never moved is no episode.
        played = np.flatnonzero(step.done & (self._moves[rows] > 0))
        rewards[rows[played]] = self._owed[rows[played]]
        endings += self._endings(rows[played], step, played)
        if not self._restart:
            over = over[self._moves[over] == 0]
        self._owed[rows[played]] = 0
        return np.concatenate([waiting[:count], self._deal(over)])

    def _endings(self, tables: Array, step: Step, rows: Array) -> list[Ending]:
        seats = self.seat[tables]
        facts = {
            "seat": seats,
            "deal": step.deal[rows],
            "win_share": step.win_share[rows, seats],
            "score": step.final_scores[rows, seats],
            "illegal_moves": self.batch.illegal_moves[tables, seats],
        }
        infos = zip(*(column.tolist() for column in facts.values()), strict=True)
        columns = (
            tables.tolist(),
            self.batch.observe(seats, tables),
            step.truncated[rows].tolist(),
            (self._paid[tables] + self._owed[tables]).tolist(),
            self._moves[tables].tolist(),
            [dict(zip(facts, info, strict=True)) for info in infos],
        )
        return [Ending(*ending) for ending in zip(*columns, strict=True)]

    def _deal(self, rows: Array) -> Array:
        """Deal these tables their next games, and return those where an opponent is to act."""
        if not len(rows):
            return rows
        if self._missed[rows].max() >= _MOST_GAMES_WITHOUT_A_MOVE:
            raise MobZooError(
                f"{_MOST_GAMES_WITHOUT_A_MOVE} games in a row ended before the learner's first "
                "move; raise max_cycles, or let its seat rotate"
            )
        assert self._seed is not None
        players, dealt, deals = self.batch.players, self._dealt[rows], np.empty_like(rows)
        _next_deals(self._seed, rows, dealt, deals)
        turned = (self._seed % players + rows + dealt) % players
        self.seat[rows] = turned if self._fixed_seat is None else self._fixed_seat
        self._seated[rows] = self._generator.integers(len(self._agents), size=(len(rows), players))
        self._ids[rows] = dealt << 31 ^ rows
        self._dealt[rows] += 1
        self._missed[rows] += 1
        self._moves[rows] = self._owed[rows] = self._paid[rows] = 0
        step = self.batch.restart(rows, deals)
        self._to_act[rows] = step.seat
        over = ~step.action_mask.any(axis=1)  # as a game is when its every move is forced
        return np.concatenate(
            [rows[~over & (step.seat != self.seat[rows])], self._deal(rows[over])]
        )


@kernel
def _next_deals(seed: int, tables: Array, dealt: Array, deals: Array) -> None:
    for row in range(len(tables)):
        deals[row] = nth_deal(seed, int(tables[row]), int(dealt[row]))


@kernel
def _take_in(
    tables: Array,
    seat: Array,
    done: Array,
    reward: Array,
    learner: Array,
    to_act: Array,
    owed: Array,
    waiting: Array,
) -> tuple[int, int]:
    count = ended = 0
    for row in range(len(tables)):
        table = tables[row]
        owed[table] += reward[row, learner[table]]
        to_act[table] = seat[row]
        if done[row]:
            ended += 1
        elif seat[row] != learner[table]:
            waiting[count] = table
            count += 1
    return count, ended


def loaded_opponents(opponents: Opponents, setup: Setup, seed: int | None = None) -> list[Agent]:
    several = isinstance(opponents, Sequence) and not isinstance(opponents, str)
    listed: list[Any] = list(opponents) if several else [opponents]  # type: ignore[arg-type]
    if not listed:
        raise MobZooError("opponents must name at least one agent")
    agents = [
        agent if isinstance(agent, Agent) else mobzoo_agents.load(agent, setup, seed=seed)
        for agent in listed
    ]
    for agent in agents:
        if (agent.setup.game, agent.setup.players) != (setup.game, setup.players):
            raise MobZooError(
                f"an opponent was loaded for {agent.setup.game.id} with {agent.setup.players} "
                f"players, not {setup.game.id} with {setup.players}"
            )
    return agents
