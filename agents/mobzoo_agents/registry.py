"""Agents by name: `name` or `name:key=value,key=value`, where a path can stand for the name."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from pydantic import PydanticUserError, TypeAdapter, ValidationError

import mobzoo
from mobzoo import Game, MobZooError, Setup
from mobzoo.core.errors import shown, unknown
from mobzoo.core.options import first_fault
from mobzoo_agents import checkpoint, own
from mobzoo_agents.base import Agent
from mobzoo_agents.heuristic import Heuristic, add_heuristic
from mobzoo_agents.pretrained import NAMES as PRETRAINED
from mobzoo_agents.pretrained import from_checkpoint

Factory = Callable[..., Agent]
"""(setup, seed, **options). Each option is converted to the type that it is annotated with.
With a method `plays(game)`, it is passed over for an older version where that is false."""

SB3_FILE = "model.zip"

_NAME = re.compile(r"([a-z][a-z0-9_]*)(?:-v(\d{1,9}))?")
_OWN = re.compile(r"py:([\w.]+:[\w.]+)(?:[:,](.*))?", re.DOTALL)
_OPTION = re.compile(r"""\s*(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,"']*?))\s*(?:,|$)""")
# The shipped agents are imported when they are loaded, as some need torch or an extra.
_agents: dict[str, dict[int, Factory | str]] = {
    "random": {0: "mobzoo_agents.random:RandomAgent"},
    "heuristic": {
        0: "mobzoo_agents.heuristic:HeuristicAgent",
        1: "mobzoo_agents.heuristic:HeuristicAgentV1",
    },
    "search": {0: "mobzoo_agents.search:SearchAgent", 1: "mobzoo_agents.search:SearchAgentV1"},
    "pretrained": {
        0: "mobzoo_agents.pretrained:pretrained",
        1: "mobzoo_agents.pretrained:pretrained_v1",
    },
    "champion": {
        0: "mobzoo_agents.champion:ChampionAgent",
        1: "mobzoo_agents.champion:ChampionAgentV1",
    },
    "llm": {0: "mobzoo_agents.llm.agent:LlmAgentV0", 1: "mobzoo_agents.llm:LlmAgent"},
}


class Named(NamedTuple):
    """What an agent's name stands for."""

    kind: Literal["shipped", "registered", "py", "checkpoint", "sb3"]
    name: str
    """With its version and without its options: `search-v0`, `py:module:attribute` or a path."""
    settings: str
    """The options, as they were typed."""
    path: Path | None = None
    """The file of weights or of source code."""

    @property
    def options(self) -> dict[str, str]:
        return _parse_options(self.name, self.settings)

    @property
    def code(self) -> str:
        """The user's `module:attribute` that loading it would import, if any."""
        if self.kind == "py":
            return self.name.removeprefix("py:")
        holds_weights = self.kind == "checkpoint" or self.name.startswith("champion-")
        return self.options.get("network", "") if holds_weights else ""


def register(what: str | Heuristic, factory: Factory | None = None) -> None:
    """Add an agent, as `register("mine", MyAgent)`, or a game's `Heuristic`."""
    if isinstance(what, Heuristic):
        add_heuristic(what)
        return
    name = _NAME.fullmatch(what)
    if name is None or name[1] == "py" or not callable(factory):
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
    named = resolve(agent, setup.game)
    if named.kind == "py":
        factory, parameters = own.factory_of(named.code, own.find(named.code))
    else:
        factory = factory_of(named)
        parameters = own.parameters_of(factory)[2:]
    return factory(setup, seed, **_converted(named, parameters))


def pinned(agent: str, game: Game) -> str:
    """The name with its version, as a file should keep it. A path or `py:` stays as it is."""
    name, colon, settings = agent.partition(":")
    return resolve(name, game).name + colon + settings if name.strip() in _agents else agent


def as_first_released(agent: str) -> str:
    """In a file of format 1, a shipped agent's bare name means v0."""
    name, colon, settings = agent.partition(":")
    shipped = isinstance(_agents.get(name.strip(), {}).get(0), str)
    return f"{name.strip()}-v0{colon}{settings}" if shipped else agent


def as_recorded(agent: str, version: str | None) -> str:
    """The name with the version that a file recorded for it, if it is a bare one."""
    name, colon, settings = agent.partition(":")
    if version is None or name.strip() not in _agents:
        return as_first_released(agent)
    if not re.fullmatch(rf"{name.strip()}-v\d+", version):
        raise MobZooError(f"{shown(version)} is not a version of the agent {name}")
    return version + colon + settings


