"""Each thug card, its timing, and the rulebook's clarifications."""

import pytest

from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers import GAME
from mobzoo.games.bootleggers.cards import Card, title
from mobzoo.games.bootleggers.influence import dock_for
from mobzoo.games.bootleggers.state import NOWHERE, Ask, Dock, Phase
from tests.games.bootleggers.table import (
    ALICE,
    BOB,
    CHARLIE,
    DAVID,
    LILS,
    MEDIUM,
    MOTHERS,
    O_MALLEYS,
    SMALL,
)

EARLY, LOADED, QUEUED = (
    Phase.WINDOW_BEFORE_PRODUCTION,
    Phase.WINDOW_AFTER_LOADING,
    Phase.WINDOW_AFTER_DISPATCH,
)


@pytest.fixture
def busy(table):
    """Bob controls Mother's, which will want 7. He and Charlie have 4 each in line there."""
    table.markers(MOTHERS, 0, 3, 1)
    table.queue(table.state.trucks[BOB], MOTHERS, 4)
    table.queue(table.state.trucks[CHARLIE], MOTHERS, 4)
    table.dice = [3, 4]
    return table


def gains(table):
    return [money - 10 for money in table.finish_round().money]


def test_trade_with_no_card_played(busy):
    assert gains(busy.window(QUEUED, ALICE)) == [0, 8 + 7, 6, 0]


def test_vigorish_is_paid_by_the_die(table):
    table.remote(BOB, 3)
    table.window(EARLY, ALICE, Card.A_LITTLE_VIGORISH)
    table.do("play A Little Vigorish", "choose player_1", "choose remote still 1", "pay $9G")
    assert table.money == [19, 1, 10, 10]
    assert table.until(Phase.LOADING).mobs[BOB].crates == 4


def test_vigorish_unpaid_idles_that_still_for_one_round(table):
    table.state.stills[BOB].dice = 4
    table.remote(BOB, 1)
    table.window(EARLY, ALICE, Card.A_LITTLE_VIGORISH)
    table.do("play A Little Vigorish", "choose player_1", "choose the family still")
    assert set(table.moves()) == {"let the still stand idle"}
    assert table.do("let the still stand idle").until(Phase.LOADING).mobs[BOB].crates == 1
    assert table.finish_round().state.stills[BOB].shut == 0


def test_big_city_boys_reorders_only_those_yet_to_act_at_the_same_cost(new_table):
    table = new_table(muscle=(46, 44, 43, 41))
    table.offer(*[Card.INFLUENCE] * 4)
    table.holds(BOB, Card.BIG_CITY_BOYS)
    table.start(Phase.PICKS).do("take influence", "play Big City Boys", "choose player_3")
    assert list(table.state.order[:4]) == [DAVID, ALICE, BOB, CHARLIE]
    table.until(Phase.INFLUENCE)
    paid = [(event.seat, event.values["paid"]) for event in table.events("payroll")]
    assert paid == [(ALICE, 4), (BOB, 3), (DAVID, 3), (CHARLIE, 3)]


@pytest.mark.parametrize(("muscle", "boss"), [(45, BOB), (44, ALICE)])
def test_big_city_boys_is_five_and_a_half_and_breaks_influence_ties(new_table, muscle, boss):
    table = new_table(muscle=(50, muscle, 2, 1))
    table.markers(MOTHERS, 2, 2)
    table.window(EARLY, BOB, Card.BIG_CITY_BOYS).do("play Big City Boys", "choose player_1")
    assert table.bars[MOTHERS].boss == boss


@pytest.mark.parametrize(("card", "crates"), [(Card.BIG_FAVOR, 9), (Card.LITTLE_FAVOR, 6)])
def test_a_favor_is_a_free_truck_for_one_round(table, card, crates):
    table.offer(*[Card.INFLUENCE] * 4)
    table.window(Phase.WINDOW_AFTER_BIDS, ALICE, card).do(f"play {title(card)}")
    table.until(Phase.LOADING).crates(20)
    assert table.money[ALICE] == 10 - 3 - 1
    assert table.finish_round().money[ALICE] == 6 + crates + 4
    assert table.state.truck_count == 4


