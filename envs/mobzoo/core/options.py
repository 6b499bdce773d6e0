"""The options that every game has."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from mobzoo.core.errors import MobZooError, shown


def plain(value: Any) -> Any:
    """`value` with Python's numbers, strings and lists in place of NumPy's, at any depth."""
    try:
        return _plain(value)
    except RecursionError:
        raise MobZooError("lists or tables are nested too deeply") from None


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return _plain(value.tolist())  # an array of objects may hold more of them
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if type(value) in (list, tuple, set, frozenset):
        return type(value)([_plain(item) for item in value])
    return value


class Options(BaseModel):
    """A game adds its own in a subclass. `players` and `components` are handled by `Setup`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    reward: Literal["win", "score"] = Field(
        "win", description="Pay for the win alone, or also for each change in a seat's lead"
    )
    on_illegal: Literal["raise", "random"] = Field(
        "raise", description="Refuse an illegal action, or play a random legal one and count it"
    )
    max_cycles: int | None = Field(
        None, ge=1, le=100_000_000, description="Truncate after this many decisions a seat"
    )

    @model_validator(mode="before")
    @classmethod
    def _without_numpy(cls, options: Any) -> Any:
        return plain(options)

    @field_validator("*", mode="before")
    @classmethod
    def _no_flag_for_a_number(cls, value: Any, info: Any) -> Any:
        kind = cls.model_fields[info.field_name].annotation
        if isinstance(value, bool) and bool not in (kind, *get_args(kind)):
            raise ValueError("should not be true or false")
        return value


def first_fault(error: ValidationError) -> str:
    """A validation error in one line: the key, the cause and the value."""
    fault = error.errors()[0]
    # People count the entries of a list from 1.
    key = "".join(f"[{at + 1}]" if isinstance(at, int) else f".{at}" for at in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] != "value_error" and not isinstance(fault["input"], dict | list):
        cause += f", not {shown(fault['input'])}"
    return f"{key.lstrip('.')}: {cause}" if key else cause
