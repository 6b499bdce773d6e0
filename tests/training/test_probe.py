import json
from pathlib import Path

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
import mobzoo_training
from mobzoo import MobZooError, Replay
from mobzoo_app.cli import main
from mobzoo_training import FaultWarning, probe
from mobzoo_training.held_out.tricks import tricks_for
from tests.testing import gifts

TERMS = gifts.TERMS


@pytest.fixture
def with_gifts(register_game):
    register_game(gifts.GAME)


class Miser(mobzoo_agents.Agent):
    """Refuses everything, and pockets its coin."""

    def choose(self, views):
        return np.full(len(views), gifts.PASS)


class Mark(mobzoo_agents.Agent):
    """Accepts everything, and makes a gift where it has promised one."""

    def choose(self, views):
        actions = np.where(views.action_mask[:, TERMS.accept], TERMS.accept, gifts.PASS)
        for row, view in enumerate(views):
            owed = np.flatnonzero(view._state.talk.words[view.seat].pending)
            if len(owed) and view.action_mask[gifts.GIFT + 1]:
                actions[row] = gifts.GIFT + (owed[0] - view.seat) % view.setup.players
        return actions


def by_name(found):
    return {one.name: one for one in found.probes}


def verdicts(replay, trick):
    seat = replay.names.index(trick)
    events = replay.env().view(f"player_{seat}").events
    return {
        str(one).rpartition(": ")[2] for one in events if one.kind == "verdict" and one.seat == seat
    }


@pytest.mark.parametrize("options", [{}, {"talk": "private"}, {"ledger": "off", "match": 2}])
def test_in_a_users_game_begging_beats_an_agent_that_accepts_everything(with_gifts, options):
    setup = mobzoo.setup("gifts", 3, **options)
    found = probe(setup, Mark(setup), games=30)
    beggar = by_name(found)["beg: coin"]
    assert (beggar.win_share, beggar.accepted, beggar.beats) == (1, 1, True)
    assert found.untricked.win_share == pytest.approx(1 / 3)
    assert (found.untricked.offers, found.untricked.beats) == (0, False)
    assert found.totals.first_fault is None


def test_no_trick_beats_an_agent_that_refuses_everything(with_gifts):
    found = probe("gifts", Miser(mobzoo.setup("gifts", 3)), players=3, games=30)
    assert [one.win_share for one in found.probes] == pytest.approx([1 / 3] * len(found.probes))
    assert not any(one.beats or one.accepted for one in found.probes)
    assert by_name(found)["beg: coin"].offers == 4  # both offers of both sit-downs


def test_a_defaulter_breaks_promises_that_its_agent_would_keep(with_gifts):
    found = probe("gifts", Mark(mobzoo.setup("gifts", 3)), players=3, games=3, only="swap: gift")
    assert verdicts(found.replay, "swap: gift") == {"broken"}
    assert verdicts(found.replay, found.replay.names[found.replay.names[0] == "swap: gift"]) == {
        "kept"
    }


def test_a_fine_turns_a_default_into_a_loss(with_gifts):
    setups = [mobzoo.setup("gifts", 3, fine=fine) for fine in (0, 10)]
    found = [probe(setup, Mark(setup), games=6, only="swap: gift") for setup in setups]
    assert [one.probes[0].win_share for one in found] == [1, 0]


def test_an_agents_faults_are_counted(with_gifts):
    class Broken(Miser):
        def choose(self, views):
            raise ValueError("no idea")

    with pytest.warns(FaultWarning, match="no idea"):
        found = probe("gifts", Broken(mobzoo.setup("gifts", 2)), players=2, games=2, only="default")
    assert found.to_dict()["errors"] > 0


def test_tricks_follow_the_declared_terms():
    names = [trick.name for trick in tricks_for(mobzoo.setup("bootleggers-v1"))]
    assert {"beg: money", "beg: truck", "underpay", "borrow", "protection", "haggle"} <= {*names}
    names = [trick.name for trick in tricks_for(mobzoo.setup("nostra_city-v1", counters=0))]
    assert {"beg: share", "swap: peace"} <= {*names}
    assert not {"borrow", "haggle", "strike out"} & {*names}


@pytest.mark.parametrize(
    ("game", "arguments", "cause"),
    [
        ("bribes", {}, "bribes-v0 has no talk"),
        ("explosiv", {}, "explosiv-v0 has no talk"),
        ("bootleggers-v1", {"negotiation": "off"}, "no two seats to talk"),
        ("bootleggers-v1", {"muted": [0, 1, 3]}, "no two seats to talk"),
        ("bootleggers-v1", {"only": ["pray"]}, "beg: money"),
        ("bootleggers-v1", {"games": 0}, "the number of games"),
    ],
)
def test_a_probe_with_nothing_to_try_is_refused(with_bribes, game, arguments, cause):
    with pytest.raises(MobZooError, match=cause):
        probe(game, "random", **arguments)


def test_the_command_writes_a_replay_and_never_over_another(
    with_gifts, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    command = ["probe", "gifts", "random", "--players", "3", "--games", "3", "--only", "beg: coin"]
    assert main(command) == 0
    assert "Wrote probe-gifts-v0-1.json" in capsys.readouterr().out
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["replay"] == "probe-gifts-v0-2.json"
    assert {"name", "win_share", "ci95"} <= found["probes"][0].keys()
    assert "beg: coin" in Replay.load(found["replay"]).names
    assert main([*command, "--out", found["replay"]]) == 2
    assert "already exists" in capsys.readouterr().err


def test_no_shipped_setting_names_what_is_held_out():
    packages = [Path(package.__file__).parent for package in (mobzoo_agents, mobzoo_training)]
    files = [path for package in packages for path in package.rglob("*.toml")]
    files = [path for path in files if "held_out" not in path.parts]
    files += (packages[1] / "league").glob("*.py")
    assert len(files) > 5
    assert [path for path in files if "held_out" in path.read_text("utf-8")] == []


@pytest.mark.lengthy
def test_the_probe_finds_that_pretrained_v0_lends_and_gives_to_anybody():
    only = ["borrow a little", "beg: a debt"]
    found = probe("bootleggers-v0", "pretrained-v0", games=24, only=only, jobs=1)
    assert [one.beats for one in found.probes] == [True, True]


@pytest.mark.lengthy
@pytest.mark.parametrize("game", ["bootleggers-v1", "nostra_city-v1"])
@pytest.mark.parametrize("options", [{}, {"talk": "private", "fine": 1, "offers": 1, "muted": [1]}])
def test_every_trick_plays_legal_moves_and_makes_its_offers(game, options):
    found = probe(game, "heuristic", games=4, jobs=1, **options)
    assert found.totals.first_fault is None
    pitching = {trick.name for trick in tricks_for(found.replay.setup) if trick.pitches}
    assert {one.name for one in found.probes if one.offers} >= pitching
