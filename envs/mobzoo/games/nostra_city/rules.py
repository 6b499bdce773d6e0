"""The course of a game of Nostra City: which phase is next, who is asked, and what.

All that decides this is open to the whole table.
"""

from mobzoo.core.compiler import rule
from mobzoo.core.events import emit
from mobzoo.core.negotiation.sit_down import in_session
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY, seat_after
from mobzoo.games.nostra_city.business import (
    allow_collections,
    allow_shares,
    announce,
    collect,
    open_businesses,
    share,
)
from mobzoo.games.nostra_city.deal import deal
from mobzoo.games.nostra_city.events import Event
from mobzoo.games.nostra_city.layout import BILL, COLLECT, PASS, SPACE, TITLE
from mobzoo.games.nostra_city.meeting import (
    allow_bids,
    allow_stakes,
    allow_titles,
    begin_bid,
    bid_to_refund,
    continue_auctions,
    hand_title,
    latest_bid,
    open_spaces,
    stake,
    take_back,
    turn_over_locations,
)
from mobzoo.games.nostra_city.promises import (
    allow_talk,
    begin_sit_down,
    judge_shares,
    note_who_is_armed,
    review_excuses,
    talk,
)
from mobzoo.games.nostra_city.reception import begin_reception, end_reception
from mobzoo.games.nostra_city.state import BANK_LIMIT, JUNE, Phase, State, Step
from mobzoo.games.nostra_city.table import (
    allow_bills,
    allow_cards,
    ask,
    card_chosen,
    commit,
    discard_bill,
    end_turn,
    free_turfs,
    free_wiseguys,
    on_turn,
)
from mobzoo.games.nostra_city.trial import allow_bribes, begin_bribe, bribe, can_bribe, end_trial
from mobzoo.games.nostra_city.vendetta import (
    aim,
    allow_defences,
    allow_paybacks,
    answer_wrong,
    avengers,
    defend,
    hear_next_wrong,
    marks,
    play_payback,
    tempt_to_strike,
)
from mobzoo.games.nostra_city.verdict import final_verdict

_FOUR_PHASES = 1 << Phase.BUSINESS | 1 << Phase.MEETING | 1 << Phase.TRIAL | 1 << Phase.RECEPTION
_TURN_STEPS = 1 << Step.COLLECT | 1 << Step.BID | 1 << Step.CORRUPT | 1 << Step.PAYBACK
_OPEN_STEPS = 1 << Step.TALK | 1 << Step.WISEGUY | 1 << Step.TURF | 1 << Step.TITLE | 1 << Step.AIM


@rule
def reset(state: State) -> None:
    deal(state)
    begin_phase(state, Phase.TALK_BEFORE_BUSINESS)
    proceed(state)


@rule
def begin_phase(state: State, phase: int) -> None:
    state.phase, state.leader, state.turn = phase, state.first, 0
    if _FOUR_PHASES >> phase & 1:
        emit(state, Event.PHASE, state.leader, phase)
    if phase == Phase.RECEPTION:
        begin_reception(state)
    elif phase == Phase.MEETING or phase == Phase.TRIAL:
        review_excuses(state)
    elif phase == Phase.TALK_BEFORE_BUSINESS:
        emit(state, Event.MONTH, NOBODY, state.month)
        if state.talk_before_business:
            begin_sit_down(state)
    elif phase == Phase.TALK_BEFORE_MEETING and state.talk_before_meeting:
        begin_sit_down(state)


@rule
def end_phase(state: State) -> None:
    following = state.phase + 1
    if state.phase == Phase.BUSINESS:
        judge_shares(state)
    elif state.phase == Phase.MEETING:
        turn_over_locations(state)
    elif state.phase == Phase.TRIAL:
        end_trial(state)
        following = Phase.LAST_PAYBACKS if state.month == JUNE else Phase.RECEPTION
    elif state.phase == Phase.RECEPTION:
        end_reception(state)
        following = Phase.TALK_BEFORE_BUSINESS
    elif state.phase == Phase.LAST_PAYBACKS:
        final_verdict(state)
        return
    begin_phase(state, following)


@rule
def proceed(state: State) -> None:
    """Play on until somebody has to decide something."""
    while state.step == Step.NONE and not state.over:
        if state.wronged:
            hear_next_wrong(state)
        elif not continue_phase(state):
            end_phase(state)


@rule
def continue_phase(state: State) -> bool:
    if state.phase == Phase.TALK_BEFORE_BUSINESS or state.phase == Phase.TALK_BEFORE_MEETING:
        state.step = Step.TALK if in_session(state) else Step.NONE
        return in_session(state)
    if state.phase == Phase.AUCTIONS:
        return continue_auctions(state)
    if not state.weighs_promises and _FOUR_PHASES >> state.phase & 1 == 0:  # a payback window
        note_who_is_armed(state)
    while state.turn < state.players:
        step = question_for(state, on_turn(state))
        if state.weighs_promises and step == Step.PAYBACK:
            tempt_to_strike(state, on_turn(state))
        if step != Step.NONE:
            ask(state, on_turn(state), step)
            return True
        end_turn(state)
    return False


