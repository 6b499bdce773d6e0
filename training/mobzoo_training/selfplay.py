"""The tables at which the learner plays itself, its earlier selves and the heuristic."""

import numpy as np

import mobzoo
from mobzoo import Batch, Setup, Step
from mobzoo.core.compiler import kernel
from mobzoo.core.masks import count_legal, nth_legal
from mobzoo.core.records import Array
from mobzoo.core.view import header
from mobzoo_agents.heuristic import HeuristicAgent, heuristic_of
from mobzoo_agents.network import Network
from mobzoo_agents.sampling import sample
from mobzoo_agents.trained import predict
from mobzoo_training.rollout import NONE, Rollout
from mobzoo_training.settings import Settings
from mobzoo_training.stopwatch import Stopwatch

_ANY_KEY = 2**63

# Who takes a decision. Not an enum: numpy takes several times as long to compare with one.
# Nobody need think about a forced decision, with one legal action, nor learn from it.
LEARNER, SNAPSHOT, HEURISTIC, FORCED = range(4)
_ROLE_NAMES = {LEARNER: "learner", SNAPSHOT: "snapshot", HEURISTIC: "heuristic"}


class SelfPlay:
    def __init__(
        self, setup: Setup, settings: Settings, dice: np.random.Generator, in_network: Stopwatch
    ) -> None:
        self._settings, self._dice, self._in_network = settings, dice, in_network
        game, games, players = setup.game, settings.games, setup.players
        batch_seed, heuristic_seed = dice.integers(_ANY_KEY, size=2).tolist()
        self._heuristic = HeuristicAgent(setup, heuristic_seed) if heuristic_of(game) else None
        self._batch = mobzoo.batch(setup, games, seed=batch_seed, reuse_buffers=True)
        self._step = _staggered(self._batch, dice)
        self._roles = self._draw_roles(games)
        # The samples, an open decision for each seat, and the step that goes over.
        capacity = settings.rollout + games * (players + 1)
        self.rollout = Rollout(capacity, games, players, game.observation_size, game.actions.size)

    @property
    def observations(self) -> Array:
        return self._step.observation

    def gather(
        self, learner: Network, snapshot: Network, samples: int, advised: bool
    ) -> dict[str, float]:
        """Play until the rollout has `samples` to learn from. Returns figures on finished games."""
        self.rollout.carry_over()
        roles, shares, scores = [], [], []
        while self.rollout.closed < samples:
            step = self._step = self._batch.step(self._moves(learner, snapshot, advised))
            self.rollout.pay(step.reward, step.done)
            if step.done.any():
                roles.append(self._roles[step.done])
                shares.append(step.win_share[step.done])
                scores.append(step.final_scores[step.done])
                self._roles[step.done] = self._draw_roles(len(roles[-1]))
        if not roles:
            return {"games/finished": 0}
        role, share, score = (np.concatenate(parts) for parts in (roles, shares, scores))
        figures = {
            "games/finished": len(role),
            "games/learner_score": float(score[role == LEARNER].mean()),
        }
        for who in np.unique(role):
            figures[f"games/{_ROLE_NAMES[who]}_win_share"] = float(share[role == who].mean())
        return figures

    def _moves(self, learner: Network, snapshot: Network, advised: bool) -> Array:
        step, games = self._step, self._batch.games
        to_act, actions = np.empty(games, np.int64), np.empty(games, np.int64)
        _who_acts(step.action_mask, step.seat, self._roles, to_act, actions)
        keys = self._dice.integers(_ANY_KEY, size=games)

        asked = np.flatnonzero((to_act == HEURISTIC) | (advised & (to_act == LEARNER)))
        if self._heuristic is not None and len(asked):
            views = self._batch.views(asked)
            views.action_mask = step.action_mask.take(asked, 0)
            actions[asked] = self._heuristic.choose(views)

        if len(rows := np.flatnonzero(to_act == SNAPSHOT)):
            seen, masks = step.observation.take(rows, 0), step.action_mask.take(rows, 0)
            with self._in_network:
                logits, _ = predict(snapshot, seen, masks)
            actions[rows], _ = sample(logits, masks, keys[rows])

        if len(rows := np.flatnonzero(to_act == LEARNER)):
            new = self.rollout.upcoming(len(rows))
            # In its default mode, `take` copies everything twice.
            step.observation.take(rows, 0, new.observation, mode="clip")
            step.action_mask.take(rows, 0, new.mask, mode="clip")
            with self._in_network:
                logits, new.value[:] = predict(learner, new.observation, new.mask)
            new.advice[:] = actions[rows]
            new.action[:], new.log_prob[:] = sample(logits, new.mask, keys[rows])
            actions[rows] = new.action
            self.rollout.add(rows, step.seat[rows])
        return actions

    def _draw_roles(self, games: int) -> Array:
        """[games, players], with at least one learner at each table."""
        players, settings = self._batch.players, self._settings
        lots = self._dice.random((games, players))
        roles = np.where(lots < settings.snapshot_seats, SNAPSHOT, LEARNER)
        if self._heuristic is not None:
            roles[1 - lots <= settings.heuristic_seats] = HEURISTIC
        without = np.flatnonzero((roles != LEARNER).all(axis=1))
        roles[without, self._dice.integers(players, size=len(without))] = LEARNER
        return roles


@kernel
def _who_acts(masks: Array, seats: Array, roles: Array, to_act: Array, actions: Array) -> None:
    for game in range(len(seats)):
        if count_legal(masks[game]) <= 1:
            to_act[game], actions[game] = FORCED, nth_legal(masks[game], 0)
        else:
            to_act[game], actions[game] = roles[game, seats[game]], NONE


def _staggered(batch: Batch, dice: np.random.Generator) -> Step:
    """Start each game at a random moment of a randomly played one.

    A long game spans many rollouts. Started together, all games would be at one stage in each
    rollout, and the network would forget the opening while it learnt the end.
    """
    step = batch.reset()
    kept, playing, moments = batch._records.copy(), np.ones(batch.games, bool), 1
    # The longest few games aren't worth waiting for.
    while playing.mean() > 0.1:
        step = batch.step(batch.random_actions())
        playing &= ~step.done
        moments += 1
        keep = playing & (dice.random(batch.games) < 1 / moments)
        kept[keep] = batch._records[keep]
    batch._records[:] = kept
    batch.setup.game.kernels.legal(batch._records, batch._masks)
    step.action_mask[:] = batch._masks
    step.seat[:] = header(kept, "seat")
    step.observation[:] = batch.observe(step.seat)
    return step
