import json
import shutil
import signal
import time
from collections import Counter
from html.parser import HTMLParser

import pandas as pd
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.files import write_whole
from mobzoo_agents.registry import resolve
from mobzoo_training import tournament
from mobzoo_training.tournaments import contest, results
from mobzoo_training.tournaments.evaluation import FaultWarning
from mobzoo_training.tournaments.fingerprints import fingerprint
from mobzoo_training.tournaments.replays import tournament_replay
from tests.agents.samples import CHECKPOINT, RUN, TOURNAMENT
from tests.training.own_agents import NAME, FirstMove

PAIR = ["heuristic", "random"]


class Stop(Exception):
    pass


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def stop_halfway(done):
    if done >= 0.5:
        raise Stop


def test_the_stored_games_add_up_to_the_ranking(tmp_path):
    report = tournament("explosiv", ["random", "heuristic", "random"], games=20, out=tmp_path)
    games = pd.read_csv(tmp_path / "games.csv")
    assert games.game.tolist() == [game for game in range(24) for _ in range(4)]
    for standing in report:
        own = games[games.agent == standing.agent]
        assert Counter(own.seat) == dict.fromkeys(range(4), standing.games // 4)
        assert own.win_share.mean() == pytest.approx(standing.win_share, abs=1e-6)
        assert own.score.mean() == pytest.approx(standing.mean_score)
    by_seat = games.groupby("seat").win_share.mean().tolist()
    assert [one.win_share for one in report.seats] == pytest.approx(by_seat, abs=1e-6)
    stored = json.loads((tmp_path / "ranking.json").read_text())
    assert mobzoo.setup(**stored["setup"]) == mobzoo.setup("explosiv")
    assert stored["versions"]["random (2)"] == "random-v0"
    assert stored["fingerprints"]["random"] != stored["fingerprints"]["heuristic"]


def test_a_stored_tournament_of_format_1_is_read_and_can_be_played_again(tmp_path):
    old = json.loads((TOURNAMENT / "ranking.json").read_text())
    request = {key: old[key] for key in ("agents", "games", "seed", "replays")}
    setup = mobzoo.setup(**old["setup"])
    new = tournament(setup, **request, out=tmp_path / "new")
    assert old.keys() <= new.to_dict().keys()
    assert old["ranking"][0].keys() <= new.to_dict()["ranking"][0].keys()
    for name in ("games.csv", "actions.csv"):
        assert (tmp_path / "new" / name).read_text() == (TOURNAMENT / name).read_text()
    assert tournament_replay(TOURNAMENT, 3) == tournament_replay(tmp_path / "new", 3)

    shutil.copytree(TOURNAMENT, tmp_path / "old")
    again = tournament(setup, **request, out=tmp_path / "old", progress=stop_halfway)
    assert [one.rating for one in again] == [one.rating for one in new]
    assert again.plan["fingerprints"] == old["fingerprints"] != new.plan["fingerprints"]
    assert contents(tmp_path / "old") == contents(TOURNAMENT) | {
        "report.html": again.html().encode()
    }


def test_a_run_that_stops_at_any_write_is_finished_by_the_same_call(tmp_path, monkeypatch):
    monkeypatch.setattr(contest, "GAMES_AT_ONCE", 4)
    request = {"game": "explosiv", "agents": PAIR, "games": 8, "replays": True}
    tournament(**request, out=tmp_path / "whole")
    left = 0

    def die_in_mid_write(file):
        nonlocal left
        left -= 1
        if left == 0:
            results.os.ftruncate(file, results.os.fstat(file).st_size - 5)
            raise Stop

    monkeypatch.setattr(results.os, "fsync", die_in_mid_write)
    # The plan, the first progress, three writes for each of two batches, the page and the ranking.
    for write in range(1, 11):
        left = write
        with pytest.raises(Stop):
            tournament(**request, out=tmp_path / str(write))
        tournament(**request, out=tmp_path / str(write))
        assert contents(tmp_path / str(write)) == contents(tmp_path / "whole")


def test_a_killed_run_is_finished_by_the_same_call(tmp_path, start_python):
    child = start_python(
        "import time, mobzoo_training\n"
        f"mobzoo_training.tournament('explosiv', {PAIR}, games=3000, out='killed', jobs=1,"
        " progress=lambda done: time.sleep(120))"
    )
    progress = tmp_path / "killed" / "progress.json"
    while child.poll() is None and not (progress.exists() and "games.csv" in progress.read_text()):
        time.sleep(0.02)
    with pytest.raises(MobZooError, match="another process is running this tournament"):
        tournament("explosiv", PAIR, games=3000, out=tmp_path / "killed")
    child.kill()
    child.communicate()
    assert child.returncode == -signal.SIGKILL
    shown = []
    tournament("explosiv", PAIR, games=3000, out=tmp_path / "killed", progress=shown.append, jobs=1)
    tournament("explosiv", PAIR[::-1], games=3000, out=tmp_path / "whole", jobs=1)
    assert contents(tmp_path / "killed") == contents(tmp_path / "whole")
    assert len(shown) == 2  # of three batches


@pytest.mark.filterwarnings("ignore::mobzoo_training.tournaments.evaluation.FaultWarning")
def test_faults_counters_and_deals_survive_a_stop(tmp_path):
    agents = [f"{NAME}:Chatty", f"{NAME}:Fussy", "heuristic", "random"]
    request = {"game": "nostra_city", "agents": agents, "games": 16, "deals": True}
    request |= {"max_cycles": 40, "jobs": 1}
    whole = tournament(**request, out=tmp_path / "whole")
    with pytest.raises(Stop):
        tournament(**request, out=tmp_path / "stopped", progress=stop_halfway)
    assert tournament(**request, out=tmp_path / "stopped") == whole
    assert contents(tmp_path / "stopped") == contents(tmp_path / "whole")
    assert all(any(getattr(one, key) for one in whole) for key in ("errors", "counters"))
    assert any(measure.value for measure in whole.measures)
    assert pd.read_csv(tmp_path / "whole" / "games.csv").errors.sum() == sum(
        one.errors for one in whole
    )
    assert len(pd.read_csv(tmp_path / "whole" / "deals.csv")) > 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed: 0 there, 1 now"),
        ({"games": 12}, "games: 8 there, 12 now"),
        ({"agents": ["random", "random"]}, "agents"),
        ({"players": 2}, "setup players: 4 there, 2 now"),
        ({"reward": "score"}, "setup reward"),
        ({"move_timeout": 5}, "move_timeout"),
        ({"replays": True}, "replays"),
    ],
)
def test_a_different_tournament_in_the_same_folder_is_refused(tmp_path, change, cause):
    request = {"game": "explosiv", "agents": PAIR, "games": 8, "out": tmp_path}
    tournament(**request)
    before = contents(tmp_path)
    with pytest.raises(MobZooError, match=f"holds a different tournament \\({cause}"):
        tournament(**request | change)
    assert contents(tmp_path) == before


