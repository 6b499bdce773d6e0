"""Bootleggers as one seat sees it."""

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, lowest_bit, scratch_ints, spread_bits
from mobzoo.core.negotiation.draft import term
from mobzoo.core.negotiation.ledger import all_promised, promise_bit
from mobzoo.core.negotiation.observation import observe_talk, observe_word
from mobzoo.core.negotiation.state import NO_CHOICE, PROMISE_CHOICES, Side, Stage
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after, steps_to
from mobzoo.games.bootleggers.cards import DECK, KINDS, NO_CARD, THUG_CARDS, THUGS, Card, card_set
from mobzoo.games.bootleggers.influence import buys_everything, dock_for
from mobzoo.games.bootleggers.layout import (
    LISTED_TRUCKS,
    PLACED_PROMISES,
    THUG_BITS,
    Deal,
    Observation,
    SeatSight,
    SpeakeasySight,
    TableSight,
)
from mobzoo.games.bootleggers.mobs import strength, thugs_held
from mobzoo.games.bootleggers.options import LARGEST_TRUCK
from mobzoo.games.bootleggers.promises import debt_due
from mobzoo.games.bootleggers.sales import margin_at, mean_demand, price_for
from mobzoo.games.bootleggers.shipping import capacity, in_yard, nth_truck
from mobzoo.games.bootleggers.state import (
    BONUS_ROUNDS,
    DICE_A_STILL,
    MARKERS,
    MOST_TARGETS,
    MUSCLE_CARDS,
    NO_TRUCK,
    NOWHERE,
    REMOTE_STILLS,
    ROUNDS,
    SEATS,
    SPEAKEASIES,
    Ask,
    Dock,
    Phase,
    State,
)
from mobzoo.games.bootleggers.targets import AIMS, Aim, victims
from mobzoo.games.bootleggers.thugs import vigorish_due
from mobzoo.games.bootleggers.windows import next_targets

_THREATS = (
    card_set(Card.HIT, Card.MOB_WAR, Card.DOUBLE_CROSS, Card.YOU_DIRTY_RAT),
    card_set(Card.BUST_A_SHIPMENT, Card.HIJACK, Card.MOVE_OVER_PIGEON, Card.HEY_FREE_TRUCK),
    card_set(Card.A_LITTLE_VIGORISH, Card.MUSCLING_IN, Card.TURF_WAR),
    card_set(
        Card.BIG_PAYOFF,
        Card.BUST_A_SPEAKEASY,
        Card.COPPER_IN_THE_HOUSE,
        Card.PACKING_HEAT,
        Card.OPPORTUNITY_KNOCKS,
    ),
    card_set(Card.MOLL),
    card_set(Card.INVESTIGATION),
)
THREATS = (*_THREATS, card_set(*range(THUGS)) - sum(_THREATS))
_DOCKS = len(Dock)
_LINES = SPEAKEASIES * (_DOCKS + 1)  # crates at each dock, then the observer's own
_OWN = _DOCKS


@rule
def observe(state: State, seat: int, out: Observation) -> None:
    observe_table(state, seat, out.table)
    observe_talk(state, seat, out.talk)
    room, waiting, lines = scratch_ints(SEATS), scratch_ints(SEATS), scratch_ints(_LINES)
    for index in range(state.truck_count):
        truck = state.trucks[index]
        out.seats[steps_to(state, seat, truck.operator)].trucks[truck.size] += 1 / 32
        if truck.at == NOWHERE:
            room[truck.operator] += capacity(state, truck) * (truck.crates == 0)
            waiting[truck.operator] += truck.crates
        else:
            lines[truck.at * (_DOCKS + 1) + truck.dock] += truck.crates
            lines[truck.at * (_DOCKS + 1) + _OWN] += truck.crates * (truck.payee == seat)
    for steps in range(state.players):
        other, sight = seat_after(state, seat, steps), out.seats[steps]
        observe_word(state, seat, other, sight)
        observe_mob(state, seat, other, sight)
        sight.room = squash(room[other] - state.mobs[other].crates, 8)
        sight.waiting = squash(waiting[other], 8)
        if state.phase != Phase.BIDS:
            out.seats[steps_to(state, seat, state.order[steps])].rank = 1 - steps * (1 / SEATS)
    for board in range(REMOTE_STILLS):
        still = state.stills[SEATS + board]
        if still.owner != NOBODY:
            out.table.remote_dice[board] = still.dice / DICE_A_STILL
            out.table.remote_owner[board] = 1 if still.owner == seat else -1
            working = 0 if still.shut else still.dice
            out.seats[steps_to(state, seat, still.owner)].remote_dice += working / 32
    for place in range(state.speakeasy_count):
        observe_speakeasy(state, seat, place, lines, out.speakeasies[place])
    observe_promises(state, seat, out)
    observe_question(state, seat, out)


