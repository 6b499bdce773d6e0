import json
import os
import re
import shutil
import socket
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import mobzoo
import mobzoo.text
import mobzoo_agents
from mobzoo import MobZooError, Replay
from mobzoo_agents.pretrained import LEVELS
from mobzoo_app.cli import main
from mobzoo_app.play import saved_games
from mobzoo_app.play.seats import can_play
from mobzoo_app.play.table import Table
from mobzoo_app.web.opponents import USUAL_AGENTS
from mobzoo_app.web.scene import scene
from mobzoo_app.web.server import create_app
from mobzoo_app.web.tables import Tables
from tests.agents.samples import CHECKPOINT
from tests.training.own_agents import NAME

SEED = 918_273_645_546
ADDRESS = "http://127.0.0.1:8920"


class Page(TestClient):
    """Makes the page's requests, to a server in this process."""

    def __init__(self, folder, agents=("heuristic", "random"), seed=SEED, adviser="heuristic"):
        self.tables = Tables(folder, agents, adviser, seed)
        super().__init__(create_app(self.tables), base_url=ADDRESS)

    def stop(self):
        with self.tables.opened():
            pass

    def ask(self, path, body=None, status=200):
        answer = self.get(f"/api{path}") if body is None else self.post(f"/api{path}", json=body)
        assert answer.status_code == status, answer.text
        return answer.json()

    def new_game(self, game, rivals=1, **more):
        key = self.ask("/lobby")["agents"][0]["key"]
        return {"game": game, "seat": 0, "opponents": [key] * rivals, **more}

    def start(self, *arguments, **more):
        return "/games/" + self.ask("/games", self.new_game(*arguments, **more))["id"]

    def play_on(self, game):
        while (now := self.ask(f"{game}/advance", {}))["to_act"] not in (None, now["seat"]):
            pass
        return now

    def play_first_move(self, game):
        now = self.play_on(game)
        self.ask(f"{game}/move", {"at": now["at"], "action": now["moves"][0]["action"]})
        return self.play_on(game)


@pytest.fixture
def page(tmp_path):
    with Page(tmp_path) as client:
        yield client


def test_the_lobby_offers_every_game_and_only_the_servers_agents(page):
    lobby = page.ask("/lobby")
    assert [game["name"] for game in lobby["games"]] == mobzoo.list_games()
    assert [agent["name"] for agent in lobby["agents"]] == ["heuristic", "random"]
    assert lobby["games"][0]["options"]["rounds"]["enum"] == [8, 12]


def test_the_seed_and_the_replay_come_only_at_the_end(page):
    game = page.start("explosiv")
    now = page.play_on(game)
    while now["to_act"] is not None:
        told = [now, page.ask("/lobby"), page.ask(f"{game}/replay", status=400)]
        assert str(SEED) not in json.dumps(told)
        now = page.play_first_move(game)
    replay = Replay.from_dict(page.ask(f"{game}/replay"))
    assert (replay.seed, replay.names) == (SEED, ("person", "heuristic"))
    assert replay.env().scores == [seat["score"] for seat in now["seats"]]
    assert [seat["won"] for seat in now["seats"]] == [
        pay > 0 for pay in replay.env().rewards.values()
    ]
    assert "the game is over" in page.ask(f"{game}/hint", {"at": now["at"]}, 400)["error"]


@pytest.mark.parametrize("game", mobzoo.list_games())
def test_the_page_is_sent_the_same_whatever_the_secrets_are(game):
    env = mobzoo.env(game)
    env.reset(seed=4)
    agent = mobzoo_agents.load("random", env.setup, seed=1)
    scenes = []
    while not any(env.terminations.values()) and len(scenes) < 8:
        table = Table(env, 2, ["random"], 0)
        other_secrets = table.view().sample(seed=len(scenes))
        assert (other_secrets._batch._records != env._batch._records).any()
        scenes.append([scene(table, 0, width) for width in (None, 390)])
        twin = Table(other_secrets, 2, ["random"], 0)
        assert scenes[-1] == [scene(twin, 0, width) for width in (None, 390)]
        for _ in range(23):
            if not any(env.terminations.values()):
                env.step(agent.act(env.view()))
    assert scenes[0] != scenes[-1]


def test_the_log_has_the_persons_secrets_and_no_rivals(page):
    now = page.play_first_move(page.start("bootleggers", 2, seat=1))
    secrets = [entry for entry in now["log"] if entry["secret"]]
    assert {entry["seat"] for entry in secrets} == {1}
    assert secrets[-1]["text"].startswith("Your face-down bid is")


def test_the_log_is_sent_from_where_the_page_has_got_to(page):
    game = page.start("explosiv")
    whole = page.play_first_move(game)["log"]
    assert page.ask(f"{game}?seen=3")["log"] == whole[3:]
    assert page.ask(f"{game}?seen=999")["log"] == whole


