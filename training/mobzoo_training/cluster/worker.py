"""Data-parallel training, from a worker's side. This loads torch."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import torch
import torch.distributed
from torch import Tensor

import mobzoo
from mobzoo import MobZooError
from mobzoo_training.cluster.bundle import Bundle, Unpacked
from mobzoo_training.cluster.relay import Letter, Outbox
from mobzoo_training.cluster.training import renamed
from mobzoo_training.league import loop
from mobzoo_training.league.learner import Counters
from mobzoo_training.league.team import Team
from mobzoo_training.runs.folder import Plan


class Orders(NamedTuple):
    bundle: Bundle
    plan: Plan
    saved: dict[str, bytes]
    """The checkpoint of a run that is resumed."""


class ProcessGroup(Team):
    """The one that Ray Train has set up."""

    def __init__(self) -> None:
        self.rank, self.size = torch.distributed.get_rank(), torch.distributed.get_world_size()

    def mean(self, values: Tensor) -> Tensor:
        total = values.clone()
        torch.distributed.all_reduce(total)
        return total / self.size


def train(config: dict[str, Any]) -> None:
    import ray

    def post(letter: Letter) -> bool:
        return ray.get(config["to"].post.remote(pickle.dumps(letter)))

    try:
        _train(ray.get(config["orders"]), post)
    except MobZooError as error:
        post(Letter(mistake=str(error)))
        raise


def _train(orders: Orders, post: Callable[[Letter], bool]) -> None:
    here, team = Unpacked(orders.bundle), ProcessGroup()
    plan, folder = renamed(orders.plan, here.name), here.folder / "run"
    folder.mkdir()
    for name, data in orders.saved.items():
        (folder / name).write_bytes(data)
    outbox = Outbox(folder)

    def report(counters: Counters) -> None:
        stop = team.rank == 0 and post(Letter(counters, outbox.changes(final=False)))
        # All stop at the same update, or some would wait for the others' gradients.
        if team.mean(torch.tensor([float(stop)])).item() > 0:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):  # the loop has saved
        loop.run(folder, mobzoo.setup(**plan.setup), plan, torch.device("cpu"), report, team)
    if team.rank == 0:
        post(Letter(parts=outbox.changes(final=True)))
