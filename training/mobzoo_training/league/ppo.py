"""One update of the network: masked PPO, with terms for a teacher and for tryouts."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mobzoo import MobZooError
from mobzoo_agents.network import Network
from mobzoo_training.league.learner import Learner
from mobzoo_training.league.rollout import NONE, Rollout
from mobzoo_training.league.settings import Settings
from mobzoo_training.league.team import Team
from mobzoo_training.league.tryouts import gains_of
from mobzoo_training.runs.stopwatch import Stopwatch

# Not minus infinity, which times a probability of zero is NaN.
_ILLEGAL = -1e9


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


def update(
    learner: Learner,
    rollout: Rollout,
    settings: Settings,
    weights: Weights,
    steps: int,
    dice: np.random.Generator,
    in_network: Stopwatch,
    team: Team,
) -> dict[str, float]:
    """Learn from the rollout's closed decisions in `steps` an epoch. Returns figures to log."""
    network, optimiser = learner.network, learner.optimiser
    rows, advantages = rollout.advantages(settings.discount, settings.gae_lambda)
    seen = rollout.decisions
    returns = advantages + seen.value[: rollout.size]
    unexplained = advantages[rows].var() / (returns[rows].var() + 1e-8)
    advantages = (advantages - advantages[rows].mean()) / (advantages[rows].std() + 1e-8)
    columns = (seen.observation, seen.mask, seen.action, seen.log_prob, seen.advice)
    targets = (advantages, returns, seen.tried, gains_of(seen.tried, seen.chances, rows))
    device = network.scale.device
    for group in optimiser.param_groups:
        group["lr"] = weights.learning_rate

    logged = []
    for _ in range(settings.epochs):
        for part in np.array_split(dice.permutation(rows), steps):
            minibatch = [column.take(part, 0) for column in (*columns, *targets)]
            with in_network:
                tensors = Minibatch(*(torch.from_numpy(array).to(device) for array in minibatch))
                total, figures = loss(network, tensors, settings, weights)
                optimiser.zero_grad()
                total.backward()
                team.pool([part.grad for part in network.parameters() if part.grad is not None])
                norm = torch.nn.utils.clip_grad_norm_(
                    network.parameters(), settings.max_gradient, foreach=True
                )
                if not norm.isfinite():
                    raise MobZooError("training diverged; try a lower learning_rate")
                optimiser.step()
            logged.append({**figures, "update/gradient_norm": norm})
    means = {name: torch.stack([step[name] for step in logged]).mean() for name in logged[0]}
    return {
        **{name: mean.item() for name, mean in means.items()},
        "update/explained_variance": float(1 - unexplained),
    }


class Minibatch(NamedTuple):
    observation: Tensor
    mask: Tensor
    action: Tensor
    old_log_prob: Tensor
    advice: Tensor
    advantage: Tensor
    returns: Tensor
    tried: Tensor
    gains: Tensor


def loss(
    network: Network, batch: Minibatch, settings: Settings, weights: Weights
) -> tuple[Tensor, dict[str, Tensor]]:
    logits, value = network(batch.observation, batch.mask)
    log_probs = torch.where(batch.mask.bool(), logits, _ILLEGAL).log_softmax(dim=1)
    advised = batch.advice != NONE
    picked = torch.stack([batch.action, torch.where(advised, batch.advice, batch.action)], dim=1)
    log_prob, log_prob_of_advice = log_probs.gather(1, picked).unbind(dim=1)

    # The cap only keeps a once all but impossible move from overflowing.
    log_ratio = (log_prob - batch.old_log_prob).clamp(max=10)
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
    policy_loss = -torch.min(ratio * batch.advantage, clipped * batch.advantage).mean()
    value_loss = (value - batch.returns).square().mean()
    entropy = -(log_probs.softmax(dim=1) * log_probs).sum(dim=1).mean()
    imitation_loss = -(log_prob_of_advice * advised).sum() / advised.sum().clamp(min=1)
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
        "update/kl": (ratio - 1 - log_ratio).mean(),
        "update/clipped": (ratio != clipped).float().mean(),
    }
    if weights.tryouts:
        among = logits.gather(1, batch.tried.clamp(min=0))
        shares = torch.where(batch.tried != NONE, among, _ILLEGAL).softmax(dim=1)
        figures["loss/tryouts"] = -(shares * batch.gains).sum(dim=1).mean()
        total = total + weights.tryouts * figures["loss/tryouts"]
    if weights.imitation:
        figures["loss/imitation"] = imitation_loss
        figures["update/agreement"] = (batch.action == batch.advice).float().mean()
    return total, {name: figure.detach() for name, figure in figures.items()}