def test_big_payoff_takes_control_for_a_round_and_the_boss_becomes_a_minority(table):
    table.markers(MOTHERS, 0, 3, 1)
    table.window(EARLY, ALICE, Card.BIG_PAYOFF).do("play Big Payoff", "choose Mother's")
    bar = table.bars[MOTHERS]
    assert (bar.boss, bar.controlled, table.money) == (ALICE, 1, [5, 10, 10, 10])
    assert (dock_for(bar, ALICE), dock_for(bar, BOB)) == (Dock.MAJORITY, Dock.MINORITY)
    assert table.finish_round().bars[MOTHERS].boss == BOB


def test_big_payoff_gives_control_where_nobody_had_it(table):
    table.markers(MOTHERS, 0, 2, 2, 1)
    table.window(EARLY, ALICE, Card.BIG_PAYOFF).do("play Big Payoff", "choose Mother's")
    assert (table.bars[MOTHERS].boss, table.bars[MOTHERS].controlled) == (ALICE, 1)


@pytest.mark.parametrize(("requeues", "bob", "charlie"), [(False, 8, 6), (True, 6, 8)])
def test_big_payoff_after_dispatch_moves_trucks_only_by_option(busy, requeues, bob, charlie):
    busy.state.payoff_requeues = requeues
    busy.window(QUEUED, CHARLIE, Card.BIG_PAYOFF).do("play Big Payoff", "choose Mother's")
    assert gains(busy) == [0, bob, charlie + 7 - 5, 0]


@pytest.mark.parametrize(
    ("card", "money"), [(Card.BIG_PAYOFF, 4), (Card.CITY_POLITICS, 3), (Card.STATE_POLITICS, 4)]
)
def test_a_card_with_a_cost_needs_the_money(busy, card, money):
    busy.mobs[ALICE].money = money
    assert busy.window(QUEUED, ALICE, card).state.seat == DAVID


def test_bust_a_shipment_returns_the_empty_truck_to_its_owner(busy):
    truck = busy.state.trucks[CHARLIE]
    truck.owner = DAVID
    busy.window(QUEUED, ALICE, Card.BUST_A_SHIPMENT)
    busy.do("play Bust A Shipment", "choose player_2", "choose truck 3 (4/4)")
    assert (truck.crates, truck.at, truck.operator) == (0, NOWHERE, DAVID)
    assert gains(busy) == [0, 8 + 4, 0, 0]


def test_bust_a_speakeasy_closes_it_for_a_round_and_trucks_stay(busy):
    busy.window(QUEUED, ALICE, Card.BUST_A_SPEAKEASY).do("play Bust A Speakeasy")
    assert set(busy.moves()) == {"choose O'Malley's", "choose Mother's"}
    assert gains(busy.do("choose Mother's")) == [0] * 4
    assert busy.bars[MOTHERS].open


@pytest.mark.parametrize(
    "card",
    [
        Card.BIG_PAYOFF,
        Card.COPPER_IN_THE_HOUSE,
        Card.PACKING_HEAT,
        Card.THIRSTY,
        Card.WORD_OF_MOUTH,
    ],
)
def test_these_need_an_open_speakeasy_that_is_not_o_malleys(busy, card):
    busy.markers(LILS, 2)
    assert set(busy.window(QUEUED, ALICE, card).do(f"play {title(card)}").moves()) == {
        "choose Mother's"
    }


@pytest.mark.parametrize(
    ("card", "most", "price"), [(Card.CITY_POLITICS, 2, 4), (Card.STATE_POLITICS, 3, 5)]
)
def test_politics_buys_markers_from_the_bank(table, card, most, price):
    table.mobs[ALICE].money = 30
    table.window(EARLY, ALICE, card).do(f"play {title(card)}")
    assert len(table.moves()) == most
    table.do(f"buy {most} influence for ${most * price}G")
    assert (table.mobs[ALICE].markers, table.money) == (most, [30 - most * price, 10, 10, 10])


def test_copper_in_the_house_buys_everything_at_one_and_overrides_other_cards(busy):
    busy.queue(busy.state.trucks[DAVID], MOTHERS, 4)
    others = (Card.BIG_PAYOFF, Card.WORD_OF_MOUTH, Card.PACKING_HEAT, Card.THIRSTY)
    busy.window(QUEUED, BOB, Card.COPPER_IN_THE_HOUSE, *others)
    for card in (Card.COPPER_IN_THE_HOUSE, *others):
        busy.do(f"play {title(card)}", "choose Mother's")
    assert gains(busy) == [0, 4 - 5, 4, 4]


