"""The workers that train one network together. This loads torch."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor


def _average_over_process_group(flat: Tensor) -> None:
    torch.distributed.all_reduce(flat)
    flat.div_(torch.distributed.get_world_size())


class Team(NamedTuple):
    """One worker, or several. All must call the same methods in the same order."""

    rank: int = 0
    size: int = 1
    post: Callable[[Any], bool] = lambda message: False
    """Takes a message to the driver, and tells whether Ctrl-C has been pressed there."""
    average: Callable[[Tensor], None] = _average_over_process_group
    """Replaces a flat tensor with its mean over the workers, the same to the bit in each."""

    def mean(self, values: Tensor) -> Tensor:
        means = values.clone()
        self.pool([means])
        return means

    def pool(self, tensors: list[Tensor]) -> None:
        """Replace each tensor, in place, with its mean over the workers. One alone is quickest."""
        if self.size == 1:
            return
        if len(tensors) == 1 and tensors[0].is_contiguous():
            self.average(tensors[0].detach().view(-1))
            return
        self.average(means := torch.cat([tensor.flatten() for tensor in tensors]))
        parts = means.split([tensor.numel() for tensor in tensors])
        for tensor, part in zip(tensors, parts, strict=True):
            tensor.copy_(part.view_as(tensor))

    def wait(self) -> None:
        """Until all have come this far."""
        self.pool([torch.zeros(1)])

    def send(self, message: Any) -> None:
        """Post worker 0's message. All stop together, or some would wait for others' gradients."""
        if self.mean(torch.tensor([float(self.rank == 0 and self.post(message))])).item() > 0:
            raise KeyboardInterrupt
