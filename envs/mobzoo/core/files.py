"""Reading stored JSON, and writing a file so that a failure loses nothing."""

import json
import os
import secrets
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.options import first_fault

LARGEST_JSON = 8_000_000
PARTIAL = f".{'[0-9a-f]' * 16}.partial"
"""A glob for what a killed `write_whole` may leave behind."""

Stored = TypeVar("Stored", bound=BaseModel)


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
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise MobZooError(f"can't write to {path}: {error.strerror}") from None


def read_json(path: str | os.PathLike[str], what: str) -> Any:
    """`what` is the kind of file. An error leaves it to the caller to name the path."""
    try:
        with Path(os.path.expanduser(path)).open("rb") as file:
            data = file.read(LARGEST_JSON + 1)
    except (OSError, ValueError) as error:
        raise MobZooError(getattr(error, "strerror", None) or str(error)) from None
    if len(data) > LARGEST_JSON:
        raise MobZooError("the file is over the limit of 8 MB")
    if not data.strip():
        raise MobZooError("the file is empty")
    try:
        return json.loads(data)  # which knows UTF-8 and UTF-16, and their byte-order marks
    except RecursionError:
        raise MobZooError(f"not a {what}: its lists are nested too deeply") from None
    except UnicodeDecodeError:
        raise MobZooError(f"not a {what}: the file is not UTF-8 text") from None
    except ValueError as error:
        raise MobZooError(f"not valid JSON: {error}") from None


def checked_format(data: Any, model: type[Stored], what: str, key: str, version: int) -> Stored:
    """`key` marks the data as a `what`, and holds the version of its format."""
    if not isinstance(data, dict) or key not in data:
        raise MobZooError(f'not a MobZoo {what}: it has no "{key}" key')
    if data[key] != version:
        raise MobZooError(
            f"the {what} has format {shown(data[key])}, "
            f"and this version of MobZoo reads format {version}"
        )
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise MobZooError(first_fault(error)) from None