def test_double_cross_adds_from_the_supply(table):
    table.markers(MOTHERS, 1, 3)
    table.window(EARLY, ALICE, Card.DOUBLE_CROSS).do(
        "play Double Cross", "add my marker at Mother's"
    )
    assert (table.placed(MOTHERS), table.mobs[ALICE].supply) == ([2, 3, 0, 0], 17)


def test_double_cross_cannot_add_to_a_full_speakeasy(table):
    table.markers(LILS, 2, 3)
    table.window(EARLY, ALICE, Card.DOUBLE_CROSS).do("play Double Cross")
    assert {name for name in table.moves() if "Lil" in name} == {
        "choose a marker of player_1 at Texas Lil's"
    }


@pytest.mark.parametrize(
    ("card", "left"),
    [
        (Card.DOUBLE_CROSS, [1, 2]),
        (Card.HIT, [1, 2]),
        (Card.MOB_WAR, [1, 1]),
        (Card.YOU_DIRTY_RAT, [2, 2]),
    ],
)
def test_destroyed_markers_go_to_the_supply(table, card, left):
    table.markers(MOTHERS, 1, 3)
    table.window(EARLY, ALICE, card).do(f"play {title(card)}")
    table.do(*["choose a marker of player_1 at Mother's"] * (3 - left[1]))
    assert table.placed(MOTHERS)[:2] == left
    assert [(mob.supply, mob.markers) for mob in table.mobs[:2]] == [(19 - n, 0) for n in left]


def test_you_dirty_rat_needs_a_rivals_marker(table):
    table.markers(MOTHERS, 4)
    assert table.window(EARLY, ALICE, Card.YOU_DIRTY_RAT).state.seat == DAVID


def test_mob_war_takes_both_markers_from_one_speakeasy(table):
    table.markers(MOTHERS, 1, 1)
    table.markers(LILS, 0, 2)
    table.window(EARLY, ALICE, Card.MOB_WAR)
    table.do("play Mob War", "choose a marker of player_1 at Mother's")
    assert set(table.moves()) == {"choose a marker of player_0 at Mother's"}


def test_a_hit_that_closes_a_speakeasy_strands_its_trucks(busy):
    busy.window(QUEUED, ALICE, Card.HIT).do("play Hit", "choose a marker of player_2 at Mother's")
    assert gains(busy) == [0] * 4


def test_trucks_keep_their_places_when_influence_changes_but_the_margin_moves(busy):
    busy.markers(MOTHERS, 1, 3, 2)
    busy.window(QUEUED, CHARLIE, Card.YOU_DIRTY_RAT)
    busy.do("play You Dirty Rat", "choose a marker of player_1 at Mother's")
    assert gains(busy) == [0, 8, 6 + 7, 0]


def test_friendly_union_boss_waives_graft_until_investigated(table):
    table.offer(*[Card.INFLUENCE] * 4)
    table.window(Phase.WINDOW_AFTER_BIDS, ALICE, Card.FRIENDLY_UNION_BOSS)
    table.do("play Friendly Union Boss").until(Phase.PICKS)
    assert table.money[ALICE] == 10 - 3
    assert table.finish_round().state.union_boss == ALICE
    table.holds(BOB, Card.INVESTIGATION)
    table.until(Phase.WINDOW_AFTER_BIDS)
    while table.state.seat != BOB:
        table.idle()
    assert table.do("play Investigation", "choose player_0").state.union_boss == NOBODY


def test_hey_free_truck_steals_an_empty_truck_for_good_even_a_rented_one(table):
    truck = table.state.trucks[BOB]
    truck.operator = truck.payee = CHARLIE
    table.state.trucks[CHARLIE].crates = 1
    table.window(LOADED, ALICE, Card.HEY_FREE_TRUCK).do("play Hey Free Truck", "choose player_2")
    assert set(table.moves()) == {"choose truck 2 (0/4)"}
    table.do("choose truck 2 (0/4)").finish_round()
    assert (truck.owner, truck.operator) == (ALICE, ALICE)


