"""A map from a file trains and plays, and what is stored remembers it."""

import json
import shutil

import pytest

import mobzoo
import mobzoo_agents
from mobzoo_app.cli import main
from tests.games.gangster.option_sets import SECOND_MAP


def test_the_printed_component_file_is_the_default_game(tmp_path, capsysbinary):
    assert main(["components", "gangster"]) == 0
    (tmp_path / "mine.toml").write_bytes(capsysbinary.readouterr().out)
    assert mobzoo.setup("gangster", components=tmp_path / "mine.toml") == mobzoo.setup("gangster")


def test_a_second_map_trains_and_its_checkpoint_and_results_remember_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SECOND_MAP, "map.toml")
    (tmp_path / "tiny.toml").write_text("width = 8\ncontext = 8\ngames = 8\nrollout = 512\n")
    on_map = "--option components=map.toml"
    assert main(f"train gangster --steps 1024 --config tiny.toml --out run {on_map}".split()) == 0
    assert main(f"tournament gangster run random --games 8 --out results {on_map}".split()) == 0
    typed = mobzoo.setup("gangster", components="map.toml")
    (tmp_path / "map.toml").unlink()

    for stored in ("run/run.json", "results/tournament.json", "results/ranking.json"):
        assert mobzoo.setup(**json.loads((tmp_path / stored).read_text())["setup"]) == typed
    env = mobzoo.env(typed)
    env.reset(seed=0)
    assert mobzoo_agents.load("run/agent.safetensors", typed).act(env.view()) in (
        env.view().legal_actions
    )
    with pytest.raises(mobzoo.MobZooError, match="trained with other components"):
        mobzoo_agents.load("run/agent.safetensors", "gangster")
