"""One network for every game, shaped by the game's declared observation and actions."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from mobzoo import Game
from mobzoo.core.layout import ActionKind, Block

# Keeps a number that is rarely set from being magnified without end.
LEAST_SPREAD = 0.15
_MOST_ROWS_TO_PICK = 0.75
_SLOWEST_GATE = 3.0  # keeps 95% of a unit's memory at each decision


class Things(nn.Module):
    """Reads each like thing of a block, and scores the actions that point at it, with one set of
    weights for all of them."""

    def __init__(self, block: Block, kinds: Sequence[ActionKind], width: int, context: int) -> None:
        super().__init__()
        self.block, self.kinds = block, kinds
        self.read = layer(block.width, width, bias=False)
        # Like things aren't always interchangeable: the first seat is the observer's own.
        self.place = nn.Parameter(torch.zeros(block.count, width))
        if kinds:
            self.ask = layer(context, width, gain=1)
            self.think = layer(width, width, gain=1, bias=False)
            self.score = layer(width, sum(kind.each for kind in kinds), gain=0.01)

    def encode(self, observation: Tensor) -> Tensor:
        """[batch, things, width]"""
        block = self.block
        things = observation[:, block.start : block.stop].reshape(-1, block.count, block.width)
        return self.read(things).add_(self.place).relu_()

    def logits(self, codes: Tensor, context: Tensor, mask: Tensor) -> dict[int, Tensor]:
        """[batch, actions of the kind], by the kind's first action."""
        ours = torch.cat([mask[:, kind.start : kind.start + kind.size] for kind in self.kinds], 1)
        rows = None if torch.compiler.is_exporting() else ours.amax(dim=1).nonzero()[:, 0]
        # In most phases of a large game no legal action points here, and the sums can be skipped.
        if rows is None or len(rows) > _MOST_ROWS_TO_PICK * len(codes):
            scores = self._scores(codes, context)
        else:
            some = self._scores(codes.index_select(0, rows), context.index_select(0, rows))
            scores = some.new_zeros(len(codes), *some.shape[1:]).index_copy_(0, rows, some)
        parts = scores.split([kind.each for kind in self.kinds], dim=2)
        return {kind.start: part.flatten(1) for kind, part in zip(self.kinds, parts, strict=True)}

    def _scores(self, codes: Tensor, context: Tensor) -> Tensor:
        return self.score(self.think(codes).add_(self.ask(context)[:, None]).relu_())


class Network(nn.Module):
    """Observations and masks in; logits, and the value to the observing seat, out.

    A context is made from the whole observation and the mean code of each block of like things.
    An action that points at a thing is scored from that thing and the context. The other actions,
    and the value, are scored from the context alone. An illegal action's logit means nothing.
    """

    def __init__(self, game: Game, width: int, context: int) -> None:
        super().__init__()
        self.width, self.context = width, context
        self.scale = nn.Buffer(torch.ones(game.observation_size))
        self.shift = nn.Buffer(torch.zeros(game.observation_size))
        kinds = game.actions.kinds
        repeated = {block.name: block for block in game.blocks if block.count > 1}
        self.blocks = [
            Things(block, [kind for kind in kinds if kind.block == name], width, context)
            for name, block in repeated.items()
        ]
        self.things = nn.ModuleList(self.blocks)
        self.plain_kinds = [kind for kind in kinds if kind.block not in repeated]
        self.gather = layer(game.observation_size + width * len(repeated), context)
        self.think = layer(context, context)
        self.heads = layer(context, sum(kind.size for kind in self.plain_kinds) + 1, gain=0.01)

    def calibrate(self, observations: Tensor) -> None:
        """Centre and scale the inputs from now on, as these typical observations suggest."""
        mean, spread = observations.mean(dim=0), observations.std(dim=0, correction=0)
        for block in (things.block for things in self.blocks):
            span = slice(block.start, block.stop)
            alike = observations[:, span].reshape(-1, block.width)
            mean[span] = alike.mean(dim=0).repeat(block.count)
            spread[span] = alike.std(dim=0).repeat(block.count)
        self.scale.copy_(1 / (spread + LEAST_SPREAD))
        self.shift.copy_(-mean / (spread + LEAST_SPREAD))

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        gathered, codes = self._read(observation)
        return self._score(self.think(gathered).relu_(), codes, mask)

    def _read(self, observation: Tensor) -> tuple[Tensor, list[Tensor]]:
        observation = torch.addcmul(self.shift, observation, self.scale)
        codes = [block.encode(observation) for block in self.blocks]
        summary = torch.cat(
            [observation, *(code.sum(dim=1) / code.shape[1] for code in codes)], dim=1
        )
        return self.gather(summary).relu_(), codes

    def _score(self, context: Tensor, codes: list[Tensor], mask: Tensor) -> tuple[Tensor, Tensor]:
        sizes = [kind.size for kind in self.plain_kinds]
        *plain, value = self.heads(context).split([*sizes, 1], dim=1)
        logits = {kind.start: part for kind, part in zip(self.plain_kinds, plain, strict=True)}
        for block, code in zip(self.blocks, codes, strict=True):
            if block.kinds:
                logits |= block.logits(code, context, mask)
        return torch.cat([logits[start] for start in sorted(logits)], dim=1), value[:, 0]


class RecurrentNetwork(Network):
    """A GRU reads the context's first layer at each of a seat's decisions, and adds to its second.

    What it adds starts at nothing, so with a `Network`'s weights it begins by playing like that.
    """

    def __init__(self, game: Game, width: int, context: int, memory: int) -> None:
        super().__init__(game, width, context)
        self.remember = nn.GRU(context, memory)
        self.recall = layer(memory, context, gain=0, bias=False)
        # Left alone, every unit would lose half at each decision, and gradients would fade so too.
        update_gates = self.remember.get_parameter("bias_hh_l0").data[memory : 2 * memory]
        update_gates.copy_(torch.linspace(0, _SLOWEST_GATE, memory))

    def forward(  # type: ignore[override]
        self, observation: Tensor, mask: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        return self.unroll(observation, mask, memory, [len(observation)])

    def unroll(
        self, observation: Tensor, mask: Tensor, memory: Tensor, sizes: Sequence[int]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`forward` over time, with rows as in `RecurrentRunner.unroll`. Only the GRU loops."""
        gathered, codes = self._read(observation)
        packed, _ = self.remember(PackedSequence(gathered, torch.tensor(sizes)), memory[None])
        context = (self.think(gathered) + self.recall(packed.data)).relu_()
        return *self._score(context, codes, mask), packed.data


def layer(inputs: int, outputs: int, gain: float = 2**0.5, bias: bool = True) -> nn.Linear:
    linear = nn.Linear(inputs, outputs, bias)
    nn.init.normal_(linear.weight, std=gain / inputs**0.5)
    if bias:
        nn.init.zeros_(linear.bias)
    return linear
