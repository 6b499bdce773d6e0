"""A run's folder, which has one writer, and in which nobody else's file is written over."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from mobzoo import MobZooError
from mobzoo.core.errors import shown
from mobzoo.core.files import contents, locked_folder, patiently
from mobzoo_training.runs.spec import SPEC

SUMMARY, LOGS, CURVE = "summary.json", "tensorboard", "curve.png"
USUAL_FOLDER = Path("runs")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MobZooError(f"can't write to {path}: {error.strerror}") from None


@contextmanager
def new_folder(out: Path | None, game: str) -> Iterator[Path]:
    """Lock `out`, or else the first of runs/GAME-1, runs/GAME-2, ... that is free."""
    if "\0" in str(out):
        raise MobZooError(f"{shown(str(out))} can't be the name of a folder")
    with writing(out or USUAL_FOLDER):
        folder = out or _next_usual(game)
        if not os.path.lexists(folder):
            folder.mkdir(parents=True, exist_ok=True)
        _require_empty(folder)  # before the lock, which is a file
    with locked_folder(folder, "training"):
        _require_empty(folder)  # another run may have come and gone
        yield folder


def _next_usual(game: str) -> Path:
    USUAL_FOLDER.mkdir(exist_ok=True)
    for number in count(1):
        with suppress(FileExistsError):
            (folder := USUAL_FOLDER / f"{game}-{number}").mkdir()
            break
    return folder


def _require_empty(folder: Path) -> None:
    found = contents(folder) if folder.is_dir() else None
    # On a full disk, the first release could leave an empty file.
    if found != set() and (found != {SPEC} or os.lstat(folder / SPEC).st_size):
        raise MobZooError(
            f"{folder} already exists and is not an empty folder; choose another, "
            "or go on with a run by --resume"
        )


def set_aside(path: Path) -> None:
    """Rename a file that has one of the run's names and that the run didn't leave there."""
    if os.path.lexists(path):
        names = (path.with_stem(f"{path.stem}-kept-{number}") for number in count(1))
        kept = next(name for name in names if not os.path.lexists(name))
        with writing(kept):
            patiently(lambda: path.rename(kept))
        print(f"mobzoo: {path.name} isn't as the run left it; kept as {kept.name}", file=sys.stderr)
