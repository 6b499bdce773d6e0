"""A contest's batches as Ray tasks. Ray plays a batch again if its worker dies."""

import dataclasses
import pickle
import sys
import uuid
from collections.abc import Generator
from typing import Any

from mobzoo import MobZooError
from mobzoo_training.cluster.bundle import Bundle, Unpacked
from mobzoo_training.cluster.connection import connected, cpus, last_line
from mobzoo_training.tournaments.contest import Contest
from mobzoo_training.tournaments.matches import Played, Referee

RETRIES = 3
_TASKS_A_CPU = 2
_LEAD = 32  # times as many may be played past a late batch, and wait in memory for it

_unpacked: dict[str, tuple[Referee, Unpacked]] = {}


def play_on_cluster(address: str, contest: Contest, starts: range) -> Generator[Played, None, None]:
    """Each batch's result once, in any order."""
    bundle = Bundle(contest.setup.game)
    entrants = tuple(bundle.pack(str(entrant)) for entrant in contest.entrants)
    # Pickled apart, as a contest can be read only once the bundle has brought its game.
    packed = bundle, pickle.dumps(dataclasses.replace(contest, entrants=entrants))
    with connected(address):
        import ray

        task = ray.remote(num_cpus=1, max_retries=RETRIES)(_play)
        # Inside a list, it isn't fetched for every task.
        key, stored = uuid.uuid4().hex, [ray.put(packed)]
        running: dict[Any, int] = {}
        sent = 0
        if not cpus():
            print("mobzoo: waiting for the cluster to gain a CPU", file=sys.stderr)
        try:
            while running or sent < len(starts):
                room = _TASKS_A_CPU * max(cpus(), 1)
                last = min(len(starts), min(running.values(), default=sent) + _LEAD * room)
                while sent < last and len(running) < room:
                    running[task.remote(key, stored, contest.batch_at(starts[sent]))] = sent
                    sent += 1
                ray.wait(list(running), timeout=5)  # and then see whether the cluster has grown
                for done in ray.wait(list(running), num_returns=len(running), timeout=0)[0]:
                    yield _result(done, starts[running.pop(done)] * contest.setup.players)
        finally:
            for unfinished in running:
                ray.cancel(unfinished, force=True)


def _result(task: Any, first_game: int) -> Played:
    import ray

    try:
        result = ray.get(task)
    except ray.exceptions.RayError as error:
        raise ChildProcessError(
            f"the cluster couldn't play from game {first_game:,}: {last_line(error)}"
        ) from error
    if isinstance(result, MobZooError):
        raise result
    return result


def _play(key: str, stored: list[Any], tables: range) -> Played | MobZooError:
    import ray

    try:
        if key not in _unpacked:
            bundle, pickled = ray.get(stored[0])
            while _unpacked:
                _unpacked.popitem()[1][0].close()
            here = Unpacked(bundle)
            contest = pickle.loads(pickled)
            entrants = tuple(here.name(entrant) for entrant in contest.entrants)
            _unpacked[key] = Referee(dataclasses.replace(contest, entrants=entrants), 1), here
        return _unpacked[key][0].play(tables)
    except MobZooError as error:
        return MobZooError(str(error))
