"""The game does its part under the rules of talk. With those off, these checks pass at once."""

from typing import Any

import numpy as np

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.negotiation.privacy import hider
from mobzoo.core.setup import Setup
from mobzoo.testing.positions import after, masks, positions, require, require_same


def fines_come_off_the_final_score(setup: Setup) -> None:
    """And only off the final one."""
    if not (fine := getattr(setup.options, "fine", 0)):
        return
    state: Any = setup.game.state(positions(setup, 1)[0])
    for state.over in (0, 1):
        before = setup.game.score(state, 0)
        state.talk.words[0].breaches += 1
        lost, due = before - setup.game.score(state, 0), fine * state.over
        when = "at the end" if state.over else "before the end"
        require(lost == due, f"{when}, a broken promise takes {lost} off a score, not {due}")


def unheard_promises_change_nothing(setup: Setup, count: int = 600) -> None:
    """Take away the promises between others, and a move shows a seat just what it did before:
    the same events, verdicts and stakes, the same seat to act, and the same view."""
    if getattr(setup.options, "talk", None) != "private":
        return
    game, env, dice = setup.game, MobZooEnv(setup), np.random.default_rng(0)
    hide = hider(game.privacy)
    for record in positions(setup, count):
        seat, twin = int(dice.integers(setup.players)), record.copy()
        state: Any = game.state(twin)
        hide(state, seat)
        if state.talk.unheard:  # the goods in that offer may move for all to see
            continue
        state.talk.games_left = game.state(record).talk.games_left = 0  # type: ignore[attr-defined]
        action = int(dice.choice(np.flatnonzero(masks(setup, np.stack([record, twin])).all(0))))
        one, other = (after(env, at, action, seat) for at in (record, twin))
        fault = f"after `{game.actions.kind_of(action).name}`, others' promises show to seat {seat}"
        require(one.events == other.events, f"{fault} in its events")
        if not one._state.over:  # or the fines are laid open
            require_same(one.as_views.records, other.as_views.records, game.state, fault)
