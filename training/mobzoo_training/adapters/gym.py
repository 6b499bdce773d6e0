"""`gym_env`: one seat of one game, as a Gymnasium environment."""

import dataclasses
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

import mobzoo
from mobzoo import Setup, View
from mobzoo.core.aec import RENDER_MODES, frame
from mobzoo.core.errors import checked_seed, unknown, whole_number
from mobzoo.core.records import Array
from mobzoo_agents.checkpoint import layout_hash
from mobzoo_agents.sb3 import STAMP, Stamp
from mobzoo_training.adapters.one_seat import OneSeat, Opponents

_NAMESPACE = "mobzoo/"


class GymEnv(gymnasium.Env[Array, np.int64]):
    """Made by `gym_env`."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, setup: Setup, opponents: Opponents, seat: int | None, render_mode: str | None
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render mode", render_mode, RENDER_MODES)
        self.setup, self.render_mode = setup, render_mode
        self.observation_space, self.action_space = spaces_of(setup)
        self._table = OneSeat(setup, 1, opponents, seat, restart=False)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Without a seed, the next deal is played from the next seat. `options` is ignored."""
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        self._table.reset(seed)
        return self._shown()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        chosen = whole_number("an action", action, -(2**63), 2**63 - 1)
        rewards, endings = self._table.step(np.array([chosen]))
        observation, info = self._shown()
        if not endings:
            return observation, rewards.item(), False, False, info
        truncated = endings[0].truncated
        return observation, rewards.item(), not truncated, truncated, info | endings[0].info

    def action_masks(self) -> Array:
        """[actions] bool, under the name that MaskablePPO asks for."""
        return self._table.action_masks()[0]

    def view(self) -> View:
        """All that the learner's seat knows."""
        return self._table.batch.view(0, self._table.seat.item())

    def render(self) -> Any:
        """The table as the learner's seat sees it."""
        return rendered(self.view(), self.render_mode)

    def _shown(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        table = self._table
        info = {"seat": table.seat.item(), "action_mask": table.batch.action_masks()[0]}
        return table.observe()[0], info


def gym_env(
    game: str | Setup,
    opponents: Opponents = "heuristic",
    players: int | None = None,
    *,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> GymEnv:
    """The learner's seat rotates from game to game, unless `seat` fixes it.

    `opponents` is an agent or its name, or a list from which each other seat draws one a game.
    """
    env = GymEnv(mobzoo.setup(game, players, **options), opponents, seat, render_mode)
    register_games()  # this one may have been added since the import
    if (spec := gymnasium.registry.get(_NAMESPACE + env.setup.game.id)) is not None:
        kwargs = {"game": game, "opponents": opponents, "players": players, "seat": seat}
        env.spec = dataclasses.replace(spec, kwargs=kwargs | options | {"render_mode": render_mode})
    return env


gym_env.metadata = GymEnv.metadata  # type: ignore[attr-defined]  # `make` looks for it here


def register_games() -> None:
    """Give Gymnasium an id for each version of each game, such as `mobzoo/explosiv-v0`."""
    for game in mobzoo.list_versions():
        if _NAMESPACE + game not in gymnasium.registry:
            gymnasium.register(_NAMESPACE + game, f"{__name__}:gym_env", kwargs={"game": game})


def rendered(view: View, render_mode: str | None) -> Any:
    if render_mode == "human":
        print(view.text(), end="\n\n")
    return None if render_mode in (None, "human") else frame(view, render_mode)


def spaces_of(setup: Setup) -> tuple[spaces.Box, "spaces.Discrete[np.int64]"]:
    observations = spaces.Box(-1, 1, (setup.game.observation_size,), np.float32)
    # SB3 saves this space with a model, and so any model trained here says what it plays.
    stamp = Stamp(setup=setup.to_dict(), layout=layout_hash(setup.game))
    setattr(observations, STAMP, stamp.model_dump(mode="json"))
    return observations, spaces.Discrete(setup.game.actions.size)
