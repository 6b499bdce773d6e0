"""Joining a Ray cluster that is already running. MobZoo never starts one."""

import logging
import os
import re
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec

from mobzoo import MobZooError
from mobzoo.core.errors import shown

_HOST_AND_PORT = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+)):(\d{1,5})")
_SECONDS_TO_ANSWER = 10


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A connection that the caller has made with `ray.init` is used, and left open."""
    place = _host_and_port(address)
    if find_spec("ray") is None:
        raise MobZooError("a cluster needs Ray: pip install 'mobzoo[ray]'")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    if ray.is_initialized():
        yield
        return
    # Ray tells of a dead worker on stdout, where the results go.
    with redirect_stdout(sys.stderr):
        try:
            _join(address, place)
            yield
        finally:
            ray.shutdown()


def _join(address: str, place: tuple[str, int] | None) -> None:
    import ray

    try:
        if place is not None:  # Ray would try for minutes
            socket.create_connection(place, _SECONDS_TO_ANSWER).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, UnicodeError, RuntimeError, ray.exceptions.RayError) as error:
        raise MobZooError(f"can't join a Ray cluster at {address}: {last_line(error)}") from None


def cpus() -> int:
    import ray

    return int(ray.cluster_resources().get("CPU", 0))


def last_line(error: BaseException) -> str:
    """Ray's errors hold whole tracebacks, which end with the cause."""
    return (str(error).strip() or type(error).__name__).splitlines()[-1].strip()


def _host_and_port(address: str) -> tuple[str, int] | None:
    if address == "auto":
        return None
    match = _HOST_AND_PORT.fullmatch(address) if isinstance(address, str) else None
    if match is None or not 0 < int(match[3]) < 2**16:
        raise MobZooError(
            f"a Ray address is auto or the head's HOST:PORT, not {shown(address)}; "
            "run the command on one of the cluster's nodes"
        )
    return match[1] or match[2], int(match[3])
