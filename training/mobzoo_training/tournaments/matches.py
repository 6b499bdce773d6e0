"""Playing a schedule's tables, a batch at a time."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import mobzoo
from mobzoo import Batch, MobZooError, Step
from mobzoo.core.chance import fork
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.own import FunctionAgent
from mobzoo_agents.random import RandomAgent
from mobzoo_agents.registry import resolve
from mobzoo_training import deals
from mobzoo_training.deals.weighing import Sampled, Weighed, weigh
from mobzoo_training.tournaments.contest import Contest, load_entrant, loads_anywhere
from mobzoo_training.tournaments.fingerprints import fingerprint
from mobzoo_training.tournaments.guards import Contestant, Fault, Guarded, Timed, first_views
from mobzoo_training.tournaments.schedule import Schedule, Use, deal_of


class Moves(NamedTuple):
    """What a replay of one game needs, beside its deal."""

    actions: Array
    messages: list[tuple[int, str]]


class Played(NamedTuple):
    """Some tables. A table plays its deal once for each rotation of the seats."""

    table: Array
    """[tables]"""
    deal: Array
    """[tables]"""
    entrant: Array
    """[tables, rotations, seats]"""
    score: Array
    """[tables, rotations, seats]"""
    win_share: Array
    """[tables, rotations, seats]"""
    truncated: Array
    """[tables, rotations]"""
    faults: Array
    """[tables, rotations, seats, kinds of `Fault`]: moves for which a random one was played."""
    first_faults: dict[int, str]
    """By entrant."""
    counters: dict[int, dict[str, float]]
    """By entrant: what it counted during these games."""
    moves: list[Moves] | None = None
    """One a game, if the contest keeps replays."""
    dealings: deals.Dealings | None = None
    weighed: Sequence[Weighed] = ()


def seating(schedule: Schedule, tables: range) -> Array:
    """[tables, rotations, seats]: the entrant in each seat."""
    line_ups = np.array([schedule.line_up(table) for table in tables])
    return np.stack([np.roll(line_ups, turn, axis=1) for turn in range(line_ups.shape[1])], axis=1)


class Referee:
    """Holds a contest's agents. What it plays depends on the contest and the tables alone."""

    def __init__(self, contest: Contest, threads: int | None = None) -> None:
        self.contest = contest
        agents = contest.agents or _loaded(contest)
        self._contestants = [
            _contestant(agent, entrant, contest.move_timeout, threads or 1)
            for agent, entrant in zip(agents, contest.entrants, strict=True)
        ]
        self._threads = [(one, one.threads) for one in agents if hasattr(one, "threads")]
        for agent, wanted in self._threads:
            if threads is not None and isinstance(wanted, int):
                agent.threads = min(wanted, threads)

    def close(self) -> None:
        for agent, wanted in self._threads:
            if agent.threads != wanted:
                agent.threads = wanted
        for contestant in self._contestants:
            contestant.close()

    def warm_up(self) -> None:
        """Fill the compile cache, lest many processes all compile the same."""
        views = first_views(self.contest.setup)
        for contestant in self._contestants:
            harmless = type(contestant) is Contestant and not contestant.agent.wants_events
            if harmless and views.action_mask.any():
                contestant.ask(views)

    def play(self, tables: range) -> Played:
        for contestant in self._contestants:
            contestant.begin(fork(fork(self.contest.seed, Use.TEST_AGENTS), tables.start))
        return _Match(self.contest, self._contestants, tables).play()


