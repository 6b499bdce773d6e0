"""Laying a `Network`'s weights out for the compiled passes."""

import numba
import numpy as np
import torch
from torch import Tensor, nn

from mobzoo.core.records import Array
from mobzoo_agents.choices import Choices
from mobzoo_agents.compiled import passes
from mobzoo_agents.compiled.lanes import LANES
from mobzoo_agents.network import Network
from mobzoo_agents.runner import Runner


def runner_for(network: nn.Module, actions: int) -> Runner:
    """The quickest that can run it."""
    if (
        type(network) is Network
        and network.width % LANES == network.context % LANES == 0
        and network.scale.device.type == "cpu"
        and not numba.config.DISABLE_JIT
    ):
        return CompiledRunner(network, actions)
    return Runner(network, actions)


class CompiledRunner(Runner):
    """Gives what torch would, but for rounding. One thread at a time may use it.

    The network's parameters become views of one array, so a change to them shows here at once.
    """

    network: Network

    def __init__(self, network: Network, actions: int) -> None:
        super().__init__(network, actions)
        self._starts = _starts_of(network)
        self._weights = torch.zeros(sum(_padded(one) for one in network.parameters()))
        for parameter, view in self._views(self._weights):
            parameter.data = view.copy_(parameter.data)
        self._layout = self._plan(), self._blocks()
        self._scoring = *self._layout, self._scorers(), self._weights.numpy()
        things = sum(things.block.count for things in network.blocks)
        self._row = network.context + network.width * (2 * things + len(network.blocks))
        self._errors, self._stamps = _floats(self._row), np.empty(self._row, np.int64)
        self._list = np.empty(self._row, np.int32), _floats(self._row)
        self._make_room(1)
        self._gradient: Tensor | None = None

    def predict(self, observations: Array, rows: Array, choices: Choices) -> tuple[Array, Array]:
        return self.forward(observations, rows, choices)

    @torch.no_grad()
    def forward(self, observations: Array, rows: Array, choices: Choices) -> tuple[Array, Array]:
        network, count = self.network, len(rows)
        if count > len(self._units):
            self._make_room(count + count // 8)
        first = torch.empty(count, network.context)
        means = torch.empty(count, network.width * len(network.blocks))
        weights = self._weights.numpy(), network.scale.numpy(), network.shift.numpy()
        seen = np.ascontiguousarray(observations, np.float32), rows
        kept = self._units, *self._inputs, self._errors, first.numpy(), means.numpy()
        passes.read(*self._layout, *weights, *seen, *kept)
        # The layers in between are dense, so torch is quicker.
        first.addmm_(means, network.gather.weight.T[len(network.scale) :]).relu_()
        thoughts = network.think(first).relu_()
        self._between = first, means, thoughts
        out = np.zeros(choices.moves.shape, np.float32), np.empty(count, np.float32)
        given = choices.counts, choices.moves, self._units, thoughts.numpy()
        passes.score(*self._scoring, *given, *self._list, self._stamps, *out)
        return out

    @torch.no_grad()
    def backward(self, choices: Choices, of_logits: Array, of_values: Array) -> list[Tensor]:
        if self._gradient is None:
            self._gradient = torch.empty_like(self._weights)
            for parameter, view in self._views(self._gradient):
                parameter.grad = view
        first, means, thoughts = self._between
        think, gather, observed = self.network.think, self.network.gather, len(self.network.scale)
        given = self._gradient.zero_().numpy(), choices.counts, choices.moves, self._units
        of_thoughts, scratch = torch.empty_like(thoughts), (self._errors, *self._list, self._stamps)
        outer = of_logits, of_values, of_thoughts.numpy()
        passes.score_back(*self._scoring, *given, thoughts.numpy(), *scratch, *outer)

        torch.sum(of_thoughts, 0, out=think.bias.grad)
        torch.mm(first.T, of_thoughts, out=_grad(think.weight).T)
        of_first = (of_thoughts @ think.weight).mul_(first.sign())
        torch.mm(means.T, of_first, out=_grad(gather.weight).T[observed:])
        inner = of_first.numpy(), (of_first @ gather.weight[:, observed:]).numpy()
        kept = *self._inputs, self._errors, self._stamps
        passes.read_back(*self._scoring[:-1], *given, *kept, *inner)
        return [self._gradient]

    def _make_room(self, rows: int) -> None:
        most = (rows + 1) * len(self.network.scale) + 1  # few pages of which are ever touched
        self._units = _floats(rows, self._row)
        self._inputs = np.empty(most, np.int32), _floats(most), np.empty(rows + 1, np.int64)

    def _views(self, flat: Tensor) -> list[tuple[Tensor, Tensor]]:
        """A hidden layer's weights are stored with a row for each input, unlike torch's."""
        network = self.network
        hidden = [network.gather, network.think]
        for things in network.blocks:
            hidden += [things.read, *((things.ask, things.think) if things.kinds else ())]
        turned, views = {layer.weight for layer in hidden}, []
        for one, start in self._starts.items():
            part = flat[start : start + one.numel()]
            views.append(
                (one, part.view(one.shape[::-1]).T if one in turned else part.view_as(one))
            )
        return views

    def _plan(self) -> Array:
        network, at = self.network, self._starts
        width, context, value = network.width, network.context, network.heads.out_features - 1
        read_size = context + width * sum(things.block.count for things in network.blocks)
        plan: tuple[int, ...] = (
            len(network.scale),
            width,
            context,
            read_size,
            at[network.gather.weight],
        )
        plan += at[network.heads.weight] + value * context, at[network.heads.bias] + value
        return np.array([plan], passes.PLAN)

    def _blocks(self) -> Array:
        network, at, blocks = self.network, self._starts, []
        asked = int(self._plan()["read_size"][0])
        for things in network.blocks:
            block, scoring = things.block, [0, 0, 0]
            if things.kinds:
                scoring = [at[things.ask.weight], at[things.ask.bias], at[things.think.weight]]
            shape = block.start, block.count, block.width
            units = at[things.place], asked, asked + network.width
            blocks.append((*shape, at[things.read.weight], *scoring, *units))
            asked += network.width * (1 + block.count)
        return np.array(blocks, passes.BLOCK)

    def _scorers(self) -> Array:
        network, at, actions = self.network, self._starts, {}
        scorers = [(passes.PLAIN, network.plain_kinds, network.heads)]
        scorers += [
            (index, list(things.kinds), things.score)
            for index, things in enumerate(network.blocks)
            if things.kinds
        ]
        for block, kinds, layer in scorers:
            first = 0
            for kind in kinds:
                each = kind.size if block == passes.PLAIN else kind.each
                for action in range(kind.size):
                    thing, output = action // each, first + action % each
                    row = at[layer.weight] + output * layer.in_features
                    actions[kind.start + action] = block, thing, row, at[layer.bias] + output
                first += each
        return np.array([actions[action] for action in sorted(actions)], passes.ACTION)


def _starts_of(network: Network) -> dict[Tensor, int]:
    first = [network.gather.bias, *(things.place for things in network.blocks)]
    starts: dict[Tensor, int] = {}
    start = 0
    for parameter in dict.fromkeys([*first, *network.parameters()]):
        starts[parameter], start = start, start + _padded(parameter)
    return starts


def _grad(parameter: Tensor) -> Tensor:
    assert parameter.grad is not None
    return parameter.grad


def _padded(parameter: Tensor) -> int:
    return -(-parameter.numel() // LANES) * LANES


def _floats(*shape: int) -> Array:
    """Torch starts its arrays on a cache line, and numpy doesn't."""
    return torch.empty(shape, dtype=torch.float32).numpy()
