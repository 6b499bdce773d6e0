"""Each verdict of each promise in v1, with its stake. Alice gives her word to Bob."""

from functools import partial

import pytest

from mobzoo.games.bootleggers.cards import Card
from mobzoo.games.bootleggers.state import Ask, Phase
from tests.games.bootleggers.bargains import (
    PEACE,
    about,
    gives,
    judged,
    load,
    payment,
    plays,
    repayment,
    sit_down,
    strike,
    threat,
    truce,
    until_asked,
)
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

EARLY, LOADED = Phase.WINDOW_BEFORE_PRODUCTION, Phase.WINDOW_AFTER_LOADING
LATE = Phase.WINDOW_AFTER_DISPATCH
DOCK = about("to allow public sales at", "Mother's")


@pytest.fixture
def version():
    return 1


@pytest.fixture
def talk(new_table):
    return partial(sit_down, new_table)


def at_the_end(table):
    return [verdict[1:] for verdict in judged(table.finish_round())]


def with_whisky(talk, crates, cards=()):
    """After production, Alice has two small trucks."""
    table = talk(Phase.TALK_AFTER_PRODUCTION, cards)
    table.truck(ALICE, SMALL)
    table.crates(crates, 0, 0, 0)
    return table


def test_one_crate_does_not_keep_a_promise_of_four(talk):
    table = gives(with_whisky(talk, 5), *load(4)).until(Phase.DISPATCH)
    table.do("send the truck to O'Malley's", "send the truck to Mother's")
    assert at_the_end(table) == [("ship", "broken", 3)]


def test_a_load_may_come_on_two_trucks_and_its_stake_is_the_better_price_forgone(talk):
    table = gives(with_whisky(talk, 5), *load(5, "O'Malley's")).until(Phase.DISPATCH)
    assert at_the_end(table) == [("ship", "kept", 5 * (2 + 1 - 1))]


def test_shipping_where_one_would_anyway_has_nothing_at_stake(talk):
    table = gives(with_whisky(talk, 4), *load(4)).until(Phase.DISPATCH)
    assert at_the_end(table.do("send the truck to Mother's")) == [("ship", "kept", 0)]


@pytest.mark.parametrize(
    ("card", "targets"),
    [
        (Card.BUST_A_SPEAKEASY, ["Mother's"]),
        (Card.BUST_A_SHIPMENT, ["player_0", "truck 1 (4/4)"]),
    ],
)
def test_undoing_a_delivery_breaks_the_promise(talk, card, targets):
    table = gives(with_whisky(talk, 4, [card]), *load(4)).until(Phase.DISPATCH)
    plays(table.do("send the truck to Mother's"), LATE, card, *targets)
    assert at_the_end(table) == [("ship", "broken", 4)]


def test_taking_the_margin_on_a_promised_load_breaks_the_promise(talk):
    table = with_whisky(talk, 4, [Card.BIG_PAYOFF])
    table.markers(LILS, 1, 2)
    gives(table, *load(4, "Texas Lil's")).until(Phase.DISPATCH).do("send the truck to Texas Lil's")
    assert at_the_end(plays(table, LATE, Card.BIG_PAYOFF, "Texas Lil's")) == [("ship", "broken", 3)]


@pytest.mark.parametrize(
    ("promised", "goes_to", "verdict"),
    [(4, "Mother's", "void"), (4, "O'Malley's", "broken"), (5, "Mother's", "broken")],
)
def test_a_poor_roll_excuses_one_who_sends_all_and_had_the_dice_and_the_room(
    talk, promised, goes_to, verdict
):
    table = gives(talk(), *load(promised)).until(Phase.DISPATCH).do(f"send the truck to {goes_to}")
    assert at_the_end(table)[0][:2] == ("ship", verdict)


def test_promising_more_than_one_has_is_no_excuse(talk):
    table = gives(with_whisky(talk, 2), *load(4)).until(Phase.DISPATCH)
    assert at_the_end(table.do("send the truck to Mother's")) == [("ship", "broken", 2)]


def test_selling_the_whisky_is_no_excuse(talk):
    table = gives(talk(), *load(4)).until(Phase.TALK_AFTER_PRODUCTION)
    gives(table, "give crates", "give 1 crate", to=CHARLIE)
    assert at_the_end(table) == [("ship", "broken", 4)]


