"""How v1 judges promises: by the harm that cards do, and by the chances that a giver had."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import lowest_bit
from mobzoo.core.negotiation.ledger import (
    choices_in,
    judge,
    judge_for_all,
    judge_unbroken,
    pledged,
    promise_bit,
    promised,
    raise_stake,
    slot_of,
    stake_in,
)
from mobzoo.core.negotiation.state import DETAILS, Verdict
from mobzoo.games.bootleggers.cards import CITY_PRICE, UNKNOWN, Card
from mobzoo.games.bootleggers.harm import (
    A_ROLL,
    Share,
    can_harm,
    harm_of_play,
    share_bit,
    sure_price,
    worst_harm,
)
from mobzoo.games.bootleggers.layout import Deal, Pledge
from mobzoo.games.bootleggers.sales import margin_at, twice_mean_demand
from mobzoo.games.bootleggers.state import State
from mobzoo.games.bootleggers.targets import playable

_RESTRAINTS = (Deal.PEACE, Pledge.TRUCE, Pledge.THREAT)
RESTRAINTS = sum(promise_bit(kind, 0) for kind in _RESTRAINTS)
_A_CARD = A_ROLL  # in $G, to the seat whose card is cancelled


@rule
def judge_attack(state: State, seat: int, card: int, victim: int, harm: int) -> None:
    """`seat` aims a card at `victim`, which breaks some promises and keeps others."""
    breaches = state.talk.words[seat].breaches
    judge(state, seat, victim, Deal.PEACE, 0, Verdict.BROKEN, harm)
    judge(state, seat, victim, Pledge.TRUCE, 0, Verdict.BROKEN, harm)
    if pledged(state, seat, victim, Pledge.THREAT) == card:
        judge(state, seat, victim, Pledge.THREAT, 0, Verdict.BROKEN, harm)
    if state.talk.words[seat].breaches > breaches:  # the victim is free to hit back
        for kind in _RESTRAINTS:
            judge(state, victim, seat, kind, 0, Verdict.VOID)
    for to in range(state.players):
        if pledged(state, seat, to, Pledge.STRIKE) == victim:
            state.talk.words[seat].stakes[to, slot_of(Pledge.STRIKE)] = 0  # only the deed counts
            judge(state, seat, to, Pledge.STRIKE, 0, Verdict.KEPT, harm)


@rule
def is_to_strike(state: State, seat: int, victim: int) -> bool:
    for to in range(state.players):
        if pledged(state, seat, to, Pledge.STRIKE) == victim:
            return True
    return False


@rule
def spoilt_places(state: State, seat: int, victim: int, kind: int, fell: int) -> int:
    """Of the speakeasies where a seat has promised a dock or a load, those where a loss of the
    holdings `fell` takes away what the promise was for."""
    places, spoilt = choices_in(state.talk.words[seat].pending[victim], kind), 0
    while places:
        place = lowest_bit(places)
        places &= places - 1
        point = share_bit(place, Share.MARGIN) | share_bit(place, Share.TRADE)
        if kind == Deal.PUBLIC_DOCK:
            point = share_bit(place, Share.CARGO) | share_bit(place, Share.OUTLET)
        spoilt |= (fell & point != 0) << place
    return spoilt


@rule
def judge_play(state: State) -> None:
    """Once a card's targets are named. The attempt counts, even if it is then cancelled."""
    seat = state.play.by
    if state.play.card == Card.BIG_PAYOFF:  # it is influence, bought for a night
        judge_for_all(
            state, seat, Deal.NO_INFLUENCE, state.play.targets[0], Verdict.BROKEN, CITY_PRICE
        )
    for victim in range(state.players if can_harm(state.play.card) else 0):
        if victim == seat or not (
            state.talk.words[seat].pending[victim] or is_to_strike(state, seat, victim)
        ):
            continue
        harm, fell = harm_of_play(state, victim)
        if harm:
            judge_attack(state, seat, state.play.card, victim, harm)
        for kind in (Deal.SHIP, Deal.PUBLIC_DOCK):
            spoilt = spoilt_places(state, seat, victim, kind, fell)
            for place in range(state.speakeasy_count):
                if spoilt >> place & 1:
                    judge(state, seat, victim, kind, place, Verdict.BROKEN, harm)
                    if kind == Deal.PUBLIC_DOCK and place == state.selling:
                        state.talk.words[seat].stakes[victim, slot_of(kind)] = 0


