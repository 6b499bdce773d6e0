"""What can only be measured in a new process: start-up, and training with its peak memory."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.machine import pinned
from benchmarks.page import spread
from mobzoo import Setup
from tools.game_tables import table

FIRST_STEP = (
    "import sys, mobzoo; b = mobzoo.batch(sys.argv[1], 1); b.reset(); b.step(b.random_actions())"
)


def startup(setups: Sequence[Setup], rounds: int) -> str:
    rows = []
    for setup in setups:
        with TemporaryDirectory() as cache:
            cold, *warm = (_seconds_to_first_step(setup, cache) for _ in range(1 + rounds))
        rows.append((setup.game.name, f"{cold:.1f}", spread(warm, ".2f")))
    return table(("Game", "Cold, seconds", "Warm, seconds"), rows)


def _seconds_to_first_step(setup: Setup, cache: str) -> float:
    command = [sys.executable, "-c", FIRST_STEP, setup.game.id]
    start = time.perf_counter()
    subprocess.run(command, env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True)
    return time.perf_counter() - start


def training(setups: Sequence[Setup], seconds: float, most_threads: int) -> str:
    rows = []
    for setup in setups:
        for threads in range(1, most_threads + 1):
            with pinned(threads), ProcessPoolExecutor(1, get_context("spawn")) as pool:
                figures = pool.submit(_train, setup.game.id, seconds, threads).result()
            rows.append((setup.game.name, threads, *figures))
    heading = "Samples/s", "Microseconds a sample outside the network", "Peak memory, GB"
    return table(("Game", "Torch threads", *heading), rows)


def _train(game: str, seconds: float, threads: int) -> tuple[str, str, str]:
    from mobzoo_training import train

    with TemporaryDirectory() as folder:
        run = train(
            game, minutes=seconds / 60, config={"threads": threads}, out=Path(folder, "run")
        )
    # Not `ru_maxrss`, which starts from the parent's.
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return (
        f"{run.samples_per_second:,.0f}",
        f"{run.microseconds_outside_network:.1f}",
        f"{int(kilobytes) * 1024 / 1e9:.2f}",
    )
