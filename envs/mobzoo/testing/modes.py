"""The same rules in another process: interpreted, or compiled with every index checked."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.errors import MobZooError
from mobzoo.core.game import Game
from mobzoo.core.records import Array
from mobzoo.core.setup import Setup
from mobzoo.core.view import header
from mobzoo.testing import play, secrecy
from mobzoo.testing.positions import (
    legal_actions,
    observed,
    positions,
    random_moves,
    require,
    require_same,
    resampled,
    revealed,
    varied,
    views_of,
)

_IN_CHILD = "MOBZOO_CHECKING"


def interpreted_equals_compiled(*setups: Setup) -> None:
    """With NUMBA_DISABLE_JIT=1 the rules give the same records, and every value fits its field."""
    jobs = []
    for setup in setups:
        setup = varied(setup, max_cycles=None)
        env = MobZooEnv(setup)
        env.reset(seed=9)
        moves = [(action, env._state.raw.copy()) for action in random_moves(env, 9)]
        actions, records = [move[0] for move in moves], [move[1] for move in moves]
        probes = np.concatenate([positions(setup, 16), [records[-1]]])
        whole_game = actions, np.array([*records, env._state.raw])
        jobs.append((setup, (*whole_game, probes, _outputs(setup, probes))))
    _in_child("NUMBA_DISABLE_JIT", _compare_interpreted, jobs)


def _outputs(setup: Setup, records: Array) -> dict[str, Array]:
    """What each kernel makes of the records."""
    env, seat = MobZooEnv(setup), setup.players - 1
    setup.game.kernels.check(records)
    stepped, events, rewards = [], [], []
    for record in records:
        env._resume(record)
        env.step(legal_actions(env)[-1])
        stepped.append(env._state.raw.copy())
        events.append(env._log.rows().copy())
        rewards.append(list(env.rewards.values()))
    return {
        "step": np.array(stepped),
        "redact": views_of(setup, records, seat).records,
        "resample": resampled(setup, records, seat),
        "events": np.concatenate(events),
        "rewards": np.array(rewards),
        "observe": observed(setup, records, seat),
        "reveal": revealed(setup, records),
    }


def _compare_interpreted(
    setup: Setup, actions: list[int], records: Array, probes: Array, compiled: dict[str, Array]
) -> None:
    game, env = setup.game, MobZooEnv(setup)
    env.reset(seed=9)
    require_same(env._state.raw[None], records[:1], game.state, "interpreted, the deal differs")
    # Observing is most of an interpreted step, so the whole game goes without.
    stepped, mask = records[:-1].copy(), np.zeros(game.actions.size, np.int8)
    for record, action in zip(stepped, actions, strict=True):
        state = game.state(record)
        game.kernels.advance(state, action, mask)
        while game.rules.deal_next_game(state, setup.template):
            game.kernels.advance(state, -1, mask)
    header(stepped, "decisions")[:] += 1
    require_same(stepped, records[1:], game.state, "interpreted, a move differs")
    for name, output in _outputs(setup, probes).items():
        fault = f"interpreted, `{name}` differs"
        if output.dtype == np.uint8:
            require_same(output, compiled[name], game.state, fault)
        else:  # Python rounds to float32 only on storing
            alike = output.shape == compiled[name].shape
            require(alike and np.allclose(output, compiled[name], rtol=0, atol=1e-5), fault)


def indices_stay_in_bounds(*setups: Setup) -> None:
    """With NUMBA_BOUNDSCHECK=1, random play and resampling raise no IndexError."""
    _in_child("NUMBA_BOUNDSCHECK", _play_bounds_checked, [(setup, ()) for setup in setups])


def _play_bounds_checked(setup: Setup) -> None:
    play.random_play_keeps_the_invariants(setup)
    secrecy.resampled_worlds_play_to_the_end(setup)


def _in_child(switch: str, task: Callable[..., None], jobs: list[tuple[Setup, Any]]) -> None:
    if _IN_CHILD in os.environ:
        raise MobZooError('importing the game runs the checks; use `if __name__ == "__main__":`')
    work = [(_home_of(setup.game), setup.to_dict(), arguments) for setup, arguments in jobs]
    plain = {"NUMBA_DISABLE_JIT": "0", "PYTHONPATH": os.pathsep.join(sys.path), _IN_CHILD: "1"}
    child = subprocess.run(
        [sys.executable, "-c", f"from {__name__} import _serve; _serve()"],
        input=pickle.dumps((task, work)),
        env=os.environ | plain | {switch: "1"},
        capture_output=True,
    )
    report = child.stderr.decode(errors="replace")[-4000:]
    require(child.returncode == 0, f"with {switch}=1 (exit status {child.returncode}):\n{report}")


def _serve() -> None:
    task, work = pickle.load(sys.stdin.buffer)
    for home, settings, arguments in work:
        print(f"{settings.pop('game')} for {settings['players']} players", file=sys.stderr)
        task(Setup.create(resolve_name(home), **settings), *arguments)


def _home_of(game: Game) -> str:
    """The `module:attribute` under which another process can import the game."""
    homes = []
    for module in list(sys.modules.values()):
        members = getattr(module, "__dict__", {})
        keys = [key for key, value in members.items() if value is game]
        if keys and "__file__" in members:
            name = module.__spec__.name if module.__spec__ else Path(members["__file__"]).stem
            # A script, which may only have imported the game, is the last resort.
            homes.append((module.__name__ == "__main__", len(name), f"{name}:{keys[0]}"))
    if not homes:
        raise MobZooError(f"{game.id} must be a global of a module, for another process to import")
    return min(homes)[-1]
