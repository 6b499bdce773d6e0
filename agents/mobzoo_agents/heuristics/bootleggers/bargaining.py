"""Which offer to make, and how to answer one."""

from collections.abc import Callable

from mobzoo.core.compiler import rule
from mobzoo.core.memory import scratch_ints
from mobzoo.core.negotiation.draft import term
from mobzoo.core.negotiation.state import Side, Stage
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after
from mobzoo.games.bootleggers import layout, layout_v1
from mobzoo.games.bootleggers.deals import spell, spell_v1, suggest
from mobzoo.games.bootleggers.layout import AMOUNT, LARGEST_AMOUNT, PASS, Common, Deal
from mobzoo.games.bootleggers.layout_v1 import THREATEN
from mobzoo.games.bootleggers.state import Phase, State
from mobzoo_agents.heuristics.bootleggers.business import Style
from mobzoo_agents.heuristics.bootleggers.deals import appeal, best_price, gains, on_credit

SHORT_OF_CASH = 3


@rule
def is_time_for(state: State, shortcut: int) -> bool:
    """Threats come just before the window in which most cards strike; in v1, before either."""
    threatens = shortcut == Common.PROTECTION or shortcut == THREATEN
    if state.wide_talk and state.phase == Phase.TALK_BEFORE_INFLUENCE:
        return shortcut != Common.PROTECTION
    return not threatens or state.phase == Phase.TALK_AFTER_DISPATCH


@rule
def read_offer(state: State, own_side: int, offer: Array) -> None:
    kinds = len(offer) // 2
    for kind in range(kinds):
        offer[kind] = term(state.talk, own_side, kind) + 1
        offer[kinds + kind] = term(state.talk, 1 - own_side, kind) + 1


def _talker(terms: Terms, spell: Callable[..., int]) -> Callable[[State, Array, int], int]:
    OPEN, SHORTCUT, ACCEPT, HAGGLE = terms.open, terms.shortcut, terms.accept, terms.haggle
    KINDS, SHORTCUTS = len(terms.terms), len(terms.shortcuts)
    BOTH_SIDES = 2 * KINDS
    # Each shortcut's term, as an index into an offer: the author's side, then the partner's.
    SHORTCUT_TERMS = tuple(
        KINDS + int(deal.asks or 0) if deal.gives is None else int(deal.gives)
        for deal in terms.shortcuts
    )

    @rule
    def take_the_floor(state: State, mask: Array, style: int) -> int:
        seat, best, most = state.seat, PASS, 0.0
        for steps in range(1, state.players):
            other = seat_after(state, seat, steps)
            if not mask[OPEN + steps] or state.talk.approached[seat] >> other & 1:
                continue
            for shortcut in range(SHORTCUTS):
                action = SHORTCUT + steps * SHORTCUTS + shortcut
                if mask[action] and is_time_for(state, shortcut):
                    offer = scratch_ints(BOTH_SIDES)
                    offer[SHORTCUT_TERMS[shortcut]] = suggest(state, shortcut, seat, other) + 1
                    pays = SHORTCUT_TERMS[shortcut] >= KINDS
                    won = best_price(state, seat, other, style, offer, pays)[1]
                    if won > most:
                        best, most = action, won
            if style == Style.RAT or state.mobs[seat].money < SHORT_OF_CASH:
                won = on_credit(state, seat, other, style, scratch_ints(BOTH_SIDES))
                if won > most:
                    best, most = OPEN + steps, won
        return best

    @rule
    def name_price(state: State, mask: Array, style: int) -> int:
        talk, offer = state.talk, scratch_ints(BOTH_SIDES)
        read_offer(state, Side.GIVE, offer)
        offer[Deal.MONEY] = offer[KINDS + Deal.MONEY] = 0
        pays = talk.side == Side.GIVE
        price = best_price(state, state.seat, talk.partner, style, offer, pays)[0]
        if price and mask[AMOUNT + price - 1]:
            return AMOUNT + price - 1
        action = AMOUNT if pays else AMOUNT + LARGEST_AMOUNT - 1  # the safest that is allowed
        while not mask[action]:
            action += 1 if pays else -1
        return action

    @rule
    def answer_offer(state: State, mask: Array, style: int) -> int:
        seat, other, offer = state.seat, state.talk.author, scratch_ints(BOTH_SIDES)
        read_offer(state, Side.ASK, offer)
        own, theirs = gains(state, seat, other, style, offer)
        # No deal is worth a loss of one's own, whatever it costs the other.
        if own > 0 and appeal(state, seat, other, own, theirs) > 0:
            return ACCEPT
        if mask[HAGGLE]:
            pays, asked = offer[Deal.MONEY] != 0, offer[Deal.MONEY] + offer[KINDS + Deal.MONEY]
            offer[Deal.MONEY] = offer[KINDS + Deal.MONEY] = 0
            price = best_price(state, seat, other, style, offer, pays)[0]
            if price and price != asked:
                return HAGGLE
        return PASS

    @rule
    def talk(state: State, mask: Array, style: int) -> int:
        stage = state.talk.stage
        if stage == Stage.PRICE:
            return name_price(state, mask, style)
        if stage == Stage.DRAFT or stage == Stage.DETAIL:
            offer = scratch_ints(BOTH_SIDES)
            won = on_credit(state, state.seat, state.talk.partner, style, offer)
            return spell(state, mask, offer) if won or stage == Stage.DETAIL else PASS
        if style == Style.LONER:
            return PASS
        if stage == Stage.FLOOR:
            return take_the_floor(state, mask, style)
        return answer_offer(state, mask, style)

    return talk


_talk_v0, _talk_v1 = _talker(layout.TERMS, spell), _talker(layout_v1.TERMS, spell_v1)


@rule
def talk(state: State, mask: Array, style: int) -> int:
    return _talk_v1(state, mask, style) if state.wide_talk else _talk_v0(state, mask, style)
