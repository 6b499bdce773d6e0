"""The file that a command writes beside its report."""

import os
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from mobzoo.core.files import write_whole
from mobzoo_app import display

Force = Annotated[bool, typer.Option("--force", help="Write over that file.")]


def unused(stem: str, suffix: str) -> Path:
    """The first of `stem-1`, `stem-2`, ... that the current folder lacks."""
    paths = (Path(f"{stem}-{number}{suffix}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def write_beside_report(path: Path, data: bytes, key: str, report: dict[str, Any] | None) -> None:
    """Name the file under `key` of a JSON report, which is printed even if writing fails."""
    written = None
    try:
        write_whole(path, data)
        written = str(path)
    finally:
        if report is not None:
            display.print_json({**report, key: written})
    if report is None:
        print(display.printable(f"Wrote {path}"))
