"""What logging and measuring deals adds to a tournament, as the table of docs/negotiation.md.

python -m benchmarks.deal_logs [--games N] [--rounds R]
"""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import typer

import mobzoo_training

TABLES = {"heuristics": ["heuristic", "heuristic:style=rat"], "random": ["random", "random"]}


def cost(game: str, agents: list[str], games: int, deals: bool) -> tuple[float, int]:
    """A whole tournament's CPU seconds, and the bytes of its deal log."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        settings: dict[str, Any] = {"deals": True, "weigh": 0} if deals else {}
        mobzoo_training.tournament(game, agents, games=games, out=folder, jobs=1, **settings)
        seconds = time.process_time() - started
        return seconds, (Path(folder) / "deals.csv").stat().st_size if deals else 0


def main(games: int = 2048, rounds: int = 3) -> None:
    print("| Game | Agents | Without | With `--deals --weigh 0` | Ratio | Log, a game |")
    print("| --- | --- | --- | --- | --- | --- |")
    for game in ("bootleggers", "nostra_city"):
        for label, agents in TABLES.items():
            cost(game, agents, 8, True)  # loads the kernels
            runs = [[cost(game, agents, games, on) for on in (False, True)] for _ in range(rounds)]
            plain, logged = (statistics.median(run[at][0] for run in runs) for at in (0, 1))
            ratio = statistics.median(on / off for (off, _), (on, _) in runs)
            size = f"{runs[0][1][1] / games / 1000:.0f} KB"
            print(f"| {game} | {label} | {plain:.2f} s | {logged:.2f} s | {ratio:.2f}x | {size} |")


if __name__ == "__main__":
    typer.run(main)
