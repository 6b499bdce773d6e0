"""Other libraries' games under random play, each driven in the fastest way that we know."""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count
from typing import Any

import numpy as np
import pettingzoo

from mobzoo_app.workloads import BATCH, CENSUS_GAMES, Workload, aec_loop, decisions_a_second

GAMES_A_CALL = 32
FROM_PYTHON = "from Python"
IN_CPP = "C++ playouts"
WRAPPED = "AEC loop"
UNWRAPPED = "AEC loop, unwrapped"
VMAPPED = "batch, jit and vmap"


@dataclass(frozen=True)
class Entrant:
    library: str
    game: str
    loop: str
    observation_size: int | None
    """None for a loop that makes no observations."""
    actions: int
    workload: Workload


def installed_peers() -> Iterator[Entrant]:
    for module, extra, entrants in (
        ("pyspiel", "open_spiel", _open_spiel),
        ("rlcard", "pettingzoo[classic]", _pettingzoo),
        ("pgx", "pgx", _pgx),
    ):
        if find_spec(module) is None:
            print(f"leaving out {extra}, which is not installed", file=sys.stderr)
        else:
            yield from entrants()


def _mean_length(play_one: Callable[[], float]) -> float:
    return sum(play_one() for _ in range(4 * CENSUS_GAMES)) / (4 * CENSUS_GAMES)


def _open_spiel() -> Iterator[Entrant]:
    import pyspiel
    from open_spiel.python.observation import make_observation

    for name in ("hearts", "bargaining"):
        game = pyspiel.load_game(name)
        # Hearts has only an information-state tensor.
        recall = not game.get_type().provides_observation_tensor
        observer = make_observation(game, pyspiel.IIGObservationType(perfect_recall=recall))
        play_one = _spiel_game(game, observer)
        length, actions = _mean_length(play_one), game.num_distinct_actions()
        if not observer.tensor.any():
            raise RuntimeError(f"OpenSpiel's observer wrote nothing for {name}")
        size = observer.tensor.size
        yield Entrant("OpenSpiel", name, FROM_PYTHON, size, actions, Workload(play_one, length))
        if name == "hearts":
            work = _spiel_bots(game, length)
            yield Entrant("OpenSpiel", name, IN_CPP, None, actions, Workload(work, length))


def _spiel_game(game: Any, observer: Any) -> Callable[[], int]:
    """Chance is uniform in both games, so it needs no list of probabilities."""
    import pyspiel

    draw, observe, terminal = (
        random.Random(0).random,
        observer.set_from,
        int(pyspiel.PlayerId.TERMINAL),
    )

    def play_one() -> int:
        state, decisions = game.new_initial_state(), 0
        while (player := state.current_player()) != terminal:
            if player >= 0:
                observe(state, player)
                decisions += 1
            legal = state.legal_actions()
            state.apply_action(legal[int(draw() * len(legal))])
        return decisions

    return play_one


def _spiel_bots(game: Any, length: float) -> Callable[[], float]:
    """Counting each game's decisions from Python would slow it, so a game counts as the mean."""
    import pyspiel

    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    seeds = count()

    def work() -> float:
        for _ in range(GAMES_A_CALL):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, next(seeds))
        return GAMES_A_CALL * length

    return work


def _pettingzoo() -> Iterator[Entrant]:
    for loop in (WRAPPED, UNWRAPPED):
        env: Any = pettingzoo.make("aec", "classic/texas_holdem-v4")
        env = env if loop == WRAPPED else env.unwrapped
        work, agent = aec_loop(env, seed=0), env.possible_agents[0]
        (size,) = env.observation_space(agent)["observation"].shape
        actions, workload = int(env.action_space(agent).n), Workload(work, _mean_length(work))
        yield Entrant("PettingZoo", "texas_holdem", loop, size, actions, workload)


def _pgx() -> Iterator[Entrant]:
    import jax
    import pgx

    jax.config.update("jax_platforms", "cpu")
    for name in ("connect_four", "sparrow_mahjong"):
        env = pgx.make(name)
        size = env.init(jax.random.key(0)).observation.size
        yield Entrant("pgx", name, VMAPPED, size, env.num_actions, _pgx_workload(env))


def _pgx_workload(env: Any) -> Workload:
    """The faster of pgx's two ways to keep playing: restart each game, or the whole batch.

    Under `vmap` the first deals every game anew at every step. The second steps finished games,
    which don't count, until the last one ends.
    """
    import jax
    from pgx.experimental import act_randomly, auto_reset

    def compiled(step_one: Any) -> Any:
        def step(state: Any, key: Any) -> tuple[Any, Any]:
            key, choice, chance = jax.random.split(key, 3)
            actions = act_randomly(choice, state.legal_action_mask)
            return jax.vmap(step_one)(state, actions, jax.random.split(chance, BATCH)), key

        return jax.jit(step, donate_argnums=0)

    deal = jax.jit(lambda key: jax.vmap(env.init)(jax.random.split(key, BATCH)))
    step, step_and_restart = compiled(env.step), compiled(auto_reset(env.step, env.init))
    key = jax.random.key(0)
    endless = deal(key)

    def restart_each() -> int:
        nonlocal endless, key
        endless, key = step_and_restart(endless, key)
        jax.block_until_ready(endless)
        return BATCH

    def restart_all() -> int:
        nonlocal key
        state, decisions = deal(key), 0
        while playing := BATCH - int(np.count_nonzero(np.array(state.terminated))):
            decisions += playing
            state, key = step(state, key)
        return decisions

    fastest = max((restart_each, restart_all), key=lambda work: decisions_a_second(work, 0.5))
    return Workload(fastest, restart_all() / BATCH)