@rule
def judge_investigation(state: State, seat: int) -> None:
    """To cancel a card that would harm oneself is no attack."""
    if harm_of_play(state, seat)[0] == 0:
        judge_attack(state, seat, Card.INVESTIGATION, state.play.by, _A_CARD)


@rule
def note_chance(state: State, seat: int, card: int, victim: int, harm: int) -> None:
    raise_stake(state, seat, victim, Deal.PEACE, harm)
    raise_stake(state, seat, victim, Pledge.TRUCE, harm)
    if pledged(state, seat, victim, Pledge.THREAT) == card:
        raise_stake(state, seat, victim, Pledge.THREAT, harm)
    for to in range(state.players):
        if pledged(state, seat, to, Pledge.STRIKE) == victim:
            raise_stake(state, seat, to, Pledge.STRIKE, harm)


@rule
def note_chances_to_attack(state: State, seat: int) -> None:
    """The seat may play a card now. A face-down one might be anything, and counts as $1G."""
    if state.mobs[seat].thugs == 0 and state.hidden_holder != seat:
        return
    for victim in range(state.players):
        restrained = state.talk.words[seat].pending[victim] & RESTRAINTS
        if restrained or is_to_strike(state, seat, victim):
            note_chance(state, seat, UNKNOWN, victim, int(state.hidden_holder == seat))
            cards = playable(state, seat, state.mobs[seat].thugs)
            while cards:
                card = lowest_bit(cards)
                cards &= cards - 1
                note_chance(state, seat, card, victim, worst_harm(state, seat, card, victim))


@rule
def note_chance_to_cancel(state: State, seat: int) -> None:
    has_it = state.mobs[seat].thugs >> Card.INVESTIGATION & 1
    if harm_of_play(state, seat)[0] == 0:
        note_chance(state, seat, Card.INVESTIGATION, state.play.by, _A_CARD if has_it else 1)


@rule
def note_card_gone(state: State, seat: int) -> None:
    """A seat that parts with a card can no longer plead that it had none fit to strike with."""
    for to in range(state.players):
        raise_stake(state, seat, to, Pledge.STRIKE, 1)


@rule
def judge_card_traded(state: State, seat: int, buyer: int, card: int) -> None:
    """To hand on a card that one has been paid to hold back is to have another play it."""
    note_card_gone(state, seat)
    for to in range(state.players):
        if to != buyer and pledged(state, seat, to, Pledge.THREAT) == card:
            judge(state, seat, to, Pledge.THREAT, 0, Verdict.BROKEN, _A_CARD)


@rule
def a_crate_at(state: State, seat: int, place: int) -> int:
    bar = state.speakeasies[place]
    return sure_price(state, seat, place) + margin_at(bar) * bar.controlled * (bar.boss == seat)


@rule
def control_to_win(state: State, seat: int, place: int) -> int:
    """A night's margin there, if one more marker would have given the seat control."""
    bar = state.speakeasies[place]
    opens = bar.total + 1 >= bar.shaded and bar.total < bar.circles
    wins = 2 * (bar.markers[seat] + 1) > bar.total + 1
    has_it = bar.open and bar.controlled and bar.boss == seat
    return bar.margin * twice_mean_demand(bar) // 2 if opens and wins and not has_it else 0


