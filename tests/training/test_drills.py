import numpy as np
import pytest
import torch

import mobzoo
import mobzoo_agents
from mobzoo.core.negotiation import offers
from mobzoo_training import Settings, train
from mobzoo_training.league.drills import Drills
from mobzoo_training.league.loss import Minibatch, Weights, loss
from mobzoo_training.league.ppo import LeagueTrainer
from mobzoo_training.league.rollout import NONE, Rollout
from tests.training.test_learning import logged

COUNT = 60


class Always:
    """A runner that is all but sure of one action."""

    def __init__(self, action):
        self.action = action

    def predict(self, observations, rows, choices):
        return 9.0 * (choices.moves == self.action), None


class Watched(mobzoo_agents.Agent):
    def __init__(self, setup):
        super().__init__(setup, 0)
        self.agent, self.offers, self.answers = mobzoo_agents.load("heuristic", setup), [], {}

    def choose(self, views):
        actions = self.agent.act_batch(views)
        self.offers += [offers.on_table(view) for view in views]
        self.answers |= dict(zip(map(bytes, views.observation), actions, strict=True))
        return actions


def drilled(game, answer):
    batch = mobzoo.batch(game, 16, seed=0)
    setup, terms, teacher = batch.setup, batch.setup.game.terms, Watched(batch.setup)
    drills = Drills(setup, terms, teacher, COUNT, np.random.default_rng(0))
    batch.reset()
    rollout = Rollout(COUNT, 1, 4, setup.game.observation_size, setup.game.actions.size)
    runner = Always(getattr(terms, answer))
    assert drills.add_to(rollout, runner) == {}  # no seat has had the floor yet
    for _ in range(300):
        drills.note(batch, batch.step(teacher.agent.act_batch(batch.views())))
    before = batch.positions().records
    figures = drills.add_to(rollout, runner)
    assert np.array_equal(batch.positions().records, before)
    seen = rollout.decisions
    advice = np.array(
        [np.flatnonzero(mask)[at] for mask, at in zip(seen.mask, seen.advice, strict=True)]
    )
    return terms, teacher, rollout, advice, figures


@pytest.mark.parametrize("game", ["bootleggers-v1", "nostra_city-v1"])
def test_drills_hold_the_teachers_answers_to_all_kinds_of_offer(game):
    terms, teacher, rollout, advice, figures = drilled(game, "accept")
    assert (rollout.size, rollout.closed) == (COUNT, 0)
    said = np.array([teacher.answers[bytes(row)] for row in rollout.decisions.observation])
    assert np.array_equal(advice, np.where(said == terms.accept, terms.accept, terms.passing))
    assert sum(not offer.get("give") for offer in teacher.offers) > 10
    assert len(set(map(str, teacher.offers))) > COUNT
    assert figures["talk/bad_offers_taken"] > 0.99
    rollout.carry_over()
    assert (rollout.size, rollout.closed) == (0, 0)


def test_a_network_is_drilled_on_what_it_gets_wrong():
    terms, *_, for_the_gullible, _ = drilled("bootleggers-v1", "accept")
    *_, for_the_deaf, _ = drilled("bootleggers-v1", "passing")
    assert (for_the_gullible == terms.accept).mean() < 0.1
    assert (for_the_deaf == terms.accept).mean() > 0.4


def test_a_drill_teaches_its_answer_and_nothing_of_value_or_advantage():
    logits, value = torch.zeros(1, 2, requires_grad=True), torch.zeros(1, requires_grad=True)
    one, second, none = torch.ones(1), torch.tensor([1]), torch.full((1, 0), NONE)
    batch = Minibatch(torch.ones(1, 2), second, -one, second, -9 * one, one, none, none, 0 * one)
    settings, weights = Settings(drills=0.1, drill_weight=2.0), Weights(1, 1, 0, 1, 0)
    loss(logits, value, batch, settings, weights)[0].backward()
    assert logits.grad.tolist() == [[1, -1]]
    assert value.grad.tolist() == [0]


@pytest.mark.parametrize(
    ("config", "drills"),
    [
        ({}, 0.1),
        ({"drills": 0}, 0),
        ({"warm_start": 0, "imitation": 0}, 0),
        ({"warm_start": 0, "imitation": 0, "drills": 0.2}, 0.2),
    ],
)
def test_tuned_drills_go_with_the_teacher(config, drills):
    assert LeagueTrainer.settings_for(mobzoo.setup("bootleggers-v1"), config, None).drills == drills


@pytest.mark.lengthy
def test_drills_teach_a_network_to_tell_good_offers_from_bad(tmp_path):
    config = {"games": 32, "rollout": 1024, "minibatch": 64, "drills": 1.0, "evaluate_every": 0}
    train("bootleggers-v1", steps=16_000, config=config, out=tmp_path)
    figures = logged(tmp_path)
    gap = np.subtract(figures["talk/good_offers_taken"], figures["talk/bad_offers_taken"])
    assert abs(gap[0]) < 0.1
    assert gap[-3:].mean() > 0.15


@pytest.mark.lengthy
def test_drills_go_with_a_memory_and_a_central_critic(tmp_path):
    config = {"games": 8, "rollout": 256, "memory": 16, "central_critic": True, "evaluate_every": 0}
    train("bootleggers-v1", steps=600, config=config, out=tmp_path)
    assert any(logged(tmp_path)["loss/drills"])
