"""`rule` and `kernel`: how plain Python rules become cached machine code.

A rule is an ordinary function when Python calls it, and is compiled when a kernel does.
Numba's own `register_jitable` does that too, but optimises every function again at each level
of the call tree, and compiles it anew for each width of integer. Here a rule is typed once, with
64-bit integers, and LLVM sees it once, inside the kernel. All use of Numba's internals is here
and in `memory.py`.
"""

import enum
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, TypeVar

import numba
from llvmlite import binding as llvm
from numba.core import caching, codegen, compiler, config, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, typeof_impl

from mobzoo.core.fingerprint import fingerprint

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
        return super().compile_extra(func)


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


@cache
def _compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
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
        self._function, self._owner = function, owner

    @cached_property
    def _disk(self) -> Any:
        """Made at the first call, when all that the kernel reaches has been defined."""
        function, processor = self._function, cpu_target.target_context.codegen().magic_tuple()
        digest = fingerprint(function, config.BOUNDSCHECK, processor)
        function.__name__ = function.__qualname__ = f"{function.__name__}_{digest}"
        try:
            return _DiskCache(function)
        except RuntimeError:  # no folder can be written, or the kernel was typed at a prompt
            return caching.NullCache()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        disk = self._disk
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
        with suppress(OSError):
            self._disk.save_overload(sig, compiled)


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
