import json
import re
import shlex
import shutil
import sys

import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo_app import display
from mobzoo_app.cli import main
from mobzoo_app.commands.arguments import _value, parse_options
from mobzoo_training.tournaments import benchmark
from tests.agents.samples import RUN


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        returned = main(shlex.split(line))
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return run


def test_games_lists_every_game(command):
    listed = json.loads(command("games --json").out)
    assert [game["name"] for game in listed] == mobzoo.list_games()
    assert {game["version"] for game in listed} == {0}
    assert [one["id"] for game in listed for one in game["versions"]] == mobzoo.list_versions()
    assert re.search(r"explosiv +v0 +2-4", command("games").out)


def test_no_command_prints_the_help(command):
    assert "tournament" in command("").out


def test_a_printed_component_file_can_be_edited_and_played(command, tmp_path):
    (tmp_path / "2024").write_text(command("components explosiv").out.replace("[1, 1,", "[8, 8,"))
    command("tournament explosiv random random --games 4 --option components=2024 --out results")
    stored = json.loads((tmp_path / "results" / "tournament.json").read_text())
    assert stored["setup"]["components"]["explosives"].count(8) == 4


def test_eval_reports_as_text_and_as_json(command):
    line = "eval explosiv heuristic --against random --games 50 --players 3 --seed 2"
    result = json.loads(command(f"{line} --json").out)
    low, high = result["ci95"]
    assert 1 / 3 < low < result["win_share"] <= high
    assert result["games"] == 51
    assert f"{result['win_share']:.1%} (95% interval {low:.1%} to {high:.1%})" in command(line).out


def test_a_tournament_reports_as_text_and_as_json_and_can_be_asked_again(command, tmp_path):
    line = "tournament explosiv heuristic random --games 80 --out results"
    text, found = command(line).out, json.loads(command(f"{line} --json").out)
    assert found == json.loads((tmp_path / "results" / "ranking.json").read_text())
    best = found["ranking"][0]
    low, high = best["rating_ci95"]
    assert 1000 < low < best["rating"] < high
    assert re.search(rf"^1 +heuristic +{best['rating']:.0f} +{low:.0f} to {high:.0f} ", text, re.M)
    assert f"*{found['head_to_head'][0]['share']:.0%}" in text
    assert re.search(r"^player_3 +[+-]\d+ ", text, re.M)


