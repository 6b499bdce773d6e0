"""Standing orders: what a reply says of the seat's later turns."""

import json
import re
from collections.abc import Sequence
from typing import Any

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


def skips_in(setup: Setup) -> dict[str, str]:
    """The kinds of turn that "skip" takes, each with a word about it if it needs one."""
    skips = {**(_TALK if setup.game.terms else {}), **setup.game.prompting.skips}
    if is_silent(setup):
        return {kind: about for kind, about in skips.items() if kind.split()[0] not in _TALK}
    return skips


class Orders:
    """The orders of one reply. Those that make no sense cost a note, and never the reply."""

    def __init__(self, setup: Setup, reply: dict[str, Any]) -> None:
        self._faults: list[str] = []
        self._then, self._accept, self._skip = (
            self._listed(key, reply.get(key)) for key in ("then", "accept", "skip")
        )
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
        return [f'"then": {_json(self._then)}'] * bool(self._then) + self._faults

    def note_turn(self, view: View) -> None:
        """Once for each of the seat's turns, before `move`."""
        own = [item for item in view.news if isinstance(item, Event) and item.seat == view.seat]
        self._forced += sum(event.kind == "forced" for event in own)

    def move(self, view: View, unseen: Sequence[Event | Message]) -> Reply | None:
        """What the orders say at this turn, or None if the player must be asked."""
        moves = listed_moves(view)
        if len(moves) == 1 and not offers.can_offer(view):
            (action,) = moves
            if self._then and named(moves, self._then[0]) == action:
                del self._then[0]
            return Reply((action,))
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
        if self._is_meant_for(view, moves):
            return None
        return _by_name(moves, "pass")

    def _answer(self, view: View, moves: dict[int, str]) -> Reply | None:
        try:
            if any(offers.is_on_table(view, offer) for offer in self._accept):
                return _by_name(moves, "accept")
        except MobZooError as fault:
            self._faults.append(f'"accept": {fault}')
            self._accept, self._skip = [], []
        return _by_name(moves, "refuse") if OFFERS in self._skip else None

    def _next(self, view: View, moves: dict[int, str]) -> Reply | None:
        # The game itself plays a move that is openly forced, which may have been the next order.
        for at, order in enumerate(self._then[: self._forced + 1]):
            try:
                reply = meaning_of(view, _as_reply(order))
            except MobZooError:
                continue
            if at < self._forced and moves.get(reply.actions[0]) == "pass":
                continue
            del self._then[: at + 1]
            self._forced = 0
            return reply
        return None

    def _is_meant_for(self, view: View, moves: dict[int, str]) -> bool:
        """Whether the next order is of this turn's sort, so that a pass would hide a mistake."""
        if not self._then:
            return False
        order = _as_reply(self._then[0])
        if order.get("offer") is not None:
            return offers.can_offer(view)
        verb = str(order.get("move")).casefold().split()[:1]
        return verb != ["pass"] and any(verb == name.split()[:1] for name in moves.values())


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
