"""How strong the v0 agents are, with four players. It prints one row of a table at a time.

python -m benchmarks.strength PART [GAME...]
"""

import time
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Annotated

import typer

import mobzoo
import mobzoo_agents
from mobzoo import Views
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.search.simulation import outlook_of
from mobzoo_training import Standing, evaluate

SEED = 2026  # no agent was tuned on these deals
RANDOM_SEARCH = "search-v0:playouts=random,sims=100"


class Part(StrEnum):
    heuristic = auto()
    search = auto()
    pretrained = auto()
    champion = auto()
    duel = auto()


class Timed(Agent):
    """Counts the processor time of another agent's moves."""

    def __init__(self, name: str, setup: mobzoo.Setup) -> None:
        super().__init__(setup, SEED)
        self._agent = mobzoo_agents.load(name, setup, seed=SEED)
        self._agent.threads = 1
        batch = mobzoo.batch(setup, 1, seed=0)
        batch.reset()
        self._agent.act_batch(batch.views())  # compiles
        self.seconds, self.moves = 0.0, 0

    def choose(self, views: Views) -> Array:
        start = time.process_time()
        actions = self._agent.choose(views)
        self.seconds += time.process_time() - start
        self.moves += len(views)
        return actions


def contests(part: Part, game: mobzoo.Game) -> Iterator[tuple[str, str, int, int]]:
    """(agent, opponent, players, games)"""
    if part == Part.heuristic:
        yield "heuristic-v0", RANDOM_SEARCH, 4, 400
    elif part == Part.search:
        for share in (16, 4, 1):
            yield f"search-v0:sims={outlook_of(game, 0).sims // share}", "heuristic-v0", 4, 400
    elif part == Part.pretrained:
        yield "pretrained-v0", "random", 4, 1000
        yield from (("pretrained-v0", "heuristic-v0", players, 2000) for players in game.players)
    else:
        yield (
            ("champion-v0", "heuristic-v0", 4, 400)
            if part == Part.champion
            else ("champion-v0", "search-v0", 4, 200)
        )


def share(standing: Standing) -> str:
    low, high = standing.ci95
    return f"{standing.win_share:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def strength(part: Part, games: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for name in games or [f"{bare}-v0" for bare in mobzoo.list_games()]:
        for agent, against, players, count in contests(part, mobzoo.get_game(name)):
            setup = mobzoo.setup(name, players)
            timed = Timed(agent, setup)
            result = evaluate(setup, timed, against, games=count, seed=SEED, jobs=1)
            cost = f"{1000 * timed.seconds / timed.moves:.2f} ms a move"
            row = (name, players, agent, against, result.games, share(result), cost)
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    typer.run(strength)
