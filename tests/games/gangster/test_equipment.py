"""The harbour, and the six kinds of equipment."""

from tests.games.gangster.table import Table

TO_HARBOUR = "drive 1 to Gold Coast"
DISPLAY = ("engine", "bumper", "door")


def in_harbour(*equipment, display=DISPLAY, stock=("bodyguard",) * 2, **car):
    table = Table().car("blue", "The Loop", *equipment, **car)
    return table.harbour(display, stock).move(TO_HARBOUR)


def test_a_car_that_stops_in_the_harbour_must_take_equipment_and_the_display_is_refilled():
    table = in_harbour("trunk")
    assert table.choices() == ["take bumper", "take door", "take engine"]
    table.move("take door")
    assert table.seen["harbour"]["display"] == ["bodyguard", "engine", "bumper"]
    assert table.seen["to_act"] == 1


def test_new_equipment_pushes_the_old_to_the_right_and_then_out():
    assert in_harbour("trunk").move("take door").colour("blue")["equipment"] == ["door", "trunk"]
    table = in_harbour("trunk", "tommy gun").move("take door")
    assert table.colour("blue")["equipment"] == ["door", "trunk"]
    assert table.events("scrap") == [{"colour": "blue", "equipment": "tommy gun"}]


def test_a_kind_in_either_slot_cannot_be_taken():
    assert in_harbour("door", "engine", trunk="y").choices("take") == ["take bumper"]


def test_equipment_stays_put_when_only_held_kinds_are_on_display():
    table = in_harbour("door", "engine", display=("door", "door", "engine"))
    assert table.colour("blue")["equipment"] == ["door", "engine"]
    assert table.seen["to_act"] == 1


def test_equipment_stays_put_when_the_display_is_empty():
    table = in_harbour("door", "engine", display=(), stock=())
    assert table.colour("blue")["equipment"] == ["door", "engine"]
    assert table.seen["to_act"] == 1


def test_the_display_shrinks_once_the_stock_is_gone():
    table = in_harbour("trunk", stock=()).move("take door")
    assert table.seen["harbour"]["display"] == ["engine", "bumper"]


def display_after_a_third_door(*stock):
    table = in_harbour("trunk", display=("door", "door", "engine"), stock=("door", *stock))
    return table.move("take engine").seen["harbour"]["display"]


def test_three_alike_are_replaced_again_and_again():
    assert display_after_a_third_door(*DISPLAY) == list(DISPLAY)
    assert display_after_a_third_door(*["trunk"] * 3, *DISPLAY) == list(DISPLAY)


def test_three_alike_are_replaced_only_while_the_stock_lasts():
    assert display_after_a_third_door("bumper") == ["bumper"]
    assert display_after_a_third_door() == ["door"] * 3


def test_a_dumped_gangster_leaves_the_game():
    table = in_harbour("trunk", trunk="y").move("dump yellow")
    assert (table.colour("blue")["trunk"], table.colour("yellow")["dumped"]) == ([], 1)
    assert table.choices() == table.choices("take") != []


def test_dumping_is_a_choice_and_comes_before_the_equipment():
    table = in_harbour("trunk", trunk="y").move("take door")
    assert table.colour("blue")["trunk"] == ["yellow"]
    assert table.seen["to_act"] == 1


def test_dumping_is_a_choice_even_with_nothing_to_take():
    assert in_harbour(display=(), stock=(), trunk="y").choices() == ["dump yellow", "end turn"]


def test_a_car_parked_in_the_harbour_can_only_drive():
    table = Table().district("The Loop", "y").car("blue", "Gold Coast", "tommy gun", "trunk")
    assert table.choices() == table.choices("drive")
    table.car("blue", "Gold Coast", trunk="y")
    assert table.choices() == table.choices("drive")


def test_the_card_is_drawn_after_the_harbour_stop():
    table = Table().car("blue", "The Loop", cards=[1]).next_card("Cicero").harbour(DISPLAY, ())
    assert table.move(TO_HARBOUR).seen["doublers"] == 1
    assert table.move("take door").seen["doublers"] == 2


def test_the_bodyguard_protects_its_own_gangsters_where_its_car_is():
    table = Table().district("Greek Town", "yg").car("yellow", "Greek Town", "bodyguard")
    assert table.choices("load") == ["load grey in Greek Town"]
    assert "load yellow in Greek Town" in table.car("yellow", "Cicero", "bodyguard").choices()


def test_the_bodyguard_does_not_hinder_its_owner():
    table = Table().district("Greek Town", "by").car("blue", "Greek Town", "bodyguard")
    assert table.choices("load") == ["load blue in Greek Town", "load yellow in Greek Town"]


def test_the_bodyguard_stops_the_tommy_gun():
    table = Table().district("Little Italy", "yg").car("blue", "Greek Town", "tommy gun")
    table.car("yellow", "Little Italy", "bodyguard")
    assert table.choices("load") == ["load grey in Little Italy"]


