"""Weighing a sample of the bargains and broken promises in a contest's games."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mobzoo.core.chance import fork
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.records import Array
from mobzoo_training.deals.offers import terms_of
from mobzoo_training.deals.playouts import Line, Luck, Playouts
from mobzoo_training.deals.trace import Trace
from mobzoo_training.deals.turning import Case, turns
from mobzoo_training.intervals import paired_interval

OWN = "own"
"""In place of an agent to assume: each seat's own."""
BARGAIN, BREACH = "bargain", "broken promise"
_BARGAINS_AN_AGENT = 2
_GAMES_AT_ONCE = 50
_TRIAL = 12  # times the playouts of a look
_SUSPECT = 1.5  # standard errors below 0

Pair = tuple[Line, Line]


@dataclass(frozen=True)
class Weighing:
    games: int
    """How many of a contest's games are sampled."""
    playouts: int
    assume: str
    """An agent with its version, or OWN."""
    fingerprint: str | None = None

    def sample(self, among: range, games: int, key: int) -> list[int]:
        """One game by lot from each of as many even stretches, where it lies in `among`."""
        stretches = range(
            among.start * self.games // games, min(among.stop * self.games // games + 1, self.games)
        )
        edges = [(at * games // self.games, (at + 1) * games // self.games) for at in stretches]
        drawn = [first + fork(key, first) % (last - first) for first, last in edges]
        return [game for game in drawn if game in among]


class Sampled(NamedTuple):
    number: int
    deal: int
    actions: Sequence[int]
    entrants: tuple[int, ...]


class Weighed(NamedTuple):
    """A row of `worth.csv`. Gains are from accepting, or from breaking, and None if not found."""

    game: int
    type: str
    move: int
    seat: int
    """The one that accepted, or broke its word."""
    other: int
    stands_for: float
    """How many of that agent's in the game, as only some are weighed."""
    gain: float | None = None
    other_gain: float | None = None
    third_gain: float | None = None
    """Of all the remaining seats together."""
    score_gain: float | None = None
    other_score_gain: float | None = None
    third_score_gain: float | None = None
    losing: int | None = None


def weigh(weighing: Weighing, playouts: Playouts, games: Sequence[Sampled]) -> list[Weighed]:
    rows = []
    for first in range(0, len(games), _GAMES_AT_ONCE):
        bargains, breaches = [], []
        for game in games[first : first + _GAMES_AT_ONCE]:
            trace = Trace(playouts.setup, game.deal, game.actions)
            seated = game.entrants if weighing.assume == OWN else (0,) * len(game.entrants)
            key = fork(fork(playouts.seed, game.deal), game.number)
            bargains += _bargains(game, trace, seated, key)
            breaches += _breaches(game, trace, seated, key)
        rows += _weigh_bargains(playouts, bargains, weighing.playouts)
        rows += _weigh_breaches(playouts, breaches, weighing.playouts)
    return sorted(rows, key=lambda row: row[:5])


def _by_lot(agents: Iterable[int], most: int, key: int) -> list[tuple[int, float]]:
    """Up to `most` of each agent's things, by index, with the number that each stands for."""
    owned = defaultdict(list)
    for index, agent in enumerate(agents):
        owned[agent].append(index)
    return [
        (index, len(some) / min(most, len(some)))
        for some in owned.values()
        for index in sorted(some, key=lambda index: fork(key, index))[:most]
    ]


def _bargains(
    game: Sampled, trace: Trace, seated: tuple[int, ...], key: int
) -> list[tuple[Weighed, Pair]]:
    terms, struck, found = terms_of(trace.setup), trace.bargains(), []
    partners, authors = trace.offers.partner[struck].tolist(), trace.offers.author[struck].tolist()
    for at, weight in _by_lot((game.entrants[seat] for seat in partners), _BARGAINS_AN_AGENT, key):
        move = trace.asked_at[struck[at]]
        yes = Line(trace.position(move), (terms.accept,), seated)
        row = Weighed(game.number, BARGAIN, move, partners[at], authors[at], weight)
        found.append((row, (yes, yes._replace(plan=(terms.passing,)))))
    return found


def _breaches(
    game: Sampled, trace: Trace, seated: tuple[int, ...], key: int
) -> list[tuple[Weighed, Case]]:
    broken, found = [one for one in trace.promises() if one.verdict == Verdict.BROKEN], []
    for at, weight in _by_lot((game.entrants[one.giver] for one in broken), 1, key):
        one = broken[at]
        move = trace.asked_at[one.offer]
        row = Weighed(game.number, BREACH, move, one.giver, one.receiver, weight)
        found.append((row, Case(trace, one, seated)))
    return found


def _changes(
    playouts: Playouts, pairs: Sequence[Pair], count: int, luck: Luck = Luck.MEASURE
) -> tuple[Array, Array]:
    """In wins and in scores, as [pairs, playouts, seats].

    A mean over many bargains is free of bias only from the true positions. But whether one was a
    mistake goes by what the seat knew, or an unlucky shuffle would count as a loss.
    """
    lines = [line for pair in pairs for line in pair]
    ends = playouts.ends(lines, count, "true" if luck == Luck.MEASURE else "seat", luck)
    wins, scores = ((one[::2] - one[1::2]).astype(np.float64) for one in ends)
    return wins, scores


def _with_gains(row: Weighed, wins: Array, scores: Array) -> Weighed:
    gains = []
    for mean in (wins.mean(axis=0), scores.mean(axis=0)):
        own, other = mean[row.seat], mean[row.other]
        gains += [round(float(gain), 6) + 0.0 for gain in (own, other, mean.sum() - own - other)]
    return Weighed._make((*row[:6], *gains, None))


def _weigh_bargains(
    playouts: Playouts, bargains: Sequence[tuple[Weighed, Pair]], count: int
) -> list[Weighed]:
    seats = np.array([row.seat for row, _ in bargains], np.int64)
    wins, scores = _changes(playouts, [pair for _, pair in bargains], count)

    def more(some: Array, count: int, luck: Luck) -> Array:
        changes, _ = _changes(playouts, [bargains[at][1] for at in some], count, luck)
        return changes[np.arange(len(some)), :, seats[some]]

    losing = shown_to_lose(wins[np.arange(len(seats)), :, seats], more)
    return [
        _with_gains(row, wins[at], scores[at])._replace(losing=int(losing[at]))
        for at, (row, _) in enumerate(bargains)
    ]


def shown_to_lose(first: Array, more: Callable[[Array, int, Luck], Array]) -> Array:
    """Which of some bargains lose, given [bargains, playouts] changes and a way to get more.

    Half of all even bargains look like losses at first. So two looks only pick the suspects, and
    a suspect counts if many fresh playouts put its whole interval below 0.
    """
    count, losing = first.shape[1], np.zeros(len(first), np.bool_)
    some = np.flatnonzero(first.sum(axis=1) < 0)
    seen = np.concatenate([first[some], more(some, count, Luck.SCREEN)], axis=1)
    some = some[seen.sum(axis=1) < -_SUSPECT * seen.std(axis=1) * np.sqrt(seen.shape[1])]
    losing[some] = [paired_interval(one)[1] < 0 for one in more(some, _TRIAL * count, Luck.CONFIRM)]
    return losing


def _weigh_breaches(
    playouts: Playouts, breaches: Sequence[tuple[Weighed, Case]], count: int
) -> list[Weighed]:
    found = list(
        zip(breaches, turns(playouts, [case for _, case in breaches], "true"), strict=True)
    )
    pairs = [
        (case.line(turn.move, turn.breaking), case.line(turn.move, turn.keeping))
        for (_, case), turn in found
        if turn
    ]
    changes = zip(*_changes(playouts, pairs, count), strict=True)
    return [_with_gains(row, *next(changes)) if turn else row for (row, _), turn in found]
