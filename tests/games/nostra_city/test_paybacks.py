"""Vendetta cards, their windows, and the answers to them."""

import pytest

from mobzoo.games.nostra_city.cards import FIRST_TURF
from mobzoo.games.nostra_city.state import Phase
from mobzoo.games.nostra_city.table import lose
from tests.games.nostra_city.table import (
    asked,
    bill_counts,
    card,
    choices,
    is_busy,
    observed,
    owner,
    play,
    position,
    table,
    vendetta_counts,
)


def window(hand, victims_cards=(), victims_hand="", **options):
    hands = {0: hand, 1: victims_hand}
    phase = Phase.PAYBACKS_BEFORE_BUSINESS
    return position(phase, {1: victims_cards}, hands=hands, vendetta_deck="anger", **options)


def test_shame_stays_with_the_rival():
    env = window("shame shame")
    play(env, "play Shame on player_1", "play Shame on player_1")
    assert env.scores == [0, -2, 0]
    assert table(env)["used_paybacks"] == []


def test_a_hit_removes_a_wiseguy_but_never_the_last():
    env = window("hit hit", ["Rocco", "Carla", "Aldo"])
    play(env, "play Hit on player_1", "aim at Rocco Agnello")
    assert owner(env, "Rocco") is None
    lose(env._state, 1, card("Carla"))
    env._refresh()
    assert "play Hit on player_1" not in choices(env)
    assert "play Hit on player_2" in choices(env)


def test_a_burglary_takes_a_random_bill_of_a_rival_who_has_one():
    env = window("burglary", banks={2: ""})
    assert set(choices(env)) == {"pass", "play Burglary on player_1"}
    play(env, "play Burglary on player_1")
    assert bill_counts(env) == [5, 3, 0]


def test_a_takeover_moves_a_turf_with_its_respect_but_never_the_last():
    env = window("takeover takeover", ["New Jersey", "Bronx vice"])
    play(env, "play Takeover on player_1", "aim at New Jersey")
    assert (owner(env, "New Jersey"), env.scores) == (0, [1, 0, 0])
    assert set(choices(env)) == {"pass"}


def test_intimidation_makes_a_free_wiseguy_busy():
    env = window("intimidation intimidation", ["Rocco"])
    play(env, "play Intimidation on player_1", "aim at Rocco Agnello")
    assert is_busy(env, "Rocco")
    play(env, "play Intimidation on player_1")
    assert "aim at Rocco Agnello" not in choices(env)


def test_a_bodyguard_cancels_a_payback_and_both_are_used():
    env = window("shame", victims_hand="bodyguard")
    play(env, "play Shame on player_1", "play Bodyguard")
    assert env.scores == [0, 0, 0]
    assert table(env)["used_paybacks"] == ["Shame", "Bodyguard"]


def test_orso_cancels_a_payback():
    env = window("hit", ["Orso"])
    play(env, "play Hit on player_1", "aim at Orso Donata", "commit Orso Donata")
    assert (owner(env, "Orso"), is_busy(env, "Orso")) == (1, True)


def test_vera_draws_a_vendetta_card_when_a_payback_hits_but_not_when_it_is_cancelled():
    env = window("shame shame", ["Vera"], "bodyguard")
    play(env, "play Shame on player_1", "play Bodyguard")
    assert asked(env) == (0, "payback")
    play(env, "play Shame on player_1", "commit Vera Donata")
    assert (env.scores[1], vendetta_counts(env)[1]) == (-1, 1)


@pytest.mark.parametrize("held", ["anger", "snitch", "bodyguard"])
def test_a_card_that_cannot_be_played_is_still_asked_about(held):
    env = window(held)
    assert (asked(env), set(choices(env))) == ((0, "payback"), {"pass"})


def test_a_victim_with_any_vendetta_card_is_asked():
    env = window("shame", victims_hand="anger")
    play(env, "play Shame on player_1")
    assert (asked(env), set(choices(env))) == ((1, "defend"), {"suffer the payback"})


def test_there_are_windows_before_three_phases_and_before_the_final_count():
    hands = {0: "anger", 2: "anger"}
    env = position(Phase.PAYBACKS_BEFORE_BUSINESS, month=6, hands=hands, vendetta_deck="")
    windows = []
    while not env._state.over:
        if asked(env)[1] == "payback":
            windows.append((table(env)["phase"], asked(env)[0]))
        play(env, "pass")
    phases = [f"paybacks before {phase}" for phase in ("business", "meeting", "trial")]
    assert windows == [(phase, seat) for phase in (*phases, "last paybacks") for seat in (0, 2)]


def test_atlantic_city_does_not_expose_the_last_turf_that_can_collect():
    env = window("takeover takeover", ["Bronx vice", "Atlantic City"])
    play(env, "play Takeover on player_1")
    assert (owner(env, "Bronx vice"), owner(env, "Atlantic City")) == (1, 0)
    assert set(choices(env)) == {"pass"}


def test_the_victim_observes_which_turf_is_aimed_at():
    env = window("takeover", ["New Jersey", "Bronx vice"], victims_hand="bodyguard")
    play(env, "play Takeover on player_1", "aim at New Jersey")
    aimed = observed(env, 1).table.aimed_turf
    assert list(aimed.nonzero()[0] + FIRST_TURF) == [card("New Jersey")]
