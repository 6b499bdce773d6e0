import zlib

import numpy as np
import pytest

import mobzoo
from mobzoo_agents.network import Network
from mobzoo_agents.runner import Runner
from mobzoo_training import Settings
from mobzoo_training.league.rollout import NONE, Rollout
from mobzoo_training.league.selfplay import LEARNER, SelfPlay
from mobzoo_training.runs.stopwatch import Stopwatch


def turn(rollout, seat, value, reward, done=False):
    """One decision in a batch of one game."""
    new = rollout.upcoming(1)
    new.value[:] = new.observation[:] = value
    rollout.add(np.array([0]), np.array([seat]))
    rollout.pay(np.float32([reward]), np.array([done]))


def test_advantages_follow_each_seats_own_decisions_across_rollouts():
    rollout = Rollout(capacity=10, games=1, players=3, observed=1, actions=1)
    turn(rollout, 0, value=1, reward=[1, 0, 0])
    turn(rollout, 0, value=2, reward=[0, 9, 0])  # again; seat 1 has decided nothing to earn this
    turn(rollout, 1, value=3, reward=[4, 0, 0])
    turn(rollout, 0, value=8, reward=[0, 2, 0])  # seat 2 is skipped
    rows, advantages = rollout.advantages(discount=0.5, gae_lambda=0.5)
    assert rows.tolist() == [0, 1]
    second = 4 + 0.5 * 8 - 2
    assert advantages[rows].tolist() == [1 + 0.5 * 2 - 1 + 0.25 * second, second]

    rollout.carry_over()
    turn(rollout, 2, value=5, reward=[0, 1, 0])
    turn(rollout, 1, value=6, reward=[10, 20, 30], done=True)
    turn(rollout, 0, value=7, reward=[100, 100, 100])  # the next game
    rows, advantages = rollout.advantages(discount=0.5, gae_lambda=0.5)
    by_value = dict(zip(rollout.decisions.observation[rows, 0], advantages[rows], strict=True))
    last = 20 - 6
    assert by_value == {8: 10 - 8, 3: 2 + 1 + 0.5 * 6 - 3 + 0.25 * last, 5: 30 - 5, 6: last}


def tables(**settings):
    setup = mobzoo.setup("explosiv")
    chosen = Settings(games=64, rollout=6000, **settings)
    network = Runner(Network(setup.game, 4, 4), setup.game.actions.size)
    names, rng = {"heuristic": "heuristic-v0"}, np.random.default_rng(0)
    return SelfPlay(setup, chosen, names, [network], rng, Stopwatch()), network


def test_only_real_choices_are_kept_with_the_heuristics_advice_when_asked():
    play, network = tables()
    for advised in (False, True):
        play.gather(network, 2000, advised)
        fresh = np.arange(64 * 4, play.rollout.size)
        seen = play.rollout.decisions
        assert (seen.mask[fresh].sum(axis=1) > 1).all()
        assert (seen.action[fresh] < seen.mask[fresh].sum(axis=1)).all()
        assert ((seen.advice[fresh] != NONE) == advised).all()
    assert (seen.advice[fresh] < seen.mask[fresh].sum(axis=1)).all()


def test_opponents_fill_their_share_of_the_seats_but_never_a_whole_table():
    rng = np.random.default_rng(0)
    play, _ = tables(opponent_seats=0.2, snapshot_seats=0.1)
    roles = play.league.draw(rng, 5000, 4)
    assert np.bincount(roles[roles != LEARNER]) / 20_000 == pytest.approx([0.2, 0.1], abs=0.01)
    play, network = tables(opponent_seats=1.0, snapshot_seats=0.0)
    assert ((play.league.draw(rng, 100, 4) == LEARNER).sum(axis=1) == 1).all()
    figures = play.gather(network, 3000, advised=False)
    assert figures["games/learner_win_share"] < 0.15 < figures["games/opponent_win_share"]


def test_games_start_at_all_stages():
    decisions = tables()[0]._batch.views().decisions
    assert decisions.min() < 15
    assert decisions.max() > 70


def test_a_seed_deals_the_games_that_it_dealt_in_the_first_release():
    batch = tables()[0]._batch
    for _ in range(200):
        step = batch.step(batch.random_actions())
    assert zlib.crc32(step.deal.tobytes()) == 3564717887


def test_what_an_odd_step_brings_is_kept_from_the_decisions_before_it():
    rollout = Rollout(capacity=4, games=1, players=1, observed=1, actions=1)
    turn(rollout, 0, value=1, reward=[0])
    rollout.upcoming(1).odd[:] = True
    turn(rollout, 0, value=3, reward=[-50], done=True)
    assert rollout.advantages(discount=1, gae_lambda=1)[1].tolist() == [3 - 1, -50 - 3]
