"""The games by name, here and in PettingZoo's registry."""

import re
from functools import partial
from pkgutil import resolve_name
from typing import Any

import pettingzoo

from mobzoo.core.errors import MobZooError, unknown
from mobzoo.core.game import Game
from mobzoo.core.setup import Setup

_ID = re.compile(r"([a-z][a-z0-9_]*)-v(\d+)")
_games: dict[str, dict[int, Game | str]] = {}


def register(game: Game) -> None:
    """Add a game to `mobzoo.env`, `mobzoo.batch`, training and `pettingzoo.make`."""
    if not isinstance(game, Game):
        raise MobZooError(f"register takes a mobzoo.Game, not {game!r}")
    register_lazily(game.id, game)


def register_lazily(game_id: str, game: Game | str) -> None:
    """As `register`, with the game's `module:attribute`, which is imported on first use."""
    match = _ID.fullmatch(game_id)
    if match is None:
        raise MobZooError(f"a game's name is lower-case letters, digits and _, not {game_id!r}")
    versions = _games.setdefault(match[1], {})
    if int(match[2]) in versions:
        raise MobZooError(f"{game_id} is already registered")
    versions[int(match[2])] = game
    pettingzoo.register("aec", f"mobzoo/{game_id}", partial(_make_env, game_id))


def _make_env(game_id: str, **options: Any) -> Any:
    from mobzoo.core.aec import env

    return env(game_id, **options)


def list_games() -> list[str]:
    return sorted(_games)


def get_game(name: str) -> Game:
    """The game called `name`: its newest version, or the one pinned as in `name-v0`."""
    pinned = _ID.fullmatch(name) if isinstance(name, str) else None
    bare = pinned[1] if pinned else name
    if not isinstance(bare, str) or bare not in _games:
        raise unknown("game", name, list_games())
    versions = _games[bare]
    version = int(pinned[2]) if pinned else max(versions)
    if version not in versions:
        raise unknown("version", name, (f"{bare}-v{known}" for known in sorted(versions)))
    game = versions[version]
    return resolve_name(game) if isinstance(game, str) else game


def setup(game: str | Setup, players: int | None = None, **options: Any) -> Setup:
    """Check a game's name, player count, options and components, once for many uses."""
    if not isinstance(game, Setup):
        return Setup.create(get_game(game), players, **options)
    if options or players not in (None, game.players):
        raise MobZooError("a Setup already fixes the players and options")
    return game
