"""The heuristic makes the moves that any player would."""

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from tests.games.explosiv.table import position

LAST_TURN = {1: [], 2: [], 3: []}


def its_move(env):
    view = env.view()
    return view.action_name(mobzoo_agents.load("heuristic", env.setup, seed=0).act(view))


def test_it_takes_the_best_suitcase_within_reach():
    env = position("B7", "B2", "C6", "C1", "D2", hands={0: [5], **LAST_TURN})
    assert its_move(env) == "play 5 on row 3"


def test_it_spends_its_last_card_on_an_empty_row_that_is_worth_more():
    env = position("A1", "C8", "A2", "A3", hands={0: [8], **LAST_TURN})
    assert its_move(env) == "play 8 on row 5"


def test_it_blows_up_a_rivals_row():
    env = position("B7 C1 B6 C2 B5 C3 D4", "A3", "A1", "", "A2", hands={0: [8], **LAST_TURN})
    assert its_move(env) == "play 8 on row 1"


def test_it_does_not_blow_up_its_own_row():
    env = position("A7 C1 A6 C2 A5 C3 D4", hands={0: [8], **LAST_TURN})
    assert its_move(env) != "play 8 on row 1"


def test_it_makes_a_rivals_row_the_longest():
    env = position("A7 B1 A6", "B8 A2 B7", "A3", players=2, hands={0: [1], 1: []})
    assert its_move(env) == "play 1 on row 2"


@pytest.mark.parametrize("explode", ["eighth", "longest"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_beats_random_play(players, explode):
    games = 1000
    batch = mobzoo.batch("explosiv", games, players, seed=7, auto_reset=False, explode=explode)
    agent = mobzoo_agents.load("heuristic", batch.setup, seed=0)
    step, its_seat = batch.reset(), np.arange(games) % players
    while not step.done.all():
        actions, its_turn = batch.random_actions(), (step.seat == its_seat) & ~step.done
        actions[its_turn] = agent.act_batch(batch.views(its_turn))
        step = batch.step(actions)
    assert step.win_share[np.arange(games), its_seat].mean() > 0.8
