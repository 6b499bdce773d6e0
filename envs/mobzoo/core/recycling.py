"""Large arrays that are the caller's to keep, without asking the system for memory each time."""

import math
import weakref
from typing import Any

import numpy as np

from mobzoo.core.records import Array

_MOST_BLOCKS = 3
_CACHE_LINE = 64


class Recycler:
    """Makes uninitialised arrays of one shape. Memory is used again only once its last array, and
    every view of that, is gone. Fresh memory would cost a page fault for each observation."""

    def __init__(self, shape: tuple[int, ...], dtype: Any) -> None:
        self._shape, self._dtype = shape, np.dtype(dtype)
        self._blocks: list[memoryview] = []
        self._users: list[weakref.ref[Array]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Recycler, (self._shape, self._dtype)

    def new(self) -> Array:
        free = next((index for index, user in enumerate(self._users) if user() is None), None)
        if free is not None:
            block = self._blocks.pop(free)
            del self._users[free]
        else:
            size = math.prod(self._shape) * self._dtype.itemsize
            raw = np.empty(size + _CACHE_LINE, np.uint8)
            block = raw[-raw.ctypes.data % _CACHE_LINE :][:size].data
        # Its base is a memoryview, so numpy makes it, not `raw`, the base of all its views.
        owner = np.frombuffer(block, self._dtype)
        self._blocks.append(block)
        self._users.append(weakref.ref(owner))
        del self._blocks[:-_MOST_BLOCKS], self._users[:-_MOST_BLOCKS]
        return owner.reshape(self._shape)
