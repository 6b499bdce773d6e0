"""The reverse of secrecy: a change in any public field of a record shows in some observation."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.compiler import bounds_checked
from mobzoo.core.errors import MobZooError
from mobzoo.core.game import Game
from mobzoo.core.kernels import Kernels
from mobzoo.core.options import Options
from mobzoo.core.records import Array, RecordType
from mobzoo.core.registry import get_game
from mobzoo.core.setup import Setup
from mobzoo.core.state import GameState
from mobzoo.testing.positions import positions, require, varied, views_of

_POSITIONS = 2000
_TRIES = 500  # for each field and player count
_DEALS = 8
_CORES_OWN = {field.name for field in GameState.layout} - {"seat"}


def check_observations(name: str) -> None:
    """Every public field of the game's record is observed, but for those in `Game.unobserved`.

    It plays with the default options, at every player count. A declared field whose every change
    shows, or that never changes in the open, is a fault too.
    """
    game = get_game(name)
    declared = [field for fields in (game.unobserved or {}).values() for field in fields]
    missed = {field: share for field, share in unobserved_shares(game).items() if share}
    faults = [
        f"`{field}`: {share:.1%} of its changes show in no observation"
        for field, share in missed.items()
        if field not in declared
    ]
    faults += [
        f"`{field}` is declared, but no public change of it goes unobserved"
        for field in declared
        if field not in missed
    ]
    require(not faults, "\n".join([f"{game.id} doesn't match its `unobserved`:", *faults]))


def unobserved_shares(game: Game) -> dict[str, float]:
    """For each field that changes in the open, the share of changes that no seat observes."""
    # Each changed value is one that play gives the field. But the rest of the record may not fit
    # it, so nothing runs on a changed record but an `observe` that checks its bounds.
    observe = Kernels(game).observe
    shown: dict[str, list[bool]] = defaultdict(list)
    for players in game.players:
        setup = Setup.create(game, players)
        trial = _Trial(setup)
        with bounds_checked():
            observe(trial.records[:0], np.zeros(0, np.int64), _blank_observations(setup, 0))
        for field, (element, offsets) in _fields(game.state).items():
            if field not in _CORES_OWN:
                before, after = trial.changes(element, offsets)
                shown[field] += _shows(setup, observe, before, after)
    return {field: 1 - sum(shows) / len(shows) for field, shows in shown.items() if shows}


def _fields(layout: RecordType) -> dict[str, tuple[Any, Array]]:
    """Each field of numbers, as in `rows.length`: its type, and where each of its cells starts."""
    found = {}
    for field in layout.layout:
        places = np.arange(math.prod(field.shape)) * field.dtype.base.itemsize
        starts = layout.offset(field.name) + places
        if not field.nested:
            found[field.name] = field.element, starts
            continue
        for name, (element, offsets) in _fields(field.element).items():
            found[f"{field.name}.{name}"] = element, np.add.outer(starts, offsets).ravel()
    return found


class _Trial:
    """Positions from random play of one setup, and changes to their public cells."""

    def __init__(self, setup: Setup) -> None:
        self.records = positions(setup, _POSITIONS)
        self._kept = np.ones(self.records.shape, bool)
        for seat in range(setup.players):
            self._kept &= views_of(setup, self.records, seat).records == self.records
        env, deals = MobZooEnv(setup), []
        for deal in range(_DEALS):
            env.reset(seed=deal)
            deals.append(env._state.raw.copy())
        self._deals, self._template = np.array(deals), setup.template
        self._other_options = np.concatenate([setup.template, *_other_templates(setup)])

    def changes(self, element: Any, offsets: Array) -> tuple[Array, Array]:
        """Some of the positions, and each with one or two of these cells changed."""
        spans = offsets[:, None] + np.arange(np.dtype(element).itemsize)

        def cells(records: Array) -> Array:
            return np.ascontiguousarray(records[:, spans]).view(element)[..., 0]

        values, public = cells(self.records), np.asarray(self._kept[:, spans].all(axis=2))
        deals, template = cells(self._deals), cells(self._template)
        # A cell that is still as dealt may be an empty slot, whose contents mean nothing.
        in_use = values != np.where((deals == deals[0]).all(axis=0), deals[0], template)
        options = cells(self._other_options)
        is_option = (options != template).any(axis=0) & (values == template).all(axis=0)
        usable = public & (in_use | is_option)
        live = np.flatnonzero(usable.any(axis=0))
        if not len(live):
            return self.records[:0], self.records[:0]
        taken = [
            np.unique(options[:, cell] if is_option[cell] else values[public[:, cell], cell])
            for cell in live
        ]
        rows, changed = _changed(values[:, live], usable[:, live], public[:, live], taken)
        before, after = self.records[rows], self.records[rows]
        after[:, spans[live].ravel()] = np.ascontiguousarray(changed).view(np.uint8)
        return before, after


def _changed(
    values: Array, usable: Array, public: Array, taken: list[Array]
) -> tuple[Array, Array]:
    """Rows of `values`, and new values for them. `taken` lists what play gives each cell."""
    rng, tries = np.random.default_rng(0), np.arange(_TRIES)
    table = np.array([np.resize(seen, max(map(len, taken))) for seen in taken])
    rows, first = rng.choice(np.argwhere(usable), _TRIES).T
    one = values[rows]
    one[tries, first] = table[first, rng.integers(table.shape[1], size=_TRIES)]
    step = one[tries, first] - values[rows, first]
    # Then a second cell moves with it, or against it: a net or a sum would hide that.
    second = rng.integers(len(taken), size=_TRIES)
    changed, valid = [one], [step != 0]
    for sign in (1, -1):
        two = one.copy()
        two[tries, second] += sign * step
        is_taken = (table[second] == two[tries, second, None]).any(axis=1)
        changed.append(two)
        valid.append((step != 0) & (second != first) & public[rows, second] & is_taken)
    kept = np.concatenate(valid)
    return np.tile(rows, len(changed))[kept], np.concatenate(changed)[kept]


def _other_templates(setup: Setup) -> Iterator[Array]:
    """The record that a deal starts from, with one of the game's own options changed."""
    schemas = setup.game.options.model_json_schema()["properties"]
    for name, value in setup.options:
        if name in Options.model_fields:
            continue
        choices = schemas[name].get("enum", [])
        if isinstance(value, int):
            choices = [not value] if isinstance(value, bool) else [*choices, value - 1, value + 1]
        for choice in choices:
            with suppress(MobZooError):
                yield varied(setup, **{name: choice}).template


def _blank_observations(setup: Setup, count: int) -> Array:
    return np.empty((count, setup.game.observation_size), np.float32)


def _shows(setup: Setup, observe: Any, before: Array, after: Array) -> list[bool]:
    """Whether any seat observes each change. One that `observe` can't take is left out."""
    unseen = np.arange(len(before))
    try:
        for seat in range(setup.players):
            seats = np.full(len(unseen), seat)
            one, other = (_blank_observations(setup, len(unseen)) for _ in range(2))
            observe(before[unseen], seats, one)
            observe(after[unseen], seats, other)
            unseen = unseen[(one == other).all(axis=1)]
    except (IndexError, ArithmeticError):
        if len(before) == 1:
            return []
        halves = zip(np.array_split(before, 2), np.array_split(after, 2), strict=True)
        return [shows for half in halves for shows in _shows(setup, observe, *half)]
    return np.isin(np.arange(len(before)), unseen, invert=True).tolist()
