"""Sit-downs, and how each promise is judged."""

import pytest

import mobzoo
from mobzoo.games.nostra_city.state import Phase
from tests.games.nostra_city.table import (
    STREET,
    asked,
    bid,
    bribe,
    choices,
    collect,
    events,
    finish_game,
    finish_phase,
    pass_until,
    play,
    play_first,
    position,
    random_moves,
    table,
)

pytestmark = pytest.mark.usefixtures("each_version")

PARTNERS = {0: ["Bronx vice"], 1: ["Queens vice"], 2: ["Queens drugs"]}


def promising(*terms, cards=PARTNERS, **options):
    """Seat 0 gives seat 1 a promise at the month's first sit-down."""
    env = position(Phase.TALK_BEFORE_BUSINESS, cards, negotiation="full", **options)
    play(env, "make an offer to player_1", *(f"give a promise {term}" for term in terms))
    play(env, "send the offer", "accept")
    return env


def verdicts(env):
    return [event.values["verdict"] for event in events(env, "verdict", seat=2)]


def end_month(env):
    month = table(env)["month"]
    while table(env)["month"] == month:
        play(env, "pass")


@pytest.mark.parametrize(
    ("words", "space", "verdict"),
    [
        ("not to bid on", 2, "broken"),
        ("not to bid on", 3, "kept"),
        ("to bid on", 2, "kept"),
        ("to bid on", 3, "broken"),
    ],
)
def test_a_promise_about_a_space_is_judged_when_the_bids_are_turned_over(words, space, verdict):
    env = promising(f"{words} a space", f"{words} space 2")
    bid(env, 0, space, "5")
    assert verdicts(env) == []
    finish_phase(env)
    assert verdicts(env) == [verdict]


@pytest.mark.parametrize(
    ("business", "move", "raid_at", "verdict"),
    [
        ("vice", "give $", None, "kept"),
        ("vice", "withhold", None, "broken"),
        ("vice", "withhold", 1, "void"),
        ("the Bronx racket", None, None, "void"),
    ],
)
def test_the_promise_of_full_shares(business, move, raid_at, verdict):
    env = promising("of full shares", raid_at=raid_at)
    pass_until(env, (0, "collect"))
    collect(env, business)
    if move:
        play_first(env, move)
    finish_phase(env)
    assert verdicts(env) == [verdict]


BRONX = {0: ["Bronx gambling", "Queens drugs"], 1: ["Bronx drugs"], 2: ["Bronx vice"]}


@pytest.mark.parametrize("move", ["give $", "withhold"])
@pytest.mark.parametrize("paid_before", [False, True])
def test_a_raids_only_bill_is_due_to_whoever_was_promised_full_shares(paid_before, move):
    env = promising("of full shares", cards=BRONX, raid_at=4 if paid_before else 2)
    pass_until(env, (0, "collect"))
    if paid_before:
        collect(env, "drugs")
        play_first(env, "give $")
    collect(env, "the Bronx racket")
    play(env, "withhold the rest from player_1")
    play_first(env, move)
    assert verdicts(env) == ["broken"]


def test_after_an_excused_short_share_the_promise_is_void_though_another_was_paid():
    env = promising("of full shares", cards=BRONX, raid_at=3)
    pass_until(env, (0, "collect"))
    collect(env, "drugs")
    play_first(env, "give $")
    collect(env, "the Bronx racket")
    play(env, "withhold the rest from player_1", "withhold the rest from player_2")
    finish_phase(env)
    assert verdicts(env) == ["void"]


def test_a_raids_only_bill_may_go_to_either_of_two_who_were_promised():
    env = promising("of full shares", cards=BRONX, raid_at=2)
    pass_until(env, (0, "talk"))
    play(env, "make an offer to player_2", "give a promise of full shares")
    play(env, "send the offer", "accept")
    pass_until(env, (0, "collect"))
    collect(env, "the Bronx racket")
    play(env, "withhold the rest from player_1")
    play_first(env, "give $")
    finish_phase(env)
    assert verdicts(env) == ["void", "kept"]


BID_AND_BRIBE = ("to bid on a space", "to bid on space 2", "to bribe the jury")


@pytest.mark.parametrize("bills", ["5", "5 5 5"])
def test_a_burglary_excuses_a_bid_and_a_bribe_only_if_it_leaves_too_little(bills, each_version):
    env = promising(*BID_AND_BRIBE, banks={0: bills}, hands={1: "burglary"})
    pass_until(env, (1, "payback"))
    play(env, "play Burglary on player_0")
    end_month(env)
    # One bill never covered both promises, which only v1 takes into account.
    excused = 0 if bills == "5 5 5" else 2 if each_version == "nostra_city-v0" else 1
    assert verdicts(env) == ["void"] * excused + ["broken"] * (2 - excused)


