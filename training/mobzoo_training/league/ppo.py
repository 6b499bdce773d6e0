"""The trainer: masked PPO in a league, with terms for a teacher and for tryouts.

`selfplay` plays the games, `rollout` has their advantages, `loss` is the objective, `learner` keeps
the networks and their checkpoints, and `runs.sitting` is the outer loop.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from mobzoo import MobZooError
from mobzoo.core.chance import fork
from mobzoo.core.records import Array
from mobzoo_agents.building import seeded
from mobzoo_agents.choices import Choices, choices_of
from mobzoo_agents.compiled import CompiledRunner
from mobzoo_agents.runner import RecurrentRunner
from mobzoo_training.league.aids import gains_of
from mobzoo_training.league.learner import BEST, TRAINER, Learner
from mobzoo_training.league.loss import Minibatch, Weights, loss, weights_at
from mobzoo_training.league.memories import stretches
from mobzoo_training.league.optimiser import Optimiser
from mobzoo_training.league.rollout import Decisions, Rollout
from mobzoo_training.league.selfplay import SelfPlay
from mobzoo_training.tournaments.schedule import Use

__all__ = ["BEST", "TRAINER", "LeagueTrainer"]

_ODD_STRESS = 0.2  # an unlikely move has a large gradient, and most of it is noise
_ODD_UNTIL = 0.7  # of the budget. The rest is needed to play well again without them


class LeagueTrainer(Learner):
    def warm_up(self) -> None:
        spec, settings = self.spec, self.settings
        # With the updates in its seed, a resumed run doesn't play its first deals again.
        seed = [spec.seed, Use.TRAINING, self.counters.updates, self.team.rank]
        self._rng = np.random.default_rng(seed)
        self._dropout_key = fork(fork(spec.seed, Use.TRAINING), self.team.rank)
        self._tables = [
            SelfPlay(setup, settings, spec.agents, self.snapshots, self._rng, self.in_network)
            for setup in self._setups
        ]
        if self.counters.updates == 0:
            seen = np.concatenate([tables.observations for tables in self._tables])
            for network in (self.network if spec.start is None else None, self.critic):
                if network is not None and callable(fit := getattr(network, "calibrate", None)):
                    with torch.no_grad():
                        fit(torch.from_numpy(seen).to(self.device))
                    self._pool_buffers(network)
        self._tables[0].gather(self.runner, 1, advised=True, trying=True)
        rollout = self._tables[0].rollout
        rows, _ = rollout.advantages(settings.discount, settings.gae_lambda)
        if isinstance(self.runner, CompiledRunner):
            choices = choices_of(rollout.decisions.mask, rows)
            outputs = self.runner.forward(rollout.decisions.observation, rows, choices)
            self.runner.backward(choices, *outputs)

    def update(self) -> tuple[dict[str, float], int]:
        settings, count, spent, tables = self.settings, self.counters, self.spent, self._tables[0]
        if len(self._tables) > 1:
            tables = self._tables[self._rng.choice(len(self._tables), p=self._shares)]

        # The schedule
        has_teacher = tables.teacher is not None
        warm_start = settings.warm_start if has_teacher else 0
        if count.warm_start_over:  # a budget raised on resuming doesn't bring it back
            warm_start = min(warm_start, spent)
        count.warm_start_over = spent >= warm_start
        weights = weights_at(spent, warm_start, has_teacher, settings)
        figures = {f"schedule/{name}": value for name, value in weights._asdict().items()}

        # Play
        wanted = settings.rollout
        if self.spec.steps:
            wanted = min(wanted, -((count.samples - self.spec.steps) // self.team.size))
        tables.odd_seats = settings.odd_seats * max(0, 1 - spent / _ODD_UNTIL)
        figures |= tables.gather(self.runner, wanted, weights.imitation > 0, weights.tryouts > 0)

        # Learn. The steps are counted from what was wanted, so all workers take equally many.
        steps = max(1, round(wanted / settings.minibatch))
        with seeded(fork(self._dropout_key, count.updates)):
            figures |= self._learn(tables.rollout, weights, steps)
        if settings.network:  # such as the running means of batch norm
            self._pool_buffers(self.network)
        count.updates += 1
        if count.updates % settings.snapshot_every == 0:
            slot = self._take_snapshot()
            for each in self._tables:
                each.league.snapshot_replaced(slot)
        return figures, tables.rollout.closed

    def _learn(self, rollout: Rollout, weights: Weights, steps: int) -> dict[str, float]:
        """Learn from the rollout's closed decisions, in `steps` an epoch."""
        settings, seen, critic = self.settings, rollout.decisions, self.critic
        judged, odd = seen.value[: rollout.size], seen.odd[: rollout.size]
        if critic:
            with self.in_network:
                judged = critic.values(seen.sight[: rollout.size])
        rows, advantages = rollout.advantages(settings.discount, settings.gae_lambda, judged)
        returns = advantages * ~odd + judged
        played = rows[: rollout.closed]
        unexplained = advantages[played].var() / (returns[played].var() + 1e-8)
        advantages = (advantages - advantages[played].mean()) / (advantages[played].std() + 1e-8)
        targets = (advantages, returns, seen.tried, gains_of(seen.tried, seen.chances, rows))
        stress = np.where(odd, _ODD_STRESS, 1).astype(np.float32)
        stress[rollout.size - rollout.drills :] = 0
        columns, logged = (seen.action, seen.log_prob, seen.advice, *targets, stress), []

        for _ in range(settings.epochs):
            for part, sizes in self._minibatches(rollout, rows, steps):
                choices = choices_of(seen.mask, part)
                arrays = [choices.legal, *(column.take(part, 0) for column in columns)]
                with self.in_network:
                    batch = Minibatch(*map(torch.from_numpy, arrays))
                    outputs = self._forward(seen, part, choices, sizes)
                    logits, values = (torch.from_numpy(one).requires_grad_() for one in outputs)
                    total, figures = loss(logits, values, batch, settings, weights)
                    errors = torch.autograd.grad(total, (logits, values))
                    gradients = self.runner.backward(choices, *(one.numpy() for one in errors))
                    figures["update/gradient_norm"] = self._step(self.optimiser, gradients, weights)
                    if critic:
                        error, gradients = critic.backward(seen.sight[part], returns[part])
                        figures["loss/central_value"] = error
                        self._step(self.critic_optimiser, gradients, weights)
                logged.append(figures)
        means = {
            key: torch.stack([step[key] for step in logged]).mean().item() for key in logged[0]
        }
        return means | {"update/explained_variance": float(1 - unexplained)}

    def _minibatches(
        self, rollout: Rollout, rows: Array, steps: int
    ) -> Iterator[tuple[Array, list[int]]]:
        """Their rows, and for a network with a memory how many of them each step in time has."""
        if self.settings.memory:
            return stretches(rows, rollout.following, steps, self._rng)
        # Rows are read faster in order.
        return ((np.sort(part), []) for part in np.array_split(self._rng.permutation(rows), steps))

    def _forward(
        self, seen: Decisions, rows: Array, choices: Choices, sizes: list[int]
    ) -> tuple[Array, Array]:
        if isinstance(self.runner, RecurrentRunner):
            first = seen.memory[rows[: sizes[0]]]
            return self.runner.unroll(seen.observation, rows, choices, first, sizes)
        return self.runner.forward(seen.observation, rows, choices)

    def _step(self, optimiser: Optimiser, gradients: list[Tensor], weights: Weights) -> Tensor:
        """Down the workers' mean gradient, clipped. Returns its norm before that."""
        self.team.pool(gradients)
        norm, most = torch.nn.utils.get_total_norm(gradients), self.settings.max_gradient
        if not norm.isfinite():
            raise MobZooError("training diverged; try a lower learning_rate")
        for gradient in gradients if norm > most else ():
            gradient.mul_(most / norm)
        optimiser.step(weights.learning_rate)
        return norm

    def _pool_buffers(self, network: nn.Module) -> None:
        """Each worker's network is the same again, whatever it noted of its own games."""
        stored = network.state_dict(keep_vars=True)
        noted = (one for name, one in network.named_buffers() if name in stored)
        if floats := [one for one in noted if one.dtype == torch.float32]:
            self.team.pool(floats)
