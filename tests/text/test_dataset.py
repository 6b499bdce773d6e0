import json
from pathlib import Path

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from mobzoo_app import cli
from mobzoo_training import write_dataset
from mobzoo_training.dataset.writing import split_of
from mobzoo_training.tournaments.schedule import deal_of
from tests.text.server import completion, name

SAMPLE = Path(__file__).parents[1] / "samples" / "dataset-format-1.jsonl"


def lines_in(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "turns.jsonl"


def fails_in_the_second_batch(view):
    return view.legal_actions[0] if view.as_views.ids[0] < 16 else -1


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("explosiv", {"max_cycles": 3}),
        pytest.param("gangster", {"max_cycles": 10}, marks=pytest.mark.lengthy),
        pytest.param("bootleggers-v1", {"max_cycles": 40}, marks=pytest.mark.lengthy),
        pytest.param("nostra_city-v1", {"max_cycles": 40}, marks=pytest.mark.lengthy),
    ],
)
def test_the_llm_agent_is_shown_just_what_the_dataset_holds(game, options, out, server):
    write_dataset(game, "heuristic", out, 1, **options)
    # The agent spells an offer in its own way, which may take more of the cycles.
    lines = [line for line in lines_in(out) if line["decision"] < 2 * options["max_cycles"]]
    server.script = [completion(line["messages"][-1]["content"]) for line in lines]
    env = mobzoo.env(game, **options)
    env.reset(seed=lines[0]["deal"])
    agent = mobzoo_agents.load(name(server), env.setup, seed=0)
    for line in lines:
        asked = len(server.requests)
        while len(server.requests) == asked:
            view = env.view()
            env.step(agent.act(view))
        assert server.requests[-1]["messages"] == line["messages"][:-1]
        assert (view.seat, list(text.listed_moves(view).values())) == (
            line["seat"],
            line["legal_moves"],
        )
        while offers.is_drafting(env.view()):
            env.step(agent.act(env.view()))
    assert agent.counters["unusable_replies"] == 0
    assert any(len(line["actions"]) > 1 for line in lines) == (env.setup.game.terms is not None)


@pytest.mark.parametrize("against", [None, "random"])
def test_lines_and_arrays_tell_the_games_as_they_were_played(against, out, tmp_path):
    options = {"players": 2, "reward": "score"}
    summary = write_dataset(
        "explosiv", "heuristic", out, 2, against=against, arrays=tmp_path / "a.npz", **options
    )
    lines, arrays = lines_in(out), dict(np.load(tmp_path / "a.npz"))
    assert sum(summary.turns.values()) == len(lines) == summary.array_rows == len(arrays["deal"])
    assert json.loads(arrays["about"].item())["game"] == "explosiv-v0"
    episodes = sorted({(line["deal"], line["seat"]) for line in lines})
    assert sorted(seat for _, seat in episodes) == ([0, 1] if against else [0, 0, 1, 1])
    for deal, seat in episodes:
        rows = np.flatnonzero((arrays["deal"] == deal) & (arrays["seat"] == seat))
        line = next(one for one in lines if (one["deal"], one["seat"]) == (deal, seat))
        assert np.flatnonzero(arrays["terminals"][rows]).tolist() == [len(rows) - 1]
        assert arrays["rewards"][rows].sum() == pytest.approx(line["total_reward"], abs=1e-5)
        if against:
            continue
        env, paid = mobzoo.env("explosiv", **options), []
        env.reset(seed=deal)
        for turn in (one for one in lines if one["deal"] == deal):
            if turn["seat"] == seat:
                row = rows[len(paid)]
                assert (arrays["observations"][row] == env.view().observation).all()
                assert (arrays["action_masks"][row] == env.view().action_mask).all()
                assert [arrays["actions"][row]] == turn["actions"]
                paid.append(0.0)
            env.step(turn["actions"][0])
            if paid:
                paid[-1] += env.rewards[f"player_{seat}"]
        assert arrays["rewards"][rows][1:] == pytest.approx(paid[1:], abs=1e-6)
        assert line["scores"] == env.scores
        assert line["win_share"] == (seat in env.winners) / len(env.winners)


