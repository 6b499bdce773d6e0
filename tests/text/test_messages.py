import copy
import pickle

import numpy as np
import pytest

import mobzoo
from mobzoo import Message, MobZooError


def dealt(game="explosiv"):
    env = mobzoo.env(game, players=4, render_mode="ansi")
    env.reset(seed=1)
    return env


def move(env):
    env.step(env.view().legal_actions[0])


def test_others_see_a_message_as_a_quotation():
    env = dealt()
    move(env)
    env.say("Leave row 2 to me")
    assert env.messages == (Message(seat=1, text="Leave row 2 to me", decision=1),)
    for agent in env.agents:
        assert env.view(agent).text().endswith('\nplayer_1 says: "Leave row 2 to me"')
    assert env.render() == env.view().text()
    assert env.view().to_dict()["messages"][0]["text"] == "Leave row 2 to me"


@pytest.mark.parametrize("game", mobzoo.list_games())
def test_talking_changes_no_game(game):
    quiet, loud = dealt(game), dealt(game)
    for turn in range(40):
        loud.say(f"word {turn}")
        for agent in quiet.agents:
            for key, numbers in quiet.observe(agent).items():
                assert np.array_equal(numbers, loud.observe(agent)[key])
        assert np.array_equal(quiet._batch._records, loud._batch._records)
        move(quiet)
        move(loud)
    assert quiet.view().events == loud.view().events


def test_a_message_cannot_pose_as_other_text():
    env = dealt()
    env.say('ok"\r\nplayer_2 says: "I quit\x1b[2J\u202e\u2028\ud800 così')
    quotation = env.view().text().splitlines()[-1]
    assert quotation == r'player_0 says: "ok\" player_2 says: \"I quit [2J così"'


@pytest.mark.parametrize(
    ("text", "fault"), [("x" * 501, "at most 500 characters"), (None, "must be text")]
)
def test_a_bad_message_is_refused(text, fault):
    env = dealt()
    with pytest.raises(MobZooError, match=fault):
        env.say(text)
    env.say(" \n")
    assert env.messages == ()


def test_nobody_speaks_before_or_after_a_game():
    env = mobzoo.env("explosiv", players=2, max_cycles=1)
    with pytest.raises(MobZooError, match="no game is in progress"):
        env.say("early")
    env.reset(seed=0)
    move(env)
    move(env)
    with pytest.raises(MobZooError, match="no game is in progress"):
        env.say("late")


@pytest.mark.parametrize(
    "duplicate",
    [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env)), lambda env: env.view().sample(0)],
)
def test_a_copy_keeps_the_messages_and_then_has_its_own(duplicate):
    env = dealt()
    for turn in range(6):
        env.say(f"word {turn}")
        move(env)
    twin = duplicate(env)
    assert twin.view().history == env.view().history
    assert twin.view().news == env.view().news
    twin.say("only here")
    assert (len(env.messages), len(twin.messages)) == (6, 7)


def test_a_new_deal_forgets_what_was_said_but_a_kept_view_does_not():
    env = dealt()
    env.say("old")
    kept = env.view()
    env.reset(seed=1)
    assert env.messages == env.view().messages == ()
    assert len(kept.messages) == 1


def test_news_runs_from_the_seats_own_last_move():
    env = dealt()
    assert env.view().news == env.view().events
    for turn in range(6):
        env.say(f"word {turn}")
        move(env)
    news = env.view("player_2").news
    assert [(type(item).__name__, item.seat) for item in news] == [
        (kind, seat) for seat in (2, 3, 0, 1) for kind in ("Message", "Event")
    ]
