"""Self-play training, evaluation and tournaments. Torch is loaded only when it is needed."""

from typing import TYPE_CHECKING, Any

from mobzoo_training.adapters.gym import gym_env
from mobzoo_training.adapters.gym import register_games as _register_games
from mobzoo_training.adapters.text_env import TextEnv, text_env
from mobzoo_training.dataset.writing import DatasetSummary, write_dataset
from mobzoo_training.deals import Measure
from mobzoo_training.deals.worth import move_worth, offer_worth, offers_worth, replay_worth
from mobzoo_training.exploitation import Exploit, exploit
from mobzoo_training.exporting import export
from mobzoo_training.league.settings import Settings
from mobzoo_training.runs.spec import Summary
from mobzoo_training.tournaments.ablation import Ablation, ablate
from mobzoo_training.tournaments.benchmark import benchmark
from mobzoo_training.tournaments.comparison import Comparison, compare
from mobzoo_training.tournaments.crossplay import CrossPlay, cross_play
from mobzoo_training.tournaments.evaluation import FaultWarning, evaluate, tournament
from mobzoo_training.tournaments.probe import Probe, probe
from mobzoo_training.tournaments.replays import tournament_replay
from mobzoo_training.tournaments.report import Report
from mobzoo_training.tournaments.standings import Standing
from mobzoo_training.training import train

if TYPE_CHECKING:
    from mobzoo_training.adapters.vec_env import sb3_vec_env

__all__ = [
    "Ablation",
    "Comparison",
    "CrossPlay",
    "DatasetSummary",
    "Exploit",
    "FaultWarning",
    "Measure",
    "Probe",
    "Report",
    "Settings",
    "Standing",
    "Summary",
    "TextEnv",
    "ablate",
    "benchmark",
    "compare",
    "cross_play",
    "evaluate",
    "exploit",
    "export",
    "gym_env",
    "move_worth",
    "offer_worth",
    "offers_worth",
    "probe",
    "replay_worth",
    "sb3_vec_env",
    "text_env",
    "tournament",
    "tournament_replay",
    "train",
    "write_dataset",
]

_register_games()


def __getattr__(name: str) -> Any:
    if name != "sb3_vec_env":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mobzoo_training.adapters.vec_env import sb3_vec_env  # loads torch

    return sb3_vec_env
