"""Agents by name: `name` or `name:key=value,key=value`, where a path can stand for the name."""

import inspect
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.errors import unknown
from mobzoo.core.options import first_fault
from mobzoo_agents import checkpoint
from mobzoo_agents.base import Agent
from mobzoo_agents.heuristic import Heuristic, HeuristicAgent, add_heuristic
from mobzoo_agents.random import RandomAgent

Factory = Callable[..., Agent]
"""(setup, seed, **options). Each option is converted to the type that it is annotated with."""

_NAME = re.compile(r"([a-z][a-z0-9_]*)(?:-v(\d+))?")
_OPTION = re.compile(r"""\s*(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,"']*?))\s*(?:,|$)""")
_agents: dict[str, dict[int, Factory]] = {
    "random": {0: RandomAgent},
    "heuristic": {0: HeuristicAgent},
}


def register(what: str | Heuristic, factory: Factory | None = None) -> None:
    """Add an agent, as `register("mine", MyAgent)`, or a game's `Heuristic`."""
    if isinstance(what, Heuristic):
        add_heuristic(what)
        return
    name = _NAME.fullmatch(what)
    if name is None or factory is None:
        raise MobZooError("an agent needs a factory, and a name of lower-case letters, digits, _")
    versions, version = _agents.setdefault(name[1], {}), int(name[2] or 0)
    if version in versions:
        raise MobZooError(f"the agent {what} is already registered")
    versions[version] = factory


def list_agents() -> list[str]:
    return sorted(_agents)


def load(
    agent: str | os.PathLike[str],
    game: str | Setup,
    players: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> Agent:
    """The agent that a string names, for a game with these players and options."""
    setup = mobzoo.setup(game, players, **options)
    if not isinstance(agent, str | os.PathLike):
        raise MobZooError(f"an agent is named by a string or a path, not by {agent!r}")
    name, _, settings = os.fspath(agent).partition(":")
    match = _NAME.fullmatch(name.strip()) if isinstance(agent, str) else None
    if match is None or match[1] not in _agents:
        path, settings = _path_and_settings(os.fspath(agent))
        return _build(str(path), partial(_trained, path), setup, seed, settings)
    versions = _agents[match[1]]
    version = max(versions) if match[2] is None else int(match[2])
    if version not in versions:
        raise unknown("version", name, (f"{match[1]}-v{known}" for known in sorted(versions)))
    return _build(name, versions[version], setup, seed, settings)


def _path_and_settings(agent: str) -> tuple[Path, str]:
    # A path may hold a colon of its own.
    for path, settings in ((agent, ""), agent.rpartition(":")[::2]):
        if os.path.exists(os.path.expanduser(path)):
            return Path(path).expanduser(), settings
    raise unknown("agent", agent, [*list_agents(), "or the path of a run or checkpoint"])


def _trained(
    path: Path,
    setup: Setup,
    seed: int | None,
    temperature: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None,
) -> Agent:
    header, arrays = checkpoint.read(path, setup)
    from mobzoo_agents.trained import TrainedAgent, network_from

    temperature = header.temperature if temperature is None else temperature
    return TrainedAgent(setup, seed, network_from(path, setup, header, arrays), temperature)


def _build(name: str, factory: Factory, setup: Setup, seed: int | None, settings: str) -> Agent:
    known = dict(list(inspect.signature(factory, eval_str=True).parameters.items())[2:])
    values = {}
    for key, text in _parse_options(name, settings).items():
        if key not in known:
            raise unknown(f"option of the agent {name}", key, known)
        kind = str if known[key].annotation is inspect.Parameter.empty else known[key].annotation
        try:
            values[key] = TypeAdapter(kind).validate_python(text)
        except ValidationError as error:
            raise MobZooError(f"agent {name}, option {key}: {first_fault(error)}") from None
    return factory(setup, seed, **values)


def _parse_options(name: str, settings: str) -> dict[str, str]:
    options: dict[str, str] = {}
    position = 0
    while settings[position:].strip():
        match = _OPTION.match(settings, position)
        if match is None:
            raise MobZooError(f"agent {name}: expected key=value, not {settings[position:]!r}")
        if match[1] in options:
            raise MobZooError(f"agent {name}: the option {match[1]} is given twice")
        options[match[1]] = match[2] or match[3] or match[4] or ""
        position = match.end()
    return options
