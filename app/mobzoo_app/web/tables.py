"""All of one server's games, a file each, and the agents that it may seat."""

import hashlib
import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mobzoo import MobZooError, Setup
from mobzoo.core.errors import checked_seed, shown
from mobzoo.core.files import LOCK, locked, patiently, reading
from mobzoo_agents.registry import resolve
from mobzoo_app.play.saved_games import SaveFile
from mobzoo_app.play.table import Table

_ID = re.compile(r"[0-9a-f]{12}")
_VERSION = re.compile(r"^(\w+)-v\d+(?=:|$)")
_KEPT_OPEN = 8


class NoSuchGame(MobZooError):
    def __init__(self) -> None:
        super().__init__("there is no such game")


class Tables:
    def __init__(
        self, folder: Path, agents: Sequence[str], adviser: str | None, seed: int | None = None
    ) -> None:
        if adviser is not None:
            resolve(adviser)
        self._shipped = {name for name in agents if resolve(name).kind == "shipped"}
        self.agents = {_key(name): name for name in agents}
        """By a key that says nothing, which is all that a request can name."""
        self.adviser = adviser
        self._folder = folder
        self._seed = None if seed is None else checked_seed(seed)
        self._open: OrderedDict[str, tuple[Table, SaveFile]] = OrderedDict()
        self._locks: dict[str, threading.Lock] = {}
        self._books = threading.RLock()  # for those two

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Take the folder, so that no other server writes over its games."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise MobZooError(f"can't keep games in {self._folder}: {error.strerror}") from None
        with locked(self._folder / LOCK, f"another server is using {self._folder}; choose a --dir"):
            try:
                yield
            finally:
                for game in list(self._open):
                    self._close(game)

    def files(self) -> list[Path]:
        """The games' files, the last played first."""
        found = [path for path in self._folder.glob("*.json") if _ID.fullmatch(path.stem)]
        return sorted(found, key=lambda path: path.lstat().st_mtime_ns, reverse=True)

    def start(self, setup: Setup, seat: int, keys: Sequence[str]) -> str:
        if not set(keys) <= set(self.agents):
            raise MobZooError("this server doesn't offer that opponent; reload the page")
        return self._add(Table.deal(setup, seat, [self.agents[key] for key in keys], self._seed))

    def go_on(self, table: Table) -> str:
        """Keep a position of a finished game as a game of its own."""
        if table.over:
            raise MobZooError("the game is over here; go back a move or more")
        self._check_opponents(table)
        table.load_agents()
        return self._add(table)

    def _add(self, table: Table) -> str:
        game = secrets.token_hex(6)
        self._keep(game, table, SaveFile.new(self._path(game), table))
        return game

    @contextmanager
    def table(self, game: str) -> Iterator[Table]:
        """A game, for one request at a time. What is played in it is saved, whatever fails."""
        with self._lock_of(game):
            table, file = self._open.get(game) or self._load(game)
            self._keep(game, table, file)
            before = table.moves
            try:
                yield table
            finally:
                try:
                    if table.moves != before:
                        file.save(table)
                except MobZooError:
                    self._close(game)  # or the page would go on from moves that a restart loses
                    raise

    def delete(self, game: str) -> None:
        with self._lock_of(game):
            self._close(game)
            with SaveFile(self._path(game)) as file:
                try:
                    patiently(file.path.unlink)
                except OSError as error:
                    raise MobZooError(f"can't delete {game}.json: {error.strerror}") from None

    def _path(self, game: str) -> Path:
        return self._folder / f"{game}.json"

    def _lock_of(self, game: str) -> threading.Lock:
        if not _ID.fullmatch(game) or not self._path(game).is_file():
            raise NoSuchGame
        with self._books:
            return self._locks.setdefault(game, threading.Lock())

    def _load(self, game: str) -> tuple[Table, SaveFile]:
        with ExitStack() as on_failure:
            file = on_failure.enter_context(SaveFile(self._path(game)))
            with reading(file.path.name):
                table = file.read().table()
            if not table.over:
                self._check_opponents(table)
            on_failure.pop_all()
        return table, file

    def _check_opponents(self, table: Table) -> None:
        for name, exact in zip(table.opponents, table.exact_opponents, strict=True):
            offered = {name, exact} & set(self.agents.values())
            if not (offered or _VERSION.sub(r"\1", exact) in self._shipped):
                raise MobZooError(
                    f"this game has the opponent {shown(name)}, which the server wasn't "
                    "started with; if you trust it, name it with --agent"
                )

    def _keep(self, game: str, table: Table, file: SaveFile) -> None:
        with self._books:
            self._open[game] = table, file
            self._open.move_to_end(game)
            for old in list(self._open)[:-_KEPT_OPEN]:
                if (idle := self._locks.setdefault(old, threading.Lock())).acquire(blocking=False):
                    self._close(old)
                    idle.release()

    def _close(self, game: str) -> None:
        with self._books:
            kept = self._open.pop(game, None)
        if kept is not None:
            kept[1].close()
            kept[0].leave()


def _key(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:12]
