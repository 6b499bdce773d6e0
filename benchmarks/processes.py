"""What can only be measured in a new process: start-up."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from tempfile import TemporaryDirectory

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
