"""The PettingZoo environment of every game: a batch of one."""

import itertools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env import AECIterable

from mobzoo.core import environments, registry
from mobzoo.core.batch import Batch, illegal_action
from mobzoo.core.batch_log import History
from mobzoo.core.chance import Stream, fork, seed_or_fresh
from mobzoo.core.errors import MobZooError, unknown
from mobzoo.core.events import EventLog
from mobzoo.core.kernels import Mode
from mobzoo.core.masks import replace_illegal
from mobzoo.core.messages import Message, Said, message_from
from mobzoo.core.negotiation.text import ledger_of
from mobzoo.core.positions import Positions
from mobzoo.core.records import Array
from mobzoo.core.replay import Replay, replay_data
from mobzoo.core.setup import Setup
from mobzoo.core.state import player_name
from mobzoo.core.view import Past, View

RENDER_MODES = ("ansi", "human", "rgb_array")
_LIST_MODES = ("ansi_list", "rgb_array_list")  # PettingZoo has no wrapper that collects frames
_STEP = int(Mode.STEP)
_game_ids = itertools.count()  # not the deals: an agent could work out every secret from those


def frame(view: View, render_mode: str | None) -> str | Array:
    if render_mode in ("rgb_array", "rgb_array_list"):
        from mobzoo.core.drawing.raster import raster

        return np.array(raster(view.svg()))
    return view.text()


