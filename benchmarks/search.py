"""Simulations a second: our search on Explosiv, and OpenSpiel's on hearts. Playouts are random."""

import random
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np

import mobzoo
import mobzoo_agents
from benchmarks.page import spread
from mobzoo_app.workloads import decisions_a_second
from tools.game_tables import table

SIMS = 1000
_PASSING_ENDS = 65  # moves; searching while cards are passed can crash OpenSpiel 2.0.2
OURS = f"search:playouts=random,sims={SIMS},horizon=0,threads=1"


def search(rounds: int, seconds: float) -> str:
    works = {f"MobZoo on Explosiv, `{OURS}`": _ours()}
    if find_spec("pyspiel") is not None:
        works["OpenSpiel on hearts, `ISMCTSBot` in C++"] = _open_spiel()
    rates = np.array(
        [[decisions_a_second(work, seconds) for work in works.values()] for _ in range(rounds)]
    ).T
    rows = [
        (name, spread(rate, ",.0f"), spread(rate / rates[-1], ".1f", "x") if len(rates) > 1 else "")
        for name, rate in zip(works, rates, strict=True)
    ]
    return table(("Search", "Simulations/s", "Ratio"), rows)


def _ours() -> Callable[[], int]:
    """One search at a random moment of a random game. It counts the simulations really run."""
    agent, rng = mobzoo_agents.load(OURS, "explosiv", seed=0), random.Random(0)
    batch, views = mobzoo.batch("explosiv", 1, seed=0), []
    batch.reset()
    for _ in range(1000):
        views.append(batch.views())
        batch.step(batch.random_actions())
    return lambda: int(agent.analyse(rng.choice(views)).visits.sum())


def _open_spiel() -> Callable[[], int]:
    import pyspiel

    game, rng, states = pyspiel.load_game("hearts"), random.Random(0), []
    while len(states) < 1000:
        state = game.new_initial_state()
        while not state.is_terminal():
            # With one legal move it returns without searching.
            if len(state.history()) > _PASSING_ENDS and len(state.legal_actions()) > 1:
                states.append(state.clone())
            state.apply_action(rng.choice(state.legal_actions()))
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.ISMCTSBot(0, evaluator, 2.0, SIMS, -1, policy, False, False)

    def work() -> int:
        bot.step(rng.choice(states))
        return SIMS

    return work
