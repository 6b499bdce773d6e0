"""Agents that keep something for each game and seat."""

from abc import abstractmethod
from functools import partial
from typing import Any

from mobzoo import Outcome, View, Views
from mobzoo.core.endings import listen
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent


class AgentWithMemory(Agent):
    """Has a memory for each seat that it plays, from that seat's first move to the game's end."""

    def start_game(self, view: View) -> Any:
        """Make a seat's memory, before its first move."""
        return {}

    @abstractmethod
    def decide(self, views: Views, memories: list[Any]) -> Array:
        """One action a view. Each view's memory is the agent's to change in place."""

    def end_game(self, seat: int, memory: Any, outcome: Outcome | None) -> None:
        """The last word on a memory. `outcome` is None if the game was given up for a new deal."""

    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        self._memories: dict[tuple[int, int, int], Any] = {}

    def choose(self, views: Views) -> Array:
        memories = []
        for row, (game, seat) in enumerate(
            zip(views.ids.tolist(), views.seat.tolist(), strict=True)
        ):
            key = views.source, game, seat
            if key not in self._memories:
                self._memories[key] = self.start_game(views[row])
                listen(views.source, int(views.slots[row]), partial(self._forget, key))
            memories.append(self._memories[key])
        return self.decide(views, memories)

    def _forget(self, key: tuple[int, int, int], outcome: Outcome | None) -> None:
        if key in self._memories:  # unless the agent was reset meanwhile
            self.end_game(key[-1], self._memories.pop(key), outcome)
