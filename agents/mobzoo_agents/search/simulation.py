"""The compiled part of search: sampling worlds, and playing plans out in them."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any

from mobzoo import Game
from mobzoo.core.chance import Stream, fork, uniform
from mobzoo.core.compiler import kernel, rule
from mobzoo.core.masks import random_legal
from mobzoo.core.memory import copy, record_at, scratch_floats, scratch_ints, sized
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.records import Array
from mobzoo.core.state import MOST_PLAYERS
from mobzoo_agents.heuristic import Heuristic, heuristic_of
from mobzoo_agents.outlook import TO_THE_END, Outlook, by_scores
from mobzoo_agents.search.plans import (
    END,
    GAME,
    LONGEST_PLAN,
    RANDOM,
    SPARE,
    WORLD,
    Policy,
    proposer,
)
from mobzoo_agents.search.tree import DEEPEST, NO_NODE, name_of, salts_for, select, visit

PROPOSE, AS_IT_IS = -1, -2
"""In place of a first world's number: list the plans; or play in the root's own world."""
_WINNING = 0.4  # the share of a finished game's value that is the win itself
_PATH = 3 * DEEPEST  # a node, an action and a seat for each level


def outlook_of(game: Game, version: int | None = None) -> Outlook:
    """That of the game's newest heuristic, or of its newest up to `version`."""
    return _outlook(game, heuristic_of(game, version))


@cache
def _outlook(game: Game, heuristic: Heuristic | None) -> Outlook:
    outlook = heuristic and heuristic.outlook
    return resolve_name(outlook) if isinstance(outlook, str) else outlook or by_scores(game)


@rule
def _any_move(state: Any, mask: Array, style: int, key: int) -> int:
    return random_legal(mask, key)


def _any_move_but_an_offer(passing: int) -> Policy:
    """Random offers would take up most of a playout, and add only noise."""

    @rule
    def any_move_but_an_offer(state: Any, mask: Array, style: int, key: int) -> int:
        return passing if state.talk.stage == Stage.FLOOR else random_legal(mask, key)

    return any_move_but_an_offer


@rule
def _no_clock(state: Any) -> int:
    return 0


@rule
def _first_style(state: Any, seat: int, key: int) -> int:
    return 0


def _policy(game: Game, heuristic: Heuristic | None) -> Policy:
    choose = _any_move if heuristic is None else heuristic.choose
    at_random = _any_move if game.terms is None else _any_move_but_an_offer(game.terms.passing)

    @rule
    def policy(state: Any, mask: Array, style: int, key: int) -> int:
        if style == RANDOM:
            return at_random(state, mask, style, key)
        return choose(state, mask, style, key)

    return policy


def simulator(game: Game, version: int | None = None) -> Callable[..., int]:
    """With playouts by the game's newest heuristic, or by its newest up to `version`."""
    return _simulator(game, heuristic_of(game, version))


@cache
def _simulator(game: Game, heuristic: Heuristic | None) -> Callable[..., int]:
    """One kernel for both tasks, as linking a game's rules takes most of the compile time."""
    State, size, advance = game.state, game.actions.size, game.kernels.advance
    resample, redact, tally = game.rules.resample, game.rules.redact, game.kernels.tally
    policy, outlook = _policy(game, heuristic), _outlook(game, heuristic)
    propose, appraise = proposer(game, policy), outlook.appraise
    clock, counts_turns = outlook.clock or _no_clock, outlook.clock is None
    expected_style = (heuristic and heuristic.expected_style) or _first_style
    salts = salts_for(State.dtype.itemsize // 4)

    @rule
    def judge(state: Any, values: Array) -> None:
        appraise(state, values)
        if state.over:
            shares = scratch_floats(MOST_PLAYERS)
            tally(state, scratch_ints(MOST_PLAYERS), shares)
            for seat in range(state.players):
                values[seat] += _WINNING * (shares[seat] - values[seat])

    @rule
    def play_out(
        work: Array,
        words: Array,
        mask: Array,
        plan: Array,
        nodes: Array,
        edges: Array,
        style: int,
        horizon: int,
        ripe: int,
        curiosity: float,
        slips: float,
        key: int,
    ) -> float:
        """The plan, then the tree's moves, then the policy's. Returns the value to the planner."""
        state, known = record_at(State, work, GAME), record_at(State, work, SPARE)
        seat, mover, start = state.seat, state.seat, clock(state)
        path, depth, turns, in_tree = scratch_ints(_PATH), 0, 0, True
        step, planned = 0, True
        while not state.over:
            turns += counts_turns and state.seat == seat and mover != seat
            now, mover = turns + clock(state) - start, state.seat
            if horizon != TO_THE_END and now >= horizon:
                break
            planned = planned and step < LONGEST_PLAN and plan[step] != END and mover == seat
            planned = planned and mask[plan[step]] != 0
            if planned:
                action = plan[step]
            else:
                # A heuristic's key doesn't depend on the step, so that all plans meet the same.
                lot = fork(key, step if style == RANDOM else now * MOST_PLAYERS + mover)
                slipped = uniform(fork(key, ~step)) < slips
                manner = RANDOM if slipped else style
                if manner != RANDOM and mover != seat:
                    manner = expected_style(state, seat, fork(lot, ~0))
                action = policy(state, mask, manner, lot)
                if in_tree:
                    copy(known, state)
                    known.seed = 0
                    redact(known, mover)
                    node = visit(nodes, edges, name_of(words[SPARE], salts), ripe)
                    in_tree = node != NO_NODE and depth < DEEPEST
                    if in_tree:
                        action = select(edges[node], mask, action, style != RANDOM, curiosity)
                        path[3 * depth], path[3 * depth + 1] = node, action
                        path[3 * depth + 2] = mover
                        depth += 1
            advance(state, action, mask)
            step += 1
        values = scratch_floats(MOST_PLAYERS)
        judge(state, values)
        for level in range(depth):
            edge = edges[path[3 * level], path[3 * level + 1]]
            edge[0] += 1
            edge[1] += values[path[3 * level + 2]]
        return values[seat]

    def search(
        root: Array,
        root_mask: Array,
        work: Array,
        words: Array,
        masks: Array,
        nodes: Array,
        edges: Array,
        style: int,
        horizon: int,
        ripe: int,
        curiosity: float,
        slips: float,
        key: int,
        plans: Array,
        first_world: int,
        values: Array,
    ) -> int:
        """Fill `values[plan, world]`; or for PROPOSE fill `plans`, and return how many.

        `root` is a redacted record, or for AS_IT_IS a whole one. `words` is `work` as int32.
        """
        known, world = record_at(State, root, 0), record_at(State, work, WORLD)
        for column in range(values.shape[1]):
            lot = fork(fork(key, Stream.RESAMPLE), first_world + column)
            copy(world, known)
            if first_world != AS_IT_IS:
                world.seed = fork(lot, 0)
                resample(world, known.seat, fork(lot, 1))
            if first_world == PROPOSE:
                copy(masks[WORLD], root_mask)
                plans[0, 0] = policy(known, root_mask, style, key)
                return propose(work, masks, style, fork(lot, 2), plans)
            mask = sized(masks[GAME], size)
            for row in range(len(plans)):
                copy(record_at(State, work, GAME), world)
                copy(mask, root_mask)
                values[row, column] = play_out(
                    work, words, mask, plans[row], nodes, edges, style, horizon, ripe, curiosity,
                    slips, fork(lot, 2),
                )  # fmt: skip
        return 0

    return kernel(search, f"the search of {game.id}")
