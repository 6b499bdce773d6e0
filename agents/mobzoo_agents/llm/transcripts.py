"""What a model was told and what it replied, a JSON line a turn."""

import json
import os
import secrets
import time
from pathlib import Path
from typing import Any

from mobzoo import MobZooError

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
        process, lines = os.getpid(), [turn]
        if process not in self._paths:
            name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}.jsonl"
            self._paths[process] = self._folder / name
            lines.insert(0, self._heading)
        try:
            with self._paths[process].open("a", encoding="ascii", newline="\n") as file:
                file.write("".join(json.dumps(line) + "\n" for line in lines))
        except OSError as error:
            raise self._fault(error) from None

    def _fault(self, error: Exception) -> MobZooError:
        cause = getattr(error, "strerror", None) or error
        return MobZooError(f"can't save transcripts in {self._folder}: {cause}")
