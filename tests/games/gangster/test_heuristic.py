"""The heuristic makes the moves that any player would."""

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from benchmarks.gangster_stalls import stalled_games
from tests.games.gangster.option_sets import SECOND_MAP
from tests.games.gangster.table import Table


def its_move(table, agent="heuristic-v1"):
    view = table.env.view()
    return view.action_name(mobzoo_agents.load(agent, table.env.setup, seed=0).act(view))


def test_it_unloads_to_take_first_place_on_a_rich_tile():
    table = Table().district("Greek Town", "y", "8 2", doubled=True)
    assert its_move(table.car("blue", "Greek Town", trunk="g")) == "unload blue in Greek Town"


def test_it_drives_on_from_a_district_that_it_holds_safely():
    table = Table().district("Greek Town", "b" * 7, "8 2").district("Cicero", "", "7 4 2")
    assert its_move(table).startswith("drive")


def test_it_drives_to_where_a_gangster_pays_most():
    table = Table().district("Greek Town", "bbbb").district("Cicero", "", "8 2", doubled=True)
    assert its_move(table) == "drive 2 to Cicero"


def test_it_loads_the_rival_who_stands_in_its_way():
    table = Table().district("Greek Town", "bbyy", "8 2", doubled=True)
    assert its_move(table.car("blue", "Greek Town", aboard=0)) == "load yellow in Greek Town"


def test_it_dumps_a_rival_but_not_its_own_other_colour():
    table = Table(2).car("blue", "The Loop", "trunk", trunk="yg")
    assert its_move(table.move("play as blue", "drive 1 to Gold Coast")) == "dump yellow"
    assert its_move(table.move("dump yellow")).startswith("take")


def test_it_keeps_away_from_a_district_where_a_rival_would_act_first():
    table = Table().district("Greek Town", "bbbb").district("Cicero", "", "8 2", doubled=True)
    table.car("yellow", "Cicero")
    assert its_move(table, "heuristic-v0") == "drive 2 to Cicero"
    assert "Cicero" not in its_move(table)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_table_of_it_seldom_has_to_be_made_to_drive(players):
    assert stalled_games("heuristic-v0", players, 20) >= 4
    assert stalled_games("heuristic-v1", players, 100) <= 2


@pytest.mark.parametrize("components", [None, SECOND_MAP], ids=["default map", "second map"])
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_it_beats_random_play(players, components):
    games = 300
    batch = mobzoo.batch(
        "gangster", games, players, seed=7, auto_reset=False, components=components
    )
    agent = mobzoo_agents.load("heuristic", batch.setup, seed=0)
    step, its_seat = batch.reset(), np.arange(games) % players
    while not step.done.all():
        actions, its_turn = batch.random_actions(), (step.seat == its_seat) & ~step.done
        actions[its_turn] = agent.act_batch(batch.views(its_turn))
        step = batch.step(actions)
    assert step.win_share[np.arange(games), its_seat].mean() > 0.85
