"""Loading and unloading, the trunk, and where on a tile a gangster goes."""

import pytest

from tests.games.gangster.table import Table

UNLOAD, LOAD = "unload blue in Greek Town", "load blue in Greek Town"
EIGHT_SPACES = "8 2"


def take(level):
    return LOAD, f"load from level {level}"


def tile_after(gangsters, *turns):
    table = Table().district("Greek Town", gangsters, EIGHT_SPACES)
    return table.moves_in_a_row(*turns).gangsters("Greek Town")


@pytest.mark.parametrize(
    ("before", "turns", "after"),
    [
        pytest.param("", [UNLOAD], "b", id="the first goes on the arrow"),
        pytest.param("yg", [UNLOAD], "ygb", id="the next goes behind the others"),
        pytest.param("ybg", [LOAD], "y.g", id="loading leaves a gap"),
        pytest.param("ybg", [LOAD, UNLOAD], "y.gb", id="a gap stays open"),
        pytest.param("ygb", [LOAD, UNLOAD], "ygb", id="the hindmost leaves no gap"),
        pytest.param("y..b", [LOAD, UNLOAD], "yb", id="gaps behind the hindmost close"),
        pytest.param("..b", [LOAD, UNLOAD], "b", id="an emptied tile starts at the arrow"),
        pytest.param("y.y.yyy", [UNLOAD], "y.y.yyyb", id="the last space comes before gaps"),
        pytest.param("y.y.yyyy", [UNLOAD], "yby.yyyy", id="then the first gap"),
        pytest.param("y.y.yyyy", [UNLOAD] * 2, "ybybyyyy", id="then the next gap"),
        pytest.param("y.yyyyyb", [LOAD, UNLOAD], "y.yyyyyb", id="a vacated last space is first"),
        pytest.param("yyyy...b", [LOAD, UNLOAD], "yyyyb", id="a gap has somebody after it"),
        pytest.param(".......b", [LOAD, UNLOAD], "b", id="an emptied tile starts again"),
        pytest.param(
            "y.y.yyy",
            [UNLOAD, UNLOAD, take(8), UNLOAD, UNLOAD],
            "ybybyyyb",
            id="gaps are filled again once it is retaken",
        ),
    ],
)
def test_where_a_gangster_goes(before, turns, after):
    assert tile_after(before, *turns) == after


def test_a_gap_closes_when_nobody_stands_after_it():
    assert tile_after("yyyyyy", UNLOAD, UNLOAD, take(7), LOAD, UNLOAD) == "yyyyyyb"


def test_nothing_is_unloaded_on_a_full_tile():
    table = Table().district("Greek Town", "y" * 8, EIGHT_SPACES)
    assert table.car("blue", "Greek Town", "door", trunk="g").choices("unload") == []


def test_an_empty_car_unloads_nothing():
    assert Table().car("blue", "Greek Town", aboard=0).choices("unload") == []


def test_any_gangster_of_a_colour_can_be_loaded():
    table = Table().district("Greek Town", "ygy......y.y").move("load yellow in Greek Town")
    assert set(table.choices()) == {f"load from level {level}" for level in (1, 3, 10, 12)}
    assert table.move("load from level 10").gangsters("Greek Town") == "ygy........y"
    assert table.seen["to_act"] == 1


def test_own_gangsters_ride_in_the_car_and_rivals_in_the_trunk():
    table = Table().district("Greek Town", "by").moves_in_a_row(LOAD, "load yellow in Greek Town")
    assert (table.colour("blue")["aboard"], table.colour("blue")["trunk"]) == (8, ["yellow"])


def test_a_full_trunk_takes_no_rival_but_the_car_still_takes_its_own():
    table = Table().district("Greek Town", "byg").car("blue", "Greek Town", trunk="r")
    assert table.choices("load") == [LOAD]


def test_a_rival_is_unloaded_from_the_trunk_like_any_gangster():
    table = Table().district("Greek Town", "y.y").car("blue", "Greek Town", trunk="r")
    assert table.choices("unload") == [UNLOAD, "unload brown in Greek Town"]
    assert table.move("unload brown in Greek Town").gangsters("Greek Town") == "y.yr"
    assert (table.colour("blue")["aboard"], table.colour("blue")["trunk"]) == (7, [])


def test_a_car_loads_and_unloads_only_where_it_is_parked():
    table = Table().district("Little Italy", "by")
    assert table.choices("load") == []
    assert table.choices("unload") == [UNLOAD]
