"""All of one server's games, a file each, and the agents that it may seat."""

import hashlib
import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mobzoo import MobZooError, Setup, View
from mobzoo.core.errors import checked_seed, shown
from mobzoo_agents.registry import resolve
from mobzoo_app.play import saved_games
from mobzoo_app.play.hints import Adviser, Hint
from mobzoo_app.play.table import Table

_ID = re.compile(r"[0-9a-f]{12}")
_KEPT_IN_MEMORY = 8


class NoSuchGame(MobZooError):
    def __init__(self) -> None:
        super().__init__("there is no such game")


class Club:
    def __init__(
        self, folder: Path, agents: Sequence[str], adviser: str, seed: int | None = None
    ) -> None:
        for name in (*agents, adviser):
            resolve(name)
        self.agents = {_key(name): name for name in agents}
        """By a key that says nothing, which is all that a request can name."""
        self.adviser = adviser
        self._folder = folder
        self._seed = None if seed is None else checked_seed(seed)
        self._tables: OrderedDict[str, Table] = OrderedDict()
        self._locks: dict[str, threading.Lock] = {}
        self._books = threading.Lock()  # for those two
        self._adviser: Adviser | None = None
        self._advising = threading.Lock()

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Take the folder, so that no other server writes over its games."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            held = FileLock(self._folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise MobZooError(f"another server is using {self._folder}; choose a --dir") from None
        except OSError as error:
            raise MobZooError(f"can't keep games in {self._folder}: {error.strerror}") from None
        with held:
            yield

    def files(self) -> list[Path]:
        """The games' files, the last played first."""
        found = [path for path in self._folder.glob("*.json") if _ID.fullmatch(path.stem)]
        return sorted(found, key=lambda path: path.lstat().st_mtime_ns, reverse=True)

    def start(self, setup: Setup, seat: int, keys: Sequence[str]) -> str:
        if not set(keys) <= set(self.agents):
            raise MobZooError("this server doesn't offer that opponent; reload the page")
        table = Table.deal(setup, seat, [self.agents[key] for key in keys], self._seed)
        game = secrets.token_hex(6)
        saved_games.save(table, self._path(game))
        self._remember(game, table)
        return game

    @contextmanager
    def table(self, game: str) -> Iterator[Table]:
        """A game, for one request at a time. What is played in it is saved, whatever fails."""
        with self._lock_of(game):
            table = self._tables.get(game) or self._load(game)
            self._remember(game, table)
            before = table.moves
            try:
                yield table
            finally:
                if table.moves != before:
                    self._save(game, table)

    def hint(self, view: View) -> Hint:
        with self._advising:
            if self._adviser is None or self._adviser.setup is not view.setup:
                self._adviser = Adviser(self.adviser, view.setup)
            return self._adviser.hint(view)

    def delete(self, game: str) -> None:
        with self._lock_of(game):
            self._path(game).unlink(missing_ok=True)
            self._forget(game)

    def _path(self, game: str) -> Path:
        return self._folder / f"{game}.json"

    def _lock_of(self, game: str) -> threading.Lock:
        if not _ID.fullmatch(game) or not self._path(game).is_file():
            raise NoSuchGame
        with self._books:
            return self._locks.setdefault(game, threading.Lock())

    def _load(self, game: str) -> Table:
        try:
            table = saved_games.read(self._path(game)).table()
        except MobZooError as error:
            raise MobZooError(f"{game}.json: {error}") from None
        for name in table.opponents:
            if name not in self.agents.values() and not table.over:
                raise MobZooError(
                    f"this game has the opponent {shown(name)}, which the server wasn't started "
                    "with; if you trust it, name it with --agent"
                )
        return table

    def _save(self, game: str, table: Table) -> None:
        try:
            saved_games.save(table, self._path(game))
        except MobZooError:
            self._forget(game)  # or the page would go on from moves that a restart loses
            raise

    def _remember(self, game: str, table: Table) -> None:
        with self._books:
            self._tables[game] = table
            self._tables.move_to_end(game)
            if len(self._tables) > _KEPT_IN_MEMORY:
                self._tables.popitem(last=False)

    def _forget(self, game: str) -> None:
        with self._books:
            self._tables.pop(game, None)


def _key(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
