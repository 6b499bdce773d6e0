"""Drawings of a table, made from one seat's view and nothing else."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mobzoo.core.drawing import plain
from mobzoo.core.drawing.palette import SEAT_COLOURS
from mobzoo.core.names import checked_names
from mobzoo.core.state import player_name

if TYPE_CHECKING:
    from mobzoo.core.view import View

__all__ = ["SEAT_COLOURS", "svg"]


def svg(view: "View", names: Sequence[str] | None = None) -> str:
    players = view.setup.players
    if names is None:
        names = [player_name(seat) for seat in range(players)]
    draw = view.setup.game.svg or plain.draw
    return draw(view, checked_names(names, players))
