"""Adding up the time spent in one kind of work."""

from time import perf_counter


class Stopwatch:
    def __init__(self, seconds: float = 0.0) -> None:
        self.seconds = seconds

    def __enter__(self) -> None:
        self._since = perf_counter()

    def __exit__(self, *exception: object) -> None:
        self.seconds += perf_counter() - self._since
