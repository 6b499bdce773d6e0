"""Timing by CPU time. As a script, it times the batches of whichever MobZoo its Python has.

It reads lines of `GAME SECONDS` and answers each with decisions a second, so it may use only names
that the release has.
"""

import sys
import time
from collections.abc import Callable
from functools import cache

import mobzoo

GAMES = 1024
OPENING = 200  # untimed steps, after which the games of a batch are in different phases


def rate(work: Callable[[], float], seconds: float) -> float:
    """Decisions a second, after one untimed call that fills the caches."""
    work()
    decisions, start = 0.0, time.process_time()
    while True:
        decisions += work()
        if (spent := time.process_time() - start) >= seconds:
            return decisions / spent


@cache
def random_play(game: str, compact: bool = False) -> Callable[[], float]:
    options = {"compact": True} if compact else {}
    batch = mobzoo.batch(game, GAMES, seed=0, **options)  # type: ignore[arg-type]
    held = [batch.reset()]  # as a user holds each step while the next is made

    def work() -> float:
        held[0] = batch.step(batch.random_actions())
        return GAMES

    for _ in range(OPENING):
        work()
    return work


if __name__ == "__main__":
    for line in sys.stdin:
        name, length = line.split()
        print(rate(random_play(name), float(length)), flush=True)
