"""`sb3_vec_env`: one seat in each game of a batch, for Stable-Baselines3. This loads torch."""

import time
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

import mobzoo
from mobzoo import MobZooError, Setup, View
from mobzoo.core.aec import RENDER_MODES
from mobzoo.core.chance import seed_or_fresh
from mobzoo.core.errors import checked_seed, unknown
from mobzoo.core.records import Array
from mobzoo_training.adapters.gym import GymEnv, rendered, spaces_of
from mobzoo_training.adapters.one_seat import OneSeat, Opponents
from mobzoo_training.runs.stopwatch import Stopwatch

_MOST_SHOWN = 4  # a frame of hundreds of tables would fill the memory


class Sb3VecEnv(VecEnv):
    """Made by `sb3_vec_env`. It has no environments inside it, so it answers for each of them."""

    def __init__(self, tables: OneSeat, seed: int | None, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render mode", render_mode, RENDER_MODES)
        self.setup, self.render_mode = tables.batch.setup, render_mode
        self._next_seed = None if seed is None else checked_seed(seed)
        self._tables = tables
        self._actions: Any = None
        self._made_at = time.time()
        self.clock = Stopwatch()
        """The time spent in steps, the opponents' moves included."""
        self.num_envs = self._tables.batch.games
        super().__init__(self.num_envs, *spaces_of(self.setup))
        self.metadata = GymEnv.metadata

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Takes effect at the next reset. One seed serves all the games."""
        self._next_seed = seed_or_fresh(seed)
        return [self._next_seed] * self.num_envs

    def reset(self) -> Array:
        seed, self._next_seed = self._next_seed, None
        self._tables.reset(seed)
        self.reset_infos = [{"seat": seat} for seat in self._tables.seat.tolist()]
        return self._tables.observe()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        with self.clock:
            rewards, endings = self._tables.step(self._actions)
            observations = self._tables.observe()
        dones = np.zeros(self.num_envs, np.bool_)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        now = time.time() - self._made_at
        for ending in endings:
            dones[ending.table] = True
            self.reset_infos[ending.table] = {"seat": self._tables.seat.item(ending.table)}
            infos[ending.table] = ending.info | {
                "terminal_observation": ending.observation,
                "TimeLimit.truncated": ending.truncated,
                "episode": {"r": ending.total_reward, "l": ending.moves, "t": now},
            }
        return observations, rewards, dones, infos

    def action_masks(self) -> Array:
        """[games, actions] bool"""
        return self._tables.action_masks()

    def view(self, game: int) -> View:
        """All that the learner's seat knows of one game."""
        return self._tables.batch.view(game, self._tables.seat.item(game))

    def get_images(self) -> list[Array]:
        """The first few games' pictures, which `render` tiles."""
        games = range(min(self.num_envs, _MOST_SHOWN))
        return [rendered(self.view(game), "rgb_array") for game in games]

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks":
            masks = self.action_masks()
            return [masks[game] for game in self._get_indices(indices)]
        if method_name == "view":
            return [self.view(game) for game in self._get_indices(indices)]
        if method_name == "render":
            games = self._get_indices(indices)
            return [rendered(self.view(game), self.render_mode) for game in games]
        raise AttributeError(f"the games have action_masks, view and render, not {method_name!r}")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise MobZooError(f"the games of a batch are fixed when it is made, {attr_name} included")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        # Its infos hold the episodes' figures, as a Monitor's would.
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass


def sb3_vec_env(
    game: str | Setup,
    games: int,
    opponents: Opponents = "heuristic",
    players: int | None = None,
    *,
    seat: int | None = None,
    seed: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> Sb3VecEnv:
    """`games` games in one array, with the arguments of `gym_env`."""
    tables = OneSeat(mobzoo.setup(game, players, **options), games, opponents, seat, restart=True)
    return Sb3VecEnv(tables, seed, render_mode)