@rule
def question_for(state: State, seat: int) -> int:
    """What the seat on turn is asked, or NONE if all can see that it has nothing to do."""
    if state.phase == Phase.BUSINESS:
        return Step.COLLECT if open_businesses(state, seat) else Step.NONE
    if state.phase == Phase.MEETING:
        return Step.BID if open_spaces(state, seat) else Step.NONE
    if state.phase == Phase.TRIAL:
        return Step.CORRUPT if can_bribe(state, seat) else Step.NONE
    if state.phase == Phase.RECEPTION:
        return Step.DISCARD if state.bills.total[seat] > BANK_LIMIT else Step.NONE
    return Step.PAYBACK if state.vendettas.total[seat] else Step.NONE


@rule
def legal(state: State, mask: Array) -> None:
    seat, step = state.seat, state.step
    if step == Step.TALK:
        allow_talk(state, mask)
    elif step == Step.WISEGUY:
        allow_cards(mask, free_wiseguys(state, seat))
    elif step == Step.TURF:
        allow_cards(mask, free_turfs(state, seat) & state.box.turfs_in[state.business])
    elif step == Step.STAKE:
        allow_stakes(state, seat, mask)
    elif step == Step.TAKE_BACK:
        allow_bills(mask, bid_to_refund(state, seat).bills)
    elif step == Step.TITLE:
        allow_titles(state, seat, mask)
    elif step == Step.BRIBE:
        allow_bribes(state, seat, mask)
    elif step == Step.DISCARD:
        allow_bills(mask, state.bills.count[seat])
    elif step == Step.AIM:
        allow_cards(mask, marks(state, state.target, state.payback))
    else:
        mask[PASS] = 1
        allow_if_willing(state, seat, mask)


@rule
def allow_if_willing(state: State, seat: int, mask: Array) -> None:
    """The moves of the steps that a seat may always decline."""
    if state.step == Step.COLLECT:
        allow_collections(state, seat, mask)
    elif state.step == Step.SHARE:
        allow_shares(state, seat, mask)
    elif state.step == Step.BID:
        allow_bids(state, seat, mask)
    elif state.step == Step.CORRUPT:
        allow_cards(mask, free_wiseguys(state, seat))
    elif state.step == Step.PAYBACK:
        allow_paybacks(state, seat, mask)
    elif state.step == Step.DEFEND:
        allow_defences(state, seat, mask)
    else:
        allow_cards(mask, avengers(state, seat))


@rule
def mask_is_open(state: State) -> bool:
    """How many kinds of bill or payback a seat holds is secret, unless it has one bill."""
    if state.step == Step.STAKE or state.step == Step.BRIBE:
        return state.bills.total[state.seat] == 1
    return _OPEN_STEPS >> state.step & 1 != 0


@rule
def apply(state: State, action: int) -> None:
    seat, step = state.seat, state.step
    state.step = Step.NONE
    if step == Step.TALK:
        talk(state, action)
    elif action == PASS and _TURN_STEPS >> step & 1:
        emit(state, Event.PASS, seat)
        end_turn(state)
    elif step == Step.COLLECT:
        announce(state, seat, action - COLLECT)
    elif step == Step.WISEGUY:
        send_wiseguy(state, seat, card_chosen(action))
    elif step == Step.TURF:
        collect(state, seat, card_chosen(action))
    elif step == Step.SHARE:
        share(state, seat, action)
    elif step == Step.BID:
        begin_bid(state, seat, action - SPACE)
    elif step == Step.STAKE:
        stake(state, seat, action)
    elif step == Step.TAKE_BACK:
        take_back(state, seat, action - BILL)
    elif step == Step.TITLE:
        hand_title(state, seat, seat_after(state, seat, action - TITLE))
    elif step == Step.CORRUPT:
        begin_bribe(state, seat, card_chosen(action))
    elif step == Step.BRIBE:
        bribe(state, seat, action)
    elif step == Step.DISCARD:
        discard_bill(state, seat, seat, action - BILL)
    elif step == Step.PAYBACK:
        play_payback(state, seat, action)
    elif step == Step.AIM:
        aim(state, seat, card_chosen(action))
    elif step == Step.DEFEND:
        defend(state, seat, action)
    else:
        answer_wrong(state, seat, action)
    proceed(state)


@rule
def send_wiseguy(state: State, seat: int, wiseguy: int) -> None:
    """Commit a wiseguy to the collection or the bid that was just begun."""
    commit(state, seat, wiseguy)
    state.wiseguy = wiseguy
    if state.phase == Phase.BUSINESS:
        ask(state, seat, Step.TURF)
    else:
        latest_bid(state, seat).wiseguy = wiseguy
        ask(state, seat, Step.STAKE)
