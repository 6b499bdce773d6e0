"""The observation says what its fields promise."""

import numpy as np
import pytest

from mobzoo.games.gangster import layout
from mobzoo.games.gangster.state import CARDS, MOST_PAY, Phase
from tests.games.gangster.table import Table, random_game


def sight(env, seat):
    return layout.Observation(env.observe(f"player_{seat}")["observation"])


def points(values):
    return pytest.approx(np.array(values) / MOST_PAY, abs=1e-6)


def test_a_district_shows_what_it_pays_and_what_a_move_would_change():
    table = Table().district("Greek Town", "ybgy.g", "5 2 ?", doubled=True)
    district = sight(table.env, 0).districts[table.places.index("Greek Town")]
    assert np.array(district.worth) == points([10, 4, 7, 0, 0])
    assert np.array(district.pay) == points([7, 4, 10, 0, 0])
    assert np.array(district.if_unloaded) == points([3, 3])
    assert np.array(district.if_loaded) == points([-7, -3, 0, 0, 0])
    assert (district.room * 16, district.next_level * 16, district.gamble) == (7, 7, 1 / 8)


def test_colours_count_from_the_observer():
    table = Table().district("Greek Town", "bby", "8 2")
    district = sight(table.env, 1).districts[table.places.index("Greek Town")]
    assert np.array(district.pay) == points([2, 0, 0, 8, 0])
    assert list(district.cars) == [0, 0, 0, 1, 0]


def test_with_two_players_colours_count_from_the_one_being_played():
    table = Table(2).district("Cicero", "g", "8 2")
    cicero = table.places.index("Cicero")
    assert np.array(sight(table.env, 0).districts[cicero].pay) == points([0, 0, 8, 0, 0])
    seen = sight(table.move("play as grey").env, 0)
    assert np.array(seen.districts[cicero].pay) == points([8, 0, 0, 0, 0])
    assert [colour.own for colour in seen.colours] == [1, 0, 1, 0, 0]


def test_the_levels_of_lower_gangsters_show_too():
    tables = [Table().district("Cicero", gangsters) for gangsters in ("y.y.y", ".yy.y")]
    first, second = (table.env.observe("player_0")["observation"] for table in tables)
    assert (first != second).sum() == 1


@pytest.mark.parametrize("players", [3, 4, 5])
def test_reach_is_the_drives_that_are_legal(players):
    for env in random_game(players):
        seen, mask = sight(env, env._state.seat), env.last()[0]["action_mask"]
        if seen.table.phase[Phase.TURN] and mask.any():
            reach = [flag for place in (*seen.districts, seen.harbour) for flag in place.reach]
            assert reach == mask[layout.DRIVE : layout.DRIVE_TO_HARBOUR + CARDS].tolist()


@pytest.mark.parametrize("players", [3, 5])
def test_the_foretold_change_in_pay_comes_true(players):
    kinds = set()
    for env in random_game(players, seed=4):
        view = env.view()
        before = layout.Observation(view.observation)
        for action in view.legal_actions:
            kind, place, index = layout.ACTIONS.split(action)
            if kind == layout.SPACE:
                foretold, place = before.spaces[place].if_loaded, env._state.aim_district
            elif kind == layout.LOAD:
                foretold = before.districts[place].if_loaded[index]
            elif kind == layout.UNLOAD_TWO or (kind, index) == (layout.UNLOAD, 0):
                foretold = before.districts[place].if_unloaded[int(kind == layout.UNLOAD_TWO)]
            else:
                continue
            world = view.sample(seed=0)
            world.step(action)
            if world._state.phase == Phase.SPACE:
                world.step(max(world.view().legal_actions))
            change = (
                sight(world, view.seat).districts[place].pay[0] - before.districts[place].pay[0]
            )
            assert change == pytest.approx(foretold, abs=1e-6)
            kinds.add(kind)
    assert kinds >= {layout.SPACE, layout.LOAD, layout.UNLOAD}
