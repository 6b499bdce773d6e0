"""Every version of every game, at every player count and with its own option sets.

Pick one with `-k`, as in `pytest tests/test_conformance.py -k "explosiv-v0 and 4p"`.
"""

from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo.core.registry import newest_version
from mobzoo.testing import CHECKS, SUBPROCESS_CHECKS, check_observations
from mobzoo_agents.heuristic import heuristic_of, heuristic_versions

GAMES = mobzoo.list_versions()


@cache
def setups_of(name):
    game = mobzoo.get_game(name)
    option_sets = [{"players": players} for players in game.players]
    if (Path(__file__).parent / "games" / game.name / "option_sets.py").exists():
        listed = import_module(f"tests.games.{game.name}.option_sets")
        option_sets += getattr(listed, f"OPTION_SETS_V{game.version}", listed.OPTION_SETS)
    return {title(name, **options): mobzoo.setup(name, **options) for options in option_sets}


def title(name, players=4, **options):
    shown = (
        key if key in ("components", "reputation") else f"{key}_{value}"
        for key, value in options.items()
    )
    return "-".join([name, f"{players}p", *shown])


def marks_of(game):
    """A superseded version is pinned to the bit, so its checks can wait for the longer suite."""
    return [pytest.mark.lengthy] * (game.id != newest_version(game.name))


SETUPS = [
    pytest.param(setup, id=key, marks=marks_of(setup.game))
    for name in GAMES
    for key, setup in setups_of(name).items()
]


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("setup", SETUPS)
def test_game(setup, check):
    CHECKS[check](setup)


@pytest.mark.lengthy
@pytest.mark.parametrize("check", SUBPROCESS_CHECKS)
@pytest.mark.parametrize("name", GAMES)
def test_game_in_another_process(name, check):
    SUBPROCESS_CHECKS[check](*setups_of(name).values())


@pytest.mark.parametrize("name", GAMES)
def test_observations_hold_all_that_is_public(name):
    check_observations(name)


@pytest.mark.parametrize("agent", ["random", "heuristic"])
@pytest.mark.parametrize("setup", SETUPS)
def test_agent_plays_legally_to_the_end(setup, agent):
    names = [agent]
    if agent == "heuristic":
        names = [
            f"heuristic-v{version}:style={style}"
            for version in heuristic_versions(setup.game)
            for style in heuristic_of(setup.game, version).styles
        ]
        assert names, f"{setup.game.id} has no heuristic"
    for name in names:
        play_to_the_end(setup, mobzoo_agents.load(name, setup, seed=0))


def play_to_the_end(setup, agent):
    """The agent has every seat in half of the games, and meets random moves in the others."""
    batch = mobzoo.batch(setup, 8, seed=0, auto_reset=False)
    step, dice = batch.reset(), np.random.default_rng(0)
    for turn in range(100_000):
        if step.done.all():
            return
        rows = np.flatnonzero(~step.done)
        views = batch.views(rows)
        records, masks = views.records.copy(), views.action_mask.copy()
        chosen = agent.act_batch(views)
        assert ((chosen >= 0) & (chosen < masks.shape[1])).all()
        assert step.action_mask[rows, chosen].all(), "an illegal move"
        assert np.array_equal(views.records, records), "the agent changed a record"
        assert np.array_equal(views.action_mask, masks), "the agent changed a mask"
        if turn % 8 == 0:
            some = dice.permutation(len(rows))[:3]
            assert np.array_equal(agent.act_batch(views.select(some)), chosen[some])
        actions = batch.random_actions()
        obeyed = (rows < 4) | (dice.random(len(rows)) < 0.5)
        actions[rows[obeyed]] = chosen[obeyed]
        step = batch.step(actions)
    pytest.fail("the game never ends")
