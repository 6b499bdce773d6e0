import copy
import json
import pickle

import numpy as np
import pytest

import mobzoo
from examples import bribes
from mobzoo import MobZooError
from mobzoo.testing.positions import legal_actions, random_moves


@pytest.fixture
def env(with_bribes):
    """Three seats. The first has sealed a bid, and the second is to act."""
    env = mobzoo.env("bribes", 3, render_mode="ansi")
    env.reset(seed=0)
    env.step(bribes.KEEP)
    env.step(legal_actions(env)[0])
    return env


@pytest.mark.usefixtures("with_bribes")
def test_nothing_works_before_the_reset():
    env = mobzoo.env("bribes")
    for call in (env.last, env.state, env.view, env.agent_iter, lambda: env.step(0)):
        with pytest.raises(MobZooError, match="reset"):
            call()


def test_the_mask_is_zero_out_of_turn(env):
    assert [env.observe(agent)["action_mask"].sum() for agent in env.agents] == [0, 4, 0]
    assert [len(env.view(agent).legal_actions) for agent in env.agents] == [0, 4, 0]


def test_a_view_shows_what_the_environment_does(env):
    for agent in env.agents:
        assert np.array_equal(env.view(agent).observation, env.observe(agent)["observation"])


@pytest.mark.parametrize("form", [int, np.int8, np.uint64, np.array])
def test_any_kind_of_integer_is_an_action(env, form):
    env.step(form(legal_actions(env)[0]))
    assert env.agent_selection == "player_2"


@pytest.mark.parametrize(
    "action", [None, True, np.True_, 2.0, "2", [2], np.array([2, 3])], ids=repr
)
def test_anything_else_is_refused(env, action):
    with pytest.raises(MobZooError, match="whole number"):
        env.step(action)


def test_an_illegal_action_is_answered_with_the_legal_ones(env):
    first = legal_actions(env)[0]
    with pytest.raises(ValueError, match=rf"0 is not legal for player_1.* {first} \(seal \d+\)"):
        env.step(bribes.KEEP)


def test_an_unknown_agent_or_action_is_refused(env):
    for call in (env.observe, env.view):
        with pytest.raises(MobZooError, match="player_0, player_1, player_2"):
            call("player_3")
    with pytest.raises(MobZooError, match="from 0 to 17"):
        env.action_name(18)


@pytest.mark.usefixtures("with_bribes")
def test_on_illegal_random_plays_a_whole_game_alike_and_counts():
    env, results = mobzoo.env("bribes", 2, on_illegal="random"), []
    for _ in range(2):
        env.reset(seed=1)
        while not any(env.terminations.values()):
            env.step(2**70)
        assert env.illegal_moves == [5, 5]
        results.append(env.view().events)
    assert results[0] == results[1]


def test_all_seats_end_together_and_leave_one_by_one(env):
    list(random_moves(env, 0))
    assert all(env.terminations.values())
    assert not any(env.truncations.values())
    with pytest.raises(ValueError, match="None"):
        env.step(0)
    left = []
    for agent in env.agent_iter():
        assert not env.last()[0]["action_mask"].any()
        left.append(agent)
        env.step(None)
    assert sorted(left) == env.possible_agents
    assert env.view("player_0").to_dict()["scores"] == env.scores
    with pytest.raises(MobZooError, match="reset"):
        env.step(None)


@pytest.mark.usefixtures("with_bribes")
def test_max_cycles_truncates_every_seat():
    env = mobzoo.env("bribes", 2, max_cycles=2)
    env.reset(seed=0)
    assert len(list(random_moves(env, 0))) == 4
    assert all(env.truncations.values())
    assert not any(env.terminations.values())


def test_unseeded_resets_follow_from_the_last_seed(env):
    hands = []
    for seed in (1, None, None, 1, None, None):
        env.reset(seed=seed)
        hands.append(env.state().tobytes())
    assert hands[:3] == hands[3:]
    assert len(set(hands)) == 3


@pytest.mark.parametrize("seed", [-1, 2**63, 1.0, "1", True])
def test_a_bad_seed_leaves_the_game_as_it_is(env, seed):
    before = env.state()
    with pytest.raises(MobZooError, match="seed"):
        env.reset(seed=seed)
    assert np.array_equal(env.state(), before)


def test_rendering_shows_the_acting_seats_view(env, capsys):
    assert env.render() == env.view("player_1").text()
    watched = mobzoo.env("bribes", render_mode="human")
    watched.reset(seed=0)
    assert capsys.readouterr().out.strip() == watched.view().text()
    with pytest.raises(MobZooError, match="ansi, human, rgb_array"):
        mobzoo.env("bribes", render_mode="video")


@pytest.mark.usefixtures("with_bribes")
def test_rgb_array_is_the_acting_seats_drawing_and_the_callers_to_keep():
    env = mobzoo.env("bribes", render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    assert (first.shape, first.dtype, first.flags.writeable) == ((800, 1200, 3), np.uint8, True)
    env.step(bribes.KEEP)
    assert not np.array_equal(env.render(), first)


def test_a_view_is_json_data_with_the_legal_moves_by_name(env):
    data = json.loads(json.dumps(env.view().to_dict()))
    assert (data["game"], data["players"], data["seat"], data["to_act"]) == ("bribes-v0", 3, 1, 1)
    assert [move["name"] for move in data["legal_actions"]] == [f"seal {n}" for n in data["hand"]]


def test_a_view_stays_as_it_is_while_the_game_goes_on(env):
    view, before = env.view(), env.view().to_dict()
    list(random_moves(env, 0))
    assert view.to_dict() == before
    assert [event.kind for event in view.events] == ["favour"]


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_view_can_be_copied(env, twin_of):
    view = env.view("player_0")
    twin = twin_of(view)
    assert (twin.to_dict(), twin.events) == (view.to_dict(), view.events)
    assert np.array_equal(twin.sample(seed=1).state(), view.sample(seed=1).state())


def test_a_pickled_view_is_the_same_bytes_in_any_world_that_the_seat_cannot_tell_apart(env):
    world = env.view("player_2").sample(seed=1)
    assert not np.array_equal(world.state(), env.state())
    assert pickle.dumps(world.view("player_2")) == pickle.dumps(env.view("player_2"))


def test_a_sample_goes_on_from_the_decision_and_leaves_the_game_alone(env):
    view, before = env.view(), env.state()
    world = view.sample(seed=1)
    assert world.agent_selection == "player_1"
    assert (world.view().to_dict(), world.view().events) == (view.to_dict(), view.events)
    assert np.array_equal(world.state(), view.sample(seed=1).state())
    assert not np.array_equal(world.state(), view.sample(seed=2).state())
    list(random_moves(world, 0))
    assert sum(world.rewards.values()) == pytest.approx(0, abs=1e-6)
    assert np.array_equal(env.state(), before)


def test_a_sample_carries_no_whisper_to_a_rival(env):
    assert "seal" in [event.kind for event in env.view("player_0").events]
    world = env.view("player_1").sample(seed=1)
    assert "seal" not in [event.kind for event in world.view("player_0").events]


def test_a_sample_of_a_finished_game_is_finished(env):
    list(random_moves(env, 0))
    world = env.view().sample()
    assert all(world.terminations.values())
    assert world.scores == env.scores
