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
from mobzoo.core.endings import Endings, Outcome
from mobzoo.core.errors import LARGEST_SEED, MobZooError, whole_number
from mobzoo.core.events import Event, decode
from mobzoo.core.kernels import Mode, nth_deal
from mobzoo.core.masks import first_illegal, pick_at_random, replace_illegal
from mobzoo.core.messages import Message, message_from
from mobzoo.core.positions import Positions, Starts, one_a_game
from mobzoo.core.records import Array
from mobzoo.core.recycling import Recycler
from mobzoo.core.setup import Setup
from mobzoo.core.view import View, Views, header

MOST_GAMES = 2**31 - 1
MOST_THREADS = 1024
_DEAL = int(Mode.DEAL)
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

    def outcome(self, row: int) -> Outcome:
        """How a game that is `done` ended."""
        scores, shares = self.final_scores[row].tolist(), self.win_share[row].tolist()
        return Outcome(tuple(scores), tuple(shares), bool(self.truncated[row]))


@kernel
def _own_deals(seed: int, games: Array, dealt: Array, deals: Array) -> None:
    for row in range(len(games)):
        deals[games[row]] = nth_deal(seed, int(games[row]), int(dealt[games[row]]))


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, "mobzoo")


if hasattr(os, "register_at_fork"):  # a forked child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


def _refuse_if_too_large(setup: Setup, games: int, events: bool) -> None:
    game = setup.game
    # The caller still holds the last step while the next is made.
    step = 4 * game.observation_size + game.actions.size + 12 * setup.players + 18
    needed = games * (game.state.dtype.itemsize + game.actions.size + 8 * setup.players + 2 * step)
    needed += games * BYTES_A_GAME if events else 0
    require_memory(needed, f"{games:,} games of {game.name}")


def require_memory(needed: int, what: str, advice: str = "") -> None:
    if hasattr(os, "sysconf") and needed > (
        has := os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    ):
        raise MobZooError(
            f"{what} need {needed / 1e9:,.1f} GB, and this machine has {has / 1e9:,.1f} GB{advice}"
        )


