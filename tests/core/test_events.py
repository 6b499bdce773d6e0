import copy

import pytest

import mobzoo
from examples import bribes
from mobzoo.core.events import ROOM_FOR_A_STEP, EventLog, decode, emit, whisper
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
