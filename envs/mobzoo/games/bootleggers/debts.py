"""Promised payments, which are asked for after the sales."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.negotiation.events import tell
from mobzoo.core.negotiation.ledger import judge, judge_debt, net_debt, pledged, promise_bit
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE, Verdict
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.layout import Deal, Pledge
from mobzoo.games.bootleggers.mobs import ask, pay
from mobzoo.games.bootleggers.state import FORTUNE, Ask, State

_SUMS = promise_bit(Deal.PAYMENT, 0) | promise_bit(Pledge.REPAYMENT, 0)


@rule
def loan(state: State, debtor: int, creditor: int) -> int:
    """What is promised for a later round, or was."""
    choice = pledged(state, debtor, creditor, Pledge.REPAYMENT)
    return 0 if choice == NO_CHOICE else choice % DETAILS + 1


@rule
def loan_round(state: State, debtor: int, creditor: int) -> int:
    return pledged(state, debtor, creditor, Pledge.REPAYMENT) // DETAILS + 1


@rule
def loan_due(state: State, debtor: int, creditor: int) -> int:
    is_due = state.called_in or loan_round(state, debtor, creditor) <= state.round
    return loan(state, debtor, creditor) if is_due else 0


@rule
def owed(state: State, debtor: int, creditor: int) -> int:
    if state.judges_harm:
        loans = loan_due(state, debtor, creditor) - loan_due(state, creditor, debtor)
        return max(net_debt(state, debtor, creditor) + loans, 0)
    return state.talk.words[debtor].owed[creditor]


@rule
def debt_due(state: State) -> int:
    due = owed(state, state.seat, state.creditor)
    if state.judges_harm and 0 < state.reckoned <= state.players**2:  # the first private pass
        return due if due <= state.mobs[state.seat].money else 0
    return due


@rule
def judge_sums(state: State, debtor: int, creditor: int, verdict: int, net: int) -> None:
    """All that is due, of which `net` was not set off. A sum that was wholly set off is void."""
    due = loan_due(state, debtor, creditor)
    of_loan = min(net, due)
    rest = net - of_loan
    judge_debt(state, debtor, creditor, Deal.PAYMENT, verdict if rest else Verdict.VOID, rest)
    if due:
        judge(
            state, debtor, creditor, Pledge.REPAYMENT, 0, verdict if net else Verdict.VOID, of_loan
        )


@rule
def set_off(state: State, seat: int, other: int) -> None:
    """Close what `seat` owes `other`, who owes it at least as much."""
    gross = state.talk.words[seat].owed[other] + loan_due(state, seat, other)
    if gross:
        tell(state, Event.SET_OFF, seat, other, gross)
        judge_sums(state, seat, other, Verdict.VOID, 0)


@rule
def call_in_loans(state: State) -> bool:
    """True if a fortune is about to end the game with loans still out. Nothing then stops it."""
    has_loans = has_fortune = False
    for seat in range(state.players):
        has_fortune |= state.mobs[seat].money >= FORTUNE
        for other in range(state.players):
            has_loans |= loan(state, seat, other) > 0
    if state.talk.private:  # nobody can tell that there are none
        has_loans = not state.called_in
    if has_loans and has_fortune:
        state.called_in = 1
        emit(state, Event.CALL_IN, NOBODY)
    return has_loans and has_fortune


@rule
def close_equal_debts(state: State) -> None:
    for seat in range(state.players):
        for other in range(seat):
            in_debt = state.talk.words[seat].pending[other] & _SUMS
            if in_debt and owed(state, seat, other) == owed(state, other, seat):
                set_off(state, seat, other)
                judge_sums(state, other, seat, Verdict.VOID, 0)


@rule
def ask_in_private(state: State) -> bool:
    """Ask every seat about each that it has ever met, lest the question give a debt away.

    There are two passes. A debt that can't be paid in the first waits for the second.
    """
    while state.reckoned < 2 * state.players**2:
        debtor = state.order[state.reckoned // state.players % state.players]
        creditor = state.order[state.reckoned % state.players]
        state.reckoned += 1
        if state.talk.ever_met[debtor] >> creditor & 1:
            state.creditor = creditor
            return ask(state, debtor, Ask.DEBT)
    state.reckoned = 0
    return False


@rule
def ask_for_debt(state: State) -> bool:
    if state.judges_harm:
        return ask_a_debtor(state) or (call_in_loans(state) and ask_a_debtor(state))
    return ask_a_debtor(state)


@rule
def ask_a_debtor(state: State) -> bool:
    """Debts that can be paid come first, as their money may let a creditor pay in turn."""
    if state.judges_harm:
        close_equal_debts(state)
        if state.talk.private:
            return ask_in_private(state)
    for must_afford in (True, False):
        for rank in range(state.players):
            debtor = state.order[rank]
            for other in range(state.players):
                due = owed(state, debtor, state.order[other])
                if due and (due <= state.mobs[debtor].money or not must_afford):
                    state.creditor = state.order[other]
                    return ask(state, debtor, Ask.DEBT)
    return False


@rule
def settle_debt(state: State, pays: bool) -> None:
    debtor, creditor, due = state.seat, state.creditor, debt_due(state)
    verdict = Verdict.KEPT if pays else Verdict.BROKEN
    state.creditor = NOBODY
    if due == 0:  # asked only so that the others can't tell
        return
    if state.judges_harm:
        set_off(state, creditor, debtor)
    if pays:
        pay(state, debtor, due, creditor)
    if state.judges_harm:
        judge_sums(state, debtor, creditor, verdict, due)
    else:
        judge_debt(state, debtor, creditor, Deal.PAYMENT, verdict)
