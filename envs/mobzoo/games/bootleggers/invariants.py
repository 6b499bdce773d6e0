"""What holds in every position of Bootleggers: every card, truck and marker is accounted for."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import scratch_ints
from mobzoo.core.negotiation.ledger import choices_in, pledged, promise_bit, stake_in
from mobzoo.core.negotiation.state import DETAILS, NO_CHOICE
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import DECK, KINDS, NO_CARD, THUGS, Card
from mobzoo.games.bootleggers.layout import Deal, Pledge
from mobzoo.games.bootleggers.layout_v1 import MOST_TRUCKS, TERMS
from mobzoo.games.bootleggers.state import (
    DICE_A_STILL,
    MARKERS,
    MUSCLE_CARDS,
    NOWHERE,
    SEATS,
    STILLS,
    TRUCK_CARDS,
    Phase,
    Size,
    State,
)

_SIZES = len(Size)
_LASTING = promise_bit(Pledge.REPAYMENT, 0) | promise_bit(Pledge.TRUCE, 0)
_PROMISES = TERMS.promise_kinds
_MUSCLE_VALUES = MUSCLE_CARDS + 1


@rule
def check(state: State) -> None:
    assert 1 <= state.round <= state.rounds, "the game has run past its last round"
    check_men_of_action(state)
    check_muscle(state)
    check_trucks(state)
    for place in range(state.speakeasy_count):
        bar, total = state.speakeasies[place], 0
        for seat in range(state.players):
            assert bar.markers[seat] >= 0, "a marker was taken that wasn't there"
            total += bar.markers[seat]
        assert total == bar.total <= bar.circles, "a speakeasy's markers are miscounted"
        assert 0 <= bar.improvements <= bar.spaces, "too many improvements"
    improvements = 0
    between_rounds = state.phase == Phase.BIDS or state.over > state.truncated
    for seat in range(state.players):
        mob = state.mobs[seat]
        assert mob.money >= 0, "money is negative"
        assert mob.crates >= 0, "crates are negative"
        assert min(mob.supply, mob.markers, mob.resting) >= 0, "markers are negative"
        assert min(mob.spare_dice, mob.spare_improvements) >= 0, "the back room is overdrawn"
        markers = mob.supply + mob.markers + mob.resting
        for place in range(state.speakeasy_count):
            markers += state.speakeasies[place].markers[seat]
        assert markers == MARKERS, "a marker is lost"
        assert state.stills[seat].owner == seat, "a family still changed hands"
        assert state.stills[seat].dice >= 1, "a family still lost its last die"
        improvements += mob.spare_improvements
        for to in range(state.players):
            pending = state.talk.words[seat].pending[to]
            if state.wide_talk and state.over == state.truncated:
                pending &= ~_LASTING
            assert pending == 0 or not between_rounds, "a promise was never judged"
            if state.wide_talk:
                check_pledges(state, seat, to)
    for place in range(state.speakeasy_count):
        improvements += state.speakeasies[place].improvements
    assert improvements <= state.discards[Card.SPEAKEASY_IMPROVEMENT], "an improvement from nowhere"
    for index in range(STILLS):
        assert 0 <= state.stills[index].dice <= DICE_A_STILL, "a still has too many dice"


@rule
def check_pledges(state: State, giver: int, to: int) -> None:
    word = state.talk.words[giver]
    for kind in _PROMISES:
        pending = choices_in(word.pending[to], kind) != 0
        assert pending or stake_in(state, giver, to, kind) == 0, "a stake outlived its promise"
        if kind == Deal.SHIP or kind >= Pledge.REPAYMENT:
            assert pending == (pledged(state, giver, to, kind) != NO_CHOICE), "a pledge is lost"
    truce = pledged(state, giver, to, Pledge.TRUCE)
    repayment = pledged(state, giver, to, Pledge.REPAYMENT)
    assert truce == NO_CHOICE or truce + 1 >= state.round, "a truce ran past its round"
    assert repayment == NO_CHOICE or repayment // DETAILS + 1 >= state.round, "a loan is overdue"
    assert pledged(state, giver, to, Pledge.STRIKE) not in (giver, to), "a strike has no third seat"
    assert word.kept[to] or not word.kept_stakes[to], "a stake with no promise kept"
    assert word.broken_stakes[to] >= word.broken[to], "a promise was broken over nothing"


@rule
def check_men_of_action(state: State) -> None:
    found = scratch_ints(KINDS)
    for place in range(state.drawn, DECK):
        found[state.deck[place]] += 1
    for space in range(SEATS):
        if state.offer[space] != NO_CARD:
            found[state.offer[space]] += 1
    for seat in range(state.players):
        mob = state.mobs[seat]
        for card in range(THUGS):
            found[card] += (mob.thugs >> card & 1) + (mob.second_copies >> card & 1)
    if state.hidden_holder != NOBODY:
        assert 0 <= state.hidden_card < THUGS, "only a thug card stays face down"
        found[state.hidden_card] += 1
    if state.play.card != NO_CARD:
        found[state.play.card] += 1
    found[Card.FRIENDLY_UNION_BOSS] += state.union_boss != NOBODY
    for card in range(KINDS):
        assert found[card] + state.discards[card] == state.copies[card], "a card is lost"


@rule
def check_muscle(state: State) -> None:
    found, shown = scratch_ints(_MUSCLE_VALUES), 0
    for seat in range(state.players):
        for place in range(state.hand_size):
            found[state.mobs[seat].hand[place]] += 1
    assert found[0] == 0, "a muscle hand is short"
    for card in range(1, _MUSCLE_VALUES):
        assert found[card] + state.muscle_shown[card] <= 1, "a muscle card is in two places"
        shown += state.muscle_shown[card]
    assert shown == state.players * (state.rounds - state.hand_size), "a muscle card is lost"


@rule
def check_trucks(state: State) -> None:
    assert state.truck_count <= MOST_TRUCKS, "more trucks than can be observed"
    found = scratch_ints(_SIZES)
    found[Size.SMALL] -= state.players
    for place in range(state.trucks_drawn, TRUCK_CARDS):
        found[state.truck_deck[place]] += 1
    if state.truck_offer != NO_CARD:
        found[state.truck_offer] += 1
    for index in range(state.truck_count):
        truck = state.trucks[index]
        found[truck.size] += 1 - truck.favor
        assert 0 <= truck.crates <= state.capacities[truck.size], "a truck is overloaded"
        assert 0 <= truck.owner < state.players, "a truck has no owner"
        if state.phase < Phase.LOADING:
            assert truck.crates == 0, "a truck kept its load"
            assert truck.at == NOWHERE, "a truck never came home"
        if state.phase == Phase.BIDS:
            assert truck.operator == truck.owner, "a rented truck was kept"
            assert not truck.favor, "a Favor was kept"
    for size in range(_SIZES):
        assert found[size] + state.trucks_scrapped[size] == state.truck_cards[size], "truck lost"
