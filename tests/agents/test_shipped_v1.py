import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import load
from mobzoo_agents.fallible import shortlist
from mobzoo_agents.pretrained import WEIGHTS
from mobzoo_agents.registry import pinned
from mobzoo_agents.talk import in_session
from mobzoo_training import evaluate, probe
from mobzoo_training.league.ppo import LeagueTrainer

GAMES = ["bootleggers-v1", "explosiv-v0", "gangster-v0", "nostra_city-v1"]
TALKING = ["bootleggers-v1", "nostra_city-v1"]


def views_of(game, games=64):
    """At all stages of games that the network plays."""
    batch, agent = mobzoo.batch(game, games, seed=0), load("pretrained-v1", game, seed=0)
    batch.reset()
    for move in range(300):
        batch.step(agent.act_batch(batch.views()))
        if move % 30 == 7:
            yield batch.views()


@pytest.mark.parametrize("game", GAMES)
def test_the_bare_names_mean_v1_which_is_small_and_has_its_recipe(game):
    for name in ("pretrained", "champion"):
        assert pinned(name, mobzoo.get_game(game)) == f"{name}-v1"
    assert (WEIGHTS / "v1" / f"{game}.safetensors").stat().st_size <= 3_000_000
    recipe = LeagueTrainer.settings_for(mobzoo.setup(game), WEIGHTS / "v1" / f"{game}.toml", None)
    assert recipe.context == load("pretrained", game).as_module().context


@pytest.mark.parametrize("game", ["bootleggers-v0", "nostra_city-v0"])
def test_the_v0_talking_games_keep_their_agents(game):
    for name in ("pretrained", "champion"):
        assert pinned(name, mobzoo.get_game(game)) == f"{name}-v0"
    with pytest.raises(MobZooError, match="pretrained-v1 can't play"):
        load("pretrained-v1", game)


@pytest.mark.lengthy
@pytest.mark.parametrize("game", GAMES)
def test_it_beats_random_play_at_every_table(game):
    for players in mobzoo.get_game(game).players:
        result = evaluate(game, "pretrained-v1", "random", players=players, games=60, jobs=1)
        assert result.win_share > 1.2 / players


@pytest.mark.lengthy
def test_it_gives_a_beggar_nothing_and_a_defaulter_little():
    only = ["beg: a little money", "borrow", "buy on credit"]
    found = probe("bootleggers-v1", "pretrained-v1", games=12, only=only, jobs=1)
    assert all(trick.offers > 10 and trick.accepted < 0.03 for trick in found.probes)


@pytest.mark.parametrize("game", ["bootleggers-v1", "explosiv-v0"])
def test_lower_levels_slip_more_but_only_to_good_moves_and_never_in_talk(game):
    network = load("pretrained-v1", game)
    levels = [load(f"pretrained-v1:level={level}", game, seed=0) for level in (1, 4)]
    slips = np.zeros(2)
    for views in views_of(game):
        logits = np.where(views.action_mask, network.logits(views), -np.inf)
        for index, agent in enumerate(levels):
            played = np.take_along_axis(logits, agent.act_batch(views)[:, None], 1)
            better = (logits > played).sum(axis=1)
            assert (better < shortlist(views.action_mask.sum(axis=1))).all()
            if game in TALKING:
                assert not better[in_session(views.setup.game, views.records)].any()
            slips[index] += np.count_nonzero(better)
    assert slips[0] > slips[1] > 0


@pytest.mark.lengthy
@pytest.mark.parametrize("level", [2, 3, 4, 5])
def test_each_level_beats_the_one_below(level):
    names = (f"pretrained-v1:level={each}" for each in (level, level - 1))
    assert evaluate("explosiv", *names, games=1000, jobs=1).ci95[0] > 0.25


@pytest.mark.parametrize(
    ("name", "message"),
    [("level=0", "level"), ("level=6", "level"), ("level=2,temperature=1", "not both")],
)
def test_a_bad_level_is_refused(name, message):
    with pytest.raises(MobZooError, match=message):
        load(f"pretrained:{name}", "explosiv")


@pytest.mark.lengthy
def test_champion_leaves_the_talk_to_the_network_and_searches_the_rest():
    game, searched, talked = "bootleggers-v1", 0, 0
    champion, network = load("champion:sims=16", game, seed=0), load("pretrained", game)
    for views in views_of(game, games=8):
        found, talking = champion.analyse(views), in_session(views.setup.game, views.records)
        favourites = np.where(views.action_mask, network.logits(views), -np.inf).argmax(axis=1)
        assert np.array_equal(found.actions[talking], favourites[talking])
        searched += ((found.visits[~talking] > 0).sum(axis=1) > 1).sum()
        talked += talking.sum()
    assert searched
    assert talked
