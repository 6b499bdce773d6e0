"""Nostra City by rules of thumb: every move is priced in points of respect.

The price of a step of the verdict marker ties them together. Its sign turns when the seat draws
a snitch card, and with it which bills are precious, which investigations are worth ending, and
who the rivals are.
"""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import copy, record_at, scratch_floats
from mobzoo.core.negotiation.ledger import publicity
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.layout import BILL
from mobzoo.games.nostra_city.meeting import bid_to_refund
from mobzoo.games.nostra_city.state import Phase, State, Step
from mobzoo_agents.heuristic import Heuristic
from mobzoo_agents.heuristics.nostra_city.bidding import (
    choose_bidder,
    choose_space,
    choose_stake,
    choose_title,
)
from mobzoo_agents.heuristics.nostra_city.bribing import choose_bribe, choose_briber
from mobzoo_agents.heuristics.nostra_city.collecting import (
    choose_business,
    choose_collector,
    choose_share,
    choose_turf,
)
from mobzoo_agents.heuristics.nostra_city.paybacks import (
    choose_avenger,
    choose_defence,
    choose_mark,
    choose_payback,
)
from mobzoo_agents.heuristics.nostra_city.styles import (
    STYLES,
    STYLES_V1,
    WEIGHTS,
    WEIGHTS_V1,
    Style,
)
from mobzoo_agents.heuristics.nostra_city.talking import choose_in_sit_down
from mobzoo_agents.heuristics.nostra_city.values import cheapest_bill, jury_value

_STYLE_WORDS = -(-Style.dtype.itemsize // 8)


@rule
def choose(state: State, mask: Array, style: int, key: int) -> int:
    return play(state, mask, record_at(Style, STYLES, style), key)


@rule
def choose_v1(state: State, mask: Array, style: int, key: int) -> int:
    own = record_at(Style, scratch_floats(_STYLE_WORDS)[None, :], 0)
    copy(own, record_at(Style, STYLES_V1, style))
    own.honour += state.talk.fine
    # The part of its honour that is only care for its name needs an audience, and a future.
    own.share_honour *= 1 - own.last_chance * (1 - publicity(state))
    if state.talk.games_left:
        own.last_chance = 0
    return play(state, mask, own, key)


@rule
def play(state: State, mask: Array, style: Style, key: int) -> int:
    step, jury = state.step, jury_value(state, style)
    if step == Step.TALK:
        return choose_in_sit_down(state, mask, style, jury)
    if step == Step.COLLECT:
        return choose_business(state, style, jury)
    if step == Step.WISEGUY:
        collecting = state.phase == Phase.BUSINESS
        return choose_collector(state, jury) if collecting else choose_bidder(state, jury)
    if step == Step.TURF:
        return choose_turf(state)
    if step == Step.SHARE:
        return choose_share(state, mask, style, jury)
    if step == Step.BID:
        return choose_space(state, style, jury, key)
    if step == Step.STAKE:
        return choose_stake(state, style, jury)
    if step == Step.TAKE_BACK:
        return BILL + cheapest_bill(state, style, jury, bid_to_refund(state, state.seat).bills, -1)
    if step == Step.TITLE:
        return choose_title(state, mask, style)
    if step == Step.CORRUPT:
        return choose_briber(state, style, jury)
    if step == Step.BRIBE:
        return choose_bribe(state, mask, style, jury)
    if step == Step.DISCARD:
        return BILL + cheapest_bill(state, style, jury, state.bills.count[state.seat], 1)
    if step == Step.PAYBACK:
        return choose_payback(state, mask, style, jury)
    if step == Step.AIM:
        return choose_mark(state, style, jury)
    if step == Step.DEFEND:
        return choose_defence(state, mask, style, jury)
    return choose_avenger(state, style)


HEURISTIC = Heuristic(
    "nostra_city-v0",
    choose,
    tuple(WEIGHTS),
    outlook="mobzoo_agents.heuristics.outlooks.nostra_city:OUTLOOK",
)
HEURISTIC_V1 = Heuristic(
    "nostra_city-v1",
    choose_v1,
    tuple(WEIGHTS_V1),
    outlook="mobzoo_agents.heuristics.outlooks.nostra_city:OUTLOOK_V1",
    version=1,
)
