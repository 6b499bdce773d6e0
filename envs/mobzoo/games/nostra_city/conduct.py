"""How Nostra City's deals are measured. They hold only promises, so they have no book value."""

import numpy as np

from mobzoo.core.negotiation.conduct import Conduct, Habit
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.events import Event


def cheats(kinds: Array, values: Array) -> tuple[Array, Array]:
    """Judged as each collection ends. A collector with no bill to share, after a raid, had no
    chance to cheat, though the rules count its partners as cheated."""
    collection = np.cumsum(kinds == Event.COLLECT)

    def in_it(kind: Event) -> Array:
        return (np.bincount(collection, kinds == kind) > 0)[collection]

    ends = kinds == Event.KEEP
    cheated = ends & (values[:, 0] > 0) & in_it(Event.WITHHOLD)
    return cheated, cheated | ends & (in_it(Event.GIVE) | in_it(Event.FIRST_PLAYER))


CONDUCT = Conduct(
    attacks={Event.PAYBACK: "on"},
    habits=(
        Habit(
            "cheats",
            "collections in which it keeps a partner's bill",
            (Event.COLLECT, Event.GIVE, Event.FIRST_PLAYER, Event.WITHHOLD, Event.KEEP),
            cheats,
        ),
    ),
    roles={"snitch": Event.SNITCH},
)
