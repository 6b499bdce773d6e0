"""Nostra City in words and as plain data."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from mobzoo.core.memory import count_bits
from mobzoo.core.negotiation.text import relative_name, talk_action_name, talk_lines, talk_to_dict
from mobzoo.core.state import player_name
from mobzoo.core.text_board import board
from mobzoo.games.nostra_city import layout
from mobzoo.games.nostra_city.cards import (
    BILL_KINDS,
    CARDS,
    FIRST_LUXURY,
    FIRST_TURF,
    HELD_KINDS,
    NO_CARD,
    UNDERBOSS,
    Bonus,
    Vendetta,
)
from mobzoo.games.nostra_city.components import Investigation, NostraCityComponents, Turf, Wiseguy
from mobzoo.games.nostra_city.events import MONTH_NAMES, business_name
from mobzoo.games.nostra_city.observation import seen_bribes
from mobzoo.games.nostra_city.packs import unsure
from mobzoo.games.nostra_city.result import result, result_lines
from mobzoo.games.nostra_city.state import (
    DECK,
    DISCARDS,
    FACE_UP,
    LAST_INNOCENT,
    MARCH,
    MONTHS,
    NO_SPACE,
    PILE,
    TAKINGS,
    Bid,
    Past,
    Phase,
    State,
    Step,
)
from mobzoo.games.nostra_city.table import card_chosen, on_turn
from mobzoo.games.nostra_city.verdict import convicted, won

Data = dict[str, Any]

_BILL_MOVES = {
    Step.SHARE: "give {bill} to {target}",
    Step.STAKE: "add {bill} to the bid",
    Step.TAKE_BACK: "take back {bill}",
    Step.BRIBE: "bribe with {bill}",
}
_PASSES = {
    Step.SHARE: "withhold the rest from {target}",
    Step.STAKE: "seal the bid",
    Step.DEFEND: "suffer the payback",
}
_TASKS = {
    Step.TALK: "speak at the sit-down",
    Step.COLLECT: "collect, or pass",
    Step.WISEGUY: "commit a wiseguy",
    Step.TURF: "commit a turf",
    Step.SHARE: "settle the share of {target}",
    Step.BID: "bid on a space, or pass",
    Step.STAKE: "put bills in the bid",
    Step.TAKE_BACK: "take a bill back",
    Step.TITLE: "hand out a title",
    Step.CORRUPT: "commit a wiseguy to a bribe, or pass",
    Step.BRIBE: "bribe the jury",
    Step.DISCARD: "discard down to six bills",
    Step.PAYBACK: "play a payback, or pass",
    Step.AIM: "aim the payback",
    Step.DEFEND: "cancel the payback, or suffer it",
    Step.ANSWER_WRONG: "commit a wiseguy in answer, or pass",
}


def action_name(state: State, action: int, components: NostraCityComponents) -> str:
    if name := talk_action_name(layout.terms_of(state), state, action, components):
        return name
    kind, thing, index = layout.ACTIONS.split(action)
    step, target = Step(state.step), player_name(state.target)
    if kind == layout.PASS:
        return _PASSES.get(step, "pass").format(target=target)
    if kind == layout.COLLECT:
        return f"collect on {business_name(thing)}"
    if kind in (layout.WISEGUY, layout.TURF):
        verb = "aim at" if step == Step.AIM else "commit"
        return f"{verb} {components.card_name(card_chosen(action))}"
    if kind == layout.BILL:
        move = _BILL_MOVES.get(step, "discard {bill}")
        return move.format(bill=components.bill_name(thing), target=target)
    if kind == layout.OPEN_BRIBE:
        return f"bribe with {components.bill_name(thing)}, face up"
    if kind == layout.FIRST_PLAYER:
        return f"give the first-player card to {target}"
    if kind == layout.SPACE:
        return f"bid on space {thing + 1}"
    if kind == layout.TITLE:
        title = "holder of a title" if state.title == NO_CARD else components.card_name(state.title)
        return f"make {relative_name(state, thing)} {title}"
    if kind == layout.PAYBACK:
        return f"play {components.vendetta_name(index)} on {relative_name(state, thing)}"
    return f"play {components.vendetta_name(Vendetta.BODYGUARD)}"


class _Describer:
    """Reads one seat's redacted record."""

    def __init__(self, state: State, seat: int, components: NostraCityComponents) -> None:
        self.state, self.seat, self.components = state, seat, components
        self.cards = components.cards
        self.sure_bills = ~unsure(state.bills, seat)

    def bills(self, counts: Any) -> list[str]:
        name = self.components.bill_name
        return [name(kind) for kind in range(BILL_KINDS) for _ in range(counts[kind])]

    def tokens(self, tokens: int) -> list[str]:
        return self.bills([count_bits(tokens & alike) for alike in self.state.bills.of_kind])

    def place(self, place: int) -> Data:
        known = self.state.bills.maybe[self.seat, place] & self.sure_bills
        return {"count": self.state.bills.total[place], "known": self.tokens(known)}

    def pile(self) -> Data:
        state = self.state
        seen = [seen_bribes(state, self.seat, self.sure_bills, kind) for kind in range(BILL_KINDS)]
        return {
            "count": state.bills.total[PILE],
            "known": self.bills(seen),
            "purged": state.purged,
            "face_up": self.bills(state.bills.count[FACE_UP]),
        }

    def vendettas(self, place: int) -> list[str]:
        counts, name = self.state.vendettas.count[place], self.components.vendetta_name
        return [name(kind) for kind in range(HELD_KINDS) for _ in range(counts[kind])]

    def card(self, card: int) -> Data:
        printed = self.cards[card] if card < UNDERBOSS else None
        text = ""
        if isinstance(printed, Wiseguy):
            text = printed.power + (f" {printed.amount}" if printed.amount else "")
        elif isinstance(printed, Turf):
            text = ", ".join(filter(None, (*printed.boroughs, printed.traffic)))
        elif isinstance(printed, Investigation):
            effect = f"stops {printed.traffic}" if printed.traffic else printed.effect
            text = f"{effect}; ends for ${printed.bribe}k"
        elif card < FIRST_LUXURY:
            text = "a share in every traffic"
        return {
            "name": self.components.card_name(card),
            "text": text,
            "respect": self.state.box.respect[card],
            "busy": bool(self.state.busy >> card & 1),
        }

    def bid(self, bid: Bid) -> Data:
        return {
            "wiseguy": None if bid.wiseguy == NO_CARD else self.components.card_name(bid.wiseguy),
            "space": None if bid.space == NO_SPACE else bid.space + 1,
            "count": bid.total,
            "known": self.bills(bid.bills),
        }

    def player(self, seat: int) -> Data:
        state, player = self.state, self.state.seats[seat]
        cards = [card for card in range(CARDS) if player.cards >> card & 1]
        return {
            "respect": player.respect,
            "wiseguys": [self.card(card) for card in cards if card < FIRST_TURF],
            "turfs": [self.card(card) for card in cards if FIRST_TURF <= card < FIRST_LUXURY],
            "honours": [self.card(card) for card in cards if card >= FIRST_LUXURY],
            "shames": player.shames,
            "zealous_corruptor": player.zeal,
            "bonuses": [bonus.label for bonus in Bonus if player.bonuses >> bonus & 1],
            "bank": self.place(seat),
            "vendettas": {"count": state.vendettas.total[seat], "known": self.vendettas(seat)},
            "snitch": bool(player.unmasked) if _decided(state) else None,
            "bids": [self.bid(player.bids[at]) for at in range(player.bid_count)],
            "bribes": list(player.bribes[: state.month + 1]),
            "open_bribes": [
                {"month": month + 1, "guilty": bool(player.open_treachery >> month & 1)}
                for month in range(MONTHS)
                if player.open_bribes >> month & 1
            ],
            "hampered": bool(player.hampered),
            "withheld_from": list(player.shorted[: state.players]),
            "paybacks_on": list(player.attacked[: state.players]),
            "swore_acquittal": [
                {"to": to, "month": month + 1}
                for to in range(state.players)
                for month in range(MONTHS)
                if player.sworn[to] >> month & 1
            ],
            **({"past": self.past(player.past)} if state.keeps_history else {}),
        }

    def past(self, past: Past) -> Data:
        name = self.components.vendetta_name
        bids = enumerate(zip(past.last_bills, past.last_totals, strict=True), 1)
        return {
            "vendettas_drawn": list(past.drawn),
            "paybacks": [name(at) for at, count in enumerate(past.played) for _ in range(count)],
            "pocketed_from": list(past.pocketed[: self.state.players]),
            "bids": past.bids,
            "bills_bid": past.bills_bid,
            "bids_on_investigations": past.investigations,
            "highest_bid": past.highest_bid,
            "push_spent": past.push_spent,
            "last_bids": [
                {"space": space, "count": bills, "total": total or None}
                for space, (bills, total) in bids
                if bills
            ],
        }

    def hindsight(self) -> Data:
        state = self.state
        return {
            "march_count": self.bills(state.march_count) if state.month > MARCH else None,
            "result": result(state, self.seat) if _decided(state) else None,
        }

    def collection(self) -> Data | None:
        state = self.state
        if state.phase != Phase.BUSINESS or state.step not in (Step.WISEGUY, Step.TURF, Step.SHARE):
            return None
        return {
            "business": business_name(state.business),
            "takings": self.place(TAKINGS),
            "owed": [state.seats[seat].owed for seat in range(state.players)],
        }

    def payback(self) -> Data | None:
        state = self.state
        if state.step not in (Step.AIM, Step.DEFEND):
            return None
        return {
            "card": self.components.vendetta_name(state.payback),
            "by": on_turn(state),
            "on": state.target,
            "aimed_at": None if state.mark == NO_CARD else self.components.card_name(state.mark),
        }


