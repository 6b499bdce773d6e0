"""Set-up, the six phases, the optional rules and the end."""

import pytest

from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers import GAME
from mobzoo.games.bootleggers.cards import NO_CARD, THUGS, Card
from mobzoo.games.bootleggers.state import Ask, Phase
from tests.games.bootleggers.table import (
    ALICE,
    BOB,
    CHARLIE,
    DAVID,
    LARGE,
    LILS,
    MCCOY,
    MEDIUM,
    MOTHERS,
    O_MALLEYS,
    SMALL,
)


@pytest.mark.parametrize(("rounds", "each"), [(12, 3), (8, 2)])
def test_each_mob_starts_alike_with_muscle_of_every_colour(new_table, rounds, each):
    table = new_table(players=6, muscle=None, rounds=rounds)
    hands = [list(mob.hand[:rounds]) for mob in table.mobs]
    assert len({card for hand in hands for card in hand}) == 6 * rounds
    for seat, mob in enumerate(table.mobs):
        assert [(card - 1) // 18 for card in hands[seat]] == sorted([0, 1, 2, 3] * each)
        assert (mob.money, mob.markers, table.state.stills[seat].dice) == (10, 1, 1)
        assert (table.state.trucks[seat].owner, table.state.trucks[seat].size) == (seat, SMALL)


def test_the_decks_hold_eighty_men_of_action_and_fourteen_trucks(table):
    assert list(table.state.copies[THUGS:]) == [22, 2, 9, 6, 8]
    assert sum(table.state.copies[:THUGS]) == 33
    assert sorted(table.state.truck_deck) == [SMALL] * 6 + [MEDIUM] * 5 + [LARGE] * 3


@pytest.mark.parametrize(
    ("players", "count", "mccoy"), [(3, 5, (3, 2)), (5, 5, (3, 2)), (6, 6, (2, 1))]
)
def test_volstead_and_the_real_mccoy_depend_on_the_player_count(new_table, players, count, mccoy):
    table = new_table(players=players)
    assert (table.bars[MCCOY].price, table.bars[MCCOY].margin) == mccoy
    table.mobs[ALICE].markers = 1
    assert len(table.start(Phase.INFLUENCE).moves()) == count
    assert ("place influence at Volstead" in table.moves()) == (players == 6)


def test_bids_are_shown_together_and_set_the_order(new_table):
    table = new_table(muscle=None)
    bids = [table.mobs[seat].hand[place] for seat, place in enumerate([0, 11, 3, 6])]
    for card in bids:
        assert not table.events("bid")
        table.do(next(name for name in table.moves() if name.startswith(f"bid {card} ")))
    assert [event.values["card"] for event in table.events("bid")] == bids
    assert list(table.state.order[:4]) == [BOB, DAVID, CHARLIE, ALICE]
    assert (table.state.seat, table.state.ask) == (BOB, Ask.PICK)


@pytest.mark.parametrize(
    ("card", "cost"), [(12, 0), (13, 1), (27, 1), (28, 2), (45, 2), (46, 3), (67, 4)]
)
def test_payroll_is_the_muscle_card_and_the_drivers(new_table, card, cost):
    table = new_table(muscle=(card, 3, 2, 1))
    table.truck(ALICE, MEDIUM)
    table.truck(ALICE, LARGE)
    assert table.start(Phase.PICKS).money == [10 - cost - 4, 10, 10, 10]


def test_a_short_payer_pays_all_and_plays_on(table):
    table.mobs[ALICE].money = 2
    table.start(Phase.PICKS)
    assert (table.money[ALICE], table.state.seat) == (0, ALICE)


def test_a_truck_costs_its_price_and_no_graft_yet(table):
    table.offer(*[Card.INFLUENCE] * 4, truck=LARGE)
    table.start(Phase.PICKS).do("take the large truck")
    assert table.money[ALICE] == 10 - 3 - 1 - 3
    assert (table.state.trucks[4].owner, table.state.trucks[4].size) == (ALICE, LARGE)
    table.until(Phase.INFLUENCE)
    assert table.state.discards[Card.INFLUENCE] == 4  # three cashed in, one left over


def test_a_truck_card_that_cannot_be_paid_for_is_discarded(table):
    table.offer(*[Card.INFLUENCE] * 4, truck=LARGE)
    table.mobs[ALICE].money = 6
    table.start(Phase.PICKS).do("take the large truck")
    assert (table.money[ALICE], table.state.truck_count, table.state.truck_offer) == (2, 4, NO_CARD)


def test_an_unbought_truck_stays_on_offer(table):
    table.offer(*[Card.INFLUENCE] * 4, truck=LARGE)
    table.start(Phase.PICKS).finish_round()
    assert (table.state.truck_offer, table.state.trucks_drawn) == (LARGE, 1)


def test_influence_cards_give_markers_while_the_supply_lasts(table):
    table.offer(Card.DOUBLE_INFLUENCE, Card.DOUBLE_INFLUENCE, Card.INFLUENCE, Card.INFLUENCE)
    table.mobs[BOB].supply = 1
    table.start(Phase.PICKS).do("take double influence", "take double influence", "take influence")
    assert [mob.markers for mob in table.mobs[:3]] == [2, 1, 1]


def test_two_dice_may_be_split_between_stills_or_kept(table):
    remote = table.remote(ALICE, 1)
    table.offer(*[Card.DOUBLE_STILL_IMPROVEMENT] * 4)
    table.start(Phase.PICKS).do("take double still improvement", "take two dice")
    table.do("add a die to remote still 1", "add a die to the family still")
    assert (table.state.stills[ALICE].dice, remote.dice) == (2, 2)
    table.do("take double still improvement", "take two dice", "pass")
    assert table.mobs[BOB].spare_dice == 2


def test_only_a_double_improvement_opens_a_remote_still_and_there_are_six(table):
    for _ in range(5):
        table.remote(DAVID, 1)
    table.offer(Card.STILL_IMPROVEMENT, *[Card.DOUBLE_STILL_IMPROVEMENT] * 3)
    table.start(Phase.PICKS).do("take still improvement")
    assert set(table.moves()) == {"pass", "add a die to the family still"}
    table.do("pass", "take double still improvement", "open a remote still")
    assert (table.state.stills[-1].owner, table.state.stills[-1].dice) == (BOB, 1)
    assert set(table.do("take double still improvement").moves()) == {"take two dice"}


def test_a_still_holds_four_dice_and_a_speakeasy_its_printed_improvements(table):
    table.state.stills[ALICE].dice, table.bars[LILS].improvements = 4, 1
    table.mobs[ALICE].spare_dice = table.mobs[ALICE].spare_improvements = 1
    assert set(table.start(Phase.WINDOW_BEFORE_LOADING).moves()) == {
        "pass",
        "improve Mother's",
        "improve Barleycorn's",
        "improve The Real McCoy",
    }


def test_a_seat_places_all_it_wants_before_the_next_and_may_keep_some(table):
    table.mobs[ALICE].markers = table.mobs[CHARLIE].markers = 3
    table.markers(LILS, 0, 3)
    table.start(Phase.INFLUENCE).do(*["place influence at Texas Lil's"] * 2)
    assert "place influence at Texas Lil's" not in table.moves()
    table.do("pass")
    assert (table.state.seat, table.mobs[ALICE].markers) == (CHARLIE, 1)


@pytest.mark.parametrize(
    ("markers", "boss", "controlled"),
    [
        ((0, 1, 0, 0), BOB, 1),
        ((0, 2, 2, 0), BOB, 1),
        ((1, 1, 2, 0), CHARLIE, 1),
        ((2, 2, 1, 0), NOBODY, 0),
        ((1, 1, 1, 2), DAVID, 0),
        ((0, 0, 0, 0), NOBODY, 0),
    ],
)
def test_control_majority_and_ties(table, markers, boss, controlled):
    table.markers(MOTHERS, *markers)
    assert (table.bars[MOTHERS].boss, table.bars[MOTHERS].controlled) == (boss, controlled)


@pytest.mark.parametrize(("this_round", "copper"), [(3, NOBODY), (4, CHARLIE)])
def test_the_copper_comes_in_round_four_and_a_tie_goes_against_low_muscle(
    table, this_round, copper
):
    table.state.round, table.dice = this_round, [6, 2, 6, 5]
    assert table.start(Phase.TALK_AFTER_PRODUCTION).state.copper == copper


def test_the_copper_raids_only_on_a_five(table):
    table.state.round, table.state.copper, table.dice = 5, ALICE, [6, 5]
    table.start(Phase.TALK_AFTER_PRODUCTION)
    assert (table.mobs[ALICE].crates, table.mobs[BOB].crates) == (6, 5)


def test_a_load_may_be_partial_and_the_rest_is_lost(table):
    table.crates(4)
    table.start(Phase.LOADING).do("load 3")
    assert set(table.moves()) == {"send the truck to O'Malley's"}
    table.finish_round()
    assert (table.money[ALICE], table.mobs[ALICE].crates) == (13, 0)


def test_with_no_speakeasy_open_the_load_is_lost(table):
    table.crates(4)
    table.window(Phase.WINDOW_BEFORE_LOADING, BOB, Card.BUST_A_SPEAKEASY)
    table.do("play Bust A Speakeasy", "choose O'Malley's").finish_round()
    assert table.money[ALICE] == 10
    assert not table.events("send")


def test_improvements_add_to_each_demand_die(table):
    table.markers(MOTHERS, 4)
    table.bars[MOTHERS].improvements, table.dice = 2, [1, 2]
    table.queue(table.truck(ALICE, LARGE), MOTHERS, 9)
    assert table.start(Phase.SALES).money[ALICE] == 10 + 7 * (2 + 1)


def test_the_public_dock_is_ruled_on_truck_by_truck_while_demand_lasts(table):
    table.markers(MOTHERS, 4)
    table.dice = [2, 1]
    for seat in (BOB, CHARLIE, DAVID):
        table.queue(table.state.trucks[seat], MOTHERS, 4)
    table.start(Phase.SALES).do("turn the truck away", "let the truck sell")
    assert (table.money, table.state.round) == ([13, 10, 16, 10], 2)


def test_nobody_sells_from_the_public_dock_where_nobody_has_the_majority(table):
    table.markers(MOTHERS, 2, 2, 1)
    table.queue(table.state.trucks[DAVID], MOTHERS, 4)
    assert table.start(Phase.SALES).money == [10] * 4


@pytest.mark.parametrize(
    ("this_round", "markers"), [(3, [0] * 4), (4, [1, 1, 2, 1]), (8, [1, 1, 2, 1])]
)
def test_bonus_markers_after_rounds_four_and_eight(table, this_round, markers):
    table.state.round = this_round
    table.mobs[BOB].money = table.mobs[CHARLIE].money = 3
    table.start(Phase.SALES)
    assert [mob.markers for mob in table.mobs[:4]] == markers


@pytest.mark.parametrize(("money", "over"), [(95, False), (96, True)])
def test_a_hundred_after_the_sales_ends_the_game(table, money, over):
    table.mobs[DAVID].money = money
    table.queue(table.state.trucks[DAVID], O_MALLEYS, 4)
    assert table.start(Phase.SALES).state.over == over


@pytest.mark.parametrize("rounds", [8, 12])
def test_the_richest_wins_after_the_last_round_and_muscle_breaks_a_tie(new_table, rounds):
    table = new_table(muscle=(70, 20, 30, 10), rounds=rounds)
    table.state.round = rounds
    table.mobs[BOB].money = table.mobs[CHARLIE].money = 40
    assert table.start(Phase.SALES).state.over
    assert [GAME.won(table.state, seat) for seat in range(4)] == [False, False, True, False]


def test_free_influence_drops_the_phase_and_places_in_any_window(new_table):
    table = new_table(free_influence=True)
    table.mobs[BOB].markers = 1
    assert table.start(Phase.INFLUENCE).state.phase == Phase.WINDOW_BEFORE_PRODUCTION
    table.until(Phase.WINDOW_AFTER_DISPATCH).do("place influence at Mother's")
    assert table.placed(MOTHERS) == [0, 1, 0, 0]


def test_markers_stay_in_the_back_room_during_windows_without_that_rule(table):
    table.mobs[BOB].markers = 1
    table.window(Phase.WINDOW_BEFORE_LOADING, BOB, Card.BIG_FAVOR)
    assert set(table.moves()) == {"pass", "play Big Favor"}


def test_under_free_influence_more_muscle_may_cut_in_after_each_marker(new_table):
    table = new_table(free_influence=True)
    table.mobs[ALICE].markers = table.mobs[DAVID].markers = 3
    table.start(Phase.WINDOW_BEFORE_LOADING).do("pass", "place influence at Texas Lil's")
    assert table.state.seat == ALICE


def test_a_tie_for_control_is_open_until_the_bids_are_shown(table):
    table.markers(MOTHERS, 2, 2)
    assert table.start(Phase.SALES).state.phase == Phase.BIDS
    assert (table.bars[MOTHERS].boss, table.bars[MOTHERS].controlled) == (NOBODY, 0)
