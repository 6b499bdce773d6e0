"""Checking what a run was asked to do, against what it was started with if it is resumed."""

import math
import os
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.components import comparable
from mobzoo.core.errors import checked_seed, whole_number
from mobzoo_agents import checkpoint
from mobzoo_agents.pretrained import weights_named
from mobzoo_training.league.settings import Config, Settings, settings_from, tuned_for
from mobzoo_training.runs import folder as runs
from mobzoo_training.runs.folder import Plan

USUAL_MINUTES = 10
MOST_STEPS = 10**15
# Imitation or long steps would undo what a trained network has learnt.
_FROM_WEIGHTS = {"warm_start": 0.0, "imitation": 0.0, "final_imitation": 0.0, "learning_rate": 5e-4}

P = TypeVar("P", bound=Plan)


def planned(
    kind: type[P],
    game: str | Setup,
    players: int | None,
    minutes: float | None,
    steps: int | None,
    config: Config | None,
    seed: int | None,
    out: str | os.PathLike[str] | None,
    resume: str | os.PathLike[str] | None,
    options: dict[str, Any],
    start: str | os.PathLike[str] | None = None,
) -> tuple[Setup, P]:
    """`kind` is the algorithm's plan. The other arguments are those of `train`."""
    budget = _budget(minutes, steps)
    model: Any = kind.model_fields["settings"].annotation
    seed = None if seed is None else checked_seed(seed)
    start = None if start is None else os.fspath(start)
    config = {} if config is None else config
    if resume is None:
        setup = mobzoo.setup(game, players, **options)
        own = model is Settings
        return setup, kind(
            setup=setup.to_dict(),
            seed=seed or 0,
            settings=_settings(setup, config, start) if own else settings_from(config, model),
            start=start,
            **(budget or {"minutes": USUAL_MINUTES, "steps": None}),
        )
    folder = Path(resume).expanduser()
    if out is not None and Path(out).expanduser().resolve() != folder.resolve():
        raise MobZooError("a resumed run stays in its own folder; leave out --out")
    plan = runs.read_plan(folder, kind).model_copy(update=budget)
    setup = _same_setup(folder, plan, game, players, options)
    stored, given = plan.model_dump(), {"seed": seed, "start": start}
    _refuse_changes(folder, stored, {key: given[key] for key in given if given[key] is not None})
    asked = settings_from(config, model, stored["settings"])
    _refuse_changes(folder, stored["settings"], asked.model_dump())
    return setup, plan


def _settings(setup: Setup, config: Config, start: str | None) -> Settings:
    beneath = tuned_for(setup.game)
    if start is None:
        return settings_from(config, Settings, beneath)
    header, _ = checkpoint.read(weights_named(start, setup), setup)
    size = {"width": header.width, "context": header.context}
    settings = settings_from(config, Settings, beneath | size | _FROM_WEIGHTS)
    if (settings.width, settings.context) != (header.width, header.context):
        raise MobZooError(f"{start} has width {header.width} and context {header.context}")
    return settings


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
