"""What a name with no version means."""

from dataclasses import replace

import pettingzoo
import pytest

import mobzoo
import mobzoo_agents
from examples import bribes
from mobzoo import MobZooError
from mobzoo.core import registry
from mobzoo_agents import heuristic
from mobzoo_agents.registry import as_first_released, pinned


def test_our_games_stay_at_v0_and_name_the_newest_once(register_game, monkeypatch, capsys):
    monkeypatch.setattr(registry, "_told_of_newer", set())
    register_game(replace(mobzoo.get_game("explosiv"), version=1))
    assert mobzoo.get_game("explosiv-v0").version == 0
    assert capsys.readouterr().err == ""
    assert [mobzoo.get_game("explosiv").version for _ in range(2)] == [0, 0]
    told = "mobzoo: explosiv means explosiv-v0; the newest is explosiv-v1\n"
    assert capsys.readouterr().err == told
    assert pettingzoo.make("aec", "mobzoo/explosiv").setup.game.version == 1


def test_a_users_game_is_its_newest_version(register_game, capsys):
    register_game(bribes.GAME), register_game(replace(bribes.GAME, version=2))
    assert mobzoo.get_game("bribes").version == 2
    assert {"bribes-v0", "bribes-v2"} <= set(mobzoo.list_versions())
    assert capsys.readouterr().err == ""


def test_a_bare_agent_is_the_newest_that_can_play_the_game(monkeypatch):
    game = mobzoo.get_game("explosiv")
    assert pinned("heuristic:style=default", game) == "heuristic-v0:style=default"
    with pytest.raises(MobZooError, match="heuristic-v1 can't play explosiv-v0; heuristic-v0 can"):
        mobzoo_agents.load("heuristic-v1", "explosiv")
    monkeypatch.setattr(heuristic, "_heuristics", dict(heuristic._heuristics))
    mobzoo_agents.register(replace(heuristic.heuristic_of(game), version=1))
    assert pinned("heuristic", game) == "heuristic-v1"
    assert mobzoo_agents.load("heuristic", "explosiv").version == 1
    assert mobzoo_agents.load("heuristic-v0", "explosiv").version == 0


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        ("search:sims=4", "search-v0:sims=4"),
        ("heuristic-v0", "heuristic-v0"),
        ("runs/search", "runs/search"),
        ("py:mine:act", "py:mine:act"),
    ],
)
def test_in_a_file_of_format_1_a_bare_agent_is_v0(stored, meant):
    assert as_first_released(stored) == meant
