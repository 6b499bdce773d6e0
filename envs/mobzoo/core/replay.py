"""Replays: a game as its setup, its deal and its moves, from which every position follows."""

import json
import os
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from mobzoo.core import environments, registry
from mobzoo.core.batch import illegal_action
from mobzoo.core.errors import MobZooError, checked_seed, shown, whole_number
from mobzoo.core.files import LARGEST_JSON, checked_format, read_json, reading, write_whole
from mobzoo.core.names import checked_names
from mobzoo.core.options import plain
from mobzoo.core.setup import Setup

if TYPE_CHECKING:
    from mobzoo.core.aec import MobZooEnv

FORMAT = 1
_FORMAT_KEY = "mobzoo_replay"


class _Stored(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class StoredSetup(_Stored):
    model_config = ConfigDict(extra="allow")

    game: Annotated[str, Field(pattern=r"^\w+-v\d{1,9}$")]
    players: int
    components: dict[str, Any]  # never a path: a replay can't have another file read


class _StoredMessage(_Stored):
    move: int
    text: str


class _StoredReplay(_Stored):
    mobzoo_replay: int
    seed: int
    names: list[Any] | None = None
    over: bool
    scores: Annotated[list[int], Field(fail_fast=True)]
    setup: StoredSetup
    actions: Annotated[list[int], Field(fail_fast=True)]
    messages: Annotated[list[_StoredMessage], Field(fail_fast=True)] = []


@dataclass(frozen=True)
class Replay:
    """One game, finished or not. It holds the deal, and with that every secret."""

    setup: Setup
    seed: int
    actions: Sequence[int]
    messages: Sequence[tuple[int, str]] = ()
    """(moves played until then, what the seat to act said)"""
    names: Sequence[str] | None = None
    """Who sat in each seat."""

    def __post_init__(self) -> None:
        last = self.setup.game.actions.size - 1
        actions = tuple(
            whole_number(f"move {move}: an action", action, 0, last)
            for move, action in enumerate(self.actions, 1)
        )
        messages = [
            (whole_number("a message's move", move, 0, len(actions)), text)
            for move, text in self.messages
        ]
        object.__setattr__(self, "seed", checked_seed(self.seed))
        object.__setattr__(self, "actions", actions)
        object.__setattr__(self, "messages", tuple(sorted(messages, key=itemgetter(0))))
        if self.names is not None:
            object.__setattr__(self, "names", checked_names(self.names, self.setup.players))

    def __len__(self) -> int:
        return len(self.actions)

    def __bool__(self) -> bool:
        return True  # even before the first move

    def __repr__(self) -> str:
        return f"<Replay of {self.setup.game.id}, {self.setup.players} players, {len(self)} moves>"

    def walk(self, render_mode: str | None = None) -> Iterator["MobZooEnv"]:
        """One environment, yielded after the deal and again after each move."""
        env = environments.Environment(self.setup, render_mode)
        env.reset(seed=self.seed)
        unsaid = deque(self.messages)
        for played in range(len(self) + 1):
            try:
                if played:
                    _play(env, self.actions[played - 1])
            except MobZooError as error:
                raise MobZooError(f"move {played} of {len(self)}: {error}") from None
            try:
                while unsaid and unsaid[0][0] == played:
                    env.say(unsaid.popleft()[1])
            except MobZooError as error:
                raise MobZooError(f"the message after move {played}: {error}") from None
            yield env

    def env(self, move: int | None = None) -> "MobZooEnv":
        """The game after `move` moves, by default all, ready to be played on."""
        move = len(self) if move is None else whole_number("move", move, 0, len(self))
        return next(env for played, env in enumerate(self.walk()) if played == move)

    def to_dict(self) -> dict[str, Any]:
        """JSON data. It has the outcome too, so that a reader can tell a damaged game."""
        return self.env().replay_dict(self.names)

    @classmethod
    def from_dict(cls, data: Any) -> "Replay":
        """Check stored data by playing it through."""
        stored = checked_format(plain(data), _StoredReplay, "replay", _FORMAT_KEY, FORMAT)
        messages = [(message.move, message.text) for message in stored.messages]
        setup = registry.setup(**stored.setup.model_dump())
        replay = cls(setup, stored.seed, stored.actions, messages, stored.names)
        end = replay.env()
        if (end.over, end.scores) != (stored.over, stored.scores):
            raise MobZooError(
                f"the moves lead to {_outcome(end.over, end.scores)}, but "
                f"{_outcome(stored.over, stored.scores)} was recorded: "
                "the seed, setup or moves have been changed"
            )
        return replay

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        lines = (
            f'  "{key}": {json.dumps(value, separators=(",", ":"))}'
            for key, value in self.to_dict().items()
        )
        data = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
        if len(data) > LARGEST_JSON:
            raise MobZooError("the replay would be over the limit of 8 MB")
        return data

    def save(self, path: str | os.PathLike[str]) -> None:
        with reading(path):
            data = self.to_bytes()
        write_whole(path, data)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        with reading(path):
            return cls.from_dict(read_json(path, "replay"))


def replay_data(
    end: "MobZooEnv", seed: int, actions: Sequence[int], names: Sequence[str] | None
) -> dict[str, Any]:
    return {
        _FORMAT_KEY: FORMAT,
        "seed": seed,
        "names": None if names is None else list(checked_names(names, end.setup.players)),
        "over": end.over,
        "scores": end.scores,
        "setup": end.setup.to_dict(),
        "actions": list(actions),
        "messages": [{"move": said.decision, "text": said.as_typed} for said in end.messages],
    }


def _play(env: "MobZooEnv", action: int) -> None:
    if env.over:
        raise MobZooError("the game is already over")
    # Checked here, or on_illegal="random" would play on through a damaged file.
    if not env._batch._masks.item(action):
        raise illegal_action(env.view(), action)
    env.step(action)


def _outcome(over: bool, scores: list[int]) -> str:
    return f"{'a finished' if over else 'an unfinished'} game with the scores {shown(scores)}"
