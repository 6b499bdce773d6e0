"""Tournaments and training on a Ray cluster. Ray is imported only when one is joined."""

from mobzoo_training.cluster.tournaments import play_on_cluster
from mobzoo_training.cluster.training import ready_to_train, train_on_cluster

__all__ = ["play_on_cluster", "ready_to_train", "train_on_cluster"]
