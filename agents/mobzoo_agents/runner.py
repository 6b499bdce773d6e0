"""Running a network on the legal moves of some decisions, from and to numpy. This loads torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from mobzoo.core.records import Array
from mobzoo_agents.choices import Choices
from mobzoo_agents.network import RecurrentNetwork


class Runner:
    """Through torch, for any module on any device. `compiled.CompiledRunner` is the quick one.

    A module plays in torch's evaluation mode, and learns in its training mode.
    """

    def __init__(self, network: nn.Module, actions: int) -> None:
        self.network, self._actions = network, actions
        self._outputs: tuple[Tensor, ...] = ()

    def predict(self, observations: Array, rows: Array, choices: Choices) -> tuple[Array, Array]:
        """The logits, [rows, slots], and the values of these `rows` of `observations`."""
        with torch.inference_mode():
            outputs = self._call(False, *self._inputs_of(observations, rows, choices))
            return self._keep(choices, *outputs)

    def forward(self, observations: Array, rows: Array, choices: Choices) -> tuple[Array, Array]:
        """As `predict`, for a `backward` that comes before any other call."""
        return self._keep(choices, *self._call(True, *self._inputs_of(observations, rows, choices)))

    def backward(self, choices: Choices, of_logits: Array, of_values: Array) -> list[Tensor]:
        """Set the parameters' gradients from the outputs'. Returns tensors that hold them all."""
        self.network.zero_grad()
        pairs = zip(self._outputs, (of_logits, of_values), strict=True)
        learnt = [(out, self._tensor(errors)) for out, errors in pairs if out.requires_grad]
        outputs, of_outputs = zip(*learnt, strict=True)
        torch.autograd.backward(outputs, of_outputs)
        self._outputs = ()
        gradients = []
        for one in self.network.parameters():
            if one.requires_grad:
                # Workers pool all gradients, though some of a module may have sat idle in one.
                one.grad = torch.zeros_like(one) if one.grad is None else one.grad
                gradients.append(one.grad)
        return gradients

    def _inputs_of(self, observations: Array, rows: Array, choices: Choices) -> list[Tensor]:
        masks = np.zeros((len(rows), self._actions), np.int8)
        masks[np.nonzero(choices.legal)[0], choices.moves[choices.legal != 0]] = 1
        return [self._tensor(observations.take(rows, 0)), self._tensor(masks)]

    def _call(self, learning: bool, *inputs: Tensor) -> Sequence[Tensor]:
        self._set_mode(learning and len(inputs[0]) > 1)  # batch norm refuses to learn from one row
        return self.network(*inputs)

    def _set_mode(self, learning: bool) -> None:
        if self.network.training != learning:
            self.network.train(learning)

    def _keep(self, choices: Choices, *outputs: Tensor) -> tuple[Array, Array]:
        logits, values = outputs[0].gather(1, self._tensor(choices.moves)), outputs[1]
        self._outputs = logits, values
        return logits.detach().cpu().numpy(), values.detach().cpu().numpy()

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(next(self.network.parameters()).device)


class RecurrentRunner(Runner):
    """For a module that also takes a memory, [rows, units], and also returns the next."""

    def step(
        self, observations: Array, rows: Array, choices: Choices, memories: Array
    ) -> tuple[Array, Array, Array]:
        """As `predict`, with the memories after these decisions."""
        with torch.inference_mode():
            given = *self._inputs_of(observations, rows, choices), self._tensor(memories)
            *outputs, after = self._call(False, *given)
            return *self._keep(choices, *outputs), after.cpu().numpy()

    def unroll(
        self, observations: Array, rows: Array, choices: Choices, memories: Array, sizes: list[int]
    ) -> tuple[Array, Array]:
        """As `forward`, through stretches of one seat's decisions, each from its memory.

        `rows` has every stretch's first decision, then every second one, and so on, with the
        longest stretch first each time. `sizes` says how many stretches get so far.
        """
        seen, mask = self._inputs_of(observations, rows, choices)
        memory = self._tensor(memories)
        if type(self.network) is RecurrentNetwork:
            self._set_mode(True)
            return self._keep(choices, *self.network.unroll(seen, mask, memory, sizes))
        steps = []
        for size, *given in zip(sizes, seen.split(sizes), mask.split(sizes), strict=True):
            *outputs, memory = self._call(True, *given, memory[:size])
            steps.append(outputs)
        return self._keep(choices, *(torch.cat(parts) for parts in zip(*steps, strict=True)))
