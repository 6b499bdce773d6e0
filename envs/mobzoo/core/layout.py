"""The declared layouts of actions and observations, which also feed the docs and the network."""

import math
from dataclasses import dataclass

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.records import Array, Field, RecordType, Scale

FLOAT_BYTES = 4
_OBSERVED = (np.float32, np.int32)


@dataclass(frozen=True)
class Block:
    """`count` like things of `width` numbers each, from index `start` of the observation."""

    name: str
    start: int
    count: int
    width: int
    doc: str
    features: tuple[Field, ...]

    @property
    def stop(self) -> int:
        return self.start + self.count * self.width


def blocks_of(observation: RecordType) -> tuple[Block, ...]:
    """An observation is a record of blocks: each a record of numbers, or `Many` of them.

    An F32 field is observed as it is written. An I32 field holds a count, which the core divides
    as `over` or `squashed` says: all at once, which is several times faster than one by one.
    """
    blocks = []
    for field in observation.layout:
        if not field.nested or any(f.element not in _OBSERVED for f in field.element.layout):
            raise TypeError(f"{observation.__name__}.{field.name} must be a record of F32 or I32")
        start = observation.offset(field.name) // FLOAT_BYTES
        width = field.element.dtype.itemsize // FLOAT_BYTES
        count = math.prod(field.shape)
        blocks.append(Block(field.name, start, count, width, field.doc, field.element.layout))
    return tuple(blocks)


def over(most: float) -> Scale:
    """For an observed count that lies between `-most` and `most`."""
    return Scale(0, most)


def squashed(half: float) -> Scale:
    """For an observed count of any size: into (-1, 1), with `half` at one half."""
    return Scale(1, half)


def scales_of(blocks: tuple[Block, ...]) -> tuple[Array, Array]:
    """Each observed number's slope and offset. A float's offset is 0."""
    scales = [
        (feature.scale or over(1)) if feature.element is np.int32 else over(0)
        for block in blocks
        for _ in range(block.count)
        for feature in block.features
        for _ in range(math.prod(feature.shape))
    ]
    slopes = np.array([scale.slope for scale in scales], np.float32)
    return slopes, np.array([scale.offset for scale in scales], np.float32)


@dataclass(frozen=True)
class ActionKind:
    """A run of actions. With a `block`, action `start + thing * each + i` points at `thing`."""

    name: str
    start: int
    size: int
    each: int
    block: str | None
    doc: str


class Actions:
    """A game's action space, declared kind by kind."""

    def __init__(self, observation: RecordType) -> None:
        self._things = {block.name: block.count for block in blocks_of(observation)}
        self.kinds: list[ActionKind] = []
        self.size = 0

    def add(self, name: str, doc: str, each: int = 1, per: str | None = None) -> int:
        """Add `each` actions, or that many per thing of the block `per`. Returns the first."""
        size = each * (1 if per is None else self._things[per])
        self.kinds.append(ActionKind(name, self.size, size, each, per, doc))
        self.size += size
        return self.size - size

    def kind_of(self, action: int) -> ActionKind:
        return next(kind for kind in reversed(self.kinds) if kind.start <= action)

    def split(self, action: int) -> tuple[int, int, int]:
        """The first action of this one's kind, the thing that it points at, and its index there."""
        kind = self.kind_of(action)
        return kind.start, *divmod(action - kind.start, kind.each)


@rule
def squash(value: float, scale: float) -> float:
    """Any number into (-1, 1), with `scale` at one half."""
    return value / (abs(value) + scale)
