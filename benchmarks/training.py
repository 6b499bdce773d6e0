"""How fast the trainer is, beside an earlier release's."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.machine import pinned
from mobzoo import Setup
from tools.game_tables import table

OURS = Path(sys.executable)


def _run(
    python: Path, setup: Setup, seconds: float, threads: int = 1, jobs: int = 1
) -> dict[str, Any]:
    script = Path(__file__).with_name("train_once.py")
    run = json.dumps([setup.game.id, seconds, threads, jobs])
    return json.loads(subprocess.check_output([python, "-P", script, run]))


def training(setups: Sequence[Setup], seconds: float, cores: int, release: Path | None) -> str:
    """`cores` is 1 or 2. The release has no jobs, and uses a second core for a torch thread."""
    heading = ["Game", "Jobs", "Samples/s", "Microseconds a sample outside the network"]
    heading += ["Peak memory, GB", *["Times the release's best"] * (release is not None)]
    rows = []
    for setup in setups:
        best = 0.0
        for jobs in range(1, cores + 1):
            with pinned(jobs):
                ours = _run(OURS, setup, seconds, jobs=jobs)
                rate, outside = ours["samples_per_second"], ours["microseconds_outside_network"]
                row = [f"{rate:,.0f}", f"{outside:.1f}", f"{ours['gigabytes']:.2f}"]
                if release is not None:
                    best = max(best, _run(release, setup, seconds, jobs)["samples_per_second"])
                    row.append(f"{rate / best:.2f}x")
            rows.append((setup.game.name, jobs, *row))
    return table(heading, rows)
