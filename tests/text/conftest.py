import anyio
import pytest

import mobzoo
from tests.text.server import KEY, Server


@pytest.fixture
def waits(monkeypatch):
    """The client's pauses before its retries, noted and skipped."""
    noted, sleep = [], anyio.sleep

    async def skipped(seconds):
        noted.append(seconds)
        await sleep(0)

    monkeypatch.setattr(anyio, "sleep", skipped)
    return noted


@pytest.fixture
def server(monkeypatch, waits):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as running:
        yield running


@pytest.fixture
def view():
    env = mobzoo.env("explosiv", players=4)
    env.reset(seed=1)
    return env.view()
