"""`mobzoo train`."""

from pathlib import Path
from typing import Annotated

import typer

from mobzoo_agents.design import split_network
from mobzoo_app import display, runs
from mobzoo_app.commands import arguments
from mobzoo_training.runs.spec import RunSpec


def train(
    game: arguments.Game,
    players: arguments.Players = None,
    minutes: arguments.Minutes = None,
    steps: arguments.Steps = None,
    algo: Annotated[
        str | None, typer.Option(metavar="NAME", help="ppo (the default), or sb3 for MaskablePPO.")
    ] = None,
    config: arguments.ConfigFile = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Fixes the weights, deals and sampling (0).")
    ] = None,
    options: arguments.Options = None,
    out: arguments.Out = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Go on with a run. A budget given is its new total."),
    ] = None,
    start: arguments.Start = None,
    jobs: arguments.TrainingJobs = None,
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
        stored = RunSpec.read(Path(split_network(str(resume))[0]).expanduser()).setup["game"]
        game = stored if stored.rpartition("-v")[0] == game else game
    chosen = arguments.parse_options(game, players, options)
    budget = {"minutes": minutes, "steps": steps, "config": config, "seed": seed}
    where = {"out": out, "resume": resume, "device": device, "ray": ray, "workers": workers}
    summary = runs.train(game, **budget, **where, jobs=jobs, start=start, algo=algo, **chosen)
    if json:
        display.print_json(summary.to_dict())
        return
    runs.print_summary(summary)
    runs.print_folder(summary)
