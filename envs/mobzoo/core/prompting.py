"""What a game supplies for short prompts and standing orders in `mobzoo.text`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mobzoo.core.events import Event


@dataclass(frozen=True, kw_only=True)
class Prompting:
    """All of it is optional. `Any` is the game's own redacted state, or its components."""

    table: Callable[[Any, int, Any], list[str]] | None = None
    """(state, seat, components): what `Game.text` shows, in fewer words and without the talk."""
    fixtures: Callable[[Any, Any], list[str]] | None = None
    """(state, components): what that table leaves out because it is the same all game."""
    news: Callable[[Sequence[Event]], list[str]] | None = None
    """A run of the game's own events in a few lines, less those whose outcome the table shows."""
    guide: Path | None = None
    """A Jinja template that names the moves that can be ordered ahead, and so teaches orders."""
    skips: Mapping[str, str] = field(default_factory=dict)
    """The kinds of turn that a player may order to be passed, each with a few words about it."""
    occasion: Callable[[Any], str | None] = lambda state: None
    """Which of those the turn is, if any. It must have a move named "pass"."""
    concerns: Callable[[Event, int], bool] = lambda event, seat: False
    """Whether an event calls off the orders of a seat."""
