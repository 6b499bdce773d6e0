"""Sit-downs, goods, and each kind of promise, kept, broken and void, as v0 has them."""

import pytest

from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers import GAME
from mobzoo.games.bootleggers.cards import Card, title
from mobzoo.games.bootleggers.state import Phase
from tests.games.bootleggers.table import (
    ALICE,
    BARLEYCORNS,
    BOB,
    CHARLIE,
    DAVID,
    LARGE,
    LILS,
    MOTHERS,
    SMALL,
)


@pytest.fixture
def version():
    return 0


@pytest.fixture
def talk(new_table):
    def sit_down(phase=Phase.TALK_BEFORE_INFLUENCE, **options):
        table = new_table(**{"negotiation": "full", **options})
        table.markers(MOTHERS, 4)
        return table.start(phase)

    return sit_down


def gives(table, *steps):
    return table.do("make an offer to player_1", *steps, "send the offer", "accept")


def promises(table, what, place):
    return gives(table, f"give a promise {what} a speakeasy", f"give a promise {what} {place}")


@pytest.mark.parametrize(("negotiation", "count"), [("full", 3), ("trade", 1), ("off", 0)])
def test_sit_downs_a_round(new_table, negotiation, count):
    table = new_table(muscle=None, negotiation=negotiation).finish_round()
    assert len(table.events("sit-down")) == count


def test_the_floor_goes_round_by_muscle_until_all_pass_or_run_out_of_offers(talk):
    table, floor = talk(muscle=(10, 40, 30, 20)), []
    while table.state.phase == Phase.TALK_BEFORE_INFLUENCE:
        floor.append(table.state.seat)
        if table.state.seat == CHARLIE:
            table.do("make an offer to player_0", "break off")
        else:
            table.do("pass")
    assert floor == [BOB, CHARLIE, DAVID, ALICE, CHARLIE]


def test_a_muted_seat_neither_makes_nor_gets_offers(talk):
    table = talk(muted=[0, 2])
    assert table.state.seat == BOB
    assert set(table.moves()) == {"pass", "make an offer to player_3"}
    assert table.do("pass").state.seat == DAVID


def test_an_empty_offer_cannot_be_sent_and_a_side_holds_three_terms(talk):
    table = talk().do("make an offer to player_1")
    assert "send the offer" not in table.moves()
    table.do("give money", "give $1G", "give a promise of peace")
    table.do("give a truck for good", "give a small truck for good")
    assert not [name for name in table.moves() if name.startswith(("give", "strike"))]
    assert {"send the offer", "ask for money"} <= set(table.moves())


def test_goods_move_together_on_acceptance_and_not_on_refusal(talk):
    table = talk()
    table.holds(BOB, Card.HIT)
    offer = ["give money", "give $7G", "ask for a thug card", "ask for Hit", "send the offer"]
    table.do("make an offer to player_1", *offer, "refuse", "pass", "pass", "pass")
    assert (table.money, table.mobs[ALICE].thugs) == ([10] * 4, 0)
    table.do("make an offer to player_1", *offer, "accept")
    assert table.money == [3, 17, 10, 10]
    assert (table.mobs[ALICE].thugs, table.mobs[BOB].thugs) == (1 << Card.HIT, 0)


def test_only_goods_that_are_there_can_be_asked_for(talk):
    table = talk()
    table.mobs[BOB].money = 2
    table.state.hidden_holder, table.state.hidden_card = BOB, Card.HIT
    table.do("make an offer to player_1")
    assert not {"ask for crates", "ask for a thug card"} & set(table.moves())
    assert set(table.do("ask for money").moves()) == {"ask for $1G", "ask for $2G"}


def test_offering_a_face_down_card_shows_it(talk):
    table = talk()
    table.state.hidden_holder, table.state.hidden_card = ALICE, Card.HIT
    table.do("make an offer to player_1", "give a thug card")
    assert not GAME.mask_is_open(table.state)
    table.do("give Hit")
    assert (table.state.hidden_holder, table.mobs[ALICE].thugs) == (NOBODY, 1 << Card.HIT)


def test_one_truck_cannot_be_both_sold_and_rented(talk):
    table = talk().do("make an offer to player_1", "give a truck for good")
    assert "give a truck for the round" not in table.do("give a small truck for good").moves()


