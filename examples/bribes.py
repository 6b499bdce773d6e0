"""Bribes: a small game with hidden hands and sealed bids, as a model for your own.

Each seat is dealt a few of the envelopes 1 to 16. Each round a die sets the worth of the judge's
favour, and one seat in turn may double it. Then all seal an envelope, and the fattest takes the
favour. When the hands are empty, the most favour wins.
"""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from mobzoo import Game
from mobzoo.core.chance import die, luck, shuffle
from mobzoo.core.compiler import Code, rule
from mobzoo.core.components import Components
from mobzoo.core.events import EventKind, emit, number, ordinal, whisper
from mobzoo.core.layout import Actions, squash
from mobzoo.core.memory import scratch_ints
from mobzoo.core.options import Options
from mobzoo.core.records import F32, I8, I16, Array, Many, Record
from mobzoo.core.state import NOBODY, GameState, player_name, seat_after

SEATS = 4
ENVELOPES = 16
FACES = 6
SPENT = -2


class BribesOptions(Options):
    rounds: int = Field(4, ge=2, le=ENVELOPES // SEATS, description="Envelopes dealt to each seat")


class BribesComponents(Components):
    favours: tuple[Annotated[int, Field(ge=1, le=50)], ...] = Field(
        min_length=FACES, max_length=FACES
    )


class State(GameState):
    rounds: I8
    favours: Annotated[Array, I8, FACES]

    round: I8
    favour: I8
    bidding: Annotated[I8, "the stake is set; seats before the one to act have sealed a bid"]
    holder: Annotated[Array, I8, ENVELOPES, "a seat, SPENT, or NOBODY if undealt or unknown"]
    bids: Annotated[Array, I8, SEATS, "an envelope, or NOBODY if none or unknown"]
    scores: Annotated[Array, I16, SEATS]


def configure(state: State, options: BribesOptions, components: BribesComponents) -> None:
    state.rounds = options.rounds
    state.favours[:] = components.favours


class TableSight(Record):
    favour: Annotated[F32, "its worth, squashed (4 gives 0.5)"]
    bidding: Annotated[F32, "1 once the stake is set"]


class SeatSight(Record):
    to_act: Annotated[F32, "1 if it is this seat's turn"]
    score: Annotated[F32, "squashed (8 gives 0.5)"]


class EnvelopeSight(Record):
    size: Annotated[F32, "its number / 16"]
    mine: Annotated[F32, "1 if the observer holds it"]
    sealed: Annotated[F32, "1 if it is the observer's bid"]
    spent: Annotated[F32, "1 if it has been opened"]


class Observation(Record):
    table: TableSight
    seats: Annotated[Many[SeatSight], SEATS]
    envelopes: Annotated[Many[EnvelopeSight], ENVELOPES]


class Secrets(Record):
    undealt: Annotated[Array, F32, ENVELOPES, "1 for each envelope that nobody was dealt"]
    bids: Annotated[Array, F32, SEATS, "each seat's sealed envelope / 16"]


ACTIONS = Actions(Observation)
KEEP = ACTIONS.add("keep", "Leave the favour as it is")
DOUBLE = ACTIONS.add("double", "Double the favour")
SEAL = ACTIONS.add("seal", "Bid an envelope", per="envelopes")


class Event(Code):
    FAVOUR = 0
    DOUBLE = 1
    SEAL = 2
    OPEN = 3
    TAKE = 4


EVENTS = {
    Event.FAVOUR: EventKind("favour", "the favour is worth {worth}", worth=number),
    Event.DOUBLE: EventKind("double", "{seat} doubles it"),
    Event.SEAL: EventKind("seal", "{seat} seals {envelope}", envelope=ordinal),
    Event.OPEN: EventKind("open", "{seat} offered {envelope}", envelope=ordinal),
    Event.TAKE: EventKind("take", "{seat} takes the favour"),
}


class Luck(Code):
    DEAL = 0
    FAVOUR = 1


@rule
def reset(state: State) -> None:
    state.holder[:] = NOBODY
    deal(state, NOBODY, luck(state, Luck.DEAL))
    begin_round(state)


@rule
def deal(state: State, but: int, key: int) -> None:
    """Fill every hand but one from the envelopes with no holder. It is also `resample`."""
    pile, size = scratch_ints(ENVELOPES), 0
    for envelope in range(ENVELOPES):
        if state.holder[envelope] == NOBODY:
            pile[size] = envelope
            size += 1
    shuffle(pile, 0, size, key)
    for seat in range(state.players):
        if seat != but:
            for _ in range(state.rounds - state.round):
                size -= 1
                state.holder[pile[size]] = seat
            if state.bidding and seat < state.seat:
                state.bids[seat] = pile[size]


@rule
def begin_round(state: State) -> None:
    state.bidding = 0
    state.bids[:] = NOBODY
    state.over = state.round == state.rounds
    if not state.over:
        state.seat = state.round % state.players
        state.favour = state.favours[die(luck(state, Luck.FAVOUR, state.round), 0) - 1]
        emit(state, Event.FAVOUR, NOBODY, state.favour)


@rule
def legal(state: State, mask: Array) -> None:
    if state.bidding:
        for envelope in range(ENVELOPES):
            mask[SEAL + envelope] = state.holder[envelope] == state.seat
    else:
        mask[KEEP] = mask[DOUBLE] = 1


@rule
def mask_is_open(state: State) -> bool:
    """Everybody knows how many envelopes a seat has left."""
    return True


@rule
def apply(state: State, action: int) -> None:
    seat = state.seat
    if action == DOUBLE:
        state.favour *= 2
        emit(state, Event.DOUBLE, seat)
    if action < SEAL:
        state.bidding, state.seat = 1, 0
        return
    state.bids[seat] = action - SEAL
    whisper(state, 1 << seat, Event.SEAL, seat, action - SEAL)
    state.seat = seat_after(state, seat)
    if state.seat == 0:
        open_envelopes(state)


@rule
def open_envelopes(state: State) -> None:
    winner = 0
    for seat in range(state.players):
        emit(state, Event.OPEN, seat, state.bids[seat])
        state.holder[state.bids[seat]] = SPENT
        if state.bids[seat] > state.bids[winner]:
            winner = seat
    state.scores[winner] += state.favour
    emit(state, Event.TAKE, winner)
    state.round += 1
    begin_round(state)


@rule
def score(state: State, seat: int) -> int:
    return state.scores[seat]


@rule
def won(state: State, seat: int) -> bool:
    best = 0
    for other in range(state.players):
        best = max(best, state.scores[other])
    return state.scores[seat] == best


@rule
def check(state: State) -> None:
    for seat in range(state.players):
        held = 0
        for envelope in range(ENVELOPES):
            held += int(state.holder[envelope] == seat)
        assert held == state.rounds - state.round, "a hand has the wrong size"
        bid = state.bids[seat]
        assert bid == NOBODY or state.holder[bid] == seat, "a bid is not its seat's envelope"


@rule
def observe(state: State, seat: int, out: Observation) -> None:
    out.table.favour = squash(state.favour, 4)
    out.table.bidding = state.bidding
    for steps in range(state.players):
        other = seat_after(state, seat, steps)
        out.seats[steps].to_act = other == state.seat
        out.seats[steps].score = squash(state.scores[other], 8)
    for envelope in range(ENVELOPES):
        sight = out.envelopes[envelope]
        sight.size = (envelope + 1) / ENVELOPES
        sight.mine = state.holder[envelope] == seat
        sight.sealed = state.bids[seat] == envelope
        sight.spent = state.holder[envelope] == SPENT


@rule
def reveal(state: State, out: Secrets) -> None:
    for envelope in range(ENVELOPES):
        out.undealt[envelope] = state.holder[envelope] == NOBODY
    for seat in range(state.players):
        out.bids[seat] = (state.bids[seat] + 1) / ENVELOPES


@rule
def redact(state: State, seat: int) -> None:
    for envelope in range(ENVELOPES):
        if state.holder[envelope] != seat and state.holder[envelope] != SPENT:
            state.holder[envelope] = NOBODY
    for other in range(state.players):
        if other != seat:
            state.bids[other] = NOBODY


def to_dict(state: State, seat: int, components: BribesComponents) -> dict[str, Any]:
    return {
        "favour": state.favour,
        "scores": list(state.scores[: state.players]),
        "hand": [envelope + 1 for envelope, holder in enumerate(state.holder) if holder == seat],
        "bid": None if state.bids[seat] == NOBODY else state.bids[seat] + 1,
    }


def text(state: State, seat: int, components: BribesComponents) -> str:
    facts = ", ".join(f"{key} {value}" for key, value in to_dict(state, seat, components).items())
    return f"Bribes, as {player_name(seat)} sees it: {facts}"


def action_name(state: State, action: int, components: BribesComponents) -> str:
    return f"seal {action - SEAL + 1}" if action >= SEAL else ACTIONS.kind_of(action).name


GAME = Game(
    name="bribes",
    version=0,
    summary="Outbid your rivals for the judge's favour",
    players=range(2, SEATS + 1),
    state=State,
    observation=Observation,
    secrets=Secrets,
    actions=ACTIONS,
    events=EVENTS,
    options=BribesOptions,
    components=BribesComponents,
    default_components=Path(__file__).with_suffix(".toml"),
    score_scale=10,
    configure=configure,
    to_dict=to_dict,
    text=text,
    action_name=action_name,
    reset=reset,
    legal=legal,
    apply=apply,
    mask_is_open=mask_is_open,
    observe=observe,
    reveal=reveal,
    redact=redact,
    resample=deal,
    score=score,
    won=won,
    check=check,
    unobserved={"The envelopes in hand tell how many rounds are left": ("rounds", "round")},
)
