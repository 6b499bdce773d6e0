"""`train`: checking what was asked for, and starting or resuming a run."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.components import comparable
from mobzoo.core.errors import checked_seed, whole_number
from mobzoo_training import runs
from mobzoo_training.folders import write_json
from mobzoo_training.runs import Plan
from mobzoo_training.settings import Config, Settings, settings_from

if TYPE_CHECKING:
    from mobzoo_training.learner import Counters

USUAL_MINUTES = 10
MOST_STEPS = 10**15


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
    device: str = "cpu",
    progress: Callable[[Summary], None] | None = None,
    **options: Any,
) -> Summary:
    """Train by self-play for `minutes` or `steps` samples, into the new folder `out`.

    With `resume`, go on with that run. A budget given then replaces the run's whole budget, and
    anything else that is given must be as it was. `progress` is called at the start and after
    each update.
    """
    budget = _budget(minutes, steps)
    settings = None if config is None else settings_from(config)
    seed = None if seed is None else checked_seed(seed)
    if resume is None:
        setup = mobzoo.setup(game, players, **options)
        plan = Plan(
            setup=setup.to_dict(),
            seed=seed or 0,
            settings=settings or Settings(),
            **(budget or {"minutes": USUAL_MINUTES, "steps": None}),
        )
    else:
        folder = Path(resume).expanduser()
        if out is not None and Path(out).expanduser().resolve() != folder.resolve():
            raise MobZooError("a resumed run stays in its own folder; leave out --out")
        plan = runs.read_plan(folder).model_copy(update=budget)
        setup = _same_setup(folder, plan, game, players, options)
        _refuse_changes(folder, {"seed": plan.seed}, {} if seed is None else {"seed": seed})
        given = {} if settings is None else settings.model_dump(exclude_unset=True)
        _refuse_changes(folder, plan.settings.model_dump(), given)
    _refuse_if_too_large(setup, plan.settings)

    from mobzoo_training import loop  # loads torch

    where = loop.usable_device(device)
    if resume is None:
        folder = runs.new_folder(out, setup.game.name)

    def summarise(count: "Counters") -> Summary:
        spent = plan.spent(count.samples, count.seconds)
        return Summary(
            folder, spent, count.samples, count.updates, count.seconds, count.network_seconds
        )

    def report(count: "Counters") -> None:
        if progress is not None:
            progress(summarise(count))

    with runs.locked(folder):
        summary = summarise(loop.run(folder, setup, plan, where, report))
        stored = {"format": runs.FORMAT, **summary.to_dict(), "setup": plan.setup}
        write_json(folder / runs.SUMMARY, stored)
    return summary


def _budget(minutes: Any, steps: Any) -> dict[str, Any]:
    if minutes is not None and steps is not None:
        raise MobZooError("give minutes or steps, not both")
    if steps is not None:
        return {"minutes": None, "steps": whole_number("steps", steps, 1, MOST_STEPS)}
    if minutes is None:
        return {}
    if not isinstance(minutes, Real) or not 0 < float(minutes) < math.inf:
        raise MobZooError(f"minutes must be a number above 0, not {minutes!r}")
    return {"minutes": float(minutes), "steps": None}


def _same_setup(
    folder: Path, plan: Plan, game: str | Setup, players: int | None, options: dict[str, Any]
) -> Setup:
    setup = mobzoo.setup(**plan.setup)
    if isinstance(game, Setup):
        asked = mobzoo.setup(game, players, **options)
    else:
        # A bare name means the run's own version here, even when there is a newer one.
        pinned = setup.game.id if game == setup.game.name else mobzoo.get_game(game).id
        _refuse_changes(folder, plan.setup, {"game": pinned})
        seats = {} if players is None else {"players": players}
        asked = mobzoo.setup(**{**plan.setup, **options, **seats})
    _refuse_changes(folder, setup.to_dict(), asked.to_dict())
    return setup


def _refuse_changes(folder: Path, stored: dict[str, Any], given: dict[str, Any]) -> None:
    for key, value in given.items():
        if comparable(value) != comparable(stored.get(key)):
            was = "other components" if key == "components" else f"{key} {stored.get(key)}"
            now = "" if key == "components" else f", not {value}"
            raise MobZooError(f"{folder} was started with {was}{now}; resuming can't change that")


def _refuse_if_too_large(setup: Setup, settings: Settings) -> None:
    if not hasattr(os, "sysconf"):
        return
    game = setup.game
    rows = settings.rollout + settings.games * (setup.players + 2)
    units = settings.width * sum(block.count for block in game.blocks) + settings.context
    at_once = max(min(settings.minibatch, rows), settings.games)
    # Each unit is held in about six tensors of four bytes while a gradient is taken.
    needed = rows * (4 * game.observation_size + game.actions.size) + at_once * units * 24
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if needed > memory:
        raise MobZooError(
            f"these settings need about {needed / 1e9:,.1f} GB, and this machine has "
            f"{memory / 1e9:,.1f} GB; lower rollout, games or minibatch"
        )
