"""Options, setups and the registry."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pettingzoo
import pytest

import mobzoo
from examples import bribes
from mobzoo import MobZooError
from mobzoo.core.layout import Actions

pytestmark = pytest.mark.usefixtures("with_bribes")


@pytest.mark.parametrize(
    ("game", "options", "complaint"),
    [
        ("bribe", {}, "unknown game 'bribe'.*bribes.*explosiv"),
        (None, {}, "unknown game None"),
        ("bribes-v3", {}, "the choices are: bribes-v0"),
        ("bribes", {"players": 5}, "from 2 to 4, not 5"),
        ("bribes", {"players": 2.0}, "from 2 to 4, not 2.0"),
        ("bribes", {"round": 3}, "option 'round'.*players.*rounds"),
        ("bribes", {"rounds": 5}, "rounds: .*4, not 5"),
        ("bribes", {"rounds": 2.5}, "rounds: .*not 2.5"),
        ("bribes", {"max_cycles": True}, "max_cycles: should not be true or false"),
        ("bribes", {"max_cycles": np.True_}, "max_cycles: should not be true or false"),
        ("bribes", {"reward": "money"}, "reward: .*'win' or 'score', not 'money'"),
        ("bribes", {"components": "missing.toml"}, "missing.toml"),
    ],
)
def test_a_mistake_gets_one_line_with_its_cause_and_the_choices(game, options, complaint):
    with pytest.raises(MobZooError, match=complaint) as caught:
        mobzoo.env(game, **options)
    assert "\n" not in str(caught.value)


def test_numpy_integers_serve_as_options():
    setup = mobzoo.setup("bribes", np.int64(3), rounds=np.int8(2))
    assert json.dumps(setup.to_dict()) == json.dumps(mobzoo.setup("bribes", 3, rounds=2).to_dict())


def test_a_setup_comes_back_from_json_and_from_a_pickle_without_its_file(tmp_path):
    path = tmp_path / "rich.toml"
    path.write_text("favours = [9, 9, 9, 9, 9, 9]")
    setup = mobzoo.setup("bribes", 3, rounds=2, reward="score", components=path)
    path.unlink()
    kept = json.loads(json.dumps(setup.to_dict()))
    for twin in (mobzoo.setup(**kept), pickle.loads(pickle.dumps(setup))):
        assert twin == setup
        env = mobzoo.env(twin)
        env.reset()
        assert env.view().to_dict()["favour"] == 9
    assert setup.components_digest != mobzoo.setup("bribes").components_digest


def test_a_setup_takes_no_further_options():
    setup = mobzoo.setup("bribes", 3)
    assert mobzoo.setup(setup, 3) is setup
    for more in ({"players": 4}, {"rounds": 2}):
        with pytest.raises(MobZooError, match="already fixes"):
            mobzoo.env(setup, **more)


def test_the_usual_four_players_give_way_to_a_games_limits(register_game):
    register_game(replace(bribes.GAME, name="duel", players=range(2, 3)))
    assert [mobzoo.setup(name).players for name in ("bribes", "duel")] == [4, 2]


def test_a_bare_name_means_the_newest_version(register_game):
    for version in (10, 2):
        register_game(replace(bribes.GAME, version=version))
    assert mobzoo.get_game("bribes").version == 10
    assert mobzoo.get_game("bribes-v0") is bribes.GAME
    assert mobzoo.list_games().count("bribes") == 1


@pytest.mark.parametrize(
    ("game", "complaint"),
    [
        (bribes.GAME, "already registered"),
        (replace(bribes.GAME, name="My Game"), "lower-case"),
        ("bribes", "takes a mobzoo.Game"),
    ],
)
def test_a_bad_registration_changes_nothing(game, complaint):
    before = mobzoo.list_games()
    with pytest.raises(MobZooError, match=complaint):
        mobzoo.register(game)
    assert mobzoo.list_games() == before


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"players": range(1, 4)}, "2 to 16"),
        ({"players": range(2, 18)}, "2 to 16"),
        ({"players": range(2, 7, 2)}, "2 to 16"),
        ({"actions": Actions(bribes.Observation)}, "actions"),
        ({"state": bribes.Secrets}, "GameState"),
        ({"score_scale": 0}, "score_scale"),
    ],
)
def test_a_game_that_the_kernels_cannot_carry_is_refused(change, complaint):
    with pytest.raises(MobZooError, match=complaint):
        replace(bribes.GAME, **change)


@pytest.mark.parametrize("name", mobzoo.list_games())
def test_pettingzoo_makes_every_game_with_its_options(name):
    game = mobzoo.get_game(name)
    players = game.players[0]
    env = pettingzoo.make("aec", f"mobzoo/{game.id}", players=players, max_cycles=3)
    assert game.name == name
    assert env.unwrapped.setup == mobzoo.setup(name, players, max_cycles=3)


def test_importing_and_playing_loads_no_torch_and_no_other_game(run_python):
    out, _ = run_python("""
import sys, mobzoo
mobzoo.env("explosiv").reset()
print("torch" in sys.modules, {m.split(".")[2] for m in sys.modules if "mobzoo.games." in m})
""")
    assert out == "False {'explosiv'}"
