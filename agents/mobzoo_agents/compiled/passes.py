"""The two sparse ends of `Network`, forward and backward: reading a view, and scoring its moves.

All weights lie in one array, and each decision's codes and hidden units in a row of `units`.
The records in `plans`, `blocks` and `actions` say where.
"""

from typing import Any

import numpy as np

from mobzoo.core.compiler import kernel, rule
from mobzoo.core.records import Array
from mobzoo_agents.compiled.lanes import LANES, fetch
from mobzoo_agents.compiled.sums import (
    add,
    add_rows,
    dot,
    gate,
    list_nonzero,
    pass_back,
    put,
    spread_rows,
    wipe,
)


def _numbers(names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.int64) for name in names.split()])


# A row of units begins with the first layer and the things' codes, as the weights begin with their
# biases. Both end at `read_size`.
PLAN = _numbers("observed width context read_size gather value value_bias")
BLOCK = _numbers("start count features read ask ask_bias think codes asked hidden")
ACTION = _numbers("block thing row bias")
PLAIN = -1
"""The block of an action that points at no thing."""


@rule
def _end_of_thing(places: Array, item: int, count: int, stop: int) -> int:
    while item < count and places[item] < stop:
        item += 1
    return item


@rule
def _add_inputs(
    plan: Any, blocks: Array, weights: Array, out: Array, places: Array, amounts: Array, count: int
) -> None:
    """Add what the listed inputs give to the first layer and to the codes."""
    add_rows(out, 0, weights, plan.gather, plan.context, places, amounts, 0, count)
    item, width = 0, plan.width
    for block in blocks:
        item = _end_of_thing(places, item, count, block.start)
        for thing in range(block.count):
            start, first = block.start + thing * block.features, item
            item = _end_of_thing(places, item, count, start + block.features)
            code, read = block.codes + thing * width, block.read - start * width
            add_rows(out, code, weights, read, width, places, amounts, first, item)


@rule
def _spread_to_inputs(
    plan: Any, blocks: Array, grads: Array, errors: Array, places: Array, amounts: Array, count: int
) -> None:
    spread_rows(grads, plan.gather, plan.context, errors, 0, places, amounts, 0, count)
    item, width = 0, plan.width
    for block in blocks:
        item = _end_of_thing(places, item, count, block.start)
        for thing in range(block.count):
            start, first = block.start + thing * block.features, item
            item = _end_of_thing(places, item, count, start + block.features)
            code, read = block.codes + thing * width, block.read - start * width
            spread_rows(grads, read, width, errors, code, places, amounts, first, item)


@kernel
def read(
    plans: Array,
    blocks: Array,
    weights: Array,
    scale: Array,
    shift: Array,
    observations: Array,
    rows: Array,
    units: Array,
    inputs: Array,
    sizes: Array,
    ends: Array,
    blank: Array,
    first: Array,
    means: Array,
) -> None:
    """Write the observations' part of the `first` layer, and each block's mean code.

    The inputs that aren't zero are listed in `inputs` and `sizes`: the shift's, then each row's.
    """
    plan = plans[0]
    width, context = plan.width, plan.context
    # Centred inputs have no zeroes, so the shift is taken in once, as the sums for a blank view.
    put(blank, 0, weights, 0, plan.read_size)
    ends[0] = list_nonzero(shift, 0, plan.observed, inputs, sizes)
    _add_inputs(plan, blocks, weights, blank, inputs, sizes, ends[0])

    for row in range(len(rows)):
        unit, places, amounts = units[row], inputs[ends[row] :], sizes[ends[row] :]
        count = list_nonzero(observations[rows[row]], 0, plan.observed, places, amounts)
        ends[row + 1], upcoming = ends[row] + count, observations[rows[min(row + 1, len(rows) - 1)]]
        for line in range(0, plan.observed, LANES):
            fetch(upcoming, line)
        for item in range(count):
            amounts[item] *= scale[places[item]]
        put(unit, 0, blank, 0, plan.read_size)
        _add_inputs(plan, blocks, weights, unit, places, amounts, count)
        put(first[row], 0, unit, 0, context)
        gate(unit, context, unit, context, plan.read_size - context)
        wipe(means[row], 0, means.shape[1])
        for index, block in enumerate(blocks):
            for code in range(block.codes, block.codes + block.count * width, width):
                add(means[row], index * width, unit, code, width, 1 / block.count)


