"""Random play goes by the rules, and all that it shows can be read."""

import json

import numpy as np

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.setup import Setup
from mobzoo.core.view import View
from mobzoo.testing.positions import (
    after,
    in_progress,
    legal_actions,
    masks,
    observed,
    positions,
    random_moves,
    require,
    revealed,
    varied,
    views_of,
)
from mobzoo.testing.soaking import soak
from mobzoo.text import briefing


def random_play_keeps_the_invariants(setup: Setup) -> None:
    """Games end, `check` holds, the seat to act has a move, and numbers lie in [-1, 1]."""
    soak(setup, 48, seed=1)
    game, records = setup.game, positions(setup)
    sights = [(game.observation, observed(setup, records, seat)) for seat in range(setup.players)]
    for layout, numbers in [*sights, (game.secrets, revealed(setup, records))]:
        for index in np.flatnonzero(~(np.abs(numbers) <= 1).all(axis=0)):
            raise AssertionError(f"{layout.__name__}.{layout.name_at(4 * index)} leaves [-1, 1]")
    require(np.array_equal(records, positions(setup)), "observe or reveal changes the record")


def views_are_readable(setup: Setup) -> None:
    """Text, JSON data, action names and events, for every seat, also once the game is over."""
    require(briefing(setup), "the briefing is empty")
    records = positions(setup, 60)
    for seat in range(setup.players):
        for view in views_of(setup, records, seat):
            _read(view)
    env = MobZooEnv(setup)
    for deal in range(2):
        env.reset(seed=deal)
        _read_table(env)
        for _ in random_moves(env, deal):
            pass
        _read_table(env)


def truncated_games_end_cleanly(setup: Setup) -> None:
    """`max_cycles` may stop a game in any phase: no winner, and the views can still be read."""
    cut = soak(varied(setup, max_cycles=1), 8)
    require(cut.decisions.max() <= setup.players, "a game outlasts max_cycles")
    env = MobZooEnv(setup)
    for record in positions(setup, 24):
        state = setup.game.state(record)
        state.max_decisions, state.score_reward = state.decisions + 1, 0
        env._resume(record)
        env.step(legal_actions(env)[0])
        require(not in_progress(env), "a game outlasts max_cycles")
        paid = any(env.truncations.values()) and any(env.rewards.values())
        require(not paid, "a truncated game has a winner")
        _read(env.view())


def _read_table(env: MobZooEnv) -> None:
    for agent in env.possible_agents:
        view = env.view(agent)
        _read(view)
        try:
            json.dumps([(event.text, event.values) for event in view.events])
        except (LookupError, TypeError, ValueError) as error:
            raise AssertionError(f"an event can't be read as JSON data: {error!r}") from error
    view = env.view()
    for action in range(env.setup.game.actions.size):
        require(view.action_name(action), f"action {action} has no name")


def _read(view: View) -> None:
    require(view.text().strip(), "a view's text is empty")
    data = view.to_dict()
    try:
        json.dumps(data, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise AssertionError(f"to_dict is not JSON data: {error}") from None
    names = [choice["name"] for choice in data["legal_actions"]]
    twice = sorted({name for name in names if names.count(name) > 1})
    require(not twice, f"legal actions share a name: {twice}")


def open_changes_show(setup: Setup) -> None:
    """Two moves that a seat sees differ leave it, as a rule, with different views."""
    env, rng = MobZooEnv(setup), np.random.default_rng(0)
    records = positions(setup, 120)
    shown: dict[str, list[bool]] = {"observation": [], "text": [], "to_dict": []}
    for record, mask in zip(records, masks(setup, records), strict=True):
        if mask.sum() < 2:
            continue
        seat = int(rng.integers(setup.players))
        choices = rng.choice(np.flatnonzero(mask), 2, replace=False)
        one, other = (after(env, record, action, seat) for action in choices)
        if one.events != other.events and (one.as_views.records != other.as_views.records).any():
            shown["observation"].append(not np.array_equal(one.observation, other.observation))
            shown["text"].append(one.text() != other.text())
            shown["to_dict"].append(one.to_dict() != other.to_dict())
    for form, differs in shown.items():
        require(differs, "no choice between two moves shows in any seat's events and view")
        require(
            2 * sum(differs) >= len(differs),
            f"the {form} shows only {sum(differs)} of {len(differs)} open changes",
        )
