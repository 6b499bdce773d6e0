"""How far a run has come."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Summary:
    """How far a run has come, over all its sittings."""

    run: Path
    """Its folder, which also names its agent."""
    spent: float
    """The share of its budget that is gone."""
    samples: int
    """Decisions learnt from. Opponents' decisions and forced ones don't count."""
    updates: int
    seconds: float
    network_seconds: float
    """The part of `seconds` in forward passes, losses, gradients and the optimiser."""

    @property
    def samples_per_second(self) -> float:
        return self.samples / self.seconds if self.seconds else 0.0

    @property
    def microseconds_outside_network(self) -> float:
        """For each sample: games, heuristic, sampling, storage, advantages, logs and saving."""
        return 1e6 * (self.seconds - self.network_seconds) / max(self.samples, 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "run": str(self.run),
            "samples_per_second": self.samples_per_second,
            "microseconds_outside_network": self.microseconds_outside_network,
        }
