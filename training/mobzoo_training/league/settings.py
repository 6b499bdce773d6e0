"""The settings of self-play training, which `--config` reads from a TOML file."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

import mobzoo
from mobzoo import Game, Setup
from mobzoo.core.components import read_toml
from mobzoo.core.negotiation.options import WideTalkOptions
from mobzoo_agents.checkpoint import WIDEST
from mobzoo_agents.design import ModuleName
from mobzoo_training.runs.spec import HEURISTIC, RunSettings, rests_on_heuristic, setting

_TUNED = Path(__file__).with_name("tuned")


class Settings(RunSettings):
    """A setting with a `final_` twin moves to it in a straight line as the budget is spent."""

    width: int = setting(48, 1, WIDEST, "Units that describe each thing of a block")
    context: int = setting(128, 1, WIDEST, "Units that describe the whole table")
    network: ModuleName = Field("", description="Your own torch module, as `MODULE:CLASS`")
    memory: int = setting(0, 0, WIDEST, "Units that a seat carries from one decision to its next")
    central_critic: bool = Field(False, description="Judge advantages by the true state")

    games: int = setting(256, 1, 2**20, "Games played side by side")
    rollout: int = setting(16384, 1, 2**26, "Samples gathered for each update")
    minibatch: int = setting(512, 1, 2**20, "Samples in each gradient step")
    epochs: int = setting(1, 1, 100, "Passes over each rollout")

    optimiser: Literal["adam", "muon"] = Field(
        "adam", description="`adam`, or `muon` for the hidden layers and Adam for the rest"
    )
    learning_rate: float = setting(3e-3, 0, 1, "The step size")
    final_learning_rate: float = setting(5e-5, 0, 1, "Its value at the end")
    entropy: float = setting(0.02, 0, 10, "Weight of the bonus for keeping choices open")
    final_entropy: float = setting(0.0, 0, 10, "Its value at the end")
    clip: float = setting(0.2, 0, 10, "How far PPO lets a move's probability ratio go from 1")
    discount: float = setting(1.0, 0, 1, "Discount for each of a seat's own decisions")
    gae_lambda: float = setting(0.9, 0, 1, "Trust in later rewards over the value estimate")
    value_weight: float = setting(0.5, 0, 100, "Weight of the value loss")
    max_gradient: float = setting(1.0, 1e-6, 1e6, "The gradient's norm is clipped to this")
    lead_bonus: float = setting(
        0.0, 0, 100, "Reward at the end for a lead over the others, for each `score_scale` points"
    )
    shaping: bool = Field(False, description="Pay each change in the outlook's chance of winning")

    teacher: str = Field(HEURISTIC, description="The agent to imitate, such as `search:sims=50`")
    warm_start: float = setting(
        0.3, 0, 1, "Share of the budget, at the start, in which the policy only imitates"
    )
    imitation: float = setting(0.5, 0, 100, "Weight of the imitation loss after the warm start")
    final_imitation: float = setting(0.0, 0, 100, "Its value at the end")

    drills: float = setting(
        0.0, 0, 1, "Offers spelt by lot, with the teacher's answer, for each sample"
    )
    drill_weight: float = setting(1.0, 0, 100, "Weight of the loss on those answers")

    tryouts: int = setting(0, 0, 64, "Moves tried out at each decision: none, or at least 2")
    tryouts_in_talk: bool = Field(True, description="Try out moves in sit-downs too")
    tryout_weight: float = setting(3.0, 0, 100, "Weight of the loss that favours the better ones")

    opponents: list[str] = Field(
        [HEURISTIC], max_length=100, description="Fixed opponents. `heuristic` means all its styles"
    )
    opponent_seats: float = setting(0.1, 0, 1, "Chance that one of them fills a seat")
    snapshot_seats: float = setting(0.1, 0, 1, "Chance that an earlier network fills a seat")
    snapshots: int = setting(3, 1, 100, "How many earlier networks are kept")
    snapshot_every: int = setting(25, 1, 10**9, "Updates between snapshots")
    priority: float = setting(
        2.0, 0, 10, "An opponent or snapshot is drawn by its recent win share to this power"
    )
    odd_seats: float = setting(0.0, 0, 1, "Chance at first that a learner's seat makes odd offers")
    offer_cost: float = setting(0.0, 0, 1, "Taken off the reward for each offer or counter begun")
    other_rules: float = setting(
        0.0, 0, 1, "Share of rollouts with a muted seat, fines, private talk or no ledger"
    )
    other_tables: float = setting(
        0.0, 0, 1, "Share of rollouts at the game's other player counts, which the agent then plays"
    )

    @model_validator(mode="after")
    def _seats_add_up(self) -> Self:
        if self.opponent_seats + self.snapshot_seats > 1:
            raise ValueError("opponent_seats and snapshot_seats add up to more than 1")
        if self.other_tables + self.other_rules > 1:
            raise ValueError("other_tables and other_rules add up to more than 1")
        return self

    @model_validator(mode="after")
    def _tryouts_compare(self) -> Self:
        if self.tryouts == 1:
            raise ValueError("tryouts must be 0 or at least 2, as one move has no rival")
        return self

    def tables(self, setup: Setup) -> list[tuple[Setup, float]]:
        """The setups to train on, `setup` first, each with its share of the rollouts."""
        counts = [{"players": count} for count in setup.game.players if count != setup.players]
        others = [
            (mobzoo.setup(**setup.to_dict() | change), share / len(changes))
            for changes, share in (
                (counts, self.other_tables),
                (_other_rules(setup), self.other_rules),
            )
            for change in changes
            if share
        ]
        return [(setup, max(0, 1 - sum(share for _, share in others))), *others]

    def agents(self) -> list[str]:
        return [HEURISTIC, self.teacher, *self.opponents, *super().agents()]

    def module(self) -> str:
        return self.network

    def stored(self) -> dict[str, Any]:
        """A release that lacks one of these settings refuses only the runs that use it."""
        unused = {key for key in ("network", "memory", "central_critic") if not getattr(self, key)}
        return self.model_dump(exclude=unused)

    @property
    def taught(self) -> bool:
        return bool(self.warm_start or self.imitation or self.final_imitation or self.drills)

    def shuns_heuristic(self) -> bool:
        used = [self.teacher] * self.taught + (self.opponents if self.opponent_seats else [])
        return not (self.shaping or self.tryouts or any(map(rests_on_heuristic, used)))


def _other_rules(setup: Setup) -> list[dict[str, Any]]:
    game, options = setup.game, setup.options
    if game.terms is None or getattr(options, "negotiation", None) == "off":
        return []
    changes: list[dict[str, Any]] = [{"muted": [0]}]
    if isinstance(options, WideTalkOptions):
        changes += [{"fine": max(1, round(game.score_scale / part))} for part in (10, 3)]
        changes += [{"talk": "private"}] * (game.privacy is not None)
        changes += [{"ledger": "off"}] * (not options.reputation)
    return changes


def tuned_for(game: Game) -> dict[str, Any]:
    """What stands in for the defaults: the file of this version, or else of an earlier one."""
    files = {int(path.stem.rpartition("-v")[2]): path for path in _TUNED.glob(f"{game.name}-v*")}
    versions = [version for version in files if version <= game.version]
    return read_toml(files[max(versions)]) if versions else {}
