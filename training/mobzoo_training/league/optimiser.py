"""Adam, or Muon for the hidden layers and Adam for the rest."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from mobzoo.core.records import Array

_MOMENTUM = 0.9
_QUINTIC = 3.4445, -4.775, 2.0315  # Jordan et al. (2024), "Muon"
_ROUNDS = 5
_AS_ADAM = 0.2  # the usual size of an entry of Adam's step, so that one step size serves both
_SMALLEST_HIDDEN = 16


def orthogonalised(matrix: Tensor) -> Tensor:
    """With all singular values near 1. Torch's own Muon sums in bfloat16, which most processors
    emulate, and passes over the whole matrix in each round, where this passes over it twice."""
    if matrix.shape[0] < matrix.shape[1]:
        return orthogonalised(matrix.T).T
    gram, (a, b, c) = matrix.T @ matrix, _QUINTIC
    size = gram.norm() + 1e-14  # the norm of a momentum that has all but died away underflows
    gram /= size
    whole = None
    for left in reversed(range(_ROUNDS)):
        step = torch.addmm(gram, gram, gram, beta=b, alpha=c)
        step.diagonal().add_(a)
        whole = step if whole is None else whole @ step
        if left:
            gram = step @ gram @ step
    return matrix @ (whole / size.sqrt())


def _as_stored(tensor: Tensor) -> Tensor:
    """The compiled runner stores some matrices turned round, and fused Adam ignores strides."""
    return tensor if tensor.is_contiguous() else tensor.T


class Optimiser:
    def __init__(self, network: nn.Module, muon: bool) -> None:
        self._weights = {name: one for name, one in network.named_parameters() if one.requires_grad}
        heads = ("heads.weight", "score.weight", "place")
        self._hidden = {
            name
            for name, one in self._weights.items()
            if muon and one.dim() == 2 and min(one.shape) >= _SMALLEST_HIDDEN
            if not name.endswith(heads)
        }
        self.state: dict[str, Tensor] = {}
        """By the names that a checkpoint gives them."""
        for name, one in self._weights.items():
            if name in self._hidden:
                self.state[f"muon/momentum/{name}"] = torch.zeros_like(one)
            else:
                self.state[f"adam/step/{name}"] = one.new_zeros(())
                for part in ("exp_avg", "exp_avg_sq"):
                    self.state[f"adam/{part}/{name}"] = torch.zeros_like(one)

    def restore(self, arrays: Mapping[str, Array]) -> bool:
        """Whether they fit. A run that was saved before its first step may hold none."""
        found = {name: arrays[name] for name in self.state if name in arrays}
        if any(array.shape != self.state[name].shape for name, array in found.items()):
            return False
        for name, array in found.items():
            self.state[name].copy_(torch.tensor(array))
        return True

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        state, rest = self.state, []
        for name, one in self._weights.items():
            if one.grad is None:
                continue
            if name in self._hidden:
                momentum = state[f"muon/momentum/{name}"].lerp_(one.grad, 1 - _MOMENTUM)
                direction = orthogonalised(_as_stored(one.grad.lerp_(momentum, _MOMENTUM)))
                size = learning_rate * _AS_ADAM * max(one.shape) ** 0.5
                _as_stored(one).sub_(direction, alpha=size)
            else:
                moments = (state[f"adam/{part}/{name}"] for part in ("exp_avg", "exp_avg_sq"))
                parts = map(_as_stored, (one, one.grad, *moments))
                rest.append((*parts, state[f"adam/step/{name}"]))
        if rest:
            weights, grads, means, squares, steps = map(list, zip(*rest, strict=True))
            adam(
                weights, grads, means, squares, [], steps, fused=True, amsgrad=False, beta1=0.9,
                beta2=0.99, lr=learning_rate, weight_decay=0, eps=1e-6, maximize=False,
            )  # fmt: skip
