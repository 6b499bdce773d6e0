"""NumPy's scalars and arrays work wherever Python's numbers and lists do."""

import json

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.options import plain


def as_numpy(data):
    """JSON data with arrays for its flat lists, and NumPy scalars for all else."""
    if isinstance(data, dict):
        return {np.str_(key): as_numpy(value) for key, value in data.items()}
    if not isinstance(data, list):
        return data if data is None else np.array(data)[()]
    if {type(item) for item in data} in ({int}, {str}):
        return np.array(data)
    return [as_numpy(item) for item in data]


def test_plain_leaves_no_numpy_value_at_any_depth():
    ragged = np.array([np.arange(2), np.float32(0.5)], object)
    given = {np.str_("a"): (np.int8(1), [np.True_, np.array(2)], {np.uint64(3)}), "b": ragged}
    assert repr(plain(given)) == "{'a': (1, [True, 2], {3}), 'b': [[0, 1], 0.5]}"


def test_list_that_holds_itself_is_refused():
    seats = [0]
    seats += [seats, seats]
    with pytest.raises(MobZooError, match="nested too deeply"):
        mobzoo.setup("nostra_city", muted=seats)


@pytest.mark.parametrize("game", mobzoo.list_versions())
def test_every_option_and_component_can_be_a_numpy_value(game):
    usual = mobzoo.setup(game, max_cycles=9).to_dict()
    assert json.dumps(mobzoo.setup(**as_numpy(usual)).to_dict()) == json.dumps(usual)


@pytest.mark.parametrize("muted", [np.array([0, 1]), list(np.arange(2)), set(np.arange(2))])
def test_muted_seats_can_be_numpy_values(muted):
    assert json.dumps(mobzoo.setup("nostra_city-v0", muted=muted).to_dict()["muted"]) == "[0, 1]"


@pytest.mark.parametrize("options", [{"muted": np.array([True, False])}, {"offers": np.True_}])
def test_numpy_flag_is_no_more_a_number_than_a_python_one(options):
    with pytest.raises(MobZooError, match=next(iter(options))):
        mobzoo.setup("nostra_city-v0", **options)


def test_seats_names_and_a_whole_replay_can_be_numpy_values():
    env, names = mobzoo.env("explosiv-v0", players=2), ["Al", "Bugs"]
    env.reset(seed=0)
    env.step(env.view().legal_actions[0])
    env.say("Mine")
    stored = env.replay(names).to_dict()
    assert repr(env.replay(np.array(names)).to_dict()) == repr(stored)
    assert repr(mobzoo.Replay.from_dict(as_numpy(stored)).to_dict()) == repr(stored)
    assert env.view().svg(np.array(names)) == env.view().svg(names)