@rule
def spread_thugs(out: Array, cards: int) -> None:
    for start in range(0, THUG_BITS, 8):
        spread_bits(out, start, cards >> start)


@rule
def observe_table(state: State, seat: int, out: TableSight) -> None:
    out.rounds_left = (state.rounds - state.round) * (1 / ROUNDS)
    out.to_bonus = state.round in BONUS_ROUNDS and state.round < state.rounds
    out.free_influence = state.free_influence
    out.payoff_requeues = state.payoff_requeues
    out.sit_downs = count_bits(state.sit_downs) / 3
    out.phase[state.phase] = 1
    out.ask[state.ask] = 1
    mob = state.mobs[seat]
    for place in range(ROUNDS):
        out.hand[place] = mob.hand[place] * (1 / MUSCLE_CARDS)
    if mob.sealed:
        out.own_bid = out.hand[mob.sealed - 1]
    if state.truck_offer != NO_CARD:
        out.truck_offer[state.truck_offer] = 1
    rivals = 0
    for other in range(state.players):
        rivals |= 0 if other == seat else state.mobs[other].thugs
    for space in range(state.players if state.phase <= Phase.PICKS else 0):
        card = state.offer[space]
        if card >= THUGS:
            out.offer_others[card - THUGS] += 1 / 8
        elif card != NO_CARD:
            out.offer_thugs[card] = 1
    for card in range(THUGS, KINDS):
        out.discarded[card - THUGS] = state.discards[card] * (1 / (DECK - THUG_CARDS))
    spread_thugs(out.own_thugs, thugs_held(state, seat))
    spread_thugs(out.rival_thugs, rivals)


@rule
def observe_mob(state: State, seat: int, other: int, out: SeatSight) -> None:
    mob, still, words = state.mobs[other], state.stills[other], state.talk.words
    out.present = 1
    out.to_act = other == state.seat
    out.done = state.done >> other & 1
    out.money = squash(mob.money, 50)
    out.lead = squash(mob.money - state.mobs[seat].money, 15)
    out.muscle = strength(state, other) * (1 / 156)
    out.markers = squash(mob.markers, 2)
    out.resting = mob.resting * (1 / 4)
    out.spare_dice = squash(mob.spare_dice, 1)
    out.spare_improvements = squash(mob.spare_improvements, 1)
    out.family_dice = (-still.dice if still.shut else still.dice) / DICE_A_STILL
    out.crates = squash(mob.crates, 8)
    out.copper = state.copper == other
    out.union_boss = state.union_boss == other
    out.warehouse = mob.warehouse
    out.debt = squash(words[other].owed[seat] - words[seat].owed[other], 6)
    threats = (state.hidden_holder == other) << len(THREATS)
    for group in range(len(THREATS)):
        threats |= (mob.thugs & THREATS[group] != 0) << group
    spread_bits(out.threats, 0, threats)


@rule
def observe_speakeasy(
    state: State, seat: int, place: int, lines: Array, out: SpeakeasySight
) -> None:
    bar = state.speakeasies[place]
    out.present = 1
    out.open = bar.open
    out.unlimited = buys_everything(state, place)
    out.short = max(bar.shaded - bar.total, 0) * (1 / MARKERS)
    out.free_circles = (bar.circles - bar.total) * (1 / MARKERS)
    out.free_spaces = (bar.spaces - bar.improvements) / 8
    out.improvements = bar.improvements / 8
    out.demand = squash(mean_demand(bar), 10)
    out.price = squash(price_for(state, bar, seat), 2)
    out.margin = squash(margin_at(bar), 2)
    for steps in range(state.players):
        out.markers[steps] = bar.markers[seat_after(state, seat, steps)] * (1 / MARKERS)
    if bar.boss != NOBODY:
        out.boss[steps_to(state, seat, bar.boss)] = 1.0 if bar.controlled else 0.5
    out.to_control = squash(2 * bar.markers[seat] - bar.total, 2)
    own_dock, ahead = dock_for(bar, seat), 0
    out.dock = Dock.MINORITY - own_dock
    if state.tickets:
        for dock in range(_DOCKS):
            crates = lines[place * (_DOCKS + 1) + dock]
            out.queued[dock] = squash(crates, 8)
            ahead += crates * (dock <= own_dock)
        out.own_queued = squash(lines[place * (_DOCKS + 1) + _OWN], 8)
    out.unmet = squash(mean_demand(bar) - ahead, 6)


