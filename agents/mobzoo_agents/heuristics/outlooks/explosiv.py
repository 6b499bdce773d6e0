"""Explosiv's chances, between rounds: only the scores carry over."""

import math

from mobzoo.core.compiler import rule
from mobzoo.core.records import Array
from mobzoo.games.explosiv.state import State
from mobzoo_agents.outlook import Outlook, chances_from

CLOSE_FINISH = 2.0  # points
SWING_A_ROUND = 4.5


@rule
def clock(state: State) -> int:
    return state.round


@rule
def appraise(state: State, out: Array) -> None:
    left = 0 if state.over else state.rounds - state.round
    for seat in range(state.players):
        out[seat] = state.scores[seat]
    spread = math.sqrt(CLOSE_FINISH**2 + SWING_A_ROUND**2 * left)
    chances_from(out, (1 << state.players) - 1, spread, 1.0, out)


OUTLOOK = Outlook(appraise, clock, horizon=1, slips=0.25, sims=800)
