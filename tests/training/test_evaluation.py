import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError
from mobzoo_agents import registry
from mobzoo_training import evaluate, tournament
from mobzoo_training.intervals import interval
from mobzoo_training.tournaments import benchmark, contest, matches, spreading
from mobzoo_training.tournaments.schedule import RoundRobin, deal_of
from tests.training.own_agents import NAME, FirstMove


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
    ranking = tournament("explosiv", agents, games=120, seed=3).ranking
    monkeypatch.setattr(contest, "GAMES_AT_ONCE", 28)
    assert tournament("explosiv", agents[::-1], games=120, seed=3).ranking == ranking
    assert tournament("explosiv", agents, games=120, seed=4).ranking != ranking
    assert ranking[0].agent == "heuristic"


@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 6, 9])
@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_cycle_gives_every_entrant_equally_many_seats(entrants, players):
    schedule = RoundRobin(entrants, players, seed=0)
    tables = [schedule.line_up(table) for table in range(schedule.cycle, 2 * schedule.cycle)]
    seats = np.array([np.bincount(table, minlength=entrants) for table in tables])
    assert np.ptp(seats.sum(axis=0)) == 0
    assert np.ptp(seats, axis=1).max() <= 1


@pytest.mark.parametrize(("entrants", "players"), [(2, 4), (3, 4), (4, 4), (6, 4), (9, 3), (5, 6)])
def test_all_pairs_meet_and_follow_each_other_equally_often_to_within_a_few(entrants, players):
    schedule = RoundRobin(entrants, players, seed=0)
    tables = [schedule.line_up(table).tolist() for table in range(600)]
    for pairs in (
        Counter(pair for one in tables for pair in zip(one, one[1:] + one[:1], strict=True)),
        Counter((a, b) for one in tables for a in one for b in one),
    ):
        counts = [pairs[a, b] for a in range(entrants) for b in range(entrants) if a != b]
        assert np.ptp(counts) <= 4  # by lot, it would be 15 to 50


def test_other_processes_help_and_change_nothing(tmp_path, monkeypatch):
    agents = [f"{NAME}:Sociable", f"{NAME}:Diarist", "random"]
    alone = tournament("explosiv", agents, games=48, jobs=1)
    monkeypatch.setenv("MEETING_PLACE", str(tmp_path))
    monkeypatch.setattr(spreading, "HEAD_START", 0)
    assert tournament("explosiv", agents, games=48, jobs=2) == alone
    assert len(list(tmp_path.iterdir())) == 2
    assert [one.counters["ends"] for one in alone if "Diarist" in one.agent] == [64]


def test_a_unit_of_work_depends_on_nothing_but_the_plan_and_its_tables():
    agents, schedule = [f"{NAME}:Chatty", "random"], RoundRobin(2, 4, 0)
    made = contest.make_contest(mobzoo.setup("explosiv"), agents, schedule, games=24, seed=0)
    in_order = [played.score.tolist() for played in spreading.play_all(made, jobs=1)]
    sent = pickle.loads(pickle.dumps(made))
    referee = matches.Referee(sent)
    backwards = [referee.play(sent.batch_at(at)).score.tolist() for at in sent.starts()[::-1]]
    assert (len(in_order), backwards[::-1]) == (3, in_order)
    with pytest.raises(MobZooError, match="random has other code or weights here"):
        matches.Referee(replace(sent, entrants=(agents[0], "heuristic")))


def test_an_agent_that_exists_only_here_plays_here_within_the_cores_given(monkeypatch):
    used, Crew = set(), spreading._Crew

    class Threaded(FirstMove):
        threads, games_at_once = 64, 4

        def choose(self, views):
            used.add(self.threads)
            return super().choose(views)

    monkeypatch.setattr(registry, "_agents", dict(registry._agents))
    monkeypatch.setattr(spreading, "_Crew", lambda *given: crews.append(given[2]) or Crew(*given))
    mobzoo_agents.register("threaded", Threaded)
    agent, crews = Threaded(mobzoo.setup("explosiv")), []
    for entrant in (agent, "threaded"):
        evaluate("explosiv", entrant, "random", games=12, jobs=3)
        with pytest.raises(MobZooError, match="a cluster can't load"):
            evaluate("explosiv", entrant, "random", ray="auto")
    assert (crews, used, agent.threads) == ([0, 0], {3}, 64)


def test_agents_can_be_listed_in_a_numpy_array():
    agents = ["random", "heuristic"]
    listed, array = (tournament("explosiv", one, games=4) for one in (agents, np.array(agents)))
    assert repr(array.to_dict()) == repr(listed.to_dict())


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


def test_the_benchmark_is_pinned(monkeypatch):
    assert deal_of(benchmark.SEED, 0) == 3627421748408840752
    assert {match.game for match in benchmark.MATCHES} == {
        f"{name}-v0" for name in ("bootleggers", "explosiv", "gangster", "nostra_city")
    }
    for match in benchmark.MATCHES:
        named = registry.resolve(match.against)
        assert match.against.startswith(named.name)
        assert "ms" not in named.options
    short = [match._replace(games=8) for match in benchmark.MATCHES]
    monkeypatch.setattr(benchmark, "MATCHES", short)
    found = benchmark.benchmark("heuristic-v0", jobs=1)
    scores = [118.0, 86.5, 31.875, 4.0, 3.375, 167.875, 86.125, 11.875, 6.0]
    assert [one.mean_score for one in found.results.values()] == scores
    assert benchmark.benchmark("random", only=["gangster"], jobs=1).score is None


def test_the_benchmarks_score_is_the_mean_against_the_yardstick(monkeypatch):
    small = [benchmark.Match("explosiv-v0", benchmark.YARDSTICK, games) for games in (40, 80)]
    small.append(benchmark.Match("explosiv-v0", "random-v0", 40))
    monkeypatch.setattr(benchmark, "MATCHES", small)
    found = benchmark.benchmark("heuristic")
    one, other, _ = found.results.values()
    assert found.to_dict()["versions"] == {"explosiv-v0": "heuristic-v0"}
    assert found.score == pytest.approx((one.win_share + other.win_share) / 2)
    assert np.ptp(other.ci95) / 2 < np.ptp(found.ci95) < (np.ptp(one.ci95) + np.ptp(other.ci95)) / 2


def test_the_benchmark_takes_no_budget_in_time():
    with pytest.raises(MobZooError, match="no budget in time"):
        benchmark.benchmark("search:ms=5", only=["explosiv"])
