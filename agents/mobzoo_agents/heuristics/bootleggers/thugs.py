"""Which thug card to play, when, and at what."""

from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY
from mobzoo.core.memory import copy, lowest_bit, record_at, scratch_floats
from mobzoo.core.negotiation.ledger import (
    all_promised,
    choices_in,
    fine_for_a_breach,
    promised,
    publicity,
    slot_of,
)
from mobzoo.core.state import NOBODY
from mobzoo.games.bootleggers.cards import BIG_PAYOFF_COST, HOSTILE, THUGS, VIGORISH_A_DIE, Card
from mobzoo.games.bootleggers.deals import spare_room
from mobzoo.games.bootleggers.harm import STATE_WORDS, can_harm, name_the_rest
from mobzoo.games.bootleggers.layout import Deal, Pledge
from mobzoo.games.bootleggers.muscle import drivers_graft
from mobzoo.games.bootleggers.sales import margin_at, twice_mean_demand
from mobzoo.games.bootleggers.state import NOWHERE, O_MALLEYS, SEATS, Phase, Size, State
from mobzoo.games.bootleggers.targets import (
    AIMS,
    Aim,
    marker_price,
    still_targets,
    targets,
    truck_targets,
    victims,
    with_stake_in,
)
from mobzoo.games.bootleggers.verdicts import judge_play
from mobzoo_agents.heuristics.bootleggers.business import (
    Style,
    die_worth,
    improvement_worth,
    influence_worth,
    markers_worth,
    rivalry,
    rounds_left,
    truck_worth,
    weight,
)
from mobzoo_agents.heuristics.bootleggers.market import best_trip, cargo_worth, sales_of

NEVER = -1000.0
GOOD_NAME = 1.5  # what a rat will give up to keep a promise

# A card in hand is worth so many $G, and so many more for each round left.
_HELD = {
    Card.A_LITTLE_VIGORISH: (4, 0),
    Card.BIG_CITY_BOYS: (0.5, 0),
    Card.BIG_FAVOR: (4, 0.1),
    Card.BIG_PAYOFF: (9, 0.3),
    Card.BUST_A_SHIPMENT: (4, 0.1),
    Card.BUST_A_SPEAKEASY: (5, 0.2),
    Card.CITY_POLITICS: (0, 0.7),
    Card.COPPER_IN_THE_HOUSE: (5, 0.2),
    Card.DOUBLE_CROSS: (2, 1.1),
    Card.FRIENDLY_UNION_BOSS: (-1.5, 1.9),
    Card.HEY_FREE_TRUCK: (0, 0.4),
    Card.HIJACK: (3, 0.1),
    Card.HIT: (2, 0.5),
    Card.INVESTIGATION: (3, 0.1),
    Card.LITTLE_FAVOR: (3, 0.1),
    Card.MOB_WAR: (3, 0.9),
    Card.MOLL: (1.5, 0),
    Card.MOVE_OVER_PIGEON: (14, 0.3),
    Card.MUSCLING_IN: (0, 0.9),
    Card.OPPORTUNITY_KNOCKS: (0, 0.3),
    Card.PACKING_HEAT: (3, 0.1),
    Card.RECRUITING: (1, 1.0),
    Card.SAFE_HOUSE: (0, 0.4),
    Card.STATE_POLITICS: (0, 0.7),
    Card.THIRSTY: (3, 0.1),
    Card.TURF_WAR: (0, 0.6),
    Card.WAREHOUSE: (0.5, 0.15),
    Card.WINDFALL: (1, 0.9),
    Card.WORD_OF_MOUTH: (5, 0.2),
    Card.YOU_DIRTY_RAT: (3, 1.6),
}
HELD = tuple((float(_HELD[Card(card)][0]), float(_HELD[Card(card)][1])) for card in range(THUGS))


@rule
def held_worth(state: State, card: int) -> float:
    return max(0.0, HELD[card][0] + HELD[card][1] * rounds_left(state))


