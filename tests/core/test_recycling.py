import pickle

import numpy as np
import pytest
import torch

from mobzoo.core.recycling import Recycler


def test_memory_is_used_again_once_it_is_dropped():
    recycler = Recycler((64, 8), np.float32)
    address = recycler.new().ctypes.data
    stand_in = np.empty(64 * 8 * 4 + 64, np.uint8)  # would take the memory, had it been freed
    assert recycler.new().ctypes.data == address
    assert address % 64 == 0
    del stand_in


@pytest.mark.parametrize(
    "keep",
    [
        lambda array: array,
        lambda array: array[3:][0, 2:],
        lambda array: array.T.view(np.int32).view(np.float32),
        lambda array: memoryview(array[1]),
        lambda array: torch.from_numpy(array)[5],
        lambda array: np.from_dlpack(array),
    ],
)
def test_whatever_still_points_at_an_array_keeps_its_values(keep):
    recycler = Recycler((64, 8), np.float32)
    first = recycler.new()
    first[...] = 7
    kept = keep(first)
    del first
    for _ in range(10):
        recycler.new()[...] = 1
    assert (np.asarray(kept) == 7).all()


def test_a_copy_shares_nothing():
    recycler = Recycler((4,), np.int8)
    recycler.new()
    twin = pickle.loads(pickle.dumps(recycler))
    assert not np.shares_memory(twin.new(), recycler.new())
