"""A sitting on several cores of this machine. This process is worker 0, and alone writes files."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch

from mobzoo import MobZooError
from mobzoo.core.batch import cores, require_memory
from mobzoo_training.cluster import registered
from mobzoo_training.cluster.shared import Slots, shared_memory
from mobzoo_training.cluster.team import Team
from mobzoo_training.runs.sitting import spend_budget
from mobzoo_training.runs.trainer import Trainer
from mobzoo_training.tournaments.child import Child, reply

_BYTES_A_PROCESS = 300 * 10**6  # torch and Numba, before any game


@contextmanager
def on_cores(jobs: int, trainer: Trainer[Any]) -> Iterator[Callable[..., None]]:
    """Checks, and gives a stand-in for `spend_budget`."""
    require_memory(jobs * _BYTES_A_PROCESS, f"{jobs} jobs")
    own = registered.pack(trainer.setup.game, [*trainer.spec.agents.values(), *trainer.own_code])
    if (wanted := jobs * trainer.settings.threads) > cores():
        print(f"mobzoo: {jobs} jobs want {wanted} cores, and share {cores()}", file=sys.stderr)
    yield partial(_spend, jobs, own)


def _spend(
    jobs: int, own: bytes, trainer: Trainer[Any], folder: Path, report: Callable[[], None]
) -> None:
    with ExitStack() as held:
        memory, children = held.enter_context(shared_memory(jobs)), []
        inherited = [memory] if isinstance(memory, int) else []
        for _ in range(1, jobs):
            children.append(Child(_work, trainer.settings.threads, inherited))
            held.callback(children[-1].kill)
        for rank, child in enumerate(children, 1):
            child.send((own, type(trainer), trainer.spec, folder.absolute(), memory, rank, jobs))
        slots = Slots(memory, 0, jobs, partial(_chair, children))
        trainer.team = Team(0, jobs, average=slots.average)
        spend_budget(trainer, folder, report)


def _chair(children: list[Child]) -> None:
    """Worker 0's side of a meeting. A child may go on once all the others have come."""
    *others, last = children
    for child in others:
        _hear(child)
    last.send(None)
    _hear(last)
    for child in others:
        child.send(None)


def _hear(child: Child) -> None:
    try:
        error = child.receive()
    except EOFError:
        error = ChildProcessError(f"a training job died with status {child.kill()}")
    if error is not None:
        raise error


def _work(messages: Iterator[Any]) -> Iterator[Exception]:
    """In each child. It reads the checkpoint before the first meeting, while that can't change."""

    def meet() -> None:
        reply(None)
        next(messages)

    try:
        own, kind, spec, folder, memory, rank, jobs = next(messages)
        registered.unpack(own)
        team = Team(rank, jobs, average=Slots(memory, rank, jobs, meet).average)
        trainer = kind(spec, torch.device("cpu"), team)
        trainer.load(folder)
        spend_budget(trainer, folder, lambda: None)
    except MobZooError as error:
        yield MobZooError(str(error))
    except (Exception, SystemExit) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        yield ChildProcessError(f"a training job failed ({cause})")
