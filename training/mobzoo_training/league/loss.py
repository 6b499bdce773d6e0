"""The loss: masked PPO, with terms for a teacher and for tryouts, and how their weights change."""

from typing import NamedTuple

import torch
from torch import Tensor

from mobzoo_training.league.rollout import NONE
from mobzoo_training.league.settings import Settings

# Not minus infinity, which times a probability of zero is NaN.
_ILLEGAL = -1e9
_GIVEN_UP = -9.0  # a log-probability


class Weights(NamedTuple):
    """What changes as the budget is spent."""

    learning_rate: float
    policy: float
    entropy: float
    imitation: float
    tryouts: float


def weights_at(spent: float, warm_start: float, has_teacher: bool, settings: Settings) -> Weights:
    """`spent` and `warm_start` are shares of the budget."""

    def between(first: float, final: float, share: float) -> float:
        return first + (final - first) * share

    learning_rate = between(settings.learning_rate, settings.final_learning_rate, spent)
    if spent < warm_start:
        return Weights(learning_rate, policy=0.0, entropy=0.0, imitation=1.0, tryouts=0.0)
    since = (spent - warm_start) / (1 - warm_start)
    imitation = between(settings.imitation, settings.final_imitation, since)
    entropy = between(settings.entropy, settings.final_entropy, since)
    tryouts = settings.tryout_weight if settings.tryouts else 0.0
    return Weights(learning_rate, 1.0, entropy, imitation * has_teacher, tryouts)


class Minibatch(NamedTuple):
    """Moves are given by their slots, as in `Choices`."""

    mask: Tensor
    action: Tensor
    old_log_prob: Tensor
    advice: Tensor
    advantage: Tensor
    returns: Tensor
    tried: Tensor
    gains: Tensor
    stress: Tensor
    """How much each decision counts, in all but the value. It is 0 for a drill."""


def loss(
    logits: Tensor, value: Tensor, batch: Minibatch, settings: Settings, weights: Weights
) -> tuple[Tensor, dict[str, Tensor]]:
    log_probs = torch.where(batch.mask.bool(), logits, _ILLEGAL).log_softmax(dim=1)
    advised = batch.advice != NONE
    picked = torch.stack([batch.action, torch.where(advised, batch.advice, batch.action)], dim=1)
    log_prob, log_prob_of_advice = log_probs.gather(1, picked).unbind(dim=1)

    # The cap only keeps a once all but impossible move from overflowing.
    log_ratio = (log_prob - batch.old_log_prob).clamp(max=10)
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
    # An odd offer is tried however unlikely it is, so it could be pushed down for ever.
    advantage = batch.advantage * ((batch.advantage > 0) | (batch.old_log_prob > _GIVEN_UP))
    policy_loss = -(torch.min(ratio * advantage, clipped * advantage) * batch.stress).mean()
    played = batch.stress > 0
    value_loss = ((value - batch.returns).square() * played).mean()
    entropy = -(log_probs.softmax(dim=1) * log_probs).sum(dim=1).mean()
    heeded = advised * batch.stress
    imitation_loss = -(log_prob_of_advice * heeded).sum() / heeded.count_nonzero().clamp(min=1)
    total = (
        weights.policy * policy_loss
        + settings.value_weight * value_loss
        - weights.entropy * entropy
        + weights.imitation * imitation_loss
    )

    figures = {
        "loss/policy": policy_loss,
        "loss/value": value_loss,
        "update/entropy": entropy,
        "update/kl": ((ratio - 1 - log_ratio) * played).mean(),
        "update/clipped": ((ratio != clipped) & played).float().mean(),
    }
    if settings.drills:
        figures["loss/drills"] = -(log_prob_of_advice * ~played).mean()
        total = total + settings.drill_weight * figures["loss/drills"]
    if weights.tryouts:
        among = logits.gather(1, batch.tried.clamp(min=0))
        shares = torch.where(batch.tried != NONE, among, _ILLEGAL).softmax(dim=1)
        figures["loss/tryouts"] = -((shares * batch.gains).sum(dim=1) * batch.stress).mean()
        total = total + weights.tryouts * figures["loss/tryouts"]
    if weights.imitation:
        figures["loss/imitation"] = imitation_loss
        figures["update/agreement"] = (batch.action == batch.advice)[played].float().mean()
    return total, {name: figure.detach() for name, figure in figures.items()}
