"""The sums of a layer whose input is mostly zeroes. Sizes are multiples of `LANES`.

A layer's weights have a row for each input. Its input is a list: `places[first:stop]` says which
rows count, and `amounts[first:stop]` by how much.
"""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit
from mobzoo.core.records import Array
from mobzoo_agents.compiled.lanes import (
    LANES,
    load,
    multiply_add,
    nonzero_bits,
    repeat,
    store,
    total,
    where_positive,
)


@rule
def wipe(out: Array, at: int, size: int) -> None:
    for lane in range(at, at + size, LANES):
        store(out, lane, repeat(0.0))


@rule
def put(out: Array, at: int, source: Array, start: int, size: int) -> None:
    for lane in range(0, size, LANES):
        store(out, at + lane, load(source, start + lane))


@rule
def add(out: Array, at: int, source: Array, start: int, size: int, factor: float) -> None:
    times = repeat(factor)
    for lane in range(0, size, LANES):
        store(out, at + lane, multiply_add(times, load(source, start + lane), load(out, at + lane)))


@rule
def dot(one: Array, at: int, other: Array, start: int, size: int) -> float:
    sums = repeat(0.0)
    for lane in range(0, size, LANES):
        sums = multiply_add(load(one, at + lane), load(other, start + lane), sums)
    return total(sums)


@rule
def gate(out: Array, at: int, test: Array, start: int, size: int) -> None:
    """Zero `out` where `test` isn't positive: a ReLU if they are the same, or else its gradient."""
    for lane in range(0, size, LANES):
        store(out, at + lane, where_positive(load(test, start + lane), load(out, at + lane)))


@rule
def list_nonzero(source: Array, start: int, size: int, places: Array, amounts: Array) -> int:
    """Returns how many there are. This alone takes any size."""
    count, whole = 0, size - size % LANES
    for first in range(0, whole, 4 * LANES):
        bits = 0
        for lane in range(0, min(4 * LANES, whole - first), LANES):
            bits |= nonzero_bits(load(source, start + first + lane)) << lane
        while bits:
            place = first + lowest_bit(bits)
            places[count & _ANY], amounts[count & _ANY] = place, source[start + place & _ANY]
            count, bits = count + 1, bits & bits - 1
    for place in range(whole, size):
        places[count], amounts[count] = place, source[start + place]
        count += source[start + place] != 0
    return count


_ANY = 2**62 - 1  # an index masked by this can't be negative, so Numba doesn't test whether it is


@rule
def add_rows(
    out: Array,
    at: int,
    weights: Array,
    start: int,
    size: int,
    places: Array,
    amounts: Array,
    first: int,
    stop: int,
) -> None:
    """The layer's output, added to `out`. Several sums run at once to keep the processor busy."""
    lane = 0
    while lane < size:
        to, runs = at + lane, min(size - lane, 4 * LANES) // LANES
        a = b = c = d = load(out, to)
        if runs == 4:
            b, c, d = load(out, to + LANES), load(out, to + 2 * LANES), load(out, to + 3 * LANES)
            for item in range(first, stop):
                row, amount = (
                    start + lane + places[item & _ANY] * size,
                    repeat(amounts[item & _ANY]),
                )
                a = multiply_add(amount, load(weights, row), a)
                b = multiply_add(amount, load(weights, row + LANES), b)
                c = multiply_add(amount, load(weights, row + 2 * LANES), c)
                d = multiply_add(amount, load(weights, row + 3 * LANES), d)
            store(out, to + LANES, b)
            store(out, to + 2 * LANES, c)
            store(out, to + 3 * LANES, d)
        elif runs == 3:
            b, c = load(out, to + LANES), load(out, to + 2 * LANES)
            for item in range(first, stop):
                row, amount = (
                    start + lane + places[item & _ANY] * size,
                    repeat(amounts[item & _ANY]),
                )
                a = multiply_add(amount, load(weights, row), a)
                b = multiply_add(amount, load(weights, row + LANES), b)
                c = multiply_add(amount, load(weights, row + 2 * LANES), c)
            store(out, to + LANES, b)
            store(out, to + 2 * LANES, c)
        else:
            runs = 1
            for item in range(first, stop):
                row, amount = (
                    start + lane + places[item & _ANY] * size,
                    repeat(amounts[item & _ANY]),
                )
                a = multiply_add(amount, load(weights, row), a)
        store(out, to, a)
        lane += runs * LANES


@rule
def spread_rows(
    gradient: Array,
    start: int,
    size: int,
    errors: Array,
    at: int,
    places: Array,
    amounts: Array,
    first: int,
    stop: int,
) -> None:
    """Add to the gradient of the layer's weights, from that of its output in `errors`."""
    lane = 0
    while lane < size:
        a, runs = load(errors, at + lane), min(size - lane, 4 * LANES) // LANES
        if runs < 3:
            runs = 1
        b = load(errors, at + lane + min(1, runs - 1) * LANES)
        c = load(errors, at + lane + min(2, runs - 1) * LANES)
        d = load(errors, at + lane + (runs - 1) * LANES)
        for item in range(first, stop):
            row, amount = start + lane + places[item & _ANY] * size, repeat(amounts[item & _ANY])
            store(gradient, row, multiply_add(amount, a, load(gradient, row)))
            if runs > 1:
                second, third = row + LANES, row + 2 * LANES
                store(gradient, second, multiply_add(amount, b, load(gradient, second)))
                store(gradient, third, multiply_add(amount, c, load(gradient, third)))
            if runs > 3:
                fourth = row + 3 * LANES
                store(gradient, fourth, multiply_add(amount, d, load(gradient, fourth)))
        lane += runs * LANES


@rule
def pass_back(
    weights: Array,
    gradient: Array,
    start: int,
    size: int,
    errors: Array,
    at: int,
    to: int,
    places: Array,
    amounts: Array,
    count: int,
) -> None:
    """As `spread_rows`, and add the gradient of each listed input to `errors`, from `to` on."""
    for item in range(count):
        row, amount, sums = start + places[item] * size, repeat(amounts[item]), repeat(0.0)
        for lane in range(0, size, LANES):
            error = load(errors, at + lane)
            sums = multiply_add(error, load(weights, row + lane), sums)
            store(gradient, row + lane, multiply_add(amount, error, load(gradient, row + lane)))
        errors[to + places[item] & _ANY] += total(sums)
