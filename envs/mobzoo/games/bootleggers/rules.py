"""The course of a game of Bootleggers: set-up, the round, who is asked what, and the end."""

from mobzoo.core.chance import luck, shuffle
from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.memory import clear, count_bits
from mobzoo.core.negotiation.ledger import fines
from mobzoo.core.negotiation.privacy import forget_meetings
from mobzoo.core.negotiation.sit_down import begin, in_session, is_private
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers import (
    debts,
    influence,
    interludes,
    mobs,
    muscle,
    production,
    promises,
    sales,
    shipping,
    thugs,
    verdicts,
    windows,
)
from mobzoo.games.bootleggers.cards import NO_CARD, Card
from mobzoo.games.bootleggers.deals import accepts, allow_talk, apply_talk
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.layout import (
    AMOUNT,
    BID,
    NEW_STILL,
    NO,
    PASS,
    PLACE,
    SEND,
    THUG,
    TRUCK,
    YES,
)
from mobzoo.games.bootleggers.state import (
    BONUS_ROUNDS,
    FORTUNE,
    MARKERS,
    NO_TRUCK,
    NOWHERE,
    O_MALLEYS,
    SEATS,
    SPEAKEASIES,
    STARTING_MONEY,
    STILLS,
    Ask,
    Luck,
    Phase,
    Size,
    State,
)
from mobzoo.games.bootleggers.stock import take_stock
from mobzoo.games.bootleggers.windows import allow_each

_TALKS = sum(1 << phase for phase in Phase if phase.name.startswith("TALK"))


@rule
def stack_deck(deck: Array, copies: Array, key: int) -> None:
    size = 0
    for kind in range(len(copies)):
        for _ in range(copies[kind]):
            deck[size] = kind
            size += 1
    shuffle(deck, 0, size, key)


@rule
def reset(state: State) -> None:
    stack_deck(state.deck, state.copies, luck(state, Luck.DECK))
    stack_deck(state.truck_deck, state.truck_cards, luck(state, Luck.TRUCKS))
    muscle.deal_muscle(state)
    state.truck_offer = state.hidden_card = state.play.card = NO_CARD
    state.hidden_holder = state.union_boss = state.copper = state.creditor = NOBODY
    state.truck, state.selling = NO_TRUCK, NOWHERE
    for index in range(STILLS):
        state.stills[index].owner = NOBODY
    for space in range(SEATS):
        state.offer[space] = NO_CARD
    for seat in range(state.players):
        mob = state.mobs[seat]
        mob.money, mob.markers, mob.supply = STARTING_MONEY, 1, MARKERS - 1
        state.stills[seat].owner, state.stills[seat].dice = seat, 1
        shipping.add_truck(state, seat, Size.SMALL)
    begin_round(state)
    proceed(state)
    take_stock(state)


@rule
def begin_round(state: State) -> None:
    state.round += 1
    emit(state, Event.ROUND, NOBODY, state.round)
    forget_meetings(state)
    for seat in range(state.players):
        mob = state.mobs[seat]
        mob.markers += mob.resting
        mob.resting = mob.muscle = mob.boost = mob.warehouse = 0
        mob.had_room = mob.had_marker = mob.robbed = mob.shipped = mob.played_thug = 0
        if state.judges_harm:
            clear(state.evidence[seat])
        state.order[seat] = seat
    for index in range(STILLS):
        state.stills[index].shut = 0
    for place in range(SPEAKEASIES):
        bar = state.speakeasies[place]
        bar.busted = bar.copper = bar.thirsty = bar.word_of_mouth = bar.closers = 0
        bar.heat = bar.payoff = bar.boss = NOBODY
    influence.reckon_all(state)
    state.tickets = state.open_at_loading = state.open_at_dispatch = 0
    muscle.lay_out_offer(state)
    state.phase, state.turn, state.done = Phase.BIDS, NOBODY, 0


