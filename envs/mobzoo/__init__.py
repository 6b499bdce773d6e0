"""Gangster board games as reinforcement-learning environments."""

from mobzoo import text
from mobzoo.core.aec import MobZooEnv, env
from mobzoo.core.batch import Batch, Step, batch
from mobzoo.core.endings import Outcome
from mobzoo.core.errors import MobZooError
from mobzoo.core.events import Event
from mobzoo.core.game import Game
from mobzoo.core.messages import Message
from mobzoo.core.positions import Positions
from mobzoo.core.registry import get_game, list_games, list_versions, register, setup
from mobzoo.core.replay import Replay
from mobzoo.core.setup import Setup
from mobzoo.core.view import View, Views
from mobzoo.games import register_all as _register_all

__all__ = [
    "Batch",
    "Event",
    "Game",
    "Message",
    "MobZooEnv",
    "MobZooError",
    "Outcome",
    "Positions",
    "Replay",
    "Setup",
    "Step",
    "View",
    "Views",
    "batch",
    "env",
    "get_game",
    "list_games",
    "list_versions",
    "register",
    "setup",
    "text",
]

_register_all()
