"""`mobzoo components`."""

import sys

import mobzoo
from mobzoo_app.commands import arguments


def components(game: arguments.Game) -> None:
    """Print a game's component file, to edit and pass as --option components=FILE."""
    sys.stdout.buffer.write(mobzoo.get_game(game).default_components.read_bytes())
