"""What v1 shows a seat, beyond what `observation` does."""

from mobzoo.core.compiler import rule
from mobzoo.core.counts import small_counts
from mobzoo.core.memory import flag_bits, lowest_bit, spread_bits
from mobzoo.core.negotiation.draft import term
from mobzoo.core.negotiation.ledger import pledged, promise_bit, promised
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE, PROMISE_CHOICES, Side, Stage
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after, steps_to
from mobzoo.games.bootleggers import observation
from mobzoo.games.bootleggers.cards import NO_CARD, THUGS, TWICE
from mobzoo.games.bootleggers.debts import loan, loan_round
from mobzoo.games.bootleggers.layout import PLACED_PROMISES, Deal, Pledge
from mobzoo.games.bootleggers.layout_v1 import (
    MOST_TRUCKS,
    Observation,
    SeatSight,
    SpeakeasySight,
    TableSight,
)
from mobzoo.games.bootleggers.state import (
    MUSCLE_CARDS,
    NO_TRUCK,
    NOWHERE,
    REMOTE_STILLS,
    SEATS,
    Dock,
    Interlude,
    Size,
    State,
)
from mobzoo.games.bootleggers.targets import AIMS, Aim

_DOCKS, _SIZES = len(Dock), len(Size)
_PLACED = promise_bit(PLACED_PROMISES, 0) - 1
_TWICE = tuple(map(int, TWICE))


@rule
def observe_draft(state: State, seat: int, out: Observation) -> None:
    for victim in (out.talk.own_choice[Pledge.STRIKE], out.talk.other_choice[Pledge.STRIKE]):
        if victim:  # pending strikes stay marked
            out.seats[victim - 1].marked -= 1
    observation.observe_draft(state, seat, out)
    out.table.cards_follow = state.cards_follow
    observe_mob(state, seat, out.seats[0])
    observe_question(state, seat, out)


@small_counts(observe_draft)
@rule
def observe(state: State, seat: int, out: Observation) -> None:
    observation.observe(state, seat, out)
    observe_table(state, seat, out.table)
    observe_fleet(state, seat, out)
    for steps in range(state.players - 1, -1, -1):
        other = seat_after(state, seat, steps)
        observe_mob(state, other, out.seats[steps])
        cards = state.mobs[other].thugs if steps else 0
        while cards:
            out.table.rival_thugs[lowest_bit(cards)] = steps
            cards &= cards - 1
        for to in range(state.players):
            if state.talk.words[other].pending[to]:
                observe_promises(state, seat, other, to, out)
    for place in range(state.speakeasy_count):
        observe_speakeasy(state, seat, place, out.speakeasies[place])
    observe_question(state, seat, out)


@rule
def observe_question(state: State, seat: int, out: Observation) -> None:
    if state.selling != NOWHERE:
        out.speakeasies[state.selling].in_question = 1
    if state.interlude and state.truck != NO_TRUCK:
        out.seats[steps_to(state, seat, state.trucks[state.truck].payee)].in_question = 1
    if state.talk.stage > Stage.FLOOR:
        observe_offer(state, seat, out)
    if state.play.card != NO_CARD:
        observe_targets(state, seat, out.table.targets)


@rule
def counted_from(state: State, seat: int, other: int) -> int:
    """1 for the observer, 2 for the next seat, and so on; 0 for nobody."""
    return 0 if other == NOBODY else steps_to(state, seat, other) + 1


@rule
def observe_table(state: State, seat: int, out: TableSight) -> None:
    out.round = state.round
    out.interlude[0] = state.interlude == Interlude.CARDS
    out.interlude[1] = state.interlude == Interlude.BRIBE
    out.cards_follow, out.picked, out.reordered = state.cards_follow, state.picked, state.reordered
    out.called_in, out.demand, out.sold = state.called_in, state.demand, state.sold
    for start in range(0, MUSCLE_CARDS, 24):
        shown = flag_bits(state.muscle_shown, min(start + 1, MUSCLE_CARDS - 31))
        shown >>= max(start + 32 - MUSCLE_CARDS, 0)
        for byte in range(0, 24, 8):
            spread_bits(out.muscle_shown, start + byte, shown >> byte)
    for card in range(THUGS):
        out.thugs_discarded[card] = state.discards[card]
    out.trucks_drawn = state.trucks_drawn
    for size in range(_SIZES):
        out.trucks_scrapped[size] = state.trucks_scrapped[size]
    for board in range(REMOTE_STILLS):
        still = state.stills[SEATS + board]
        out.remote_dice[board] = -still.dice if still.shut else still.dice
        out.remote_owner[board] = counted_from(state, seat, still.owner)


