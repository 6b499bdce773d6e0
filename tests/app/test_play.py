import cProfile
import io
import json
import os
import pstats
import shlex
import shutil
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import mobzoo
import mobzoo.text
import mobzoo_agents
from mobzoo import MobZooError, Replay
from mobzoo.core.negotiation import offers
from mobzoo_agents import registry
from mobzoo_agents.random import RandomAgent
from mobzoo_app.cli import main
from mobzoo_app.play import saved_games
from mobzoo_app.play.hints import Adviser
from mobzoo_app.play.table import Table
from mobzoo_app.play.typed_moves import read_move, read_offer, write_offer
from tests.fuzz import damaged
from tests.training.own_agents import NAME, Diarist

SAMPLE = Path(__file__).parents[1] / "samples" / "saved-game-format-1.json"


@pytest.fixture
def play(capsys, tmp_path, monkeypatch):
    """Runs `mobzoo play` with these lines typed, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, *lines, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        returned = main(["play", *shlex.split(arguments)])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed.out + printed.err

    return run


@pytest.fixture
def add_agent(monkeypatch):
    monkeypatch.setattr(registry, "_agents", dict(registry._agents))
    return mobzoo_agents.register


def saved(path):
    return json.loads(Path(path).read_text())


def at_the_floor(game, seed=1):
    table = Table.deal(mobzoo.setup(game), 0, ["heuristic"], seed)
    table.advance()
    while table.view().to_dict()["talk"]["stage"] != "floor":
        table.play(table.view().legal_actions[0])
        table.advance()
    return table


@pytest.mark.parametrize("game", mobzoo.list_games())
def test_a_game_is_played_to_its_result_and_kept_as_a_replay(play, game):
    players = mobzoo.get_game(game).players[0]
    table = Table.deal(mobzoo.setup(game, players), 1, ["heuristic"], 3)
    typed = []
    while table.advance() or not table.over:
        typed.append("1")
        table.play(table.view().legal_actions[0])
    out = play(f"{game} --players {players} --seat 1 --seed 3 --replay end.json", *typed)
    end = Replay.load("end.json").env()
    assert end.scores == table.scores
    assert all(end.terminations.values())
    result = [line.split() for line in out.splitlines()]
    winners = [row[0] for row in result if row[-1:] == ["wins"]]
    assert winners == [agent for agent, reward in end.rewards.items() if reward > 0]
    assert ["player_1", "you", str(table.scores[1])] in [row[:3] for row in result]


def test_only_a_person_is_asked_where_to_keep_the_replay(play, monkeypatch):
    play("explosiv --players 2 --seed 1 --save game.json", *["1"] * 60)
    assert not Path("1").exists()
    keyboard = io.StringIO("game.json\nend.json\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keyboard)
    assert main(["play", "--resume", "game.json"]) == 0
    assert saved("end.json") == saved("game.json")["replay"]


def test_quit_stays_in_a_game_that_it_cannot_save(play, monkeypatch):
    def write(path, data):
        if path.name != "elsewhere":
            raise MobZooError("no space left")
        path.write_bytes(data)

    monkeypatch.setattr(saved_games, "write_whole", write)
    assert "No space left" in play("explosiv", "1", "quit", "save elsewhere", "quit")
    assert len(saved("elsewhere")["replay"]["actions"]) == 4


def test_a_resumed_game_goes_on_as_an_unbroken_one(play):
    play("gangster --against random --seed 5 --save whole.json", *["2"] * 8)
    play("gangster --against random --seed 5 --save parts.json", *["2"] * 3)
    play("--resume parts.json", *["2"] * 5)
    assert len(saved("whole.json")["replay"]["actions"]) > 24
    assert saved("parts.json") == saved("whole.json")


def test_the_agents_seed_says_nothing_of_the_deal(add_agent):
    seeds = []
    add_agent("spy", lambda setup, seed: seeds.append(seed) or RandomAgent(setup, seed))
    setup = mobzoo.setup("explosiv", 2)
    deals = [Table.deal(setup, 0, ["spy"], seed).replay().seed for seed in (70, 80, None)]
    assert deals[:2] == [70, 80]
    assert seeds[0] == seeds[1]
    assert abs(seeds[2] - deals[2]) > 1000


def test_leaving_saves_the_game_under_a_free_name(play):
    Path("explosiv-1.json").write_text("mine")
    assert "mobzoo play --resume explosiv-2.json" in play("explosiv", "1", "quit", "1")
    assert len(saved("explosiv-2.json")["replay"]["actions"]) == 4
    assert Path("explosiv-1.json").read_text() == "mine"


def test_no_other_file_is_written_over(play):
    Path("notes").write_text("mine")
    assert "already exists" in play("explosiv --save notes", status=2)
    out = play("explosiv", "save notes", "replay notes", "save 'my game'", "1")
    assert out.count("already exists") == 2
    assert Path("notes").read_text() == "mine"
    assert len(saved("my game")["replay"]["actions"]) == 4


def test_a_failing_agent_loses_no_move(play, add_agent):
    class Failing(RandomAgent):
        def choose(self, views):
            raise MobZooError("the line is down")

    add_agent("failing", Failing)
    assert "the line is down" in play("explosiv --against failing", "1", status=2)
    assert saved("explosiv-1.json")["replay"]["actions"] == [0]


def test_an_agents_illegal_move_shows_none_of_its_legal_ones(play, add_agent):
    class Cheat(RandomAgent):
        def choose(self, views):
            return np.array([0])

    add_agent("cheat", Cheat)
    out = play("bootleggers --against cheat --seat 1", status=2)
    assert "chose an illegal move" in out
    assert "bid" not in out


@pytest.mark.parametrize(
    "agent", ["py:planted:act", "planted.zip", "llm", "search:network=planted.zip", "random\n:"]
)
def test_a_file_cannot_choose_what_is_loaded(play, agent, monkeypatch):
    monkeypatch.setattr(mobzoo_agents, "load", lambda *_, **__: pytest.fail("it was loaded"))
    Path("game.json").write_text(json.dumps(saved(SAMPLE) | {"opponents": [agent]}))
    assert "--against" in play("--resume game.json", status=2)


def test_an_agent_that_is_named_again_is_loaded(play, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    Path("table_guest.py").write_text("def act(view):\n    return view.legal_actions[-1]\n")
    Path("game.json").write_text(json.dumps(saved(SAMPLE) | {"opponents": ["py:table_guest:act"]}))
    play("--resume game.json", status=2)
    assert "table_guest" not in sys.modules
    play("--resume game.json --against py:table_guest:act", "1")
    assert len(saved("game.json")["replay"]["actions"]) > len(saved(SAMPLE)["replay"]["actions"])
    del sys.modules["table_guest"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_game_in_the_first_format_resumes_however_it_was_stored(play, encoding):
    text = json.dumps(saved(SAMPLE), indent=1).replace("\n", "\r\n")
    Path("game.json").write_bytes(text.encode(encoding))
    assert "player_1 to play" in play("explosiv --resume game.json")
    assert saved("game.json") == saved(SAMPLE)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda game: game.update(mobzoo_saved_game=2), "format 2"),
        (lambda game: game.update(seat=7), "the seat must be"),
        (lambda game: game.update(opponents=[]), "not 0"),
        (lambda game: game.update(dice="1"), "dice"),
        (lambda game: game.update(game.pop("replay")), "this is a replay"),
        (lambda game: game["replay"]["actions"].insert(1, 47), "move 2"),
        (lambda game: game["replay"]["setup"].update(components="mine.toml"), "components"),
        (lambda game: game.clear(), "not a MobZoo saved game"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause_and_left_alone(play, change, cause):
    game = saved(SAMPLE)
    change(game)
    Path("game.json").write_text(json.dumps(game))
    assert cause in play("--resume game.json", status=2)
    assert saved("game.json") == game


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a game"),
        ("explosiv --seat 4", "from 0 to 3"),
        ("explosiv --players 4 --against random --against random", "each of the 3"),
        ("explosiv --hint oracle", "unknown agent"),
        ("explosiv --seed -1", "a seed"),
        ("explosiv --save nowhere/game.json", "can't write"),
        ("explosiv --replay game.json", "already exists"),
        ("explosiv --save same --replay same", "a file each"),
        ("gangster --resume game.json", "not gangster"),
        ("--resume game.json --players 2", "a saved game fixes"),
        ("--resume missing.json", "No such file"),
    ],
)
def test_a_mistake_in_the_command_is_named(play, arguments, cause):
    shutil.copy(SAMPLE, "game.json")
    assert cause in play(arguments, status=2)


def test_each_opponent_takes_its_seat(play):
    out = play("explosiv --against random --against heuristic --seat 1")
    assert "player_0: random, player_1: you, player_2: heuristic." in out


def test_a_move_is_read_from_its_number_or_its_words():
    view = Table.deal(mobzoo.setup("explosiv"), 0, ["random"], 1).view()
    for typed in ("13", "play 5 on row 2", "PLAY 5  row 2", "5 2", "pl 5 r2"):
        assert view.action_name(read_move(view, typed)) == "play 5 on row 2"


def test_a_line_that_is_no_move_changes_nothing(play):
    lines = ["0", "41", "play 5", "fold", "!", "", "9" * 5000, "offer", "offer 1 give x", "\x1b[2J"]
    out = play("explosiv", *lines)
    for answer in ("numbered 1 to 40", "12 moves fit", "'fold'", "2,000 characters", "no offers"):
        assert answer in out
    assert "\x1b" not in out
    assert saved("explosiv-1.json")["replay"]["actions"] == []


def test_help_rules_log_and_speech(play):
    out = play("explosiv --seed 1", "say Mind \x1b[2Jrow 4", "help", "rules", "log")
    assert "save [FILE]" in out
    assert " ".join(mobzoo.text.briefing(mobzoo.setup("explosiv")).split()) in " ".join(out.split())
    assert 'player_0 says: "Mind [2Jrow 4"' in out


def test_an_agent_hears_the_table_and_is_heard_after_a_resume_too(play, add_agent):
    class Echo(RandomAgent):
        def choose(self, views):
            self.said.append((0, f"I heard {views[0].messages[-1].text}"))
            return super().choose(views)

    add_agent("echo", Echo)
    heard = 'player_1 says: "I heard hello"'
    assert heard in play("explosiv --players 2 --against echo --save game", "say hello", "1")
    assert heard in play("--resume game --against echo")


def test_with_talk_off_nothing_can_be_said(play):
    assert "switched off" in play("bootleggers --option negotiation=off", "say hello")
    assert saved("bootleggers-1.json")["replay"]["messages"] == []


def test_a_whole_offer_is_one_line_and_a_faulty_one_plays_nothing(play):
    table = at_the_floor("bootleggers")
    saved_games.SaveFile.new(Path("game.json"), table).close()
    faulty = "offer player_2 give peace ask money 20"
    assert "can't ask for $20G" in play("--resume game.json", "offer", faulty)
    assert len(saved("game.json")["replay"]["actions"]) == table.moves
    out = play("--resume game.json", "offer to 2 give money 3, peace; ask for no shipping mother's")
    assert "player_0 would give player_2 $3G" in out
    assert "player_0 would give player_2 a promise of no thug card" in out
    assert "player_2 would give player_0 a promise not to ship to Mother's" in out


def test_a_counter_offer_replaces_the_terms_that_offer_shows(play):
    table = at_the_floor("nostra_city")
    while table.view().to_dict()["talk"]["stage"] != "answer":
        table.play(table.view().legal_actions[0])
        table.advance()
    saved_games.SaveFile.new(Path("game.json"), table).close()
    standing = offers.on_table(table.view())
    out = play("--resume game.json", "offer", "counter ask stay out 2")
    assert f"As it stands, it would be: offer {write_offer(standing)}\n" in out
    term = f"{standing['to']} would give player_0 a promise not to bid on space 2"
    assert out.split("a counter-offer\n")[1].startswith(f"  * {term}\n")


@pytest.mark.parametrize("game", ["bootleggers", "nostra_city"])
def test_every_term_can_be_typed_as_it_is_written(game):
    view = at_the_floor(game).view()
    partner = offers.menu(view)[0]
    for term in partner["give"]:
        offer = {"to": partner["to"], "give": {term["kind"]: term["details"][-1]["value"]}}
        for line in (write_offer(offer), json.dumps(offer)):
            assert offers.spell(view, read_offer(view, line)) == offers.spell(view, offer)


def test_a_hint_is_the_agents_move_and_changes_no_game(play):
    view = Table.deal(mobzoo.setup("gangster"), 0, ["random"], 2).view()
    best = mobzoo_agents.load("heuristic", view.setup, seed=0).act_batch(view.as_views)[0]
    line = "gangster --against random --hint heuristic --seed 2 --save"
    assert (
        f"  {view.action_name(best)}\n" in play(f"{line} a", "hint", "1").split("suggests")[1][:50]
    )
    play(f"{line} b", "1")
    assert saved("a") == saved("b")


def test_a_hint_to_make_an_offer_spells_all_of_it():
    table = at_the_floor("nostra_city")
    moves = table.moves
    hint = Adviser("heuristic", table.setup).hint(table.view())
    assert table.moves == moves
    table.offer(hint.offer)
    assert offers.on_table(table.view()) == hint.offer


def test_a_hint_from_a_search_rates_the_moves_that_it_tried(play, add_agent):
    class Searching(RandomAgent):
        def analyse(self, views):
            visits, values = np.zeros((1, 48), int), np.full((1, 48), np.nan)
            visits[0, [2, 9]], values[0, [2, 9]] = (10, 30), (0.2, 0.6)
            return SimpleNamespace(actions=[9], visits=visits, values=values)

    add_agent("searching", Searching)
    out = " ".join(play("explosiv --hint searching", "hint").split())
    assert "searching suggests: 10 play 2 on row 2" in out
    assert 'about 60% after this, against 20% after "play 3 on row 1".' in out
    assert "10 play 2 on row 2 75% 60% 3 play 3 on row 1 25% 20% >" in out


def test_a_saved_game_keeps_the_version_that_a_bare_name_meant(play, add_agent):
    registry._agents["heuristic"] = dict(registry._agents["heuristic"])
    play("explosiv --players 2 --seed 1 --save new.json", "1")
    assert saved("new.json") == saved(SAMPLE.with_name("saved-game-format-1-with-versions.json"))
    assert saved("new.json")["versions"] == {"heuristic": "heuristic-v0"}
    add_agent("heuristic-v99", lambda *_: pytest.fail("the newer version was loaded"))
    Path("old.json").write_text(json.dumps(saved(SAMPLE) | {"opponents": ["heuristic"]}))
    for line in ("--resume new.json", "--resume old.json", "--resume new.json --against heuristic"):
        play(line, "1")


def test_a_game_has_one_writer_and_never_writes_over_anothers_change(play):
    shutil.copy(SAMPLE, "game.json")
    Path("link.json").symlink_to("game.json")
    with saved_games.SaveFile(Path("game.json")) as file:
        table = file.read().table()
        assert "open in another" in play("--resume link.json", "1", status=2)
        Path("game.json").write_text("my notes")
        with pytest.raises(MobZooError, match="changed by another program"):
            file.save(table)
    assert Path("game.json").read_text() == "my notes"
    assert sorted(os.listdir()) == ["game.json", "link.json"]


def test_a_finished_game_whose_replay_cannot_be_written_is_saved(play, monkeypatch):
    monkeypatch.setattr(Replay, "save", lambda *_: mobzoo.get_game("no space left"))
    play("explosiv --players 2 --replay end.json", *["1"] * 60, status=2)
    assert saved("explosiv-1.json")["replay"]["over"]


def test_memories_of_opponents_and_advisers_hear_of_the_end_whoever_fails(play, add_agent):
    made = []
    add_agent("diarist", lambda *given: made.append(Diarist(*given, "end_game")) or made[-1])
    line = "explosiv --players 3 --against diarist --hint diarist --seed 1 --replay end.json"
    out = play(line, "hint", "hint", *["1"] * 60)
    assert "diarist-v0 failed: KeyError: 'end_game'" in out
    first, *others = Replay.load("end.json").env().scores
    assert [agent.counters for agent in made] == [
        {"starts": 1, "ends": 1, "repeats": 0, "points": score} for score in (*others, first)
    ]


@pytest.mark.parametrize(
    ("point", "cause"), [("start_game", "KeyError: 'start_game'"), ("shape", "one legal action")]
)
def test_an_agents_fault_is_named(play, point, cause):
    agent = f"{NAME}:Diarist:fails_in={point}"
    assert cause in play(f"explosiv --against {agent}", "1", status=2)
    assert cause in play(f"explosiv --hint {agent}", "hint")


def test_the_work_of_a_move_does_not_grow_with_the_game(play):
    def calls(decks):
        profile = cProfile.Profile()
        line = f"explosiv --against random --seed 0 --option decks={decks} --save {next(files)}"
        profile.runcall(play, line, *["1"] * 200)
        return pstats.Stats(profile).total_calls

    files = count()
    _, short, middling, long = map(calls, (1, 1, 3, 5))  # the first also imports
    assert (long - middling) / (middling - short) < 1.1


@pytest.mark.parametrize("kind", ["replay", "saved-game"])
def test_a_damaged_file_is_read_true_or_refused_in_one_line(tmp_path, kind):
    sample, path, refusals = SAMPLE.with_name(f"{kind}-format-1.json"), tmp_path / "game", []

    def scores(file):
        game = Replay.load(file).env() if kind == "replay" else saved_games.read(file).table()
        return game.scores

    true = scores(sample)
    for data in damaged(sample.read_bytes(), 200):
        path.write_bytes(data)
        try:
            assert scores(path) == true
        except MobZooError as error:
            refusals.append(str(error))
    assert len(refusals) > 120
    assert not any("\n" in refusal for refusal in refusals)
