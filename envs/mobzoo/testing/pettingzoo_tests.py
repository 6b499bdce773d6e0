"""PettingZoo's own tests. They are imported on use, because they load much of PettingZoo."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from functools import partial
from types import ModuleType

from pettingzoo.utils.conversions import turn_based_aec_to_parallel

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.setup import Setup
from mobzoo.testing.positions import varied


@contextlib.contextmanager
def _quiet_tests() -> Iterator[ModuleType]:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        # Its advice against a dictionary of observation and mask, which its own card games use.
        warnings.filterwarnings("ignore", "Observation space for each agent probably")
        warnings.filterwarnings("ignore", "Observation is not a NumPy array")
        import pettingzoo.test

        yield pettingzoo.test


def _seeded(setup: Setup, render_mode: str | None = None) -> MobZooEnv:
    env = MobZooEnv(setup, render_mode)
    env.reset(seed=0)
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    return env


def pettingzoo_api(setup: Setup) -> None:
    with _quiet_tests() as tests:
        tests.api_test(_seeded(setup), num_cycles=100)


def pettingzoo_seed(setup: Setup) -> None:
    with _quiet_tests() as tests:
        tests.seed_test(partial(MobZooEnv, setup), num_cycles=50)


def pettingzoo_render(setup: Setup) -> None:
    with _quiet_tests() as tests:
        tests.render_test(partial(_seeded, setup))


def pettingzoo_state(setup: Setup) -> None:
    setup = varied(setup, on_illegal="random")  # this test ignores masks
    with _quiet_tests() as tests:
        tests.state_test(_seeded(setup), turn_based_aec_to_parallel(_seeded(setup)))
