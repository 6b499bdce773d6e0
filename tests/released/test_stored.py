"""Work that commit 13bd57c left unfinished goes on as it would have there.

The expected values are what that commit made of the same files.
"""

import json
import shutil
from pathlib import Path

import pytest

import mobzoo
import mobzoo_training
from mobzoo import MobZooError
from mobzoo_agents.heuristic import HeuristicAgent
from mobzoo_app.play import saved_games

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(autouse=True)
def among_the_unfinished(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "unfinished-format-1", tmp_path / "work"))


def finish_gangster():
    agents = ["heuristic", "search:sims=4", "pretrained", "champion:sims=4,weights=run"]
    options = {"games": 80, "max_cycles": 12, "replays": True}
    return mobzoo_training.tournament("gangster", agents, out="gangster", jobs=1, **options)


def lengths_and_checksums(folder):
    return json.loads(Path(folder, "progress.json").read_bytes())["files"]


def test_a_tournament_of_bare_names_is_finished_by_the_v0_agents():
    finish_gangster()
    assert lengths_and_checksums("gangster") == {
        "games.csv": [19140, 1755391520],
        "actions.csv": [12731, 3142199349],
    }


def test_a_tournament_is_not_finished_with_other_weights():
    shutil.copy("run/trainer.safetensors", "run/agent.safetensors")
    with pytest.raises(MobZooError, match="different tournament"):
        finish_gangster()


def test_a_deal_log_is_finished_to_the_byte():
    options = {"games": 80, "max_cycles": 16, "deals": True, "players": 3}
    agents = ["heuristic", "search:sims=1"]
    mobzoo_training.tournament("bootleggers", agents, out="bootleggers", jobs=1, **options)
    assert lengths_and_checksums("bootleggers") == {
        "games.csv": [14099, 1215349112],
        "deals.csv": [17062, 21437300],
        "deal_counts.bin": [32256, 3117203611],
    }


def test_a_run_is_finished_with_the_v0_heuristic(monkeypatch):
    asked, choose = set(), HeuristicAgent.choose
    monkeypatch.setattr(
        HeuristicAgent, "choose", lambda self, views: asked.add(self.version) or choose(self, views)
    )
    summary = mobzoo_training.train("gangster", resume="run")
    assert (summary.spent, summary.updates, asked) == (1, 8, {0})


def test_a_saved_game_goes_on_against_the_v0_heuristic():
    table = saved_games.read(Path("saved-game.json")).table()
    table.advance()
    while not table.over:
        table.play(table.view().legal_actions[-1])
        table.advance()
    assert (table.moves, table.scores) == (378, [58, 20, 84, 86])


@pytest.mark.parametrize(
    ("game", "digest"),
    [
        ("bootleggers", "5742841e50f1ffa1"),
        ("explosiv", "e1173400cab60bdc"),
        ("gangster", "b7485973d930d606"),
        ("nostra_city", "96fdf2f718c4815c"),
    ],
)
def test_a_component_file_gives_the_same_components(game, digest):
    file = SAMPLES / "components-format-1" / f"{game}.toml"
    assert mobzoo.setup(game, components=file).components_digest == digest
    assert mobzoo.setup(game).components_digest == digest