class Batch:
    """Made by `mobzoo.batch`.

    `games`, where a method takes it, picks some games by their indices or by a mask. The other
    arguments and the result then have a row for each of those, in that order.
    """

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
        self._all = np.arange(self.games)
        self._records = np.zeros((self.games, setup.template.shape[1]), np.uint8)
        self._masks = np.zeros((self.games, setup.game.actions.size), np.int8)
        self._deals = np.zeros(self.games, np.int64)
        self._dealt = np.zeros(self.games, np.int64)
        self._observed = setup.game.observation_size if observations else 0
        self._observations = Recycler((self.games, self._observed), np.float32)
        self._action_masks = Recycler(self._masks.shape, np.int8)
        self._reused = self._new_step(self.games) if reuse_buffers else None
        self._log = BatchLog(self.games, self.players) if events else None
        self._endings = Endings()
        self._started = False
        self._draws = self._resets = 0

    def reset(
        self,
        seed: int | None = None,
        deals: ArrayLike | None = None,
        positions: Starts | None = None,
    ) -> Step:
        """Start every game anew: from `seed`, as `deals` say, or else with fresh deals.

        With `positions`, each goes on from where an environment stands, with its secrets and luck.
        """
        if deals is not None and positions is not None:
            raise MobZooError("give deals or positions, not both")
        starts = None if positions is None else one_a_game(positions, self.setup, self.games)
        chosen = None if deals is None else _integers("deals", deals, self.games, LARGEST_SEED)
        if seed is not None:
            self._seed, self._resets = seed_or_fresh(seed), 0
        elif self._started:
            self._seed, self._resets = fork(self._seed, Stream.DEALS), self._resets + 1
        self._dealt[:] = self._draws = 0
        self._started = True
        step = self._deal(self._all, chosen)
        return step if starts is None else self._take_up(starts, step)

    def take_up(self, positions: Starts) -> Step:
        """As `reset(positions=...)`, but the deals that follow are those that were due anyway."""
        self._require_start()
        starts = one_a_game(positions, self.setup, self.games)
        return self._take_up(starts, self._deal(self._all, None))

    def restart(self, games: ArrayLike, deals: ArrayLike | None = None) -> Step:
        """Give some games their next deals, or these, whether they are over or not."""
        rows = self._distinct_rows(games)
        chosen = None if deals is None else _integers("deals", deals, len(rows), LARGEST_SEED)
        self._dealt[rows] += 1
        return self._deal(rows, chosen)

    def step(self, actions: ArrayLike, games: ArrayLike | None = None) -> Step:
        """Play one action in each game. A game that waits at its end ignores its action."""
        rows = self._distinct_rows(games)
        chosen = _integers("actions", actions, len(rows))
        if (row := first_illegal(self._records, self._masks, rows, chosen)) >= 0:
            if self.setup.options.on_illegal == "raise":
                raise illegal_action(self.view(rows[row]), int(chosen[row]), f"game {rows[row]}: ")
            chosen = chosen.copy()
            replace_illegal(self._records, self._masks, rows, chosen, self.illegal_moves)
        if self._log is None:
            step = self._play(self._mode, rows, chosen)
        else:
            playing = rows[header(self._records, "over")[rows] == 0]
            self._log.note_moves(playing, header(self._records, "seat")[playing])
            step = self._play(self._mode, rows, chosen, self._log.address())
            if self._mode == Mode.STEP_AND_RESTART:
                self._log.note_deals(rows[step.done])
        if self._endings.awaited:
            self._announce(rows, step)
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
            self._spread(self.games, pick_at_random, self._masks, key, out)
        return out

    def observe(self, seats: ArrayLike, games: ArrayLike | None = None) -> Array:
        """[games, size]: each game as one seat sees it. `seats` is one seat, or one a game."""
        rows = self._rows(games)
        every = np.full(len(rows), seats) if np.ndim(seats) == 0 else seats
        seats = _integers("seats", every, len(rows), self.players - 1)
        records = self._records if games is None else self._records.take(rows, 0)
        out = np.empty((len(rows), self.setup.game.observation_size), np.float32)
        self.setup.game.kernels.observe(records, seats, out)
        return out

    def action_masks(self) -> Array:
        """[games, actions] int8, for the seats to act."""
        self._require_start()
        return self._masks.copy()

    def scores(self) -> Array:
        """[games, players] int32, as they stand."""
        self._require_start()
        out = np.empty((self.games, self.players), np.int32)
        self.setup.game.kernels.scores(self._records, out)
        return out

    def positions(self, games: ArrayLike | None = None) -> Positions:
        """The games as they stand, for `reset`. They hold every secret."""
        rows, log = self._rows(games), self._log
        histories = None if log is None else [log.history(game) for game in rows.tolist()]
        return Positions(self.setup, self._records.take(rows, 0), self._deals[rows], histories)

    def state(self) -> Array:
        """[games, size]: every seat's observation and then the secrets, for a central critic.

        Seat 0 comes first, whoever is to act. Seats that the table lacks are zeros.
        """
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
        """The acting seats' views.

        `ids` has one number for each game of the whole batch. By default every game since the seed
        was set has its own. `events=False` saves copying the events of a batch that keeps them.
        """
        rows = self._rows(games)
        named = self._ids(rows) if ids is None else _integers("ids", ids, self.games)[rows]
        records = self._records.take(rows, 0)
        views = self._views(rows, records, header(records, "seat").astype(np.int64), named, events)
        views.action_mask = self._masks.take(rows, 0)
        return views

    def view(self, game: int, seat: int | None = None) -> View:
        """One game as a seat sees it; by default the seat to act."""
        return View(self._view_rows(game, seat))

    def events(self, game: int) -> tuple[Event, ...]:
        """All that has happened in one game since its deal, secrets included."""
        return decode(self.event_rows(game), self.setup.game.events, self.setup.components)

    def event_rows(self, game: int) -> Array:
        """[events, width] int32: `events` as numbers: kind, who saw it, seat and values."""
        return self._kept_log().rows(self._index(game)).copy()

    def say(self, game: int, text: str, to: str | int | None = None) -> None:
        """As `env.say`, for the seat to act in one game."""
        log, game = self._kept_log(), self._index(game)
        state = self.setup.game.state(self._records[game])
        if state.over:
            raise MobZooError(f"nobody can speak: game {game} is over")
        if message := message_from(state, text, to):
            log.note_message(game, message)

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

    def _views(self, rows: Array, records: Array, seats: Array, ids: Array, events: bool) -> Views:
        pasts = None
        if events and self._log is not None:
            pasts = list(map(self._log.past, rows.tolist(), seats.tolist()))
        views = Views.of(self.setup, records, seats, ids, pasts)
        views.source, views.slots = self._endings.source, rows.copy()
        return views

    def _view_rows(self, game: int, seat: int | None) -> Views:
        self._require_start()
        game = self._index(game)
        records = self._records[game : game + 1].copy()
        if seat is None:
            seat = int(header(records, "seat")[0])
        seats = np.array([whole_number("a seat", seat, 0, self.players - 1)])
        rows = np.array([game])
        return self._views(rows, records, seats, self._ids(rows), events=True)

    def _ids(self, rows: Array) -> Array:
        # Not the deals: an agent could work out every secret from those.
        return self._resets % 2**15 << 48 ^ self._dealt[rows] << 28 ^ rows

    def _require_start(self) -> None:
        if not self._started:
            raise MobZooError("call reset() first")

    def _rows(self, games: ArrayLike | None) -> Array:
        self._require_start()
        if games is None:
            return self._all
        try:
            picked = np.atleast_1d(games)
            rows = self._all[picked] if picked.size else self._all[:0]  # `[]` comes as floats
            if rows.ndim != 1:
                raise IndexError("the indices must form one row")
        except (IndexError, ValueError) as error:
            raise MobZooError(f"no such games in a batch of {self.games}: {error}") from None
        return rows

    def _distinct_rows(self, games: ArrayLike | None) -> Array:
        """A game named twice would have its second action checked against the wrong mask."""
        rows = self._rows(games)
        if games is not None and len(set(rows.tolist())) < len(rows):
            raise MobZooError("a game can be named only once")
        return rows

    def _deal(self, rows: Array, deals: Array | None, log: int = 0) -> Step:
        for game in rows.tolist() if self._endings.awaited else ():
            self._endings.announce(game, None)
        if deals is None:
            _own_deals(self._seed, rows, self._dealt, self._deals)
        else:
            self._deals[rows] = deals
        self.illegal_moves[rows] = 0
        if self._log is not None:
            self._log.note_deals(rows)
            log = self._log.address()
        return self._play(_DEAL, rows, rows, log)

    def _take_up(self, starts: Positions, step: Step) -> Step:
        """Put these games in place of those just dealt."""
        self._records[:], self._deals[:] = starts.records, starts.deals
        if self._log is not None:
            for game, history in enumerate(starts.histories or ()):
                self._log.restore(game, history)
        self.setup.game.kernels.legal(self._records, self._masks)
        step.action_mask[:], step.deal[:] = self._masks, self._deals
        step.seat[:] = header(self._records, "seat")
        if step.observation.shape[1]:
            self.setup.game.kernels.observe(self._records, step.seat, step.observation)
        return step

    def _announce(self, rows: Array, step: Step) -> None:
        for row in np.flatnonzero(step.done).tolist():
            self._endings.announce(int(rows[row]), step.outcome(row))

    def _new_step(self, games: int) -> Step:
        if games == self.games:
            observation, action_mask = self._observations.new(), self._action_masks.new()
        else:
            observation = np.empty((games, self._observed), np.float32)
            action_mask = np.empty((games, self._masks.shape[1]), np.int8)
        table = games, self.players
        return Step(
            observation,
            action_mask,
            np.empty(games, np.int64),
            np.empty(games, np.int64),
            np.empty(games, np.bool_),
            np.empty(games, np.bool_),
            np.empty(table, np.float32),
            np.empty(table, np.int32),
            np.empty(table, np.float32),
        )

    def _play(self, mode: int, rows: Array, actions: Array, log: int = 0) -> Step:
        games = len(rows)
        step = self._reused if self._reused and games == self.games else self._new_step(games)
        self._spread(
            games,
            self.setup.game.kernels.play,
            mode,
            self._seed,
            log,
            self.setup.template,
            self._records,
            self._masks,
            self._deals,
            self._dealt,
            rows,
            actions,
            *step,
        )
        return step

    def _spread(self, games: int, work: Callable[..., None], *arguments: Any) -> None:
        """Call a kernel whose last arguments are a range of games, on all threads."""
        if self.threads == 1:
            work(*arguments, 0, games)
            return
        edges = [games * part // self.threads for part in range(self.threads + 1)]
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


def _integers(what: str, given: Any, games: int, most: int | None = None) -> Array:
    """One integer a game, in the one array type that the kernels are compiled for."""
    try:
        values = np.asarray(given)
    except ValueError:  # ragged
        values = np.asarray(given, object)
    if values.shape != (games,) or (games and values.dtype.kind not in "iu"):
        raise MobZooError(
            f"{what} must be {games} whole numbers, one a game, "
            f"not {values.dtype} of shape {values.shape}"
        )
    if most is not None and games and (values.min() < 0 or values.max() > most):
        raise MobZooError(f"{what} must lie between 0 and {most}")
    if values.dtype == np.int64 and values.flags.carray:
        return values
    return np.array(values, np.int64)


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
