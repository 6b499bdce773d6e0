"""The loops that `mobzoo bench` times, and the clock that times them."""

import random
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

import numpy as np

import mobzoo
import mobzoo_agents
from mobzoo import Batch, Game, Setup
from mobzoo.core.chance import fork
from mobzoo.core.compiler import kernel
from mobzoo.core.masks import random_legal
from mobzoo.core.memory import copy, record_at, sized
from mobzoo.core.records import Array
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_agents.search import SearchAgent

BATCH = 1024
CENSUS_GAMES = 256
PLAYOUTS_A_CALL = 32

Work = Callable[[], float]
"""Plays on for a moment, and returns how many decisions that took."""


@dataclass(frozen=True)
class Workload:
    work: Work
    decisions_a_game: float


@dataclass(frozen=True)
class Census:
    decisions_a_game: float
    pass_share: float


def decisions_a_second(work: Work, seconds: float) -> float:
    """By the wall clock, after one untimed call that compiles and fills the caches."""
    work()
    decisions, start = 0.0, time.perf_counter()
    while True:
        decisions += work()
        if (elapsed := time.perf_counter() - start) >= seconds:
            return decisions / elapsed


def census(setup: Setup, agent: str, seed: int) -> Census:
    """Play a fixed set of games to their ends: the first to finish would be the short ones."""
    batch = Batch(setup, CENSUS_GAMES, seed, auto_reset=False)
    player = mobzoo_agents.load(agent, setup, seed=seed)
    chosen = np.zeros(setup.game.actions.size, np.int64)
    step, actions = batch.reset(), np.zeros(CENSUS_GAMES, np.int64)
    while not step.done.all():
        playing = ~step.done
        actions[playing] = player.act_batch(batch.views(playing))
        chosen += np.bincount(actions[playing], minlength=len(chosen))
        step = batch.step(actions)
    passes = sum(
        int(chosen[kind.start : kind.start + kind.size].sum())
        for kind in setup.game.actions.kinds
        if kind.name == "pass"
    )
    return Census(int(chosen.sum()) / CENSUS_GAMES, passes / int(chosen.sum()))


def censuses(setup: Setup, seed: int) -> dict[str, Census]:
    return {agent: census(setup, agent, seed) for agent in _compiled_agents(setup.game)}


def workloads(setup: Setup, counted: dict[str, Census], seed: int) -> dict[str, Workload]:
    length = counted["random"].decisions_a_game
    found = {
        "batch": Workload(random_batch(Batch(setup, BATCH, seed)), length),
        "batch_reused": Workload(
            random_batch(Batch(setup, BATCH, seed, reuse_buffers=True)), length
        ),
        "aec": Workload(aec_loop(mobzoo.env(setup), seed), length),
        "playouts": Workload(playouts(setup, seed), length),
    }
    if "heuristic" in counted:
        length = counted["heuristic"].decisions_a_game
        found["heuristics"] = Workload(heuristic_batch(setup, seed), length)
    return found


def random_batch(batch: Batch) -> Work:
    step = batch.reset()

    def work() -> int:
        # A user holds each step while the next is made, which keeps two in the caches.
        nonlocal step
        step = batch.step(batch.random_actions())
        return batch.games

    return work


def heuristic_batch(setup: Setup, seed: int) -> Work:
    batch = Batch(setup, BATCH, seed, observations=False)
    batch.reset()
    agent = mobzoo_agents.load("heuristic", setup, seed=seed)

    def work() -> int:
        batch.step(agent.act_batch(batch.views()))
        return batch.games

    return work


def aec_loop(env: Any, seed: int) -> Work:
    """One game of any masked PettingZoo environment, in PettingZoo's usual loop."""
    draw = random.Random(seed).random
    env.reset(seed=seed)

    def work() -> int:
        env.reset()
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(legal.item(int(draw() * len(legal))))
                decisions += 1
        return decisions

    return work


def playouts(setup: Setup, seed: int) -> Work:
    """Whole random games inside compiled code, with masks and no observations."""
    play, calls = _playout_kernel(setup.game), count()
    record, mask = setup.template.copy(), np.zeros(setup.game.actions.size, np.int8)
    return lambda: play(setup.template, record, mask, fork(seed, next(calls)))


@cache
def _playout_kernel(game: Game) -> Callable[[Array, Array, Array, int], int]:
    State, reset, advance, size = game.state, game.reset, game.kernels.advance, game.actions.size

    def play_out(template: Array, record: Array, mask: Array, key: int) -> int:
        state, decisions = record_at(State, record, 0), 0
        for playout in range(PLAYOUTS_A_CALL):
            copy(state, record_at(State, template, 0))
            state.seed = fork(key, -1 - playout)
            reset(state)
            advance(state, -1, mask)
            last = decisions + state.max_decisions if state.max_decisions else -1
            while not state.over and decisions != last:
                advance(state, random_legal(sized(mask, size), fork(key, decisions)), mask)
                decisions += 1
        return decisions

    return kernel(play_out, game.id)


def fill_cache(game: Game, search: bool = False) -> None:
    """Call each kernel that environments, views and compiled agents use. One serves all options."""
    batch = mobzoo.batch(game.id, 1, seed=0, compact=True, on_illegal="random")
    batch.expand(batch.reset().observation)
    batch.state()
    batch.view(0).sample(0)
    for agent in _compiled_agents(game):
        mobzoo_agents.load(agent, batch.setup, seed=0).act_batch(batch.views())
    if search:
        SearchAgent(batch.setup, seed=0, sims=2).analyse(batch.views())
    batch.step(batch.random_actions())
    batch.step([-1])


def _compiled_agents(game: Game) -> tuple[str, ...]:
    return ("random",) if heuristic_of(game) is None else ("random", "heuristic")


def time_compiling(setup: Setup) -> dict[str, Any]:
    start = time.perf_counter()
    fill_cache(setup.game, search=True)
    return {"game": setup.game.id, "seconds": time.perf_counter() - start}


def measure(setup: Setup, seconds: float, seed: int) -> dict[str, Any]:
    print(f"timing {setup.game.id}", file=sys.stderr)
    counted = censuses(setup, seed)
    speeds = {}
    for name, workload in workloads(setup, counted, seed).items():
        rate = decisions_a_second(workload.work, seconds)
        speeds[name] = {"decisions_per_s": rate, "games_per_s": rate / workload.decisions_a_game}
    return {
        "game": setup.game.id,
        "players": setup.players,
        "observation_size": setup.game.observation_size,
        "actions": setup.game.actions.size,
        "state_bytes": setup.game.state.dtype.itemsize,
        "decisions_per_game": {agent: seen.decisions_a_game for agent, seen in counted.items()},
        "pass_share": {agent: seen.pass_share for agent, seen in counted.items()},
        "speeds": speeds,
    }