@pytest.mark.parametrize("card", [Card.BUST_A_SHIPMENT, Card.HIJACK])
def test_hey_free_truck_takes_a_truck_that_has_just_lost_its_load(busy, card):
    busy.window(QUEUED, ALICE, card, Card.HEY_FREE_TRUCK)
    busy.do(f"play {title(card)}", "choose player_1", "choose truck 2 (4/4)")
    if card == Card.HIJACK:
        busy.do("choose truck 1 (0/4)", "send the truck to O'Malley's")
    busy.do("play Hey Free Truck", "choose player_1", "choose truck 2 (0/4)")
    assert busy.finish_round().state.trucks[BOB].owner == ALICE


def test_a_stolen_favor_still_leaves_at_the_end_of_the_round(table):
    table.holds(BOB, Card.HEY_FREE_TRUCK)
    table.window(LOADED, ALICE, Card.BIG_FAVOR).do("play Big Favor", "play Hey Free Truck")
    assert table.do("choose player_0", "choose truck 5 (0/9)").finish_round().state.truck_count == 4


def test_hijack_before_dispatch_even_of_a_truck_one_has_rented_out(table):
    rented = table.truck(ALICE, MEDIUM)
    rented.operator, rented.payee, rented.crates = BOB, BOB, 3
    table.window(LOADED, ALICE, Card.HIJACK)
    table.do("play Hijack", "choose player_1", "choose truck 5 (3/6)", "choose truck 1 (0/4)")
    assert gains(table) == [3, 0, 0, 0]


def test_hijack_needs_one_empty_truck_for_the_whole_load(table):
    table.truck(ALICE, SMALL)
    table.truck(BOB, MEDIUM).crates = 5
    assert table.window(LOADED, ALICE, Card.HIJACK).state.seat == DAVID


def test_a_hijacker_after_dispatch_goes_last_at_its_dock_and_the_victim_stays(busy):
    busy.markers(MOTHERS, 1, 3, 1)
    busy.dice = [3, 3]
    busy.window(QUEUED, ALICE, Card.HIJACK).do("play Hijack", "choose player_1")
    busy.do("choose truck 2 (4/4)", "choose truck 1 (0/4)", "send the truck to Mother's")
    assert (busy.state.trucks[BOB].at, busy.state.trucks[BOB].crates) == (MOTHERS, 0)
    assert gains(busy) == [4, 6, 8, 0]


def test_investigation_cancels_after_the_targets_and_before_the_cost(busy):
    busy.holds(CHARLIE, Card.INVESTIGATION)
    busy.window(QUEUED, ALICE, Card.BIG_PAYOFF).do("play Big Payoff", "choose Mother's")
    assert (busy.state.seat, set(busy.moves())) == (CHARLIE, {"pass", "play Investigation"})
    busy.do("play Investigation")
    assert busy.state.discards[Card.BIG_PAYOFF] == busy.state.discards[Card.INVESTIGATION] == 1
    assert gains(busy) == [0, 15, 6, 0]


def test_a_card_stands_if_investigation_is_held_back(table):
    table.holds(CHARLIE, Card.INVESTIGATION)
    table.window(EARLY, ALICE, Card.BIG_FAVOR).do("play Big Favor", "pass")
    assert table.state.truck_count == 5
    assert table.mobs[CHARLIE].thugs == 1 << Card.INVESTIGATION


@pytest.mark.parametrize(("money", "left"), [(10, 5), (2, 0)])
def test_moll_spends_a_rivals_money_at_the_bank(table, money, left):
    table.mobs[BOB].money, table.dice = money, [5]
    table.window(EARLY, ALICE, Card.MOLL).do("play Moll")
    assert "choose player_0" not in table.moves()
    assert table.do("choose player_1").money == [10, left, 10, 10]


def test_pigeon_is_paid_for_a_truck_that_keeps_its_owners_place(busy):
    busy.window(QUEUED, ALICE, Card.MOVE_OVER_PIGEON)
    busy.do("play Move Over Pigeon", "choose player_1", "choose truck 2 (4/4)")
    assert gains(busy) == [8, 7, 6, 0]
    assert busy.state.trucks[BOB].payee == BOB