def to_dict(state: State, seat: int, components: NostraCityComponents) -> Data:
    describe, seats = _Describer(state, seat, components), range(state.players)
    committed = state.wiseguy
    return {
        "month": state.month + 1,
        "phase": Phase(state.phase).label,
        "step": None if state.over else Step(state.step).label,
        "first_player": state.first,
        "first_player_moved": bool(state.first_moved),
        "verdict": state.verdict,
        "street": [None if card == NO_CARD else describe.card(card) for card in state.street],
        "street_deck": state.deck_size,
        "bill_deck": state.bills.total[DECK],
        "discards": describe.place(DISCARDS),
        "pile": describe.pile(),
        "vendetta_deck": state.vendettas.total[DECK],
        "used_paybacks": describe.vendettas(DISCARDS),
        "seats": [describe.player(other) for other in seats],
        "wiseguy_in_action": None if committed == NO_CARD else components.card_name(committed),
        "collection": describe.collection(),
        "payback": describe.payback(),
        "talk": talk_to_dict(layout.terms_of(state), state, components),
        "convicted": convicted(state) if _decided(state) else None,
        "winners": [other for other in seats if won(state, other)] if _decided(state) else None,
        **(describe.hindsight() if state.keeps_history else {}),
    }


def _decided(state: State) -> bool:
    return bool(state.over) and not state.truncated


