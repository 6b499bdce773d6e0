"""Movement cards, routes, the doublers that they draw, and the duty to drive."""

import pytest

from tests.games.gangster.option_sets import SECOND_MAP
from tests.games.gangster.table import Table, dealt


def test_the_rulebooks_three_steps_from_greek_town():
    assert Table().destinations(3) == {"The Loop", "Little Africa", "West Side", "Little Italy"}


def test_a_car_goes_the_whole_distance_and_never_turns_back():
    table = Table()
    assert table.destinations(1) == {"Little Africa", "Little Italy"}
    assert table.destinations(2) == {"Cicero", "South Side", "Stockyards"}


def test_the_harbour_counts_as_a_step_and_passing_through_it_is_no_stop():
    table = Table().car("blue", "North Side", trunk="y")
    assert table.destinations(3) == {"Cicero", "Gold Coast", "Stickney", "Stockyards"}
    table.move("drive 3 to Stickney")
    assert table.seen["to_act"] == 1
    assert table.colour("blue")["trunk"] == ["yellow"]


def test_cars_share_a_district():
    table = Table().car("grey", "Little Italy").move("drive 1 to Little Italy")
    assert table.colour("blue")["car"] == table.colour("grey")["car"] == "Little Italy"


def test_a_spent_card_is_not_available_and_draws_nothing():
    table = Table().moves_in_a_row("drive 2 to Cicero")
    assert table.colour("blue")["cards"] == [1, 3]
    assert table.choices("drive 2") == []
    assert table.seen["doublers"] == 1


def test_the_third_card_turns_all_up_and_places_a_doubler():
    table = Table().car("blue", "Greek Town", cards=[2]).next_card("Stickney")
    table.move("drive 2 to Cicero")
    assert table.colour("blue")["cards"] == [1, 2, 3]
    assert [each["name"] for each in table.seen["districts"] if each["doubled"]] == ["Stickney"]
    assert table.seen["doublers"] == 2


def test_a_police_card_does_nothing():
    table = Table().car("blue", "Greek Town", cards=[2]).next_card("police")
    table.move("drive 2 to Cicero")
    assert (table.seen["doublers"], table.seen["police_left"]) == (1, 1)
    assert table.colour("blue")["cards"] == [1, 2, 3]


def test_three_players_cannot_stop_in_cicero():
    assert Table(3).car("blue", "West Side").destinations(1) == {"Stickney", "Stockyards"}


@pytest.mark.parametrize(("players", "passes"), [(3, False), (4, True)])
def test_three_players_cannot_pass_through_the_closed_district(players, passes):
    env = dealt(players, components=SECOND_MAP)
    places = [place.name for place in env.setup.components.board]
    env._state.cars[0].place = places.index("Station")
    env._refresh()
    assert ("drive 2 to Brewery" in map(env.action_name, env.view().legal_actions)) == passes


@pytest.mark.parametrize("limit", [1, 3])
def test_a_seat_must_drive_after_stall_limit_turns_without(limit):
    table = Table(stall_limit=limit).moves_in_a_row(*["unload blue in Greek Town"] * (limit - 1))
    assert table.choices("unload")
    table.moves_in_a_row("unload blue in Greek Town")
    assert table.choices() == table.choices("drive")
    assert table.moves_in_a_row("drive 1 to Little Italy").choices("unload")


def test_loading_one_of_several_gangsters_counts_as_one_turn_without_driving():
    table = Table().district("Greek Town", "yy")
    table.move("load yellow in Greek Town", "load from level 1")
    assert table.seen["turns_without_driving"] == [1, 0, 0, 0]


def test_a_payday_resets_neither_movement_cards_nor_stalling():
    table = Table().car("yellow", "North Side", cards=[3]).turn_of("yellow")
    table.move("unload yellow in North Side").payday()
    assert table.seen["period"] == 2
    assert table.colour("yellow")["cards"] == [3]
    assert table.seen["turns_without_driving"][1] == 1
