"""`mobzoo games`."""

import mobzoo
from mobzoo_app.commands import arguments
from mobzoo_app.display import print_json, print_table


def games(json: arguments.Json = False) -> None:
    """List the games, in every version."""
    known = [mobzoo.get_game(name) for name in mobzoo.list_versions()]
    if json:
        print_json(
            [
                {
                    "id": game.id,
                    "name": game.name,
                    "version": game.version,
                    "players": list(game.players),
                    "actions": game.actions.size,
                    "observation_size": game.observation_size,
                    "options": ["components", *game.options.model_fields],
                    "summary": game.summary,
                }
                for game in known
            ]
        )
        return
    rows = [
        (game.name, f"v{game.version}", f"{game.players[0]}-{game.players[-1]}", game.summary)
        for game in known
    ]
    print_table(("game", "version", "players", "about"), rows, {"game", "about"})
