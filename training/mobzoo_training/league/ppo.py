"""The trainer: masked PPO in a league, with terms for a teacher and for tryouts.

From the top: the network and its updates, then checks and checkpoints. `selfplay` plays the games,
`rollout` has their advantages, `loss` is the objective, and `runs.sitting` is the outer loop.
"""

import copy
from pathlib import Path

import numpy as np
import torch

from mobzoo import MobZooError, Setup
from mobzoo.core.batch import require_memory
from mobzoo.core.chance import fork
from mobzoo.core.files import write_whole
from mobzoo.core.records import Array
from mobzoo_agents import checkpoint
from mobzoo_agents.choices import choices_of
from mobzoo_agents.compiled import runner_for
from mobzoo_agents.network import Network
from mobzoo_agents.pretrained import NAMES as PRETRAINED
from mobzoo_agents.pretrained import weights_named
from mobzoo_agents.runner import Runner
from mobzoo_agents.trained import TrainedAgent, network_from, weights_of
from mobzoo_training.cluster.team import Team
from mobzoo_training.league.aids import gains_of
from mobzoo_training.league.loss import Minibatch, Weights, loss, weights_at
from mobzoo_training.league.optimiser import Optimiser
from mobzoo_training.league.rollout import Rollout
from mobzoo_training.league.selfplay import SelfPlay, load_agents
from mobzoo_training.league.settings import Settings, tuned_for
from mobzoo_training.runs.spec import Config, RunSpec, settings_from
from mobzoo_training.runs.trainer import Counters, Trainer
from mobzoo_training.tournaments.schedule import Use

TRAINER, BEST = "trainer.safetensors", "best.safetensors"
# Imitation or long steps would undo what a trained network has learnt.
_FROM_WEIGHTS = {"warm_start": 0.0, "imitation": 0.0, "final_imitation": 0.0, "learning_rate": 5e-4}
_ODD_STRESS = 0.2  # an unlikely move has a large gradient, and most of it is noise


class LeagueTrainer(Trainer[Settings]):
    algo, settings_type = "ppo", Settings
    files, best_file = (TRAINER, checkpoint.AGENT_FILE), BEST

    def __init__(self, spec: RunSpec, device: torch.device, team: Team) -> None:
        super().__init__(spec, device, team)
        self._setups, self._shares = zip(*self.settings.tables(self.setup), strict=True)
        require_memory(self._bytes_needed(), "these settings", "; lower rollout, games or width")
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(fork(spec.seed, Use.TRAINING))
            network = Network(self.setup.game, self.settings.width, self.settings.context)
        self.network = network.to(device)
        self.runner = self._runner_for(self.network)
        self.optimiser = Optimiser(self.network, self.settings.optimiser == "muon")
        self.snapshots: list[Runner] = []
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
        self._tables[0].gather(self.runner, 1, advised=True, trying=True)
        rollout = self._tables[0].rollout
        rows, _ = rollout.advantages(settings.discount, settings.gae_lambda)
        choices = choices_of(rollout.decisions.mask, rows)
        outputs = self.runner.forward(rollout.decisions.observation, rows, choices)
        self.runner.backward(choices, *outputs)

    def update(self) -> tuple[dict[str, float], int]:
        settings, count, spent, tables = self.settings, self.counters, self.spent, self._tables[0]
        if len(self._tables) > 1:
            tables = self._tables[self._rng.choice(len(self._tables), p=self._shares)]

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
        figures |= tables.gather(self.runner, wanted, weights.imitation > 0, weights.tryouts > 0)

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
        settings, seen = self.settings, rollout.decisions
        rows, advantages = rollout.advantages(settings.discount, settings.gae_lambda)
        odd = seen.odd[: rollout.size]
        returns = advantages * ~odd + seen.value[: rollout.size]
        unexplained = advantages[rows].var() / (returns[rows].var() + 1e-8)
        advantages = (advantages - advantages[rows].mean()) / (advantages[rows].std() + 1e-8)
        targets = (advantages, returns, seen.tried, gains_of(seen.tried, seen.chances, rows))
        stress = np.ones(rollout.size, np.float32)
        if terms := self.setup.game.terms:
            stress[seen.mask[: rollout.size, terms.accept] != 0] = settings.answer_weight
        stress[odd] = _ODD_STRESS
        columns, logged = (seen.action, seen.log_prob, seen.advice, *targets, stress), []

        for _ in range(settings.epochs):
            for part in np.array_split(self._rng.permutation(rows), steps):
                part.sort()  # memory is read faster in order
                choices = choices_of(seen.mask, part)
                arrays = [choices.legal, *(column.take(part, 0) for column in columns)]
                with self.in_network:
                    batch = Minibatch(*map(torch.from_numpy, arrays))
                    outputs = self.runner.forward(seen.observation, part, choices)
                    logits, values = (torch.from_numpy(one).requires_grad_() for one in outputs)
                    total, figures = loss(logits, values, batch, settings, weights)
                    errors = torch.autograd.grad(total, (logits, values))
                    gradients = self.runner.backward(choices, *(one.numpy() for one in errors))
                    self.team.pool(gradients)
                    norm = torch.nn.utils.get_total_norm(gradients)
                    if not norm.isfinite():
                        raise MobZooError("training diverged; try a lower learning_rate")
                    for gradient in gradients if norm > settings.max_gradient else ():
                        gradient.mul_(settings.max_gradient / norm)
                    self.optimiser.step(weights.learning_rate)
                logged.append({**figures, "update/gradient_norm": norm})
        means = {
            key: torch.stack([step[key] for step in logged]).mean().item() for key in logged[0]
        }
        return means | {"update/explained_variance": float(1 - unexplained)}

    def _take_snapshot(self) -> int:
        """Returns its place in the ring."""
        slot = self.counters.snapshots_taken % self.settings.snapshots
        self.snapshots[slot : slot + 1] = [self._runner_for(copy.deepcopy(self.network))]
        self.counters.snapshots_taken += 1
        return slot

    def agent(self, seed: int) -> TrainedAgent:
        network = copy.deepcopy(self.network)
        return TrainedAgent(self.setup, seed, network, self.settings.play_temperature)

    def _runner_for(self, network: Network) -> Runner:
        return runner_for(network, self.setup.game.actions.size)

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
            arrays |= weights_of(snapshot.network, f"snapshot/{index}/")
        for name, tensor in self.optimiser.state.items():
            arrays[name] = tensor.cpu().contiguous().numpy()
        self._write(folder / TRAINER, arrays)
        super().save(folder)

    def save_agent(self, path: Path) -> None:
        self._write(path, weights_of(self.network))

    def _write(self, path: Path, arrays: dict[str, Array]) -> None:
        header = checkpoint.Header(
            setup=self.setup.to_dict(),
            other_tables=sorted({one.players for one in self._setups} - {self.setup.players}),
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
            self.snapshots.append(self._runner_for(snapshot.to(self.device)))
        if not self.optimiser.restore(arrays):
            raise MobZooError(f"{path} is damaged: its optimiser doesn't fit its network")

    def counters_in(self, path: Path) -> Counters:
        return Counters.read(path, checkpoint.read(path, self.setup)[0].training)
