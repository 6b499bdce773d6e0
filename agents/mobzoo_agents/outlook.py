"""How search judges a game that it has not played to the end."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mobzoo import Game
from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.ledger import fines, fines_due
from mobzoo.core.records import Array

TO_THE_END = 0


@dataclass(frozen=True, eq=False)
class Outlook:
    appraise: Callable[[Any, Array], None]
    """The rule (sampled state, out) that writes each seat's chance of winning. It also gets
    finished games, where a chance that still follows the scores tells near wins from routs."""
    clock: Callable[[Any], int] | None = None
    """The rule (state) -> the round. Without it, time is counted in the searching seat's turns."""
    horizon: int = TO_THE_END
    """How many ticks of that clock a playout lasts."""
    slips: float = 0.0
    """The share of random moves in the heuristic's playouts. In a game with little luck, search
    would otherwise count on its rivals playing exactly as the heuristic does."""
    sims: int = 200
    """The default number of simulations a move."""


@rule
def chances_from(points: Array, seats: int, spread: float, total: float, out: Array) -> None:
    """Share `total` among the seats whose bits are set, by a softmax over their points."""
    best, odds = -math.inf, 0.0
    for seat in range(len(out)):
        if seats >> seat & 1:
            best = max(best, points[seat])
    for seat in range(len(out)):
        if seats >> seat & 1:
            out[seat] = math.exp((points[seat] - best) / spread)
            odds += out[seat]
    for seat in range(len(out)):
        if seats >> seat & 1:
            out[seat] *= total / odds


@rule
def _fines_to_come(state: Any, seat: int) -> int:
    return fines_due(state, seat) - fines(state, seat)


@rule
def _no_fines(state: Any, seat: int) -> int:
    return 0


def by_scores(game: Game) -> Outlook:
    """For a game that brings no outlook: the scores as they stand, some turns ahead."""
    score, spread = game.score, game.score_scale / 5
    to_come = _fines_to_come if game.terms and game.terms.wide else _no_fines

    @rule
    def appraise(state: Any, out: Array) -> None:
        for seat in range(state.players):
            out[seat] = score(state, seat) - to_come(state, seat)
        chances_from(out, (1 << state.players) - 1, spread, 1.0, out)

    return Outlook(appraise, horizon=50)
