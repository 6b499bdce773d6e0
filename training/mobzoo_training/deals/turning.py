"""The move at which a promise was kept or broken, and what its giver could have done instead.

No game says how to keep a promise, so this tries the giver's other moves, from the last one back,
until the game itself hands down the opposite verdict.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mobzoo.core.chance import fork
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.state import Stage, Verdict
from mobzoo.core.records import Array
from mobzoo_agents.talk import talk_of
from mobzoo_training.deals.offers import PENDING, terms_of
from mobzoo_training.deals.playouts import Line, Luck, Plan, Playouts, Start, Table, spans
from mobzoo_training.deals.trace import Promise, Trace

_WAVES = (1, 3, 8, 24)  # how many moves back each round of the search reaches
_TRIES = 4  # of each move: one that the agent follows up, and the rest at random
_LONGEST_PLAN = 6
_MOST_PLANS = 6
_CHECKS = 8  # playouts of each plan, of which most must give its verdict
_LOOK_EVERY = 24  # moves


class Case(NamedTuple):
    trace: Trace
    promise: Promise
    seated: tuple[int, ...]

    def line(self, move: int, plan: Plan) -> Line:
        return Line(self.trace.position(move), plan, self.seated)


class Turn(NamedTuple):
    move: int
    keeping: Plan
    breaking: Plan


class _Try(NamedTuple):
    case: Case
    move: int
    plan: Plan


def turns(playouts: Playouts, cases: Sequence[Case], start: Start) -> list[Turn | None]:
    """None where no other move was found to change the verdict."""
    found: list[Turn | None] = [None] * len(cases)
    chances = [case.trace.chances(case.promise) for case in cases]
    for first, last in zip((0, *_WAVES), _WAVES, strict=False):
        places = [
            (number, move)
            for number, moves in enumerate(chances)
            for move in moves[first:last]
            if found[number] is None
        ]
        spots = [(cases[number], move) for number, move in places]
        plans = _reliable(playouts, spots, _other_ways(playouts, spots, start), start)
        latest: dict[int, tuple[int, list[Plan]]] = {}
        for (number, move), some in zip(places, plans, strict=True):
            if some:
                latest.setdefault(number, (move, some))
        choices = [(cases[number], *latest[number]) for number in latest]
        for number, other in zip(latest, _best(playouts, choices, start), strict=True):
            (trace, promise, _), move = cases[number], latest[number][0]
            played, kept = (int(trace.actions[move]),), promise.verdict == Verdict.KEPT
            found[number] = Turn(move, played, other) if kept else Turn(move, other, played)
    return found


def _opposite(promise: Promise) -> int:
    return Verdict.KEPT if promise.verdict == Verdict.BROKEN else Verdict.BROKEN


def _other_ways(
    playouts: Playouts, spots: Sequence[tuple[Case, int]], start: Start
) -> list[list[Plan]]:
    """For each position, the shortest plans that were seen to give the opposite verdict."""
    tries, owners = [], []
    mask = np.empty((1, playouts.setup.game.actions.size), np.int8)
    for owner, (case, move) in enumerate(spots):
        playouts.setup.game.kernels.legal(case.trace.position(move).records, mask)
        others = [one for one in np.flatnonzero(mask).tolist() if one != case.trace.actions[move]]
        tries += [_Try(case, move, (action,)) for action in others]
        owners += [owner] * len(others)
    verdicts, played = _verdicts(playouts, tries, _TRIES, start, Luck.PROBE, wander=True)
    ways: list[dict[Plan, None]] = [{} for _ in spots]
    for game in np.flatnonzero(verdicts.ravel() != PENDING).tolist():
        one = tries[game // _TRIES]
        if verdicts.flat[game] == _opposite(one.case.promise):
            ways[owners[game // _TRIES]][played[game] if game % _TRIES else one.plan] = None
    return [sorted(some, key=len)[:_MOST_PLANS] for some in ways]


def _reliable(
    playouts: Playouts, spots: Sequence[tuple[Case, int]], ways: list[list[Plan]], start: Start
) -> list[list[Plan]]:
    """Those that change the verdict by themselves, and not by the luck of one playout."""
    tries = [
        _Try(case, move, plan)
        for (case, move), some in zip(spots, ways, strict=True)
        for plan in ([(int(case.trace.actions[move]),), *some] if some else ())
    ]
    verdicts = iter(_verdicts(playouts, tries, _CHECKS, start, Luck.CHOOSE)[0])
    reliable = []
    for (case, _), some in zip(spots, ways, strict=True):
        flips = [next(verdicts) == _opposite(case.promise) for _ in range(len(some) + bool(some))]
        gaps = [flipped.mean() - flips[0].mean() for flipped in flips[1:]]
        sure = [plan for plan, gap in zip(some, gaps, strict=True) if gap == max(gaps) > 0.5]
        reliable.append([plan for plan in sure if len(plan) == len(sure[0])])
    return reliable


def _best(
    playouts: Playouts, choices: Sequence[tuple[Case, int, list[Plan]]], start: Start
) -> list[Plan]:
    """Of each case's plans, the one that leaves the giver furthest ahead in a few playouts."""
    lines = [
        case.line(move, plan) for case, move, some in choices for plan in some if len(some) > 1
    ]
    scores = iter(playouts.ends(lines, _CHECKS, start, Luck.CHOOSE).scores.mean(axis=1))
    best = []
    for case, _, some in choices:
        finals = [next(scores) for _ in some if len(some) > 1]
        leads = [final[case.promise.giver] - final.mean() for final in finals]
        best.append(some[int(np.argmax(leads)) if leads else 0])
    return best


