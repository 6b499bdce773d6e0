"""Every game for OpenSpiel. Importing this registers names such as `mobzoo_explosiv_v0`."""

import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, Self

import numpy as np

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, Positions, Setup, Step, View
from mobzoo.core.chance import Stream, fork, seed_or_fresh
from mobzoo.core.endings import NO_SOURCE
from mobzoo.core.errors import checked_seed, whole_number
from mobzoo.core.events import decode
from mobzoo.core.records import Array
from mobzoo.core.view import header
from mobzoo_agents.asking import ask_legal

try:
    import pyspiel
except ImportError:
    raise MobZooError("this needs OpenSpiel: pip install 'mobzoo[openspiel]'") from None

# A deal's number fixes all of its luck. Chance picks its 63 bits as nine digits.
_DIGITS, _BASE = 9, 128
_OUTCOMES = [(digit, 1 / _BASE) for digit in range(_BASE)]
_LONGEST = 100_000  # decisions a seat: OpenSpiel needs a bound, and this makes it a true one
_SHIPPED = "default"  # components; an empty word wouldn't survive in a game's string
_UNDEALT = "Not dealt yet"

_Move = tuple[int, int, str]
"""How many events its seat had seen, the action, and a digest of what the seat saw then."""


@dataclass(frozen=True, eq=False)
class _Node:
    """A position and how each seat came to it. It never changes, so clones share it."""

    position: Positions
    legal: list[int]
    moves: tuple[tuple[_Move, ...], ...]
    rewards: list[float]
    returns: list[float]

    @cached_property
    def seat(self) -> int:
        return int(header(self.position.records, "seat")[0])

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class _Table:
    """One batch of one game, which takes up whichever node it is asked about."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._lock = setup, threading.Lock()
        self._batch = mobzoo.batch(setup, 1, auto_reset=False, observations=False, events=True)
        self._batch.reset()
        self._at: _Node | None = None
        # An information state words a seat's whole past, and a search asks for thousands.
        self._worded = lru_cache(2**16)(self._word)
        self.view = lru_cache(4 * setup.players)(self._view)
        self.text = lru_cache(4 * setup.players)(lambda node, seat: self.view(node, seat).text())

    def deal(self, deal: int) -> _Node:
        nothing = [0.0] * self._setup.players
        with self._lock:
            step = self._batch.restart([0], [deal])
            return self._reached(step, ((),) * self._setup.players, nothing, nothing)

    def play(self, node: _Node, action: int) -> _Node:
        with self._lock:
            self._go_to(node)
            rows = self._batch.event_rows(0)
            seen = int(np.count_nonzero(rows[:, 1] >> node.seat & 1))
            known = _digest(self._batch.views(events=False).records)
            step = self._batch.step([action])
            moves, rewards = list(node.moves), step.reward[0].tolist()
            moves[node.seat] += ((seen, action, known),)
            returns = [so_far + more for so_far, more in zip(node.returns, rewards, strict=True)]
            return self._reached(step, tuple(moves), rewards, returns)

    def resample(self, node: _Node, seat: int, seed: int) -> _Node:
        world = self.view(node, seat).sample(seed)
        # The rivals' moves may have been secret, so only the seat's own come along.
        moves = tuple(own if other == seat else () for other, own in enumerate(node.moves))
        with self._lock:
            step = self._batch.take_up(world.position())
            return self._reached(step, moves, node.rewards, node.returns)

    def recall(self, node: _Node, seat: int) -> str:
        """All that the seat has seen and done, in order, and then the table."""
        view = self.view(node, seat)
        assert view.as_views.pasts is not None
        lines = [self._worded(*row) for row in view.as_views.pasts[0].event_rows.tolist()]
        for seen, action, known in reversed(node.moves[seat]):
            lines.insert(seen, f"> action {action} in view {known}")
        now = _digest(view.as_views.records)
        return "\n".join([f"player_{seat}", *lines, f"View {now}:", self.text(node, seat)])

    def _view(self, node: _Node, seat: int) -> View:
        with self._lock:
            self._go_to(node)
            views = self._batch.view(0, seat).as_views
        # All states pass through this batch, so its ends and its count of deals are none of theirs.
        views.source, views.ids = NO_SOURCE, np.zeros(1, np.int64)
        return View(views)

    def _word(self, *row: int) -> str:
        return decode(np.array([row]), self._setup.game.events, self._setup.components)[0].text

    def _go_to(self, node: _Node) -> None:
        if self._at is not node:
            self._batch.take_up(node.position)
            self._at = node

    def _reached(self, step: Step, moves: Any, rewards: list[float], returns: list[float]) -> _Node:
        legal = np.flatnonzero(step.action_mask[0]).tolist()
        self._at = _Node(self._batch.positions(), legal, moves, rewards, returns)
        return self._at


def _digest(records: Array) -> str:
    return blake2b(records.tobytes(), digest_size=8).hexdigest()


class Game(pyspiel.Game):  # type: ignore[misc]
    """Made by `load_game`, or by `pyspiel.load_game`."""

    _name: str

    def __init__(self, parameters: dict[str, Any]) -> None:
        options = dict(parameters)
        if options["components"] == _SHIPPED:
            del options["components"]
        self.setup = setup = mobzoo.setup(self._name, **options)
        self.table = _Table(setup)
        by_win = setup.options.reward == "win"
        reach = 2**33 / setup.game.score_scale + 1  # nothing bounds a score but its 32 bits
        info = pyspiel.GameInfo(
            num_distinct_actions=setup.game.actions.size,
            max_chance_outcomes=_BASE,
            num_players=setup.players,
            min_utility=float(np.float32(-1 / (setup.players - 1))) if by_win else -reach,
            max_utility=1.0 if by_win else reach,
            utility_sum=None,
            max_game_length=options["max_cycles"] * setup.players,
        )
        super().__init__(_game_type(setup.game, by_win), info, parameters)

    def new_initial_state(self) -> "State":
        return State(self)

    def dealt(self, deal: int) -> "State":
        """The state that `env.reset(seed=deal)` gives."""
        state, deal = State(self), checked_seed(deal)
        for place in reversed(range(_DIGITS)):
            state.apply_action(deal // _BASE**place % _BASE)
        return state

    def max_chance_nodes_in_history(self) -> int:
        return _DIGITS

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "_Observer":
        if isinstance(kind, dict):  # with no kind to give, OpenSpiel passes the parameters first
            kind, parameters = None, kind
        one_seat = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if parameters or (kind and not (kind.public_info and kind.private_info == one_seat)):
            raise MobZooError("an observer sees what one seat sees, and takes no parameters")
        return _Observer(self.setup, recalls=bool(kind and kind.perfect_recall))


class State(pyspiel.State):  # type: ignore[misc]
    """As any OpenSpiel state, it holds every secret. Give a player `view`, or its own strings."""

    def __init__(self, game: Game, node: _Node | None = None) -> None:
        super().__init__(game)
        self._digits: tuple[int, ...] = ()
        self._node = node

    def current_player(self) -> int:
        if self._node is None:
            return int(pyspiel.PlayerId.CHANCE)
        return self._node.seat if self._node.legal else int(pyspiel.PlayerId.TERMINAL)

    def is_terminal(self) -> bool:
        return self._node is not None and not self._node.legal

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(_OUTCOMES) if self._node is None else []

    def rewards(self) -> list[float]:
        return list(self._node.rewards) if self._node else [0.0] * self.num_players()

    def returns(self) -> list[float]:
        return list(self._node.returns) if self._node else [0.0] * self.num_players()

    def view(self, player: int) -> View:
        """What one seat knows, as MobZoo's agents take it."""
        return self.get_game().table.view(self._dealt(), self._seat(player))

    def resample_from_infostate(self, player: int, sampler: Any) -> "State":
        """A state that the player can't tell from this one. Its `history()` starts here."""
        game, seat = self.get_game(), self._seat(player)
        if self._node is None:
            state = State(game)
            for _ in self._digits:
                state.apply_action(int(sampler() * _BASE) % _BASE)
            return state
        return State(game, game.table.resample(self._node, seat, int(sampler() * 2**53)))

    def _legal_actions(self, player: int) -> list[int]:
        return self._dealt().legal

    def _apply_action(self, action: int) -> None:
        table = self.get_game().table
        if self.is_terminal():
            raise MobZooError("the game is over")
        if self._node is not None:
            self._node = table.play(self._node, action)
            return
        self._digits += (whole_number("a chance outcome", action, 0, _BASE - 1),)
        if len(self._digits) == _DIGITS:
            places = enumerate(reversed(self._digits))
            self._node = table.deal(sum(digit * _BASE**place for place, digit in places))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"deal digit {action}"
        if self._node is None:
            return f"action {action}"
        return self.view(player).action_name(action)

    def _dealt(self) -> _Node:
        if self._node is None:
            raise MobZooError("the game is not dealt yet: play its chance nodes first")
        return self._node

    def _seat(self, player: int) -> int:
        return whole_number("a player", player, 0, self.num_players() - 1)

    def __str__(self) -> str:
        if self._node is None:
            return f"{_UNDEALT}: {list(self._digits)}"
        table = self.get_game().table.text(self._node, self._node.seat)
        return f"Position {_digest(self._node.position.records)}\n{table}"


