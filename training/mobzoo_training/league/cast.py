"""The agents that a run's settings name: its teacher, its opponents and its yardstick."""

from dataclasses import dataclass

import mobzoo_agents
from mobzoo import Setup
from mobzoo_agents import Agent
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_training.league.settings import HEURISTIC, Settings


@dataclass(frozen=True)
class Cast:
    teacher: Agent | None
    opponents: list[Agent]


def cast_of(setup: Setup, settings: Settings, seed: int) -> Cast:
    """In a game with no heuristic, the parts that it would have played are left out."""
    heuristic = heuristic_of(setup.game)
    names = [name for name in settings.opponents if name != HEURISTIC]
    if heuristic is not None and HEURISTIC in settings.opponents:
        names += [f"{HEURISTIC}:style={style}" for style in heuristic.styles]
    taught = settings.warm_start or settings.imitation or settings.final_imitation
    teacher = None
    if taught and (heuristic is not None or settings.teacher != HEURISTIC):
        teacher = mobzoo_agents.load(settings.teacher, setup, seed=seed)
    return Cast(teacher, [mobzoo_agents.load(name, setup, seed=seed) for name in names])


def yardstick_of(setup: Setup, settings: Settings) -> str:
    missing = settings.yardstick == HEURISTIC and heuristic_of(setup.game) is None
    return "random" if missing else settings.yardstick
