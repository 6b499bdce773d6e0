"""The games by name, here and in PettingZoo's registry."""

import copyreg
import re
import sys
from pkgutil import resolve_name
from typing import Any

import pettingzoo

from mobzoo.core.errors import MobZooError, unknown
from mobzoo.core.game import Game
from mobzoo.core.setup import Setup

_ID = re.compile(r"([a-z][a-z0-9_]*)-v(\d+)")
_games: dict[str, dict[int, Game | str]] = {}
_pinned: dict[str, int] = {}
_told_of_newer: set[str] = set()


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
    pettingzoo.register("aec", f"mobzoo/{game_id}", "mobzoo.core.aec:env", kwargs={"game": game_id})


def pin_bare_name(game_id: str) -> None:
    """Let the game's bare name go on meaning this version when there are newer ones."""
    name, _, version = game_id.rpartition("-v")
    _pinned[name] = int(version)


def list_games() -> list[str]:
    return sorted(_games)


def list_versions() -> list[str]:
    """Every version of every game, as in `explosiv-v0`."""
    return [full for name in list_games() for full in versions_of(name)]


def versions_of(name: str) -> list[str]:
    """The full names of the game that has this bare name, the oldest first."""
    if name not in _games:
        raise unknown("game", name, list_games())
    return [f"{name}-v{version}" for version in sorted(_games[name])]


def newest_version(name: str) -> str:
    return versions_of(name)[-1]


def bare_version(name: str) -> str:
    """The full name of the version that this bare name means."""
    return f"{name}-v{_pinned[name]}" if name in _pinned else newest_version(name)


def get_game(name: str) -> Game:
    """A name with no version means v0 of MobZoo's own games, and the newest of any other."""
    full = _ID.fullmatch(name) if isinstance(name, str) else None
    bare = full[1] if full else name
    if not isinstance(bare, str) or bare not in _games:
        raise unknown("game", name, list_games())
    versions = _games[bare]
    version = int(full[2]) if full else _pinned.get(bare, max(versions))
    if version not in versions:
        raise unknown("version", name, versions_of(bare))
    if not full and version < max(versions) and bare not in _told_of_newer:
        _told_of_newer.add(bare)
        newest = newest_version(bare)
        print(f"mobzoo: {bare} means {bare}-v{version}; the newest is {newest}", file=sys.stderr)
    game = versions[version]
    return resolve_name(game) if isinstance(game, str) else game


copyreg.pickle(Game, lambda game: (get_game, (game.id,)))


def setup(game: str | Setup, players: int | None = None, **options: Any) -> Setup:
    """Check a game's name, player count, options and components, once for many uses."""
    if not isinstance(game, Setup):
        return Setup.create(get_game(game), players, **options)
    if options or players not in (None, game.players):
        raise MobZooError("a Setup already fixes the players and options")
    return game
