"""Modules as a user would write them. A sample in tests/samples needs `Small` to stay as it is."""

import torch
from torch import nn

from mobzoo_agents.network import Network


class Small(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.layer = nn.Linear(game.observation_size, 2)
        self.heads = nn.Linear(2, game.actions.size + 1)

    def forward(self, observation, mask):
        return self.outputs(self.layer(observation).tanh(), mask)

    def outputs(self, hidden, mask):
        out = self.heads(hidden)
        return out[:, 1:].masked_fill(mask == 0, -torch.inf), out[:, 0]


class Noisy(Small):
    """With all that makes a module awkward: lots, running means, a lazy and an idle layer."""

    def __init__(self, game, context):
        super().__init__(game)
        layers = nn.LazyLinear(context), nn.BatchNorm1d(context), nn.Dropout(), nn.ReLU()
        self.layer, self.idle = nn.Sequential(*layers), nn.Linear(1, 1)
        self.heads = nn.Linear(context, game.actions.size + 1)


class Recurrent(Small):
    def __init__(self, game, memory):
        super().__init__(game)
        self.layer = nn.GRUCell(game.observation_size, memory)
        self.heads = nn.Linear(memory, game.actions.size + 1)

    def forward(self, observation, mask, memory):
        memory = self.layer(observation, memory)
        return *self.outputs(memory, mask), memory


class Normed(Network):
    def __init__(self, game, width, context):
        super().__init__(game, width, context)
        self.think = nn.Sequential(self.think, nn.LayerNorm(context))


class Grown(Small):
    def __init__(self, game):
        super().__init__(game)
        self.more = nn.Linear(1, 1)


class NoValues(Small):
    def forward(self, observation, mask):
        return super().forward(observation, mask)[0]


class Doubles(Small):
    def forward(self, observation, mask):
        return [part.double() for part in super().forward(observation, mask)]


class InPlace(Small):
    def forward(self, observation, mask):
        return self.outputs(self.layer(observation).tanh().add_(1), mask)


class Infinite(Small):
    def __init__(self, game):
        super().__init__(game)
        self.bound = nn.Buffer(torch.tensor(torch.inf))


class WrongSize(Small):
    def forward(self, observation, mask):
        return super().forward(observation[:, 1:], mask)
