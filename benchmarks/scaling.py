"""How a batch's speed and memory change with its threads and its size."""

import time
import tracemalloc
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from threading import Barrier

import numpy as np

import mobzoo
from benchmarks.machine import pinned
from benchmarks.page import spread
from mobzoo import Batch, Setup
from mobzoo_app.workloads import BATCH, Work, decisions_a_second, random_batch
from tools.game_tables import table

GAMES_A_CORE = (BATCH, 16 * BATCH)
SMALL, LARGE = 4096, 65536
STEPS_A_TURN = 16
LONGEST_WAIT = 300


def threads(setups: Sequence[Setup], rounds: int, seconds: float) -> str:
    rows = []
    context = get_context("spawn")
    with pinned(2), context.Manager() as manager, ProcessPoolExecutor(2, context) as pool:
        together = manager.Barrier(2)
        for setup in setups:
            for games in GAMES_A_CORE:
                threaded, apart = np.zeros((2, rounds))
                for turn in range(rounds):
                    threaded[turn] = _rate(setup.game.id, 2 * games, 2, seconds, None)
                    job = setup.game.id, games, 1, seconds, together
                    jobs = [pool.submit(_rate, *job) for _ in range(2)]
                    apart[turn] = sum(done.result() for done in jobs)
                figures = spread(threaded, ",.0f"), spread(apart, ",.0f")
                rows.append(
                    (setup.game.name, f"{games:,}", *figures, spread(threaded / apart, ".0%"))
                )
    heading = "Two threads, decisions/s", "Two processes, decisions/s", "Threads / processes"
    return table(("Game", "Games a core", *heading), rows)


def _rate(game: str, games: int, threads: int, seconds: float, together: Barrier | None) -> float:
    work = random_batch(mobzoo.batch(game, games, seed=0, threads=threads))
    work()
    if together is not None:
        together.wait(LONGEST_WAIT)
    return decisions_a_second(work, seconds)


def size(setups: Sequence[Setup], rounds: int, seconds: float) -> str:
    rows = []
    for setup in setups:
        small, large = np.zeros((2, rounds))
        for turn in range(rounds):
            small[turn], large[turn] = _same_steps(setup, seconds)
        memory = (f"{_peak_bytes(setup, games) / 1e6:,.1f}" for games in (SMALL, LARGE))
        times = spread(small, ",.0f"), spread(large, ",.0f"), spread(large / small, ".2f", "x")
        rows.append((setup.game.name, *times, *memory, f"{setup.game.state.dtype.itemsize:,}"))
    times_heading = f"ns a decision at {SMALL:,}", f"At {LARGE:,}", "Ratio"
    memory_heading = f"MB at {SMALL:,}", f"At {LARGE:,}", "Bytes of state a game"
    return table(("Game", *times_heading, *memory_heading), rows)


def _same_steps(setup: Setup, seconds: float) -> tuple[float, float]:
    """Both batches step in turns, as often, so that both are timed on the same part of a game."""
    works: list[Work] = [random_batch(Batch(setup, games, seed=0)) for games in (SMALL, LARGE)]
    steps, spent = 0, [0.0, 0.0]
    while sum(spent) < 2 * seconds:
        for index, work in enumerate(works):
            work()  # untimed: the other batch has just emptied the caches
            start = time.perf_counter()
            for _ in range(STEPS_A_TURN):
                work()
            spent[index] += time.perf_counter() - start
        steps += STEPS_A_TURN
    return 1e9 * spent[0] / (steps * SMALL), 1e9 * spent[1] / (steps * LARGE)


def _peak_bytes(setup: Setup, games: int) -> int:
    tracemalloc.start()
    try:
        work = random_batch(Batch(setup, games, seed=0))
        work()
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