def test_a_load_that_a_rival_takes_or_whose_speakeasy_is_closed_is_void(talk):
    table = gives(with_whisky(talk, 4), *load(4))
    table.holds(CHARLIE, Card.BUST_A_SHIPMENT)
    gives(table, *load(4, "Barleycorn's"), to=DAVID)
    plays(table, LOADED, Card.BUST_A_SHIPMENT, "player_0", "truck 1 (4/4)", seat=CHARLIE)
    assert at_the_end(table) == [("ship", "void", 0)] * 2


@pytest.mark.parametrize(
    ("crates", "goes_to", "verdict", "stake"),
    [(4, "O'Malley's", "kept", 8), (4, "Mother's", "broken", 8), (0, None, "void", 0)],
)
def test_a_promise_not_to_ship(talk, crates, goes_to, verdict, stake):
    table = gives(with_whisky(talk, crates), *about("not to ship to", "Mother's"))
    if goes_to:
        table.until(Phase.DISPATCH).do(f"send the truck to {goes_to}")
    assert at_the_end(table) == [("no shipping", verdict, stake)]


@pytest.mark.parametrize(
    ("what", "move", "expected"),
    [
        ("to place influence at", "place influence at Texas Lil's", ("influence", "kept", 0)),
        ("to place influence at", "pass", ("influence", "broken", 4)),
        ("to place no influence at", "pass", ("no influence", "kept", 3)),
        (
            "to place no influence at",
            "place influence at Texas Lil's",
            ("no influence", "broken", 4),
        ),
    ],
)
def test_promises_about_influence(talk, what, move, expected):
    table = talk()
    table.markers(LILS, 1, 1)
    table.mobs[ALICE].markers = 1
    gives(table, *about(what, "Texas Lil's")).until(Phase.INFLUENCE).do(move)
    assert at_the_end(table) == [expected]


def test_promises_about_influence_are_void_with_no_circle_or_no_marker(talk):
    steps = (
        *about("to place influence at", "Mother's"),
        *about("to place no influence at", "Texas Lil's"),
    )
    table = gives(talk(), *steps)
    table.markers(MOTHERS, 4, 5)
    assert at_the_end(table) == [("influence", "void", 0), ("no influence", "void", 0)]


def test_taking_the_marker_back_breaks_a_promise_of_influence(talk):
    table = talk(cards=[Card.SAFE_HOUSE])
    table.mobs[ALICE].markers = 1
    gives(table, *about("to place influence at", "Texas Lil's")).until(Phase.INFLUENCE)
    table.do("place influence at Texas Lil's")
    plays(table, LATE, Card.SAFE_HOUSE, "a marker of player_0 at Texas Lil's")
    assert at_the_end(table) == [("influence", "broken", 4)]


def at_the_dock(talk, trucks, cards=()):
    table = talk(Phase.TALK_AFTER_PRODUCTION, cards)
    table.crates(0, 0, 0, 0)
    for _ in range(trucks):
        table.queue(table.truck(BOB, SMALL), MOTHERS, 3)
    table.dice = [6, 6]
    return gives(table, *DOCK)


@pytest.mark.parametrize(
    ("rulings", "verdict", "stake"),
    [
        (["let the truck sell"] * 2, "kept", 6 * (2 - 1)),
        (["let the truck sell", "turn the truck away"], "broken", 6),
        ([], "void", 0),
    ],
)
def test_a_promise_of_the_public_dock(talk, rulings, verdict, stake):
    table = at_the_dock(talk, len(rulings))
    if rulings:
        until_asked(table, Phase.SALES, Ask.PUBLIC_DOCK).do(*rulings)
    assert at_the_end(table) == [("public dock", verdict, stake)]


@pytest.mark.parametrize(
    ("card", "targets"),
    [
        (Card.PACKING_HEAT, ["Mother's"]),
        (Card.COPPER_IN_THE_HOUSE, ["Mother's"]),
        (Card.BUST_A_SPEAKEASY, ["Mother's"]),
        (Card.HIT, ["a marker of player_0 at Mother's"]),
        (Card.MOVE_OVER_PIGEON, ["player_1", "truck 5 (3/4)"]),
    ],
)
def test_spoiling_the_sale_with_a_card_breaks_a_promise_of_the_dock(talk, card, targets):
    table = plays(at_the_dock(talk, 1, [card]), Phase.SALES, card, *targets)
    assert at_the_end(table)[0][:2] == ("public dock", "broken")


def test_closing_the_only_outlet_of_a_loaded_truck_breaks_the_peace(talk):
    table = talk(Phase.TALK_AFTER_PRODUCTION, [Card.BUST_A_SPEAKEASY])
    table.crates(0, 4, 0, 0)
    plays(gives(table, *PEACE), LOADED, Card.BUST_A_SPEAKEASY, "O'Malley's")
    assert judged(table) == [(ALICE, "peace", "broken", 4)]


