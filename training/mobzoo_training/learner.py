"""All that training builds up, and that a checkpoint must keep for it to go on."""

import copy
from collections import deque
from pathlib import Path

import torch
from pydantic import BaseModel

from mobzoo import MobZooError, Setup
from mobzoo.core.chance import fork
from mobzoo_agents import checkpoint
from mobzoo_agents.network import Network
from mobzoo_agents.trained import network_from, weights_of
from mobzoo_training.folders import write_atomically
from mobzoo_training.runs import TRAINER, Plan
from mobzoo_training.schedule import Use

_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


class Counters(BaseModel):
    samples: int = 0
    updates: int = 0
    seconds: float = 0
    network_seconds: float = 0
    warm_start_over: bool = False


class Learner:
    def __init__(self, setup: Setup, plan: Plan, device: torch.device) -> None:
        self._setup, self._device, settings = setup, device, plan.settings
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(fork(plan.seed, Use.TRAINING))
            self.network = Network(setup.game, settings.width, settings.context).to(device)
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), betas=(0.9, 0.99), eps=1e-6, fused=True
        )
        self.snapshots: deque[Network] = deque(maxlen=settings.snapshots)
        self.counters = Counters()
        self._temperature = settings.play_temperature

    def take_snapshot(self) -> None:
        self.snapshots.append(copy.deepcopy(self.network))

    def save(self, folder: Path) -> None:
        """Each of the two files is whole in itself, so a kill between them harms neither."""
        header = checkpoint.Header(
            setup=self._setup.to_dict(),
            layout=checkpoint.layout_hash(self._setup.game),
            width=self.network.width,
            context=self.network.context,
            temperature=self._temperature,
            training=self.counters.model_dump(),
        )
        arrays = weights_of(self.network)
        agent = checkpoint.encode(header, arrays)
        for index, snapshot in enumerate(self.snapshots):
            arrays |= weights_of(snapshot, f"snapshot/{index}/")
        for name, weight in self.network.named_parameters():
            for part, tensor in self.optimiser.state.get(weight, {}).items():
                arrays[f"adam/{part}/{name}"] = tensor.cpu().numpy()
        write_atomically(folder / TRAINER, checkpoint.encode(header, arrays))
        write_atomically(folder / checkpoint.AGENT_FILE, agent)

    def restore(self, folder: Path) -> None:
        path, setup = folder / TRAINER, self._setup
        header, arrays = checkpoint.read(path, setup)
        if (header.width, header.context) != (self.network.width, self.network.context):
            raise MobZooError(f"{path} holds a network of another size than the run's settings")
        self.counters = Counters.model_validate(header.training)
        self.network.load_state_dict(network_from(path, setup, header, arrays).state_dict())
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
