"""Sixteen floats at once, in whatever vector registers the processor has.

Numba's own vectoriser keeps a sum of rows in memory, and this keeps it in registers.
Arrays are flat float32, and nothing checks bounds.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

LANES = 16


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lanes")


def _vector() -> Any:
    return ir.VectorType(ir.FloatType(), LANES)


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _vector()))


def _address(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    array = context.make_array(sig.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(array.data, [args[1]]), _vector().as_pointer())


def _call(builder: Any, name: str, result: Any, args: Any, **flags: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in args])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, args, **flags)


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, sig, args), align=4)

    return _Lanes()(array, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, sig, args), align=4)
        return context.get_dummy_value()

    return types.none(array, types.int64, lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def fetch(_: Any, array: Any, at: Any) -> Any:
    """Start bringing them into the processor's cache."""

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        whole = ir.IntType(32)
        address = builder.bitcast(_address(context, builder, sig, args), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, whole, whole, whole])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, second_cache, data = whole(0), whole(2), whole(1)
        builder.call(hint, [address, for_reading, second_cache, data])
        return context.get_dummy_value()

    return types.none(array, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def repeat(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        first = builder.insert_element(_vector()(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _Lanes()(types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def multiply_add(_: Any, factor: Any, other: Any, addend: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return _call(builder, "fmuladd", _vector(), args)

    return addend(factor, other, addend), generate


@intrinsic  # type: ignore[untyped-decorator]
def where_positive(_: Any, test: Any, lanes: Any) -> Any:
    """`lanes`, with zeroes where `test` is not above zero."""

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        zeroes = _vector()(None)
        return builder.select(builder.fcmp_unordered(">", args[0], zeroes), args[1], zeroes)

    return lanes(test, lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        parts = [ir.FloatType()(-0.0), args[0]]
        return _call(builder, "vector.reduce.fadd", ir.FloatType(), parts, fastmath=("reassoc",))

    return types.float32(lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def nonzero_bits(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        flags = builder.fcmp_unordered("!=", args[0], _vector()(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(lanes), generate
