"""Many games stepped together."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mobzoo.core import registry
from mobzoo.core.batch_log import BYTES_A_GAME, BatchLog
from mobzoo.core.chance import Stream, fork, seed_or_fresh
from mobzoo.core.compiler import kernel
from mobzoo.core.counts import expand
from mobzoo.core.endings import Endings
from mobzoo.core.errors import LARGEST_SEED, MobZooError, whole_number
from mobzoo.core.events import Event, decode
from mobzoo.core.kernels import Mode, nth_deal
from mobzoo.core.limits import integers
from mobzoo.core.limits import require_memory as require_memory
from mobzoo.core.masks import first_illegal, pick_at_random, replace_illegal
from mobzoo.core.messages import Message, message_from
from mobzoo.core.observing import memo_of
from mobzoo.core.positions import Positions, Starts, one_a_game
from mobzoo.core.records import Array
from mobzoo.core.setup import Setup
from mobzoo.core.steps import Step as Step
from mobzoo.core.steps import Steps
from mobzoo.core.threads import MOST_THREADS, spread
from mobzoo.core.threads import cores as cores
from mobzoo.core.view import View, Views, header

MOST_GAMES = 2**31 - 1
_DEAL = int(Mode.DEAL)
_PICKS_WORTH_A_THREAD = 8192  # fewer take less time than waking one
_GAMES_A_PASS = 1024  # played and then observed, while their records are still in the cache


@kernel
def _own_deals(seed: int, games: Array, dealt: Array, deals: Array) -> None:
    for row in range(len(games)):
        deals[games[row]] = nth_deal(seed, int(games[row]), int(dealt[games[row]]))


def _refuse_if_too_large(setup: Setup, games: int, observed: int, memo: int, events: bool) -> None:
    game = setup.game
    kept = game.state.dtype.itemsize + memo + game.actions.size + 8 * setup.players
    step = observed + game.actions.size + 12 * setup.players + 18
    # The caller still holds the last step while the next is made.
    needed = games * (kept + 2 * step + (BYTES_A_GAME if events else 0))
    require_memory(needed, f"{games:,} games of {game.name}")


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
        compact: bool = False,
    ) -> None:
        self.setup = setup
        self.games = whole_number("the number of games", games, 1, MOST_GAMES)
        self.players = setup.players
        self.threads = min(whole_number("threads", threads, 1, MOST_THREADS), self.games)
        game = setup.game
        number = np.dtype(np.int16 if compact and game.small_counts else np.float32)
        observed = game.observation_size if observations else 0
        memo = memo_of(game).dtype.itemsize if observations and game.small_counts else 0
        _refuse_if_too_large(setup, self.games, observed * number.itemsize, memo, events)
        self.illegal_moves = np.zeros((self.games, self.players), np.int64)
        """How many actions `on_illegal="random"` has replaced since the reset."""
        self._seed = seed_or_fresh(seed)
        self._mode = int(Mode.STEP_AND_RESTART if auto_reset else Mode.STEP)
        self._all = np.arange(self.games)
        self._records = np.zeros((self.games, setup.template.shape[1]), np.uint8)
        self._masks = np.zeros((self.games, setup.game.actions.size), np.int8)
        self._deals = np.zeros(self.games, np.int64)
        self._dealt = np.zeros(self.games, np.int64)
        self._observes = observations
        self._memos = np.zeros((self.games, memo), np.uint8)
        self._steps = Steps(setup, self.games, observed, number, reuse_buffers)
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
        chosen = None if deals is None else integers("deals", deals, self.games, LARGEST_SEED)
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
        chosen = None if deals is None else integers("deals", deals, len(rows), LARGEST_SEED)
        self._dealt[rows] += 1
        return self._deal(rows, chosen)

    def step(self, actions: ArrayLike, games: ArrayLike | None = None) -> Step:
        """Play one action in each game. A game that waits at its end ignores its action."""
        rows = self._distinct_rows(games)
        chosen = integers("actions", actions, len(rows))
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
            spread(self.threads, self.games, pick_at_random, self._masks, key, out)
        return out

    def observe(self, seats: ArrayLike, games: ArrayLike | None = None) -> Array:
        """[games, size]: each game as one seat sees it. `seats` is one seat, or one a game."""
        rows = self._rows(games)
        every = np.full(len(rows), seats) if np.ndim(seats) == 0 else seats
        seats = integers("seats", every, len(rows), self.players - 1)
        records = self._records if games is None else self._records.take(rows, 0)
        out = np.empty((len(rows), self.setup.game.observation_size), np.float32)
        self.setup.game.kernels.observe(records, seats, out)
        return out

    def expand(self, observation: ArrayLike) -> Array:
        """[..., size] float32: what compact observations stand for. Floats come back as given."""
        game, given = self.setup.game, np.asarray(observation)
        kinds = ("int16", "float32") if game.small_counts else ("float32",)
        if given.shape[-1:] != (game.observation_size,) or given.dtype not in kinds:
            raise MobZooError(
                f"an observation of {game.id} is {game.observation_size} numbers in "
                f"{' or '.join(kinds)}, not {given.dtype} of shape {given.shape}"
            )
        return given if given.dtype == np.float32 else expand(given, game.scales)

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
        named = self._ids(rows) if ids is None else integers("ids", ids, self.games)[rows]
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
        if self._observes:
            self._memos[:] = 0
            self._show(self._all, step, 0, self.games)
        return step

    def _announce(self, rows: Array, step: Step) -> None:
        for row in np.flatnonzero(step.done).tolist():
            self._endings.announce(int(rows[row]), step.outcome(row))

    def _play(self, mode: int, rows: Array, actions: Array, log: int = 0) -> Step:
        step = self._steps.new(len(rows))
        spread(self.threads, len(rows), self._play_some, mode, rows, actions, log, step)
        return step

    def _play_some(
        self, mode: int, rows: Array, actions: Array, log: int, step: Step, start: int, stop: int
    ) -> None:
        play, template = self.setup.game.kernels.play, self.setup.template
        games = self._records, self._masks, self._deals, self._dealt
        for first in range(start, stop, _GAMES_A_PASS):
            last = min(first + _GAMES_A_PASS, stop)
            play(mode, self._seed, log, template, *games, rows, actions, *step[1:], first, last)
            if self._observes:
                self._show(rows, step, first, last)

    def _show(self, rows: Array, step: Step, start: int, stop: int) -> None:
        out = step.observation.view(np.uint8)
        self.setup.game.kernels.show(self._records, self._memos, rows, out, start, stop)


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
    compact: bool = False,
    **options: Any,
) -> Batch:
    """`games` games in one array.

    A finished game restarts in the same step, or with `auto_reset=False` waits, still `done`.
    With `reuse_buffers=True` each step overwrites the arrays of the one before.
    With `observations=False` a step's observations have no columns, for agents that use `views`.
    With `events=True` each game's events are kept since its deal, for `events` and for views.
    With `compact=True` a step's observations are int16, if the game allows, for `expand` to scale.
    """
    setup = registry.setup(game, players, **options)
    return Batch(
        setup, games, seed, threads, auto_reset, reuse_buffers, observations, events, compact
    )