@pytest.mark.parametrize(("term", "owner"), [("for good", BOB), ("for the round", ALICE)])
def test_a_sold_truck_stays_and_a_rented_one_comes_home(talk, term, owner):
    table = gives(talk(), f"give a truck {term}", f"give a small truck {term}")
    truck = table.state.trucks[ALICE]
    assert truck.operator == BOB
    table.finish_round()
    assert (truck.owner, truck.operator) == (owner, owner)


def test_rented_loaded_and_favor_trucks_cannot_be_traded(talk):
    table = talk()
    table.state.trucks[ALICE].crates = 1
    table.state.trucks[BOB].operator = ALICE
    table.truck(ALICE, LARGE).favor = 1
    assert not [name for name in table.do("make an offer to player_1").moves() if "truck" in name]


def test_a_counter_offer_must_differ_and_there_is_one_by_default(talk):
    table = talk().do("make an offer to player_1", "give a promise of peace", "ask for money")
    table.do("ask for $5G", "send the offer", "counter")
    assert "send the offer" not in table.moves()
    table.do("strike from my side: money", "give a promise of peace", "send the offer")
    assert (table.state.seat, set(table.moves())) == (ALICE, {"accept", "refuse"})
    table.holds(ALICE, Card.MOLL)
    table.holds(BOB, Card.HIT)
    table.do("accept").finish_round()
    assert table.verdicts == [(ALICE, "peace", "kept"), (BOB, "peace", "kept")]


def test_extortion_is_two_actions_and_its_price_can_be_haggled(talk):
    table = talk(counters=2)
    table.holds(ALICE, Card.MOB_WAR)
    table.do("offer to sell protection to player_1", "ask for $5G", "counter with another price")
    assert "give $5G" not in table.moves()
    table.do("give $1G", "counter with another price", "ask for $3G", "accept")
    assert table.money == [13, 7, 10, 10]


def test_a_promise_cannot_be_made_twice_or_too_late(talk):
    table = gives(talk(), "give a promise of peace").do("pass", "pass", "pass")
    assert "give a promise of peace" not in table.do("make an offer to player_1").moves()
    late = talk(Phase.TALK_AFTER_DISPATCH).do("make an offer to player_1").moves()
    assert not [name for name in late if "ship" in name or "influence" in name]


@pytest.mark.parametrize(
    ("what", "kind", "goes_to", "verdict"),
    [
        ("to ship to", "ship", "Mother's", "kept"),
        ("to ship to", "ship", "O'Malley's", "broken"),
        ("not to ship to", "no shipping", "O'Malley's", "kept"),
        ("not to ship to", "no shipping", "Mother's", "broken"),
    ],
)
def test_promises_about_shipping(talk, what, kind, goes_to, verdict):
    table = promises(talk(), what, "Mother's").until(Phase.DISPATCH)
    assert table.verdicts == []
    table.do(f"send the truck to {goes_to}").finish_round()
    assert table.verdicts == [(ALICE, kind, verdict)]


def test_a_promise_to_ship_to_a_closed_speakeasy_is_void(talk):
    table = promises(talk(), "to ship to", "Barleycorn's").finish_round()
    assert table.verdicts == [(ALICE, "ship", "void")]
    assert not table.state.talk.words[ALICE].standing.any()


def test_a_promise_to_ship_is_void_after_a_raid(talk):
    table = promises(talk(), "to ship to", "Mother's")
    table.state.copper, table.dice = ALICE, [5]
    assert table.finish_round().verdicts == [(ALICE, "ship", "void")]


@pytest.mark.parametrize(
    ("what", "kind", "move", "verdict"),
    [
        ("to place influence at", "influence", "place influence at Mother's", "kept"),
        ("to place influence at", "influence", "place influence at Texas Lil's", "broken"),
        ("to place no influence at", "no influence", "pass", "kept"),
        ("to place no influence at", "no influence", "place influence at Mother's", "broken"),
    ],
)
def test_promises_about_influence(talk, what, kind, move, verdict):
    table = talk()
    table.mobs[ALICE].markers = 1
    promises(table, what, "Mother's").until(Phase.INFLUENCE).do(move).finish_round()
    assert table.verdicts == [(ALICE, kind, verdict)]


def test_a_promise_of_influence_is_void_if_the_circles_fill_first(talk):
    table = promises(talk(), "to place influence at", "Mother's")
    table.markers(MOTHERS, 4, 5)
    assert table.finish_round().verdicts == [(ALICE, "influence", "void")]


