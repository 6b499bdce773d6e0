"""The few operations that rules can't spell in Python. Each has a Python and an LLVM body."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import populate_array

from mobzoo.core.records import Array, Record

R = TypeVar("R", bound=Record)
F = TypeVar("F", bound=Callable[..., Any])

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_WORD = 2**64 - 1
_CACHE_LINE = 64
_LANES = 16
FLAGS = 32


def _native(typer: Callable[..., Any], generate: Callable[..., Any]) -> Callable[[F], F]:
    def register(function: F) -> F:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, types.VarArg(types.Any))(generate)
        return function

    return register


def _as_i64(context: Any, builder: Any, sig: Any, args: Any, index: int) -> Any:
    return context.cast(builder, args[index], sig.args[index], types.int64)


def _bytes_of(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The address and size of a record or a contiguous array."""
    if isinstance(kind, types.Record):
        return builder.bitcast(value, _I8.as_pointer()), _I64(kind.size)
    assert kind.layout == "C", "only contiguous arrays can be cleared or copied"
    array = context.make_array(kind)(context, builder, value)
    return builder.bitcast(array.data, _I8.as_pointer()), builder.mul(array.nitems, array.itemsize)


def _record_at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    rows = context.make_array(sig.args[1])(context, builder, args[1])
    index = _as_i64(context, builder, sig, args, 2)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, builder.extract_value(rows.shape, 0))
    offset = builder.mul(index, builder.extract_value(rows.strides, 0))
    address = builder.gep(builder.bitcast(rows.data, _I8.as_pointer()), [offset])
    return builder.bitcast(address, context.get_value_type(sig.return_type))


@_native(lambda kind, rows, index: kind.instance_type, _record_at)
def record_at(kind: type[R], rows: Array, index: int) -> R:
    """Row `index` of a two-dimensional array, read and written as a record."""
    return kind(rows[index])


def _clear(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, size = _bytes_of(context, builder, sig.args[0], args[0])
    cgutils.memset(builder, address, size, 0)
    return context.get_dummy_value()


@_native(lambda target: types.none, _clear)
def clear(target: Record | Array) -> None:
    """Zero a record or an array; several times faster than `target[:] = 0`."""
    (target.raw if isinstance(target, Record) else target)[...] = 0


def _copy(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, size = _bytes_of(context, builder, sig.args[0], args[0])
    source, _ = _bytes_of(context, builder, sig.args[1], args[1])
    cgutils.raw_memmove(builder, target, source, size, 1)
    return context.get_dummy_value()


@_native(lambda target, source: types.none, _copy)
def copy(target: Record | Array, source: Record | Array) -> None:
    """Overwrite a record or an array with another of the same type and size."""
    into = target.raw if isinstance(target, Record) else target
    into[...] = source.raw if isinstance(source, Record) else source


def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, _ = _bytes_of(context, builder, sig.args[0], args[0])
    hint = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
    fetch = cgutils.get_or_insert_function(builder.module, hint, "llvm.prefetch.p0")
    for_writing, nearest_cache, data = _I32(1), _I32(3), _I32(1)
    for offset in range(0, sig.args[0].size, _CACHE_LINE):
        builder.call(
            fetch, [builder.gep(address, [_I64(offset)]), for_writing, nearest_cache, data]
        )
    return context.get_dummy_value()


@_native(lambda record: types.none, _prefetch)
def prefetch(record: Record) -> None:
    """Start fetching a record that will soon be written into the processor's cache."""


def _sized(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = context.make_array(sig.args[0])(context, builder, args[0])
    length = _as_i64(context, builder, sig, args, 1)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.sub(length, _I64(1)), row.nitems)
    row.nitems, row.shape = length, cgutils.pack_array(builder, [length])
    row.itemsize = _I64(context.get_abi_sizeof(context.get_data_type(sig.args[0].dtype)))
    return row._getvalue()


@_native(lambda row, length: row, _sized)
def sized(row: Array, length: int) -> Array:
    """`row[:length]` of a row that is known to be so long: a constant unrolls loops over it."""
    return row[:length]


def _scratch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    length = sig.args[0].literal_value
    data = cgutils.alloca_once(builder, context.get_data_type(sig.return_type.dtype), size=length)
    cgutils.memset(builder, data, _I64(8 * length), 0)
    array = context.make_array(sig.return_type)(context, builder)
    populate_array(array, data, [_I64(length)], [_I64(8)], _I64(8), meminfo=None)
    return array._getvalue()


def _scratch_typer(element: Any) -> Callable[..., Any]:
    return lambda length: element[::1] if isinstance(length, types.IntegerLiteral) else None


@_native(_scratch_typer(types.int64), _scratch)
def scratch_ints(length: int) -> Array:
    """Zeroes on the stack. `length` is a constant, and the array must not be returned."""
    return np.zeros(length, object)


@_native(_scratch_typer(types.float64), _scratch)
def scratch_floats(length: int) -> Array:
    """As `scratch_ints`, for floats."""
    return np.zeros(length)


def _count_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ctpop(_as_i64(context, builder, sig, args, 0))


@_native(lambda bits: types.int64, _count_bits)
def count_bits(bits: int) -> int:
    return (int(bits) & _WORD).bit_count()


def _lowest_bit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.cttz(_as_i64(context, builder, sig, args, 0), cgutils.false_bit)


@_native(lambda bits: types.int64, _lowest_bit)
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else 64


def _flag_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, size = _bytes_of(context, builder, sig.args[0], args[0])
    start, flags = _as_i64(context, builder, sig, args, 1), ir.VectorType(_I8, FLAGS)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(start, _I64(FLAGS - 1)), size)
    row = builder.load(builder.bitcast(builder.gep(address, [start]), flags.as_pointer()), align=1)
    return builder.zext(builder.bitcast(builder.icmp_signed("!=", row, flags(None)), _I32), _I64)


@_native(lambda row, start: types.int64, _flag_bits)
def flag_bits(row: Array, start: int) -> int:
    """A bit for each of the 32 one-byte items from `start` that isn't zero, found at once."""
    return int.from_bytes(np.packbits(row[start : start + FLAGS], bitorder="little"), "little")


def _spread_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    array = context.make_array(sig.args[0])(context, builder, args[0])
    start, bits = (_as_i64(context, builder, sig, args, i) for i in (1, 2))
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(start, _I64(7)), array.nitems)
    flags = builder.bitcast(builder.trunc(bits, _I8), ir.VectorType(ir.IntType(1), 8))
    vector = ir.VectorType(context.get_data_type(sig.args[0].dtype), 8)
    widen = builder.uitofp if isinstance(sig.args[0].dtype, types.Float) else builder.zext
    target = builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())
    builder.store(widen(flags, vector), target, align=1)
    return context.get_dummy_value()