@pytest.mark.parametrize(
    ("card", "targets", "verdict"),
    [
        (Card.MOLL, ["player_1"], "broken"),
        (Card.MOLL, ["player_2"], "kept"),
        (Card.HIT, ["a marker of player_1 at Texas Lil's"], "broken"),
        (Card.HIT, ["a marker of player_2 at Texas Lil's"], "broken"),  # it closes
        (Card.HIT, ["a marker of player_2 at Barleycorn's"], "kept"),
        (Card.A_LITTLE_VIGORISH, ["player_1", "the family still"], "broken"),
        (Card.BUST_A_SPEAKEASY, ["Texas Lil's"], "broken"),
        (Card.BUST_A_SPEAKEASY, ["Mother's"], "kept"),
        (Card.BIG_PAYOFF, ["Texas Lil's"], "broken"),
        (Card.PACKING_HEAT, ["Texas Lil's"], "broken"),
        (Card.THIRSTY, ["Texas Lil's"], "void"),  # it can harm nobody
    ],
)
def test_peace_is_broken_by_the_harm_that_a_card_would_do(talk, card, targets, verdict):
    table = talk(cards=[card])
    table.markers(LILS, 0, 2, 1)
    table.markers(BARLEYCORNS, 0, 0, 1)
    table.holds(DAVID, Card.INVESTIGATION)
    plays(gives(table, *PEACE), EARLY, card, *targets).do("play Investigation")
    assert at_the_end(table)[0][:2] == ("peace", verdict)


def test_destroying_an_idle_die_breaks_the_peace(talk):
    table = talk(cards=[Card.TURF_WAR])
    table.remote(BOB, 2).shut = 1
    plays(gives(table, *PEACE), EARLY, Card.TURF_WAR, "player_1", "remote still 1")
    assert judged(table) == [(ALICE, "peace", "broken", 7)]


def test_letting_the_still_stand_idle_to_save_money_is_no_excuse(talk):
    table = gives(talk(), *load(4))
    table.holds(CHARLIE, Card.A_LITTLE_VIGORISH)
    plays(table, EARLY, Card.A_LITTLE_VIGORISH, "player_0", "the family still", seat=CHARLIE)
    assert at_the_end(table.do("let the still stand idle")) == [("ship", "broken", 4)]


def test_peace_promised_after_the_last_card_is_void(talk):
    table = plays(
        gives(talk(cards=[Card.MOLL]), "give money", "give $1G"), EARLY, Card.MOLL, "player_1"
    )
    gives(table.until(Phase.TALK_AFTER_PRODUCTION), *PEACE)
    assert at_the_end(table) == [("peace", "void", 0)]


def test_the_stake_of_peace_is_the_worst_that_its_giver_could_have_done(talk):
    table = talk(Phase.TALK_AFTER_PRODUCTION, [Card.MOLL, Card.MOVE_OVER_PIGEON])
    table.markers(MOTHERS, 4, 1)
    table.queue(table.truck(BOB, LARGE), MOTHERS, 9)
    assert at_the_end(gives(table, *PEACE)) == [("peace", "kept", 18)]


@pytest.mark.parametrize(
    ("answer", "verdict"), [("play Investigation", "broken"), ("pass", "kept")]
)
def test_cancelling_a_card_breaks_the_peace(talk, answer, verdict):
    table = gives(talk(cards=[Card.INVESTIGATION]), *PEACE)
    table.holds(BOB, Card.BIG_FAVOR)
    plays(table, EARLY, Card.BIG_FAVOR, seat=BOB).do(answer)
    assert at_the_end(table) == [("peace", verdict, 3)]


def test_a_truce_is_judged_when_its_last_round_ends(talk):
    table = gives(talk(cards=[Card.MOLL]), *truce(3))
    table.state.deck[:] = Card.INFLUENCE
    assert at_the_end(table.finish_round()) == []
    assert at_the_end(table) == [("truce", "kept", 3)]


def test_a_truce_can_be_broken_in_a_later_round(talk):
    table = gives(talk(cards=[Card.MOLL]), *truce(3)).finish_round()
    assert judged(plays(table, EARLY, Card.MOLL, "player_1")) == [(ALICE, "truce", "broken", 3)]


def test_a_truce_ends_with_the_game_and_is_void_if_its_giver_was_never_armed(talk):
    table = gives(talk(), *truce(5))
    table.mobs[DAVID].money = 100
    assert at_the_end(table) == [("truce", "void", 0)]