@rule
def is_time_for(state: State, card: int) -> bool:
    """Each card waits for the window that shows most and leaves rivals least time."""
    aim = AIMS[card, 0]
    if card == Card.OPPORTUNITY_KNOCKS or card == Card.WAREHOUSE:
        return state.phase == Phase.WINDOW_AFTER_DISPATCH
    if aim == Aim.SPEAKEASY or AIMS[card, 1] == Aim.TRUCK:
        return state.phase == Phase.WINDOW_AFTER_DISPATCH
    if card == Card.BIG_FAVOR or card == Card.LITTLE_FAVOR:
        return state.phase == Phase.WINDOW_BEFORE_LOADING
    if card == Card.SAFE_HOUSE:
        return state.phase == Phase.WINDOW_AFTER_DISPATCH
    if aim == Aim.MARKER or AIMS[card, 1] == Aim.STILL:
        return state.phase == Phase.WINDOW_BEFORE_PRODUCTION
    return state.phase <= Phase.PICKS


@rule
def speakeasy_worth(state: State, seat: int, card: int, place: int) -> float:
    """Of a card that changes this round's trade there, with the trucks in line."""
    bar = state.speakeasies[place]
    crates, takings, at_a_dollar, own = 0.0, 0.0, 0.0, 0.0
    for index in range(state.truck_count):
        truck = state.trucks[index]
        if truck.at == place and truck.crates:
            worth = weight(state, seat, truck.payee)
            crates += truck.crates
            takings += worth * cargo_worth(state, truck)
            at_a_dollar += worth * truck.crates
            own += cargo_worth(state, truck) * (truck.payee == seat)
    sold = sales_of(state, place, crates)
    skim = sold * weight(state, seat, bar.boss) if bar.controlled else 0.0
    if card == Card.BUST_A_SPEAKEASY:
        return -takings - skim * margin_at(bar)
    if card == Card.COPPER_IN_THE_HOUSE:
        return at_a_dollar - takings - skim * margin_at(bar)
    if card == Card.WORD_OF_MOUTH:
        return skim
    if card == Card.BIG_PAYOFF:
        return (sold - skim) * margin_at(bar) - BIG_PAYOFF_COST
    if card == Card.PACKING_HEAT:
        return (own - takings) * (bar.price - 1) / max(bar.price, 1)
    more = min(max(crates - twice_mean_demand(bar) / 2 + 2, 0.0), 3.5 + bar.improvements)  # Thirsty
    return more / max(sold, 1.0) * (takings + skim * margin_at(bar))


@rule
def marker_worth(state: State, seat: int, card: int, place: int, owner: int) -> float:
    if card == Card.SAFE_HOUSE:
        loss = markers_worth(state, seat, place, seat, 0, seat)
        if loss < -0.5 * rounds_left(state) or rounds_left(state) < 3:
            return NEVER
        return 0.5 * influence_worth(state, seat, 1) + loss
    if card == Card.DOUBLE_CROSS and owner == seat:
        return markers_worth(state, seat, place, seat, 1)
    worth = markers_worth(state, seat, place, seat, int(card == Card.YOU_DIRTY_RAT), owner)
    return 2 * worth if card == Card.MOB_WAR else worth


@rule
def still_worth(state: State, seat: int, card: int, index: int) -> float:
    still = state.stills[index]
    if card == Card.A_LITTLE_VIGORISH:
        return VIGORISH_A_DIE * still.dice * (0.3 + rivalry(state, seat, still.owner))
    lost = still.dice if card == Card.TURF_WAR and index >= SEATS else 1
    harm = weight(state, seat, still.owner) * die_worth(state, still.owner, -lost)
    return harm + (die_worth(state, seat, 1) if card == Card.MUSCLING_IN else 0.0)


