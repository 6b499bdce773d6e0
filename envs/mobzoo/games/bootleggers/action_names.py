"""The name of each action, for the seat to act."""

from mobzoo.core.negotiation.text import relative_name, talk_action_name
from mobzoo.games.bootleggers import layout
from mobzoo.games.bootleggers.cards import NO_CARD, Card, title
from mobzoo.games.bootleggers.data import truck_name
from mobzoo.games.bootleggers.debts import debt_due
from mobzoo.games.bootleggers.events import still_name
from mobzoo.games.bootleggers.layout_v1 import terms_in
from mobzoo.games.bootleggers.options import BootleggersComponents
from mobzoo.games.bootleggers.shipping import full_load, in_yard, nth_truck
from mobzoo.games.bootleggers.state import NO_TRUCK, Ask, Size, State
from mobzoo.games.bootleggers.targets import AIMS, Aim, marker_price
from mobzoo.games.bootleggers.thugs import vigorish_due
from mobzoo.games.bootleggers.windows import next_targets, still_chosen


def action_name(state: State, action: int, parts: BootleggersComponents) -> str:
    if name := talk_action_name(terms_in(state), state, action, parts):
        return name
    kind, thing, index = layout.ACTIONS.split(action)
    aiming = state.ask == Ask.TARGET
    match kind:
        case layout.PASS:
            return "pass"
        case layout.YES | layout.NO:
            return _yes_or_no(state)[kind == layout.NO]
        case layout.BID:
            card = state.mobs[state.seat].hand[index]
            return f"bid {card} (${state.muscle_costs[card]}G)" if card else "bid no card"
        case layout.TAKE:
            return f"take {title(index)}"
        case layout.TAKE_TRUCK:
            size = "" if state.truck_offer == NO_CARD else f"{Size(state.truck_offer).label} "
            return f"take the {size}truck"
        case layout.NEW_STILL:
            return "open a remote still"
        case layout.THUG:
            return f"play {title(index)}"
        case layout.PLACE:
            return f"place influence at {parts.name_of(thing)}"
        case layout.IMPROVE:
            return f"improve {parts.name_of(thing)}"
        case layout.SEND:
            return f"send the truck to {parts.name_of(thing)}"
        case layout.WHERE:
            return f"choose {parts.name_of(thing)}"
        case layout.MARKER if state.play.card == Card.DOUBLE_CROSS and index == 0:
            return f"add my marker at {parts.name_of(thing)}"
        case layout.MARKER:
            return f"choose a marker of {relative_name(state, index)} at {parts.name_of(thing)}"
        case layout.WHO:
            return f"choose {relative_name(state, thing)}"
        case layout.STILL:
            return f"{'choose' if aiming else 'add a die to'} {still_name(still_chosen(0, action))}"
        case layout.TRUCK:
            return _truck_choice(state, index)
        case layout.SIZE:
            return f"a {Size(index).label} truck"
        case _ if aiming:
            return f"buy {index + 1} influence for ${(index + 1) * marker_price(state.play.card)}G"
        case _:
            return f"load {index + 1}"


def _yes_or_no(state: State) -> tuple[str, str]:
    match Ask(state.ask) if not state.over else None:
        case Ask.DICE_OR_STILL:
            return "take two dice", "no"
        case Ask.VIGORISH:
            return f"pay ${vigorish_due(state)}G", "let the still stand idle"
        case Ask.LOAD:
            return f"load {full_load(state)} (all that it can)", "leave the truck empty"
        case Ask.PUBLIC_DOCK:
            return "let the truck sell", "turn the truck away"
        case Ask.DEBT if debt_due(state) == 0:
            return "pay", "go on, with nothing to pay now"
        case Ask.DEBT:
            return f"pay ${debt_due(state)}G as promised", "don't pay"
    return "yes", "no"


def _aims_at_a_truck(state: State) -> bool:
    return state.ask == Ask.TARGET and AIMS[state.play.card, state.play.named] == Aim.TRUCK


def truck_for(state: State, skip: int) -> int:
    """The truck at which the action `TRUCK + skip` points."""
    trucks = next_targets(state) if _aims_at_a_truck(state) else in_yard(state, state.seat, True)
    return nth_truck(state, trucks, skip)


def _truck_choice(state: State, skip: int) -> str:
    index = truck_for(state, skip)
    words = "choose {}" if _aims_at_a_truck(state) else "send {} first"
    return "choose no truck" if index == NO_TRUCK else words.format(truck_name(state, index))
