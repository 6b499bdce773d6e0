"""Sit-downs: which promises to ask for, and which to give."""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, scratch_ints
from mobzoo.core.negotiation.draft import offered_by
from mobzoo.core.negotiation.ledger import all_promised, choices_in, promised
from mobzoo.core.negotiation.state import NO_CHOICE, Side, Stage
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.nostra_city.business import stake_in
from mobzoo.games.nostra_city.cards import ATTACKS, BUSINESSES
from mobzoo.games.nostra_city.layout import PASS, TERMS, Promise
from mobzoo.games.nostra_city.promises import spell
from mobzoo.games.nostra_city.state import JUNE, SPACES, Phase, State
from mobzoo.games.nostra_city.table import free_wiseguys, is_investigation
from mobzoo_agents.heuristics.nostra_city.bidding import space_value
from mobzoo_agents.heuristics.nostra_city.bribing import best_bribe
from mobzoo_agents.heuristics.nostra_city.reading import faith_in, suspicion
from mobzoo_agents.heuristics.nostra_city.styles import Style
from mobzoo_agents.heuristics.nostra_city.values import bribe_value

_OPEN, _SHORTCUT, _ACCEPT = TERMS.open, TERMS.shortcut, TERMS.accept
_SHORTCUTS = tuple(int(deal.gives or 0) for deal in TERMS.shortcuts)
_KINDS = len(Promise)
_TERMS = 2 * _KINDS
_WORTH_ASKING = 0.05
_OUT_OF_THE_QUESTION = 5.0


@rule
def favourite(state: State, style: Style, jury: float, seat: int, taken: int) -> int:
    """The best space for a seat of those that it hasn't forsworn, or NO_CHOICE."""
    spaces = state.occupied & ~taken
    spaces &= ~choices_in(all_promised(state, seat), Promise.STAY_OUT)
    chosen, best = NO_CHOICE, 0.0
    for space in range(SPACES):
        if spaces >> space & 1 and not is_investigation(state.street[space]):
            value = space_value(state, style, jury, seat, space)
            if value > best:
                chosen, best = space, value
    return chosen


@rule
def can_bid(state: State, seat: int) -> bool:
    return free_wiseguys(state, seat) != 0 and state.bills.total[seat] > 0


@rule
def shares_due(state: State, collector: int, partner: int) -> int:
    due = 0
    for business in range(BUSINESSES):
        due += stake_in(state, partner, business) if stake_in(state, collector, business) else 0
    return due


@rule
def receiving(state: State, style: Style, jury: float, rival: int, kind: int, space: int) -> float:
    """What a rival's promise is worth if it is kept."""
    me = state.seat
    if kind == Promise.STAY_OUT:
        wanted = space == favourite(state, style, jury, me, 0)
        news = choices_in(all_promised(state, rival), kind) >> space & 1 == 0
        if not (news and can_bid(state, me) and can_bid(state, rival)):
            return 0.0
        return space_value(state, style, jury, me, space) * (0.2 if wanted else 0.12)
    if kind == Promise.BID:
        return -0.3 * jury if is_investigation(state.street[space]) else 0.0
    if kind == Promise.SHARE:
        return (0.1 + style.share_pact) * min(shares_due(state, rival, me), 3)
    if kind == Promise.TITLE:
        return 0.3 + style.title_pact * (choices_in(all_promised(state, rival), kind) == 0)
    if kind == Promise.PEACE:
        return (
            state.vendettas.total[rival]
            * (0.15 if state.month == JUNE else 0.03)
            * (1 + style.truce)
        )
    if kind == Promise.BRIBE:
        return 0.3 * jury * (2 * suspicion(state, rival) - 1)
    return 0.02


