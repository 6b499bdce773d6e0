"""What a game supplies for short prompts and standing orders in `mobzoo.text`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from mobzoo.core.events import Event


@dataclass(frozen=True, kw_only=True)
class Prompting:
    """All of it is optional. `Any` is the game's own redacted state, or its components."""

    table: Callable[[Any, int, Any], list[str]] | None = None
    """(state, seat, components): what `Game.text` shows, in fewer words and without the talk."""
    fixtures: Callable[[Any, Any], list[str]] | None = None
    """(state before the deal, components): what that table leaves to the instructions."""
    evident: Collection[str] = ()
    """The kinds of event that the news leaves out, since the table shows what came of them."""
    later_moves: str = ""
    """How the moves that a player may order ahead are named. Only with it are orders taught."""
    skips: Mapping[str, str] = field(default_factory=dict)
    """The kinds of turn that a player may order to be passed, with a word on each if need be."""
    occasions: Callable[[Any], Collection[str]] | None = None
    """(state): those of `skips` that this turn is. It must have a move named "pass"."""
    concerns: Callable[[Event, int], bool] | None = None
    """(event, seat): whether it calls off the seat's orders."""
