"""The legal moves of many decisions in a narrow table, as few of a game's actions are ever legal.

A move's *slot* is its rank among its decision's legal moves.
"""

from typing import NamedTuple

import numpy as np

from mobzoo.core.compiler import kernel
from mobzoo.core.masks import count_legal
from mobzoo.core.memory import FLAGS, flag_bits, lowest_bit
from mobzoo.core.records import Array


class Choices(NamedTuple):
    moves: Array
    """[decisions, slots] int64: the legal actions in order, then zeroes."""
    legal: Array
    """[decisions, slots] int8"""
    counts: Array
    """[decisions] int64"""

    def select(self, decisions: Array | slice) -> "Choices":
        return Choices(*(column[decisions] for column in self))

    def slots_of(self, actions: Array) -> Array:
        return (self.moves == actions[:, None]).argmax(axis=1)

    def actions_at(self, slots: Array) -> Array:
        return self.moves[np.arange(len(slots)), slots]


def choices_of(masks: Array, rows: Array) -> Choices:
    masks, counts = np.ascontiguousarray(masks, np.int8), np.empty(len(rows), np.int64)
    shape = len(rows), _count(masks, rows, counts)
    choices = Choices(np.zeros(shape, np.int64), np.zeros(shape, np.int8), counts)
    _list(masks, rows, choices.moves, choices.legal)
    return choices


@kernel
def _count(masks: Array, rows: Array, counts: Array) -> int:
    most = 1
    for row in range(len(rows)):
        counts[row] = count_legal(masks[rows[row]])
        most = max(most, counts[row])
    return most


@kernel
def _list(masks: Array, rows: Array, moves: Array, legal: Array) -> None:
    whole = masks.shape[1] & -FLAGS
    for row in range(len(rows)):
        mask, slot = masks[rows[row]], 0
        for start in range(0, whole, FLAGS):
            flags = flag_bits(mask, start)
            while flags:
                moves[row, slot], legal[row, slot] = start + lowest_bit(flags), 1
                slot, flags = slot + 1, flags & flags - 1
        for action in range(whole, len(mask)):
            if mask[action]:
                moves[row, slot], legal[row, slot] = action, 1
                slot += 1
