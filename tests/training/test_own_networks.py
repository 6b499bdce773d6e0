"""A user's own torch module: it trains, plays and travels, and is imported only when named."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import checkpoint, load
from mobzoo_agents.registry import resolve
from mobzoo_app.cli import main
from mobzoo_training import evaluate, exploit, tournament, train
from mobzoo_training.cluster.bundle import Bundle
from mobzoo_training.tournaments.fingerprints import fingerprint
from mobzoo_training.tournaments.replays import tournament_replay
from tests.agents.samples import OWN_MODULE, RUN
from tests.agents.test_checkpoint import moves
from tests.training import own_networks
from tests.training.test_jobs import ALONE
from tests.training.test_memory_and_critic import trainer_of
from tests.training.test_runs import same, stored

OWN = own_networks.__name__
NOISY = ALONE | {"network": f"{OWN}:Noisy"}
GREEDY = [20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20]


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """The run `run` of `mine:Small` in the current folder, whose module is not imported now."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    shutil.copy(own_networks.__file__, "mine.py")
    train("explosiv", steps=1, config=ALONE | {"network": "mine:Small"}, out="run")
    del sys.modules["mine"]
    yield "run:network=mine:Small"
    sys.modules.pop("mine", None)


def test_a_module_is_imported_only_when_it_is_named_again_as_the_refusal_says(mine, capsys):
    commands = [
        ["eval", "explosiv", "run", "--against", "random", "--games", "4", "--jobs", "1"],
        ["train", "explosiv", "--steps", "1", "--resume", "run"],
        ["train", "explosiv", "--steps", "1", "--config", "few.toml", "--start", "run"],
    ]
    Path("few.toml").write_text("games = 4\nopponent_seats = 0\ntryouts = 0\nshaping = false")
    for command in commands:
        assert main(command) == 2
        assert capsys.readouterr().err.endswith(f" as in {mine}\n")
    with pytest.raises(MobZooError, match="imported only if you name it"):
        load("champion:weights=run", "explosiv")
    assert "mine" not in sys.modules
    assert not Path("runs").exists()
    for command in commands:
        assert main([mine if word == "run" else word for word in command]) == 0
    assert "explosiv-1:network=mine:Small" in capsys.readouterr().out.splitlines()[-1]


def test_a_stored_tournament_imports_no_module_and_knows_when_it_was_edited(mine):
    tournament("explosiv", [mine, "random"], games=4, jobs=1, out="out")
    before = fingerprint(resolve(mine))
    del sys.modules["mine"]
    with pytest.raises(MobZooError, match="can't be asked to play the game again"):
        tournament_replay(Path("out"), 1)
    assert "mine" not in sys.modules
    Path("mine.py").write_text(Path("mine.py").read_text().replace("tanh", "relu"))
    assert fingerprint(resolve(mine)) != before


def test_a_cluster_is_sent_the_module_with_the_checkpoint(mine):
    bundle = Bundle(mobzoo.get_game("explosiv"))
    assert bundle.pack(mine).endswith(':network="mine:Small"')
    assert bundle._files.keys() == {"code/mine.py", "0.safetensors"}


def test_the_name_that_is_typed_is_the_one_imported_and_its_weights_must_fit(mine):
    assert moves(f"run:network={OWN}:Small") == moves(f"run:network={OWN}:Small,temperature=0.25")
    assert "mine" not in sys.modules
    with pytest.raises(MobZooError, match=r'doesn\'t fit .*Grown: Missing .*"more.weight"'):
        train("explosiv", start=f"run:network={OWN}:Grown", out="next")
    assert not Path("next").exists()
    with pytest.raises(MobZooError, match="was started with network mine:Small"):
        train("explosiv", resume=f"run:network={OWN}:Small")
    with pytest.raises(MobZooError, match="has the built-in network"):
        load(f"{RUN}:network=mine:Small", "explosiv")
    with pytest.raises(MobZooError, match="has the built-in network"):
        train("explosiv", start=RUN, config={"network": "mine:Small"})
    assert "mine" not in sys.modules


