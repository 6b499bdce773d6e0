import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError
from mobzoo_agents import Agent, load, registry
from tests.agents.samples import CHECKPOINT

AGENTS = ["random", "heuristic", pytest.param(str(CHECKPOINT), id="checkpoint")]


def mid_game(games=64, **options):
    batch = mobzoo.batch("explosiv", games, seed=1, **options)
    batch.reset()
    for _ in range(9):
        batch.step(batch.random_actions())
    return batch.views()


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_plays_a_whole_game_from_its_views(name):
    env, agent = mobzoo.env("explosiv"), load(name, "explosiv", seed=0)
    env.reset(seed=0)
    for player in env.agent_iter():
        env.step(None if env.terminations[player] else agent.act(env.view(player)))
    assert not env.agents
    assert any(env.scores)


@pytest.mark.parametrize("name", AGENTS)
def test_a_move_does_not_depend_on_the_other_rows(name):
    views, agent = mid_game(), load(name, "explosiv", seed=0)
    rows = np.array([40, 3, 17])
    assert agent.act_batch(views.select(rows)).tolist() == agent.act_batch(views)[rows].tolist()


@pytest.mark.parametrize("name", [AGENTS[0], AGENTS[2]])
def test_the_seed_fixes_the_moves(name):
    views, agent = mid_game(), load(name, "explosiv", seed=1)
    first = agent.act_batch(views).tolist()
    agent.reset(2)
    assert agent.act_batch(views).tolist() != first
    agent.reset(1)
    assert agent.act_batch(views).tolist() == first


def test_an_agent_does_not_act_out_of_turn():
    env = mobzoo.env("explosiv")
    env.reset(seed=0)
    waiting = next(player for player in env.agents if player != env.agent_selection)
    with pytest.raises(MobZooError, match="only for the seat to act"):
        load("random", "explosiv").act(env.view(waiting))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nobody", "unknown agent 'nobody'; the choices are: .*heuristic, .*random.*path of a run"),
        ("", "unknown agent ''"),
        ("random-v9", "the choices are: random-v0"),
        ("random:speed=2", "unknown option of the agent random-v0 'speed'"),
        ("heuristic:style", "expected key=value"),
        ("heuristic:style=a,style=b", "given twice"),
        ("heuristic:style=reckless", "unknown explosiv heuristic style 'reckless'"),
        (f"{CHECKPOINT}:temperature=-1", "temperature"),
        (f"{CHECKPOINT}:heat=1", "the choices are: temperature"),
        (None, "a string or a path"),
    ],
    ids=range(10),
)
def test_a_bad_name_is_refused_with_its_cause(name, message):
    with pytest.raises(MobZooError, match=message):
        load(name, "explosiv")


def test_a_registered_agent_gets_its_options_in_their_types(monkeypatch):
    class Picky(Agent):
        def __init__(self, setup, seed, skip: int = 0, note: str = ""):
            super().__init__(setup, seed)
            self.given = skip, note

        def choose(self, views):
            return views.action_mask.argmax(axis=1)

    monkeypatch.setattr(registry, "_agents", dict(registry._agents))
    mobzoo_agents.register("picky", Picky)
    assert load('picky:skip=2,note="a, b"', "explosiv").given == (2, "a, b")
    with pytest.raises(MobZooError, match="already registered"):
        mobzoo_agents.register("picky", Picky)
