"""Measure everything in docs/performance.md, and write it there.

python -m benchmarks.run [--part speed ...] [--game NAME ...] [--out FOLDER]
"""

import sys
from datetime import date
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

import mobzoo
from benchmarks import machine, processes, scaling
from benchmarks.page import PAGE, page_in, write_section
from benchmarks.search import search
from benchmarks.speed import speed
from benchmarks.training import training
from mobzoo_app.workloads import fill_cache


class Part(StrEnum):
    speed = auto()
    threads = auto()
    size = auto()
    startup = auto()
    training = auto()
    search = auto()


PACKAGES = {
    Part.speed: ("open_spiel", "pettingzoo", "pgx", "jax"),
    Part.training: ("torch",),
    Part.search: ("open_spiel",),
}


def run(
    part: Annotated[list[Part] | None, typer.Option(help="Repeatable; by default all.")] = None,
    game: Annotated[list[str] | None, typer.Option(help="Repeatable; by default all.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="How often each loop is timed.")] = 5,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of one timing.")] = 0.5,
    training_seconds: Annotated[float, typer.Option(min=1, help="The length of one run.")] = 15,
    release: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="An earlier release's Python, to compare."),
    ] = None,
    out: Annotated[
        Path, typer.Option(file_okay=False, help="For the page and chart.")
    ] = PAGE.parent,
) -> None:
    """Measure MobZoo and its peers, and write the figures into performance.md."""
    if sys.platform != "linux":
        raise typer.BadParameter("pinning to a core needs Linux; `mobzoo bench` runs anywhere")
    try:
        setups = [mobzoo.setup(name) for name in game or mobzoo.list_games()]
    except mobzoo.MobZooError as error:
        raise typer.BadParameter(str(error)) from None
    page = page_in(out)
    for setup in setups:
        fill_cache(setup.game)

    most_threads = min(2, len(machine.cores()))
    measures = {
        Part.speed: lambda: speed(setups, rounds, seconds, out),
        Part.threads: lambda: scaling.threads(setups, rounds, seconds),
        Part.size: lambda: scaling.size(setups, rounds, seconds),
        Part.startup: lambda: processes.startup(setups, rounds),
        Part.training: lambda: training(setups, training_seconds, most_threads, release),
        Part.search: lambda: search(rounds, seconds),
    }
    for chosen in part or Part:
        if chosen == Part.threads and most_threads < 2:
            print("leaving out threads, which needs two cores", file=sys.stderr)
            continue
        print(f"measuring {chosen}", file=sys.stderr)
        with machine.pinned(1):
            figures = measures[chosen]()
        timing = f"--rounds {rounds} --seconds {seconds:g}"
        if chosen == Part.training:
            timing = f"--training-seconds {training_seconds:g}" + " --release PYTHON" * bool(
                release
            )
        where = machine.description("numba", *PACKAGES.get(chosen, ()))
        command = f"python -m benchmarks.run --part {chosen} {timing}"
        text = f"{figures}\n\nMeasured on {date.today()} by `{command}`: {where}."
        write_section(page, chosen, text)
        print(text, end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(run)
