"""`train`: checking what was asked for, and starting or resuming a run."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mobzoo_agents
from mobzoo import MobZooError, Setup
from mobzoo.core.errors import unknown
from mobzoo.core.files import write_json
from mobzoo_training.league.cast import cast_of, yardstick_of
from mobzoo_training.league.settings import Config, Settings
from mobzoo_training.runs import folder as runs
from mobzoo_training.runs.folder import Plan
from mobzoo_training.runs.planning import planned

if TYPE_CHECKING:
    from mobzoo_training.league.learner import Counters

ALGORITHMS = ("ppo", "sb3")


@dataclass(frozen=True)
class Summary:
    """How far a run has come, over all its sittings."""

    run: Path
    """Its folder, which also names its agent."""
    spent: float
    """The share of its budget that is gone."""
    samples: int
    """Decisions learnt from. Opponents' decisions and forced ones don't count."""
    updates: int
    seconds: float
    network_seconds: float
    """The part of `seconds` in forward passes, losses, gradients and the optimiser."""

    @property
    def samples_per_second(self) -> float:
        return self.samples / self.seconds if self.seconds else 0.0

    @property
    def microseconds_outside_network(self) -> float:
        """For each sample: games, heuristic, sampling, storage, advantages, logs and saving."""
        return 1e6 * (self.seconds - self.network_seconds) / max(self.samples, 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "run": str(self.run),
            "samples_per_second": self.samples_per_second,
            "microseconds_outside_network": self.microseconds_outside_network,
        }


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
    start: str | os.PathLike[str] | None = None,
    algo: str | None = None,
    device: str = "cpu",
    ray: str | None = None,
    workers: int | None = None,
    progress: Callable[[Summary], None] | None = None,
    **options: Any,
) -> Summary:
    """Train by self-play for `minutes` or `steps` samples, into the new folder `out`.

    `config` is laid over the game's tuned settings. `start` is `pretrained`, a run or a checkpoint,
    whose weights the network begins with. `ray` is the address of a cluster to train on.

    With `resume`, go on with that run. A budget given then replaces the run's whole budget, and
    anything else that is given must be as it was. `progress` is called at the start and after
    each update.
    """
    if algo is None and resume is not None:
        algo = runs.algorithm_of(Path(resume).expanduser())
    if algo not in (None, *ALGORITHMS):
        raise unknown("algorithm", algo, ALGORITHMS)
    if workers is not None and ray is None:
        raise MobZooError("workers are for a cluster: give its address as ray")
    if algo == "sb3":
        if start is not None or ray is not None:
            raise MobZooError("sb3 trains from nothing and on one machine; leave out start and ray")
        from mobzoo_training.sb3 import training as sb3_training

        return sb3_training.train(
            game,
            players=players,
            minutes=minutes,
            steps=steps,
            config=config,
            seed=seed,
            out=out,
            resume=resume,
            device=device,
            progress=progress,
            **options,
        )

    setup, plan = planned(
        Plan, game, players, minutes, steps, config, seed, out, resume, options, start
    )
    _refuse_if_too_large(setup, plan.settings)
    for table in plan.settings.tables(setup):  # a wrong name should leave no folder behind
        cast_of(table, plan.settings, plan.seed)
    mobzoo_agents.load(yardstick_of(setup, plan.settings), setup)

    from mobzoo_training.cluster import training as cluster
    from mobzoo_training.league import loop  # loads torch

    where = loop.usable_device(device if ray is None else "cpu")
    with ExitStack() as held:
        if ray is not None:
            held.enter_context(cluster.ready_to_train(ray, workers, plan, device))
        name = setup.game.name
        folder = runs.new_folder(out, name) if resume is None else Path(resume).expanduser()
        held.enter_context(runs.locked(folder))
        if resume is None:  # at once, so that a run stopped while it starts can be resumed
            runs.write_plan(folder, plan)

        def summarise(count: "Counters") -> Summary:
            spent = plan.spent(count.samples, count.seconds)
            return Summary(
                folder, spent, count.samples, count.updates, count.seconds, count.network_seconds
            )

        def report(count: "Counters") -> None:
            if progress is not None:
                progress(summarise(count))

        if ray is None:
            count = loop.run(folder, setup, plan, where, report)
        else:
            count = cluster.train_on_cluster(ray, workers, folder, setup, plan, device, report)
        summary = summarise(count)
        stored = {"format": runs.FORMAT, **summary.to_dict(), "setup": plan.setup}
        write_json(folder / runs.SUMMARY, stored)
    return summary


def _refuse_if_too_large(setup: Setup, settings: Settings) -> None:
    if not hasattr(os, "sysconf"):
        return
    game = setup.game
    rows = settings.rollout + settings.games * (setup.players + 2)
    units = settings.width * sum(block.count for block in game.blocks) + settings.context
    at_once = max(min(settings.minibatch, rows), settings.games)
    # Each unit is held in about six tensors of four bytes while a gradient is taken.
    rows *= len(game.players) if settings.other_tables else 1
    row = 4 * game.observation_size + game.actions.size + 16 * settings.tryouts
    needed = rows * row + at_once * units * 24
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if needed > memory:
        raise MobZooError(
            f"these settings need about {needed / 1e9:,.1f} GB, and this machine has "
            f"{memory / 1e9:,.1f} GB; lower rollout, games or minibatch"
        )
