"""What users of Stable-Baselines3 change about a model, and their recordings of it."""

import json
import pickle
import random
import shutil
import sys
import types
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize, VecVideoRecorder

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError
from mobzoo_training import gym_env, sb3_vec_env, train
from mobzoo_training.cluster.bundle import Bundle
from tests.adapters.test_sb3 import SAMPLE, SMALL, TINY
from tests.training.test_run_files import mutants, open_run, refused_in_one_line

OWN_CLASSES = """
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

class Extractor(BaseFeaturesExtractor):
    def __init__(self, space, size):
        super().__init__(space, size)
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(space.shape[0], size), torch.nn.BatchNorm1d(size), torch.nn.Dropout()
        )

    def forward(self, seen):
        return self.layers(seen)

class Policy(MaskableActorCriticPolicy):
    pass
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def tables(**more):
    return sb3_vec_env("explosiv", 4, "random", seed=0, **more)


def saved(env, policy="MlpPolicy", **changes):
    model = MaskablePPO(policy, env, seed=0, **SMALL | changes).learn(64)
    model.save("mine.zip")
    return model


def views():
    batch = mobzoo.batch("explosiv", 64, seed=0)
    batch.reset()
    for _ in range(9):
        batch.step(batch.random_actions())
    return batch.views()


def predicted(model, change=np.asarray):
    seen = views()
    return model.predict(change(seen.observation), None, None, True, seen.action_mask)[0].tolist()


def played(name):
    return mobzoo_agents.load(name, "explosiv").act_batch(views()).tolist()


@pytest.mark.parametrize("clip", [10, 1])
def test_a_model_trained_under_vec_normalize_plays_only_with_its_statistics(clip):
    model = saved(env := VecNormalize(tables(), clip_obs=clip))
    env.save("at 12:30.pkl")
    with pytest.raises(MobZooError, match=r"normalized.*mine\.zip:vecnormalize=FILE"):
        played("mine.zip")
    moves = played("mine.zip:temperature=0,vecnormalize=at 12:30.pkl")
    assert moves == predicted(model, env.normalize_obs) != predicted(model)


def test_a_model_whose_rewards_alone_were_normalized_needs_no_statistics():
    model = saved(VecNormalize(tables(), norm_obs=False))
    assert played("mine.zip:temperature=0") == predicted(model)


def test_the_wrong_statistics_are_refused():
    saved(tables())
    VecNormalize(VecFrameStack(tables(), 2)).save("stacked.pkl")
    Path("cut.pkl").write_bytes(Path("stacked.pkl").read_bytes()[:99])
    for name, cause in {"stacked": "doesn't hold", "cut": "can't load", "no": "No such"}.items():
        with pytest.raises(MobZooError, match=cause):
            played(f"mine.zip:vecnormalize={name}.pkl")


@pytest.mark.parametrize(
    ("wrapped", "cause"),
    [
        (lambda: VecFrameStack(tables(), 2), "behind a wrapper"),
        (lambda: gymnasium.wrappers.NormalizeObservation(gym_env("explosiv")), "normalized"),
    ],
)
def test_a_model_that_saw_other_observations_is_refused(wrapped, cause):
    saved(wrapped())
    with pytest.raises(MobZooError, match=cause):
        played("mine.zip")


def test_a_model_with_the_users_own_classes_plays_here_and_on_a_worker(tmp_path, run_python):
    (desk := tmp_path / "desk").mkdir()
    (desk / "own_classes.py").write_text(OWN_CLASSES, "utf-8")
    sys.path.append(str(desk))
    import own_classes

    arguments = {
        "features_extractor_class": own_classes.Extractor,
        "features_extractor_kwargs": {"size": 8},
        "share_features_extractor": False,
        "net_arch": {"pi": [8], "vf": [4, 4]},
        "activation_fn": torch.nn.ELU,
        "optimizer_class": torch.optim.RMSprop,
    }
    env, schedule = VecNormalize(tables()), lambda left: 1e-3 * left
    model = saved(env, own_classes.Policy, policy_kwargs=arguments, learning_rate=schedule)
    env.save("seen.pkl")
    name, expected = (
        "mine.zip:temperature=0,vecnormalize=seen.pkl",
        predicted(model, env.normalize_obs),
    )
    assert played(name) == expected

    bundle = Bundle(mobzoo.get_game("explosiv"))
    Path("sent").write_bytes(pickle.dumps((bundle, bundle.pack(name), views())))
    del sys.modules["own_classes"]
    shutil.rmtree(desk)
    with pytest.raises(MobZooError, match="No module named 'own_classes'"):
        played(name)
    Path("mine.zip").unlink(), Path("seen.pkl").unlink()
    on_worker = (
        "import pickle, mobzoo_agents; from mobzoo_training.cluster.bundle import Unpacked;"
        "bundle, name, views = pickle.load(open('sent', 'rb')); here = Unpacked(bundle);"
        "print(mobzoo_agents.load(here.name(name), 'explosiv').act_batch(views).tolist())"
    )
    assert json.loads(run_python(on_worker)[0]) == expected


def test_a_damaged_model_is_refused_in_one_line_or_plays_as_before():
    whole, rng, refusals = (SAMPLE / "model.zip").read_bytes(), random.Random(0), 0
    expected = played(f"{SAMPLE}:temperature=0")
    directory = whole.index(b"PK\1\2")
    for at in rng.sample(range(directory), 30) + rng.sample(range(directory, len(whole)), 60):
        Path("mine.zip").write_bytes(whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :])
        refusals += (refused := refused_in_one_line(lambda: played("mine.zip")))
        assert refused or played("mine.zip:temperature=0") == expected
    assert refusals > 45


@pytest.mark.parametrize("member", ["data", "mobzoo/counters.json"])
def test_any_json_in_a_runs_model_opens_or_is_refused_in_one_line(member):
    run, refusals = Path(shutil.copytree(SAMPLE, "run")), 0
    with zipfile.ZipFile(SAMPLE / "model.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    data = json.loads(members[member])
    if member == "data":  # the parts that are read
        data = {key: data[key] for key in data if key.endswith(("_space", "_class", "y_kwargs"))}
    for text in (*map(json.dumps, mutants(data, 25, seed=0)), "[" * 100_000):
        with zipfile.ZipFile(run / "model.zip", "w") as archive:
            for name, stored in (members | {member: text}).items():
                archive.writestr(name, stored)
        refusals += refused_in_one_line(lambda: (open_run(run), played("run")))
    assert refusals > 5


def test_a_run_of_sb3_is_tested_and_keeps_its_best_model_as_any_run_does():
    config = TINY | {"evaluate_every": 64, "evaluation_games": 4}
    train("explosiv", algo="sb3", steps=64, config=config, out="run")
    train("explosiv", resume="run", steps=128)
    files = {path.name for path in Path("run").glob("[a-z]*.*")}
    assert files == {"run.json", "summary.json", "model.zip", "best.zip", "curve.png"}
    assert played("run/best.zip")


@pytest.mark.parametrize(("mode", "kind"), [("rgb_array_list", np.ndarray), ("ansi_list", str)])
def test_make_collects_a_frame_for_each_step(mode, kind):
    env = gymnasium.make("mobzoo/explosiv-v0", render_mode=mode)
    _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax())
    first, second = env.render()
    assert isinstance(first, kind)
    assert not np.array_equal(first, second)


def test_the_spec_of_an_env_makes_one_that_renders_alike():
    assert gym_env("explosiv", render_mode="ansi").spec.make().render_mode == "ansi"


@pytest.fixture
def films(monkeypatch):
    """The frames that the recorders hand to MoviePy, which a stand-in keeps."""
    films, clips = [], types.ModuleType("clips")
    clips.ImageSequenceClip = lambda frames, fps: types.SimpleNamespace(
        write_videofile=lambda *_, **__: films.append((np.array(frames), fps)), close=lambda: None
    )
    for name in ("moviepy", "moviepy.video.io.ImageSequenceClip"):
        monkeypatch.setitem(sys.modules, name, clips)
    return films


def test_both_libraries_recorders_get_frames_of_one_size(films):
    env = gymnasium.make("mobzoo/explosiv-v0", render_mode="rgb_array")
    env = gymnasium.wrappers.RecordVideo(env, "one", lambda episode: True)
    env.step(env.reset(seed=0)[1]["action_mask"].argmax())
    env.close()
    many = sb3_vec_env("explosiv", 64, render_mode="rgb_array")
    many = VecVideoRecorder(many, "many", lambda step: step == 0)
    many.reset()
    many.step(np.array(many.env_method("action_masks")).argmax(axis=1))
    many.close()
    (one, fps), (four, same_fps) = films
    assert (len(one), one.dtype, fps) == (2, np.uint8, same_fps)
    assert four.shape == (2, 2 * one.shape[1], 2 * one.shape[2], 3)
