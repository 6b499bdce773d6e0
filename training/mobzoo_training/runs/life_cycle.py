"""A run from start to end, whatever its algorithm: check, create or resume, train, sum up."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import torch

from mobzoo import MobZooError
from mobzoo.core.files import locked_folder, read_json, write_json
from mobzoo_training.cluster.team import Team
from mobzoo_training.runs.folder import CURVE, SUMMARY, new_folder, set_aside
from mobzoo_training.runs.jobs import on_cores
from mobzoo_training.runs.remote import on_cluster
from mobzoo_training.runs.request import Request
from mobzoo_training.runs.sitting import spend_budget
from mobzoo_training.runs.spec import FORMAT, RunSpec, Summary
from mobzoo_training.runs.trainer import Trainer


def carry_out(
    request: Request, kind: type[Trainer[Any]], device: str, progress: Callable[[Summary], None]
) -> Summary:
    stored = None if (resume := request.resume) is None else RunSpec.read(resume)
    spec = request.new_spec(kind) if stored is None else request.resumed_spec(kind, stored)
    trainer = kind(spec, _usable_device(device), Team())
    trainer.check()

    with ExitStack() as held:
        spend = spend_budget
        if request.ray is not None:
            spend = held.enter_context(on_cluster(request.ray, request.workers, trainer))
        elif request.jobs > 1:
            spend = held.enter_context(on_cores(request.jobs, trainer))
        if resume is None:
            folder = held.enter_context(new_folder(request.out, trainer.setup.game.name))
            spec.write(folder)  # from here on, it can be resumed
        else:
            held.enter_context(locked_folder(folder := resume, "training"))
        trainer.load(folder)
        try:
            if stored is not None:
                _keep_others_files(trainer, folder)
                if (spec.minutes, spec.steps) != (stored.minutes, stored.steps):
                    spec.write(folder)
            if not all((folder / name).exists() for name in trainer.files):
                trainer.save(folder)
            progress(_summary(trainer, folder))
            if trainer.spent < 1:
                spend(trainer, folder, lambda: progress(_summary(trainer, folder)))
            _write_summary(trainer, folder)
        except ChildProcessError as error:
            advice = f"--resume goes on from the last checkpoint in {folder}"
            raise ChildProcessError(f"{error}; {advice}") from error
        except MobZooError as error:
            if not str(error).startswith("can't write"):
                raise
            raise MobZooError(f"{error}; mend that, and go on with --resume {folder}") from None
    return _summary(trainer, folder)


def _usable_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError):
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        choices = "cpu" if accelerator is None else f"cpu, {accelerator.type}"
        raise MobZooError(
            f"torch can't use the device {name!r}; the choices are: {choices}"
        ) from None
    return device


def _keep_others_files(trainer: Trainer[Any], folder: Path) -> None:
    """An agent's file is the run's own if the counters in it, seconds and tests, are the run's."""

    def is_ours(name: str) -> bool:
        try:
            theirs, ours = trainer.counters_in(folder / name), trainer.counters
        except MobZooError:
            return False
        if name != trainer.best_file:
            return theirs == ours
        shared = min(len(theirs.curve), len(ours.curve))  # the run may have died just after a test
        return shared > 0 and theirs.curve[:shared] == ours.curve[:shared]

    for name in (*trainer.files[1:], trainer.best_file):
        if not is_ours(name):
            set_aside(folder / name)
    if not trainer.counters.curve:
        set_aside(folder / CURVE)


def _summary(trainer: Trainer[Any], folder: Path) -> Summary:
    count = trainer.counters
    times = count.seconds, count.network_seconds
    return Summary(folder, trainer.spent, count.samples, count.updates, *times)


def _write_summary(trainer: Trainer[Any], folder: Path) -> None:
    """Keys that a user has added are kept."""
    before = None
    with suppress(MobZooError):
        before = read_json(folder / SUMMARY, "summary")
    if not isinstance(before, dict) or "network_seconds" not in before:
        set_aside(folder / SUMMARY)
        before = {}
    ours = {"format": FORMAT, **_summary(trainer, folder).to_dict(), "setup": trainer.spec.setup}
    write_json(folder / SUMMARY, before | ours)