def test_muscling_in_takes_even_the_last_die_of_a_remote_still(table):
    remote = table.remote(BOB, 1)
    table.state.stills[BOB].dice = 3
    table.window(EARLY, ALICE, Card.MUSCLING_IN).do("play Muscling In", "choose player_1")
    assert set(table.moves()) == {"choose remote still 1"}
    table.do("choose remote still 1", "add a die to the family still")
    assert (remote.owner, remote.dice, table.state.stills[ALICE].dice) == (BOB, 0, 2)


def test_opportunity_knocks_moves_an_improvement_to_an_open_speakeasy(busy):
    busy.bars[LILS].improvements = 1
    busy.window(QUEUED, ALICE, Card.OPPORTUNITY_KNOCKS)
    assert set(busy.do("play Opportunity Knocks", "choose Texas Lil's").moves()) == {
        "choose Mother's"
    }
    busy.do("choose Mother's")
    assert (busy.bars[LILS].improvements, busy.bars[MOTHERS].improvements) == (0, 1)


def test_packing_heat_cuts_the_price_for_all_but_its_player(busy):
    busy.window(QUEUED, CHARLIE, Card.PACKING_HEAT).do("play Packing Heat", "choose Mother's")
    assert gains(busy) == [0, 4 + 7, 6, 0]


def test_under_packing_heat_a_pigeon_gets_its_own_price(busy):
    busy.window(QUEUED, ALICE, Card.PACKING_HEAT, Card.MOVE_OVER_PIGEON)
    busy.do("play Packing Heat", "choose Mother's", "play Move Over Pigeon")
    assert gains(busy.do("choose player_1", "choose truck 2 (4/4)")) == [8, 7, 3, 0]


@pytest.mark.parametrize(
    ("seat", "roll", "markers"),
    [(ALICE, 2, [2, 0, 0, 0]), (CHARLIE, 1, [0, 0, 1, 0]), (CHARLIE, 6, [2, 1, 2, 1])],
)
def test_recruiting_starts_with_its_player_and_goes_round_by_muscle(table, seat, roll, markers):
    table.dice = [roll]
    table.window(EARLY, seat, Card.RECRUITING).do("play Recruiting")
    assert [mob.markers for mob in table.mobs[:4]] == markers


def test_safe_house_takes_three_markers_from_anywhere_until_the_next_round(new_table):
    table = new_table(free_influence=True)
    table.markers(MOTHERS, 3, 1)
    table.markers(LILS, 1)
    mine = "choose a marker of player_0 at "
    table.window(EARLY, ALICE, Card.SAFE_HOUSE).do("play Safe House")
    assert set(table.moves()) == {mine + "Mother's", mine + "Texas Lil's"}
    table.do(mine + "Mother's", mine + "Texas Lil's", mine + "Mother's")
    assert (table.placed(MOTHERS), table.placed(LILS)) == ([1, 1, 0, 0], [0] * 4)
    assert (table.state.seat, table.mobs[ALICE].markers) == (DAVID, 0)
    assert table.finish_round().mobs[ALICE].markers == 3


def test_safe_house_may_stop_at_one(table):
    table.markers(MOTHERS, 3)
    table.window(EARLY, ALICE, Card.SAFE_HOUSE)
    table.do("play Safe House", "choose a marker of player_0 at Mother's", "pass")
    assert table.placed(MOTHERS)[ALICE] == 2


def test_thirsty_adds_a_die_with_the_improvements(busy):
    busy.bars[MOTHERS].improvements, busy.dice = 1, [1, 1, 2]
    busy.window(QUEUED, ALICE, Card.THIRSTY).do("play Thirsty", "choose Mother's").finish_round()
    assert busy.events("demand")[0].values["crates"] == 4 + 3


def test_turf_war_destroys_a_remote_still_whole(table):
    remote = table.remote(BOB, 3)
    table.window(EARLY, ALICE, Card.TURF_WAR).do("play Turf War", "choose player_1")
    assert set(table.moves()) == {"choose remote still 1"}  # a family still keeps its last die
    table.do("choose remote still 1")
    assert (remote.owner, remote.dice) == (NOBODY, 0)


