"""All that training builds up, and that a checkpoint must keep for it to go on."""

import copy
from pathlib import Path

import torch
from pydantic import BaseModel

from mobzoo import MobZooError, Setup
from mobzoo.core.chance import fork
from mobzoo.core.files import write_whole
from mobzoo.core.records import Array
from mobzoo_agents import checkpoint
from mobzoo_agents.network import Network
from mobzoo_agents.pretrained import weights_named
from mobzoo_agents.trained import network_from, weights_of
from mobzoo_training.runs.curve import Point
from mobzoo_training.runs.folder import TRAINER, Plan
from mobzoo_training.tournaments.schedule import Use

_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


class Counters(BaseModel):
    samples: int = 0
    updates: int = 0
    seconds: float = 0
    network_seconds: float = 0
    warm_start_over: bool = False
    snapshots_taken: int = 0
    curve: list[Point] = []


class Learner:
    def __init__(self, setup: Setup, plan: Plan, device: torch.device) -> None:
        self._setup, self._device, settings = setup, device, plan.settings
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(fork(plan.seed, Use.TRAINING))
            self.network = Network(setup.game, settings.width, settings.context).to(device)
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), betas=(0.9, 0.99), eps=1e-6, fused=True
        )
        self.snapshots: list[Network] = []
        """A ring: the newest takes the place of the oldest, so that the others keep theirs."""
        self.counters = Counters()
        self._settings = settings

    def take_snapshot(self) -> int:
        """Returns its place in the ring."""
        slot = self.counters.snapshots_taken % self._settings.snapshots
        self.snapshots[slot : slot + 1] = [copy.deepcopy(self.network)]
        self.counters.snapshots_taken += 1
        return slot

    def start_from(self, agent: str) -> None:
        path = weights_named(agent, self._setup)
        self._load(path, *checkpoint.read(path, self._setup))

    def _load(self, path: Path, header: checkpoint.Header, arrays: dict[str, Array]) -> None:
        if (header.width, header.context) != (self.network.width, self.network.context):
            raise MobZooError(f"{path} holds a network of another size than the run's settings")
        self.network.load_state_dict(network_from(path, self._setup, header, arrays).state_dict())

    def _header(self) -> checkpoint.Header:
        return checkpoint.Header(
            setup=self._setup.to_dict(),
            other_tables=[table.players for table in self._settings.tables(self._setup)[1:]],
            layout=checkpoint.layout_hash(self._setup.game),
            width=self.network.width,
            context=self.network.context,
            temperature=self._settings.play_temperature,
            training=self.counters.model_dump(),
        )

    def save_agent(self, path: Path) -> None:
        write_whole(path, checkpoint.encode(self._header(), weights_of(self.network)))

    def save(self, folder: Path) -> None:
        """Each of the two files is whole in itself, so a kill between them harms neither."""
        arrays = weights_of(self.network)
        for index, snapshot in enumerate(self.snapshots):
            arrays |= weights_of(snapshot, f"snapshot/{index}/")
        for name, weight in self.network.named_parameters():
            for part, tensor in self.optimiser.state.get(weight, {}).items():
                arrays[f"adam/{part}/{name}"] = tensor.cpu().numpy()
        write_whole(folder / TRAINER, checkpoint.encode(self._header(), arrays))
        self.save_agent(folder / checkpoint.AGENT_FILE)

    def restore(self, folder: Path) -> None:
        path, setup = folder / TRAINER, self._setup
        header, arrays = checkpoint.read(path, setup)
        self._load(path, header, arrays)
        self.counters = Counters.model_validate(header.training)
        kept = {name.split("/")[1] for name in arrays if name.startswith("snapshot/")}
        for index in range(len(kept)):
            snapshot = network_from(path, setup, header, arrays, f"snapshot/{index}/")
            self.snapshots.append(snapshot.to(self._device))
        state = self.optimiser.state_dict()
        state["state"] = {
            index: {part: torch.tensor(arrays[f"adam/{part}/{name}"]) for part in _ADAM_STATE}
            for index, (name, _) in enumerate(self.network.named_parameters())
            if f"adam/step/{name}" in arrays
        }
        self.optimiser.load_state_dict(state)
