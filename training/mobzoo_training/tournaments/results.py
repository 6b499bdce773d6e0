"""A tournament's folder: what was to be played, every game as it comes, and then the report.

Rows are appended and synced, and only then does `progress.json` count them. Bytes beyond that
count are a killed run's if playing on gives the same. Any others are never destroyed.
"""

import csv
import json
import os
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.errors import shown
from mobzoo.core.files import contents, locked_folder, patiently, reading, write_json, write_whole
from mobzoo.core.records import Array
from mobzoo_agents.registry import resolve
from mobzoo_training import deals
from mobzoo_training.deals.weighing import Weighed
from mobzoo_training.tournaments import rows, stored
from mobzoo_training.tournaments.contest import Contest
from mobzoo_training.tournaments.fingerprints import fits
from mobzoo_training.tournaments.matches import Played
from mobzoo_training.tournaments.report import Report
from mobzoo_training.tournaments.standings import Notes
from mobzoo_training.tournaments.stored import (
    ACTIONS,
    DEAL_COUNTS,
    DEALS,
    GAMES,
    PLAN,
    PROGRESS,
    WORTH,
)

_MOST_SET_ASIDE = 64_000_000


class Results:
    """Made by `opened`."""

    def __init__(self, folder: Path, contest: Contest, plan: dict[str, Any], locked: bool) -> None:
        self._folder, self._contest, self._locked = folder, contest, locked
        self.plan = plan
        """As in `tournament.json`."""
        self._headers = {GAMES: rows.encoded([rows.GAME_COLUMNS])}
        if contest.replays:
            self._headers[ACTIONS] = rows.encoded([rows.ACTION_COLUMNS])
        if contest.deals:
            self._headers |= {DEALS: deals.csv_header(contest.setup), DEAL_COUNTS: b""}
        if contest.weighing:
            self._headers[WORTH] = rows.encoded([Weighed._fields])
        if not (folder / PROGRESS).exists() and not (folder / GAMES).exists():
            write_json(folder / PROGRESS, stored.Progress(tables=0, files={}).model_dump())
        self._progress = progress = stored.read_progress(folder)
        self.tables, self._files = progress.tables, progress.files
        self._notes = Notes(progress.first_faults, progress.counters)
        whole = self.tables == contest.tables or self.tables in contest.starts()
        if not whole or set(self._files) != (set(self._headers) if self.tables else set()):
            raise stored.unfitting(folder)
        for name, (length, _) in self._files.items():
            with stored.checked(folder, name, progress) as file:
                if self.tables == contest.tables and file.seek(0, os.SEEK_END) > length:
                    _tell(f"what was added to {folder / name} is left there, and is not counted")

    def earlier(self) -> Iterator[tuple[Played, Array | None]]:
        """The games that are stored already, each batch with its deals' counts."""
        if not self.tables:
            return
        contest, players = self._contest, self._contest.setup.players
        batches = map(contest.batch_at, range(0, self.tables, contest.tables_at_once))
        with ExitStack() as stack:
            files = {
                name: stack.enter_context(stored.checked(self._folder, name, self._progress))
                for name in self._files.keys() & {GAMES, DEAL_COUNTS, WORTH}
            }
            weighed: deque[Weighed] = deque()
            if contest.weighing:
                weighed += rows.read_weighed(files[WORTH].read(self._files[WORTH][0]))
            for played in rows.read_games(files[GAMES], contest.schedule, batches):
                if played.table[0] == 0:
                    played = played._replace(**vars(self._notes))
                counts = None
                if contest.deals:
                    size = self._files[DEAL_COUNTS][0] // self.tables * len(played.table)
                    counts = np.frombuffer(files[DEAL_COUNTS].read(size), "<i4")
                    counts = counts.reshape(len(played.table) * players, players, -1)
                mine = []
                while weighed and weighed[0].game // players <= played.table[-1]:
                    mine.append(weighed.popleft())
                yield played._replace(weighed=mine), counts
            if any(file.tell() != self._files[name][0] for name, file in files.items()):
                raise stored.unfitting(self._folder)

    def add(self, played: Played) -> None:
        parts = {GAMES: rows.game_rows(played, self._contest.names)}
        if played.moves is not None:
            parts[ACTIONS] = rows.action_rows(played)
        if played.dealings is not None:
            parts[DEALS] = deals.csv_rows(played.dealings, played, self._contest.names)
            parts[DEAL_COUNTS] = played.dealings.counts.astype("<i4").tobytes()
        if self._contest.weighing:
            parts[WORTH] = rows.encoded(played.weighed)
        for name, data in parts.items():
            path = self._folder / name
            try:
                self._append(path, data if self.tables else self._headers[name] + data)
            except OSError as error:
                raise MobZooError(f"can't write to {path}: {error.strerror}") from None
        self.tables += len(played.table)
        self._notes.add(played)
        progress = {"tables": self.tables, "files": self._files, **vars(self._notes)}
        write_json(self._folder / PROGRESS, progress)

    def finish(self, report: Report) -> None:
        """A file that is there already may have been edited, so it stays."""
        ranking = json.dumps(report.to_dict(), indent=2) + "\n"
        for name, text in ((stored.PAGE, report.html()), (stored.RANKING, ranking)):
            path, data = self._folder / name, text.encode(errors="backslashreplace")
            if os.path.lexists(path):
                if not (path.is_file() and path.stat().st_size == len(data)) or (
                    patiently(path.read_bytes) != data
                ):
                    _tell(f"{path} differs from this report; remove it to have it written anew")
            elif self._locked:
                write_whole(path, data)

    def _append(self, path: Path, data: bytes) -> None:
        length, checksum = self._files.get(path.name, (0, 0))
        with patiently(lambda: path.open("a+b")) as file:
            if not 0 <= file.seek(0, os.SEEK_END) - length <= len(data) + _MOST_SET_ASIDE:
                raise stored.changed(path)
            file.seek(length)
            if not data.startswith(tail := file.read()):
                aside = path.with_stem(f"{path.stem}-set-aside-{zlib.crc32(tail):08x}")
                write_whole(aside, tail)
                _tell(f"{path} ran on past the last stored game; that part is now in {aside}")
                patiently(lambda: file.truncate(length))
                tail = b""
            file.write(data[len(tail) :])
            file.flush()
            os.fsync(file.fileno())
        self._files[path.name] = length + len(data), zlib.crc32(data, checksum)


