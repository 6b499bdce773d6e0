"""A game in progress between one person and agents, for the terminal and the browser."""

import math
import re
import time
from collections.abc import Sequence
from typing import Any

import mobzoo
import mobzoo_agents
from mobzoo import MobZooEnv, MobZooError, Replay, Setup, View
from mobzoo.core.chance import seed_or_fresh
from mobzoo.core.errors import LARGEST_SEED, whole_number
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo.text.briefings import briefing, is_silent
from mobzoo_agents import Agent
from mobzoo_agents.asking import ask_legal

PERSON = "person"


class Table:
    """Holds the true game. All that it gives out is the person's view, save for `replay`."""

    def __init__(self, env: MobZooEnv, seat: int, opponents: Sequence[str], dice: int) -> None:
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
        self.dice = dice
        """Seeds the agents. It is never derived from the deal, which would tell them secrets."""
        self._env = env
        self._agents: dict[int, Agent] = {}

    @classmethod
    def deal(cls, setup: Setup, seat: int, opponents: Sequence[str], seed: int | None) -> "Table":
        deal = seed_or_fresh(seed)
        table = cls(mobzoo.env(setup), seat, opponents, seed_or_fresh(None) if seed is None else 0)
        table.load_agents()
        table._env.reset(seed=deal)
        return table

    @property
    def names(self) -> list[str]:
        """Who sits in each seat."""
        return [*self.opponents[: self.seat], PERSON, *self.opponents[self.seat :]]

    def load_agents(self) -> None:
        for seat, name in enumerate(self.names):
            if seat != self.seat and seat not in self._agents:
                seed = (self.dice + seat) & LARGEST_SEED
                self._agents[seat] = mobzoo_agents.load(name, self.setup, seed=seed)

    def view(self) -> View:
        return self._env.view(player_name(self.seat))

    @property
    def moves(self) -> int:
        """How many moves all the seats have made."""
        return self._env.decisions

    @property
    def over(self) -> bool:
        return self._env.over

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
        self._env.step(action)

    def offer(self, offer: Any, message: str = "") -> None:
        """Make a whole offer or counter-offer, or, if it has a fault, no part of it."""
        actions = offers.spell(self.own_turn(), offer)
        if message:
            self.say(message)
        for action in actions:
            self._env.step(action)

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
                self._env.step(view.legal_actions[0])
            else:
                return
            if time.monotonic() >= deadline:
                return

    def _agent_moves(self, view: View) -> None:
        self.load_agents()
        agent, who = self._agents[view.seat], f"the agent {self.names[view.seat]}"
        # Unlike in `act`, its random numbers follow the move's, so a resumed game goes on alike.
        (action,), said = ask_legal(agent, view.as_views, who)
        for _, message in said:
            self._env.say(message)
        self._env.step(action)
