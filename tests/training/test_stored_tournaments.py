"""A tournament's folder, among users' edits, newer versions and failing disks."""

import csv
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

import mobzoo_agents
from mobzoo import MobZooError
from mobzoo.core import files
from mobzoo_agents import registry
from mobzoo_training import tournament, tournament_replay
from mobzoo_training.tournaments import contest, results
from tests.fuzz import damaged
from tests.training.own_agents import NAME, FirstMove
from tests.training.test_results import PAIR, Stop, contents, stop_halfway

ROW = b"8,2,1,0,0,by hand,9,1.0,0,0,0,0\n"
UNFINISHED = Path(__file__).parents[1] / "samples" / "unfinished-format-1"


@pytest.fixture(autouse=True)
def small_batches(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(contest, "GAMES_AT_ONCE", 4)


def play(out="out", agents=PAIR, **more):
    return tournament("explosiv", agents, **{"games": 8, "jobs": 1, "out": out, **more})


def begin(**more):
    with pytest.raises(Stop):
        play(progress=stop_halfway, **more)


def edit(path, change):
    data = json.loads(Path(path).read_bytes())
    change(data)
    Path(path).write_text(json.dumps(data), "utf-8")


def append(path, data):
    Path(path).write_bytes(Path(path).read_bytes() + data)


def test_what_is_added_to_a_finished_tournament_stays_and_is_not_counted(capsys):
    report = play()
    for name in ("games.csv", "report.html"):
        append(f"out/{name}", ROW)
    before = contents(Path("out"))
    assert play() == report
    assert contents(Path("out")) == before
    told = capsys.readouterr().err
    assert ("games.csv is left there" in told, "report.html differs" in told) == (True, True)


def test_rows_added_to_an_unfinished_tournament_are_set_aside(capsys):
    play("whole")
    begin()
    append("out/games.csv", ROW)
    play()
    (aside,) = Path("out").glob("games-set-aside-*.csv")
    assert str(aside) in capsys.readouterr().err
    assert contents(Path("out")) == contents(Path("whole")) | {aside.name: ROW}


def test_a_finished_tournament_is_reported_from_a_folder_that_takes_no_write(monkeypatch):
    def read_only(*_, **__):
        raise OSError(30, "Read-only file system")

    report = play("finished")
    begin()
    Path("finished/report.html").unlink()
    monkeypatch.setattr(files.FileLock, "acquire", read_only)
    monkeypatch.setattr(os, "fsync", read_only)
    assert play("finished") == report
    with pytest.raises(MobZooError, match="can't write to out: Read-only"):
        play()


def test_a_passing_refusal_of_a_file_costs_nothing(monkeypatch):
    play("whole", replays=True)
    begin(replays=True)
    refused, usual = set(), Path.open

    def scanned(path, mode="r", *more, **named):
        if path.suffix == ".csv" and (path, mode) not in refused:
            refused.add((path, mode))
            raise PermissionError(13, "The file is in use")
        return usual(path, mode, *more, **named)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", scanned)
        play(replays=True)
    assert len(refused) == 4
    assert contents(Path("out")) == contents(Path("whole"))


def test_a_bare_name_keeps_the_version_that_it_began_with(monkeypatch):
    monkeypatch.setattr(registry, "_agents", {**registry._agents})
    mobzoo_agents.register("mine", FirstMove)
    agents = ["mine", "random"]
    whole = play("whole", agents)
    begin(agents=agents)
    mobzoo_agents.register("mine-v1", lambda *_: pytest.fail("the newer version was loaded"))
    assert play(agents=agents) == whole


def test_neither_mobzoos_version_nor_a_missing_option_makes_another_tournament():
    whole = play("whole")
    begin()
    edit("out/tournament.json", lambda plan: (plan.update(mobzoo="0"), plan["setup"].pop("decks")))
    with pytest.raises(MobZooError, match="setup decks: 1 there, 2 now"):
        play(decks=2)
    assert play().ranking == whole.ranking


def test_a_released_tournaments_game_is_played_again_by_the_v0_agents():
    folder = shutil.copytree(UNFINISHED / "bootleggers", "old")
    seats = pd.read_csv("old/games.csv").query("game == 5")
    assert tournament_replay(folder, 5).env().scores == seats.score.tolist()


def test_any_name_reads_back_whole_in_a_folder_named_in_latin_1():
    out = Path(os.fsdecode("café".encode("latin-1")))
    out.mkdir()
    (out / ".DS_Store").write_bytes(b"icons")
    agents = [f"{NAME}:lucky:remark='{odd}'" for odd in ("a\rb", '\r\n",\u2028\x85é\x1a')]
    request = {"games": 6, "players": 3, "max_cycles": 30, "deals": True, "replays": True}
    for out_of_time in (stop_halfway, None):
        with suppress(Stop):
            tournament("nostra_city", agents, **request, out=out, jobs=1, progress=out_of_time)
    assert set(tournament_replay(out, 4).names) == set(agents)
    assert set(pd.read_csv(out / "games.csv").agent) == set(agents)
    assert set(pd.read_csv(out / "deals.csv").giver_agent) == set(agents)
    with (out / "games.csv").open(newline="", encoding="utf-8") as file:
        assert {row["agent"] for row in csv.DictReader(file)} == set(agents)


def test_a_name_too_long_to_read_back_is_refused():
    with pytest.raises(MobZooError, match="name can't be stored"):
        play(agents=[f"{NAME}:lucky:remark={'x' * 140_000}", "random"])


def test_a_count_of_tables_that_the_rows_contradict_is_refused():
    play(games=16)
    edit("out/progress.json", lambda progress: progress.update(tables=2))
    before = contents(Path("out"))
    with pytest.raises(MobZooError, match="doesn't fit"):
        play(games=16)
    assert contents(Path("out")) == before


def test_a_replay_is_never_taken_from_a_changed_file():
    play(agents=[f"{NAME}:Chatty", "random"], replays=True)
    moves = Path("out/actions.csv")
    moves.write_bytes(moves.read_bytes().replace(b"Hello", b"Hullo"))
    with pytest.raises(MobZooError, match=r"actions\.csv has changed"):
        tournament_replay("out", 0)


@pytest.mark.parametrize("name", ["tournament.json", "progress.json"])
def test_a_damaged_file_gives_the_true_figures_or_one_line(name):
    scores, replay = [one.mean_score for one in play()], tournament_replay("out", 1)
    readers = (lambda: [one.mean_score for one in play()], lambda: tournament_replay("out", 1))
    path, refusals = Path("out", name), []
    for data in damaged(path.read_bytes(), 60):
        path.write_bytes(data)
        for read, true in zip(readers, (scores, replay.actions), strict=True):
            try:
                found = read()
                assert getattr(found, "actions", found) == true
            except MobZooError as error:
                refusals.append(str(error))
    assert len(refusals) > 60
    assert not any("\n" in refusal for refusal in refusals)
    os.truncate(path, results.stored.LARGEST_JSON + 1)
    with pytest.raises(MobZooError, match="over the limit of 64 MB"):
        play()
