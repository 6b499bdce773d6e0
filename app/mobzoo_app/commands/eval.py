"""`mobzoo eval`."""

from dataclasses import asdict
from typing import Annotated

import typer

from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training.tournaments import evaluation, sections
from mobzoo_training.tournaments.dealings import with_weighing
from mobzoo_training.tournaments.evaluation import USUAL_GAMES
from mobzoo_training.tournaments.findings import StandingWithDeals


def evaluate(
    game: arguments.Game,
    agent: arguments.Agent,
    against: Annotated[str, typer.Option(metavar="AGENT", help="Fills the other seats.")],
    games: arguments.Games = USUAL_GAMES,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    deals: Annotated[
        bool, typer.Option("--deals", help="Measure the offers and promises, and their worth.")
    ] = False,
    weigh: arguments.Weigh = None,
    playouts: arguments.Playouts = None,
    assume: arguments.Assume = None,
    move_timeout: arguments.MoveTimeout = None,
    jobs: arguments.Jobs = None,
    ray: arguments.Ray = None,
    json: arguments.Json = False,
) -> None:
    """Play one agent against a table of another, in every seat of every deal."""
    setup = arguments.setup_from(game, players, options)
    with display.playing() as show:
        contest = evaluation.one_against(setup, agent, against, games, seed, move_timeout, deals)
        contest = with_weighing(contest, weigh, playouts, assume)
        result, table = evaluation.play_out(contest, jobs, ray, show)
    if json:
        context = {"against": against, "game": setup.game.id, "players": setup.players}
        display.print_json({**asdict(result), **context, "seed": seed, "opponent": asdict(table)})
        return
    print(display.printable(f"{agent} against {setup.players - 1} x {against} in {setup.game.id}"))
    print(f"win share   {result.win_share:.1%} (95% interval {display.interval(result)})")
    print(f"mean score  {result.mean_score:.1f}")
    print(f"games       {result.games:,} on {result.deals:,} deals")
    display.print_truncated(result.truncated)
    display.print_sections(sections.extras([result, table]))
    if isinstance(result, StandingWithDeals):
        display.print_sections(sections.deals([result, table], result.measures, result.worth))
