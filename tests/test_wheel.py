"""The wheel holds all that the games need, and plays outside the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import mobzoo

ROOT = Path(__file__).parents[1]
SOURCE_ROOTS = ("envs", "agents", "training", "app")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True)
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def site(wheel):
    folder = wheel.parent / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", folder]
    subprocess.run([*pip, wheel], check=True)
    return folder


def test_the_wheel_holds_every_source_and_data_file_and_the_licence(wheel):
    sources = {
        path.relative_to(ROOT / root).as_posix()
        for root in SOURCE_ROOTS
        for path in (ROOT / root).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        packed = archive.namelist()
    assert {name for name in packed if ".dist-info/" not in name} == sources
    assert {f"{name.partition('/')[0]}/py.typed" for name in sources} <= sources
    assert {f"mobzoo/games/{game}/components.toml" for game in mobzoo.list_games()} <= sources
    assert any(name.endswith("licenses/LICENSE") for name in packed)


def test_a_compiled_game_is_played_from_the_wheel(site, run_python):
    code = """
import mobzoo
env = mobzoo.env("explosiv")
env.reset(seed=0)
while not any(env.terminations.values()):
    env.step(env.view().legal_actions[0])
print(mobzoo.__file__, env.view().to_dict()["over"])
"""
    out, _ = run_python(code, PYTHONPATH=str(site))
    assert out == f"{site / 'mobzoo' / '__init__.py'} True"


def test_every_game_its_agents_and_the_command_come_from_the_wheel(site, run_python):
    code = f"""
import runpy, sys, mobzoo, mobzoo_agents
for game in mobzoo.list_games():
    env = mobzoo.env(game)
    env.reset(seed=0)
    for agent in ("heuristic", "pretrained"):
        env.step(mobzoo_agents.load(agent, game).act(env.view()))
sys.argv = ["mobzoo", "games"]
try:
    runpy.run_path({str(site / "bin" / "mobzoo")!r}, run_name="__main__")
finally:
    files = [module.__file__ for name, module in sys.modules.items() if name.startswith("mobzoo")]
    assert all(file.startswith({str(site)!r}) for file in files), files
"""
    out, _ = run_python(code, PYTHONPATH=str(site), NUMBA_DISABLE_JIT="1")
    assert all(game in out for game in mobzoo.list_games())