@pytest.mark.parametrize(
    ("card", "target", "verdict"),
    [
        (Card.MOLL, "player_1", "broken"),
        (Card.MOLL, "player_2", "kept"),
        (Card.BUST_A_SPEAKEASY, "O'Malley's", "kept"),
    ],
)
def test_a_threat_bought_off_binds_only_its_own_card(talk, card, target, verdict):
    table = gives(talk(cards=[Card.MOLL, Card.BUST_A_SPEAKEASY]), *threat(Card.MOLL))
    assert at_the_end(plays(table, EARLY, card, target)) == [("threat", verdict, 3)]


def test_a_threat_that_could_not_be_carried_out_is_void(talk):
    table = gives(talk(cards=[Card.MUSCLING_IN]), *threat(Card.MUSCLING_IN))
    assert at_the_end(table) == [("threat", "void", 0)]


def test_selling_the_card_to_a_third_seat_breaks_the_promise_to_hold_it_back(talk):
    table = gives(talk(cards=[Card.MOLL]), *threat(Card.MOLL))
    gives(table, "give a thug card", "give Moll", to=CHARLIE)
    assert judged(table) == [(ALICE, "threat", "broken", 3)]


@pytest.mark.parametrize(
    ("card", "target", "verdict", "stake"),
    [
        (Card.MOLL, "player_2", "kept", 3),
        (Card.MOLL, "player_3", "broken", 3),
        (Card.MOLL, None, "broken", 3),
        (Card.MUSCLING_IN, None, "void", 0),
    ],
)
def test_a_promise_to_strike_a_third_seat(talk, card, target, verdict, stake):
    table = gives(talk(cards=[card]), *strike(CHARLIE))
    if target:
        plays(table, EARLY, card, target)
    assert at_the_end(table) == [("strike", verdict, stake)]


def test_selling_the_only_card_does_not_excuse_a_strike(talk):
    table = gives(talk(cards=[Card.MOLL]), *strike(CHARLIE))
    gives(table, "give a thug card", "give Moll", to=DAVID)
    assert at_the_end(table) == [("strike", "broken", 1)]


@pytest.mark.parametrize(
    ("move", "verdict", "money"), [("pay $7G as promised", "kept", 4), ("don't pay", "broken", 11)]
)
def test_a_payment(talk, move, verdict, money):
    table = gives(talk(), *payment(7)).until(Phase.DEBTS).do(move)
    assert (judged(table), table.money[ALICE]) == ([(ALICE, "payment", verdict, 7)], money)


def test_equal_debts_cancel_out_though_neither_could_pay(talk):
    table = gives(talk(), *payment(20), *payment(20, "ask for"))
    assert at_the_end(table) == [("payment", "void", 0)] * 2
    assert table.money[:2] == [11, 11]


def test_only_the_difference_of_two_debts_is_asked_for(talk):
    table = gives(talk(), *payment(20), *payment(17, "ask for")).until(Phase.DEBTS)
    table.do("pay $3G as promised")
    assert judged(table) == [(BOB, "payment", "void", 0), (ALICE, "payment", "kept", 3)]
    assert table.money[:2] == [8, 14]


@pytest.mark.parametrize(
    ("move", "verdict"), [("pay $5G as promised", "kept"), ("don't pay", "broken")]
)
def test_a_loan_is_asked_for_in_its_own_round(talk, move, verdict):
    table = gives(talk(), *repayment(5, 2))
    assert at_the_end(table) == []
    assert judged(table.until(Phase.DEBTS).do(move)) == [(ALICE, "repayment", verdict, 5)]


def test_a_loan_that_is_set_off_is_void(talk):
    table = gives(talk(), *repayment(5, 2)).finish_round()
    gives(table.until(Phase.TALK_BEFORE_INFLUENCE), *payment(5), giver=BOB, to=ALICE)
    assert sorted(at_the_end(table)) == [("payment", "void", 0), ("repayment", "void", 0)]


def test_a_fortune_calls_in_every_loan(talk):
    table = gives(talk(), *repayment(5, 9))
    table.mobs[DAVID].money = 100
    table.until(Phase.DEBTS).do("pay $5G as promised")
    assert (judged(table), table.state.over) == ([(ALICE, "repayment", "kept", 5)], 1)


