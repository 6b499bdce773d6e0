"""The machine that the benchmarks run on, which must be Linux."""

import os
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path


@cache
def cores() -> list[int]:
    """Those that this process could use before it was first pinned."""
    return sorted(os.sched_getaffinity(0))


@contextmanager
def pinned(count: int) -> Iterator[None]:
    """Keep this thread, and the threads and processes that it starts, on `count` cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores()[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def description(*packages: str) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    parts = [model[1] if model else platform.machine(), f"{len(cores())} cores"]
    parts.append(f"Python {platform.python_version()}")
    for package in packages:
        with suppress(PackageNotFoundError):
            parts.append(f"{package} {version(package)}")
    return ", ".join(parts)
