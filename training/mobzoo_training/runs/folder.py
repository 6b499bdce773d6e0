"""A training run's folder: its plan, its checkpoints, and the lock that gives it one writer."""

import json
import os
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from mobzoo import MobZooError
from mobzoo.core.files import contents, locked_folder, write_json
from mobzoo.core.options import first_fault
from mobzoo_training.league.settings import Settings

FORMAT = 1
PLAN, TRAINER, SUMMARY, LOGS, LOCK = (
    "run.json",
    "trainer.safetensors",
    "summary.json",
    "tensorboard",
    ".lock",
)
BEST, CURVE = "best.safetensors", "curve.png"
USUAL_FOLDER = Path("runs")


class Plan(BaseModel):
    """All that a run was asked to do. One of `minutes` and `steps` is its budget."""

    format: int = FORMAT
    algo: str = "ppo"
    setup: dict[str, Any]
    seed: int = Field(ge=0)
    minutes: float | None = Field(gt=0)
    steps: int | None = Field(gt=0)
    settings: Settings
    start: str | None = None
    """The agent whose weights it began with."""

    def spent(self, samples: int, seconds: float) -> float:
        """The share of the budget that is gone."""
        return min(1, samples / self.steps if self.steps else seconds / 60 / (self.minutes or 1))


P = TypeVar("P", bound=Plan)


def claim(folder: str | os.PathLike[str], first_file: str, advice: str = "") -> Path:
    """Take a new or empty folder by creating `first_file` in it. Of two claimants, one wins."""
    path = Path(folder).expanduser()
    taken = MobZooError(f"{path} already exists and is not an empty folder; choose another{advice}")
    try:
        path.mkdir(parents=True, exist_ok=True)
        if contents(path):
            raise taken
        (path / first_file).touch(exist_ok=False)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise MobZooError(f"can't write to {path}: {error.strerror}") from None
    return path


def new_folder(out: str | os.PathLike[str] | None, game: str) -> Path:
    """`out`, or else the first of runs/GAME-1, runs/GAME-2, ... that is free."""
    if out is not None:
        return claim(out, PLAN, ", or go on with a run by --resume")
    for number in count(1):
        folder = USUAL_FOLDER / f"{game}-{number}"
        try:
            if not os.path.lexists(folder):
                return claim(folder, PLAN)
        except MobZooError:
            if not folder.exists():  # else another run was quicker
                raise
    raise AssertionError


def write_plan(folder: Path, plan: Plan) -> None:
    write_json(folder / PLAN, plan.model_dump(mode="json"))


def algorithm_of(folder: Path) -> str | None:
    """None if that can't be told; reading the plan then says why."""
    try:
        return str(json.loads((folder / PLAN).read_bytes())["algo"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def read_plan(folder: Path, kind: type[P]) -> P:
    path, algo = folder / PLAN, algorithm_of(folder)
    if algo not in (None, kind.model_fields["algo"].default):
        raise MobZooError(f"{folder} was trained with --algo {algo}; resume it with that")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return kind.model_validate(stored)
    except OSError as error:
        raise MobZooError(f"{folder} is not a training run: {PLAN}: {error.strerror}") from None
    except ValidationError as error:
        raise MobZooError(f"{path} is damaged: {first_fault(error)}") from None
    except (ValueError, KeyError, TypeError):
        raise MobZooError(f"{path} is cut off, or is not a run's plan") from None
    raise MobZooError(f"{path} has format {stored['format']!r}, and this MobZoo reads {FORMAT}")


def locked(folder: Path) -> AbstractContextManager[None]:
    return locked_folder(folder, "training")
