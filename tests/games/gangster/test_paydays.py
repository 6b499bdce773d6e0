"""Scoring, the periods, and the two-player game."""

import pytest

from tests.games.gangster.table import Table


def scores(gangsters, tile, players=4, casino=1, doubled=False):
    return Table(players).district("North Side", gangsters, tile, doubled).payday(casino).env.scores


def test_the_rulebooks_payday_in_north_side():
    blue, yellow, grey, brown, green = scores("ynrgybrgy", "5 4 2 ?", 5, casino=5, doubled=True)
    assert (yellow, grey, brown, blue, green) == (10, 8, 4, 10, 0)


def test_the_rulebooks_two_player_payday():
    """One seat's colours come first and fourth, the other's second and third."""
    assert scores("bgrbyyb", "5 2 ?", players=2, casino=5, doubled=True) == [10, 14]


def test_more_gangsters_beat_higher_levels():
    assert scores("bby", "8 2") == [8, 2, 0, 0]


def test_a_tie_goes_to_the_single_highest_level():
    assert scores("byy.b", "8 2") == [8, 2, 0, 0]


def test_a_later_rank_can_pay_more_and_a_lone_colour_gets_only_the_first():
    assert scores("bbbyyg", "2 4 6") == [2, 4, 6, 0]
    assert scores("g", "2 4 6") == [0, 0, 2, 0]


def test_one_casino_card_serves_every_question_mark():
    table = Table().district("Cicero", "b", "? 4").district("Stickney", "yg", "4 ? 2 1")
    assert table.payday(casino=6).env.scores == [6, 6, 4, 0]
    assert table.seen["casino_drawn"] == [6]


def test_the_last_doubler_counts_at_once():
    assert Table().district("West Side", "b", "8 2").payday().env.scores[0] == 16


def test_gangsters_in_cars_and_trunks_score_nothing():
    assert Table().car("yellow", "North Side", trunk="b").payday().env.scores == [0] * 4


def test_a_new_period_keeps_the_board_and_starts_with_one_doubler_and_the_next_seat():
    table = Table().district("Cicero", "b.y", doubled=True).car("grey", "Cicero", trunk="b")
    seen = table.payday().seen
    assert (seen["period"], seen["to_act"], seen["police_left"]) == (2, 1, 2)
    assert sum(district["doubled"] for district in seen["districts"]) == seen["doublers"] == 1
    assert (table.gangsters("Cicero"), table.colour("grey")["trunk"]) == ("b.y", ["blue"])


def test_six_and_then_five_gangsters_join_each_colour():
    table = Table()
    assert [table.payday().colour("grey")["aboard"] for _ in range(2)] == [13, 18]


@pytest.mark.parametrize(
    ("loop", "rewards"), [("", [1, -1 / 3, -1 / 3, -1 / 3]), ("y", [1 / 3, 1 / 3, -1 / 3, -1 / 3])]
)
def test_the_third_payday_ends_the_game_and_a_tie_shares_the_win(loop, rewards):
    table = Table().district("Cicero", "b").district("The Loop", loop)
    assert not table.payday().payday().seen["over"]
    assert table.payday().seen["over"]
    assert list(table.env.rewards.values()) == pytest.approx(rewards)


def test_two_players_alternate_and_pick_either_colour_every_turn():
    table = Table(2)
    for _ in range(2):
        assert table.choices() == ["play as blue", "play as grey"]
        table.move("play as grey", "unload grey in North Side")
        assert table.choices() == ["play as brown", "play as yellow"]
        table.move("play as yellow", "unload yellow in North Side")
    assert table.gangsters("North Side") == "gygy"


def test_each_of_a_seats_colours_has_its_own_car_and_cards():
    table = Table(2).move("play as grey", "drive 1 to Stickney")
    assert (table.colour("grey")["car"], table.colour("grey")["cards"]) == ("Stickney", [2, 3])
    assert (table.colour("blue")["car"], table.colour("blue")["cards"]) == ("Greek Town", [1, 2, 3])


def test_a_seats_other_colour_is_a_rival_for_loading():
    table = Table(2).district("Greek Town", "g").move("play as blue", "load grey in Greek Town")
    assert table.colour("blue")["trunk"] == ["grey"]


def test_changing_colour_does_not_escape_the_stall_limit():
    table = Table(2, stall_limit=1).move("play as blue", "unload blue in Greek Town")
    table.move("play as yellow", "drive 1 to Stickney", "play as grey")
    assert table.choices() == table.choices("drive")
