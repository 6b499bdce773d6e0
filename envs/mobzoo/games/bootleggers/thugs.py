"""What each thug card does, once its targets are named and nobody has cancelled it."""

from mobzoo.core.chance import die, luck
from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import scratch_ints
from mobzoo.core.negotiation.ledger import judge
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import (
    BIG_CITY_BOOST,
    BIG_PAYOFF_COST,
    CUT_PRICE,
    VIGORISH_A_DIE,
    Card,
)
from mobzoo.games.bootleggers.events import Event, Loss
from mobzoo.games.bootleggers.evidence import (
    note_closing,
    note_marker_taken_back,
    note_robbery,
    note_withholding,
)
from mobzoo.games.bootleggers.influence import add_marker, reckon, reckon_all, remove_marker
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.mobs import ask, gain_dice, pay, rank_by_muscle, recruit, windfall
from mobzoo.games.bootleggers.promises import break_peace
from mobzoo.games.bootleggers.shipping import add_truck, ask_where_to, hand_to, lose_load, requeue
from mobzoo.games.bootleggers.state import (
    NOWHERE,
    O_MALLEYS,
    SEATS,
    SPEAKEASIES,
    Ask,
    Dock,
    Luck,
    Phase,
    Size,
    State,
)
from mobzoo.games.bootleggers.targets import AIMS, Aim, marker_price, with_stake_in


@rule
def take_effect(state: State, seat: int, card: int) -> bool:
    """True if somebody is now asked about it. Its player answers for the speakeasies that it
    closes, and for the control that it takes away."""
    was_open, bosses = state.open_now, scratch_ints(SPEAKEASIES)
    controlled = scratch_ints(SPEAKEASIES)
    for place in range(state.speakeasy_count):
        bosses[place] = state.speakeasies[place].boss
        controlled[place] = state.speakeasies[place].controlled
    waits = resolve(state, seat, card)
    for place in range(state.speakeasy_count):
        bar, victims = state.speakeasies[place], 0
        if was_open >> place & 1 != bar.open:
            emit(state, Event.OPENS if bar.open else Event.CLOSES, NOBODY, place)
        if bosses[place] != bar.boss or controlled[place] != bar.controlled:
            news = Event.NO_BOSS if bar.boss == NOBODY else Event.BOSS
            emit(state, news, bar.boss, place, bar.controlled)
        if was_open >> place & 1 and not bar.open:
            bar.closers |= 1 << seat
            if state.judges_harm:
                note_closing(state, seat, place)
            victims = with_stake_in(state, place)
        if not state.judges_harm:
            break_peace(state, seat, victims)
            if bosses[place] != NOBODY and bosses[place] != bar.boss:
                break_peace(state, seat, 1 << bosses[place])
    return waits


@rule
def resolve(state: State, seat: int, card: int) -> bool:
    first, second = state.play.targets[0], state.play.targets[1]
    if AIMS[card, 0] == Aim.SPEAKEASY:
        on_speakeasy(state, seat, card, first)
    elif AIMS[card, 0] == Aim.MARKER:
        for each in range(state.play.named):
            place, owner = divmod(state.play.targets[each], SEATS)
            on_marker(state, seat, card, place, owner)
    elif AIMS[card, 1] == Aim.STILL:
        return on_still(state, seat, card, second)
    elif AIMS[card, 1] == Aim.TRUCK:
        return on_truck(state, seat, card, second)
    elif AIMS[card, 0] == Aim.SEAT:
        on_seat(state, seat, card, first)
    elif AIMS[card, 0] == Aim.AMOUNT:
        pay(state, seat, (first + 1) * marker_price(card), NOBODY)
        recruit(state, seat, first + 1)
    elif card == Card.WINDFALL:
        return windfall(state, seat)
    elif card == Card.RECRUITING:
        recruiting(state, seat)
    elif card == Card.WAREHOUSE:
        state.mobs[seat].warehouse = 1
        emit(state, Event.WAREHOUSE, seat)
    elif card == Card.FRIENDLY_UNION_BOSS:
        state.union_boss = seat
        emit(state, Event.UNION_BOSS, seat)
    else:
        size = Size.LARGE if card == Card.BIG_FAVOR else Size.MEDIUM
        add_truck(state, seat, size, True)
        emit(state, Event.FAVOR, seat, size)
    return False


@rule
def on_speakeasy(state: State, seat: int, card: int, place: int) -> None:
    bar = state.speakeasies[place]
    if card == Card.BIG_PAYOFF:
        pay(state, seat, BIG_PAYOFF_COST, NOBODY)
        bar.payoff = seat
        emit(state, Event.PAYOFF, seat, place)
    elif card == Card.BUST_A_SPEAKEASY:
        bar.busted = 1
        emit(state, Event.BUST, seat, place)
    elif card == Card.COPPER_IN_THE_HOUSE:
        bar.copper = 1
        emit(state, Event.COPPER_IN, seat, place, state.speakeasies[O_MALLEYS].price)
    elif card == Card.PACKING_HEAT:
        bar.heat = seat
        emit(state, Event.HEAT, seat, place, CUT_PRICE)
    elif card == Card.THIRSTY:
        bar.thirsty = 1
        emit(state, Event.THIRST, seat, place)
    elif card == Card.WORD_OF_MOUTH:
        bar.word_of_mouth = 1
        emit(state, Event.WORD_OF_MOUTH, seat, place)
    else:  # Opportunity Knocks
        bar.improvements -= 1
        state.speakeasies[state.play.targets[1]].improvements += 1
        emit(state, Event.MOVE_IMPROVEMENT, seat, place, state.play.targets[1])
    reckon(state, place)
    if card == Card.BIG_PAYOFF and state.payoff_requeues:
        requeue(state, place)


