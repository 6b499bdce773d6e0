"""The verdicts that wait for the end of the round. The rest fall where the deed is done."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit
from mobzoo.core.negotiation.ledger import judge, judge_debt
from mobzoo.core.negotiation.state import PROMISE_CHOICES, Verdict
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.influence import with_free_circle
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.mobs import ask, pay
from mobzoo.games.bootleggers.state import Ask, State


@rule
def verdict_on_inaction(state: State, giver: int, kind: int, place: int) -> int:
    """A promise that nothing has settled is void if its giver had no choice in the matter."""
    mob = state.mobs[giver]
    if kind == Deal.SHIP or kind == Deal.NO_SHIPPING:
        could = state.open_at_dispatch >> place & 1 != 0 and (mob.shipped != 0 or mob.robbed == 0)
    elif kind == Deal.INFLUENCE or kind == Deal.NO_INFLUENCE:
        room = with_free_circle(state) if state.free_influence else mob.had_room
        could = room >> place & 1 != 0
    else:
        could = kind == Deal.PEACE
    if not could:
        return Verdict.VOID
    return Verdict.BROKEN if kind == Deal.SHIP or kind == Deal.INFLUENCE else Verdict.KEPT


@rule
def judge_the_round(state: State) -> None:
    for giver in range(state.players):
        for to in range(state.players):
            pending = state.talk.words[giver].pending[to]
            while pending:
                kind, place = divmod(lowest_bit(pending), PROMISE_CHOICES)
                pending &= pending - 1
                if kind != Deal.PAYMENT:
                    verdict = verdict_on_inaction(state, giver, kind, place)
                    judge(state, giver, to, kind, place, verdict)


@rule
def ask_for_debt(state: State) -> bool:
    for rank in range(state.players):
        debtor = state.order[rank]
        for other in range(state.players):
            if state.talk.words[debtor].owed[state.order[other]]:
                state.creditor = state.order[other]
                return ask(state, debtor, Ask.DEBT)
    return False


@rule
def debt_due(state: State) -> int:
    return state.talk.words[state.seat].owed[state.creditor]


@rule
def settle_debt(state: State, pays: bool) -> None:
    if pays:
        pay(state, state.seat, debt_due(state), state.creditor)
    verdict = Verdict.KEPT if pays else Verdict.BROKEN
    judge_debt(state, state.seat, state.creditor, Deal.PAYMENT, verdict)
    state.creditor = NOBODY