def test_a_game_is_the_same_in_a_longer_file_and_on_one_side_of_the_split(out, tmp_path):
    write_dataset("explosiv", "random", out, 3, held_out=0.5, max_cycles=1)
    write_dataset("explosiv", "random", tmp_path / "more", 18, held_out=0.5, max_cycles=1)
    assert (tmp_path / "more").read_bytes().startswith(out.read_bytes())
    sides = {(line["deal"], line["split"]) for line in lines_in(tmp_path / "more")}
    assert len(sides) == 18
    assert {side for _, side in sides} == {"train", "test"}
    assert not {deal for deal, _ in sides} & {deal_of(0, table) for table in range(18)}
    assert 160 < [split_of(deal, 0.1) for deal in range(2000)].count("test") < 240


@pytest.mark.lengthy
@pytest.mark.parametrize(("game", "cycles"), [("explosiv", 1), ("nostra_city-v1", 15)])
def test_search_gives_the_value_of_each_alternative(game, cycles, out, tmp_path):
    search = "search:sims=90,threads=1"
    write_dataset(game, search, out, 1, arrays=tmp_path / "a.npz", max_cycles=cycles)
    lines = lines_in(out)
    env = mobzoo.env(game, max_cycles=cycles)
    env.reset(seed=lines[0]["deal"])
    views, agent = env.view().as_views, mobzoo_agents.load(search, env.setup, seed=0)
    analysis, (tried,) = agent.alternatives(views)
    assert analysis.actions == agent.act_batch(views)
    assert sum(one.visits for one in tried) == analysis.visits.sum()
    assert max(one.value for one in tried) == np.nanmax(analysis.values)
    valued = {one["reply"]: one["value"] for one in lines[0]["alternatives"]}
    assert lines[0]["messages"][-1]["content"] in valued
    arrays = np.load(tmp_path / "a.npz")
    (values,) = arrays["values"][arrays["decision"] == 0]
    for action in text.listed_moves(env.view()):
        if np.isfinite(values[action]):
            assert valued[text.write(env.view(), action)] == pytest.approx(values[action], abs=1e-4)
    replies = [one["reply"] for line in lines for one in line["alternatives"]]
    assert any('"offer"' in reply for reply in replies) == (game != "explosiv")


@pytest.mark.lengthy
def test_drafts_that_are_never_sent_are_counted_and_left_out(out):
    summary = write_dataset("nostra_city-v1", "random", out, 1, max_cycles=60)
    assert summary.unsent_offers > 0
    for line in lines_in(out):
        assert len(line["actions"]) == 1 or '"offer"' in line["messages"][-1]["content"]


def test_what_an_agent_says_is_in_its_reply_and_in_the_next_prompt(out, server):
    server.script = [completion('{"move": 0, "say": "This row is mine"}')]
    write_dataset("explosiv", name(server), out, 1, max_cycles=1)
    first, second, *_ = (line["messages"] for line in lines_in(out))
    assert json.loads(first[-1]["content"])["say"] == "This row is mine"
    assert "This row is mine" in second[1]["content"]


def test_a_fault_keeps_the_games_that_were_finished(out, tmp_path):
    agent = f"py:{__name__}:fails_in_the_second_batch"
    with pytest.raises(MobZooError, match="legal"):
        write_dataset("explosiv", agent, out, 17, arrays=tmp_path / "a.npz", max_cycles=1)
    arrays = np.load(tmp_path / "a.npz")
    assert len(lines_in(out)) == arrays["timeouts"].sum() == 16 * 4
    assert not arrays["terminals"].any()


def test_the_command_writes_what_the_stored_sample_holds(out, capsys):
    words = ["dataset", "explosiv-v0", "heuristic-v0", "--games", "1", "--out", str(out)]
    assert cli.main([*words, "--option", "max_cycles=1", "--form", "bare", "--json"]) == 0
    assert sum(json.loads(capsys.readouterr().out)["turns"].values()) == 4
    for line, stored in zip(lines_in(out), lines_in(SAMPLE), strict=True):
        assert line["messages"][-1] == stored.pop("messages")[-1]
        assert line.items() >= stored.items()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--games", "0"], "number of games"),
        (["--held-out", "nan"], "held out"),
        (["--form", "long"], "form must be"),
        (["--against", "nobody"], "unknown agent"),
        (["--arrays", "kept"], "kept exists already"),
        (["--arrays", "no/such.npz"], "can't write to no/such.npz"),
        (["--out", "kept"], "kept exists already"),
    ],
)
def test_a_mistake_gets_one_line_and_touches_no_file(flags, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("kept").write_text("mine")
    assert cli.main(["dataset", "explosiv", "random", "--out", "new", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "mine")]
