"""A user runs the suite on a game of their own."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mobzoo
from examples import bribes
from mobzoo.testing import CHECKS, SUBPROCESS_CHECKS, check_game, soak
from tests.testing import faulty_games

pytestmark = pytest.mark.usefixtures("with_bribes")


def test_the_example_passes_every_check():
    check_game("bribes", rounds=3, reward="score")


def test_a_game_without_secrets_passes(register_game):
    register_game(faulty_games.OPEN_HANDS)
    for check in CHECKS.values():
        check(mobzoo.setup("faulty", 2))


def test_a_truncated_game_need_not_keep_the_invariants_of_a_finished_one(register_game):
    register_game(faulty_games.STRICT_ENDING)
    assert soak(mobzoo.setup("faulty", 3, max_cycles=2), 4).decisions.tolist() == [6] * 4


def test_a_fault_names_its_check_and_player_count(register_game):
    register_game(faulty_games.ONE_NAME)
    with pytest.raises(AssertionError) as caught:
        check_game("faulty")
    assert caught.value.__notes__ == ["in views_are_readable, on faulty-v0 for 2 players"]


@pytest.mark.parametrize(("guard", "status"), [('__name__ == "__main__"', 0), ("True", 1)])
def test_a_game_in_a_script_is_checked_if_the_script_guards_the_call(guard, status, tmp_path):
    source, script = Path(bribes.__file__), tmp_path / "mine.py"
    shutil.copy(source.with_suffix(".toml"), script.with_suffix(".toml"))
    script.write_text(f"""{source.read_text()}
import mobzoo.testing
mobzoo.register(GAME)
if {guard}:
    mobzoo.testing.SUBPROCESS_CHECKS["interpreted_equals_compiled"](mobzoo.setup("bribes"))
""")
    run = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert run.returncode == status, run.stderr
    assert ("importing the game runs the checks" in run.stderr) == bool(status)


def test_a_game_that_no_module_holds_is_refused_clearly(register_game):
    register_game(replace(bribes.GAME, name="local"))
    with pytest.raises(mobzoo.MobZooError, match="must be a global of a module"):
        SUBPROCESS_CHECKS["indices_stay_in_bounds"](mobzoo.setup("local"))


def test_the_suite_needs_no_pytest(run_python):
    out, _ = run_python("""
import sys
sys.modules["pytest"] = None
import mobzoo.testing
mobzoo.testing.CHECKS["pettingzoo_api"](mobzoo.setup("explosiv"))
print("passed")
""")
    assert out == "passed"


def test_soak_counts_every_chosen_move_of_every_game():
    games, players, rounds = 700, 3, 4  # more than one batch, and not a whole number of them
    played = soak(mobzoo.setup("bribes", players), games, seed=1)
    bids = (rounds - 1) * players  # the last envelope is forced
    assert played.decisions.tolist() == [rounds + bids] * games
    assert played.actions[bribes.SEAL :].sum() == games * bids
    assert played.actions[[bribes.KEEP, bribes.DOUBLE]].sum() == games * rounds
    assert np.allclose(played.win_share.sum(axis=1), 1)
    assert not np.array_equal(played.win_share[:188], played.win_share[512:])


def test_soak_is_seeded():
    one, same, other = (soak(mobzoo.setup("bribes"), 20, seed).actions for seed in (1, 1, 2))
    assert one.tolist() == same.tolist() != other.tolist()
