"""Fixed-size records, declared once as annotated classes.

    class Truck(Record):
        crates: I8

    class State(Record):
        money: Annotated[Array, I16, 6]              # element, then shape
        trucks: Annotated[Many[Truck], 20, "a note"]  # a string documents any field

Compiled code sees a pointer to the bytes. Python sees an instance of the class over the same
bytes, whose integers are Python ints: they widen as compiled ones do, and storing one that
doesn't fit raises. Integers are signed, because Numba turns `unsigned - unsigned` into a huge
number and `uint64 + int64` into a float.
"""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numba import from_dtype, types
from numba.extending import typeof_impl
from numpy.typing import NDArray

from mobzoo.core.flags import declare_flags

Array = NDArray[Any]
I8 = Annotated[int, np.int8]
I16 = Annotated[int, np.int16]
I32 = Annotated[int, np.int32]
I64 = Annotated[int, np.int64]
F32 = Annotated[float, np.float32]

_RESERVED = ("raw", "dtype", "layout", "offset", "name_at")

R_co = TypeVar("R_co", covariant=True)


class Many(Protocol[R_co]):
    """A fixed number of records inside another."""

    def __getitem__(self, index: int, /) -> R_co: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[R_co]: ...


class _Numbers(np.ndarray[Any, Any]):
    """An array whose elements come out as Python numbers."""

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return item.item() if isinstance(item, np.generic) else item

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))


@dataclass(frozen=True)
class Scale:
    """How an observed I32 count becomes a float: `x / (|x| * slope + offset)`."""

    slope: int
    offset: float


@dataclass(frozen=True)
class Field:
    name: str
    element: Any  # a numpy scalar type or a Record class
    shape: tuple[int, ...]
    doc: str
    scale: Scale | None = None

    @property
    def nested(self) -> bool:
        return isinstance(self.element, RecordType)

    @property
    def dtype(self) -> np.dtype[Any]:
        element = self.element.dtype if self.nested else np.dtype(self.element)
        return np.dtype((element, self.shape)) if self.shape else element


def _parse(name: str, hint: Any) -> Field:
    base, *extras = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    element = get_args(base)[0] if get_origin(base) is Many else base
    for extra in extras:
        if get_origin(extra) is Annotated:
            element = get_args(extra)[1]
        elif isinstance(extra, type):
            element = extra
    numbers = (np.int8, np.int16, np.int32, np.int64, np.float32)
    if not isinstance(element, RecordType) and element not in numbers:
        raise TypeError(f"field {name!r} must hold I8, I16, I32, I64, F32 or records")
    shape = tuple(int(extra) for extra in extras if isinstance(extra, int | np.integer))
    if get_origin(base) is Many and len(shape) != 1:
        raise TypeError(f"field {name!r} must give one count of records, not {shape}")
    if name in _RESERVED:
        raise TypeError(f"a field can't be called {name!r}, which every record already uses")
    notes = [" ".join(x for x in extras if isinstance(x, str))]
    scale = next((extra for extra in extras if isinstance(extra, Scale)), None)
    if scale is not None:
        if element is not np.int32:
            raise TypeError(f"field {name!r} has a scale, so it must hold I32")
        notes.append(f"squashed ({scale.offset} gives 0.5)" if scale.slope else f"/ {scale.offset}")
    return Field(name, element, shape, ", ".join(filter(None, notes)), scale)


def _scalar_property(field: Field, offset: int) -> property:
    packer = struct.Struct("q" if field.element is np.int64 else field.dtype.char)

    def store(record: "Record", value: Any) -> None:
        try:  # not `pack_into`, which zeroes the field before it refuses a value
            packed = packer.pack(value.item() if isinstance(value, np.generic) else value)
        except struct.error:
            where = f"{type(record).__name__}.{field.name}"
            raise OverflowError(f"{value!r} doesn't fit {where}, an {field.dtype}") from None
        record.raw.data[offset : offset + packer.size] = packed

    return property(lambda record: packer.unpack_from(record.raw, offset)[0], store)


def _part_property(field: Field, offset: int) -> property:
    def get(record: "Record") -> Any:
        if field.name not in record._parts:
            raw = record.raw[offset : offset + field.dtype.itemsize]
            if not field.nested:
                part = raw.view(field.element).reshape(field.shape).view(_Numbers)
            elif field.shape:
                part = tuple(field.element(row) for row in raw.reshape(field.shape[0], -1))
            else:
                part = field.element(raw)
            record._parts[field.name] = part
        return record._parts[field.name]

    return property(get)


class RecordType(type):
    dtype: np.dtype[Any]
    layout: tuple[Field, ...]
    _flags: dict[str, int]

    def __new__(mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> "RecordType":
        # Without a __dict__, a misspelt field raises instead of quietly becoming an attribute.
        cls = super().__new__(mcs, name, bases, {"__slots__": (), **namespace})
        hints = get_type_hints(cls, include_extras=True)
        cls.layout = tuple(
            _parse(field, hint) for field, hint in hints.items() if get_origin(hint) is not ClassVar
        )
        cls.dtype = np.dtype([(field.name, field.dtype) for field in cls.layout], align=True)
        cls._flags = {
            flag: getattr(cls, flag) for flag, hint in hints.items() if hint == ClassVar[bool]
        }
        declare_flags(name, cls.dtype, cls._flags)
        for field in cls.layout:
            make = _part_property if field.nested or field.shape else _scalar_property
            setattr(cls, field.name, make(field, cls.offset(field.name)))
        return cls

    def offset(cls, field: str) -> int:
        """Where a field starts, in bytes."""
        assert cls.dtype.fields is not None
        return cls.dtype.fields[field][1]

    def name_at(cls, byte: int | np.integer[Any], indexed: bool = True) -> str:
        """The field that holds a byte, as in `rows[2].length`."""
        field = next(field for field in reversed(cls.layout) if cls.offset(field.name) <= byte)
        item, rest = divmod(int(byte) - cls.offset(field.name), field.dtype.base.itemsize)
        if item >= math.prod(field.shape):
            return "padding"
        place = np.unravel_index(item, field.shape) if indexed and field.shape else ()
        name = field.name + "".join(f"[{index}]" for index in place)
        return f"{name}.{field.element.name_at(rest, indexed)}" if field.nested else name


class Record(metaclass=RecordType):
    """A view of one row of bytes, or of fresh zeroes. A subclass adds fields after its base's."""

    __slots__ = ("_parts", "raw")

    def __init__(self, row: Array | None = None) -> None:
        size = type(self).dtype.itemsize
        self.raw: Array = np.zeros(size, np.uint8) if row is None else row.view(np.uint8)[:size]
        self._parts: dict[str, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.raw.copy(),)


typeof_impl.register(RecordType, lambda cls, _: types.TypeRef(from_dtype(cls.dtype)))