@rule
def truck_target_worth(state: State, seat: int, card: int, index: int) -> float:
    truck = state.trucks[index]
    if card == Card.HEY_FREE_TRUCK:
        if truck.favor or truck.owner == seat:
            return NEVER
        harm = weight(state, seat, truck.owner) * truck_worth(state, truck.owner, truck.size, -1)
        return truck_worth(state, seat, truck.size) + harm
    cargo = cargo_worth(state, truck)
    harm = -weight(state, seat, truck.payee) * cargo
    if card == Card.HIJACK:
        return harm + best_trip(state, seat, truck.crates)
    return harm + (cargo if card == Card.MOVE_OVER_PIGEON else 0.0)


@rule
def price_of_a_breach(state: State) -> float:
    """To a rat: its good name, as far as anybody would hear of it, and the fine."""
    return min(GOOD_NAME * publicity(state) + fine_for_a_breach(state), -NEVER / 2)


@rule
def breach(state: State, seat: int, style: int, hurt: int) -> float:
    """What it costs to play against the set of seats `hurt`, given promises of peace."""
    for other in range(state.players):
        if hurt >> other & 1 and promised(state, seat, other, Deal.PEACE):
            return -price_of_a_breach(state) if style == Style.RAT else NEVER
    return 0.0


@rule
def spoils_a_dock_promise(state: State, seat: int, card: int, named: int, target: int) -> bool:
    """By taking cargo that waits at the dock, or by a card that may close the speakeasy."""
    aim, docks = AIMS[card, named], choices_in(all_promised(state, seat), Deal.PUBLIC_DOCK)
    if aim == Aim.TRUCK and named == 1:
        return state.trucks[target].at != NOWHERE and docks >> state.trucks[target].at & 1 != 0
    if aim == Aim.MARKER:
        return docks >> target // SEATS & 1 != 0
    return card == Card.BUST_A_SPEAKEASY and docks >> target & 1 != 0


@rule
def verdicts_worth(
    state: State, seat: int, style: int, card: int, named: int, target: int
) -> float:
    """Of the promises that naming a target would break or keep, found by trying it."""
    if all_promised(state, seat) == 0 or not can_harm(card):
        return 0.0
    plan = record_at(State, scratch_floats(STATE_WORDS)[None, :], 0)
    copy(plan, state)
    play, aim = plan.play, AIMS[card, named]
    play.card, play.by, play.targets[named], play.named = card, seat, target, named + 1
    if named == 1 and aim == Aim.STILL:
        play.targets[0] = state.stills[target].owner
    elif named == 1 and aim == Aim.TRUCK:
        play.targets[0] = state.trucks[target].operator
    plan.log = 0
    name_the_rest(plan)
    judge_play(plan)
    before, after = state.talk.words[seat], plan.talk.words[seat]
    if after.breaches > before.breaches:
        return -price_of_a_breach(state) if style == Style.RAT else NEVER
    strike = slot_of(Pledge.STRIKE)
    if after.kept_kinds[strike] > before.kept_kinds[strike]:
        return price_of_a_breach(state) if style == Style.RAT else -NEVER / 2
    return 0.0


