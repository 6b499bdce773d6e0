"""The batches as ratios to an earlier release's, and to the peers', timed in turns by CPU time.

python -m benchmarks.release PYTHON [--game ID ...] [--out FOLDER]
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Annotated

import numpy as np
import typer

import mobzoo
from benchmarks import cpu_time, machine, peers
from benchmarks.page import PAGE, page_in, spread, write_section
from mobzoo import Game
from tools.game_tables import table

Timer = Callable[[float], float]
"""(seconds) -> decisions a second"""
FLOATS, COMPACT, RELEASE = "floats", "compact", "release"


@contextmanager
def released(python: Path) -> Iterator[Callable[[str, float], float]]:
    """(game, seconds) -> decisions a second, by the MobZoo that another Python has."""
    command = [str(python), "-P", cpu_time.__file__]
    # Unbuffered, or a line that a dead child never took would fail again on closing.
    with Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0) as child:

        def rate(game: str, seconds: float) -> float:
            assert child.stdin is not None
            assert child.stdout is not None
            try:
                child.stdin.write(f"{game} {seconds}\n".encode())
                return float(child.stdout.readline())
            except (BrokenPipeError, ValueError):
                raise typer.BadParameter(f"{python} can't play {game}") from None

        yield rate


def compare(python: Path, games: Sequence[Game], rounds: int, seconds: float, alone: bool) -> str:
    rivals = {
        f"{each.library} {each.game}": partial(cpu_time.rate, each.workload.work)
        for each in ([] if alone else peers.installed_peers())
        if each.game in ("hearts", "connect_four", "sparrow_mahjong") and each.observation_size
    }
    with released(python) as rate:
        timers: dict[tuple[str, str], Timer] = {(name, ""): timer for name, timer in rivals.items()}
        for game in games:
            timers[game.name, RELEASE] = partial(rate, f"{game.name}-v0")
            for form in (FLOATS, COMPACT) if game.small_counts else (FLOATS,):
                work = cpu_time.random_play(game.id, form == COMPACT)
                timers[game.id, form] = partial(cpu_time.rate, work)
        timed = np.array([[timer(seconds) for timer in timers.values()] for _ in range(rounds)])
    rates = dict(zip(timers, timed.T, strict=True))
    rows = []
    for game in games:
        others = [rates[game.name, RELEASE], *(rates[name, ""] for name in rivals)]
        for form, width in ((FLOATS, 4), (COMPACT, 2)):
            if (game.id, form) in rates:
                ratios = (spread(rates[game.id, form] / other, ".2f", "x") for other in others)
                rows.append((game.id, form, f"{width * game.observation_size:,}", *ratios))
    return table(("Game", "Observation", "Bytes", "The release's v0, floats", *rivals), rows)


def run(
    python: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The release's.")],
    game: Annotated[list[str] | None, typer.Option(help="Repeatable; by default all.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="How often each loop is timed.")] = 15,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of one timing.")] = 0.05,
    alone: Annotated[bool, typer.Option("--alone", help="Leave out the other libraries.")] = False,
    out: Annotated[Path, typer.Option(file_okay=False, help="For the page.")] = PAGE.parent,
) -> None:
    """Time the batches against those of another environment, and write into performance.md."""
    if sys.platform != "linux":
        raise typer.BadParameter("pinning to a core needs Linux")
    try:
        games = [mobzoo.get_game(name) for name in game or mobzoo.list_versions()]
    except mobzoo.MobZooError as error:
        raise typer.BadParameter(str(error)) from None
    page = page_in(out)
    with machine.pinned(1):
        figures = compare(python, games, rounds, seconds, alone)
    command = f"python -m benchmarks.release PYTHON --rounds {rounds} --seconds {seconds:g}"
    where = machine.description("numba", *(() if alone else ("open_spiel", "pgx", "jax")))
    text = f"{figures}\n\nMeasured on {date.today()} by `{command}`: {where}."
    write_section(page, RELEASE, text)
    print(text)


if __name__ == "__main__":
    typer.run(run)