@kernel
def score(
    plans: Array,
    blocks: Array,
    actions: Array,
    weights: Array,
    slots: Array,
    moves: Array,
    units: Array,
    thoughts: Array,
    places: Array,
    amounts: Array,
    stamps: Array,
    logits: Array,
    values: Array,
) -> None:
    """`stamps` notes the last row for which some units were worked out."""
    plan = plans[0]
    width, context = plan.width, plan.context
    stamps[:] = -1
    for row in range(len(values)):
        unit, thought = units[row], thoughts[row]
        values[row] = weights[plan.value_bias] + dot(thought, 0, weights, plan.value, context)
        for slot in range(slots[row]):
            action = actions[moves[row, slot]]
            if action.block == PLAIN:
                logit = dot(thought, 0, weights, action.row, context)
            else:
                block, offset = blocks[action.block], action.thing * width
                asked, hidden = block.asked, block.hidden + offset
                if stamps[asked] != row:
                    stamps[asked] = row
                    count = list_nonzero(thought, 0, context, places, amounts)
                    put(unit, asked, weights, block.ask_bias, width)
                    add_rows(unit, asked, weights, block.ask, width, places, amounts, 0, count)
                if stamps[hidden] != row:
                    stamps[hidden] = row
                    count = list_nonzero(unit, block.codes + offset, width, places, amounts)
                    put(unit, hidden, unit, asked, width)
                    add_rows(unit, hidden, weights, block.think, width, places, amounts, 0, count)
                    gate(unit, hidden, unit, hidden, width)
                logit = dot(unit, hidden, weights, action.row, width)
            logits[row, slot] = weights[action.bias] + logit


@kernel
def score_back(
    plans: Array,
    blocks: Array,
    actions: Array,
    weights: Array,
    grads: Array,
    slots: Array,
    moves: Array,
    units: Array,
    thoughts: Array,
    errors: Array,
    places: Array,
    amounts: Array,
    stamps: Array,
    of_logits: Array,
    of_values: Array,
    of_thoughts: Array,
) -> None:
    """`errors` is laid out as a row of `units`, with the thought in the first layer's place.

    The hidden units of each thing that was scored are replaced by the gradient of its code.
    """
    plan = plans[0]
    width, context = plan.width, plan.context
    stamps[:] = -1
    for row in range(len(of_values)):
        unit, thought = units[row], thoughts[row]
        wipe(errors, 0, context)
        grads[plan.value_bias] += of_values[row]
        add(grads, plan.value, thought, 0, context, of_values[row])
        add(errors, 0, weights, plan.value, context, of_values[row])
        for slot in range(slots[row]):
            action, error = actions[moves[row, slot]], of_logits[row, slot]
            grads[action.bias] += error
            if action.block == PLAIN:
                add(grads, action.row, thought, 0, context, error)
                add(errors, 0, weights, action.row, context, error)
            else:
                hidden = blocks[action.block].hidden + action.thing * width
                if stamps[hidden] != row:
                    stamps[hidden] = stamps[blocks[action.block].asked] = row
                    wipe(errors, hidden, width)
                add(grads, action.row, unit, hidden, width, error)
                add(errors, hidden, weights, action.row, width, error)

        for block in blocks:
            asked, think = block.asked, block.think
            if stamps[asked] != row:
                continue
            wipe(errors, asked, width)
            for offset in range(0, block.count * width, width):
                code, at = block.codes + offset, block.hidden + offset
                if stamps[at] == row:
                    gate(errors, at, unit, at, width)
                    add(errors, asked, errors, at, width, 1.0)
                    wipe(errors, code, width)
                    count = list_nonzero(unit, code, width, places, amounts)
                    pass_back(
                        weights, grads, think, width, errors, at, code, places, amounts, count
                    )
                    put(unit, at, errors, code, width)
            add(grads, block.ask_bias, errors, asked, width, 1.0)
            count = list_nonzero(thought, 0, context, places, amounts)
            pass_back(weights, grads, block.ask, width, errors, asked, 0, places, amounts, count)
        gate(errors, 0, thought, 0, context)
        put(of_thoughts[row], 0, errors, 0, context)


@kernel
def read_back(
    plans: Array,
    blocks: Array,
    actions: Array,
    grads: Array,
    slots: Array,
    moves: Array,
    units: Array,
    inputs: Array,
    sizes: Array,
    ends: Array,
    errors: Array,
    stamps: Array,
    of_first: Array,
    of_means: Array,
) -> None:
    plan = plans[0]
    width, context = plan.width, plan.context
    stamps[:] = -1
    for row in range(len(of_first)):
        unit, start, count = units[row], ends[row], ends[row + 1] - ends[row]
        put(errors, 0, of_first[row], 0, context)
        wipe(errors, context, plan.read_size - context)
        for index, block in enumerate(blocks):
            for code in range(block.codes, block.codes + block.count * width, width):
                add(errors, code, of_means[row], index * width, width, 1 / block.count)
        for slot in range(slots[row]):
            action = actions[moves[row, slot]]
            if action.block != PLAIN:
                block, offset = blocks[action.block], action.thing * width
                if stamps[block.hidden + offset] != row:
                    stamps[block.hidden + offset] = row
                    add(errors, block.codes + offset, unit, block.hidden + offset, width, 1.0)
        gate(errors, context, unit, context, plan.read_size - context)
        add(grads, 0, errors, 0, plan.read_size, 1.0)
        _spread_to_inputs(plan, blocks, grads, errors, inputs[start:], sizes[start:], count)
    # The gradient of the biases is also that of the blank view's sums.
    _spread_to_inputs(plan, blocks, grads, grads, inputs, sizes, ends[0])
