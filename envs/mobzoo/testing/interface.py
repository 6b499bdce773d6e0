"""The batch and the AEC environment keep their promises, whatever the game does."""

import copy
import pickle
from collections.abc import Iterator
from itertools import islice
from typing import Any, get_args

import numpy as np

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.batch import Batch, Step
from mobzoo.core.errors import MobZooError
from mobzoo.core.records import Array
from mobzoo.core.setup import Setup
from mobzoo.testing.positions import in_progress, positions, random_moves, require, varied
from mobzoo.testing.soaking import checked_play


def batch_equals_aec(setup: Setup) -> None:
    """A slot of a batch and an environment on its deal show the same, move for move."""
    batch, env = Batch(setup, 3, seed=2, auto_reset=False), MobZooEnv(setup)
    first = batch.reset()
    env.reset(seed=int(first.deal[1]))
    for step, actions in checked_play(batch, first):
        seen = env.observe(env.agent_selection)
        for what, batched, single in (
            ("seat", f"player_{step.seat[1]}", env.agent_selection),
            ("observation", step.observation[1], seen["observation"]),
            ("mask", step.action_mask[1], seen["action_mask"]),
            ("rewards", step.reward[1], list(env.rewards.values())),
            ("end", step.done[1], not in_progress(env)),
        ):
            require(np.array_equal(batched, single), f"the batch and AEC differ in the {what}")
        if step.done[1]:
            require(step.final_scores[1].tolist() == env.scores, "the final scores differ")
            require(np.array_equal(batch.state()[1], env.state()), "the final states differ")
            return
        env.step(actions[1])


def rewards_add_up(setup: Setup) -> None:
    """What `last()` and the batch pay a seat adds up to its win and, if asked for, its lead."""
    players = setup.players
    for reward in get_args(setup.game.options.model_fields["reward"].annotation):
        paying = varied(setup, reward=reward)
        env, batch = MobZooEnv(paying), Batch(paying, 1)
        step = batch.reset(deals=[3])
        env.reset(seed=3)
        start = np.array(env.scores)
        in_aec, in_batch = dict.fromkeys(env.possible_agents, 0.0), np.zeros(players)
        for action in random_moves(env, 3):
            in_aec[env.agent_selection] += env.last(observe=False)[1]
            step = batch.step([action])
            in_batch += step.reward[0]
        for agent in env.agent_iter():
            in_aec[agent] += env.last(observe=False)[1]
            env.step(None)
        require(step.final_scores[0].tolist() == env.scores, "a restart loses the final scores")
        due = (players * step.win_share[0] - 1) / (players - 1) * ~step.truncated[0]
        if reward == "score":
            gain = env.scores - start
            due = due + (players * gain - gain.sum()) / (players - 1) / setup.game.score_scale
        elif reward == "own":
            due = (env.scores - start) / setup.game.score_scale
        for where, paid in (("AEC", list(in_aec.values())), ("batch", in_batch)):
            require(np.allclose(paid, due, atol=1e-3), f"{where} paid {paid}, not {due}")


def one_seed_gives_one_trace(setup: Setup) -> None:
    """Whatever the batch's size or threads, and whatever an environment played before."""
    small, large = Batch(setup, 2, seed=4), Batch(setup, 5, seed=4, threads=2)
    for one, other in islice(zip(_steps(small), _steps(large), strict=True), 300):
        for name, few, many in zip(Step._fields, one, other, strict=True):
            require(np.array_equal(few, many[:2]), f"`{name}` depends on the batch or threads")
    used, new = MobZooEnv(setup), MobZooEnv(setup)
    used.reset(seed=5)
    _trace(used, 50)
    for env in (used, new):
        env.reset(seed=6)
    dealt = new._state.seed
    require(_trace(used, 200) == _trace(new, 200), "a used environment differs from a new one")
    used.reset()
    require(used._state.seed != dealt, "an unseeded reset deals the last game again")


def _steps(batch: Batch) -> Iterator[Step]:
    yield batch.reset()
    while True:
        yield batch.step(batch.random_actions())


def _trace(env: MobZooEnv, moves: int) -> list[Any]:
    trace: list[Any] = [
        (action, env.observe(env.agent_selection)["observation"].tobytes(), env.rewards)
        for action in islice(random_moves(env, 0), moves)
    ]
    return [*trace, _snapshot(env)]


def _snapshot(env: MobZooEnv) -> tuple[Any, ...]:
    seen = {name: array.tobytes() for name, array in env.observe(env.agent_selection).items()}
    return env._state.raw.tobytes(), env.agent_selection, seen, env.view().events


def copies_play_on_alike(setup: Setup) -> None:
    """A deep copy or a pickle made in any phase goes on as the original does, and apart from it."""
    env = MobZooEnv(setup)
    for record in positions(setup, 6):
        env._resume(record)
        _trace(env, 2)
        before = _snapshot(env)
        traces = [
            _trace(twin, 20) for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)))
        ]
        require(_snapshot(env) == before, "playing a copy changes the original")
        require(traces == [_trace(env, 20)] * 2, "a copy plays on differently")


def kept_arrays_survive(setup: Setup) -> None:
    """Later steps leave alone the arrays and views that earlier ones returned."""
    kept: list[tuple[Array, Array]] = []
    for step in islice(_steps(Batch(setup, 2, seed=7)), 10):
        kept += [(array, array.copy()) for array in step]
    env = MobZooEnv(setup)
    env.reset(seed=7)
    for _ in islice(random_moves(env, 7), 10):
        arrays = [*env.observe(env.agent_selection).values(), env.view().as_views.records]
        kept += [(array, array.copy()) for array in (*arrays, env.state())]
    require(all(np.array_equal(*pair) for pair in kept), "a later step overwrote a kept array")


def illegal_actions_change_nothing(setup: Setup) -> None:
    """Masked, negative, huge, fractional and missing actions raise, and no game moves."""
    setup = varied(setup, on_illegal="raise")
    env, batch = MobZooEnv(setup), Batch(setup, 2)
    env.reset(seed=8)
    batch.reset(deals=[8, 8])
    for action in islice(random_moves(env, 8), 3):
        masked = np.flatnonzero(env.view().action_mask == 0)[:1].tolist()
        before = _snapshot(env), batch.positions().records.tobytes()
        wrongs: list[Any] = [*masked, -1, setup.game.actions.size, 2**40, 2**70, action + 0.5, None]
        for wrong in wrongs:
            for step, given in ((env.step, wrong), (batch.step, [action, wrong])):
                try:
                    step(given)
                except MobZooError:
                    continue
                raise AssertionError(f"the action {wrong} was accepted")
        require(
            (_snapshot(env), batch.positions().records.tobytes()) == before,
            "a refusal changed the game",
        )
        batch.step([action, action])
