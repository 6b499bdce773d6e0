"""A saved game: a replay, the person's seat, and the agents' names and dice."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mobzoo import MobZooError, Replay
from mobzoo.core.errors import LARGEST_SEED, shown
from mobzoo.core.files import read_json, write_whole
from mobzoo.core.options import first_fault
from mobzoo_app.table import Table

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
    if not isinstance(data, dict) or _FORMAT_KEY not in data:
        raise MobZooError(f'not a saved game: it has no "{_FORMAT_KEY}" key')
    if data[_FORMAT_KEY] != FORMAT:
        raise MobZooError(
            f"the game was saved in format {shown(data[_FORMAT_KEY])}, "
            f"and this version of MobZoo reads format {FORMAT}"
        )
    try:
        return SavedGame.model_validate(data)
    except ValidationError as error:
        raise MobZooError(first_fault(error)) from None


def is_harmless(agent: str) -> bool:
    """Whether an agent may be loaded on a file's word alone."""
    return _HARMLESS.fullmatch(agent) is not None
