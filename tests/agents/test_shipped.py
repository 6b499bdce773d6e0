import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.negotiation.state import Stage
from mobzoo_agents import load
from mobzoo_agents.pretrained import WEIGHTS
from mobzoo_agents.registry import resolve
from mobzoo_training import evaluate
from mobzoo_training.tournaments.fingerprints import fingerprint
from tests.agents.samples import CHECKPOINT
from tests.agents.test_search import moments

GAMES = mobzoo.list_games()
TABLES = [(game, players) for game in GAMES for players in mobzoo.get_game(game).players]


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_pretrained_v0_beats_random_play_at_every_table(game, players):
    result = evaluate(game, "pretrained-v0", "random", players=players, games=60, jobs=1)
    assert result.win_share > 1.2 / players


@pytest.mark.parametrize("game", GAMES)
def test_the_weights_are_small(game):
    assert (WEIGHTS / f"{game}-v0.safetensors").stat().st_size <= 3_000_000


@pytest.mark.parametrize("game", GAMES)
def test_champion_searches_from_the_view_alone(game):
    agent, searched = load("champion-v0:sims=12", game, seed=0), 0
    for env in moments(game, every=12):
        views = (each.view().as_views for each in (env, env.view().sample(seed=1)))
        found, again = map(agent.analyse, views)
        assert (found.actions, found.value) == (again.actions, again.value)
        assert env.view().action_mask[found.actions[0]]
        assert found.visits.sum() <= 12
        searched += (found.visits > 0).sum() > 1
    assert searched


def test_in_nostra_city_champion_searches_its_answers_and_the_network_spells_its_offers():
    champion = load("champion:sims=24", "nostra_city", seed=0)
    network, stages = load("pretrained:temperature=0", "nostra_city"), set()
    for env in moments("nostra_city", every=2):
        found, stage = champion.analyse(env.view().as_views), env._state.talk.stage
        stages.add(stage)
        if stage == Stage.ANSWER:
            assert (found.visits > 0).sum() > 1
        elif stage == Stage.FLOOR:
            assert np.flatnonzero(found.visits).tolist() == [network.act(env.view())]
    assert stages >= {Stage.ANSWER, Stage.FLOOR}


def test_champion_takes_other_weights():
    env = next(moments("explosiv"))
    agent = load(f"champion:sims=1,weights={CHECKPOINT}", "explosiv", seed=0)
    assert agent.act(env.view()) == load(f"{CHECKPOINT}:temperature=0", "explosiv").act(env.view())


@pytest.mark.usefixtures("with_bribes")
@pytest.mark.parametrize("name", ["pretrained", "champion"])
def test_a_users_game_has_no_weights(name):
    with pytest.raises(MobZooError, match="no weights come with bribes-v0"):
        load(name, "bribes")


def test_champions_fingerprint_follows_the_weights_in_a_run(tmp_path):
    named, weights = resolve(f"champion:weights={tmp_path}"), tmp_path / "agent.safetensors"
    weights.write_bytes(b"before")
    before = fingerprint(named)
    weights.write_bytes(b"after")
    assert fingerprint(named) != before
