"""What an offer, a promise or any move was worth: each seat's chance of winning, either way.

    found = offer_worth(env)           # the offer that the seat to act is asked to answer
    found.seats[0].gain.value          # what accepting adds to player_0's chance, from -1 to 1
    everything = replay_worth(replay)  # .offers and .promises

Both ways are played to the end of the game, on the same luck. Every function takes:

- `assume`: whose play the playouts assume. One agent for all seats, or a list with one a seat. By
  default the game's heuristic, or `random` if it has none.
- `playouts`: how many each way. A pair costs about as much as one whole game of those agents.
- `start`: "seat" draws, for each playout, a world that the deciding seat can't tell from the real
  one. "true" keeps every secret as it was, the order of face-down piles too, and draws only the
  luck that is still to come. That is hindsight: don't show it to a seat in a game in progress.
- `seed`: the same seed gives the same figures, whatever else is weighed in the same call.

An interval is 95% and covers the playouts' noise alone. If it holds 0, they settle nothing.
The results' fields are described in `figures`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from mobzoo import MobZooError, Replay, Setup
from mobzoo.core.errors import shown, whole_number
from mobzoo.core.negotiation.rehearsal import terms_of as terms_on_table
from mobzoo.core.negotiation.state import Side, Stage, Verdict
from mobzoo.core.positions import HasPosition, Positions, Starts
from mobzoo.core.records import Array
from mobzoo.core.state import player_name
from mobzoo.core.view import header
from mobzoo_training.deals.figures import (
    Basis,
    Estimate,
    MoveWorth,
    OfferWorth,
    PromiseWorth,
    ReplayWorth,
    SeatWorth,
)
from mobzoo_training.deals.offers import terms_of
from mobzoo_training.deals.playouts import (
    MOST_PLAYOUTS,
    Assumed,
    Line,
    Luck,
    Plan,
    Playouts,
    Start,
    Table,
    checked_start,
    usual_agent,
)
from mobzoo_training.deals.table import ANSWERS
from mobzoo_training.deals.trace import Trace
from mobzoo_training.deals.turning import Case, turns
from mobzoo_training.intervals import interval, mean_interval, paired_interval

__all__ = [
    "USUAL_PLAYOUTS",
    "Basis",
    "Estimate",
    "MoveWorth",
    "OfferWorth",
    "PromiseWorth",
    "ReplayWorth",
    "SeatWorth",
    "move_worth",
    "offer_worth",
    "offers_worth",
    "replay_worth",
]

USUAL_PLAYOUTS = 200
USUAL_START: Start = "seat"
_PAIRS_AT_ONCE = 100_000


def offer_worth(
    position: HasPosition | Positions,
    *,
    assume: Assumed = None,
    playouts: int = USUAL_PLAYOUTS,
    start: Start = USUAL_START,
    seed: int = 0,
) -> OfferWorth:
    """The offer that awaits an answer in an environment, which is left as it is."""
    return offers_worth(_one(position), assume=assume, playouts=playouts, start=start, seed=seed)[0]


def offers_worth(
    positions: Starts,
    *,
    assume: Assumed = None,
    playouts: int = USUAL_PLAYOUTS,
    start: Start = USUAL_START,
    seed: int = 0,
) -> list[OfferWorth]:
    """As `offer_worth` for a list of environments, or for `batch.positions()`, in one batch."""
    each = _each(positions)
    if not each:
        return []
    return _Scales(_with_talk(each[0].setup), assume, playouts, start, seed).offers(each)


def move_worth(
    position: HasPosition | Positions,
    move: int | Sequence[int],
    instead_of: int | Sequence[int],
    *,
    assume: Assumed = None,
    playouts: int = USUAL_PLAYOUTS,
    start: Start = USUAL_START,
    seed: int = 0,
) -> MoveWorth:
    """One action of the seat to act against another, in any game.

    Either may be a run of actions, such as `offers.spell` gives. Its first must be legal, and the
    rest are played for as long as they are legal and the seat has the turn.
    """
    here = _one(position)
    scales = _Scales(here.setup, assume, playouts, start, seed)
    seats, _ = scales.weigh([(here, _plan(here, move), _plan(here, instead_of))])[0]
    return MoveWorth(seats, scales.basis)


def replay_worth(
    replay: Replay,
    *,
    moves: Iterable[int] | None = None,
    refused: bool = True,
    promises: bool = True,
    assume: Assumed = None,
    playouts: int = USUAL_PLAYOUTS,
    start: Start = USUAL_START,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> ReplayWorth:
    """Every offer of a replay, and every promise that was kept or broken, in order.

    `moves` keeps to the offers whose `move` is among them, and to the promises made in those.
    `refused=False` keeps to the bargains. `progress` is told the share that is done.
    A whole game holds dozens of each, so it takes about as long as 20,000 games.
    """
    if not isinstance(replay, Replay):
        raise MobZooError(f"expected a Replay, not {shown(replay)}")
    scales = _Scales(_with_talk(replay.setup), assume, playouts, start, seed)
    replay.env()  # refuses illegal moves, whatever `on_illegal` says
    trace = Trace(replay.setup, replay.seed, replay.actions)
    wanted = set(trace.asked_at if moves is None else moves)
    picked = range(len(trace.asked_at)) if refused else trace.bargains()
    picked = [offer for offer in picked if trace.asked_at[offer] in wanted]
    made = [one for one in trace.promises() if promises and one.offer in picked]
    part, tell = len(picked) / max(len(picked) + len(made), 1), progress or (lambda done: None)
    offers = scales.offers(
        [trace.position(trace.asked_at[offer]) for offer in picked],
        [ANSWERS[trace.offers.answer[offer]] or None for offer in picked],
        lambda done: tell(done * part),
    )
    cases = [Case(trace, promise, scales.seated) for promise in made]
    judged = scales.promises(cases, lambda done: tell(part + done * (1 - part)))
    return ReplayWorth(tuple(offers), tuple(judged), scales.basis)


class _Scales:
    def __init__(
        self, setup: Setup, assume: Assumed, playouts: int, start: Start, seed: int
    ) -> None:
        count = whole_number("the number of playouts", playouts, 2, MOST_PLAYOUTS)
        assume = usual_agent(setup) if assume is None else assume
        agents: list[Any] = list(assume) if isinstance(assume, list | tuple) else [assume]
        if len(agents) not in (1, setup.players):
            raise MobZooError(
                f"assume one agent, or one for each of the {setup.players} seats, not {len(agents)}"
            )
        start = checked_start(start)
        self._setup, self._playouts = setup, Playouts(setup, agents, seed)
        self.seated = tuple(seat % len(agents) for seat in range(setup.players))
        names = tuple(self._playouts.names[agent] for agent in self.seated)
        self.basis = Basis(names, count, start, self._playouts.seed)

    def weigh(
        self,
        forks: Sequence[tuple[Positions, Plan, Plan]],
        progress: Callable[[float], None] = lambda done: None,
    ) -> list[tuple[tuple[SeatWorth, ...], Array]]:
        """For each, the seats' figures and the [playouts, seats] changes in their wins."""
        found, basis = [], self.basis
        at_once = max(_PAIRS_AT_ONCE // basis.playouts, 1)
        for first in range(0, len(forks), at_once):
            some = forks[first : first + at_once]
            lines = [Line(here, plan, self.seated) for here, *plans in some for plan in plans]

            def tell(done: float, first: int = first, count: int = len(some)) -> None:
                progress((first + done * count) / len(forks))

            ends = self._playouts.ends(lines, basis.playouts, basis.start, progress=tell)
            for yes in range(0, len(lines), 2):
                wins, scores = (one[yes : yes + 2].astype(np.float64) for one in ends)
                seats = range(self._setup.players)
                worth = tuple(_seat(seat, wins[..., seat], scores[..., seat]) for seat in seats)
                found.append((worth, wins[0] - wins[1]))
        return found

    def offers(
        self,
        positions: Sequence[Positions],
        answers: Sequence[str | None] | None = None,
        progress: Callable[[float], None] = lambda done: None,
    ) -> list[OfferWorth]:
        setup, terms = self._setup, terms_of(self._setup)
        states: list[Any] = [setup.game.state(here.records[0]) for here in positions]
        if any(state.over or state.talk.stage != Stage.ANSWER for state in states):
            raise MobZooError("no offer awaits an answer in this position")
        forks = [(here, (terms.accept,), (terms.passing,)) for here in positions]
        found = []
        for number, (seats, changes) in enumerate(self.weigh(forks, progress)):
            talk = states[number].talk
            sides: dict[Side, tuple[str, ...]] = dict.fromkeys(Side, ())
            for (side, kind), choice in terms_on_table(talk, terms).items():
                sides[side] += (terms.terms[kind].says(choice, setup.components),)
            parties = [int(talk.author), int(talk.partner)]
            found.append(
                OfferWorth(
                    seats,
                    self.basis,
                    int(states[number].decisions),
                    parties[0],
                    parties[1],
                    sides[Side.GIVE],
                    sides[Side.ASK],
                    _change(changes[:, parties].sum(axis=1)),
                    answers[number] if answers else None,
                )
            )
        return found

    def promises(
        self, cases: Sequence[Case], progress: Callable[[float], None]
    ) -> list[PromiseWorth]:
        setup, pivots = self._setup, turns(self._playouts, cases, self.basis.start)
        forks = [
            (case.trace.position(turn.move), turn.keeping, turn.breaking)
            for case, turn in zip(cases, pivots, strict=True)
            if turn
        ]
        weighed, found = iter(self.weigh(forks, progress)), []
        for case, turn in zip(cases, pivots, strict=True):
            trace, promise, _ = case
            found.append(
                PromiseWorth(
                    next(weighed)[0] if turn else (),
                    self.basis,
                    trace.asked_at[promise.offer],
                    trace.move_of(promise.judged),
                    promise.giver,
                    promise.receiver,
                    terms_of(setup).terms[promise.kind].says(promise.choice, setup.components),
                    Verdict(promise.verdict).label,
                    turn.move if turn else None,
                    self._named(case.line(turn.move, turn.keeping)) if turn else (),
                    self._named(case.line(turn.move, turn.breaking)) if turn else (),
                )
            )
        return found

    def _named(self, line: Line) -> tuple[str, ...]:
        table = Table(self._playouts, [line], 1, range(1), self.basis.start, Luck.MEASURE)
        names = []
        for action in line.plan:
            if table.step.seat[0] != table.mover[0] or not table.step.action_mask[0, action]:
                break
            names.append(table.batch.view(0).action_name(action))
            table.advance()
        return tuple(names)


def _seat(seat: int, wins: Array, scores: Array) -> SeatWorth:
    """Both arrays are [yes or no, playouts]."""
    once, ahead = np.ones(wins.shape[1]), scores[0] - scores[1]
    yes, no = (Estimate(float(won.mean()), interval(once, won, once)) for won in wins)
    bounds = mean_interval(once, ahead, once)
    assert bounds is not None
    return SeatWorth(
        seat, yes, no, _change(wins[0] - wins[1]), Estimate(float(ahead.mean()), bounds)
    )


def _change(changes: Array) -> Estimate:
    return Estimate(float(changes.mean()), paired_interval(changes))


def _with_talk(setup: Setup) -> Setup:
    if setup.game.terms is None:
        raise MobZooError(f"{setup.game.id} has no offers to weigh")
    return setup


def _each(given: Starts) -> list[Positions]:
    """One position apiece."""
    each = []
    for one in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        some = one.position() if hasattr(one, "position") else one
        if not isinstance(some, Positions):
            raise MobZooError(f"a position is an environment or Positions, not {shown(one)}")
        for row in range(len(some)):
            rows = slice(row, row + 1)
            pasts = some.histories and some.histories[rows]
            each.append(Positions(some.setup, some.records[rows], some.deals[rows], pasts))
    if any(one.setup != each[0].setup for one in each):
        raise MobZooError("positions that are weighed together need the same game and options")
    return each


def _one(position: HasPosition | Positions) -> Positions:
    if len(each := _each(position)) != 1:
        raise MobZooError(f"expected one position, not {len(each)}")
    return each[0]


def _plan(here: Positions, moves: int | Sequence[int]) -> Plan:
    game = here.setup.game
    given = list(moves) if isinstance(moves, Iterable) else [moves]
    plan = tuple(whole_number("an action", one, 0, game.actions.size - 1) for one in given)
    mask = np.empty((1, game.actions.size), np.int8)
    game.kernels.legal(here.records, mask)
    if not plan or not mask[0, plan[0]]:
        seat = player_name(int(header(here.records, "seat")[0]))
        raise MobZooError(f"{shown(moves)} is not a legal move for {seat} in this position")
    return plan
