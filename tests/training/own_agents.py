"""Users' agents, sound and faulty, for `py:tests.training.own_agents:NAME`."""

import itertools
import os
import sys
import time
from pathlib import Path

import numpy as np

from mobzoo_agents import Agent

NAME = "py:tests.training.own_agents"


def _note_process():
    if folder := os.environ.get("MEETING_PLACE"):
        (Path(folder) / str(os.getpid())).touch()
    return folder


def first(view):
    return view.legal_actions[0]


def lucky(view, rng, among: int = 99):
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
    """Has dice of its own, counts its moves and what it has heard, and greets the table."""

    wants_events = True
    games_at_once = 8

    def reset(self, seed=None):
        super().reset(seed)
        self.dice = np.random.default_rng(seed)

    def choose(self, views):
        self.counters["moves"] += len(views)
        for view, game, decisions in zip(views, views.ids, views.decisions, strict=True):
            if decisions < views.setup.players:
                self.counters["heard"] += len(view.messages)
                self.said.append((game, 'Hello, "all"'))
        return (self.dice.random(views.action_mask.shape) * views.action_mask).argmax(axis=1)


class Sociable(Chatty):
    """Notes its process in a folder, and waits until another has too."""

    def choose(self, views):
        if folder := _note_process():
            deadline = time.monotonic() + 120
            while len(os.listdir(folder)) < 2 and time.monotonic() < deadline:
                time.sleep(0.01)
        return super().choose(views)


def made(setup, seed, skill: int = 0):
    agent = FirstMove(setup, seed)
    agent.skill = skill
    return agent


NUMBER = 7
