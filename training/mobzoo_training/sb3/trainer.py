"""MaskablePPO at a table of its own snapshots, and the one file that keeps them all."""

import io
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch
from pydantic import Field, model_validator
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import VecEnv

from mobzoo import MobZooError
from mobzoo.core.batch import require_memory
from mobzoo.core.files import parse_json, reading, write_whole
from mobzoo_agents import checkpoint, sb3
from mobzoo_agents.checkpoint import WIDEST
from mobzoo_agents.registry import SB3_FILE
from mobzoo_training.adapters.gym import spaces_of
from mobzoo_training.adapters.vec_env import sb3_vec_env
from mobzoo_training.runs.spec import RunSettings
from mobzoo_training.runs.trainer import Counters, Trainer
from mobzoo_training.tournaments.schedule import Use

# Members of model.zip that SB3 passes over.
_SNAPSHOTS, _COUNTERS = "mobzoo/snapshots.safetensors", "mobzoo/counters.json"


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


def policy_arguments(settings: Sb3Settings) -> dict[str, Any]:
    return {"net_arch": [settings.width] * settings.layers, "activation_fn": torch.nn.ReLU}


def new_model(env: VecEnv, settings: Sb3Settings, device: torch.device | str) -> MaskablePPO:
    return MaskablePPO(
        "MlpPolicy",
        env,
        learning_rate=settings.learning_rate,
        n_steps=settings.rollout // settings.games,
        batch_size=settings.minibatch,
        n_epochs=settings.epochs,
        gamma=settings.discount,
        gae_lambda=settings.gae_lambda,
        clip_range=settings.clip,
        ent_coef=settings.entropy,
        policy_kwargs=policy_arguments(settings),
        device=device,
    )


