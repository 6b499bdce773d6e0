"""A seat's view of Bootleggers as plain data."""

from typing import Any

from mobzoo.core.negotiation.text import talk_to_dict
from mobzoo.core.state import NOBODY, player_name
from mobzoo.games.bootleggers.cards import KINDS, NO_CARD, THUGS, Card, title
from mobzoo.games.bootleggers.events import still_name
from mobzoo.games.bootleggers.influence import buys_everything
from mobzoo.games.bootleggers.layout_v1 import terms_in
from mobzoo.games.bootleggers.muscle import drivers_graft
from mobzoo.games.bootleggers.options import BootleggersComponents as Parts
from mobzoo.games.bootleggers.sales import demand_dice, margin_at
from mobzoo.games.bootleggers.state import (
    NO_TRUCK,
    NOWHERE,
    O_MALLEYS,
    SEATS,
    Ask,
    Dock,
    Interlude,
    Phase,
    Size,
    State,
)
from mobzoo.games.bootleggers.targets import AIMS, Aim


def to_dict(state: State, seat: int, parts: Parts) -> dict[str, Any]:
    own = state.mobs[seat]
    hand = list(own.hand[: state.hand_size])
    return {
        "round": state.round,
        "rounds": state.rounds,
        "phase": Phase(state.phase).label,
        **(_interlude(state) if state.has_interludes else {}),
        "ask": None if state.over else Ask(state.ask).label,
        "muscle_order": [] if state.phase == Phase.BIDS else list(state.order[: state.players]),
        "hand": [{"muscle": card, "cost": state.muscle_costs[card]} for card in hand],
        "sealed_bid": hand[own.sealed - 1] if own.sealed else None,
        "face_down_card": title(state.hidden_card) if state.hidden_holder == seat else None,
        "offer": [title(card) for card in state.offer if card != NO_CARD],
        "truck_offer": _truck_card(state),
        "discards": {title(c): state.discards[c] for c in range(KINDS) if state.discards[c]},
        "muscle_shown": [card for card, shown in enumerate(state.muscle_shown) if shown],
        "mobs": [_mob(state, other) for other in range(state.players)],
        "speakeasies": [_speakeasy(state, place, parts) for place in range(state.speakeasy_count)],
        "trucks": [_truck(state, index) for index in range(state.truck_count)],
        "truck_in_question": None if state.truck == NO_TRUCK else state.truck,
        "demand_left": None if state.selling == NOWHERE else state.demand,
        "creditor": _seat(state.creditor),
        "play": _play(state, parts),
        "talk": talk_to_dict(terms_in(state), state, parts),
    }


def _interlude(state: State) -> dict[str, Any]:
    return {
        "interlude": Interlude(state.interlude).label if state.interlude else None,
        "selling": None if state.selling == NOWHERE else state.selling,
    }


def _seat(seat: int) -> int | None:
    return None if seat == NOBODY else seat


def _truck_card(state: State) -> dict[str, Any] | None:
    size = state.truck_offer
    if size == NO_CARD:
        return None
    return {
        "size": Size(size).label,
        "capacity": state.capacities[size],
        "price": state.truck_prices[size],
        "graft": state.grafts[size],
    }


def _mob(state: State, seat: int) -> dict[str, Any]:
    mob = state.mobs[seat]
    return {
        "money": mob.money,
        "muscle": (mob.muscle + mob.boost / 2 if mob.boost else mob.muscle) or None,
        "has_bid": mob.sealed != 0,
        "graft": 0 if state.union_boss == seat else drivers_graft(state, seat),
        "crates": mob.crates,
        "markers": mob.markers,
        "resting_markers": mob.resting,
        "supply": mob.supply,
        "spare_dice": mob.spare_dice,
        "spare_improvements": mob.spare_improvements,
        "stills": [
            {"name": still_name(index), "dice": still.dice, "shut": bool(still.shut)}
            for index, still in enumerate(state.stills)
            if still.owner == seat
        ],
        "thugs": [
            title(card)
            for card in range(THUGS)
            for held in (mob.thugs, mob.second_copies)
            if held >> card & 1
        ],
        "face_down_cards": int(state.hidden_holder == seat),
        "copper": state.copper == seat,
        "union_boss": state.union_boss == seat,
        "warehouse": bool(mob.warehouse),
    }


def _speakeasy(state: State, place: int, parts: Parts) -> dict[str, Any]:
    bar = state.speakeasies[place]
    cards = {
        Card.BUST_A_SPEAKEASY: bar.busted,
        Card.COPPER_IN_THE_HOUSE: bar.copper,
        Card.THIRSTY: bar.thirsty,
        Card.WORD_OF_MOUTH: bar.word_of_mouth,
        Card.PACKING_HEAT: bar.heat != NOBODY,
        Card.BIG_PAYOFF: bar.payoff != NOBODY,
    }
    queue = [index for index in range(state.truck_count) if state.trucks[index].at == place]
    return {
        "name": parts.name_of(place),
        "open": bool(bar.open),
        "circles": bar.circles,
        "shaded": bar.shaded,
        "markers": list(bar.markers[: state.players]),
        "boss": _seat(bar.boss),
        "controlled": bool(bar.controlled),
        "improvements": bar.improvements,
        "improvement_spaces": bar.spaces,
        "demand_dice": None if buys_everything(state, place) else demand_dice(bar),
        "price": state.speakeasies[O_MALLEYS if bar.copper else place].price,
        "margin": margin_at(bar),
        "cards": [title(card) for card, played in cards.items() if played],
        "packing_heat": _seat(bar.heat),
        "queue": sorted(queue, key=lambda at: (state.trucks[at].dock, state.trucks[at].ticket)),
    }


def _truck(state: State, index: int) -> dict[str, Any]:
    truck = state.trucks[index]
    queued = truck.at != NOWHERE
    return {
        "size": Size(truck.size).label,
        "capacity": state.capacities[truck.size],
        "owner": truck.owner,
        "operator": truck.operator,
        "payee": truck.payee,
        "favor": bool(truck.favor),
        "crates": truck.crates,
        "speakeasy": truck.at if queued else None,
        "dock": Dock(truck.dock).label if queued else None,
    }


def _play(state: State, parts: Parts) -> dict[str, Any] | None:
    play = state.play
    if play.card == NO_CARD:
        return None
    named = [
        target_name(state, AIMS[play.card, each], play.targets[each], parts)
        for each in range(play.named)
    ]
    return {"card": title(play.card), "by": play.by, "targets": named}


def truck_name(state: State, index: int) -> str:
    truck = state.trucks[index]
    return f"truck {index + 1} ({truck.crates}/{state.capacities[truck.size]})"


def target_name(state: State, aim: int, target: int, parts: Parts) -> str:
    if aim == Aim.SPEAKEASY:
        return parts.name_of(target)
    if aim == Aim.MARKER:
        return f"a marker of {player_name(target % SEATS)} at {parts.name_of(target // SEATS)}"
    if aim == Aim.SEAT:
        return player_name(target)
    if aim == Aim.STILL:
        return still_name(target)
    return truck_name(state, target) if aim == Aim.TRUCK else f"{target + 1} influence"
