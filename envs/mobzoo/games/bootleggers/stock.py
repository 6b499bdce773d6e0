"""Totals that moves, observations and heuristics all ask for, counted once after each change."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import clear
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import THREATS
from mobzoo.games.bootleggers.state import NOWHERE, SEATS, SPEAKEASIES, STILLS, State, Truck


@rule
def is_tradable(truck: Truck) -> bool:
    """With its owner, at home and empty. Neither a rented truck nor a Favor can be traded on."""
    own = (truck.owner == truck.operator) & (truck.favor == 0)
    return own & (truck.crates == 0) & (truck.at == NOWHERE)


@rule
def take_stock(state: State) -> None:
    for seat in range(state.players):
        mob, threats = state.mobs[seat], 0
        mob.room = mob.waiting = mob.fleet = mob.remote_dice = 0
        clear(mob.operates)
        clear(mob.tradable)
        for group in range(len(THREATS)):
            threats |= (mob.thugs & THREATS[group] != 0) << group
        mob.threats = threats
    for place in range(SPEAKEASIES):
        clear(state.speakeasies[place].queued)
        clear(state.speakeasies[place].due)
    for index in range(state.truck_count):
        truck = state.trucks[index]
        mob, capacity = state.mobs[truck.operator], state.capacities[truck.size]
        state.mobs[truck.owner].fleet += capacity * (truck.favor == 0)
        mob.operates[truck.size] += 1
        mob.tradable[truck.size] += is_tradable(truck)
        if truck.at == NOWHERE:
            mob.room += capacity * (truck.crates == 0)
            mob.waiting += truck.crates
        else:
            state.speakeasies[truck.at].queued[truck.dock] += truck.crates
            state.speakeasies[truck.at].due[truck.payee] += truck.crates
    for index in range(SEATS, STILLS):
        still = state.stills[index]
        if still.owner != NOBODY and not still.shut:
            state.mobs[still.owner].remote_dice += still.dice
