"""Averaging tensors over the processes of one machine, in shared memory. This loads torch."""

import mmap
import os
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

SLOT_BYTES = 2**23
"""A longer tensor goes in parts. Pages that are never touched cost nothing."""
_MOST_TO_READ_ALL = 4  # with more workers, a second meeting costs less than the reading


@contextmanager
def shared_memory(workers: int) -> Iterator[int | str]:
    """A descriptor, or on Windows a tag. It has no file name, so a kill leaves nothing behind."""
    if sys.platform == "win32":
        yield f"mobzoo-{uuid.uuid4()}"
        return
    # Unlike /dev/shm, which is small in a container, a memfd has all of the memory to draw on.
    in_memory = hasattr(os, "memfd_create")
    with open(os.memfd_create("mobzoo"), "r+b") if in_memory else tempfile.TemporaryFile() as file:
        file.truncate(2 * workers * SLOT_BYTES)
        yield file.fileno()


class Slots:
    """Each worker writes to a slot of its own, meets the others, and then reads theirs.

    There are two sets of slots, used in turn, so nobody need wait for the others to finish reading.
    """

    def __init__(self, memory: int | str, rank: int, size: int, meet: Callable[[], None]) -> None:
        """`meet` returns once every worker has called it."""
        length = 2 * size * SLOT_BYTES
        if sys.platform == "win32":
            mapped = mmap.mmap(-1, length, str(memory))
        else:
            mapped = mmap.mmap(int(memory), length)
        self._sets = list(torch.frombuffer(mapped, dtype=torch.uint8).view(2, size, SLOT_BYTES))
        self._rank, self._size, self._meet = rank, size, meet

    def average(self, flat: Tensor) -> None:
        most = SLOT_BYTES // flat.element_size()
        for first in range(0, len(flat), most):
            self._average(flat[first : first + most])

    def _average(self, part: Tensor) -> None:
        self._sets.reverse()
        slots = self._sets[0].view(part.dtype)[:, : len(part)]
        torch.mul(part, 1 / self._size, out=slots[self._rank])
        self._meet()
        if self._size <= _MOST_TO_READ_ALL:
            _add_up(slots, part)
        else:
            share = slots.tensor_split(self._size, dim=1)[self._rank]
            _add_up(share, share[0])
            self._meet()
            part.copy_(slots[0])


def _add_up(rows: Tensor, out: Tensor) -> None:
    """In one fixed order, so that all workers, and all runs, round alike."""
    first, second, *others = rows.unbind()
    torch.add(first, second, out=out)
    for row in others:
        out.add_(row)
