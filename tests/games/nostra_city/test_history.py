"""What v1 remembers and tells, and that its printed rules are those of v0."""

import numpy as np
import pytest

import mobzoo
import mobzoo.text
from mobzoo.games.nostra_city.cards import Vendetta
from mobzoo.games.nostra_city.state import Phase
from tests.games.nostra_city.table import (
    BILLS,
    COMPONENTS,
    bid,
    bill,
    bribe,
    collect,
    finish_game,
    finish_phase,
    observed,
    play,
    play_first,
    position,
    table,
)
from tests.games.nostra_city.test_promises import BRONX, end_month, promising

pytestmark = pytest.mark.usefixtures("v1")


@pytest.mark.parametrize("players", [3, 4, 5])
def test_with_the_same_cards_and_no_talk_both_versions_play_alike(players):
    old, new = (
        mobzoo.batch(
            game, 64, players, seed=1, components=COMPONENTS, negotiation="off", auto_reset=False
        )
        for game in ("nostra_city-v0", "nostra_city-v1")
    )
    steps = old.reset(), new.reset()
    while not steps[0].done.all():
        actions = old.random_actions()
        steps = old.step(actions), new.step(actions)
        for part in ("seat", "action_mask", "final_scores", "win_share"):
            assert np.array_equal(*(getattr(step, part) for step in steps)), part


def test_after_march_all_remember_who_bribed_and_what_the_count_showed():
    env = position(Phase.TRIAL, month=3)
    bribe(env, 1, "10g")
    end_month(env)
    sight = observed(env, 0)
    assert list(sight.seats[1].bribes_by_month) == [0, 0, 1, 0, 0, 0]
    assert [kind.counted for kind in sight.bills] == [short == "10g" for short in BILLS]
    assert list(sight.table.own_bribes) == [0] * 6
    assert list(observed(env, 1).table.own_bribes) == [0, 0, -1, 0, 0, 0]
    assert f"counted in March: 1 x {bill('10g')}" in env.view("player_0").text()


@pytest.mark.parametrize(("raid_at", "pocketed"), [(None, 1), (1, 0)])
def test_a_third_seat_sees_who_cheated_whom_and_whether_a_raid_forced_it(raid_at, pocketed):
    env = position(cards=BRONX, raid_at=raid_at, month=4)
    collect(env, "drugs")
    play_first(env, "withhold")
    _, cheat, victim = tuple(observed(env, 2).seats)[:3]
    assert list(cheat.shorted) == [0, 0, 1, 0, 0]
    assert list(cheat.pocketed) == [0, 0, pocketed, 0, 0]
    assert list(victim.drawn) == [0, 1]
    assert f"left short: player_1 by 1 (kept {pocketed})" in env.view("player_2").text()


def test_all_see_which_paybacks_each_seat_has_used():
    env = position(Phase.PAYBACKS_BEFORE_BUSINESS, hands={0: "burglary", 1: "bodyguard"})
    play(env, "play Burglary on player_1", "play Bodyguard")
    sight = observed(env, 2)
    assert (
        sight.seats[1].played[Vendetta.BURGLARY] == sight.seats[2].played[Vendetta.BODYGUARD] == 1
    )
    assert list(sight.seats[1].attacked) == [0, 0, 1, 0, 0]
    assert list(sight.table.used_paybacks) == [0, 0, 1, 0, 0, 1]


def test_past_bids_are_remembered_but_a_lone_bids_money_stays_secret():
    env = position(Phase.MEETING)
    bid(env, 0, 1, "5 10i")
    bid(env, 0, 2, "10g")
    bid(env, 1, 1, "5")
    finish_phase(env)
    end_month(env)
    rival = observed(env, 2).seats[1]
    assert (list(rival.last_bills), list(rival.last_totals)) == ([2, 1, 0, 0], [15, 0, 0, 0])
    assert (rival.past_bids, rival.bills_bid, rival.highest_bid, rival.push_spent) == (2, 3, 15, -1)


def test_an_oath_is_remembered_after_its_month():
    env = promising("to bribe for acquittal only", month=2)
    end_month(env)
    assert list(observed(env, 2).seats[1].oaths) == [0, 0b100, 0, 0, 0, 0]


def test_the_result_says_why_the_winner_won_bonus_by_bonus():
    env = position(
        Phase.LAST_PAYBACKS,
        {0: ["Racehorse", "Consigliere"], 1: ["Underboss"]},
        month=6,
        verdict=9,
        hands={1: "anger", 2: "snitch snitch"},
        banks={1: "50g"},
    )
    finish_game(env)
    assert env.view("player_0").text().splitlines()[-7:] == [
        "The Don is acquitted on 9, so no snitch can win. "
        "The winner has 5 respect, and the next 4.",
        "  fine team (+2) goes to nobody; wiseguys and turfs by seat: 4, 4, 4",
        "  wisdom and virtue (+2) goes to player_2; vendetta cards by seat: 0, 1, 2",
        "  full of cash (+2) goes to player_1; $k by seat: 30, 50, 30",
        "  player_0 has 4 respect: cards +2, title +2",
        "  player_1 has 5 respect: title +3, full of cash +2",
        "  player_2 has 2 respect: wisdom and virtue +2",
    ]


@pytest.mark.parametrize(
    ("cards", "hands", "verdict", "reason"),
    [
        ({}, {}, 11, "convicted on 11 and nobody is a snitch, so all lose"),
        ({}, {}, 10, "The win is shared, at 0 respect"),
        ({}, {1: "snitch"}, 11, "only a snitch can win. That leaves one seat"),
        ({0: ["Racehorse"], 1: ["Consigliere"]}, {}, 10, "title breaks a tie at 2 respect"),
    ],
)
def test_the_result_names_each_way_of_ending(cards, hands, verdict, reason):
    env = position(Phase.LAST_PAYBACKS, cards, month=6, verdict=verdict, hands=hands)
    finish_game(env)
    assert reason in table(env, 0)["result"]["reason"]


def test_a_dealt_cards_respect_counts_from_the_start():
    env = mobzoo.env("nostra_city-v1", 5)
    env.reset(seed=0)
    seats = table(env)["seats"]
    dealt = [sum(card["respect"] for card in at["wiseguys"] + at["turfs"]) for at in seats]
    assert any(dealt)
    assert [seat["respect"] for seat in seats] == dealt


def test_the_briefing_counts_the_snitches():
    briefing = mobzoo.text.briefing(mobzoo.setup("nostra_city-v1"))
    assert "2 of the 27 vendetta cards are snitches" in briefing
