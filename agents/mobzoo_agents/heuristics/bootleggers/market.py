"""What this round's crates will fetch, and where."""

import math
from pathlib import Path

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.ledger import promised, trust
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.influence import buys_everything, dock_for
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.sales import demand_dice, margin_at, price_for
from mobzoo.games.bootleggers.state import NOWHERE, Dock, Phase, State, Truck
from mobzoo_agents.heuristics.bootleggers.business import rivalry
from mobzoo_agents.heuristics.bootleggers.credit import repute

ADMITTED = 0.35  # the chance that a seat with control lets a stranger sell unasked
BRIBED = 0.6  # what is left of such a sale, on average, if leave can be bought at the dock
RIVALS_COME = 0.6  # the share of a rival's unsent crates expected where it has a better dock

# Stored, as BLAS rounds the sums otherwise on each processor, and the last bit breaks ties.
MEAN_SALES = np.loadtxt(Path(__file__).with_name("mean_sales.csv"), delimiter=",")
"""[dice, crates]: the mean of the lesser of a roll and that many crates."""


@rule
def sales_of(state: State, place: int, crates: float) -> float:
    """How many of the first `crates` in its lines a speakeasy will buy."""
    if buys_everything(state, place):
        return crates
    if state.has_interludes and place == state.selling:
        return min(crates, float(state.demand))
    bar = state.speakeasies[place]
    sure = demand_dice(bar) * bar.improvements
    rest = min(max(int(crates + 0.5) - sure, 0), MEAN_SALES.shape[1] - 1)
    return min(crates, sure) + MEAN_SALES[demand_dice(bar), rest]


@rule
def crates_ahead(state: State, seat: int, place: int, dock: int, ticket: int) -> float:
    """Those in line before a truck at `dock`, and those that may yet push in."""
    bar = state.speakeasies[place]
    ahead = 0.0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.at == place:
            ahead += truck.crates * (
                truck.dock < dock or (truck.dock == dock and truck.ticket < ticket)
            )
        elif (
            truck.at == NOWHERE and truck.operator != seat and dock_for(bar, truck.operator) < dock
        ):
            ahead += RIVALS_COME * truck.crates
    if state.phase < Phase.LOADING:
        for other in range(state.players):
            if other != seat and dock_for(bar, other) <= dock:
                ahead += RIVALS_COME * 0.7 * state.mobs[other].crates
    return ahead


@rule
def welcome(state: State, boss: int, seller: int, place: int) -> float:
    """What it is worth to a boss to let a rival sell one crate from the public dock."""
    bar = state.speakeasies[place]
    a_crate = float(margin_at(bar) * bar.controlled)
    return a_crate - 1.3 * rivalry(state, boss, seller) * price_for(state, bar, seller)


@rule
def can_bribe(state: State, seat: int, boss: int) -> bool:
    barred = state.talk.muted & (1 << seat | 1 << boss)
    return barred == 0 and state.sit_downs >> Phase.TALK_AFTER_DISPATCH & 1 != 0


@rule
def chance_to_sell(state: State, seat: int, place: int, dock: int) -> float:
    bar = state.speakeasies[place]
    if not bar.open:
        return 0.0
    if dock != Dock.PUBLIC or buys_everything(state, place) or bar.boss == seat:
        return 1.0
    if bar.boss == NOBODY:
        return 0.0
    if promised(state, bar.boss, seat, Deal.PUBLIC_DOCK, place):
        record = repute(state, seat, bar.boss) if state.wide_talk else trust(state, seat, bar.boss)
        return math.sqrt(record)
    if state.has_interludes and state.phase == Phase.SALES:
        return 1.0 if welcome(state, bar.boss, seat, place) > 0 else 0.0
    if state.has_interludes and can_bribe(state, seat, bar.boss):
        return BRIBED
    return ADMITTED * bar.controlled


@rule
def a_crate_at(state: State, seat: int, place: int) -> float:
    """What a sold crate is worth to its seller, who may get the margin or feed a rival's."""
    bar = state.speakeasies[place]
    price = float(price_for(state, bar, seat))
    if not bar.controlled:
        return price
    return price + margin_at(bar) * (
        0.6 if bar.boss == seat else -0.6 * rivalry(state, seat, bar.boss)
    )


@rule
def takings(state: State, seat: int, place: int, crates: int, dock: int, ticket: int) -> float:
    """From `crates` in line there, if they are let in."""
    ahead = crates_ahead(state, seat, place, dock, ticket)
    sold = sales_of(state, place, ahead + crates) - sales_of(state, place, ahead)
    return max(sold, 0.0) * a_crate_at(state, seat, place)


@rule
def trip_worth(state: State, seat: int, place: int, crates: int) -> float:
    dock = dock_for(state.speakeasies[place], seat)
    chance = chance_to_sell(state, seat, place, dock)
    return chance * takings(state, seat, place, crates, dock, state.tickets + 1) if chance else 0.0


@rule
def best_trip(state: State, seat: int, crates: int) -> float:
    best = 0.0
    for place in range(state.speakeasy_count):
        best = max(best, trip_worth(state, seat, place, crates))
    return best


@rule
def cargo_worth(state: State, truck: Truck) -> float:
    """To whoever is to be paid for it."""
    if truck.at == NOWHERE:
        return best_trip(state, truck.payee, truck.crates)
    chance = chance_to_sell(state, truck.payee, truck.at, truck.dock)
    return chance * takings(state, truck.payee, truck.at, truck.crates, truck.dock, truck.ticket)


@rule
def haul_worth(state: State, seat: int, crates: int, room: int) -> float:
    """Before loading. What the best speakeasy won't take still fetches about $1G elsewhere."""
    crates = min(crates, room)
    return 0.6 * best_trip(state, seat, crates) + 0.6 * crates if crates > 0 else 0.0
