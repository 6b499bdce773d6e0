from typing import ClassVar

import numpy as np
import pytest

from mobzoo.core.compiler import kernel, rule
from mobzoo.core.memory import record_at
from mobzoo.core.records import I8, Record


class Cash(Record):
    has_loans: ClassVar[bool] = False
    money: I8


class Credit(Cash):
    has_loans: ClassVar[bool] = True
    loan: I8


@rule
def wealth(state):
    if state.has_loans and state.loan:
        return state.money - state.loan
    return state.money


def wealth_in(kind):
    return lambda rows: wealth(record_at(kind, rows, 0))


@pytest.mark.parametrize(("kind", "expected"), [(Cash, 9), (Credit, 5)])
def test_a_rule_skips_the_fields_that_a_flag_rules_out(kind, expected):
    rows = np.array([[9, 4]], np.uint8)
    assert kernel(wealth_in(kind))(rows) == wealth_in(kind)(rows) == expected


def test_records_with_the_same_fields_cannot_differ_in_a_flag():
    with pytest.raises(TypeError, match="must have its flags"):

        class Twin(Cash):
            has_loans: ClassVar[bool] = True
