"""Noting, as a round goes on, what its verdicts will need."""

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.ledger import all_promised, choices_in, pledged, promised
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.state import STILLS, Phase, State

BEST_FACE = 6


@rule
def most_it_could_send(state: State, seat: int) -> int:
    """With the best of luck before the stills have run, and later what its trucks hold."""
    room = loaded = dice = 0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.operator == seat:
            room, loaded = room + state.capacities[truck.size], loaded + truck.crates
    for index in range(STILLS):
        still = state.stills[index]
        dice += still.dice * (still.owner == seat and not still.shut)
    best = min(state.mobs[seat].crates + BEST_FACE * dice, room)
    return best if state.phase < Phase.LOADING else loaded


@rule
def note_bad_luck(state: State, seat: int) -> None:
    """Dice or a rival are about to cut the seat's whisky. That excuses no impossible load."""
    for to in range(state.players):
        load = pledged(state, seat, to, Deal.SHIP)
        if load != NO_CHOICE and load // DETAILS < most_it_could_send(state, seat):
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
    """Under private talk it is always noted, or the note would tell of a promise."""
    if state.judges_harm and (
        state.talk.private or choices_in(all_promised(state, seat), Deal.SHIP)
    ):
        state.evidence[seat].withheld = 1


@rule
def note_closing(state: State, seat: int, place: int) -> None:
    """Once a speakeasy has bought, closing it undoes no delivery."""
    for to in range(state.players if place >= state.selling else 0):
        if promised(state, seat, to, Deal.SHIP, place):
            state.evidence[seat].closed[to] |= 1 << place


@rule
def forgive_closing(state: State, seat: int, place: int) -> None:
    """It was open again in time to take the trucks and to buy."""
    for to in range(state.players):
        state.evidence[seat].closed[to] &= ~(1 << place)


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
