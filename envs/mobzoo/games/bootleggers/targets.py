"""When each thug card may be played, and at what. Sets of targets are bits."""

import numpy as np

from mobzoo.core.compiler import Code, rule
from mobzoo.core.memory import lowest_bit
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import (
    BIG_PAYOFF_COST,
    CITY_MOST,
    CITY_PRICE,
    STATE_MOST,
    STATE_PRICE,
    THUGS,
    Card,
)
from mobzoo.games.bootleggers.influence import with_free_space
from mobzoo.games.bootleggers.shipping import capacity, in_yard
from mobzoo.games.bootleggers.state import (
    MOST_TARGETS,
    NOWHERE,
    O_MALLEYS,
    SEATS,
    STILLS,
    Phase,
    State,
)


class Aim(Code):
    NOTHING = 0
    SPEAKEASY = 1
    MARKER = 2  # speakeasy * SEATS + whose
    SEAT = 3
    STILL = 4
    TRUCK = 5
    AMOUNT = 6  # less 1


# A still or a truck is named in two steps: whose, then which.
_AIMS = {
    Card.A_LITTLE_VIGORISH: (Aim.SEAT, Aim.STILL),
    Card.BIG_CITY_BOYS: (Aim.SEAT,),
    Card.BIG_PAYOFF: (Aim.SPEAKEASY,),
    Card.BUST_A_SHIPMENT: (Aim.SEAT, Aim.TRUCK),
    Card.BUST_A_SPEAKEASY: (Aim.SPEAKEASY,),
    Card.CITY_POLITICS: (Aim.AMOUNT,),
    Card.COPPER_IN_THE_HOUSE: (Aim.SPEAKEASY,),
    Card.DOUBLE_CROSS: (Aim.MARKER,),
    Card.HEY_FREE_TRUCK: (Aim.SEAT, Aim.TRUCK),
    Card.HIJACK: (Aim.SEAT, Aim.TRUCK, Aim.TRUCK),
    Card.HIT: (Aim.MARKER,),
    Card.INVESTIGATION: (Aim.SEAT,),
    Card.MOB_WAR: (Aim.MARKER, Aim.MARKER),
    Card.MOLL: (Aim.SEAT,),
    Card.MOVE_OVER_PIGEON: (Aim.SEAT, Aim.TRUCK),
    Card.MUSCLING_IN: (Aim.SEAT, Aim.STILL),
    Card.OPPORTUNITY_KNOCKS: (Aim.SPEAKEASY, Aim.SPEAKEASY),
    Card.PACKING_HEAT: (Aim.SPEAKEASY,),
    Card.SAFE_HOUSE: (Aim.MARKER, Aim.MARKER, Aim.MARKER),
    Card.STATE_POLITICS: (Aim.AMOUNT,),
    Card.THIRSTY: (Aim.SPEAKEASY,),
    Card.TURF_WAR: (Aim.SEAT, Aim.STILL),
    Card.WORD_OF_MOUTH: (Aim.SPEAKEASY,),
    Card.YOU_DIRTY_RAT: (Aim.MARKER,),
}
AIMS = np.array(
    [
        (_AIMS.get(Card(card), ()) + (Aim.NOTHING,) * MOST_TARGETS * 2)[: MOST_TARGETS + 1]
        for card in range(THUGS)
    ],
    np.int8,
)

# The first and last point of the round for the cards that don't suit every window.
_TIMING = {
    Card.WINDFALL: (Phase.WINDOW_AFTER_BIDS, Phase.PICKS),
    Card.A_LITTLE_VIGORISH: (Phase.WINDOW_AFTER_BIDS, Phase.WINDOW_BEFORE_PRODUCTION),
    Card.WAREHOUSE: (Phase.WINDOW_BEFORE_LOADING, Phase.WINDOW_AFTER_DISPATCH),
    Card.BUST_A_SHIPMENT: (Phase.WINDOW_AFTER_LOADING, Phase.WINDOW_AFTER_DISPATCH),
    Card.HEY_FREE_TRUCK: (Phase.WINDOW_AFTER_LOADING, Phase.WINDOW_AFTER_DISPATCH),
    Card.HIJACK: (Phase.WINDOW_AFTER_LOADING, Phase.WINDOW_AFTER_DISPATCH),
    Card.MOVE_OVER_PIGEON: (Phase.WINDOW_AFTER_DISPATCH, Phase.WINDOW_AFTER_DISPATCH),
}
IN_SEASON = tuple(
    sum(
        1 << card
        for card in range(THUGS)
        for first, last in [_TIMING.get(Card(card), (phase, phase))]
        if first <= phase <= last
    )
    for phase in Phase
)


@rule
def speakeasy_targets(state: State, seat: int, card: int, named: int) -> int:
    trading = state.open_now
    if state.has_interludes and state.phase == Phase.SALES:
        # Those before it have had their night, and this one has rolled its dice.
        trading &= -1 << state.selling + (card == Card.THIRSTY)
    if card == Card.BUST_A_SPEAKEASY:
        return trading
    if card == Card.OPPORTUNITY_KNOCKS:
        wanting = state.open_now & with_free_space(state)
        if named:
            return wanting & ~(1 << state.play.targets[0])
        places = 0
        for place in range(state.speakeasy_count):
            if state.speakeasies[place].improvements and wanting & ~(1 << place):
                places |= 1 << place
        return places
    if card == Card.BIG_PAYOFF and state.mobs[seat].money < BIG_PAYOFF_COST:
        return 0
    return trading & ~(1 << O_MALLEYS)