@rule
def next_phase(state: State) -> None:
    """Step on, and do what needs no decision."""
    state.phase += 1
    state.turn, state.done = NOBODY, 0
    if state.phase == Phase.WINDOW_AFTER_BIDS:
        muscle.reveal_bids(state)
    elif state.phase == Phase.TALK_AFTER_PRODUCTION:
        production.produce(state)
    elif state.phase == Phase.LOADING:
        shipping.begin_loading(state)
    elif state.phase == Phase.DISPATCH:
        shipping.end_loading(state)
    elif state.phase == Phase.SALES:
        shipping.lose_unloaded_crates(state)
        sales.open_the_doors(state, O_MALLEYS)
    elif state.phase == Phase.DEBTS:
        shipping.return_trucks(state)
        if state.judges_harm:
            verdicts.judge_the_round(state)
        else:
            promises.judge_the_round(state)
    if state.sit_downs >> state.phase & 1 and is_worth_a_sit_down(state):
        begin(state, state.order)


@rule
def is_worth_a_sit_down(state: State) -> bool:
    if state.has_interludes and state.phase == Phase.TALK_AFTER_DISPATCH:
        return interludes.has_business_after_dispatch(state)
    return True


@rule
def ask_next(state: State) -> bool:
    """Put this phase's next question, if it has one left."""
    if state.has_interludes and state.phase == Phase.TALK_BEFORE_INFLUENCE:
        return interludes.ask_in_interlude(state)
    if state.has_interludes and state.phase == Phase.SALES:
        return interludes.ask_in_sales(state)
    if _TALKS >> state.phase & 1:
        return in_session(state) and mobs.ask(state, state.seat, Ask.TALK)
    if state.phase == Phase.BIDS:
        return muscle.ask_for_bid(state)
    if state.phase == Phase.PICKS:
        return muscle.ask_for_pick(state)
    if state.phase == Phase.INFLUENCE:
        return influence.ask_for_placement(state)
    if state.phase == Phase.LOADING:
        return shipping.ask_for_load(state)
    if state.phase == Phase.DISPATCH:
        return shipping.ask_for_destination(state)
    if state.phase == Phase.SALES:
        return sales.ask_at_public_dock(state)
    if state.phase == Phase.DEBTS:
        return debts.ask_for_debt(state)
    return windows.ask_in_window(state)


@rule
def proceed(state: State) -> None:
    while not state.over and not ask_next(state):
        if state.phase == Phase.DEBTS:
            end_round(state)
        else:
            next_phase(state)


@rule
def end_round(state: State) -> None:
    poorest = state.order[0]
    for rank in range(state.players):
        seat = state.order[rank]
        if state.mobs[seat].money <= state.mobs[poorest].money:  # a tie goes to the lower muscle
            poorest = seat
        state.over |= state.mobs[seat].money >= FORTUNE
    state.over |= state.round == state.rounds
    if state.judges_harm:
        state.over |= state.called_in
    if state.over:
        if state.judges_harm:
            verdicts.judge_truces(state)
        return
    if state.round in BONUS_ROUNDS:
        for seat in range(state.players):
            mobs.recruit(state, seat, 2 if seat == poorest else 1)
    begin_round(state)


@rule
def allow_payment(state: State, mask: Array, amount: int) -> None:
    mask[YES] = state.mobs[state.seat].money >= amount
    mask[NO] = 1


@rule
def legal(state: State, mask: Array) -> None:
    question = state.ask
    if question == Ask.TALK:
        allow_talk(state, mask)
    elif question == Ask.BID:
        allow_each(mask, BID, (1 << state.hand_size) - 1)
    elif question == Ask.PICK or question == Ask.WINDOW:
        windows.allow_plays(state, mask)
        if question == Ask.PICK:
            muscle.allow_picks(state, mask)
        else:
            mask[PASS] = 1
    elif question == Ask.DICE_OR_STILL:
        mask[YES] = 1
        mask[NEW_STILL] = mobs.free_remote_still(state) != 0
    elif question == Ask.TARGET:
        windows.allow_targets(state, mask)
    elif question == Ask.INVESTIGATE:
        mask[PASS] = 1
        mask[THUG + Card.INVESTIGATION] = (
            mobs.thugs_held(state, state.seat) >> Card.INVESTIGATION & 1
        )
    elif question == Ask.VIGORISH:
        allow_payment(state, mask, thugs.vigorish_due(state))
    elif question == Ask.PLACE:
        mask[PASS] = 1
        allow_each(mask, PLACE, state.free_circles)
    elif question == Ask.LOAD:
        mask[YES] = mask[NO] = 1
        allow_each(mask, AMOUNT, (1 << shipping.full_load(state) - 1) - 1)
    elif question == Ask.DESTINATION:
        allow_each(mask, SEND, state.open_now)
        if not state.reordered:
            waiting = count_bits(shipping.in_yard(state, state.seat, True))
            allow_each(mask, TRUCK, (1 << waiting) - 2)
    elif question == Ask.PUBLIC_DOCK:
        mask[YES] = mask[NO] = 1
    else:
        allow_payment(state, mask, debts.debt_due(state))
        mask[YES] &= debts.debt_due(state) > 0


