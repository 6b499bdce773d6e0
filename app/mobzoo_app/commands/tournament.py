"""`mobzoo tournament`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training.tournaments import evaluation, sections
from mobzoo_training.tournaments.evaluation import USUAL_GAMES
from mobzoo_training.tournaments.stored import PAGE

_MOST_COLUMNS = 8


def tournament(
    game: arguments.Game,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help=arguments.NAMING)],
    games: arguments.Games = USUAL_GAMES,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A folder for every game and the report. The same command resumes."
        ),
    ] = None,
    deals: Annotated[
        bool, typer.Option("--deals", help="Log and measure the offers and promises.")
    ] = False,
    weigh: arguments.Weigh = None,
    playouts: arguments.Playouts = None,
    assume: arguments.Assume = None,
    replays: Annotated[
        bool, typer.Option("--replays", help="Store every move in the folder.")
    ] = False,
    move_timeout: arguments.MoveTimeout = None,
    jobs: arguments.Jobs = None,
    ray: arguments.Ray = None,
    json: arguments.Json = False,
) -> None:
    """Rate two or more agents, with intervals."""
    setup = arguments.setup_from(game, players, options)
    try:
        with display.playing() as show:
            report = evaluation.tournament(
                setup,
                agents,
                games=games,
                seed=seed,
                out=out,
                deals=deals,
                weigh=weigh,
                playouts=playouts,
                assume=assume,
                replays=replays,
                move_timeout=move_timeout,
                jobs=jobs,
                ray=ray,
                progress=show,
            )
    except KeyboardInterrupt:
        if out is not None:
            print("Stopped. The same command goes on from the last saved game.", file=sys.stderr)
        raise
    if json:
        display.print_json(report.to_dict())
        return
    display.print_ranking(setup, report)
    display.print_sections(
        [
            *sections.extras(report),
            sections.leads(report),
            sections.head_to_head(report, _MOST_COLUMNS),
            sections.seats(report),
            *sections.deals(report, report.measures, report.worth),
        ]
    )
    if out is not None:
        print("\n" + display.printable(f"The results are in {out}, and the report in {out / PAGE}"))
