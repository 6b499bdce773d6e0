"""The final verdict, the bonuses, and the three outcomes."""

import pytest

from mobzoo.games.nostra_city.state import Phase
from tests.games.nostra_city.table import (
    STREET,
    bill_counts,
    finish_game,
    play,
    position,
    table,
)

NO_STREET = (None,) * 4
RANKED = {0: ["Mansion"], 1: ["Yacht"], 2: ["Silk suit"]}
ANGER = dict.fromkeys(range(3), "anger")


def ending(cards=None, street=NO_STREET, **options):
    env = position(Phase.TRIAL, cards, month=6, street=street, vendetta_deck="", **options)
    finish_game(env)
    return env


def winners(env):
    return table(env)["winners"]


@pytest.mark.parametrize(
    ("verdict", "snitches", "winner"),
    [(10, (), 0), (10, (0,), 1), (11, (2,), 2), (11, (1, 2), 1)],
    ids=["acquitted", "a snitch can't win that", "convicted", "the bigger fish"],
)
def test_the_verdict_decides_who_competes(verdict, snitches, winner):
    hands = {**ANGER, **dict.fromkeys(snitches, "snitch")}
    env = ending(RANKED, verdict=verdict, hands=hands)
    assert winners(env) == [winner]
    assert env.rewards[f"player_{winner}"] == 1
    assert [seat for seat in range(3) if table(env, 0)["seats"][seat]["snitch"]] == list(snitches)


def test_everybody_loses_if_the_don_is_convicted_with_no_snitch():
    env = ending(RANKED, verdict=11)
    assert winners(env) == []
    assert list(env.rewards.values()) == [-0.5] * 3


@pytest.mark.parametrize("verdict", [10, 11])
def test_the_higher_title_breaks_a_tie(verdict):
    cards = {0: ["First Capo", "Yacht"], 1: ["Consigliere", "Silk suit"]}
    hands = {**ANGER, 0: "snitch", 1: "snitch"} if verdict > 10 else {}
    assert winners(ending(cards, verdict=verdict, hands=hands)) == [1]


def test_a_tie_without_a_title_is_shared():
    env = ending({0: ["Yacht"], 2: ["Limousine"]}, verdict=1)
    assert winners(env) == [0, 2]
    assert env.rewards == {"player_0": 0.25, "player_1": -0.5, "player_2": 0.25}


def test_the_pile_is_counted_and_then_the_investigations_push():
    env = ending(street=("FBI", "IRS", *STREET[2:]), verdict=2, pile="50i")
    assert table(env)["verdict"] == 3


def test_june_has_no_reception():
    env = ending(street=("IRS", *STREET[1:]), banks={0: "10i " * 8})
    assert bill_counts(env) == [8, 4, 4]


@pytest.mark.parametrize(
    ("bonus", "options"),
    [
        ("fine team", {"cards": {1: ["Atlantic City", "Bronx vice"]}}),
        ("wisdom and virtue", {"hands": {0: "anger", 1: "snitch anger"}}),
        ("full of cash", {"banks": {1: "50g"}}),
    ],
)
def test_an_end_game_bonus_gives_two_respect_and_the_tied_ones_go_to_nobody(bonus, options):
    env = ending(**options)
    assert [player["bonuses"] for player in table(env)["seats"]] == [[], [bonus], []]
    assert env.scores == [0, 2, 0]


def test_a_last_payback_comes_before_the_bonuses():
    env = position(Phase.LAST_PAYBACKS, month=6, hands={2: "burglary"})
    play(env, "play Burglary on player_0")
    assert table(env)["seats"][2]["bonuses"] == ["full of cash"]
