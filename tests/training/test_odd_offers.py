import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.negotiation import offers
from mobzoo_agents.choices import choices_of
from mobzoo_training import Settings, train
from mobzoo_training.league.odd_offers import OddOffers
from mobzoo_training.league.rollout import NONE
from mobzoo_training.league.selfplay import SelfPlay
from mobzoo_training.league.talk import TalkCounts, detailing
from tests.training.test_learning import DRILL_FIGURES, TALK_FIGURES, logged


@pytest.mark.parametrize("game", ["bootleggers-v1", "nostra_city-v1"])
def test_a_network_that_never_talks_is_made_to_ask_for_and_give_every_kind_of_term(game):
    batch = mobzoo.batch(game, 48, seed=0, observations=False)
    step, rows, terms = batch.reset(), np.arange(48), batch.setup.game.terms
    odd = OddOffers(terms, step.action_mask.shape[1], np.random.default_rng(0))
    played, one_sided = set(), 0
    for _ in range(350):
        choices = choices_of(step.action_mask, rows)
        silent = 20.0 * (choices.moves == terms.passing)
        slots = odd.slots(choices, silent, detailing(batch.positions()))
        drafting = step.action_mask[:, terms.give : terms.accept].any(axis=1)
        talking = step.action_mask[:, terms.open : terms.stop].any(axis=1)
        assert (slots[~talking & ~detailing(batch.positions())] == NONE).all()
        usual = np.where(talking, terms.passing, batch.random_actions())
        actions = np.where(slots == NONE, usual, choices.actions_at(slots))
        assert (actions[drafting] != terms.passing).all()
        for row in np.flatnonzero(step.action_mask[:, terms.accept])[:1]:
            one_sided += not offers.on_table(batch.view(row)).get("give")
        played |= set(actions.tolist())
        step = batch.step(actions)
    assert played >= {*range(terms.give, terms.accept), terms.counter}
    assert one_sided > 10


def test_talk_is_counted_by_the_moves_played():
    batch = mobzoo.batch("bootleggers-v1", 2, seed=0)
    batch.reset()
    terms = batch.setup.game.terms
    counts = TalkCounts(terms, batch.setup.game.actions.size)
    moves = [terms.open + 1, terms.send, terms.counter, terms.accept, terms.passing]
    assert counts.note(np.array(moves)).tolist() == [0, 2]
    expected = {"talk/offers": 40, "talk/bargains": 20, "talk/offers_accepted": 0.5}
    assert counts.figures(batch.positions()) == expected
    assert counts.figures(batch.positions()) == {}


def test_other_rules_add_a_muted_seat_and_each_rule_of_talk():
    settings = Settings(other_tables=0.3, other_rules=0.2)
    tables = settings.tables(mobzoo.setup("bootleggers-v1"))
    assert sum(share for _, share in tables) == pytest.approx(1)
    assert tables[0][1] == pytest.approx(0.5)
    options = [setup.options for setup, _ in tables]
    assert {one.fine for one in options} == {0, 5, 17}
    assert {one.muted for one in options} == {(), (0,)}
    assert {one.talk for one in options} == {"public", "private"}
    assert {one.ledger for one in options} == {"public", "off"}
    silent = settings.tables(mobzoo.setup("explosiv"))
    assert [share for _, share in silent] == pytest.approx([0.7, 0.15, 0.15])


def test_shares_of_rollouts_over_one_are_refused(tmp_path):
    with pytest.raises(MobZooError, match="other_tables and other_rules add up"):
        train("explosiv", config={"other_tables": 0.6, "other_rules": 0.6}, out=tmp_path)


@pytest.mark.lengthy
def test_a_run_with_odd_offers_and_other_rules_logs_its_talk(tmp_path):
    config = {"games": 32, "rollout": 1024, "odd_seats": 0.5, "other_rules": 0.5}
    config |= {"drills": 0.1, "offer_cost": 0.01}
    train("bootleggers-v1", steps=4000, config=config | {"evaluate_every": 0}, out=tmp_path)
    figures = logged(tmp_path)
    assert set(figures) >= TALK_FIGURES | DRILL_FIGURES
    assert all(0 < share < 1 for share in figures["talk/offers_accepted"])


def test_odd_seats_fade_out_before_the_run_ends(tmp_path, monkeypatch):
    chances, gather = [], SelfPlay.gather

    def noting(tables, *args, **kwargs):
        chances.append(tables.odd_seats)
        return gather(tables, *args, **kwargs)

    monkeypatch.setattr(SelfPlay, "gather", noting)
    config = {"games": 8, "rollout": 100, "odd_seats": 0.5, "evaluate_every": 0}
    train("explosiv", steps=1000, config=config, out=tmp_path)
    assert chances == sorted(chances, reverse=True)
    assert chances[0] == 0.5
    assert 0 < chances[len(chances) // 2] < 0.25
    assert chances[-2:] == [0, 0]
