import copy
import pickle
from typing import Annotated

import numpy as np
import pytest

from mobzoo.core.compiler import kernel
from mobzoo.core.layout import Actions, blocks_of, squash
from mobzoo.core.memory import clear, record_at
from mobzoo.core.memory import copy as overwrite
from mobzoo.core.records import F32, I8, I16, I64, Array, Many, Record


class Truck(Record):
    crates: I8
    price: I16


class Depot(Record):
    size: I8  # also the name of an array attribute
    cash: I64
    share: F32
    grid: Annotated[Array, I16, 2, 3, "a note"]
    flagship: Truck
    trucks: Annotated[Many[Truck], 3]


def test_python_and_compiled_code_read_and_write_the_same_bytes():
    def stock(rows):
        depot = record_at(Depot, rows, 1)
        depot.cash = depot.size * depot.size * depot.size  # wider than the field that it came from
        depot.share = 0.25
        depot.grid[1, 2] = -300
        depot.trucks[2].price = 900
        overwrite(depot.flagship, depot.trucks[2])
        clear(depot.trucks[0])

    results = []
    for run in (stock, kernel(stock)):
        rows = np.zeros((2, Depot.dtype.itemsize), np.uint8)
        depot = Depot(rows[1])
        depot.size, depot.trucks[0].crates = 100, 5
        run(rows)
        assert (depot.cash, depot.share, depot.grid[1, 2]) == (1_000_000, 0.25, -300)
        assert (depot.flagship.price, depot.trucks[0].crates) == (900, 0)
        assert not rows[0].any()
        results.append(rows.tobytes())
    assert results[0] == results[1]


def test_elements_come_out_as_python_integers():
    depot = Depot()
    depot.grid[0, 0] = 30_000
    assert depot.grid[0, 0] * 4 == depot.grid[0][0] * 4 == next(iter(depot.grid[0])) * 4 == 120_000


@pytest.mark.parametrize("value", [128, -129, 1.5, np.int64(300)])
def test_a_value_that_does_not_fit_is_refused_and_the_field_keeps_its_own(value):
    depot = Depot()
    depot.size = 7
    with pytest.raises(OverflowError, match=r"Depot\.size"):
        depot.size = value
    assert depot.size == 7


def test_an_element_that_does_not_fit_is_refused():
    with pytest.raises(OverflowError):
        Depot().grid[0, 0] = 40_000


def test_numpy_scalars_can_be_stored():
    depot = Depot()
    depot.size, depot.cash, depot.share = np.True_, np.int8(-3), np.float32(0.5)
    assert (depot.size, depot.cash, depot.share) == (1, -3, 0.5)


def test_a_misspelt_field_raises():
    with pytest.raises(AttributeError):
        Depot().chash = 1


def test_a_subclass_keeps_its_base_where_it_was():
    class Tanker(Truck):
        litres: I64

    tanker = Tanker()
    tanker.price = 12
    assert Truck(tanker.raw).price == 12


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_copy_has_bytes_of_its_own(twin_of):
    depot = Depot()
    depot.trucks[1].crates = 4
    twin = twin_of(depot)
    twin.trucks[1].crates += 1
    assert (depot.trucks[1].crates, twin.trucks[1].crates) == (4, 5)


@pytest.mark.parametrize(
    ("field", "hint", "complaint"),
    [
        ("flag", bool, "must hold"),
        ("count", int, "must hold"),
        ("bits", Annotated[Array, np.uint8, 3], "must hold"),
        ("fleet", Many[Truck], "one count"),
        ("fleet", Annotated[Many[Truck], 2, 2], "one count"),
        ("offset", I8, "can't be called"),
    ],
)
def test_a_field_that_cannot_work_is_refused(field, hint, complaint):
    with pytest.raises(TypeError, match=complaint):
        type("Bad", (Record,), {"__annotations__": {field: hint}})


def test_a_numpy_integer_gives_a_shape():
    class Shelf(Record):
        bottles: Annotated[Array, I8, np.int64(3)]

    assert Shelf().bottles.shape == (3,)


def test_a_byte_is_named_by_its_field():
    depot = Depot()
    depot.grid[1, 0] = depot.trucks[2].price = 1
    names = [Depot.name_at(byte) for byte in np.flatnonzero(depot.raw)]
    assert names == ["grid[1][0]", "trucks[2].price"]
    assert Depot.name_at(1) == "padding"


class Spot(Record):
    here: F32
    sides: Annotated[Array, F32, 2]


class Sight(Record):
    table: Spot
    spots: Annotated[Many[Spot], 4]


def test_blocks_and_actions_follow_the_declaration():
    spans = [(block.name, block.start, block.count, block.width) for block in blocks_of(Sight)]
    assert spans == [("table", 0, 1, 3), ("spots", 3, 4, 3)]
    actions = Actions(Sight)
    wait, go = actions.add("wait", ""), actions.add("go", "", each=2, per="spots")
    assert (wait, go, actions.size) == (0, 1, 9)
    assert actions.split(6) == (go, 2, 1)


def test_an_observation_holds_only_records_of_floats():
    with pytest.raises(TypeError, match="record of F32"):
        blocks_of(Depot)


def test_squash_keeps_the_sign_and_puts_the_scale_at_a_half():
    assert [squash(value, 8) for value in (-8, 0, 8, 24)] == [-0.5, 0, 0.5, 0.75]
