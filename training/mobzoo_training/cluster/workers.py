"""Data-parallel training with Ray Train: one function on several workers, followed from here."""

import logging
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from mobzoo import MobZooError
from mobzoo.core.errors import whole_number
from mobzoo_training.cluster.bundle import Bundle, Unpacked
from mobzoo_training.cluster.connection import connected, cpus, last_line

if TYPE_CHECKING:
    from mobzoo_training.cluster.team import Team

MOST_WORKERS = 4096
# Workers wait for each other in `all_reduce`, through a test or a slow opponent's moves, and by
# default for half an hour at most. Ray Train notices a dead worker by itself. In milliseconds,
# this still fits 32 bits.
LONGEST_WAIT = 20 * 24 * 3600
_SECONDS_BETWEEN_CALLS = 0.25


@contextmanager
def room_for(address: str, workers: int | None, threads: int) -> Iterator[int]:
    """Connects, and gives the number of workers: by default, as many as the cluster holds."""
    if workers is not None:
        workers = whole_number("workers", workers, 1, MOST_WORKERS)
    with connected(address):
        import ray

        nodes = [node for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        room = sum(int(node["Resources"].get("CPU", 0)) // threads for node in nodes)
        if room < (workers or 1):
            raise MobZooError(
                f"the cluster's {cpus()} CPUs have room for {room} workers with threads = "
                f"{threads}, not {workers or 1}"
            )
        yield workers or room


def train_with_workers(
    workers: int,
    threads: int,
    bundle: Bundle,
    work: "Callable[[Unpacked, Team], None]",
    receive: Callable[[Any, bool], None],
) -> None:
    """Call `work` on each worker, and `receive` here with all that their team sends.

    `receive` is also told whether Ctrl-C has been pressed, which may make it get a message twice.
    """
    import ray
    from ray.train import RunConfig, ScalingConfig
    from ray.train.torch import TorchConfig, TorchTrainer
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    logging.getLogger("ray.train").setLevel(logging.ERROR)
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    relay: Any = ray.remote(Relay).options(num_cpus=0, scheduling_strategy=here).remote()
    each = {"CPU": float(threads)}
    with tempfile.TemporaryDirectory(prefix="mobzoo-") as storage:
        trainer = TorchTrainer(
            _on_worker,
            train_loop_config={"work": ray.put((bundle, work)), "relay": relay},
            torch_config=TorchConfig(timeout_s=LONGEST_WAIT),
            scaling_config=ScalingConfig(num_workers=workers, resources_per_worker=each),
            # No checkpoint goes through Ray Train, which would want a disk that all can reach.
            run_config=RunConfig(name="mobzoo", storage_path=storage),
        )
        try:
            _follow(_started(trainer.fit), relay, receive)
        finally:
            ray.kill(relay)  # workers that are still at it then stop


class Relay:
    """A Ray actor. It keeps a message until the driver has read it, so Ctrl-C loses none."""

    def __init__(self) -> None:
        self._messages: list[bytes] = []
        self._first, self._stopping = 0, False

    def post(self, message: bytes) -> bool:
        """Returns whether the workers should stop. Pickled messages spare it loading torch."""
        self._messages.append(message)
        return self._stopping

    def since(self, read: int, stopping: bool) -> list[bytes]:
        del self._messages[: read - self._first]
        self._first, self._stopping = read, stopping
        return self._messages


def _on_worker(config: dict[str, Any]) -> None:
    import ray
    from torch.distributed import get_rank, get_world_size

    from mobzoo_training.cluster.team import Team

    def post(message: Any) -> bool:
        return ray.get(config["relay"].post.remote(pickle.dumps(message)))

    try:
        bundle, work = ray.get(config["work"])
        work(Unpacked(bundle), Team(get_rank(), get_world_size(), post))
    except MobZooError as error:
        post(MobZooError(str(error)))
        raise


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


def _follow(fit: Future[object], relay: Any, receive: Callable[[Any, bool], None]) -> None:
    import ray

    read, mistake = 0, None
    heard = stopping = over = False
    while not over:
        try:
            ended = bool(wait([fit], _SECONDS_BETWEEN_CALLS).done)
            for message in map(pickle.loads, ray.get(relay.since.remote(read, stopping))):
                heard = True
                if isinstance(message, MobZooError):
                    mistake = mistake or message
                else:
                    receive(message, stopping)
                read += 1
            over = ended
        except KeyboardInterrupt:
            if stopping or not heard:  # asked twice, or there is nothing to save yet
                raise
            stopping = True
    if mistake is not None:
        raise mistake
    if (error := fit.exception()) is not None:
        raise ChildProcessError(f"training failed on the cluster ({last_line(error)})") from error
    if stopping:
        raise KeyboardInterrupt
