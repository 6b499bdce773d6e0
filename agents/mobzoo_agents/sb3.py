"""A MaskablePPO model of Stable-Baselines3 as an agent. Loading one runs the pickles in it."""

import io
import pickle
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import BaseModel

from mobzoo import MobZooError, Setup, Views
from mobzoo.core.files import checked_format, parse_json, reading
from mobzoo.core.records import Array
from mobzoo_agents import checkpoint, own
from mobzoo_agents.base import Agent
from mobzoo_agents.pretrained import Temperature
from mobzoo_agents.registry import SB3_FILE
from mobzoo_agents.sampling import sample

if TYPE_CHECKING:
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
    from torch import nn

STAMP = "mobzoo"
"""The attribute of an observation space that holds its `Stamp`, as JSON data."""
FORMAT = 1
LARGEST_ATTRIBUTES = 500 * 10**6  # they hold the last observation of every game
_POLICY = ("policy_class", "policy_kwargs", "observation_space", "action_space")
_LAST_SEEN = ("_last_obs", "_last_original_obs")


class Stamp(BaseModel):
    """What a model plays. SB3 stores it beside the pickles, where it is read without them."""

    format: int = FORMAT
    setup: checkpoint.StoredSetup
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
        normalize: Callable[[Array], Array] = np.asarray,
    ) -> None:
        super().__init__(setup, seed)
        self._policy, self._temperature, self._normalize = policy, temperature, normalize

    def choose(self, views: Views) -> Array:
        import torch

        from mobzoo_agents.trained import torch_threads

        if not len(views):
            return np.empty(0, np.int64)
        with torch.no_grad(), torch_threads(1):
            seen = torch.from_numpy(self._normalize(views.observation)).to(self._policy.device)
            choices: Any = self._policy.get_distribution(seen).distribution
            logits = choices.logits.cpu().numpy()
        return sample(logits, views.action_mask, self.move_keys(views), self._temperature)[0]

    def as_module(self) -> "nn.Module":
        from torch import Tensor, nn

        if self._normalize is not np.asarray:
            raise MobZooError(
                "VecNormalize's scaling of its observations is no part of its network"
            )

        class Actor(nn.Module):
            def __init__(self, policy: Any) -> None:
                super().__init__()
                self.policy = policy

            def forward(self, observation: Tensor, mask: Tensor) -> Tensor:
                features = self.policy.pi_features_extractor(observation)
                return self.policy.action_net(self.policy.mlp_extractor.forward_actor(features))

        if type(self._policy).get_distribution.__module__.partition(".")[0] != "sb3_contrib":
            raise MobZooError("its policy has a get_distribution of its own")
        return Actor(self._policy)


def load(
    path: Path,
    setup: Setup,
    seed: int | None,
    temperature: Temperature | None = None,
    vecnormalize: Path | None = None,
) -> Agent:
    """The model in a .zip file, or in a folder's model.zip."""
    model = Model(path / SB3_FILE if path.is_dir() else path)
    stamp = model.stamp(setup)
    if temperature is None:
        temperature = 1 if stamp is None else stamp.temperature
    policy, normalized = _policy(model, setup)
    if vecnormalize is not None:
        return Sb3Agent(setup, seed, policy, temperature, _normalizer(vecnormalize, setup))
    if normalized:
        raise MobZooError(
            f"{model.path} was trained on normalized observations; name the file that "
            f"VecNormalize.save wrote, as in {path}:vecnormalize=FILE.pkl"
        )
    return Sb3Agent(setup, seed, policy, temperature)