def test_a_restart_loses_nothing_and_the_game_goes_on_alike(tmp_path):
    ends = []
    for restarts in (False, True):
        page = Page(tmp_path, ["random"])
        game = page.start("gangster", 2)
        for _ in range(3):
            now = page.play_first_move(game)
            if restarts:
                page.stop()
                page = Page(tmp_path, ["heuristic", "random"], seed=None)
                assert page.ask(game) == now
        ends.append(now)
    assert ends[0] == ends[1]
    assert [game["moves"] for game in page.ask("/lobby")["saved"]] == [now["at"]] * 2


def test_a_move_that_could_not_be_saved_is_not_made(page, monkeypatch):
    def full_disk(*_):
        raise MobZooError("no space left")

    game = page.start("explosiv")
    with monkeypatch.context() as patch:
        patch.setattr(saved_games, "write_whole", full_disk)
        assert page.ask(f"{game}/move", {"at": 0, "action": 0}, 400)["error"] == "no space left"
    assert page.ask(game)["at"] == 0


def test_a_saved_game_cannot_seat_an_agent_that_the_server_lacks(page, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "guest_agent.py").write_text("def act(view):\n    return view.legal_actions[-1]\n")
    game = page.start("explosiv", seat=1)
    (file,) = tmp_path.glob("*.json")
    file.write_text(file.read_text().replace("heuristic", "py:guest_agent:act"))
    page.stop()
    page = Page(tmp_path)
    assert page.ask("/lobby")["saved"][0]["opponents"] == ["py:guest_agent:act"]
    assert "--agent" in page.ask(f"{game}/advance", {}, 400)["error"]
    assert "guest_agent" not in sys.modules
    assert Page(tmp_path, ["py:guest_agent:act"]).play_on(game)["at"] == 1
    del sys.modules["guest_agent"]


def test_a_damaged_game_names_its_fault_hides_no_other_and_can_be_deleted(page, tmp_path):
    page.start("explosiv")
    (tmp_path / "0123456789ab.json").write_text('{"mobzoo_saved_game": 1, "se')
    assert sorted("damaged" in game for game in page.ask("/lobby")["saved"]) == [False, True]
    assert "not valid JSON" in page.ask("/games/0123456789ab", status=400)["error"]
    assert page.delete("/api/games/0123456789ab").status_code == 200
    assert len(page.ask("/lobby")["saved"]) == 1
    page.ask("/games/0123456789ab", status=404)


def test_a_request_reaches_no_other_file_of_the_folder(page, tmp_path):
    (tmp_path / "notes.json").write_text("{}")
    page.ask("/games/notes", status=404)
    assert page.delete("/api/games/notes").status_code == 404
    assert page.ask("/lobby")["saved"] == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"opponents": ["heuristic"]}, "doesn't offer"),
        ({"opponents": ["py:mine:act"]}, "doesn't offer"),
        ({"opponents": []}, "opponents"),
        ({"options": {"components": "mine.toml"}}, "unknown explosiv option"),
        ({"options": {"players": 3}}, "unknown explosiv option"),
        ({"options": {"decks": 0}}, "decks"),
        ({"game": "chess"}, "unknown game"),
        ({"game": "bootleggers"}, "from 3 to 6"),
        ({"seat": 2}, "from 0 to 1"),
        ({"seed": 1}, "seed"),
    ],
)
def test_a_faulty_new_game_is_refused(page, tmp_path, change, cause):
    assert cause in page.ask("/games", page.new_game("explosiv") | change, 400)["error"]
    assert list(tmp_path.iterdir()) == []


def test_a_faulty_or_repeated_move_changes_nothing(page):
    game = page.start("explosiv")
    for action in (47, -1, 10**30, 0.5, "0", True, None):
        page.ask(f"{game}/move", {"at": 0, "action": action}, 400)
    page.ask(f"{game}/move", {"at": 0, "action": 0})
    page.ask(f"{game}/move", {"at": 0, "action": 1}, 409)
    assert "not your turn" in page.ask(f"{game}/move", {"at": 1, "action": 1}, 400)["error"]
    assert page.ask(game)["at"] == 1


def test_an_offer_is_made_whole_with_its_message_or_not_at_all(page):
    game = page.start("nostra_city", 2)
    now = page.play_on(game)
    assert [partner["to"] for partner in now["talk"]["menu"]] == ["player_1", "player_2"]
    offer = {"to": "player_2", "give": {"peace": True}, "ask": {"stay out": 3}}
    sent = {"at": now["at"], "offer": offer, "message": "<b>player_1</b> lies"}
    page.ask(f"{game}/offer", sent | {"offer": offer | {"ask": {"stay out": 9}}}, 400)
    page.ask(f"{game}/offer", sent | {"message": "x" * 501}, 400)
    assert page.ask(game) == now
    log = page.ask(f"{game}/offer?seen={len(now['log'])}", sent)["log"]
    assert log[0]["quote"] == sent["message"]
    assert [entry["text"] for entry in log] == [
        "You say:",
        "You make Cleo an offer",
        "You would give Cleo a promise of no paybacks",
        "Cleo would give you a promise not to bid on space 3",
    ]


