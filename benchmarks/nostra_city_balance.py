"""How Nostra City's games end among heuristics, as the tables of its page.

python -m benchmarks.nostra_city_balance [--games N] [--seed S]
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import typer
from scipy.stats import binomtest, norm

import mobzoo
import mobzoo_agents
from mobzoo.core.records import Array

GAME = "nostra_city"
CONTESTS = (
    ("heuristic", "random"),
    ("heuristic:style=rat", "heuristic"),
    ("heuristic:style=loner", "heuristic"),
    ("random", "heuristic"),
)


def play(names: Sequence[str], seating: Array, seed: int) -> tuple[Array, Array]:
    """Each game's win shares, and whether it convicted. `seating[game, seat]` indexes `names`."""
    games, players = seating.shape
    batch = mobzoo.batch(GAME, games, players, seed=seed, auto_reset=False, reuse_buffers=True)
    agents = [mobzoo_agents.load(name, batch.setup, seed=seed) for name in names]
    step, actions = batch.reset(), np.zeros(games, np.int64)
    while not step.done.all():
        to_act = seating[np.arange(games), step.seat]
        for index, agent in enumerate(agents):
            turn = (to_act == index) & ~step.done
            actions[turn] = agent.act_batch(batch.views(turn))
        step = batch.step(actions)
    convicted = [batch.view(game).to_dict()["convicted"] for game in range(games)]
    return step.win_share, np.array(convicted)


def rate(happened: Array) -> str:
    """With its 95% Wilson interval."""
    low, high = binomtest(int(happened.sum()), len(happened)).proportion_ci(method="wilson")
    return f"{happened.mean():.1%} ({100 * low:.1f}-{100 * high:.1f})"


def mean(shares: Array) -> str:
    """With its 95% normal interval."""
    error = norm.ppf(0.975) * shares.std(ddof=1) / np.sqrt(len(shares))
    return f"{shares.mean():.1%} (±{100 * error:.1f})"


def print_rows(*rows: Sequence[object]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("|", " | ".join(map(str, row)), "|")
    print()


def run(
    games: Annotated[int, typer.Option(min=10, max=100_000, help="Games for each row.")] = 4000,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Picks the deals.")] = 1990,
) -> None:
    outcomes = []
    for players in mobzoo.get_game(GAME).players:
        shares, convicted = play(["heuristic"], np.zeros((games, players), int), seed)
        somebody = shares.any(axis=1)
        ends = (~convicted, convicted & somebody, ~somebody)
        outcomes.append([players, *map(rate, ends), ", ".join(map(mean, shares.T))])
    print_rows(("Players", "Acquitted", "A snitch wins", "All lose", "Wins by seat"), *outcomes)

    guest = np.arange(games)[:, None] % 4 == np.arange(4)
    contests = []
    for one, others in CONTESTS:
        shares, _ = play([others, one], guest.astype(int), seed)
        theirs = shares[~guest].reshape(games, -1).mean(axis=1)
        contests.append([f"`{one}`", f"`{others}`", mean(shares[guest]), mean(theirs)])
    print_rows(("One seat", "Against three", "It wins", "Each of them wins"), *contests)


if __name__ == "__main__":
    typer.run(run)
