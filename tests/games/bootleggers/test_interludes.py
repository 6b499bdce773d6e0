"""The cards and bribes that v1 allows within a phase, and what its seats observe."""

from functools import partial

import pytest

from mobzoo.games.bootleggers.cards import Card
from mobzoo.games.bootleggers.state import Ask, Phase
from tests.games.bootleggers.bargains import gives, judged, payment, plays, sit_down, until_asked
from tests.games.bootleggers.table import ALICE, BOB, CHARLIE, DAVID, LILS, MOTHERS, O_MALLEYS


@pytest.fixture
def version():
    return 1


@pytest.fixture
def talk(new_table):
    return partial(sit_down, new_table)


@pytest.fixture
def sales(new_table):
    def begin(cards=(), holder=ALICE, **options):
        """Bob's four crates wait at the public dock of Alice's speakeasy, which wants seven."""
        table = new_table(**{"negotiation": "full", **options})
        table.markers(MOTHERS, 4)
        table.queue(table.state.trucks[BOB], MOTHERS, 4)
        table.holds(holder, *cards)
        table.dice = [3, 4]
        return table.start(Phase.SALES)

    return begin


def test_a_refused_threat_can_be_carried_out_before_influence_is_placed(talk):
    table = talk(cards=[Card.MOLL])
    table.mobs[ALICE].markers = table.mobs[ALICE].spare_dice = 1
    table.do("offer to hold back the card that threatens player_1", "ask for $5G")
    assert table.events("term")[0].values["term"] == "a promise not to play Moll on them"
    table.do("refuse", *["pass"] * 4)
    assert set(table.moves()) == {"play Moll", "pass"}
    table.do("play Moll", "choose player_1")
    assert (table.money[BOB], table.state.ask) == (9, Ask.PLACE)


def test_no_window_follows_where_there_was_no_sit_down_or_no_bribe_was_tried(talk, sales):
    table = talk(cards=[Card.MOLL], negotiation="trade")
    assert table.state.phase == Phase.WINDOW_BEFORE_PRODUCTION
    assert sales([Card.MOLL], BOB).do("pass", "pass").state.ask == Ask.PUBLIC_DOCK


@pytest.mark.parametrize(("cards", "count"), [((), 2), ([Card.MOLL], 3)])
def test_nobody_sits_down_after_dispatch_with_nothing_to_bargain_over(talk, cards, count):
    assert len(talk(cards=cards).finish_round().events("sit-down")) == count


def test_a_seller_can_bribe_the_boss_once_the_demand_is_known(sales):
    table = sales()
    assert (table.state.seat, table.state.demand) == (BOB, 7)
    assert {name[-8:] for name in table.moves()} == {"pass", "player_0"}
    table.do("offer to buy a place at the public dock of player_0", "give $3G", "accept")
    assert table.do("pass", "pass").state.ask == Ask.PUBLIC_DOCK
    table.do("let the truck sell")
    assert table.money[:2] == [10 + 3 + 4, 10 - 3 + 8]
    assert judged(table) == [(ALICE, "public dock", "kept", 4)]


def test_a_boss_can_name_its_price_and_then_turn_the_truck_away(sales):
    table = sales().do("pass", "offer to sell player_1 a place at the public dock", "ask for $2G")
    table.do("accept", "pass", "turn the truck away")
    assert judged(table) == [(ALICE, "public dock", "broken", 8)]


def test_a_seller_can_carry_out_a_threat_before_the_boss_rules(sales):
    table = sales([Card.MOLL], BOB)
    table.do("offer to hold back the card that threatens player_0", "ask for $1G", "refuse")
    table.do("pass", "pass", "play Moll", "choose player_0")
    assert (table.money[ALICE], table.state.ask) == (9, Ask.PUBLIC_DOCK)


@pytest.mark.parametrize(
    "options", [{"muted": [BOB]}, {"muted": [ALICE]}, {"negotiation": "trade"}]
)
def test_there_is_no_bribe_without_talk(sales, options):
    assert sales(**options).state.ask == Ask.PUBLIC_DOCK


def test_a_seller_has_one_sit_down_at_a_dock_however_many_its_trucks(sales):
    table = sales()
    table.queue(table.truck(BOB, 0), MOTHERS, 1)
    table.do("pass", "pass", "let the truck sell", "let the truck sell")
    assert len(table.events("sit-down")) == 1


@pytest.mark.parametrize(
    ("card", "money"),
    [
        (Card.BUST_A_SPEAKEASY, [10, 10, 10]),
        (Card.COPPER_IN_THE_HOUSE, [10, 14, 10]),
        (Card.PACKING_HEAT, [14, 14, 10]),
        (Card.WORD_OF_MOUTH, [18, 18, 10]),
        (Card.BIG_PAYOFF, [10, 18, 9]),
    ],
)
def test_a_card_played_after_the_roll_changes_the_sale(sales, card, money):
    table = plays(sales([card], CHARLIE), Phase.SALES, card, "Mother's", seat=CHARLIE)
    assert table.until(Phase.BIDS).money[:3] == money


def test_a_card_cannot_reach_back_to_a_speakeasy_that_has_bought_or_rolled(sales):
    table = sales([Card.BUST_A_SPEAKEASY, Card.THIRSTY, Card.HIJACK])
    table.markers(LILS, 3)
    assert set(table.moves()) == {"play Bust A Speakeasy", "pass"}
    assert set(table.do("play Bust A Speakeasy").moves()) == {"choose Mother's"}


def test_a_card_with_no_bearing_on_the_sales_halts_none(sales):
    assert sales([Card.MOLL], DAVID).state.ask == Ask.TALK


def seen(table, seat):
    table.moves()  # takes stock
    sight = table.game.observation()
    table.game.observe(table.state, seat, sight)
    return sight


def test_a_seat_observes_whose_cargo_stands_where(talk):
    table = talk()
    table.queue(table.state.trucks[BOB], MOTHERS, 4)
    table.queue(table.state.trucks[CHARLIE], O_MALLEYS, 3)
    bars = seen(table, DAVID).speakeasies
    assert list(bars[MOTHERS].cargo) == [0, 0, 4, 0, 0, 0]
    assert list(bars[O_MALLEYS].cargo) == [0, 0, 0, 3, 0, 0]


@pytest.mark.parametrize(("term", "rented"), [("for good", 0), ("for the round", 1)])
def test_a_seat_observes_whether_its_truck_is_bought_or_rented(talk, term, rented):
    table = gives(talk(), f"give a truck {term}", f"give a small truck {term}")
    assert seen(table, BOB).seats[0].rented == seen(table, BOB).seats[3].lent == rented


def test_every_seat_observes_gross_debts_and_what_was_at_stake(talk):
    table = gives(talk(), *payment(20), *payment(17, "ask for"))
    _, alice, bob, *_ = seen(table, DAVID).seats
    assert (alice.owes[2], bob.owes[1]) == (20, 17)
    until_asked(table, Phase.DEBTS, Ask.DEBT).do("don't pay")
    assert list(seen(table, DAVID).seats[1].broken_stakes) == [0, 0, 3, 0, 0, 0]


def test_a_seat_observes_the_muscle_cards_that_were_played(talk):
    table, cards = talk(), [1, 24, 25, 48, 49, 72]
    table.state.muscle_shown[cards] = 1
    assert [
        at + 1 for at, shown in enumerate(seen(table, BOB).table.muscle_shown) if shown
    ] == cards