class Model:
    """A model's file, found whole by the checksums that every .zip has. Nothing is unpickled."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path):
            self.data = checkpoint.read_bytes(path)
            try:
                self.archive = zipfile.ZipFile(io.BytesIO(self.data))
                fits = sum(part.file_size for part in self.archive.filelist) <= checkpoint.LARGEST
                text = self.archive.read("data") if fits and not self.archive.testzip() else None
            except Exception:  # zipfile has a dozen ways to refuse
                text = None
            entries = None if text is None else parse_json(text, "model", LARGEST_ATTRIBUTES)
            if not isinstance(entries, dict) or not all(
                isinstance(entries.get(name), dict) for name in _POLICY
            ):
                raise MobZooError("the file is cut off or damaged, or is not a model of SB3")
        self.entries: dict[str, Any] = entries
        """Its attributes, of which those that aren't JSON are left pickled."""

    def stamp(self, setup: Setup) -> Stamp | None:
        """None for a model whose space was rebuilt by a wrapper: only its sizes can be checked."""
        if (stored := self.entries["observation_space"].get(STAMP)) is None:
            return None
        with reading(self.path):
            stamp = checked_format(stored, Stamp, "model", "format", FORMAT)
        checkpoint.check_fit(self.path, stamp.setup, stamp.layout, setup)
        return stamp

    def modules(self) -> list[str]:
        """Those that hold its policy's class, and the classes among the policy's arguments."""
        classes = re.findall(r"<class '(\w+)\.", str(self.entries["policy_kwargs"]))
        return [str(self.entries["policy_class"].get("__module__")), *classes]


@contextmanager
def unpickling(path: Path) -> Iterator[None]:
    """A pickle can raise anything, and SB3 only warns of some failures."""
    own.search_current_folder()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Could not deserialize")
            yield
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise MobZooError(f"can't load {path}: {cause[:300]}") from error


def _policy(model: Model, setup: Setup) -> tuple["MaskableActorCriticPolicy", bool]:
    """The policy alone, as `MaskablePPO.load` would also reseed the caller's generators. And
    whether it was shown normalized observations."""
    import torch
    from gymnasium import spaces
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
    from stable_baselines3.common.save_util import load_from_zip_file

    path, game = model.path, setup.game
    unread = dict.fromkeys(set(model.entries) - {*_POLICY, *_LAST_SEEN})
    with unpickling(path):
        data, weights, _ = load_from_zip_file(io.BytesIO(model.data), True, unread, "cpu")
        assert data is not None
        kind, arguments, observations, actions = (data[name] for name in _POLICY)
        found, needed = (observations.shape, actions), (game.observation_size,)
    if not (isinstance(kind, type) and issubclass(kind, MaskableActorCriticPolicy)):
        raise MobZooError(f"{path} is not a MaskablePPO model: its policy takes no action masks")
    if found != (needed, spaces.Discrete(game.actions.size)):
        raise MobZooError(
            f"{path} was not trained for {game.id}, or behind a wrapper that changes its spaces: "
            f"it observes {found[0]} and acts in {actions}, where the game has {needed} and "
            f"Discrete({game.actions.size})"
        )
    # The weights that this draws are thrown away.
    with unpickling(path), torch.random.fork_rng(devices=[]):
        policy = kind(observations, actions, lambda _: 0.0, **arguments)
        policy.load_state_dict(weights["policy"])  # type: ignore[arg-type]
        normalized = _were_normalized(*(data.get(name) for name in _LAST_SEEN))
    if not all(weight.isfinite().all() for weight in policy.parameters()):
        raise MobZooError(f"{path} is damaged: some of its weights are not numbers")
    policy.set_training_mode(False)
    return policy, normalized


def _were_normalized(last: Array | None, original: Array | None) -> bool:
    """A model keeps its last observations, and under `VecNormalize` some unchanged ones too.

    That wrapper may have scaled only the rewards. If it took the mean off the observations, then
    most of the game's many zeros have become negative.
    """
    if last is None:
        return original is not None
    centred = original is not None and (last < 0).mean() > (original < 0).mean() + 0.1
    return bool(centred or np.abs(last).max() > 1)


def _normalizer(path: Path, setup: Setup) -> Callable[[Array], Array]:
    from stable_baselines3.common.vec_env import VecNormalize

    with reading(path):
        data = checkpoint.read_bytes(path.expanduser())
    with unpickling(path):
        stored = pickle.loads(data)
    shape = (setup.game.observation_size,)
    if not isinstance(stored, VecNormalize) or stored.observation_space.shape != shape:
        raise MobZooError(f"{path} doesn't hold VecNormalize's statistics for {setup.game.id}")
    return stored.normalize_obs  # type: ignore[return-value]
