"""`mobzoo eval`, `mobzoo tournament` and `mobzoo benchmark`."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training.tournaments import benchmark as suite
from mobzoo_training.tournaments import evaluation, sections
from mobzoo_training.tournaments.evaluation import USUAL_GAMES, FaultWarning
from mobzoo_training.tournaments.stored import PAGE

NAMING = "A name such as heuristic or search:sims=200, py:MODULE:ATTRIBUTE, or a run's path."
_MOST_COLUMNS = 8


def evaluate(
    game: arguments.Game,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=NAMING)],
    against: Annotated[str, typer.Option(metavar="AGENT", help="Fills the other seats.")],
    games: arguments.Games = USUAL_GAMES,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    move_timeout: arguments.MoveTimeout = None,
    jobs: arguments.Jobs = None,
    ray: arguments.Ray = None,
    json: arguments.Json = False,
) -> None:
    """Play one agent against a table of another, in every seat of every deal."""
    setup = arguments.setup_from(game, players, options)
    with playing() as show:
        contest = evaluation.one_against(setup, agent, against, games, seed, move_timeout)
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


def tournament(
    game: arguments.Game,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help=NAMING)],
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
        with playing() as show:
            report = evaluation.tournament(
                setup,
                agents,
                games=games,
                seed=seed,
                out=out,
                deals=deals,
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
            *sections.deals(report),
        ]
    )
    if out is not None:
        print("\n" + display.printable(f"The results are in {out}, and the report in {out / PAGE}"))


def benchmark(
    agent: Annotated[
        str, typer.Argument(metavar="AGENT", help=f"{NAMING} {{game}} stands for each game.")
    ],
    only: Annotated[
        list[str] | None, typer.Option(metavar="GAME", help="Play just this game. Repeatable.")
    ] = None,
    jobs: arguments.Jobs = None,
    ray: arguments.Ray = None,
    json: arguments.Json = False,
) -> None:
    """Play the fixed benchmark mobzoo-v0, in all four games."""
    with playing() as show:
        found = suite.benchmark(agent, only=only or (), jobs=jobs, ray=ray, progress=show)
    if json:
        display.print_json(found.to_dict())
        return
    print(display.printable(f"{agent} on {suite.SUITE}, as one of {suite.PLAYERS} players"))
    for game, version in found.versions.items():
        if version.rpartition("-v")[0] == agent.partition(":")[0].strip():
            print(f"In {game} that is {version}.")
    print()
    rows = [
        (match.game, match.against, f"{one.win_share:.1%}", display.interval(one), f"{one.games:,}")
        for match, one in found.results.items()
    ]
    display.print_table(
        ("game", "against", "win share", "95% interval", "games"), rows, {"game", "against"}
    )
    if found.score is not None:
        print(f"\nScore: {found.score:.1%} (95% interval {sections.percents(found.ci95)})")
        print(f"That is the mean win share against {suite.YARDSTICK}.")
    labelled = [
        replace(one, agent=f"{match.game} against {match.against}")
        for match, one in found.results.items()
    ]
    display.print_sections(sections.extras(labelled))


@contextmanager
def playing() -> Iterator[Callable[..., None]]:
    """What an agent prints stays out of the report, which shows the faults itself."""
    with (
        display.progress_bar("playing") as show,
        redirect_stdout(sys.stderr),
        warnings.catch_warnings(action="ignore", category=FaultWarning),
    ):
        yield show
