"""Influence: who runs a speakeasy, and phase 2, in which markers are placed."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.negotiation.ledger import all_promised, choices_in, judge_for_all
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import CITY_PRICE
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.evidence import note_marker_added, note_turn_to_place
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.mobs import ask, end_turn, next_to_act
from mobzoo.games.bootleggers.state import O_MALLEYS, Ask, Dock, Speakeasy, State


@rule
def reckon(state: State, place: int) -> None:
    """Work out again whether a speakeasy is open and who runs it."""
    bar = state.speakeasies[place]
    total, most, level, leader = 0, 0, 0, NOBODY
    for rank in range(state.players):
        seat = state.order[rank]
        count = bar.markers[seat]
        total += count
        if count > most:
            most, level, leader = count, 1, seat
        elif count == most:
            level += 1
    bar.total = total
    # Under Copper in the House it is O'Malley's for the round, and needs no markers.
    bar.open = not bar.busted and (total >= bar.shaded or bar.copper != 0)
    state.open_now = state.open_now & ~(1 << place) | bar.open << place
    state.free_circles = state.free_circles & ~(1 << place) | (total < bar.circles) << place
    # Of two who are alone and level, muscle decides, so nobody has control during the bids.
    if bar.copper or (level > 1 and state.mobs[leader].muscle == 0):
        bar.boss, bar.controlled = NOBODY, 0
    elif bar.payoff != NOBODY:
        bar.boss, bar.controlled = bar.payoff, 1
    elif most > 0 and 2 * most >= total:
        bar.boss, bar.controlled = leader, 1
    else:
        bar.boss, bar.controlled = leader if level == 1 else NOBODY, 0


@rule
def reckon_all(state: State) -> None:
    for place in range(state.speakeasy_count):
        reckon(state, place)


@rule
def buys_everything(state: State, place: int) -> bool:
    return place == O_MALLEYS or state.speakeasies[place].copper != 0


@rule
def dock_for(bar: Speakeasy, seat: int) -> int:
    dock = Dock.MINORITY if (bar.markers[seat] != 0) & (bar.copper == 0) else Dock.PUBLIC
    return Dock.MAJORITY if bar.boss == seat else dock


@rule
def with_free_space(state: State) -> int:
    places = 0
    for place in range(state.speakeasy_count):
        bar = state.speakeasies[place]
        places |= (bar.improvements < bar.spaces) << place
    return places


@rule
def add_marker(state: State, place: int, seat: int) -> None:
    state.speakeasies[place].markers[seat] += 1
    reckon(state, place)
    emit(state, Event.PLACE, seat, place)
    if state.judges_harm:
        note_marker_added(state, seat, place)
    else:
        judge_for_all(state, seat, Deal.INFLUENCE, place, Verdict.KEPT)
    judge_for_all(state, seat, Deal.NO_INFLUENCE, place, Verdict.BROKEN, CITY_PRICE)


@rule
def place_from_back_room(state: State, place: int, seat: int) -> None:
    state.mobs[seat].markers -= 1
    add_marker(state, place, seat)


@rule
def remove_marker(state: State, place: int, seat: int) -> None:
    state.speakeasies[place].markers[seat] -= 1
    reckon(state, place)


@rule
def note_chance_to_place(state: State, seat: int) -> None:
    """Evidence for the seat's pending promises about influence."""
    if state.judges_harm:
        note_turn_to_place(state, seat)
        return
    mob, pending = state.mobs[seat], all_promised(state, seat)
    places = choices_in(pending, Deal.INFLUENCE) | choices_in(pending, Deal.NO_INFLUENCE)
    mob.had_room |= places & state.free_circles
    mob.had_marker |= places & state.free_circles if mob.markers else 0


@rule
def ask_for_placement(state: State) -> bool:
    while not state.free_influence:
        if state.turn == NOBODY:
            state.turn = next_to_act(state, state.done)
            if state.turn == NOBODY:
                break
            note_chance_to_place(state, state.turn)
        if state.mobs[state.turn].markers and state.free_circles:
            return ask(state, state.turn, Ask.PLACE)
        end_turn(state)
    return False
