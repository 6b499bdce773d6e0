"""Stored files: reading one within a limit, writing one whole, and keeping to one writer."""

import json
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.options import first_fault

LARGEST_JSON = 8_000_000
DEEPEST_JSON = 32
PARTIAL = f".{'[0-9a-f]' * 16}.partial"
"""A glob for what a killed `write_whole` may leave behind."""
LOCK = ".lock"
# What file browsers leave in a folder that they have shown.
_CLUTTER = (".DS_Store", "._*", "Thumbs.db", "desktop.ini", ".directory")
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds

Stored = TypeVar("Stored", bound=BaseModel)
T = TypeVar("T")


def patiently(touch: Callable[[], T]) -> T:
    """Windows refuses a file for as long as a virus scanner or an indexer has it open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return touch()
        time.sleep(pause)
    return touch()


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Whenever the process dies, `path` holds the old contents or the new."""
    try:
        target = Path(os.path.realpath(os.path.expanduser(path)))
    except ValueError:
        raise MobZooError(f"{shown(path)} can't be the name of a file") from None
    partial = target.parent / f".{secrets.token_hex(8)}.partial"
    try:
        if target.exists() and not target.is_file():
            raise MobZooError(f"can't write to {path}: it is not a plain file")
        try:
            with partial.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            patiently(lambda: partial.replace(target))
        finally:
            with suppress(OSError):  # the folder's next writer clears it
                partial.unlink()
    except OSError as error:
        raise MobZooError(f"can't write to {path}: {error.strerror}") from None


def write_json(path: str | os.PathLike[str], data: Any) -> None:
    write_whole(path, (json.dumps(data, indent=2) + "\n").encode())


def read_json(path: str | os.PathLike[str], what: str, limit: int = LARGEST_JSON) -> Any:
    """`what` is the kind of file. An error leaves it to the caller to name the path."""
    try:
        with Path(os.path.expanduser(path)).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise MobZooError(getattr(error, "strerror", None) or str(error)) from None
    return parse_json(data, what, limit)


def parse_json(data: bytes | str, what: str, limit: int = LARGEST_JSON) -> Any:
    if len(data) > limit:
        raise MobZooError(f"the file is over the limit of {limit / 1e6:g} MB")
    if not data.strip():
        raise MobZooError("the file is empty")
    too_deep = MobZooError(f"not a {what}: its lists are nested too deeply")
    try:
        parsed = json.loads(data)  # which knows UTF-8 and UTF-16, and their byte-order marks
    except RecursionError:
        raise too_deep from None
    except UnicodeDecodeError:
        raise MobZooError(f"not a {what}: the file is not UTF-8 text") from None
    except ValueError as error:
        raise MobZooError(f"not valid JSON: {error}") from None
    # What the parser just manages would still overflow the stack of whatever walks it next.
    level = [parsed]
    for _ in range(DEEPEST_JSON):
        nests = (one for one in level if isinstance(one, dict | list))
        level = [it for one in nests for it in (one.values() if isinstance(one, dict) else one)]
    if level:
        raise too_deep
    return parsed


def checked_format(data: Any, model: type[Stored], what: str, key: str, version: int) -> Stored:
    """`key` marks the data as a `what`, and holds the version of its format: 1 to `version`."""
    if not isinstance(data, dict) or key not in data:
        raise MobZooError(f'not a MobZoo {what}: it has no "{key}" key')
    if data[key] not in range(1, version + 1):
        known = "format 1" if version == 1 else f"formats 1 to {version}"
        raise MobZooError(
            f"the {what} has format {shown(data[key])}, and this version of MobZoo reads {known}"
        )
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise MobZooError(first_fault(error)) from None


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put the path before any refusal of its contents."""
    try:
        yield
    except MobZooError as error:
        raise MobZooError(f"{path}: {error}") from None


def contents(folder: Path) -> set[str]:
    """The names in a folder, without our lock and leftovers, or a file browser's clutter."""
    ignored = (LOCK, PARTIAL, *_CLUTTER)
    return {path.name for path in folder.iterdir() if not any(map(path.match, ignored))}


@contextmanager
def locked(lock: Path, refusal: str) -> Iterator[None]:
    """One holder at a time. The system frees the lock when its holder dies, however it dies."""
    try:
        held = FileLock(lock, thread_local=False).acquire(timeout=0)
    except Timeout:
        raise MobZooError(refusal) from None
    except OSError as error:
        raise MobZooError(f"can't write to {lock.parent}: {error.strerror}") from None
    with held:
        yield


@contextmanager
def locked_folder(folder: Path, doing: str) -> Iterator[None]:
    """Be the only writer in a folder, and clear what a killed one left."""
    with locked(folder / LOCK, f"another process is {doing} in {folder}"):
        for leftover in folder.glob(PARTIAL):
            with suppress(OSError):
                leftover.unlink()
        yield
