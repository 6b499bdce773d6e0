"""Running a network on the legal moves of some decisions, from and to numpy. This loads torch."""

import numpy as np
import torch
from torch import Tensor, nn

from mobzoo.core.records import Array
from mobzoo_agents.choices import Choices


class Runner:
    """Through torch, for any module on any device. `compiled.CompiledRunner` is the quick one."""

    def __init__(self, network: nn.Module, actions: int) -> None:
        self.network, self._actions = network, actions

    def predict(self, observations: Array, rows: Array, choices: Choices) -> tuple[Array, Array]:
        """The logits, [rows, slots], and the values of these `rows` of `observations`."""
        with torch.inference_mode():
            return self.forward(observations, rows, choices)

    def forward(self, observations: Array, rows: Array, choices: Choices) -> tuple[Array, Array]:
        """As `predict`, for a `backward` that comes before any other call."""
        device = next(self.network.parameters()).device
        masks = np.zeros((len(rows), self._actions), np.int8)
        masks[np.nonzero(choices.legal)[0], choices.moves[choices.legal != 0]] = 1
        given = observations.take(rows, 0), masks, choices.moves
        seen, mask, moves = (torch.from_numpy(part).to(device) for part in given)
        logits, values = self.network(seen, mask)
        self._outputs = logits.gather(1, moves), values
        return self._outputs[0].detach().cpu().numpy(), values.detach().cpu().numpy()

    def backward(self, choices: Choices, of_logits: Array, of_values: Array) -> list[Tensor]:
        """Set the parameters' gradients from the outputs'. Returns tensors that hold them all."""
        self.network.zero_grad()
        device = self._outputs[0].device
        given = [torch.from_numpy(part).to(device) for part in (of_logits, of_values)]
        torch.autograd.backward(self._outputs, given)
        return [one.grad for one in self.network.parameters() if one.grad is not None]
