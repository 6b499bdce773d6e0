"""One unbroken stretch of a run: update, log, and now and then test and save."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from mobzoo import MobZooError
from mobzoo.core.chance import fork
from mobzoo_agents.trained import torch_threads
from mobzoo_training.runs.charts import Log, Point, draw_curve
from mobzoo_training.runs.folder import CURVE, set_aside
from mobzoo_training.runs.stopwatch import Stopwatch
from mobzoo_training.runs.trainer import Trainer
from mobzoo_training.tournaments.evaluation import evaluate
from mobzoo_training.tournaments.schedule import Use


def spend_budget(trainer: Trainer[Any], folder: Path, report: Callable[[], None]) -> None:
    """`report` is called after each update. Ctrl-C saves. Only worker 0 writes or tests."""
    save = trainer.save if trainer.team.rank == 0 else lambda folder: None
    try:
        with torch_threads(trainer.settings.threads):
            _sit(trainer, folder, report)
    except KeyboardInterrupt:
        save(folder)
        raise
    save(folder)


def _sit(trainer: Trainer[Any], folder: Path, report: Callable[[], None]) -> None:
    count, team, in_network = trainer.counters, trainer.team, trainer.in_network
    log = Log(folder, count.samples + 1) if team.rank == 0 else None
    trainer.warm_up()
    team.wait()
    clock, saved_at = Stopwatch(count.seconds), count.seconds
    in_network.seconds = count.network_seconds
    while trainer.spent < 1:
        with clock:
            figures, samples = trainer.update()
        # All workers must agree on when the budget is spent. They go by worker 0's clock, as
        # their own run on while they wait for its tests.
        times = (clock.seconds, in_network.seconds) if team.rank == 0 else (0, 0)
        spending = torch.tensor([samples, *times], dtype=torch.float64)
        played, total, inside = (team.mean(spending) * team.size).tolist()
        samples, seconds = round(played), total - count.seconds
        outside = seconds - (inside - count.network_seconds)
        count.samples += samples
        count.seconds, count.network_seconds = total, inside
        if log is not None:
            figures["speed/samples_per_second"] = samples / seconds
            figures["speed/microseconds_outside_network"] = 1e6 * outside / samples
            kept = _keep_if_due(trainer, folder, count.samples - samples)
            if tested := _test_is_due(trainer):
                figures["evaluation/win_share"] = _test(trainer, folder)
            with clock:
                log.add(figures, count.samples)
                stale = count.seconds - saved_at >= trainer.settings.checkpoint_seconds
                if kept or tested or stale:
                    trainer.save(folder)
                    saved_at = count.seconds
        report()


def _keep_if_due(trainer: Trainer[Any], folder: Path, before: int) -> bool:
    """The file is named for the multiple of `keep_every` just passed, so that runs line up."""
    every, samples = trainer.settings.keep_every, trainer.counters.samples
    if every == 0 or samples // every == before // every:
        return False
    path = folder / trainer.files[-1]
    path = path.with_stem(f"{path.stem}-{samples // every * every:012}")
    set_aside(path)
    trainer.save_agent(path)
    return True


def _test_is_due(trainer: Trainer[Any]) -> bool:
    count, every = trainer.counters, trainer.settings.evaluate_every
    if every == 0:
        return False
    last = count.curve[-1].samples if count.curve else 0
    return count.samples // every > last // every or (bool(count.curve) and trainer.spent >= 1)


def _test(trainer: Trainer[Any], folder: Path) -> float:
    """Off the clock, and on deals of the run's own, which `eval` never uses."""
    setup, count, against = trainer.setup, trainer.counters, trainer.yardstick
    seed, games = fork(trainer.spec.seed, Use.TRAINING), trainer.settings.evaluation_games
    result = evaluate(setup, trainer.agent(seed), against, games=games, seed=seed, jobs=1)
    point = Point(
        samples=count.samples, win_share=result.win_share, ci95=result.ci95, games=result.games
    )
    count.curve.append(point)
    if all(point.win_share >= earlier.win_share for earlier in count.curve):
        trainer.save_agent(folder / trainer.best_file)
    title = f"{setup.game.id}: one seat against {setup.players - 1} x {against}"
    try:
        draw_curve(folder / CURVE, count.curve, title, 1 / setup.players)
    except MobZooError as error:  # on Windows, a viewer holds the picture that it shows
        print(f"mobzoo: {error}; training goes on", file=sys.stderr)
    return point.win_share
