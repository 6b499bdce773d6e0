"""Agents kept through a run, and training that owes nothing to a heuristic."""

import pytest

import mobzoo
from mobzoo_agents import load
from mobzoo_training import Settings, train
from mobzoo_training.league.ppo import LeagueTrainer
from mobzoo_training.runs.request import Request
from tests.training.test_runs import TINY, same, stored

UNTAUGHT = {"warm_start": 0, "imitation": 0, "final_imitation": 0}
UNAIDED = {**UNTAUGHT, "opponent_seats": 0, "shaping": False, "tryouts": 0}


def test_agents_are_kept_at_each_multiple_and_over_nobody_elses_file(tmp_path):
    names = [f"agent-{samples:012}.safetensors" for samples in (500, 1000, 1500)]
    train("explosiv", steps=1100, config=TINY | {"keep_every": 500}, out=tmp_path)
    first = (tmp_path / names[0]).read_bytes()
    (tmp_path / names[2]).write_text("mine")
    train("explosiv", steps=1500, resume=tmp_path)
    assert (tmp_path / "agent-000000001500-kept-1.safetensors").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.glob("agent-*0.*")) == names
    assert (tmp_path / names[0]).read_bytes() == first
    counters, weights = zip(*(stored(tmp_path, name) for name in names), strict=True)
    assert [one["samples"] // 500 for one in counters] == [1, 2, 3]
    assert not same(weights[0], weights[1])
    assert same(weights[2], stored(tmp_path, "agent.safetensors")[1])
    load(tmp_path / names[0], "explosiv")


@pytest.mark.parametrize(
    ("config", "yardstick"),
    [
        (UNAIDED, "random"),
        (Settings(**UNAIDED), "random"),
        ({**UNTAUGHT, "opponents": []}, "random"),
        ({"teacher": "random", "opponents": ["pretrained"]}, "random"),
        ({**UNAIDED, "yardstick": "heuristic"}, "heuristic"),
        ({**UNAIDED, "yardstick": "pretrained"}, "pretrained"),
        ({}, "heuristic"),
        (UNTAUGHT, "heuristic"),
        ({**UNAIDED, "final_imitation": 0.1}, "heuristic"),
        ({**UNAIDED, "shaping": True}, "heuristic"),
        ({**UNAIDED, "tryouts": 2}, "heuristic"),
        ({"teacher": "search-v0:sims=5", "opponent_seats": 0}, "heuristic"),
    ],
)
def test_the_yardstick_is_a_heuristic_only_if_it_is_named_or_training_uses_one(config, yardstick):
    nothing = Request(*[None] * len(Request._fields))
    request = nothing._replace(game=mobzoo.setup("explosiv"), options={}, config=config)
    assert request.new_spec(LeagueTrainer).settings["yardstick"] == yardstick


@pytest.mark.lengthy
def test_a_config_that_asks_for_no_heuristic_does_not_even_import_one(run_python):
    config = TINY | UNAIDED | {"evaluate_every": 200, "evaluation_games": 4}
    out, _ = run_python(f"""
import sys
from mobzoo_training import train

def imported():
    return any(name.startswith("mobzoo_agents.heuristics") for name in sys.modules)

train("nostra_city-v1", steps=300, config={config}, out="run")
train("nostra_city-v1", steps=600, config={config}, resume="run")
train("explosiv", steps=300, config={config | {"teacher": "random", "imitation": 0.1}})
print(imported())
train("explosiv", steps=300, config={config | {"yardstick": "heuristic"}})
print(imported())
""")
    assert out.split() == ["False", "True"]
