"""`mobzoo bench`."""

from typing import Annotated, Any

import typer

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.errors import checked_seed
from mobzoo_app.commands import arguments
from mobzoo_app.display import print_json, print_table

LONGEST_TIMING = 600
TITLES = {
    "batch": "batch",
    "batch_reused": "batch, reused buffers",
    "aec": "AEC loop",
    "playouts": "compiled playouts",
    "heuristics": "heuristics",
}


def bench(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, every game.")
    ] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to time each loop.")] = 1,
    compile_only: Annotated[
        bool, typer.Option("--compile", help="Fill the compile cache, and time no play.")
    ] = False,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    json: arguments.Json = False,
) -> None:
    """Measure how fast the games run here, on one thread."""
    if not 0 < seconds <= LONGEST_TIMING:
        raise MobZooError(f"--seconds must be above 0 and at most {LONGEST_TIMING}, not {seconds}")
    checked_seed(seed)
    setups = [arguments.setup_from(name, players, options) for name in games or mobzoo.list_games()]
    from mobzoo_app.workloads import measure, time_compiling

    results = [time_compiling(s) if compile_only else measure(s, seconds, seed) for s in setups]
    if json:
        print_json(results)
    elif compile_only:
        for result in results:
            print(f"{result['game']} is compiled ({result['seconds']:.1f} s)")
    else:
        _print_speeds(results)


def _print_speeds(results: list[dict[str, Any]]) -> None:
    rows = []
    for result in results:
        for name, speed in result["speeds"].items():
            agent = "heuristic" if name == "heuristics" else "random"
            rows.append(
                (
                    result["game"],
                    TITLES[name],
                    f"{speed['decisions_per_s']:,.0f}",
                    f"{speed['games_per_s']:,.0f}",
                    f"{result['decisions_per_game'][agent]:,.0f}",
                    f"{result['pass_share'][agent]:.0%}",
                )
            )
    headings = ("game", "loop", "decisions/s", "games/s", "decisions a game", "passes")
    print_table(headings, rows, {"game", "loop"})
