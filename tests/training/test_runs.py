import errno
import json
import os
import shutil
import signal
import time

import numpy as np
import pytest
import torch

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import checkpoint, load
from mobzoo_training import train
from mobzoo_training.cluster.team import Team
from mobzoo_training.league.ppo import TRAINER, LeagueTrainer
from mobzoo_training.runs import folder as runs
from mobzoo_training.runs.spec import RunSpec
from tests.agents.samples import RUN

TINY = {"width": 4, "context": 4, "games": 16, "rollout": 256, "snapshot_every": 2}


def stored(run, name=TRAINER):
    header, arrays = checkpoint.read(run / name, mobzoo.setup("explosiv"))
    return header.training, arrays


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def same(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)


@pytest.fixture
def run(tmp_path):
    return train("explosiv", steps=1200, config=TINY, decks=2, out=tmp_path / "run").run


def test_one_seed_and_number_of_steps_give_one_network(tmp_path):
    rng = torch.get_rng_state()
    first, again, other = (
        stored(train("explosiv", steps=800, config=TINY, seed=seed, out=tmp_path / name).run)[1]
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    )
    assert same(first, again)
    assert not same(first, other)
    assert torch.equal(rng, torch.get_rng_state())


def test_a_checkpoint_restores_weights_optimiser_snapshots_and_counters(run, tmp_path):
    trainer = LeagueTrainer(RunSpec.read(run), torch.device("cpu"), Team())
    trainer.load(run)
    trainer.save(tmp_path)
    counters, arrays = stored(run)
    assert {"snapshot/2/heads.bias", "adam/exp_avg/heads.bias"} <= arrays.keys()
    assert stored(tmp_path)[0] == counters
    assert same(stored(tmp_path)[1], arrays)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_a_stopped_run_goes_on_from_its_last_checkpoint(tmp_path, start_python, stop):
    run = tmp_path / "run"
    lines = (f"{key} = {value}" for key, value in {**TINY, "checkpoint_seconds": 0}.items())
    (tmp_path / "tiny.toml").write_text("\n".join(lines))
    child = start_python(
        "import signal, sys; from mobzoo_app.cli import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sys.exit(main('train explosiv --minutes 5 --config tiny.toml --out run'.split()))"
    )
    try:
        while not (run / TRAINER).exists() or stored(run)[0]["updates"] < 3:
            assert child.poll() is None, child.stderr.read()
            time.sleep(0.05)
        with pytest.raises(MobZooError, match="another process is training"):
            train("explosiv", resume=run)
        child.send_signal(stop)
        _, said = child.communicate()
    finally:
        child.kill()
    if stop == signal.SIGINT:
        assert child.returncode == 130
        assert said.endswith("To go on: mobzoo train explosiv --resume run\n")
    load(run, "explosiv")

    counters, _ = stored(run)
    reports = []
    train("explosiv", resume=run, steps=counters["samples"] + 400, progress=reports.append)
    assert [report.updates - counters["updates"] for report in reports] == [0, 1, 2]
    assert reports[0].samples == counters["samples"]
    assert stored(run, checkpoint.AGENT_FILE)[0]["samples"] >= counters["samples"] + 400


def test_a_full_disk_is_named_and_leaves_the_checkpoint_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    train("explosiv", steps=500, config=TINY, out=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(MobZooError, match=r"can't write to .*: No space left"):
        train("explosiv", steps=5000, resume=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


def test_a_run_of_format_1_can_be_extended(tmp_path):
    run = shutil.copytree(RUN, tmp_path / "run")
    before = stored(run)[0]["samples"]
    assert train("explosiv", resume=run).samples == before
    summary = train("explosiv", resume=run, steps=before + 100)
    assert summary.samples >= before + 100
    assert same(*({k: v for k, v in stored(one)[1].items() if "snap" in k} for one in (RUN, run)))
    assert 0 < summary.network_seconds < summary.seconds
    assert json.loads((run / runs.SUMMARY).read_text())["samples"] == summary.samples


def test_a_run_is_not_changed_by_a_request_that_does_not_fit_it(run, with_bribes):
    before = contents(run)
    for asked, message in [
        ({"out": run}, "not an empty folder.*--resume"),
        ({"resume": run, "out": run.parent / "other"}, "its own folder"),
        ({"resume": run, "game": "bribes"}, "game explosiv-v0, not bribes-v0"),
        ({"resume": run, "players": 3}, "players 4, not 3"),
        ({"resume": run, "decks": 1}, "decks 2, not 1"),
        ({"resume": run, "seed": 5}, "seed 0, not 5"),
        ({"resume": run, "config": {"width": 9}}, "width 4, not 9"),
        ({"resume": run.parent}, "not a training run"),
    ]:
        with pytest.raises(MobZooError, match=message):
            train(**{"game": "explosiv", "steps": 5000, **asked})
    assert contents(run) == before


@pytest.mark.parametrize("cut", [True, False], ids=["cut off", "missing"])
def test_a_run_without_a_whole_checkpoint_is_not_started_afresh(run, cut):
    trainer = run / TRAINER
    trainer.write_bytes(trainer.read_bytes()[:-9]) if cut else trainer.unlink()
    before = contents(run)
    with pytest.raises(MobZooError, match=TRAINER):
        train("explosiv", resume=run, steps=5000)
    assert contents(run) == before


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"config": {"entrpy": 1}}, "unknown setting 'entrpy'; the choices are: .*entropy"),
        ({"config": {"epochs": True}}, "epochs"),
        ({"config": {"entropy": float("nan")}}, "entropy"),
        ({"config": {"opponent_seats": 0.95}}, "more than 1"),
        ({"config": {"games": 2**20, "width": 4096}}, "need .* GB"),
        ({"config": "missing.toml"}, "missing.toml"),
        ({"minutes": 1, "steps": 1}, "not both"),
        ({"minutes": float("inf")}, "above 0"),
        ({"steps": 0}, "steps must be"),
        ({"seed": -1}, "seed"),
        ({"device": "abacus"}, "device 'abacus'; the choices are: cpu"),
        ({"device": "cuda:99"}, "device 'cuda:99'"),
    ],
)
def test_a_bad_request_is_refused_before_a_folder_is_made(tmp_path, asked, message):
    with pytest.raises(MobZooError, match=message):
        train("explosiv", out=tmp_path / "run", **asked)
    assert not any(tmp_path.iterdir())
