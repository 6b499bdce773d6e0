"""Exported networks play in onnxruntime as they do in torch."""

import json
import os

import numpy as np
import pytest
import torch

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError
from mobzoo_agents.random import RandomAgent
from mobzoo_app.cli import main
from mobzoo_training import export, exporting
from tests.agents.samples import OWN_MODULE, RUN, WITH_MEMORY
from tests.test_docs import ROOT

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
import onnxruntime

SB3_RUN = ROOT / "tests" / "samples" / "sb3-run-format-1"


def session_of(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


@pytest.mark.parametrize(
    ("game", "name"),
    [("bootleggers-v0", "pretrained-v0"), ("explosiv-v0", str(RUN)), ("explosiv-v0", str(SB3_RUN))],
    ids=["a network that skips idle blocks", "a run", "MaskablePPO"],
)
def test_whole_games_have_the_same_moves_in_onnxruntime_as_in_torch(game, name, tmp_path, capsys):
    path = tmp_path / "agent.onnx"
    assert main(["export", game, name, "--out", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["actions"] == mobzoo.get_game(game).actions.size
    assert str(ROOT).encode() not in path.read_bytes()
    session, agent = session_of(path), mobzoo_agents.load(f"{name}:temperature=0", game)
    about = json.loads(session.get_modelmeta().custom_metadata_map["mobzoo"])
    assert (about["setup"]["game"], about["setup"]["players"]) == (game, 4)

    batch = mobzoo.batch(game, 3, seed=1, auto_reset=False)
    step, moves = batch.reset(), 0
    while len(playing := np.flatnonzero(~step.done)):
        views = batch.views(playing)
        given = {"observation": views.observation, "action_mask": views.action_mask}
        (logits,) = session.run(["logits"], given)
        assert (logits[views.action_mask == 0] == -1e9).all()
        assert logits.argmax(axis=1).tolist() == agent.act_batch(views).tolist()
        actions, moves = np.zeros(batch.games, int), moves + len(playing)
        actions[playing] = logits.argmax(axis=1)
        step = batch.step(actions)
    assert moves > 150
    assert not step.truncated.any()


class Own(torch.nn.Module):
    def __init__(self, game, flaw):
        super().__init__()
        self.layer, self.flaw = torch.nn.Linear(game.observation_size, game.actions.size), flaw
        self.dropout, self.calls = torch.nn.Dropout(), 0

    def forward(self, observation, mask):
        logits = self.dropout(self.layer(observation))
        self.calls += 1
        if self.flaw == "branch" and observation.sum() > 0:
            return -logits
        return {"state": logits * self.calls, "shape": logits[:, :1]}.get(self.flaw, logits)


class OwnAgent(RandomAgent):
    def __init__(self, flaw=None):
        super().__init__(mobzoo.setup("explosiv"))
        self.module = None if flaw == "none" else Own(self.setup.game, flaw)

    def as_module(self):
        return self.module


def test_a_module_of_ones_own_is_exported_for_play_and_left_as_it_was(tmp_path):
    agent, step = OwnAgent(), mobzoo.batch("explosiv", 9, seed=2).reset()
    session = session_of(export("explosiv", agent, tmp_path / "own.onnx"))
    (logits,) = session.run(
        None, {"observation": step.observation, "action_mask": step.action_mask}
    )
    expected = agent.module.layer(torch.from_numpy(step.observation)).detach().numpy()
    assert logits == pytest.approx(np.where(step.action_mask, expected, -1e9), abs=1e-5)
    assert agent.module.dropout.training


@pytest.mark.parametrize(
    ("agent", "file", "cause"),
    [
        ("heuristic", "a.onnx", "can't export heuristic: it is not a network alone"),
        ("champion", "a.onnx", "it is not a network alone"),
        ("pretrained:level=2", "a.onnx", "it is not a network alone"),
        (str(WITH_MEMORY), "a.onnx", "it has a memory"),
        (str(OWN_MODULE), "a.onnx", "imported only if you name it"),
        (OwnAgent("none"), "a.onnx", "must return a torch.nn.Module"),
        (OwnAgent("branch"), "a.onnx", "branches on its inputs' values"),
        (OwnAgent("state"), "a.onnx", "logits differ in ONNX"),
        (OwnAgent("shape"), "a.onnx", "shape of the mask"),
        ("pretrained", "agent.safetensors", r"must end in \.onnx"),
        ("pretrained", "missing/a.onnx", "is not a folder"),
    ],
)
def test_what_cannot_be_exported_is_refused_in_one_line(agent, file, cause, tmp_path, capfd):
    with pytest.raises(MobZooError, match=cause) as refusal:
        export("explosiv", agent, tmp_path / file)
    assert "\n" not in str(refusal.value)
    assert [
        line for line in "".join(capfd.readouterr()).splitlines() if "compiling" not in line
    ] == []
    assert not any(tmp_path.iterdir())


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "find_spec", lambda name: None)
    with pytest.raises(MobZooError, match=r"mobzoo\[onnx\]"):
        export("explosiv", "pretrained", tmp_path / "a.onnx")
