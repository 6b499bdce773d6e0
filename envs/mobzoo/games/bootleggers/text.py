"""A seat's view of Bootleggers, for a person to play from."""

from typing import Any

from mobzoo.core.negotiation.text import talk_lines
from mobzoo.core.state import player_name
from mobzoo.core.text_board import board
from mobzoo.games.bootleggers.cards import CUT_PRICE, THUGS, Card, title
from mobzoo.games.bootleggers.data import to_dict, truck_name
from mobzoo.games.bootleggers.debts import debt_due
from mobzoo.games.bootleggers.options import BootleggersComponents
from mobzoo.games.bootleggers.state import Ask, State
from mobzoo.games.bootleggers.thugs import vigorish_due
from mobzoo.games.bootleggers.windows import is_for_cards_alone

EFFECTS = {
    Card.A_LITTLE_VIGORISH: "a rival's still pays you $3G a die or makes nothing this round",
    Card.BIG_CITY_BOYS: "a muscle card counts 5.5 more this round",
    Card.BIG_FAVOR: "a large truck for this round",
    Card.BIG_PAYOFF: "pay $5G to control an open speakeasy this round",
    Card.BUST_A_SHIPMENT: "a truck loses its load and goes back to its owner",
    Card.BUST_A_SPEAKEASY: "an open speakeasy is closed this round",
    Card.CITY_POLITICS: "buy 1 or 2 markers at $4G",
    Card.COPPER_IN_THE_HOUSE: "an open speakeasy trades like the police chief's this round",
    Card.DOUBLE_CROSS: "destroy a rival's marker, or add one of yours",
    Card.FRIENDLY_UNION_BOSS: "your drivers take no graft from now on",
    Card.HEY_FREE_TRUCK: "after loading, steal an empty truck",
    Card.HIJACK: "move a truck's whole load to an empty truck of yours",
    Card.HIT: "destroy a marker",
    Card.INVESTIGATION: "cancel a thug card as it is played, or the Friendly Union Boss",
    Card.LITTLE_FAVOR: "a medium truck for this round",
    Card.MOB_WAR: "destroy two markers in one speakeasy",
    Card.MOLL: "a rival loses one die's worth of $G",
    Card.MOVE_OVER_PIGEON: "you are paid for a truck that stands in line",
    Card.MUSCLING_IN: "steal a die from a remote still",
    Card.OPPORTUNITY_KNOCKS: "move an improvement to another, open speakeasy",
    Card.PACKING_HEAT: "an open speakeasy pays all but you $1G a crate this round",
    Card.RECRUITING: "one die's worth of markers: yours first, then round in muscle order",
    Card.SAFE_HOUSE: "take back up to 3 of your markers, to place from the next round",
    Card.STATE_POLITICS: "buy 1 to 3 markers at $5G",
    Card.THIRSTY: "an open speakeasy rolls one more die this round",
    Card.TURF_WAR: "destroy a remote still, or a family still's die but not its last",
    Card.WAREHOUSE: "keep your unloaded crates for the next round",
    Card.WINDFALL: "in the muscle phase, draw an extra Men of Action card",
    Card.WORD_OF_MOUTH: "an open speakeasy's margin is $1G more this round",
    Card.YOU_DIRTY_RAT: "swap a rival's marker for one of yours",
}
_GAINS = {
    Card.INFLUENCE: "an influence marker",
    Card.DOUBLE_INFLUENCE: "two influence markers",
    Card.STILL_IMPROVEMENT: "a die for a still",
    Card.DOUBLE_STILL_IMPROVEMENT: "two dice, or a remote still",
    Card.SPEAKEASY_IMPROVEMENT: "a speakeasy buys 1 more for each of its dice",
}
BY_TITLE = {title(card): card for card in Card}


def effect_of(card: str) -> str:
    """What the card with this title does."""
    return (EFFECTS | _GAINS)[BY_TITLE[card]]


