"""Starting a batch from given positions, and playing only some of its games."""

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError


def env_after(moves, seed, game="explosiv", **options):
    env = mobzoo.env(game, **options)
    env.reset(seed=seed)
    for _ in range(moves):
        env.step(env.view().legal_actions[-1])
    return env


def test_a_batch_goes_on_from_each_position_as_its_environment_would():
    envs = [env_after(moves, seed) for seed, moves in enumerate((0, 7, 30))]
    batch = mobzoo.batch("explosiv", 3, auto_reset=False)
    step = batch.reset(positions=envs)
    assert step.deal.tolist() == [0, 1, 2]
    while not step.done.all():
        assert batch.scores().tolist() == [env.scores for env in envs]
        actions = batch.random_actions()
        for game, env in enumerate(envs):
            if not env.over:
                assert np.array_equal(step.observation[game], env.last()[0]["observation"])
                assert np.array_equal(step.action_mask[game], env.last()[0]["action_mask"])
                env.step(actions[game])
        step = batch.step(actions)
    assert step.final_scores.tolist() == [env.scores for env in envs]


def test_one_position_stands_for_every_game_and_is_left_as_it_was():
    env, batch = env_after(9, seed=4), mobzoo.batch("explosiv", 5)
    before = env.state()
    batch.reset(positions=env)
    assert (batch.state() == before).all()
    batch.step(batch.random_actions())
    assert np.array_equal(env.state(), before)


def test_a_position_brings_its_events_and_messages():
    env, batch = env_after(60, seed=4), mobzoo.batch("explosiv", 2, events=True)
    env.say("hello")
    batch.reset(positions=env)
    batch.reset(positions=batch.positions([1]))
    assert batch.view(0).history == env.view().history
    assert batch.view(0).news == env.view().news


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (lambda: {"positions": [env_after(0, 0)] * 2}, "one for each of the 3 games, not 2"),
        (lambda: {"positions": env_after(0, 0, players=3)}, "players 3, and the batch has 4"),
        (lambda: {"positions": env_after(0, 0, decks=2)}, "decks 2, and the batch has 1"),
        (lambda: {"positions": env_after(0, 0).view()}, "a position is an environment"),
        (lambda: {"positions": mobzoo.env("explosiv")}, "reset"),
        (lambda: {"positions": env_after(0, 0), "deals": [1, 2, 3]}, "not both"),
    ],
)
def test_a_wrong_position_is_refused_and_changes_nothing(arguments, cause):
    batch = mobzoo.batch("explosiv", 3, seed=0)
    batch.reset()
    before = batch.state()
    with pytest.raises(MobZooError, match=cause):
        batch.reset(**arguments())
    assert np.array_equal(batch.state(), before)


@pytest.mark.parametrize("options", [{}, {"events": True}, {"threads": 2, "reuse_buffers": True}])
def test_games_stepped_apart_play_as_games_stepped_together(options):
    whole, parts = (mobzoo.batch("explosiv", 5, seed=1, **options) for _ in range(2))
    whole.reset(), parts.reset()
    ended = 0
    for _ in range(150):
        actions = whole.random_actions()
        expected = whole.step(actions)
        for games in (np.array([4, 1]), np.array([True, False, True, True, False])):
            step = parts.step(actions[games], games)
            assert all(map(np.array_equal, step, (column[games] for column in expected)))
        ended += expected.done.sum()
    assert ended >= 5
    if "events" in options:
        assert parts.view(4).news == whole.view(4).news


def test_a_restart_leaves_the_other_games_alone():
    batch = mobzoo.batch("explosiv", 3, seed=1)
    batch.reset()
    batch.step(batch.random_actions())
    before, ids = batch.state(), batch.views().ids
    assert batch.restart([1], deals=[77]).deal.tolist() == [77]
    assert np.array_equal(batch.state(), [before[0], env_after(0, seed=77).state(), before[2]])
    assert (batch.views().ids == ids).tolist() == [True, False, True]


def test_some_games_are_checked_as_all_are():
    batch = mobzoo.batch("explosiv", 3, seed=1)
    legal = batch.reset().action_mask.argmax(axis=1)
    before = batch.state()
    with pytest.raises(MobZooError, match="only once"):
        batch.step(legal[[2, 2]], [2, -1])
    with pytest.raises(MobZooError, match="game 0: action -5"):
        batch.step([legal[2], -5], [2, 0])
    with pytest.raises(MobZooError, match="must be 1 whole numbers"):
        batch.step(legal, [2])
    assert len(batch.step([], []).done) == 0
    assert np.array_equal(batch.state(), before)
