"""What an agent would do in the person's place, from the person's view alone."""

import threading
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mobzoo import Outcome, Setup, View
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo_app.play.seats import SeatedAgent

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
    """For one game."""

    def __init__(self, name: str, setup: Setup) -> None:
        self.name, self._setup = name, setup
        self._seated: SeatedAgent | None = None
        self._last: dict[int, Hint] = {}  # so that a memory doesn't meet one position twice
        self._busy = threading.Lock()

    def hint(self, view: View) -> Hint:
        with self._busy:
            self._seated = self._seated or SeatedAgent(self.name, self._setup, 0)
            if (move := int(view.as_views.decisions[0])) not in self._last:
                self._last = {move: _hint(self._seated, view)}
            return self._last[move]

    def end(self, outcome: Outcome | None) -> None:
        with self._busy:
            if self._seated is not None:
                self._seated.end(outcome)


def _hint(seated: SeatedAgent, view: View) -> Hint:
    if not hasattr(seated.agent, "analyse"):
        action = int(seated.ask(view).actions[0])
        return Hint(action, _whole_offer(seated, view, action))
    with seated.blamed():
        analysis = seated.agent.analyse(seated.shown(view))
        action, visits, values = int(analysis.actions[0]), analysis.visits[0], analysis.values[0]
        ratings = [
            Rating(int(move), float(visits[move] / visits.sum()), float(values[move]))
            for move in np.argsort(-visits, kind="stable")[:_RATED]
            if visits[move] > 0
        ]
        if not {action, *(rated.action for rated in ratings)} <= set(view.legal_actions):
            raise ValueError("its analysis has an illegal move")
    return Hint(action, _whole_offer(seated, view, action), ratings)


def _whole_offer(seated: SeatedAgent, view: View, action: int) -> dict[str, Any] | None:
    """Let the agent finish its draft in a copy of the game. None if it breaks off."""
    if not offers.is_drafting_action(view, action):
        return None
    world = view.sample(seed=0)
    world.step(action)
    while offers.is_drafting(draft := world.view(player_name(view.seat))):
        world.step(seated.ask(draft).actions[0])
    return offers.on_table(draft)