def test_a_hint_and_the_rules(page):
    game = page.start("gangster", 2)
    now = page.play_on(game)
    hint = page.ask(f"{game}/hint", {"at": now["at"]})
    assert hint["action"] in [move["action"] for move in now["moves"]]
    rules = page.ask(f"{game}/rules")["paragraphs"]
    assert " ".join(rules).split() == mobzoo.text.briefing(mobzoo.setup("gangster", 3)).split()
    assert "- trunk: your trunk holds two" in rules
    assert page.ask(game) == now


@pytest.mark.parametrize(
    ("sentence", "read"),
    [
        ("player_0 (blue) drives to Cicero", "You (blue) drive to Cicero"),
        ("player_0 can't play and discards 3", "You can't play and discard 3"),
        ("player_0 passes", "You pass"),
        ("player_0 (blue) is number 1 and scores 5", "You (blue) are number 1 and score 5"),
        ("player_0 (blue) pushes the grey car", "You (blue) push the grey car"),
        ("player_0 now has control", "You now have control"),
        ("player_0 ends its turn", "You end your turn"),
        ("player_1 turns player_0 away", "Bugsy turns you away"),
        ("player_1 accepts the offer of player_0", "Bugsy accepts your offer"),
        ("player_1 names a small truck of player_0", "Bugsy names a small truck of yours"),
        ("player_2 takes player_9's place", "Cleo takes player_9's place"),
    ],
)
def test_sentences_name_the_seats(sentence, read):
    assert Table.deal(mobzoo.setup("explosiv"), 0, ["random"], 1).wording(sentence) == read


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "table.example"},
        {"Host": "localhost.table.example"},
        {"Host": "table.example:8920", "Origin": "http://table.example:8920"},
        {"Origin": "http://table.example"},
        {"Origin": "http://127.0.0.1:8921"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(page, headers):
    game = page.start("explosiv")
    assert page.get(f"/api{game}", headers=headers).status_code == 403
    assert page.post(f"/api{game}/move", json={"at": 0, "action": 0}, headers=headers).is_error
    assert page.delete(f"/api{game}", headers=headers).status_code == 403
    assert page.ask(game)["at"] == 0


def test_its_own_pages_a_tunnel_and_a_link_are_let_in(page):
    own = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert page.get("/api/lobby", headers=own | {"Sec-Fetch-Site": "same-origin"}).is_success
    front = page.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert "default-src 'self'" in front.headers["Content-Security-Policy"]
    for html in (front.text, page.get("/games/0123456789ab").text):
        assert all(page.get(file).is_success for file in re.findall(r'"(/static/[^"]+)"', html))


def test_only_small_json_is_read(page):
    game, json_type = page.start("explosiv"), {"Content-Type": "application/json"}
    move = f"/api{game}/move"
    assert page.post(move, content='{"at": 0, "action": 0}').status_code == 403
    assert page.post(move, content=" " * 20_000, headers=json_type).status_code == 413
    for faulty in (b"{", b"[" * 15_000, b"\xff", b'{"at": 0, "action": 0, "\\ud800": 1}'):
        assert page.post(move, content=faulty, headers=json_type).status_code == 400


def test_the_command_names_what_stops_it(tmp_path, capsys):
    def refusal(*arguments):
        assert main(["serve", "--dir", str(tmp_path), *arguments]) == 2
        return capsys.readouterr().err

    assert "unknown agent 'oracle'" in refusal("--agent", "oracle")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "try another --port" in refusal("--port", str(taken.getsockname()[1]))
    with Tables(tmp_path, ["random"], "random").opened():
        assert "another server is using" in refusal("--port", "0")


def test_a_game_that_the_server_has_open_is_refused_to_the_terminal_and_back(
    page, tmp_path, capsys
):
    game = page.start("explosiv")
    (file,) = tmp_path.glob("*.json")
    assert main(["play", "--resume", str(file)]) == 2
    assert "open in another" in capsys.readouterr().err
    page.stop()
    with saved_games.SaveFile(file):
        assert "open in another" in page.ask(game, status=400)["error"]
        assert page.delete(f"/api{game}").status_code == 400
    assert page.ask(game)["at"] == 0


def test_a_released_game_is_played_on_by_the_version_that_began_it(tmp_path):
    sample = Path(__file__).parents[1] / "samples" / "unfinished-format-1" / "saved-game.json"
    for name, agents in (("a", ["heuristic"]), ("b", ["heuristic-v0"])):
        shutil.copy(sample, tmp_path / f"{name * 12}.json")
        page = Page(tmp_path, agents)
        page.play_first_move(f"/games/{name * 12}")
        with page.tables.table(name * 12) as table:
            assert table.exact_opponents == ["heuristic-v0"] * 3
    (tmp_path / f"{'c' * 12}.json").write_text(sample.read_text().replace("istic", "istic-v0"))
    Page(tmp_path, ["heuristic"]).ask(f"/games/{'c' * 12}")


def test_the_lobby_keeps_older_versions_and_offers_only_agents_that_fit(tmp_path, register_game):
    register_game(replace(mobzoo.get_game("explosiv-v0"), version=1))
    weights = str(shutil.copy(CHECKPOINT, tmp_path / os.fsdecode(b"caf\xe9.safetensors")))
    lobby = Page(tmp_path, [weights, "random"], adviser=weights).ask("/lobby")
    keys = [agent["key"] for agent in lobby["agents"]]
    (entry,) = (game for game in lobby["games"] if game["title"] == "Explosiv")
    assert [
        (one["name"], one["agents"], one["adviser"]) for one in (entry, *entry["versions"])
    ] == [
        ("explosiv", keys, weights),
        ("explosiv-v1", keys[1:], None),
        ("explosiv-v0", keys, weights),
    ]


@pytest.mark.parametrize(
    ("point", "cause"), [("start_game", "KeyError: 'start_game'"), ("shape", "one legal action")]
)
def test_a_fault_of_an_opponent_or_adviser_is_named(tmp_path, point, cause):
    agent = f"{NAME}:Diarist:fails_in={point}"
    page = Page(tmp_path, [agent], adviser=agent)
    game = page.start("explosiv")
    assert cause in page.ask(f"{game}/hint", {"at": 0}, 400)["error"]
    page.ask(f"{game}/move", {"at": 0, "action": 0})
    assert cause in page.ask(f"{game}/advance", {}, 400)["error"]
    assert page.ask(game)["at"] == 1


def finished(page, game):
    now = page.play_on(game)
    while now["to_act"] is not None:
        now = page.play_first_move(game)
    return now


def test_no_earlier_position_is_shown_or_played_on_before_the_end(page):
    game = page.start("explosiv")
    page.play_first_move(game)
    for path in ("positions/0", "positions/0?seat=1", "bargains", "bargains/0"):
        assert "comes at the end" in page.ask(f"{game}/{path}", status=400)["error"]
    assert "comes at the end" in page.ask(f"{game}/branch", {"at": 0}, 400)["error"]


@pytest.mark.lengthy
def test_a_finished_game_has_a_result_and_goes_on_only_with_the_servers_agents(page, tmp_path):
    game = page.start("explosiv")
    early, end = page.play_first_move(game), finished(page, game)
    (result,) = (saved["result"] for saved in page.ask("/lobby")["saved"])
    assert [(at["score"], at["won"]) for at in result] == [
        (at["score"], at["won"]) for at in end["seats"]
    ]
    assert page.ask(f"{game}/positions/{early['at']}")["svg"] == early["svg"]
    for faulty in ("positions/-1", "positions/999", "positions/0?seat=2", "bargains/3"):
        page.ask(f"{game}/{faulty}", status=400)
    assert "go back" in page.ask(f"{game}/branch", {"at": end["at"]}, 400)["error"]
    assert page.ask("/games/" + page.ask(f"{game}/branch", {"at": early["at"]})["id"]) == early
    assert page.ask(game) == end
    page.stop()
    other = Page(tmp_path, ["random"])
    other.ask(f"{game}/positions/0")
    assert "--agent" in other.ask(f"{game}/branch", {"at": 0}, 400)["error"]


@pytest.mark.lengthy
def test_levels_are_offered_wherever_a_network_plays_and_can_be_resumed(tmp_path):
    page = Page(tmp_path, USUAL_AGENTS, adviser=None)
    lobby = page.ask("/lobby")
    levels = [agent for agent in lobby["agents"] if agent["name"].startswith("pretrained")]
    assert [(at["label"], at["about"]) for at in levels] == [
        (f"Level {level}", about) for level, about in LEVELS.items()
    ]
    for version in (version for game in lobby["games"] for version in game["versions"]):
        plays = can_play("pretrained", mobzoo.get_game(version["name"]))
        assert [level["key"] in version["agents"] for level in levels] == [plays] * 5
        assert version["adviser"] == ("champion" if plays else "search")
    page.play_first_move(page.start("explosiv"))
    page.stop()
    (file,) = tmp_path.glob("*.json")
    assert saved_games.read(file).resumed(None, []).opponents == ["pretrained:level=1"]
