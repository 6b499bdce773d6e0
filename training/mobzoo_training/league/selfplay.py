"""The tables at which the learner plays: its teacher, its league of opponents, and the games."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import log_softmax

import mobzoo
import mobzoo_agents
from mobzoo import Batch, Setup, Step
from mobzoo.core.compiler import kernel
from mobzoo.core.masks import count_legal, nth_legal
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.asking import ask_legal
from mobzoo_agents.choices import Choices, choices_of
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_agents.runner import Runner
from mobzoo_agents.sampling import sample
from mobzoo_agents.talk import in_session
from mobzoo_training.league.aids import Shaping, Tryouts
from mobzoo_training.league.critic import note_sight, sight_size
from mobzoo_training.league.drills import Drills
from mobzoo_training.league.memories import Memories
from mobzoo_training.league.odd_offers import OddOffers
from mobzoo_training.league.rollout import NONE, Decisions, Rollout
from mobzoo_training.league.settings import Settings
from mobzoo_training.league.talk import TalkCounts, detailing
from mobzoo_training.runs.spec import HEURISTIC, heuristic_version
from mobzoo_training.runs.stopwatch import Stopwatch

# Who takes a decision: one of these, or a member's number. Numpy compares enums slowly.
# Nobody need think about a forced decision, with one legal action, nor learn from it.
LEARNER, FORCED = -1, -2
_ANY_KEY = 2**63
_MEMORY = 400  # seats, over which an old result fades
_LEAST_FORM = 0.1  # of par, so that a beaten member still gets a chance to show that it isn't


def load_agents(
    setup: Setup, settings: Settings, names: Mapping[str, str], seed: int
) -> tuple[Agent | None, list[Agent]]:
    """The teacher and the fixed opponents, by what `names` says that the settings mean.

    In a game with no heuristic, the parts that it would have played are left out.
    """
    others, styles = [], []
    for name in (names[opponent] for opponent in settings.opponents if settings.opponent_seats):
        if (version := heuristic_version(name)) is None or ":" in name:
            others.append(name)
        elif heuristic := heuristic_of(setup.game, version) or heuristic_of(setup.game):
            styles += [f"{name}:style={style}" for style in heuristic.styles]
    opponents = [*others, *dict.fromkeys(styles)]
    name, teacher = names[settings.teacher], None
    if settings.taught and (heuristic_version(name) is None or heuristic_of(setup.game)):
        teacher = mobzoo_agents.load(name, setup, seed=seed)
    return teacher, [mobzoo_agents.load(name, setup, seed=seed) for name in opponents]


class League:
    """Its members are numbered: first the fixed agents, then the learner's snapshots."""

    def __init__(self, agents: Sequence[Agent], snapshots: list[Runner], settings: Settings):
        self.agents, self.snapshots, self._settings = agents, snapshots, settings
        self.form = np.ones(len(agents) + settings.snapshots)
        """Each member's recent win share, over par."""

    def snapshot_replaced(self, slot: int) -> None:
        self.form[len(self.agents) + slot] = 1

    def record(self, roles: Array, win_share: Array) -> None:
        """Take in finished games. Both are [games, players]."""
        for member in np.unique(roles[roles >= 0]):
            shares = win_share[roles == member] * roles.shape[1]
            weight = 1 - (1 - 1 / _MEMORY) ** len(shares)
            self.form[member] += weight * (shares.mean() - self.form[member])

    def draw(self, rng: np.random.Generator, games: int, players: int) -> Array:
        """[games, players]: who fills each seat, with at least one learner at each table."""
        settings, fixed = self._settings, len(self.agents)
        lots, roles = rng.random((games, players)), np.full((games, players), LEARNER)
        groups = (
            (lots < settings.opponent_seats, np.arange(fixed)),
            (1 - lots <= settings.snapshot_seats, fixed + np.arange(len(self.snapshots))),
        )
        for seats, members in groups:
            if len(members) and seats.any():
                weights = np.maximum(self.form[members], _LEAST_FORM) ** settings.priority
                roles[seats] = rng.choice(members, seats.sum(), p=weights / weights.sum())
        without = np.flatnonzero((roles != LEARNER).all(axis=1))
        roles[without, rng.integers(players, size=len(without))] = LEARNER
        return roles


