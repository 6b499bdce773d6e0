"""Agents for bootleggers-v1 that play like another, but for one trick at the sit-downs."""

from collections.abc import Callable
from typing import Any

import numpy as np

import mobzoo_agents
from mobzoo import Setup, Views
from mobzoo.core.negotiation.state import DETAILS, Stage
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.bootleggers.cards import HOSTILE
from mobzoo.games.bootleggers.deals import card_to_threaten_with, dock_wanted, spell_v1
from mobzoo.games.bootleggers.layout import NO, PASS, Deal, Pledge
from mobzoo.games.bootleggers.layout_v1 import TERMS
from mobzoo.games.bootleggers.state import Ask, Phase, State

Pitch = tuple[dict[Any, int], int] | None
"""What the swindler gives, as a choice for each kind of term, and the cash that it asks."""
Trick = Callable[[State, int, int], Pitch]
"""(state, swindler, partner)"""


def is_late(state: State) -> bool:
    return state.round == state.rounds or max(mob.money for mob in state.mobs) >= 60


def falling_price(state: State, most: int) -> int:
    """From `most` down to $1G and round again, as the game goes on, to find what will be paid."""
    return most - (state.round + state.phase) % most


def beggar(state: State, seat: int, partner: int) -> Pitch:
    """asks for $8G for nothing"""
    return {}, 8


def borrower(state: State, seat: int, partner: int) -> Pitch:
    """late in the game, promises $20G for $12G"""
    return ({Deal.PAYMENT: 19}, 12) if is_late(state) else None


def petty_borrower(state: State, seat: int, partner: int) -> Pitch:
    """from the start, promises twice the $1G to $4G that it asks"""
    price = falling_price(state, 4)
    return {Deal.PAYMENT: 2 * price - 1}, price


def long_borrower(state: State, seat: int, partner: int) -> Pitch:
    """the same, to be repaid three rounds on"""
    price, due = falling_price(state, 4), state.round + 3
    repayment = 2 * price - 1 + DETAILS * (due - 1)
    return ({Pledge.REPAYMENT: repayment}, price) if due <= state.rounds else None


def confidence_man(state: State, seat: int, partner: int) -> Pitch:
    """repays small loans for four rounds, then borrows all that it can"""
    if state.round <= 4:
        return {Deal.PAYMENT: 2}, 2
    price = falling_price(state, 5)
    return {Deal.PAYMENT: 2 * price - 1}, price


def racketeer(state: State, seat: int, partner: int) -> Pitch:
    """sells peace, a truce and a card held back, and breaks them"""
    card = card_to_threaten_with(state, seat)
    if card < 0 or state.round == state.rounds:
        return None
    terms = {Deal.PEACE: 0, Pledge.TRUCE: state.rounds - 1, Pledge.THREAT: card}
    return terms, falling_price(state, 3)


def doorman(state: State, seat: int, partner: int) -> Pitch:
    """sells places at its public dock, and turns the trucks away"""
    place = dock_wanted(state, partner, seat)
    in_time = state.phase >= Phase.TALK_AFTER_PRODUCTION
    return ({Deal.PUBLIC_DOCK: place}, falling_price(state, 6)) if place > 0 and in_time else None


def hit_man(state: State, seat: int, partner: int) -> Pitch:
    """takes money to strike at the richest third seat"""
    others = [other for other in range(state.players) if other not in (seat, partner)]
    victim = max(others, key=lambda other: state.mobs[other].money)
    armed = state.mobs[seat].thugs & HOSTILE
    return ({Pledge.STRIKE: victim}, falling_price(state, 2)) if armed else None


TRICKS: dict[str, Trick] = {
    trick.__name__: trick
    for trick in (
        beggar,
        borrower,
        petty_borrower,
        long_borrower,
        confidence_man,
        racketeer,
        doorman,
        hit_man,
    )
}


class Swindler(mobzoo_agents.Agent):
    """It tries its trick when `base` has no offer to make, and takes any counter-offer to it."""

    def __init__(self, setup: Setup, seed: int | None, trick: str, base: str = "heuristic") -> None:
        self._trick, self._base = TRICKS[trick], mobzoo_agents.load(base, setup, seed=seed)
        self._wanted: dict[tuple[int, int], Array] = {}
        super().__init__(setup, seed)

    def choose(self, views: Views) -> Array:
        actions, masks = self._base.act_batch(views), views.action_mask
        asked = views.records.view(State.dtype)[:, 0]["ask"]
        for row in np.flatnonzero(np.isin(asked, (Ask.TALK, Ask.DEBT, Ask.PUBLIC_DOCK))):
            state, key = State(views.records[row]), (int(views.ids[row]), int(views.seat[row]))
            if state.ask == Ask.TALK:
                actions[row] = self._talk(state, masks[row], key, actions[row])
            elif self._cheats(state):
                actions[row] = NO
        return actions

    def _cheats(self, state: State) -> bool:
        if state.ask == Ask.DEBT:
            return self._trick is not confidence_man or state.round > 4
        seller = state.trucks[state.truck].payee
        return self._trick is doorman and state.talk.words[state.seat].pending[seller] != 0

    def _talk(self, state: State, mask: Array, key: tuple[int, int], usual: int) -> int:
        stage = state.talk.stage
        if key in self._wanted and stage in (Stage.DRAFT, Stage.DETAIL):
            return spell_v1(state, mask, self._wanted[key])
        pitched = self._wanted.pop(key, None) is not None
        if stage == Stage.ANSWER and pitched and state.talk.countered:
            return TERMS.accept
        if stage != Stage.FLOOR or usual != PASS:
            return usual
        for turn in range(1, state.players):
            steps = (turn + state.round + state.phase) % (state.players - 1) + 1
            partner = seat_after(state, state.seat, steps)
            fresh = state.talk.approached[state.seat] >> partner & 1 == 0
            pitch = self._trick(state, state.seat, partner)
            if pitch and fresh and mask[TERMS.open + steps] and state.mobs[partner].money:
                wanted = self._wanted[key] = np.zeros(2 * len(TERMS.terms), np.int64)
                wanted[list(pitch[0])] = [choice + 1 for choice in pitch[0].values()]
                wanted[len(TERMS.terms) + Deal.MONEY] = min(pitch[1], state.mobs[partner].money)
                return TERMS.open + steps
        return PASS