class _Observer:
    def __init__(self, setup: Setup, recalls: bool) -> None:
        self._recalls = recalls
        self.tensor = None if recalls else np.zeros(setup.game.observation_size, np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = 0 if state._node is None else state.view(player).observation

    def string_from(self, state: State, player: int) -> str:
        if state._node is None:
            return _UNDEALT
        table = state.get_game().table
        return (table.recall if self._recalls else table.text)(state._node, player)


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """A MobZoo agent as an OpenSpiel bot. It gets the view of the seat to act, and nothing else."""

    def __init__(self, game: Game, agent: str, seed: int | None = None) -> None:
        super().__init__()
        self._name, self._seed = agent, seed_or_fresh(seed)
        self._agent = mobzoo_agents.load(agent, game.setup, seed=self._seed)

    def restart(self) -> None:
        self._seed = fork(self._seed, Stream.AGENT)
        self._agent.reset(self._seed)

    def restart_at(self, state: State) -> None:
        self.restart()

    def step(self, state: State) -> int:
        views = state.view(state.current_player()).as_views.select(np.arange(1))
        return int(ask_legal(self._agent, views, self._name).actions[0])


def _short_name(game: mobzoo.Game) -> str:
    return f"mobzoo_{game.name}_v{game.version}"


def _parameters(game: mobzoo.Game) -> dict[str, Any]:
    """OpenSpiel's parameters are single numbers, flags and words."""
    usual = {name: field.default for name, field in game.options.model_fields.items()}
    del usual["on_illegal"]
    plain = {name: value for name, value in usual.items() if isinstance(value, int | float | str)}
    players = mobzoo.setup(game.id).players
    return {**plain, "players": players, "max_cycles": _LONGEST, "components": _SHIPPED}


def _game_type(game: mobzoo.Game, by_win: bool = True) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=_short_name(game),
        long_name=f"MobZoo {game.id}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.GENERAL_SUM,  # a game may let everybody lose
        reward_model=kinds.RewardModel.TERMINAL if by_win else kinds.RewardModel.REWARDS,
        max_num_players=game.players[-1],
        min_num_players=game.players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters(game),
    )


def register_games() -> None:
    """Give OpenSpiel a name for each version of each game, those added since the import too."""
    known = set(pyspiel.registered_names())
    for game in map(mobzoo.get_game, mobzoo.list_versions()):
        if _short_name(game) not in known:
            # A class, because OpenSpiel lets go of it after Python has shut down, and to free a
            # function then is a crash.
            pyspiel.register_game(_game_type(game), type("Game", (Game,), {"_name": game.id}))


def load_game(game: str, players: int | None = None, **options: Any) -> Game:
    """`pyspiel.load_game`, by MobZoo's names and with its messages."""
    register_games()
    setup = mobzoo.setup(game, players, **options)
    checked = {**setup.options.model_dump(), "players": setup.players}
    parameters = _parameters(setup.game)
    for name, value in {**options, "players": players}.items():
        if value is None:
            continue
        if name not in parameters or isinstance(value, dict):
            raise MobZooError(f"OpenSpiel can't take this {name}: give numbers, words and paths")
        parameters[name] = checked.get(name, str(value))
    return pyspiel.load_game(_short_name(setup.game), parameters)


register_games()
