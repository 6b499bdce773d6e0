"""Runs of MaskablePPO, and its models as agents."""

import json
import shutil
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO

import mobzoo
import mobzoo_agents
import mobzoo_training
from mobzoo import MobZooError
from mobzoo_app.cli import main
from mobzoo_training import gym_env, sb3_vec_env

SAMPLE = Path(__file__).parents[1] / "samples" / "sb3-run-format-1"
TINY = {"width": 4, "games": 8, "rollout": 64, "minibatch": 32, "snapshot_every": 1}
SMALL = {"n_steps": 16, "batch_size": 16, "n_epochs": 1, "policy_kwargs": {"net_arch": [8]}}


def train(**request):
    return mobzoo_training.train("explosiv", **{"algo": "sb3", "config": TINY, **request})


def weights(run):
    return MaskablePPO.load(run / "model.zip").policy.parameters_to_vector()


@pytest.fixture(scope="module")
def own_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "mine.zip"
    MaskablePPO("MlpPolicy", gym_env("explosiv"), seed=0, **SMALL).learn(32).save(path)
    return path


def test_self_play_learns_to_beat_random_players_from_both_seats(tmp_path):
    config = {"width": 64, "games": 128, "rollout": 4096, "minibatch": 512, "learning_rate": 5e-3}
    run = train(players=2, steps=60_000, config=config, reward="score", out=tmp_path).run
    agent = mobzoo_agents.load(run, "explosiv", 2, seed=0)
    for seat in (0, 1):
        # Random moves take the learner's seat, and the trained agent is their opponent.
        env = sb3_vec_env("explosiv", 500, agent, players=2, seat=1 - seat, seed=0)
        env.reset()
        rng, shares = np.random.default_rng(0), {}
        while len(shares) < 500:
            masks = env.action_masks()
            *_, infos = env.step((rng.random(masks.shape) * masks).argmax(axis=1))
            shares = {game: info["win_share"] for game, info in enumerate(infos) if info} | shares
        assert 1 - np.mean(list(shares.values())) > 0.6


def test_one_seed_gives_one_run_and_leaves_the_callers_generators_alone(tmp_path):
    before = torch.get_rng_state(), np.random.get_state()[1].copy()
    seeds = {"a": 2**62, "b": 2**62, "c": 1}
    runs = [train(steps=128, seed=seed, out=tmp_path / name).run for name, seed in seeds.items()]
    mobzoo_agents.load(runs[0], "explosiv")
    assert torch.equal(before[0], torch.get_rng_state())
    assert np.array_equal(before[1], np.random.get_state()[1])
    assert np.array_equal(weights(runs[0]), weights(runs[1]))
    assert not np.array_equal(weights(runs[0]), weights(runs[2]))


def test_ctrl_c_saves_and_resuming_spends_the_rest(tmp_path):
    def stop(summary):
        if summary.updates == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(steps=250, out=tmp_path, progress=stop)
    stopped, reports = weights(tmp_path), []

    def note(summary):
        reports.append(summary.samples)
        if summary.updates == 2:  # the file has just been written again, from what was restored
            assert np.array_equal(weights(tmp_path), stopped)

    summary = mobzoo_training.train("explosiv", resume=tmp_path, progress=note)
    assert reports == [128, 192, 256]
    assert (summary.spent, summary.updates) == (1, 4)
    assert 0 < summary.network_seconds < summary.seconds
    adam = MaskablePPO.load(tmp_path / "model.zip").policy.optimizer.state_dict()["state"]
    assert adam[0]["step"] == 4 * 2 * 2
    assert json.loads((tmp_path / "summary.json").read_text())["samples"] == 256


