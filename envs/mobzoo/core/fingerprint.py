"""A hash of all that a kernel's machine code depends on, in whichever file it stands."""

import enum
import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# These two generate code by hand, out of sight of the walk below.
_GENERATORS = ("compiler.py", "memory.py")
_LIBRARIES = ("numpy", "numba", "llvmlite", "math", "builtins")


def fingerprint(function: Callable[..., Any], *settings: object) -> str:
    digest = hashlib.sha256(_generator_sources() + repr(settings).encode())
    for part in _parts(function, (), {}):
        digest.update(part.encode() + b"\0")
    return digest.hexdigest()[:20]


@cache
def _generator_sources() -> bytes:
    return b"".join(Path(__file__).with_name(name).read_bytes() for name in _GENERATORS)


def _parts(value: Any, names: tuple[str, ...], seen: dict[Any, int]) -> Iterator[str]:
    """Describe `value`. `names` are the attributes that its user might read from a module."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType | ModuleType | type):
        home = value.__name__ if isinstance(value, ModuleType) else value.__module__
        mark = (value, names) if isinstance(value, ModuleType) else value
        if (home or "").partition(".")[0] in _LIBRARIES:
            yield value.__name__
        elif mark in seen:
            yield f"again {seen[mark]}"
        else:
            seen[mark] = len(seen)
            yield from _definition_parts(value, names, seen)
    elif isinstance(value, tuple | list):
        yield f"{len(value)} items {getattr(value, '_fields', '')}"
        for item in value:
            yield from _parts(item, names, seen)
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names} {value.co_varnames}"
        yield from _parts(value.co_consts, names, seen)
    elif value is None or isinstance(
        value, int | float | complex | str | bytes | slice | np.generic
    ):
        yield repr(value)
    else:
        yield getattr(value, "__name__", type(value).__name__)


def _definition_parts(value: Any, names: tuple[str, ...], seen: dict[Any, int]) -> Iterator[str]:
    if isinstance(value, enum.EnumType):
        yield repr(dict(value.__members__))
    elif isinstance(value, type):
        yield f"{value.__name__} {getattr(value, 'dtype', '')}"
    elif isinstance(value, ModuleType):
        yield from _parts([vars(value)[name] for name in names if name in vars(value)], names, seen)
    else:
        names = _names(value.__code__)
        used = [value.__globals__[name] for name in names if name in value.__globals__]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = value.__defaults__, list((value.__kwdefaults__ or {}).items())
        yield from _parts((value.__code__, defaults, used, enclosed), names, seen)


def _names(code: CodeType) -> tuple[str, ...]:
    inner = (_names(const) for const in code.co_consts if isinstance(const, CodeType))
    return sum(inner, code.co_names)