def _verdicts(
    playouts: Playouts,
    tries: Sequence[_Try],
    each: int,
    start: Start,
    luck: Luck,
    wander: bool = False,
) -> tuple[Array, list[Plan]]:
    """[tries, each] verdicts, and in each playout the giver's first run of moves."""
    lines = [one.case.line(one.move, one.plan) for one in tries]
    earlier = [len(_like(one, _since(one))) for one in tries]
    verdicts, played = np.full(len(tries) * each, PENDING), []
    for games in spans(len(verdicts)):
        table = Table(playouts, lines, each, games, start, luck, events=True)
        keys = [_key(playouts, tries[game // each], game % each) for game in games]
        played += _opening(table, keys, wander & (np.array(games) % each > 0))
        waiting = dict(enumerate(games))
        while waiting:
            for row, game in list(waiting.items()):
                seen = _like(tries[game // each], table.news(row))
                if len(seen) > earlier[game // each]:
                    verdicts[game] = seen[earlier[game // each]]
                if len(seen) > earlier[game // each] or table.step.done[row]:
                    del waiting[row]
            table.keep_to(list(waiting))
            for _ in range(_LOOK_EVERY if waiting else 0):
                table.advance()
        table.give_up()
    return verdicts.reshape(-1, each), played


def _key(playouts: Playouts, one: _Try, number: int) -> int:
    return fork(fork(fork(playouts.seed, one.move), one.plan[0]), number)


def _opening(table: Table, keys: list[int], wanders: Array) -> list[Plan]:
    """Play the first moves. In some games the giver goes on at random, for as long as it has the
    turn, is making no offer and has had no verdict."""
    moves = [table.advance()]
    for depth in range(1, _LONGEST_PLAN if wanders.any() else 0):
        step, forced = table.step, np.full(len(keys), -1)
        stages = talk_of(table.batch.setup.game, table.batch.positions().records)["stage"]
        wanders = wanders & (step.seat == table.mover) & ~step.done & (stages == Stage.CLOSED)
        for row in np.flatnonzero(wanders).tolist():
            events = table.news(row)
            if not (events[:, 0] == TalkEvent.VERDICT).any():
                legal = np.flatnonzero(step.action_mask[row])
                forced[row] = legal[fork(keys[row], depth) % len(legal)]
        wanders &= forced >= 0
        table.advance(forced)
        moves.append(forced)
    return [tuple(move for move in plan if move >= 0) for plan in np.array(moves).T.tolist()]


def _since(one: _Try) -> Array:
    """The real game's events from the move up to the promise's verdict."""
    trace = one.case.trace
    return trace.events[trace.events_before(one.move) : one.case.promise.judged]


def _like(one: _Try, events: Array) -> list[int]:
    """The verdicts on promises like this one, which come in the order in which those were made."""
    promise = one.case.promise
    adds_up = terms_of(one.case.trace.setup).terms[promise.kind].adds_up
    return [
        verdict
        for _, _, giver, to, kind, choice, _, verdict in events[
            events[:, 0] == TalkEvent.VERDICT
        ].tolist()
        if (giver, to, kind) == (promise.giver, promise.receiver, promise.kind)
        and (adds_up or choice == promise.choice)
    ]
