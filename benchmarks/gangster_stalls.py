"""How often a table of one Gangster heuristic runs into `stall_limit`.

python -m benchmarks.gangster_stalls [GAMES]
"""

import sys

import numpy as np
from scipy.stats import binomtest

import mobzoo
import mobzoo_agents
from tools.game_tables import table

AGENTS = ("heuristic-v0", "heuristic-v1")


def stalled_games(name: str, players: int, games: int, seed: int = 2026) -> int:
    """In how many games some seat goes so long without driving that it must."""
    batch = mobzoo.batch(
        "gangster-v0", games, players, seed=seed, auto_reset=False, observations=False
    )
    agent, stalled = mobzoo_agents.load(name, batch.setup, seed=seed), np.zeros(games, bool)
    step = batch.reset()
    while not step.done.all():
        views = batch.views()
        states = views.records.view(batch.setup.game.state.dtype)[:, 0]
        stalled |= states["stalls"].max(axis=1) >= states["stall_limit"]
        step = batch.step(agent.act_batch(views))
    return int(stalled.sum())


def share(count: int, games: int) -> str:
    low, high = binomtest(count, games).proportion_ci(method="wilson")
    return f"{count / games:.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 2000
    rows = [
        (players, *(share(stalled_games(name, players, games), games) for name in AGENTS))
        for players in mobzoo.get_game("gangster-v0").players
    ]
    print(table(("Players", *(f"`{name}`" for name in AGENTS)), rows))
