"""A game in progress between one person and agents, for the terminal and the browser."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import mobzoo
from mobzoo import Game, MobZooEnv, MobZooError, Outcome, Replay, Setup, View
from mobzoo.core.chance import seed_or_fresh
from mobzoo.core.errors import LARGEST_SEED, whole_number
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo.text.briefings import briefing, is_silent
from mobzoo_agents.registry import as_recorded, pinned, resolve
from mobzoo_app.play.hints import Adviser, usual_adviser
from mobzoo_app.play.seats import SeatedAgent
from mobzoo_app.play.steps import Steps
from mobzoo_app.play.wording import PERSON, Names


class Table:
    """Holds the true game. All that it gives out is the person's view, save for the replay."""

    def __init__(
        self,
        env: MobZooEnv,
        seat: int,
        opponents: Sequence[str],
        agent_seed: int,
        versions: Mapping[str, str] | None = None,
    ) -> None:
        self.setup = env.setup
        self.seat = whole_number("the seat", seat, 0, self.setup.players - 1)
        rivals = self.setup.players - 1
        if len(opponents) not in (1, rivals):
            raise MobZooError(
                f"name one opponent for all other seats, or one for each of the {rivals}, "
                f"not {len(opponents)}"
            )
        self.opponents = list(opponents) * (rivals // len(opponents))
        """The other seats' agents by name, in the order of their seats."""
        self.versions = {name: one for name, one in (versions or {}).items() if name in opponents}
        self.exact_opponents = [as_recorded(one, self.versions.get(one)) for one in self.opponents]
        self.agent_seed = agent_seed
        """It is never derived from the deal, which would tell the agents secrets."""
        self.wording = Names.at_a_table(self.setup.game, self.setup.players, self.seat)
        self._env = env
        self._agents: dict[int, SeatedAgent] = {}
        self._advisers: dict[str, Adviser] = {}

    @classmethod
    def deal(cls, setup: Setup, seat: int, opponents: Sequence[str], seed: int | None) -> "Table":
        deal, agent_seed = seed_or_fresh(seed), seed_or_fresh(None) if seed is None else 0
        table = cls(
            mobzoo.env(setup), seat, opponents, agent_seed, versions_of(opponents, setup.game)
        )
        table.load_agents()
        table._env.reset(seed=deal)
        return table

    @property
    def names(self) -> list[str]:
        """Who sits in each seat."""
        return [*self.opponents[: self.seat], PERSON, *self.opponents[self.seat :]]

    def load_agents(self) -> None:
        seats = (seat for seat in range(self.setup.players) if seat != self.seat)
        for seat, name in zip(seats, self.exact_opponents, strict=True):
            if seat not in self._agents:
                seed = (self.agent_seed + seat) & LARGEST_SEED
                self._agents[seat] = SeatedAgent(name, self.setup, seed)

    def adviser(self, name: str | None) -> Adviser:
        name = name or usual_adviser(self.setup.game)
        return self._advisers.setdefault(name, Adviser(name, self.setup))

    def view(self, watcher: int | None = None) -> View:
        """Another seat's is only for the replay of a finished game."""
        return self._env.view(player_name(self.seat if watcher is None else watcher))

    @property
    def moves(self) -> int:
        """How many moves all the seats have made."""
        return self._env.decisions

    @property
    def over(self) -> bool:
        return self._env.over

    @property
    def decided(self) -> bool:
        """Over by the rules, and not cut short."""
        return self.over and not any(self._env.truncations.values())

    @property
    def to_act(self) -> int | None:
        return None if self.over else self._env.possible_agents.index(self._env.agent_selection)

    @property
    def scores(self) -> list[int]:
        return self._env.scores

    @property
    def winners(self) -> list[int]:
        return self._env.winners

    def replay(self) -> Replay:
        """The game so far. Its seed gives away every secret."""
        return self._env.replay(self.names)

    def replay_dict(self) -> dict[str, Any]:
        return self._env.replay_dict(self.names)

    def require_end(self) -> None:
        if not self.over:
            raise MobZooError("a replay gives away every secret, so it comes at the end")

    def rewound(self, move: int) -> "Table":
        """The same table after that many moves."""
        self.require_end()
        env = self.replay().env(move)
        return Table(env, self.seat, self.opponents, self.agent_seed, self.versions)

    def rules(self) -> list[str]:
        """The briefing's title, paragraphs and list items, each on one line."""
        title, _, body = briefing(self.setup).partition("\n")
        parts = re.split(r"\n\n|\n(?=- |\d+\. )", body)
        return [" ".join(part.split()) for part in (title, *parts) if part.strip()]

    def own_turn(self) -> View:
        if self.to_act != self.seat:
            raise MobZooError("the game is over" if self.over else "it is not your turn")
        return self.view()

    def play(self, action: int) -> None:
        if action not in self.own_turn().legal_actions:
            raise MobZooError("that is not one of your moves")
        self._step(action)

    def take(self, actions: Sequence[int], sure: bool = False) -> Steps | None:
        """Play a move if it is whole. If it needs another step, or a second look, return it."""
        steps = Steps(self.own_turn(), actions)
        if not steps.whole or (steps.is_a_surprise and not sure):
            return steps
        for action in actions:
            self.play(action)
        return None

    def offer(self, offer: Any, message: str = "") -> None:
        """Make a whole offer or counter-offer, or, if it has a fault, no part of it."""
        view = self.own_turn()
        actions = offers.spell(view, offer)
        if message:
            self.say(offers.words_with(view, actions, message))
        for action in actions:
            self._step(action)

    def say(self, message: str) -> None:
        self.own_turn()
        if is_silent(self.setup, self.seat):
            raise MobZooError("talk is switched off for you in this game")
        self._env.say(message)

    def advance(self, seconds: float = math.inf) -> None:
        """Play on until the person has a choice, or until the first move after `seconds`."""
        deadline = time.monotonic() + seconds
        while (seat := self.to_act) is not None:
            view = self._env.view()
            if seat != self.seat:
                self._agent_moves(view)
            elif len(view.legal_actions) == 1:
                # The rules ask anyway where a skipped turn would tell the others something.
                self._step(view.legal_actions[0])
            else:
                return
            if time.monotonic() >= deadline:
                return

    def leave(self) -> None:
        """Let agents drop their memories of a game that is put away before its end."""
        with suppress(MobZooError):
            self._tell_of_end(None)

    def _agent_moves(self, view: View) -> None:
        self.load_agents()
        (action,), said = self._agents[view.seat].ask(view)
        for _, message in said:
            self._env.say(message)
        self._step(action)

    def _step(self, action: int) -> None:
        self._env.step(action)
        if self.over:
            won, seats = self.winners, range(self.setup.players)
            shares = tuple((seat in won) / max(len(won), 1) for seat in seats)
            self._tell_of_end(Outcome(tuple(self.scores), shares, not self.decided))

    def _tell_of_end(self, outcome: Outcome | None) -> None:
        with ExitStack() as everyone:  # so that one's fault keeps it from no other
            for agent in self._agents.values():
                everyone.callback(agent.end, outcome)
            for adviser in self._advisers.values():
                everyone.callback(adviser.end, outcome)


def versions_of(agents: Sequence[str], game: Game) -> dict[str, str]:
    """What the bare names among them mean today."""
    return {name: resolve(name, game).name for name in agents if pinned(name, game) != name}
