"""Playing games, and keeping what the recorded seats saw and did."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

import mobzoo
from mobzoo import MobZooError, Outcome, Setup, View, Views, text
from mobzoo.core.chance import fork
from mobzoo.core.negotiation import offers
from mobzoo.core.records import Array
from mobzoo.text.conversation import Chat
from mobzoo_agents import Agent
from mobzoo_agents.asking import ask_legal
from mobzoo_agents.search.agent import Alternative, SearchAgent
from mobzoo_training.tournaments.schedule import Use

_GAMES_AT_ONCE = 16  # all their prompts wait in memory for the outcomes


def training_deal(seed: int, number: int) -> int:
    """No evaluation or tournament plays it, whatever its seed."""
    return fork(fork(seed, Use.TRAINING), number)


class Decision(NamedTuple):
    """One action of one seat."""

    number: int
    observation: Array
    action_mask: Array
    action: int
    values: Array | None
    """[actions], if a search gave them."""


class Turn(NamedTuple):
    """One request that the `llm` agent would make, with the reply that plays the agent's move."""

    decision: int
    messages: Chat
    actions: list[int]
    legal_moves: list[str]
    alternatives: list[dict[str, Any]]


class _Asked(NamedTuple):
    """A turn whose reply isn't known yet, as an offer takes several actions."""

    view: View
    tried: Sequence[Alternative]
    actions: list[int]
    said: list[str]


@dataclass
class Seat:
    """One recorded seat of one game."""

    seat: int
    talk: text.Conversation
    turns: list[Turn] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    rewards: list[float] = field(default_factory=lambda: [0.0])
    """From each decision to the next. The first also has all that came before it."""
    unsent_offers: int = 0
    _asked: _Asked | None = None

    def note(
        self, view: View, action: int, said: str, values: Array | None, tried: Sequence[Alternative]
    ) -> None:
        if not offers.is_drafting(view):
            self.close_turn()
            if self.talk.ordered(view) is None:
                self._asked = _Asked(view, tried, [], [])
        if self._asked is not None:
            self._asked.actions.append(action)
            self._asked.said.extend([said] if said else [])
        if self.decisions:
            self.rewards.append(0.0)
        number = int(view.as_views.decisions[0])
        self.decisions.append(Decision(number, view.observation, view.action_mask, action, values))

    def close_turn(self) -> None:
        if self._asked is None:
            return
        (view, tried, actions, said), self._asked = self._asked, None
        reply = _written(view, actions, said[0] if said else "")
        if reply is None:  # a draft that was withdrawn or cut short, which no reply can say
            self.unsent_offers += 1
            self.talk.played_for(view)
            return
        messages = [*self.talk.messages(view), {"role": "assistant", "content": reply}]
        self.talk.read(view, reply)
        number, moves = int(view.as_views.decisions[0]), [*text.listed_moves(view).values()]
        self.turns.append(Turn(number, messages, actions, moves, _valued(view, tried, actions)))


def _written(view: View, actions: Sequence[int], say: str = "") -> str | None:
    try:
        return text.write(view, actions, say)
    except MobZooError:
        return None


def _valued(view: View, tried: Sequence[Alternative], played: list[int]) -> list[dict[str, Any]]:
    """The best first."""
    found: dict[str, dict[str, Any]] = {}
    for actions, value, visits in sorted(tried, key=lambda one: -one.visits):
        reply = _written(view, actions)
        if reply is None and list(actions) == played[: len(actions)]:
            reply = _written(view, played)
        if reply is not None:
            found.setdefault(reply, {"reply": reply, "value": round(value, 4), "visits": visits})
    return sorted(found.values(), key=lambda one: -one["value"])


class Recorded(NamedTuple):
    number: int
    deal: int
    outcome: Outcome
    seats: list[Seat]


class Recorder:
    """With a rival, the agent takes each seat in turn. Without, it has them all."""

    def __init__(
        self, setup: Setup, agent: Agent, rival: Agent | None, talk: text.Conversation, seed: int
    ) -> None:
        self._setup, self._agent, self._rival, self._talk = setup, agent, rival, talk
        self._seed = seed
        self.searches = isinstance(agent, SearchAgent)

    def play(self, games: int) -> Iterator[Recorded]:
        for first in range(0, games, _GAMES_AT_ONCE):
            yield from self._play(np.arange(first, min(first + _GAMES_AT_ONCE, games)))

    def _play(self, numbers: Array) -> list[Recorded]:
        players, rows = self._setup.players, np.arange(len(numbers))
        deals = [training_deal(self._seed, number) for number in numbers.tolist()]
        batch = mobzoo.batch(
            self._setup, len(rows), auto_reset=False, observations=False, events=True
        )
        step = batch.reset(deals=deals)
        ours = (numbers[:, None] % players == np.arange(players)) | (self._rival is None)
        seats = {
            (row, seat): Seat(seat, copy(self._talk)) for row, seat in np.argwhere(ours).tolist()
        }
        while not step.done.all():
            actions, playing = np.zeros(len(rows), np.int64), step.action_mask.any(axis=1)
            recorded = ours[rows, step.seat]
            if len(games := rows[playing & recorded]):
                views = batch.views(games, numbers)
                acting = [seats[key] for key in zip(games, views.seat, strict=True)]
                actions[games], said = self._record(views, acting)
                _say(batch, numbers, said)
            if self._rival is not None and len(games := rows[playing & ~recorded]):
                views = batch.views(games, numbers, events=self._rival.wants_events)
                actions[games], said = ask_legal(self._rival, views, "the rival")
                _say(batch, numbers, said)
            step = batch.step(actions)
            for row, seat in np.argwhere(ours & (step.reward != 0)).tolist():
                seats[row, seat].rewards[-1] += step.reward.item(row, seat)
        games_played = [
            Recorded(int(numbers[row]), deals[row], step.outcome(row), []) for row in rows.tolist()
        ]
        for (row, _), one in seats.items():
            one.close_turn()
            games_played[row].seats.append(one)
        return games_played

    def _record(self, views: Views, seats: list[Seat]) -> tuple[Array, list[tuple[int, str]]]:
        seen = list(views)  # copies, taken before the agent could change its own
        values: Any = [None] * len(seen)
        tried: Sequence[Sequence[Alternative]] = [()] * len(seen)
        said: list[tuple[int, str]] = []
        if isinstance(self._agent, SearchAgent):
            analysis, tried = self._agent.alternatives(views)
            actions, values = analysis.actions, analysis.values
        else:
            actions, said = ask_legal(self._agent, views, "the agent")
        for row, (seat, view) in enumerate(zip(seats, seen, strict=True)):
            words = dict(said).get(int(view.as_views.ids[0]), "")
            seat.note(view, int(actions[row]), words, values[row], tried[row])
        return actions, said


def _say(batch: mobzoo.Batch, numbers: Array, said: list[tuple[int, str]]) -> None:
    for number, words in said:
        for row in np.flatnonzero(numbers == number).tolist():
            batch.say(row, words)
