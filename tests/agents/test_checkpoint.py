import shutil

import numpy as np
import pytest
import safetensors.numpy

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import checkpoint, load
from tests.agents.samples import CHECKPOINT, RUN

GREEDY = [22, 38, 14, 14, 30, 30, 14, 22, 14, 14, 38, 30]


def moves(agent):
    batch = mobzoo.batch("explosiv", 12, seed=0)
    batch.reset()
    for _ in range(6):
        batch.step(np.argmax(batch.views().action_mask, axis=1))
    return load(agent, "explosiv", seed=0).act_batch(batch.views()).tolist()


def altered(path, arrays=None, **changes):
    header, weights = checkpoint.read(CHECKPOINT, mobzoo.setup("explosiv"))
    path.write_bytes(checkpoint.encode(header.model_copy(update=changes), weights | (arrays or {})))
    return path


def test_a_checkpoint_of_format_1_plays_as_it_did():
    assert moves(f"{CHECKPOINT}:temperature=0") == GREEDY
    assert moves(RUN) == moves(CHECKPOINT) != GREEDY


def test_the_temperature_is_the_stored_one_unless_another_is_asked_for(tmp_path):
    cold = altered(tmp_path / "cold.safetensors", temperature=0)
    assert moves(cold) == GREEDY != moves(f"{cold}:temperature=1")


def test_a_path_may_hold_colons_and_be_followed_by_options(tmp_path):
    run = shutil.copytree(RUN, tmp_path / "at 12:30")
    assert moves(str(run)) == moves(RUN)
    assert moves(f"{run}:temperature=0") == GREEDY


@pytest.mark.parametrize("kept", [0, 5, 200, -1])
def test_a_cut_off_checkpoint_is_refused(tmp_path, kept):
    path = tmp_path / "cut.safetensors"
    path.write_bytes(CHECKPOINT.read_bytes()[:kept])
    with pytest.raises(MobZooError, match="is cut off"):
        load(path, "explosiv")


@pytest.mark.usefixtures("with_bribes")
@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"game": "bribes"}, "trained for explosiv-v0, not bribes-v0"),
        ({"game": "explosiv", "players": 3}, "trained for 4 players, not 3"),
        ({"game": "explosiv", "components": {"explosives": [4] * 16}}, r"components \(explosives"),
    ],
)
def test_a_checkpoint_is_refused_at_another_table(table, message):
    with pytest.raises(MobZooError, match=message):
        load(RUN, **table)


def test_other_options_are_let_through_and_other_players_are_not():
    agent = load(RUN, "explosiv", decks=2, reward="score")
    env = mobzoo.env("explosiv", players=3)
    env.reset(seed=0)
    with pytest.raises(MobZooError, match="trained for 4 players, not 3"):
        agent.act(env.view())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 3}, "has format 3, and this version of MobZoo reads formats 1 to 2"),
        ({"format": 2}, "its network is not one of format 2"),
        ({"format": 2, "network": "a b"}, "expected MODULE:CLASS"),
        ({"format": 2, "memory": 4}, "don't fit"),
        ({"layout": "0"}, "another layout"),
        ({"width": 3}, "don't fit"),
        ({"width": 10**9}, "width: .* 4096"),
        ({"arrays": {"heads.bias": np.float32([np.nan])}}, "not numbers"),
    ],
)
def test_a_checkpoint_that_does_not_add_up_is_refused(tmp_path, changes, message):
    with pytest.raises(MobZooError, match=message):
        load(altered(tmp_path / "odd.safetensors", **changes), "explosiv")


def test_other_files_and_folders_are_refused(tmp_path):
    with pytest.raises(MobZooError, match="not a training run"):
        load(tmp_path, "explosiv")
    safetensors.numpy.save_file({"weight": np.zeros(3)}, tmp_path / "other")
    with pytest.raises(MobZooError, match="not a MobZoo checkpoint"):
        load(tmp_path / "other", "explosiv")
