"""What an agent would do in the person's place, from the person's view alone."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

import mobzoo_agents
from mobzoo import MobZooError, Setup, View
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo_agents import Agent

USUAL_ADVISER = "search"
_RATED = 4


@dataclass(frozen=True)
class Rating:
    action: int
    effort: float
    """The share of the search that went into this move."""
    chance: float
    """Of winning after it, as the search roughly puts it."""


@dataclass(frozen=True)
class Hint:
    action: int
    offer: dict[str, Any] | None = None
    """The whole offer, if the action begins one."""
    ratings: list[Rating] = field(default_factory=list)
    """The most searched moves, from an agent that searches."""


class Adviser:
    def __init__(self, name: str, setup: Setup) -> None:
        self.name, self.setup = name, setup
        self._agent: Agent | None = None

    def hint(self, view: View) -> Hint:
        if self._agent is None:
            self._agent = mobzoo_agents.load(self.name, self.setup, seed=0)
        ratings = []
        if hasattr(self._agent, "analyse"):
            analysis = self._agent.analyse(view.as_views)
            action, visits = int(analysis.actions[0]), analysis.visits[0]
            ratings = [
                Rating(
                    int(move), float(visits[move] / visits.sum()), float(analysis.values[0, move])
                )
                for move in np.argsort(-visits, kind="stable")[:_RATED]
                if visits[move] > 0
            ]
        else:
            action = self._choice(self._agent, view)
        return Hint(action, self._whole_offer(self._agent, view, action), ratings)

    def _choice(self, agent: Agent, view: View) -> int:
        action = int(agent.act_batch(view.as_views)[0])
        agent.said.clear()
        if action not in view.legal_actions:
            raise MobZooError(f"the agent {self.name} chose an illegal move")
        return action

    def _whole_offer(self, agent: Agent, view: View, action: int) -> dict[str, Any] | None:
        """Let the agent finish its draft in a copy of the game. None if it breaks off."""
        if not offers.is_drafting_action(view, action):
            return None
        world = view.sample(seed=0)
        world.step(action)
        draft = world.view(player_name(view.seat))
        while offers.is_drafting(draft):
            world.step(self._choice(agent, draft))
            draft = world.view(player_name(view.seat))
        return offers.on_table(draft)