def test_turf_war_destroys_one_die_of_a_family_still(table):
    table.state.stills[BOB].dice = 3
    table.window(EARLY, ALICE, Card.TURF_WAR)
    table.do("play Turf War", "choose player_1", "choose the family still")
    assert table.state.stills[BOB].dice == 2


def test_warehouse_keeps_unloaded_crates_one_round_but_not_unsold_ones(busy):
    busy.crates(0, 0, 5)
    busy.window(QUEUED, CHARLIE, Card.WAREHOUSE).do("play Warehouse").finish_round()
    assert busy.mobs[CHARLIE].crates == 5
    assert busy.start(Phase.SALES).mobs[CHARLIE].crates == 0


def test_windfall_is_an_extra_card_that_follows_its_own_rules(table):
    table.state.deck[table.state.drawn] = Card.DOUBLE_STILL_IMPROVEMENT
    table.offer(*[Card.INFLUENCE] * 4)
    table.holds(ALICE, Card.WINDFALL)
    table.start(Phase.PICKS).do("play Windfall", "open a remote still", "take influence")
    assert (table.state.stills[6].owner, table.mobs[ALICE].markers) == (ALICE, 1)


def test_windfall_may_be_played_as_it_is_taken_and_a_thug_stays_face_down(table):
    table.state.deck[table.state.drawn] = Card.HIJACK
    table.offer(Card.WINDFALL, *[Card.INFLUENCE] * 3)
    table.start(Phase.PICKS).do("take Windfall", "play Windfall")
    assert (table.state.hidden_holder, table.state.hidden_card) == (ALICE, Card.HIJACK)
    assert [event.public for event in table.events("draw")] == [False]
    assert (table.state.seat, set(table.moves())) == (ALICE, {"pass"})
    assert not GAME.mask_is_open(table.state)


def test_word_of_mouth_adds_one_to_the_margin(busy):
    busy.window(QUEUED, BOB, Card.WORD_OF_MOUTH).do("play Word Of Mouth", "choose Mother's")
    assert gains(busy) == [0, 8 + 14, 6, 0]


WINDOWS = [phase for phase in Phase if phase.name.startswith("WINDOW")]


@pytest.mark.parametrize(
    ("card", "windows"),
    [
        (Card.WINDFALL, WINDOWS[:1]),
        (Card.A_LITTLE_VIGORISH, WINDOWS[:2]),
        (Card.WAREHOUSE, WINDOWS[2:]),
        (Card.HEY_FREE_TRUCK, WINDOWS[3:]),
        (Card.HIJACK, WINDOWS[3:]),
        (Card.BUST_A_SHIPMENT, WINDOWS[3:]),
        (Card.MOVE_OVER_PIGEON, WINDOWS[4:]),
        (Card.MOLL, WINDOWS),
    ],
)
def test_timing(new_table, card, windows):
    def is_asked(phase):
        table = new_table()
        table.queue(table.state.trucks[BOB], O_MALLEYS, 4)
        return table.window(phase, ALICE, card).state.seat == ALICE

    assert [phase for phase in WINDOWS if is_asked(phase)] == windows


def test_a_window_goes_round_again_after_a_play(table):
    table.holds(ALICE, Card.MOLL)
    table.holds(CHARLIE, Card.BIG_FAVOR)
    table.start(EARLY).do("pass", "play Big Favor")
    assert (table.state.phase, table.state.seat) == (EARLY, ALICE)
    assert table.do("pass").state.phase > EARLY


def test_both_copies_of_a_card_can_be_held_and_played(table):
    table.markers(MOTHERS, 0, 4)
    table.window(EARLY, ALICE, Card.HIT, Card.HIT)
    table.do(*["play Hit", "choose a marker of player_1 at Mother's"] * 2)
    assert (table.placed(MOTHERS)[BOB], table.mobs[ALICE].thugs) == (2, 0)


def test_a_seat_with_a_face_down_card_is_always_asked_to_answer(table):
    table.state.hidden_holder, table.state.hidden_card = CHARLIE, Card.HIJACK
    table.window(EARLY, ALICE, Card.BIG_FAVOR).do("play Big Favor")
    assert (table.state.seat, table.state.ask) == (CHARLIE, Ask.INVESTIGATE)
    assert not GAME.mask_is_open(table.state)
