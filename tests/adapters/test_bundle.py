"""What goes to a cluster's workers, checked without Ray. tests/slow/test_ray.py runs a cluster."""

import pickle
import sys

import pytest

import mobzoo
from examples import bribes
from mobzoo import MobZooError
from mobzoo_agents.registry import resolve
from mobzoo_training.cluster import bundle, connection
from mobzoo_training.cluster.bundle import Bundle, Unpacked
from mobzoo_training.tournaments.fingerprints import fingerprint

EXPLOSIV = mobzoo.get_game("explosiv")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    folder = tmp_path / "desk"
    (folder / "gang").mkdir(parents=True)
    (folder / "gang" / "__init__.py").write_text("")
    (folder / "gang" / "boss.py").write_text("import lookout\ndef act(view, notes='', say=''): ...")
    (folder / "gang" / "data.txt").write_text("loot")
    (folder / "lookout.py").write_text("")
    (folder / "diary.py").write_text("")
    (folder / "my notes, v2.txt").write_text("x" * 100)
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield folder
    for name in ("gang", "gang.boss", "lookout"):
        sys.modules.pop(name, None)


def test_an_agent_arrives_with_its_package_its_neighbours_and_its_files(desk):
    name = """py:gang.boss:act:notes="my notes, v2.txt",say='"hi", all'"""
    expected, packed = fingerprint(resolve(name)), Bundle(EXPLOSIV)
    sent = packed.pack(name)
    desk.rename(desk.with_name("gone"))
    here = Unpacked(pickle.loads(pickle.dumps(packed)))
    named = resolve(here.name(sent))
    assert named.path.is_relative_to(here.folder)
    assert named.options["say"] == '"hi", all'
    assert fingerprint(named) == expected
    code = {path.name for path in (here.folder / "code").rglob("*.*") if path.suffix != ".pyc"}
    assert code == {"__init__.py", "boss.py", "data.txt", "lookout.py"}


def test_installed_agents_need_no_files():
    packed = Bundle(EXPLOSIV)
    names = ["heuristic", "search:sims=5", "py:numpy:argmax", "py:mobzoo_agents.random:RandomAgent"]
    assert [packed.pack(name) for name in names] == names
    assert len(pickle.dumps(packed)) < 500


def test_too_large_a_bundle_is_refused(desk, monkeypatch):
    monkeypatch.setattr(bundle, "MOST_BYTES", 99)
    with pytest.raises(MobZooError, match=r"v2\.txt, the files to send"):
        Bundle(EXPLOSIV).pack('py:gang.boss:act:notes="my notes, v2.txt"')


def test_a_game_of_ones_own_is_registered_on_arrival(with_bribes, tmp_path, run_python):
    sent = Bundle(bribes.GAME), pickle.dumps(mobzoo.setup("bribes", 3))
    (tmp_path / "sent").write_bytes(pickle.dumps(sent))
    code = (
        "import pickle; from mobzoo_training.cluster.bundle import Unpacked;"
        "packed, setup = pickle.load(open('sent', 'rb')); here = Unpacked(packed);"
        "game = pickle.loads(setup).game;"
        "print(game.id, game.default_components.is_relative_to(here.folder))"
    )
    assert run_python(code, PYTHONPATH="")[0] == "bribes-v0 True"


def test_a_node_with_another_version_is_refused(monkeypatch):
    packed = Bundle(EXPLOSIV)
    monkeypatch.setattr(bundle, "version", lambda name: "0.0.1")
    with pytest.raises(MobZooError, match=r"has MobZoo 0\.0\.1"):
        Unpacked(packed)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        *((wrong, "HOST:PORT") for wrong in ("", "local", "head", "head:99999", "ray://head:1")),
        ("auto", r"mobzoo\[ray\]"),
    ],
)
def test_a_wrong_address_or_a_missing_extra_is_named(address, cause, monkeypatch):
    monkeypatch.setattr(connection, "find_spec", lambda name: None)  # so Ray is never reached
    with pytest.raises(MobZooError, match=cause), connection.connected(address):
        pass
