"""Output folders, which are never written over."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mobzoo import MobZooError
from mobzoo.core.files import PARTIAL, write_whole

LOCK = ".lock"


def claim(folder: str | os.PathLike[str], first_file: str, advice: str = "") -> Path:
    """Take a new or empty folder by creating `first_file` in it. Of two claimants, one wins."""
    path = Path(folder).expanduser()
    taken = MobZooError(f"{path} already exists and is not an empty folder; choose another{advice}")
    try:
        path.mkdir(parents=True, exist_ok=True)
        if any(path.iterdir()):
            raise taken
        (path / first_file).touch(exist_ok=False)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise MobZooError(f"can't write to {path}: {error.strerror}") from None
    return path


@contextmanager
def locked(folder: Path, doing: str) -> Iterator[None]:
    """One writer at a time. The system frees the lock when its holder dies, however it dies."""
    lock = FileLock(folder / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise MobZooError(f"another process is {doing} in {folder}") from None
    except OSError as error:
        raise MobZooError(f"can't write to {folder}: {error.strerror}") from None
    try:
        for leftover in folder.glob(PARTIAL):  # of a writer that was killed
            leftover.unlink()
        yield
    finally:
        lock.release()


def write_json(path: Path, data: Any) -> None:
    write_whole(path, (json.dumps(data, indent=2) + "\n").encode())
