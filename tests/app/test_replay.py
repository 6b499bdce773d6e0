import base64
import gzip
import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from PIL import Image

import mobzoo
from mobzoo import Replay
from mobzoo_app.cli import main
from mobzoo_app.commands import replay as command
from mobzoo_app.play import saved_games
from mobzoo_app.play.table import Table
from mobzoo_app.replays import files
from mobzoo_app.replays.scenes import scenes

SAMPLE = Path(__file__).parents[1] / "samples" / "replay-format-1.json"


@pytest.fixture
def replay(capsys, tmp_path, monkeypatch):
    """Runs `mobzoo replay` beside game.json, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_bytes(SAMPLE.read_bytes())

    def run(line, status=0):
        assert main(["replay", *shlex.split(line)]) == status
        return capsys.readouterr()[status != 0]

    return run


def bids():
    """Bootleggers, until just before the sealed bids are shown."""
    env = mobzoo.env("bootleggers", 3)
    env.reset(seed=0)
    for _ in range(2):
        env.step(env.view().legal_actions[0])
    return env


def frames_of(page):
    packed = re.search(r'atob\("(.*?)"\)', Path(page).read_text("utf-8"))[1]
    data = json.loads(gzip.decompress(base64.b64decode(packed)))
    for frame in data["frames"]:
        lines = [line for at, count in frame["runs"] for line in data["lines"][at : at + count]]
        yield frame["move"], "\n".join(lines)


def test_a_pipe_gets_every_move_and_the_last_board(replay):
    out, game = replay("game.json"), Replay.load(SAMPLE)
    assert len(re.findall(r"player_\d: (?:play|discard) \d", out)) == len(game)
    assert 'player_0 says: "Row 1 is mine."' in out
    assert "player_1 is second" in out
    assert out.rstrip().endswith(game.env().view().text(messages=False))


def test_a_terminal_steps_forward_back_and_to_a_number(replay, monkeypatch):
    typed, asked = iter(["b", "", " ", "B", "40", "what", "999", "e", "", "q"]), []
    monkeypatch.setattr("builtins.input", lambda prompt: asked.append(prompt) or next(typed))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = replay("game.json --to 50")
    assert [int(prompt.split()[1]) for prompt in asked] == [0, 0, 1, 2, 1, 40, 40, 40, 50, 50]
    assert Replay.load(SAMPLE).env(40).view().text(messages=False) in out


@pytest.mark.parametrize("seat", range(3))
def test_one_seats_story_is_just_what_it_saw(seat):
    env = mobzoo.env("nostra_city", 3)
    env.reset(seed=1)
    for move in range(150):
        choices = env.view().legal_actions
        env.step(choices[move % len(choices)])
    told = [line for scene in scenes(env.replay(), range(151), seat) for line in scene.lines]
    own_moves = [line for line in told if line.startswith(f"player_{seat}: ")]
    seen = [str(event) for event in env.view(f"player_{seat}").events]
    assert [line for line in told if line not in own_moves] == seen


def test_a_rivals_sealed_bid_is_told_only_without_a_seat(replay):
    bids().replay().save("bids.json")
    assert "player_1: bid" in replay("bids.json")
    assert not re.search("player_1: bid|player_1's face-down bid", replay("bids.json --seat 0"))


def test_an_unfinished_saved_game_is_shown_from_the_persons_seat(replay):
    saved_games.SaveFile.new(Path("saved.json"), Table(bids(), 2, ["random", "random"], 0)).close()
    assert replay("saved.json") == replay("saved.json --seat 2") != replay("saved.json --seat 1")


def test_a_page_holds_each_positions_drawing_in_little_room(replay):
    replay("game.json --html game.html --seat 1 --from 10")
    game = Replay.load(SAMPLE)
    drawings = [env.view("player_1").svg(game.names) for env in game.walk()]
    assert list(frames_of("game.html")) == list(enumerate(drawings))[10:]
    assert Path("game.html").stat().st_size < sum(map(len, drawings)) / 25


def test_a_gif_spreads_its_frames_over_the_game(replay):
    assert "3 of" in replay("game.json --gif game.gif --frames 3")
    with Image.open("game.gif") as film:
        assert (film.n_frames, film.size) == (3, (900, 644))


def test_a_name_cannot_steer_the_terminal_or_the_page(replay):
    game = Replay.load(SAMPLE)
    Replay(game.setup, 1, [], names=["\x1b[2J\ud800", "</script><b>{{ 7 * 7 }}"]).save("odd.json")
    assert "\x1b" not in replay("odd.json")
    replay("odd.json --html odd.html")
    assert "&lt;/script&gt;&lt;b&gt;{{ 7 * 7 }}" in Path("odd.html").read_text("utf-8")


def test_a_tournaments_game_is_shown_and_saved(replay):
    words = "tournament explosiv random heuristic --games 4 --players 2 --jobs 1 --out cup"
    assert main(words.split()) == 0
    assert "--game N" in replay("cup", 2)
    assert "game's number" in replay("cup --game 4", 2)
    replay("cup --game 3 --save third.json")
    assert sorted(Replay.load("third.json").names) == ["heuristic", "random"]
    assert replay("third.json") == replay("cup --game 3")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("gone.json", "gone.json: No such file"),
        ("old.html", "old.html: not valid JSON"),
        ("game.json --game 0", "game.json is no folder"),
        (". --game 0", "tournament"),
        ("game.json --seat 2", "--seat must be a whole number from 0 to 1"),
        ("game.json --from 999", "--from must be"),
        ("game.json --from 5 --to 4", "--to must be a whole number from 5"),
        ("game.json --gif new.gif --frames 5000", "--frames must be"),
        ("game.json --html new.html", "a page holds up to 20 moves"),
        ("game.json --html old.html", "already exists"),
        ("game.json --gif ./game.json --force", "the file being read"),
        ("game.json --html new --gif new", "given twice"),
        ("game.json --gif gone/new.gif", "no such folder"),
        ("game.json --gif . --force", "it is a folder"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(replay, line, complaint, monkeypatch):
    monkeypatch.setattr(command, "LONGEST_PAGE", 20)
    Path("old.html").write_text("old")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    (said,) = replay(line, 2).splitlines()
    assert complaint in said
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_force_writes_over_an_old_page(replay):
    Path("old.html").write_text("old")
    replay("game.json --html old.html --to 1 --force")
    assert [move for move, _ in frames_of("old.html")] == [0, 1]


def test_after_a_failed_write_the_same_command_works(replay, monkeypatch):
    def full_disk(path, data):
        if path.suffix == ".html":
            raise mobzoo.MobZooError("no space left")
        path.write_bytes(data)

    line = "game.json --save copy.json --html game.html --to 1"
    with monkeypatch.context() as patch:
        patch.setattr(files, "write_whole", full_disk)
        assert "no space left" in replay(line, 2)
    replay(line)
    assert Replay.load("copy.json") == Replay.load("game.json")