@rule
def observe_fleet(state: State, seat: int, out: Observation) -> None:
    fleet = out.fleet
    fleet.in_question = state.truck + 1
    for index in range(min(state.truck_count, MOST_TRUCKS)):
        truck = state.trucks[index]
        owner, operator = steps_to(state, seat, truck.owner), steps_to(state, seat, truck.operator)
        fleet.size[index] = -truck.size - 1 if truck.favor else truck.size + 1
        fleet.owner[index], fleet.operator[index] = owner + 1, operator + 1
        fleet.payee[index] = steps_to(state, seat, truck.payee) + 1
        fleet.crates[index] = truck.crates - (state.unasked_trucks >> index & 1)
        fleet.ticket[index] = truck.ticket
        fleet.line[index] = (_DOCKS * truck.at + truck.dock + 1) * (truck.at != NOWHERE)
        if owner != operator or truck.favor:
            out.seats[operator].rented += 1
            out.seats[owner].lent += owner != operator


@rule
def observe_mob(state: State, other: int, out: SeatSight) -> None:
    mob = state.mobs[other]
    out.has_turn, out.supply = state.turn == other, mob.supply
    for each in range(len(_TWICE)):
        out.doubles[each] = (mob.thugs >> _TWICE[each] & 1) + (
            mob.second_copies >> _TWICE[each] & 1
        )
    out.heard, out.admitted = state.heard >> other & 1, state.admitted >> other & 1
    out.asked = state.play.asked >> other & 1


@rule
def observe_speakeasy(state: State, seat: int, place: int, out: SpeakeasySight) -> None:
    bar = state.speakeasies[place]
    for steps in range(state.players):
        out.cargo[steps] = bar.due[seat_after(state, seat, steps)]
    out.busted, out.thirsty, out.word_of_mouth = bar.busted, bar.thirsty, bar.word_of_mouth
    out.heat, out.payoff = (
        counted_from(state, seat, bar.heat),
        counted_from(state, seat, bar.payoff),
    )


@rule
def rounds_of_truce(state: State, giver: int, to: int) -> int:
    """Counting this one."""
    last = pledged(state, giver, to, Pledge.TRUCE) + 1
    return last - state.round + 1 if last else 0


@rule
def observe_promises(state: State, seat: int, giver: int, to: int, out: Observation) -> None:
    word, by, at = state.talk.words[giver], steps_to(state, seat, giver), steps_to(state, seat, to)
    sight = out.seats[by]
    sight.owes[at], sight.loans[at] = word.owed[to], loan(state, giver, to)
    sight.peace[at] = max(rounds_of_truce(state, giver, to), promised(state, giver, to, Deal.PEACE))
    victim = pledged(state, giver, to, Pledge.STRIKE)
    if victim != NO_CHOICE:
        out.seats[steps_to(state, seat, victim)].marked += 1
    if to == seat:
        observe_pledges(state, seat, giver, to, sight.to_me)
    elif giver == seat:
        observe_pledges(state, seat, giver, to, out.seats[at].from_me)
    placed = word.pending[to] & _PLACED
    while placed:
        kind, place = divmod(lowest_bit(placed), PROMISE_CHOICES)
        placed &= placed - 1
        if giver == seat:
            out.speakeasies[place].my_word[kind] |= 1 << at
        elif to == seat:
            out.speakeasies[place].their_word[kind] |= 1 << by
        else:
            out.speakeasies[place].others_word[kind] += 1


@rule
def observe_pledges(state: State, seat: int, giver: int, to: int, out: Array) -> None:
    out[0] = pledged(state, giver, to, Deal.SHIP) // DETAILS + 1
    out[1] = loan_round(state, giver, to) - state.round if loan(state, giver, to) else 0
    out[2] = rounds_of_truce(state, giver, to)
    out[3] = pledged(state, giver, to, Pledge.THREAT) + 1
    out[4] = counted_from(state, seat, pledged(state, giver, to, Pledge.STRIKE))


@rule
def observe_offer(state: State, seat: int, out: Observation) -> None:
    talk = state.talk
    own = Side.ASK if seat == talk.partner else Side.GIVE
    for side in range(2):
        card, victim = term(talk, side, Pledge.THREAT), term(talk, side, Pledge.STRIKE)
        if card != NO_CHOICE:
            out.table.in_question[card] = 1 if side == own else -1
        if victim != NO_CHOICE:
            choices = out.talk.own_choice if side == own else out.talk.other_choice
            choices[Pledge.STRIKE] = counted_from(state, seat, victim)
            out.seats[steps_to(state, seat, victim)].marked += 1
    if talk.detail and talk.kind == Deal.SHIP:
        out.speakeasies[talk.detail - 1].in_question = 1


@rule
def observe_targets(state: State, seat: int, out: Array) -> None:
    play = state.play
    for each in range(play.named):
        aim, target = AIMS[play.card, each], play.targets[each]
        if aim == Aim.SEAT or aim == Aim.MARKER or (aim == Aim.STILL and target < SEATS):
            target += steps_to(state, seat, target % SEATS) - target % SEATS
        out[each] = target + 1
