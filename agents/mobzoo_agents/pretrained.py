"""`pretrained`: the networks that come with MobZoo."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from mobzoo import MobZooError, Setup
from mobzoo_agents import checkpoint
from mobzoo_agents.base import Agent

if TYPE_CHECKING:
    from mobzoo_agents.trained import TrainedAgent

NAMES = ("pretrained", "pretrained-v0")
WEIGHTS = Path(__file__).with_name("weights")

Temperature = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def weights_named(agent: str, setup: Setup) -> Path:
    """The checkpoint of `pretrained`, or the run or checkpoint at a path."""
    if agent in NAMES:
        path = WEIGHTS / f"{setup.game.id}.safetensors"
        if not path.exists():
            raise MobZooError(f"no weights come with {setup.game.id}; `mobzoo train` makes some")
        return path
    if not os.path.exists(os.path.expanduser(agent)):
        raise MobZooError(f"{agent!r} is neither pretrained nor the path of a run or checkpoint")
    return Path(agent).expanduser()


def from_checkpoint(
    path: Path, setup: Setup, seed: int | None, temperature: Temperature | None = None
) -> "TrainedAgent":
    header, arrays = checkpoint.read(path, setup)
    from mobzoo_agents.trained import TrainedAgent, network_from  # loads torch

    temperature = header.temperature if temperature is None else temperature
    return TrainedAgent(setup, seed, network_from(path, setup, header, arrays), temperature)


def pretrained(setup: Setup, seed: int | None, temperature: Temperature | None = None) -> Agent:
    return from_checkpoint(weights_named(NAMES[0], setup), setup, seed, temperature)