def test_an_agent_whose_code_has_changed_is_refused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    source, out = tmp_path / "edited_agent.py", tmp_path / "results"
    source.write_text("def act(view):\n    return view.legal_actions[0]\n")
    tournament("explosiv", ["py:edited_agent:act", "random"], games=4, out=out)
    source.write_text(source.read_text().replace("[0]", "[-1]"))
    with pytest.raises(MobZooError, match="fingerprints py:edited_agent:act"):
        tournament("explosiv", ["py:edited_agent:act", "random"], games=4, out=out)


def test_an_object_is_never_taken_for_the_one_that_began_a_tournament(tmp_path):
    agents = [FirstMove(mobzoo.setup("explosiv")), "random"]
    tournament("explosiv", agents, games=4, out=tmp_path)
    with pytest.raises(MobZooError, match="the object FirstMove"):
        tournament("explosiv", agents, games=4, out=tmp_path)


def test_a_fingerprint_follows_contents_and_options_but_not_places(tmp_path):
    def mark(name):
        return fingerprint(resolve(str(name)))

    copy = shutil.copy(CHECKPOINT, tmp_path / "copy.safetensors")
    assert mark(RUN) == mark(copy) != mark(f"{copy}:temperature=0")
    assert mark("random") == mark("random-v0") != mark("heuristic") != mark("heuristic:style=rat")
    before = mark(copy), mark(f"{NAME}:first:weights={copy}")
    copy.write_bytes(b"other weights")
    assert not {mark(copy), mark(f"{NAME}:first:weights={copy}")} & set(before)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("games.csv", lambda data: data.replace(b"\n", b"\r\n"), "games.csv has changed"),
        ("games.csv", lambda data: data[:-1], "games.csv has changed"),
        ("progress.json", None, "progress.json: No such file"),
        ("progress.json", lambda data: b"{}"[:1], "progress.json: not valid JSON"),
        ("progress.json", lambda data: b"{}", "progress.json is damaged"),
        ("progress.json", lambda data: data.replace(b": 2,", b": 1,", 1), "doesn't fit"),
        ("tournament.json", lambda data: b"[]", "not a MobZoo tournament"),
        ("tournament.json", lambda data: data.replace(b": 1,", b": 2,", 1), "has format 2"),
    ],
)
def test_a_damaged_folder_is_refused_and_left_as_it_is(tmp_path, name, damage, cause):
    tournament("explosiv", PAIR, games=8, out=tmp_path)
    if damage is None:
        (tmp_path / name).unlink()
    else:
        (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    before = contents(tmp_path)
    with pytest.raises(MobZooError, match=cause):
        tournament("explosiv", PAIR, games=8, out=tmp_path)
    assert contents(tmp_path) == before


def test_results_are_never_written_over_and_a_refused_tournament_leaves_no_folder(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for taken in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(MobZooError, match="not an empty folder"):
            tournament("explosiv", PAIR, out=taken)
    with pytest.raises(MobZooError, match="unknown agent"):
        tournament("explosiv", ["random", "nobody"], out=tmp_path / "new")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_any_game_can_be_replayed_whether_or_not_its_moves_were_stored(tmp_path):
    agents = [*PAIR, "random"]
    for replays in (True, False):
        tournament("explosiv", agents, games=24, replays=replays, out=tmp_path / str(replays))
    seats = pd.read_csv(tmp_path / "False" / "games.csv").query("game == 13")
    replay = tournament_replay(tmp_path / "False", 13)
    assert replay == tournament_replay(tmp_path / "True", 13)
    assert (replay.env().scores, replay.names) == (seats.score.tolist(), tuple(seats.agent))
    with pytest.raises(MobZooError, match="from 0 to 23, not 24"):
        tournament_replay(tmp_path / "True", 24)
    (tmp_path / "True" / "actions.csv").write_text("game,actions,messages\n")
    with pytest.raises(MobZooError, match="is damaged"):
        tournament_replay(tmp_path / "True", 13)


def test_a_replay_has_the_messages_and_never_runs_an_agents_code(tmp_path):
    agents = [f"{NAME}:Chatty", "random"]
    for replays in (True, False):
        report = tournament(
            "explosiv", agents, games=4, replays=replays, out=tmp_path / str(replays)
        )
    assert max(one.counters.get("heard", 0) for one in report) == 4  # the second seat, each game
    replay = tournament_replay(tmp_path / "True", 2)
    speakers = [(one.seat, one.text) for one in replay.env().view("player_0").messages]
    assert sorted(speakers) == [
        (seat, 'Hello, "all"') for seat, name in enumerate(replay.names) if name == agents[0]
    ]
    with pytest.raises(MobZooError, match=r"can't be asked to play the game again.*--replays"):
        tournament_replay(tmp_path / "False", 2)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = Counter(), set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= dict(attributes).keys()

    def handle_data(self, text):
        self.texts.append(text)


def test_the_page_stands_alone_and_names_stay_text_in_it_and_in_the_table(tmp_path):
    name = f"{NAME}:faulty:how='\"><script src=x>{{{{7*7}}}}</script>,\n&amp;'"
    agents = [name, f"{NAME}:faulty:how=raise", "heuristic"]
    with pytest.warns(FaultWarning):
        report = tournament("explosiv", agents, games=48, out=tmp_path)
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert name in page.texts
    assert any("<b>oops</b>" in text for text in page.texts)
    assert not {"script", "b", "link", "img"} & page.tags.keys()
    assert not {"src", "href"} & page.attributes
    assert page.tags["circle"] == 3 + 4  # an interval for each agent and each seat
    assert {f"{report[0].rating:.0f}", "Head to head", "Seats", "Faults"} <= set(page.texts)
    assert set(pd.read_csv(tmp_path / "games.csv").agent) == set(agents)


def test_a_name_is_never_a_formula_and_never_another_agents():
    assert contest.name_of("=SUM(1)") == "./=SUM(1)"
    assert contest._distinct(["a", "a", "a (2)"]) == ("a", "a (3)", "a (2)")


def test_what_a_killed_write_left_behind_is_cleared_and_nothing_else(tmp_path, monkeypatch):
    tournament("explosiv", PAIR, games=8, out=tmp_path)
    (tmp_path / ".mine.partial").write_text("kept")
    before = contents(tmp_path)
    with monkeypatch.context() as killed:
        for step in ("replace", "unlink"):
            killed.setattr(type(tmp_path), step, lambda *_, **__: None)
        write_whole(tmp_path / "progress.json", b"{")
    assert len(contents(tmp_path)) == len(before) + 1
    tournament("explosiv", PAIR, games=8, out=tmp_path)
    assert contents(tmp_path) == before
