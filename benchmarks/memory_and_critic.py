"""What a memory and a central critic add in Nostra City, at equal samples.

python -m benchmarks.memory_and_critic [--steps N] [--seeds N] [--games N]
"""

import tempfile
import time
from typing import Annotated, Any

import typer

from mobzoo_training import evaluate, train
from mobzoo_training.league.settings import Settings

GAME, RIVAL, DEALS = "nostra_city-v1", "heuristic-v1", 2026
# Not the game's tuned file: its tryouts judge moves by the true state, as the critic is meant to.
COMMON: dict[str, Any] = {
    "games": 512,
    "minibatch": 1024,
    "optimiser": "muon",
    "learning_rate": 0.006,
    "shaping": True,
    "lead_bonus": 1.0,
    "teacher": RIVAL,
    "warm_start": 0.3,
    "imitation": 0.1,
    "entropy": 0.01,
    "opponents": [RIVAL],
    "opponent_seats": 0.3,
    "evaluate_every": 0,
}
METHODS: dict[str, dict[str, Any]] = {
    "plain": {},
    "memory = 64": {"memory": 64},
    "central_critic = true": {"central_critic": True},
}


def run(
    steps: Annotated[int, typer.Option(min=1, help="Samples in each run.")] = 1_000_000,
    seeds: Annotated[int, typer.Option(min=1, help="Runs of each method.")] = 1,
    games: Annotated[int, typer.Option(min=4, help="Games that test each run.")] = 2000,
) -> None:
    """Train each method, and print a row for each run as it ends."""
    for seed in range(seeds):
        for method, changes in METHODS.items():
            config = Settings(**COMMON, **changes).model_dump()
            with tempfile.TemporaryDirectory() as folder:
                train(GAME, steps=1, config=config, out=f"{folder}/compiling")
                start = time.process_time()
                done = train(GAME, steps=steps, config=config, seed=seed, out=f"{folder}/run")
                seconds = time.process_time() - start
                found = evaluate(GAME, done.agent, RIVAL, games=games, seed=DEALS, jobs=1)
            low, high = found.ci95
            share = f"{found.win_share:.1%} ({100 * low:.1f}-{100 * high:.1f})"
            print(f"| {method} | {seed} | {share} | {seconds:.0f} CPU seconds |", flush=True)


if __name__ == "__main__":
    typer.run(run)