@rule
def marker_targets(state: State, seat: int, card: int, named: int) -> int:
    """For Double Cross, one's own marker is one to be added."""
    markers, has_supply = 0, state.mobs[seat].supply > 0
    for place in range(1, state.speakeasy_count):
        if card == Card.MOB_WAR and named and place != state.play.targets[0] // SEATS:
            continue
        for owner in range(state.players):
            marker = place * SEATS + owner
            left = state.speakeasies[place].markers[owner]
            for earlier in range(named):
                left -= state.play.targets[earlier] == marker
            fits = left > 0
            if card == Card.SAFE_HOUSE:
                fits &= owner == seat
            elif card == Card.YOU_DIRTY_RAT:
                fits &= owner != seat and has_supply
            elif card == Card.DOUBLE_CROSS and owner == seat:
                fits = has_supply and state.free_circles >> place & 1 != 0
            markers |= fits << marker
    return markers


@rule
def still_targets(state: State, seat: int, card: int, owner: int) -> int:
    stills = 0
    for index in range(STILLS):
        still, remote = state.stills[index], index >= SEATS
        if card == Card.TURF_WAR:
            fits = remote or still.dice > 1
        else:
            fits = owner != seat and still.dice > 0 and (remote or card == Card.A_LITTLE_VIGORISH)
        stills |= (fits and still.owner == owner) << index
    return stills


@rule
def getaway_trucks(state: State, seat: int, crates: int) -> int:
    """The seat's empty trucks that could take a whole hijacked load."""
    trucks = in_yard(state, seat, False)
    for index in range(state.truck_count):
        if capacity(state, state.trucks[index]) < crates:
            trucks &= ~(1 << index)
    return trucks


@rule
def truck_targets(state: State, seat: int, card: int, operator: int) -> int:
    trucks = 0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.operator != operator:
            continue
        if card == Card.HEY_FREE_TRUCK:
            fits = truck.crates == 0 and (truck.owner != seat or operator != seat)
        elif card == Card.BUST_A_SHIPMENT:
            fits = truck.crates > 0
        elif truck.crates == 0 or truck.payee == seat:
            fits = False
        elif card == Card.HIJACK:
            fits = getaway_trucks(state, seat, truck.crates) != 0
        else:
            fits = truck.at != NOWHERE
        trucks |= fits << index
    return trucks


@rule
def seat_targets(state: State, seat: int, card: int) -> int:
    seats = 0
    for other in range(state.players):
        if AIMS[card, 1] == Aim.STILL:
            fits = still_targets(state, seat, card, other) != 0
        elif AIMS[card, 1] == Aim.TRUCK:
            fits = truck_targets(state, seat, card, other) != 0
        elif card == Card.INVESTIGATION:
            fits = other == state.union_boss and other != seat
        else:
            fits = other != seat or card == Card.BIG_CITY_BOYS
        seats |= fits << other
    return seats


@rule
def marker_price(card: int) -> int:
    return CITY_PRICE if card == Card.CITY_POLITICS else STATE_PRICE


@rule
def targets(state: State, seat: int, card: int, named: int) -> int:
    """The choices for a card's next target, once `named` stand in `state.play`."""
    aim = AIMS[card, named]
    if aim == Aim.SPEAKEASY:
        return speakeasy_targets(state, seat, card, named)
    if aim == Aim.MARKER:
        return marker_targets(state, seat, card, named)
    if aim == Aim.SEAT:
        return seat_targets(state, seat, card)
    if aim == Aim.STILL:
        return still_targets(state, seat, card, state.play.targets[0])
    if aim == Aim.TRUCK and named == 1:
        return truck_targets(state, seat, card, state.play.targets[0])
    if aim == Aim.TRUCK:
        return getaway_trucks(state, seat, state.trucks[state.play.targets[1]].crates)
    if aim == Aim.AMOUNT:
        mob = state.mobs[seat]
        most = CITY_MOST if card == Card.CITY_POLITICS else STATE_MOST
        return (1 << min(most, mob.supply, mob.money // marker_price(card))) - 1
    return 0


@rule
def playable(state: State, seat: int, cards: int) -> int:
    """Those of `cards` that suit this window and have something to aim at."""
    in_season = IN_SEASON[state.phase]
    if state.has_interludes and state.phase == Phase.SALES:
        in_season |= 1 << Card.MOVE_OVER_PIGEON
    cards &= in_season
    rest = cards
    while rest:
        card = lowest_bit(rest)
        rest &= rest - 1
        if AIMS[card, 0] != Aim.NOTHING and targets(state, seat, card, 0) == 0:
            cards &= ~(1 << card)
    return cards


@rule
def with_stake_in(state: State, place: int) -> int:
    """The seats with markers at a speakeasy, with its control, or with cargo in its lines."""
    bar = state.speakeasies[place]
    seats = 0 if bar.boss == NOBODY else 1 << bar.boss
    for seat in range(state.players):
        seats |= (bar.markers[seat] > 0) << seat
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.at == place and truck.crates:
            seats |= 1 << truck.payee
    return seats


@rule
def victims(state: State, card: int, named: int, target: int) -> int:
    """The seats against which a card is played by naming `target`, for promises of peace."""
    aim = AIMS[card, named]
    if aim == Aim.MARKER:
        return 1 << target % SEATS
    if aim == Aim.STILL:
        return 1 << state.stills[target].owner
    if aim == Aim.TRUCK and named == 1:
        truck = state.trucks[target]
        return 1 << truck.payee | (1 << truck.owner if card == Card.HEY_FREE_TRUCK else 0)
    if card == Card.MOLL or card == Card.INVESTIGATION:
        return 1 << target
    if card == Card.BIG_PAYOFF:
        boss = state.speakeasies[target].boss
        return 0 if boss == NOBODY else 1 << boss
    if aim == Aim.SPEAKEASY and named == 0 and card != Card.THIRSTY and card != Card.WORD_OF_MOUTH:
        return with_stake_in(state, target)
    return 0
