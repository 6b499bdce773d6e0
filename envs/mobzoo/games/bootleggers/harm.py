"""What a thug card costs each seat. It is played on a copy of the table, and the two compared.

Only open information counts, and only losses: a gain elsewhere makes up for none of them.
"""

from mobzoo.core.compiler import Code, rule
from mobzoo.core.memory import copy, lowest_bit, record_at, scratch_floats, scratch_ints
from mobzoo.core.negotiation.ledger import promised
from mobzoo.core.negotiation.sit_down import is_private
from mobzoo.core.records import Array
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import CITY_PRICE, VIGORISH_A_DIE, Card
from mobzoo.games.bootleggers.influence import buys_everything, dock_for
from mobzoo.games.bootleggers.layout import Deal
from mobzoo.games.bootleggers.mobs import pay_what_you_can
from mobzoo.games.bootleggers.sales import margin_at, price_for, twice_mean_demand
from mobzoo.games.bootleggers.state import (
    MOST_TARGETS,
    NOWHERE,
    O_MALLEYS,
    SPEAKEASIES,
    STILLS,
    Dock,
    Phase,
    State,
)
from mobzoo.games.bootleggers.targets import AIMS, Aim, targets
from mobzoo.games.bootleggers.thugs import resolve

A_ROLL = 3  # what a die is taken to show
STATE_WORDS = -(-State.dtype.itemsize // 8)


class Asset(Code):
    """What a seat has to lose. The first ones are priced in $G, and to lose any other costs $1G."""

    MONEY = 0
    DICE = 1
    TRUCKS = 2
    UNION_BOSS = 3
    WHISKY = 4  # what the crates that it has yet to send, or to make, should fetch
    CRATES = 5
    TRUCKS_IN_USE = 6
    WORKING_DICE = 7


class Share(Code):
    """The same for what it has at one speakeasy."""

    MARKERS = 0
    CARGO = 1
    MARGIN = 2
    OUTLET = 3  # the price at which its unsent whisky is sure to be let in
    RANK = 4  # control, or the majority
    CUSTOM = 5  # improvements, and markers enough to open
    PRICE = 6  # of its cargo in line
    TRADE = 7  # the crates in line, which may earn it the margin


_ASSETS, _SHARES = len(Asset), len(Share)
HOLDINGS = _ASSETS + SPEAKEASIES * _SHARES
_PRICED = sum(1 << asset for asset in Asset if asset < Asset.CRATES) + sum(
    1 << _ASSETS + place * _SHARES + share
    for place in range(SPEAKEASIES)
    for share in range(Share.OUTLET)
)


@rule
def share_bit(place: int, share: int) -> int:
    return 1 << _ASSETS + place * _SHARES + share


@rule
def is_let_in(state: State, seat: int, place: int, dock: int) -> bool:
    """By right, or on the open word of whoever rules on the public dock."""
    boss = state.speakeasies[place].boss
    if dock != Dock.PUBLIC or buys_everything(state, place) or boss == seat:
        return True
    if boss == NOBODY or is_private(state):
        return False
    return promised(state, boss, seat, Deal.PUBLIC_DOCK, place)


@rule
def sure_price(state: State, seat: int, place: int) -> int:
    """For a crate sent there now, if there is demand."""
    bar = state.speakeasies[place]
    sells = bar.open and is_let_in(state, seat, place, dock_for(bar, seat))
    return price_for(state, bar, seat) if sells else 0


@rule
def count_cargo(state: State, seat: int, out: Array, lines: Array) -> int:
    """Adds its trucks and their loads to `out`, and everybody's crates to `lines`. Returns the
    crates that are loaded and not yet sent."""
    unsent = 0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.owner == seat and not truck.favor:
            out[Asset.TRUCKS] += state.capacities[truck.size] // 2
        out[Asset.TRUCKS_IN_USE] += truck.operator == seat
        own = truck.crates * (truck.payee == seat)
        out[Asset.CRATES] += own
        if truck.at == NOWHERE:
            unsent += own
            continue
        lines[truck.at] += truck.crates
        bar = state.speakeasies[truck.at]
        if own and bar.open:
            own = min(own, state.demand) if truck.at == state.selling else own
            at, price = _ASSETS + truck.at * _SHARES, price_for(state, bar, seat)
            takings, out[at + Share.PRICE] = own * price, price
            if not is_let_in(state, seat, truck.at, truck.dock):
                takings = (takings + 1) // 2 * (bar.boss != NOBODY)
            out[at + Share.CARGO] += takings
    return unsent


@rule
def count_holdings(state: State, seat: int, out: Array) -> None:
    mob, lines = state.mobs[seat], scratch_ints(SPEAKEASIES)
    out[Asset.MONEY] = mob.money
    out[Asset.UNION_BOSS] = A_ROLL * (state.union_boss == seat)
    whisky = count_cargo(state, seat, out, lines) + mob.crates * (state.phase <= Phase.LOADING)
    dice = 0
    for index in range(STILLS):
        still = state.stills[index]
        if still.owner == seat:
            dice += still.dice * (1 - still.shut)
            out[Asset.DICE] += 1 + VIGORISH_A_DIE * still.dice
    out[Asset.WORKING_DICE] = dice
    fallback = sure_price(state, seat, O_MALLEYS)
    whisky += A_ROLL * dice * (state.phase < Phase.TALK_AFTER_PRODUCTION)
    out[Asset.WHISKY] = whisky * fallback
    for place in range(state.speakeasy_count):
        bar, at = state.speakeasies[place], _ASSETS + place * _SHARES
        demand = state.demand if place == state.selling else twice_mean_demand(bar) // 2
        out[at + Share.MARKERS] = CITY_PRICE * bar.markers[seat]
        if bar.boss == seat:
            out[at + Share.RANK] = 1 + bar.controlled
            coming = demand if state.phase <= Phase.DISPATCH else min(lines[place], demand)
            margin = margin_at(bar) * bar.controlled * bar.open
            out[at + Share.MARGIN] = coming * margin
            out[at + Share.TRADE] = lines[place] * margin * (place != state.selling)
        if bar.markers[seat] or out[at + Share.CARGO]:
            out[at + Share.CUSTOM] = bar.improvements + (bar.total >= bar.shaded)
        if whisky and place != O_MALLEYS:
            price = sure_price(state, seat, place)
            sold = whisky if buys_everything(state, place) else min(whisky, demand)
            out[at + Share.OUTLET] = price
            out[Asset.WHISKY] = max(out[Asset.WHISKY], sold * price + (whisky - sold) * fallback)


@rule
def losses(before: Array, after: Array) -> tuple[int, int]:
    """What they come to in $G, and the set of the holdings that fell."""
    harm = fell = 0
    for holding in range(HOLDINGS):
        lost = max(before[holding] - after[holding], 0)
        harm += lost * (_PRICED >> holding & 1)
        fell |= (lost > 0) << holding
    return max(harm, int(fell != 0)), fell


@rule
def try_out(trial: State) -> None:
    """Let the card being played do its worst, with no dice rolled."""
    play = trial.play
    trial.log = 0
    if play.card == Card.MOLL:
        pay_what_you_can(trial, play.targets[0], A_ROLL)
    elif play.card == Card.A_LITTLE_VIGORISH:
        trial.stills[play.targets[1]].shut = 1
    elif can_harm(play.card):
        resolve(trial, play.by, play.card)


@rule
def can_harm(card: int) -> bool:
    """Only a card that names something on the table touches a rival."""
    return AIMS[card, 0] != Aim.NOTHING and AIMS[card, 0] != Aim.AMOUNT


@rule
def harm_of_play(state: State, victim: int) -> tuple[int, int]:
    """As `losses`, for the card whose targets have been named, should nobody cancel it."""
    trial = record_at(State, scratch_floats(STATE_WORDS)[None, :], 0)
    before, after = scratch_ints(HOLDINGS), scratch_ints(HOLDINGS)
    copy(trial, state)
    try_out(trial)
    count_holdings(state, victim, before)
    count_holdings(trial, victim, after)
    return losses(before, after)


@rule
def name_the_rest(plan: State) -> None:
    """Finish naming targets: the same marker again if it can, and else the first there is."""
    play = plan.play
    while play.named < MOST_TARGETS:
        choices = targets(plan, play.by, play.card, play.named)
        if choices == 0:
            return
        last = play.targets[play.named - 1]
        again = AIMS[play.card, play.named] == Aim.MARKER and choices >> last & 1
        play.targets[play.named] = last if again else lowest_bit(choices)
        play.named += 1


@rule
def worst_harm(state: State, seat: int, card: int, victim: int) -> int:
    """The most that a seat could cost another by playing a card now."""
    if not can_harm(card):
        return 0
    plan = record_at(State, scratch_floats(STATE_WORDS)[None, :], 0)
    copy(plan, state)
    play, worst = plan.play, 0
    play.card, play.by = card, seat
    two_steps = AIMS[card, 0] == Aim.SEAT and AIMS[card, 1] != Aim.NOTHING
    firsts = targets(state, seat, card, 0)
    while firsts:
        play.targets[0] = lowest_bit(firsts)
        firsts &= firsts - 1
        things = targets(plan, seat, card, 1) if two_steps else 1
        while things:
            play.targets[1], play.named = lowest_bit(things), 1 + two_steps
            things &= things - 1
            name_the_rest(plan)
            worst = max(worst, harm_of_play(plan, victim)[0])
    return worst
