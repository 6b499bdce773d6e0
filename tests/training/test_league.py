import json

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError
from mobzoo_agents import checkpoint, load, registry
from mobzoo_training import Settings, evaluate, exploit, train
from mobzoo_training.league.aids import Shaping
from mobzoo_training.league.ppo import BEST
from mobzoo_training.league.selfplay import LEARNER, League, load_agents
from mobzoo_training.league.settings import tuned_for
from mobzoo_training.runs import folder as runs
from mobzoo_training.runs.spec import SPEC, settings_from
from tests.training.test_learning import SMALL, logged
from tests.training.test_runs import TINY, same, stored


def test_an_opponent_that_wins_more_is_met_more():
    settings = Settings(opponent_seats=0.5, snapshot_seats=0.2, priority=2)
    league = League(["weak", "strong"], ["snapshot"], settings)
    for _ in range(5):
        league.record(
            np.tile([0, 1, 2, LEARNER], (1000, 1)), np.tile([0.2, 0.4, 0.4, 0], (1000, 1))
        )
    roles = league.draw(np.random.default_rng(0), 20_000, 4)
    weak, strong, snapshot = ((roles == member).mean() for member in range(3))
    assert strong / weak == pytest.approx(4, rel=0.06)
    assert snapshot / (weak + strong) == pytest.approx(0.4, rel=0.06)
    assert (roles == LEARNER).any(axis=1).all()


def test_the_heuristic_joins_the_league_in_every_style():
    setup = mobzoo.setup("bootleggers")
    for name, styles in (("heuristic-v0", [0, 1, 2]), ("heuristic-v0:", [0])):
        _, opponents = load_agents(setup, Settings(), {"heuristic": name}, 0)
        assert [agent._style for agent in opponents] == styles


def test_search_can_be_the_teacher(tmp_path):
    config = SMALL | {"rollout": 1024, "teacher": "search:sims=6,threads=1", "warm_start": 1}
    train("explosiv", steps=12_000, config=config | {"minibatch": 128}, out=tmp_path)
    losses = logged(tmp_path)["loss/imitation"]
    assert losses[-1] < 0.9 * losses[0]


def test_regular_tests_keep_the_best_network_and_draw_the_curve(tmp_path):
    config = TINY | {"evaluate_every": 500, "evaluation_games": 40, "yardstick": "random"}
    train("explosiv", steps=2200, config=config, out=tmp_path)
    curve = stored(tmp_path)[0]["curve"]
    assert [point["samples"] // 500 for point in curve] == [1, 2, 3, 4, 4]
    assert all(point["ci95"][0] < point["win_share"] < point["ci95"][1] for point in curve)
    best = max(curve, key=lambda point: (point["win_share"], point["samples"]))
    assert stored(tmp_path, BEST)[0]["samples"] == best["samples"]
    assert (tmp_path / runs.CURVE).read_bytes().startswith(b"\x89PNG")


def test_other_tables_give_an_agent_for_every_player_count(tmp_path):
    train("explosiv", steps=1500, config=TINY | {"other_tables": 0.5}, out=tmp_path)
    for players in (2, 3, 4):
        assert evaluate("explosiv", tmp_path, "random", games=1, players=players).games == players


def test_a_run_can_start_from_pretrained(tmp_path):
    config = {"games": 16, "rollout": 256, "learning_rate": 0, "final_learning_rate": 0}
    train("explosiv", steps=300, start="pretrained-v0", config=config, out=tmp_path / "run")
    path = mobzoo_agents.pretrained.WEIGHTS / "explosiv-v0.safetensors"
    shipped = checkpoint.read(path, mobzoo.setup("explosiv"))[1]
    assert same(stored(tmp_path / "run", checkpoint.AGENT_FILE)[1], shipped)
    assert json.loads((tmp_path / "run" / SPEC).read_text())["settings"]["warm_start"] == 0


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"start": "heuristic"}, "neither pretrained nor the path"),
        ({"start": "pretrained", "config": {"width": 5}}, "pretrained has width"),
        ({"config": {"opponents": ["nobody"]}}, "unknown agent 'nobody'"),
        ({"config": {"teacher": "search:sims=0"}}, "option sims"),
        ({"config": {"yardstick": "nobody"}}, "unknown agent 'nobody'"),
        ({"algo": "dqn"}, "the choices are: ppo, sb3"),
        ({"workers": 2}, "for a cluster"),
    ],
)
def test_a_bad_request_leaves_no_folder(tmp_path, asked, message):
    with pytest.raises(MobZooError, match=message):
        train("explosiv", out=tmp_path / "run", **asked)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("game", mobzoo.list_versions())