@pytest.mark.lengthy
def test_dropout_and_batch_norm_act_in_learning_alone_and_a_run_still_repeats(tmp_path):
    rng = torch.get_rng_state()
    first, again = (train("explosiv", steps=700, config=NOISY, out=tmp_path / n) for n in "ab")
    assert torch.equal(rng, torch.get_rng_state())
    counters, arrays = stored(first.run)
    assert same(arrays, stored(again.run)[1])
    assert arrays["layer.1.num_batches_tracked"] == counters["updates"]  # one step each

    batch = mobzoo.batch("explosiv", 9, seed=0)
    batch.reset()
    agent, views = load(first.agent, "explosiv"), batch.views()
    alone = [agent.logits(views.select(np.array([row])))[0] for row in range(9)]
    assert agent.logits(views) == pytest.approx(np.array(alone), abs=1e-5)

    trainer_of(first.run).save(tmp_path)
    assert same(stored(tmp_path)[1], arrays)
    assert (
        train("explosiv", steps=1200, resume=first.run, config=NOISY).updates > counters["updates"]
    )
    assert not same(stored(first.run)[1], arrays)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"network": "mine.py"}, "expected MODULE:CLASS"),
        ({"network": "no_such_module:Net"}, "No module named 'no_such_module'"),
        ({"network": "os:getcwd"}, "must be a subclass of torch.nn.Module"),
        ({"network": f"{OWN}:NoValues"}, r"must return logits \(3, \d+\), values \(3,\)"),
        ({"network": f"{OWN}:Doubles"}, "float32"),
        ({"network": f"{OWN}:WrongSize"}, "cannot be multiplied"),
        ({"network": f"{OWN}:InPlace"}, "modified by an inplace operation"),
        ({"network": f"{OWN}:Infinite"}, "can't hold its bound"),
        ({"network": f"{OWN}:Small", "memory": 2}, "must take the argument memory"),
        ({"network": f"{OWN}:Recurrent"}, "set memory"),
    ],
)
def test_a_module_that_could_not_train_is_refused_before_a_folder_is_made(config, cause, tmp_path):
    with pytest.raises(MobZooError, match=cause) as refusal:
        train("explosiv", steps=1, config=ALONE | config, out=tmp_path / "run")
    assert "\n" not in str(refusal.value)
    assert not any(tmp_path.iterdir())


def test_a_plain_run_says_nothing_of_modules_memory_or_critics(tmp_path):
    train("explosiv", steps=1, config=ALONE, out=tmp_path)
    data = (tmp_path / checkpoint.AGENT_FILE).read_bytes()
    index = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    header = json.loads(index["__metadata__"]["mobzoo"])
    settings = json.loads((tmp_path / "run.json").read_text())["settings"]
    assert header["format"] == 1
    assert not {"network", "memory", "central_critic"} & {*header, *settings}


def test_a_checkpoint_of_format_2_plays_as_it_did():
    assert moves(f"{OWN_MODULE}:network={OWN}:Small,temperature=0") == GREEDY


@pytest.mark.lengthy
def test_a_module_learns_and_can_exploit(tmp_path):
    sizes = {"width": 32, "context": 48, "games": 128, "rollout": 2048, "minibatch": 256}
    config = sizes | {"network": f"{OWN}:Normed", "warm_start": 0.8}
    found = exploit("explosiv", "random", steps=40_000, config=config, out=tmp_path, jobs=1)
    assert found.ci95[0] > 0.05
    champion = f"champion:weights={tmp_path},sims=8,network={config['network']}"
    assert evaluate("explosiv", champion, "random", games=4, jobs=1).games == 4


SCRIPT = """
import os, mobzoo_training
from pathlib import Path

class Logged(Noisy):
    def forward(self, observation, mask):
        if not self.training and self.layer[1].num_batches_tracked == 2:
            sums = [part.double().sum().item() for part in self.state_dict().values()]
            Path(f"held-{os.getpid()}").write_text(repr(sums))
        if os.getpid() == FIRST and self.training:  # so only one job has gradients for it
            observation = observation + self.idle(observation[:, :1])
        return super().forward(observation, mask)

FIRST = os.getpid()
config |= {"network": "__main__:Logged", "central_critic": True, "snapshot_seats": 0.0}
run = mobzoo_training.train("explosiv", steps=2000, config=config, jobs=2, out="run")
print(mobzoo_training.evaluate("explosiv", run.agent, "random", games=8).games)
"""


@pytest.mark.lengthy
def test_jobs_keep_one_network_though_it_is_in_a_script_and_has_batch_norm(tmp_path, run_python):
    out, _ = run_python(f"from {OWN} import Noisy\nconfig = {ALONE}{SCRIPT}")
    first, second = (path.read_text() for path in tmp_path.glob("held-*"))
    assert (out, first) == ("8", second)
