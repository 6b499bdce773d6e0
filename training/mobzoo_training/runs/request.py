"""Turning `train`'s arguments into a run's spec, or checking them against a resumed run's."""

import math
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.components import comparable
from mobzoo.core.errors import checked_seed, whole_number
from mobzoo.core.files import reading
from mobzoo_agents.design import require_named
from mobzoo_agents.pretrained import NAMES as PRETRAINED
from mobzoo_agents.registry import as_first_released, pinned
from mobzoo_training.runs.spec import MOST_STEPS, SPEC, Config, RunSettings, RunSpec, settings_from

if TYPE_CHECKING:
    from mobzoo_training.runs.trainer import Trainer

USUAL_MINUTES = 10


class Request(NamedTuple):
    """The arguments of `train`."""

    game: str | Setup
    players: int | None
    options: dict[str, Any]
    minutes: float | None
    steps: int | None
    config: Config
    seed: int | None
    start: str | None
    out: Path | None
    resume: Path | None
    ray: str | None
    workers: int | None
    jobs: int
    network: str
    """The module that was named after `resume`."""

    def new_spec(self, kind: "type[Trainer[Any]]") -> RunSpec:
        setup = mobzoo.setup(self.game, self.players, **self.options)
        settings = kind.settings_for(setup, self.config, self.start)
        if settings.shuns_heuristic() and "yardstick" not in settings.model_fields_set:
            settings = settings.model_copy(update={"yardstick": "random"})
        return RunSpec(
            algo=kind.algo,
            setup=setup.to_dict(),
            seed=0 if self.seed is None else checked_seed(self.seed),
            settings=settings.stored(),
            start=self.start,
            agents={name: pinned(name, setup.game) for name in _names(settings, self.start)},
            **(self._budget() or {"minutes": USUAL_MINUTES, "steps": None}),
        )

    def resumed_spec(self, kind: "type[Trainer[Any]]", spec: RunSpec) -> RunSpec:
        """`spec` with the new budget, if all else that is asked for is as it was."""
        folder = self.resume
        assert folder is not None
        if self.out is not None and self.out.resolve() != folder.resolve():
            raise MobZooError("a resumed run stays in its own folder; leave out --out")
        if kind.algo != spec.algo:
            raise MobZooError(f"{folder} was trained with --algo {spec.algo}; resume it with that")
        with reading(folder / SPEC):
            setup = mobzoo.setup(**spec.setup)
            settings = settings_from(spec.settings, kind.settings_type)
        # A run that records no versions is of the first release, where an opponent `heuristic-v0`
        # meant one style. A colon says so now.
        agents = {name: as_first_released(name) for name in _names(settings, spec.start)}
        agents |= {name: f"{name}:" for name in agents.keys() & {"heuristic-v0"}} | spec.agents

        def refuse_changes(stored: dict[str, Any], given: dict[str, Any]) -> None:
            for key, value in given.items():
                if comparable(_meant(value, agents)) != comparable(_meant(stored[key], agents)):
                    was = f"{key} {stored[key]}, not {value}"
                    was = "other components" if key == "components" else was
                    raise MobZooError(f"{folder} was started with {was}; resuming can't change it")

        if isinstance(self.game, Setup):
            asked = mobzoo.setup(self.game, self.players, **self.options)
        else:
            # A bare name means the run's own version here, whichever that is.
            if self.game != setup.game.name:
                refuse_changes(spec.setup, {"game": mobzoo.get_game(self.game).id})
            seats = {} if self.players is None else {"players": self.players}
            asked = mobzoo.setup(**{**spec.setup, **self.options, **seats})
        refuse_changes(setup.to_dict(), asked.to_dict())
        given = {
            "seed": None if self.seed is None else checked_seed(self.seed),
            "start": self.start,
        }
        refuse_changes(dict(spec), {key: given[key] for key in given if given[key] is not None})
        beneath = {key: value for key, value in spec.settings.items() if key != "network"}
        beneath |= {"network": self.network} if self.network else {}
        config = settings_from(self.config, kind.settings_type, beneath)
        require_named(folder, settings.module(), config.module())
        refuse_changes(settings.model_dump(), config.model_dump())
        return spec.model_copy(update={"agents": agents, **self._budget()})

    def _budget(self) -> dict[str, Any]:
        minutes, steps = self.minutes, self.steps
        if minutes is not None and steps is not None:
            raise MobZooError("give minutes or steps, not both")
        if steps is not None:
            return {"minutes": None, "steps": whole_number("steps", steps, 1, MOST_STEPS)}
        if minutes is None:
            return {}
        if not isinstance(minutes, Real) or not 0 < float(minutes) < math.inf:
            raise MobZooError(f"minutes must be a number above 0, not {minutes!r}")
        return {"minutes": float(minutes), "steps": None}


def _names(settings: RunSettings, start: str | None) -> list[str]:
    return [*settings.agents(), *([start] if start in PRETRAINED else [])]


def _meant(value: Any, agents: dict[str, str]) -> Any:
    """A value in which the names of a run's agents are spelt with their versions."""
    if isinstance(value, list):
        return [_meant(item, agents) for item in value]
    return agents.get(value, value) if isinstance(value, str) else value
