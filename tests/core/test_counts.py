"""Observed counts, which the core divides."""

from typing import Annotated

import numpy as np
import pytest

from mobzoo.core.compiler import kernel
from mobzoo.core.layout import blocks_of, over, scales_of, squashed
from mobzoo.core.memory import record_at, scale_counts
from mobzoo.core.records import F32, I32, Array, Many, Record


class Thing(Record):
    flag: I32
    share: F32
    crates: Annotated[I32, over(12), "in the truck"]
    leads: Annotated[Array, I32, 3, squashed(2)]


class Sight(Record):
    things: Annotated[Many[Thing], 3]  # 18 numbers: one whole vector, and a part of one


SLOPES, OFFSETS = scales_of(blocks_of(Sight))


def scale(rows):
    scale_counts(record_at(Sight, rows, 0), SLOPES, OFFSETS)


@pytest.mark.parametrize("mode", [kernel, lambda plain: plain], ids=["compiled", "interpreted"])
def test_counts_are_divided_and_floats_left_alone(mode):
    rows = np.zeros((2, 18), np.float32)
    rows[1] = 9
    for thing in Sight(rows[0]).things:
        thing.flag, thing.share, thing.crates = -1, 0.3, 3
        thing.leads[:] = 0, 2, -6
    mode(scale)(rows)
    assert rows[0].tolist() == np.float32([-1, 0.3, 0.25, 0, 0.5, -0.75] * 3).tolist()
    assert (rows[1] == 9).all()


def test_the_scale_is_part_of_a_fields_documentation():
    assert [field.doc for field in Thing.layout[2:]] == [
        "in the truck, / 12",
        "squashed (2 gives 0.5)",
    ]


def test_only_a_count_has_a_scale():
    with pytest.raises(TypeError, match="'share' has a scale, so it must hold I32"):

        class Faulty(Record):
            share: Annotated[F32, over(2)]
