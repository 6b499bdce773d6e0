"""`heuristic`: a game's compiled rules of thumb."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import numpy as np

from mobzoo import Game, MobZooError, Setup, Views, get_game
from mobzoo.core.compiler import kernel
from mobzoo.core.errors import unknown
from mobzoo.core.memory import record_at
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent
from mobzoo_agents.outlook import Outlook


@dataclass(frozen=True, eq=False)
class Heuristic:
    game: str
    """A pinned name, such as `explosiv-v0`."""
    choose: Callable[[Any, Array, int, int], int]
    """The rule (redacted state, mask, style, key) -> a legal action. It changes no argument."""
    styles: tuple[str, ...] = ("default",)
    """`choose` gets an index into these. The first is the default."""
    outlook: Outlook | str | None = None
    """How `search` judges an unfinished game, or its "module:attribute". By default, by score."""
    version: int = 0
    """The N of `heuristic-vN` that plays by it."""
    expected_style: Callable[[Any, int, int], int] | None = None
    """The rule (sampled state, searching seat, key) -> the style in which a rival, the seat to act,
    makes this move of a playout. Without it, `search` takes all to play in the first style."""

    @cached_property
    def kernel(self) -> Callable[[Array, Array, int, Array, Array], None]:
        State, choose = get_game(self.game).state, self.choose

        def heuristic(records: Array, masks: Array, style: int, keys: Array, out: Array) -> None:
            for i in range(len(out)):
                out[i] = choose(record_at(State, records, i), masks[i], style, int(keys[i]))

        return kernel(heuristic, f"the heuristic of {self.game}")


# By game, and by the N of `heuristic-vN`. Ours are imported when they are first used.
_heuristics: dict[tuple[str, int], Heuristic | str] = {
    ("bootleggers-v0", 0): "mobzoo_agents.heuristics.bootleggers:HEURISTIC",
    ("bootleggers-v1", 1): "mobzoo_agents.heuristics.bootleggers:HEURISTIC_V1",
    ("explosiv-v0", 0): "mobzoo_agents.heuristics.explosiv:HEURISTIC",
    ("gangster-v0", 0): "mobzoo_agents.heuristics.gangster:HEURISTIC",
    ("gangster-v0", 1): "mobzoo_agents.heuristics.gangster_v1:HEURISTIC",
    ("nostra_city-v0", 0): "mobzoo_agents.heuristics.nostra_city:HEURISTIC",
    ("nostra_city-v1", 1): "mobzoo_agents.heuristics.nostra_city:HEURISTIC_V1",
}


def add_heuristic(heuristic: Heuristic) -> None:
    game = get_game(heuristic.game).id
    if (game, heuristic.version) in _heuristics:
        raise MobZooError(f"{game} already has a heuristic")
    _heuristics[game, heuristic.version] = heuristic


def added_heuristics(game: Game) -> list[Heuristic]:
    """Those that `register` added."""
    found = (_heuristics[game.id, version] for version in heuristic_versions(game))
    return [heuristic for heuristic in found if not isinstance(heuristic, str)]


def heuristic_versions(game: Game) -> list[int]:
    return sorted(version for name, version in _heuristics if name == game.id)


def heuristic_of(game: Game, version: int | None = None) -> Heuristic | None:
    """The game's newest heuristic, or its newest up to `version`."""
    known = [one for one in heuristic_versions(game) if version is None or one <= version]
    found = _heuristics[game.id, known[-1]] if known else None
    return resolve_name(found) if isinstance(found, str) else found


class HeuristicAgent(Agent):
    version = 0
    games_at_once = 1024

    @classmethod
    def plays(cls, game: Game) -> bool:
        return cls.version in heuristic_versions(game)

    def __init__(self, setup: Setup, seed: int | None = None, style: str | None = None) -> None:
        super().__init__(setup, seed)
        if not heuristic_versions(setup.game):
            raise MobZooError(f"{setup.game.id} has no heuristic; `register` adds one")
        heuristic = heuristic_of(setup.game, self.version)
        if heuristic is None or not self.plays(setup.game):
            fitting = f"heuristic-v{heuristic_versions(setup.game)[-1]}"
            raise MobZooError(
                f"heuristic-v{self.version} can't play {setup.game.id}; {fitting} can"
            )
        if style is not None and style not in heuristic.styles:
            raise unknown(f"{setup.game.name} heuristic style", style, heuristic.styles)
        self._heuristic = heuristic
        self._style = 0 if style is None else heuristic.styles.index(style)

    def choose(self, views: Views) -> Array:
        actions, keys = np.empty(len(views), np.int64), self.move_keys(views)
        self._heuristic.kernel(views.records, views.action_mask, self._style, keys, actions)
        return actions


class HeuristicAgentV1(HeuristicAgent):
    version = 1