class MobZooEnv(AECEnv[str, Any, Any]):
    """Made by `mobzoo.env`."""

    def __init__(self, setup: Setup, render_mode: str | None = None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES + _LIST_MODES:
            raise unknown("render mode", render_mode, RENDER_MODES + _LIST_MODES)
        game = setup.game
        self.setup = setup
        self.render_mode = render_mode
        self.metadata = {
            "name": game.id,
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self.possible_agents = [player_name(seat) for seat in range(setup.players)]
        self.agents = []
        self.agent_selection = self.possible_agents[0]
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (game.observation_size,), np.float32),
                action_mask=spaces.Box(0, 1, (game.actions.size,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(game.actions.size) for agent in self.possible_agents
        }
        self.state_space = spaces.Box(-1, 1, (game.state_size,), np.float32)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._batch = Batch(setup, 1, auto_reset=False, reuse_buffers=True, observations=False)
        self._action = np.zeros(1, np.int64)
        self._log = EventLog()
        self._forget()
        self._last_deal: int | None = None

    @classmethod
    def resumed(cls, setup: Setup, record: Array, events: Array, seed: int) -> "MobZooEnv":
        """An environment in the middle of the game that a trusted record holds."""
        env = cls(setup)
        env._resume(record)
        env._log = EventLog(events)
        env._last_deal = seed
        return env

    def _resume(self, record: Array) -> None:
        self._batch._records[0] = record
        self._forget()
        self._refresh()

    def _forget(self) -> None:
        self._id = next(_game_ids)
        self._log.clear()
        self._frames: list[str | Array] = []
        self._said: list[Said] = []
        self._heard: dict[int, tuple[Said, ...]] = {}
        self._played: list[int] | None = []
        self._last_moves = [0] * self.setup.players  # the events before each seat's last move

    def _refresh(self) -> None:
        """Take up the record as it stands, after it was written from outside."""
        batch = self._batch
        batch._started = True
        self._played = None  # no deal and no moves lead here
        state = self._state
        self.setup.game.kernels.legal(batch._records, batch._masks)
        self._step = batch._steps.new(1)
        self._step.seat[0] = state.seat
        self._seat_everybody()
        if state.over:
            self._end(bool(state.truncated))

    @property
    def _state(self) -> Any:
        """The true record, secrets and all."""
        self._batch._require_start()
        return self.setup.game.state(self._batch._records[0])

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal game number `seed`, or a new one. `options` is ignored, as PettingZoo asks."""
        if seed is None and self._last_deal is not None:
            seed = fork(self._last_deal, Stream.DEALS)
        batch = self._batch
        self._last_deal = seed_or_fresh(seed)
        batch._started = True
        self._forget()
        self._step = batch._deal(batch._all, np.array([self._last_deal]), self._log.address())
        self._seat_everybody()
        if self.render_mode is not None:
            self._show()

    def agent_iter(self, max_iter: int = 2**63) -> AECIterable[str, Any, Any]:
        self._batch._require_start()  # or the loop would quietly run no times
        return super().agent_iter(max_iter)

    def _seat_everybody(self) -> None:
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._step.seat.item()]
        self._skip_agent_selection = None  # type: ignore[assignment]
        self._over = False

    def step(self, action: Any) -> None:
        if not self.agents:
            raise MobZooError("no game is in progress: call reset() first")
        if self._over:
            self._was_dead_step(action)
            return
        self._choose(action)
        if self._played is not None:
            self._played.append(self._action.item())
        self._last_moves[self._seats[self.agent_selection]] = self._log.count()
        step = self._batch._play(_STEP, self._batch._all, self._action, self._log.address())
        self._cumulative_rewards[self.agent_selection] = 0.0
        pay = step.reward.tolist()[0]
        self.rewards = dict(zip(self.agents, pay, strict=True))
        if any(pay):
            self._accumulate_rewards()
        self.agent_selection = self.agents[step.seat.item()]
        if step.done.item():
            self._end(step.truncated.item())
            self._batch._announce(self._batch._all, step)
        if self.render_mode is not None:
            self._show()

    def say(self, text: str, to: str | int | None = None) -> None:
        """Let the seat to act say something. It is no move, and changes no game.

        All hear it, unless talk is private. Then it goes to the seat `to`, or to one that it begins
        with, as in "@player_2", or else to the other party of any offer on the table.
        """
        if not self.agents or self._over:
            raise MobZooError("nobody can speak: no game is in progress")
        if message := message_from(self._state, text, to):
            self._said.append(Said(self._log.count(), message))

    @property
    def messages(self) -> tuple[Message, ...]:
        """All that has been said since the deal, in private too."""
        return tuple(said.message for said in self._said)

    def _choose(self, action: Any) -> None:
        batch = self._batch
        try:
            chosen = operator.index(action)
        except TypeError:
            chosen = None
        if chosen is None or isinstance(action, bool):
            raise MobZooError(f"an action must be a whole number, not {action!r}")
        if 0 <= chosen < batch._masks.shape[1] and batch._masks.item(chosen):
            self._action[0] = chosen
        elif self.setup.options.on_illegal == "random":
            self._action[0] = -1
            replace_illegal(
                batch._records, batch._masks, batch._all, self._action, batch.illegal_moves
            )
        else:
            raise illegal_action(batch.view(0), chosen)

    def _end(self, truncated: bool) -> None:
        self._over = True
        self.terminations = dict.fromkeys(self.agents, not truncated)
        self.truncations = dict.fromkeys(self.agents, truncated)

    def _seat_of(self, agent: str) -> int:
        if agent not in self._seats:
            raise unknown("agent", agent, self.possible_agents)
        self._batch._require_start()
        return self._seats[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        seat, game, mask = self._seat_of(agent), self.setup.game, self._batch._masks[0]
        acts = seat == self._step.seat.item()
        out = np.empty((1, game.observation_size), np.float32)
        game.kernels.observe(
            self._batch._records, self._step.seat if acts else np.array([seat]), out
        )
        return {"observation": out[0], "action_mask": mask.copy() if acts else np.zeros_like(mask)}

    def state(self) -> Array:
        return self._batch.state()[0]

    def view(self, agent: str | None = None) -> View:
        """All that an agent knows; by default the one to act."""
        seat = self._seat_of(self.agent_selection if agent is None else agent)
        log, views = self._log, self._batch._view_rows(0, seat)
        # Counted among the seat's own events, or they would tell how many it wasn't shown.
        said = self._heard.get(seat, ())
        said += tuple(Said(log.count_seen(seat, at), what) for at, what in self._said[len(said) :])
        self._heard[seat] = said
        said = tuple(one for one in said if one.message.reaches(seat))
        views.pasts = [Past(log.seen_by(seat), log.count_seen(seat, self._last_moves[seat]), said)]
        views.ids = np.array([self._id])
        return View(views)

    def position(self) -> Positions:
        """The game as it stands, for `batch.reset`. It holds every secret."""
        history = History(self._log.rows().copy(), tuple(self._last_moves), tuple(self._said))
        deal = np.array([self._last_deal or 0])
        return Positions(self.setup, self._batch.positions().records, deal, [history])

    def replay(self, names: Sequence[str] | None = None) -> Replay:
        """The game so far, with the moves that were really played. It holds every secret."""
        messages = [(message.decision, message.as_typed) for message in self.messages]
        return Replay(self.setup, *self._deal_and_moves(), messages, names)

    def replay_dict(self, names: Sequence[str] | None = None) -> dict[str, Any]:
        """`replay(names).to_dict()`, without playing the game again."""
        return replay_data(self, *self._deal_and_moves(), names)

    def _deal_and_moves(self) -> tuple[int, list[int]]:
        self._batch._require_start()
        if self._played is None or self._last_deal is None:
            raise MobZooError("a sampled game has no replay, as no deal leads to it")
        return self._last_deal, self._played

    def action_name(self, action: int) -> str:
        return self._batch.view(0).action_name(action)

    @property
    def decisions(self) -> int:
        """How many moves all the seats have chosen."""
        return int(self._state.decisions)

    @property
    def over(self) -> bool:
        return bool(self._state.over)

    @property
    def winners(self) -> list[int]:
        """No seat, until the game is over by its rules."""
        state = self._state
        if not state.over or state.truncated:
            return []
        won = self.setup.game.rules.won
        return [seat for seat in range(self.setup.players) if won(state, seat)]

    @property
    def scores(self) -> list[int]:
        state = self._state
        return [int(self.setup.game.rules.score(state, seat)) for seat in range(self.setup.players)]

    @property
    def ledger(self) -> list[dict[str, Any]]:
        """Every verdict so far, whoever was shown it, in the form that `reputation` takes."""
        if (terms := self.setup.game.terms) is None:
            raise MobZooError(f"{self.setup.game.id} has no sit-downs, and so no ledger")
        return ledger_of(terms, self._state)

    @property
    def illegal_moves(self) -> list[int]:
        """How many of each seat's actions `on_illegal="random"` has replaced in this game."""
        return self._batch.illegal_moves[0].tolist()

    def render(self) -> str | Array | list[str | Array] | None:
        """The table as the seat to act sees it. In a `_list` mode, each since the last call."""
        if self.render_mode is None:
            return None
        if self.render_mode in _LIST_MODES:
            frames, self._frames = self._frames, []
            return frames
        if self.render_mode != "human":
            return self._frame()
        print(self._frame(), end="\n\n")
        return None

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
        elif self.render_mode in _LIST_MODES:
            self._frames.append(self._frame())

    def _frame(self) -> str | Array:
        return frame(self.view(self.possible_agents[self._state.seat]), self.render_mode)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _id=next(_game_ids))  # a copy is another game from here on

    def close(self) -> None:
        pass

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]


environments.Environment = MobZooEnv


def env(
    game: str | Setup, players: int | None = None, render_mode: str | None = None, **options: Any
) -> MobZooEnv:
    """A PettingZoo AEC environment, with agents `player_0`, `player_1`, ..."""
    return MobZooEnv(registry.setup(game, players, **options), render_mode)
