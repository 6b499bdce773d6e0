"""Each page's `mobzoo` commands run, in order and at a small size."""

import io
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import mobzoo
from mobzoo_app import cli
from mobzoo_training import tournament, train
from mobzoo_training.tournaments import benchmark
from tests.test_docs import PAGES, ROOT

SHELL = re.compile(r"^ *```sh\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
FILE = re.compile(r"^```(?:python|toml)\n(# (\w+\.(?:py|toml))\b.*?)^```", re.DOTALL | re.MULTILINE)
SMALL = {"--minutes": "0.005", "--steps": "500", "--games": "4"}
BUDGETS = {"--minutes": {"demo", "train", "exploit"}}
BUDGETS["--games"] = {"demo", "eval", "tournament", "exploit", "ablate", "probe"}
# These need a server or a cluster, which their own tests start. Here their words are checked.
NEEDS_MORE = ("serve", "--ray", "llm:")


def commands_of(page):
    text = "".join(SHELL.findall((ROOT / page).read_text("utf-8"))).replace("\\\n", " ")
    lines = (shlex.split(line, comments=True) for line in text.splitlines())
    return [words[1:] for words in lines if words[:1] == ["mobzoo"]]


def shrunk(words):
    words = [SMALL.get(before, word) for before, word in zip(["", *words], words, strict=False)]
    for flag, commands in BUDGETS.items():
        given = flag in words or (flag == "--minutes" and {"--steps", "--resume"} & set(words))
        if words[0] in commands and not given:
            words += [flag, SMALL[flag]]
    if "mobzoo-v1" in words and not {"--games", "--quick"} & set(words):
        words += ["--games", "1"]
    return words


def lay_out_what_is_named(page, named):
    """The files that a page takes its reader to have."""
    for block, name in FILE.findall((ROOT / page).read_text("utf-8")):
        Path(name).write_text(block)
    if "runs/{game}" in named:
        train("gangster", steps=100, config={"games": 8}, out="runs/gangster")
    if "mine.zip" in named:
        run = train("explosiv", algo="sb3", steps=1, out="runs/explosiv-1").run
        shutil.copy(run / "model.zip", "mine.zip")
    if "game.json" in named:
        tournament("explosiv", ["heuristic", "random"], games=20, out="results", jobs=1)
        env = mobzoo.env("explosiv")
        env.reset(seed=0)
        for _ in range(72):
            env.step(env.view().legal_actions[0])
        env.replay().save("game.json")


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)])
def test_the_commands_on_a_page_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(benchmark, "MATCHES", [m._replace(games=4) for m in benchmark.MATCHES])
    lay_out_what_is_named(page, {word for words in commands_of(page) for word in words})
    for words in commands_of(page):
        if any(word.startswith(NEEDS_MORE) for word in words):
            typer.main.get_command(cli.app).commands[words[0]].make_context(words[0], words[1:])
            continue
        monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
        redirected = words[-2:-1] == [">"]
        status = cli.main(shrunk(words[:-2] if redirected else words))
        out, err = capsys.readouterr()
        assert status == 0, (words, err)
        if redirected:
            Path(words[-1]).write_text(out, encoding="utf-8")
