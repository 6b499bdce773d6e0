"""Reading many records' sit-downs at once."""

from mobzoo import Game
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.records import Array


def talk_of(game: Game, records: Array) -> Array:
    """Each record's `talk`, as a structured array."""
    return records.view(game.state.dtype)[:, 0]["talk"]


def in_session(game: Game, records: Array) -> Array:
    return talk_of(game, records)["stage"] != int(Stage.CLOSED)
