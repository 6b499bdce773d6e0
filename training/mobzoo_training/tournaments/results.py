"""A tournament's folder: what was to be played, every game as it comes, and then the report.

Rows are appended and synced, and only then does `progress.json` count them. Whatever a killed
run wrote beyond that count is cut off and played again.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, NonNegativeInt, ValidationError

from mobzoo import MobZooError
from mobzoo.core.errors import shown
from mobzoo.core.files import contents, locked_folder, write_json, write_whole
from mobzoo.core.records import Array
from mobzoo_training.tournaments import rows
from mobzoo_training.tournaments.matches import Played
from mobzoo_training.tournaments.plan import FORMAT, Plan
from mobzoo_training.tournaments.report import Report
from mobzoo_training.tournaments.standings import Notes

PLAN, PROGRESS, RANKING, PAGE = "tournament.json", "progress.json", "ranking.json", "report.html"
GAMES, ACTIONS, DEALS, DEAL_COUNTS = "games.csv", "actions.csv", "deals.csv", "deal_counts.bin"
LARGEST_JSON = 64_000_000


class Progress(BaseModel):
    tables: NonNegativeInt
    files: dict[str, tuple[NonNegativeInt, int]]
    """Each file's length and CRC-32 after those tables."""
    first_faults: dict[int, str] = {}
    counters: dict[int, dict[str, int | float]] = {}


class Results:
    """Made by `opened`."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan, self._notes = folder, plan, Notes()
        self._headers = {GAMES: rows.encoded([rows.GAME_COLUMNS])}
        if plan.replays:
            self._headers[ACTIONS] = rows.encoded([rows.ACTION_COLUMNS])
        if plan.deals:
            from mobzoo_training import deals

            self._headers |= {DEALS: deals.csv_header(plan.setup), DEAL_COUNTS: b""}
        if not (folder / PROGRESS).exists() and not (folder / GAMES).exists():
            write_json(folder / PROGRESS, Progress(tables=0, files={}).model_dump())
        progress = read_progress(folder)
        self.tables, self._files = progress.tables, progress.files
        whole = self.tables == plan.tables or self.tables in range(
            0, plan.tables, plan.tables_at_once
        )
        if not whole or set(self._files) != (set(self._headers) if self.tables else set()):
            raise MobZooError(f"{folder / PROGRESS} is damaged: it doesn't fit the tournament")
        self._notes.first_faults, self._notes.counters = progress.first_faults, progress.counters
        for name, (length, checksum) in self._files.items():
            _check_start(folder / name, length, checksum)
        for name in self._headers:
            length = self._files.get(name, (0, 0))[0]
            if (folder / name).exists() and (folder / name).stat().st_size > length:
                os.truncate(folder / name, length)

    def earlier(self) -> Iterator[tuple[Played, Array | None]]:
        """The games that are stored already, each batch with its deals' counts."""
        if not self.tables:
            return
        plan, players = self._plan, self._plan.setup.players
        counts = None
        if plan.deals:
            stored = np.memmap(self._folder / DEAL_COUNTS, "<i4", "r")
            counts = stored.reshape(self.tables, players, players, -1)
        chunks = takewhile(lambda tables: tables.start < self.tables, plan.chunks())
        for played in rows.read_games(self._folder / GAMES, plan, chunks):
            if played.table[0] == 0:
                notes = self._notes
                played = played._replace(first_faults=notes.first_faults, counters=notes.counters)
            part = None if counts is None else np.concatenate(counts[played.table])
            yield played, part

    def add(self, played: Played) -> None:
        parts = {GAMES: rows.game_rows(played, self._plan.names)}
        if played.moves is not None:
            parts[ACTIONS] = rows.action_rows(played)
        if played.dealings is not None:
            from mobzoo_training import deals

            parts[DEALS] = deals.csv_rows(played.dealings, played, self._plan.names)
            parts[DEAL_COUNTS] = played.dealings.counts.astype("<i4").tobytes()
        for name, data in parts.items():
            self._append(name, data if self.tables else self._headers[name] + data)
        self.tables += len(played.table)
        self._notes.add(played)
        progress = {"tables": self.tables, "files": self._files, **vars(self._notes)}
        write_json(self._folder / PROGRESS, progress)

    def finish(self, report: Report) -> None:
        write_whole(self._folder / PAGE, report.html().encode(errors="backslashreplace"))
        write_json(self._folder / RANKING, report.to_dict())

    def _append(self, name: str, data: bytes) -> None:
        with (self._folder / name).open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        length, checksum = self._files.get(name, (0, 0))
        self._files[name] = length + len(data), zlib.crc32(data, checksum)


