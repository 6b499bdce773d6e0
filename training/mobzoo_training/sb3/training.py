"""`train(algo="sb3")`: a run of MaskablePPO, in a folder like any other run's."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from mobzoo import MobZooError, Setup
from mobzoo.core.files import write_json
from mobzoo_agents.registry import SB3_FILE
from mobzoo_agents.trained import torch_threads
from mobzoo_training.league.loop import usable_device
from mobzoo_training.league.settings import Config
from mobzoo_training.runs import folder as runs
from mobzoo_training.runs.planning import planned
from mobzoo_training.runs.stopwatch import Stopwatch
from mobzoo_training.sb3.learner import Sb3Learner
from mobzoo_training.sb3.settings import Sb3Plan, Sb3Settings
from mobzoo_training.training import Summary


def train(
    game: str | Setup,
    *,
    players: int | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    config: Config | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: str | os.PathLike[str] | None = None,
    device: str = "cpu",
    progress: Callable[[Summary], None] | None = None,
    **options: Any,
) -> Summary:
    """As `mobzoo_training.train`. `steps` is rounded up to whole rollouts."""
    setup, plan = planned(
        Sb3Plan, game, players, minutes, steps, config, seed, out, resume, options
    )
    _refuse_if_too_large(setup, plan.settings)
    where = usable_device(device)
    folder = runs.new_folder(out, setup.game.name) if resume is None else Path(resume).expanduser()

    with runs.locked(folder), torch_threads(plan.settings.threads), _own_generators():
        if resume is None:  # at once, so that a run stopped while it starts can be resumed
            runs.write_plan(folder, plan)
        learner = Sb3Learner(folder / SB3_FILE, setup, plan, where)
        runs.write_plan(folder, plan)
        learner.save()
        try:
            for summary in _updates(folder, plan, learner):
                if progress is not None:
                    progress(summary)
        except KeyboardInterrupt:
            learner.save()
            raise
        learner.save()
        stored = {"format": runs.FORMAT, **summary.to_dict(), "setup": plan.setup}
        write_json(folder / runs.SUMMARY, stored)
    return summary


def _updates(folder: Path, plan: Sb3Plan, learner: Sb3Learner) -> Iterator[Summary]:
    """Spends the budget, and tells how far it has come at the start and after each update."""
    count = learner.counters

    def summary() -> Summary:
        spent = plan.spent(count.samples, count.seconds)
        return Summary(
            folder, spent, count.samples, count.updates, count.seconds, count.network_seconds
        )

    yield summary()
    if summary().spent == 1:
        return
    learner.warm_up()
    clock, saved_at = Stopwatch(count.seconds), count.seconds
    learner.in_games.seconds = count.seconds - count.network_seconds
    # A killed run may have logged more than it saved; TensorBoard hides those points.
    with SummaryWriter(str(folder / runs.LOGS), purge_step=count.samples + 1) as log:
        while (spent := summary().spent) < 1:
            with clock:
                for name, value in learner.update(spent).items():
                    log.add_scalar(name, value, count.samples)
            count.seconds = clock.seconds
            count.network_seconds = clock.seconds - learner.in_games.seconds
            if count.seconds - saved_at >= plan.settings.checkpoint_seconds:
                log.flush()
                learner.save()
                saved_at = count.seconds
            yield summary()


@contextmanager
def _own_generators() -> Iterator[None]:
    """SB3 draws from numpy's and torch's global generators. The caller gets them back."""
    before = np.random.get_state()
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        np.random.set_state(before)


def _refuse_if_too_large(setup: Setup, settings: Sb3Settings) -> None:
    if not hasattr(os, "sysconf"):
        return
    # SB3 keeps masks as floats, and copies the whole rollout to shuffle it.
    rollout = 8 * settings.rollout * (setup.game.observation_size + setup.game.actions.size)
    units = 2 * settings.width * settings.layers
    needed = rollout + 4 * units * (4 * settings.minibatch + settings.snapshots * settings.width)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if needed > memory:
        raise MobZooError(
            f"these settings need about {needed / 1e9:,.1f} GB, and this machine has "
            f"{memory / 1e9:,.1f} GB; lower rollout, minibatch or width"
        )
