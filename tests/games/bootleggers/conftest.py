from functools import partial

import pytest

from tests.games.bootleggers.table import Table


@pytest.fixture
def new_table(monkeypatch):
    return partial(Table, monkeypatch)


@pytest.fixture
def table(new_table):
    return new_table()
