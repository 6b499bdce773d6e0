"""MaskablePPO at a table of its own snapshots, and the one file that keeps them all."""

import io
import zipfile
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from pydantic import ValidationError
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import VecEnv

from mobzoo import MobZooError, Setup
from mobzoo.core.files import write_whole
from mobzoo_agents import sb3
from mobzoo_training.adapters.gym import spaces_of
from mobzoo_training.adapters.vec_env import sb3_vec_env
from mobzoo_training.league.learner import Counters
from mobzoo_training.runs.stopwatch import Stopwatch
from mobzoo_training.sb3.settings import Sb3Plan, Sb3Settings
from mobzoo_training.tournaments.schedule import Use

# Members of model.zip that SB3 passes over.
_SNAPSHOTS, _COUNTERS = "mobzoo/snapshots.safetensors", "mobzoo/counters.json"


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


class Sb3Learner:
    """Goes on from the file at `path`, if there is one. It seeds the global generators."""

    def __init__(self, path: Path, setup: Setup, plan: Sb3Plan, device: torch.device) -> None:
        self._path, self._settings = path, (settings := plan.settings)
        self.counters = Counters()
        self._snapshots: deque[dict[str, torch.Tensor]] = deque(maxlen=settings.snapshots)
        if resumed := path.exists():
            sb3.check_stamp(path, sb3.read_entries(path), setup)
            self._read_extras()
        # A resumed run gets new dice, so that it doesn't play its first deals again.
        self._dice = np.random.default_rng([plan.seed, Use.TRAINING, self.counters.updates])
        table_seed, global_seed = self._dice.integers([2**63, 2**32], dtype=np.uint64).tolist()
        torch.manual_seed(global_seed)
        np.random.seed(global_seed)

        arguments = policy_arguments(settings)
        self._rival = MaskableActorCriticPolicy(*spaces_of(setup), ConstantSchedule(0), **arguments)
        rival = sb3.Sb3Agent(setup, 0, self._rival.to(device))
        self._env = sb3_vec_env(setup, settings.games, rival, seed=table_seed)
        getattr(self._env.observation_space, sb3.STAMP)["temperature"] = settings.play_temperature
        self.model = new_model(self._env, settings, device)
        self.model.set_logger(Logger(None, []))
        if resumed:
            try:
                self.model.set_parameters(str(path), device=device)
                self._rival.load_state_dict(self._snapshots[-1])
            except (RuntimeError, ValueError):
                raise MobZooError(f"{path} holds another network than the run's settings") from None
            self.model.num_timesteps = self.counters.samples
        else:
            self._take_snapshot()

    @property
    def in_games(self) -> Stopwatch:
        return self._env.clock

    def warm_up(self) -> None:
        """Compile the game's kernels, before the clock starts."""
        self._env.reset()
        self._env.step(self._env.action_masks().argmax(axis=1))

    def update(self, spent: float) -> dict[str, float]:
        """Play a rollout against one snapshot, and learn from it. Returns the figures to log."""
        model, settings = self.model, self._settings
        self._rival.load_state_dict(self._snapshots[self._dice.integers(len(self._snapshots))])
        rate = np.interp(spent, (0, 1), (settings.learning_rate, settings.final_learning_rate))
        model.learning_rate, model.lr_schedule = float(rate), ConstantSchedule(float(rate))
        model.ent_coef = float(np.interp(spent, (0, 1), (settings.entropy, settings.final_entropy)))
        try:
            model.learn(settings.rollout, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        finally:
            if not all(weight.isfinite().all() for weight in model.policy.parameters()):
                raise MobZooError("training diverged; try a lower learning_rate")
        self.counters.samples += settings.rollout
        self.counters.updates += 1
        if self.counters.updates % settings.snapshot_every == 0:
            self._take_snapshot()
        figures = dict(model.logger.name_to_value)
        if episodes := model.ep_info_buffer:
            figures["rollout/ep_rew_mean"] = float(np.mean([game["r"] for game in episodes]))
            figures["rollout/ep_len_mean"] = float(np.mean([game["l"] for game in episodes]))
        return figures

    def save(self) -> None:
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
        write_whole(self._path, file.getvalue())

    def _take_snapshot(self) -> None:
        weights = self.model.policy.state_dict()
        self._snapshots.append({name: weights[name].cpu().clone() for name in weights})

    def _read_extras(self) -> None:
        try:
            with zipfile.ZipFile(self._path) as archive:
                self.counters = Counters.model_validate_json(archive.read(_COUNTERS))
                weights = safetensors.torch.load(archive.read(_SNAPSHOTS))
        except (KeyError, ValidationError, safetensors.SafetensorError):
            raise MobZooError(
                f"{self._path} lacks the run's snapshots or counters, so it can't be resumed"
            ) from None
        snapshots: dict[int, dict[str, torch.Tensor]] = {}
        for key, weight in weights.items():
            index, _, name = key.partition("/")
            snapshots.setdefault(int(index), {})[name] = weight
        self._snapshots.extend(snapshots[index] for index in sorted(snapshots))