def text(state: State, seat: int, parts: BootleggersComponents) -> str:
    table = to_dict(state, seat, parts)
    return board([*table_lines(table, seat), *talk_lines(table["talk"]), *turn_lines(state, table)])


def table_lines(table: dict[str, Any], seat: int) -> list[str]:
    lines = [f"Bootleggers, round {table['round']} of {table['rounds']}: {table['phase']}"]
    lines += [line for bar in table["speakeasies"] for line in _speakeasy(table, bar)]
    lines.append("")
    for other in table["muscle_order"] or range(len(table["mobs"])):
        lines += _mob(table, other, other == seat)
    lines.append("")
    offer = table["offer"].copy()
    if truck := table["truck_offer"]:
        offer.append("{size} truck ({capacity} crates, ${price}G, graft ${graft}G)".format(**truck))
    if offer:
        lines.append("On offer: " + "; ".join(offer))
    if table["hand"]:
        hand = " ".join("{muscle}(${cost})".format(**card) for card in table["hand"])
        bid = f"; your bid is {table['sealed_bid']}" if table["sealed_bid"] else ""
        lines.append(f"Your muscle cards: {hand}{bid}")
    lines += _cards_played(table)
    lines += _card_help(table)
    if table.get("interlude") and table["selling"] is not None:
        lines.append(_sale_in_progress(table))
    return lines


def turn_lines(state: State, table: dict[str, Any]) -> list[str]:
    lines = []
    if play := table["play"]:
        targets = " on " + ", ".join(play["targets"]) if play["targets"] else ""
        lines.append(f"{player_name(play['by'])} is playing {play['card']}{targets}")
    acting = player_name(state.seat)
    lines.append("The game is over" if state.over else f"{acting} must {task(state)}")
    return lines


def _speakeasy(table: dict[str, Any], bar: dict[str, Any]) -> list[str]:
    placed = sum(bar["markers"])
    if bar["demand_dice"] is None:
        facts = [f"buys all at ${bar['price']}G"]
    else:
        dice = f"{bar['demand_dice']}d6"
        extra = f"+{bar['demand_dice'] * bar['improvements']}" if bar["improvements"] else ""
        facts = [
            f"buys {dice}{extra} at ${bar['price']}G, margin ${bar['margin']}G",
            f"improvements {bar['improvements']}/{bar['improvement_spaces']}",
        ]
    if bar["circles"]:
        whose = " ".join(f"p{seat}:{count}" for seat, count in enumerate(bar["markers"]) if count)
        facts.append(f"markers {placed}/{bar['circles']} {whose}".rstrip())
    if bar["boss"] is not None:
        facts.append(f"p{bar['boss']} has {'control' if bar['controlled'] else 'the majority'}")
    facts += bar["cards"]
    if bar["packing_heat"] is not None:
        facts.append(f"all but p{bar['packing_heat']} get ${CUT_PRICE}G")
    closed = f"closed, opens at {bar['shaded']}" if placed < bar["shaded"] else "closed"
    lines = [f"  {bar['name']} ({'open' if bar['open'] else closed}): {'; '.join(facts)}"]
    if bar["queue"]:
        trucks = [(index, table["trucks"][index]) for index in bar["queue"]]
        line = ", ".join(f"{t['dock']} p{t['operator']} {_truck(at, t)}" for at, t in trucks)
        lines.append(f"    in line: {line}")
    return lines


def _truck(index: int, truck: dict[str, Any]) -> str:
    notes = [f"{truck['crates']}/{truck['capacity']}"]
    if truck["favor"]:
        notes.append("a Favor")
    if truck["owner"] != truck["operator"]:
        notes.append(f"rented from p{truck['owner']}")
    if truck["payee"] != truck["operator"]:
        notes.append(f"pays p{truck['payee']}")
    return f"truck {index + 1} ({', '.join(notes)})"


