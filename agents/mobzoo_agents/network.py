"""One network for every game, shaped by the game's declared observation and actions."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mobzoo import Game
from mobzoo.core.layout import ActionKind, Block

# Keeps a number that is rarely set from being magnified without end.
_LEAST_SPREAD = 0.15
_MOST_ROWS_TO_PICK = 0.75


class Things(nn.Module):
    """Reads each like thing of a block, and scores the actions that point at it, with one set of
    weights for all of them."""

    def __init__(self, block: Block, kinds: Sequence[ActionKind], width: int, context: int) -> None:
        super().__init__()
        self.block, self.kinds = block, kinds
        self.read = _layer(block.width, width, bias=False)
        # Like things aren't always interchangeable: the first seat is the observer's own.
        self.place = nn.Parameter(torch.zeros(block.count, width))
        if kinds:
            self.ask = _layer(context, width, gain=1)
            self.think = _layer(width, width, gain=1, bias=False)
            self.score = _layer(width, sum(kind.each for kind in kinds), gain=0.01)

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
        self.gather = _layer(game.observation_size + width * len(repeated), context)
        self.think = _layer(context, context)
        self.heads = _layer(context, sum(kind.size for kind in self.plain_kinds) + 1, gain=0.01)

    def calibrate(self, observations: Tensor) -> None:
        """Centre and scale the inputs from now on, as these typical observations suggest."""
        mean, spread = observations.mean(dim=0), observations.std(dim=0, correction=0)
        for block in (things.block for things in self.blocks):
            span = slice(block.start, block.stop)
            alike = observations[:, span].reshape(-1, block.width)
            mean[span] = alike.mean(dim=0).repeat(block.count)
            spread[span] = alike.std(dim=0).repeat(block.count)
        self.scale.copy_(1 / (spread + _LEAST_SPREAD))
        self.shift.copy_(-mean / (spread + _LEAST_SPREAD))

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        observation = torch.addcmul(self.shift, observation, self.scale)
        codes = [block.encode(observation) for block in self.blocks]
        summary = torch.cat(
            [observation, *(code.sum(dim=1) / code.shape[1] for code in codes)], dim=1
        )
        context = self.think(self.gather(summary).relu_()).relu_()
        sizes = [kind.size for kind in self.plain_kinds]
        *plain, value = self.heads(context).split([*sizes, 1], dim=1)
        logits = {kind.start: part for kind, part in zip(self.plain_kinds, plain, strict=True)}
        for block, code in zip(self.blocks, codes, strict=True):
            if block.kinds:
                logits |= block.logits(code, context, mask)
        return torch.cat([logits[start] for start in sorted(logits)], dim=1), value[:, 0]


def _layer(inputs: int, outputs: int, gain: float = 2**0.5, bias: bool = True) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    if bias:
        nn.init.zeros_(layer.bias)
    return layer
