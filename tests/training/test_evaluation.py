import csv
import json
from collections import Counter

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import Agent
from mobzoo_training import evaluate, matches, tournament
from mobzoo_training.schedule import RoundRobin
from mobzoo_training.standings import interval
from tests.agents.samples import TOURNAMENT


class FirstMove(Agent):
    def choose(self, views):
        return views.action_mask.argmax(axis=1)


def rows_of(folder):
    with (folder / "games.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_figures_are_the_evaluated_agents_own():
    strong = evaluate("explosiv", "heuristic", "random", games=200)
    weak = evaluate("explosiv", "random", "heuristic", games=200)
    assert weak.ci95[1] < 0.25 < strong.ci95[0] < strong.win_share < strong.ci95[1]
    assert weak.mean_score < strong.mean_score
    assert (strong.games, strong.deals) == (200, 50)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_rotating_the_seats_cancels_the_luck_of_seat_and_deal(players):
    agent = FirstMove(mobzoo.setup("explosiv", players))
    assert evaluate("explosiv", agent, agent, games=50, players=players).win_share == 1 / players


def test_results_depend_on_the_seed_but_not_on_chunking_or_the_order_of_agents(monkeypatch):
    agents = ["random", "heuristic", "random-v0"]
    ranking = tournament("explosiv", agents, games=120, seed=3)
    monkeypatch.setattr(matches, "GAMES_AT_ONCE", 28)
    assert tournament("explosiv", agents[::-1], games=120, seed=3) == ranking
    assert tournament("explosiv", agents, games=120, seed=4) != ranking
    assert ranking[0].agent == "heuristic"


@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 6, 9])
@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_cycle_gives_every_entrant_equally_many_seats(entrants, players):
    schedule = RoundRobin(entrants, players, seed=0)
    tables = [schedule.line_up(table) for table in range(schedule.cycle, 2 * schedule.cycle)]
    seats = np.array([np.bincount(table, minlength=entrants) for table in tables])
    assert np.ptp(seats.sum(axis=0)) == 0
    assert np.ptp(seats, axis=1).max() <= 1


def test_everybody_follows_everybody_about_equally_often():
    schedule = RoundRobin(6, 4, seed=0)
    tables = [schedule.line_up(table) for table in range(1500)]
    pairs = Counter(pair for table in tables for pair in zip(table, np.roll(table, 1), strict=True))
    assert len(pairs) == 6 * 5
    assert 150 < min(pairs.values()) <= max(pairs.values()) < 250


def test_games_that_nobody_wins_give_no_share():
    ranking = tournament("explosiv", ["random", "heuristic"], games=8, max_cycles=2)
    assert [(one.win_share, one.truncated, one.ci95[0]) for one in ranking] == [(0, 16, 0)] * 2


def test_the_interval_at_no_wins_and_all_wins_counts_deals():
    games, deals = np.array([4]), np.array([100])
    assert interval(games, np.array([0]), deals) == pytest.approx((0, 0.037), abs=1e-3)
    assert interval(games, np.array([4]), deals) == pytest.approx((0.963, 1), abs=1e-3)
    low, high = interval(games, np.array([2]), np.array([1]))
    assert low < 0.06 < 0.94 < high


@pytest.mark.parametrize("deals", [5, 30, 300])
@pytest.mark.parametrize("share", [0.03, 0.25, 0.9])
@pytest.mark.parametrize("sameness", [0.01, 0.5], ids=["independent", "the deal matters"])
def test_the_interval_covers_the_truth(deals, share, sameness):
    dice, trials, weight = np.random.default_rng(0), 1000, 1 / sameness - 1
    wins = dice.binomial(4, dice.beta(share * weight, (1 - share) * weight, (trials, deals)))
    bounds = np.array([interval(np.full(deals, 4), won, np.ones(deals, int)) for won in wins])
    covered = np.mean((bounds[:, 0] <= share) & (share <= bounds[:, 1]))
    assert 0.925 <= covered <= (0.975 if deals == 300 else 1)


def test_the_stored_games_add_up_to_the_ranking(tmp_path):
    ranking = tournament("explosiv", ["random", "heuristic", "random"], games=20, out=tmp_path)
    rows = rows_of(tmp_path)
    for standing in ranking:
        own = [row for row in rows if row["agent"] == standing.agent]
        assert Counter(row["seat"] for row in own) == dict.fromkeys("0123", standing.games // 4)
        shares, scores = ([float(row[key]) for row in own] for key in ("win_share", "score"))
        assert np.mean(shares) == pytest.approx(standing.win_share, abs=1e-6)
        assert np.mean(scores) == pytest.approx(standing.mean_score)
    stored = json.loads((tmp_path / "ranking.json").read_text())
    assert mobzoo.setup(**stored["setup"]) == mobzoo.setup("explosiv")


def test_a_stored_tournament_of_format_1_can_be_played_again(tmp_path):
    plan = json.loads((TOURNAMENT / "tournament.json").read_text())
    setup = mobzoo.setup(**plan["setup"])
    tournament(setup, plan["agents"], games=plan["games"], seed=plan["seed"], out=tmp_path)
    assert rows_of(tmp_path) == rows_of(TOURNAMENT)
    old, new = (json.loads((at / "ranking.json").read_text()) for at in (TOURNAMENT, tmp_path))
    assert old.keys() <= new.keys()
    assert old["ranking"][0].keys() <= new["ranking"][0].keys()


def test_results_are_never_written_over_and_a_refused_tournament_leaves_no_folder(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(MobZooError, match="not an empty folder"):
        tournament("explosiv", ["random", "heuristic"], out=tmp_path)
    with pytest.raises(MobZooError, match="unknown agent"):
        tournament("explosiv", ["random", "nobody"], out=tmp_path / "new")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
