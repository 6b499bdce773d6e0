"""The heuristic plays for the verdict that suits it, and its styles differ as their names say."""

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from benchmarks.nostra_city_balance import Table
from benchmarks.nostra_city_trials import Script
from benchmarks.nostra_city_trials import play as play_games
from mobzoo.games.nostra_city.state import DECK, TAKINGS, Phase
from mobzoo.games.nostra_city.table import pass_bill
from mobzoo_agents.heuristics.nostra_city.reading import suspicion
from tests.games.nostra_city.table import (
    BILLS,
    bill,
    bribe,
    collect,
    commit,
    pass_until,
    play,
    position,
)
from tests.games.nostra_city.test_promises import end_month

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


@pytest.mark.parametrize("game", ["nostra_city-v0", "nostra_city-v1"])
def test_it_wins_three_times_as_often_as_a_random_seat(game):
    names = ["random", "random", "heuristic", "random"]
    shares = play_games(mobzoo.setup(game), names, np.arange(200), Script.NONE, 0).shares
    assert shares[:, 2].mean() > 3 * shares[:, [0, 1, 3]].mean()


@pytest.mark.parametrize("game", ["nostra_city-v0", "nostra_city-v1"])
@pytest.mark.parametrize("players", [3, 4, 5])
def test_among_heuristics_the_don_is_mostly_acquitted_and_snitches_win_some(game, players):
    agent = "heuristic" if game == "nostra_city-v0" else None  # which saves compiling its trials
    shares, acquitted, _ = Table(game, players, np.arange(600), agent).outcome(Script.NONE)
    assert 0.5 <= acquitted.mean() <= 0.8
    assert shares[~acquitted].sum() > 60
    assert np.abs(shares.mean(axis=0) - shares.mean()).max() < 0.08


def test_in_v1_cheating_pays_one_seat_hurts_its_victim_and_ruins_a_table():
    table = Table("nostra_city-v1", 4, np.arange(400))
    par = table.honest.shares.mean()
    assert table.odd_one(Script.IS_CHEATED).mean() < par - 0.04
    assert table.odd_one(Script.CHEATS_IN_THE_LAST_TWO_MONTHS).mean() > par + 0.03
    assert table.outcome(Script.ALL_CHEAT).acquitted.mean() < table.honest.acquitted.mean() - 0.15


def promised_shares(month):
    env = position(Phase.TALK_BEFORE_BUSINESS, PARTNERS, negotiation="full", month=month)
    play(env, "offer to share in full with player_1, both ways", "accept")
    return env


@pytest.mark.parametrize(
    ("style", "month", "move"),
    [("tempted", 1, "give"), ("tempted", 6, "withhold"), ("honest", 6, "give")],
)
def test_v1_is_tempted_to_break_its_word_as_the_end_nears(style, month, move, v1):
    assert its_move(sharing(promised_shares(month), "10g"), style).startswith(move)


def test_v1_withholds_from_a_seat_that_has_cheated_it(v1):
    env = promised_shares(month=1)
    env._state.seats[1].past.pocketed[0] = 3
    assert its_move(sharing(env, "10g"), "tempted").startswith("withhold")


@pytest.mark.parametrize("cheat", [1, 2])
def test_v1_aims_its_payback_at_the_seat_that_cheated_it(cheat, v1):
    hands = {0: "shame", 1: "anger anger anger", 2: "anger anger anger"}
    env = position(Phase.LAST_PAYBACKS, month=6, hands=hands)
    env._state.seats[cheat].past.pocketed[0] = 2
    assert its_move(env, "tempted") == f"play Shame on player_{cheat}"


def test_v1_suspects_the_seat_behind_the_guilty_bills_of_march(v1):
    def suspected(short):
        env = position(Phase.TRIAL, month=3, hands={1: "anger", 2: "anger"}, vendetta_deck=None)
        for rival in (1, 2):
            env._state.seats[rival].past.drawn[0] = 1
        bribe(env, 1, short)
        end_month(env)
        seen = env.setup.game.state(env.view("player_0").as_views.records[0])
        seen.seat = 0
        return suspicion(seen, 1), suspicion(seen, 2)

    (guilty, idle), (innocent, _) = suspected("10g"), suspected("10i")
    assert guilty > 0.4 > 0.1 > idle > innocent
