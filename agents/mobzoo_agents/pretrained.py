"""`pretrained`: the networks that come with MobZoo."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from mobzoo import Game, MobZooError, Setup
from mobzoo_agents import checkpoint
from mobzoo_agents.base import Agent
from mobzoo_agents.design import Design, ModuleName, require_named
from mobzoo_agents.fallible import Fallible

if TYPE_CHECKING:
    from mobzoo_agents.trained import TrainedAgent

NAMES = ("pretrained", "pretrained-v0", "pretrained-v1")
WEIGHTS = Path(__file__).with_name("weights")
_FOLDERS = {"pretrained-v1": WEIGHTS / "v1", "pretrained-v0": WEIGHTS}

LEVELS = {
    1: "for a first game: it makes many mistakes",
    2: "plays sensibly, and often misses the best move",
    3: "solid, with a few mistakes in each game",
    4: "strong, with a slip now and then",
    5: "the strongest: the network at its best",
}
# The temperatures of levels 1 to 4, chosen so that each level clearly beats the one below.
_LADDERS = {
    ("pretrained-v1", "bootleggers-v1"): (8.0, 4.6, 3.2, 2.1),
    ("pretrained-v1", "explosiv-v0"): (200.0, 19.0, 9.2, 4.9),
    ("pretrained-v1", "gangster-v0"): (25.0, 9.5, 5.6, 3.2),
    ("pretrained-v1", "nostra_city-v1"): (60.0, 13.5, 7.0, 4.1),
}
_USUAL_LADDER = (30.0, 8.0, 5.0, 3.0)

Temperature = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Level = Annotated[int, Field(ge=min(LEVELS), le=max(LEVELS))]


def _shipped(agent: str, game: Game) -> Path | None:
    folders = [_FOLDERS[agent]] if agent in _FOLDERS else _FOLDERS.values()
    paths = (folder / f"{game.id}.safetensors" for folder in folders)
    return next((path for path in paths if path.exists()), None)


def weights_named(agent: str, setup: Setup) -> Path:
    """The checkpoint of `pretrained`, or the run or checkpoint at a path."""
    if agent in NAMES:
        if path := _shipped(agent, setup.game):
            return path
        if _shipped(NAMES[0], setup.game):
            raise MobZooError(f"{agent} can't play {setup.game.id}; {NAMES[0]} can")
        raise MobZooError(f"no weights come with {setup.game.id}; `mobzoo train` makes some")
    if not os.path.exists(os.path.expanduser(agent)):
        raise MobZooError(f"{agent!r} is neither pretrained nor the path of a run or checkpoint")
    return Path(agent).expanduser()


def from_checkpoint(
    path: Path,
    setup: Setup,
    seed: int | None,
    temperature: Temperature | None = None,
    network: ModuleName = "",
) -> "TrainedAgent":
    header, arrays = checkpoint.read(path, setup)
    require_named(path, header.network, network)
    from mobzoo_agents.trained import agent_for, network_from  # loads torch

    temperature = header.temperature if temperature is None else temperature
    design = Design.of(header)._replace(network=network)
    module = network_from(path, setup, design, arrays)
    # The moves of `pretrained-v0` are frozen, down to how torch rounds.
    return agent_for(setup, seed, module, design, temperature, compiled=path.parent != WEIGHTS)


class Pretrained:
    """The factory of one version."""

    def __init__(self, name: str) -> None:
        self._name = name

    def plays(self, game: Game) -> bool:
        return _shipped(self._name, game) is not None

    def __call__(
        self,
        setup: Setup,
        seed: int | None,
        temperature: Temperature | None = None,
        level: Level = 5,
    ) -> Agent:
        agent = from_checkpoint(weights_named(self._name, setup), setup, seed, temperature)
        if level == 5:
            return agent
        if temperature is not None:
            raise MobZooError("give pretrained a level or a temperature, not both")
        ladder = _LADDERS.get((self._name, setup.game.id), _USUAL_LADDER)
        return Fallible(agent, seed, ladder[level - 1])


pretrained, pretrained_v1 = Pretrained("pretrained-v0"), Pretrained("pretrained-v1")
