"""`train`: choosing the algorithm, and handing it to a run's life cycle."""

import os
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from mobzoo import MobZooError, Setup
from mobzoo.core.batch import cores
from mobzoo.core.errors import unknown, whole_number
from mobzoo_agents.design import split_network
from mobzoo_training.runs.request import Request
from mobzoo_training.runs.spec import Config, RunSpec, Summary

# Imported when they are used, as they load torch.
ALGORITHMS = {
    "ppo": "mobzoo_training.league.ppo:LeagueTrainer",
    "sb3": "mobzoo_training.sb3.trainer:Sb3Trainer",
}
MOST_JOBS_A_CORE = 4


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
    jobs: int | None = None,
    progress: Callable[[Summary], None] | None = None,
    **options: Any,
) -> Summary:
    """Train by self-play for `minutes` or `steps` samples, into the new folder `out`.

    `config` is laid over the game's tuned settings. `start` is `pretrained`, a run or a checkpoint,
    whose weights the network begins with. `jobs` is how many of this machine's cores to use, by
    default one, and `ray` is the address of a cluster to train on instead.

    With `resume`, go on with that run. A budget given then replaces the run's whole budget, and
    anything else that is given must be as it was. A run of your own module needs its name again,
    in `config` or as `RUN:network=MODULE:CLASS`, for `start` too. `progress` is called at the start
    and after each update.
    """
    config = {} if config is None else config
    start = None if start is None else os.fspath(start)
    resume, network = (None, "") if resume is None else split_network(os.fspath(resume))
    out, resume = (None if path is None else Path(path).expanduser() for path in (out, resume))
    if jobs is not None and ray is not None:
        raise MobZooError("jobs are this machine's cores; with ray, give workers instead")
    jobs = 1 if jobs is None else whole_number("jobs", jobs, 1, MOST_JOBS_A_CORE * cores())
    where = out, resume, ray, workers, jobs, network
    request = Request(game, players, options, minutes, steps, config, seed, start, *where)
    if algo is None:
        algo = "ppo" if resume is None else RunSpec.read(resume).algo
    if algo not in ALGORITHMS:
        raise unknown("algorithm", algo, ALGORITHMS)
    if workers is not None and ray is None:
        raise MobZooError("workers are for a cluster: give its address as ray")
    if ray is not None and device != "cpu":
        raise MobZooError(f"a cluster trains on its CPUs, not on {device}")
    if algo == "sb3" and (start is not None or ray is not None):
        raise MobZooError("sb3 trains from nothing and on one machine; leave out start and ray")
    if jobs > 1 and algo == "sb3":
        raise MobZooError("sb3 trains in one process; leave out jobs")
    if jobs > 1 and device != "cpu":
        raise MobZooError(f"several jobs train on the CPU, not on {device}")

    from mobzoo_training.runs.life_cycle import carry_out  # loads torch

    return carry_out(request, resolve_name(ALGORITHMS[algo]), device, progress or (lambda _: None))
