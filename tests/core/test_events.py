import copy

import numpy as np
import pytest

import mobzoo
from examples import bribes
from mobzoo import MobZooError
from mobzoo.core.batch_log import BatchLog
from mobzoo.core.events import ROOM_FOR_A_STEP, EventLog, decode, emit, nth_log, whisper
from mobzoo.core.state import NOBODY
from mobzoo.testing.positions import random_moves


def logging_to(log):
    state = bribes.State()
    state.log = log.address()
    return state


def test_a_whisper_reaches_its_seats_and_does_not_say_who_else_heard():
    log = EventLog()
    state = logging_to(log)
    emit(state, bribes.Event.FAVOUR, NOBODY, 3)
    whisper(state, 0b101, bribes.Event.SEAL, 0, 6)
    assert [len(log.seen_by(seat)) for seat in range(3)] == [2, 1, 2]
    assert log.seen_by(2)[1, 1] == 0b100
    assert decode(log.seen_by(0), bribes.EVENTS, None) == (
        mobzoo.Event("favour", None, {"worth": 3}, True, "the favour is worth 3"),
        mobzoo.Event("seal", 0, {"envelope": 7}, False, "player_0 seals 7"),
    )


def test_the_log_grows_and_loses_nothing():
    log = EventLog()
    for step in range(7):
        state = logging_to(log)
        for index in range(1000):
            emit(state, 0, 0, 1000 * step + index)
    assert log.rows()[:, 3].tolist() == list(range(7000))


def test_a_step_that_floods_the_log_is_reported():
    log = EventLog()
    state = logging_to(log)
    for _ in range(2 * ROOM_FOR_A_STEP + 1):
        emit(state, 0, 0)
    with pytest.raises(RuntimeError, match="events"):
        log.rows()


def test_a_copied_log_writes_to_its_own_buffer():
    log = EventLog()
    emit(logging_to(log), 0, 0)
    twin = copy.deepcopy(log)
    emit(logging_to(twin), 0, 0)
    assert (len(log.rows()), len(twin.rows())) == (1, 2)


@pytest.mark.usefixtures("with_bribes")
def test_a_forced_move_is_announced_without_the_secret_that_it_plays():
    env = mobzoo.env("bribes", 2, rounds=2)
    env.reset(seed=0)
    assert len(list(random_moves(env, 0))) == 4  # two stakes and one round of bids
    events = env.view("player_0").events
    forced = [(event.seat, event.values) for event in events if event.kind == "forced"]
    assert forced == [(0, {}), (1, {})]
    assert {event.seat for event in events if event.kind == "seal"} == {0}


@pytest.mark.usefixtures("with_bribes")
def test_a_new_deal_starts_a_new_log():
    env = mobzoo.env("bribes")
    env.reset(seed=0)
    list(random_moves(env, 0))
    env.reset(seed=0)
    assert [event.kind for event in env.view().events] == ["favour"]


@pytest.mark.usefixtures("with_bribes")
@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_tells_each_seat_what_its_own_environment_would_across_restarts(threads):
    batch = mobzoo.batch("bribes", 5, seed=0, threads=threads, events=True)
    step, envs = batch.reset(), [mobzoo.env("bribes") for _ in range(5)]
    for move in range(40):
        for game, env in enumerate(envs):
            if move == 0 or step.done[game]:
                env.reset(seed=int(step.deal[game]))
            if (move + game) % 3 == 0:
                batch.say(game, f"move {move}\n")
                env.say(f"move {move}")
            assert batch.messages(game) == env.messages
            for seat, agent in enumerate(env.possible_agents):
                ours, theirs = batch.view(game, seat), env.view(agent)
                assert (ours.history, ours.news) == (theirs.history, theirs.news)
        assert [view.news for view in batch.views([3, 1])] == [envs[i].view().news for i in (3, 1)]
        actions = batch.random_actions()
        step = batch.step(actions)
        for env, action in zip(envs, actions, strict=True):
            env.step(action)


@pytest.mark.usefixtures("with_bribes")
def test_a_batch_holds_the_whole_truth_and_keeping_it_changes_no_game():
    kept, plain = (
        mobzoo.batch("bribes", 3, seed=0, auto_reset=False, events=on) for on in (True, False)
    )
    step, _ = kept.reset(), plain.reset()
    early = kept.view(0)
    while not step.done.all():
        step = kept.step(kept.random_actions())
        assert all(map(np.array_equal, step, plain.step(plain.random_actions())))
    assert {event.seat for event in kept.events(2) if not event.public} == {0, 1, 2, 3}
    assert {event.seat for event in kept.view(2, 1).events if not event.public} == {1}
    assert [event.kind for event in early.events] == ["favour"]
    assert kept.views(events=False)[0].events == plain.view(0).events == ()
    with pytest.raises(MobZooError, match="game 1 is over"):
        kept.say(1, "again?")
    with pytest.raises(MobZooError, match="events=True"):
        plain.events(0)
    with pytest.raises(MobZooError, match="index"):
        kept.events(3)


def test_one_long_game_makes_room_without_disturbing_its_neighbours():
    log, state = BatchLog(3, 2), bribes.State()
    for step in range(4):
        first = log.address()
        for game, count in enumerate((1, ROOM_FOR_A_STEP, 2)):
            state.log = nth_log(first, game)
            for index in range(count):
                emit(state, 0, game, count * step + index)
    for game, count in enumerate((1, ROOM_FOR_A_STEP, 2)):
        assert log.rows(game)[:, 2:4].tolist() == [[game, at] for at in range(4 * count)]