def test_no_loan_is_called_in_if_a_debt_takes_the_fortune_away(talk):
    table = gives(gives(talk(), *repayment(15, 9)), *payment(10), giver=CHARLIE, to=DAVID)
    table.mobs[CHARLIE].money = 101
    table.until(Phase.DEBTS).do("pay $10G as promised")
    assert (judged(table), table.state.round) == ([(CHARLIE, "payment", "kept", 10)], 2)


def test_once_loans_are_called_in_the_game_ends(talk):
    table = gives(talk(), *repayment(5, 9))
    table.mobs[ALICE].money = 100
    assert table.until(Phase.DEBTS).do("pay $5G as promised").state.over


def test_closing_a_speakeasy_after_it_has_bought_undoes_no_delivery(talk):
    table = with_whisky(talk, 4, [Card.HIT])
    table.markers(BARLEYCORNS, 0, 0, 4)
    table.queue(table.state.trucks[CHARLIE], BARLEYCORNS, 1)
    gives(table, *load(4)).until(Phase.DISPATCH).do("send the truck to Mother's")
    while table.state.selling != BARLEYCORNS:
        table.idle()
    plays(table, Phase.SALES, Card.HIT, "a marker of player_0 at Mother's")
    assert at_the_end(table)[0][:2] == ("ship", "kept")


def test_a_closing_that_is_undone_in_time_breaks_no_promise_to_ship(talk):
    table = gives(talk(cards=[Card.HIT, Card.DOUBLE_CROSS]), *load(4))
    plays(table, EARLY, Card.HIT, "a marker of player_0 at Mother's")
    table.dice = [4]
    table.do("play Double Cross", "add my marker at Mother's").until(Phase.DISPATCH)
    assert at_the_end(table.do("send the truck to Mother's")) == [("ship", "kept", 0)]


def test_a_seat_that_is_betrayed_is_released(talk):
    table = gives(talk(cards=[Card.MOLL]), *PEACE, "ask for a promise of peace")
    plays(table, EARLY, Card.MOLL, "player_1")
    assert judged(table) == [(ALICE, "peace", "broken", 3), (BOB, "peace", "void", 0)]


def test_cancelling_a_card_aimed_at_oneself_breaks_no_peace(talk):
    table = gives(talk(cards=[Card.INVESTIGATION]), *PEACE)
    table.holds(BOB, Card.MOLL)
    plays(table, EARLY, Card.MOLL, "player_0", seat=BOB).do("play Investigation")
    assert at_the_end(table) == [("peace", "void", 0)]


def test_one_card_held_back_is_at_stake_only_once(talk):
    table = gives(talk(cards=[Card.MOLL]), *PEACE, *truce(2), *threat(Card.MOLL)).finish_round()
    assert [stake for _, _, stake in at_the_end(table)] == [0, 0, 3]


def test_buying_control_breaks_a_promise_of_no_influence(talk):
    table = talk(cards=[Card.BIG_PAYOFF])
    table.markers(LILS, 0, 3)
    gives(table, *about("to place no influence at", "Texas Lil's"))
    plays(table, EARLY, Card.BIG_PAYOFF, "Texas Lil's")
    assert judged(table) == [(ALICE, "no influence", "broken", 4)]


def test_a_truck_let_in_at_one_dock_keeps_no_promise_about_another(talk):
    table = at_the_dock(talk, 1, [Card.PACKING_HEAT])
    table.queue(table.truck(CHARLIE, SMALL), MOTHERS, 1)
    table.queue(table.truck(BOB, SMALL), MOTHERS, 1)
    gives(table, *about("to allow public sales at", "Barleycorn's"))
    until_asked(table, Phase.SALES, Ask.PUBLIC_DOCK).do("let the truck sell")
    table.do("make an offer to player_0", "break off", "pass", "pass")
    plays(table, Phase.SALES, Card.PACKING_HEAT, "Mother's")
    assert [verdict for _, verdict, _ in at_the_end(table)] == ["broken", "void"]


def test_nothing_is_promised_for_a_round_that_will_not_come(talk):
    table = talk(rounds=8)
    table.state.round = 8
    assert not [name for name in table.do("make an offer to player_1").moves() if "later" in name]


def test_friends_can_farm_counts_but_not_stakes(talk):
    table = talk()
    for giver, to in ((ALICE, BOB), (BOB, ALICE)):
        table.mobs[giver].markers = 1
        free = *about("to place no influence at", "The Real McCoy"), *load(4, "Barleycorn's")
        gives(table, *free, *payment(9), giver=giver, to=to)
    for word in table.finish_round().state.talk.words[:2]:
        assert (word.kept.sum(), word.kept_stakes.sum(), word.broken.sum()) == (1, 0, 0)
