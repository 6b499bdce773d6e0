"""The learner's decisions, each linked to the same seat's next one in the same game.

Turns don't alternate: a seat may move twice running or be skipped, and is paid on others' moves.
So a decision collects its seat's rewards until that seat decides again or the game ends. One that
is still open when the rollout is full lends its value to those before it, and is carried over to
be learnt from in the next rollout.
"""

from typing import NamedTuple

import numpy as np

from mobzoo.core.compiler import kernel
from mobzoo.core.records import Array

NONE = -1
"""In `latest`, no decision yet. As a teacher's action, no advice."""
_ENDED, _OPEN = -1, -2


class Decisions(NamedTuple):
    observation: Array
    mask: Array
    action: Array
    """Like `advice` and `tried`, a slot: the move's rank among the legal ones."""
    log_prob: Array
    value: Array
    advice: Array
    """What the teacher would have played, or `NONE`."""
    tried: Array
    """[tryouts]: the moves that were tried out, then `NONE`."""
    chances: Array
    """[tryouts]: the chance of winning that each led to."""
    odd: Array
    """Whether the action was a step of an odd offer, which the policy hadn't chosen."""
    memory: Array
    """[units]: what the seat remembered as it came to decide."""
    sight: Array
    """What a central critic is shown, in half floats. It holds secrets."""


class Rollout:
    def __init__(
        self,
        capacity: int,
        games: int,
        players: int,
        observed: int,
        actions: int,
        tryouts: int = 0,
        memory: int = 0,
        sight: int = 0,
    ) -> None:
        self.decisions = Decisions(
            np.empty((capacity, observed), np.float32),
            np.empty((capacity, actions), np.int8),
            np.empty(capacity, np.int64),
            np.empty(capacity, np.float32),
            np.empty(capacity, np.float32),
            np.empty(capacity, np.int64),
            np.empty((capacity, tryouts), np.int64),
            np.empty((capacity, tryouts), np.float32),
            np.zeros(capacity, np.bool_),
            np.empty((capacity, memory), np.float32),
            np.empty((capacity, sight), np.float16),
        )
        self.size = self.drills = 0
        self._reward = np.zeros(capacity, np.float32)
        self._next = np.empty(capacity, np.int64)
        self._latest = np.full((games, players), NONE)

    @property
    def closed(self) -> int:
        """How many decisions can be learnt from, drills aside."""
        return self.size - self.drills - int(np.count_nonzero(self._latest != NONE))

    @property
    def following(self) -> Array:
        """Each decision's next one by the same seat in the same game, or a negative number."""
        return self._next[: self.size]

    def upcoming(self, count: int) -> Decisions:
        """The rows to fill before `add`."""
        return Decisions(*(column[self.size : self.size + count] for column in self.decisions))

    def add(self, games: Array, seats: Array) -> None:
        """Count in the upcoming rows, as the decisions of these seats."""
        _link(self.size, games, seats, self._latest, self._next, self._reward)
        self.size += len(games)

    def add_drills(self, observation: Array, mask: Array, advice: Array) -> None:
        """The last rows: decisions of no game, with nothing to learn from but the advice."""
        self.drills, new = len(advice), self.upcoming(len(advice))
        for column in new[2:]:
            column[:] = 0
        new.observation[:], new.mask[:], new.tried[:] = observation, mask, NONE
        new.action[:] = new.advice[:] = advice
        self._next[self.size : self.size + self.drills] = _ENDED
        self._reward[self.size : self.size + self.drills] = 0
        self.size += self.drills

    def pay(self, reward: Array, done: Array) -> None:
        """Credit a step's rewards, [games, players], to each seat's latest decision."""
        _pay(reward, done, self._latest, self._next, self._reward)

    def advantages(
        self, discount: float, gae_lambda: float, values: Array | None = None
    ) -> tuple[Array, Array]:
        """The rows of the closed decisions, and every row's generalised advantage.

        `values` stand in for the seats' own.
        """
        out = np.zeros(self.size, np.float32)
        values, odd = self.decisions.value if values is None else values, self.decisions.odd
        _estimate(self._reward, values, odd, self._next, float(discount), float(gae_lambda), out)
        return np.flatnonzero(self._next[: self.size] != _OPEN), out

    def carry_over(self) -> None:
        """Forget all but the open decisions."""
        waiting = self._latest != NONE
        rows = self._latest[waiting]
        self.size, self.drills = len(rows), 0
        for column in (*self.decisions, self._reward, self._next):
            column[: self.size] = column[rows]
        self._latest[waiting] = np.arange(self.size)


@kernel
def _link(
    first: int, games: Array, seats: Array, latest: Array, following: Array, earned: Array
) -> None:
    for index in range(len(games)):
        row, before = first + index, latest[games[index], seats[index]]
        if before != NONE:
            following[before] = row
        latest[games[index], seats[index]] = row
        following[row], earned[row] = _OPEN, 0


@kernel
def _pay(reward: Array, done: Array, latest: Array, following: Array, earned: Array) -> None:
    for game in range(latest.shape[0]):
        for seat in range(latest.shape[1]):
            row = latest[game, seat]
            if row != NONE:
                earned[row] += reward[game, seat]
                if done[game]:
                    following[row], latest[game, seat] = _ENDED, NONE


@kernel
def _estimate(
    earned: Array,
    values: Array,
    odd: Array,
    following: Array,
    discount: float,
    gae_lambda: float,
    out: Array,
) -> None:
    for row in range(len(out) - 1, -1, -1):
        after = following[row]
        if after == _ENDED:
            out[row] = earned[row] - values[row]
        elif after != _OPEN:
            # What an odd step brings says nothing of the decisions that led up to it.
            ahead = values[after] + (0 if odd[after] else gae_lambda * out[after])
            out[row] = earned[row] + discount * ahead - values[row]
