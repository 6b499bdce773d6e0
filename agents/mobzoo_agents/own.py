"""`py:module:attribute`: an agent that the user wrote."""

import inspect
import os
import sys
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from mobzoo import MobZooError, Setup, Views
from mobzoo.core.errors import shown, whole_number
from mobzoo.core.records import Array
from mobzoo_agents.asking import NotAnAction
from mobzoo_agents.base import Agent

_HUGE = 2**62


def search_current_folder() -> None:
    """Let imports find the user's modules there, last. A console script's path lacks it."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


def find(target: str) -> Any:
    """The object called `module:attribute`."""
    search_current_folder()
    try:
        found = resolve_name(target)
    except (Exception, SystemExit) as error:
        raise MobZooError(f"can't load py:{target}: {type(error).__name__}: {error}") from error
    if not (isinstance(found, Agent) or callable(found)):
        raise MobZooError(f"py:{target} is neither an Agent nor a function of a view")
    return found


def factory_of(target: str, found: Any) -> tuple[Callable[..., Any], list[inspect.Parameter]]:
    """A factory (setup, seed, **options) for what was found, and the options that it takes."""
    if isinstance(found, Agent):
        return partial(_reseeded, found), []
    parameters = parameters_of(found)
    if isinstance(found, type) or (parameters and parameters[0].name == "setup"):
        return partial(_made, target, found), parameters[2:]
    if not parameters:
        raise MobZooError(f"py:{target} must take a view, and return an action")
    options = [parameter for parameter in parameters[1:] if parameter.name != "rng"]
    return partial(FunctionAgent, found, len(options) < len(parameters) - 1), options


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        signature = inspect.signature(function, eval_str=True)
    except NameError:  # an annotation that is imported only for type checkers
        signature = inspect.signature(function)
    return list(signature.parameters.values())


class FunctionAgent(Agent):
    """Asks a function for one move at a time."""

    wants_events = True
    games_at_once = 64

    def __init__(
        self,
        function: Callable[..., int],
        takes_rng: bool,
        setup: Setup,
        seed: int | None,
        /,
        **options: Any,
    ) -> None:
        super().__init__(setup, seed)
        self._function, self._takes_rng = partial(function, **options), takes_rng

    def choose(self, views: Views) -> Array:
        actions = np.empty(len(views), np.int64)
        for row, key in enumerate(self.move_keys(views).tolist()):
            generator = {"rng": np.random.default_rng(key)} if self._takes_rng else {}
            answer = self._function(views[row], **generator)
            try:
                actions[row] = whole_number("an action", answer, -_HUGE, _HUGE)
            except MobZooError:  # numpy would have rounded 2.5 to a legal move
                raise NotAnAction(f"{shown(answer)} is not an action's number") from None
        return actions


def _reseeded(agent: Agent, setup: Setup, seed: int | None) -> Agent:
    agent.reset(seed)
    return agent


def _made(
    target: str, factory: Callable[..., Any], setup: Setup, seed: int | None, /, **options: Any
) -> Agent:
    try:
        agent = factory(setup, seed, **options)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise MobZooError(f"py:{target}(setup, seed) failed: {cause}") from error
    if not isinstance(agent, Agent):
        raise MobZooError(f"py:{target}(setup, seed) must make a mobzoo_agents.Agent")
    return agent
