"""What each seat's network remembers in self-play, and how a rollout is learnt through time."""

from collections.abc import Iterator

import numpy as np

from mobzoo import Step
from mobzoo.core.records import Array
from mobzoo_agents.choices import Choices
from mobzoo_agents.runner import RecurrentRunner, Runner


class Memories:
    """One for each game and seat, of no units at all for a network without a memory."""

    def __init__(self, games: int, players: int, units: int) -> None:
        self._held = np.zeros((games, players, units), np.float32)

    def of(self, step: Step, rows: Array) -> Array:
        """Those of the seats to act in these games."""
        return self._held[rows, step.seat[rows]]

    def predict(
        self, runner: Runner, step: Step, rows: Array, choices: Choices
    ) -> tuple[Array, Array]:
        """As `Runner.predict`, for the seats to act, which then remember it."""
        if not isinstance(runner, RecurrentRunner):
            return runner.predict(step.observation, rows, choices)
        logits, values, after = runner.step(step.observation, rows, choices, self.of(step, rows))
        self._held[rows, step.seat[rows]] = after
        return logits, values

    def forget(self, games: Array) -> None:
        self._held[games] = 0


def stretches(
    rows: Array, following: Array, parts: int, rng: np.random.Generator
) -> Iterator[tuple[Array, list[int]]]:
    """Shuffle `rows` into equal minibatches, keeping each seat's decisions in one game together.

    `following` has each decision's next one. Yields rows and sizes for `RecurrentRunner.unroll`.
    """
    place = np.empty(len(following), np.int64)
    wanted = np.zeros(len(following), bool)
    wanted[rows] = True
    reached = np.setdiff1d(rows, following[rows])
    places = rng.permutation(len(reached))
    while len(reached):
        place[reached] = places
        reached = following[reached]
        goes_on = (reached >= 0) & wanted[reached.clip(0)]
        reached, places = reached[goes_on], places[goes_on]
    # A stretch that two minibatches share is cut there, as every row has its own memory stored.
    for part in np.array_split(rows[np.argsort(place[rows], kind="stable")], parts):
        _, starts, lengths = np.unique(place[part], return_index=True, return_counts=True)
        starts = starts[np.argsort(-lengths, kind="stable")]
        sizes = [int((lengths > time).sum()) for time in range(lengths.max())]
        yield np.concatenate([part[starts[:size] + time] for time, size in enumerate(sizes)]), sizes
