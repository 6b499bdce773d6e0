from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import mobzoo
from mobzoo.core.chance import Stream, below, die, forget_order, fork, shuffle, uniform
from mobzoo.core.compiler import kernel
from mobzoo.core.memory import mix
from mobzoo.testing.positions import random_moves

LARGEST = 2**63 - 1


def test_mix_is_splitmix64():
    assert mix(0) == 0xE220A8397B1DCDAF >> 1  # the generator's first output from the seed 0


def test_compiled_draws_equal_interpreted_ones():
    def draw(keys, out):
        for row in range(len(keys)):
            key = fork(int(keys[row]), -row)
            out[row, 0], out[row, 1], out[row, 2] = key, below(key, 65_535), die(key, row)
            out[row, 3] = int(uniform(key) * 2**53)
            shuffle(out[row], 0, 4, key)

    keys, outs = np.array([0, 1, 2**32, LARGEST]), np.zeros((2, 4, 4), np.int64)
    draw(keys, outs[0])
    kernel(draw)(keys, outs[1])
    assert np.array_equal(*outs)


def test_the_extreme_keys_stay_in_range():
    assert [below(key, 65_535) for key in (0, LARGEST)] == [0, 65_534]
    assert uniform(0) == 0 < uniform(LARGEST) < 1


def test_two_dice_of_one_roll_are_fair_and_independent():
    rolls = Counter((die(key, 0), die(key, 1)) for key in range(7200))
    assert set(rolls) == {(a, b) for a in range(1, 7) for b in range(1, 7)}
    assert chisquare(list(rolls.values())).pvalue > 0.001


def test_every_order_of_a_shuffle_is_as_likely_and_the_rest_stays():
    orders = Counter()
    for key in range(4800):
        cards = list(range(6))
        shuffle(cards, 1, 5, key)
        orders[tuple(cards)] += 1
    assert len(orders) == 24
    assert {(order[0], order[-1]) for order in orders} == {(0, 5)}
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_forget_order_sorts_only_its_stretch():
    cards = [9, 3, 1, 3, 2, 0]
    forget_order(cards, 1, 5)
    assert cards == [9, 1, 2, 3, 3, 0]


def test_nearby_seeds_and_streams_share_no_key():
    keys = {fork(seed, stream) for seed in range(1000) for stream in Stream}
    assert len(keys) == 1000 * len(Stream)


@pytest.mark.usefixtures("with_bribes")
def test_two_tables_on_one_deal_see_the_same_luck_however_they_play():
    def play(deal, moves):
        env = mobzoo.env("bribes")
        env.reset(seed=deal)
        actions = list(random_moves(env, moves))
        return actions, [event.values for event in env.view().events if event.kind == "favour"]

    (one, luck), (other, same_luck), (_, new_luck) = play(0, 0), play(0, 1), play(1, 0)
    assert one != other
    assert luck == same_luck != new_luck