class SelfPlay:
    def __init__(
        self,
        setup: Setup,
        settings: Settings,
        names: Mapping[str, str],
        snapshots: list[Runner],
        rng: np.random.Generator,
        in_network: Stopwatch,
    ) -> None:
        self._settings, self._rng, self._in_network = settings, rng, in_network
        game, games, players = setup.game, settings.games, setup.players
        batch_seed, agents_seed = rng.integers(_ANY_KEY, size=2).tolist()
        self.teacher, opponents = load_agents(setup, settings, names, agents_seed)
        self.league = League(opponents, snapshots, settings)
        events = any(agent.wants_events for agent in (*opponents, self.teacher) if agent)
        self._batch = mobzoo.batch(setup, games, seed=batch_seed, reuse_buffers=True, events=events)
        # A game taken up in the middle would lack its earlier events.
        self._step = self._batch.reset() if events else _staggered(self._batch, rng)
        # The run's heuristic is its teacher, or else the one that was newest when it began.
        version = heuristic_version(names[settings.teacher])
        version = heuristic_version(names[HEURISTIC]) if version is None else version
        self._shaping = Shaping(self._batch, version) if settings.shaping else None
        self._tryouts = Tryouts(setup, rng, version) if settings.tryouts else None
        self._roles = self.league.draw(rng, games, players)
        self._talk = TalkCounts(game.terms, game.actions.size) if game.terms else None
        self._odd, self._is_odd = None, np.zeros((games, players), bool)
        self.odd_seats = settings.odd_seats
        """The chance of one in the games dealt from now on."""
        if game.terms and settings.odd_seats:
            self._odd = OddOffers(game.terms, game.actions.size, rng)
            self._draw_odd_seats(np.arange(games))
        self._drills, drills = None, math.ceil(settings.drills * settings.rollout)
        if game.terms and self.teacher and drills:
            self._drills = Drills(setup, game.terms, self.teacher, drills, rng)
        # The samples and drills, an open decision for each seat, and the step that goes over.
        capacity = settings.rollout + drills + games * (players + 1)
        sight = sight_size(game) if settings.central_critic else 0
        sizes = (game.observation_size, game.actions.size, settings.tryouts, settings.memory, sight)
        self._memories = Memories(games, players, settings.memory)
        self.rollout = Rollout(capacity, games, players, *sizes)

    @property
    def observations(self) -> Array:
        return self._step.observation

    def gather(
        self, learner: Runner, samples: int, advised: bool, trying: bool = False
    ) -> dict[str, float]:
        """Play until the rollout has `samples` to learn from. Returns figures on finished games."""
        self.rollout.carry_over()
        roles, shares, scores = [], [], []
        while self.rollout.closed < samples:
            actions, seats = self._moves(learner, advised, trying), self._step.seat.copy()
            step = self._step = self._batch.step(actions)
            if self._drills:
                self._drills.note(self._batch, step)
            if self._talk:
                begun = self._talk.note(actions)
                step.reward[begun, seats[begun]] -= self._settings.offer_cost
            if len(ended := np.flatnonzero(step.done)):
                roles.append(self._roles[ended])
                shares.append(step.win_share[ended])
                scores.append(step.final_scores[ended])
                step.reward[ended] += self._lead_bonus(scores[-1])
                self._roles[ended] = self.league.draw(self._rng, *roles[-1].shape)
                self._draw_odd_seats(ended)
                self._memories.forget(ended)
            self.rollout.pay(
                self._shaping.reward(step) if self._shaping else step.reward, step.done
            )
        figures = self._talk.figures(self._batch.positions()) if self._talk else {}
        if self._drills:
            figures |= self._drills.add_to(self.rollout, learner)
        if not roles:
            return figures | {"games/finished": 0}
        role, share, score = (np.concatenate(parts) for parts in (roles, shares, scores))
        self.league.record(role, share)
        figures |= {
            "games/finished": len(role),
            "games/learner_score": float(score[role == LEARNER].mean()),
        }
        snapshot = role >= len(self.league.agents)
        groups = {"learner": role == LEARNER, "opponent": (role >= 0) & ~snapshot}
        for name, seats in (groups | {"snapshot": snapshot}).items():
            if seats.any():
                figures[f"games/{name}_win_share"] = float(share[seats].mean())
        return figures

    def _draw_odd_seats(self, games: Array) -> None:
        if self._odd:
            lots = self._rng.random((len(games), self._batch.players))
            self._is_odd[games] = lots < self.odd_seats

    def _lead_bonus(self, scores: Array) -> Array:
        if self._batch.setup.options.reward not in ("win", "score"):  # a lead is then no aim
            return np.zeros(scores.shape)
        players, scale = self._batch.players, self._batch.setup.game.score_scale
        lead = (scores - scores.mean(axis=1, keepdims=True)) * players / (players - 1)
        return self._settings.lead_bonus * lead / scale

    def _moves(self, learner: Runner, advised: bool, trying: bool) -> Array:
        step, games, league = self._step, self._batch.games, self.league
        to_act, actions = np.empty(games, np.int64), np.empty(games, np.int64)
        _who_acts(step.action_mask, step.seat, self._roles, to_act, actions)
        keys = self._rng.integers(_ANY_KEY, size=games)

        for member, agent in enumerate(league.agents):
            if len(rows := np.flatnonzero(to_act == member)):
                actions[rows] = self._ask(agent, rows, "an opponent")
        for member, snapshot in enumerate(league.snapshots, len(league.agents)):
            if len(rows := np.flatnonzero(to_act == member)):
                choices = choices_of(step.action_mask, rows)
                with self._in_network:
                    logits, _ = self._memories.predict(snapshot, step, rows, choices)
                actions[rows] = choices.actions_at(sample(logits, choices.legal, keys[rows])[0])

        if len(rows := np.flatnonzero(to_act == LEARNER)):
            new, choices = self.rollout.upcoming(len(rows)), choices_of(step.action_mask, rows)
            # In its default mode, `take` copies everything twice.
            step.observation.take(rows, 0, new.observation, mode="clip")
            step.action_mask.take(rows, 0, new.mask, mode="clip")
            new.memory[:] = self._memories.of(step, rows)
            with self._in_network:
                logits, new.value[:] = self._memories.predict(learner, step, rows, choices)
            if self._settings.central_critic:
                note_sight(self._batch, rows, step.seat[rows], new.value, new.sight)
            new.action[:], new.log_prob[:] = sample(logits, choices.legal, keys[rows])
            new.advice[:], new.tried[:], new.chances[:], new.odd[:] = NONE, NONE, 0, False
            if advised and self.teacher:
                new.advice[:] = choices.slots_of(self._ask(self.teacher, rows, "the teacher"))
            self._make_odd_offers(new, rows, choices, logits)
            if trying:
                self._try_out(new, rows, choices, logits)
            actions[rows] = choices.actions_at(new.action)
            self.rollout.add(rows, step.seat[rows])
        return actions

    def _make_odd_offers(
        self, new: Decisions, rows: Array, choices: Choices, logits: Array
    ) -> None:
        """The learner takes such a step for its own, so it learns to make those that pay."""
        odd = np.flatnonzero(self._is_odd[rows, self._step.seat[rows]])
        if self._odd and len(odd):
            details = detailing(self._batch.positions(rows[odd]))
            slots = self._odd.slots(choices.select(odd), logits[odd], details)
            differs = (slots != NONE) & (slots != new.action[odd])
            odd, slots = odd[differs], slots[differs]
            new.odd[odd] = True
            log_probs = log_softmax(np.where(choices.legal[odd], logits[odd], -np.inf), axis=1)
            new.action[odd], new.log_prob[odd] = slots, log_probs[np.arange(len(odd)), slots]

    def _try_out(self, new: Decisions, rows: Array, choices: Choices, logits: Array) -> None:
        settings, game = self._settings, self._batch.setup.game
        if self._tryouts is None:
            return
        records, some = self._batch.positions(rows).records, np.arange(len(rows))
        if game.terms and not settings.tryouts_in_talk:
            some = some[~in_session(game, records)]
        slots = self._tryouts.pick(logits[some], choices.legal[some], settings.tryouts)
        moves = np.where(slots == NONE, NONE, choices.moves[some[:, None], slots])
        new.tried[some] = slots
        new.chances[some] = self._tryouts.chances(records[some], new.mask[some], moves)

    def _ask(self, agent: Agent, rows: Array, role: str) -> Array:
        views = self._batch.views(rows, events=agent.wants_events)
        return ask_legal(agent, views, role).actions  # a network reads no messages


@kernel
def _who_acts(masks: Array, seats: Array, roles: Array, to_act: Array, actions: Array) -> None:
    for game in range(len(seats)):
        if count_legal(masks[game]) <= 1:
            to_act[game], actions[game] = FORCED, nth_legal(masks[game], 0)
        else:
            to_act[game], actions[game] = roles[game, seats[game]], NONE


def _staggered(batch: Batch, rng: np.random.Generator) -> Step:
    """Start each game at a random moment of a randomly played one.

    A long game spans many rollouts. Started together, all games would be at one stage in each
    rollout, and the network would forget the opening while it learnt the end.
    """
    step = batch.reset()
    kept, playing, moments = batch.positions(), np.ones(batch.games, bool), 1
    # The longest few games aren't worth waiting for.
    while playing.mean() > 0.1:
        step = batch.step(batch.random_actions())
        playing &= ~step.done
        moments += 1
        keep = playing & (rng.random(batch.games) < 1 / moments)
        kept.records[keep] = batch.positions(keep).records
    return batch.take_up(kept)
