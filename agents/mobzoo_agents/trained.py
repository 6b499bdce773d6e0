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
from mobzoo_agents.choices import Choices, choices_of
from mobzoo_agents.compiled import runner_for
from mobzoo_agents.network import Network
from mobzoo_agents.runner import Runner
from mobzoo_agents.sampling import sample

_ROWS_AT_ONCE = 1024


class TrainedAgent(Agent):
    def __init__(
        self,
        setup: Setup,
        seed: int | None,
        network: Network,
        temperature: float,
        compiled: bool = True,
    ):
        """Torch rounds otherwise than compiled code, which changes a rare move."""
        super().__init__(setup, seed)
        self._network, self._temperature = network, temperature
        self._runner = (runner_for if compiled else Runner)(network, setup.game.actions.size)

    def choose(self, views: Views) -> Array:
        choices, logits = self.weigh(views)
        slots, _ = sample(logits, choices.legal, self.move_keys(views), self._temperature)
        return choices.actions_at(slots)

    def logits(self, views: Views) -> Array:
        """[views, actions]. An illegal action's means nothing."""
        choices, logits = self.weigh(views)
        table = np.zeros(views.action_mask.shape, np.float32)
        table[views.action_mask != 0] = logits[choices.legal != 0]
        return table

    def weigh(self, views: Views) -> tuple[Choices, Array]:
        """The legal moves, and their logits."""
        if views.setup.players != self.setup.players:
            raise MobZooError(
                f"this agent was trained for {self.setup.players} players, "
                f"not {views.setup.players}"
            )
        rows = np.arange(len(views))
        choices = choices_of(views.action_mask, rows)
        logits = np.empty(choices.moves.shape, np.float32)
        # Torch's threads spin while they wait for each other, which crawls on a busy machine.
        with torch_threads(1):
            for first in range(0, len(views), _ROWS_AT_ONCE):
                part = slice(first, first + _ROWS_AT_ONCE)
                some = choices.select(part)
                logits[part], _ = self._runner.predict(views.observation, rows[part], some)
        return choices, logits

    def as_module(self) -> Network:
        return self._network


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def weights_of(network: torch.nn.Module, prefix: str = "") -> dict[str, Array]:
    return {
        prefix + name: part.cpu().contiguous().numpy()
        for name, part in network.state_dict().items()
    }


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
