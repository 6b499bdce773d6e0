import numpy as np
import pytest
from scipy.stats import chisquare

from mobzoo.core.compiler import kernel
from mobzoo.core.masks import count_legal, nth_legal, pick_at_random
from mobzoo.core.memory import count_bits, lowest_bit, spread_bits


def list_legal(mask, out):
    for skip in range(count_legal(mask)):
        out[skip] = nth_legal(mask, skip)
    return count_legal(mask)


def bit_tricks(bits, flags, numbers):
    spread_bits(flags, 1, bits)
    spread_bits(numbers, 1, bits)
    return count_bits(bits), lowest_bit(bits)


@pytest.mark.parametrize("run", [list_legal, kernel(list_legal)], ids=["interpreted", "compiled"])
def test_counting_and_choosing_agree_with_numpy_at_any_length(run):
    dice = np.random.default_rng(0)
    for length in (1, 7, 8, 9, 16, 31, 300):
        for density in (0, 0.1, 0.5, 1):
            mask, out = (dice.random(length) < density).astype(np.int8), np.zeros(length, np.int64)
            assert out[: run(mask, out)].tolist() == np.flatnonzero(mask).tolist()


@pytest.mark.parametrize("run", [bit_tricks, kernel(bit_tricks)], ids=["interpreted", "compiled"])
@pytest.mark.parametrize(
    ("bits", "count", "lowest", "spread"),
    [(0, 0, 64, []), (0b1_1000_0110, 4, 1, [2, 3, 8]), (-(2**63), 1, 63, [])],
)
def test_bit_tricks(run, bits, count, lowest, spread):
    flags, numbers = np.zeros(10, np.int8), np.zeros(10, np.float32)
    assert run(bits, flags, numbers) == (count, lowest)
    assert flags.tolist() == numbers.tolist() == [int(at in spread) for at in range(10)]


def test_a_random_move_is_any_legal_one_with_equal_chance():
    legal, games = [0, 7, 8, 17, 18], 5000
    masks, out = np.zeros((games, 19), np.int8), np.empty(games, np.int64)
    masks[:, legal] = 1
    pick_at_random(masks, 1, out, 0, games)
    chosen, counts = np.unique(out, return_counts=True)
    assert chosen.tolist() == legal
    assert chisquare(counts).pvalue > 0.001
