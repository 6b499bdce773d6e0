"""What the table's page is sent: the person's view, with names for the seats."""

import re
from typing import Any

from mobzoo import Event, Message, View
from mobzoo.core.drawing import SEAT_COLOURS
from mobzoo.core.negotiation import offers
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.text import house_lines
from mobzoo.core.state import player_name
from mobzoo_app.play.table import Table
from mobzoo_app.web.lobby import nickname, title

Data = dict[str, Any]

_SEAT = re.compile(r"\bplayer_(\d+)\b")
_VERBS = {"is": "are", "has": "have", "doesn't": "don't", "passes": "pass"}


class Names:
    """Rewrites a game's sentences about `player_N` for the person in one seat."""

    def __init__(self, view: View) -> None:
        self.seats = [nickname(seat) for seat in range(view.setup.players)]
        self.seats[view.seat] = "You"
        self._own = player_name(view.seat)
        self._subject = re.compile(rf"^({self._own}(?: \(\w+\))?) ([a-z']+)")

    def __call__(self, sentence: str) -> str:
        sentence, own = self._subject.subn(lambda at: f"{at[1]} {_plural(at[2])}", sentence)
        if own:
            sentence = re.sub(r" and (make|discard)s ", r" and \1 ", sentence)
        sentence = re.sub(rf"\b{self._own}'s\b", "your", sentence)
        sentence = re.sub(rf"\bthe (\w+(?: \w+)?) of {self._own}\b", r"your \1", sentence)
        sentence = re.sub(rf"\bof {self._own}\b", "of yours", sentence)
        sentence = re.sub(rf"\b{self._own}\b", "you", sentence)
        sentence = _SEAT.sub(self._named, sentence)
        return sentence[:1].upper() + sentence[1:]

    def _named(self, found: re.Match[str]) -> str:
        seat = int(found[1])
        return self.seats[seat] if seat < len(self.seats) else found[0]


def _plural(verb: str) -> str:
    return _VERBS.get(verb, verb.removesuffix("s"))


def scene(table: Table, seen: int) -> Data:
    view = table.view()
    names, winners = Names(view), table.winners
    seen = seen if seen <= view.history_length else 0
    return {
        "title": title(table.setup.game),
        "at": table.moves,
        "seat": view.seat,
        "to_act": table.to_act,
        "seats": [
            {
                "id": player_name(seat),
                "name": names.seats[seat],
                "agent": None if seat == view.seat else agent,
                "colour": SEAT_COLOURS[seat % len(SEAT_COLOURS)],
                "score": score,
                "won": seat in winners,
            }
            for seat, (agent, score) in enumerate(zip(table.names, table.scores, strict=True))
        ],
        "svg": view.svg(names=names.seats),
        "text": view.text(),
        "moves": [_move(view, names, action) for action in view.legal_actions],
        "talk": _talk(view, names) if table.setup.game.terms else None,
        "log_start": seen,
        "log": [_entry(names, entry) for entry in view.history_from(seen)],
        "news_start": view.history_length - len(view.news),
    }


def _move(view: View, names: Names, action: int) -> Data:
    game = view.setup.game
    kind = game.actions.kind_of(action)
    move = {"action": action, "name": names(view.action_name(action)), "kind": kind.name}
    if game.terms and kind.start == game.terms.open:
        move["to"] = player_name((view.seat + action - kind.start) % view.setup.players)
    return move


def _talk(view: View, names: Names) -> Data:
    talk = view.to_dict()["talk"]
    return {
        **talk,
        "notes": list(map(names, house_lines(talk))),
        "menu": offers.menu(view),
        "terms_a_side": offers.TERMS_A_SIDE,
        "draft": offers.on_table(view),
    }


def _entry(names: Names, entry: Event | Message) -> Data:
    if isinstance(entry, Message):  # whose words are shown as they were said
        speaker = names(entry.heading)
        return {"kind": "message", "seat": entry.seat, "text": speaker, "quote": entry.text}
    verdict = entry.values.get("verdict") if entry.kind == TalkEvent.VERDICT.label else None
    return {
        "kind": verdict or entry.kind,
        "seat": entry.seat,
        "text": names(entry.text),
        "secret": not entry.public,
    }
