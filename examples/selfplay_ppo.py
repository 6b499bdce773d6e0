"""Masked self-play PPO in one file, to copy and change. Of MobZoo, training uses only `batch`.

One network plays every seat. Run it with `python examples/selfplay_ppo.py [GAME]`.
"""

import sys
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

import mobzoo

ILLEGAL = -1e9  # not minus infinity, which times a probability of zero is NaN


@dataclass(frozen=True)
class Settings:
    updates: int = 60
    games: int = 256  # played side by side
    steps: int = 64  # of each game, for each update
    epochs: int = 2
    minibatch: int = 512
    width: int = 128
    learning_rate: float = 3e-3  # it falls to zero in a straight line
    discount: float = 1.0  # for each of a seat's own decisions
    gae_lambda: float = 0.8
    clip: float = 0.2
    entropy: float = 0.01
    value_weight: float = 0.5
    max_gradient: float = 1.0
    seed: int = 0


class Policy(nn.Module):
    """Observations and masks in; logits, and the value to the seat that acts, out."""

    def __init__(self, game, width):
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(game.observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.actor, self.critic = nn.Linear(width, game.actions.size), nn.Linear(width, 1)
        for layer, gain in ((self.body[0], 3), (self.body[2], 1.4), (self.actor, 0.01)):
            nn.init.orthogonal_(layer.weight, gain)
            nn.init.zeros_(layer.bias)

    def forward(self, observation, mask):
        hidden = self.body(observation)
        return torch.where(mask != 0, self.actor(hidden), ILLEGAL), self.critic(hidden)[:, 0]


@torch.no_grad()
def play(policy, batch, step, steps):
    """Go on from `step`. Returns the last step, and a dict of tensors [steps, games, ...]."""
    rows = []
    for _ in range(steps):
        seen = {name: torch.from_numpy(getattr(step, name)) for name in ("observation", "seat")}
        mask = torch.from_numpy(step.action_mask)
        logits, value = policy(seen["observation"], mask)
        action = torch.multinomial(logits.softmax(dim=1), 1)
        log_prob = logits.log_softmax(dim=1).gather(1, action)[:, 0]
        step = batch.step(action[:, 0].numpy())  # a game that ends is dealt anew at once
        paid = {name: torch.from_numpy(getattr(step, name)) for name in ("reward", "done")}
        rows.append(dict(seen, mask=mask, action=action, log_prob=log_prob, value=value, **paid))
    return step, {name: torch.stack([row[name] for row in rows]) for name in rows[0]}


def advantages(seat, value, reward, done, discount, gae_lambda):
    """Generalised advantages, [steps, games], and which of them are known.

    Turns don't go strictly round, and any move can pay any seat. So a decision earns its seat's
    rewards until that seat decides again, and is followed by that decision, not by the next row.
    A seat's last decision in an unfinished game only lends its value to the earlier ones.
    """
    advantage, known = torch.zeros_like(value), torch.zeros_like(done)
    # For each game and seat, what comes after the step in hand.
    earned, next_value, next_advantage = torch.zeros(3, *reward.shape[1:])
    followed = torch.zeros(reward.shape[1:], dtype=torch.bool)
    for now in reversed(range(len(seat))):
        over = done[now]
        earned[over], next_value[over], next_advantage[over], followed[over] = 0, 0, 0, True
        earned += reward[now]
        actor = torch.arange(len(over)), seat[now]
        surprise = earned[actor] + discount * next_value[actor] - value[now]
        known[now] = followed[actor]
        advantage[now] = known[now] * (surprise + discount * gae_lambda * next_advantage[actor])
        earned[actor], followed[actor] = 0, True
        next_value[actor], next_advantage[actor] = value[now], advantage[now]
    return advantage, known


def learn(policy, optimiser, played, settings):
    """PPO's clipped update. Returns the last minibatch's entropy."""
    outcomes = (played[name] for name in ("seat", "value", "reward", "done"))
    advantage, known = advantages(*outcomes, settings.discount, settings.gae_lambda)
    rows = {name: column[known] for name, column in played.items()}
    advantage = advantage[known]
    rows["return"] = advantage + rows["value"]
    rows["advantage"] = (advantage - advantage.mean()) / (advantage.std() + 1e-8)

    parts = max(1, len(advantage) // settings.minibatch)
    for _ in range(settings.epochs):
        for picked in torch.randperm(len(advantage)).tensor_split(parts):
            some = {name: column[picked] for name, column in rows.items()}
            logits, value = policy(some["observation"], some["mask"])
            log_probs = logits.log_softmax(dim=1)
            ratio = (log_probs.gather(1, some["action"])[:, 0] - some["log_prob"]).exp()
            clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
            gain = torch.min(ratio * some["advantage"], clipped * some["advantage"]).mean()
            entropy = -(logits.softmax(dim=1) * log_probs).sum(dim=1).mean()
            value_loss = (value - some["return"]).square().mean()
            loss = settings.value_weight * value_loss - gain - settings.entropy * entropy
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(policy.parameters(), settings.max_gradient)
            optimiser.step()
    return entropy.item()


def train(setup, settings):
    torch.manual_seed(settings.seed)
    policy = Policy(setup.game, settings.width)
    optimiser = torch.optim.Adam(policy.parameters(), eps=1e-5, fused=True)
    batch = mobzoo.batch(setup, settings.games, seed=settings.seed)
    step = batch.reset()
    for update in range(settings.updates):
        optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - update / settings.updates)
        step, played = play(policy, batch, step, settings.steps)
        entropy = learn(policy, optimiser, played, settings)
        print(f"update {update + 1} of {settings.updates}: entropy {entropy:.2f}", file=sys.stderr)
    return policy


@torch.no_grad()
def against_random(policy, setup, games=1000, seed=2026):
    """The likeliest moves' win share from each seat, and the reach of its 95% interval."""
    # Without restarts, as the first games to end would be the short ones.
    batch = mobzoo.batch(setup, games * setup.players, seed=seed, auto_reset=False)
    step, ours = batch.reset(), np.arange(batch.games) % setup.players
    while not step.done.all():
        actions, turn = batch.random_actions(), (step.seat == ours) & ~step.done
        seen, mask = (torch.from_numpy(part[turn]) for part in (step.observation, step.action_mask))
        actions[turn] = policy(seen, mask)[0].argmax(dim=1).numpy()
        step = batch.step(actions)
    wins = step.win_share[np.arange(batch.games), ours].reshape(games, setup.players)
    return wins.mean(axis=0), 1.96 * wins.std(axis=0) / games**0.5


if __name__ == "__main__":
    torch.set_num_threads(1)
    # With reward="score", each change in a seat's lead is paid too, which is quicker to learn from.
    setup = mobzoo.setup(sys.argv[1] if sys.argv[1:] else "explosiv", reward="score")
    shares, reaches = against_random(train(setup, Settings()), setup)
    for seat, (share, reach) in enumerate(zip(shares, reaches, strict=True)):
        print(f"seat {seat} against random players: wins {share:.1%} ± {reach:.1%}")
