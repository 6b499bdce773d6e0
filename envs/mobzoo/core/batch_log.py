"""What has happened and been said in each game of a batch, since its own deal."""

from collections import defaultdict

import numpy as np

from mobzoo.core.events import ROOM_FOR_A_STEP, ROW_BYTES, WIDTH, rows_in, rows_seen_by
from mobzoo.core.messages import Message, Said
from mobzoo.core.records import Array
from mobzoo.core.view import Past

# An odd length keeps the games' counts out of one another's way in the processor's cache.
_FIRST_ROWS = 2 * ROOM_FOR_A_STEP + 1
BYTES_A_GAME = _FIRST_ROWS * ROW_BYTES


class BatchLog:
    """A buffer a game, in one array. The kernel empties a buffer when it deals that game."""

    def __init__(self, games: int, players: int) -> None:
        self._buffers = np.zeros((games, _FIRST_ROWS, WIDTH), np.int32)
        self._buffers[:, 0, 1] = _FIRST_ROWS
        self._last_moves = np.zeros((games, players), np.int32)
        self._said: defaultdict[int, list[Said]] = defaultdict(list)

    def address(self) -> int:
        """Where the next step may write, by `nth_log`. Good until this is called again."""
        games, room, _ = self._buffers.shape
        used = 1 + len(self.rows(int(self._buffers[:, 0, 0].argmax())))
        if used + ROOM_FOR_A_STEP > room:
            room = room * 3 // 2 | 1
            larger = np.zeros((games, room, WIDTH), np.int32)
            larger[:, :used] = self._buffers[:, :used]
            larger[:, 0, 1] = room
            self._buffers = larger
        return self._buffers.ctypes.data

    def note_moves(self, seats: Array, playing: Array) -> None:
        """In each game that is `playing`, this seat is about to move."""
        games = np.flatnonzero(playing)
        self._last_moves[games, seats[games]] = self._buffers[games, 0, 0]

    def note_message(self, game: int, message: Message) -> None:
        self._said[game].append(Said(len(self.rows(game)), message))

    def note_deals(self, dealt: Array) -> None:
        self._last_moves[dealt] = 0
        for game in [game for game in self._said if dealt[game]]:
            del self._said[game]

    def rows(self, game: int) -> Array:
        return rows_in(self._buffers[game])

    def messages(self, game: int) -> tuple[Message, ...]:
        return tuple(said.message for said in self._said.get(game, ()))

    def past(self, game: int, seat: int) -> Past:
        rows = self.rows(game)

        def seen_among(first: int) -> int:
            """Counted among the seat's own events, or it would tell how many it wasn't shown."""
            return int(np.count_nonzero(rows[:first, 1] & 1 << seat))

        said = tuple(Said(seen_among(first), what) for first, what in self._said.get(game, ()))
        return Past(rows_seen_by(rows, seat), seen_among(self._last_moves[game, seat]), said)