@rule
def thing_worth(state: State, seat: int, style: int, card: int, named: int, target: int) -> float:
    """Of a target that needs no second step."""
    aim = AIMS[card, named]
    if aim == Aim.MARKER:
        worth = marker_worth(state, seat, card, target // SEATS, target % SEATS)
    elif aim == Aim.STILL:
        worth = still_worth(state, seat, card, target)
    elif aim == Aim.TRUCK:  # for a getaway, the smallest truck that will do
        first = named == 1
        worth = (
            truck_target_worth(state, seat, card, target) if first else -state.trucks[target].size
        )
    elif aim == Aim.AMOUNT:
        worth = influence_worth(state, seat, target + 1) - (target + 1) * marker_price(card)
    elif card == Card.OPPORTUNITY_KNOCKS:
        worth = improvement_worth(state, seat, target)
        if named == 0:
            worth = best_improvement(state, seat, True) - worth
    elif aim == Aim.SPEAKEASY:
        worth = speakeasy_worth(state, seat, card, target)
    elif card == Card.BIG_CITY_BOYS:
        worth = 1.0 if target == seat and overtakes(state, seat) else NEVER
    elif card == Card.MOLL:
        worth = min(state.mobs[target].money, 3.5) * rivalry(state, seat, target) * 1.5
    else:
        worth = rivalry(state, seat, target) * drivers_graft(state, target) * rounds_left(state)
    if state.judges_harm:
        return worth + verdicts_worth(state, seat, style, card, named, target)
    if spoils_a_dock_promise(state, seat, card, named, target):
        worth += -price_of_a_breach(state) if style == Style.RAT else NEVER
    hurt = victims(state, card, named, target)
    if aim == Aim.MARKER:  # the speakeasy may close or change hands
        hurt |= with_stake_in(state, target // SEATS)
    elif card == Card.BIG_CITY_BOYS:  # and so may one where two are level
        hurt = EVERYBODY
    return worth + breach(state, seat, style, hurt)


@rule
def overtakes(state: State, seat: int) -> bool:
    for other in range(state.players):
        if 0 < state.mobs[other].muscle - state.mobs[seat].muscle <= 5:
            return True
    return False


@rule
def best_improvement(state: State, seat: int, must_be_open: bool) -> float:
    best = 0.0
    for place in range(O_MALLEYS + 1, state.speakeasy_count):
        bar = state.speakeasies[place]
        if bar.improvements < bar.spaces and (bar.open or not must_be_open):
            best = max(best, improvement_worth(state, seat, place))
    return best


@rule
def best_target(state: State, seat: int, style: int, card: int, named: int) -> tuple[int, float]:
    """The best choice for the card's next target, and its worth."""
    choices, then = targets(state, seat, card, named), AIMS[card, named + 1]
    two_steps = AIMS[card, named] == Aim.SEAT and then != Aim.NOTHING
    best, most = NOBODY, 2 * NEVER - 1000
    while choices:
        target = lowest_bit(choices)
        choices &= choices - 1
        things = 1 << target
        if two_steps and then == Aim.STILL:
            things = still_targets(state, seat, card, target)
        elif two_steps:
            things = truck_targets(state, seat, card, target)
        while things:
            worth = thing_worth(state, seat, style, card, named + two_steps, lowest_bit(things))
            things &= things - 1
            if worth > most or best == NOBODY:
                best, most = target, worth
    return best, most


@rule
def play_worth(state: State, seat: int, style: int, card: int) -> float:
    if AIMS[card, 0] != Aim.NOTHING:
        return best_target(state, seat, style, card, 0)[1]
    if card == Card.WAREHOUSE:
        return 0.8 * state.mobs[seat].crates if rounds_left(state) > 1 else NEVER
    if card == Card.BIG_FAVOR or card == Card.LITTLE_FAVOR:
        room = state.capacities[Size.LARGE if card == Card.BIG_FAVOR else Size.MEDIUM]
        return 1.4 * min(room, -spare_room(state, seat))
    return held_worth(state, card) + 1


@rule
def best_card(state: State, seat: int, style: int, cards: int) -> int:
    """The one of `cards` that gains most over keeping it, or NOBODY."""
    best, most = NOBODY, 0.0
    must_strike = choices_in(all_promised(state, seat), Pledge.STRIKE) if state.wide_talk else 0
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        if is_time_for(state, card) or (must_strike and HOSTILE >> card & 1):
            # The trade grows all game, so a card for one round is worth saving.
            patience = 0.9 if HELD[card][0] >= 4 else 0.5
            keep = patience * held_worth(state, card) * min(1.0, (rounds_left(state) - 1) / 2)
            gain = play_worth(state, seat, style, card) - keep
            if gain > most:
                best, most = card, gain
    return best


@rule
def harm_of_play(state: State, seat: int) -> float:
    """Roughly what the card being played will cost `seat`."""
    play = state.play
    share = 0.6 * rivalry(state, seat, play.by)
    for each in range(play.named):
        if victims(state, play.card, each, play.targets[each]) >> seat & 1:
            share = 1.3
    return share * held_worth(state, play.card)
