"""Self-play training, evaluation and tournaments. Torch is loaded only when it is needed."""

from mobzoo_training.evaluation import evaluate, tournament
from mobzoo_training.settings import Settings
from mobzoo_training.standings import Standing
from mobzoo_training.training import Summary, train

__all__ = ["Settings", "Standing", "Summary", "evaluate", "tournament", "train"]
