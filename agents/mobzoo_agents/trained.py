"""The agent that a checkpoint holds. Importing this loads torch."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch

from mobzoo import MobZooError, Setup, Views
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent
from mobzoo_agents.checkpoint import Header
from mobzoo_agents.network import Network
from mobzoo_agents.sampling import sample

_ROWS_AT_ONCE = 1024


class TrainedAgent(Agent):
    def __init__(self, setup: Setup, seed: int | None, network: Network, temperature: float):
        super().__init__(setup, seed)
        self._network, self._temperature = network, temperature

    def choose(self, views: Views) -> Array:
        keys = self.move_keys(views)
        return sample(self.logits(views), views.action_mask, keys, self._temperature)[0]

    def logits(self, views: Views) -> Array:
        if views.setup.players != self.setup.players:
            raise MobZooError(
                f"this agent was trained for {self.setup.players} players, "
                f"not {views.setup.players}"
            )
        logits = np.empty(views.action_mask.shape, np.float32)
        # Torch's threads spin while they wait for each other, which crawls on a busy machine.
        with torch_threads(1):
            for first in range(0, len(views), _ROWS_AT_ONCE):
                rows = slice(first, first + _ROWS_AT_ONCE)
                logits[rows] = predict(
                    self._network, views.observation[rows], views.action_mask[rows]
                )[0]
        return logits


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@torch.inference_mode()
def predict(network: Network, observations: Array, masks: Array) -> tuple[Array, Array]:
    """Logits and values, from and to numpy, wherever the network lives."""
    device = network.scale.device
    logits, values = network(*(torch.from_numpy(part).to(device) for part in (observations, masks)))
    return logits.cpu().numpy(), values.cpu().numpy()


def weights_of(network: Network, prefix: str = "") -> dict[str, Array]:
    return {prefix + name: part.cpu().numpy() for name, part in network.state_dict().items()}


def network_from(
    path: Path, setup: Setup, header: Header, arrays: Mapping[str, Array], prefix: str = ""
) -> Network:
    # The weights that this draws are thrown away, so it leaves the caller's generator as it was.
    with torch.random.fork_rng(devices=[]):
        network = Network(setup.game, header.width, header.context)
    try:
        network.load_state_dict(
            {name: torch.from_numpy(arrays[prefix + name]) for name in network.state_dict()}
        )
    except (KeyError, RuntimeError):
        raise MobZooError(f"{path} is damaged: its weights don't fit its network") from None
    return network
