"""A run's files: damaged ones, other people's, full disks and odd names."""

import errno
import json
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy

import mobzoo
from mobzoo import MobZooError
from mobzoo.core import files
from mobzoo_agents import checkpoint, load
from mobzoo_training import Settings, train
from mobzoo_training.league.ppo import BEST, TRAINER
from tests.agents.samples import RUN
from tests.training.test_learning import logged
from tests.training.test_runs import contents, stored

SAMPLE = RUN.with_name("run-format-1-with-checksums")
TINY = {"width": 2, "context": 2, "games": 8, "rollout": 64, "minibatch": 32}
SB3 = {"width": 2, "games": 8, "rollout": 64, "minibatch": 32}
TESTED = {"evaluate_every": 64, "evaluation_games": 4, "yardstick": "random"}
EITHER = pytest.mark.parametrize(
    "asked", [{"algo": "ppo", "config": TINY}, {"algo": "sb3", "config": SB3}], ids=["ppo", "sb3"]
)
ODD = [None, True, -1, 0, 10**30, 1e308, float("nan"), "", "a\nb", "\udce9", [], [[]], {}, {"a": 1}]


@pytest.fixture
def run(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "run"))


def mutants(data, count, seed):
    """Copies of JSON data, each with one value left out or replaced."""
    rng = random.Random(seed)
    for _ in range(count):
        copy = place = json.loads(json.dumps(data))
        while True:
            key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not (isinstance(place[key], dict | list) and place[key] and rng.random() < 0.7):
                break
            place = place[key]
        if rng.random() < 0.2:
            del place[key]
        else:
            place[key] = rng.choice(ODD)
        yield copy


def refused_in_one_line(work):
    try:
        work()
    except MobZooError as error:
        complaint = str(error)
    else:
        return False
    assert "\n" not in complaint
    return True


def stop(summary):
    raise KeyboardInterrupt


def open_run(run):
    with suppress(KeyboardInterrupt):
        train("explosiv", resume=run, progress=stop)


def test_the_sample_with_checksums_plays_and_goes_on(run):
    assert load(run, "explosiv")
    assert train("explosiv", resume=run, steps=256).updates == 4
    assert not list(run.glob("*kept*"))


@pytest.mark.parametrize("name", [checkpoint.AGENT_FILE, TRAINER])
def test_no_changed_bit_of_a_checkpoint_changes_what_is_read(run, name):
    whole, setup, rng = (run / name).read_bytes(), mobzoo.setup("explosiv"), random.Random(0)
    expected = checkpoint.encode(*checkpoint.read(run / name, setup))
    header_ends = 8 + int.from_bytes(whole[:8], "little")
    for at in rng.sample(range(header_ends), 100) + rng.sample(range(header_ends, len(whole)), 30):
        changed = bytearray(whole)
        changed[at] ^= 1 << rng.randrange(8)
        (run / name).write_bytes(changed)
        if not refused_in_one_line(lambda: checkpoint.read(run / name, setup)):
            assert sorted(checkpoint.encode(*checkpoint.read(run / name, setup))) == sorted(
                expected
            )
            assert whole.index(b'"sha256"') < at <= whole.index(b'"sha256"') + 6
    (run / name).write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    with pytest.raises(MobZooError, match="checksum"):
        load(run / name, "explosiv")


def test_any_run_json_opens_or_is_refused_in_one_line(run):
    refusals = 0
    for mutant in mutants(json.loads((run / "run.json").read_bytes()), 80, seed=0):
        (run / "run.json").write_text(json.dumps(mutant), "utf-8")
        refusals += refused_in_one_line(lambda: open_run(run))
    assert 40 < refusals < 80


def test_any_header_without_a_checksum_opens_or_is_refused_in_one_line(run):
    header, arrays = checkpoint.read(run / TRAINER, mobzoo.setup("explosiv"))
    refusals = 0
    for mutant in mutants(header.model_dump(mode="json"), 60, seed=1):
        (run / TRAINER).write_bytes(safetensors.numpy.save(arrays, {"mobzoo": json.dumps(mutant)}))
        refusals += refused_in_one_line(lambda: open_run(run))
    assert 30 < refusals < 60


def test_an_optimiser_that_does_not_fit_is_refused(run):
    header, arrays = checkpoint.read(run / TRAINER, mobzoo.setup("explosiv"))
    arrays["adam/exp_avg/heads.bias"] = np.zeros(1, np.float32)
    (run / TRAINER).write_bytes(checkpoint.encode(header, arrays))
    with pytest.raises(MobZooError, match="optimiser doesn't fit"):
        train("explosiv", resume=run)


@pytest.mark.parametrize(("name", "limit"), [("run.json", "8 MB"), (TRAINER, "4 GB")])
def test_a_huge_file_is_refused_unread(run, name, limit):
    os.truncate(run / name, 2**35)  # which takes no room
    with pytest.raises(MobZooError, match=f"{name}: the file is over the limit of {limit}"):
        train("explosiv", resume=run)
    (run / name).unlink()


def test_a_stored_setup_is_never_taken_for_a_path(run):
    spec = json.loads((run / "run.json").read_bytes())
    spec["setup"]["components"] = str(mobzoo.get_game("explosiv").default_components)
    (run / "run.json").write_text(json.dumps(spec), "utf-8")
    with pytest.raises(MobZooError, match="components: Input should be a valid dictionary"):
        train("explosiv", resume=run)


