"""What a model was told and what it replied, a JSON line a turn."""

import json
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from mobzoo import MobZooError
from mobzoo.core.files import patiently

FORMAT = 1


class Transcript:
    """A new file in the folder for each agent and process, so that none is ever overwritten."""

    def __init__(self, folder: str | os.PathLike[str], heading: dict[str, Any]) -> None:
        self._folder = Path(os.path.expanduser(folder)).absolute()
        self._heading = {"format": FORMAT, **heading}
        self._paths: dict[int, Path] = {}
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise self._fault(error) from None

    def add(self, turn: dict[str, Any]) -> None:
        process = os.getpid()
        if process not in self._paths:
            name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}.jsonl"
            self._paths[process] = self._folder / name
        try:
            patiently(lambda: self._append(self._paths[process], turn))
        except OSError as error:
            raise self._fault(error) from None

    def _append(self, path: Path, turn: dict[str, Any]) -> None:
        """The whole line or none of it, and the heading before the first."""
        size = path.stat().st_size if path.exists() else 0
        lines = [turn] if size else [self._heading, turn]
        try:
            with path.open("ab") as file:
                file.write("".join(json.dumps(line) + "\n" for line in lines).encode())
        except OSError:
            with suppress(OSError):
                if size:
                    os.truncate(path, size)
                else:
                    path.unlink()
            raise

    def _fault(self, error: Exception) -> MobZooError:
        cause = getattr(error, "strerror", None) or error
        return MobZooError(f"can't save transcripts in {self._folder}: {cause}")
