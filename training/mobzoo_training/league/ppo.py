"""The trainer: masked PPO in a league, with terms for a teacher and for tryouts.

From the top: the schedule, the loss, the network and its updates, then checks and checkpoints.
`selfplay` plays the games, `rollout` has their advantages, and `runs.sitting` is the outer loop.
"""

import copy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mobzoo import MobZooError, Setup
from mobzoo.core.batch import require_memory
from mobzoo.core.chance import fork
from mobzoo.core.files import write_whole
from mobzoo.core.records import Array
from mobzoo_agents import checkpoint
from mobzoo_agents.network import Network
from mobzoo_agents.pretrained import NAMES as PRETRAINED
from mobzoo_agents.pretrained import weights_named
from mobzoo_agents.trained import TrainedAgent, network_from, weights_of
from mobzoo_training.cluster.team import Team
from mobzoo_training.league.aids import gains_of
from mobzoo_training.league.rollout import NONE, Rollout
from mobzoo_training.league.selfplay import SelfPlay, load_agents
from mobzoo_training.league.settings import Settings, tuned_for
from mobzoo_training.runs.spec import Config, RunSpec, settings_from
from mobzoo_training.runs.trainer import Counters, Trainer
from mobzoo_training.tournaments.schedule import Use

TRAINER, BEST = "trainer.safetensors", "best.safetensors"
# Imitation or long steps would undo what a trained network has learnt.
_FROM_WEIGHTS = {"warm_start": 0.0, "imitation": 0.0, "final_imitation": 0.0, "learning_rate": 5e-4}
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


