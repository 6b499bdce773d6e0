"""Spreading a contest's work over processes or a cluster, and putting the results back in order."""

import threading
import traceback
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any

from mobzoo import MobZooError
from mobzoo.core.batch import cores
from mobzoo.core.errors import whole_number
from mobzoo_training.tournaments.child import Child
from mobzoo_training.tournaments.contest import Contest
from mobzoo_training.tournaments.matches import Played, Referee
from mobzoo_training.tournaments.on_ray import play_on_cluster

MOST_JOBS = 1024
HEAD_START = 1.0
"""Seconds before other processes are started. A short contest is over sooner without them."""
_BACKLOG = 4  # finished batches for each worker that may wait to be written


def check_workers(contest: Contest, jobs: int | None, ray: str | None) -> None:
    if jobs is not None:
        whole_number("jobs", jobs, 1, MOST_JOBS)
    if ray is not None and jobs is not None:
        raise MobZooError("jobs limits this machine's cores, and can't be given with ray")
    if ray is not None and (stuck := contest.homebound()):
        raise MobZooError(
            f"a cluster can't load the agent {stuck[0]}; name it as py:MODULE:ATTRIBUTE"
        )


def play_all(
    contest: Contest, jobs: int | None = None, ray: str | None = None, first: int = 0
) -> Generator[Played, None, None]:
    """The contest's tables from `first` on, in order."""
    check_workers(contest, jobs, ray)
    starts = contest.starts(first)
    if not starts:
        return
    if ray is None:
        source = _play_here(contest, starts, jobs)
    else:
        source = play_on_cluster(ray, contest, starts)
    early: dict[int, Played] = {}
    with closing(source):
        for played in source:
            early[int(played.table[0])] = played
            while first in early:
                ready = early.pop(first)
                first += len(ready.table)
                yield ready
    if first != contest.tables:
        raise RuntimeError(f"table {first} was never played")


def _play_here(contest: Contest, starts: range, jobs: int | None) -> Generator[Played, None, None]:
    """This process plays too, whenever it has no results to pass on."""
    jobs = jobs or cores()
    processes = 1 if contest.homebound() else min(jobs, len(starts))
    threads = jobs // processes
    with closing(Referee(contest, threads)) as referee:
        if processes > 1:
            referee.warm_up()
        with closing(_Crew(contest, map(contest.batch_at, starts), processes - 1, threads)) as crew:
            for _ in range(len(starts)):
                played = crew.result(wait=False)
                if played is None:
                    tables = crew.take()
                    played = crew.result(wait=True) if tables is None else referee.play(tables)
                assert played is not None
                yield played


class _Crew:
    """Worker processes, each minded by a thread, that take batches from a common pile."""

    def __init__(self, contest: Contest, pile: Iterator[range], workers: int, threads: int) -> None:
        self._contest, self._pile, self._threads = contest, pile, threads
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._room = threading.Semaphore(_BACKLOG * workers)
        self._results: SimpleQueue[Played | Exception] = SimpleQueue()
        self._children: list[Child] = []
        self._minders = [threading.Thread(target=self._mind, daemon=True) for _ in range(workers)]
        for minder in self._minders:
            minder.start()

    def take(self) -> range | None:
        with self._lock:
            return None if self._closed.is_set() else next(self._pile, None)

    def result(self, wait: bool) -> Played | None:
        try:
            result = self._results.get(wait)
        except Empty:
            return None
        self._room.release()
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        for child in self._children:
            child.kill()
        for _ in self._minders:
            self._room.release()
        for minder in self._minders:
            minder.join()

    def _mind(self) -> None:
        # A worker that can't start, or lacks a game that was registered here, is done without.
        with suppress(OSError, EOFError):
            self._closed.wait(HEAD_START)
            with self._lock:
                if self._closed.is_set():
                    return
                self._children.append(child := Child(_serve_tables, self._threads))
            child.send((self._contest, self._threads))
            child.receive()
            while self._room.acquire() and (tables := self.take()) is not None:
                self._results.put(self._played_by(child, tables))

    def _played_by(self, child: Child, tables: range) -> Played | Exception:
        try:
            child.send(tables)
            return child.receive()
        except EOFError:
            first = tables.start * self._contest.setup.players
            return ChildProcessError(
                f"the process that played from game {first:,} died with status {child.kill()}; "
                "with a move timeout, an agent's crash only counts as its fault"
            )
        except Exception as error:
            return error


def _serve_tables(messages: Iterator[Any]) -> Iterator[Any]:
    try:
        referee = Referee(*next(messages))
    except MobZooError:
        return
    yield None
    for tables in messages:
        try:
            yield referee.play(tables)
        except MobZooError as error:
            yield MobZooError(str(error))
        except Exception:
            yield RuntimeError(f"a worker failed:\n{traceback.format_exc()}")
