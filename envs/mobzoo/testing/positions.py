"""Positions from seeded random play, and the few things that the checks do with them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.batch import Batch, Step
from mobzoo.core.game import Game
from mobzoo.core.positions import Positions
from mobzoo.core.records import Array, RecordType
from mobzoo.core.setup import Setup
from mobzoo.core.view import View, Views
from mobzoo.testing.soaking import checked_play

_GAMES = 32
_MOST_POSITIONS = 6000
_last_positions: dict[tuple[Game, bytes], Array] = {}


def require(holds: object, fault: str) -> None:
    """An `assert` that `python -O` keeps."""
    if not holds:
        raise AssertionError(fault)


def require_same(one: Array, other: Array, layout: RecordType, fault: str) -> None:
    """Compare rows of records, and name the fields that differ."""
    differs = one.view(np.uint8) != other.view(np.uint8)
    if differs.any():
        row = differs.any(axis=1).argmax()
        names = list(dict.fromkeys(layout.name_at(at) for at in np.flatnonzero(differs[row])))
        raise AssertionError(f"{fault}: {', '.join(names[:8])}")


def varied(setup: Setup, **options: Any) -> Setup:
    """The same setup with some options changed."""
    settings = setup.to_dict() | options
    del settings["game"]
    return Setup.create(setup.game, **settings)


def positions(setup: Setup, count: int = _MOST_POSITIONS) -> Array:
    """True records of games in progress. Phases take turns, so that a few hold the rare ones."""
    key = setup.game, setup.template.tobytes()
    if key not in _last_positions:
        _last_positions.clear()
        _last_positions[key] = _find_positions(setup)
    return _last_positions[key][:count].copy()


def _find_positions(setup: Setup) -> Array:
    batch = Batch(setup, _GAMES, seed=0, auto_reset=False)
    kept = [batch.positions(~step.done).records for step, _ in checked_play(batch, batch.reset())]
    records = np.concatenate(kept)
    order = np.random.default_rng(0).permutation(len(records))
    phase, turn = phases(setup, records)[order], np.empty(len(records), np.int64)
    for each in np.unique(phase):
        turn[phase == each] = np.arange(np.count_nonzero(phase == each))
    return records[order[np.argsort(turn, kind="stable")[:_MOST_POSITIONS]]]


def phases(setup: Setup, records: Array) -> Array:
    """A number for each set of action kinds on offer, which stands in for the game's phase."""
    starts = [kind.start for kind in setup.game.actions.kinds]
    offered = np.maximum.reduceat(masks(setup, records), starts, axis=1) != 0
    return offered @ np.random.default_rng(0).integers(2**48, size=len(starts))


def masks(setup: Setup, records: Array) -> Array:
    out = np.zeros((len(records), setup.game.actions.size), np.int8)
    setup.game.kernels.legal(records, out)
    return out


def observed(setup: Setup, records: Array, seat: int) -> Array:
    out = np.empty((len(records), setup.game.observation_size), np.float32)
    setup.game.kernels.observe(records, np.full(len(records), seat), out)
    return out


def revealed(setup: Setup, records: Array) -> Array:
    out = np.zeros((len(records), setup.game.secrets.dtype.itemsize // 4), np.float32)
    setup.game.kernels.reveal(records, out)
    return out


def views_of(setup: Setup, records: Array, seat: int) -> Views:
    return Views.of(setup, records.copy(), np.full(len(records), seat), np.arange(len(records)))


def resampled(setup: Setup, records: Array, seat: int, seed: int = 0) -> Array:
    """For each true record, another that the seat can't tell from it."""
    views = views_of(setup, records, seat)
    setup.game.kernels.resample(views.records, views.seat, seed * len(records) + views.ids)
    return views.records


def batch_at(setup: Setup, records: Array) -> tuple[Batch, Step]:
    """A batch that goes on from these records, and its first step."""
    batch = Batch(setup, len(records), seed=0, auto_reset=False)
    return batch, batch.reset(positions=Positions(setup, records, np.zeros(len(records), np.int64)))


def after(env: MobZooEnv, record: Array, action: int, seat: int) -> View:
    """The seat's view after an action from a record, with just that step's events."""
    env._resume(record)
    env.step(action)
    return env.view(env.possible_agents[seat])


def legal_actions(env: MobZooEnv) -> Array:
    return np.flatnonzero(env.observe(env.agent_selection)["action_mask"])


def in_progress(env: MobZooEnv) -> bool:
    return not (env.terminations[env.agent_selection] or env.truncations[env.agent_selection])


def random_moves(env: MobZooEnv, seed: int) -> Iterator[int]:
    """Play on to the end, yielding each action before it is played."""
    rng = np.random.default_rng(seed)
    while in_progress(env):
        legal = legal_actions(env)
        require(len(legal), "the seat to act has no move")
        action = int(legal[rng.integers(len(legal))])
        yield action
        env.step(action)
