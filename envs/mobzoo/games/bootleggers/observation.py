"""Bootleggers as one seat sees it in v0. `observation_v1` adds to it."""

from typing import Any

from mobzoo.core.compiler import rule
from mobzoo.core.counts import small_counts
from mobzoo.core.memory import clear, count_bits, lowest_bit, spread_bits
from mobzoo.core.negotiation.draft import term
from mobzoo.core.negotiation.ledger import all_promised, promise_bit
from mobzoo.core.negotiation.observation import (
    observe_talk,
    observe_word,
    reobserve_talk,
)
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE, PROMISE_CHOICES, Side, Stage
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after, steps_to
from mobzoo.games.bootleggers.cards import KINDS, NO_CARD, THREATS, THUGS
from mobzoo.games.bootleggers.debts import debt_due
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
from mobzoo.games.bootleggers.sales import margin_at, price_for, twice_mean_demand
from mobzoo.games.bootleggers.shipping import capacity, in_yard, nth_truck
from mobzoo.games.bootleggers.state import (
    BONUS_ROUNDS,
    NO_TRUCK,
    REMOTE_STILLS,
    ROUNDS,
    SEATS,
    SPEAKEASIES,
    Ask,
    Dock,
    Phase,
    Size,
    State,
)
from mobzoo.games.bootleggers.targets import AIMS, Aim, victims
from mobzoo.games.bootleggers.thugs import vigorish_due
from mobzoo.games.bootleggers.windows import next_targets

_DOCKS, _SIZES = len(Dock), len(Size)


@rule
def observe_draft(state: State, seat: int, out: Any) -> None:
    reobserve_talk(state, seat, out)
    observe_threats(state, seat, out.seats[0])  # naming one's face-down card turns it up
    clear(out.table.in_question)
    for place in range(SPEAKEASIES):
        out.speakeasies[place].in_question = 0
    observe_question(state, seat, out)


@small_counts(observe_draft)
@rule
def observe(state: State, seat: int, out: Any) -> None:
    """Fills an `Observation`, or the fields that v1's shares with it."""
    observe_table(state, seat, out.table)
    observe_talk(state, seat, out.talk)
    for steps in range(state.players):
        other, sight = seat_after(state, seat, steps), out.seats[steps]
        observe_word(state, seat, other, sight)
        observe_mob(state, seat, other, sight)
        rank = (SEATS - steps) * (state.phase != Phase.BIDS)
        out.seats[steps_to(state, seat, state.order[steps])].rank = rank
    for place in range(state.speakeasy_count):
        observe_speakeasy(state, seat, place, out.speakeasies[place])
    if not state.observes_all:
        observe_promises(state, seat, out)
    observe_question(state, seat, out)


@rule
def spread_thugs(out: Array, cards: int) -> None:
    for start in range(0, THUG_BITS, 8):
        spread_bits(out, start, cards >> start)


@rule
def observe_table(state: State, seat: int, out: TableSight) -> None:
    out.rounds_left = state.rounds - state.round
    out.to_bonus = state.round in BONUS_ROUNDS and state.round < state.rounds
    out.free_influence = state.free_influence
    out.payoff_requeues = state.payoff_requeues
    out.sit_downs = count_bits(state.sit_downs)
    out.phase[state.phase] = 1
    out.ask[state.ask] = 1
    mob = state.mobs[seat]
    for place in range(ROUNDS):
        out.hand[place] = mob.hand[place]
    if mob.sealed:
        out.own_bid = mob.hand[mob.sealed - 1]
    for size in range(_SIZES):
        out.truck_offer[size] = state.truck_offer == size
    for space in range(state.players if state.phase <= Phase.PICKS else 0):
        card = state.offer[space]
        if card >= THUGS:
            out.offer_others[card - THUGS] += 1
        elif card != NO_CARD:
            out.offer_thugs[card] = 1
    for card in range(THUGS, KINDS):
        out.discarded[card - THUGS] = state.discards[card]
    rivals = 0
    for other in range(SEATS):
        rivals |= state.mobs[other].thugs * (other != seat)
    spread_thugs(out.own_thugs, thugs_held(state, seat))
    spread_thugs(out.rival_thugs, rivals)
    for board in range(REMOTE_STILLS):
        still = state.stills[SEATS + board]
        out.remote_dice[board] = still.dice
        out.remote_owner[board] = 2 * (still.owner == seat) - (still.owner != NOBODY)


@rule
def observe_mob(state: State, seat: int, other: int, out: SeatSight) -> None:
    mob, still, words = state.mobs[other], state.stills[other], state.talk.words
    out.present = 1
    out.to_act = other == state.seat
    out.done = state.done >> other & 1
    out.money = mob.money
    out.lead = mob.money - state.mobs[seat].money
    out.muscle = strength(state, other)
    out.markers = mob.markers
    out.resting = mob.resting
    out.spare_dice = mob.spare_dice
    out.spare_improvements = mob.spare_improvements
    out.family_dice = -still.dice if still.shut else still.dice
    out.remote_dice = mob.remote_dice
    out.crates = mob.crates
    out.room = mob.room - mob.crates
    out.waiting = mob.waiting
    for size in range(_SIZES):
        out.trucks[size] = mob.operates[size]
    out.copper = state.copper == other
    out.union_boss = state.union_boss == other
    out.warehouse = mob.warehouse
    out.debt = words[other].owed[seat] - words[seat].owed[other]
    observe_threats(state, other, out)


