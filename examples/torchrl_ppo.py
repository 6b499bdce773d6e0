"""Self-play PPO through TorchRL's PettingZoo wrapper, with one network for all seats.

Run it with `python examples/torchrl_ppo.py`. docs/libraries.md explains the choices.
"""

import numpy as np
import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import MarlGroupMapType, PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

import mobzoo
import mobzoo_agents
import mobzoo_training

OBSERVATION = ("observation", "observation")


def train(setup, updates=8, steps=1024, seed=0):
    """Returns a network from observations to the actions' logits."""
    torch.manual_seed(seed)
    env = PettingZooWrapper(
        mobzoo.env(setup), use_mask=True, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP, seed=seed
    )
    rules = setup.game
    network, values = (
        MLP(rules.observation_size, outputs, num_cells=[64], activation_class=torch.nn.ReLU)
        for outputs in (rules.actions.size, 1)
    )
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBSERVATION], ["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        default_interaction_type="random",
        return_log_prob=True,
    )
    critic = TensorDictModule(values, [OBSERVATION], ["state_value"])
    loss = ClipPPOLoss(actor, critic, entropy_bonus=False)
    loss.make_value_estimator(gamma=0.9, lmbda=0.95, time_dim=-1)
    optimiser = torch.optim.Adam(loss.parameters(), lr=4e-3)

    def act(step):
        actor(step["agents"])
        return step

    for _ in range(updates):
        with torch.no_grad():
            played = env.rollout(steps, act, break_when_any_done=False, trust_policy=True)
            # [seats, time]: the wrapper gives every seat its observation and reward at every step,
            # so each seat's advantages take in what it earned on the others' moves.
            seats = played["agents"].set("next", played["next", "agents"]).permute(1, 0)
            loss.value_estimator(seats)
        rows = seats.exclude("next").reshape(-1)
        # All seats drew an action, but only the one marked by "mask" played it.
        acted = rows["mask"][:, None]
        advantages = rows["advantage"][acted]
        rows["advantage"] = acted * (rows["advantage"] - advantages.mean()) / advantages.std()
        for _ in range(4):
            for picked in torch.randperm(len(rows)).split(256 * setup.players):
                losses = loss(rows[picked])
                optimiser.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"]).backward()
                optimiser.step()
    return network


class Greedy(mobzoo_agents.Agent):
    def __init__(self, setup, network):
        super().__init__(setup)
        self.network = network

    @torch.no_grad()
    def choose(self, views):
        scores = self.network(torch.tensor(views.observation))
        return np.where(views.action_mask, scores, -np.inf).argmax(axis=1)


if __name__ == "__main__":
    setup = mobzoo.setup("explosiv", 2, reward="score")
    print(mobzoo_training.evaluate(setup, Greedy(setup, train(setup)), "random"))
