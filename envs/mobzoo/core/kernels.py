"""The generic loops over a batch, closed over one game's rules.

Records travel as rows of bytes, [games, size], so that copying, pickling and calling are cheap.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mobzoo.core.chance import Stream, fork
from mobzoo.core.compiler import Code, kernel, rule
from mobzoo.core.events import FORCED, emit, empty_log, nth_log
from mobzoo.core.masks import count_legal, nth_legal
from mobzoo.core.memory import clear, copy, prefetch, record_at, scratch_floats, sized
from mobzoo.core.observing import LOOK_AHEAD, observer, shower
from mobzoo.core.records import Array
from mobzoo.core.state import MOST_PLAYERS

if TYPE_CHECKING:
    from mobzoo.core.game import Game


class Mode(Code):
    DEAL = 0
    STEP = 1
    STEP_AND_RESTART = 2


@rule
def nth_deal(seed: int, slot: int, count: int) -> int:
    return fork(fork(fork(seed, Stream.DEALS), slot), count)


class Kernels:
    """Each kernel is built when it is first asked for, and compiled when it is first called."""

    def __init__(self, game: "Game") -> None:
        self._game = game

    @cached_property
    def advance(self) -> Callable[[Any, int, Array], None]:
        """The rule (state, action, mask) that plays a move, or none if it is negative, then all
        that are openly forced, and leaves the next seat's mask."""
        apply, legal = self._game.apply, self._game.legal
        mask_is_open, size = self._game.rules.mask_is_open, self._game.actions.size

        @rule
        def advance(state: Any, action: int, mask: Array) -> None:
            mask = sized(mask, size)
            while True:
                if action >= 0:
                    apply(state, action)
                clear(mask)
                if state.over:
                    return
                legal(state, mask)
                if count_legal(mask) != 1 or not mask_is_open(state):
                    return
                action = nth_legal(mask, 0)
                emit(state, FORCED, state.seat)

        return advance

    @cached_property
    def tally(self) -> Callable[[Any, Array, Array], None]:
        """The rule (state, final scores, win shares) for a game that is over."""
        score, won = self._game.rules.score, self._game.rules.won

        @rule
        def tally(state: Any, scores: Array, shares: Array) -> None:
            winners = 0
            for seat in range(state.players):
                scores[seat] = score(state, seat)
                wins = 1 if not state.truncated and won(state, seat) else 0
                shares[seat] = wins
                winners += wins
            for seat in range(state.players):
                shares[seat] /= max(winners, 1)

        return tally

    @cached_property
    def play(self) -> Callable[..., None]:
        """Deal or step `games[start:stop]`, and write all of a `Step` but its observations.

        The actions, and all that is written after them, have a row for each of `games`.
        """
        game, advance, tally = self._game, self.advance, self.tally
        State, scale = game.state, game.score_scale
        reset, score, size = game.reset, game.rules.score, game.actions.size
        pays_own_score, deal_next_game = game.rules.pays_own_score, game.rules.deal_next_game

        @rule
        def add_leads(state: Any, sign: float, out: Array) -> None:
            total = 0
            for seat in range(state.players):
                total += score(state, seat)
            for seat in range(state.players):
                lead = (score(state, seat) * state.players - total) / (state.players - 1)
                out[seat] += sign * (score(state, seat) if pays_own_score(state) else lead) / scale

        @rule
        def move(state: Any, action: int, mask: Array, pay: Array, template: Array) -> None:
            if state.score_reward:
                add_leads(state, -1.0, pay)
            advance(state, action, mask)
            while deal_next_game(state, template):
                advance(state, -1, mask)
            state.decisions += 1
            if state.decisions == state.max_decisions and not state.over:
                state.over = state.truncated = 1
                clear(mask)
            if state.score_reward:
                add_leads(state, 1.0, pay)

        def play(
            mode: int,
            seed: int,
            log: int,
            template: Array,
            records: Array,
            masks: Array,
            deals: Array,
            dealt: Array,
            games: Array,
            actions: Array,
            action_mask: Array,
            seat: Array,
            deal: Array,
            done: Array,
            truncated: Array,
            reward: Array,
            final_scores: Array,
            win_share: Array,
            start: int,
            stop: int,
        ) -> None:
            # Few steps pay or end a game, so these are zeroed in bulk and seldom touched again.
            clear(reward[start:stop])
            clear(final_scores[start:stop])
            clear(win_share[start:stop])
            players = reward.shape[1]
            for row in range(start, stop):
                i = int(games[row])
                state = record_at(State, records, i)
                ahead = min(row + LOOK_AHEAD, stop - 1)
                prefetch(record_at(State, records, int(games[ahead])))
                pay = scratch_floats(MOST_PLAYERS)
                moves = mode != Mode.DEAL and not state.over
                if moves:
                    state.log = nth_log(log, i)
                    move(state, actions[row], masks[i], pay, template)
                ended = mode != Mode.DEAL and state.over != 0
                done[row] = ended
                truncated[row] = ended and state.truncated != 0
                if ended:
                    tally(state, final_scores[row], win_share[row])
                    if moves and not state.truncated and not pays_own_score(state):
                        for other in range(players):
                            pay[other] += (players * float(win_share[row, other]) - 1) / (
                                players - 1
                            )
                if ended or state.score_reward:
                    for other in range(players):
                        reward[row, other] = pay[other]
                restarts = ended and mode == Mode.STEP_AND_RESTART
                if restarts:
                    dealt[i] += 1
                    deals[i] = nth_deal(seed, i, int(dealt[i]))
                if restarts or mode == Mode.DEAL:
                    copy(state, record_at(State, template, 0))
                    state.seed = fork(int(deals[i]), Stream.GAME)
                    state.log = nth_log(log, i)
                    empty_log(state.log)
                    reset(state)
                    advance(state, -1, masks[i])
                state.log = 0
                seat[row], deal[row] = state.seat, deals[i]
                # A copy, so that nothing a caller does to a step can let an illegal move through.
                copy(sized(action_mask[row], size), masks[i])

        return kernel(play, game.id)

    @cached_property
    def observe(self) -> Callable[[Array, Array, Array], None]:
        """(records, seats, observations)"""
        return observer(self._game)

    @cached_property
    def show(self) -> Callable[[Array, Array, Array, Array, int, int], None]:
        """The observations that follow `play`."""
        return shower(self._game)

    @cached_property
    def legal(self) -> Callable[[Array, Array], None]:
        """(records, masks), for the seats to act."""
        State, allow = self._game.state, self._game.legal

        def legal(records: Array, masks: Array) -> None:
            for i in range(len(records)):
                state = record_at(State, records, i)
                clear(masks[i])
                if not state.over:
                    allow(state, masks[i])

        return kernel(legal, self._game.id)

    @cached_property
    def scores(self) -> Callable[[Array, Array], None]:
        """(records, scores)"""
        State, score = self._game.state, self._game.rules.score

        def scores(records: Array, out: Array) -> None:
            for i in range(len(records)):
                for seat in range(out.shape[1]):
                    out[i, seat] = score(record_at(State, records, i), seat)

        return kernel(scores, self._game.id)

    @cached_property
    def reveal(self) -> Callable[[Array, Array], None]:
        """(records, zeroed secrets)"""
        State, Secrets, show = self._game.state, self._game.secrets, self._game.reveal

        def reveal(records: Array, out: Array) -> None:
            for i in range(len(records)):
                show(record_at(State, records, i), record_at(Secrets, out, i))

        return kernel(reveal, self._game.id)

    @cached_property
    def redact(self) -> Callable[[Array, Array], None]:
        """(records, seats), in place."""
        State, blank = self._game.state, self._game.rules.redact

        def redact(records: Array, seats: Array) -> None:
            for i in range(len(records)):
                state = record_at(State, records, i)
                state.seed = 0
                blank(state, int(seats[i]))

        return kernel(redact, self._game.id)

    @cached_property
    def resample(self) -> Callable[[Array, Array, Array], None]:
        """(redacted records, seats, seeds), in place."""
        State, refill = self._game.state, self._game.rules.resample

        def resample(records: Array, seats: Array, seeds: Array) -> None:
            for i in range(len(records)):
                state = record_at(State, records, i)
                key = fork(int(seeds[i]), Stream.RESAMPLE)
                state.seed = fork(key, 0)
                refill(state, int(seats[i]), fork(key, 1))

        return kernel(resample, self._game.id)

    @cached_property
    def check(self) -> Callable[[Array], None]:
        """(records): raise an AssertionError at the first broken invariant."""
        State, verify = self._game.state, self._game.check

        def check(records: Array) -> None:
            for i in range(len(records)):
                verify(record_at(State, records, i))

        return kernel(check, self._game.id)
