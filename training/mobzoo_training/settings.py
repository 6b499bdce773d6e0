"""The settings of self-play training, which `--config` reads from a TOML file."""

import os
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from mobzoo import MobZooError
from mobzoo.core.components import read_toml
from mobzoo.core.errors import unknown
from mobzoo.core.options import first_fault
from mobzoo_agents.checkpoint import WIDEST


def _setting(default: float, lowest: float, highest: float, doc: str) -> Any:
    return Field(default, ge=lowest, le=highest, description=doc)


class Settings(BaseModel):
    """A setting with a `final_` twin moves to it in a straight line as the budget is spent."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    width: int = _setting(48, 1, WIDEST, "Units that describe each thing of a block")
    context: int = _setting(128, 1, WIDEST, "Units that describe the whole table")

    games: int = _setting(256, 1, 2**20, "Games played side by side")
    rollout: int = _setting(16384, 1, 2**26, "Samples gathered for each update")
    minibatch: int = _setting(512, 1, 2**20, "Samples in each gradient step")
    epochs: int = _setting(1, 1, 100, "Passes over each rollout")

    learning_rate: float = _setting(3e-3, 0, 1, "Adam's step size")
    final_learning_rate: float = _setting(5e-5, 0, 1, "Its value at the end")
    entropy: float = _setting(0.02, 0, 10, "Weight of the bonus for keeping choices open")
    final_entropy: float = _setting(0.0, 0, 10, "Its value at the end")
    clip: float = _setting(0.2, 0, 10, "How far PPO lets a move's probability ratio go from 1")
    discount: float = _setting(1.0, 0, 1, "Discount for each of a seat's own decisions")
    gae_lambda: float = _setting(0.9, 0, 1, "Trust in later rewards over the value estimate")
    value_weight: float = _setting(0.5, 0, 100, "Weight of the value loss")
    max_gradient: float = _setting(1.0, 1e-6, 1e6, "The gradient's norm is clipped to this")

    warm_start: float = _setting(
        0.3, 0, 1, "Share of the budget, at the start, in which the policy only imitates"
    )
    imitation: float = _setting(0.5, 0, 100, "Weight of the imitation loss after the warm start")
    final_imitation: float = _setting(0.0, 0, 100, "Its value at the end")

    heuristic_seats: float = _setting(0.1, 0, 1, "Chance that the heuristic fills a seat")
    snapshot_seats: float = _setting(0.1, 0, 1, "Chance that an earlier network fills a seat")
    snapshots: int = _setting(8, 1, 100, "How many earlier networks are kept")
    snapshot_every: int = _setting(10, 1, 10**9, "Updates between snapshots")

    play_temperature: float = _setting(
        0.25, 0, 100, "The saved agent's temperature. Training itself samples at 1"
    )
    checkpoint_seconds: float = _setting(15.0, 0, 10**9, "Time between checkpoints")
    threads: int = _setting(1, 1, 1024, "Torch's CPU threads")

    @model_validator(mode="after")
    def _seats_add_up(self) -> Self:
        if self.heuristic_seats + self.snapshot_seats > 1:
            raise ValueError("heuristic_seats and snapshot_seats add up to more than 1")
        return self


Config = Settings | Mapping[str, Any] | str | os.PathLike[str]


def settings_from(config: Config) -> Settings:
    if isinstance(config, Settings):
        return config
    origin = "settings" if isinstance(config, Mapping) else os.fspath(config)
    table = config if isinstance(config, Mapping) else read_toml(config)
    for key in table:
        if key not in Settings.model_fields:
            raise MobZooError(f"{origin}: {unknown('setting', key, Settings.model_fields)}")
    try:
        return Settings(**table)
    except ValidationError as error:
        raise MobZooError(f"{origin}: {first_fault(error)}") from None
