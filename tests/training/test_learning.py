import json
import math
import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import mobzoo
from mobzoo_agents import load
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_training import Settings, evaluate, train
from mobzoo_training.league.loss import Minibatch, Weights, loss, weights_at
from mobzoo_training.league.rollout import NONE
from mobzoo_training.tournaments.contest import make_contest
from mobzoo_training.tournaments.matches import Referee
from mobzoo_training.tournaments.schedule import OneAgainstTheRest

SMALL = {"width": 32, "context": 48, "games": 128, "rollout": 4096}
DRILL_FIGURES = {"loss/drills", "talk/bad_offers_taken", "talk/good_offers_taken"}
TALK_FIGURES = {"talk/offers", "talk/bargains", "talk/offers_accepted", "talk/promises_kept"}
PAGE = Path(__file__).parents[2] / "docs" / "training.md"


def logged(run):
    log = EventAccumulator(str(run / "tensorboard")).Reload()
    return {tag: [point.value for point in log.Scalars(tag)] for tag in log.Tags()["scalars"]}


def test_self_play_alone_learns_to_win_from_every_seat(tmp_path):
    alone = {"warm_start": 0, "imitation": 0, "opponent_seats": 0, "play_temperature": 1}
    train("explosiv", steps=200_000, config=SMALL | alone, out=tmp_path)
    setup = mobzoo.setup("explosiv")
    agents = [load(tmp_path, setup, seed=0), load("random", setup, seed=0)]
    with closing(
        Referee(make_contest(setup, agents, OneAgainstTheRest(4), games=1, seed=0))
    ) as referee:
        played = referee.play(range(256))
    by_seat = (played.win_share * (played.entrant == 0)).sum(axis=1).mean(axis=0)
    assert by_seat.min() > 0.38  # par is 0.25, give or take 0.027


def test_the_warm_start_alone_learns_from_the_heuristic(tmp_path):
    train(
        "explosiv",
        steps=100_000,
        config=SMALL | {"warm_start": 1, "evaluate_every": 60_000},
        out=tmp_path,
    )
    figures = logged(tmp_path)
    assert set(figures["schedule/policy"]) == {0}
    assert figures["update/agreement"][-1] > 2 * figures["update/agreement"][0]
    assert evaluate("explosiv", tmp_path, "random", games=400).ci95[0] > 0.33
    unlogged = {"loss/tryouts", "loss/central_value", *TALK_FIGURES, *DRILL_FIGURES}
    assert {*figures, *unlogged} == set(re.findall(r"^\| `(\w+/\w+)` \|", PAGE.read_text(), re.M))


@pytest.mark.usefixtures("with_bribes")
def test_a_users_game_without_a_heuristic_is_learnt_by_the_defaults(tmp_path):
    assert heuristic_of(mobzoo.get_game("bribes")) is None
    train("bribes", players=2, steps=200_000, config=SMALL, out=tmp_path)
    assert evaluate("bribes", tmp_path, "random", games=2000, players=2).ci95[0] > 0.52


@pytest.mark.parametrize("name", mobzoo.list_games())
def test_every_game_trains_to_finite_figures_and_an_agent_that_plays(name, tmp_path):
    train(name, steps=1500, config={"games": 16, "rollout": 500}, out=tmp_path)
    assert all(math.isfinite(value) for line in logged(tmp_path).values() for value in line)
    assert evaluate(name, tmp_path, "random", games=1, max_cycles=20).deals == 1


def loss_and_gradient(logits, mask, action, old_log_prob, advantage, advice=NONE, entropy=0.0):
    logits = torch.tensor([logits], dtype=torch.float32, requires_grad=True)
    row = (mask, action, old_log_prob, advice, advantage, 0.0, [NONE], [0.0], 1.0)
    batch = Minibatch(*(torch.tensor([part]) for part in row))
    weights = Weights(0, policy=1, entropy=entropy, imitation=1, tryouts=1)
    total, figures = loss(logits, torch.zeros(1), batch, Settings(), weights)
    total.backward()
    return [total.item(), *map(float, figures.values())], logits.grad[0].numpy()


@pytest.mark.parametrize(
    ("logits", "mask", "old_log_prob"),
    [
        ([0, 5, 5], [1, 0, 0], 0.0),
        ([1e4, -1e4, 0], [1, 1, 1], -200.0),
        ([-1e4, 1e4, 0], [1, 1, 0], 0.0),
    ],
    ids=["one legal action", "now certain", "now impossible"],
)
def test_the_loss_and_its_gradient_stay_finite(logits, mask, old_log_prob):
    figures, gradient = loss_and_gradient(logits, mask, 0, old_log_prob, -1.0, 0, entropy=0.1)
    assert np.isfinite([*figures, *gradient]).all()


def test_a_good_move_is_encouraged_up_to_the_clip_and_illegal_ones_are_left_alone():
    _, gradient = loss_and_gradient([0, 0, 9], [1, 1, 0], 0, math.log(0.5), advantage=1.0)
    assert gradient == pytest.approx([-0.5, 0.5, 0])
    _, gradient = loss_and_gradient([0, 0, 9], [1, 1, 0], 0, math.log(0.4), advantage=1.0)
    assert not gradient.any()


def test_imitation_comes_first_and_then_fades_with_entropy_and_step_size():
    settings = Settings(learning_rate=1, final_learning_rate=0, entropy=0.2, imitation=0.4)
    assert weights_at(0.25, 0.5, True, settings) == (0.75, 0, 0, 1, 0)
    assert weights_at(0.75, 0.5, True, settings) == pytest.approx((0.25, 1, 0.1, 0.2, 0))
    assert weights_at(0, 0, False, settings) == (1, 1, 0.2, 0, 0)
    trying = Settings(tryouts=2, tryout_weight=5)
    assert [weights_at(spent, 0.5, True, trying).tryouts for spent in (0.4, 0.6)] == [0, 5]


def test_the_page_lists_every_setting_as_it_is():
    for name, field in Settings.model_fields.items():
        default = json.dumps(field.default).removesuffix(".0")
        assert f"| `{name}` | `{default}` | {field.description} |" in PAGE.read_text()
