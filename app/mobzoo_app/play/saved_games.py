"""A saved game: a replay, the person's seat, and the agents' names and dice."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from mobzoo import MobZooError, Replay
from mobzoo.core.errors import LARGEST_SEED
from mobzoo.core.files import checked_format, read_json, write_whole
from mobzoo_app.play.table import Table

FORMAT = 1
_FORMAT_KEY = "mobzoo_saved_game"
# Any other name or option may import a module, open a file or reach an address.
_HARMLESS = re.compile(
    r"(random|search|pretrained|champion)(-v\d+)?|heuristic(-v\d+)?(:style=\w+)?", re.ASCII
)


class SavedGame(BaseModel):
    """A file as it stands. Its moves are checked by `table`."""

    model_config = ConfigDict(strict=True, extra="forbid")

    mobzoo_saved_game: int
    seat: int
    opponents: Annotated[list[str], Field(fail_fast=True)]
    dice: Annotated[int, Field(ge=0, le=LARGEST_SEED)]
    replay: dict[str, Any]

    def table(self, opponents: Sequence[str] = ()) -> Table:
        """The game, with other opponents if any are given. No agent is loaded yet."""
        env = Replay.from_dict(self.replay).env()
        return Table(env, self.seat, opponents or self.opponents, self.dice)


def save(table: Table, path: Path) -> None:
    saved = SavedGame(
        mobzoo_saved_game=FORMAT,
        seat=table.seat,
        opponents=table.opponents,
        dice=table.dice,
        replay=table.replay().to_dict(),
    )
    write_whole(path, (json.dumps(saved.model_dump(), separators=(",", ":")) + "\n").encode())


def read(path: Path) -> SavedGame:
    data = read_json(path, "saved game")
    if isinstance(data, dict) and "mobzoo_replay" in data:
        raise MobZooError("this is a replay, not a saved game; `mobzoo replay` shows it")
    return checked_format(data, SavedGame, "saved game", _FORMAT_KEY, FORMAT)


def is_harmless(agent: str) -> bool:
    """Whether an agent may be loaded on a file's word alone."""
    return _HARMLESS.fullmatch(agent) is not None