class LeagueTrainer(Trainer[Settings]):
    algo, settings_type = "ppo", Settings
    files, best_file = (TRAINER, checkpoint.AGENT_FILE), BEST

    def __init__(self, spec: RunSpec, device: torch.device, team: Team) -> None:
        super().__init__(spec, device, team)
        self._setups = self.settings.tables(self.setup)
        require_memory(self._bytes_needed(), "these settings", "; lower rollout, games or width")
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(fork(spec.seed, Use.TRAINING))
            network = Network(self.setup.game, self.settings.width, self.settings.context)
        self.network = network.to(device)
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), betas=(0.9, 0.99), eps=1e-6, fused=True
        )
        self.snapshots: list[Network] = []
        """A ring: the newest takes the place of the oldest, so that the others keep theirs."""

    def warm_up(self) -> None:
        spec, settings, network = self.spec, self.settings, self.network
        # With the updates in its seed, a resumed run doesn't play its first deals again.
        seed = [spec.seed, Use.TRAINING, self.counters.updates, self.team.rank]
        self._rng = np.random.default_rng(seed)
        self._tables = [
            SelfPlay(setup, settings, spec.agents, self.snapshots, self._rng, self.in_network)
            for setup in self._setups
        ]
        if self.counters.updates == 0 and spec.start is None:
            seen = np.concatenate([tables.observations for tables in self._tables])
            network.calibrate(torch.from_numpy(seen))
            self.team.pool([network.scale, network.shift])
        self._tables[0].gather(network, 1, advised=True, trying=True)
        self._tables[0].rollout.advantages(settings.discount, settings.gae_lambda)

    def update(self) -> tuple[dict[str, float], int]:
        settings, count, spent, tables = self.settings, self.counters, self.spent, self._tables[0]
        if len(self._tables) > 1 and self._rng.random() < settings.other_tables:
            tables = self._tables[self._rng.integers(1, len(self._tables))]

        # The schedule
        has_teacher = tables.teacher is not None
        warm_start = settings.warm_start if has_teacher else 0
        if count.warm_start_over:  # a budget raised on resuming doesn't bring it back
            warm_start = min(warm_start, spent)
        count.warm_start_over = spent >= warm_start
        weights = weights_at(spent, warm_start, has_teacher, settings)
        figures = {f"schedule/{name}": value for name, value in weights._asdict().items()}

        # Play
        wanted = settings.rollout
        if self.spec.steps:
            wanted = min(wanted, -((count.samples - self.spec.steps) // self.team.size))
        figures |= tables.gather(self.network, wanted, weights.imitation > 0, weights.tryouts > 0)

        # Learn. The steps are counted from what was wanted, so all workers take equally many.
        figures |= self._learn(tables.rollout, weights, max(1, round(wanted / settings.minibatch)))
        count.updates += 1
        if count.updates % settings.snapshot_every == 0:
            slot = self._take_snapshot()
            for each in self._tables:
                each.league.snapshot_replaced(slot)
        return figures, tables.rollout.closed

    def _learn(self, rollout: Rollout, weights: Weights, steps: int) -> dict[str, float]:
        """Learn from the rollout's closed decisions, in `steps` an epoch."""
        settings, optimiser, seen = self.settings, self.optimiser, rollout.decisions
        rows, advantages = rollout.advantages(settings.discount, settings.gae_lambda)
        returns = advantages + seen.value[: rollout.size]
        unexplained = advantages[rows].var() / (returns[rows].var() + 1e-8)
        advantages = (advantages - advantages[rows].mean()) / (advantages[rows].std() + 1e-8)
        columns = (seen.observation, seen.mask, seen.action, seen.log_prob, seen.advice)
        targets = (advantages, returns, seen.tried, gains_of(seen.tried, seen.chances, rows))
        optimiser.param_groups[0]["lr"] = weights.learning_rate
        parameters, logged = list(self.network.parameters()), []

        for _ in range(settings.epochs):
            for part in np.array_split(self._rng.permutation(rows), steps):
                arrays = [column.take(part, 0) for column in (*columns, *targets)]
                with self.in_network:
                    batch = Minibatch(*(torch.from_numpy(one).to(self.device) for one in arrays))
                    total, figures = loss(self.network, batch, settings, weights)
                    optimiser.zero_grad()
                    total.backward()
                    self.team.pool([one.grad for one in parameters if one.grad is not None])
                    norm = torch.nn.utils.clip_grad_norm_(
                        parameters, settings.max_gradient, foreach=True
                    )
                    if not norm.isfinite():
                        raise MobZooError("training diverged; try a lower learning_rate")
                    optimiser.step()
                logged.append({**figures, "update/gradient_norm": norm})
        means = {
            key: torch.stack([step[key] for step in logged]).mean().item() for key in logged[0]
        }
        return means | {"update/explained_variance": float(1 - unexplained)}

    def _take_snapshot(self) -> int:
        """Returns its place in the ring."""
        slot = self.counters.snapshots_taken % self.settings.snapshots
        self.snapshots[slot : slot + 1] = [copy.deepcopy(self.network)]
        self.counters.snapshots_taken += 1
        return slot

    def agent(self, seed: int) -> TrainedAgent:
        return TrainedAgent(self.setup, seed, self.network, self.settings.play_temperature)

    # Before a run

    @classmethod
    def settings_for(cls, setup: Setup, config: Config, start: str | None) -> Settings:
        beneath = tuned_for(setup.game)
        if start is None:
            return settings_from(config, Settings, beneath)
        header, _ = checkpoint.read(weights_named(start, setup), setup)
        size = {"width": header.width, "context": header.context}
        settings = settings_from(config, Settings, beneath | size | _FROM_WEIGHTS)
        if (settings.width, settings.context) != (header.width, header.context):
            raise MobZooError(f"{start} has width {header.width} and context {header.context}")
        return settings

    def check(self) -> None:
        super().check()
        for setup in self._setups:
            load_agents(setup, self.settings, self.spec.agents, self.spec.seed)
        copies = 3 + self.settings.snapshots  # Adam keeps two
        if 4 * copies * sum(one.numel() for one in self.network.parameters()) > checkpoint.LARGEST:
            raise MobZooError("the checkpoints would be too large; lower width or snapshots")

    def _bytes_needed(self) -> int:
        game, settings = self.setup.game, self.settings
        rows = settings.rollout + settings.games * (self.setup.players + 2)
        row = 4 * game.observation_size + game.actions.size + 16 * settings.tryouts
        units = settings.width * sum(block.count for block in game.blocks) + settings.context
        at_once = max(min(settings.minibatch, rows), settings.games)
        # Each unit is held in about six tensors of four bytes while a gradient is taken.
        return len(self._setups) * rows * row + at_once * units * 24

    # Checkpoints

    def save(self, folder: Path) -> None:
        """Each of the two files is whole in itself, so a kill between them harms neither."""
        arrays = weights_of(self.network)
        for index, snapshot in enumerate(self.snapshots):
            arrays |= weights_of(snapshot, f"snapshot/{index}/")
        for name, weight in self.network.named_parameters():
            for part, tensor in self.optimiser.state.get(weight, {}).items():
                arrays[f"adam/{part}/{name}"] = tensor.cpu().numpy()
        self._write(folder / TRAINER, arrays)
        super().save(folder)

    def save_agent(self, path: Path) -> None:
        self._write(path, weights_of(self.network))

    def _write(self, path: Path, arrays: dict[str, Array]) -> None:
        header = checkpoint.Header(
            setup=self.setup.to_dict(),
            other_tables=[setup.players for setup in self._setups[1:]],
            layout=checkpoint.layout_hash(self.setup.game),
            width=self.network.width,
            context=self.network.context,
            temperature=self.settings.play_temperature,
            training=self.counters.model_dump(),
        )
        write_whole(path, checkpoint.encode(header, arrays))

    def load(self, folder: Path) -> None:
        # With only the agent's file left this refuses, as starting afresh would write over it.
        if any((folder / name).exists() for name in self.files):
            self._restore(folder / TRAINER)
        elif (start := self.spec.start) is not None:
            start = self.spec.agents[start] if start in PRETRAINED else start
            self._read_network(weights_named(start, self.setup))
        if not self.snapshots:
            self._take_snapshot()

    def _read_network(self, path: Path) -> tuple[checkpoint.Header, dict[str, Array]]:
        header, arrays = checkpoint.read(path, self.setup)
        if (header.width, header.context) != (self.network.width, self.network.context):
            raise MobZooError(f"{path} holds a network of another size than the run's settings")
        self.network.load_state_dict(network_from(path, self.setup, header, arrays).state_dict())
        return header, arrays

    def _restore(self, path: Path) -> None:
        header, arrays = self._read_network(path)
        self.counters = Counters.read(path, header.training)
        kept = {name.split("/")[1] for name in arrays if name.startswith("snapshot/")}
        for index in range(min(len(kept), self.settings.snapshots)):
            snapshot = network_from(path, self.setup, header, arrays, f"snapshot/{index}/")
            self.snapshots.append(snapshot.to(self.device))
        state = self.optimiser.state_dict()
        for index, (name, weight) in enumerate(self.network.named_parameters()):
            shapes = {"step": (), "exp_avg": weight.shape, "exp_avg_sq": weight.shape}
            found = {
                part: arrays[key] for part in shapes if (key := f"adam/{part}/{name}") in arrays
            }
            if found and {part: found[part].shape for part in found} != shapes:
                # The fused optimiser checks no bounds.
                raise MobZooError(f"{path} is damaged: its optimiser doesn't fit its network")
            if found:
                state["state"][index] = {part: torch.tensor(found[part]).float() for part in found}
        self.optimiser.load_state_dict(state)

    def counters_in(self, path: Path) -> Counters:
        return Counters.read(path, checkpoint.read(path, self.setup)[0].training)
