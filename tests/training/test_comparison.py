import json

import numpy as np
import pytest

from mobzoo import MobZooError
from mobzoo_app.commands.ablate import ablate as command
from mobzoo_training import compare, evaluate, tournament
from mobzoo_training.tournaments.comparison import _figure

GAME, RAT = "nostra_city-v1", "heuristic:style=rat"
SMALL = {"games": 18, "players": 3, "seed": 4, "jobs": 1}


def test_each_variant_is_the_games_that_evaluate_plays():
    found = compare(GAME, RAT, [{"fine": 3, "talk": "private"}, {"fine": 0}], "heuristic", **SMALL)
    usual, fined, same = found.variants
    alone = evaluate(GAME, RAT, "heuristic", fine=3, talk="private", **SMALL)
    assert fined.win_share.value == pytest.approx(alone.win_share)
    assert fined.win_share.ci95 == pytest.approx(alone.ci95)
    kept = fined.promises_kept
    assert kept.change == pytest.approx(kept.value - usual.promises_kept.value)
    assert kept.change_ci95[0] < kept.change < kept.change_ci95[1]
    assert same.total_score.change_ci95 == (0, 0)


def test_deal_logs_hold_the_verdicts_that_nobody_was_shown():
    report = tournament(
        GAME, [RAT, "heuristic"], deals=True, weigh=0, talk="private", ledger="off", **SMALL
    )
    assert all(one.cases > 0 for one in report.measures if one.name == "kept")


def test_the_interval_of_a_changed_share_covers_the_truth():
    dice, covered = np.random.default_rng(0), 0
    for _ in range(200):
        wholes = dice.integers(0, 9, (2, 80))
        first, second = ([dice.binomial(n, p), n] for n, p in zip(wholes, (0.5, 0.7), strict=True))
        low, high = _figure("promises_kept", np.array(second), np.array(first)).change_ci95
        covered += low < 0.2 < high
    assert 180 <= covered <= 198


def test_the_command_compares_the_options_that_are_named(capsys):
    typed = ["muted=[0, 1],fine=2", "negotiation=off"]
    command(GAME, "random", games=4, jobs=1, json=True, compare=typed)
    usual, muted, off = json.loads(capsys.readouterr().out)["variants"]
    assert muted["changes"] == {"muted": [0, 1], "fine": 2}
    assert usual["bargains"]["value"] > off["bargains"]["value"] == 0
    assert off["promises_kept"]["value"] is None
    command(GAME, "random", games=4, jobs=1, compare=typed)
    assert f"{usual['total_score']['value']:.1f}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "cause"),
    [([], "a list"), ({"fine": 1}, "a list"), ([{"players": 5}], "deals"), ([{"fin": 1}], "fin")],
)
def test_bad_changes_are_refused_before_any_game(changes, cause):
    with pytest.raises(MobZooError, match=cause):
        compare(GAME, "random", changes)
