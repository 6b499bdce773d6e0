"""`mobzoo demo`."""

from typing import Annotated

import typer

import mobzoo
import mobzoo_training
from mobzoo.core.errors import whole_number
from mobzoo_app import display, runs
from mobzoo_app.commands import arguments
from mobzoo_training.tournaments.evaluation import MOST_GAMES

DEMO_GAME, DEMO_PLAYERS, DEMO_MINUTES, DEMO_GAMES = "explosiv", 4, 3.0, 3000


def demo(
    minutes: Annotated[float, typer.Option(metavar="M", help="Time to train.")] = DEMO_MINUTES,
    games: arguments.Games = DEMO_GAMES,
    seed: arguments.Seed = 0,
    out: arguments.Out = None,
) -> None:
    """Train an Explosiv agent for three minutes, and rank it."""
    whole_number("the number of games", games, 1, MOST_GAMES)
    setup = mobzoo.setup(DEMO_GAME, DEMO_PLAYERS)
    summary = runs.train(DEMO_GAME, players=DEMO_PLAYERS, minutes=minutes, seed=seed, out=out)
    runs.print_summary(summary)
    # A bare folder name could be mistaken for an agent's.
    trained = str(summary.run) if len(summary.run.parts) > 1 else f"./{summary.run}"
    with display.progress_bar("playing") as show:
        ranking = mobzoo_training.tournament(
            setup, [trained, "heuristic", "random"], games=games, seed=seed, progress=show
        )
    print()
    display.print_ranking(setup, ranking)
    runs.print_folder(summary)
