"""Agents at a person's table, as opponents or advisers. Any fault of one becomes a message."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

import mobzoo_agents
from mobzoo import Game, MobZooError, Outcome, Setup, View, Views
from mobzoo.core.endings import Endings
from mobzoo_agents.asking import Answer, ask_legal, described
from mobzoo_agents.registry import resolve


class SeatedAgent:
    """One agent in one game."""

    def __init__(self, name: str, setup: Setup, seed: int) -> None:
        self._who = f"the agent {name}"
        self._endings = Endings()  # not the game's, whose step a failing `end_game` would break
        with self.blamed():
            self.agent = mobzoo_agents.load(name, setup, seed=seed)

    def ask(self, view: View) -> Answer:
        """Unlike in `act`, random numbers follow the move's, so a resumed game goes on alike."""
        with self.blamed():
            return ask_legal(self.agent, self.shown(view), self._who)

    def shown(self, view: View) -> Views:
        views = view.as_views.select(np.arange(1))
        views.source = self._endings.source
        return views

    def end(self, outcome: Outcome | None) -> None:
        with self.blamed():
            self._endings.announce(0, outcome)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except MobZooError:
            raise
        except (Exception, SystemExit) as error:
            raise MobZooError(f"{self._who} failed: {described(error)}") from error


def can_play(name: str, game: Game) -> bool:
    """At some number of players. A user's code or a language model is not loaded to find out."""
    named = resolve(name, game)
    if named.code or named.kind == "registered" or named.name.startswith("llm-v"):
        return True
    for players in game.players:
        with suppress(MobZooError):
            SeatedAgent(name, Setup.create(game, players), 0)
            return True
    return False