@rule
def mask_is_open(state: State) -> bool:
    """Only a face-down card and a private debt change in secret how many moves a seat has."""
    if state.ask == Ask.DEBT:
        return not is_private(state)
    if state.hidden_holder != state.seat:
        return True
    if state.ask == Ask.TALK:
        return state.talk.stage != Stage.DETAIL
    return state.ask != Ask.PICK and state.ask != Ask.WINDOW and state.ask != Ask.INVESTIGATE


@rule
def answer(state: State, action: int) -> bool:
    """Carry out an action. True if that has put a question of its own."""
    question, seat = state.ask, state.seat
    if question == Ask.TALK:
        apply_talk(state, action)
    elif question == Ask.BID:
        muscle.seal_bid(state, action - BID)
    elif question == Ask.PICK or question == Ask.WINDOW or question == Ask.PLACE:
        if state.judges_harm and question != Ask.PLACE:
            verdicts.note_chances_to_attack(state, seat)
        if action == PASS:
            pass_turn(state)
        elif question == Ask.PLACE:
            influence.place_from_back_room(state, action - PLACE, seat)
        else:
            return muscle.pick(state, action) if action < THUG else windows.make_play(state, action)
    elif question == Ask.DICE_OR_STILL:
        if action == NEW_STILL:
            mobs.open_remote_still(state, seat)
        else:
            mobs.gain_dice(state, seat, 2)
    elif question == Ask.TARGET:
        return windows.name_target(state, action)
    elif question == Ask.INVESTIGATE:
        if action == PASS:
            if state.judges_harm:
                verdicts.note_chance_to_cancel(state, seat)
            return windows.ask_for_answer(state)
        windows.investigate(state)
    elif question == Ask.VIGORISH:
        thugs.settle_vigorish(state, action == YES)
        windows.put_card_away(state)
    elif question == Ask.LOAD:
        part = 0 if action == NO else action - AMOUNT + 1
        shipping.load(state, shipping.full_load(state) if action == YES else part)
    elif question == Ask.DESTINATION:
        if action >= TRUCK:
            waiting = shipping.in_yard(state, seat, True)
            state.truck, state.reordered = shipping.nth_truck(state, waiting, action - TRUCK), 1
            return True
        shipping.send(state, action - SEND)
    elif question == Ask.PUBLIC_DOCK:
        sales.rule_on_truck(state, action == YES)
    else:
        debts.settle_debt(state, action == YES)
    return False


@rule
def pass_turn(state: State) -> None:
    if state.phase == Phase.PICKS or state.phase == Phase.INFLUENCE:
        mobs.end_turn(state)
    else:
        state.done |= 1 << state.seat


@rule
def apply(state: State, action: int) -> None:
    only_words = state.ask == Ask.TALK and not accepts(state, action) and state.phase != Phase.SALES
    phase = state.phase
    if not answer(state, action):
        proceed(state)
    if not only_words or state.phase != phase:
        take_stock(state)


@rule
def score(state: State, seat: int) -> int:
    return state.mobs[seat].money - fines(state, seat)


@rule
def won(state: State, seat: int) -> bool:
    """The richest wins, and of equals the one with the most muscle in the last round."""
    winner = state.order[0]
    for rank in range(state.players):
        if score(state, state.order[rank]) > score(state, winner):
            winner = state.order[rank]
    return winner == seat
