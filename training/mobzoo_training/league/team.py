"""The workers that train one network together. By default there is one."""

import torch
from torch import Tensor


class Team:
    """A subclass sets `rank` and `size`, and overrides `mean`. Worker 0 logs, tests and saves."""

    rank, size = 0, 1

    def mean(self, values: Tensor) -> Tensor:
        """The mean over all workers, each of which calls this at the same point."""
        return values

    def pool(self, tensors: list[Tensor]) -> None:
        """Replace each tensor, in place, with its mean over the workers."""
        if self.size > 1:
            means = self.mean(torch.cat([tensor.flatten() for tensor in tensors]))
            parts = means.split([tensor.numel() for tensor in tensors])
            for tensor, part in zip(tensors, parts, strict=True):
                tensor.copy_(part.view_as(tensor))
