"""The training loop: gather a rollout, update the network, log, and now and then save."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from mobzoo import MobZooError, Setup
from mobzoo_agents.checkpoint import AGENT_FILE
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_agents.trained import torch_threads
from mobzoo_training import ppo
from mobzoo_training.learner import Counters, Learner
from mobzoo_training.runs import LOGS, TRAINER, Plan, write_plan
from mobzoo_training.schedule import Use
from mobzoo_training.selfplay import SelfPlay
from mobzoo_training.stopwatch import Stopwatch


def run(
    folder: Path,
    setup: Setup,
    plan: Plan,
    device: torch.device,
    report: Callable[[Counters], None],
) -> Counters:
    """Train until the plan's budget is spent, from the folder's checkpoint if it has one."""
    learner = Learner(setup, plan, device)
    # With only the agent's file left, `restore` refuses: starting afresh would write over it.
    if (folder / TRAINER).exists() or (folder / AGENT_FILE).exists():
        learner.restore(folder)
    write_plan(folder, plan)
    if not learner.snapshots:
        learner.take_snapshot()
        learner.save(folder)
    report(learner.counters)
    if plan.spent(learner.counters.samples, learner.counters.seconds) < 1:
        # A killed run may have logged more than it saved; TensorBoard hides those points.
        log = SummaryWriter(str(folder / LOGS), purge_step=learner.counters.samples + 1)
        with log, torch_threads(plan.settings.threads):
            try:
                _spend_budget(folder, setup, plan, learner, log, report)
            except KeyboardInterrupt:
                learner.save(folder)
                raise
    learner.save(folder)
    return learner.counters


def _spend_budget(
    folder: Path,
    setup: Setup,
    plan: Plan,
    learner: Learner,
    log: SummaryWriter,
    report: Callable[[Counters], None],
) -> None:
    settings, network, count = plan.settings, learner.network, learner.counters
    has_heuristic = heuristic_of(setup.game) is not None
    # A resumed run gets new dice, so that it doesn't play its first deals again.
    dice = np.random.default_rng([plan.seed, Use.TRAINING, count.updates])
    clock, in_network = Stopwatch(count.seconds), Stopwatch()
    tables = SelfPlay(setup, settings, dice, in_network)
    if count.updates == 0:
        network.calibrate(torch.from_numpy(tables.observations))
    # A first sample compiles the kernels before the clock starts.
    tables.gather(network, network, 1, has_heuristic)
    tables.rollout.advantages(settings.discount, settings.gae_lambda)
    in_network.seconds, saved_at = count.network_seconds, count.seconds

    while (spent := plan.spent(count.samples, count.seconds)) < 1:
        with clock:
            warm_start = settings.warm_start if has_heuristic else 0
            if count.warm_start_over:  # a budget raised on resuming doesn't bring it back
                warm_start = min(warm_start, spent)
            count.warm_start_over = spent >= warm_start
            weights = ppo.weights_at(spent, warm_start, has_heuristic, settings)

            wanted = min(settings.rollout, plan.steps - count.samples if plan.steps else 2**63)
            snapshot = learner.snapshots[dice.integers(len(learner.snapshots))]
            figures = tables.gather(network, snapshot, wanted, weights.imitation > 0)
            figures |= ppo.update(
                network, learner.optimiser, tables.rollout, settings, weights, dice, in_network
            )
            count.updates += 1
            if count.updates % settings.snapshot_every == 0:
                learner.take_snapshot()

        samples, seconds = tables.rollout.closed, clock.seconds - count.seconds
        outside = seconds - (in_network.seconds - count.network_seconds)
        count.samples += samples
        count.seconds, count.network_seconds = clock.seconds, in_network.seconds

        with clock:
            figures |= {f"schedule/{name}": value for name, value in weights._asdict().items()}
            figures["speed/samples_per_second"] = samples / seconds
            figures["speed/microseconds_outside_network"] = 1e6 * outside / samples
            for name, value in figures.items():
                log.add_scalar(name, value, count.samples)
            if count.seconds - saved_at >= settings.checkpoint_seconds:
                log.flush()
                learner.save(folder)
                saved_at = count.seconds
            report(count)


def usable_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError):
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        choices = "cpu" if accelerator is None else f"cpu, {accelerator.type}"
        raise MobZooError(
            f"torch can't use the device {name!r}; the choices are: {choices}"
        ) from None
    return device
