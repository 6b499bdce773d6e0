"""What can be traded and promised at a Bootleggers sit-down."""

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.draft import offered_by
from mobzoo.core.negotiation.sit_down import SitDown
from mobzoo.core.negotiation.state import NO_CHOICE
from mobzoo.games.bootleggers.influence import with_free_circle
from mobzoo.games.bootleggers.layout import LARGEST_AMOUNT, TERMS, Common, Deal
from mobzoo.games.bootleggers.mobs import gain_thug, give_up_thug, show_thug, thugs_held
from mobzoo.games.bootleggers.shipping import hand_to, room_in_yard
from mobzoo.games.bootleggers.state import NOWHERE, O_MALLEYS, Phase, State, Truck


@rule
def amounts_up_to(most: int) -> int:
    return (1 << min(most, LARGEST_AMOUNT)) - 1


@rule
def is_tradable(truck: Truck, seat: int) -> bool:
    """Its own, at home and empty. Neither a rented truck nor a Favor can be traded on."""
    own = (truck.owner == seat) & (truck.operator == seat) & (truck.favor == 0)
    return own & (truck.crates == 0) & (truck.at == NOWHERE)


@rule
def tradable_sizes(state: State, seat: int, pledged: int) -> int:
    """A bit for each size, leaving aside one truck of the size `pledged`."""
    sizes = 0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if is_tradable(truck, seat):
            if truck.size == pledged:
                pledged = NO_CHOICE
            else:
                sizes |= 1 << truck.size
    return sizes


@rule
def choices(state: State, giver: int, to: int, kind: int) -> int:
    """A promise can be made only while its moment is still to come."""
    everywhere = (1 << state.speakeasy_count) - 1
    if kind == Deal.SHIP or kind == Deal.NO_SHIPPING:
        return everywhere if state.phase < Phase.DISPATCH else 0
    if kind == Deal.INFLUENCE or kind == Deal.NO_INFLUENCE:
        in_time = state.free_influence or state.phase < Phase.INFLUENCE
        return with_free_circle(state) if in_time else 0
    if kind == Deal.PUBLIC_DOCK:
        return everywhere & ~(1 << O_MALLEYS)
    if kind == Deal.PEACE:
        return 1
    if kind == Deal.PAYMENT:
        return amounts_up_to(LARGEST_AMOUNT)
    if kind == Deal.MONEY:
        return amounts_up_to(state.mobs[giver].money)
    if kind == Deal.CRATES:
        return amounts_up_to(state.mobs[giver].crates)
    if kind == Deal.THUG:
        return thugs_held(state, giver) if giver == state.seat else state.mobs[giver].thugs
    other_way = Deal.RENTAL if kind == Deal.TRUCK else Deal.TRUCK
    return tradable_sizes(state, giver, offered_by(state.talk, giver, other_way))


@rule
def named(state: State, giver: int, kind: int, choice: int) -> None:
    if kind == Deal.THUG:
        show_thug(state, giver, choice)


@rule
def hand_over(state: State, giver: int, to: int, kind: int, choice: int) -> None:
    if kind == Deal.MONEY:
        state.mobs[giver].money -= choice + 1
        state.mobs[to].money += choice + 1
    elif kind == Deal.CRATES:
        state.mobs[giver].crates -= choice + 1
        state.mobs[to].crates += choice + 1
    elif kind == Deal.THUG:
        give_up_thug(state, giver, choice)
        gain_thug(state, to, choice)
    else:
        for index in range(state.truck_count):
            truck = state.trucks[index]
            if is_tradable(truck, giver) and truck.size == choice:
                truck.owner = to if kind == Deal.TRUCK else giver
                hand_to(truck, to)
                return


@rule
def spare_room(state: State, seat: int) -> int:
    """Room that the seat's crates won't fill; negative if it has crates to spare."""
    return room_in_yard(state, seat) - state.mobs[seat].crates


@rule
def spare_crates_for(state: State, seller: int, buyer: int) -> int:
    crates = min(-spare_room(state, seller), LARGEST_AMOUNT)
    if crates <= 0:
        return NO_CHOICE
    return max(min(crates, spare_room(state, buyer)), 0) - 1


@rule
def spare_truck_for(state: State, owner: int, renter: int) -> int:
    """The size of the largest truck that the owner can do without, if the renter needs one."""
    size = NO_CHOICE
    if spare_room(state, renter) < 0:
        room = spare_room(state, owner)
        for index in range(state.truck_count):
            truck = state.trucks[index]
            if is_tradable(truck, owner) and state.capacities[truck.size] <= room:
                size = max(size, truck.size)
    return size


@rule
def dock_wanted(state: State, seat: int, boss: int) -> int:
    """The largest open speakeasy that `boss` runs and where `seat` has no influence."""
    for place in range(state.speakeasy_count - 1, O_MALLEYS, -1):
        bar = state.speakeasies[place]
        if bar.open and bar.boss == boss and bar.markers[seat] == 0:
            return place
    return NO_CHOICE


@rule
def suggest(state: State, shortcut: int, author: int, partner: int) -> int:
    if shortcut == Common.PROTECTION:
        armed = state.mobs[author].thugs != 0 or state.hidden_holder == author
        return 0 if armed else NO_CHOICE
    if shortcut == Common.BUY_DOCK:
        return dock_wanted(state, author, partner)
    if state.phase != Phase.TALK_AFTER_PRODUCTION:
        return NO_CHOICE
    if shortcut == Common.SELL_CRATES:
        return spare_crates_for(state, author, partner)
    if shortcut == Common.BUY_CRATES:
        return spare_crates_for(state, partner, author)
    if shortcut == Common.RENT_OUT:
        return spare_truck_for(state, author, partner)
    return spare_truck_for(state, partner, author)


_SIT_DOWN = SitDown(TERMS, choices, hand_over, suggest, named)
allow_talk, apply_talk, spell = _SIT_DOWN.legal, _SIT_DOWN.apply, _SIT_DOWN.spell
