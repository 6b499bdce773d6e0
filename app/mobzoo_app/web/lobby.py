"""What the front page shows, and the new games that it may ask for."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import mobzoo
from mobzoo import Game, MobZooError, Setup
from mobzoo.core.errors import unknown
from mobzoo.core.options import Options
from mobzoo.core.registry import bare_version, versions_of
from mobzoo.core.setup import USUAL_PLAYERS
from mobzoo.core.state import MOST_PLAYERS
from mobzoo_app.play import saved_games
from mobzoo_app.play.hints import usual_adviser
from mobzoo_app.play.seats import can_play
from mobzoo_app.play.wording import nickname
from mobzoo_app.web.opponents import described
from mobzoo_app.web.tables import Tables


def lobby(tables: Tables) -> dict[str, Any]:
    return {
        "games": [_with_versions(name, tables) for name in mobzoo.list_games()],
        "agents": [
            {"key": key, "name": name, **described(name)} for key, name in tables.agents.items()
        ],
        "nicknames": [nickname(seat) for seat in range(MOST_PLAYERS)],
        "saved": [_saved(path) for path in tables.files()],
    }


def title(game: Game) -> str:
    return game.name.replace("_", " ").title()


def setup_for(name: str, players: int, options: Mapping[str, Any]) -> Setup:
    game = mobzoo.get_game(name)
    offered = _options(game)
    for option in options:
        if option not in offered:  # `components`, above all, which names a file
            raise unknown(f"{game.name} option", option, offered)
    return Setup.create(game, players, **options)


def _with_versions(name: str, tables: Tables) -> dict[str, Any]:
    """The game as its bare name means it, and each of its versions, the newest first."""
    versions = {full: _game(mobzoo.get_game(full), tables) for full in versions_of(name)}
    return versions[bare_version(name)] | {"name": name, "versions": [*versions.values()][::-1]}


@cache
def _fits(agent: str, game: str) -> bool:
    """An agent that can play nothing stays on offer, so that choosing it tells the cause."""
    if can_play(agent, mobzoo.get_game(game)):
        return True
    return not any(can_play(agent, mobzoo.get_game(other)) for other in mobzoo.list_versions())


def _game(game: Game, tables: Tables) -> dict[str, Any]:
    adviser = tables.adviser or usual_adviser(game)
    return {
        "name": game.id,
        "agents": [key for key, name in tables.agents.items() if _fits(name, game.id)],
        "adviser": adviser if _fits(adviser, game.id) else None,
        "title": title(game),
        "summary": game.summary,
        "players": list(game.players),
        "usual_players": min(game.players, key=lambda count: abs(count - USUAL_PLAYERS)),
        "options": _options(game),
    }


def _options(game: Game) -> dict[str, Any]:
    """The JSON schemas of the game's own options that are a choice, a number or a flag."""
    return {
        name: schema
        for name, schema in game.options.model_json_schema()["properties"].items()
        if name not in Options.model_fields
        and ("enum" in schema or schema.get("type") in ("integer", "boolean"))
    }


def _saved(path: Path) -> dict[str, Any]:
    entry = {"id": path.stem, "played": path.lstat().st_mtime}
    try:
        saved = saved_games.read(path)
        over = saved.replay["over"] is True
        return entry | {
            "title": title(mobzoo.get_game(saved.replay["setup"]["game"])),
            "opponents": saved.opponents,
            "moves": len(saved.replay["actions"]),
            "over": over,
            "result": _result(path, path.lstat().st_mtime_ns) if over else None,
        }
    except (MobZooError, KeyError, TypeError):  # opening it tells the cause
        return entry | {"damaged": True}


@lru_cache(maxsize=1024)
def _result(path: Path, written: int) -> list[dict[str, Any]]:
    """The highest score need not win, so the game is played through."""
    table = saved_games.read(path).table()
    return [
        {"name": name, "score": score, "won": seat in table.winners, "own": seat == table.seat}
        for seat, (name, score) in enumerate(zip(table.wording.seats, table.scores, strict=True))
    ]
