"""Phase 4: trucks, their loads and their queues. Sets of trucks are bits."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import clear, copy, lowest_bit
from mobzoo.core.negotiation.ledger import judge_for_all
from mobzoo.core.negotiation.state import Verdict
from mobzoo.games.bootleggers.events import Event, Loss
from mobzoo.games.bootleggers.evidence import note_withholding
from mobzoo.games.bootleggers.influence import dock_for
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.mobs import ask
from mobzoo.games.bootleggers.state import NO_TRUCK, NOWHERE, Ask, State, Truck


@rule
def capacity(state: State, truck: Truck) -> int:
    return state.capacities[truck.size]


@rule
def hand_to(truck: Truck, seat: int) -> None:
    """Put an empty truck in a seat's yard."""
    truck.operator = truck.payee = seat
    truck.crates = truck.dock = truck.ticket = 0
    truck.at = NOWHERE


@rule
def add_truck(state: State, seat: int, size: int, favor: bool = False) -> None:
    truck = state.trucks[state.truck_count]
    state.truck_count += 1
    truck.size, truck.owner, truck.favor = size, seat, favor
    hand_to(truck, seat)


@rule
def return_trucks(state: State) -> None:
    """At the round's end rented trucks go home, and Favors back to the supply."""
    kept = 0
    for index in range(state.truck_count):
        if not state.trucks[index].favor:
            copy(state.trucks[kept], state.trucks[index])
            hand_to(state.trucks[kept], state.trucks[kept].owner)
            kept += 1
    if state.observes_all:
        for index in range(kept, state.truck_count):
            clear(state.trucks[index])
    state.truck_count = kept


@rule
def in_yard(state: State, seat: int, loaded: bool) -> int:
    """The loaded, or the empty, trucks that a seat operates and that stand in no line."""
    trucks = 0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        here = (truck.operator == seat) & (truck.at == NOWHERE)
        trucks |= (here & ((truck.crates > 0) == loaded)) << index
    return trucks


@rule
def nth_truck(state: State, trucks: int, skip: int) -> int:
    """Of a set of trucks, fullest and then largest first, the one after `skip` others."""
    best = NO_TRUCK
    for _ in range(skip + 1):
        best, most, rest = NO_TRUCK, -1, trucks
        while rest:
            index = lowest_bit(rest)
            rest &= rest - 1
            bulk = 4 * state.trucks[index].crates + state.trucks[index].size
            if bulk > most:
                best, most = index, bulk
        if best == NO_TRUCK:
            break
        trucks &= ~(1 << best)
    return best


@rule
def begin_loading(state: State) -> None:
    state.unasked_trucks = (1 << state.truck_count) - 1
    state.open_at_loading = state.open_now
    for seat in range(state.players):
        state.mobs[seat].robbed &= state.mobs[seat].crates == 0


@rule
def end_loading(state: State) -> None:
    state.unasked_trucks = 0
    state.open_at_dispatch = state.open_now
    for seat in range(state.players):
        if state.mobs[seat].crates:
            note_withholding(state, seat)


@rule
def ask_for_load(state: State) -> bool:
    for rank in range(state.players):
        seat = state.order[rank]
        trucks = (
            in_yard(state, seat, False) & state.unasked_trucks if state.mobs[seat].crates else 0
        )
        if trucks:
            state.truck = nth_truck(state, trucks, 0)
            return ask(state, seat, Ask.LOAD)
        state.done |= 1 << seat
    return False


@rule
def full_load(state: State) -> int:
    truck = state.trucks[state.truck]
    return min(capacity(state, truck), state.mobs[truck.operator].crates)


@rule
def load(state: State, crates: int) -> None:
    truck = state.trucks[state.truck]
    truck.crates = crates
    state.mobs[truck.operator].crates -= crates
    emit(state, Event.LOAD, truck.operator, truck.size, crates)
    state.unasked_trucks &= ~(1 << state.truck)
    state.truck = NO_TRUCK


@rule
def lose_load(state: State, truck: Truck, why: int) -> None:
    emit(state, Event.SPOIL, truck.payee, truck.crates, why)
    truck.crates = 0


@rule
def ask_where_to(state: State, index: int) -> bool:
    """Every loaded truck goes out. With no speakeasy open, its load is lost."""
    if state.open_now == 0:
        lose_load(state, state.trucks[index], Loss.NOWHERE_OPEN)
        return False
    state.truck = index
    return ask(state, state.trucks[index].operator, Ask.DESTINATION)


@rule
def ask_for_destination(state: State) -> bool:
    for rank in range(state.players):
        seat = state.order[rank]
        while in_yard(state, seat, True):
            if ask_where_to(state, nth_truck(state, in_yard(state, seat, True), 0)):
                return True
        state.done |= 1 << seat
    return False


@rule
def send(state: State, place: int) -> None:
    truck = state.trucks[state.truck]
    seat = truck.operator
    state.tickets += 1
    truck.at, truck.ticket = place, state.tickets
    truck.dock = dock_for(state.speakeasies[place], seat)
    state.truck, state.reordered = NO_TRUCK, 0
    emit(state, Event.SEND, seat, place, truck.dock, truck.crates)
    if state.judges_harm:
        state.evidence[seat].sent[place] += truck.crates
    else:
        state.mobs[seat].shipped = 1
        judge_for_all(state, seat, Deal.SHIP, place, Verdict.KEPT)
    takings = truck.crates * max(state.speakeasies[place].price, 1)
    verdict = Verdict.VOID if left_no_choice(state, seat, place) else Verdict.BROKEN
    judge_for_all(state, seat, Deal.NO_SHIPPING, place, verdict, takings)


@rule
def left_no_choice(state: State, seat: int, place: int) -> bool:
    """Since the trucks were loaded, rivals have closed every speakeasy but this one."""
    for other in range(state.speakeasy_count):
        if state.speakeasies[other].closers >> seat & 1:
            return False
    return state.open_now == 1 << place != state.open_at_loading


@rule
def requeue(state: State, place: int) -> None:
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.at == place:
            truck.dock = dock_for(state.speakeasies[place], truck.operator)


@rule
def lose_unloaded_crates(state: State) -> None:
    for seat in range(state.players):
        mob = state.mobs[seat]
        if mob.crates and not mob.warehouse:
            emit(state, Event.SPOIL, seat, mob.crates, Loss.LEFT_BEHIND)
            mob.crates = 0
