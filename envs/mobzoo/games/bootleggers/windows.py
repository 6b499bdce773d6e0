"""Windows: where thug cards are played and answered, and the back room is emptied."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import clear, count_bits, lowest_bit
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after, steps_to
from mobzoo.games.bootleggers.cards import NO_CARD, Card
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.influence import (
    note_chance_to_place,
    place_from_back_room,
    with_free_space,
)
from mobzoo.games.bootleggers.layout import (
    AMOUNT,
    IMPROVE,
    MARKER,
    PASS,
    PLACE,
    STILL,
    THUG,
    TRUCK,
    WHERE,
    WHO,
)
from mobzoo.games.bootleggers.mobs import (
    ask,
    give_up_thug,
    next_to_act,
    stills_with_room,
    thugs_held,
)
from mobzoo.games.bootleggers.promises import break_peace
from mobzoo.games.bootleggers.shipping import nth_truck
from mobzoo.games.bootleggers.state import SEATS, Ask, Phase, State
from mobzoo.games.bootleggers.targets import AIMS, Aim, playable, targets, victims
from mobzoo.games.bootleggers.thugs import take_effect
from mobzoo.games.bootleggers.verdicts import judge_investigation, judge_play, note_card_gone


@rule
def allow_each(mask: Array, first: int, choices: int) -> None:
    while choices:
        mask[first + lowest_bit(choices)] = 1
        choices &= choices - 1


@rule
def still_choices(stills: int) -> int:
    """One seat's stills as the actions count them: its family still, then the remote ones."""
    return (stills & (1 << SEATS) - 1 != 0) | stills >> SEATS << 1


@rule
def still_chosen(owner: int, action: int) -> int:
    return owner if action == STILL else SEATS + action - STILL - 1


@rule
def is_for_cards_alone(state: State) -> bool:
    return state.interlude != 0 if state.has_interludes else False


@rule
def might_play(state: State, seat: int) -> bool:
    """From open information alone: a seat with a face-down card is always asked."""
    mob = state.mobs[seat]
    if is_for_cards_alone(state):
        return state.hidden_holder == seat or playable(state, seat, mob.thugs) != 0
    return (
        state.hidden_holder == seat
        or (mob.spare_dice > 0 and stills_with_room(state, seat) != 0)
        or (mob.spare_improvements > 0 and with_free_space(state) != 0)
        or (state.free_influence != 0 and mob.markers > 0 and state.free_circles != 0)
        or (mob.thugs != 0 and playable(state, seat, mob.thugs) != 0)
    )


@rule
def ask_in_window(state: State) -> bool:
    """Go round in muscle order, from whoever has the turn, until all have passed."""
    rank = 0
    while state.turn != NOBODY and state.order[rank] != state.turn:
        rank += 1
    for _ in range(state.players):
        seat = state.order[rank]
        if state.free_influence and not is_for_cards_alone(state):
            note_chance_to_place(state, seat)
        if state.done >> seat & 1 == 0 and might_play(state, seat):
            state.turn = seat
            return ask(state, seat, Ask.WINDOW)
        state.done |= 1 << seat
        rank = seat_after(state, rank)
    return False


@rule
def allow_plays(state: State, mask: Array) -> None:
    seat = state.seat
    mob = state.mobs[seat]
    allow_each(mask, THUG, playable(state, seat, thugs_held(state, seat)))
    if is_for_cards_alone(state):
        return
    if mob.spare_dice:
        allow_each(mask, STILL, still_choices(stills_with_room(state, seat)))
    if mob.spare_improvements:
        allow_each(mask, IMPROVE, with_free_space(state))
    if state.free_influence and mob.markers:
        allow_each(mask, PLACE, state.free_circles)


@rule
def note_card_played(state: State, seat: int) -> None:
    if state.judges_harm:
        note_card_gone(state, seat)
    else:
        state.mobs[seat].played_thug = 1


@rule
def make_play(state: State, action: int) -> bool:
    """True if somebody is now asked about it."""
    seat = state.seat
    if state.phase != Phase.PICKS:
        state.done = 0  # those who passed may answer a changed table
    if action < PLACE:
        give_up_thug(state, seat, action - THUG)
        state.play.card, state.play.by, state.play.asked = action - THUG, seat, 1 << seat
        note_card_played(state, seat)
        emit(state, Event.THUG, seat, action - THUG)
        return ask_for_target(state)
    if action < IMPROVE:
        place_from_back_room(state, action - PLACE, seat)
        if state.phase != Phase.PICKS:
            state.turn = NOBODY  # more muscle may cut in before the next marker
    elif action < STILL:
        state.mobs[seat].spare_improvements -= 1
        state.speakeasies[action - IMPROVE].improvements += 1
        emit(state, Event.IMPROVE, seat, action - IMPROVE)
    else:
        state.mobs[seat].spare_dice -= 1
        state.stills[still_chosen(seat, action)].dice += 1
        emit(state, Event.FIT_DIE, seat, still_chosen(seat, action))
    return False


