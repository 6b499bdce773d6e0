"""Games as they stand, secrets and all, from which a batch can play on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mobzoo.core.batch_log import History
from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.records import Array
from mobzoo.core.setup import Setup


@dataclass(frozen=True, eq=False)
class Positions:
    """Made by `batch.positions()` and `env.position()`. Never hand them to an agent."""

    setup: Setup
    records: Array
    """[games, bytes]: copies of the true records, for compiled code. The layout is private."""
    deals: Array
    histories: list[History] | None = None
    """If events were kept."""

    def __len__(self) -> int:
        return len(self.records)


class HasPosition(Protocol):
    def position(self) -> Positions: ...


Starts = Positions | HasPosition | Iterable[Positions | HasPosition]


def one_a_game(given: Starts, setup: Setup, games: int) -> Positions:
    """The positions in one array. A single one stands for every game."""
    parts = [_checked(one, setup) for one in (given if isinstance(given, Iterable) else [given])]
    count = sum(map(len, parts))
    if count not in (1, games):
        raise MobZooError(f"give one position, or one for each of the {games} games, not {count}")
    histories = [one for part in parts for one in part.histories or [History()] * len(part)]
    return Positions(
        setup,
        np.concatenate([part.records for part in parts]).repeat(games // count, 0),
        np.concatenate([part.deals for part in parts]).repeat(games // count),
        histories * (games // count),
    )


def _checked(given: object, setup: Setup) -> Positions:
    found = given.position() if hasattr(given, "position") else given
    if not isinstance(found, Positions):
        raise MobZooError(f"a position is an environment or Positions, not {shown(given)}")
    if found.setup != setup:
        theirs, ours = found.setup.to_dict(), setup.to_dict()
        key = next((key for key in ours if theirs.get(key) != ours[key]), "components")
        raise MobZooError(
            f"a position has {key} {shown(theirs[key])}, and the batch has {shown(ours[key])}"
        )
    return found
