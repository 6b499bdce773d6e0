"""Data-parallel training with Ray Train, from the driver's side."""

import logging
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mobzoo import MobZooError, Setup
from mobzoo.core.errors import whole_number
from mobzoo_agents.checkpoint import AGENT_FILE
from mobzoo_training.cluster.bundle import Bundle
from mobzoo_training.cluster.connection import connected, cpus, last_line
from mobzoo_training.cluster.relay import Mailbox, deliver
from mobzoo_training.runs import folder as runs
from mobzoo_training.runs.folder import Plan

if TYPE_CHECKING:
    from mobzoo_training.league.learner import Counters

MOST_WORKERS = 4096
_SECONDS_BETWEEN_CALLS = 0.25


@contextmanager
def ready_to_train(address: str, workers: int | None, plan: Plan, device: str) -> Iterator[int]:
    """Connects, and gives the number of workers: by default, as many as the cluster holds."""
    if workers is not None:
        workers = whole_number("workers", workers, 1, MOST_WORKERS)
    if device != "cpu":
        raise MobZooError(f"a cluster trains on its CPUs, not on {device}")
    with connected(address):
        import ray

        threads = plan.settings.threads
        nodes = [node for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        room = sum(int(node["Resources"].get("CPU", 0)) // threads for node in nodes)
        if room < (workers or 1):
            raise MobZooError(
                f"the cluster's {cpus()} CPUs have room for {room} workers with threads = "
                f"{threads}, not {workers or 1}"
            )
        yield workers or room


def train_on_cluster(
    address: str,
    workers: int | None,
    folder: Path,
    setup: Setup,
    plan: Plan,
    device: str,
    report: "Callable[[Counters], None]",
) -> "Counters":
    """As `loop.run`. Each checkpoint that the first worker makes is brought into `folder`."""
    from mobzoo_training.cluster.worker import Orders, train

    saved = {
        name: (folder / name).read_bytes()
        for name in (runs.TRAINER, AGENT_FILE)
        if (folder / name).exists()
    }
    bundle = Bundle(setup.game)
    packed = renamed(plan, bundle.pack, start=not saved)  # a resumed run's start may be gone
    with (
        ready_to_train(address, workers, plan, device) as size,
        tempfile.TemporaryDirectory(prefix="mobzoo-") as storage,
    ):
        import ray
        from ray.train import RunConfig, ScalingConfig
        from ray.train.torch import TorchTrainer
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        logging.getLogger("ray.train").setLevel(logging.ERROR)
        runs.write_plan(folder, plan)
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        mailbox: Any = ray.remote(Mailbox).options(num_cpus=0, scheduling_strategy=here).remote()
        threads = plan.settings.threads
        trainer = TorchTrainer(
            train,
            train_loop_config={"orders": ray.put(Orders(bundle, packed, saved)), "to": mailbox},
            scaling_config=ScalingConfig(num_workers=size, resources_per_worker={"CPU": threads}),
            # No checkpoint goes through Ray Train, which would want a disk that all can reach.
            run_config=RunConfig(name="mobzoo", storage_path=storage),
        )
        try:
            return _follow(_started(trainer.fit), mailbox, folder, report)
        finally:
            ray.kill(mailbox)  # workers that are still at it then stop


def renamed(plan: Plan, rename: Callable[[str], str], start: bool = True) -> Plan:
    """The plan, with each agent that it names under another name."""
    settings = plan.settings
    names = {
        "teacher": rename(settings.teacher),
        "yardstick": rename(settings.yardstick),
        "opponents": [rename(name) for name in settings.opponents],
    }
    first = rename(plan.start) if start and plan.start is not None else plan.start
    return plan.model_copy(update={"settings": settings.model_copy(update=names), "start": first})


def _started(work: Callable[[], object]) -> Future[object]:
    """In the main thread, Ray Train would take Ctrl-C over and stop without saving."""
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def _follow(
    fit: Future[object], mailbox: Any, folder: Path, report: "Callable[[Counters], None]"
) -> "Counters":
    import ray

    read, stopping, over = 0, False, False
    counters = mistake = None
    while not over:
        try:
            ended = bool(wait([fit], _SECONDS_BETWEEN_CALLS).done)
            for letter in map(pickle.loads, ray.get(mailbox.since.remote(read, stopping))):
                deliver(letter.parts, folder)
                read, mistake = read + 1, mistake or letter.mistake
                counters = letter.counters or counters
                if letter.counters is not None and not stopping:
                    report(letter.counters)
            over = ended
        except KeyboardInterrupt:
            if stopping or counters is None:  # asked twice, or there is nothing to save yet
                raise
            stopping = True
    if mistake is not None:
        raise MobZooError(mistake)
    if (error := fit.exception()) is not None:
        raise ChildProcessError(
            f"training failed on the cluster ({last_line(error)}); --resume goes on from the last "
            f"checkpoint in {folder}"
        ) from error
    if stopping:
        raise KeyboardInterrupt
    assert counters is not None
    return counters
