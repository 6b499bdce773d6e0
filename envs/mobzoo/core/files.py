"""Writing a file so that a failure loses nothing."""

import os
import secrets
from pathlib import Path

from mobzoo.core.errors import MobZooError, shown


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