@_native(lambda out, start, bits: types.none, _spread_bits)
def spread_bits(out: Array, start: int, bits: int) -> None:
    """Write the lowest eight bits to `out[start : start + 8]` as ones and zeroes, at once."""
    out[start : start + 8] = [bits >> index & 1 for index in range(8)]


def _scale_counts(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    start, _ = _bytes_of(context, builder, sig.args[0], args[0])
    slopes, offsets = (_bytes_of(context, builder, sig.args[i], args[i])[0] for i in (1, 2))

    def convert(index: Any, lanes: int) -> None:
        floats, whole_numbers = ir.VectorType(ir.FloatType(), lanes), ir.VectorType(_I32, lanes)
        at = builder.mul(index, _I64(4 * _LANES))
        cell, *tables = (
            builder.bitcast(builder.gep(base, [at]), floats.as_pointer())
            for base in (start, slopes, offsets)
        )
        raw, slope, offset = (builder.load(address, align=4) for address in (cell, *tables))
        count = builder.sitofp(builder.bitcast(raw, whole_numbers), floats)
        fabs = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(floats, [floats]), f"llvm.fabs.v{lanes}f32"
        )
        divisor = builder.fadd(builder.fmul(builder.call(fabs, [count]), slope), offset)
        # Not a select, which LLVM turns into a masked store: that takes 4x as long on AMD's Zen 3.
        old, new, offset = (
            builder.bitcast(part, whole_numbers)
            for part in (raw, builder.fdiv(count, divisor), offset)
        )
        is_count = builder.ashr(builder.neg(offset), whole_numbers([_I32(31)] * lanes))
        mixed = builder.xor(old, builder.and_(builder.xor(old, new), is_count))
        builder.store(builder.bitcast(mixed, floats), cell, align=4)

    whole, rest = divmod(sig.args[0].size // 4, _LANES)
    with cgutils.for_range(builder, _I64(whole)) as loop:
        convert(loop.index, _LANES)
    if rest:
        convert(_I64(whole), rest)
    return context.get_dummy_value()


@_native(lambda record, slopes, offsets: types.none, _scale_counts)
def scale_counts(record: Record, slopes: Array, offsets: Array) -> None:
    """Turn each int32 `x` of a record that has an offset into `x / (|x| * slope + offset)`."""
    is_count = offsets > 0
    counts = record.raw.view(np.int32)[is_count].astype(np.float32)
    record.raw.view(np.float32)[is_count] = counts / (
        abs(counts) * slopes[is_count] + offsets[is_count]
    )


def _poke(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, index, value = (_as_i64(context, builder, sig, args, i) for i in range(3))
    cell = builder.gep(builder.inttoptr(address, _I32.as_pointer()), [index])
    builder.store(builder.trunc(value, _I32), cell)
    return context.get_dummy_value()


@_native(lambda address, index, value: types.none, _poke)
def poke(address: int, index: int, value: int) -> None:
    """Write to the int32 array that starts at `address`."""
    ctypes.c_int32.from_address(address + 4 * index).value = value


def _peek(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, index = (_as_i64(context, builder, sig, args, i) for i in range(2))
    cell = builder.gep(builder.inttoptr(address, _I32.as_pointer()), [index])
    return builder.sext(builder.load(cell), _I64)


@_native(lambda address, index: types.int64, _peek)
def peek(address: int, index: int) -> int:
    """Read from the int32 array that starts at `address`."""
    return ctypes.c_int32.from_address(address + 4 * index).value


_GOLDEN = 0x9E3779B97F4A7C15
_SPLITMIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def _mix(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    word = builder.add(_as_i64(context, builder, sig, args, 0), _I64(_GOLDEN))
    for shift, factor in _SPLITMIX:
        word = builder.mul(builder.xor(word, builder.lshr(word, _I64(shift))), _I64(factor))
    return builder.lshr(word, _I64(1))


@_native(lambda word: types.int64, _mix)
def mix(word: int) -> int:
    """The top 63 bits of SplitMix64's output, whose products wrap as Python's ints do not."""
    word = (int(word) + _GOLDEN) & _WORD
    for shift, factor in _SPLITMIX:
        word = (word ^ word >> shift) * factor & _WORD
    return word >> 1
