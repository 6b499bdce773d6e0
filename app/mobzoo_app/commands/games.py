"""`mobzoo games`."""

from typing import Any

import mobzoo
from mobzoo.core.registry import bare_version, versions_of
from mobzoo_app.commands import arguments
from mobzoo_app.display import print_json, print_table


def games(json: arguments.Json = False) -> None:
    """List the games, in every version."""
    if json:
        print_json(
            [
                _facts(bare_version(name)) | {"versions": [*map(_facts, versions_of(name))]}
                for name in mobzoo.list_games()
            ]
        )
        return
    rows = [
        (game.name, f"v{game.version}", f"{game.players[0]}-{game.players[-1]}", game.summary)
        for game in map(mobzoo.get_game, mobzoo.list_versions())
    ]
    print_table(("game", "version", "players", "about"), rows, {"game", "about"})


def _facts(full_name: str) -> dict[str, Any]:
    game = mobzoo.get_game(full_name)
    return {
        "id": game.id,
        "name": game.name,
        "version": game.version,
        "players": list(game.players),
        "actions": game.actions.size,
        "observation_size": game.observation_size,
        "options": ["components", *game.options.model_fields],
        "summary": game.summary,
    }
