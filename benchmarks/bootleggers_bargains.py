"""What talk costs and is worth in bootleggers-v1, and what swindlers win, as on the game's page.

python -m benchmarks.bootleggers_bargains [--games N] [--seed S] [--victim AGENT] [--trick NAME]
"""

from typing import Annotated

import typer

import mobzoo
import mobzoo_agents
import mobzoo_training
from benchmarks.swindlers import TRICKS, Swindler
from mobzoo_app.display import print_table

GAME = "bootleggers-v1"


def decisions(game: str, players: int, games: int, seed: int) -> float:
    """The mean number in a game among heuristics."""
    batch = mobzoo.batch(game, games, players, seed=seed, auto_reset=False, observations=False)
    agent, step = mobzoo_agents.load("heuristic", batch.setup, seed=seed), batch.reset()
    while not step.done.all():
        step = batch.step(agent.act_batch(batch.views()))
    return float(batch.views().decisions.mean())


def wins(agent: mobzoo_agents.Agent | str, against: str, games: int, seed: int) -> str:
    result = mobzoo_training.evaluate(GAME, agent, against, games=games, seed=seed, jobs=1)
    if result.errors + result.illegal_moves:
        raise RuntimeError(result.first_fault)
    low, high = result.ci95 or (0, 1)
    return f"{result.win_share:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def run(
    games: Annotated[int, typer.Option(min=8, help="Games for each row.")] = 2000,
    seed: Annotated[int, typer.Option(min=0, help="Picks the deals.")] = 2026,
    victim: Annotated[str, typer.Option(help="Whom the swindlers imitate and meet.")] = "heuristic",
    trick: Annotated[list[str] | None, typer.Option(help="Only these swindlers.")] = None,
) -> None:
    if unknown := set(trick or ()) - set(TRICKS):
        raise typer.BadParameter(f"no trick {min(unknown)!r}; the tricks are {', '.join(TRICKS)}")
    if not trick:
        lengths = []
        for players in mobzoo.get_game(GAME).players:
            old, new = (decisions(game, players, games, seed) for game in ("bootleggers-v0", GAME))
            lengths.append((str(players), f"{old:.0f}", f"{new:.0f}", f"{new / old:.2f}x"))
        print_table(("players", "v0's decisions", "v1's", "ratio"), lengths, set())
    setup, rows = mobzoo.setup(GAME), []
    for name in trick or TRICKS:
        base = "heuristic:style=rat" if (name, victim) == ("racketeer", "heuristic") else victim
        won = wins(Swindler(setup, seed, name, base), victim, games, seed)
        rows.append((name, TRICKS[name].__doc__ or "", won))
    print_table(("swindler", "trick", f"wins among three {victim}"), rows, {"swindler", "trick"})


if __name__ == "__main__":
    typer.run(run)