@contextmanager
def opened(out: str | os.PathLike[str], plan: Plan) -> Iterator[Results]:
    """A new or empty folder, or one in which the same tournament was begun."""
    folder, wanted = Path(out).expanduser(), json.loads(json.dumps(plan.to_dict()))
    _check_folder(folder, wanted)  # first, so that a refused folder gets not even a lock
    with locked_folder(folder, "running this tournament"):
        if not _check_folder(folder, wanted):
            write_json(folder / PLAN, wanted)
        yield Results(folder, plan)


def _check_folder(folder: Path, wanted: dict[str, Any]) -> bool:
    """Whether the folder holds this tournament. It is refused if it holds anything else."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = contents(folder)
    except FileExistsError:
        names = {folder.name + "/"}
    except OSError as error:
        raise MobZooError(f"can't write to {folder}: {error.strerror}") from None
    if not names:
        return False
    if PLAN not in names:
        raise MobZooError(f"{folder} already exists and is not an empty folder; choose another")
    if (change := _difference(read_plan(folder), wanted)) is not None:
        raise MobZooError(
            f"{folder} holds a different tournament ({change}); choose another folder"
        )
    if objects := [name for name, mark in wanted["fingerprints"].items() if mark is None]:
        raise MobZooError(
            f"{folder} holds a tournament, and nothing shows that the object {objects[0]} is the "
            "same as then; choose another folder. Only named agents can be resumed"
        )
    return True


def _difference(stored: Any, wanted: Any, where: str = "") -> str | None:
    if stored == wanted:
        return None
    if isinstance(stored, dict) and isinstance(wanted, dict):
        # The game first: another game changes much else.
        for key in sorted(wanted, key=lambda key: key != "setup"):
            if change := _difference(stored.get(key), wanted[key], f"{where} {key}"):
                return change
        return None
    return f"{where.strip()}: {shown(stored)} there, {shown(wanted)} now"


def read_plan(folder: Path) -> dict[str, Any]:
    stored = _read_json(folder / PLAN)
    if not isinstance(stored, dict) or "format" not in stored:
        raise MobZooError(f"{folder / PLAN} is not a tournament's plan")
    if stored["format"] != FORMAT:
        raise MobZooError(
            f"{folder / PLAN} has format {shown(stored['format'])}, and this MobZoo reads {FORMAT}"
        )
    return stored


def read_progress(folder: Path) -> Progress:
    try:
        return Progress.model_validate(_read_json(folder / PROGRESS))
    except ValidationError:
        raise MobZooError(f"{folder / PROGRESS} is damaged") from None


def _read_json(path: Path) -> Any:
    try:
        if path.stat().st_size > LARGEST_JSON:
            raise ValueError
        return json.loads(path.read_bytes())
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise MobZooError(f"{path} is cut off, or is not a tournament's file") from None


def _check_start(path: Path, length: int, checksum: int) -> None:
    found, left = 0, length
    try:
        with path.open("rb") as file:
            while left and (data := file.read(min(left, 1 << 20))):
                found, left = zlib.crc32(data, found), left - len(data)
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror}; the tournament can't go on") from None
    if left or found != checksum:
        raise MobZooError(
            f"{path} has changed since it was written; put it back, or choose another folder"
        )
