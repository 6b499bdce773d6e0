import copy

import pytest
import torch

import mobzoo
from mobzoo_agents.compiled import runner_for
from mobzoo_agents.network import Network
from mobzoo_training.league.optimiser import Optimiser, orthogonalised


@pytest.mark.parametrize("shape", [(300, 32), (32, 300), (48, 48)])
def test_muons_step_has_the_gradients_directions_at_about_one_size(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    gradient = left * torch.logspace(0, -2, min(shape)) @ right
    sizes = left.T @ orthogonalised(gradient) @ right.T
    assert 0.6 < sizes.diagonal().min() < sizes.diagonal().max() < 1.25
    assert (sizes - sizes.diagonal().diag()).abs().max() < 0.01


def test_a_gradient_of_zeroes_moves_nothing():
    assert not orthogonalised(torch.zeros(20, 16)).any()


def give_gradients(seed, *networks):
    for network in networks:
        torch.manual_seed(seed)
        for weight in network.parameters():
            weight.grad = torch.empty_like(weight).copy_(torch.randn(weight.shape))


def test_adam_on_the_compiled_layout_is_torchs_adam():
    ours = Network(mobzoo.get_game("explosiv"), 16, 32)
    theirs = copy.deepcopy(ours)
    runner_for(ours, 48)
    mine = Optimiser(ours, muon=False)
    usual = torch.optim.Adam(theirs.parameters(), 0.01, betas=(0.9, 0.99), eps=1e-6)
    for seed in range(3):
        give_gradients(seed, ours, theirs)
        mine.step(0.01)
        usual.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


@pytest.mark.parametrize("muon", [False, True])
def test_a_restored_optimiser_takes_the_same_step(muon):
    network = Network(mobzoo.get_game("explosiv"), 16, 32)
    runner_for(network, 48)
    optimiser = Optimiser(network, muon)
    give_gradients(0, network)
    optimiser.step(0.01)
    again = runner_for(copy.deepcopy(network), 48).network
    restored = Optimiser(again, muon)
    assert restored.restore(
        {name: one.contiguous().numpy() for name, one in optimiser.state.items()}
    )
    give_gradients(1, network, again)
    optimiser.step(0.01)
    restored.step(0.01)
    torch.testing.assert_close(again.state_dict(), network.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("size", [1e-8, 1e-13, 1e-16, 1e-20, 1e-40])
def test_a_momentum_that_dies_away_never_makes_a_larger_step(size):
    torch.manual_seed(0)
    assert torch.linalg.matrix_norm(orthogonalised(size * torch.randn(64, 32)), 2) < 1.25
