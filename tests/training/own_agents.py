"""Users' agents, sound and faulty, for `py:tests.training.own_agents:NAME`."""

import itertools
import os
import sys
import time
from pathlib import Path

import numpy as np

from mobzoo_agents import Agent, AgentWithMemory

NAME = "py:tests.training.own_agents"


def _note_process():
    if folder := os.environ.get("MEETING_PLACE"):
        (Path(folder) / str(os.getpid())).touch()
    return folder


def first(view):
    return view.legal_actions[0]


def lucky(view, rng, among: int = 99, remark=""):
    return rng.choice(view.legal_actions[:among])


def faulty(view, how, game: int = 1):
    """Goes wrong at its first move of one game, or of every game."""
    views = view.as_views
    if game not in (views.ids[0], -1) or views.decisions[0] >= view.setup.players:
        return first(view)
    print("an agent's chatter")
    if how == "raise":
        raise KeyError("<b>oops</b>\x1b[2J")
    if how == "exit":
        sys.exit(3)
    if how == "crash":
        os._exit(7)
    if how == "stuck":
        _note_process()
        sum(itertools.repeat(0))  # in C, holding the GIL, and deaf to signals
    while how == "hang":
        time.sleep(1)
    masked = int(view.action_mask.argmin())
    return {"masked": masked, "negative": -1, "huge": 10**30, "fraction": first(view) + 0.5}.get(
        how
    )


class FirstMove(Agent):
    def choose(self, views):
        return views.action_mask.argmax(axis=1)


class Forger(Agent):
    """Marks an illegal move as legal in its view, and plays it."""

    def choose(self, views):
        actions = views.action_mask.argmin(axis=1)
        views.action_mask[:] = 1
        return actions


class Fussy(FirstMove):
    def choose(self, views):
        if ((views.ids == 1) & (views.decisions < views.setup.players)).any():
            raise ValueError("not that game")
        return super().choose(views)


class Chatty(Agent):
    """Has random numbers of its own, counts its moves and what it has heard, and says hello."""

    wants_events = True
    games_at_once = 8

    def reset(self, seed=None):
        super().reset(seed)
        self.rng = np.random.default_rng(seed)

    def choose(self, views):
        self.counters["moves"] += len(views)
        for view, game, decisions in zip(views, views.ids, views.decisions, strict=True):
            if decisions < views.setup.players:
                self.counters["heard"] += len(view.messages)
                self.said.append((game, 'Hello, "all"'))
        return (self.rng.random(views.action_mask.shape) * views.action_mask).argmax(axis=1)


class Sociable(Chatty):
    """Notes its process in a folder, and waits until another has too."""

    def choose(self, views):
        if folder := _note_process():
            deadline = time.monotonic() + 120
            while len(os.listdir(folder)) < 2 and time.monotonic() < deadline:
                time.sleep(0.01)
        return super().choose(views)


class Diarist(AgentWithMemory):
    """Counts what it is told. It can go wrong at one point of the game with one id, or of all."""

    games_at_once = 8

    def __init__(self, setup, seed=None, fails_in="", game: int = -1):
        super().__init__(setup, seed)
        self.fails_in, self.game = fails_in, game

    def fail(self, point, memory):
        if point == self.fails_in and self.game in (memory["id"], -1):
            raise KeyError(point)

    def start_game(self, view):
        memory = {"id": view.as_views.ids[0], "decisions": []}
        self.fail("start_game", memory)
        self.counters["starts"] += 1
        return memory

    def decide(self, views, memories):
        for memory, decision in zip(memories, views.decisions, strict=True):
            self.counters["repeats"] += decision in memory["decisions"]
            memory["decisions"].append(decision)
        for memory in memories:
            if len(memory["decisions"]) == 2:
                self.fail("decide", memory)
        return 0 if self.fails_in == "shape" else views.action_mask.argmax(axis=1)

    def end_game(self, seat, memory, outcome):
        self.counters.update(ends=1, points=outcome.scores[seat] if outcome else 0)
        self.fail("end_game", memory)


def made(setup, seed, skill: int = 0):
    agent = FirstMove(setup, seed)
    agent.skill = skill
    return agent


NUMBER = 7
