"""The settings of a run with `--algo sb3`."""

from typing import Self

from pydantic import Field, model_validator

from mobzoo_agents.checkpoint import WIDEST
from mobzoo_training.runs.spec import RunSettings


class Sb3Settings(RunSettings):
    """A setting with a `final_` twin moves to it in a straight line as the budget is spent."""

    width: int = Field(128, ge=1, le=WIDEST)
    layers: int = Field(2, ge=1, le=16)

    games: int = Field(512, ge=1, le=2**20)
    rollout: int = Field(16384, ge=2, le=2**26)
    minibatch: int = Field(1024, ge=2, le=2**20)
    epochs: int = Field(2, ge=1, le=100)

    learning_rate: float = Field(2e-3, ge=0, le=1)
    final_learning_rate: float = Field(1e-4, ge=0, le=1)
    entropy: float = Field(0.02, ge=0, le=10)
    final_entropy: float = Field(0.0, ge=0, le=10)
    clip: float = Field(0.2, ge=0, le=10)
    discount: float = Field(1.0, ge=0, le=1)
    gae_lambda: float = Field(0.9, ge=0, le=1)

    snapshots: int = Field(8, ge=1, le=100)
    snapshot_every: int = Field(5, ge=1, le=10**9)

    @model_validator(mode="after")
    def _rollout_divides(self) -> Self:
        if self.rollout % self.games or self.rollout % self.minibatch:
            raise ValueError("rollout must be a multiple of games and of minibatch")
        return self
