"""What a run was asked to do, as its run.json keeps it, and how far it has come."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from mobzoo import MobZooError
from mobzoo.core.components import read_toml
from mobzoo.core.errors import LARGEST_SEED, unknown
from mobzoo.core.files import checked_format, read_json, reading, write_json
from mobzoo.core.options import first_fault, plain
from mobzoo_agents.checkpoint import StoredSetup
from mobzoo_agents.design import with_network

FORMAT = 1
SPEC = "run.json"
HEURISTIC = "heuristic"
MOST_STEPS = 10**15


def setting(default: float, lowest: float, highest: float, doc: str | None = None) -> Any:
    return Field(default, ge=lowest, le=highest, description=doc)


class RunSettings(BaseModel):
    """The settings that every algorithm has."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    yardstick: str = Field(HEURISTIC, description="The agent that the learner is tested against")
    evaluate_every: int = setting(500_000, 0, MOST_STEPS, "Samples between tests; 0 for none")
    evaluation_games: int = setting(1000, 1, 10**7, "Games in each test")

    play_temperature: float = setting(
        0.25, 0, 100, "The saved agent's temperature. Training itself samples at 1"
    )
    checkpoint_seconds: float = setting(15.0, 0, 10**9, "Time between checkpoints")
    keep_every: int = setting(0, 0, MOST_STEPS, "Samples between agents that are kept; 0 for none")
    threads: int = setting(1, 1, 1024, "Torch's CPU threads")

    @model_validator(mode="before")
    @classmethod
    def _without_numpy(cls, settings: Any) -> Any:
        return plain(settings)

    def agents(self) -> list[str]:
        """The names of all the agents that training calls on."""
        return [self.yardstick]

    def module(self) -> str:
        """The user's own network, as `module:attribute`, if training imports one."""
        return ""

    def stored(self) -> dict[str, Any]:
        """As run.json keeps them."""
        return self.model_dump()

    def shuns_heuristic(self) -> bool:
        """Whether they turn off every part that a heuristic would have played in training."""
        return False


Config = BaseModel | Mapping[str, Any] | str | os.PathLike[str]
S = TypeVar("S", bound=RunSettings)


def settings_from(config: Config, kind: type[S], beneath: Mapping[str, Any] | None = None) -> S:
    """The keys that `config` sets, laid over those of `beneath`."""
    origin, table = "settings", config
    if isinstance(table, BaseModel):
        table = table.model_dump(exclude_unset=True)
    elif not isinstance(table, Mapping):
        origin, table = os.fspath(table), read_toml(table)
    for key in table:
        if key not in kind.model_fields:
            raise MobZooError(f"{origin}: {unknown('setting', key, kind.model_fields)}")
    try:
        return kind(**{**(beneath or {}), **table})
    except ValidationError as error:
        raise MobZooError(f"{origin}: {first_fault(error)}") from None


class RunSpec(BaseModel, extra="allow", strict=True):
    """Keys that a user has added to the file are kept."""

    format: int = FORMAT
    algo: str = "ppo"
    setup: StoredSetup
    seed: int = Field(ge=0, le=LARGEST_SEED)
    minutes: float | None = Field(gt=0, allow_inf_nan=False)
    steps: int | None = Field(gt=0, le=MOST_STEPS)
    settings: dict[str, Any]
    start: str | None = None
    """The agent whose weights it began with."""
    agents: dict[str, str] = {}
    """What each name in the settings, and a shipped `start`, meant when the run began."""

    @model_validator(mode="after")
    def _has_one_budget(self) -> Self:
        if (self.minutes is None) == (self.steps is None):
            raise ValueError("the budget must be either minutes or steps")
        return self

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not os.path.lexists(folder / SPEC):
            raise MobZooError(f"{folder} is not a training run: it has no {SPEC}")
        with reading(folder / SPEC):
            return checked_format(read_json(folder / SPEC, "run"), cls, "run", "format", FORMAT)

    def write(self, folder: Path) -> None:
        write_json(folder / SPEC, self.model_dump())


def heuristic_version(agent: str) -> int | None:
    """The N of a pinned `heuristic-vN`, whatever its options. None for another agent."""
    match = re.fullmatch(r"heuristic-v(\d{1,9})", agent.partition(":")[0])
    return int(match[1]) if match else None


def rests_on_heuristic(agent: str) -> bool:
    """Whether it is a heuristic, or plays one out as it searches."""
    return bool(
        re.fullmatch(r"(heuristic|search|champion)(-v\d+)?", agent.partition(":")[0].strip())
    )


@dataclass(frozen=True)
class Summary:
    """How far a run has come, over all its sittings."""

    run: Path
    """Its folder."""
    spent: float
    """The share of its budget that is gone."""
    samples: int
    """Decisions learnt from. Opponents' decisions and forced ones don't count."""
    updates: int
    seconds: float
    network_seconds: float
    """The part of `seconds` in forward passes, losses, gradients and the optimiser."""

    @property
    def agent(self) -> str:
        """The name of its agent: its folder, and then your own module if it trains one."""
        return with_network(self.run, RunSpec.read(self.run).settings.get("network", ""))

    @property
    def samples_per_second(self) -> float:
        return self.samples / self.seconds if self.seconds else 0.0

    @property
    def microseconds_outside_network(self) -> float:
        """For each sample: games, heuristic, sampling, storage, advantages, logs and saving."""
        return 1e6 * (self.seconds - self.network_seconds) / max(self.samples, 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "run": str(self.run),
            "samples_per_second": self.samples_per_second,
            "microseconds_outside_network": self.microseconds_outside_network,
        }
