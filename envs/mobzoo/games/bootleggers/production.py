"""Phase 3: the stills, and the Copper."""

from mobzoo.core.chance import die, luck
from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.evidence import note_bad_luck, note_robbery
from mobzoo.games.bootleggers.state import COPPER_FROM, SEATS, STILLS, Luck, State

RAID_FACE = 5


@rule
def run_still(state: State, index: int, key: int) -> int:
    still = state.stills[index]
    mob = state.mobs[still.owner]
    if still.shut or still.dice == 0:
        return 0
    crates, digits, raided = 0, 0, False
    for each in range(still.dice):
        face = die(key, each)
        crates += face
        digits = 10 * digits + face
        raided |= face == RAID_FACE and index == state.copper
    if raided:
        crates = 0
        note_robbery(state, still.owner)
        emit(state, Event.RAID, still.owner)
    mob.crates += crates
    emit(state, Event.PRODUCE, still.owner, index, digits, crates)
    return crates


@rule
def produce(state: State) -> None:
    most, busiest = 0, NOBODY
    for rank in range(state.players):
        seat = state.order[rank]
        if state.judges_harm:
            note_bad_luck(state, seat)
        crates = run_still(state, seat, luck(state, Luck.PRODUCTION, state.round, seat))
        if crates >= most:  # a tie goes against the lower muscle, which comes later
            most, busiest = crates, seat
        # Luck belongs to a seat's first, second, ... remote still, whichever board that is.
        whose = seat
        for index in range(SEATS, STILLS):
            if state.stills[index].owner == seat:
                whose += SEATS
                run_still(state, index, luck(state, Luck.PRODUCTION, state.round, whose))
    if state.round >= COPPER_FROM:
        state.copper = busiest
        emit(state, Event.COPPER, busiest)
