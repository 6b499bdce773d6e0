"""The compile cache is used, and is never stale, swapped or fatal."""

import enum
import functools
import math
from dataclasses import make_dataclass
from types import MappingProxyType, ModuleType, SimpleNamespace
from typing import Annotated

import numba
import numpy as np
import pytest
from numba.core import caching, compiler, config
from numba.extending import intrinsic, overload, overload_method, register_jitable

from mobzoo.core.compiler import Code, bounds_checked, kernel, rule
from mobzoo.core.fingerprint import Reach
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


@pytest.mark.lengthy
def test_editing_a_helper_or_a_constant_under_a_warm_cache_changes_behaviour(pay):
    assert pay() == ("21", NOTICE)
    assert pay() == ("21", "")
    assert pay(sign="-") == ("19", NOTICE)
    assert pay(rate=3) == ("31", NOTICE)


@pytest.mark.lengthy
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
    monkeypatch.setattr(config, "CACHE_LOCATOR_CLASSES", "", raising=False)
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


@pytest.mark.lengthy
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


def holding_itself(value):
    items = [value]
    items.append(items)
    return items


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
    "nonmember": lambda n: enclosing(Code("Phase", {"BID": 0, "RATE": enum.nonmember(n)})),
    "dict": lambda n: enclosing({"rates": {"graft": n}}),
    "read-only dict": lambda n: enclosing(MappingProxyType({"graft": n})),
    "set": lambda n: enclosing({"graft", n}),
    "range": lambda n: enclosing(range(n)),
    "class attribute": lambda n: enclosing(type("Rates", (), {"graft": n})),
    "inherited attribute": lambda n: enclosing(type("Mine", (type("Rates", (), {"x": n}),), {})),
    "record's attribute": lambda n: enclosing(type(Record)("Hand", (Record,), {"MOST": n})),
    "instance": lambda n: enclosing(SimpleNamespace(graft=n)),
    "slots": lambda n: enclosing(make_dataclass("Rates", ["graft"], slots=True)(n)),
    "property": lambda n: enclosing(type("Rates", (), {"graft": property(lambda _: n)})()),
    "bound method": lambda n: enclosing({"graft": n}.get),
    "partial": lambda n: enclosing(functools.partial(max, n)),
    "cached function": lambda n: enclosing(functools.cache(enclosing(n))),
    "list that holds itself": lambda n: enclosing(holding_itself(n)),
    "dtype": lambda n: enclosing(np.dtype(f"i{n}")),
    "Numba type": lambda n: enclosing(numba.types.UniTuple(numba.int64, n)),
    "library": lambda n: enclosing(np.floor if n == 1 else math.floor),
    "jit option": lambda n: enclosing(numba.njit(fastmath=n == 1)(enclosing(0))),
}


@pytest.mark.parametrize("reaching", REACHED.values(), ids=REACHED)
def test_the_fingerprint_follows_all_that_a_kernel_reaches(reaching):
    first, again, other = (Reach(reaching(n)).fingerprint() for n in (1, 1, 2))
    assert first == again != other


# Each of these makes a function that returns `rates.GRAFT`, as it was when it was compiled.


def by_rule(rates):
    inner = rule(lambda: rates.GRAFT)
    return rule(lambda: inner())


def by_jitable(rates):
    return register_jitable(lambda: rates.GRAFT)


def by_njit(rates):
    inner = numba.njit(lambda: rates.GRAFT)
    return numba.njit(lambda: inner())


def by_overload(rates):
    def graft():
        raise NotImplementedError

    overload(graft)(lambda: enclosing(rates.GRAFT))
    return graft


def by_method(rates):
    @overload_method(numba.types.Boolean, "graft_of_this_test")
    def graft(self):
        rate = rates.GRAFT
        return lambda self: rate

    return rule(lambda: np.bool_(True).graft_of_this_test())


def by_intrinsic(rates):
    @intrinsic
    def graft(_):
        rate = rates.GRAFT
        return numba.int64(), lambda context, *_: context.get_constant(numba.int64, rate)

    return graft


@pytest.fixture
def rates(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))

    class Rates(Code):
        GRAFT = enum.nonmember(2)

    return Rates


def paying(graft):
    """A new kernel, which knows of earlier ones only what a new process would: the disk."""
    return kernel(lambda amount: amount * graft())


def pays_from_disk(graft, amount):
    pay = paying(graft)
    paid = pay(amount)
    assert pay.stats.cache_hits
    return paid


@pytest.mark.parametrize(
    "reading", [by_rule, by_jitable, by_njit, by_overload, by_method, by_intrinsic]
)
def test_a_value_patched_for_a_while_leaves_no_stale_code_on_disk(reading, rates):
    graft = reading(rates)
    rates.GRAFT = 5
    assert paying(graft)(10) == 50
    rates.GRAFT = 2
    assert paying(graft)(10) == pays_from_disk(graft, 10) == 20
    rates.GRAFT = 5
    assert pays_from_disk(graft, 10) == 50


@pytest.mark.parametrize("reading", [by_rule, by_njit])
def test_what_a_users_own_njit_compiled_under_a_patch_stays_out_of_kernels(reading, rates):
    graft = reading(rates)
    rates.GRAFT = 5
    assert numba.njit(lambda: graft())() == 5
    rates.GRAFT = 2
    assert paying(graft)(10) == 20


def test_a_later_signature_is_stored_under_the_values_of_its_own_time(rates):
    graft = by_rule(rates)
    pay = paying(graft)
    assert pay(10) == 20
    rates.GRAFT = 5
    assert pay(0.5) == 2.5
    rates.GRAFT = 2
    assert paying(graft)(0.5) == 1


def test_a_value_that_changes_while_compiling_leaves_nothing_behind(rates, monkeypatch):
    graft, compile_extra = by_rule(rates), compiler.Compiler.compile_extra

    def meanwhile(*arguments):  # as another thread might
        rates.GRAFT = 5
        return compile_extra(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(compiler.Compiler, "compile_extra", meanwhile)
        assert paying(graft)(10) == 50
    rates.GRAFT = 2
    assert paying(graft)(10) == 20


def test_a_kernel_that_links_code_of_unknown_age_is_not_stored(rates, tmp_path):
    rates.GRAFT = 5
    times_graft = numba.vectorize(["int64(int64)"])(lambda amount: amount * rates.GRAFT)
    rates.GRAFT = 2
    assert kernel(lambda amount: times_graft(amount))(10) == 50
    assert not list(tmp_path.rglob("*.nbc"))


def test_rules_are_shared_among_kernels_while_nothing_changes(rates, monkeypatch):
    graft = by_rule(rates)
    paying(graft)(10)
    monkeypatch.setattr("mobzoo.core.compiler._RuleLibrary", None)  # no rule can be compiled
    assert kernel(lambda: graft())() == 2


def test_checked_and_unchecked_kernels_share_no_code(rates):
    third = rule(lambda cards: cards[2])
    two_of_three = np.arange(3)[:2]
    with bounds_checked(), pytest.raises(IndexError):
        kernel(lambda cards: third(cards))(two_of_three)
    assert kernel(lambda cards: third(cards))(two_of_three) == 2
