"""What private talk needs of Bootleggers."""

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.privacy import Privacy
from mobzoo.games.bootleggers.deals import SIT_DOWN_V1
from mobzoo.games.bootleggers.state import Phase, State


@rule
def forget_evidence(state: State, giver: int, to: int) -> None:
    evidence = state.evidence[giver]
    evidence.unlucky &= ~(1 << to)
    evidence.had_room[to] = evidence.had_marker[to] = 0
    evidence.closed[to] = evidence.placed[to] = 0


@rule
def may_be_pending(state: State, kind: int) -> bool:
    return state.phase < Phase.DEBTS


PRIVACY = Privacy(SIT_DOWN_V1, forget_evidence, may_be_pending)
