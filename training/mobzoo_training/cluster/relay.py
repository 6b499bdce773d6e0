"""How a run's progress and files get from the first worker's disk to the driver's."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mobzoo.core.files import write_whole
from mobzoo_training.runs import folder as runs

if TYPE_CHECKING:
    from mobzoo_training.league.learner import Counters


class Part(NamedTuple):
    name: str
    offset: int
    """Above 0 for what a log has gained."""
    data: bytes


class Letter(NamedTuple):
    counters: "Counters | None" = None
    parts: tuple[Part, ...] = ()
    mistake: str | None = None


class Mailbox:
    """A Ray actor. It keeps a letter until the driver has read it, so Ctrl-C loses none."""

    def __init__(self) -> None:
        self._letters: list[bytes] = []
        self._first, self._stopping = 0, False

    def post(self, letter: bytes) -> bool:
        """Returns whether the workers should stop. Pickled letters spare it loading torch."""
        self._letters.append(letter)
        return self._stopping

    def since(self, read: int, stopping: bool) -> list[bytes]:
        del self._letters[: read - self._first]
        self._first, self._stopping = read, stopping
        return self._letters


class Outbox:
    """Tells what has changed in a run's folder. The plan stays: it has the worker's paths."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._logged: dict[str, int] = {}
        self._checkpoint: tuple[int, int] | None = None

    def changes(self, final: bool) -> tuple[Part, ...]:
        """Nothing between two checkpoints, so that the driver's folder is always one's."""
        saved = (self._folder / runs.TRAINER).stat()
        if (saved.st_ino, saved.st_mtime_ns) == self._checkpoint and not final:
            return ()
        self._checkpoint, parts = (saved.st_ino, saved.st_mtime_ns), []
        for path in (self._folder / runs.LOGS).glob("*"):
            name = f"{runs.LOGS}/{path.name}"
            with path.open("rb") as log:
                parts.append(Part(name, log.seek(self._logged.get(name, 0)), log.read()))
                self._logged[name] = log.tell()
        # The trainer's file comes after the best one's, whose score it records.
        for path in sorted(self._folder.iterdir()):
            if path.is_file() and path.name != runs.PLAN and not path.name.startswith("."):
                parts.append(Part(path.name, 0, path.read_bytes()))
        return tuple(parts)


def deliver(parts: tuple[Part, ...], folder: Path) -> None:
    """Doing so twice does no harm."""
    for name, offset, data in parts:
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        if offset == 0:
            write_whole(path, data)
            continue
        with path.open("r+b") as log:
            log.seek(offset)
            log.write(data)
