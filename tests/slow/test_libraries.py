"""The recipes of docs/libraries.md. `-s` prints the win shares that the page quotes."""

import numpy as np
import pytest
import torch

import mobzoo
from examples import tianshou_dqn, torchrl_ppo

GAMES_A_SEAT = 1000

pytestmark = [
    pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using"),
    pytest.mark.parametrize("recipe", [torchrl_ppo, tianshou_dqn], ids=["torchrl", "tianshou"]),
]


def against_random(agent):
    """The win share from each seat, and the reach of its 95% interval."""
    players = agent.setup.players
    batch = mobzoo.batch(agent.setup, players * GAMES_A_SEAT, seed=1, auto_reset=False)
    step, seat = batch.reset(), np.arange(batch.games) % players
    while not step.done.all():
        actions, turn = batch.random_actions(), (step.seat == seat) & ~step.done
        if turn.any():
            actions[turn] = agent.act_batch(batch.views(turn))
        step = batch.step(actions)
    wins = step.win_share[np.arange(batch.games), seat].reshape(-1, players)
    return wins.mean(axis=0), 1.96 * wins.std(axis=0) / GAMES_A_SEAT**0.5


def test_a_recipe_learns_to_win_from_every_seat(recipe):
    setup = mobzoo.setup("explosiv", 2, reward="score")
    before, slack = against_random(recipe.Greedy(setup, recipe.train(setup, updates=0)))
    after, reach = against_random(recipe.Greedy(setup, recipe.train(setup)))
    print(f"\n{recipe.__name__}: from {before} ± {slack} to {after} ± {reach}")
    assert (after - reach > np.maximum(before + slack, 0.55)).all()


@pytest.mark.parametrize("game", mobzoo.list_games())
def test_a_recipe_trains_on_any_game_through_its_truncations(recipe, game):
    setup = mobzoo.setup(game, reward="score", max_cycles=2)
    before, after = (
        torch.nn.utils.parameters_to_vector(recipe.train(setup, updates, 160).parameters())
        for updates in (0, 1)
    )
    assert after.isfinite().all()
    assert not after.equal(before)
