"""Training on several cores. The tests that start processes are lengthy."""

import os
import shutil
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
import torch

from examples import bribes
from mobzoo import MobZooError
from mobzoo_training import exploit, train
from mobzoo_training.cluster import shared
from mobzoo_training.cluster.team import Team
from mobzoo_training.league.ppo import TRAINER
from tests.training.test_runs import TINY, same, stored

ALONE = {**TINY, "teacher": "random", "opponents": ["random"], "yardstick": "random"}


@pytest.mark.parametrize("size", [2, 3, 6])
def test_pooling_leaves_every_worker_with_the_mean_to_the_same_bit(size, monkeypatch):
    monkeypatch.setattr(shared, "SLOT_BYTES", 4096)
    generator, barrier = torch.Generator().manual_seed(0), threading.Barrier(size, timeout=60)

    def lists():
        def draw(*shape):
            return torch.randn(shape, generator=generator)

        long, crooked = draw(5000), draw(3, 4).T
        return [[long], [draw(2).double()], [crooked], [draw(7, 2), draw(), draw(2000)]]

    def work(rank):
        team = Team(rank, size, average=shared.Slots(memory, rank, size, barrier.wait).average)
        for tensors in held[rank]:
            team.pool(tensors)
        return [tensor for tensors in held[rank] for tensor in tensors]

    held = [lists() for _ in range(size)]
    alike = zip(*([one for tensors in each for one in tensors] for each in held), strict=True)
    means = [torch.stack(tensors).mean(dim=0) for tensors in alike]
    with shared.shared_memory(size) as memory, ThreadPoolExecutor(size) as threads:
        first, *others = threads.map(work, range(size))
    torch.testing.assert_close(first, means)
    torch.testing.assert_close(others, [first] * (size - 1), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        *(({"jobs": jobs}, "jobs must be a whole number") for jobs in (0, -1, 1.5, True, 10**6)),
        ({"jobs": 2, "ray": "auto"}, "with ray, give workers"),
        ({"jobs": 2, "algo": "sb3"}, "sb3 trains in one process"),
        ({"jobs": 2, "device": "cuda"}, "on the CPU, not on cuda"),
    ],
)
def test_jobs_that_cannot_work_are_refused_before_a_folder_is_made(tmp_path, asked, message):
    with pytest.raises(MobZooError, match=message):
        train("explosiv", out=tmp_path / "run", **asked)
    assert not any(tmp_path.iterdir())


def test_an_agent_that_cannot_be_sent_is_refused(tmp_path, monkeypatch):
    def locked(view, lock=threading.Lock()):  # noqa: B008
        return view.legal_actions[0]

    monkeypatch.setattr(sys.modules["__main__"], "locked", locked, raising=False)
    with pytest.raises(MobZooError, match=r"can't be sent .*locked .*in a module"):
        exploit("explosiv", "py:__main__:locked", config=ALONE, jobs=2, out=tmp_path / "run")
    assert not any(tmp_path.iterdir())


@pytest.mark.lengthy
def test_two_jobs_repeat_exactly_and_add_up_their_samples(tmp_path):
    config, before = {**ALONE, "evaluate_every": 1000, "evaluation_games": 8}, children()
    first, again = (
        train("explosiv", steps=2000, config=config, jobs=2, out=tmp_path / name) for name in "ab"
    )
    assert same(stored(first.run)[1], stored(again.run)[1])
    assert first.updates == 4  # of 256 samples, or a few more, from each job
    assert 2000 <= first.samples < 2100
    assert len(stored(first.run)[0]["curve"]) == 2
    assert len(list((first.run / "tensorboard").iterdir())) == 1
    assert children() == before


def children():
    return set(psutil.Process().children())


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def goes_on(run):
    samples = stored(run)[0]["samples"]
    return samples > 0 and train("explosiv", resume=run, steps=samples + 200).samples > samples


