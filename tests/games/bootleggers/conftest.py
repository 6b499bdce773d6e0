from functools import partial

import pytest

from tests.games.bootleggers.table import Table


@pytest.fixture(params=[0, 1], ids=["v0", "v1"])
def version(request):
    """The printed rules are the same in both. A module about one version overrides this."""
    return request.param


@pytest.fixture
def new_table(monkeypatch, version):
    return partial(Table, monkeypatch, version=version)


@pytest.fixture
def table(new_table):
    return new_table()
