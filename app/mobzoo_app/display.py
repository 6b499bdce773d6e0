"""Tables on stdout and progress on stderr. Nothing here reads a user's text as markup."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from mobzoo import Setup
from mobzoo_training import Standing

_UNLIMITED_WIDTH = 10_000


def printable(text: str) -> str:
    """One line that can't move the cursor or change the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]], words: set[str]) -> None:
    """The columns headed by `words` are set left and may wrap; the rest are figures."""
    columns = (
        Column(heading, overflow="fold")
        if heading in words
        else Column(heading, justify="right", no_wrap=True)
        for heading in headings
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH).print(table)


def interval(standing: Standing) -> str:
    return "{:.1%} to {:.1%}".format(*standing.ci95)


def print_ranking(setup: Setup, ranking: Sequence[Standing]) -> None:
    games = sum(standing.games for standing in ranking) // setup.players
    print(f"{setup.game.id}, {setup.players} players, {games:,} games\n")
    rows = [
        (
            str(1 + sum(other.win_share > standing.win_share for other in ranking)),
            standing.agent,
            f"{standing.win_share:.1%}",
            interval(standing),
            f"{standing.mean_score:.1f}",
            f"{standing.games:,}",
        )
        for standing in ranking
    ]
    print_table(("#", "agent", "win share", "95% interval", "mean score", "seats"), rows, {"agent"})
    par = sum(standing.win_share for standing in ranking) / len(ranking)
    print(f"\nWin share is wins for each seat played; the average here is {par:.1%}.")
    print_truncated(sum(standing.truncated for standing in ranking) // setup.players)


def print_truncated(games: int) -> None:
    if games:
        print(f"max_cycles stopped {games:,} games, which nobody won.")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[..., None]]:
    """Gives `show(share done, note="")`. Without a terminal, each tenth with a note gets a line."""
    console = Console(stderr=True)
    bar = Progress(
        TextColumn("{task.fields[title]}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        disable=not console.is_interactive,
    )
    task, tenths = bar.add_task("", total=1, title=title), -1

    def show(done: float, note: str = "") -> None:
        nonlocal tenths
        bar.update(task, completed=done, description=note)
        if bar.disable and note and int(done * 10) > tenths:
            tenths = int(done * 10)
            print(f"{title} {done:4.0%}  {note}", file=sys.stderr, flush=True)

    with bar:
        yield show
