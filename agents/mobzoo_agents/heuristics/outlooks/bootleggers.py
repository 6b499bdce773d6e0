"""Bootleggers' chances, between rounds: the money so far, and what each business will earn."""

import math

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit, scratch_floats, scratch_ints
from mobzoo.core.negotiation.ledger import fines_due
from mobzoo.core.records import Array
from mobzoo.games.bootleggers.debts import loan, loan_round
from mobzoo.games.bootleggers.mobs import thugs_held
from mobzoo.games.bootleggers.state import MUSCLE_CARDS, O_MALLEYS, SEATS, State
from mobzoo_agents.heuristics.bootleggers.business import (
    production,
    rounds_left,
    shipped,
    stakes_worth,
    survey,
)
from mobzoo_agents.heuristics.bootleggers.credit import share_repaid
from mobzoo_agents.heuristics.bootleggers.thugs import held_worth
from mobzoo_agents.outlook import Outlook, chances_from

WEIGHTS = (0.506, 0.67, 0.17, 0.71, 0.0604, 2.32, 0.811, 0.241, 2.8, 0.313, 0.499, 12.8, 0.0685)
FEATURES = len(WEIGHTS)
_TABLE = SEATS * FEATURES
CLOSE_FINISH, SWING = 3.0, 7.2  # $G


@rule
def clock(state: State) -> int:
    return state.round


@rule
def measure(state: State, out: Array) -> float:
    """Adds to `out[seat * FEATURES + feature]`, and returns the rounds to come."""
    rounds, markers = rounds_left(state), scratch_ints(SEATS)
    supplies, weights = scratch_floats(SEATS), scratch_floats(SEATS)
    survey(state, 0, supplies, weights)
    for seat in range(state.players):
        at, mob, made = seat * FEATURES, state.mobs[seat], production(state, seat)
        for other in range(state.players):
            weights[other] = other == seat
        for place in range(O_MALLEYS + 1, state.speakeasy_count):
            bar = state.speakeasies[place]
            if bar.markers[seat]:
                for other in range(state.players):
                    markers[other] = bar.markers[other]
                out[at] += stakes_worth(state, place, markers, supplies, weights, rounds)
                out[at + 1] += (bar.boss == seat) * bar.improvements * rounds
        out[at + 2] = shipped(made, float(mob.fleet)) * rounds
        out[at + 3] = math.sqrt(made) * rounds
        out[at + 4] = mob.fleet * rounds
        out[at + 5] = mob.remote_dice * rounds
        out[at + 6] = (mob.markers + mob.resting) * rounds
        out[at + 7] = mob.spare_improvements * rounds
        out[at + 8] = (state.union_boss == seat) * rounds
        out[at + 9] = mob.crates
        cards = thugs_held(state, seat)
        while cards:
            out[at + 10] += held_worth(state, lowest_bit(cards))
            cards &= cards - 1
        for place in range(state.hand_size):
            out[at + 11] += mob.hand[place] / MUSCLE_CARDS
        out[at + 12] = -mob.money * rounds  # the table turns on its leader
    return rounds


@rule
def add_loans(state: State, out: Array) -> None:
    """Those that a playout stops short of, as far as they are likely to be repaid."""
    for debtor in range(state.players):
        for creditor in range(state.players):
            if loan(state, debtor, creditor):
                repaid = share_repaid(state, creditor, debtor, loan_round(state, debtor, creditor))
                out[creditor] += repaid * loan(state, debtor, creditor)
                out[debtor] -= repaid * loan(state, debtor, creditor)


@rule
def appraise(state: State, out: Array) -> None:
    features = scratch_floats(_TABLE)
    rounds = 0.0 if state.over else measure(state, features)
    for seat in range(state.players):
        out[seat] = state.mobs[seat].money - fines_due(state, seat)
        for feature in range(FEATURES):
            out[seat] += WEIGHTS[feature] * features[seat * FEATURES + feature]
    if state.wide_talk:
        add_loans(state, out)
    spread = math.sqrt(CLOSE_FINISH**2 + SWING**2 * rounds)
    chances_from(out, (1 << state.players) - 1, spread, 1.0, out)


OUTLOOK = Outlook(appraise, clock, horizon=1, sims=96)