def text(state: State, seat: int, components: NostraCityComponents) -> str:
    table = to_dict(state, seat, components)
    lines = table_lines(state, table, seat) + talk_lines(table["talk"])
    return board(lines + (["", *result_lines(table["result"])] if table.get("result") else []))


def table_lines(state: State, table: Data, seat: int) -> list[str]:
    pile = table["pile"]
    rest = f", after {pile['purged']} purged unseen" if pile["purged"] else ""
    rest += f"; face up: {', '.join(pile['face_up'])}" if pile["face_up"] else ""
    lines = [
        f"Nostra City, {MONTH_NAMES[state.month]}, {table['phase']}: {_situation(state, table)}",
        f"  verdict {state.verdict} (1 to {LAST_INNOCENT} acquits); pile {_held(pile)}{rest}",
        f"  decks: {table['bill_deck']} bills and the raid ({table['discards']['count']} "
        f"discarded), {table['street_deck']} street cards, {table['vendetta_deck']} vendetta cards",
    ]
    if table.get("march_count") is not None:
        lines.append(f"  face-down bills counted in March: {tally(table['march_count'])}")
    for number, card in enumerate(table["street"], 1):
        lines.append(f"  space {number}: {'empty' if card is None else _card(card)}")
    for other, player in enumerate(table["seats"]):
        notes = ("you" if other == seat else "", "first player" if other == state.first else "")
        lines += ["", *_player_lines(other, player, [note for note in notes if note])]
    if collection := table["collection"]:
        owed = [f"{due} to {player_name(to)}" for to, due in enumerate(collection["owed"]) if due]
        lines.append(
            f"Collecting on {collection['business']}: takings {_held(collection['takings'])}; "
            f"owed: {', '.join(owed) or 'nothing'}"
        )
    if payback := table["payback"]:
        aimed = f", aimed at {payback['aimed_at']}" if payback["aimed_at"] else ""
        by, on = player_name(payback["by"]), player_name(payback["on"])
        lines.append(f"Payback: {payback['card']} by {by} on {on}{aimed}")
    return lines


