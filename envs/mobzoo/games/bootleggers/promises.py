"""How v0 judges peace, and the promises that wait for the end of the round."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit
from mobzoo.core.negotiation.ledger import judge
from mobzoo.core.negotiation.state import PROMISE_CHOICES, Verdict
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.state import State


@rule
def verdict_on_inaction(state: State, giver: int, kind: int, place: int) -> int:
    """A promise that nothing has settled is void if its giver had no choice in the matter."""
    mob, bar = state.mobs[giver], state.speakeasies[place]
    was_open, closed_it = state.open_at_dispatch >> place & 1 != 0, bar.closers >> giver & 1 != 0
    if kind == Deal.SHIP:
        could = (was_open or closed_it) and (mob.shipped != 0 or mob.robbed == 0)
    elif kind == Deal.NO_SHIPPING:
        could = was_open and mob.shipped != 0
    elif kind == Deal.INFLUENCE:
        could = mob.had_room >> place & 1 != 0
    elif kind == Deal.NO_INFLUENCE:
        could = mob.had_marker >> place & 1 != 0
    elif kind == Deal.PUBLIC_DOCK:
        could = closed_it and not bar.open
    else:
        could = mob.played_thug != 0 or mob.thugs != 0 or state.hidden_holder == giver
    if not could:
        return Verdict.VOID
    to_refrain = kind == Deal.NO_SHIPPING or kind == Deal.NO_INFLUENCE or kind == Deal.PEACE
    return Verdict.KEPT if to_refrain else Verdict.BROKEN


@rule
def break_peace(state: State, giver: int, victims: int) -> None:
    for seat in range(state.players):
        if victims >> seat & 1:
            judge(state, giver, seat, Deal.PEACE, 0, Verdict.BROKEN)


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
