import pytest

from tests.games.nostra_city import table


@pytest.fixture(params=["nostra_city-v0", "nostra_city-v1"])
def each_version(request, monkeypatch):
    """Lays a test's positions out in each version of the game, with v0's cards in both."""
    monkeypatch.setattr(table, "GAME", request.param)
    return request.param


@pytest.fixture
def v1(monkeypatch):
    monkeypatch.setattr(table, "GAME", "nostra_city-v1")
