import json

import pytest

import mobzoo
import mobzoo_agents
import mobzoo_training
from mobzoo import MobZooError
from mobzoo_app.commands import ablate as command
from mobzoo_training.tournaments.ablation import ablate

SMALL = {"games": 12, "players": 3, "seed": 4, "jobs": 1}


class Witness(mobzoo_agents.Agent):
    """Plays the heuristic, and notes who was muted and whether it sat down, in each game."""

    def __init__(self, setup):
        super().__init__(setup, 0)
        self.inner, self.seen = mobzoo_agents.load("heuristic", setup, seed=0), set()

    def choose(self, views):
        for record, seat, game in zip(views.records, views.seat, views.ids, strict=True):
            if (talk := self.setup.game.state(record).talk).muted or talk.stage:
                self.seen.add((int(game), int(seat), int(talk.muted), bool(talk.stage)))
        return self.inner.act_batch(views)


def test_the_muted_seat_is_the_agents_own_in_every_rotation():
    witness = Witness(mobzoo.setup("nostra_city", 3))
    found = ablate("nostra_city", witness, "heuristic", **SMALL)
    talking = {(game, game % 3, 0, True) for game in range(12)}
    muted = {(game, game % 3, 1 << game % 3, False) for game in range(12)}
    assert witness.seen == talking | muted
    assert (found.games, found.deals, found.totals[0].games) == (12, 4, 36)


def test_talk_and_off_are_the_games_that_evaluate_plays():
    found = ablate("bootleggers", "heuristic:style=rat", "heuristic", rounds=8, **SMALL)
    for condition, negotiation in ((found.talk, "full"), (found.off, "off")):
        options = {"rounds": 8, "negotiation": negotiation, **SMALL}
        alone = mobzoo_training.evaluate(
            "bootleggers", "heuristic:style=rat", "heuristic", **options
        )
        ours = (condition.win_share, *condition.ci95, condition.mean_score)
        assert ours == pytest.approx((alone.win_share, *alone.ci95, alone.mean_score))
    for condition in (found.muted, found.off):
        low, high = condition.score_change_ci95
        assert low < condition.score_change < high
        assert condition.score_change == pytest.approx(condition.mean_score - found.talk.mean_score)
        assert condition.win_change == pytest.approx(condition.win_share - found.talk.win_share)


def test_the_command_reports_as_text_and_as_json(capsys):
    command.ablate("nostra_city", "random", games=4, jobs=1, json=True)
    found = json.loads(capsys.readouterr().out)
    assert (found["against"], found["deals"]) == ("random", 1)
    assert found["muted"]["score_change_ci95"] is None
    command.ablate("nostra_city", "random", games=4, jobs=1)
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "its seat muted" in line)
    assert f"{found['muted']['mean_score']:.1f}" in line


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("explosiv", {}, "no talk"),
        ("bootleggers", {"muted": [1]}, "leave them out"),
        ("nostra_city", {"negotiation": "off"}, "leave them out"),
    ],
)
def test_a_table_without_talk_is_refused(game, options, cause):
    with pytest.raises(MobZooError, match=cause):
        ablate(game, "random", **options)
