import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mobzoo import MobZooError
from mobzoo_app.cli import main
from mobzoo_training import evaluate, offer_worth, tournament, tournament_replay
from mobzoo_training.deals.gains import GainsTally
from mobzoo_training.deals.weighing import BARGAIN, Weighed, Weighing, shown_to_lose
from mobzoo_training.intervals import ratio_interval
from mobzoo_training.tournaments import results

SAMPLES = Path(__file__).parents[1] / "samples"
MISER, GULL, SWINDLER, BROKEN = (
    f"py:tests.training.givers:{name}" for name in ("Miser", "Gull", "Swindler", "Broken")
)
SMALL = {"players": 3, "offers": 1, "games": 12, "deals": True, "jobs": 1}
pytestmark = pytest.mark.usefixtures("with_gifts")


def figures(worth, agent):
    return {one.name: one.value for one in worth.measures if one.agent == agent}


def test_a_swindle_has_the_measures_that_are_worked_out_by_hand():
    # Three misers tie. The coin makes the swindler win; keeping its word would make the gull win.
    found = evaluate("gifts", SWINDLER, GULL, weigh=6, playouts=4, assume=MISER, **SMALL)
    worth = found.worth
    assert (worth.games, worth.bargains, worth.broken_promises, worth.unexplained) == (6, 6, 6, 0)
    assert f"with {MISER} in every seat" in worth.text()
    pair = {"surplus": 1 / 3, "harm": 1 / 3, "score_surplus": 0, "score_harm": 0}
    swindler = {"gain": 2 / 3, "surplus_share": 2, "betrayal_gain": 1, "betrayal_harm": 1}
    swindler |= {"score_gain": 1, "score_betrayal_gain": 1, "score_betrayal_harm": 2}
    gull = {"gain": -1 / 3, "surplus_share": -1, "accepting_gain": -1 / 3, "losing_accepted": 1}
    gull |= {"score_gain": -1, "score_accepting_gain": -1}
    for agent, expected in ((SWINDLER, swindler), (GULL, gull)):
        known = {name: value for name, value in figures(worth, agent).items() if value is not None}
        assert known == pytest.approx(pair | expected, abs=1e-5)
    assert [one.value for one in found.measures if one.name == "broken"] == [1, 0]


def test_playouts_can_assume_each_seats_own_agent():
    # With a second offer, the real swindler asks again if it is refused, and a miser doesn't.
    settings = SMALL | {"offers": 2, "weigh": 3, "playouts": 2}
    own, miser = (evaluate("gifts", SWINDLER, GULL, assume=by, **settings) for by in ("own", MISER))
    assert "each seat's own agent" in own.worth.text()
    assert [figures(one.worth, SWINDLER)["score_gain"] for one in (own, miser)] == [0, 1]


@pytest.mark.parametrize(("worth", "least", "most"), [(0, 0, 0.004), (-0.25, 0.8, 1)])
def test_noise_is_not_counted_as_a_losing_offer(worth, least, most):
    rng = np.random.default_rng(0)

    def more(some, count, luck=None):
        chances = [0.15 + worth / 2, 0.15 - worth / 2, 0.7]
        return rng.choice([1.0, -1.0, 0.0], (len(some), count), p=chances)

    first = more(range(4000), 16)
    assert np.mean(first.sum(axis=1) < 0) > 0.35  # what a naive count would report
    assert least <= shown_to_lose(first, more).mean() <= most


def test_a_bargain_counts_for_as_many_as_it_stands_for():
    tally = GainsTally(Weighing(2, 2, "random-v0"), 2)
    rows = [
        Weighed(0, BARGAIN, 5, 0, 1, 3.0, 0.1, 0, -0.1, 0, 0, 0, 0),
        Weighed(3, BARGAIN, 5, 1, 0, 1.0, -0.5, 0, 0.5, 0, 0, 0, 1),
    ]
    tally.add(rows, np.arange(2), np.array([[[0, 1], [1, 0]]] * 2))
    found = figures(tally.gains("ab"), "a")
    assert (found["accepting_gain"], found["losing_accepted"]) == pytest.approx((-0.05, 0.25))


def test_two_bargains_give_no_impossible_interval():
    tally = GainsTally(Weighing(2, 2, "random-v0"), 2)
    rows = [
        Weighed(game, BARGAIN, 5, 0, 1, 1.0, gain, 0, -gain, 0, 0, 0, 0)
        for game, gain in ((0, 0.5), (2, -0.5))
    ]
    tally.add(rows, np.arange(2), np.array([[[0, 1], [1, 0]]] * 2))
    assert next(one.ci95 for one in tally.gains("ab").measures if one.name == "gain") == (-1, 1)


def test_a_share_of_a_noisy_surplus_is_covered_or_not_given():
    rng = np.random.default_rng(0)
    own, other = rng.normal([[[0.3]], [[0.7]]], 1, (2, 1000, 50))
    bounds = list(map(ratio_interval, own + other, own))
    assert 0.93 < np.mean([one is None or one[0] <= 0.3 <= one[1] for one in bounds]) < 0.97
    assert np.mean([ratio_interval(noise - 0.3, noise) is None for noise in own]) > 0.95


@pytest.mark.parametrize(("games", "weighed"), [(12, 12), (100, 7), (1001, 100)])
def test_the_same_games_are_sampled_however_the_contest_is_cut_up(games, weighed):
    weighing = Weighing(weighed, 2, "own")
    whole = weighing.sample(range(games), games, 5)
    assert len(set(whole)) == weighed
    parts = [range(first, min(first + 9, games)) for first in range(0, games, 9)]
    assert [game for part in parts for game in weighing.sample(part, games, 5)] == whole