def _mob(table: dict[str, Any], seat: int, you: bool) -> list[str]:
    mob = table["mobs"][seat]
    facts = [f"${mob['money']}G", f"graft ${mob['graft']}G"]
    if mob["muscle"] or mob["has_bid"]:
        facts.append(f"muscle {mob['muscle'] or 'face down'}")
    counted = ("crates", "markers", "resting_markers", "spare_dice", "spare_improvements")
    facts += [f"{key.replace('_', ' ')} {mob[key]}" for key in counted if mob[key]]
    flags = {
        "copper": "watched by the Copper",
        "union_boss": "Union Boss",
        "warehouse": "Warehouse",
    }
    facts += [words for key, words in flags.items() if mob[key]]
    plant = [
        f"{still['name'].removeprefix('the ')} {still['dice']}d6{' (shut)' * still['shut']}"
        for still in mob["stills"]
    ]
    plant += [
        _truck(index, truck)
        for index, truck in enumerate(table["trucks"])
        if truck["operator"] == seat and truck["speakeasy"] is None
    ]
    hidden = f"{table['face_down_card']} (face down)" if you else "a face-down card"
    cards = mob["thugs"] + [hidden] * mob["face_down_cards"]
    return [
        f"  {player_name(seat)}{' (you)' * you}: {', '.join(facts)}",
        f"    {', '.join(plant)}" + (f"; holds {', '.join(cards)}" if cards else ""),
    ]


def _sale_in_progress(table: dict[str, Any]) -> str:
    name, index = table["speakeasies"][table["selling"]]["name"], table["truck_in_question"]
    waits = "" if index is None else f"; truck {index + 1} waits at the public dock"
    return f"{name} is buying, and wants {table['demand_left']} more{waits}"


def _cards_played(table: dict[str, Any]) -> list[str]:
    muscle = " ".join(map(str, table["muscle_shown"]))
    thugs = ", ".join(
        card
        for card, copies in table["discards"].items()
        if BY_TITLE[card] < THUGS
        for _ in range(copies)
    )
    played = (("Muscle cards played", muscle), ("Thug cards discarded", thugs))
    return [f"{what}: {cards}" for what, cards in played if cards]


def _card_help(table: dict[str, Any]) -> list[str]:
    """What each thug card in sight does."""
    seen = {*table["offer"], table["face_down_card"], table["play"] and table["play"]["card"]}
    seen.update(card for mob in table["mobs"] for card in mob["thugs"])
    return [f"  {title(c)}: {EFFECTS[Card(c)]}" for c in range(THUGS) if title(c) in seen]


def task(state: State) -> str:
    match Ask(state.ask):
        case Ask.VIGORISH:
            question = f"pay ${vigorish_due(state)}G, or let the still stand idle"
        case Ask.LOAD:
            question = f"load {truck_name(state, state.truck)}"
        case Ask.DESTINATION:
            question = f"send {truck_name(state, state.truck)}"
        case Ask.PUBLIC_DOCK:
            truck = truck_name(state, state.truck)
            question = f"rule on {truck} at the public dock, with {state.demand} still wanted"
        case Ask.DEBT if debt_due(state) == 0:
            question = f"settle any private debt to {player_name(state.creditor)}"
        case Ask.DEBT:
            question = f"pay {player_name(state.creditor)} the promised ${debt_due(state)}G, or not"
        case Ask.WINDOW if is_for_cards_alone(state):
            question = "play a thug card, or pass"
        case plain:
            question = {
                Ask.BID: "bid a muscle card",
                Ask.PICK: "take a card from the offer",
                Ask.DICE_OR_STILL: "take two dice, or a remote still",
                Ask.WINDOW: "play a card or something from the back room, or pass",
                Ask.TARGET: "name a target",
                Ask.INVESTIGATE: "answer with Investigation, or pass",
                Ask.TALK: "speak at the sit-down",
                Ask.PLACE: "place influence, or pass",
            }[plain]
    return question