@rule
def verdict_on_load(state: State, giver: int, to: int, place: int) -> tuple[int, int]:
    evidence, bar = state.evidence[giver], state.speakeasies[place]
    crates = pledged(state, giver, to, Deal.SHIP) // DETAILS + 1
    closed_it = evidence.closed[to] >> place & 1
    if evidence.sent[place] >= crates and not closed_it:
        best = 0
        for other in range(state.speakeasy_count):
            best = max(best, a_crate_at(state, giver, other))
        return Verdict.KEPT, crates * (best - a_crate_at(state, giver, place))
    sent_all = not evidence.withheld
    for other in range(state.speakeasy_count):
        sent_all &= other == place or evidence.sent[other] == 0
    excused = state.open_at_dispatch >> place & 1 == 0 or (sent_all and evidence.unlucky >> to & 1)
    if excused and not closed_it:
        return Verdict.VOID, 0
    missing = crates if closed_it else crates - evidence.sent[place]
    return Verdict.BROKEN, missing * max(bar.margin, 1)


@rule
def verdict_on_place(state: State, giver: int, to: int, kind: int, place: int) -> tuple[int, int]:
    """With its stake, for a promise about a speakeasy that nothing has settled."""
    evidence, stake = state.evidence[giver], 0
    if kind == Deal.SHIP:
        return verdict_on_load(state, giver, to, place)
    if kind == Deal.NO_SHIPPING:
        shipped, here = 0, a_crate_at(state, giver, place)
        for other in range(state.speakeasy_count):
            shipped += evidence.sent[other]
            stake += evidence.sent[other] * max(here - a_crate_at(state, giver, other), 0)
        could = shipped > 0 and state.open_at_dispatch >> place & 1 != 0
        return Verdict.KEPT if could else Verdict.VOID, stake
    if kind == Deal.NO_INFLUENCE:
        could = evidence.had_marker[to] >> place & 1 != 0
        return Verdict.KEPT if could else Verdict.VOID, control_to_win(state, giver, place)
    if evidence.placed[to] >> place & 1 == 0:
        return Verdict.BROKEN if evidence.had_room[to] >> place & 1 else Verdict.VOID, CITY_PRICE
    for other in range(state.speakeasy_count):
        stake = max(stake, control_to_win(state, giver, other) * (other != place))
    return Verdict.KEPT, stake


@rule
def judge_restraints(state: State, giver: int, to: int) -> None:
    """One card held back may keep all three kinds, which together have only the largest stake."""
    counted = stake_in(state, giver, to, Pledge.TRUCE)
    if pledged(state, giver, to, Pledge.TRUCE) + 1 == state.round:
        judge_unbroken(state, giver, to, Pledge.TRUCE)
    for kind in (Deal.PEACE, Pledge.THREAT):
        stake = stake_in(state, giver, to, kind)
        state.talk.words[giver].stakes[to, slot_of(kind)] = 0
        judge(state, giver, to, kind, 0, Verdict.KEPT if stake else Verdict.VOID, stake - counted)
        counted = max(counted, stake)


@rule
def judge_the_round(state: State) -> None:
    """After the sales, which have settled every promise of a public dock."""
    for giver in range(state.players):
        for to in range(state.players):
            pending = state.talk.words[giver].pending[to]
            if pending == 0:
                continue
            for kind in range(Deal.PUBLIC_DOCK):
                for place in range(state.speakeasy_count if choices_in(pending, kind) else 0):
                    if promised(state, giver, to, kind, place):
                        verdict, stake = verdict_on_place(state, giver, to, kind, place)
                        judge(state, giver, to, kind, place, verdict, stake)
            judge_restraints(state, giver, to)
            could = stake_in(state, giver, to, Pledge.STRIKE) > 0
            judge(state, giver, to, Pledge.STRIKE, 0, Verdict.BROKEN if could else Verdict.VOID)


@rule
def judge_truces(state: State) -> None:
    """When the game ends before they do."""
    for giver in range(state.players):
        for to in range(state.players):
            judge_unbroken(state, giver, to, Pledge.TRUCE)
