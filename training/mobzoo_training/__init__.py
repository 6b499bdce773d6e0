"""Self-play training, evaluation and tournaments."""

from mobzoo_training.evaluation import evaluate, tournament
from mobzoo_training.standings import Standing

__all__ = ["Standing", "evaluate", "tournament"]
