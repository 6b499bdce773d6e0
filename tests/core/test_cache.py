"""The compile cache is used, and is never stale, swapped or fatal."""

from types import ModuleType
from typing import Annotated

import numpy as np
import pytest
from numba.core import caching

from mobzoo.core.compiler import Code, kernel, rule
from mobzoo.core.fingerprint import fingerprint
from mobzoo.core.records import I8, Array, Record

HELPERS = """
from mobzoo.core.compiler import rule
RATE = {rate}
@rule
def graft(amount):
    return amount * RATE {sign} 1
"""
RULES = """
import helpers
from mobzoo.core.compiler import kernel, rule
def pay(amount):
    return bribe(amount)
pay = kernel(pay, "the till")
@rule
def bribe(amount):  # below the kernel, and through a module
    return helpers.graft(amount)
"""
NOTICE = "mobzoo: compiling the till (first use; it is cached)\n"


@pytest.fixture
def pay(tmp_path, run_python):
    """Calls a kernel in a new process, with a helper in another file as given."""
    (tmp_path / "rules.py").write_text(RULES)

    def call(rate=2, sign="+"):
        (tmp_path / "helpers.py").write_text(HELPERS.format(rate=rate, sign=sign))
        settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        return run_python("import rules; print(rules.pay(10))", **settings)

    return call


def test_editing_a_helper_or_a_constant_under_a_warm_cache_changes_behaviour(pay):
    assert pay() == ("21", NOTICE)
    assert pay() == ("21", "")
    assert pay(sign="-") == ("19", NOTICE)
    assert pay(rate=3) == ("31", NOTICE)


def test_a_damaged_cache_file_is_compiled_again_and_mended(pay, tmp_path):
    pay()
    for suffix, damage in (("nbc", lambda data: data[:100]), ("nbi", lambda _: b"cno\nsuch\n.")):
        (path,) = tmp_path.glob(f"cache/*/rules.*.{suffix}")
        path.write_bytes(damage(path.read_bytes()))
        assert pay() == ("21", NOTICE)
    assert pay() == ("21", "")


def test_a_full_disk_costs_only_the_cache(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", full)
    assert kernel(lambda amount: amount + 1)(1) == 2


def test_a_kernel_with_nowhere_to_be_cached_runs_and_says_so(monkeypatch, capsys):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert kernel(lambda amount: amount + 2, "a homeless game")(1) == 3
    assert "set NUMBA_CACHE_DIR" in capsys.readouterr().err


DEAL = """
import dataclasses, mobzoo
from examples import bribes
from mobzoo.core.compiler import rule
def game(number):
    @rule
    def reset(state):
        bribes.reset(state)
        state.favour = number
    return dataclasses.replace(bribes.GAME, name=f"game{{number}}", reset=reset)
for number in {numbers}:
    mobzoo.register(game(number))
    env = mobzoo.env(f"game{{number}}")
    env.reset()
    print(env.view().to_dict()["favour"], end=" ")
"""


def test_two_games_compiled_at_once_keep_their_own_code(start_python, run_python, tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    racers = {number: start_python(DEAL.format(numbers=[number]), **cache) for number in (11, 22)}
    for number, racer in racers.items():
        notice = f"mobzoo: compiling game{number}-v0 (first use; it is cached)\n"
        assert racer.communicate() == (f"{number} ", notice)  # one line for several kernels
    # A swap needs a shared file, so this holds whoever wins the race.
    assert len(list(tmp_path.glob("cache/*/kernels.play_*.nbi"))) == 2
    assert run_python(DEAL.format(numbers=[22, 11]), **cache) == ("22 11", "")


def enclosing(value):
    return lambda: value


def module_with(value):
    module = ModuleType("tables")
    module.RATE = value
    return lambda: module.RATE


def record_of(length):
    class Hand(Record):
        cards: Annotated[Array, I8, length]

    return Hand


REACHED = {
    "number": enclosing,
    "tuple": lambda n: enclosing((1, (2, n))),
    "long array": lambda n: enclosing(np.where(np.arange(5000) == 2500, n, 0)),
    "enum": lambda n: enclosing(Code("Phase", {"BID": n})),
    "enum member": lambda n: enclosing(Code("Phase", {"BID": n}).BID),
    "record": lambda n: enclosing(record_of(n)),
    "module": module_with,
    "rule": lambda n: enclosing(rule(enclosing(n))),
    "default": lambda n: lambda rate=n: rate,
    "keyword default": lambda n: lambda *, rate=n: rate,
}


@pytest.mark.parametrize("reaching", REACHED.values(), ids=REACHED)
def test_the_fingerprint_follows_all_that_a_kernel_reaches(reaching):
    assert fingerprint(reaching(1)) == fingerprint(reaching(1)) != fingerprint(reaching(2))
