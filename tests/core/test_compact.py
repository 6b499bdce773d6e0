"""Observations as 16-bit counts, and a batch's memory of the last ones."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.counts import Scales, expand
from mobzoo.core.negotiation.observation import is_drafting
from tests.test_conformance import SETUPS

AT_THE_LIMITS = {
    "players": 3,
    "offers": 8,
    "counters": 8,
    "fine": 10_000,
    "match": 20,
    "reputation": [{"kept": [0, 10_000, 1], "broken_stakes": [0, 30_000, 30_000]}, {}, {}],
}


@pytest.mark.parametrize("setup", SETUPS)
def test_compact_observations_expand_to_what_each_seat_observes_afresh(setup):
    compact, floats = (mobzoo.batch(setup, 32, seed=0, compact=each) for each in (True, False))
    small, large = compact.reset(), floats.reset()
    assert small.observation.dtype == (np.int16 if setup.game.terms else np.float32)
    for _ in range(120):
        due = compact.observe(small.seat).tobytes()
        assert compact.expand(small.observation).tobytes() == large.observation.tobytes() == due
        actions = compact.random_actions()
        small, large = compact.step(actions), floats.step(actions)


@pytest.mark.lengthy
@pytest.mark.parametrize("setup", [each for each in SETUPS if each.values[0].game.terms])
def test_the_last_observation_is_kept_up_to_date_through_whole_games(setup):
    batch = mobzoo.batch(setup, 16, seed=1)
    step = batch.reset()
    for _ in range(2400):
        step = batch.step(batch.random_actions())
        assert step.observation.tobytes() == batch.observe(step.seat).tobytes()


@pytest.mark.parametrize("name", ["bootleggers-v1", "nostra_city-v1"])
def test_no_count_overflows_under_the_largest_options(name):
    batch = mobzoo.batch(name, 2, seed=0, compact=True, **AT_THE_LIMITS)
    game, step = batch.setup.game, batch.reset()
    for turn in range(1500):
        if turn % 250 == 0:
            wide = game.observation()  # the rule, run as Python on 32 bits
            game.rules.observe(game.state(batch.positions().records[0]), int(step.seat[0]), wide)
            assert wide.raw.view(np.int32).tolist() == step.observation[0].tolist()
            assert step.observation[0].max() == 30_000
        step = batch.step(batch.random_actions())


def test_what_a_caller_does_to_a_step_or_to_some_games_spoils_no_later_step():
    batch = mobzoo.batch("bootleggers-v1", 8, seed=0, compact=True, reuse_buffers=True, threads=2)
    batch.reset()
    dice = np.random.default_rng(0)
    for turn in range(200):
        games = dice.permutation(8)[: dice.integers(1, 9)]
        step = (
            batch.step(batch.random_actions()[games], games) if turn % 50 else batch.restart(games)
        )
        assert np.array_equal(batch.expand(step.observation), batch.observe(step.seat, games))
        step.observation[:] = 99
        batch = pickle.loads(pickle.dumps(batch)) if turn == 120 else batch


def test_a_position_in_mid_draft_inherits_nothing_from_the_deal_that_it_replaces():
    source, batch = (mobzoo.batch("nostra_city-v1", 32, seed=seed, compact=True) for seed in (0, 1))
    source.reset()
    due = source.step(source.random_actions())
    assert any(is_drafting(batch.setup.game.state(row)) for row in source.positions().records)
    assert np.array_equal(batch.reset(positions=source.positions()).observation, due.observation)


@pytest.mark.parametrize("name", ["bootleggers-v1", "explosiv-v0"])
def test_a_trainer_can_scale_for_itself(name):
    batch = mobzoo.batch(name, 4, seed=0, compact=True)
    seen, (slope, offset) = batch.reset().observation, batch.setup.game.scales
    counts = seen.astype(np.float32)
    assert np.array_equal(counts / (abs(counts) * slope + offset), batch.expand(seen))


def test_counts_of_any_shape_and_size_expand():
    scales = Scales(np.float32([0, 1, 1] * 6), np.float32([4, 2, 32768] * 6))
    counts = np.tile(np.int16([-3, 6, -32768] * 6), (2, 4, 1))[:, ::2]
    assert expand(counts, scales).tolist() == [[[-0.75, 0.75, -0.5] * 6] * 2] * 2
    assert expand(counts[0, 0], scales).shape == (18,)
    assert expand(counts[:0], scales).shape == (0, 2, 18)


@pytest.mark.parametrize("wrong", [np.zeros(7, np.int16), np.zeros(1655, np.int8), None])
def test_only_an_observation_expands(wrong):
    with pytest.raises(MobZooError, match="1655 numbers in int16 or float32, not"):
        mobzoo.batch("bootleggers-v1", 1, compact=True).expand(wrong)


def test_a_game_with_another_rule_for_observing_falls_back_on_floats():
    game = mobzoo.get_game("bootleggers-v1")
    assert replace(game, name="twin").small_counts
    assert not replace(game, observe=lambda state, seat, out: None).small_counts