@rule
def giving(state: State, style: Style, jury: float, rival: int, kind: int, space: int) -> float:
    """What keeping a promise would cost us."""
    me, pending = state.seat, all_promised(state, state.seat)
    if kind == Promise.STAY_OUT:
        if choices_in(pending, Promise.BID) >> space & 1:
            return _OUT_OF_THE_QUESTION
        if choices_in(pending, kind) >> space & 1 or not can_bid(state, me):
            return 0.0
        left = count_bits(state.occupied & ~choices_in(pending, kind))
        return space_value(state, style, jury, me, space) * 0.25 / left
    if kind == Promise.BID:
        ready = state.phase == Phase.TALK_BEFORE_MEETING and can_bid(state, me)
        sure = ready and choices_in(pending, kind) == 0
        return (
            0.1 if sure and space == favourite(state, style, jury, me, 0) else _OUT_OF_THE_QUESTION
        )
    if kind == Promise.SHARE:
        return 0.03 * min(shares_due(state, me, rival), 3)
    if kind == Promise.TITLE:
        return _OUT_OF_THE_QUESTION if choices_in(pending, kind) else 0.15
    if kind == Promise.PEACE:
        weapons = 0
        for payback in range(ATTACKS):
            weapons += state.vendettas.count[me, payback]
        return weapons * (0.5 if state.month == JUNE else 0.1)
    if kind == Promise.BRIBE:
        ready = (
            state.phase == Phase.TALK_BEFORE_MEETING and count_bits(free_wiseguys(state, me)) > 1
        )
        bill = best_bribe(state, style, jury)
        willing = ready and bill >= 0 and bribe_value(state, style, jury, bill) > 0
        return 0.03 if willing else _OUT_OF_THE_QUESTION
    return 0.0  # a snitch swears to acquittal like anybody, as a refusal would give it away


@rule
def deal_value(
    state: State, style: Style, jury: float, rival: int, kind: int, mine: int, theirs: int
) -> float:
    """The gain from one kind of promise. `mine` and `theirs` are its choices, or NO_CHOICE."""
    gain = 0.0
    if theirs != NO_CHOICE:
        gain += faith_in(state, rival) * receiving(state, style, jury, rival, kind, theirs)
    if mine != NO_CHOICE:
        gain -= min(style.honour + 0.2, 1.0) * giving(state, style, jury, rival, kind, mine)
    return gain


@rule
def carve_up(state: State, style: Style, jury: float, rival: int) -> tuple[int, int]:
    """The space that we would stay out of, and the one that the rival should."""
    ours = favourite(state, style, jury, state.seat, 0)
    if ours == NO_CHOICE or state.phase != Phase.TALK_BEFORE_MEETING:
        return NO_CHOICE, NO_CHOICE
    theirs = favourite(state, style, jury, rival, 1 << ours)
    if theirs == NO_CHOICE or promised(state, state.seat, rival, Promise.STAY_OUT, theirs):
        return NO_CHOICE, NO_CHOICE
    return theirs, ours


@rule
def title_pact(state: State, style: Style, jury: float, rival: int) -> float:
    """The gain from promising each other the next title, or 0 if it is not to be had."""
    if style.title_pact == 0 or not state.underboss_on_street:
        return 0.0
    if choices_in(all_promised(state, rival), Promise.TITLE):
        return 0.0
    return max(deal_value(state, style, jury, rival, Promise.TITLE, 0, 0), 0.0)


@rule
def choose_offer(state: State, mask: Array, style: Style, jury: float) -> int:
    me, chosen, best = state.seat, PASS, _WORTH_ASKING
    for steps in range(1, state.players):
        rival = seat_after(state, me, steps)
        if not mask[_OPEN + steps] or state.talk.approached[me] >> rival & 1:
            continue
        for index, kind in enumerate(_SHORTCUTS):
            action = _SHORTCUT + steps * len(_SHORTCUTS) + index
            gain = deal_value(state, style, jury, rival, kind, 0, 0) if mask[action] else -np.inf
            if gain > best:
                chosen, best = action, gain
        mine, theirs = carve_up(state, style, jury, rival)
        gain = deal_value(state, style, jury, rival, Promise.STAY_OUT, mine, theirs)
        gain += title_pact(state, style, jury, rival)
        if gain > best:
            chosen, best = _OPEN + steps, gain
    return chosen


@rule
def choose_in_sit_down(state: State, mask: Array, style: Style, jury: float) -> int:
    talk = state.talk
    if talk.stage == Stage.FLOOR:
        return choose_offer(state, mask, style, jury) if style.talks else PASS
    if talk.stage == Stage.ANSWER:
        gain = 0.0
        for kind in range(_KINDS):
            mine, theirs = offered_by(talk, state.seat, kind), offered_by(talk, talk.author, kind)
            gain += deal_value(state, style, jury, talk.author, kind, mine, theirs)
        return _ACCEPT if style.talks and gain > 0 else PASS
    wanted = scratch_ints(_TERMS)
    mine, theirs = carve_up(state, style, jury, talk.partner)
    wanted[Side.GIVE * _KINDS + Promise.STAY_OUT] = mine + 1
    wanted[Side.ASK * _KINDS + Promise.STAY_OUT] = theirs + 1
    if title_pact(state, style, jury, talk.partner) > 0:
        wanted[Side.GIVE * _KINDS + Promise.TITLE] = wanted[Side.ASK * _KINDS + Promise.TITLE] = 1
    return spell(state, mask, wanted)
