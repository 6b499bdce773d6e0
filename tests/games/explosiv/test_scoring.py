"""Who takes a row, and what it is worth. The first rows' suitcases are 6, 3 and 8."""

import pytest

from tests.games.explosiv.table import events, finished_round

EIGHT_CARDS = "A1 B2 A3 B4 A5 B6 A7 B8"


def test_the_highest_sum_takes_the_suitcase():
    assert finished_round("A4 B7 A5 C1").scores == [6, 0, 0, 0]


def test_the_last_card_counts_two_more():
    assert finished_round("A5 B4").scores == [0, 6, 0, 0]


def test_the_last_card_counts_no_more_than_two_more():
    assert finished_round("A1 C2 A5 B4").scores == [6, 0, 0, 0]


def test_a_covered_card_loses_its_bonus():
    assert finished_round("A5 B4 C1").scores == [6, 0, 0, 0]


def test_every_row_is_awarded():
    assert finished_round("A1", "B1", "A2", "C1", "D1").scores == [6 + 8, 3, 1, 5]


def test_a_bomb_goes_to_the_highest_sum_too_and_is_worth_nine_less():
    assert finished_round(EIGHT_CARDS).scores == [0, -3, 0, 0]


def test_seven_cards_leave_a_suitcase():
    assert finished_round("A1 B2 A3 B4 A5 B6 A7").scores == [6, 0, 0, 0]


@pytest.mark.parametrize(
    ("row", "scores"),
    [
        pytest.param("A3 B7 A4 C1", [0, 6, 0, 0], id="highest card"),
        pytest.param("A6 B4", [6, 0, 0, 0], id="the bonus is no card"),
        pytest.param("A8 B8 A2 B5 A3 C1", [0, 6, 0, 0], id="second card"),
        pytest.param("B8 A8 B2 A4 B3 A1 C5", [6, 0, 0, 0], id="second card, from the first seat"),
        pytest.param("A1 B2 C7 A6 B5 D3", [0, 0, 6, 0], id="three tied"),
    ],
)
def test_the_highest_cards_break_a_tie(row, scores):
    assert finished_round(row).scores == scores


def test_a_missing_card_counts_nothing_in_a_tie():
    # Both have 10 points and an 8. Only A has a second card.
    assert finished_round("A8 C1 A2 B8").scores == [6, 0, 0, 0]


def test_only_the_tied_players_cards_break_a_tie():
    assert finished_round("C8 A7 B6 A2 B3 D1").scores == [6, 0, 0, 0]


def test_nobody_takes_a_row_that_stays_tied():
    env = finished_round("A8 B8 C1")
    assert env.scores == [0, 0, 0, 0]
    assert events(env, "take") == []


def test_a_tie_for_second_place_does_not_matter():
    assert finished_round("A8 B8 C7").scores == [0, 0, 6, 0]


def test_nobody_takes_an_empty_row_and_its_card_is_gone():
    env = finished_round("", "A1")
    assert env.scores == [3, 0, 0, 0]
    assert [event.values["row"] for event in events(env, "unclaimed")] == [1, 3, 4, 5]
    assert len(env.view().to_dict()["deck"]) == 16 - 2 * 5


LONGEST_RULE = pytest.mark.parametrize(
    "options",
    [
        {"players": 2},
        {"players": 2, "explode": "eighth"},
        {"players": 3, "explode": "longest"},
        {"players": 4, "explode": "longest"},
    ],
    ids=str,
)


@LONGEST_RULE
def test_the_longest_row_explodes_however_short(options):
    assert finished_round("A1 B2", "A3", **options).scores[:2] == [3, -3]


@LONGEST_RULE
def test_all_rows_of_the_greatest_length_explode(options):
    env = finished_round("A1 B2", "B1 A2", "A3", **options)
    assert env.scores[:2] == [-6 + 8, -3]
    assert [event.values["row"] for event in events(env, "explode")] == [1, 2]


def test_an_eighth_card_does_nothing_when_the_longest_row_explodes():
    nine_cards = "C1 D2 C3 D4 C5 D6 C7 D8 C8"
    env = finished_round(nine_cards, EIGHT_CARDS, explode="longest")
    assert env.scores == [0, 3, -3, 0]
    assert [event.values["row"] for event in events(env, "explode")] == [1]


def test_the_longest_row_is_safe_under_the_usual_rule():
    assert finished_round("A1 B2", "A3", players=3).scores == [3, 6, 0]
