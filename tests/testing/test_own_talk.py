"""A user's game on the wide record gets the rules of talk."""

import pytest

import mobzoo
from mobzoo.testing import CHECKS, SUBPROCESS_CHECKS
from tests.testing import gifts

PROMISE = ("make an offer to player_1", "give a promise of a gift", "send the offer", "accept")
ALL_PASS = ("pass",) * 3
QUIET_ROUND = (*ALL_PASS, *("pocket",) * 3)


@pytest.fixture(autouse=True)
def with_gifts(register_game):
    register_game(gifts.GAME)


def played(*names, **options):
    env = mobzoo.env("gifts", players=3, **options)
    env.reset(seed=0)
    for name in names:
        view = env.view()
        env.step({view.action_name(action): action for action in view.legal_actions}[name])
    return env


def after_a_promise(move, **options):
    return played(*PROMISE, *ALL_PASS, move, "pocket", "pocket", *QUIET_ROUND, **options)


def seen_by(env, agent):
    view = env.view(agent)
    return view.to_dict(), view.text(), view.events, env.observe(agent)["observation"].tolist()


@pytest.mark.parametrize("check", CHECKS)
def test_it_passes_the_checks_under_private_talk_with_a_fine_and_a_match(check):
    CHECKS[check](mobzoo.setup("gifts", 3, talk="private", fine=1, match=2))


def test_the_interpreted_check_follows_a_match_into_its_next_game():
    SUBPROCESS_CHECKS["interpreted_equals_compiled"](mobzoo.setup("gifts", 2, match=2))


@pytest.mark.parametrize(
    ("move", "fine", "scores"),
    [
        ("pocket", 0, [3, 3, 3]),
        ("pocket", 5, [-2, 3, 3]),
        ("make a gift to player_1", 5, [2, 5, 3]),
    ],
)
def test_only_a_broken_promise_costs_the_fine(move, fine, scores):
    assert after_a_promise(move, fine=fine).scores == scores


def test_own_reward_pays_each_change_in_score_with_the_fine():
    env = after_a_promise("pocket", fine=5, reward="own")
    last_changes = [reward * gifts.GAME.score_scale for reward in env.rewards.values()]
    assert last_changes == [-5, 0, 1]


@pytest.mark.parametrize(("talk", "alike"), [("private", True), ("public", False)])
def test_a_third_seat_can_tell_two_offers_apart_only_in_public(talk, alike):
    other = (PROMISE[0], "ask for a promise of a gift", *PROMISE[2:])
    for steps in range(2, len(PROMISE) + 1):
        one, two = (played(*offer[:steps], talk=talk) for offer in (PROMISE, other))
        assert (seen_by(one, "player_2") == seen_by(two, "player_2")) == alike
        assert seen_by(one, "player_1") != seen_by(two, "player_1")


@pytest.mark.parametrize(("ledger", "shown"), [("public", [0, 1, 2]), ("own", [0, 1])])
def test_a_starting_reputation_shows_as_far_as_the_ledger_does(ledger, shown):
    env = played(reputation=[{"broken": [0, 2, 0]}, {}, {}], ledger=ledger)
    line = "Word of player_0: kept 0, broke 2 to player_1"
    assert [seat for seat in range(3) if line in env.view(f"player_{seat}").text()] == shown
