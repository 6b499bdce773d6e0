"""`gym_env` and `sb3_vec_env` show a learner the same games that the AEC environment plays."""

import copy
import warnings
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common import env_checker

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError
from mobzoo_training import gym_env, sb3_vec_env


class FirstMove(mobzoo_agents.Agent):
    def __init__(self, setup, wants_events=False):
        super().__init__(setup)
        self.wants_events, self.seen = wants_events, []

    def choose(self, views):
        self.seen.append(views)
        return views.action_mask.argmax(axis=1)


def last_move(masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def in_the_aec_env(setup, deal, seat):
    """What `seat` sees and earns by its last legal moves, while the others play their first."""
    env, seen, rewards = mobzoo.env(setup), [], []
    env.reset(seed=deal)
    for agent in env.agent_iter():
        observed, reward, terminated, truncated, _ = env.last()
        mask, mine = observed["action_mask"], agent == f"player_{seat}"
        if mine:
            seen.append(observed["observation"])
            rewards.append(reward)
            if terminated or truncated:
                return seen, [rewards[0] + rewards[1], *rewards[2:]], truncated, env.scores[seat]
        env.step(None if terminated or truncated else last_move(mask) if mine else mask.argmax())


def episodes_of(env, count):
    """(observations, rewards, the last info) of the first games that a VecEnv finishes."""
    seen, rewards, found = [[row] for row in env.reset()], [[] for _ in range(env.num_envs)], []
    while len(found) < count:
        observations, paid, dones, infos = env.step(last_move(env.action_masks()))
        for game, info in enumerate(infos):
            rewards[game].append(paid[game])
            if dones[game]:
                found.append(([*seen[game], info["terminal_observation"]], rewards[game], info))
                seen[game], rewards[game] = [], []
            seen[game].append(observations[game])
    return found


def episode_of(env, seed=None, choose=last_move):
    seen, rewards, over = [env.reset(seed=seed)[0]], [], False
    while not over:
        observation, reward, terminated, truncated, info = env.step(choose(env.action_masks()))
        seen.append(observation)
        rewards.append(reward)
        over = terminated or truncated
    return seen, rewards, info | {"truncated": truncated}


CASES = [(game, {"reward": "score"}) for game in mobzoo.list_games()]
CASES += [("explosiv", {"players": 2}), ("explosiv", {"reward": "score", "max_cycles": 11})]


@pytest.mark.parametrize(("game", "options"), CASES)
def test_a_vec_envs_episodes_are_the_games_that_the_aec_env_plays(game, options):
    setup = mobzoo.setup(game, **options)
    for seen, rewards, info in episodes_of(sb3_vec_env(setup, 3, FirstMove(setup), seed=1), 5):
        expected, earned, truncated, score = in_the_aec_env(setup, info["deal"], info["seat"])
        np.testing.assert_array_equal(seen, expected)
        np.testing.assert_allclose(rewards, earned, atol=1e-5)
        assert (info["TimeLimit.truncated"], info["score"]) == (truncated, score)
        assert info["episode"]["r"] == pytest.approx(sum(earned), abs=1e-4)
        assert info["episode"]["l"] == len(earned)


@pytest.mark.parametrize(("game", "options"), CASES)
def test_a_gym_envs_episodes_are_the_games_that_the_aec_env_plays(game, options):
    setup = mobzoo.setup(game, **options)
    env = gym_env(setup, FirstMove(setup))
    for seed in (5, None):
        seen, rewards, info = episode_of(env, seed)
        expected, earned, truncated, _ = in_the_aec_env(setup, info["deal"], info["seat"])
        np.testing.assert_array_equal(seen, expected)
        np.testing.assert_allclose(rewards, earned, atol=1e-5)
        assert info["truncated"] == truncated


@pytest.mark.parametrize("game", mobzoo.list_games())
def test_both_libraries_checks_pass_without_a_warning(game):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym_env(game, on_illegal="random"))
        env_checker.check_env(gym_env(game, on_illegal="random"))


def test_gymnasium_makes_a_game_by_its_id_without_torch(run_python):
    code = (
        "import sys, gymnasium;"
        "env = gymnasium.make('mobzoo_training:mobzoo/explosiv-v0', players=3, opponents='random');"
        "env.reset(seed=0); print(env.unwrapped.setup.players, 'torch' in sys.modules)"
    )
    assert run_python(code)[0] == "3 False"


def test_the_learner_takes_each_seat_in_turn_unless_one_is_fixed():
    env = gym_env("explosiv")
    assert [env.reset(seed=seed)[1]["seat"] for seed in (2, None, None, None)] == [2, 3, 0, 1]
    assert env.view().seat == 1
    games = episodes_of(sb3_vec_env("explosiv", 2, players=3, seed=0), 12)
    assert Counter(info["seat"] for *_, info in games) == {0: 4, 1: 4, 2: 4}
    assert len({info["deal"] for *_, info in games}) == 12
    games = episodes_of(sb3_vec_env("explosiv", 2, seat=3), 4)
    assert {info["seat"] for *_, info in games} == {3}


