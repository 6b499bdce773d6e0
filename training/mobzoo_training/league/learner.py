"""What a league run keeps: its networks and optimisers, the checks on them, and their files."""

import copy
from pathlib import Path
from typing import Any

import torch
from torch import nn

from mobzoo import MobZooError, Setup
from mobzoo.core.batch import require_memory
from mobzoo.core.chance import fork
from mobzoo.core.files import write_whole
from mobzoo.core.records import Array
from mobzoo_agents import checkpoint
from mobzoo_agents.building import build, require_trainable, seeded
from mobzoo_agents.compiled import runner_for
from mobzoo_agents.design import Design, require_named, split_network
from mobzoo_agents.pretrained import NAMES as PRETRAINED
from mobzoo_agents.pretrained import weights_named
from mobzoo_agents.runner import RecurrentRunner, Runner
from mobzoo_agents.trained import TrainedAgent, agent_for, load_weights, network_from, weights_of
from mobzoo_training.cluster.team import Team
from mobzoo_training.league.critic import CentralCritic, sight_size
from mobzoo_training.league.optimiser import Optimiser
from mobzoo_training.league.selfplay import load_agents
from mobzoo_training.league.settings import Settings, tuned_for
from mobzoo_training.runs.spec import Config, RunSpec, settings_from
from mobzoo_training.runs.trainer import Counters, Trainer
from mobzoo_training.tournaments.schedule import Use

TRAINER, BEST = "trainer.safetensors", "best.safetensors"
_CRITIC = "critic/"
# Imitation or long steps would undo what a trained network has learnt.
_FROM_WEIGHTS = {"warm_start": 0.0, "imitation": 0.0, "final_imitation": 0.0, "learning_rate": 5e-4}


