import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from benchmarks import suite_table
from mobzoo import MobZooError
from mobzoo.core.negotiation.state import Side, Stage
from mobzoo_agents.talk import talk_of
from mobzoo_app.cli import main
from mobzoo_training import benchmark
from mobzoo_training.held_out.populations import NETWORKS
from mobzoo_training.tournaments import suite
from mobzoo_training.tournaments.schedule import deal_of
from mobzoo_training.tournaments.suite import Match, SuiteResult

TALKING = ("bootleggers-v1", "nostra_city-v1")
WEIGHTS = "9acca74f40f67597"
DEAL = 1133775634659246582
MOVES = {
    "bootleggers-v1": "ddccef45 a692d79e ddccef45 4cc26f56 c3f9f1a4 6f703be7",
    "explosiv-v0": "0a004320 6b1a3cb6",
    "gangster-v0": "c0cf7447 1d521211",
    "nostra_city-v1": "6fa1c0a8 3edc7250 fabb91da bad89d40 67786cee bfaedd8a",
}


def played(game, guest, population, games=4):
    """`guest` in seat 0. Yields the true talk, the step and the moves that are to follow."""
    batch = mobzoo.batch(game, games, 4, seed=5, auto_reset=False, observations=False)
    agents = [
        mobzoo_agents.load(one, game, seed=1) for one in (guest, suite.member(population, game))
    ]
    step = batch.reset()
    while not step.done.all():
        actions = np.zeros(games, np.int64)
        for agent, seated in zip(agents, (step.seat == 0, step.seat != 0), strict=True):
            if (rows := seated & ~step.done).any():
                actions[rows] = agent.act_batch(batch.views(rows))
        rules = batch.setup.game
        yield talk_of(rules, batch.positions().records) if rules.terms else None, step, actions
        step = batch.step(actions)


def hash_of_moves(game, population):
    guest = "heuristic-v0" if game == "explosiv-v0" else "heuristic-v1"
    moves = [actions for *_, actions in played(game, guest, population, games=2)]
    return hashlib.sha256(np.array(moves).tobytes()).hexdigest()[:8]


@pytest.mark.lengthy
@pytest.mark.parametrize("game", suite.GAMES)
def test_the_populations_are_frozen(game):
    names = dict.fromkeys(one.population for one in suite.plan([game], 1))
    del names[suite.SEARCH.name]  # whose own tests freeze it
    assert [hash_of_moves(game, name) for name in names] == MOVES[game].split()


def test_the_suite_is_pinned():
    files = sorted(NETWORKS.glob("*.safetensors"))
    weights = b"".join(path.read_bytes() for path in files)
    assert hashlib.sha256(weights).hexdigest()[:16] == WEIGHTS
    assert max(path.stat().st_size for path in files) < 400_000
    matches = suite.plan(suite.GAMES, suite.MOST_GAMES)
    assert (len(matches), sum(one.games for one in matches)) == (40, 8704)
    assert deal_of(suite._contest("random", suite.plan(["explosiv-v0"], 1)[:2]).seed, 0) == DEAL
    searches = [suite.member("search", game) for game in suite.GAMES]
    assert searches == [f"search-v1:sims={sims}" for sims in (24, 200, 24, 16)]
    assert [one.name for one in suite.POPULATIONS if not one.held_out] == ["search"]


def test_the_agent_is_guest_and_host_in_every_seat():
    schedule = suite._Visits((4, 8, 12, 16))
    tables = np.array([schedule.line_up(table) for table in range(16)]).reshape(4, 4, 4)
    assert (tables == 0).sum(axis=1).tolist() == [[1] * 4, [3] * 4] * 2
    assert (tables == 0).sum(axis=2).tolist() == [[1] * 4, [3] * 4] * 2
    assert tables.max(axis=(1, 2)).tolist() == [1, 1, 2, 2]


def test_populations_count_alike_however_many_games_they_play():
    matches = [
        Match("a", "honest", "guest", 100, 10),
        Match("a", "honest", "host", 100, 50),
        *(Match(game, "search", "guest", 10, 7) for game in "ab"),
        *(Match(game, "search", "host", 10, 9) for game in "ab"),
    ]
    found = SuiteResult("x", matches, {})
    assert {name: one.score for name, one in found.populations.items()} == pytest.approx(
        {"honest": 0.3, "search": 0.8}
    )
    assert found.mean.score == pytest.approx(0.55)
    assert found.worst == ("honest", found.populations["honest"])
    assert found.populations["honest"].ci95 == pytest.approx(
        (0.2407, 0.3668), abs=1e-4
    )  # 60 of 200
    assert not found.whole


@pytest.mark.parametrize("games", [1, 64])
def test_the_interval_of_the_mean_holds_the_truth(games):
    rng, matches = np.random.default_rng(0), suite.plan(suite.GAMES, games)
    chances = [rng.uniform(0.05, 0.45) + 0.5 * (one.role == "host") for one in matches]

    def mean(wins):
        return suite._mean([replace(m, wins=won) for m, won in zip(matches, wins, strict=True)])

    truth = mean(np.multiply(chances, games)).score
    limits = [mean(rng.binomial(games, chances)).ci95 for _ in range(300)]
    assert np.mean([low <= truth <= high for low, high in limits]) >= 0.95


