"""Noting, as a round goes on, what its verdicts will need."""

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.ledger import all_promised, choices_in, pledged, promised
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.state import State

ANY_LOAD = DETAILS


@rule
def note_bad_luck(state: State, seat: int, most: int = ANY_LOAD) -> None:
    """Dice or a rival may leave a seat short of a load that it promised, of up to `most` crates."""
    for to in range(state.players):
        load = pledged(state, seat, to, Deal.SHIP)
        if load != NO_CHOICE and load // DETAILS < most:
            state.evidence[seat].unlucky |= 1 << to


@rule
def note_robbery(state: State, seat: int) -> None:
    """A raid or a rival's card has taken whisky that the seat might have sent."""
    if state.judges_harm:
        note_bad_luck(state, seat)
    else:
        state.mobs[seat].robbed = 1


@rule
def note_withholding(state: State, seat: int) -> None:
    if state.judges_harm and choices_in(all_promised(state, seat), Deal.SHIP):
        state.evidence[seat].withheld = 1


@rule
def note_turn_to_place(state: State, seat: int) -> None:
    evidence = state.evidence[seat]
    for to in range(state.players):
        pending = state.talk.words[seat].pending[to]
        places = choices_in(pending, Deal.INFLUENCE) | choices_in(pending, Deal.NO_INFLUENCE)
        evidence.had_room[to] |= places & state.free_circles
        evidence.had_marker[to] |= places & state.free_circles if state.mobs[seat].markers else 0


@rule
def note_marker_added(state: State, seat: int, place: int) -> None:
    for to in range(state.players):
        if promised(state, seat, to, Deal.INFLUENCE, place):
            state.evidence[seat].placed[to] |= 1 << place
            state.evidence[seat].had_room[to] |= 1 << place


@rule
def note_marker_taken_back(state: State, seat: int, place: int) -> None:
    for to in range(state.players):
        state.evidence[seat].placed[to] &= ~(1 << place)
