"""The heuristic's answer to each question that the game asks."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, scratch_floats
from mobzoo.core.negotiation.ledger import (
    all_promised,
    fine_for_a_breach,
    pledged,
    promise_bit,
    promised,
)
from mobzoo.core.negotiation.state import DETAILS
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, steps_to
from mobzoo.games.bootleggers.cards import KINDS, NO_CARD, THUGS, Card
from mobzoo.games.bootleggers.debts import debt_due
from mobzoo.games.bootleggers.layout import (
    AMOUNT,
    BID,
    IMPROVE,
    MARKER,
    NEW_STILL,
    NO,
    PASS,
    PLACE,
    SEND,
    STILL,
    TAKE,
    TAKE_TRUCK,
    THUG,
    TRUCK,
    WHERE,
    WHO,
    YES,
    Deal,
    Pledge,
)
from mobzoo.games.bootleggers.mobs import stills_with_room, thugs_held
from mobzoo.games.bootleggers.shipping import nth_truck
from mobzoo.games.bootleggers.state import (
    DICE_A_STILL,
    REMOTE_STILLS,
    SEATS,
    SPEAKEASIES,
    Ask,
    Phase,
    State,
)
from mobzoo.games.bootleggers.targets import AIMS, Aim, playable
from mobzoo.games.bootleggers.thugs import vigorish_due
from mobzoo.games.bootleggers.windows import next_targets
from mobzoo_agents.heuristics.bootleggers.bargaining import talk
from mobzoo_agents.heuristics.bootleggers.business import (
    A_DIE,
    Style,
    die_worth,
    improvement_worth,
    influence_worth,
    production,
    rate_placements,
    rivalry,
    rounds_left,
    truck_worth,
)
from mobzoo_agents.heuristics.bootleggers.market import haul_worth, trip_worth, welcome
from mobzoo_agents.heuristics.bootleggers.thugs import (
    NEVER,
    best_card,
    best_improvement,
    best_target,
    harm_of_play,
    held_worth,
    price_of_a_breach,
)


@rule
def card_worth(state: State, seat: int, card: int) -> float:
    if card < THUGS:
        return held_worth(state, card)
    if card == Card.INFLUENCE or card == Card.DOUBLE_INFLUENCE:
        return influence_worth(state, seat, 1 if card == Card.INFLUENCE else 2)
    if card == Card.SPEAKEASY_IMPROVEMENT:
        return best_improvement(state, seat, False)
    if stills_with_room(state, seat) == 0:
        return die_worth(state, seat, 1) if card == Card.DOUBLE_STILL_IMPROVEMENT else 0.0
    return die_worth(state, seat, 1 if card == Card.STILL_IMPROVEMENT else 2)


@rule
def offered_truck_worth(state: State, seat: int) -> float:
    size = state.truck_offer
    if size == NO_CARD or state.mobs[seat].money < state.truck_prices[size]:
        return -0.5
    return truck_worth(state, seat, size) - state.truck_prices[size]


@rule
def bid(state: State) -> int:
    """High when the best card on offer stands out, and when the queues have come to matter."""
    best = total = offered_truck_worth(state, state.seat)
    for space in range(state.players):
        worth = card_worth(state, state.seat, state.offer[space])
        best, total = max(best, worth), total + worth
    edge = (best - total / (state.players + 1)) / (4 + 0.8 * rounds_left(state))
    return BID + min(int(edge * 0.8 * state.hand_size), state.hand_size - 1)


@rule
def pick(state: State, mask: Array) -> int:
    best = TAKE_TRUCK
    most = offered_truck_worth(state, state.seat) if mask[TAKE_TRUCK] else NEVER
    for card in range(KINDS):
        if mask[TAKE + card]:
            worth = card_worth(state, state.seat, card)
            if worth > most:
                best, most = TAKE + card, worth
    return best


@rule
def has_done_enough(state: State, kind: int, place: int) -> bool:
    """In v1 a promise stays pending after the deed, until the round ends."""
    seat = state.seat
    evidence, done = state.evidence[seat], True
    for to in range(state.players):
        if promised(state, seat, to, kind, place) and kind == Deal.SHIP:
            done &= evidence.sent[place] > pledged(state, seat, to, kind) // DETAILS
        elif promised(state, seat, to, kind, place):
            done &= evidence.placed[to] >> place & 1 != 0
    return done


@rule
def word_worth(state: State, style: int, to_do: int, not_to: int, place: int) -> float:
    """The pull of the seat's promises toward acting at a speakeasy, or away from it."""
    pending = all_promised(state, state.seat)
    pull = int(pending & promise_bit(to_do, place) != 0)
    if state.judges_harm and pull and has_done_enough(state, to_do, place):
        pull = 0
    pull -= int(pending & promise_bit(not_to, place) != 0)
    return pull * (price_of_a_breach(state) if style == Style.RAT else -NEVER / 2)


@rule
def place_marker(state: State, mask: Array, style: int) -> int:
    best, most, worths = PASS, 0.0, scratch_floats(SPEAKEASIES)
    rate_placements(state, state.seat, state.mobs[state.seat].markers, worths)
    for place in range(state.speakeasy_count):
        if mask[PLACE + place]:
            worth = worths[place] + word_worth(
                state, style, Deal.INFLUENCE, Deal.NO_INFLUENCE, place
            )
            if worth > most:
                best, most = PLACE + place, worth
    return best


