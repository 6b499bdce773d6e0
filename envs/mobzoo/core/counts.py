"""Observations held as 16-bit counts, and how those become floats."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from mobzoo.core.compiler import F, kernel, rule
from mobzoo.core.layout import scales_of
from mobzoo.core.memory import _bytes_of, _native
from mobzoo.core.records import I16, Array, Many, Record, RecordType

if TYPE_CHECKING:
    from mobzoo.core.game import Game

Observe = Callable[[Any, int, Any], None]

_I16, _I64, _FLOAT = ir.IntType(16), ir.IntType(64), ir.FloatType()
_LANES = 16
# By rule, not by game: a copy of a game that is given another `observe` inherits no such promise.
_declared: dict[Observe, Observe] = {}


class Scales(NamedTuple):
    """A compact observation's `x` stands for `x / (abs(x) * slope + offset)`, in float32."""

    slope: Array
    """[size] float32: 1 for a squashed count, else 0."""
    offset: Array
    """[size] float32"""


@rule
def _no_drafts(state: Any, seat: int, out: Any) -> None:
    pass


def small_counts(observe_draft: Observe = _no_drafts) -> Callable[[F], F]:
    """Marks an `observe` rule whose counts fit in 16 bits, under any options and components.

    A game with sit-downs may add the rule `observe_draft(state, seat, out)`. While a seat drafts an
    offer, that gets what the seat observed before its last move, and brings it up to date.
    """

    def declare(observe: F) -> F:
        _declared[observe] = observe_draft
        return observe

    return declare


def has_small_counts(game: "Game") -> bool:
    features = (feature for block in game.blocks for feature in block.features)
    return game.observe in _declared and all(feature.element is np.int32 for feature in features)


def draft_rule(game: "Game") -> Observe:
    return _declared.get(game.observe, _no_drafts)


def has_draft_rule(game: "Game") -> bool:
    return draft_rule(game) is not _no_drafts


def scales_for(game: "Game") -> Scales:
    if game.small_counts:
        return Scales(*scales_of(game.blocks))
    return Scales(*(np.full(game.observation_size, number, np.float32) for number in (0, 1)))


@cache
def narrowed(sight: RecordType) -> Any:
    """A record with the same fields in the same order, each an I16 for an I32."""
    fields: dict[str, Any] = {}
    for field in sight.layout:
        if field.nested:
            part = narrowed(field.element)
            fields[field.name] = Annotated[Many[part], *field.shape] if field.shape else part  # type: ignore[valid-type]
        else:
            fields[field.name] = Annotated[Array, I16, *field.shape] if field.shape else I16
    return RecordType(sight.__name__, (Record,), {"__annotations__": fields})


def _addresses(context: Any, builder: Any, sig: Any, args: Any) -> list[Any]:
    return [_bytes_of(context, builder, *given)[0] for given in zip(sig.args, args, strict=True)]


def _runs(builder: Any, length: Any) -> Iterator[tuple[int, Callable[[Any, Any], Any]]]:
    """Loops over a row by whole vectors, then one by one.

    Yields in each loop its lanes, and the function (row, element) -> the address of its cell.
    """
    whole = builder.and_(length, _I64(-_LANES))
    for start, stop, lanes in ((_I64(0), whole, _LANES), (whole, length, 1)):
        with cgutils.for_range_slice(builder, start, stop, _I64(lanes)) as (first, _):
            yield lanes, partial(_cell, builder, first, lanes)


def _cell(builder: Any, first: Any, lanes: int, row: Any, element: Any) -> Any:
    address = builder.gep(builder.bitcast(row, element.as_pointer()), [first])
    return builder.bitcast(address, ir.VectorType(element, lanes).as_pointer())


def _copy_counts(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    out, counts = _addresses(context, builder, sig, args)
    for _, cell in _runs(builder, _I64(sig.args[1].size // 2)):
        builder.store(builder.load(cell(counts, _I16), align=2), cell(out, _I16), align=2)
    return context.get_dummy_value()


@_native(lambda out, counts: types.none, _copy_counts)
def copy_counts(out: Array, counts: Record) -> None:
    """As `copy`, to a row. At this size the C library's way is slow on AMD's Zen 3."""
    out.view(np.uint8)[:] = counts.raw


def _widen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    out, counts, slopes, offsets = _addresses(context, builder, sig, args)
    length = context.make_array(sig.args[2])(context, builder, args[2]).nitems
    for lanes, cell in _runs(builder, length):
        floats = ir.VectorType(_FLOAT, lanes)
        count = builder.sitofp(builder.load(cell(counts, _I16), align=2), floats)
        slope, offset = (builder.load(cell(row, _FLOAT), align=4) for row in (slopes, offsets))
        fabs = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(floats, [floats]), f"llvm.fabs.v{lanes}f32"
        )
        divisor = builder.fadd(builder.fmul(builder.call(fabs, [count]), slope), offset)
        builder.store(builder.fdiv(count, divisor), cell(out, _FLOAT), align=4)
    return context.get_dummy_value()


@_native(lambda out, counts, slopes, offsets: types.none, _widen)
def widen(out: Array, counts: Record | Array, slopes: Array, offsets: Array) -> None:
    """Overwrite a row with the float32 that each int16 of `counts` stands for."""
    given = (counts.raw if isinstance(counts, Record) else counts).view(np.int16).astype(np.float32)
    out.view(np.float32)[:] = given / (abs(given) * slopes + offsets)


@kernel
def _widen_rows(out: Array, counts: Array, slopes: Array, offsets: Array) -> None:
    for row in range(len(out)):
        widen(out[row], counts[row], slopes, offsets)


def expand(counts: Array, scales: Scales) -> Array:
    """[..., size] float32, from int16 of that shape."""
    out = np.empty(counts.shape, np.float32)
    rows = np.require(counts, requirements=("C", "A", "W")).reshape(-1, counts.shape[-1])
    _widen_rows(out.reshape(rows.shape), rows, *scales)
    return out
