"""Sharing a batch's games among threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

MOST_THREADS = 1024


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, "mobzoo")


if hasattr(os, "register_at_fork"):  # a forked child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


def spread(threads: int, games: int, work: Callable[..., None], *arguments: Any) -> None:
    """Call a function whose last arguments are a range of games, on so many threads."""
    if threads == 1:
        work(*arguments, 0, games)
        return
    edges = [games * part // threads for part in range(threads + 1)]
    pool = _pool(threads - 1)
    others = [
        pool.submit(work, *arguments, edges[part], edges[part + 1]) for part in range(1, threads)
    ]
    try:
        work(*arguments, 0, edges[1])
    finally:
        for other in others:
            other.result()
