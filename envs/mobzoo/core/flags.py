"""Flags: constants of a record's class, by which two versions of a game share one rules code.

    class OldState(GameState):
        has_loans: ClassVar[bool] = False

    class State(OldState):
        has_loans: ClassVar[bool] = True
        loan: I16

A rule may write `if state.has_loans:` of one of its own parameters. It is compiled once for each
record, without the branch not taken, which may therefore use fields that the other record lacks.
Numba sees through `not` only in the condition of an `if`.
"""

from typing import Any

import numpy as np
from numba import from_dtype
from numba.core import ir, ir_utils, rewrites

_flags: dict[Any, dict[str, int]] = {}


def declare_flags(name: str, dtype: np.dtype[Any], flags: dict[str, int]) -> None:
    """Compiled code tells records apart by their fields alone."""
    if flags and _flags.setdefault(from_dtype(dtype), flags) != flags:
        raise TypeError(f"{name} has the fields of another record, and so must have its flags")


@rewrites.register_rewrite("before-inference")
class _FoldFlags(rewrites.Rewrite):  # type: ignore[misc]
    """Turns `parameter.flag` into a constant. Numba then prunes the branches that it decides."""

    def __init__(self, state: Any) -> None:
        self._arguments = state.args

    def match(self, function: Any, block: Any, *_: Any) -> bool:
        self._block, self._function, self._found = block, function, []
        for assignment in block.find_insts(ir.Assign):
            read = assignment.value
            if isinstance(read, ir.Expr) and read.op == "getattr":
                owner = ir_utils.guard(ir_utils.get_definition, function, read.value)
                flags = _flags.get(self._arguments[owner.index]) if type(owner) is ir.Arg else None
                if flags and read.attr in flags:
                    self._found.append((assignment, flags[read.attr]))
        return bool(self._found)

    def apply(self) -> Any:
        for assignment, value in self._found:
            assignment.value = ir.Const(value, assignment.loc)
        self._function._definitions = ir_utils.build_definitions(self._function.blocks)
        return self._block