@rule
def next_targets(state: State) -> int:
    return targets(state, state.play.by, state.play.card, state.play.named)


@rule
def ask_for_target(state: State) -> bool:
    if next_targets(state):
        return ask(state, state.play.by, Ask.TARGET)
    return stand_by_targets(state)


@rule
def stand_by_targets(state: State) -> bool:
    if state.judges_harm:
        judge_play(state)
    return ask_for_answer(state)


@rule
def allow_targets(state: State, mask: Array) -> None:
    aim, choices = AIMS[state.play.card, state.play.named], next_targets(state)
    if aim == Aim.SPEAKEASY:
        allow_each(mask, WHERE, choices)
    elif aim == Aim.STILL:
        allow_each(mask, STILL, still_choices(choices))
    elif aim == Aim.TRUCK:
        allow_each(mask, TRUCK, (1 << count_bits(choices)) - 1)
    elif aim == Aim.AMOUNT:
        allow_each(mask, AMOUNT, choices)
    else:
        while choices:
            place, whose = divmod(lowest_bit(choices), SEATS)
            choices &= choices - 1
            first = WHO if aim == Aim.SEAT else MARKER + place * SEATS
            mask[first + steps_to(state, state.seat, whose)] = 1
    mask[PASS] = state.play.card == Card.SAFE_HOUSE and state.play.named > 0


@rule
def target_chosen(state: State, action: int) -> int:
    aim = AIMS[state.play.card, state.play.named]
    if aim == Aim.SPEAKEASY:
        return action - WHERE
    if aim == Aim.STILL:
        return still_chosen(state.play.targets[0], action)
    if aim == Aim.TRUCK:
        return nth_truck(state, next_targets(state), action - TRUCK)
    if aim == Aim.AMOUNT:
        return action - AMOUNT
    if aim == Aim.SEAT:
        return seat_after(state, state.seat, action - WHO)
    place, steps = divmod(action - MARKER, SEATS)
    return place * SEATS + seat_after(state, state.seat, steps)


@rule
def announce_target(state: State, aim: int, target: int) -> None:
    if aim == Aim.SPEAKEASY:
        emit(state, Event.AT_SPEAKEASY, state.seat, target)
    elif aim == Aim.MARKER:
        emit(state, Event.AT_MARKER, state.seat, target // SEATS, target % SEATS)
    elif aim == Aim.SEAT:
        emit(state, Event.AT_SEAT, state.seat, target)
    elif aim == Aim.STILL:
        emit(state, Event.AT_STILL, state.seat, target, state.stills[target].owner)
    elif aim == Aim.TRUCK:
        truck = state.trucks[target]
        emit(state, Event.AT_TRUCK, state.seat, truck.size, truck.operator, truck.crates, truck.at)
    else:
        emit(state, Event.AT_AMOUNT, state.seat, target + 1)


@rule
def name_target(state: State, action: int) -> bool:
    if action == PASS:
        return stand_by_targets(state)
    play, target = state.play, target_chosen(state, action)
    announce_target(state, AIMS[play.card, play.named], target)
    if not state.judges_harm:
        break_peace(state, play.by, victims(state, play.card, play.named, target))
    play.targets[play.named] = target
    play.named += 1
    return ask_for_target(state)


@rule
def ask_for_answer(state: State) -> bool:
    """Those who might hold Investigation may cancel the card. If none does, it takes effect."""
    play = state.play
    while next_to_act(state, play.asked) != NOBODY:
        seat = next_to_act(state, play.asked)
        play.asked |= 1 << seat
        if state.hidden_holder == seat or state.mobs[seat].thugs >> Card.INVESTIGATION & 1:
            return ask(state, seat, Ask.INVESTIGATE)
    waits = take_effect(state, play.by, play.card)
    if not (waits and state.ask == Ask.VIGORISH):
        put_card_away(state, play.card == Card.FRIENDLY_UNION_BOSS)
    return waits


@rule
def put_card_away(state: State, stays_face_up: bool = False) -> None:
    if not stays_face_up:
        state.discards[state.play.card] += 1
    clear(state.play)
    state.play.card = NO_CARD


@rule
def investigate(state: State) -> None:
    """There is one Investigation, so nothing can answer it."""
    give_up_thug(state, state.seat, Card.INVESTIGATION)
    state.discards[Card.INVESTIGATION] += 1
    emit(state, Event.CANCEL, state.seat, state.play.card)
    if state.judges_harm:
        judge_investigation(state, state.seat)
    else:
        break_peace(state, state.seat, 1 << state.play.by)
    note_card_played(state, state.seat)
    put_card_away(state)