@rule
def observe_promises(state: State, seat: int, out: Observation) -> None:
    placed = promise_bit(PLACED_PROMISES, 0) - 1
    mine, theirs = all_promised(state, seat) & placed, 0
    for other in range(state.players):
        theirs |= state.talk.words[other].pending[seat] & placed
    while mine:
        kind, place = divmod(lowest_bit(mine), PROMISE_CHOICES)
        out.speakeasies[place].my_word[kind] = 1
        mine &= mine - 1
    while theirs:
        kind, place = divmod(lowest_bit(theirs), PROMISE_CHOICES)
        out.speakeasies[place].their_word[kind] = 1
        theirs &= theirs - 1


@rule
def observe_question(state: State, seat: int, out: Observation) -> None:
    """Point at whatever the seat to act is being asked about."""
    table = out.table
    if state.talk.stage > Stage.FLOOR:
        observe_offer(state, seat, out)
    if state.play.card != NO_CARD:
        observe_play(state, seat, out)
    if state.truck != NO_TRUCK:
        truck = state.trucks[state.truck]
        table.truck_load = truck.crates / LARGEST_TRUCK
        table.truck_capacity = capacity(state, truck) / LARGEST_TRUCK
    if state.ask == Ask.DESTINATION:
        list_trucks(state, in_yard(state, state.seat, True), table)
    elif state.ask == Ask.VIGORISH:
        table.amount = squash(vigorish_due(state), 6)
    elif state.ask == Ask.PUBLIC_DOCK and state.truck != NO_TRUCK:
        table.amount = squash(state.demand, 6)
        out.speakeasies[state.selling].in_question = 1
        out.seats[steps_to(state, seat, state.trucks[state.truck].payee)].in_question = 1
    elif state.creditor != NOBODY:
        table.amount = squash(debt_due(state), 6)
        out.seats[steps_to(state, seat, state.creditor)].in_question = 1


@rule
def observe_offer(state: State, seat: int, out: Observation) -> None:
    own = Side.ASK if seat == state.talk.partner else Side.GIVE
    for side in range(2):
        card = term(state.talk, side, Deal.THUG)
        if card != NO_CHOICE:
            out.table.in_question[card] = 1 if side == own else -1
        for kind in range(PLACED_PROMISES):
            if term(state.talk, side, kind) != NO_CHOICE:
                out.speakeasies[term(state.talk, side, kind)].in_question = 1


@rule
def observe_play(state: State, seat: int, out: Observation) -> None:
    play = state.play
    out.table.in_question[play.card] = 1
    out.table.targets_named = play.named / MOST_TARGETS
    out.seats[steps_to(state, seat, play.by)].playing = 1
    for each in range(play.named):
        aim, target = AIMS[play.card, each], play.targets[each]
        hurt = 1 << target if aim == Aim.SEAT else victims(state, play.card, each, target)
        for other in range(state.players):
            if hurt >> other & 1:
                out.seats[steps_to(state, seat, other)].in_question = 1
        if aim == Aim.SPEAKEASY or aim == Aim.MARKER:
            out.speakeasies[target if aim == Aim.SPEAKEASY else target // SEATS].in_question = 1
        elif aim == Aim.TRUCK and each == 1:
            out.table.truck_load = state.trucks[target].crates / LARGEST_TRUCK
            out.table.truck_capacity = capacity(state, state.trucks[target]) / LARGEST_TRUCK
    if state.ask == Ask.TARGET and AIMS[play.card, play.named] == Aim.TRUCK:
        list_trucks(state, next_targets(state), out.table)


@rule
def list_trucks(state: State, trucks: int, out: TableSight) -> None:
    for place in range(min(count_bits(trucks), LISTED_TRUCKS)):
        truck = state.trucks[nth_truck(state, trucks, place)]
        out.listed_load[place] = truck.crates / LARGEST_TRUCK
        out.listed_capacity[place] = capacity(state, truck) / LARGEST_TRUCK
        out.listed_at[place] = (truck.at + 1) / SPEAKEASIES