def begun_in(out: str | os.PathLike[str]) -> dict[str, Any]:
    """The plan of a tournament that was begun in the folder, or nothing."""
    folder = Path(out).expanduser()
    return stored.read_plan(folder) if os.path.exists(folder / PLAN) else {}


@contextmanager
def opened(out: str | os.PathLike[str], contest: Contest) -> Iterator[Results]:
    """A new or empty folder, or one in which the same tournament was begun."""
    if max(len(rows.encoded([[name]])) for name in contest.names) > csv.field_size_limit():
        raise MobZooError(f"an agent's name can't be stored past {csv.field_size_limit():,} bytes")
    folder = Path(out).expanduser()
    begun = _plan_in(folder, contest)  # first, so that a refused folder gets not even a lock
    with ExitStack() as stack:
        locked = True
        try:
            stack.enter_context(locked_folder(folder, "running this tournament"))
        except MobZooError:
            locked = False  # a finished tournament needs only to be read
            begun = begun if (folder / PROGRESS).exists() else None
            if not begun or stored.read_progress(folder).tables != contest.tables:
                raise
        if (plan := _plan_in(folder, contest)) is None:
            write_json(folder / PLAN, plan := contest.to_dict())
        yield Results(folder, contest, plan, locked)


def _plan_in(folder: Path, contest: Contest) -> dict[str, Any] | None:
    """None for an empty folder. One that holds anything but this contest is refused."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = contents(folder)
    except FileExistsError:
        names = {folder.name + "/"}
    except (OSError, ValueError) as error:
        raise MobZooError(f"can't write to {folder}: {getattr(error, 'strerror', error)}") from None
    if not names:
        return None
    if PLAN not in names:
        raise MobZooError(f"{folder} already exists and is not an empty folder; choose another")
    plan, wanted = stored.read_plan(folder), json.loads(json.dumps(contest.to_dict()))
    with reading(folder / PLAN):  # an option that was added since takes its default
        same_game = plan["setup"]["game"] == contest.setup.game.id
        setup = mobzoo.setup(**plan["setup"]).to_dict() if same_game else plan["setup"]
    wanted["mobzoo"] = plan["mobzoo"]
    if "weighing" in plan:
        wanted.setdefault("weighing", None)
    for name, entrant in zip(contest.names, contest.entrants, strict=True):
        if isinstance(entrant, str) and fits(resolve(entrant), plan["fingerprints"].get(name)):
            wanted["fingerprints"][name] = plan["fingerprints"][name]
    if change := _difference(plan | {"setup": setup}, wanted):
        raise MobZooError(
            f"{folder} holds a different tournament ({change}); choose another folder"
        )
    if objects := [name for name, mark in wanted["fingerprints"].items() if mark is None]:
        raise MobZooError(
            f"{folder} holds a tournament, and nothing shows that the object {objects[0]} is the "
            "same as then; choose another folder. Only named agents can be resumed"
        )
    return {key: plan.get(key) for key in wanted}


def _difference(there: Any, wanted: Any, where: str = "") -> str | None:
    if there == wanted:
        return None
    if isinstance(there, dict) and isinstance(wanted, dict):
        # The game first: another game changes much else.
        for key in sorted(wanted, key=lambda key: key != "setup"):
            if change := _difference(there.get(key), wanted[key], f"{where} {key}"):
                return change
        return None
    return f"{where.strip()}: {shown(there)} there, {shown(wanted)} now"


def _tell(message: str) -> None:
    print(f"mobzoo: {message}", file=sys.stderr)