class _Match:
    """One batch of games."""

    def __init__(self, contest: Contest, contestants: Sequence[Contestant], tables: range) -> None:
        self._contest, self._contestants, players = contest, contestants, contest.setup.players
        self._tables = np.array(tables)
        self._deals = np.array([deal_of(contest.seed, table) for table in tables])
        turns = np.arange(players) if contest.rotation is None else np.array([contest.rotation])
        self._entrants = seating(contest.schedule, tables)[:, turns]
        # Agents' random numbers follow a game's place in the whole schedule, and not in its batch.
        self._ids = (self._tables[:, None] * players + turns).ravel()
        self._keeps_events = contest.deals or any(one.agent.wants_events for one in contestants)
        self._batch: Batch = mobzoo.batch(
            contest.setup,
            len(self._ids),
            seed=contest.seed,
            auto_reset=False,
            observations=False,
            events=self._keeps_events,
        )
        self._users = np.array([type(one) is not Contestant for one in contestants])
        self._stand_in = RandomAgent(contest.setup, fork(contest.seed, Use.STAND_INS))
        self._faults = np.zeros((len(self._ids), players, len(Fault)), np.int32)
        self._first_faults: dict[int, str] = {}
        self._sample = contest.weighed_among(tables)
        self._history: list[Array] = []
        self._messages: list[list[tuple[int, str]]] = [[] for _ in self._ids]

    def play(self) -> Played:
        contest, shape = self._contest, self._entrants.shape
        before = [Counter(contestant.agent.counters) for contestant in self._contestants]
        seated = self._entrants.reshape(len(self._ids), -1)
        step = self._batch.reset(deals=self._deals.repeat(shape[1]))
        games, actions = np.arange(len(seated)), np.zeros(len(seated), np.int64)
        while True:
            # A game can be over at the deal, when every move is forced, and is `done` a step later.
            playing = step.action_mask.any(axis=1)
            to_act = seated[games, step.seat]
            for entrant in np.unique(to_act[playing]).tolist():
                turn = np.flatnonzero(playing & (to_act == entrant))
                actions[turn] = self._moves_of(entrant, turn, step)
            if contest.replays or self._sample:
                self._history.append(np.where(playing, actions, -1).astype(np.int32))
            step = self._batch.step(actions)
            self._tell_of_ends(np.flatnonzero(playing & step.done), seated, step)
            if step.done.all():
                break
        counters = {
            entrant: _gained(before[entrant], contestant.agent.counters)
            for entrant, contestant in enumerate(self._contestants)
            if contestant.agent.counters
        }
        return Played(
            self._tables,
            self._deals,
            self._entrants,
            step.final_scores.reshape(shape),
            step.win_share.reshape(shape),
            step.truncated.reshape(shape[:2]),
            self._faults.reshape(*shape, len(Fault)),
            self._first_faults,
            counters,
            self._all_moves() if contest.replays else None,
            deals.read(self._batch) if contest.deals else None,
            self._weighed(seated),
        )

    def _weighed(self, seated: Array) -> list[Weighed]:
        if not (self._contest.weighing and self._sample):
            return []
        moves, games = self._all_moves(), []
        for number in self._sample:
            row = number - int(self._ids[0])
            deal, entrants = int(self._deals[row // seated.shape[1]]), tuple(seated[row].tolist())
            games.append(Sampled(number, deal, moves[row].actions.tolist(), entrants))
        return weigh(self._contest.weighing, self._contest.playouts(), games)

    def _moves_of(self, entrant: int, games: Array, step: Step) -> Array:
        contestant = self._contestants[entrant]
        views = self._batch.views(games, self._ids, events=contestant.agent.wants_events)
        if self._users[entrant]:  # a slot a seat, so that a fault at the end is that seat's
            views.slots = games * self._batch.players + views.seat
        actions, faults, said = contestant.ask(views)
        for number, text in said:
            self._say(games[self._ids[games] == number], text)
        if not self._users[entrant]:
            return actions
        # Judged by the batch's own mask: the agent could have changed its copy.
        within = actions.clip(0, step.action_mask.shape[1] - 1)
        rows = np.flatnonzero((within != actions) | (step.action_mask[games, within] == 0))
        for row in rows.tolist():
            fault = faults.get(row, (Fault.ILLEGAL, f"action {actions[row]} is not legal"))
            self._blame(entrant, games[row], step.seat[games[row]], *fault)
        if len(rows):
            views = self._batch.views(games[rows], self._ids, events=False)
            actions[rows] = self._stand_in.act_batch(views)
        return actions

    def _tell_of_ends(self, games: Array, seated: Array, step: Step) -> None:
        for row, seat in np.argwhere(self._users[seated[games]]).tolist():
            game = int(games[row])
            entrant, slot = int(seated[game, seat]), game * self._batch.players + seat
            for fault in self._contestants[entrant].end(slot, step.outcome(game)).faults.values():
                self._blame(entrant, game, seat, *fault)

    def _blame(self, entrant: int, game: int, seat: int, fault: Fault, cause: str) -> None:
        self._faults[game, seat, fault] += 1
        self._first_faults.setdefault(entrant, f"game {self._ids[game]}: {cause}")

    def _say(self, games: Array, text: str) -> None:
        for game in games.tolist():
            self._messages[game].append((len(self._history), text))
            if self._keeps_events:
                self._batch.say(game, text)

    def _all_moves(self) -> list[Moves]:
        rows = zip(np.array(self._history).T, self._messages, strict=True)
        return [Moves(actions[actions >= 0].astype(np.uint16), said) for actions, said in rows]


def _loaded(contest: Contest) -> list[Agent]:
    for entrant, name, expected in zip(
        contest.entrants, contest.names, contest.fingerprints, strict=True
    ):
        if isinstance(entrant, str) and fingerprint(resolve(entrant)) != expected:
            raise MobZooError(f"the agent {name} has other code or weights here than at the start")
    return [load_entrant(entrant, contest.setup, contest.seed) for entrant in contest.entrants]


def _contestant(
    agent: Agent, entrant: str | Agent, timeout: float | None, threads: int
) -> Contestant:
    shipped = type(agent).__module__.startswith("mobzoo_agents.")
    if shipped and not isinstance(agent, FunctionAgent):
        return Contestant(agent)
    named = isinstance(entrant, str)
    if timeout is None:
        return Guarded(agent, named)
    return Timed(agent, str(entrant) if loads_anywhere(entrant) else None, named, timeout, threads)


def _gained(before: Counter[str], after: Counter[str]) -> dict[str, float]:
    gains = {str(key): float(count - before[key]) for key, count in after.items()}
    return {key: int(gain) if gain.is_integer() else gain for key, gain in gains.items()}