def resolve(agent: str | os.PathLike[str], game: Game | None = None) -> Named:
    """Take a name apart. This imports the module of a `py:` agent, and builds nothing.

    A bare name means the newest version that can play `game`.
    """
    if not isinstance(agent, str | os.PathLike):
        raise MobZooError(f"an agent is named by a string or a path, not by {agent!r}")
    if isinstance(agent, str) and agent.startswith("py:"):
        return _own(agent)
    name, _, settings = os.fspath(agent).partition(":")
    match = _NAME.fullmatch(name.strip()) if isinstance(agent, str) else None
    if match is None or match[1] not in _agents:
        return _stored(os.fspath(agent))
    versions = _agents[match[1]]
    version = _newest(versions, game) if match[2] is None else int(match[2])
    if version not in versions:
        raise unknown("version", name, (f"{match[1]}-v{known}" for known in sorted(versions)))
    factory, full = versions[version], f"{match[1]}-v{version}"
    if isinstance(factory, str):
        return Named("shipped", full, settings)
    return Named("registered", full, settings, _source(getattr(factory, "__module__", "")))


def files_named_by(named: Named) -> dict[str, Path]:
    """By option. A bare word is taken as a word, even if a file has that name."""
    files = {}
    for key, value in named.options.items():
        path = Path(os.path.expanduser(value))
        if named.name.startswith("champion-") and key == "weights":
            if value not in PRETRAINED:
                files[key] = path / checkpoint.AGENT_FILE if os.path.isdir(path) else path
        elif any(sign in value for sign in "./\\") and os.path.isfile(path):
            files[key] = path
    return files


def source_of(named: Named) -> Path | None:
    """The file of the user's code that it names. This imports it."""
    if not named.code:
        return None
    own.find(named.code)
    return _source(named.code.partition(":")[0])


def _newest(versions: dict[int, Factory | str], game: Game | None) -> int:
    """If none can play the game, the oldest will say why."""
    oldest, *newer = sorted(versions)
    for version in reversed(newer):
        plays = getattr(_imported(versions[version]), "plays", None)
        if game is None or plays is None or plays(game):
            return version
    return oldest


def _imported(factory: Factory | str) -> Factory:
    return resolve_name(factory) if isinstance(factory, str) else factory


def _own(agent: str) -> Named:
    match = _OWN.fullmatch(agent)
    if match is None:
        raise MobZooError(f"expected py:MODULE:ATTRIBUTE, such as py:mine:act, not {agent!r}")
    own.find(match[1])
    return Named("py", f"py:{match[1]}", match[2] or "", _source(match[1].partition(":")[0]))


def _source(module: str) -> Path | None:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file) if file and os.path.isfile(file) else None


def _stored(agent: str) -> Named:
    # A path may hold a colon of its own, and so may an option that names a file.
    for end in reversed([colon.start() for colon in re.finditer(r":|\Z", agent)]):
        name, settings = agent[:end], agent[end + 1 :]
        if not os.path.exists(os.path.expanduser(name)):
            continue
        path = Path(name).expanduser()
        if (path / SB3_FILE).is_file():
            return Named("sb3", str(path), settings, path / SB3_FILE)
        if path.is_dir():
            return Named("checkpoint", str(path), settings, path / checkpoint.AGENT_FILE)
        return Named("sb3" if path.suffix == ".zip" else "checkpoint", str(path), settings, path)
    choices = [*list_agents(), "py:MODULE:ATTRIBUTE", "or the path of a run or checkpoint"]
    raise unknown("agent", agent, choices)


def factory_of(named: Named) -> Factory:
    if named.kind == "checkpoint":
        return partial(from_checkpoint, Path(named.name))
    if named.kind == "sb3":
        return partial(resolve_name("mobzoo_agents.sb3:load"), Path(named.name))
    name, _, version = named.name.rpartition("-v")
    return _imported(_agents[name][int(version)])


def _converted(named: Named, parameters: Sequence[inspect.Parameter]) -> dict[str, Any]:
    known = {p.name: p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    values = {}
    for key, text in named.options.items():
        if key not in known:
            raise unknown(f"option of the agent {named.name}", key, known)
        try:
            values[key] = TypeAdapter(_type_of(known[key])).validate_python(text)
        except ValidationError as error:
            raise MobZooError(f"agent {named.name}, option {key}: {first_fault(error)}") from None
        except PydanticUserError:
            raise MobZooError(f"agent {named.name}: no text can give the option {key}") from None
    for key, parameter in known.items():
        if parameter.default is parameter.empty and key not in values:
            raise MobZooError(f"the agent {named.name} needs the option {key}")
    return values


def _type_of(parameter: inspect.Parameter) -> Any:
    if parameter.annotation is not parameter.empty:
        return parameter.annotation
    return type(parameter.default) if isinstance(parameter.default, int | float) else str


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