def test_the_engine_may_add_a_step_to_any_card():
    plain, fast = Table(), Table().car("blue", "Greek Town", "engine")
    for card in (1, 2):
        assert fast.destinations(card) == plain.destinations(card) | plain.destinations(card + 1)
    assert fast.move("drive 1 to Cicero").colour("blue")["cards"] == [2, 3]


def test_four_steps_with_the_engine_can_lead_back_to_the_start():
    assert "Greek Town" not in Table().destinations(3)
    assert "Greek Town" in Table().car("blue", "Greek Town", "engine").destinations(3)


def test_the_tommy_gun_loads_rivals_from_next_door_but_not_ones_own_and_unloads_nothing_there():
    table = Table().district("Little Italy", "by").district("Cicero", "g")
    table.car("blue", "Greek Town", "tommy gun")
    assert table.choices("load") == ["load yellow in Little Italy"]
    assert table.choices("unload") == ["unload blue in Greek Town"]
    assert table.move("load yellow in Little Italy").gangsters("Little Italy") == "b"


def test_the_tommy_gun_needs_room_in_the_trunk():
    table = Table().district("Little Italy", "y").car("blue", "Greek Town", "tommy gun", trunk="g")
    assert table.choices("load") == []


def test_the_trunk_holds_two_rivals_loaded_one_a_turn():
    table = Table().district("Greek Town", "ygr").car("blue", "Greek Town", "trunk")
    assert table.move("load yellow in Greek Town").seen["to_act"] == 1
    table.moves_in_a_row("load grey in Greek Town")
    assert table.colour("blue")["trunk"] == ["yellow", "grey"]
    assert table.choices("load") == []


def test_both_rivals_in_the_trunk_can_be_dumped_in_one_stop():
    table = in_harbour("trunk", trunk="yg").move("dump grey", "dump yellow", "take door")
    assert [colour["dumped"] for colour in table.seen["colours"]] == [0, 1, 1, 0]


def test_two_rivals_stay_when_the_trunk_is_lost_and_none_joins_until_both_are_out():
    table = in_harbour("bodyguard", "trunk", trunk="yg").move("take door")
    assert table.colour("blue")["trunk"] == ["yellow", "grey"]
    table.moves_in_a_row("drive 2 to Stickney", "unload grey in Stickney")
    assert table.choices("load") == []
    assert len(table.moves_in_a_row("unload yellow in Stickney").choices("load")) == 2


def bumping(place, start, *equipment):
    table = Table().car("blue", start, *equipment).car("grey", place).car("brown", place)
    return table.move(f"drive 1 to {place}")


def test_the_bumper_may_push_one_car_next_door():
    table = bumping("Cicero", "West Side", "bumper")
    pushes = [f"bump {c} to {p}" for c in ("brown", "grey") for p in ("Little Italy", "West Side")]
    assert table.choices() == [*pushes, "end turn"]
    table.move("bump grey to West Side")
    assert [table.colour(c)["car"] for c in ("grey", "brown")] == ["West Side", "Cicero"]
    assert table.seen["to_act"] == 1


def test_the_bumper_pushes_into_a_district_that_has_cars():
    table = bumping("Stickney", "West Side", "bumper").move("bump grey to North Side")
    assert table.colour("grey")["car"] == table.colour("yellow")["car"]


def test_bumping_is_optional_and_needs_the_bumper():
    assert bumping("Cicero", "West Side", "bumper").move("end turn").events("bump") == []
    assert bumping("Cicero", "West Side", "door").seen["to_act"] == 1


def test_nobody_is_bumped_into_the_harbour_or_in_it():
    pushes = bumping("The Loop", "Stickney", "bumper").choices("bump grey")
    assert pushes == ["bump grey to Stickney", "bump grey to Stockyards"]
    table = bumping("Gold Coast", "The Loop", "bumper")
    assert table.choices("bump") == []
    assert table.move(table.choices("take")[0]).seen["to_act"] == 1


def test_the_door_unloads_one_or_two_of_ones_own():
    table = Table().district("Greek Town", "y").car("blue", "Greek Town", "door")
    assert table.choices("unload") == ["unload blue in Greek Town", "unload two in Greek Town"]
    assert table.move("unload two in Greek Town").gangsters("Greek Town") == "ybb"
    assert (table.colour("blue")["aboard"], table.seen["to_act"]) == (5, 1)


def test_the_doors_second_gangster_follows_the_gap_rule():
    table = Table().district("Greek Town", "y.yyyyy", "8 2").car("blue", "Greek Town", "door")
    assert table.move("unload two in Greek Town").gangsters("Greek Town") == "ybyyyyyb"


def test_the_door_needs_two_own_gangsters_and_two_spaces():
    table = Table().car("blue", "Greek Town", "door", "trunk", aboard=1, trunk="yy")
    assert table.choices("unload two") == []
    table.car("blue", "Greek Town", "door").district("Greek Town", "y" * 7, "8 2")
    assert table.choices("unload") == ["unload blue in Greek Town"]
