"""A Python process of our own, which answers messages and can be killed.

Unlike `multiprocessing`, it never imports the caller's script, so that needs no `__main__` guard.
Unlike a worker of `multiprocessing` or loky, it ends when its parent is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from typing import IO, Any

Service = Callable[[Iterator[Any]], Iterator[Any]]
"""Reads the parent's messages, and yields the replies."""

_START = f"""
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from {__name__} import _serve
_serve(sys.argv[1])
"""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_to_parent: IO[bytes]


class Child:
    def __init__(self, service: Service, threads: int, inherited: Sequence[int] = ()) -> None:
        """`inherited` are file descriptors that stay open in it."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, f"{service.__module__}:{service.__name__}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=dict.fromkeys(_THREAD_LIMITS, str(threads)) | dict(os.environ),
            start_new_session=True,  # Ctrl-C is the parent's to handle
            pass_fds=inherited,
        )
        assert self._process.stdin is not None
        self._pipe = self._process.stdin
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        listening = (self._process.stdout, self._replies, lambda: self._replies.put(None))
        threading.Thread(target=_listen, args=listening, daemon=True).start()
        self._write(pickle.dumps(sys.path))

    def send(self, message: Any) -> None:
        self._write(_framed(message))

    def receive(self, seconds: float | None = None) -> Any:
        """The next reply. Raises `TimeoutError`, or `EOFError` once the process has ended."""
        try:
            pickled = self._replies.get(timeout=seconds)
        except Empty:
            raise TimeoutError from None
        if pickled is None:
            self._replies.put(None)
            raise EOFError
        return pickle.loads(pickled)

    def kill(self) -> int:
        """End the process if it still runs, and give its exit status."""
        self._process.kill()
        status = self._process.wait()
        with suppress(OSError):
            self._pipe.close()
        return status

    def _write(self, data: bytes) -> None:
        with suppress(OSError, ValueError):  # it has ended, and `receive` will say so
            self._pipe.write(data)
            self._pipe.flush()


def _framed(message: Any) -> bytes:
    """Pickled twice, so that a listening thread need import nothing to take it off the pipe."""
    return pickle.dumps(pickle.dumps(message))


def _listen(pipe: IO[bytes], heard: SimpleQueue[Any], at_end: Callable[[], None]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            heard.put(pickle.load(pipe))
    at_end()


def reply(message: Any) -> None:
    """In a child, for a service that must answer from too deep a call to yield."""
    _to_parent.write(_framed(message))
    _to_parent.flush()


def _serve(service: str) -> None:
    global _to_parent
    # An agent that prints, or reads the keyboard, mustn't touch the pipes.
    incoming, _to_parent = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout, sys.stdin = sys.stderr, open(os.devnull, encoding="utf-8")  # noqa: SIM115
    heard: SimpleQueue[bytes] = SimpleQueue()
    # The pipe closes however the parent dies, and nobody is then left to want the work.
    listening = (incoming, heard, lambda: os._exit(0))
    threading.Thread(target=_listen, args=listening, daemon=True).start()
    try:
        for message in resolve_name(service)(map(pickle.loads, iter(heard.get, None))):
            reply(message)
    except BrokenPipeError:
        pass
    except BaseException:
        sys.excepthook(*sys.exc_info())
    os._exit(1)  # an orderly exit would wait for the listener to let go of stdin
