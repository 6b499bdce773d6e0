"""The tree below the root. A node is an information set: the record as the seat to act knows it.

So no seat in a simulation can base a choice on another's sealed bid or hand, and worlds that look
alike to it share what has been learnt.
"""

import math
from typing import NamedTuple

import numpy as np

from mobzoo.core.chance import fork
from mobzoo.core.compiler import rule
from mobzoo.core.masks import count_legal
from mobzoo.core.records import Array

NO_NODE = -1
DEEPEST = 64
_MOST_NODES = 2**18
_MOST_BRANCHING_NODES = 2**13
_PROBES = 8
_FAITH = 0.8  # the share of the prior that goes to the playout policy's move
_FIRST_TRY = 0.02  # how much worse than its siblings an untried move is taken to be


class Tree(NamedTuple):
    nodes: Array
    """[slots, 3]: a hash table of (name, visits, its row of `edges` or 0)."""
    edges: Array
    """[rows, actions, 2]: (visits, total value to the seat to act). Row 0 counts the rows used."""

    @classmethod
    def for_sims(cls, sims: int, ripe: int, actions: int) -> "Tree":
        slots = min(1 << (4 * sims).bit_length(), _MOST_NODES)
        rows = min(2 + 4 * sims // ripe, _MOST_BRANCHING_NODES)
        return cls(np.zeros((slots, 3), np.int64), np.zeros((rows, actions, 2), np.float32))


def salts_for(words: int) -> Array:
    """Small enough that no sum of products with 32-bit words overflows."""
    return np.random.default_rng(0).integers(1, 2**30 // words, (2, words))


@rule
def name_of(words: Array, salts: Array) -> int:
    first = second = 0
    for place in range(salts.shape[1]):
        first += int(words[place]) * int(salts[0, place])
        second += int(words[place]) * int(salts[1, place])
    return fork(fork(0, first & (1 << 62) - 1), second & (1 << 62) - 1) | 1


@rule
def visit(nodes: Array, edges: Array, name: int, ripe: int) -> int:
    """Count a visit, and return the node's row of `edges`: NO_NODE until it has had `ripe`."""
    for probe in range(_PROBES):
        node = nodes[((name >> 1) + probe) & len(nodes) - 1]
        if node[0] == 0 or node[0] == name:
            node[0] = name
            node[1] += 1
            if node[2] == 0 and node[1] > ripe and edges[0, 0, 0] + 1 < len(edges):
                edges[0, 0, 0] += 1
                node[2] = int(edges[0, 0, 0])
            return int(node[2]) if node[2] else NO_NODE
    return NO_NODE


@rule
def select(edges: Array, mask: Array, favourite: int, informed: bool, curiosity: float) -> int:
    """PUCT. The prior leans to `favourite` if that is `informed`, and ties go to it."""
    visits = total = 0.0
    for action in range(len(mask)):
        visits += edges[action, 0]
        total += edges[action, 1]
    if visits == 0:
        return favourite
    faith, untried = _FAITH * informed, total / visits - _FIRST_TRY
    rest, pull = (1 - faith) / count_legal(mask), curiosity * math.sqrt(visits)
    chosen, best = favourite, -math.inf
    for action in range(len(mask)):
        if mask[action]:
            tries, liked = edges[action, 0], action == favourite
            worth = edges[action, 1] / tries if tries else untried
            worth += pull * (rest + faith * liked) / (1 + tries) + 1e-6 * liked
            if worth > best:
                chosen, best = action, worth
    return chosen
