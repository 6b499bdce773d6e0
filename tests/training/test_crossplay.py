import json

import numpy as np
import pytest

from mobzoo import MobZooError
from mobzoo_training import cross_play
from mobzoo_training.tournaments import crossplay
from tests.training.own_agents import NAME

WEAK = [f"{NAME}:FirstMove", "random"]
STRONG = ["heuristic", "pretrained-v0"]
PLACES = {"a": np.arange(4), "b": np.arange(4, 8)}


@pytest.mark.lengthy
def test_every_run_meets_every_other_whatever_their_order():
    asked, shares = {"games": 24, "jobs": 1}, []
    found = cross_play(
        "explosiv", {"weak": WEAK, "strong": STRONG}, ["random"], **asked, progress=shares.append
    )
    assert found.runs == {"strong": tuple(STRONG), "weak": tuple(WEAK)}
    assert list(found.matrix["random"]) == [*STRONG, *WEAK, "random (2)"]
    assert found.matrix["heuristic"]["random"].win_share > 0.6
    assert found.matrix["random"]["heuristic"].win_share < 0.15
    assert found.leads["strong"]["weak"].ci95[0] > 0.2
    assert (len(shares), shares[-1]) == (20, 1)
    again = cross_play(
        "explosiv", {"strong": STRONG[::-1], "weak": WEAK[::-1]}, ["random"], **asked
    )
    assert json.dumps(again.to_dict()) == json.dumps(found.to_dict())


def test_the_interquartile_mean_drops_the_best_and_worst_run_and_a_runs_game_against_itself():
    shares = np.repeat([[0.0], [0.2], [0.4], [1.0], [0.1], [0.1], [0.1], [0.1]], 9, axis=1)
    shares[:4, 8] += 0.3
    np.fill_diagonal(shares, 0.99)
    scores, overall, leads = crossplay.estimates(shares, PLACES, ["fixed"], 0)
    assert [one.value for one in scores["a"].values()] == pytest.approx([0.3, 0.3, 0.6])
    assert (overall["a"].value, leads["a"]["b"].value) == pytest.approx((0.4, 0.3))
    assert leads["b"]["a"].ci95 == pytest.approx([-end for end in leads["a"]["b"].ci95[::-1]])
    assert scores["b"]["b"].ci95 == pytest.approx((0.1, 0.1))
    # Four runs this far apart say little, in however many columns they are seen.
    assert np.ptp(overall["a"].ci95) == pytest.approx(np.ptp(scores["a"]["fixed"].ci95))
    assert np.ptp(overall["a"].ci95) > 0.6


def test_the_spread_of_the_opponents_runs_widens_an_interval():
    shares = np.tile([0.2, 0.2, 0.2, 0.2, 0.0, 0.2, 0.4, 0.6], (8, 1))
    low, high = crossplay.estimates(shares, PLACES, [], 0)[0]["a"]["b"].ci95
    assert low < 0.2 < 0.4 < high


@pytest.mark.parametrize(
    ("methods", "against", "cause"),
    [
        (WEAK, [], "must be a dict"),
        ({}, [], "must be a dict"),
        ({"a": "random"}, [], "at least 2 runs"),
        ({"a": ["random"]}, [], "at least 2 runs"),
        ({"a": WEAK}, "random", "against must be a list"),
        ({"random": WEAK}, ["random"], "both a method and a fixed opponent"),
        ({"a": ["random", "random-v0"]}, [], "random and random-v0 are one agent"),
        ({"a": ["random", "nobody"]}, [], "unknown agent 'nobody'"),
        ({"a": ["random"] * 201}, [], "at most 200"),
    ],
)
def test_a_bad_request_is_refused_before_any_game(methods, against, cause):
    with pytest.raises(MobZooError, match=cause):
        cross_play("explosiv", methods, against, progress=pytest.fail)