def test_one_seed_gives_one_trace_on_a_used_env_or_a_copy():
    env = gym_env("explosiv", ["random", "heuristic"])
    first = episode_of(env, 7)[0]
    twin = copy.deepcopy(env)
    second = episode_of(env)[0]
    assert not np.array_equal(first, second)
    np.testing.assert_array_equal(episode_of(twin)[0], second)
    np.testing.assert_array_equal(episode_of(env, 7)[0], first)

    vec = sb3_vec_env("explosiv", 2, "random", seed=7)
    first = episodes_of(vec, 2)[0][0]
    assert not np.array_equal(episodes_of(vec, 2)[0][0], first)
    vec.seed(7)
    np.testing.assert_array_equal(episodes_of(vec, 2)[0][0], first)


def test_each_other_seat_draws_one_opponent_for_a_whole_game():
    setup = mobzoo.setup("explosiv")
    pool = [FirstMove(setup), FirstMove(setup)]
    episodes_of(sb3_vec_env(setup, 16, pool, seed=0), 32)
    one, other = (
        {chair for views in agent.seen for chair in zip(views.ids, views.seat, strict=True)}
        for agent in pool
    )
    assert not one & other
    assert min(len(one), len(other)) > 30


def test_an_opponent_gets_its_own_view_with_the_events_if_it_wants_them():
    setup = mobzoo.setup("gangster")
    rival = FirstMove(setup, wants_events=True)
    *_, info = episodes_of(sb3_vec_env(setup, 2, rival, seed=3), 3)[-1]
    env, expected = mobzoo.env(setup), []
    env.reset(seed=info["deal"])
    while not env.terminations["player_0"]:
        view = env.view()
        mine = view.seat == info["seat"]
        expected += [] if mine else [(view.as_views.records.tobytes(), view.events, view.news)]
        env.step(last_move(view.action_mask) if mine else view.action_mask.argmax())
    games = {}
    for view in (view for views in rival.seen for view in views):
        row = view.as_views
        games.setdefault(row.ids.item(), []).append((row.records.tobytes(), view.events, view.news))
    assert expected[-1][1]
    assert expected in games.values()


@pytest.mark.parametrize("action", ["masked", -1, 2**70, 1.5, None, True])
def test_an_illegal_action_raises_and_changes_nothing(action):
    env, vec = gym_env("explosiv"), sb3_vec_env("explosiv", 2, seed=0)
    env.reset(seed=0), vec.reset()
    action = env.action_masks().argmin() if action == "masked" else action
    before = env.view().to_dict(), vec.view(0).to_dict()
    with pytest.raises(MobZooError):
        env.step(action)
    if action is not True:  # among whole numbers, numpy has already made it 1
        with pytest.raises(MobZooError):
            vec.step(np.array([vec.action_masks()[0].argmax(), action]))
    assert (env.view().to_dict(), vec.view(0).to_dict()) == before


def test_replaced_actions_are_counted_for_each_game():
    env = gym_env("explosiv", on_illegal="random")
    for _ in range(2):
        _, rewards, info = episode_of(env, choose=lambda mask: -1)
        assert info["illegal_moves"] == len(rewards)


def test_a_step_needs_a_game_in_progress():
    env = gym_env("explosiv")
    with pytest.raises(MobZooError, match="reset"):
        env.step(0)
    episode_of(env)
    with pytest.raises(MobZooError, match="reset"):
        env.step(0)


def test_a_game_that_ends_before_the_learners_first_move_is_passed_over():
    # A turn of Gangster takes several decisions, so these games stop before the last seats move.
    env = gym_env("gangster", "random", max_cycles=1)
    infos = [env.reset(seed=seed)[1] for seed in (0, *[None] * 11)]
    assert all(info["action_mask"].any() for info in infos)
    assert [info["seat"] for info in infos] != [0, 1, 2, 3] * 3


class Cheat(FirstMove):
    def choose(self, views):
        return views.action_mask.argmin(axis=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"opponents": "nobody"}, "unknown agent"),
        ({"opponents": []}, "at least one"),
        ({"opponents": FirstMove(mobzoo.setup("explosiv", 2))}, "with 2 players"),
        ({"opponents": Cheat(mobzoo.setup("explosiv")), "seat": 1}, "not legal"),
        ({"seat": 4}, "seat must be"),
        ({"render_mode": "film"}, "unknown render mode"),
        ({"colour": 1}, "unknown explosiv option"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(MobZooError, match=cause):
        gym_env("explosiv", **arguments).reset()


def test_a_game_of_ones_own_is_registered_when_it_is_first_made(with_bribes):
    env = gym_env("bribes", "random")
    try:
        assert gymnasium.make(env.spec.id, opponents="random").reset()[1]["action_mask"].any()
    finally:
        del gymnasium.registry[env.spec.id]