class Learner(Trainer[Settings]):
    algo, settings_type = "ppo", Settings
    files, best_file = (TRAINER, checkpoint.AGENT_FILE), BEST

    def __init__(self, spec: RunSpec, device: torch.device, team: Team) -> None:
        super().__init__(spec, device, team)
        settings, seed = self.settings, fork(spec.seed, Use.TRAINING)
        self._setups, self._shares = zip(*settings.tables(self.setup), strict=True)
        require_memory(self._bytes_needed(), "these settings", "; lower rollout, games or width")
        self._design, muon = Design.of(settings), settings.optimiser == "muon"
        self.network = build(self.setup, self._design, seed).to(device)
        self.runner = self._runner_for(self.network)
        self.optimiser = Optimiser(self.network, muon)
        self.snapshots: list[Runner] = []
        """A ring: the newest takes the place of the oldest, so that the others keep theirs."""
        self.critic: CentralCritic | None = None
        if settings.central_critic:
            with seeded(fork(seed, 1)):
                self.critic = CentralCritic(self.setup.game, settings.context).to(device)
            self.critic_optimiser = Optimiser(self.critic, muon)

    def agent(self, seed: int) -> TrainedAgent:
        network = copy.deepcopy(self.network)
        return agent_for(self.setup, seed, network, self._design, self.settings.play_temperature)

    def _take_snapshot(self) -> int:
        """Returns its place in the ring."""
        slot = self.counters.snapshots_taken % self.settings.snapshots
        self.snapshots[slot : slot + 1] = [self._runner_for(copy.deepcopy(self.network))]
        self.counters.snapshots_taken += 1
        return slot

    def _runner_for(self, network: nn.Module) -> Runner:
        kind = RecurrentRunner if self._design.memory else runner_for
        return kind(network, self.setup.game.actions.size)

    # Before a run

    @classmethod
    def settings_for(cls, setup: Setup, config: Config, start: str | None) -> Settings:
        beneath = tuned_for(setup.game)
        if start is None:
            return _over(beneath, config)
        start, named = split_network(start)
        header, arrays = checkpoint.read(path := weights_named(start, setup), setup)
        design = Design.of(header)._replace(network=named)
        settings = _over(beneath | design._asdict() | _FROM_WEIGHTS, config)
        require_named(start, header.network, settings.network)
        if named not in ("", settings.network):
            raise MobZooError(f"start names the network {named}, and the config another")
        if (settings.width, settings.context) != (header.width, header.context):
            raise MobZooError(f"{start} has width {header.width} and context {header.context}")
        if settings.memory != header.memory and (header.memory or header.network):
            raise MobZooError(f"{start} has memory {header.memory}")
        if settings.network:  # it may have been edited since, and no folder is made yet
            network_from(path, setup, Design.of(settings), arrays)
        return settings

    def check(self) -> None:
        super().check()
        for setup in self._setups:
            load_agents(setup, self.settings, self.spec.agents, self.spec.seed)
        copies = 3 + self.settings.snapshots  # Adam keeps two
        numbers = copies * _size(self.network) + (3 * _size(self.critic) if self.critic else 0)
        if 4 * numbers > checkpoint.LARGEST:
            raise MobZooError("the checkpoints would be too large; lower width or snapshots")
        if self._design.network:
            require_trainable(self.network, self.setup, self._design)

    def _bytes_needed(self) -> int:
        game, settings = self.setup.game, self.settings
        rows = settings.rollout + settings.games * (self.setup.players + 2)
        sight = sight_size(game) if settings.central_critic else 0
        row = 4 * game.observation_size + game.actions.size + 16 * settings.tryouts
        row += 4 * settings.memory + 2 * sight
        units = settings.width * sum(block.count for block in game.blocks) + settings.context
        units += 3 * settings.memory + sight // 3
        at_once = max(min(settings.minibatch, rows), settings.games)
        # Each unit is held in about six tensors of four bytes while a gradient is taken.
        return len(self._setups) * rows * row + at_once * units * 24

    # Checkpoints

    def save(self, folder: Path) -> None:
        """Each of the two files is whole in itself, so a kill between them harms neither."""
        arrays = weights_of(self.network) | _state_of(self.optimiser)
        for index, snapshot in enumerate(self.snapshots):
            arrays |= weights_of(snapshot.network, f"snapshot/{index}/")
        if self.critic:
            arrays |= weights_of(self.critic, _CRITIC) | _state_of(self.critic_optimiser, _CRITIC)
        self._write(folder / TRAINER, arrays)
        super().save(folder)

    def save_agent(self, path: Path) -> None:
        self._write(path, weights_of(self.network))

    def _write(self, path: Path, arrays: dict[str, Array]) -> None:
        header = checkpoint.Header(
            format=checkpoint.format_for(self._design),
            setup=self.setup.to_dict(),
            other_tables=sorted({one.players for one in self._setups} - {self.setup.players}),
            layout=checkpoint.layout_hash(self.setup.game),
            temperature=self.settings.play_temperature,
            training=self.counters.model_dump(),
            **self._design._asdict(),
        )
        write_whole(path, checkpoint.encode(header, arrays))

    def load(self, folder: Path) -> None:
        # With only the agent's file left this refuses, as starting afresh would write over it.
        if any((folder / name).exists() for name in self.files):
            self._restore(folder / TRAINER)
        else:
            self._read_start()
        if not self.snapshots:
            self._take_snapshot()

    def _read_start(self) -> None:
        if (start := self.spec.start) is None:
            return
        start = self.spec.agents[start] if start in PRETRAINED else split_network(start)[0]
        path = weights_named(start, self.setup)
        header, arrays = checkpoint.read(path, self.setup)
        # The module may have been renamed, and the built-in network may gain a memory.
        design = Design.of(header)._replace(network=self._design.network)
        if self._design.memory and not (design.memory or design.network):
            design = design._replace(memory=self._design.memory)
            arrays = weights_of(self.network) | arrays
        self._read_network(path, design, arrays)

    def _read_network(self, path: Path, design: Design, arrays: dict[str, Array]) -> None:
        if design != self._design:
            raise MobZooError(f"{path} holds a network of another size or kind than the run's")
        load_weights(self.network, path, arrays, module=design.network)

    def _restore(self, path: Path) -> None:
        header, arrays = checkpoint.read(path, self.setup)
        self._read_network(path, Design.of(header), arrays)
        self.counters = Counters.read(path, header.training)
        kept = {name.split("/")[1] for name in arrays if name.startswith("snapshot/")}
        for index in range(min(len(kept), self.settings.snapshots)):
            snapshot = copy.deepcopy(self.network)
            load_weights(snapshot, path, arrays, f"snapshot/{index}/", self._design.network)
            self.snapshots.append(self._runner_for(snapshot))
        fits = self.optimiser.restore(arrays)
        if self.critic:
            load_weights(self.critic, path, arrays, _CRITIC)
            its = {key[len(_CRITIC) :]: arrays[key] for key in arrays if key.startswith(_CRITIC)}
            fits &= self.critic_optimiser.restore(its)
        if not fits:
            raise MobZooError(f"{path} is damaged: its optimiser doesn't fit its network")

    def counters_in(self, path: Path) -> Counters:
        return Counters.read(path, checkpoint.read(path, self.setup)[0].training)


def _over(beneath: dict[str, Any], config: Config) -> Settings:
    """A game's tuned drills don't bring back a teacher that the run has otherwise turned off."""
    drills = beneath.pop("drills", 0.0)
    settings = settings_from(config, Settings, beneath)
    if settings.taught and "drills" not in settings.model_fields_set:
        return settings.model_copy(update={"drills": drills})
    return settings


def _size(network: nn.Module) -> int:
    return sum(one.numel() for one in network.parameters())


def _state_of(optimiser: Optimiser, prefix: str = "") -> dict[str, Array]:
    return {prefix + name: one.cpu().contiguous().numpy() for name, one in optimiser.state.items()}