@EITHER
def test_after_any_failed_write_the_same_command_or_its_resume_works(tmp_path, monkeypatch, asked):
    real_open, allowed = Path.open, 0
    asked = asked | {"steps": 64, "config": asked["config"] | TESTED}
    result = SimpleNamespace(win_share=0.5, ci95=(0, 1), games=4)  # the real ones are slow
    monkeypatch.setattr("mobzoo_training.runs.sitting.evaluate", lambda *_, **__: result)
    monkeypatch.setattr("mobzoo_training.runs.sitting.draw_curve", lambda *_: None)

    def open_while_there_is_room(path, mode="r", *more, **named):
        nonlocal room
        file = real_open(path, mode, *more, **named)
        if path.is_relative_to(tmp_path) and mode in ("xb", "ab") and (room := room - 1) < 0:
            with file:
                file.write(b"\7")
            raise OSError(errno.ENOSPC, "No space left")
        return file

    monkeypatch.setattr(Path, "open", open_while_there_is_room)
    while True:
        room, out = allowed, tmp_path / str(allowed)
        try:
            train("explosiv", out=out, **asked)
            break
        except MobZooError as error:
            complaint = str(error)
        assert "No space left" in complaint
        room, allowed = 999, allowed + 1
        where = {"resume": out} if complaint.endswith(f"--resume {out}") else {"out": out}
        assert train("explosiv", **where, **asked).spent == 1
    assert allowed >= 8


def test_the_empty_run_json_of_an_earlier_full_disk_blocks_nothing(tmp_path):
    (tmp_path / "run.json").touch()
    assert train("explosiv", steps=64, config=TINY, out=tmp_path).spent == 1


@EITHER
def test_a_folder_named_in_latin_1_with_a_browsers_file_is_trained_in(tmp_path, asked):
    out = tmp_path / os.fsdecode("café".encode("latin-1"))
    out.mkdir()
    (out / ".DS_Store").write_bytes(b"icons")
    train("explosiv", steps=64, out=out, **asked)
    assert train("explosiv", steps=128, resume=out).updates == 2
    assert (out / ".DS_Store").read_bytes() == b"icons"
    config = TINY | TESTED | {"yardstick": str(out), "opponents": [str(out)]}
    train("explosiv", steps=64, config=config, out=tmp_path / "next")
    assert train("explosiv", resume=tmp_path / "next", config=config).spent == 1
    speeds = logged(out.rename(tmp_path / "plain"))["speed/samples_per_second"]
    assert len(speeds) == 2


def test_resuming_destroys_nothing_that_a_user_put_in_the_folder(run):
    for name in ("run.json", "summary.json"):
        noted = json.loads((run / name).read_bytes()) | {"note": "mine"}
        (run / name).write_text(json.dumps(noted), "utf-8")
    theirs = {
        checkpoint.AGENT_FILE: (RUN / checkpoint.AGENT_FILE).read_bytes(),
        BEST: b"the best",
        "notes.txt": b"my notes",
    }
    for name, data in theirs.items():
        (run / name).write_bytes(data)
    samples = train("explosiv", resume=run, steps=256).samples
    assert set(theirs.values()) <= set(contents(run).values())
    assert stored(run, checkpoint.AGENT_FILE)[0]["samples"] == samples
    for name in ("run.json", "summary.json"):
        assert json.loads((run / name).read_bytes())["note"] == "mine"


def test_resuming_a_finished_run_leaves_its_agent_as_tournaments_know_it(tmp_path):
    run = Path(shutil.copytree(RUN, tmp_path / "run"))
    train("explosiv", resume=run)
    for name in (checkpoint.AGENT_FILE, TRAINER, "run.json"):
        assert (run / name).read_bytes() == (RUN / name).read_bytes()


def test_passing_refusals_and_a_picture_held_open_cost_no_run(run, monkeypatch, capsys):
    """As on Windows, where each file is refused once, and the curve for good."""
    refused = set()

    def refusing(touch):
        def touch_if_free(path, *more, **named):
            name = Path(more[0]).name if touch is real_replace else path.name
            held = name == "curve.png" or (touch, name) not in refused
            if held and path.is_relative_to(run) and not name.endswith((".partial", ".json")):
                refused.add((touch, name))
                raise PermissionError(errno.EACCES, "It is in use")
            return touch(path, *more, **named)

        return touch_if_free

    real_replace = Path.replace
    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    for name in ("open", "replace"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    assert train("explosiv", resume=run, steps=192).updates == 3
    assert len(refused) >= 7
    assert "curve.png: It is in use; training goes on" in capsys.readouterr().err


def test_numpy_values_work_as_settings_and_budgets(tmp_path):
    config = {key: np.int64(value) for key, value in TINY.items()}
    config |= {"shaping": np.False_, "opponents": np.array(["random"]), "clip": np.float32(0.5)}
    assert Settings(**config) == Settings(**TINY, opponents=["random"], clip=0.5)
    asked = {"steps": np.int32(64), "seed": np.uint8(3), "config": config}
    assert train("explosiv", out=tmp_path, **asked) == train("explosiv", resume=tmp_path, **asked)
