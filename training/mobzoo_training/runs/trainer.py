"""What an algorithm supplies to a run's life cycle. This loads torch."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Self

import torch
from pydantic import BaseModel, Field, ValidationError

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, Setup
from mobzoo.core.options import first_fault
from mobzoo_agents import Agent
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_training.cluster.team import Team
from mobzoo_training.runs.charts import Count, Point
from mobzoo_training.runs.spec import Config, RunSpec, S, heuristic_version, settings_from
from mobzoo_training.runs.stopwatch import Stopwatch

Seconds = Annotated[float, Field(ge=0, le=1e12)]


class Counters(BaseModel):
    samples: Count = 0
    updates: Count = 0
    seconds: Seconds = 0
    network_seconds: Seconds = 0
    warm_start_over: bool = False
    snapshots_taken: Count = 0
    curve: list[Point] = []

    @classmethod
    def read(cls, path: Path, stored: Any) -> Self:
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            raise MobZooError(f"{path}: its counters are damaged: {first_fault(error)}") from None


class Trainer(ABC, Generic[S]):
    algo: ClassVar[str]
    settings_type: type[S]
    files: ClassVar[tuple[str, ...]]
    """What `save` writes, in order. `load` reads the first, and any others are agents."""
    best_file: ClassVar[str]

    def __init__(self, spec: RunSpec, device: torch.device, team: Team) -> None:
        self.spec, self.device, self.team = spec, device, team
        self.setup, self.settings = mobzoo.setup(**spec.setup), self.settings_type(**spec.settings)
        self.counters, self.in_network = Counters(), Stopwatch()

    @classmethod
    def settings_for(cls, setup: Setup, config: Config, start: str | None) -> S:
        """Those of a new run."""
        return settings_from(config, cls.settings_type)

    @property
    def spent(self) -> float:
        """The share of the budget that is gone."""
        count, steps, minutes = self.counters, self.spec.steps, self.spec.minutes
        return min(1, count.samples / steps if steps else count.seconds / 60 / (minutes or 1))

    @property
    def yardstick(self) -> str:
        name = self.spec.agents[self.settings.yardstick]
        missing = heuristic_version(name) is not None and heuristic_of(self.setup.game) is None
        return "random" if missing else name

    @property
    def own_code(self) -> list[str]:
        """The user's network, named as a `py:` agent would be, so that it can travel like one."""
        return [f"py:{module}"] if (module := self.settings.module()) else []

    def check(self) -> None:
        """Refuse now, before a folder is made, what would fail later."""
        mobzoo_agents.load(self.yardstick, self.setup)

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Go on from the folder's checkpoint, or begin if it has none."""

    @abstractmethod
    def warm_up(self) -> None:
        """Deal the games and compile their kernels, before the clock starts."""

    @abstractmethod
    def update(self) -> tuple[dict[str, float], int]:
        """Play a rollout and learn from it. Returns the figures to log, and its samples."""

    @abstractmethod
    def agent(self, seed: int) -> Agent:
        """The network as it is now, to be tested."""

    def save(self, folder: Path) -> None:
        """All that `load` needs."""
        self.save_agent(folder / self.files[-1])

    @abstractmethod
    def save_agent(self, path: Path) -> None:
        """All that playing needs."""

    @abstractmethod
    def counters_in(self, path: Path) -> Counters:
        """Those that were saved with the agent at `path`."""
