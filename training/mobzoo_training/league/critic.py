"""The central critic: a second network that corrects a seat's own value by the true state.

It shares no weight with the policy and gives it no input. Only the advantages and returns are made
from what it says, and only the trainer's checkpoint holds it.
"""

import numpy as np
import torch
from torch import Tensor, nn

from mobzoo import Batch, Game
from mobzoo.core.records import Array
from mobzoo_agents.network import LEAST_SPREAD, layer

_BESIDE_STATE = 3  # the seat, the number of players and the seat's own value
_ROWS_AT_ONCE = 512


def sight_size(game: Game) -> int:
    """The half floats that a rollout keeps for the critic, for each decision."""
    return game.state_size + _BESIDE_STATE


def note_sight(batch: Batch, rows: Array, seats: Array, own: Array, sight: Array) -> None:
    """Fill in `sight` for these games' decisions, which their seats value at `own`."""
    # Torch makes half floats many times faster than numpy does.
    torch.from_numpy(sight)[:, :-_BESIDE_STATE] = torch.from_numpy(batch.state()[rows])
    sight[:, -_BESIDE_STATE:] = np.stack([seats, np.full(len(rows), batch.players), own], 1)


class CentralCritic(nn.Module):
    """One layer reads every seat's observation. The codes are put in order from the acting seat."""

    def __init__(self, game: Game, context: int) -> None:
        super().__init__()
        self._seats, self._observed = game.players[-1], game.observation_size
        self._secrets = game.state_size - self._seats * self._observed
        self.scale = nn.Buffer(torch.ones(self._observed))
        self.shift = nn.Buffer(torch.zeros(self._observed))
        code = -(-context // 2)
        self.read = layer(self._observed, code)
        self.gather = layer(self._seats * (code + 1) + self._secrets + 1, context)
        self.heads = layer(context, 1, gain=0)

    def calibrate(self, observations: Tensor) -> None:
        self.scale.copy_(1 / (observations.std(dim=0, correction=0) + LEAST_SPREAD))
        self.shift.copy_(-observations.mean(dim=0) * self.scale)

    def forward(self, sight: Tensor) -> Tensor:
        """The value to the acting seat. Its own is a start, and brings in what it remembers."""
        parts = [self._seats * self._observed, self._secrets, *[1] * _BESIDE_STATE]
        seen, secrets, seat, players, own = (part.float() for part in sight.split(parts, dim=1))
        # Scaling the weights is less work than scaling so many inputs.
        weight, bias = self.read.weight * self.scale, self.read(self.shift)
        codes = nn.functional.linear(seen.unflatten(1, (self._seats, -1)), weight, bias).relu_()
        places = torch.arange(self._seats, device=sight.device)
        order = torch.where(places < players, (seat + places) % players, places).long()
        codes = codes.take_along_dim(order[:, :, None], dim=1).flatten(1)
        # The secrets go by the seats' numbers, so it must know its own.
        summary = torch.cat([codes, secrets, (places == seat).float(), own], dim=1)
        return (own + self.heads(self.gather(summary).relu_()))[:, 0]

    @torch.inference_mode()
    def values(self, sights: Array) -> Array:
        parts = torch.from_numpy(sights).split(_ROWS_AT_ONCE)
        return torch.cat([self(part.to(self.scale.device)) for part in parts]).cpu().numpy()

    def backward(self, sights: Array, returns: Array) -> tuple[Tensor, list[Tensor]]:
        """Its mean squared error, and the gradients of that, which its parameters now hold."""
        self.zero_grad()
        seen, wanted = (torch.from_numpy(one).to(self.scale.device) for one in (sights, returns))
        error = (self(seen) - wanted).square().mean()
        error.backward()
        return error.detach(), [one.grad for one in self.parameters() if one.grad is not None]
