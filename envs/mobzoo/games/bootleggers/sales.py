"""Phase 5: demand, the three docks, prices and margins."""

from mobzoo.core.chance import die, luck
from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.negotiation.ledger import (
    judge,
    judge_unbroken,
    promised,
    raise_stake,
    slot_of,
    stake_in,
)
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import CUT_PRICE
from mobzoo.games.bootleggers.events import Event, Loss
from mobzoo.games.bootleggers.evidence import forgive_closing
from mobzoo.games.bootleggers.influence import buys_everything
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.mobs import ask
from mobzoo.games.bootleggers.shipping import lose_load
from mobzoo.games.bootleggers.state import (
    NO_TRUCK,
    NOWHERE,
    O_MALLEYS,
    TRUCKS,
    Ask,
    Dock,
    Luck,
    Speakeasy,
    State,
    Truck,
)

UNLIMITED = 10_000


@rule
def price_for(state: State, bar: Speakeasy, seat: int) -> int:
    if bar.copper:
        return state.speakeasies[O_MALLEYS].price
    return CUT_PRICE if bar.heat != NOBODY and bar.heat != seat else bar.price


@rule
def margin_at(bar: Speakeasy) -> int:
    return 0 if bar.copper else bar.margin + bar.word_of_mouth


@rule
def demand_dice(bar: Speakeasy) -> int:
    return bar.dice + bar.thirsty


@rule
def twice_mean_demand(bar: Speakeasy) -> int:
    return demand_dice(bar) * (7 + 2 * bar.improvements)


@rule
def first_in_line(state: State, place: int) -> int:
    first, earliest = NO_TRUCK, UNLIMITED
    for index in range(state.truck_count):
        truck = state.trucks[index]
        turn = truck.dock * 2 * TRUCKS + truck.ticket
        if truck.at == place and truck.crates and turn < earliest:
            first, earliest = index, turn
    return first


@rule
def open_the_doors(state: State, place: int) -> None:
    bar = state.speakeasies[place]
    state.selling = place
    state.demand = state.sold = state.admitted = 0
    if state.has_interludes:
        state.heard = 0
    if not bar.open or first_in_line(state, place) == NO_TRUCK:
        return
    if buys_everything(state, place):
        state.demand = UNLIMITED
        return
    key = luck(state, Luck.DEMAND, state.round, place)
    for each in range(demand_dice(bar)):
        state.demand += die(key, each) + bar.improvements
    emit(state, Event.DEMAND, NOBODY, place, state.demand)


@rule
def sell(state: State, truck: Truck) -> None:
    crates = min(truck.crates, state.demand)
    paid = crates * price_for(state, state.speakeasies[truck.at], truck.payee)
    state.mobs[truck.payee].money += paid
    state.demand -= crates
    state.sold += crates
    truck.crates -= crates
    emit(state, Event.SALE, truck.payee, truck.at, crates, paid)


@rule
def close_the_doors(state: State) -> None:
    place = state.selling
    bar = state.speakeasies[place]
    if bar.controlled and state.sold:
        state.mobs[bar.boss].money += state.sold * margin_at(bar)
        emit(state, Event.MARGIN, bar.boss, place, state.sold * margin_at(bar))
    for seat in range(state.players):
        if state.judges_harm:
            judge_docks(state, seat, place)
            if bar.open and state.open_at_dispatch >> place & 1:
                forgive_closing(state, seat, place)
        elif state.admitted >> seat & 1:
            judge(state, bar.boss, seat, Deal.PUBLIC_DOCK, place, Verdict.KEPT)


@rule
def judge_docks(state: State, giver: int, place: int) -> None:
    """A card may have changed the boss since a truck was let in, so each seat has its own stake."""
    for to in range(state.players):
        if promised(state, giver, to, Deal.PUBLIC_DOCK, place):
            judge_unbroken(state, giver, to, Deal.PUBLIC_DOCK, place)
            state.talk.words[giver].stakes[to, slot_of(Deal.PUBLIC_DOCK)] = 0


@rule
def resume(state: State) -> None:
    """A card may have closed the speakeasy that is buying, or put the Copper in it."""
    state.truck = NO_TRUCK
    if not state.speakeasies[state.selling].open:
        state.demand = 0
    elif buys_everything(state, state.selling):
        state.demand = UNLIMITED


@rule
def ask_at_public_dock(state: State) -> bool:
    """Sell, speakeasy by speakeasy, until somebody must rule on a truck.

    With interludes it also halts once a demand is rolled, with no truck in question.
    """
    if state.has_interludes:
        resume(state)
    while True:
        place = state.selling
        index = first_in_line(state, place)
        if index == NO_TRUCK:
            close_the_doors(state)
            if place + 1 == state.speakeasy_count:
                state.selling = NOWHERE
                state.demand = state.sold = state.admitted = 0
                if state.has_interludes:
                    state.heard = 0
                return False
            open_the_doors(state, place + 1)
            if state.has_interludes and 0 < state.demand < UNLIMITED:
                return True
            continue
        truck, boss = state.trucks[index], state.speakeasies[place].boss
        needs_leave = truck.dock == Dock.PUBLIC and not buys_everything(state, place)
        if state.demand == 0:
            lose_load(
                state, truck, Loss.NO_DEMAND if state.speakeasies[place].open else Loss.CLOSED
            )
        elif needs_leave and boss == NOBODY:
            lose_load(state, truck, Loss.NO_BOSS)
        elif needs_leave:
            state.truck = index
            return ask(state, boss, Ask.PUBLIC_DOCK)
        else:
            sell(state, truck)


@rule
def rule_on_truck(state: State, admit: bool) -> None:
    truck = state.trucks[state.truck]
    state.truck = NO_TRUCK
    boss, bar = state.seat, state.speakeasies[truck.at]
    crates = min(truck.crates, state.demand)
    takings = max(crates * price_for(state, bar, truck.payee), 1)
    if admit:
        state.admitted |= 1 << truck.payee
        if state.judges_harm and promised(state, boss, truck.payee, Deal.PUBLIC_DOCK, truck.at):
            lead = max(takings - crates * margin_at(bar) * bar.controlled, 1)
            so_far = stake_in(state, boss, truck.payee, Deal.PUBLIC_DOCK)
            raise_stake(state, boss, truck.payee, Deal.PUBLIC_DOCK, so_far + lead)
        sell(state, truck)
    else:
        emit(state, Event.TURN_AWAY, state.seat, truck.payee)
        lose_load(state, truck, Loss.TURNED_AWAY)
        judge(state, boss, truck.payee, Deal.PUBLIC_DOCK, truck.at, Verdict.BROKEN, takings)
        if state.judges_harm:
            state.talk.words[boss].stakes[truck.payee, slot_of(Deal.PUBLIC_DOCK)] = 0
