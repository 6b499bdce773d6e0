"""The files of a tournament's folder, and the checks on reading them."""

import csv
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError, model_validator

from mobzoo import MobZooError
from mobzoo.core.files import checked_format, patiently, read_json, reading
from mobzoo.core.replay import StoredSetup
from mobzoo_training.tournaments.contest import FORMAT

PLAN, PROGRESS, RANKING, PAGE = "tournament.json", "progress.json", "ranking.json", "report.html"
GAMES, ACTIONS, DEALS, DEAL_COUNTS = "games.csv", "actions.csv", "deals.csv", "deal_counts.bin"
WORTH = "worth.csv"
LARGEST_JSON = 64_000_000


class _StoredWeighing(BaseModel):
    assume: str


class _StoredPlan(BaseModel):
    """What is used before it has been compared with a request."""

    model_config = ConfigDict(strict=True)

    mobzoo: str
    agents: list[str]
    versions: dict[str, str | None]
    fingerprints: dict[str, str | None]
    seed: int
    replays: bool
    weighing: _StoredWeighing | None = None
    setup: StoredSetup

    @model_validator(mode="after")
    def _of_the_same_agents(self) -> Self:
        if not sorted(self.agents) == sorted(self.versions) == sorted(self.fingerprints):
            raise ValueError("each agent needs one version and one fingerprint")
        return self


class Progress(BaseModel):
    tables: NonNegativeInt
    files: dict[str, tuple[NonNegativeInt, int]]
    """Each file's length and CRC-32 after those tables."""
    first_faults: dict[int, str] = {}
    counters: dict[int, dict[str, int | float]] = {}


def read_plan(folder: Path) -> dict[str, Any]:
    with reading(folder / PLAN):
        plan = read_json(folder / PLAN, "tournament", LARGEST_JSON)
        checked_format(plan, _StoredPlan, "tournament", "format", FORMAT)
    return plan


def read_progress(folder: Path) -> Progress:
    with reading(folder / PROGRESS):
        data = read_json(folder / PROGRESS, "tournament's file", LARGEST_JSON)
    try:
        return Progress.model_validate(data)
    except ValidationError:
        raise unfitting(folder) from None


def unfitting(folder: Path) -> MobZooError:
    return MobZooError(f"{folder / PROGRESS} is damaged: it doesn't fit the tournament")


def changed(path: Path) -> MobZooError:
    return MobZooError(f"{path} has changed since it was written, or is damaged; put it back")


@contextmanager
def checked(folder: Path, name: str, progress: Progress) -> Iterator[IO[bytes]]:
    """A file that begins with the bytes that `progress` counts. It may run on after them."""
    try:
        (left, checksum), found = progress.files[name], 0
        with patiently(lambda: (folder / name).open("rb")) as file:
            while left and (data := file.read(min(left, 1 << 20))):
                found, left = zlib.crc32(data, found), left - len(data)
            if left or found != checksum:
                raise changed(folder / name)
            file.seek(0)
            yield file
    except OSError as error:
        raise MobZooError(f"{folder / name}: {error.strerror}") from None
    except MobZooError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, csv.Error):
        raise unfitting(folder) from None
