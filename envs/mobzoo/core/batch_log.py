"""What has happened and been said in each game of a batch, since its own deal."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from mobzoo.core.events import ROOM_FOR_A_STEP, ROW_BYTES, WIDTH, rows_in, rows_seen_by
from mobzoo.core.messages import Message, Said
from mobzoo.core.records import Array
from mobzoo.core.view import NO_PAST, Past

# An odd length keeps the games' counts out of one another's way in the processor's cache.
_FIRST_ROWS = 2 * ROOM_FOR_A_STEP + 1
BYTES_A_GAME = _FIRST_ROWS * ROW_BYTES


class History(NamedTuple):
    """All that has happened and been said in one game."""

    event_rows: Array = NO_PAST.event_rows
    last_moves: tuple[int, ...] = (0,)
    """How many events came before each seat's last move."""
    said: tuple[Said, ...] = ()


class BatchLog:
    """A buffer a game, in one array. The kernel empties a buffer when it deals that game."""

    def __init__(self, games: int, players: int) -> None:
        self._buffers = np.zeros((games, _FIRST_ROWS, WIDTH), np.int32)
        self._buffers[:, 0, 1] = _FIRST_ROWS
        self._last_moves = np.zeros((games, players), np.int32)
        self._said: defaultdict[int, list[Said]] = defaultdict(list)

    def address(self) -> int:
        """Where the next step may write, by `nth_log`. Good until this is called again."""
        self._make_room(len(self.rows(int(self._buffers[:, 0, 0].argmax()))))
        return self._buffers.ctypes.data

    def _make_room(self, events: int) -> None:
        """For so many in each game, and one more step."""
        games, room, _ = self._buffers.shape
        if 1 + events + ROOM_FOR_A_STEP > room:
            room = max(room * 3 // 2, 1 + events + ROOM_FOR_A_STEP) | 1
            larger = np.zeros((games, room, WIDTH), np.int32)
            used = 1 + self._buffers[:, 0, 0].max()
            larger[:, :used] = self._buffers[:, :used]
            larger[:, 0, 1] = room
            self._buffers = larger

    def history(self, game: int) -> History:
        last_moves, said = self._last_moves[game].tolist(), self._said.get(game, ())
        return History(self.rows(game).copy(), tuple(last_moves), tuple(said))

    def restore(self, game: int, history: History) -> None:
        count = len(history.event_rows)
        self._make_room(count)
        self._buffers[game, 0, 0], self._buffers[game, 1 : 1 + count] = count, history.event_rows
        self._last_moves[game], self._said[game] = history.last_moves, list(history.said)

    def note_moves(self, games: Array, seats: Array) -> None:
        """These seats are about to move."""
        self._last_moves[games, seats] = self._buffers[games, 0, 0]

    def note_message(self, game: int, message: Message) -> None:
        self._said[game].append(Said(len(self.rows(game)), message))

    def note_deals(self, games: Array) -> None:
        self._last_moves[games] = 0
        for game in games.tolist() if self._said else ():
            self._said.pop(game, None)

    def rows(self, game: int) -> Array:
        return rows_in(self._buffers[game])

    def messages(self, game: int) -> tuple[Message, ...]:
        return tuple(said.message for said in self._said.get(game, ()))

    def past(self, game: int, seat: int) -> Past:
        rows = self.rows(game)

        def seen_among(first: int) -> int:
            """Counted among the seat's own events, or it would tell how many it wasn't shown."""
            return int(np.count_nonzero(rows[:first, 1] & 1 << seat))

        heard = (said for said in self._said.get(game, ()) if said.message.reaches(seat))
        said = tuple(Said(seen_among(first), what) for first, what in heard)
        return Past(rows_seen_by(rows, seat), seen_among(self._last_moves[game, seat]), said)
