"""The one exception for a user's mistake, and helpers that word it."""

import operator
import reprlib
from collections.abc import Iterable
from typing import Any

LARGEST_SEED = 2**63 - 1


class MobZooError(ValueError):
    """Bad input. The message names the cause, and nothing has changed."""


def shown(value: object) -> str:
    """A typed value for an error message, cut short if it is long."""
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 62
    try:
        return brief.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a huge number"


def unknown(what: str, name: object, choices: Iterable[object]) -> MobZooError:
    listed = ", ".join(str(choice) for choice in choices) or "none"
    return MobZooError(f"unknown {what} {name!r}; the choices are: {listed}")


def whole_number(what: str, value: Any, lowest: int, highest: int) -> int:
    """`value` as an int, if it is an integer of any kind within the limits."""
    try:
        if not isinstance(value, bool) and lowest <= operator.index(value) <= highest:
            return operator.index(value)
    except TypeError:
        pass
    raise MobZooError(
        f"{what} must be a whole number from {lowest} to {highest}, not {shown(value)}"
    )


def checked_seed(seed: Any) -> int:
    return whole_number("a seed", seed, 0, LARGEST_SEED)
