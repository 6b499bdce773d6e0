"""The files that a worker needs and may not have: checkpoints, and the user's own code."""

import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name

import mobzoo
from mobzoo import Game, MobZooError
from mobzoo_agents import own, sb3
from mobzoo_agents.registry import files_named_by, resolve

MOST_BYTES = 2**30
_THERE = "<bundle>"
"""Stands for the folder that a worker unpacks into."""
_CODE = "code"
_OURS = ("__main__", "mobzoo", "mobzoo_agents", "mobzoo_training", "mobzoo_app")


class Bundle:
    """Packed by the driver, pickled, and unpacked by each worker."""

    def __init__(self, game: Game) -> None:
        self._version = version("mobzoo")
        self._files: dict[str, bytes] = {}
        self._size = 0
        self._packed: dict[Path, str] = {}
        self._modules: set[str] = set()
        self._game: str | None = None
        if not game.state.__module__.startswith("mobzoo."):
            self._game = home_of(game)
            self._pack_code(self._game.partition(":")[0])

    def pack(self, agent: str) -> str:
        """Take the agent's files along. Returns its name for `Unpacked.name`."""
        named = resolve(agent)
        if named.code.startswith("__main__:"):
            raise MobZooError(
                f"a cluster can't load {agent}; name it as py:MODULE:ATTRIBUTE or "
                "network=MODULE:CLASS, in a module that you import"
            )
        if named.kind == "registered":
            raise MobZooError(
                f"a cluster can't load the agent {agent}; name it as py:MODULE:ATTRIBUTE"
            )
        name, options = named.name, named.options
        if named.code:
            own.find(named.code)
            self._pack_code(named.code.partition(":")[0])
        if named.kind != "py" and named.path is not None:
            name = self._pack_file(named.path)
            if named.kind == "sb3":  # its pickles name the user's classes, and don't hold them
                self._pack_classes(sb3.Model(named.path))
        files = {key: self._pack_file(path) for key, path in files_named_by(named).items()}
        if name == named.name and not files:
            return agent
        listed = ",".join(f"{key}={_quoted(text)}" for key, text in (options | files).items())
        return f"{name}:{listed}" if listed else name

    def _pack_file(self, path: Path) -> str:
        path = path.expanduser().resolve()
        if path not in self._packed:
            # The suffix tells a file's kind. The rest of its name might confuse an agent's.
            self._packed[path] = f"{len(self._packed)}{path.suffix.replace(':', '')}"
            self._add(self._packed[path], path)
        return f"{_THERE}/{self._packed[path]}"

    def _pack_classes(self, model: sb3.Model) -> None:
        own.search_current_folder()
        for module in model.modules():
            with suppress(ImportError):  # a class from a script is in the pickle itself
                importlib.import_module(module)
                self._pack_code(module)

    def _pack_code(self, module: str) -> None:
        """The module, and those that were imported from beside it. Packages go whole."""
        top = module.partition(".")[0]
        place = None if top in _OURS or top in sys.stdlib_module_names else _place_of(top)
        if place is None or {"site-packages", "dist-packages"} & set(place.parts):
            return
        for name in [name for name in sys.modules if "." not in name and name not in _OURS]:
            found = _place_of(name)
            if found is not None and found.parent == place.parent and name not in self._modules:
                self._modules.add(name)
                for file in _files_in(found):
                    self._add(f"{_CODE}/{file.relative_to(place.parent).as_posix()}", file)

    def _add(self, name: str, path: Path) -> None:
        try:
            self._size += path.stat().st_size
            if self._size > MOST_BYTES:
                raise MobZooError(
                    f"with {path}, the files to send to the cluster come to over "
                    f"{MOST_BYTES // 2**30} GiB; install large packages on its nodes instead"
                )
            self._files[name] = path.read_bytes()
        except OSError as error:
            raise MobZooError(f"{path}: {error.strerror}") from None


class Unpacked:
    """A bundle in a temporary folder, with its code importable and its game registered."""

    def __init__(self, bundle: Bundle) -> None:
        if bundle._version != version("mobzoo"):
            raise MobZooError(
                f"a node of the cluster has MobZoo {version('mobzoo')}, not {bundle._version}"
            )
        self._folder = tempfile.TemporaryDirectory(prefix="mobzoo-")
        self.folder = Path(self._folder.name)
        for name, data in bundle._files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data)
        # Ray reuses its processes, and the user may have edited the code since.
        for name in [name for name in sys.modules if name.partition(".")[0] in bundle._modules]:
            del sys.modules[name]
        sys.path.insert(0, str(self.folder / _CODE))
        importlib.invalidate_caches()
        if bundle._game is not None:
            _register(bundle._game)

    def name(self, packed: str) -> str:
        return packed.replace(_THERE, str(self.folder))


def home_of(game: Game) -> str:
    """`module:attribute`, where the module is as near as can be to the game's own code."""
    package = game.state.__module__.partition(".")[0]
    modules = sorted(sys.modules.items(), key=lambda item: item[0].partition(".")[0] != package)
    for module, contents in modules:
        for attribute, value in list(getattr(contents, "__dict__", {}).items()):
            if value is game and not {module, package} & {"__main__", "__mp_main__"}:
                return f"{module}:{attribute}"
    raise MobZooError(f"a cluster can't load {game.id}; define it in a module that you import")


def _register(home: str) -> None:
    try:
        game = resolve_name(home)
    except (ImportError, AttributeError) as error:
        raise MobZooError(f"a node of the cluster can't load the game {home}: {error}") from None
    try:
        mobzoo.get_game(game.id)
    except MobZooError:
        mobzoo.register(game)


def _place_of(module: str) -> Path | None:
    """The folder of a package that has been imported, or the file of a module."""
    contents = getattr(sys.modules.get(module), "__dict__", {})
    place = next(iter(contents.get("__path__") or ()), None) or contents.get("__file__")
    return Path(os.path.realpath(Path(place).parent), Path(place).name) if place else None


def _files_in(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for folder, folders, files in os.walk(place):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        yield from (Path(folder, name) for name in files if not name.startswith("."))


def _quoted(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'
