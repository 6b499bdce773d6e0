"""What the measures of deals need to be told about one game. No rule reads it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from mobzoo.core.records import Array


@dataclass(frozen=True)
class Habit:
    """Something that a seat does in a share of its chances."""

    name: str
    about: str
    events: tuple[int, ...]
    count: Callable[[Array, Array], tuple[Array, Array]]
    """(kinds[n], values[n, 5]) of those events, game after game -> (deeds[n], chances[n]), which
    go to each event's seat."""


@dataclass(frozen=True, kw_only=True)
class Conduct:
    worth: Callable[[int, int, Any], int] | None = None
    """(kind of term, choice, components) -> the book value of a good, or of a kept promise."""
    unit: str = ""
    """Of that value."""
    debts: tuple[int, ...] = ()
    """Kinds of promise that are set off against each other. Kept, one is worth its stake."""
    attacks: Mapping[Any, str] = field(default_factory=dict)
    """The events by which a seat strikes at another, each with the value that names the victim."""
    habits: tuple[Habit, ...] = ()
    roles: Mapping[str, Any] = field(default_factory=dict)
    """Secret roles, each with the event that shows a seat to have it."""