@rule
def on_marker(state: State, seat: int, card: int, place: int, owner: int) -> None:
    """Destroyed markers go to the supply, and added ones come from it."""
    adds_only = card == Card.DOUBLE_CROSS and owner == seat
    if not adds_only:
        remove_marker(state, place, owner)
        emit(state, Event.SHELTER if card == Card.SAFE_HOUSE else Event.LOSE_MARKER, owner, place)
        if state.judges_harm and owner == seat:
            note_marker_taken_back(state, seat, place)
        if card == Card.SAFE_HOUSE:
            state.mobs[owner].resting += 1
        else:
            state.mobs[owner].supply += 1
    if adds_only or card == Card.YOU_DIRTY_RAT:
        state.mobs[seat].supply -= 1
        add_marker(state, place, seat)


@rule
def on_still(state: State, seat: int, card: int, index: int) -> bool:
    still = state.stills[index]
    if card == Card.A_LITTLE_VIGORISH:
        return ask(state, still.owner, Ask.VIGORISH)
    if still.owner == seat:
        note_withholding(state, seat)
    elif state.judges_harm and state.phase < Phase.TALK_AFTER_PRODUCTION:
        note_robbery(state, still.owner)
    if card == Card.TURF_WAR and index >= SEATS:
        emit(state, Event.LOSE_STILL, still.owner, index, still.dice)
        still.owner, still.dice, still.shut = NOBODY, 0, 0
        return False
    still.dice -= 1
    emit(state, Event.LOSE_DIE, still.owner, index)
    if card == Card.MUSCLING_IN:
        gain_dice(state, seat, 1)
    return False


@rule
def vigorish_due(state: State) -> int:
    return VIGORISH_A_DIE * state.stills[state.play.targets[1]].dice


@rule
def settle_vigorish(state: State, pays: bool) -> None:
    if pays:
        pay(state, state.seat, vigorish_due(state), state.play.by)
    else:
        if state.mobs[state.seat].money < vigorish_due(state):
            note_robbery(state, state.seat)
        else:
            note_withholding(state, state.seat)
        state.stills[state.play.targets[1]].shut = 1
        emit(state, Event.SHUT, state.seat, state.play.targets[1])


@rule
def on_truck(state: State, seat: int, card: int, index: int) -> bool:
    truck = state.trucks[index]
    if truck.operator != seat and truck.crates:
        note_robbery(state, truck.operator)
    if state.judges_harm:
        if truck.operator == seat and card == Card.BUST_A_SHIPMENT:
            note_withholding(state, seat)
            if truck.at != NOWHERE:
                state.evidence[seat].sent[truck.at] -= truck.crates
    elif truck.at != NOWHERE and truck.dock == Dock.PUBLIC and truck.crates:
        judge(state, seat, truck.payee, Deal.PUBLIC_DOCK, truck.at, Verdict.BROKEN)
    if card == Card.MOVE_OVER_PIGEON:
        emit(state, Event.PIGEON, seat, truck.at, truck.payee, truck.crates)
        truck.payee = seat
    elif card == Card.HEY_FREE_TRUCK:
        emit(state, Event.STEAL_TRUCK, seat, truck.size, truck.owner)
        truck.owner = seat
        hand_to(truck, seat)
    elif card == Card.BUST_A_SHIPMENT:
        lose_load(state, truck, Loss.BUSTED)
        hand_to(truck, truck.owner)
    else:  # Hijack: the victim stays where it stands, empty
        getaway = state.play.targets[2]
        state.trucks[getaway].crates = truck.crates
        lose_load(state, truck, Loss.HIJACKED)
        emit(state, Event.HIJACK, seat, state.trucks[getaway].size, state.trucks[getaway].crates)
        truck.payee = truck.operator
        return state.phase > Phase.DISPATCH and ask_where_to(state, getaway)
    return False


@rule
def on_seat(state: State, seat: int, card: int, target: int) -> None:
    if card == Card.BIG_CITY_BOYS:
        state.mobs[target].boost = BIG_CITY_BOOST
        emit(state, Event.BOOST, target)
        rank_by_muscle(state)
        reckon_all(state)
    elif card == Card.MOLL:
        spent = die(luck(state, Luck.MOLL), 0)
        emit(state, Event.ROLL, seat, spent)
        pay(state, target, spent, NOBODY)
    else:  # Investigation, on the Friendly Union Boss
        state.union_boss = NOBODY
        state.discards[Card.FRIENDLY_UNION_BOSS] += 1
        emit(state, Event.CANCEL, seat, Card.FRIENDLY_UNION_BOSS)


@rule
def recruiting(state: State, seat: int) -> None:
    """The player takes the first marker, and then they go round in muscle order."""
    markers = die(luck(state, Luck.RECRUITING, state.discards[Card.RECRUITING]), 0)
    emit(state, Event.ROLL, seat, markers)
    recruit(state, seat, 1)
    for each in range(markers - 1):
        recruit(state, state.order[each % state.players], 1)