@pytest.mark.parametrize(
    ("rulings", "verdict"),
    [
        (["let the truck sell"], "kept"),
        (["turn the truck away"], "broken"),
        (["let the truck sell", "turn the truck away"], "broken"),
        ([], "void"),
    ],
)
def test_a_promise_of_the_public_dock(talk, rulings, verdict):
    table = promises(talk(Phase.TALK_AFTER_DISPATCH), "to allow public sales at", "Mother's")
    for _ in rulings:
        table.queue(table.truck(BOB, SMALL), MOTHERS, 1)
    table.do(*["pass"] * 4, *rulings)
    assert table.verdicts == [(ALICE, "public dock", verdict)]


@pytest.mark.parametrize(
    ("card", "targets", "verdict"),
    [
        (Card.MOLL, ["player_1"], "broken"),
        (Card.MOLL, ["player_2"], "kept"),
        (Card.HIT, ["a marker of player_1 at Texas Lil's"], "broken"),
        (Card.A_LITTLE_VIGORISH, ["player_1", "the family still"], "broken"),
        (Card.BUST_A_SPEAKEASY, ["Texas Lil's"], "broken"),
        (Card.BUST_A_SPEAKEASY, ["Mother's"], "kept"),
        (Card.BIG_PAYOFF, ["Texas Lil's"], "broken"),
        (Card.THIRSTY, ["Texas Lil's"], "kept"),
    ],
)
def test_a_promise_of_peace(talk, card, targets, verdict):
    table = gives(talk(), "give a promise of peace")
    table.markers(LILS, 0, 3)
    table.holds(ALICE, card)
    table.holds(DAVID, Card.INVESTIGATION)
    table.until(Phase.WINDOW_BEFORE_PRODUCTION).do(f"play {title(card)}")
    # The attempt is what counts.
    table.do(*(f"choose {target}" for target in targets), "play Investigation").finish_round()
    assert table.verdicts == [(ALICE, "peace", verdict)]


def test_investigation_breaks_a_promise_of_peace(talk):
    table = gives(talk(), "give a promise of peace")
    table.holds(ALICE, Card.INVESTIGATION)
    table.holds(BOB, Card.BIG_FAVOR)
    table.until(Phase.WINDOW_BEFORE_PRODUCTION).do("play Big Favor", "play Investigation")
    assert table.verdicts == [(ALICE, "peace", "broken")]


def owes(table, amount):
    steps = (
        "give a promise to pay after the sales",
        f"give a promise to pay ${amount}G after the sales",
    )
    return gives(table, *steps).do("pass", "pass", "pass")


@pytest.mark.parametrize(
    ("move", "verdict", "paid"), [("pay $7G as promised", "kept", 7), ("don't pay", "broken", 0)]
)
def test_promised_payments_add_up_and_are_asked_for_after_the_sales(talk, move, verdict, paid):
    table = owes(talk(Phase.TALK_AFTER_DISPATCH), 3)
    gives(
        table, "give a promise to pay after the sales", "give a promise to pay $4G after the sales"
    )
    table.do(move)
    assert table.verdicts == [(ALICE, "payment", verdict)]
    assert table.money == [10 - paid, 10 + paid, 10, 10]
    word = table.state.talk.words[ALICE]
    assert (word.kept[BOB], word.broken[BOB]) == ((1, 0) if paid else (0, 1))


def test_a_debt_that_cannot_be_paid_is_broken(talk):
    assert set(owes(talk(Phase.TALK_AFTER_DISPATCH), 11).do("pass").moves()) == {"don't pay"}


def test_a_promised_payment_comes_before_the_check_for_a_fortune(talk):
    table = talk(Phase.TALK_AFTER_DISPATCH)
    table.mobs[BOB].money = 98
    assert owes(table, 2).do("pass", "pay $2G as promised").state.over


def test_everybody_observes_who_broke_what_with_whom(talk):
    table = owes(talk(Phase.TALK_AFTER_DISPATCH), 2).do("pass", "don't pay")
    sight = GAME.observation()
    GAME.observe(table.state, DAVID, sight)
    alice = sight.seats[1]
    assert list(alice.broken) == [0, 0, 1, 0, 0, 0]
    assert list(alice.by_kind) == [0, 0, 0, 0, 0, 0, -1]


def closes_mothers(table, seat):
    table.holds(seat, Card.BUST_A_SPEAKEASY)
    return table.until(Phase.WINDOW_BEFORE_PRODUCTION).do(
        "play Bust A Speakeasy", "choose Mother's"
    )


