import os
import subprocess
import sys
from pathlib import Path

import pettingzoo
import pytest

import mobzoo
from examples import bribes
from mobzoo.core import registry
from tests.testing import gifts

ROOT = Path(__file__).parents[1]


@pytest.fixture
def register_game(monkeypatch):
    """`mobzoo.register`, for one test only."""
    kept = {name: dict(versions) for name, versions in registry._games.items()}
    monkeypatch.setattr(registry, "_games", kept)
    known = set(pettingzoo.aec_registry)
    yield mobzoo.register
    for name in set(pettingzoo.aec_registry) - known:
        del pettingzoo.aec_registry[name]


@pytest.fixture
def with_bribes(register_game):
    register_game(bribes.GAME)


@pytest.fixture
def with_gifts(register_game):
    register_game(gifts.GAME)


@pytest.fixture
def start_python(tmp_path):
    """Starts code in a new interpreter in `tmp_path`, able to import `examples`."""

    def start(code, **settings):
        return subprocess.Popen(
            [sys.executable, "-c", code],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(ROOT), **settings},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


@pytest.fixture
def run_python(start_python):
    """Runs code to a clean exit, and returns its stdout and stderr."""

    def run(code, **settings):
        child = start_python(code, **settings)
        out, err = child.communicate()
        assert child.returncode == 0, err
        return out.strip(), err

    return run
