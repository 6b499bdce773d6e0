"""The heuristic plays for the verdict that suits it, and its styles differ as their names say."""

import numpy as np
import pytest

import mobzoo_agents
from benchmarks.nostra_city_balance import play as play_games
from mobzoo.games.nostra_city.state import DECK, TAKINGS, Phase
from mobzoo.games.nostra_city.table import pass_bill
from tests.games.nostra_city.table import (
    BILLS,
    bill,
    collect,
    commit,
    pass_until,
    play,
    position,
)

PARTNERS = {0: ["Bronx vice"], 1: ["Queens vice"], 2: ["Queens drugs"]}


def its_move(env, style="honest"):
    view = env.view()
    agent = mobzoo_agents.load(f"heuristic:style={style}", env.setup, seed=0)
    return view.action_name(agent.act(view))


def sharing(env, short):
    """Seat 0 owes seat 1 one of two like bills, and can't pay with the first-player card."""
    pass_until(env, (0, "collect"))
    collect(env, "vice")
    state = env._state
    state.first_moved = 1
    for kind, drawn in enumerate(list(state.bills.count[TAKINGS])):
        for _ in range(drawn):
            pass_bill(state, TAKINGS, DECK, kind, 1)
    for _ in range(2):
        pass_bill(state, DECK, TAKINGS, BILLS.index(short), 1)
    env._refresh()
    return env


@pytest.mark.parametrize(("card", "short"), [("anger", "20i"), ("snitch", "20g")])
def test_it_bribes_for_the_verdict_that_suits_it(card, short):
    env = position(Phase.TRIAL, month=6, verdict=11, hands={0: card}, banks={0: "5 20i 20g"})
    assert its_move(env).startswith("commit")
    commit(env)
    assert its_move(env) == f"bribe with {bill(short)}"


@pytest.mark.parametrize(("deck", "move"), [("anger " * 8, "withhold"), ("snitch snitch", "give")])
def test_it_weighs_the_risk_of_making_a_snitch(deck, move):
    env = sharing(position(cards=PARTNERS, vendetta_deck=deck), "50i")
    assert its_move(env).startswith(move)


@pytest.mark.parametrize(("style", "move"), [("honest", "give"), ("rat", "withhold")])
def test_only_the_rat_breaks_a_promise(style, move):
    env = position(Phase.TALK_BEFORE_BUSINESS, PARTNERS, negotiation="full")
    play(env, "offer to share in full with player_1, both ways", "accept")
    assert its_move(sharing(env, "50i"), style).startswith(move)


@pytest.mark.parametrize(("style", "answer"), [("honest", "accept"), ("loner", "refuse")])
def test_the_loner_makes_no_deals(style, answer):
    env = position(Phase.TALK_BEFORE_BUSINESS, PARTNERS, negotiation="full")
    assert (its_move(env, style) == "pass") == (style == "loner")
    play(env, "offer to share in full with player_1, both ways")
    assert its_move(env, style) == answer


def test_it_shames_the_leader_at_the_last_moment():
    hands = {0: "shame", 1: "anger anger anger"}
    env = position(Phase.LAST_PAYBACKS, {2: ["Racehorse"]}, month=6, hands=hands)
    assert its_move(env) == "play Shame on player_2"


def test_it_wins_three_times_as_often_as_a_random_seat():
    guest = np.arange(400)[:, None] % 4 == np.arange(4)
    shares, _ = play_games(["random", "heuristic"], guest.astype(int), seed=7)
    assert shares[guest].mean() > 3 * shares[~guest].mean()


@pytest.mark.parametrize("players", [3, 4, 5])
def test_among_heuristics_the_don_is_mostly_acquitted_and_snitches_win_some(players):
    shares, convicted = play_games(["heuristic"], np.zeros((600, players), int), seed=7)
    assert 0.2 <= convicted.mean() <= 0.5
    assert shares[convicted].sum() > 60
    assert np.abs(shares.mean(axis=0) - shares.mean()).max() < 0.08
