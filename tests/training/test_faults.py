import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import load
from mobzoo_agents.random import RandomAgent
from mobzoo_training import evaluate, tournament
from mobzoo_training.tournaments.evaluation import FaultWarning
from tests.training.own_agents import NAME, FirstMove

SETUP = mobzoo.setup("explosiv")


def faults_of(agent, **request):
    with pytest.warns(FaultWarning, match="moves replaced; first in .?game"):
        one = evaluate(SETUP, agent, "random", games=4, **request)
    assert (one.games, one.truncated) == (4, 0)
    return (one.errors, one.illegal_moves, one.timeouts), one.first_fault


def test_a_function_a_class_a_factory_and_an_object_play_alike():
    forms = [f"{NAME}:first", f"{NAME}:FirstMove", f"{NAME}:made:skill=2", FirstMove(SETUP)]
    results = [evaluate(SETUP, form, "random", games=8) for form in forms]
    assert len({(one.win_share, one.mean_score) for one in results}) == 1
    assert all(one.first_fault is None for one in results)
    assert load(forms[2], SETUP).skill == 2


def test_a_function_gets_its_options_and_dice_that_follow_the_seed():
    batch = mobzoo.batch(SETUP, 32, seed=0)
    batch.reset()
    views = batch.views()
    one, again, other = (load(f"{NAME}:lucky", SETUP, seed=s).act_batch(views) for s in (1, 1, 2))
    assert one.tolist() == again.tolist() != other.tolist()
    narrow = load(f"{NAME}:lucky:among=1", SETUP).act_batch(views)
    assert narrow.tolist() == views.action_mask.argmax(axis=1).tolist()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("py:mine", "expected py:MODULE:ATTRIBUTE"),
        ("py:mine/agent.py:act", "expected py:MODULE:ATTRIBUTE"),
        ("py:no_such_module:act", "No module named 'no_such_module'"),
        (f"{NAME}:missing", "has no attribute 'missing'"),
        (f"{NAME}:NUMBER", "neither an Agent nor a function"),
        (f"{NAME}:faulty", "needs the option how"),
        (f"{NAME}:lucky:among=few", "option among"),
        (f"{NAME}:Agent", r"\(setup, seed\) failed: TypeError"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_refused_with_the_cause(name, message):
    with pytest.raises(MobZooError, match=message):
        load(name, SETUP)


@pytest.mark.parametrize(
    ("how", "counts", "cause"),
    [
        ("raise", (1, 0, 0), "game 1: KeyError: '<b>oops"),
        ("raise", (1, 0, 0), "(own_agents.py, line"),
        ("exit", (1, 0, 0), "SystemExit: 3"),
        ("masked", (0, 1, 0), "is not legal"),
        ("negative", (0, 1, 0), "action -1 is not legal"),
        ("huge", (0, 1, 0), "not an action's number"),
        ("fraction", (0, 1, 0), ".5 is not an action's number"),
        ("nothing", (0, 1, 0), "None is not an action's number"),
    ],
)
def test_a_fault_is_counted_and_the_game_goes_on(how, counts, cause):
    counted, first = faults_of(f"{NAME}:faulty:how={how}")
    assert counted == counts
    assert cause in first


def test_an_error_in_a_batch_costs_only_the_move_that_caused_it():
    with pytest.warns(FaultWarning):
        batched, single = (
            evaluate(SETUP, f"{NAME}:{name}", "random", games=40)
            for name in ("Fussy", "faulty:how=raise")
        )
    assert (batched.errors, batched.mean_score) == (1, single.mean_score)


def test_moves_are_judged_by_the_true_mask():
    (_, illegal, _), _ = faults_of(f"{NAME}:Forger")
    assert illegal > 40


def test_an_agent_that_hangs_is_interrupted_and_plays_on():
    counts, cause = faults_of(f"{NAME}:faulty:how=hang", move_timeout=1)
    assert (counts, cause) == ((0, 0, 1), "game 1: no move within 1 s")


def test_a_timeout_that_is_never_reached_changes_nothing():
    class Local(FirstMove):
        def choose(self, views):
            self.counters["moves"] += len(views)
            return super().choose(views)

    plain, timed = (
        evaluate(SETUP, Local(SETUP), "heuristic", games=4, move_timeout=limit)
        for limit in (None, 60)
    )
    assert plain == timed
    assert plain.counters["moves"] > 40


@pytest.mark.parametrize("seconds", [0, -1, np.nan, np.inf, "1"])
def test_a_timeout_must_be_a_time(seconds):
    with pytest.raises(MobZooError, match="move timeout"):
        evaluate(SETUP, "random", "random", move_timeout=seconds)


def test_a_shipped_agents_error_is_not_hidden_by_random_moves(monkeypatch):
    monkeypatch.setattr(RandomAgent, "choose", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tournament(SETUP, ["random", "heuristic"], games=4)


@pytest.mark.parametrize("limit", [None, 60])
def test_a_memory_hears_of_every_end_and_a_fault_there_is_counted(limit):
    name = f"{NAME}:Diarist:fails_in=end_game,game=9"
    with pytest.warns(FaultWarning):
        one = evaluate(SETUP, name, "random", games=12, jobs=1, move_timeout=limit)
    assert one.counters == {"starts": 12, "ends": 12, "repeats": 0, "points": 12 * one.mean_score}
    assert (one.errors, one.first_fault[:28]) == (1, "game 9: KeyError: 'end_game'")


def test_a_memory_that_cannot_start_has_random_moves_played_for_it():
    (errors, _, _), cause = faults_of(f"{NAME}:Diarist:fails_in=start_game")
    assert errors > 40
    assert "KeyError: 'start_game'" in cause


def test_after_a_fault_a_memory_never_meets_a_position_twice():
    with pytest.warns(FaultWarning):
        one = evaluate(SETUP, f"{NAME}:Diarist:fails_in=decide,game=1", "random", games=8, jobs=1)
    assert (one.counters["repeats"], one.counters["ends"]) == (0, 8)
    assert f"for {one.errors} games" in one.first_fault
