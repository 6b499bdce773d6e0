"""Processes that hang, crash or are killed in the middle of a tournament."""

import os
import signal
import time
from pathlib import Path

import pytest

from mobzoo_training import tournament
from tests.training.own_agents import NAME
from tests.training.test_faults import faults_of
from tests.training.test_results import contents

AGENTS = [f"{NAME}:Sociable", "heuristic"]
COMMAND = f"tournament explosiv {' '.join(AGENTS)} --games 400 --jobs 2 --out stopped"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@pytest.fixture
def start(tmp_path, start_python):
    """Runs a command until its agent has been asked to move in so many processes."""
    children, noted = [], tmp_path / "processes"
    noted.mkdir()

    def run(command, processes):
        code = (
            "import signal, sys; from mobzoo_app.cli import main\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            f"sys.exit(main({command.split()}))"
        )
        children.append(child := start_python(code, MEETING_PLACE=str(noted)))
        wait_until(lambda: len(os.listdir(noted)) >= processes)
        (helper,) = {int(name) for name in os.listdir(noted)} - {child.pid}
        return child, helper

    yield run
    for child in children:
        child.kill()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    tournament("explosiv", AGENTS, games=400, jobs=1, out=folder)
    return contents(folder)


def test_an_agent_that_cannot_be_interrupted_is_killed_and_started_anew():
    counts, cause = faults_of(f"{NAME}:faulty:how=stuck", move_timeout=1)
    assert counts == (0, 0, 1)
    assert "started anew" in cause


def test_under_a_timeout_even_a_crash_is_only_a_fault():
    counts, cause = faults_of(f"{NAME}:faulty:how=crash", move_timeout=60)
    assert (counts, cause) == ((1, 0, 0), "game 1: its process died with status 7")


def test_a_stuck_agent_does_not_outlive_a_killed_tournament(start):
    line = f"eval explosiv {NAME}:faulty:how=stuck --against random --games 4 --move-timeout 1"
    child, agent = start(line, 1)
    child.kill()
    wait_until(lambda: has_ended(agent))


@pytest.mark.parametrize(
    ("whom", "how", "status", "said"),
    [
        ("parent", signal.SIGKILL, -signal.SIGKILL, ""),
        ("parent", signal.SIGINT, 130, "The same command goes on"),
        ("worker", signal.SIGKILL, 1, "died with status -9"),
    ],
)
def test_a_run_with_workers_is_stopped_cleanly_and_finished_later(
    start, tmp_path, undisturbed, whom, how, status, said
):
    child, worker = start(COMMAND, 2)
    wait_until((tmp_path / "stopped" / "games.csv").exists)
    os.kill(child.pid if whom == "parent" else worker, how)
    _, errors = child.communicate()
    assert (child.returncode, said in errors, "Traceback" in errors) == (status, True, False), (
        errors
    )
    wait_until(lambda: has_ended(worker))
    tournament("explosiv", AGENTS, games=400, jobs=1, out=tmp_path / "stopped")
    assert contents(tmp_path / "stopped") == undisturbed
