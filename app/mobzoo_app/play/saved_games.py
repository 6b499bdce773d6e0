"""A saved game: a replay, the person's seat, and the agents' names, versions and seed."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from mobzoo import MobZooError, Replay, get_game
from mobzoo.core.errors import LARGEST_SEED, shown
from mobzoo.core.files import (
    LARGEST_JSON,
    checked_format,
    locked,
    patiently,
    read_json,
    write_whole,
)
from mobzoo_app.play.table import Table, versions_of

FORMAT = 1
FORMAT_KEY = "mobzoo_saved_game"
# Any other name or option may import a module, open a file or reach an address.
_HARMLESS = re.compile(
    r"(random|search|champion)(-v\d+)?|heuristic(-v\d+)?(:style=\w+)?"
    r"|pretrained(-v\d+)?(:level=\d)?",
    re.ASCII,
)


class SavedGame(BaseModel):
    """A file as it stands. Its moves are checked by `table`."""

    model_config = ConfigDict(strict=True, extra="forbid")

    mobzoo_saved_game: int
    seat: int
    opponents: Annotated[list[str], Field(fail_fast=True)]
    versions: dict[str, str] = {}
    """What each bare name meant. MobZoo 0.1.0 left this out, and meant v0."""
    agent_seed: Annotated[int, Field(ge=0, le=LARGEST_SEED, alias="dice")]
    replay: dict[str, Any]

    def table(self, opponents: Sequence[str] = ()) -> Table:
        """The game, with other opponents if any are given. No agent is loaded yet."""
        env = Replay.from_dict(self.replay).env()
        # To name an opponent again is to trust it, and doesn't change its version.
        others = [name for name in opponents if name not in self.opponents]
        versions = self.versions | versions_of(others, env.setup.game)
        return Table(env, self.seat, opponents or self.opponents, self.agent_seed, versions)

    def resumed(self, game: str | None, opponents: Sequence[str]) -> Table:
        """As `table`, with its agents loaded, of which the file can choose only harmless ones."""
        table = self.table(opponents)
        played = table.setup.game
        if game not in (None, played.name, played.id):
            raise MobZooError(f"this is a game of {played.id}, not {get_game(str(game)).id}")
        if table.over:
            return table
        for name in () if opponents else table.opponents:
            if not _HARMLESS.fullmatch(name):
                raise MobZooError(
                    f"the opponent {shown(name)} is loaded only if you name it: "
                    "add --against AGENT, once for all the other seats or once for each"
                )
        table.load_agents()
        return table


def read(path: Path) -> SavedGame:
    data = read_json(path, "saved game")
    if isinstance(data, dict) and "mobzoo_replay" in data:
        raise MobZooError("this is a replay, not a saved game; `mobzoo replay` shows it")
    return checked_format(data, SavedGame, "saved game", FORMAT_KEY, FORMAT)


def unused(path: Path) -> Path:
    full = os.path.abspath(os.path.expanduser(path))
    if os.path.lexists(full):
        raise MobZooError(f"{path} already exists; choose another name")
    if not os.path.isdir(os.path.dirname(full)):
        raise MobZooError(f"can't write to {path}: there is no such folder")
    return path


class SaveFile(ExitStack):
    """One game's file. Until it is closed, no other table can take it."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._known: bytes | None = None
        if "\0" in str(path) or not os.path.isdir(path.expanduser().absolute().parent):
            raise MobZooError(f"{path}: No such file or folder")
        self._real = real = Path(os.path.realpath(path.expanduser()))
        lock = real.parent / f".{real.name}.lock"
        refusal = f"{path} is open in another `mobzoo play` or `mobzoo serve`; stop that first"
        self.enter_context(locked(lock, refusal))
        self.callback(_remove, lock)

    @classmethod
    def new(cls, path: Path, table: Table) -> "SaveFile":
        with ExitStack() as on_failure:
            file = on_failure.enter_context(cls(unused(path)))
            file.save(table)
            on_failure.pop_all()
        return file

    def read(self) -> SavedGame:
        self._known = self._stored()
        return read(self.path)

    def save(self, table: Table) -> None:
        versions = {"versions": table.versions} if table.versions else {}
        saved = {FORMAT_KEY: FORMAT, "seat": table.seat, "opponents": table.opponents, **versions}
        saved |= {"dice": table.agent_seed, "replay": table.replay_dict()}
        data = (json.dumps(saved, separators=(",", ":")) + "\n").encode()
        if len(data) > LARGEST_JSON:
            raise MobZooError(f"{self.path}: the saved game would be over the limit of 8 MB")
        if self._stored() not in (None, self._known):
            raise MobZooError(f"{self.path} was changed by another program, and is left as it is")
        write_whole(self.path, data)
        self._known = data

    def _stored(self) -> bytes | None:
        try:
            with patiently(lambda: self._real.open("rb")) as file:
                return file.read(LARGEST_JSON + 1)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise MobZooError(f"can't read {self.path.name}: {error.strerror}") from None


def _remove(lock: Path) -> None:
    with suppress(OSError):  # Windows refuses while it is held, and there filelock removes it
        lock.unlink()
