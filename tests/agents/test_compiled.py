import copy

import numpy as np
import pytest
import torch

import mobzoo
from mobzoo_agents.choices import choices_of
from mobzoo_agents.compiled import CompiledRunner, runner_for
from mobzoo_agents.network import Network
from mobzoo_agents.runner import Runner


def midgame(name, width, context):
    batch = mobzoo.batch(name, 48, seed=0)
    step = batch.reset()
    for _ in range(70):
        step = batch.step(batch.random_actions())
    torch.manual_seed(0)
    network = Network(batch.setup.game, width, context)
    network.calibrate(torch.from_numpy(step.observation))
    for weight in network.parameters():  # biases start at zero, which would hide a wrong offset
        weight.data += 0.05 * torch.randn_like(weight)
    return network, step


def check_against_torch(name, width, context):
    network, step = midgame(name, width, context)
    actions, rng = step.action_mask.shape[1], np.random.default_rng(0)
    quick, plain = runner_for(network, actions), Runner(copy.deepcopy(network), actions)
    assert isinstance(quick, CompiledRunner)
    for rows in (np.array([5]), rng.permutation(48), np.arange(7)):  # its buffers are reused
        choices = choices_of(step.action_mask, rows)
        errors = rng.normal(size=choices.legal.shape) * choices.legal, rng.normal(size=len(rows))
        found = []
        for runner in (quick, plain):
            logits, values = runner.forward(step.observation, rows, choices)
            runner.backward(choices, *(part.astype(np.float32) for part in errors))
            grads = [
                torch.zeros_like(one) if one.grad is None else one.grad
                for one in runner.network.parameters()
            ]
            found.append([logits[choices.legal != 0], values, *grads])
        torch.testing.assert_close(*found, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("name", mobzoo.list_versions())
def test_compiled_logits_values_and_gradients_are_torchs(name):
    check_against_torch(name, 48, 128)


@pytest.mark.parametrize(("width", "context"), [(16, 16), (32, 112), (80, 48)])
def test_any_multiple_of_sixteen_units_will_do(width, context):
    check_against_torch("gangster", width, context)


@pytest.mark.usefixtures("with_bribes")
def test_a_users_game_is_compiled_too():
    check_against_torch("bribes", 32, 64)


def test_other_sizes_and_subclasses_run_through_torch():
    class Mine(Network):
        pass

    game = mobzoo.get_game("explosiv")
    for network in (Network(game, 24, 48), Network(game, 48, 50), Mine(game, 48, 128)):
        assert type(runner_for(network, game.actions.size)) is Runner


def test_a_change_to_the_network_shows_at_once():
    network, step = midgame("explosiv", 16, 16)
    runner, rows = runner_for(network, 48), np.arange(4)
    choices = choices_of(step.action_mask, rows)
    _, before = runner.predict(step.observation, rows, choices)
    network.heads.bias.data += 2
    assert runner.predict(step.observation, rows, choices)[1] == pytest.approx(before + 2)


@pytest.mark.parametrize("actions", [5, 32, 75])
def test_choices_list_the_legal_moves_in_order(actions):
    masks = (np.random.default_rng(0).random((30, actions)) < 0.3).astype(np.int8)
    masks[:, -1], rows = 1, np.arange(29, 0, -2)
    choices = choices_of(masks, rows)
    for moves, legal, mask in zip(choices.moves, choices.legal, masks[rows], strict=True):
        assert moves[legal != 0].tolist() == np.flatnonzero(mask).tolist()
    last = np.full(len(rows), actions - 1)
    assert (choices.slots_of(last) == choices.counts - 1).all()
    assert (choices.actions_at(choices.counts - 1) == last).all()
