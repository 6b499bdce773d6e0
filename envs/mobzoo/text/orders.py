"""Standing orders: what a reply says of the seat's later turns."""

import json
import re
from collections.abc import Sequence
from typing import Any

from mobzoo.core.components import fold
from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.events import Event
from mobzoo.core.messages import Message
from mobzoo.core.negotiation import offers
from mobzoo.core.setup import Setup
from mobzoo.core.state import player_name
from mobzoo.core.view import View
from mobzoo.text.briefings import is_silent
from mobzoo.text.prompts import listed_moves
from mobzoo.text.replies import Reply, meaning_of, named

MOST_ORDERS = 50
LONGEST_ORDER = 1000
FLOOR, OFFERS = "talk", "offers"
_TALK = {FLOOR: "your turn to offer", OFFERS: "refuses them"}


def skips_in(setup: Setup, talk_only: bool = False) -> dict[str, str]:
    """The kinds of turn that "skip" takes, each with a word about it if it needs one."""
    skips = {**(_TALK if setup.game.terms else {}), **setup.game.prompting.skips}
    left_out = {kind for kind in skips if kind.split()[0] in _TALK and is_silent(setup)}
    left_out |= {kind for kind in skips if kind.split()[0] not in _TALK and talk_only}
    return {kind: about for kind, about in skips.items() if kind not in left_out}


class Orders:
    """The orders of one reply. Those that make no sense cost a note, and never the reply."""

    def __init__(self, setup: Setup, reply: dict[str, Any]) -> None:
        self._faults: list[str] = []
        self._then, self._accept, self._skip = (
            self._listed(key, reply.get(key)) for key in ("then", "accept", "skip")
        )
        self._skip = [fold(kind) if isinstance(kind, str) else kind for kind in self._skip]
        kinds = list(skips_in(setup))
        if unknown := [kind for kind in self._skip if kind not in kinds]:
            takes = offers.in_words(kinds) if kinds else "nothing in this game"
            self._faults.append(f'"skip" takes {takes}, not {shown(unknown[0])}')
        self._forced = 0

    def _listed(self, key: str, given: Any) -> list[Any]:
        orders = [] if given is None else given if isinstance(given, list) else [given]
        if len(orders) > MOST_ORDERS or any(len(_json(each)) > LONGEST_ORDER for each in orders):
            self._faults.append(
                f'"{key}" holds up to {MOST_ORDERS} orders of {LONGEST_ORDER:,} characters'
            )
            return []
        return list(orders)

    def report(self) -> list[str]:
        """For the next prompt: what was not carried out."""
        doubt = " (the game itself plays a move that is the only one)" * bool(self._forced)
        return [f'"then": {_json(self._then)}{doubt}'] * bool(self._then) + self._faults

    def note_turn(self, view: View) -> None:
        """Once for each of the seat's turns, before `move`."""
        own = [item for item in view.news if isinstance(item, Event) and item.seat == view.seat]
        self._forced += sum(event.kind == "forced" for event in own)

    def move(self, view: View, unseen: Sequence[Event | Message]) -> Reply | None:
        """What the orders say at this turn, or None if the player must be asked."""
        moves = listed_moves(view)
        if len(moves) == 1 and not offers.can_offer(view):
            self._note_sole_move(moves)
            return Reply((*moves,))
        if not (self._then or self._skip or self._accept) or offers.is_drafting(view):
            return None
        offer = offers.on_table(view)
        if any(_concerns(item, view, offer) for item in unseen):
            return None
        # An offer is answered only by orders that name its terms, or that refuse them all.
        if offer is not None:
            return self._answer(view, moves)
        if reply := self._next(view, moves):
            return reply
        if not any(kind in self._skip for kind in _occasions(view)):
            return None
        if any(_suits(order, view, moves) for order in self._then):
            return None
        return _by_name(moves, "pass")

    def _answer(self, view: View, moves: dict[int, str]) -> Reply | None:
        try:
            if any(offers.is_on_table(view, _unwrapped(offer)) for offer in self._accept):
                return _by_name(moves, "accept")
        except MobZooError as fault:
            self._faults.append(f'"accept": {fault}')
            self._accept, self._skip = [], []
        return _by_name(moves, "refuse") if OFFERS in self._skip else None

    def _next(self, view: View, moves: dict[int, str]) -> Reply | None:
        # The game itself plays a move that is openly forced, which may have been the next order.
        # But no order is jumped over on a guess to begin something that could be left undone.
        optional = "pass" in moves.values()
        for at, order in enumerate(self._then[: 1 if optional else self._forced + 1]):
            try:
                reply = meaning_of(view, _as_reply(order))
            except MobZooError:
                continue
            if self._forced and moves.get(reply.actions[0]) == "pass":
                return None
            del self._then[: at + 1]
            self._forced = 0
            return reply
        return None

    def _note_sole_move(self, moves: dict[int, str]) -> None:
        if self._then and named(moves, self._then[0]) is not None:
            if "pass" in moves.values():
                self._forced += 1  # the order may be meant for a real choice
            else:
                del self._then[0]


def _suits(order: Any, view: View, moves: dict[int, str]) -> bool:
    """Whether an order is of this turn's sort, so that a pass might throw it away."""
    meant = _as_reply(order)
    if meant.get("offer") is not None:
        return offers.can_offer(view)
    verb = fold(str(meant.get("move"))).split()[:1]
    verbs = [name.split()[:1] for name in moves.values()]
    return verb != ["pass"] and (verb in verbs or named(moves, meant.get("move")) is not None)


def _occasions(view: View) -> list[str]:
    own = view.setup.game.prompting.occasions
    return [*[FLOOR] * offers.can_offer(view), *(own(view._state) if own else ())]


def _json(data: Any) -> str:
    try:
        return json.dumps(data)
    except RecursionError:
        return " " * (LONGEST_ORDER + 1)


def _as_reply(order: Any) -> dict[str, Any]:
    if not isinstance(order, dict):
        return {"move": order}
    return {"offer": order} if "to" in order else order


def _unwrapped(offer: Any) -> Any:
    return offer.get("offer", offer) if isinstance(offer, dict) else offer


def _by_name(moves: dict[int, str], name: str) -> Reply | None:
    action = named(moves, name)
    return None if action is None else Reply((action,))


def _concerns(item: Event | Message, view: View, offer: dict[str, Any] | None) -> bool:
    seat = view.seat
    if isinstance(item, Message):
        called = re.search(rf"\b(p|player[_ ]?){seat}\b", item.text, re.IGNORECASE)
        offering = offer is not None and offer["to"] == player_name(item.seat)
        return item.seat != seat and (item.to == seat or bool(called) or offering)
    if item.kind == "verdict":
        return item.values["to"] == player_name(seat) and item.values["verdict"] == "broken"
    own = view.setup.game.prompting.concerns
    return item.kind == "game end" or (own is not None and own(item, seat))
