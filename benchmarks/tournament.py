"""The time and memory of a large Explosiv tournament among heuristics, stored, rated and reported.

python -m benchmarks.tournament [--games N]... [--agents N] [--jobs N]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import machine
from mobzoo_app.display import print_table


def measure(games: int, agents: int, jobs: int) -> tuple[str, ...]:
    """The whole command, from the interpreter's start to its exit."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "mobzoo_app", "tournament", "explosiv"]
        command += [
            *["heuristic"] * agents,
            f"--games={games}",
            f"--jobs={jobs}",
            f"--out={folder}",
        ]
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while True:
            peak = max(peak, _resident(process.pid))
            pid, status, usage = os.wait4(process.pid, os.WNOHANG)
            if pid:
                break
            time.sleep(0.1)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise typer.Exit(1)
        stored = sum(path.stat().st_size for path in Path(folder).iterdir())
    return (
        f"{games:,}",
        f"{seconds:.1f}",
        f"{usage.ru_utime + usage.ru_stime:.1f}",
        f"{max(peak, usage.ru_maxrss * 1024) / 1e6:.0f}",
        f"{stored / 1e6:.0f}",
    )


def _resident(pid: int) -> int:
    """The bytes that a process and its workers hold together."""
    total = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:  # it has just ended
            continue
        if pid in (int(path.parent.name), int(fields[1])):
            total += int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
    return total


def run(
    games: Annotated[list[int] | None, typer.Option(metavar="N", help="Repeatable.")] = None,
    agents: Annotated[int, typer.Option(metavar="N", help="Copies of the heuristic.")] = 6,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="The cores to use.")] = None,
) -> None:
    jobs = jobs or len(machine.cores())
    measure(1, agents, jobs)  # fills the compile cache
    rows = [measure(count, agents, jobs) for count in games or [100_000]]
    print_table(("games", "seconds", "CPU seconds", "peak MB", "MB on disk"), rows, set())
    print(f"{agents} agents, {jobs} jobs; {machine.description('numba')}")


if __name__ == "__main__":
    typer.run(run)
