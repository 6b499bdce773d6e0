"""The kernels that write observations. They compile apart from those that play."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from mobzoo.core.compiler import kernel, rule
from mobzoo.core.counts import copy_counts, has_draft_rule, narrowed, widen
from mobzoo.core.layout import scales_of
from mobzoo.core.memory import clear, prefetch, record_at, scale_counts, scratch_floats
from mobzoo.core.negotiation.observation import is_drafting
from mobzoo.core.records import I32, Array, Record, RecordType
from mobzoo.core.state import GameState

if TYPE_CHECKING:
    from mobzoo.core.game import Game

LOOK_AHEAD = 2  # games; a batch outgrows the near caches


@cache
def memo_of(game: "Game") -> Any:
    """The record in which a batch keeps a game's last observation, as counts."""
    fields = {
        "sight": narrowed(game.observation),
        "seat": Annotated[I32, "whose it is"],
        "due": Annotated[I32, "the number of the decision after it; zero if there is none"],
    }
    return RecordType("Memo", (Record,), {"__annotations__": fields})


def _seer(game: "Game") -> Callable[[Any, int, Array, int], None]:
    """The rule (state, seat, observations, row) that overwrites one with floats."""
    Observation, observe = game.observation, game.rules.observe
    slopes, offsets = scales_of(game.blocks)
    has_counts = bool(offsets.any())

    @rule
    def see(state: Any, seat: int, out: Array, row: int) -> None:
        sight = record_at(Observation, out, row)
        clear(sight)
        observe(state, seat, sight)
        if has_counts:
            scale_counts(sight, slopes, offsets)

    if not game.small_counts:
        return see
    Counts = narrowed(Observation)
    WORDS = -(-Counts.dtype.itemsize // 8)

    @rule
    def see_counts(state: Any, seat: int, out: Array, row: int) -> None:
        sight = record_at(Counts, scratch_floats(WORDS)[None, :], 0)
        observe(state, seat, sight)
        widen(out[row], sight, slopes, offsets)

    return see_counts


def observer(game: "Game") -> Callable[[Array, Array, Array], None]:
    """The kernel (records, seats, float32 observations)."""
    State, see = game.state, _seer(game)

    def observe(records: Array, seats: Array, out: Array) -> None:
        for i in range(len(records)):
            see(record_at(State, records, i), int(seats[i]), out, i)

    return kernel(observe, game.id)


def shower(game: "Game") -> Callable[[Array, Array, Array, Array, int, int], None]:
    """The kernel (records, memos, games, observations, start, stop), for the seats to act.

    The observations are rows of bytes, one for each of `games`. A row as short as the counts gets
    those, and a longer one floats.
    """
    return kernel(_show_counts(game) if game.small_counts else _show_floats(game), game.id)


def _show_floats(game: "Game") -> Callable[..., None]:
    State, Observation, see = game.state, game.observation, _seer(game)

    def show(records: Array, memos: Array, games: Array, out: Array, start: int, stop: int) -> None:
        for row in range(start, stop):
            ahead = min(row + LOOK_AHEAD, stop - 1)
            prefetch(record_at(State, records, int(games[ahead])))
            prefetch(record_at(Observation, out, ahead))
            state = record_at(State, records, int(games[row]))
            see(state, state.seat, out, row)

    return show


@rule
def _never_drafts(state: Any) -> bool:
    return False


def _show_counts(game: "Game") -> Callable[..., None]:
    State, Memo = game.state, memo_of(game)
    drafts = is_drafting if has_draft_rule(game) else _never_drafts
    observe, observe_draft = game.rules.observe, game.rules.observe_draft
    (slopes, offsets), COMPACT = scales_of(game.blocks), 2 * game.observation_size

    def show(records: Array, memos: Array, games: Array, out: Array, start: int, stop: int) -> None:
        for row in range(start, stop):
            far, ahead = min(row + 2 * LOOK_AHEAD, stop - 1), min(row + LOOK_AHEAD, stop - 1)
            # A draft reads little of its record, and all of its memo.
            prefetch(record_at(GameState, records, int(games[far])))
            if drafts(record_at(State, records, int(games[ahead]))):
                prefetch(record_at(Memo, memos, int(games[ahead])))
            else:
                prefetch(record_at(State, records, int(games[ahead])))
            state = record_at(State, records, int(games[row]))
            memo = record_at(Memo, memos, int(games[row]))
            # A seat is only ever shown more of what it was shown itself, one decision ago.
            follows = (memo.seat == state.seat) & (memo.due == state.decisions) & (memo.due > 0)
            if follows and drafts(state):
                observe_draft(state, state.seat, memo.sight)
            else:
                clear(memo.sight)
                observe(state, state.seat, memo.sight)
            memo.seat, memo.due = state.seat, state.decisions + 1
            if out.shape[1] == COMPACT:
                copy_counts(out[row], memo.sight)
            else:
                widen(out[row], memo.sight, slopes, offsets)

    return show
