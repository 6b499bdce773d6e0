"""`rule` and `kernel`: how plain Python rules become cached machine code.

A rule is an ordinary function when Python calls it, and is compiled when a kernel does.
Numba's own `register_jitable` does that too, but optimises every function again at each level
of the call tree, and compiles it anew for each width of integer. Here a rule is typed once, with
64-bit integers, and LLVM sees it once, inside the kernel. All use of Numba's internals is here,
in `fingerprint.py` and in `memory.py`.
"""

import enum
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import numba
from llvmlite import binding as llvm
from numba.core import caching, codegen, compiler, config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, typeof_impl
from numba.np.ufunc.dufunc import DUFunc

from mobzoo.core.fingerprint import Definition, Reach

F = TypeVar("F", bound=Callable[..., Any])


class _CodeType(enum.EnumType):
    pass


class Code(enum.IntEnum, metaclass=_CodeType):
    """An IntEnum whose members are plain integers in compiled code, fit to index and store."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


typeof_impl.register(_CodeType, lambda value, _: types.Module(value))
typeof_impl.register(Code, lambda value, _: types.int64)


class _RuleLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Holds a rule's LLVM code for kernels to link, and generates no machine code itself."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Makes the linked rules private to the kernel, so no other kernel's symbols can stand in."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"
        # Loops over a few seats or cards run slower, and compile slower, when vectorised.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)


class _KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        with _from_present_values(func):
            return super().compile_extra(func)


_kernels_compiling: list[Callable[..., Any]] = []  # guarded by Numba's compiler lock
_compiled_from: dict[int, Definition] = {}


@contextmanager
def _from_present_values(function: Callable[..., Any]) -> Iterator[None]:
    """Keep code that was compiled earlier, from other values, out of a kernel and so off disk."""
    reach = Reach(function)
    _drop_stale_rules(reach)
    _kernels_compiling.append(function)
    try:
        # Numba doesn't note what it compiled these from, so they are always made afresh.
        for template in reach.templates:
            template._impl_cache.clear()
            cpu_target.target_context.cached_internal_func.clear()
        for known in reach.definitions:
            if isinstance(known.value, Dispatcher) and not known.value.is_compiling:
                known.value.recompile()
        yield
    finally:
        _kernels_compiling.pop()
        _drop_stale_rules(Reach(function))  # a value may have changed meanwhile


def _drop_stale_rules(reach: Reach) -> None:
    present = {id(known.value): known for known in reach.definitions}
    if not all(known.is_as(_compiled_from.get(key, known)) for key, known in present.items()):
        _compile.cache_clear()
        _compiled_from.clear()
    _compiled_from.update(present)


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


def _compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    # Values are watched only while a kernel compiles: what a user's `njit` asks for is kept apart.
    return _compile(function, arguments, bool(_kernels_compiling), config.BOUNDSCHECK)


@cache
def _compile(function: Callable[..., Any], arguments: tuple[Any, ...], *_kept_apart: Any) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.no_rewrites = False
    flags.nrt = False
    flags.error_model = "numpy"
    target = cpu_target.target_context
    library = _RuleLibrary(target.codegen(), function.__qualname__)
    return compiler.compile_extra(
        cpu_target.typing_context, target, function, arguments, None, flags, {}, library
    )


def rule(function: F) -> F:
    """Let kernels and other rules call `function`. It may not allocate or call itself."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            declared = inspect.signature(function)
            bound = declared.bind(*args, **kws)
            bound.apply_defaults()
            arguments = tuple(
                _widened(given if isinstance(given, types.Type) else numba.typeof(given))
                for given in bound.arguments.values()
            )
            returned = _compiled(function, arguments).signature.return_type
            return signature(_widened(returned), *arguments).replace(pysig=declared)

    def call(context: Any, builder: Any, called: Any, values: Any) -> Any:
        result = _compiled(function, tuple(called.args))
        context.add_linking_libs([result.library])
        value = context.call_internal(builder, result.fndesc, result.signature, values)
        return context.cast(builder, value, result.signature.return_type, called.return_type)

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(call)
    return function


_announced: set[str] = set()


class _DiskCache(caching.FunctionCache):  # type: ignore[misc]
    def _index_key(self, sig: Any, generator: Any) -> Any:
        return sig  # the rest is in the kernel's name


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    """Numba's disk cache under a fingerprinted name. A broken or full disk costs only time."""

    def __init__(self, function: Callable[..., Any], owner: str | None) -> None:
        self._function, self._name, self._owner = function, function.__name__, owner
        self._disk: Any = None

    def _present_name(self, reach: Reach, sig: Any) -> str:
        """A file for each signature, as two processes that add to one index can swap entries."""
        processor = cpu_target.target_context.codegen().magic_tuple()
        return f"{self._name}_{reach.fingerprint(sig, config.BOUNDSCHECK, processor)}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        function = self._function
        function.__name__ = function.__qualname__ = self._present_name(Reach(function), sig)
        try:
            self._disk = disk = _DiskCache(function)
        except RuntimeError:  # no folder can be written, or the kernel was typed at a prompt
            self._disk = disk = caching.NullCache()
        try:
            found = disk.load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            found = None
            with suppress(OSError):
                disk.flush()
        if found is None and self._owner is not None and self._owner not in _announced:
            _announced.add(self._owner)
            kept = (
                "it is cached" if isinstance(disk, _DiskCache) else "set NUMBA_CACHE_DIR to cache"
            )
            print(f"mobzoo: compiling {self._owner} (first use; {kept})", file=sys.stderr)
        return found

    def save_overload(self, sig: Any, compiled: Any) -> None:
        reach = Reach(self._function)
        unchanged = self._present_name(reach, sig) == self._function.__name__
        if unchanged and not _links_unwatched_code(reach):
            with suppress(OSError):
                self._disk.save_overload(sig, compiled)


def _links_unwatched_code(reach: Reach) -> bool:
    """A `@vectorize`, or an overload with a disk cache of its own, can't be compiled afresh."""
    return any(isinstance(known.value, DUFunc) for known in reach.definitions) or any(
        getattr(template, "_jit_options", {}).get("cache") for template in reach.templates
    )


def kernel(function: F, owner: str | None = None) -> F:
    """Compile `function` on its first call, without the GIL, and cache it on disk.

    Numba's cache sees only the file that defines a kernel, and shares one entry among closures
    of one name. So the name gets a fingerprint of every rule, constant and record it reaches.
    `owner` (a game or an agent) is named on stderr when there is something to compile.
    """
    if config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(
        nogil=True,
        _nrt=False,
        no_cfunc_wrapper=True,
        error_model="numpy",
        pipeline_class=_KernelCompiler,
    )(function)
    dispatcher._cache = _KernelCache(function, owner)
    return dispatcher


@contextmanager
def bounds_checked() -> Iterator[None]:
    """Kernels that are first called in here raise IndexError, as with NUMBA_BOUNDSCHECK=1."""
    with global_compiler_lock:  # so that no other thread's kernel is compiled half with checks
        usual, config.BOUNDSCHECK = config.BOUNDSCHECK, 1
        try:
            yield
        finally:
            config.BOUNDSCHECK = usual
