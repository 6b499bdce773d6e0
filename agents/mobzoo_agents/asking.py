"""Asking any agent for its moves, and checking what comes back."""

import traceback
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mobzoo import MobZooError, Views
from mobzoo.core.compiler import kernel
from mobzoo.core.errors import shown
from mobzoo.core.messages import message_from, one_line
from mobzoo.core.records import Array
from mobzoo_agents.base import Agent

_LONGEST_CAUSE = 300


class NotAnAction(MobZooError):
    pass


class Answer(NamedTuple):
    actions: Array
    """[views] int64"""
    said: list[tuple[int, str]]
    """(a view's id, a message to its table)"""


def ask(agent: Agent, views: Views) -> Answer:
    """One whole number a view, which may not be legal."""
    try:
        returned = agent.act_batch(views)
    finally:
        said, agent.said = agent.said, []
    try:
        actions = np.asarray(returned)
    except ValueError:  # ragged
        actions = np.empty(0)
    if actions.shape != (len(views),) or actions.dtype.kind not in "iu":
        raise NotAnAction(f"expected one whole number a view, not {shown(returned)}")
    lines = [(int(game), _checked_line(views, game, text)) for game, text in said]
    return Answer(actions.astype(np.int64), lines)


def _checked_line(views: Views, game: int, text: str) -> str:
    """A bad address is the agent's fault too, and a good one adds nothing to the length."""
    for record in views.records[views.ids == game]:
        message = message_from(views.setup.game.state(record), text)
        return message.as_typed if message else ""
    return one_line(text)


def ask_legal(agent: Agent, views: Views, who: str) -> Answer:
    """As `ask`, but a fault is refused, with `who` for the agent's name or part."""
    masks = views.action_mask.copy()  # the agent could change its own
    try:
        answer = ask(agent, views)
    except NotAnAction as error:
        raise NotAnAction(f"{who} must give one legal action a view: {error}") from None
    if not _all_legal(masks, answer.actions):
        # It names no legal move, as those may be the seat's secret.
        fault = "it chose an illegal move, one that is not legal by the view's mask"
        raise NotAnAction(f"{who} must give one legal action a view: {fault}")
    return answer


def described(error: BaseException) -> str:
    """What an agent raised and where, in one line."""
    frames = traceback.extract_tb(error.__traceback__)
    what = traceback.format_exception_only(error)[0].strip()[:_LONGEST_CAUSE]
    return f"{what} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"


@kernel
def _all_legal(masks: Array, actions: Array) -> bool:
    for row in range(len(actions)):
        if not (0 <= actions[row] < masks.shape[1] and masks[row, actions[row]]):
            return False
    return True
