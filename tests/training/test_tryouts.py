import numpy as np
import pytest
import torch

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents.network import Network
from mobzoo_agents.runner import Runner
from mobzoo_training import Settings, evaluate, train
from mobzoo_training.league.aids import Tryouts, gains_of
from mobzoo_training.league.loss import Minibatch, Weights, loss
from mobzoo_training.league.rollout import NONE
from mobzoo_training.league.selfplay import SelfPlay
from mobzoo_training.runs.stopwatch import Stopwatch
from tests.training.test_learning import SMALL


def tryouts_for(setup):
    return Tryouts(setup, np.random.default_rng(0))


def test_the_moves_tried_are_legal_distinct_and_mostly_the_likelier():
    masks = np.tile(np.array([[1, 0, 1, 1], [0, 0, 0, 1]], np.int8), (2000, 1))
    logits = np.tile([2 * np.log(6), 99, 2 * np.log(3), 0], (4000, 1))
    tried = tryouts_for(mobzoo.setup("explosiv")).pick(logits, masks, 2)
    assert (tried[1::2] == [3, NONE]).all()
    assert (tried[::2, 0] != tried[::2, 1]).all()
    assert np.bincount(tried[::2, 0]) / 2000 == pytest.approx([0.6, 0, 0.3, 0.1], abs=0.03)


def test_all_moves_of_a_decision_meet_the_same_luck_and_leave_the_game_alone():
    batch = mobzoo.batch("explosiv", 32, seed=0)
    masks, before = batch.reset().action_mask, batch._records.copy()
    one, other = batch.random_actions(), masks.argmax(axis=1)
    tried = np.stack([one, other, one, np.full(32, NONE)], axis=1)
    chances = tryouts_for(batch.setup).chances(batch._records, masks, tried)
    assert (chances[:, 0] == chances[:, 2]).all()
    assert (chances[:, 0] != chances[:, 1]).any()
    assert not chances[:, 3].any()
    assert (batch._records == before).all()


@pytest.mark.usefixtures("with_bribes")
def test_a_tryout_is_played_on_the_true_secrets():
    """The last move of Bribes wins or loses by a sealed bid that its seat can't see."""
    batch = mobzoo.batch("bribes", 200, players=2, rounds=2, seed=0)
    step, tryouts = batch.reset(), tryouts_for(batch.setup)
    while not step.done.any():
        actions = batch.random_actions()
        chances = tryouts.chances(batch._records, step.action_mask, actions[:, None])[:, 0]
        step = batch.step(actions)
    assert step.done.all()
    assert (np.sign(chances.round(6) - 0.5) == np.sign(step.win_share[:, 1] - 0.5)).all()


def test_gains_compare_only_the_moves_of_one_closed_decision():
    tried = np.array([[4, 2, NONE], [1, 2, NONE], [NONE] * 3, [0, 1, 2]])
    chances = np.array([[0.1, 0.3, 0], [0.9, 0.7, 0], [0, 0, 0], [1, 0, 0]], np.float32)
    expected = np.array([[-1, 1, 0], [1, -1, 0], [0, 0, 0], [0, 0, 0]])
    assert gains_of(tried, chances, np.arange(3)) == pytest.approx(expected, abs=1e-5)


def test_the_loss_moves_probability_only_among_the_tried_moves():
    logits = torch.zeros((1, 4), requires_grad=True)
    row = ([1, 1, 1, 1], 0, 0.0, NONE, 0.0, 0.0, [3, 1, NONE], [1.0, -1.0, 0.0], 1.0)
    batch = Minibatch(*(torch.tensor([part]) for part in row))
    weights = Weights(0, policy=0, entropy=0, imitation=0, tryouts=2)
    loss(logits, torch.zeros(1), batch, Settings(), weights)[0].backward()
    assert logits.grad[0].tolist() == pytest.approx([0, 1, 0, -1])


def test_tryouts_teach_more_than_ppo_from_as_many_samples(tmp_path):
    def learnt(tryouts):
        config = SMALL | {"warm_start": 0, "imitation": 0, "tryouts": tryouts}
        run = train("explosiv", steps=40_000, config=config, out=tmp_path / str(tryouts)).run
        return evaluate("explosiv", run, "random", games=1000, jobs=1)

    assert learnt(4).ci95[0] > learnt(0).ci95[1]


def test_a_single_tryout_is_refused(tmp_path):
    with pytest.raises(MobZooError, match="tryouts must be 0 or at least 2"):
        train("explosiv", steps=10, config={"tryouts": 1}, out=tmp_path)


@pytest.mark.parametrize("in_talk", [True, False])
def test_tryouts_can_keep_out_of_sit_downs(in_talk):
    setup, rng = mobzoo.setup("nostra_city-v0"), np.random.default_rng(0)
    settings = Settings(games=16, rollout=300, tryouts=2, tryouts_in_talk=in_talk)
    tables = SelfPlay(setup, settings, {"heuristic": "heuristic-v0"}, [], rng, Stopwatch())
    runner = Runner(Network(setup.game, 4, 4), setup.game.actions.size)
    tables.gather(runner, 300, advised=False, trying=True)
    seen, size = tables.rollout.decisions, tables.rollout.size
    tried = (seen.tried[:size] != NONE).all(axis=1)
    answers = seen.mask[:size, setup.game.terms.accept] != 0
    assert set(tried[answers]) == {in_talk}
    assert tried[~answers].any()
