"""Random play at compiled speed, with the game's invariants checked after every step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mobzoo.core.batch import MOST_GAMES, Batch, Step
from mobzoo.core.errors import whole_number
from mobzoo.core.records import Array
from mobzoo.core.setup import Setup
from mobzoo.core.view import header

LONGEST_GAME = 100_000
_AT_ONCE = 512


@dataclass(frozen=True)
class Soak:
    actions: Array
    """[actions]: how often each was chosen. Automatic moves are not counted."""
    decisions: Array
    """[games]: how many each game took."""
    win_share: Array
    """[games, players]"""


def soak(setup: Setup, games: int, seed: int = 0) -> Soak:
    """Play `games` random games. An AssertionError names the first fault and its deal."""
    games = whole_number("the number of games", games, 1, MOST_GAMES)
    chosen = np.zeros(setup.game.actions.size, np.int64)
    decisions = np.zeros(games, np.int64)
    win_share = np.zeros((games, setup.players), np.float32)
    batch = Batch(setup, min(games, _AT_ONCE), seed, auto_reset=False, reuse_buffers=True)
    for start in range(0, games, batch.games):
        wanted = min(batch.games, games - start)
        for step, actions in checked_play(batch, batch.reset()):
            playing = ~step.done[:wanted]
            chosen += np.bincount(actions[:wanted][playing], minlength=len(chosen))
            decisions[start : start + wanted] += playing
        win_share[start : start + wanted] = step.win_share[:wanted]
    return Soak(chosen, decisions, win_share)


def checked_play(batch: Batch, step: Step) -> Iterator[tuple[Step, Array]]:
    """Each step to the end of a batch that doesn't restart, with the actions that follow it."""
    for decision in range(LONGEST_GAME):
        fault = _first_fault(batch, step)
        if fault is not None:
            game, cause = fault
            raise AssertionError(f"{cause} (deal {step.deal[game]}, decision {decision})")
        actions = batch.random_actions()
        yield step, actions
        if step.done.all():
            return
        step = batch.step(actions)
    deal = step.deal[step.done.argmin()]
    raise AssertionError(f"deal {deal} is not over after {LONGEST_GAME:,} decisions")


def _first_fault(batch: Batch, step: Step) -> tuple[int, str] | None:
    game, records = batch.setup.game, batch.positions().records
    if step.truncated.any():  # to the rules, such a game is still in progress
        header(records, "over")[step.truncated] = header(records, "truncated")[step.truncated] = 0
    try:
        game.kernels.check(records)
    except AssertionError:
        for row in range(batch.games):
            try:
                game.kernels.check(records[row : row + 1])
            except AssertionError as broken:
                return row, f"an invariant is broken: {broken}"
    if not (step.observation.min() >= -1 and step.observation.max() <= 1):
        row, index = np.argwhere(~(np.abs(step.observation) <= 1))[0]
        name, value = game.observation.name_at(4 * index), step.observation[row, index]
        return row, f"the observation's {name} is {value}, outside [-1, 1]"
    highest = step.action_mask.view(np.uint8).max(axis=1)
    for cause, wrong in (
        ("the seat to act has no move", (highest == 0) & ~step.done),
        ("a mask holds more than ones and zeroes", highest > 1),
        ("the seat to act is not at the table", (step.seat < 0) | (step.seat >= batch.players)),
    ):
        if wrong.any():
            return int(wrong.argmax()), cause
    return None
