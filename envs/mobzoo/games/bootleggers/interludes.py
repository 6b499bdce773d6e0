"""The halts that v1 makes within a phase: for cards after the first sit-down and during the
sales, and for a bribe at a public dock. Each is skipped unless the open table gives it a point."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY
from mobzoo.core.memory import scratch_ints
from mobzoo.core.negotiation.ledger import promised
from mobzoo.core.negotiation.sit_down import begin, in_session
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.state import NOBODY, seat_after
from mobzoo.games.bootleggers.cards import THREATS, Card, card_set
from mobzoo.games.bootleggers.influence import buys_everything
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.mobs import ask
from mobzoo.games.bootleggers.sales import ask_at_public_dock
from mobzoo.games.bootleggers.state import (
    NO_TRUCK,
    NOWHERE,
    SEATS,
    Ask,
    Dock,
    Interlude,
    Phase,
    State,
)
from mobzoo.games.bootleggers.targets import playable
from mobzoo.games.bootleggers.windows import ask_in_window

# The cards that can change who is paid what at a speakeasy that has rolled its demand.
_FOR_THE_SALES = THREATS[0] | card_set(
    Card.BIG_CITY_BOYS,
    Card.BIG_PAYOFF,
    Card.BUST_A_SPEAKEASY,
    Card.COPPER_IN_THE_HOUSE,
    Card.MOVE_OVER_PIGEON,
    Card.PACKING_HEAT,
    Card.SAFE_HOUSE,
    Card.WORD_OF_MOUTH,
)


@rule
def has_business_after_dispatch(state: State) -> bool:
    """With the trucks out, only a thug card or a public dock is left to bargain over."""
    for seat in range(state.players):
        if state.mobs[seat].thugs or state.hidden_holder == seat:
            return True
    for index in range(state.truck_count):
        truck = state.trucks[index]
        waits = truck.at != NOWHERE and truck.dock == Dock.PUBLIC and truck.crates > 0
        if waits and not buys_everything(state, truck.at):
            return True
    return False


@rule
def open_window(state: State, seats: int) -> None:
    """For a set of seats. The first card played opens it to all."""
    state.interlude, state.turn = Interlude.CARDS, NOBODY
    state.done = ~seats & (1 << state.players) - 1


@rule
def ask_in_interlude(state: State) -> bool:
    """A sit-down is followed by cards, to carry out any threat; a bribe, only if one was tried."""
    if in_session(state):
        state.cards_follow |= state.interlude != Interlude.BRIBE or state.talk.stage > Stage.FLOOR
        return ask(state, state.seat, Ask.TALK)
    if state.cards_follow:
        state.cards_follow = 0
        open_window(state, parties(state) if state.interlude == Interlude.BRIBE else EVERYBODY)
    if state.interlude == Interlude.CARDS and ask_in_window(state):
        return True
    state.interlude, state.turn, state.done = Interlude.NONE, NOBODY, 0
    return False


@rule
def parties(state: State) -> int:
    return 1 << state.trucks[state.truck].payee | 1 << state.speakeasies[state.selling].boss


@rule
def armed_for_the_sales(state: State) -> int:
    seats = 0 if state.hidden_holder == NOBODY else 1 << state.hidden_holder
    for seat in range(state.players):
        seats |= (playable(state, seat, state.mobs[seat].thugs & _FOR_THE_SALES) != 0) << seat
    return seats


@rule
def begin_bribe(state: State) -> bool:
    """Once for each seller at a speakeasy, unless all know that it has a place. It speaks first."""
    seller, boss = state.trucks[state.truck].payee, state.seat
    has_place = promised(state, boss, seller, Deal.PUBLIC_DOCK, state.selling)
    settled = state.heard >> seller & 1 or (has_place and not state.talk.private)
    if settled or state.sit_downs >> Phase.TALK_AFTER_DISPATCH & 1 == 0:
        return False
    order = scratch_ints(SEATS)
    for place in range(state.players):
        order[place] = seat_after(state, seller, place)
    begin(state, order, parties(state))
    if in_session(state):
        state.heard |= 1 << seller
        state.interlude = Interlude.BRIBE
    return in_session(state)


@rule
def ask_in_sales(state: State) -> bool:
    while not ask_in_interlude(state):
        if not ask_at_public_dock(state):
            return False
        if state.truck == NO_TRUCK:
            open_window(state, armed_for_the_sales(state))
        elif not begin_bribe(state):
            break
    return True
