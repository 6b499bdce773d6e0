"""`mobzoo eval` and `mobzoo tournament`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import mobzoo_training
from mobzoo_app import arguments, display
from mobzoo_training.evaluation import USUAL_GAMES

_NAMING = "random, heuristic, NAME:KEY=VALUE, or the path of a run or checkpoint."


def evaluate(
    game: arguments.Game,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=_NAMING)],
    against: Annotated[str, typer.Option(metavar="AGENT", help="Fills the other seats.")],
    games: arguments.Games = USUAL_GAMES,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    json: arguments.Json = False,
) -> None:
    """Play one agent against a table of another, in every seat of every deal."""
    setup = arguments.setup_from(game, players, options)
    with display.progress_bar("playing") as show:
        result = mobzoo_training.evaluate(
            setup, agent, against, games=games, seed=seed, progress=show
        )
    if json:
        context = {"against": against, "game": setup.game.id, "players": setup.players}
        display.print_json({**asdict(result), **context, "seed": seed})
        return
    print(display.printable(f"{agent} against {setup.players - 1} x {against} in {setup.game.id}"))
    print(f"win share   {result.win_share:.1%} (95% interval {display.interval(result)})")
    print(f"mean score  {result.mean_score:.1f}")
    print(f"games       {result.games:,} on {result.deals:,} deals")
    display.print_truncated(result.truncated)


def tournament(
    game: arguments.Game,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help=_NAMING)],
    games: arguments.Games = USUAL_GAMES,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for every game's result.")
    ] = None,
    json: arguments.Json = False,
) -> None:
    """Rank two or more agents by their share of the wins."""
    setup = arguments.setup_from(game, players, options)
    with display.progress_bar("playing") as show:
        ranking = mobzoo_training.tournament(
            setup, agents, games=games, seed=seed, out=out, progress=show
        )
    if json:
        context = {"game": setup.game.id, "players": setup.players, "seed": seed}
        played = sum(standing.games for standing in ranking) // setup.players
        display.print_json({**context, "games": played, "ranking": list(map(asdict, ranking))})
        return
    display.print_ranking(setup, ranking)
    if out is not None:
        print(display.printable(f"The results are in {out}"))
