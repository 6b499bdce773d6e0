"""The fields that every game's record starts with, and seat arithmetic."""

from typing import Annotated

from mobzoo.core.compiler import rule
from mobzoo.core.records import I8, I32, I64, Record

NOBODY = -1
MOST_PLAYERS = 16


class GameState(Record):
    """Rules set `seat` and `over`, and read `players`. The rest is the core's."""

    seed: Annotated[I64, "all future luck; zero in a redacted record"]
    log: Annotated[I64, "the address of the event buffer during a step, else zero"]
    decisions: Annotated[I32, "moves chosen so far; automatic ones don't count"]
    max_decisions: Annotated[I32, "when to truncate; zero for never"]
    players: I8
    seat: Annotated[I8, "who acts next"]
    over: I8
    truncated: I8
    score_reward: I8


@rule
def seat_after(state: GameState, seat: int, steps: int = 1) -> int:
    """The seat `steps` places clockwise, for up to one lap."""
    seat += steps
    return seat - state.players * (seat >= state.players)


@rule
def steps_to(state: GameState, seat: int, other: int) -> int:
    """How many places clockwise `other` sits from `seat`: its index in `seat`'s observation."""
    return other - seat + state.players * (other < seat)


def player_name(seat: int) -> str:
    return "nobody" if seat == NOBODY else f"player_{seat}"
