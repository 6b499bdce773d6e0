"""`mobzoo train` and `mobzoo demo`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import mobzoo
import mobzoo_training
from mobzoo.core.errors import whole_number
from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training import Summary
from mobzoo_training.runs.request import USUAL_MINUTES
from mobzoo_training.runs.spec import RunSpec
from mobzoo_training.tournaments.evaluation import MOST_GAMES, USUAL_GAMES

DEMO_GAME, DEMO_PLAYERS, DEMO_MINUTES, DEMO_GAMES = "explosiv", 4, 3.0, 3000

Minutes = Annotated[
    float | None, typer.Option(metavar="M", help=f"The budget in time ({USUAL_MINUTES}).")
]
Steps = Annotated[int | None, typer.Option(metavar="N", help="The budget in samples.")]
ConfigFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Training settings, as TOML.")
]
Start = Annotated[
    str | None,
    typer.Option(metavar="AGENT", help="Begin with the weights of pretrained, or of a run."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A new folder for the run (runs/GAME-1, ...).")
]


def train(
    game: arguments.Game,
    players: arguments.Players = None,
    minutes: Minutes = None,
    steps: Steps = None,
    algo: Annotated[
        str | None, typer.Option(metavar="NAME", help="ppo (the default), or sb3 for MaskablePPO.")
    ] = None,
    config: ConfigFile = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Fixes the weights, deals and sampling (0).")
    ] = None,
    options: arguments.Options = None,
    out: Out = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Go on with a run. A budget given is its new total."),
    ] = None,
    start: Start = None,
    device: Annotated[str, typer.Option(metavar="NAME", help="Such as cpu or cuda.")] = "cpu",
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Train on this Ray cluster.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Workers on the cluster.")
    ] = None,
    json: arguments.Json = False,
) -> None:
    """Train an agent by self-play."""
    if resume is not None:  # a bare name means the run's own version, whose options may differ
        stored = RunSpec.read(resume.expanduser()).setup["game"]
        game = stored if stored.rpartition("-v")[0] == game else game
    chosen = arguments.parse_options(game, players, options)
    budget = {"minutes": minutes, "steps": steps, "config": config, "seed": seed}
    where = {"out": out, "resume": resume, "device": device, "ray": ray, "workers": workers}
    summary = _train(game, **budget, **where, start=start, algo=algo, **chosen)
    if json:
        display.print_json(summary.to_dict())
        return
    _print_summary(summary)
    _print_folder(summary)


def exploit(
    game: arguments.Game,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="The agent to find a hole in.")],
    players: arguments.Players = None,
    minutes: Minutes = None,
    steps: Steps = None,
    games: arguments.Games = USUAL_GAMES,
    config: ConfigFile = None,
    start: Start = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    out: Out = None,
    json: arguments.Json = False,
) -> None:
    """Train one seat against frozen copies of an agent, and report what it gains."""
    setup = arguments.setup_from(game, players, options)
    with display.progress_bar("training the exploiter") as show:
        found = mobzoo_training.exploit(
            setup,
            agent,
            minutes=minutes,
            steps=steps,
            games=games,
            config=config,
            start=start,
            seed=seed,
            out=out,
            progress=lambda summary: show(summary.spent),
        )
    if json:
        display.print_json({**found.to_dict(), "game": setup.game.id, "players": setup.players})
        return
    low, high = (100 * end for end in found.ci95)
    print(display.printable(f"One seat against {setup.players - 1} x {agent} in {setup.game.id}"))
    for name, one in (("the exploiter", found.exploiter), ("the agent itself", found.baseline)):
        print(f"{name:17} {one.win_share:.1%} ({display.interval(one)}) in {one.games:,} games")
    print(f"{'gain':17} {100 * found.gain:+.1f} points (95% interval {low:+.1f} to {high:+.1f})")
    print("This is a lower bound: more training, or another method, may gain more.")
    _print_summary(found.budget)
    _print_folder(found.budget)


def demo(
    minutes: Annotated[float, typer.Option(metavar="M", help="Time to train.")] = DEMO_MINUTES,
    games: arguments.Games = DEMO_GAMES,
    seed: arguments.Seed = 0,
    out: Out = None,
) -> None:
    """Train an Explosiv agent for three minutes, and rank it."""
    whole_number("the number of games", games, 1, MOST_GAMES)
    setup = mobzoo.setup(DEMO_GAME, DEMO_PLAYERS)
    summary = _train(DEMO_GAME, players=DEMO_PLAYERS, minutes=minutes, seed=seed, out=out)
    _print_summary(summary)
    # A bare folder name could be mistaken for an agent's.
    trained = str(summary.run) if len(summary.run.parts) > 1 else f"./{summary.run}"
    with display.progress_bar("playing") as show:
        ranking = mobzoo_training.tournament(
            setup, [trained, "heuristic", "random"], games=games, seed=seed, progress=show
        )
    print()
    display.print_ranking(setup, ranking)
    _print_folder(summary)


def _train(game: str, **request: Any) -> Summary:
    reports: list[Summary] = []
    try:
        with display.progress_bar(f"training {display.printable(game)}") as show:

            def report(summary: Summary) -> None:
                reports[1:] = [summary]  # the first and the latest
                speed = f", {summary.samples_per_second:,.0f}/s" if summary.samples else ""
                show(summary.spent, f"{summary.samples:,} samples{speed}")

            summary = mobzoo_training.train(game, **request, progress=report)
    except KeyboardInterrupt:
        if reports:
            command = shlex.join(["mobzoo", "train", game, "--resume", str(reports[0].run)])
            print(display.printable(f"Stopped and saved. To go on: {command}"), file=sys.stderr)
        raise
    if reports[0].spent == 1:
        print(
            "This run's budget is spent; a larger --minutes or --steps extends it.", file=sys.stderr
        )
    return summary


def _print_summary(summary: Summary) -> None:
    print(
        f"Trained on {summary.samples:,} samples in {summary.seconds:,.0f} s "
        f"({summary.samples_per_second:,.0f} a second)."
    )


def _print_folder(summary: Summary) -> None:
    print(display.printable(f"The run is saved in {summary.run}"))
