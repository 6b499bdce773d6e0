"""Reading and writing the offer on the table. Games' hooks and heuristics use these too."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import clear
from mobzoo.core.negotiation.state import NO_CHOICE, Side, Stage, Talk


@rule
def term(talk: Talk, side: int, kind: int) -> int:
    """The choice made for a term of the offer, or NO_CHOICE if it isn't in it."""
    return talk.terms[side, kind] - 1


@rule
def giver_of(talk: Talk, side: int) -> int:
    return talk.author if side == Side.GIVE else talk.partner


@rule
def offered_by(talk: Talk, seat: int, kind: int) -> int:
    """What `seat` would give of one kind under the offer on the table, or NO_CHOICE."""
    if talk.stage <= Stage.FLOOR or (seat != talk.author and seat != talk.partner):
        return NO_CHOICE
    return term(talk, Side.GIVE if seat == talk.author else Side.ASK, kind)


@rule
def count_terms(talk: Talk, side: int) -> int:
    count = 0
    for kind in range(talk.terms.shape[1]):
        count += talk.terms[side, kind] != 0
    return count


@rule
def can_send(talk: Talk) -> bool:
    """An offer isn't empty, and a counter-offer isn't the offer that it answers."""
    changed = False
    for side in range(2):
        for kind in range(talk.terms.shape[1]):
            changed |= talk.terms[side, kind] != talk.answered[side, kind]
    return changed and count_terms(talk, Side.GIVE) + count_terms(talk, Side.ASK) > 0


@rule
def wipe(talk: Talk) -> None:
    clear(talk.terms)
    clear(talk.answered)
    clear(talk.added)
    talk.author = talk.partner = talk.countered = talk.side = talk.kind = 0


@rule
def turn_round(talk: Talk) -> None:
    """The partner becomes the author of the same terms."""
    talk.author, talk.partner = talk.partner, talk.author
    for kind in range(talk.terms.shape[1]):
        given, asked = talk.terms[Side.ASK, kind], talk.terms[Side.GIVE, kind]
        talk.terms[Side.GIVE, kind] = talk.answered[Side.GIVE, kind] = given
        talk.terms[Side.ASK, kind] = talk.answered[Side.ASK, kind] = asked
    clear(talk.added)
    talk.countered += 1
