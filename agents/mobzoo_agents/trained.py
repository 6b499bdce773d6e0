"""The agent that a checkpoint holds. Importing this loads torch."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from mobzoo import MobZooError, Setup, View, Views
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent
from mobzoo_agents.building import build
from mobzoo_agents.choices import Choices, choices_of
from mobzoo_agents.compiled import runner_for
from mobzoo_agents.design import Design
from mobzoo_agents.memory import AgentWithMemory
from mobzoo_agents.runner import RecurrentRunner, Runner
from mobzoo_agents.sampling import sample

_ROWS_AT_ONCE = 1024


class TrainedAgent(Agent):
    def __init__(
        self,
        setup: Setup,
        seed: int | None,
        network: nn.Module,
        temperature: float,
        compiled: bool = True,
    ):
        """Torch rounds otherwise than compiled code, which changes a rare move."""
        super().__init__(setup, seed)
        self._network, self._temperature = network, temperature
        self._runner = (runner_for if compiled else Runner)(network, setup.game.actions.size)

    def choose(self, views: Views) -> Array:
        return self._sampled(views, *self.weigh(views))

    def _sampled(self, views: Views, choices: Choices, logits: Array) -> Array:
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
        return self._in_parts(views, partial(self._runner.predict, views.observation))

    def _in_parts(
        self, views: Views, predict: Callable[[Array, Choices], tuple[Array, Array]]
    ) -> tuple[Choices, Array]:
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
                logits[part], _ = predict(rows[part], choices.select(part))
        return choices, logits

    def as_module(self) -> nn.Module:
        return self._network


class RecurrentAgent(AgentWithMemory, TrainedAgent):
    """Each seat's memory starts blank. As in training, a forced move leaves no trace in it."""

    def __init__(
        self, setup: Setup, seed: int | None, network: nn.Module, temperature: float, units: int
    ) -> None:
        super().__init__(setup, seed, network, temperature)
        self._stepper, self._units = RecurrentRunner(network, setup.game.actions.size), units

    def start_game(self, view: View) -> Array:
        return np.zeros(self._units, np.float32)

    def decide(self, views: Views, memories: list[Array]) -> Array:
        def predict(rows: Array, choices: Choices) -> tuple[Array, Array]:
            before = np.stack([memories[row] for row in rows])
            logits, values, after = self._stepper.step(views.observation, rows, choices, before)
            for at in np.flatnonzero(choices.counts > 1):
                memories[rows[at]][:] = after[at]
            return logits, values

        return self._sampled(views, *self._in_parts(views, predict))

    def weigh(self, views: Views) -> tuple[Choices, Array]:
        raise MobZooError("a network with a memory has no logits for a position alone")

    def as_module(self) -> nn.Module:
        raise MobZooError("it has a memory, and an exported network takes only the position")


def agent_for(
    setup: Setup,
    seed: int | None,
    network: nn.Module,
    design: Design,
    temperature: float,
    compiled: bool = True,
) -> TrainedAgent:
    if design.memory:
        return RecurrentAgent(setup, seed, network, temperature, design.memory)
    return TrainedAgent(setup, seed, network, temperature, compiled)


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def weights_of(network: nn.Module, prefix: str = "") -> dict[str, Array]:
    return {
        prefix + name: part.cpu().contiguous().numpy()
        for name, part in network.state_dict().items()
    }


def network_from(
    path: Path, setup: Setup, design: Design, arrays: Mapping[str, Array]
) -> nn.Module:
    """It imports `design.network`, which the user must have typed."""
    network = build(setup, design)
    load_weights(network, path, arrays, module=design.network)
    return network


def load_weights(
    network: nn.Module, path: Path, arrays: Mapping[str, Array], prefix: str = "", module: str = ""
) -> None:
    """`module` is the name of a user's, which may have been edited since the file was written."""
    names = [name.removeprefix(prefix) for name in arrays if name.startswith(prefix)]
    names = [name for name in names if "/" not in name] if module else list(network.state_dict())
    try:
        network.load_state_dict({name: torch.from_numpy(arrays[prefix + name]) for name in names})
    except (KeyError, RuntimeError) as error:
        if module:
            cause = str(error).splitlines()[1:2] or [str(error)]
            raise MobZooError(f"{path} doesn't fit {module}: {cause[0].strip()[:300]}") from None
        raise MobZooError(f"{path} is damaged: its weights don't fit its network") from None