def test_a_run_is_never_written_over_nor_resumed_by_the_other_algorithm(tmp_path):
    run = shutil.copytree(SAMPLE, tmp_path / "run")
    before = (run / "model.zip").read_bytes()
    with pytest.raises(MobZooError, match="already exists"):
        train(steps=64, out=run)
    with pytest.raises(MobZooError, match="sb3"):
        train(resume=run, algo="ppo", config=None)
    with pytest.raises(MobZooError, match="width"):
        train(resume=run, config={"width": 5})
    assert (run / "model.zip").read_bytes() == before
    (run / "model.zip").write_bytes(before[:-100])
    with pytest.raises(MobZooError, match="cut off"):
        train(resume=run, config=None)
    assert (run / "model.zip").read_bytes() == before[:-100]
    with pytest.raises(MobZooError, match="ppo"):
        train(resume=SAMPLE.with_name("run-format-1"), config=None)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"epocs": 1}, "unknown setting 'epocs'"),
        ({"rollout": 1000}, "multiple"),
        ({"rollout": 2**26, "minibatch": 2**20, "width": 4096, "layers": 16}, "GB"),
    ],
)
def test_bad_settings_leave_no_folder(config, cause, tmp_path):
    with pytest.raises(MobZooError, match=cause):
        train(config=config, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_stored_run_resumes_and_enters_a_tournament(tmp_path, own_model, capsys):
    run = str(shutil.copytree(SAMPLE, tmp_path / "run"))
    assert main(["train", "explosiv", "--resume", run, "--steps", "192", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["samples"] == 192
    entrants = [run, f"{own_model}:temperature=0", "heuristic"]
    ranking = mobzoo_training.tournament("explosiv", entrants, games=120, jobs=1)
    assert ranking[0].agent == "heuristic"
    assert {standing.agent for standing in ranking} == set(entrants)


def test_a_users_model_plays_the_moves_that_sb3_predicts(own_model):
    batch = mobzoo.batch("explosiv", 50, seed=0)
    batch.reset()
    for _ in range(9):
        step = batch.step(batch.random_actions())
    predicted, _ = MaskablePPO.load(own_model).predict(
        step.observation, deterministic=True, action_masks=step.action_mask
    )
    agent = mobzoo_agents.load(f"{own_model}:temperature=0", "explosiv")
    assert agent.act_batch(batch.views()).tolist() == predicted.tolist()


@pytest.mark.parametrize(
    ("game", "players", "cause"),
    [("gangster", 4, "trained for explosiv-v0, not gangster-v0"), ("explosiv", 3, "4 players")],
)
def test_a_model_of_another_game_or_table_is_refused(own_model, game, players, cause):
    with pytest.raises(MobZooError, match=cause):
        mobzoo_agents.load(own_model, game, players)


def test_a_model_whose_space_a_wrapper_rebuilt_is_checked_by_its_sizes(tmp_path):
    env = gym_env("explosiv")
    plain = gymnasium.spaces.Box(-1, 1, env.observation_space.shape)
    env = gymnasium.wrappers.TransformObservation(env, np.copy, plain)
    MaskablePPO("MlpPolicy", env, **SMALL).save(tmp_path / "model.zip")
    assert mobzoo_training.evaluate("explosiv", tmp_path, "random", games=4).games == 4
    with pytest.raises(MobZooError, match="not trained for gangster-v0"):
        mobzoo_agents.load(tmp_path, "gangster")


def test_other_zip_files_are_refused_with_the_cause(tmp_path, own_model):
    PPO("MlpPolicy", gym_env("explosiv"), **SMALL).save(tmp_path / "unmasked.zip")
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("cat.txt", "miaow")
    (tmp_path / "half.zip").write_bytes(own_model.read_bytes()[:5000])
    broken = MaskablePPO.load(own_model)
    broken.policy.action_net.bias.data[0] = np.nan
    broken.save(tmp_path / "nan.zip")
    causes = {
        "unmasked": "not a MaskablePPO model",
        "photos": "not a model",
        "half": "cut off",
        "nan": "not numbers",
    }
    for name, cause in causes.items():
        with pytest.raises(MobZooError, match=cause):
            mobzoo_agents.load(tmp_path / f"{name}.zip", "explosiv")
