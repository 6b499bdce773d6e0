"""What private talk needs of Nostra City."""

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.privacy import Privacy
from mobzoo.games.nostra_city.layout import Promise
from mobzoo.games.nostra_city.promises import SIT_DOWN
from mobzoo.games.nostra_city.state import Phase, State


@rule
def forget_evidence(state: State, giver: int, to: int) -> None:
    state.seats[giver].let_down &= ~(1 << to)
    state.seats[giver].sworn[to] = 0


@rule
def may_be_pending(state: State, kind: int) -> bool:
    if kind == Promise.PEACE or kind == Promise.ACQUITTAL:
        return True
    return state.phase < (Phase.TRIAL if kind == Promise.BRIBE else Phase.AUCTIONS)


PRIVACY = Privacy(SIT_DOWN, forget_evidence, may_be_pending)
