import copy
import json
import os
from pathlib import Path

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError, Replay
from mobzoo.testing.positions import random_moves

TESTS = Path(__file__).parents[1]
SAMPLE = TESTS / "samples" / "replay-format-1.json"


def finished(game, seed=5, **options):
    env = mobzoo.env(game, **options)
    env.reset(seed=seed)
    list(random_moves(env, 0))
    return env


def same_game(one, other):
    return np.array_equal(one.state(), other.state()) and all(
        one.view(agent).history == other.view(agent).history for agent in one.possible_agents
    )


@pytest.mark.parametrize("game", mobzoo.list_games())
def test_a_saved_game_loads_to_the_same_end(game, tmp_path):
    env = finished(game, players=3)
    env.replay(["a", "b", "c"]).save(tmp_path / "game.json")
    loaded = Replay.load(tmp_path / "game.json")
    assert loaded == env.replay(["a", "b", "c"])
    assert same_game(loaded.env(), env)
    assert all(loaded.env().terminations.values())


def test_a_replay_carries_its_options_and_components(tmp_path):
    components = tmp_path / "mine.toml"
    components.write_bytes((TESTS / "games" / "gangster" / "second_map.toml").read_bytes())
    env = finished("gangster", components=components, stall_limit=2, max_cycles=9)
    env.replay().save(tmp_path / "game.json")
    components.unlink()
    again = Replay.load(tmp_path / "game.json").env()
    assert same_game(again, env)
    assert all(again.truncations.values())


def test_any_position_is_rebuilt_with_its_messages_and_plays_on():
    env = mobzoo.env("explosiv")
    env.reset()
    positions = []
    for move in range(6):
        for text in ("one", "two")[: move % 3]:
            env.say(f"{text} \N{SMILING FACE WITH HORNS}")
        positions.append(copy.deepcopy(env))
        env.step(env.view().legal_actions[-1])
    replay = Replay.from_dict(json.loads(json.dumps(env.replay().to_dict())))
    assert all(same_game(replay.env(move), then) for move, then in enumerate(positions))
    resumed = replay.env(5)
    resumed.step(replay.actions[5])
    assert resumed.replay() == env.replay()
    with pytest.raises(MobZooError, match="from 0 to 6"):
        replay.env(7)


def test_a_replay_holds_the_move_that_replaced_an_illegal_one():
    env = mobzoo.env("explosiv", on_illegal="random")
    env.reset(seed=1)
    for _ in range(10):
        env.step(47)
    assert 47 not in env.replay().actions
    assert same_game(env.replay().env(), env)


def test_a_refused_move_and_an_earlier_game_are_not_in_the_replay():
    env = finished("explosiv")
    env.reset()
    with pytest.raises(MobZooError):
        env.step(47)
    assert env.replay().actions == ()
    assert same_game(env.replay().env(), env)


def test_a_sampled_game_has_no_replay_until_it_is_dealt_anew():
    env = mobzoo.env("explosiv")
    with pytest.raises(MobZooError, match="reset"):
        env.replay()
    env.reset(seed=1)
    world = env.view().sample(seed=2)
    world.step(0)
    with pytest.raises(MobZooError, match="sampled"):
        world.replay()
    world.reset(seed=3)
    assert world.replay().seed == 3


def test_a_game_of_a_batch_is_replayed_from_its_deal():
    batch = mobzoo.batch("explosiv", 1, seed=0, auto_reset=False)
    step, actions = batch.reset(), []
    while not step.done[0]:
        actions.append(batch.random_actions()[0])
        step = batch.step(actions[-1:])
    replay = Replay(batch.setup, step.deal[0], np.array(actions))
    assert replay.to_dict()["scores"] == step.final_scores[0].tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_format_still_loads_however_it_was_saved(encoding, tmp_path):
    text = SAMPLE.read_text("utf-8").replace("\n", "\r\n")
    (tmp_path / "game.json").write_bytes(text.encode(encoding))
    replay = Replay.load(tmp_path / "game.json")
    assert (replay.setup.game.id, replay.names) == ("explosiv-v0", ("first", "second"))
    assert replay.env().scores == json.loads(text)["scores"]
    assert [message.text for message in replay.env().messages] == ["Row 1 is mine."]


