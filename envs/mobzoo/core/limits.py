"""What a batch refuses before any kernel runs: too many games, and numbers of the wrong kind."""

import os
from typing import Any

import numpy as np

from mobzoo.core.errors import MobZooError
from mobzoo.core.records import Array


def require_memory(needed: int, what: str, advice: str = "") -> None:
    if hasattr(os, "sysconf") and needed > (
        has := os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    ):
        raise MobZooError(
            f"{what} need {needed / 1e9:,.1f} GB, and this machine has {has / 1e9:,.1f} GB{advice}"
        )


def integers(what: str, given: Any, games: int, most: int | None = None) -> Array:
    """One integer a game, in the one array type that the kernels are compiled for."""
    try:
        values = np.asarray(given)
    except ValueError:  # ragged
        values = np.asarray(given, object)
    if values.shape != (games,) or (games and values.dtype.kind not in "iu"):
        raise MobZooError(
            f"{what} must be {games} whole numbers, one a game, "
            f"not {values.dtype} of shape {values.shape}"
        )
    if most is not None and games and (values.min() < 0 or values.max() > most):
        raise MobZooError(f"{what} must lie between 0 and {most}")
    if values.dtype == np.int64 and values.flags.carray:
        return values
    return np.array(values, np.int64)
