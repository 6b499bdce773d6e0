import numpy as np
import pytest
import torch

import mobzoo
from mobzoo_agents.network import Network
from mobzoo_agents.sampling import sample


def position(name, games=32):
    batch = mobzoo.batch(name, games, seed=0)
    step = batch.reset()
    for _ in range(30):
        step = batch.step(batch.random_actions())
    torch.manual_seed(0)
    network = Network(batch.setup.game, 8, 16)
    return network, torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)


@pytest.mark.parametrize("name", mobzoo.list_games())
def test_skipping_blocks_with_no_legal_action_changes_no_legal_logit(name):
    network, observation, mask = position(name)
    mask[8:] = 0
    logits, values = network(observation, mask)
    every, _ = network(observation, torch.ones_like(mask))
    assert logits.shape == mask.shape
    assert values.shape == (len(mask),)
    torch.testing.assert_close(logits[mask == 1], every[mask == 1])


def test_an_action_is_scored_from_the_thing_that_it_points_at():
    network, observation, mask = position("explosiv")
    game = mobzoo.get_game("explosiv")
    rows = next(block for block in game.blocks if block.name == "rows")
    play = next(kind for kind in game.actions.kinds if kind.block == "rows")
    torch.nn.init.zeros_(network.gather.weight)  # a context that is blind to the rows' order
    swapped = observation.clone()
    swapped[:, rows.start : rows.stop] = swapped[:, rows.start : rows.stop].roll(rows.width, 1)
    before, after = (
        network(seen, torch.ones_like(mask))[0][:, play.start : play.start + play.size]
        for seen in (observation, swapped)
    )
    assert not torch.allclose(after, before)
    torch.testing.assert_close(after, before.roll(play.each, 1))


def draw(logits, mask, temperature=1, times=20_000):
    keys = np.random.default_rng(0).integers(2**63, size=times)
    logits, mask = np.tile(np.float32(logits), (times, 1)), np.tile(np.int8(mask), (times, 1))
    return sample(logits, mask, keys, temperature)


def test_moves_are_drawn_from_the_softmax_of_the_legal_logits():
    chances = np.array([0.1, 0, 0.2, 0.7, 0])
    actions, log_probs = draw(np.log([1, 500, 2, 7, 500]), [1, 0, 1, 1, 0])
    assert np.bincount(actions, minlength=5) / len(actions) == pytest.approx(chances, abs=0.01)
    assert np.exp(log_probs) == pytest.approx(chances[actions])


@pytest.mark.parametrize(
    ("logits", "mask", "temperature"),
    [([9, -1e30, 9], [0, 1, 0], 1), ([-3e38, 3e38, 0], [1, 1, 1], 1), ([1, 1.1, 5], [1, 1, 0], 0)],
    ids=["one legal action", "peaked logits", "temperature 0"],
)
def test_a_certain_move_has_probability_one(logits, mask, temperature):
    actions, log_probs = draw(logits, mask, temperature, times=100)
    assert set(actions) == {1}
    assert set(log_probs) == {0}
