"""The training loop: gather a rollout, update the network, log, and now and then test and save."""

from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from mobzoo import MobZooError, Setup
from mobzoo.core.chance import fork
from mobzoo_agents.checkpoint import AGENT_FILE
from mobzoo_agents.trained import TrainedAgent, torch_threads
from mobzoo_training.league import ppo
from mobzoo_training.league.cast import yardstick_of
from mobzoo_training.league.learner import Counters, Learner
from mobzoo_training.league.selfplay import SelfPlay
from mobzoo_training.league.team import Team
from mobzoo_training.runs.curve import Point, draw_curve
from mobzoo_training.runs.folder import BEST, CURVE, LOGS, TRAINER, Plan, write_plan
from mobzoo_training.runs.stopwatch import Stopwatch
from mobzoo_training.tournaments.evaluation import evaluate
from mobzoo_training.tournaments.schedule import Use

ALONE = Team()


def run(
    folder: Path,
    setup: Setup,
    plan: Plan,
    device: torch.device,
    report: Callable[[Counters], None],
    team: Team = ALONE,
) -> Counters:
    """Train until the plan's budget is spent, from the folder's checkpoint if it has one.

    Each worker of a team has a folder of its own, and all start with the same files in them.
    """
    learner = Learner(setup, plan, device)
    # With only the agent's file left, `restore` refuses: starting afresh would write over it.
    if (folder / TRAINER).exists() or (folder / AGENT_FILE).exists():
        learner.restore(folder)
    elif plan.start is not None:
        learner.start_from(plan.start)
    write_plan(folder, plan)
    if not learner.snapshots:
        learner.take_snapshot()
        learner.save(folder)
    report(learner.counters)
    if plan.spent(learner.counters.samples, learner.counters.seconds) < 1:
        # A killed run may have logged more than it saved; TensorBoard hides those points.
        first = learner.counters.samples + 1
        log = SummaryWriter(str(folder / LOGS), purge_step=first) if team.rank == 0 else None
        with closing(log) if log else nullcontext(), torch_threads(plan.settings.threads):
            try:
                _Sitting(folder, setup, plan, learner, log, team).spend_budget(report)
            except KeyboardInterrupt:
                learner.save(folder)
                raise
    learner.save(folder)
    return learner.counters


class _Sitting:
    """One unbroken stretch of a run."""

    def __init__(
        self,
        folder: Path,
        setup: Setup,
        plan: Plan,
        learner: Learner,
        log: SummaryWriter | None,
        team: Team,
    ) -> None:
        self._folder, self._setup, self._plan = folder, setup, plan
        self._learner, self._log, self._team = learner, log, team
        settings, network, count = plan.settings, learner.network, learner.counters
        # A resumed run gets new dice, so that it doesn't play its first deals again.
        self._dice = np.random.default_rng([plan.seed, Use.TRAINING, count.updates, team.rank])
        self._clock, self._in_network = Stopwatch(count.seconds), Stopwatch()
        self._tables = [
            SelfPlay(table, settings, learner.snapshots, self._dice, self._in_network)
            for table in settings.tables(setup)
        ]
        if count.updates == 0 and plan.start is None:
            seen = np.concatenate([table.observations for table in self._tables])
            network.calibrate(torch.from_numpy(seen))
            team.pool([network.scale, network.shift])
        # A first sample compiles the kernels before the clock starts.
        self._tables[0].gather(network, 1, advised=True, trying=True)
        self._tables[0].rollout.advantages(settings.discount, settings.gae_lambda)
        self._in_network.seconds = count.network_seconds

    def spend_budget(self, report: Callable[[Counters], None]) -> None:
        plan, count, clock = self._plan, self._learner.counters, self._clock
        settings, saved_at = plan.settings, count.seconds
        while (spent := plan.spent(count.samples, count.seconds)) < 1:
            with clock:
                figures, samples = self._learn(spent)
            # All workers must agree on when the budget is spent.
            spending = [samples, clock.seconds, self._in_network.seconds]
            mean, total, inside = self._team.mean(torch.tensor(spending, dtype=torch.float64))
            samples, seconds = round(mean.item() * self._team.size), total.item() - count.seconds
            outside = seconds - (inside.item() - count.network_seconds)
            count.samples += samples
            count.seconds, count.network_seconds = total.item(), inside.item()
            if self._log is not None:
                if self._test_is_due():
                    figures |= self._test()
                    saved_at = -np.inf
                with clock:
                    figures["speed/samples_per_second"] = samples / seconds
                    figures["speed/microseconds_outside_network"] = 1e6 * outside / samples
                    for name, value in figures.items():
                        self._log.add_scalar(name, value, count.samples)
                    if count.seconds - saved_at >= settings.checkpoint_seconds:
                        self._log.flush()
                        self._learner.save(self._folder)
                        saved_at = count.seconds
            report(count)

    def _learn(self, spent: float) -> tuple[dict[str, float], int]:
        plan, learner, tables = self._plan, self._learner, self._tables[0]
        settings, count = plan.settings, learner.counters
        if len(self._tables) > 1 and self._dice.random() < settings.other_tables:
            tables = self._tables[self._dice.integers(1, len(self._tables))]
        warm_start = settings.warm_start if tables.has_teacher else 0
        if count.warm_start_over:  # a budget raised on resuming doesn't bring it back
            warm_start = min(warm_start, spent)
        count.warm_start_over = spent >= warm_start
        weights = ppo.weights_at(spent, warm_start, tables.has_teacher, settings)

        wanted = settings.rollout
        if plan.steps:
            wanted = min(wanted, -((count.samples - plan.steps) // self._team.size))
        figures = tables.gather(learner.network, wanted, weights.imitation > 0, weights.tryouts > 0)
        # Counted from what was wanted, so that all workers take equally many steps.
        steps = max(1, round(wanted / settings.minibatch))
        figures |= ppo.update(
            learner, tables.rollout, settings, weights, steps, self._dice, self._in_network,
            self._team,
        )  # fmt: skip
        count.updates += 1
        if count.updates % settings.snapshot_every == 0:
            slot = learner.take_snapshot()
            for table in self._tables:
                table.league.snapshot_replaced(slot)
        figures |= {f"schedule/{name}": value for name, value in weights._asdict().items()}
        return figures, tables.rollout.closed

    def _test_is_due(self) -> bool:
        count, every = self._learner.counters, self._plan.settings.evaluate_every
        if every == 0:
            return False
        last = count.curve[-1].samples if count.curve else 0
        ending = bool(count.curve) and self._plan.spent(count.samples, count.seconds) >= 1
        return ending or count.samples // every > last // every

    def _test(self) -> dict[str, float]:
        """Off the clock, and on deals of the run's own, which `eval` never uses."""
        setup, settings, count = self._setup, self._plan.settings, self._learner.counters
        seed, against = fork(self._plan.seed, Use.TRAINING), yardstick_of(setup, settings)
        agent = TrainedAgent(setup, seed, self._learner.network, settings.play_temperature)
        result = evaluate(setup, agent, against, games=settings.evaluation_games, seed=seed, jobs=1)
        point = Point(
            samples=count.samples, win_share=result.win_share, ci95=result.ci95, games=result.games
        )
        is_best = all(point.win_share >= earlier.win_share for earlier in count.curve)
        count.curve.append(point)
        if is_best:
            self._learner.save_agent(self._folder / BEST)
        title = f"{setup.game.id}: one seat against {setup.players - 1} x {against}"
        draw_curve(self._folder / CURVE, count.curve, title, 1 / setup.players)
        return {"evaluation/win_share": point.win_share}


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
