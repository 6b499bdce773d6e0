"""A sitting on a cluster. Each checkpoint of the first worker's is brought to the run's folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from mobzoo.core.files import write_whole
from mobzoo_training.cluster.bundle import Bundle, Unpacked
from mobzoo_training.cluster.team import Team
from mobzoo_training.cluster.workers import room_for, train_with_workers
from mobzoo_training.runs.charts import append
from mobzoo_training.runs.folder import LOGS
from mobzoo_training.runs.sitting import spend_budget
from mobzoo_training.runs.spec import RunSpec
from mobzoo_training.runs.trainer import Counters, Trainer


class Progress(NamedTuple):
    counters: Counters | None
    """After an update."""
    logs: dict[str, tuple[int, bytes]]
    """What each has gained, and from which byte on."""
    files: dict[str, bytes]


@contextmanager
def on_cluster(
    address: str, workers: int | None, trainer: Trainer[Any]
) -> Iterator[Callable[..., None]]:
    """Connects, and gives a stand-in for `spend_budget`."""
    bundle, threads = Bundle(trainer.setup.game), trainer.settings.threads
    agents = {name: bundle.pack(meant) for name, meant in trainer.spec.agents.items()}
    for name in trainer.own_code:
        bundle.pack(name)
    spec = trainer.spec.model_copy(update={"agents": agents})

    def spend(trainer: Trainer[Any], folder: Path, report: Callable[[], None]) -> None:
        def receive(progress: Progress, stopping: bool) -> None:
            for name, (first, data) in progress.logs.items():
                path = folder / LOGS / name  # which may have some of it already
                append(path, data[(path.stat().st_size if path.exists() else 0) - first :])
            for name, data in progress.files.items():
                write_whole(folder / name, data)
            if progress.counters is not None and not stopping:
                trainer.counters = progress.counters
                report()

        saved = {name: (folder / name).read_bytes() for name in trainer.files}
        work = partial(_work, type(trainer), spec, saved)
        train_with_workers(size, threads, bundle, work, receive)

    with room_for(address, workers, threads) as size:
        yield spend


def _work(
    kind: type[Trainer[Any]], spec: RunSpec, saved: dict[str, bytes], here: Unpacked, team: Team
) -> None:
    """On each worker, in a folder of its own."""
    (folder := here.folder / "run").mkdir()
    for name, data in saved.items():
        (folder / name).write_bytes(data)
    agents = {name: here.name(packed) for name, packed in spec.agents.items()}
    trainer = kind(spec.model_copy(update={"agents": agents}), torch.device("cpu"), team)
    trainer.load(folder)
    logged: dict[str, int] = {}

    def send(counters: Counters | None) -> None:
        """Files go only with a new checkpoint, so that the run's folder is always one's."""
        progress = Progress(counters, {}, {})
        if team.rank == 0 and (folder / trainer.files[0]).exists():
            for path in (folder / LOGS).iterdir():
                with path.open("rb") as log:
                    progress.logs[path.name] = log.seek(logged.get(path.name, 0)), log.read()
                    logged[path.name] = log.tell()
            # The checkpoint comes after the best network, whose score it records.
            tests = [path.name for path in folder.glob("*.*") if path.name not in trainer.files]
            for name in (*tests, *trainer.files):
                progress.files[name] = (folder / name).read_bytes()
                (folder / name).unlink()
        team.send(progress)

    for name in saved:  # what is in the folder from here on has yet to be sent
        (folder / name).unlink()
    with suppress(KeyboardInterrupt):  # the sitting has saved
        spend_budget(trainer, folder, lambda: send(trainer.counters))
    with suppress(KeyboardInterrupt):
        send(None)
