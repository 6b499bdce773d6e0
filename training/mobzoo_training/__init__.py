"""Self-play training, evaluation and tournaments. Torch is loaded only when it is needed."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from mobzoo_training.evaluation import evaluate, tournament
from mobzoo_training.settings import Settings
from mobzoo_training.standings import Standing
from mobzoo_training.training import Summary, train

if TYPE_CHECKING:
    from mobzoo_training.gym_adapter import gym_env
    from mobzoo_training.sb3_adapter import sb3_vec_env

__all__ = ["Settings", "Standing", "Summary", "evaluate", "gym_env", "sb3_vec_env"]
__all__ += ["tournament", "train"]

_LAZY = {"gym_env": "gym_adapter", "sb3_vec_env": "sb3_adapter"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_LAZY[name]}:{name}")
