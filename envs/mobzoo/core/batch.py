"""Many games stepped together."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mobzoo.core import registry
from mobzoo.core.batch_log import BYTES_A_GAME, BatchLog
from mobzoo.core.chance import Stream, fork, seed_or_fresh
from mobzoo.core.compiler import kernel
from mobzoo.core.errors import LARGEST_SEED, MobZooError, whole_number
from mobzoo.core.events import Event, decode
from mobzoo.core.kernels import Mode, nth_deal
from mobzoo.core.masks import first_illegal, pick_at_random, replace_illegal
from mobzoo.core.messages import Message, one_line
from mobzoo.core.records import Array
from mobzoo.core.recycling import Recycler
from mobzoo.core.setup import Setup
from mobzoo.core.view import Past, View, Views, header

MOST_GAMES = 2**31 - 1
MOST_THREADS = 1024
_PICKS_WORTH_A_THREAD = 8192  # fewer take less time than waking one


class Step(NamedTuple):
    """After a restart, the last five describe the old game and the first four the new."""

    observation: Array
    """[games, size] float32, for the seat to act."""
    action_mask: Array
    """[games, actions] int8"""
    seat: Array
    """[games] int64"""
    deal: Array
    """[games] int64: `env.reset(seed=deal)` deals the same game."""
    done: Array
    """[games] bool: finished or truncated."""
    truncated: Array
    """[games] bool: stopped by `max_cycles`, with no winner."""
    reward: Array
    """[games, players] float32"""
    final_scores: Array
    """[games, players] int32, zero until done."""
    win_share: Array
    """[games, players] float32, zero until done."""


@kernel
def _first_deals(seed: int, deals: Array) -> None:
    for slot in range(len(deals)):
        deals[slot] = nth_deal(seed, slot, 0)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, "mobzoo")


if hasattr(os, "register_at_fork"):  # a forked child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


def _refuse_if_too_large(setup: Setup, games: int, events: bool) -> None:
    if not hasattr(os, "sysconf"):
        return
    game = setup.game
    # The caller still holds the last step while the next is made.
    step = 4 * game.observation_size + game.actions.size + 12 * setup.players + 18
    needed = games * (game.state.dtype.itemsize + game.actions.size + 8 * setup.players + 2 * step)
    needed += games * BYTES_A_GAME if events else 0
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if needed > memory:
        raise MobZooError(
            f"{games:,} games of {game.name} need {needed / 1e9:,.1f} GB, "
            f"and this machine has {memory / 1e9:,.1f} GB"
        )


class Batch:
    """Made by `mobzoo.batch`."""

    def __init__(
        self,
        setup: Setup,
        games: int,
        seed: int | None = None,
        threads: int = 1,
        auto_reset: bool = True,
        reuse_buffers: bool = False,
        observations: bool = True,
        events: bool = False,
    ) -> None:
        self.setup = setup
        self.games = whole_number("the number of games", games, 1, MOST_GAMES)
        self.players = setup.players
        self.threads = min(whole_number("threads", threads, 1, MOST_THREADS), self.games)
        _refuse_if_too_large(setup, self.games, events)
        self.illegal_moves = np.zeros((self.games, self.players), np.int64)
        """How many actions `on_illegal="random"` has replaced since the reset."""
        self._seed = seed_or_fresh(seed)
        self._mode = int(Mode.STEP_AND_RESTART if auto_reset else Mode.STEP)
        self._records = np.zeros((self.games, setup.template.shape[1]), np.uint8)
        self._masks = np.zeros((self.games, setup.game.actions.size), np.int8)
        self._deals = np.zeros(self.games, np.int64)
        self._dealt = np.zeros(self.games, np.int64)
        observed = setup.game.observation_size if observations else 0
        self._observations = Recycler((self.games, observed), np.float32)
        self._action_masks = Recycler(self._masks.shape, np.int8)
        self._reused = self._new_step() if reuse_buffers else None
        self._log = BatchLog(self.games, self.players) if events else None
        self._started = False
        self._draws = self._resets = 0

    def reset(self, seed: int | None = None, deals: ArrayLike | None = None) -> Step:
        """Deal every game anew: from `seed`, as `deals` say, or else with fresh deals."""
        chosen = None if deals is None else self._integers("deals", deals, 0, LARGEST_SEED)
        if seed is not None:
            self._seed, self._resets = seed_or_fresh(seed), 0
        elif self._started:
            self._seed, self._resets = fork(self._seed, Stream.DEALS), self._resets + 1
        if chosen is None:
            _first_deals(self._seed, self._deals)
        else:
            self._deals[:] = chosen
        self._dealt[:] = self.illegal_moves[:] = self._draws = 0
        self._started = True
        if self._log is None:
            return self._play(int(Mode.DEAL), self._dealt)
        self._log.note_deals(np.ones(self.games, np.bool_))
        return self._play(int(Mode.DEAL), self._dealt, self._log.address())

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game. A game that waits at its end ignores its action."""
        self._require_start()
        chosen = self._integers("actions", actions)
        game = first_illegal(self._records, self._masks, chosen)
        if game >= 0:
            if self.setup.options.on_illegal == "raise":
                raise illegal_action(self.view(game), int(chosen[game]), f"game {game}: ")
            chosen = chosen.copy()
            replace_illegal(self._records, self._masks, chosen, self.illegal_moves)
        if self._log is None:
            return self._play(self._mode, chosen)
        self._log.note_moves(header(self._records, "seat"), header(self._records, "over") == 0)
        step = self._play(self._mode, chosen, self._log.address())
        if self._mode == Mode.STEP_AND_RESTART:
            self._log.note_deals(step.done)
        return step

    def random_actions(self) -> Array:
        """A uniformly random legal action for each game."""
        self._require_start()
        self._draws += 1
        out = np.empty(self.games, np.int64)
        key = fork(fork(self._seed, Stream.RANDOM_MOVES), self._draws)
        if self.games < _PICKS_WORTH_A_THREAD:
            pick_at_random(self._masks, key, out, 0, self.games)
        else:
            self._spread(pick_at_random, self._masks, key, out)
        return out

    def observe(self, seats: ArrayLike) -> Array:
        """[games, size]: each game as one seat sees it. `seats` is one seat, or one a game."""
        self._require_start()
        out = np.empty((self.games, self.setup.game.observation_size), np.float32)
        self.setup.game.kernels.observe(self._records, self._seats(seats), out)
        return out

    def state(self) -> Array:
        """[games, size]: every seat's observation and then the secrets, for a central critic."""
        game = self.setup.game
        size, seen = game.observation_size, game.observation_size * game.players[-1]
        out = np.zeros((self.games, game.state_size), np.float32)
        for seat in range(self.players):
            out[:, seat * size : (seat + 1) * size] = self.observe(seat)
        secrets = np.zeros((self.games, game.state_size - seen), np.float32)
        game.kernels.reveal(self._records, secrets)
        out[:, seen:] = secrets
        return out

    def views(
        self, games: ArrayLike | None = None, ids: ArrayLike | None = None, events: bool = True
    ) -> Views:
        """The acting seats' views of all games, or of those picked by indices or by a mask.

        `ids` has one number for each game of the batch. By default every game since the seed
        was set has its own. `events=False` saves copying the events of a batch that keeps them.
        """
        self._require_start()
        try:
            rows = np.arange(self.games)
            if games is not None:
                picked = np.atleast_1d(games)
                rows = rows[picked] if picked.size else rows[:0]  # `[]` comes as floats
            if rows.ndim != 1:
                raise IndexError("the indices must form one row")
        except IndexError as error:
            raise MobZooError(f"no such games in a batch of {self.games}: {error}") from None
        records = self._records[rows]
        named = self._ids(rows) if ids is None else self._integers("ids", ids)[rows]
        seats = header(records, "seat").astype(np.int64)
        pasts = self._pasts(rows, seats) if events else None
        return Views.of(self.setup, records, seats, named, pasts)

    def view(self, game: int, seat: int | None = None) -> View:
        """One game as a seat sees it; by default the seat to act."""
        return View(self._view_rows(game, seat))

    def events(self, game: int) -> tuple[Event, ...]:
        """All that has happened in one game since its deal, secrets included."""
        rows = self._kept_log().rows(self._index(game))
        return decode(rows, self.setup.game.events, self.setup.components)

    def say(self, game: int, text: str) -> None:
        """As `env.say`, for the seat to act in one game."""
        log, game = self._kept_log(), self._index(game)
        state = self.setup.game.state(self._records[game])
        if state.over:
            raise MobZooError(f"nobody can speak: game {game} is over")
        if line := one_line(text):
            log.note_message(game, Message(int(state.seat), line, int(state.decisions)))

    def messages(self, game: int) -> tuple[Message, ...]:
        """All that has been said in one game since its deal."""
        return self._kept_log().messages(self._index(game))

    def _index(self, game: int) -> int:
        return whole_number("a game's index", game, 0, self.games - 1)

    def _kept_log(self) -> BatchLog:
        self._require_start()
        if self._log is None:
            raise MobZooError("this batch keeps no events: make it with events=True")
        return self._log

    def _pasts(self, rows: Array, seats: Array) -> list[Past] | None:
        if self._log is None:
            return None
        pairs = zip(rows.tolist(), seats.tolist(), strict=True)
        return [self._log.past(game, seat) for game, seat in pairs]

    def _view_rows(self, game: int, seat: int | None) -> Views:
        self._require_start()
        game = self._index(game)
        records = self._records[game : game + 1].copy()
        if seat is None:
            seat = int(header(records, "seat")[0])
        seats = np.array([whole_number("a seat", seat, 0, self.players - 1)])
        rows = np.array([game])
        return Views.of(self.setup, records, seats, self._ids(rows), self._pasts(rows, seats))

    def _ids(self, rows: Array) -> Array:
        # Not the deals: an agent could work out every secret from those.
        return self._resets % 2**15 << 48 ^ self._dealt[rows] << 28 ^ rows

    def _require_start(self) -> None:
        if not self._started:
            raise MobZooError("call reset() first")

    def _seats(self, seats: ArrayLike) -> Array:
        every = np.full(self.games, seats) if np.ndim(seats) == 0 else seats
        return self._integers("seats", every, 0, self.players - 1)

    def _integers(self, what: str, given: Any, lowest: int | None = None, most: int = 0) -> Array:
        """One integer a game, in the one array type that the kernels are compiled for."""
        try:
            values = np.asarray(given)
        except ValueError:  # ragged
            values = np.asarray(given, object)
        if values.shape != (self.games,) or values.dtype.kind not in "iu":
            raise MobZooError(
                f"{what} must be {self.games} whole numbers, one a game, "
                f"not {values.dtype} of shape {values.shape}"
            )
        if lowest is not None and (values.min() < lowest or values.max() > most):
            raise MobZooError(f"{what} must lie between {lowest} and {most}")
        if values.dtype == np.int64 and values.flags.carray:
            return values
        return np.array(values, np.int64)

    def _new_step(self) -> Step:
        games, table = self.games, (self.games, self.players)
        return Step(
            self._observations.new(),
            self._action_masks.new(),
            np.empty(games, np.int64),
            np.empty(games, np.int64),
            np.empty(games, np.bool_),
            np.empty(games, np.bool_),
            np.empty(table, np.float32),
            np.empty(table, np.int32),
            np.empty(table, np.float32),
        )

    def _play(self, mode: int, actions: Array, log: int = 0) -> Step:
        step = self._reused or self._new_step()
        self._spread(
            self.setup.game.kernels.play,
            mode,
            self._seed,
            log,
            self.setup.template,
            self._records,
            self._masks,
            self._deals,
            self._dealt,
            actions,
            *step,
        )
        return step

    def _spread(self, work: Callable[..., None], *arguments: Any) -> None:
        """Call a kernel whose last arguments are a range of games, on all threads."""
        if self.threads == 1:
            work(*arguments, 0, self.games)
            return
        edges = [self.games * part // self.threads for part in range(self.threads + 1)]
        pool = _pool(self.threads - 1)
        others = [
            pool.submit(work, *arguments, edges[part], edges[part + 1])
            for part in range(1, self.threads)
        ]
        try:
            work(*arguments, 0, edges[1])
        finally:
            for other in others:
                other.result()


def illegal_action(view: View, action: int, prefix: str = "") -> MobZooError:
    legal = ", ".join(f"{choice} ({view.action_name(choice)})" for choice in view.legal_actions)
    return MobZooError(
        f"{prefix}action {action} is not legal for player_{view.seat}; the choices are: {legal}"
    )


def batch(
    game: str | Setup,
    games: int,
    players: int | None = None,
    *,
    seed: int | None = None,
    threads: int = 1,
    auto_reset: bool = True,
    reuse_buffers: bool = False,
    observations: bool = True,
    events: bool = False,
    **options: Any,
) -> Batch:
    """`games` games in one array.

    A finished game restarts in the same step, or with `auto_reset=False` waits, still `done`.
    With `reuse_buffers=True` each step overwrites the arrays of the one before.
    With `observations=False` a step's observations have no columns, for agents that use `views`.
    With `events=True` each game's events are kept since its deal, for `events` and for views.
    """
    setup = registry.setup(game, players, **options)
    return Batch(setup, games, seed, threads, auto_reset, reuse_buffers, observations, events)
