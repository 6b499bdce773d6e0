"""Which cards may be played, and when a row explodes."""

import pytest

import mobzoo
from tests.games.explosiv.table import choices, events, move, playable, position, worths

SEVEN_CARDS = "A1 B2 C3 D4 A5 B6 C7"


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_round_opens_with_full_hands_and_one_row_more_than_players(players):
    env = mobzoo.env("explosiv", players)
    env.reset(seed=3)
    table = env.view().to_dict()
    assert table["hands"] == [[1, 2, 3, 4, 5, 6, 7, 8]] * players
    assert len(table["rows"]) == players + 1
    assert all(row["worth"] == row["suitcase"] > 0 for row in table["rows"])
    assert len(choices(env)) == 8 * (players + 1)


def test_a_played_card_leaves_the_hand_and_the_turn_passes_clockwise():
    env = position(to_act=3)
    move(env, "play 5 on row 2")
    table = env.view().to_dict()
    assert table["rows"][1]["cards"] == [{"seat": 3, "card": 5}]
    assert table["hands"][3] == [1, 2, 3, 4, 6, 7, 8]
    assert env.agent_selection == "player_0"


def test_nobody_plays_directly_after_their_own_card():
    env = position("B2 A3", "A4 B5")
    assert playable(env, row=1) == []
    assert playable(env, row=2) == [1, 2, 6, 7, 8]


def test_a_number_appears_once_in_a_row():
    env = position("B1 C4 D7")
    assert playable(env, row=1) == [2, 3, 5, 6, 8]
    assert playable(env, row=2) == [1, 2, 3, 4, 5, 6, 7, 8]


def test_eights_may_repeat_without_limit():
    assert 8 in playable(position("B8 C8 D8"), row=1)


def test_an_eight_may_not_follow_its_own_colour():
    assert 8 not in playable(position("A1"), row=1)


def test_a_banned_play_is_refused():
    env = position("B4")
    action = choices(position())["play 4 on row 1"]
    with pytest.raises(mobzoo.MobZooError, match="not legal"):
        env.step(action)


def test_the_eighth_card_turns_the_suitcase_into_a_bomb():
    env = position("A1 B2 C3 D4 A5 B6", to_act=2)
    move(env, "play 7 on row 1")
    assert (worths(env)[0], events(env, "explode")) == (6, [])
    move(env, "play 8 on row 1")
    assert worths(env) == [-3, 3, 8, 1, 5]
    assert [event.values for event in events(env, "explode")] == [{"row": 1}]


def test_a_bomb_may_be_played_on_and_stays_a_bomb():
    env = position(SEVEN_CARDS, to_act=3)
    for _ in range(4):
        move(env, "play 8 on row 1")
    assert len(env.view().to_dict()["rows"][0]["cards"]) == 11
    assert worths(env)[0] == -3
    assert len(events(env, "explode")) == 1


BLOCKED = ("B1 C2", "C1 B2", "D1 A3", "D2 A4", "A5")


def test_a_player_with_no_play_picks_a_card_to_discard():
    env = position(*BLOCKED, hands={0: [1, 2]})
    assert list(choices(env)) == ["discard 1", "discard 2"]
    rows = env.view().to_dict()["rows"]
    move(env, "discard 2")
    table = env.view().to_dict()
    assert (table["hands"][0], table["rows"], table["to_act"]) == ([1], rows, 1)


def test_a_player_with_any_play_may_not_discard():
    env = position(*BLOCKED, hands={0: [1, 2, 6]})
    assert list(choices(env)) == ["play 6 on row 1", "play 6 on row 2"]


def test_a_sole_discard_is_made_automatically():
    env = position(*BLOCKED, to_act=3, hands={0: [1]})
    move(env, "play 8 on row 1")
    assert [(event.seat, event.values) for event in events(env, "discard")] == [(0, {"card": 1})]
    assert env.agent_selection == "player_1"
