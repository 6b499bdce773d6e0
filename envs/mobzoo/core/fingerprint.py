"""A hash of all that a kernel's machine code depends on, in whichever file it stands.

A rule reads few kinds of value, but the body of an `@overload` or `@intrinsic` is Python that runs
while compiling, and can read any. So classes and instances count whole, and a module by the names
that its user mentions. To count too much costs only a compile.
"""

import enum
import hashlib
import operator
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, EllipsisType, FunctionType, MemberDescriptorType, ModuleType, NoneType
from typing import Any, NamedTuple

import llvmlite
import numpy as np
from numba.core import imputils
from numba.core.typing import templates

from mobzoo.core.records import RecordType

# These two generate code by hand. They are read on import, as they may be edited while we run.
_GENERATORS = b"".join(
    Path(__file__).with_name(name).read_bytes() for name in ("compiler.py", "memory.py")
)
_LIBRARIES = ("numpy", "numba", "llvmlite")
_PLAIN = (int, float, complex, bool, str, bytes, slice, EllipsisType, NoneType)
_UNREAD = ("__doc__", "__module__", "__annotations__", "__firstlineno__", "__slotnames__")


class Definition(NamedTuple):
    """A function, class or instance: a hash of what it holds, and the others that it refers to."""

    value: Any
    digest: bytes
    refers_to: tuple[Any, ...]

    def is_as(self, earlier: "Definition") -> bool:
        return self.digest == earlier.digest and all(
            map(operator.is_, self.refers_to, earlier.refers_to)
        )


class Reach:
    """All that `function` reaches at this moment."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._extensions = _Extensions()
        self._entered: set[int] = set()
        self.definitions: list[Definition] = []
        """Each comes after those that it refers to, as far as cycles allow."""
        for root in (*self._extensions.operators, function):
            self._visit(root)

    def fingerprint(self, *settings: object) -> str:
        versions = np.__version__, llvmlite.__version__  # Numba checks its own and Python's
        digest = hashlib.sha256(_GENERATORS + repr((versions, settings)).encode())
        places = {id(known.value): place for place, known in enumerate(self.definitions)}
        for known in self.definitions:
            digest.update(known.digest + repr([places[id(to)] for to in known.refers_to]).encode())
        return digest.hexdigest()[:20]

    @property
    def templates(self) -> list[Any]:
        """Numba's templates for the overloads and intrinsics among the definitions."""
        found = self._extensions.templates
        return [one for known in self.definitions for one in found.get(id(known.value), ())]

    def _visit(self, value: Any) -> None:
        if id(value) in self._entered:
            return
        self._entered.add(id(value))
        contents, names = _contents(value)
        description = _Description(names)
        description.add([contents, self._extensions.of(value, names)])
        for other in description.refers_to:
            self._visit(other)
        digest = hashlib.sha256("\0".join(description.parts).encode(errors="replace")).digest()
        self.definitions.append(Definition(value, digest, tuple(description.refers_to)))


def all_rules() -> set[Callable[..., Any]]:
    """Every function that `@rule` has marked in this process."""
    lowered = imputils.builtin_registry.functions
    return {key for body, key, _ in lowered if body.__module__ == "mobzoo.core.compiler"}


class _Extensions:
    """What users have registered with Numba, which no function's globals lead to."""

    def __init__(self) -> None:
        self.templates: dict[int, list[Any]] = defaultdict(list)
        self._bodies: dict[int, list[Any]] = defaultdict(list)
        self._attributes: dict[str, list[Any]] = defaultdict(list)
        self.operators: list[Any] = []
        for key, kind in templates.builtin_registry.globals:
            for template in getattr(kind, "templates", ()):
                if hasattr(template, "_impl_cache"):
                    body = getattr(template, "_overload_func", None) or template._definition_func
                    if not (_in_library(body) and _in_library(key)):
                        self.templates[id(key)].append(template)
                        self._add(key, (body, getattr(template, "_jit_options", None)))
        for body, key, _ in imputils.builtin_registry.functions:
            if not _in_library(body):
                self._add(key, body)
        for template in templates.builtin_registry.attributes:
            if hasattr(template, "_overload_func") and not _in_library(template._overload_func):
                self._attributes[template._attr].append(template._overload_func)

    def _add(self, key: Any, body: Any) -> None:
        self._bodies[id(key)].append(body)
        if getattr(key, "__module__", None) == "_operator":  # used without being named
            self.operators.append(key)

    def of(self, value: Any, names: tuple[str, ...]) -> list[Any]:
        """The compiled bodies of `value`, and of the methods and attributes that it mentions."""
        methods = [self._attributes[name] for name in names if name in self._attributes]
        return [self._bodies.get(id(value)), methods]