@pytest.mark.lengthy
def test_kill_9_of_the_first_job_leaves_nothing_but_a_run_to_resume(tmp_path, start_python):
    run = tmp_path / "run"
    lines = (f"{key} = {value!r}" for key, value in {**ALONE, "checkpoint_seconds": 0}.items())
    (tmp_path / "tiny.toml").write_text("\n".join(lines))
    command = start_python(
        "from mobzoo_app.cli import main;"
        "main('train explosiv --jobs 2 --config tiny.toml --out run'.split())"
    )
    try:
        while not (run / TRAINER).exists() or stored(run)[0]["updates"] < 2:
            assert command.poll() is None, command.stderr.read()
            time.sleep(0.2)
        (second,) = psutil.Process(command.pid).children()
        files = [part.path for part in second.memory_maps() if "mobzoo" in Path(part.path).name]
    finally:
        command.kill()
    _, said = command.communicate(timeout=120)  # until the second has let go of stderr too
    assert "Traceback" not in said
    for _ in range(100):
        time.sleep(0 if has_ended(second) else 0.1)
    assert has_ended(second)
    assert files
    assert not any(map(os.path.exists, files))
    assert goes_on(run)


@pytest.mark.lengthy
@pytest.mark.parametrize("killed", [True, False], ids=["kill -9 of the second", "Ctrl-C"])
def test_a_stopped_team_ends_and_its_run_goes_on(tmp_path, killed):
    def stop(summary):
        if summary.updates == 2 and not killed:
            raise KeyboardInterrupt
        if summary.updates == 2:
            (second,) = children() - before
            second.kill()

    config, before = {**ALONE, "checkpoint_seconds": 0 if killed else 3600}, children()
    with pytest.raises(ChildProcessError if killed else KeyboardInterrupt) as stopped:
        train("explosiv", config=config, jobs=2, out=tmp_path, progress=stop)
    assert not killed or stopped.match("died with status -9; --resume goes on")
    assert children() == before
    assert stored(tmp_path)[0]["updates"] == 2
    assert goes_on(tmp_path)


SCRIPT = """
import os, mobzoo, mobzoo_agents, mobzoo_training
from mobzoo.core.masks import nth_legal
from mobzoo_agents.heuristic import Heuristic

print("the script runs")
FIRST = os.getpid()

@rule
def lowest(state, mask, style, key):
    return nth_legal(mask, 0)

class Mine(mobzoo_agents.Agent):
    def choose(self, views):
        Path(f"mine-{os.getpid()}").touch()
        return views.action_mask.argmax(axis=1)

def act(view):
    if os.getpid() != FIRST and Path("fail").exists():
        raise KeyError("out of\\nluck")
    return view.legal_actions[-1]

mobzoo.register(GAME)
mobzoo_agents.register(Heuristic("bribes-v0", lowest))
mobzoo_agents.register("mine", Mine)
config = {**TINY, "opponents": ["mine", "py:__main__:act", "heuristic"], "opponent_seats": 0.5}
print(mobzoo_training.train("bribes", steps=700, config=config, jobs=3, out="run").updates)
print(len(list(Path().glob("mine-*"))))
Path("fail").touch()
try:
    mobzoo_training.train("bribes", steps=10**6, resume="run", jobs=2)
except (mobzoo.MobZooError, ChildProcessError) as error:
    print(error)
"""


@pytest.mark.lengthy
def test_a_script_with_no_guard_trains_its_own_game_and_agents(tmp_path, run_python):
    source = Path(bribes.__file__)
    shutil.copy(source.with_suffix(".toml"), tmp_path / "mine.toml")
    code = f"__file__ = 'mine.py'; TINY = {TINY}\n{source.read_text()}{SCRIPT}"
    out, said = run_python(code)
    *lines, error = out.splitlines()
    assert lines == ["the script runs", "1", "3"]
    assert "KeyError" in error
    assert "luck" in error
    assert "the script runs" not in said
    assert "Traceback" not in said
