"""A batch whose games needn't keep in step."""

import numpy as np

from mobzoo import Batch, Setup, Step, Views
from mobzoo.core.kernels import Mode
from mobzoo.core.masks import first_illegal
from mobzoo.core.records import Array
from mobzoo.core.view import header

_DEAL, _STEP = int(Mode.DEAL), int(Mode.STEP)


class UnevenBatch(Batch):
    """Deals, shows and moves the games that `rows` lists, and leaves the others as they are.

    The `Step` that comes back has a row for each of those, and is overwritten by the next.
    """

    def __init__(self, setup: Setup, games: int, events: bool) -> None:
        super().__init__(
            setup, games, auto_reset=False, reuse_buffers=True, observations=False, events=events
        )
        self._part = self._new_step()

    @property
    def action_mask(self) -> Array:
        return self._masks

    def deal_some(self, rows: Array, deals: Array) -> Step:
        self._started = True
        self._deals[rows], self.illegal_moves[rows] = deals, 0
        if self._log is not None:
            self._log.note_deals(self._flags(rows))
        return self._play_some(_DEAL, rows, self._records[rows], self._masks[rows], deals)

    def show_some(self, rows: Array, ids: Array) -> Views:
        """As `views`, without its checks: this is called for every move of every opponent."""
        records = self._records.take(rows, 0)
        seats = header(records, "seat").astype(np.int64)
        views = Views.of(self.setup, records, seats, ids, self._pasts(rows, seats))
        views.action_mask = self._masks.take(rows, 0)
        return views

    def observe_some(self, rows: Array, seats: Array) -> Array:
        out = np.empty((len(rows), self.setup.game.observation_size), np.float32)
        self.setup.game.kernels.observe(self._records[rows], seats, out)
        return out

    def step_some(self, rows: Array, actions: Array) -> Step | None:
        """None, with nothing played, if one of the int64 `actions` is illegal."""
        records, masks = self._records.take(rows, 0), self._masks.take(rows, 0)
        if first_illegal(records, masks, actions) >= 0:
            return None
        if self._log is not None:
            self._log.note_moves(header(self._records, "seat"), self._flags(rows))
        return self._play_some(_STEP, rows, records, masks, actions)

    def _flags(self, rows: Array) -> Array:
        return np.isin(np.arange(self.games), rows)

    def _play_some(
        self, mode: int, rows: Array, records: Array, masks: Array, actions: Array
    ) -> Step:
        play, template, count = self.setup.game.kernels.play, self.setup.template, len(rows)
        if self._log is None:
            games = (records, masks, self._deals[rows], self._dealt)
            play(mode, 0, 0, template, *games, actions, *self._part, 0, count)
            self._records[rows], self._masks[rows] = records, masks
            return Step(*[column[:count] for column in self._part])
        # A game finds its events by its place in the batch, so each is played where it lies.
        games, log = (self._records, self._masks, self._deals, self._dealt), self._log.address()
        placed = np.zeros(self.games, np.int64)
        placed[rows] = actions
        for row in rows.tolist():
            play(mode, 0, log, template, *games, placed, *self._part, row, row + 1)
        return Step(*[column[rows] for column in self._part])