class _Description:
    """Spells out data, and notes the definitions in it. `names` are read from any module."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.parts: list[str] = []
        self.refers_to: list[Any] = []
        self._names = names
        self._inside: list[int] = []

    def add(self, value: Any) -> None:
        kind = type(value)
        if kind in _PLAIN:
            self.parts.append(repr(value))
        elif id(value) in self._inside:
            self.parts.append(f"again {self._inside.index(id(value))}")
        elif (items := self._items(value)) is not None:
            self.parts.append(f"{kind.__name__} of {len(items)}")
            self._inside.append(id(value))
            for item in items:
                self.add(item)
            self._inside.pop()
        else:
            self.parts.append("a definition")
            self.refers_to.append(value)

    def _items(self, value: Any) -> Any:
        kind = type(value)
        if kind is tuple or kind is list:
            return value
        if kind is dict:
            return list(value.items())
        if kind is set or kind is frozenset:
            return sorted(value, key=repr)
        if kind is CodeType:
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            spelt = f"{value.co_code.hex()} {value.co_names} {value.co_freevars} {arguments}"
            return spelt, value.co_consts
        if isinstance(value, np.ndarray | np.generic):
            data = value.tolist() if value.dtype.hasobject else value.tobytes().hex()
            return _spelt(value.dtype), value.shape, data
        if isinstance(value, ModuleType):
            named = [(name, vars(value)[name]) for name in self._names if name in vars(value)]
            if _is_library(value.__name__):  # its functions may have overloads
                return value.__name__, [item for _, item in named if callable(item)]
            return named
        return None


def _contents(value: Any) -> tuple[Any, tuple[str, ...]]:
    """What a definition holds, as data, and the names that its code mentions."""
    if isinstance(value, FunctionType | type) and _in_library(value):
        return (value.__module__, value.__qualname__), ()
    if isinstance(value, FunctionType):
        names, scope = _names(value.__code__), value.__globals__
        used = [(name, scope[name]) for name in names if name in scope]
        enclosed = []
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # not assigned yet
                enclosed.append(cell.cell_contents)
        defaults = value.__defaults__, value.__kwdefaults__
        return (value.__code__, defaults, used, enclosed, vars(value)), names
    if isinstance(value, type):
        return _class_contents(value), ()
    return (type(value), _instance_contents(value)), ()


def _class_contents(kind: type) -> Any:
    held = {
        name: item
        for name, item in vars(kind).items()
        if name not in _UNREAD and not isinstance(item, MemberDescriptorType)
    }
    if isinstance(kind, RecordType):
        fields = {"layout", *(field.name for field in kind.layout)}
        held = {name: item for name, item in held.items() if name not in fields}
    elif isinstance(kind, enum.EnumType):
        members: Mapping[str, enum.Enum] = kind.__members__
        held = {name: item for name, item in held.items() if not name.endswith("_")}
        held |= {name: member.value for name, member in members.items()}
    return kind.__name__, kind.__bases__, held


def _instance_contents(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.value, {name: item for name, item in vars(value).items() if name[-1] != "_"}
    if isinstance(value, property):
        return value.fget
    if isinstance(value, cached_property):
        return value.func
    if isinstance(value, np.dtype):
        return _spelt(value)
    if isinstance(value, Mapping) and not hasattr(value, "__dict__"):  # such as a read-only view
        return dict(value)
    if callable(value) or isinstance(value, classmethod):
        with suppress(AttributeError):  # compiled by Numba, or cached
            return value.__wrapped__, getattr(value, "targetoptions", None)
    if type(value).__module__.partition(".")[0] in _LIBRARIES:
        return getattr(value, "__name__", None) or str(value)
    try:
        state = value.__reduce_ex__(4)
    except Exception:  # what can't be pickled may raise anything
        return getattr(value, "__dict__", None)
    if isinstance(state, str):  # a global, such as a built-in function
        return getattr(value, "__module__", None), state
    return [list(part) if isinstance(part, Iterator) else part for part in state]


def _names(code: CodeType) -> tuple[str, ...]:
    inner = (_names(const) for const in code.co_consts if isinstance(const, CodeType))
    return sum(inner, code.co_names)


@cache
def _spelt(dtype: np.dtype[Any]) -> str:
    return str(dtype)


def _in_library(value: Any) -> bool:
    if isinstance(value, FunctionType):  # its `__module__` may be that of a function it wraps
        return _is_library(value.__globals__.get("__name__"))
    return _is_library(getattr(value, "__module__", None) or type(value).__module__)


@cache
def _is_library(module: str | None) -> bool:
    """Whether a version number, or `_GENERATORS`, stands for all of the module."""
    package = (module or "").partition(".")[0]
    if package in sys.stdlib_module_names:  # unless a user's file has taken the name
        file = getattr(sys.modules.get(package), "__file__", None) or os.__file__
        return not file.endswith(".py") or Path(os.__file__).parent in Path(file).parents
    return package in _LIBRARIES or module == "mobzoo.core.compiler"
