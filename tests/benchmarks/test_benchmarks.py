"""The benchmarks count what they say, and their commands run. No figure is judged."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import typer

import mobzoo
from benchmarks import page, release, run, soak
from mobzoo_app import workloads
from mobzoo_app.cli import main


def test_bench_reports_every_loop(capsys):
    assert main(["bench", "explosiv", "--players", "3", "--seconds", "0.01", "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)
    assert (result["game"], result["players"]) == ("explosiv-v0", 3)
    assert set(result["speeds"]) == {"batch", "batch_reused", "aec", "playouts", "heuristics"}
    batch, length = result["speeds"]["batch"], result["decisions_per_game"]["random"]
    assert 85 < length <= 4 * 3 * 8
    assert batch["games_per_s"] == pytest.approx(batch["decisions_per_s"] / length)


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["chess"], "explosiv"), (["--seconds", "0"], "--seconds"), (["--seconds", "nan"], "nan")],
)
def test_bench_refuses_bad_input(capsys, words, cause):
    assert main(["bench", *words]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.lengthy
def test_after_compile_nothing_is_left_to_compile(tmp_path):
    def stderr_of(*words):
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, *words]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stderr

    assert b"compiling" in stderr_of("-m", "mobzoo_app", "bench", "explosiv", "--compile")
    play = """
import mobzoo, mobzoo_agents
env = mobzoo.env("explosiv", players=2, decks=2)
env.reset()
env.step(mobzoo_agents.load("heuristic", env.setup).act(env.view()))
env.view().sample().state()
"""
    assert b"compiling" not in stderr_of("-c", play)


@pytest.mark.parametrize(("max_cycles", "fewest", "most"), [(None, 90, 95), (5, 20, 20)])
def test_playouts_count_the_decisions_of_whole_games(max_cycles, fewest, most):
    work = workloads.playouts(mobzoo.setup("explosiv", max_cycles=max_cycles), seed=0)
    assert fewest <= work() / workloads.PLAYOUTS_A_CALL <= most


def test_the_aec_loop_counts_no_step_of_a_finished_agent():
    env = mobzoo.env("explosiv")
    assert workloads.aec_loop(env, seed=0)() == env._state.decisions


def test_the_census_counts_actions_named_pass(monkeypatch):
    setup = mobzoo.setup("explosiv")
    assert workloads.census(setup, "random", seed=0).pass_share == 0
    play, discard = setup.game.actions.kinds
    monkeypatch.setattr(setup.game.actions, "kinds", [replace(play, name="pass"), discard])
    assert 0.99 < workloads.census(setup, "random", seed=0).pass_share <= 1


def test_a_soak_fails_when_a_kind_of_action_is_never_chosen(capsys):
    with pytest.raises(typer.Exit):
        soak.run("explosiv", games=1)
    assert "never chosen: discard" in capsys.readouterr().out


@pytest.mark.parametrize("part", run.Part)
def test_a_part_replaces_its_own_section_of_the_page(tmp_path, part):
    copy = tmp_path / "page.md"
    copy.write_bytes(page.PAGE.read_bytes())
    page.write_section(copy, part, "stale figures")
    stale = copy.read_text(encoding="utf-8")
    page.write_section(copy, part, "new figures")
    assert (
        copy.read_text(encoding="utf-8") == stale.replace("stale figures", "new figures") != stale
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks pin themselves to a core")
def test_a_run_elsewhere_leaves_the_page_alone(tmp_path):
    before = page.PAGE.read_bytes()
    run.run([run.Part.size], ["explosiv"], rounds=1, seconds=0.01, out=tmp_path)
    assert "--part size --rounds 1" in (tmp_path / page.PAGE.name).read_text(encoding="utf-8")
    assert page.PAGE.read_bytes() == before


@pytest.mark.lengthy
@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks pin themselves to a core")
def test_both_kinds_of_batch_are_timed_against_another_python(tmp_path):
    timing = {"rounds": 1, "seconds": 0.01, "alone": True, "out": tmp_path}
    release.run(Path(sys.executable), ["nostra_city-v0"], **timing)
    written = (tmp_path / page.PAGE.name).read_text(encoding="utf-8")
    assert "| nostra_city-v0 | compact | 1,566 |" in written
    assert "| nostra_city-v1 | compact |" not in written
    with pytest.raises(typer.BadParameter, match="can't play explosiv-v0"):
        release.run(Path("/bin/false"), ["explosiv-v0"], **timing)
