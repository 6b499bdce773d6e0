"""Whether a seat will keep its word, in v1: by what it gains from that, and by its record."""

import math

from mobzoo.core.chance import uniform
from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.ledger import publicity, reliance, slot_of
from mobzoo.core.negotiation.state import DETAILS
from mobzoo.games.bootleggers.debts import loan
from mobzoo.games.bootleggers.layout import Deal, Pledge
from mobzoo.games.bootleggers.state import Ask, State
from mobzoo_agents.heuristics.bootleggers.business import Style, rounds_left

A_GOOD_NAME = 1.0  # in $G a round, from the bargains that it brings
FIRST_CREDIT = 3.0
CREDIT_EARNED = 0.2  # for each $G kept: less than the interest, or a record would pay for a swindle


@rule
def sum_of(repayment: int) -> int:
    """From the term as an offer holds it."""
    return (repayment - 1) % DETAILS + 1 if repayment else 0


@rule
def name_worth(state: State, due: int) -> float:
    """What a seat has left to lose by breaking its word in the round `due`."""
    rounds = max(rounds_left(state) - 1 - (due - state.round), 0.0)
    rounds += state.talk.games_left * state.rounds
    return A_GOOD_NAME * publicity(state) * rounds + state.talk.fine


@rule
def repute(state: State, seat: int, giver: int) -> float:
    """The ledger's `reliance`, told of the loans that the giver has out."""
    loans = 0.0
    for creditor in range(state.players):
        loans += loan(state, giver, creditor)
    return reliance(state, seat, giver, loans)


@rule
def will_keep(state: State, seat: int, giver: int, temptation: float) -> float:
    """The chance, for a promise of this round that its giver gains `temptation` by breaking."""
    record = repute(state, seat, giver)
    if temptation <= 0:
        return math.sqrt(record)
    return record * min(1.0, (name_worth(state, state.round) + 1) / temptation)


@rule
def debts(state: State, debtor: int) -> int:
    total = 0
    for creditor in range(state.players):
        total += state.talk.words[debtor].owed[creditor] + loan(state, debtor, creditor)
    return total


@rule
def credit_limit(state: State, seat: int, debtor: int, due: int) -> float:
    """The most that a debtor would rather pay, to all its creditors, than lose its name."""
    word = state.talk.words[debtor]
    # Holding a card back costs nothing, so stakes earn credit only as far as debts were paid.
    paid = word.kept_kinds[Deal.PAYMENT] + word.kept_kinds[slot_of(Pledge.REPAYMENT)]
    limit = FIRST_CREDIT + CREDIT_EARNED * min(word.kept_stakes[seat], FIRST_CREDIT * paid)
    limit += state.talk.fine
    for other in range(state.players):
        limit -= word.broken_stakes[other]
    return max(min(limit, name_worth(state, due)), 0.0)


@rule
def worth_of_credit(state: State, seat: int, debtor: int, amount: int, due: int) -> float:
    """What a further promise to pay can be expected to bring."""
    room = credit_limit(state, seat, debtor, due) - debts(state, debtor)
    return repute(state, seat, debtor) * max(min(float(amount), room), 0.0)


@rule
def share_repaid(state: State, seat: int, debtor: int, due: int) -> float:
    """Of what the debtor already owes."""
    covered = credit_limit(state, seat, debtor, due) / max(debts(state, debtor), 1)
    return repute(state, seat, debtor) * min(covered, 1.0)


@rule
def expected_style(state: State, seat: int, key: int) -> int:
    """For search by `seat`: the seat to act turns rat as often as its promises are in doubt."""
    rival = state.seat
    if state.talk.words[rival].pending[seat] == 0 or state.ask == Ask.TALK:
        return Style.HONEST
    if state.ask == Ask.DEBT:
        faithful = share_repaid(state, seat, rival, state.round)
    else:
        faithful = will_keep(state, seat, rival, FIRST_CREDIT)
    return Style.HONEST if uniform(key) < faithful else Style.RAT
