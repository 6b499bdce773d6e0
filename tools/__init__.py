"""Scripts that write the project's generated files."""

from mobzoo import list_versions
from mobzoo.core.errors import unknown


def versions_named(names: list[str]) -> list[str]:
    """A bare name stands for all of a game's versions, and no name for those of every game."""
    chosen = []
    for name in names:
        found = [one for one in list_versions() if name in (one, one.rpartition("-v")[0])]
        if not found:
            raise unknown("game", name, list_versions())
        chosen += found
    return chosen or list_versions()