@pytest.mark.lengthy
@pytest.mark.parametrize("game", TALKING)
def test_loners_strike_no_bargain(game):
    passing, asked = mobzoo.get_game(game).terms.passing, 0
    for talk, step, actions in played(game, "heuristic-v1", "loners"):
        talking = (talk["stage"] != Stage.CLOSED) & (step.seat != 0) & ~step.done
        assert (actions[talking] == passing).all()
        asked += (talking & (talk["stage"] == Stage.ANSWER)).sum()
    assert asked


@pytest.mark.lengthy
@pytest.mark.parametrize("game", TALKING)
def test_the_honest_keep_their_word_and_swindlers_break_it(game):
    def share_kept(population):
        *_, (talk, _, _) = played(game, "heuristic-v1:style=honest", population, games=8)
        kept, broken = (talk["words"][field][:, 1:].sum() for field in ("kept", "broken"))
        return kept / (kept + broken)

    assert share_kept("honest") > 0.85 > 0.7 > share_kept("swindlers")


@pytest.mark.lengthy
def test_a_betrayer_is_shunned_by_grudge_holders_and_forgiven_by_the_honest():
    game, bargains = "nostra_city-v1", {}
    accept = mobzoo.get_game(game).terms.accept
    for population in ("grudges", "honest"):
        bargains[population] = 0
        for talk, _, actions in played(game, "heuristic-v1:style=rat", population, games=8):
            for one in talk[actions == accept]:
                parties = sorted((one["author"], one["partner"]))
                betrayed = parties[0] == 0 and one["words"]["broken"][0, parties[1]] > 0
                bargains[population] += betrayed
    assert bargains["grudges"] == 0 < bargains["honest"]


@pytest.mark.lengthy
def test_the_honest_give_a_beggar_nothing():
    game, begged = "bootleggers-v1", 0
    for talk, step, actions in played(game, suite.member("swindlers", game), "honest"):
        rows = (talk["stage"] == Stage.ANSWER) & (step.seat != 0) & ~step.done
        rows &= ~talk["terms"][:, Side.GIVE].any(axis=1)
        assert (actions[rows] != mobzoo.get_game(game).terms.accept).all()
        begged += rows.sum()
    assert begged


@pytest.mark.lengthy
def test_a_gullible_agent_falls_among_swindlers(monkeypatch):
    monkeypatch.setattr(suite, "POPULATIONS", suite.POPULATIONS[1:2])
    wary, gullible = (
        benchmark(agent, suite="mobzoo-v1", only="bootleggers", games=24, jobs=1).mean
        for agent in ("heuristic", suite_table.GULLIBLE)
    )
    assert gullible.ci95[1] < wary.ci95[0]


@pytest.mark.lengthy
def test_the_quick_suite_says_its_size_first_and_draws_a_picture(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = ["benchmark", "random", "--suite", "mobzoo-v1", "--quick", "--only", "explosiv"]
    assert main(command) == 0
    out, err = capsys.readouterr()
    assert err.startswith("mobzoo: 6 games, in which a language model makes about ")
    assert "Worst:" in out
    assert "only a part" in out
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [(one["name"], one["held_out"]) for one in found["populations"]] == [
        ("pupils", True),
        ("strays", True),
        ("search", False),
    ]
    assert found["picture"] == "benchmark-2.png"
    assert (tmp_path / found["picture"]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("random --suite mobzoo-v2", "mobzoo-v0, mobzoo-v1"),
        ("random --quick", "go with --suite mobzoo-v1"),
        ("random --games 4", "one size only"),
        ("random --suite mobzoo-v1 --games 257", "256"),
        ("random --suite mobzoo-v1 --games 2 --quick", "not both"),
        ("random --suite mobzoo-v1 --only chess", "the choices are: bootleggers"),
        ("random --suite mobzoo-v1 --picture nowhere/a.png", "no such folder"),
        ("search:ms=5 --suite mobzoo-v1", "no budget in time"),
    ],
)
def test_a_bad_request_is_refused_before_any_play(words, cause, capsys):
    assert main(["benchmark", *words.split()]) == 2
    assert cause in capsys.readouterr().err


def test_only_a_population_can_be_named():
    with pytest.raises(MobZooError, match="honest, swindlers"):
        mobzoo_agents.load(suite.member("saints", "bootleggers-v1"), "bootleggers-v1")


def test_the_published_table_is_that_of_the_stored_rows():
    rows = suite_table.read_rows()
    hint = "run `python -m benchmarks.suite_table --redraw`"
    assert suite_table.page_with(rows) == suite_table.PAGE.read_text("utf-8"), hint
    for row in rows.values():
        unplayed = [replace(one, wins=0.0) for one in row.result.matches]
        assert unplayed == suite.plan(suite.GAMES, row.games)
