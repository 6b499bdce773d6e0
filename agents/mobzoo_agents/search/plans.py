"""The candidates at the root. A plan is one move, or all the steps that spell a whole offer."""

from collections.abc import Callable
from typing import Any

from mobzoo import Game
from mobzoo.core.chance import below, fork
from mobzoo.core.compiler import rule
from mobzoo.core.masks import count_legal, random_legal
from mobzoo.core.memory import copy, record_at, scratch_ints
from mobzoo.core.negotiation.draft import count_terms
from mobzoo.core.negotiation.state import Side, Stage
from mobzoo.core.records import Array

LONGEST_PLAN = 10
END = -1
RANDOM = -1
"""In place of a heuristic's style."""
WORLD, GAME, SPARE = range(3)  # the rows of the work space: a record and a mask each
_DRAFTS_TRIED, _DRAFTS_KEPT = 48, 6

Policy = Callable[[Any, Array, int, int], int]
Proposer = Callable[[Array, Array, int, int, Array], int]


@rule
def add_plan(plans: Array, count: int, plan: Array, length: int) -> int:
    """Returns the new count: the same, if the plan is there already or there is no room."""
    for place in range(length, LONGEST_PLAN):
        plan[place] = END
    for other in range(count):
        same = True
        for place in range(LONGEST_PLAN):
            same &= plans[other, place] == plan[place]
        if same:
            return count
    if count == len(plans):
        return count
    for place in range(LONGEST_PLAN):
        plans[count, place] = plan[place]
    return count + 1


@rule
def add_move(plans: Array, count: int, action: int) -> int:
    plan = scratch_ints(LONGEST_PLAN)
    plan[0] = action
    return add_plan(plans, count, plan, 1)


@rule
def every_move(work: Array, masks: Array, style: int, key: int, plans: Array) -> int:
    count = 1
    for action in range(masks.shape[1]):
        if masks[WORLD, action] and action != plans[0, 0]:
            plans[count, 0], plans[count, 1] = action, END
            count += 1
    return count


def proposer(game: Game, policy: Policy) -> Proposer:
    """The rule (work, masks, style, key, plans) -> count, which adds to the plan in row 0."""
    if game.terms is None:
        return every_move
    State: Any = game.state
    advance, score, terms = game.kernels.advance, game.score, game.terms
    PASS, ACCEPT, SEND, HAGGLE = terms.passing, terms.accept, terms.send, terms.haggle
    SHORTCUT, GIVE, STOP = terms.shortcut, terms.give, terms.stop

    @rule
    def branch(work: Array, masks: Array, row: int, source: int) -> Any:
        copy(record_at(State, work, row), record_at(State, work, source))
        copy(masks[row], masks[source])
        return record_at(State, work, row)

    @rule
    def would_accept(state: Any, mask: Array, style: int, key: int) -> bool:
        """An offer that will be refused is only a slow pass."""
        sent = state.talk.stage == Stage.ANSWER
        return sent and (style == RANDOM or policy(state, mask, style, key) == ACCEPT)

    @rule
    def best_price(work: Array, masks: Array, seat: int, style: int, key: int) -> int:
        """Of those that the partner would accept in the game's row, or END."""
        if style == RANDOM:
            return random_legal(masks[GAME], key)
        chosen, most = END, 0
        for price in range(masks.shape[1]):
            if masks[GAME, price]:
                state = branch(work, masks, SPARE, GAME)
                advance(state, price, masks[SPARE])
                if would_accept(state, masks[SPARE], style, key):
                    advance(state, ACCEPT, masks[SPARE])
                    if chosen == END or score(state, seat) > most:
                        chosen, most = price, score(state, seat)
        return chosen

    @rule
    def spell_out(work: Array, masks: Array, first: int, style: int, key: int, plan: Array) -> int:
        """Finish the offer that `first` begins, by lot. Returns its length, or 0 if it's no use."""
        state, mask = branch(work, masks, GAME, WORLD), masks[GAME]
        seat, action = state.seat, first
        for length in range(1, LONGEST_PLAN):
            plan[length - 1] = action
            advance(state, action, mask)
            stage, lot = state.talk.stage, fork(key, length)
            if stage == Stage.PRICE:
                plan[length] = best_price(work, masks, seat, style, lot)
                return 0 if plan[length] == END else length + 1
            if stage != Stage.DRAFT and stage != Stage.DETAIL:
                return length if would_accept(state, mask, style, lot) else 0
            asks = count_terms(state.talk, Side.ASK)
            if mask[SEND] and asks and below(lot, 4) <= count_terms(state.talk, Side.GIVE) * 2:
                action = SEND
                continue
            mask[PASS] = mask[SEND] = 0
            if count_legal(mask) == 0:
                return 0
            action = random_legal(mask, fork(lot, 1))
        return 0

    @rule
    def propose(work: Array, masks: Array, style: int, key: int, plans: Array) -> int:
        stage, mask = record_at(State, work, WORLD).talk.stage, masks[WORLD]
        if stage == Stage.CLOSED:
            return every_move(work, masks, style, key, plans)
        count, plan = 1, scratch_ints(LONGEST_PLAN)
        for action in (PASS, ACCEPT, SEND):
            if mask[action]:
                count = add_move(plans, count, action)
        if stage == Stage.PRICE:
            seat = branch(work, masks, GAME, WORLD).seat
            price = best_price(work, masks, seat, style, key)
            return count if price == END else add_move(plans, count, price)
        # Every common deal is tried, and then some offers that are drafted term by term.
        for action in range(SHORTCUT, STOP):
            if mask[action] and (action < GIVE or action == HAGGLE):
                length = spell_out(work, masks, action, style, fork(key, action), plan)
                count = add_plan(plans, count, plan, length) if length else count
                mask[action] = 0
        mask[PASS] = mask[ACCEPT] = mask[SEND] = 0
        enough = count + _DRAFTS_KEPT
        for draft in range(_DRAFTS_TRIED if count_legal(mask) else 0):
            lot = fork(key, ~draft)
            length = spell_out(work, masks, random_legal(mask, lot), style, fork(lot, 0), plan)
            count = add_plan(plans, count, plan, length) if length else count
            if count == enough:
                break
        return count

    return propose
