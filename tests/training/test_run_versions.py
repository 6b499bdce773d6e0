"""A run keeps the versions of the game and of the agents that it began with."""

import dataclasses
import json
import shutil

import gymnasium
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import heuristic, registry
from mobzoo_agents.heuristic import HeuristicAgent
from mobzoo_app.cli import main
from mobzoo_training import exploit, train
from mobzoo_training.league import selfplay
from mobzoo_training.league.settings import tuned_for
from tests.agents.samples import RUN
from tests.training.test_run_files import TINY

HINTED = TINY | {"tryouts": 2, "shaping": True, "opponent_seats": 0.5}


@pytest.fixture
def used(monkeypatch):
    """The versions of the heuristic that have been loaded, and that judge tryouts and shaping."""
    used, load = set(), HeuristicAgent.__init__

    def noted_load(self, setup, seed=None, style: str | None = None):
        used.add(("agent", self.version, style))
        load(self, setup, seed, style)

    monkeypatch.setattr(HeuristicAgent, "__init__", noted_load)
    for name in ("Tryouts", "Shaping"):
        monkeypatch.setattr(selfplay, name, lambda *given, name=name: used.add((name, given[-1])))
    return used


@pytest.fixture
def release_v1(monkeypatch):
    def release():
        v0 = heuristic.heuristic_of(mobzoo.get_game("explosiv"), 0)
        v1 = dataclasses.replace(v0, version=1)
        vars(v1)["kernel"] = v0.kernel
        monkeypatch.setitem(heuristic._heuristics, ("explosiv-v0", 1), v1)
        assert registry.pinned("heuristic", mobzoo.get_game("explosiv")) == "heuristic-v1"

    return release


def versions(used):
    found = {entry[:2] for entry in used}
    used.clear()
    return found


def test_a_run_goes_on_with_the_heuristic_that_it_began_with(tmp_path, used, release_v1):
    asked = {"config": HINTED, "seed": 3, "players": 4, "decks": 2, "algo": "ppo"}
    train("explosiv", steps=64, out=tmp_path / "old", **asked)
    release_v1()
    used.clear()
    train("explosiv", steps=128, out=tmp_path / "old", resume=tmp_path / "old", **asked)
    assert versions(used) == {("agent", 0), ("Tryouts", 0), ("Shaping", 0)}
    train("explosiv", steps=64, out=tmp_path / "new", **asked)
    assert versions(used) == {("agent", 1), ("Tryouts", 1), ("Shaping", 1)}
    agents = json.loads((tmp_path / "new" / "run.json").read_bytes())["agents"]
    assert agents == {"heuristic": "heuristic-v1"}

    train("explosiv", resume=tmp_path / "old", config={"teacher": "heuristic-v0"})
    with pytest.raises(MobZooError, match="teacher heuristic, not heuristic-v1"):
        train("explosiv", resume=tmp_path / "old", config={"teacher": "heuristic-v1"})


def test_tryouts_and_shaping_follow_a_teacher_that_is_pinned(tmp_path, used, release_v1):
    release_v1()
    train("explosiv", steps=64, out=tmp_path, config=HINTED | {"teacher": "heuristic-v0"})
    assert {("Tryouts", 0), ("Shaping", 0)} < used


def test_a_released_run_keeps_v0_and_its_one_style_however_often_it_is_extended(
    tmp_path, used, release_v1
):
    run = shutil.copytree(RUN, tmp_path / "run")
    spec = json.loads((run / "run.json").read_bytes())
    spec["settings"]["opponents"] = ["heuristic-v0"]
    del spec["setup"]["decks"]
    (run / "run.json").write_text(json.dumps(spec), "utf-8")
    release_v1()
    for steps in (31_500, 32_000):
        train("explosiv", resume=run, steps=steps, decks=1, config={"opponents": ["heuristic-v0"]})
        assert used == {("agent", 0, None)}


def test_the_start_is_recorded_with_its_version(tmp_path):
    asked = {"steps": 16, "start": "pretrained", "config": {"games": 4, "rollout": 16}}
    assert train("explosiv", out=tmp_path, **asked) == train("explosiv", resume=tmp_path, **asked)
    agents = json.loads((tmp_path / "run.json").read_bytes())["agents"]
    assert agents["pretrained"] == registry.pinned("pretrained", mobzoo.get_game("explosiv"))


def test_the_exploiter_of_a_pinned_heuristic_meets_its_one_style(tmp_path, used):
    exploit("explosiv", "heuristic-v0", steps=64, games=4, config=TINY, out=tmp_path)
    assert {entry[2] for entry in used if entry[0] == "agent"} == {None}


def test_a_later_version_of_a_game_takes_the_tuned_settings_of_an_earlier_one():
    game = mobzoo.get_game("explosiv")
    assert tuned_for(dataclasses.replace(game, version=7)) == tuned_for(game) != {}


def test_a_bare_name_resumes_the_runs_own_version(tmp_path, register_game, monkeypatch, capsys):
    first = mobzoo.get_game("explosiv")
    later = dataclasses.replace(first, version=1)
    vars(later)["kernels"] = first.kernels
    register_game(later)
    train("explosiv-v1", steps=64, config=TINY, out=tmp_path)
    assert main(["train", "explosiv", "--resume", str(tmp_path), "--option", "decks=1"]) == 0
    assert "means" not in capsys.readouterr().err
    assert train("explosiv", resume=tmp_path, steps=128).updates == 2
    with pytest.raises(MobZooError, match="explosiv-v1, not explosiv-v0"):
        train("explosiv-v0", resume=tmp_path)


def test_every_version_of_every_game_has_a_gymnasium_id():
    assert {f"mobzoo/{game}" for game in mobzoo.list_versions()} <= set(gymnasium.registry)
