"""Games of Nostra City in which a fixed script overrides some of the agents' choices."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import mobzoo
import mobzoo_agents
from mobzoo.core.chance import Stream, fork
from mobzoo.core.compiler import Code, kernel, rule
from mobzoo.core.memory import copy, record_at, scratch_ints, sized
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.layout import PASS
from mobzoo.games.nostra_city.state import JUNE, LAST_INNOCENT, SEATS, State, Step
from mobzoo_agents.heuristic import Heuristic, heuristic_of


class Script(Code):
    """From ALL_SHARE on, every share is paid unless the script withholds it."""

    NONE = 0
    NO_PAYBACKS = 1
    ALL_SHARE = 2
    ALL_CHEAT = 3
    IS_CHEATED = 4
    CHEATS_ALWAYS = 5
    CHEATS_IN_THE_LAST_TWO_MONTHS = 6
    CHEATS_SEATS_WITH_NO_VENDETTA_CARD = 7


class Outcome(NamedTuple):
    shares: Array
    """[deals, seats] of the win."""
    acquitted: Array
    dealt: Array
    """[deals, seats]: a bit for each card that a seat began with."""


@rule
def withholds(state: State, script: int, odd: int) -> bool:
    if script == Script.IS_CHEATED:
        return state.target == odd
    if script == Script.CHEATS_IN_THE_LAST_TWO_MONTHS:
        return state.seat == odd and state.month >= JUNE - 1
    if script == Script.CHEATS_SEATS_WITH_NO_VENDETTA_CARD:
        return state.seat == odd and state.vendettas.total[state.target] == 0
    return script == Script.ALL_CHEAT or (script == Script.CHEATS_ALWAYS and state.seat == odd)


@rule
def must_pass(state: State, mask: Array, script: int, odd: int) -> bool:
    """A seat that must pay loses its pass, and chooses the bill itself."""
    if state.step == Step.SHARE and script >= Script.ALL_SHARE:
        mask[PASS] = withholds(state, script, odd)
        return bool(mask[PASS])
    return script == Script.NO_PAYBACKS and state.step == Step.PAYBACK and state.seat == odd


def play(
    setup: mobzoo.Setup, names: Sequence[str], deals: Array, script: Script, odd: int
) -> Outcome:
    """A game on each deal, with any agent's name for each seat."""
    batch = mobzoo.batch(setup, len(deals), auto_reset=False, observations=False)
    agents = {name: mobzoo_agents.load(name, setup, seed=int(deals[0])) for name in set(names)}
    step, actions = batch.reset(deals=deals), np.zeros(len(deals), np.int64)
    layout = setup.game.state.dtype
    dealt = batch.views().records.view(layout)["seats"]["cards"][:, 0, : setup.players]
    while not step.done.all():
        for name, agent in agents.items():
            games = np.flatnonzero((np.array(names) == name)[step.seat] & ~step.done)
            views, passes = batch.views(games), np.zeros(len(games), bool)
            _overruler(setup.game)(views.records, views.action_mask, int(script), odd, passes)
            free = views.select(~passes)
            free.action_mask = views.action_mask[~passes]
            actions[games] = PASS
            actions[games[~passes]] = agent.act_batch(free)
        step = batch.step(actions)
    verdicts = batch.views().records.view(layout)["verdict"][:, 0]
    return Outcome(step.win_share, verdicts <= LAST_INNOCENT, dealt)


@cache
def _overruler(game: mobzoo.Game) -> Callable[..., None]:
    Record: Any = game.state

    def overrule(records: Array, masks: Array, script: int, odd: int, passes: Array) -> None:
        for i in range(len(passes)):
            passes[i] = must_pass(record_at(Record, records, i), masks[i], script, odd)

    return kernel(overrule)


def play_heuristics(
    setup: mobzoo.Setup, styles: Sequence[str], deals: Array, script: Script, odd: int
) -> Outcome:
    """As `play`, with a style of the newest heuristic for each seat, and several times quicker."""
    heuristic, seats = heuristic_of(setup.game), (len(deals), setup.players)
    assert heuristic is not None
    outcome = Outcome(np.zeros(seats), np.zeros(len(deals), bool), np.zeros(seats, np.int64))
    work, mask = np.repeat(setup.template, 3, axis=0), np.zeros(setup.game.actions.size, np.int8)
    numbers = np.array([heuristic.styles.index(style) for style in styles])
    _self_play(setup.game, heuristic)(work, mask, numbers, deals, int(script), odd, *outcome)
    return outcome


@cache
def _self_play(game: mobzoo.Game, heuristic: Heuristic) -> Callable[..., None]:
    Record: Any = game.state
    size, choose = game.actions.size, heuristic.choose
    reset, redact, advance, tally = (
        game.reset,
        game.redact,
        game.kernels.advance,
        game.kernels.tally,
    )

    def self_play(
        work: Array,
        moves: Array,
        styles: Array,
        deals: Array,
        script: int,
        odd: int,
        shares: Array,
        acquitted: Array,
        dealt: Array,
    ) -> None:
        state, seen = record_at(Record, work, 1), record_at(Record, work, 2)
        mask = sized(moves, size)
        for i in range(len(deals)):
            copy(state, record_at(Record, work, 0))
            state.seed, key = fork(deals[i], Stream.GAME), fork(deals[i], Stream.AGENT)
            reset(state)
            advance(state, -1, mask)
            for seat in range(state.players):
                dealt[i, seat] = state.seats[seat].cards
            while not state.over:
                action, key = PASS, fork(key, 0)
                if not must_pass(state, mask, script, odd):
                    copy(seen, state)
                    seen.seed = 0
                    redact(seen, state.seat)
                    action = choose(seen, mask, styles[state.seat], key)
                advance(state, action, mask)
            tally(state, scratch_ints(SEATS), shares[i])
            acquitted[i] = state.verdict <= LAST_INNOCENT

    return kernel(self_play, f"the trials of {game.id}")