def test_each_game_has_tuned_settings_that_a_config_overrides(game):
    tuned = tuned_for(mobzoo.get_game(game))
    settings = settings_from({"games": 3}, Settings, tuned)
    assert tuned
    assert settings.model_dump(exclude_unset=True) == tuned | {"games": 3}


def test_shaped_rewards_add_up_to_the_win_reward_from_an_even_start():
    batch = mobzoo.batch("explosiv", 8, seed=0)
    batch.reset()
    shaping, total, playing, paid_early = Shaping(batch), np.zeros((8, 4)), np.ones(8, bool), 0
    while playing.any():
        step = batch.step(batch.random_actions())
        reward = shaping.reward(step)
        total += reward * playing[:, None]
        paid_early += reward[~step.done].any()
        assert total[playing & step.done] == pytest.approx(
            step.reward[playing & step.done], abs=1e-5
        )
        playing &= ~step.done
    assert paid_early


class Predictable(mobzoo_agents.Agent):
    """In Bribes it seals its envelopes from the fattest down, so a thin one wins the last round."""

    def choose(self, views):
        return views.action_mask.shape[1] - 1 - views.action_mask[:, ::-1].argmax(axis=1)


@pytest.mark.usefixtures("with_bribes")
def test_exploit_finds_the_hole_in_a_flawed_agent(tmp_path, monkeypatch):
    monkeypatch.setitem(registry._agents, "predictable", {0: Predictable})
    found = exploit("bribes", "predictable", players=2, steps=150_000, config=SMALL, out=tmp_path)
    assert found.baseline.win_share == 0.5
    assert found.gain == found.exploiter.win_share - 0.5
    # It has learnt more than any agent would get from the flaw by luck.
    aimless = evaluate("bribes", "random", "predictable", players=2)
    assert 0.5 + found.ci95[0] > aimless.ci95[1] + 0.05
    assert found.budget.samples >= 150_000
    assert "games/snapshot_win_share" not in logged(tmp_path)
    assert load(tmp_path, "bribes", players=2)


class Historian(mobzoo_agents.Agent):
    wants_events = True

    def choose(self, views):
        assert all(view.events for view in views)
        return views.action_mask.argmax(axis=1)


class Lawless(mobzoo_agents.Agent):
    def choose(self, views):
        return views.action_mask.argmin(axis=1)


@pytest.mark.parametrize(
    ("key", "role"), [("teacher", "the teacher"), ("opponents", "an opponent")]
)
def test_a_users_agent_gets_its_events_and_its_moves_are_checked(tmp_path, monkeypatch, key, role):
    def train_with(agent, out):
        monkeypatch.setitem(registry._agents, "mine", {0: agent})
        config = TINY | {key: "mine" if key == "teacher" else ["mine"], "opponent_seats": 0.5}
        return train("explosiv", steps=100, config=config, out=out)

    assert train_with(Historian, tmp_path / "a").samples >= 100
    with pytest.raises(MobZooError, match=f"{role} must give one legal action"):
        train_with(Lawless, tmp_path / "b")


def test_a_run_that_is_stopped_while_it_starts_can_be_resumed(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("mobzoo_training.league.ppo.LeagueTrainer.load", interrupt)
        with pytest.raises(KeyboardInterrupt):
            train("explosiv", steps=100, config=TINY, out=tmp_path)
    assert train("explosiv", resume=tmp_path).samples >= 100
