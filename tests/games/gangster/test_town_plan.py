from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import mobzoo
from mobzoo.core.drawing.boxes import Box
from mobzoo.games.gangster.drawing.town_plan import TILE, lay_out

AREA = Box(0, 0, 876, 712)
SECOND_MAP = Path(__file__).with_name("second_map.toml")
MOVED = {
    "as given": lambda at, number: (at.x, at.y),
    "all in one spot": lambda at, number: (0.0, 0.0),
    "in a line": lambda at, number: (float(number), 3.0),
    "one far away": lambda at, number: (at.x, at.y) if number else (10_000.0, -10_000.0),
}


def places(components=None):
    return tuple(mobzoo.setup("gangster", components=components).components.board)


@pytest.mark.parametrize("components", [None, SECOND_MAP], ids=["default", "second"])
@pytest.mark.parametrize("how", MOVED)
def test_no_tile_covers_another_or_a_road(components, how):
    board = tuple(
        place.model_copy(update=dict(zip("xy", MOVED[how](place, number), strict=True)))
        for number, place in enumerate(places(components))
    )
    centres, roads = lay_out(board, AREA)
    centres, half = np.array(centres), np.array(TILE) / 2
    assert ((centres >= half - 0.01) & (centres <= (AREA.w, AREA.h) - half + 0.01)).all()
    assert all((abs(one - other) > TILE).any() for one, other in combinations(centres, 2))
    assert len(roads) == sum(len(place.roads) for place in board) / 2
    t = np.linspace(0, 1, 200)[:, None]
    for one, other, bend in roads:
        assert board[other].name in board[one].roads
        curve = (1 - t) ** 2 * centres[one] + 2 * t * (1 - t) * bend + t**2 * centres[other]
        others = np.delete(centres, (one, other), 0)
        assert not (abs(curve[:, None] - others) < half).all(axis=-1).any()


def test_a_map_that_has_room_keeps_its_shape():
    centres, _ = lay_out(places(), AREA)
    given = [(place.x, place.y) for place in places()]
    for axis in range(2):
        fit = np.corrcoef(np.array(centres)[:, axis], np.array(given)[:, axis])[0, 1]
        assert fit == pytest.approx(1)