@rule
def observe_threats(state: State, other: int, out: SeatSight) -> None:
    hides_one = state.hidden_holder == other
    spread_bits(out.threats, 0, state.mobs[other].threats | hides_one << len(THREATS))


@rule
def observe_speakeasy(state: State, seat: int, place: int, out: SpeakeasySight) -> None:
    bar = state.speakeasies[place]
    out.present = 1
    out.open = bar.open
    out.unlimited = buys_everything(state, place)
    out.short = max(bar.shaded - bar.total, 0)
    out.free_circles = bar.circles - bar.total
    out.free_spaces = bar.spaces - bar.improvements
    out.improvements = bar.improvements
    out.demand = twice_mean_demand(bar)
    out.price = price_for(state, bar, seat)
    out.margin = margin_at(bar)
    for steps in range(SEATS):
        if steps < state.players:
            out.markers[steps] = bar.markers[seat_after(state, seat, steps)]
    out.boss[steps_to(state, seat, max(bar.boss, 0))] = (bar.boss != NOBODY) + bar.controlled
    out.to_control = 2 * bar.markers[seat] - bar.total
    own_dock, ahead = dock_for(bar, seat), 0
    out.dock = Dock.MINORITY - own_dock
    for dock in range(_DOCKS):
        out.queued[dock] = bar.queued[dock]
        ahead += bar.queued[dock] * (dock <= own_dock)
    out.own_queued = bar.due[seat]
    out.unmet = twice_mean_demand(bar) - 2 * ahead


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
        table.truck_load = truck.crates
        table.truck_capacity = capacity(state, truck)
    if state.ask == Ask.DESTINATION:
        list_trucks(state, in_yard(state, state.seat, True), table)
    elif state.ask == Ask.VIGORISH:
        table.amount = vigorish_due(state)
    elif state.ask == Ask.PUBLIC_DOCK and state.truck != NO_TRUCK:
        table.amount = state.demand
        out.speakeasies[state.selling].in_question = 1
        out.seats[steps_to(state, seat, state.trucks[state.truck].payee)].in_question = 1
    elif state.creditor != NOBODY:
        table.amount = debt_due(state)
        out.seats[steps_to(state, seat, state.creditor)].in_question = 1


@rule
def observe_offer(state: State, seat: int, out: Observation) -> None:
    own = Side.ASK if seat == state.talk.partner else Side.GIVE
    for side in range(2):
        card = term(state.talk, side, Deal.THUG)
        if card != NO_CHOICE:
            out.table.in_question[card] = 1 if side == own else -1
        for kind in range(PLACED_PROMISES):
            place = term(state.talk, side, kind)
            if state.wide_talk and place != NO_CHOICE:
                place %= DETAILS
            out.speakeasies[max(place, 0)].in_question |= place != NO_CHOICE


@rule
def observe_play(state: State, seat: int, out: Observation) -> None:
    play = state.play
    out.table.in_question[play.card] = 1
    out.table.targets_named = play.named
    out.seats[steps_to(state, seat, play.by)].playing = 1
    for each in range(play.named):
        aim, target = AIMS[play.card, each], play.targets[each]
        hurt = 1 << target if aim == Aim.SEAT else victims(state, play.card, each, target)
        for other in range(state.players):
            if hurt >> other & 1:
                out.seats[steps_to(state, seat, other)].in_question = 1
        if aim == Aim.SPEAKEASY or aim == Aim.MARKER:
            out.speakeasies[target if aim == Aim.SPEAKEASY else target // SEATS].in_question = 1
        elif aim == Aim.STILL:
            out.table.still_dice = state.stills[target].dice * (1 if target < SEATS else -1)
        elif aim == Aim.AMOUNT:
            out.table.amount = target + 1
        elif aim == Aim.TRUCK and each == 1:
            out.table.truck_load = state.trucks[target].crates
            out.table.truck_capacity = capacity(state, state.trucks[target])
    if state.ask == Ask.TARGET and AIMS[play.card, play.named] == Aim.TRUCK:
        list_trucks(state, next_targets(state), out.table)


@rule
def list_trucks(state: State, trucks: int, out: TableSight) -> None:
    for place in range(min(count_bits(trucks), LISTED_TRUCKS)):
        truck = state.trucks[nth_truck(state, trucks, place)]
        out.listed_load[place] = truck.crates
        out.listed_capacity[place] = capacity(state, truck)
        out.listed_at[place] = truck.at + 1