def test_an_agent_in_the_current_folder_plays_and_its_faults_are_reported(
    command, tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    (tmp_path / "noisy_agent.py").write_text(
        "print('loading')\ndef act(view):\n    print('thinking')\n    raise OSError('\\x1b[2J')\n"
    )
    line = "eval explosiv random --against py:noisy_agent:act --games 4"
    errors = json.loads(command(f"{line} --json").out)["opponent"]["errors"]
    text = command(line).out
    assert re.search(rf"py:noisy_agent:act +{errors} +0 +0", text)
    assert "OSError: \\x1b[2J (noisy_agent.py, line 4)" in text


def test_the_benchmark_fills_in_each_games_name(command, tmp_path, monkeypatch):
    monkeypatch.setattr(benchmark, "MATCHES", [benchmark.Match("explosiv-v0", "heuristic-v0", 8)])
    shutil.copytree(RUN, tmp_path / "runs" / "explosiv")
    found = json.loads(command("benchmark runs/{game} --json").out)
    assert (found["suite"], found["matches"][0]["agent"]) == ("mobzoo-v0", "runs/explosiv")
    assert f"Score: {found['score']:.1%} (95% interval" in command("benchmark runs/{game}").out


def test_a_narrow_terminal_cuts_off_no_figure(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    display.print_table(["[red]", *"abcd"], [["x" * 50, *["7777.7 to 7777.7"] * 4]], {"[red]"})
    out = capsys.readouterr().out
    assert (out.count("x"), out.count("7"), "[red]" in out) == (50, 40, True)


def test_an_agents_name_stays_text(command, tmp_path):
    name = "[bold]x[red] :smile: \x1b[2J"
    shutil.copytree(RUN, tmp_path / name)
    table = command(f"tournament explosiv '{name}' heuristic --games 20").out
    assert re.search(r"^1 +heuristic +\d", table, re.M)
    assert "[bold]x[red] :smile: \\x1b[2J" in table


@pytest.mark.parametrize(
    ("text", "value"),
    [("[0,1]", [0, 1]), ("true", True), ("2", 2), ("score", "score"), ("1\nb=2", "1\nb=2")],
)
def test_an_options_value_is_toml_or_a_plain_word(text, value):
    assert _value(text) == value
    assert parse_options("explosiv", 3, [f"decks = {text}"]) == {"players": 3, "decks": value}


def test_an_option_is_given_once():
    with pytest.raises(MobZooError, match="players is given twice"):
        parse_options("explosiv", 3, ["players=2"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dance", "No such command 'dance'"),
        ("eval explosiv random", "--against"),
        ("eval explosiv random --against random --games many", "'--games'"),
        ("eval explosiv random --against random --games 0", "number of games"),
        ("eval explosiv random --against random --players 9", "from 2 to 4"),
        ("eval explosiv random --against random --option decks", "KEY=VALUE"),
        ("eval explosiv random --against random --option decks=0", "decks"),
        ("eval explosiv random --against random --option components=no.toml", "no.toml"),
        ("eval explosiv '[/red]\n' --against random", "unknown agent '[/red]\\n'"),
        ("eval chess random --against random", "explosiv"),
        ("tournament explosiv random", "2 to 1000 agents"),
        ("tournament explosiv random random --colour", "--colour"),
        ("tournament explosiv random random --jobs 0 --out new", "jobs must be"),
        ("tournament explosiv random random --jobs 2 --ray auto --out new", "with ray"),
        ("tournament explosiv random random --move-timeout nan", "move timeout"),
        ("tournament explosiv random random --replays", "give a folder"),
        ("tournament explosiv random random --deals --out new", "no deals"),
        ("tournament explosiv random py:nowhere:act --out new", "No module named 'nowhere'"),
        ("benchmark random --only chess", "the choices are: bootleggers"),
        ("components chess", "unknown game"),
        ("train explosiv --option seed=1", "unknown explosiv option 'seed'"),
        ("train explosiv --algo dqn", "the choices are: ppo"),
        ("train explosiv --resume nowhere", "not a training run"),
        ("demo --minutes 0", "minutes"),
        ("demo --games 0", "number of games"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(command, tmp_path, line, cause):
    out, err = command(line, status=2)
    assert (out, len(err.splitlines())) == ("", 1)
    assert cause in err
    assert not any(tmp_path.iterdir())


def test_train_takes_its_settings_and_options_and_resumes_with_them(command, tmp_path):
    (tmp_path / "small.toml").write_text("games = 8\nrollout = 100\n")
    line = "train explosiv --players 2 --option reward=score --config small.toml --steps 300"
    out, err = command(f"{line} --json")
    summary = json.loads(out)
    assert (summary["run"], summary["updates"]) == ("runs/explosiv-1", 3)
    assert "100%" in err
    assert "budget is spent" in command(f"{line} --resume runs/explosiv-1").err
    assert "budget" not in command("train explosiv --resume runs/explosiv-1 --steps 500").err
    plan = json.loads((tmp_path / "runs/explosiv-1/run.json").read_text())
    assert (plan["steps"], plan["setup"]["reward"], plan["settings"]["games"]) == (500, "score", 8)


def test_the_demo_can_be_run_twice(command):
    for run in ("runs/explosiv-1", "runs/explosiv-2"):
        out = command("demo --minutes 0.001 --games 24").out
        for agent in (run, "heuristic", "random"):
            assert re.search(rf"{agent} +\d+ .* +[\d.]+% +[\d.]+% to [\d.]+%", out)
        assert out.endswith(f"The run is saved in {run}\n")


def test_commands_without_a_network_do_not_load_torch(run_python):
    out, _ = run_python(
        "import sys; from mobzoo_app.cli import main\n"
        "for line in ('games', 'components explosiv', 'train --help',"
        " 'eval explosiv heuristic --against random --games 8',"
        " 'tournament explosiv heuristic random --games 8'):\n"
        "    assert main(line.split()) == 0\n"
        "print('torch' in sys.modules)"
    )
    assert out.endswith("False")
