"""How strong the shipped agents are. It prints one row of a table at a time.

python -m benchmarks.strength PART [GAME...] [--search-games N]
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
from mobzoo_agents.registry import pinned
from mobzoo_agents.search.simulation import outlook_of
from mobzoo_training import Standing, evaluate

SEED = 2026  # no agent was tuned on these deals
RANDOM_SEARCH = "search-v0:playouts=random,sims=100"
EQUAL_MS = 2


class Part(StrEnum):
    heuristic = auto()
    search = auto()
    pretrained = auto()
    champion = auto()
    duel = auto()
    # These measure the v1 agents, on the newest games.
    network = auto()
    levels = auto()
    against_search = auto()
    equal_time = auto()
    search_gain = auto()


V1_PARTS = list(Part)[list(Part).index(Part.network) :]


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


def v1_contests(part: Part, game: mobzoo.Game, few: int) -> Iterator[tuple[str, str, int, int]]:
    """`few` is the number of games in which an agent searches."""
    network, heuristic = "pretrained-v1", pinned("heuristic", game)
    if part == Part.network:
        yield network, "random", 4, 1000
        if game.version == 0:
            yield network, "pretrained-v0", 4, 2000
        for players in game.players:
            yield network, heuristic, players, 2000 if players == 4 else 600
    elif part == Part.levels:
        yield f"{network}:level=1", "random", 4, 400
        yield f"{network}:level=1", heuristic, 4, 400
        for level in range(2, 6):
            yield f"{network}:level={level}", f"{network}:level={level - 1}", 4, 2000
    elif part == Part.against_search:
        yield network, "search-v1", 4, few
    elif part == Part.equal_time:
        yield f"champion-v1:ms={EQUAL_MS}", f"search-v1:ms={EQUAL_MS}", 4, few
    else:
        yield "champion-v1", network, 4, few


def share(standing: Standing) -> str:
    low, high = standing.ci95
    return f"{standing.win_share:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def strength(
    part: Part,
    games: Annotated[list[str] | None, typer.Argument()] = None,
    search_games: Annotated[int, typer.Option(min=4, help="Where a v1 agent searches.")] = 400,
) -> None:
    usual = {each.rpartition("-")[0]: each for each in sorted(mobzoo.list_versions())}
    for name in games or [new if part in V1_PARTS else f"{bare}-v0" for bare, new in usual.items()]:
        game = mobzoo.get_game(name)
        rows = v1_contests(part, game, search_games) if part in V1_PARTS else contests(part, game)
        for agent, against, players, count in rows:
            setup = mobzoo.setup(name, players)
            timed = Timed(agent, setup)
            result = evaluate(setup, timed, against, games=count, seed=SEED, jobs=1)
            cost = f"{1000 * timed.seconds / timed.moves:.2f} ms a move"
            row = (name, players, agent, against, result.games, share(result), cost)
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    typer.run(strength)
