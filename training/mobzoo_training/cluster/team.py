"""The workers that train one network together. This loads torch."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor


class Team(NamedTuple):
    """One worker, or torch's process group. All must call the same methods in the same order."""

    rank: int = 0
    size: int = 1
    post: Callable[[Any], bool] = lambda message: False
    """Takes a message to the driver, and tells whether Ctrl-C has been pressed there."""

    def mean(self, values: Tensor) -> Tensor:
        total = values.clone()
        if self.size > 1:
            torch.distributed.all_reduce(total)
        return total / self.size

    def pool(self, tensors: list[Tensor]) -> None:
        """Replace each tensor, in place, with its mean over the workers."""
        if self.size > 1:
            means = self.mean(torch.cat([tensor.flatten() for tensor in tensors]))
            parts = means.split([tensor.numel() for tensor in tensors])
            for tensor, part in zip(tensors, parts, strict=True):
                tensor.copy_(part.view_as(tensor))

    def send(self, message: Any) -> None:
        """Post worker 0's message. All stop together, or some would wait for others' gradients."""
        if self.mean(torch.tensor([float(self.rank == 0 and self.post(message))])).item() > 0:
            raise KeyboardInterrupt
