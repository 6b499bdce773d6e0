"""MaskablePPO's speed on `sb3_vec_env`, as a share of its speed on an env that costs nothing.

python -m benchmarks.sb3_speed [GAME ...] [--rounds N]
"""

import time
from typing import Annotated, Any

import numpy as np
import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

import mobzoo
from benchmarks import machine
from mobzoo_app.display import print_table
from mobzoo_training import sb3_vec_env
from mobzoo_training.sb3.trainer import Sb3Settings, new_model


class FreeEnv(VecEnv):
    """Gives SB3 one recorded step of a real env, again and again."""

    def __init__(self, real: Any) -> None:
        super().__init__(real.num_envs, real.observation_space, real.action_space)
        observations, self._masks = real.reset(), real.env_method("action_masks")
        nothing = np.zeros(real.num_envs, np.float32)
        self._step = observations, nothing, nothing != 0, [{}] * real.num_envs

    def reset(self) -> Any:
        return self._step[0]

    def step_wait(self) -> Any:
        return self._step

    def env_method(self, *arguments: Any, **named: Any) -> Any:
        return self._masks

    def get_attr(self, *arguments: Any, **named: Any) -> Any:
        return [None]

    def _nothing(self, *arguments: Any, **named: Any) -> Any:
        pass

    step_async = set_attr = env_is_wrapped = close = _nothing


def rates(models: list[MaskablePPO], rounds: int) -> list[float]:
    """Samples a second of CPU time. The models take turns, so that a busy spell hits both."""
    seconds = np.zeros((rounds, len(models)))
    samples = models[0].n_steps * models[0].n_envs
    for turn in range(rounds):
        for index, model in enumerate(models):
            start = time.process_time()
            model.learn(samples, reset_num_timesteps=False)
            seconds[turn, index] = time.process_time() - start
    return (samples / seconds.mean(axis=0)).tolist()


def run(
    games: Annotated[list[str] | None, typer.Argument(metavar="GAME...")] = None,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, help="Rollouts to time.")] = 6,
) -> None:
    torch.set_num_threads(1)
    settings, rows = Sb3Settings(), []
    for game in games or mobzoo.list_games():
        real = sb3_vec_env(game, settings.games, "heuristic-v0", seed=0)
        models = [new_model(env, settings, "cpu") for env in (FreeEnv(real), real)]
        rates(models, 1)  # compiles, and spreads the games over their phases
        free, ours = rates(models, rounds)
        rows.append((game, f"{free:,.0f}", f"{ours:,.0f}", f"{ours / free:.0%}"))
    print(machine.description("torch", "sb3-contrib"))
    print_table(("game", "free env", "heuristic opponents", "kept"), rows, {"game"})


if __name__ == "__main__":
    typer.run(run)
