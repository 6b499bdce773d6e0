"""`mobzoo benchmark`."""

from dataclasses import replace
from typing import Annotated

import typer

from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training.tournaments import benchmark as suite
from mobzoo_training.tournaments import sections


def benchmark(
    agent: Annotated[
        str,
        typer.Argument(metavar="AGENT", help=f"{arguments.NAMING} {{game}} stands for each game."),
    ],
    only: Annotated[
        list[str] | None, typer.Option(metavar="GAME", help="Play just this game. Repeatable.")
    ] = None,
    jobs: arguments.Jobs = None,
    ray: arguments.Ray = None,
    json: arguments.Json = False,
) -> None:
    """Play the fixed benchmark mobzoo-v0, in all four games."""
    with display.playing() as show:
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
