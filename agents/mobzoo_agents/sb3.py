"""A MaskablePPO model of Stable-Baselines3 as an agent. Loading one runs the pickles in it."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import BaseModel, ValidationError

from mobzoo import MobZooError, Setup, Views
from mobzoo.core.records import Array
from mobzoo_agents import checkpoint
from mobzoo_agents.base import Agent
from mobzoo_agents.pretrained import Temperature
from mobzoo_agents.registry import SB3_FILE
from mobzoo_agents.sampling import sample

if TYPE_CHECKING:
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

STAMP = "mobzoo"
"""The attribute of an observation space that holds its `Stamp`, as JSON data."""
FORMAT = 1
_POLICY = ("policy_class", "policy_kwargs", "observation_space", "action_space")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError)


class Stamp(BaseModel):
    """What a model plays. SB3 stores it beside the pickles, where it is read without them."""

    format: int = FORMAT
    setup: dict[str, Any]
    layout: str
    temperature: Temperature = 1
    """The one to play at, unless another is asked for."""


class Sb3Agent(Agent):
    def __init__(
        self,
        setup: Setup,
        seed: int | None,
        policy: "MaskableActorCriticPolicy",
        temperature: float = 1,
    ) -> None:
        super().__init__(setup, seed)
        self._policy, self._temperature = policy, temperature

    def choose(self, views: Views) -> Array:
        import torch

        from mobzoo_agents.trained import torch_threads

        if not len(views):
            return np.empty(0, np.int64)
        with torch.no_grad(), torch_threads(1):
            seen = torch.from_numpy(views.observation).to(self._policy.device)
            choices: Any = self._policy.get_distribution(seen).distribution
            logits = choices.logits.cpu().numpy()
        return sample(logits, views.action_mask, self.move_keys(views), self._temperature)[0]


def load(
    path: Path, setup: Setup, seed: int | None, temperature: Temperature | None = None
) -> Agent:
    """The model in a .zip file, or in a folder's model.zip."""
    path = path / SB3_FILE if path.is_dir() else path
    entries = read_entries(path)
    stamp = check_stamp(path, entries, setup)
    if temperature is None:
        temperature = 1 if stamp is None else stamp.temperature
    return Sb3Agent(setup, seed, _policy(path, entries, setup), temperature)


def read_entries(path: Path) -> dict[str, Any]:
    """A model's attributes, of which those that aren't JSON are left pickled."""
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip() is not None:
                raise zipfile.BadZipFile
            entries = json.loads(archive.read("data"))
        if not (isinstance(entries, dict) and isinstance(entries["observation_space"], dict)):
            raise ValueError
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror or error}") from None
    except _UNREADABLE:
        raise MobZooError(f"{path} is cut off, or is not a model of Stable-Baselines3") from None
    return entries


def check_stamp(path: Path, entries: dict[str, Any], setup: Setup) -> Stamp | None:
    """None for a model whose space was rebuilt by a wrapper: only its sizes can be checked."""
    stored = entries["observation_space"].get(STAMP)
    if stored is None:
        return None
    if isinstance(stored, dict) and (version := stored.get("format")) != FORMAT:
        raise MobZooError(f"{path} has format {version!r}, and this MobZoo reads format {FORMAT}")
    try:
        stamp = Stamp.model_validate(stored)
    except ValidationError:
        raise MobZooError(f"{path} is damaged: it doesn't say which game it plays") from None
    checkpoint.check_fit(path, stamp.setup, stamp.layout, setup)
    return stamp


def _policy(path: Path, entries: dict[str, Any], setup: Setup) -> "MaskableActorCriticPolicy":
    """The policy alone: `MaskablePPO.load` would also reseed the caller's generators."""
    import torch
    from gymnasium import spaces
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
    from stable_baselines3.common.save_util import load_from_zip_file

    unread = dict.fromkeys(set(entries) - set(_POLICY))
    try:
        data, weights, _ = load_from_zip_file(path, custom_objects=unread, device="cpu")
        assert data is not None
        kind, arguments, observations, actions = (data[name] for name in _POLICY)
    except Exception as error:  # a pickle can raise anything
        raise MobZooError(f"can't load {path}: {type(error).__name__}: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, MaskableActorCriticPolicy)):
        raise MobZooError(f"{path} is not a MaskablePPO model: its policy takes no action masks")
    game = setup.game
    needed = (game.observation_size,), spaces.Discrete(game.actions.size)
    if (observations.shape, actions) != needed:
        raise MobZooError(
            f"{path} was not trained for {game.id}: it observes {observations.shape} and acts in "
            f"{actions}, where the game has {needed[0]} and {needed[1]}"
        )
    with torch.random.fork_rng(devices=[]):  # the weights that this draws are thrown away
        policy = kind(observations, actions, lambda _: 0.0, **arguments)
    try:
        policy.load_state_dict(weights["policy"])  # type: ignore[arg-type]
    except (KeyError, RuntimeError):
        raise MobZooError(f"{path} is damaged: its weights don't fit its policy") from None
    if not all(weight.isfinite().all() for weight in policy.parameters()):
        raise MobZooError(f"{path} is damaged: some of its weights are not numbers")
    policy.set_training_mode(False)
    return policy
