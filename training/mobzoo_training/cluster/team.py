"""The workers that train one network together. This loads torch."""

from collections.abc import Callable
from typing import Any

import torch
import torch.distributed
from torch import Tensor


class Team:
    """A team of one. All workers must call the same methods in the same order."""

    rank, size = 0, 1

    def mean(self, values: Tensor) -> Tensor:
        """The mean over all workers."""
        return values

    def pool(self, tensors: list[Tensor]) -> None:
        """Replace each tensor, in place, with its mean over the workers."""
        if self.size > 1:
            means = self.mean(torch.cat([tensor.flatten() for tensor in tensors]))
            parts = means.split([tensor.numel() for tensor in tensors])
            for tensor, part in zip(tensors, parts, strict=True):
                tensor.copy_(part.view_as(tensor))


class RayTeam(Team):
    """The process group that Ray Train has set up."""

    def __init__(self, post: Callable[[Any], bool]) -> None:
        self.rank, self.size = torch.distributed.get_rank(), torch.distributed.get_world_size()
        self._post = post

    def mean(self, values: Tensor) -> Tensor:
        total = values.clone()
        torch.distributed.all_reduce(total)
        return total / self.size

    def send(self, message: Any) -> None:
        """Worker 0's message goes to the driver. After a Ctrl-C there, this raises it on all."""
        stop = self.rank == 0 and self._post(message)
        # All stop at the same update, or some would wait for the others' gradients.
        if self.mean(torch.tensor([float(stop)])).item() > 0:
            raise KeyboardInterrupt
