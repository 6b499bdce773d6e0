"""The names that drawings and replays put on the seats."""

from collections.abc import Sequence

from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.options import plain


def checked_names(names: object, players: int) -> tuple[str, ...]:
    names = plain(names)
    if (
        isinstance(names, str)
        or not isinstance(names, Sequence)
        or len(names) != players
        or not all(isinstance(name, str) for name in names)
    ):
        raise MobZooError(f"names must be {players} strings, one a seat, not {shown(names)}")
    return tuple(names)