@rule
def use_window(state: State, mask: Array, style: int) -> int:
    seat = state.seat
    card = best_card(state, seat, style, playable(state, seat, thugs_held(state, seat)))
    if card != NOBODY:
        return THUG + card
    for still in range(REMOTE_STILLS, -1, -1):  # the Copper never visits a remote still
        if mask[STILL + still]:
            return STILL + still
    if state.phase == Phase.WINDOW_AFTER_DISPATCH or state.phase == Phase.WINDOW_BEFORE_PRODUCTION:
        best, most = PASS, 0.5 * rounds_left(state)
        for place in range(state.speakeasy_count):
            if mask[IMPROVE + place] and state.speakeasies[place].open:
                worth = improvement_worth(state, seat, place)
                if worth > most:
                    best, most = IMPROVE + place, worth
        return place_marker(state, mask, style) if best == PASS and state.free_influence else best
    return PASS


@rule
def aim_card(state: State, mask: Array, style: int) -> int:
    play, seat = state.play, state.seat
    target, worth = best_target(state, seat, style, play.card, play.named)
    aim = AIMS[play.card, play.named]
    if mask[PASS] and worth <= 0:
        return PASS
    if aim == Aim.SPEAKEASY:
        return WHERE + target
    if aim == Aim.MARKER:
        return MARKER + target // SEATS * SEATS + steps_to(state, seat, target % SEATS)
    if aim == Aim.SEAT:
        return WHO + steps_to(state, seat, target)
    if aim == Aim.STILL:
        return STILL + max(target - SEATS + 1, 0)
    if aim == Aim.AMOUNT:
        return AMOUNT + target
    trucks = next_targets(state)
    for skip in range(count_bits(trucks)):
        if nth_truck(state, trucks, skip) == target:
            return TRUCK + skip
    return TRUCK


@rule
def dispatch(state: State, mask: Array, style: int) -> int:
    best, most = SEND, 2 * NEVER
    for place in range(state.speakeasy_count):
        if mask[SEND + place]:
            worth = trip_worth(state, state.seat, place, state.trucks[state.truck].crates)
            worth += word_worth(state, style, Deal.SHIP, Deal.NO_SHIPPING, place)
            if worth > most:
                best, most = SEND + place, worth
    return best


@rule
def admits(state: State, style: int) -> bool:
    seat, seller = state.seat, state.trucks[state.truck].payee
    a_crate = welcome(state, seat, seller, state.selling)
    worth = a_crate * min(state.trucks[state.truck].crates, state.demand)
    if promised(state, seat, seller, Deal.PUBLIC_DOCK, state.selling):
        return style != Style.RAT or worth + price_of_a_breach(state) > 0
    return seller == seat or worth > 0


@rule
def pays_vigorish(state: State) -> bool:
    seat, room = state.seat, state.mobs[state.seat].room
    made = production(state, seat)
    left = made - A_DIE * state.stills[state.play.targets[1]].dice
    saved = haul_worth(state, seat, int(made), room) - haul_worth(state, seat, int(left), room)
    return saved > vigorish_due(state) * (1 + rivalry(state, seat, state.play.by))


@rule
def says_yes(state: State, style: int) -> bool:
    if state.ask == Ask.PUBLIC_DOCK:
        return admits(state, style)
    if state.ask == Ask.VIGORISH:
        return pays_vigorish(state)
    if state.ask == Ask.DEBT:
        return style != Style.RAT or debt_due(state) < price_of_a_breach(state)
    return True  # fill every truck


@rule
def has_promised_not_to_cancel(state: State) -> bool:
    seat, player = state.seat, state.play.by
    if state.wide_talk and (
        promised(state, seat, player, Pledge.TRUCE)
        or pledged(state, seat, player, Pledge.THREAT) == Card.INVESTIGATION
    ):
        return True
    return promised(state, seat, player, Deal.PEACE)


@rule
def choose(state: State, mask: Array, style: int, key: int) -> int:
    question, seat = state.ask, state.seat
    if question == Ask.TALK:
        return talk(state, mask, style)
    if question == Ask.BID:
        return bid(state)
    if question == Ask.PICK:
        return pick(state, mask)
    if question == Ask.WINDOW:
        return use_window(state, mask, style)
    if question == Ask.PLACE:
        return place_marker(state, mask, style)
    if question == Ask.DESTINATION:
        return dispatch(state, mask, style)
    if question == Ask.TARGET:
        return aim_card(state, mask, style)
    if question == Ask.DICE_OR_STILL:
        full = state.stills[seat].dice == DICE_A_STILL and stills_with_room(state, seat) == 0
        return NEW_STILL if mask[NEW_STILL] and full else YES
    if question == Ask.INVESTIGATE:
        bound = has_promised_not_to_cancel(state)
        at_peace, fine = bound and style != Style.RAT, bound * fine_for_a_breach(state)
        worth_it = harm_of_play(state, seat) > min(5.0, rounds_left(state)) + fine
        cancels = mask[THUG + Card.INVESTIGATION] and worth_it and not at_peace
        return THUG + Card.INVESTIGATION if cancels else PASS
    return YES if mask[YES] and says_yes(state, style) else NO
