"""What a user has registered in this process, for another process of the same machine.

What lives in a module is imported there. What was defined in a script or a notebook is sent
whole, as running the script again would repeat all else that it does.
"""

import io
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, replace
from pkgutil import resolve_name
from typing import Any, get_type_hints

import cloudpickle

import mobzoo
import mobzoo_agents
from mobzoo import Game, MobZooError
from mobzoo.core.compiler import rule
from mobzoo.core.fingerprint import all_rules
from mobzoo.core.records import RecordType
from mobzoo_agents.heuristic import added_heuristics
from mobzoo_agents.registry import factory_of, resolve
from mobzoo_training.cluster.bundle import home_of


def pack(game: Game, agents: Iterable[str]) -> bytes:
    """The game, the heuristics that were added for it, and these agents."""
    factories, in_script = {}, {}
    for named in map(resolve, agents):
        if named.kind == "registered":
            factories[named.name] = factory_of(named)
        elif named.code.startswith("__main__:"):
            attribute = named.code.rpartition(":")[2].partition(".")[0]
            in_script[attribute] = resolve_name(f"__main__:{attribute}")
    heuristics = [replace(one) for one in added_heuristics(game)]  # without their kernels
    pickler = _Pickler(packed := io.BytesIO())
    try:
        pickler.dump((game, heuristics, factories, in_script))
        pickler.dump(list(pickler.rules))
    except Exception as error:  # what can't be pickled may raise anything
        raise MobZooError(
            f"other jobs can't be sent {', '.join([game.id, *factories, *in_script])} ({error}); "
            "define your game and agents in a module that you import"
        ) from error
    return packed.getvalue()


def unpack(packed: bytes) -> None:
    unpickler = pickle.Unpickler(io.BytesIO(packed))
    game, heuristics, factories, in_script = unpickler.load()
    for function in {*unpickler.load()} - all_rules():
        rule(function)
    vars(sys.modules["__main__"]).update(in_script)
    # Importing a module may have registered any of these already.
    with suppress(MobZooError):
        mobzoo.register(game)
    for entry in (*((heuristic,) for heuristic in heuristics), *factories.items()):
        with suppress(MobZooError):
            mobzoo_agents.register(*entry)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._all_rules = {id(function) for function in all_rules()}
        self.rules: list[Any] = []
        """Those that it has met. A copy of a rule is a plain function, until it is told."""

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._all_rules:
            self.rules.append(value)
        if isinstance(value, Game):
            with suppress(MobZooError):
                return resolve_name, (home_of(value),)
            return _blank_game, (), {one.name: getattr(value, one.name) for one in fields(value)}
        if isinstance(value, RecordType) and _is_homeless(value):
            return RecordType, (value.__name__, value.__bases__, _as_written(value))
        return super().reducer_override(value)


def _blank_game() -> Game:
    """Filled in afterwards, as its own functions may refer to it."""
    return object.__new__(Game)


def _is_homeless(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    return kind.__module__ == "__main__" or getattr(module, kind.__name__, None) is not kind


def _as_written(record: RecordType) -> dict[str, Any]:
    """The body of a record's class, without what its metaclass adds."""
    added = {"layout", "dtype", "_flags", *(field.name for field in record.layout)}
    hints = get_type_hints(record, include_extras=True)
    body = {name: value for name, value in vars(record).items() if name not in added}
    return body | {"__annotations__": {name: hints[name] for name in record.__annotations__}}