def sample_tournament(out, **changes):
    settings = SMALL | {"games": 18, "weigh": 12, "playouts": 4, "replays": True, "counters": 0}
    settings |= {"offers": 3, **changes}
    return tournament("gifts", ["random", "random"], out=out, **settings)


def test_an_interrupted_tournament_ends_with_the_same_worth(tmp_path, monkeypatch):
    monkeypatch.setattr("mobzoo_training.tournaments.contest.GAMES_AT_ONCE", 6)
    whole, add = sample_tournament(tmp_path / "whole"), results.Results.add

    def add_and_stop(self, played):
        add(self, played)
        if self.tables == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(results.Results, "add", add_and_stop)
    with pytest.raises(KeyboardInterrupt):
        sample_tournament(tmp_path / "cut")
    assert sample_tournament(tmp_path / "cut") == whole
    assert whole.worth.bargains > 6
    for name in ("worth.csv", "report.html", "ranking.json"):
        assert (tmp_path / "cut" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    row = pd.read_csv(tmp_path / "cut/worth.csv").query("type == 'bargain'").iloc[-1]
    offer = offer_worth(tournament_replay(tmp_path / "cut", row.game).env(row.move), playouts=2)
    assert (offer.partner, offer.author) == (row.seat, row.other)
    for change, cause in (({"playouts": 5}, "weighing playouts: 4 there"), ({"weigh": 0}, "weigh")):
        with pytest.raises(MobZooError, match=f"different tournament.*{cause}"):
            sample_tournament(tmp_path / "cut", **change)


def test_a_stored_tournament_with_worth_opens_whole(tmp_path):
    folder = shutil.copytree(SAMPLES / "tournament-format-1-with-worth", tmp_path / "stored")
    stored = json.loads((folder / "ranking.json").read_text())["worth"]
    worth = json.loads(json.dumps(sample_tournament(folder).to_dict()))["worth"]
    assert worth["bargains"] == stored["bargains"] > 0
    for now, then in zip(worth["measures"], stored["measures"], strict=True):
        assert (now["value"], now["cases"]) == pytest.approx((then["value"], then["cases"]))


def test_weighing_changes_no_game_and_a_folder_begun_without_it_stays_so(tmp_path):
    plain, weighed = (
        tournament("gifts", [GULL, "random"], out=tmp_path / str(n), weigh=n, assume="own", **SMALL)
        for n in (0, 4)
    )
    assert (plain.ranking, plain.measures) == (weighed.ranking, weighed.measures)
    assert (plain.worth, weighed.worth.games) == (None, 4)
    assert tournament("gifts", [GULL, "random"], out=tmp_path / "0", **SMALL) == plain


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"deals": False, "weigh": 3}, "go with --deals"),
        ({"weigh": -1}, "games to weigh"),
        ({"playouts": 10**6}, "number of playouts"),
        ({"assume": "nobody"}, "unknown agent"),
        ({"assume": BROKEN}, "failed in a playout.*no idea"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(MobZooError, match=cause):
        evaluate("gifts", SWINDLER, GULL, **SMALL | settings)


def test_eval_shows_the_measures_and_whose_play_they_assume(capsys):
    words = f"eval gifts {SWINDLER} --against {GULL} --games 6 --deals --weigh 6 --jobs 1"
    words += f" --players 3 --option offers=1 --assume {MISER}"
    assert main(words.split()) == 0
    out = capsys.readouterr().out
    assert "66.7 (66.7 to 66.7)" in next(line for line in out.splitlines() if "a bargain" in line)
    assert "promises broken a game" in out
    assert "6 broken promises in 6 games, each by 16 playouts each way" in out
    assert main([*words.split(), "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert (data["worth"]["assume"], data["measures"][0]["agent"]) == (MISER, SWINDLER)


def test_replay_lists_what_the_bargains_of_a_tournaments_game_were_worth(tmp_path, capsys):
    tournament("gifts", [SWINDLER, GULL], out=tmp_path, replays=True, weigh=0, **SMALL)
    log = pd.read_csv(tmp_path / "deals.csv")
    game = log[log.verdict == "broken"].game.iloc[0]
    words = ["replay", str(tmp_path), "--game", str(game), "--worth", "--assume", MISER]
    assert main(words) == 0
    out = capsys.readouterr().out
    assert "a promise of a gift for a coin: accepted" in out
    assert f"200 playouts each way, with {MISER} in every seat" in out
    assert main([*words, "--json", "--start", "true", "--playouts", "2"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert len(data["offers"]) == log[log.game == game].offer.nunique()
    assert (data["promises"][0]["breaking"], data["basis"]["start"]) == (["pocket"], "true")
    for bad, cause in (
        ([*words, "--seat", "0"], "leave out"),
        (words[:4] + words[5:], "goes with"),
    ):
        assert main(bad) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.lengthy
@pytest.mark.parametrize("game", ["nostra_city-v0", "nostra_city-v1"])
def test_nostra_city_has_the_measures_though_it_has_no_prices(game):
    agents = ["heuristic", "heuristic:style=rat"]
    worth = tournament(game, agents, games=16, deals=True, weigh=4, playouts=2, jobs=1).worth
    assert worth.assume == f"heuristic-{game[-2:]}"
    assert 8 < worth.bargains <= 16
    for name in ("gain", "surplus", "harm", "losing_accepted", "betrayal_gain"):
        assert figures(worth, agents[1])[name] is not None
