"""Tables on stdout and progress on stderr. Nothing here reads a user's text as markup."""

import json
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from mobzoo import Setup
from mobzoo_training import FaultWarning, Standing
from mobzoo_training.tournaments import sections
from mobzoo_training.tournaments.report import Report
from mobzoo_training.tournaments.sections import Section

_UNLIMITED_WIDTH = 10_000
_NARROWEST = 12


def printable(text: str) -> str:
    """One line that can't move the cursor or change the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]], words: set[str]) -> None:
    """The columns headed by `words` are set left and may wrap; the rest are figures."""
    _print_columns(headings, rows, [heading in words for heading in headings])


def _print_columns(
    headings: Sequence[str], rows: Sequence[Sequence[str]], wordy: Sequence[bool]
) -> None:
    console = Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH)
    cells = [[Text(printable(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    least = [
        min(width, _NARROWEST) if word else width for width, word in zip(widths, wordy, strict=True)
    ]
    # Figures wrap only where they would otherwise be cut off.
    fits = sum(least) + 2 * len(least) <= console.width
    columns = (
        Column(
            heading, justify="left" if word else "right", overflow="fold", no_wrap=fits and not word
        )
        for heading, word in zip(cells[0], wordy, strict=True)
    )
    table = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for row in cells[1:]:
        table.add_row(*row)
    console.print(table)


def print_sections(parts: Sequence[Section]) -> None:
    for section in parts:
        print(f"\n{section.title}")
        _print_section(section)


def _print_section(section: Section) -> None:
    wordy = [column < section.words for column in range(len(section.headings))]
    _print_columns(section.headings, section.rows, wordy)
    for note in section.notes:
        print(printable(note))


def interval(standing: Standing) -> str:
    return sections.percents(standing.ci95)


def print_ranking(setup: Setup, report: Report) -> None:
    print(f"{setup.game.id}, {setup.players} players, {report.plan['games']:,} games\n")
    _print_section(sections.ranking(report))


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


@contextmanager
def playing() -> Iterator[Callable[..., None]]:
    """What an agent prints stays out of the report, which shows the faults itself."""
    with (
        progress_bar("playing") as show,
        redirect_stdout(sys.stderr),
        warnings.catch_warnings(action="ignore", category=FaultWarning),
    ):
        yield show