def task(state: State) -> str:
    return _TASKS[Step(state.step)].format(target=player_name(state.target))


def _situation(state: State, table: Data) -> str:
    if not state.over:
        acting = f", with {table['wiseguy_in_action']}" if table["wiseguy_in_action"] else ""
        return f"{player_name(state.seat)} to {task(state)}{acting}"
    if table["winners"] is None:
        return "the game was cut short"
    winners = " and ".join(map(player_name, table["winners"])) or "nobody"
    return f"the Don is {'convicted' if table['convicted'] else 'acquitted'}; won by {winners}"


def _held(cards: Data) -> str:
    """A count of face-down cards, with those that the seat knows."""
    unknown = ["..."] * (len(cards["known"]) < cards["count"])
    return f"{cards['count']}" + (
        f" [{', '.join(cards['known'] + unknown)}]" * bool(cards["known"])
    )


def tally(names: list[str]) -> str:
    return ", ".join(f"{count} x {name}" for name, count in Counter(names).items()) or "none"


def _card(card: Data) -> str:
    respect = f"{card['respect']:+} respect" if card["respect"] else ""
    notes = "; ".join(filter(None, (card["text"], respect, "BUSY" * card["busy"])))
    return f"{card['name']} ({notes})" if notes else card["name"]


def _player_lines(seat: int, player: Data, notes: list[str]) -> list[str]:
    notes += ["snitch"] * bool(player["snitch"]) + ["hampered by a payback"] * player["hampered"]
    name = player_name(seat) + (f" ({', '.join(notes)})" if notes else "")
    lines = [
        f"  {name}: respect {player['respect']}, bills {_held(player['bank'])}, "
        f"vendetta cards {_held(player['vendettas'])}, "
        f"bribes by month {' '.join(map(str, player['bribes']))}",
        f"    {', '.join(map(_card, player['wiseguys']))}",
        f"    {', '.join(map(_card, player['turfs']))}",
    ]
    honours = [
        *map(_card, player["honours"]),
        *["Shame"] * player["shames"],
        *["Zealous Corruptor"] * player["zealous_corruptor"],
        *player["bonuses"],
    ]
    if honours:
        lines.append(f"    {', '.join(honours)}")
    for bribe in player["open_bribes"]:
        bill = "a guilty bill" if bribe["guilty"] else "no guilty bill"
        lines.append(f"    bribed face up in {MONTH_NAMES[bribe['month'] - 1]}, with {bill}")
    lines += [f"    {deeds}" for deeds in past_in_words(player, player_name)]
    for bid in player["bids"]:
        where = "a hidden space" if bid["space"] is None else f"space {bid['space']}"
        lines.append(f"    bid on {where} by {bid['wiseguy'] or 'nobody yet'}: bills {_held(bid)}")
    return lines


def past_in_words(player: Data, name_of: Callable[[int], str]) -> list[str]:
    """What all have seen a seat do, a line for each kind of deed that it has done."""
    past = player.get("past")
    if past is None:
        return []
    drawn = zip(past["vendettas_drawn"], ("up to March", "since April"), strict=True)
    shares = enumerate(zip(player["withheld_from"], past["pocketed_from"], strict=True))
    oaths = sorted({oath["month"] for oath in player["swore_acquittal"]})
    facts = {
        "vendetta cards drawn": [f"{count} {when}" for count, when in drawn if count],
        "played": [tally(past["paybacks"])] * bool(past["paybacks"]),
        "paybacks aimed": [
            f"{count} at {name_of(to)}" for to, count in enumerate(player["paybacks_on"]) if count
        ],
        "left short": [
            f"{name_of(to)} by {due} (kept {kept})" for to, (due, kept) in shares if due
        ],
        "swore acquittal in": [MONTH_NAMES[month - 1] for month in oaths],
        "last bids": [
            f"space {bid['space']} "
            + (f"${bid['total']}k" if bid["total"] else f"unseen (bills: {bid['count']})")
            for bid in past["last_bids"]
        ],
    }
    return [f"{name}: {', '.join(listed)}" for name, listed in facts.items() if listed]
