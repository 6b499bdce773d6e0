"""What can be traded and promised at a Bootleggers sit-down."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit
from mobzoo.core.negotiation.draft import offered_by
from mobzoo.core.negotiation.sit_down import SitDown, is_private
from mobzoo.core.negotiation.state import NO_CHOICE
from mobzoo.core.records import Array
from mobzoo.games.bootleggers import layout_v1
from mobzoo.games.bootleggers.cards import HOSTILE, THREATS
from mobzoo.games.bootleggers.evidence import note_withholding
from mobzoo.games.bootleggers.layout import LARGEST_AMOUNT, TERMS, Common, Deal, Pledge
from mobzoo.games.bootleggers.layout_v1 import SELL_DOCK, THREATEN
from mobzoo.games.bootleggers.mobs import gain_thug, give_up_thug, show_thug, thugs_held
from mobzoo.games.bootleggers.shipping import hand_to
from mobzoo.games.bootleggers.state import O_MALLEYS, SPEAKEASIES, Phase, Size, State
from mobzoo.games.bootleggers.stock import is_tradable
from mobzoo.games.bootleggers.verdicts import judge_card_traded


@rule
def amounts_up_to(most: int) -> int:
    return (1 << min(most, LARGEST_AMOUNT)) - 1


@rule
def tradable_sizes(state: State, seat: int, pledged: int) -> int:
    """A bit for each size, leaving aside one truck of the size `pledged`."""
    sizes = 0
    for size in range(Size.LARGE + 1):
        sizes |= (state.mobs[seat].tradable[size] > (size == pledged)) << size
    return sizes


@rule
def later_rounds(state: State) -> int:
    return (1 << state.rounds) - (1 << state.round)


@rule
def cards_to_name(state: State, giver: int) -> int:
    """To name a face-down card turns it up, which would tell all what a private offer held."""
    knows_all = giver == state.seat and not is_private(state)
    return thugs_held(state, giver) if knows_all else state.mobs[giver].thugs


@rule
def pledge_choices(state: State, giver: int, to: int, kind: int) -> int:
    if kind == Pledge.REPAYMENT:
        return amounts_up_to(LARGEST_AMOUNT) if later_rounds(state) else 0
    if kind == Pledge.TRUCE:
        return later_rounds(state)
    if kind == Pledge.THREAT:
        return cards_to_name(state, giver)
    armed = state.mobs[giver].thugs & HOSTILE or state.hidden_holder == giver
    return (1 << state.players) - 1 & ~(1 << giver | 1 << to) if armed else 0


@rule
def extents(state: State, giver: int, to: int, kind: int) -> int:
    return later_rounds(state) if kind == Pledge.REPAYMENT else amounts_up_to(LARGEST_AMOUNT)


@rule
def choices(state: State, giver: int, to: int, kind: int) -> int:
    """A promise can be made only while its moment is still to come."""
    if state.wide_talk and kind >= Pledge.REPAYMENT:
        return pledge_choices(state, giver, to, kind)
    everywhere = (1 << state.speakeasy_count) - 1
    if kind == Deal.SHIP or kind == Deal.NO_SHIPPING:
        return everywhere if state.phase < Phase.DISPATCH else 0
    if kind == Deal.INFLUENCE or kind == Deal.NO_INFLUENCE:
        in_time = state.phase < (Phase.SALES if state.free_influence else Phase.INFLUENCE)
        return state.free_circles if in_time else 0
    if kind == Deal.PUBLIC_DOCK:
        return everywhere & -1 << max(state.selling, O_MALLEYS + 1)
    if kind == Deal.PEACE:
        return 1
    if kind == Deal.PAYMENT:
        return amounts_up_to(LARGEST_AMOUNT)
    if kind == Deal.MONEY:
        return amounts_up_to(state.mobs[giver].money)
    if kind == Deal.CRATES:
        return amounts_up_to(state.mobs[giver].crates)
    if kind == Deal.THUG:
        return cards_to_name(state, giver)
    other_way = Deal.RENTAL if kind == Deal.TRUCK else Deal.TRUCK
    return tradable_sizes(state, giver, offered_by(state.talk, giver, other_way))


@rule
def named(state: State, giver: int, kind: int, choice: int) -> None:
    if kind == Deal.THUG or kind == Pledge.THREAT:
        show_thug(state, giver, choice)


@rule
def hand_over(state: State, giver: int, to: int, kind: int, choice: int) -> None:
    if kind == Deal.MONEY:
        state.mobs[giver].money -= choice + 1
        state.mobs[to].money += choice + 1
    elif kind == Deal.CRATES:
        state.mobs[giver].crates -= choice + 1
        state.mobs[to].crates += choice + 1
        if state.phase < Phase.LOADING:
            note_withholding(state, giver)
    elif kind == Deal.THUG:
        give_up_thug(state, giver, choice)
        gain_thug(state, to, choice)
        if state.judges_harm:
            judge_card_traded(state, giver, to, choice)
    else:
        for index in range(state.truck_count):
            truck = state.trucks[index]
            if is_tradable(truck) and truck.owner == giver and truck.size == choice:
                truck.owner = to if kind == Deal.TRUCK else giver
                hand_to(truck, to)
                return


@rule
def spare_room(state: State, seat: int) -> int:
    """Room that the seat's crates won't fill; negative if it has crates to spare."""
    return state.mobs[seat].room - state.mobs[seat].crates


@rule
def spare_crates_for(state: State, seller: int, buyer: int) -> int:
    crates = min(-spare_room(state, seller), LARGEST_AMOUNT)
    if crates <= 0:
        return NO_CHOICE
    return max(min(crates, spare_room(state, buyer)), 0) - 1


@rule
def spare_truck_for(state: State, owner: int, renter: int) -> int:
    """The size of the largest truck that the owner can do without, if the renter needs one."""
    largest = NO_CHOICE
    for size in range(Size.LARGE + 1):
        spare = state.capacities[size] <= spare_room(state, owner)
        largest = size if spare & (state.mobs[owner].tradable[size] > 0) else largest
    return largest if spare_room(state, renter) < 0 else NO_CHOICE


@rule
def dock_wanted(state: State, seat: int, boss: int) -> int:
    """The largest open speakeasy that `boss` runs and where `seat` has no influence; after
    dispatch, of those where it has cargo; during the sales, the one that is buying."""
    if state.has_interludes and state.phase == Phase.SALES:
        return state.selling if state.speakeasies[state.selling].boss == boss else NO_CHOICE
    wanted = NO_CHOICE
    for place in range(O_MALLEYS + 1, SPEAKEASIES):
        bar = state.speakeasies[place]
        stranger = (bar.open != 0) & (bar.boss == boss) & (bar.markers[seat] == 0)
        wanted = (
            place if stranger & ((state.phase < Phase.DISPATCH) | (bar.due[seat] > 0)) else wanted
        )
    return wanted


@rule
def card_to_threaten_with(state: State, seat: int) -> int:
    """Of its open cards, one against markers, or else cargo, stills, trade or money."""
    for group in range(len(THREATS) - 1):
        if state.mobs[seat].thugs & THREATS[group]:
            return lowest_bit(state.mobs[seat].thugs & THREATS[group])
    return NO_CHOICE


@rule
def suggest(state: State, shortcut: int, author: int, partner: int) -> int:
    if state.wide_talk and shortcut == THREATEN:
        return card_to_threaten_with(state, author)
    if state.wide_talk and shortcut == SELL_DOCK:
        return dock_wanted(state, partner, author)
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


_V0 = SitDown(TERMS, choices, hand_over, suggest, named)
SIT_DOWN_V1 = SitDown(layout_v1.TERMS, choices, hand_over, suggest, named, extents)
_allow_v0, _apply_v0, spell = _V0.legal, _V0.apply, _V0.spell
_allow_v1, _apply_v1, spell_v1 = SIT_DOWN_V1.legal, SIT_DOWN_V1.apply, SIT_DOWN_V1.spell
_ACCEPT_V0, _ACCEPT_V1 = TERMS.accept, layout_v1.TERMS.accept


@rule
def allow_talk(state: State, mask: Array) -> None:
    if state.wide_talk:
        _allow_v1(state, mask)
    else:
        _allow_v0(state, mask)


@rule
def apply_talk(state: State, action: int) -> None:
    if state.wide_talk:
        _apply_v1(state, action)
    else:
        _apply_v0(state, action)


@rule
def accepts(state: State, action: int) -> bool:
    return action == (_ACCEPT_V1 if state.wide_talk else _ACCEPT_V0)