class Sb3Trainer(Trainer[Sb3Settings]):
    algo, settings_type = "sb3", Sb3Settings
    files, best_file = (SB3_FILE,), "best.zip"

    def check(self) -> None:
        super().check()
        game, settings = self.setup.game, self.settings
        # SB3 keeps masks as floats, and copies the whole rollout to shuffle it.
        rollout = 8 * settings.rollout * (game.observation_size + game.actions.size)
        units = 2 * settings.width * settings.layers
        weights = 4 * units * (3 + settings.snapshots) * settings.width
        needed = rollout + 16 * units * settings.minibatch + weights
        require_memory(needed, "these settings", "; lower rollout, games or width")
        if weights > checkpoint.LARGEST:
            raise MobZooError("the checkpoints would be too large; lower width or snapshots")

    def load(self, folder: Path) -> None:
        setup, settings, path = self.setup, self.settings, folder / SB3_FILE
        self._snapshots: deque[dict[str, torch.Tensor]] = deque(maxlen=settings.snapshots)
        if stored := sb3.Model(path) if path.exists() else None:
            stored.stamp(setup)
            self.counters = _counters_of(stored)
        # With the updates in its seed, a resumed run doesn't play its first deals again.
        self._rng = np.random.default_rng([self.spec.seed, Use.TRAINING, self.counters.updates])
        table_seed, global_seed = self._rng.integers([2**63, 2**32], dtype=np.uint64).tolist()
        if self.device.type != "cpu":
            torch.get_device_module(self.device).manual_seed(global_seed)
        self._generators = (
            np.random.RandomState(global_seed).get_state(),
            torch.Generator().manual_seed(global_seed).get_state(),
        )
        with self._own_generators():
            arguments = (*spaces_of(setup), ConstantSchedule(0))
            self._rival = MaskableActorCriticPolicy(*arguments, **policy_arguments(settings))
            rival = sb3.Sb3Agent(setup, 0, self._rival.to(self.device))
            self._env = sb3_vec_env(setup, settings.games, rival, seed=table_seed)
            stamp = getattr(self._env.observation_space, sb3.STAMP)
            stamp["temperature"] = settings.play_temperature
            self.model = new_model(self._env, settings, self.device)
        self.model.set_logger(Logger(None, []))
        if stored is None:
            self._take_snapshot()
            return
        with sb3.unpickling(path):
            self.model.set_parameters(io.BytesIO(stored.data), device=self.device)  # type: ignore[arg-type]
            weights = safetensors.torch.load(stored.archive.read(_SNAPSHOTS))
            names = self._rival.state_dict().keys()
            for index in range(max(1, len(weights) // len(names))):
                self._snapshots.append({name: weights[f"{index}/{name}"] for name in names})
                self._rival.load_state_dict(self._snapshots[-1])
        self.model.num_timesteps = self.counters.samples

    def warm_up(self) -> None:
        self._env.reset()
        self._env.step(self._env.action_masks().argmax(axis=1))

    def update(self) -> tuple[dict[str, float], int]:
        """A rollout is played against one snapshot."""
        model, settings, spent = self.model, self.settings, self.spent
        self._rival.load_state_dict(self._snapshots[self._rng.integers(len(self._snapshots))])
        rate = np.interp(spent, (0, 1), (settings.learning_rate, settings.final_learning_rate))
        model.learning_rate, model.lr_schedule = float(rate), ConstantSchedule(float(rate))
        model.ent_coef = float(np.interp(spent, (0, 1), (settings.entropy, settings.final_entropy)))
        self._env.clock.seconds = 0
        try:
            with self._own_generators(), self.in_network:
                model.learn(settings.rollout, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        finally:
            if not all(weight.isfinite().all() for weight in model.policy.parameters()):
                raise MobZooError("training diverged; try a lower learning_rate")
        self.in_network.seconds -= self._env.clock.seconds
        self.counters.updates += 1
        if self.counters.updates % settings.snapshot_every == 0:
            self._take_snapshot()
        figures = dict(model.logger.name_to_value)
        if episodes := model.ep_info_buffer:
            figures["rollout/ep_rew_mean"] = float(np.mean([game["r"] for game in episodes]))
            figures["rollout/ep_len_mean"] = float(np.mean([game["l"] for game in episodes]))
        return figures, settings.rollout

    def _take_snapshot(self) -> None:
        weights = self.model.policy.state_dict()
        self._snapshots.append({name: weights[name].cpu().clone() for name in weights})

    @contextmanager
    def _own_generators(self) -> Iterator[None]:
        """SB3 draws from numpy's and torch's global generators. The caller gets them back."""
        callers = np.random.get_state(), torch.get_rng_state()
        _set_generators(*self._generators)
        try:
            yield
        finally:
            self._generators = np.random.get_state(), torch.get_rng_state()
            _set_generators(*callers)

    def agent(self, seed: int) -> sb3.Sb3Agent:
        return sb3.Sb3Agent(self.setup, seed, self.model.policy, self.settings.play_temperature)

    def save_agent(self, path: Path) -> None:
        file = io.BytesIO()
        self.model.save(file, exclude=["_last_obs", "_last_episode_starts"])
        weights = {
            f"{index}/{name}": weight
            for index, snapshot in enumerate(self._snapshots)
            for name, weight in snapshot.items()
        }
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(_SNAPSHOTS, safetensors.torch.save(weights))
            archive.writestr(_COUNTERS, self.counters.model_dump_json())
        write_whole(path, file.getvalue())

    def counters_in(self, path: Path) -> Counters:
        return _counters_of(sb3.Model(path))


def _set_generators(numpy_state: Any, torch_state: torch.Tensor) -> None:
    np.random.set_state(numpy_state)
    torch.set_rng_state(torch_state)


def _counters_of(model: sb3.Model) -> Counters:
    with reading(model.path):
        if not {_COUNTERS, _SNAPSHOTS} <= set(model.archive.namelist()):
            raise MobZooError("it lacks the run's snapshots or counters, so it can't be resumed")
        stored = parse_json(model.archive.read(_COUNTERS), "run's counters")
    return Counters.read(model.path, stored)