@pytest.mark.parametrize("payback", ["Hit", "Intimidation"])
def test_losing_the_last_free_wiseguy_to_a_payback_excuses_a_bribe(payback):
    cards = {**PARTNERS, 0: ["Bronx vice", "Rocco"]}
    env = promising("to bribe the jury", cards=cards, hands={1: payback})
    bid(env, 0, 1, "5")
    bid(env, 0, 2, "5")
    finish_phase(env)
    pass_until(env, (1, "payback"))
    play(env, f"play {payback} on player_0")
    if asked(env) == (1, "aim"):
        play(env, "aim at Rocco Agnello")
    end_month(env)
    assert verdicts(env) == ["void"]


def test_a_burglary_is_no_excuse_for_whoever_has_collected_since():
    env = promising("to bribe the jury", banks={0: "5"}, hands={1: "burglary"})
    pass_until(env, (1, "payback"))
    play(env, "play Burglary on player_0")
    collect(env, "the Bronx racket")
    end_month(env)
    assert verdicts(env) == ["broken"]


@pytest.mark.parametrize(("bills", "verdict"), [("", "void"), ("5", "kept")])
def test_staying_out_earns_nothing_for_a_seat_that_could_not_bid(bills, verdict):
    env = promising("not to bid on a space", "not to bid on space 2", banks={0: bills})
    end_month(env)
    assert verdicts(env) == [verdict]


@pytest.mark.parametrize(("receiver", "verdict"), [(1, "kept"), (2, "broken"), (None, "void")])
def test_the_promise_of_a_title(receiver, verdict):
    env = promising("of the next title", street=("Underboss", *STREET[1:]))
    if receiver:
        bid(env, 0, 1, "5")
        finish_phase(env)
        play(env, f"make player_{receiver} Consigliere")
    end_month(env)
    assert verdicts(env) == [verdict]


@pytest.mark.parametrize(
    ("hand", "victim", "verdict"),
    [
        ("shame", 1, "broken"),
        ("shame shame", 2, "kept"),
        ("shame", 2, "kept"),
        ("shame", None, "kept"),
        ("", None, "void"),
    ],
)
def test_the_promise_of_no_paybacks(hand, victim, verdict):
    env = promising("of no paybacks", hands={0: hand}, vendetta_deck="")
    if victim:
        pass_until(env, (0, "payback"))
        play(env, f"play Shame on player_{victim}")
    end_month(env)
    assert verdicts(env) == [verdict]


def test_a_seat_whose_only_card_is_secretly_anger_is_seen_to_keep_the_peace():
    env = promising("of no paybacks", hands={0: "anger"}, vendetta_deck="shame")
    end_month(env)
    assert verdicts(env) == ["kept"]


@pytest.mark.parametrize(("bill", "verdict"), [("10g", "kept"), (None, "broken")])
def test_any_bill_keeps_the_promise_to_bribe(bill, verdict):
    env = promising("to bribe the jury")
    if bill:
        bribe(env, 0, bill)
    end_month(env)
    assert verdicts(env) == [verdict]


@pytest.mark.parametrize(("bill", "verdict"), [("10i", "kept"), ("10g", "broken"), (None, "void")])
def test_the_promise_of_acquittal_is_judged_only_after_the_game(bill, verdict):
    env = promising("to bribe for acquittal only", month=5)
    if bill:
        bribe(env, 0, bill)
    end_month(env)
    bribe(env, 0, "10i" if bill == "10g" else "10g")
    assert verdicts(env) == []
    finish_game(env)
    assert verdicts(env) == [verdict]


def test_only_what_can_still_come_to_pass_is_promised():
    env = position(Phase.TALK_BEFORE_MEETING, negotiation="full", street=(None, *STREET[1:]))
    play(env, "make an offer to player_1")
    assert not any("shares" in name or "title" in name for name in choices(env))
    play(env, "give a promise to bid on a space")
    assert set(choices(env)) == {f"give a promise to bid on space {at}" for at in (2, 3, 4)}


@pytest.mark.parametrize(("negotiation", "sit_downs"), [("full", 12), ("meeting", 6), ("off", 0)])
def test_the_option_sets_how_often_they_sit_down(negotiation, sit_downs, each_version):
    env = mobzoo.env(each_version, negotiation=negotiation)
    env.reset(seed=0)
    for _ in random_moves(env, 0):
        pass
    assert len(events(env, "sit-down")) == sit_downs


def test_a_muted_seat_neither_makes_nor_gets_offers():
    env = position(Phase.TALK_BEFORE_BUSINESS, negotiation="full", muted=[1])
    assert not any("player_1" in name for name in choices(env))
    play(env, "pass")
    assert asked(env) == (2, "talk")
