"""Self-play DQN through Tianshou's PettingZoo wrapper, with one network for all seats.

Run it with `python examples/tianshou_dqn.py`. docs/libraries.md explains the choices.
"""

import logging

import numpy as np
import torch
from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.utils.net.common import Net
from tianshou.utils.torch_utils import policy_within_training_step

import mobzoo
import mobzoo_agents
import mobzoo_training

TABLES = 16

# It warns at every collection that each game has several returns.
logging.getLogger("tianshou.data.stats").setLevel(logging.ERROR)


def train(setup, updates=10, steps=1024, seed=0):
    """Returns a network from observations to the actions' values."""
    torch.manual_seed(seed)
    np.random.seed(seed)
    env = PettingZooEnv(mobzoo.env(setup))
    envs = DummyVectorEnv([lambda: PettingZooEnv(mobzoo.env(setup))] * TABLES)
    envs.seed(seed)
    network = Net(
        state_shape=setup.game.observation_size,
        action_shape=setup.game.actions.size,
        hidden_sizes=[64],
        dueling_param=({}, {}),
    )
    policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.5)
    # Tianshou bootstraps from the next observation, which is usually a rival's. Over a horizon
    # this long that counts for nothing (0.9 ** 48 < 1%), and a seat learns from its own rewards.
    learner = DQN(
        policy=policy, optim=AdamOptimizerFactory(lr=4e-3), gamma=0.9, n_step_return_horizon=48
    )
    table = MultiAgentOffPolicyAlgorithm(algorithms=[learner] * setup.players, env=env)
    buffer = VectorReplayBuffer(16 * steps, TABLES)
    collector = Collector(table, envs, buffer, exploration_noise=True)
    collector.reset()
    with policy_within_training_step(table.policy):
        for _ in range(updates):
            collector.collect(n_step=steps)
            for _ in range(steps // 64):
                table.update(buffer, sample_size=512)
    return network


class Greedy(mobzoo_agents.Agent):
    def __init__(self, setup, network):
        super().__init__(setup)
        self.network = network

    @torch.no_grad()
    def choose(self, views):
        scores = self.network(views.observation)[0]
        return np.where(views.action_mask, scores, -np.inf).argmax(axis=1)


if __name__ == "__main__":
    setup = mobzoo.setup("explosiv", 2, reward="score")
    print(mobzoo_training.evaluate(setup, Greedy(setup, train(setup)), "random"))