def changed(**changes):
    return lambda data: data.update(changes)


def changed_setup(**changes):
    return lambda data: data["setup"].update(changes)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (changed(mobzoo_replay=2), "has format 2, .* reads format 1"),
        (lambda data: data.pop("mobzoo_replay"), "not a MobZoo replay"),
        (lambda data: data.pop("actions"), "actions: Field required"),
        (changed(colour="red"), "colour: Extra inputs"),
        (changed(seed=-1), "a seed must be"),
        (changed(seed=2), "lead to a finished game with the scores .* was recorded"),
        (changed(names=["alone"]), "names must be 2 strings"),
        (changed(actions=[0, 0]), r"move 2 of 2: action 0 is not legal for player_1.*play 2 on"),
        (changed(actions=[0, 48]), "move 2: an action must be .* from 0 to 47, not 48"),
        (changed(actions=[0, True]), r"actions\[2\]: .* integer"),
        (lambda data: data["actions"].pop(), "lead to an unfinished game"),
        (lambda data: data["actions"].append(0), r"move (\d+) of \1: the game is already over"),
        (changed(messages=[{"move": 999, "text": "late"}]), "a message's move"),
        (changed(messages=[{"move": 3, "text": "x" * 501}]), "after move 3: .* at most 500"),
        (changed_setup(game="explosiv-v7"), "unknown version 'explosiv-v7'"),
        (changed_setup(game="chess-v0"), "unknown game"),
        (changed_setup(game="explosiv"), "setup.game"),
        (changed_setup(players=9), "players in explosiv"),
        (changed_setup(players=3), "names must be 3"),
        (changed_setup(fuse=3), "unknown explosiv option 'fuse'"),
        (changed_setup(components={"explosives": [8] * 16}), "have been changed"),
        (changed_setup(components="mine.toml"), "setup.components: .* dictionary"),
    ],
)
def test_a_damaged_replay_is_refused_with_the_cause(damage, complaint, tmp_path):
    data = json.loads(SAMPLE.read_text("utf-8"))
    data["setup"]["on_illegal"] = "random"  # which must not paper over a bad move
    damage(data)
    (tmp_path / "game.json").write_text(json.dumps(data))
    with pytest.raises(MobZooError, match=f"game.json: .*{complaint}"):
        Replay.load(tmp_path / "game.json")


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (b'{\n"mobzoo_replay": 1, "se', "not valid JSON: .* line 2"),
        (b"[1]", "not a MobZoo replay"),
        (b"GIF89a\xff\xfe", "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 10_000, "not valid JSON"),
        (b" " * 8_000_001, "over the limit of 8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_replay_is_refused(contents, complaint, tmp_path):
    if contents is not None:
        (tmp_path / "game.json").write_bytes(contents)
    with pytest.raises(MobZooError, match=f"game.json: .*{complaint}"):
        Replay.load(tmp_path / "game.json")


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "game.json").write_text("old")
    replay = Replay.load(SAMPLE)
    with pytest.raises(MobZooError, match="not a plain file"):
        replay.save(tmp_path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(MobZooError, match=r"game\.json: No space left"):
        replay.save(tmp_path / "game.json")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("game.json", "old")]


def test_any_end_of_the_history_can_be_had_alone():
    env = mobzoo.env("explosiv")
    env.reset(seed=0)
    for move in range(9):
        for _ in range(move % 3):
            env.say(f"move {move}")
        env.step(env.view().legal_actions[0])
    view = env.view("player_1")
    said = [entry for entry in view.history if isinstance(entry, mobzoo.Message)]
    assert (tuple(said), view.history_length) == (env.messages, len(view.events) + 9)
    for start in range(view.history_length + 2):
        assert view.history_from(start) == view.history[start:]
