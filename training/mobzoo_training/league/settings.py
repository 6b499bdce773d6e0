"""The settings of self-play training, which `--config` reads from a TOML file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

import mobzoo
from mobzoo import Game, MobZooError, Setup
from mobzoo.core.components import read_toml
from mobzoo.core.errors import unknown
from mobzoo.core.options import first_fault
from mobzoo_agents.checkpoint import WIDEST

HEURISTIC = "heuristic"
_TUNED = Path(__file__).with_name("tuned")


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
    lead_bonus: float = _setting(
        0.0, 0, 100, "Reward at the end for a lead over the others, for each `score_scale` points"
    )
    shaping: bool = Field(False, description="Pay each change in the outlook's chance of winning")

    teacher: str = Field(HEURISTIC, description="The agent to imitate, such as `search:sims=50`")
    warm_start: float = _setting(
        0.3, 0, 1, "Share of the budget, at the start, in which the policy only imitates"
    )
    imitation: float = _setting(0.5, 0, 100, "Weight of the imitation loss after the warm start")
    final_imitation: float = _setting(0.0, 0, 100, "Its value at the end")

    tryouts: int = _setting(0, 0, 64, "Moves tried out at each decision: none, or at least 2")
    tryout_weight: float = _setting(3.0, 0, 100, "Weight of the loss that favours the better ones")

    opponents: list[str] = Field(
        [HEURISTIC], max_length=100, description="Fixed opponents. `heuristic` means all its styles"
    )
    opponent_seats: float = _setting(0.1, 0, 1, "Chance that one of them fills a seat")
    snapshot_seats: float = _setting(0.1, 0, 1, "Chance that an earlier network fills a seat")
    snapshots: int = _setting(3, 1, 100, "How many earlier networks are kept")
    snapshot_every: int = _setting(25, 1, 10**9, "Updates between snapshots")
    priority: float = _setting(
        2.0, 0, 10, "An opponent or snapshot is drawn by its recent win share to this power"
    )
    other_tables: float = _setting(
        0.0, 0, 1, "Share of rollouts at the game's other player counts, which the agent then plays"
    )

    yardstick: str = Field(HEURISTIC, description="The agent that the learner is tested against")
    evaluate_every: int = _setting(500_000, 0, 10**15, "Samples between tests; 0 for none")
    evaluation_games: int = _setting(1000, 1, 10**7, "Games in each test")

    play_temperature: float = _setting(
        0.25, 0, 100, "The saved agent's temperature. Training itself samples at 1"
    )
    checkpoint_seconds: float = _setting(15.0, 0, 10**9, "Time between checkpoints")
    threads: int = _setting(1, 1, 1024, "Torch's CPU threads")

    @model_validator(mode="after")
    def _seats_add_up(self) -> Self:
        if self.opponent_seats + self.snapshot_seats > 1:
            raise ValueError("opponent_seats and snapshot_seats add up to more than 1")
        return self

    @model_validator(mode="after")
    def _tryouts_compare(self) -> Self:
        if self.tryouts == 1:
            raise ValueError("tryouts must be 0 or at least 2, as one move has no rival")
        return self

    def tables(self, setup: Setup) -> list[Setup]:
        """The setups to train on, `setup` first."""
        counts = setup.game.players if self.other_tables else ()
        others = [{**setup.to_dict(), "players": n} for n in counts if n != setup.players]
        return [setup, *(mobzoo.setup(**other) for other in others)]


Config = BaseModel | Mapping[str, Any] | str | os.PathLike[str]
S = TypeVar("S", bound=BaseModel)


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


def tuned_for(game: Game) -> dict[str, Any]:
    """The settings that come with a game, which stand in for the defaults."""
    path = _TUNED / f"{game.id}.toml"
    return read_toml(path) if path.exists() else {}