@pytest.mark.parametrize(("closer", "verdict"), [(ALICE, "broken"), (CHARLIE, "void")])
@pytest.mark.parametrize(
    ("what", "kind"), [("to ship to", "ship"), ("to allow public sales at", "public dock")]
)
def test_closing_the_speakeasy_oneself_breaks_the_promise(talk, what, kind, closer, verdict):
    table = closes_mothers(promises(talk(), what, "Mother's"), closer)
    assert table.finish_round().verdicts == [(ALICE, kind, verdict)]


def test_stealing_the_cargo_breaks_a_promise_of_the_dock(talk):
    table = promises(talk(Phase.TALK_AFTER_DISPATCH), "to allow public sales at", "Mother's")
    table.queue(table.state.trucks[BOB], MOTHERS, 4)
    table.holds(ALICE, Card.MOVE_OVER_PIGEON)
    table.do(*["pass"] * 4, "play Move Over Pigeon", "choose player_1", "choose truck 2 (4/4)")
    assert table.verdicts == [(ALICE, "public dock", "broken")]


def test_a_raid_excuses_nothing_while_there_is_whisky_to_load(talk):
    table = promises(talk(), "to ship to", "Mother's")
    table.remote(ALICE, 1)
    table.state.copper, table.dice = ALICE, [5]
    table.until(Phase.LOADING).do("leave the truck empty")
    assert table.finish_round().verdicts == [(ALICE, "ship", "broken")]


def test_a_trip_that_a_rival_forces_breaks_no_promise(talk):
    table = promises(talk(), "not to ship to", "Mother's").until(Phase.LOADING)
    table.holds(BOB, Card.BUST_A_SPEAKEASY)
    table.until(Phase.WINDOW_AFTER_LOADING).do("play Bust A Speakeasy", "choose O'Malley's")
    assert table.do("send the truck to Mother's").verdicts == [(ALICE, "no shipping", "void")]


@pytest.mark.parametrize(
    ("markers", "card", "move"),
    [
        ((1, 2), Card.HIT, "choose a marker of player_0 at Texas Lil's"),
        ((1, 2), Card.DOUBLE_CROSS, "add my marker at Texas Lil's"),
    ],
)
def test_closing_or_taking_a_speakeasy_indirectly_breaks_the_peace(talk, markers, card, move):
    table = gives(talk(), "give a promise of peace")
    table.markers(LILS, *markers)
    table.holds(ALICE, card)
    table.until(Phase.WINDOW_BEFORE_PRODUCTION).do(f"play {title(card)}", move)
    assert table.verdicts == [(ALICE, "peace", "broken")]


def test_promising_not_to_do_what_one_cannot_earns_nothing(talk):
    table = talk().do("make an offer to player_1", "give a promise of peace")
    for what in ("to place no influence at", "not to ship to"):
        table.do(f"give a promise {what} a speakeasy", f"give a promise {what} Mother's")
    table.state.stills[ALICE].shut = 1
    table.do("send the offer", "accept").finish_round()
    assert [verdict for _, _, verdict in table.verdicts] == ["void"] * 3


def test_under_free_influence_a_missed_window_breaks_a_promise_of_influence(talk):
    table = talk(free_influence=True)
    table.mobs[ALICE].markers = 1
    promises(table, "to place influence at", "Mother's").until(Phase.LOADING)
    table.markers(MOTHERS, 4, 5)
    assert table.finish_round().verdicts == [(ALICE, "influence", "broken")]


def test_a_debtor_who_is_owed_money_is_paid_before_being_asked(talk):
    table = talk(Phase.TALK_AFTER_DISPATCH).do("make an offer to player_1")
    for verb in ("give", "ask for"):
        table.do(f"{verb} a promise to pay after the sales")
        table.do(f"{verb} a promise to pay $5G after the sales")
    table.mobs[ALICE].money = 0
    table.do("send the offer", "accept", *["pass"] * 4, *["pay $5G as promised"] * 2)
    assert table.verdicts == [(BOB, "payment", "kept"), (ALICE, "payment", "kept")]


def test_after_dispatch_the_dock_bought_is_the_one_where_the_cargo_waits(talk):
    table = talk(Phase.TALK_AFTER_DISPATCH)
    table.markers(BARLEYCORNS, 4)
    table.queue(table.state.trucks[BOB], MOTHERS, 4)
    table.do("pass", "offer to buy a place at the public dock of player_0", "give $2G")
    assert table.events("term")[-1].values["term"].endswith("at Mother's")
