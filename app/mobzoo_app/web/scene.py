"""What the table's page is sent: one seat's view, in people's words."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from mobzoo import Event, Message, View
from mobzoo.core.drawing import SEAT_COLOURS
from mobzoo.core.events import FORCED_KIND
from mobzoo.core.guide import Decision, Scoring
from mobzoo.core.negotiation import offers
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.text import house_lines
from mobzoo.core.state import player_name
from mobzoo_app.play.hints import Hint
from mobzoo_app.play.steps import Steps
from mobzoo_app.play.table import Table
from mobzoo_app.web.lobby import title
from mobzoo_app.web.opponents import described

Data = dict[str, Any]

_UNBOUND = "A promise binds nobody, but it is judged kept or broken."


def scene(
    table: Table,
    seen: int,
    width: int | None = None,
    begun: Steps | None = None,
    watcher: int | None = None,
) -> Data:
    """`begun` is a move that isn't played yet. A `watcher` looks at a finished game's replay."""
    real, winners, names = table.view(watcher), table.winners, table.wording
    view, guide = begun.view if begun else real, table.setup.game.guide
    seen = seen if seen <= real.history_length else 0
    talk = _talk(table, view, watcher is None) if table.setup.game.terms else None
    sheet = guide.sheet(view, names.seats, width) if guide.sheet and width else None
    return {
        "title": title(table.setup.game),
        "at": table.moves,
        "seat": view.seat,
        "to_act": table.to_act,
        "seats": [
            {
                "id": player_name(seat),
                "name": names.seats[seat],
                "agent": None if seat == table.seat else agent,
                "label": None if seat == table.seat else described(agent)["label"],
                "colour": SEAT_COLOURS[seat % len(SEAT_COLOURS)],
                "score": score,
                "won": seat in winners,
            }
            for seat, (agent, score) in enumerate(zip(table.names, table.scores, strict=True))
        ],
        "svg": sheet or view.svg(names=names.seats),
        "text": view.text(),
        "board_text": names.board(view.text(messages=False)),
        "decision": _decision(table, view, talk) if view.legal_actions else None,
        "moves": [_move(table, view, action) for action in view.legal_actions],
        "begun": begun and _begun(table, begun),
        "talk": talk,
        "log_start": seen,
        "log": [_entry(table, entry) for entry in real.history_from(seen)],
        "news_start": real.history_length - len(real.news),
        "scorings": list(_scorings(table, real, seen)),
    }


def hint(table: Table, adviser: str, found: Hint) -> Data:
    move, names = found.move, table.wording
    return {
        "adviser": adviser,
        "action": move.actions[0],
        "offer": found.offer,
        "ratings": [asdict(rating) for rating in found.ratings],
        "actions": move.actions,
        "name": "This offer" if found.offer else names(", then ".join(move.names)),
        "told": _told(table, move),
        "expects": names(found.expects),
    }


def _told(table: Table, steps: Steps) -> list[str]:
    """What a move does before luck or a rival has a say."""
    return [table.wording.event(at) for at in steps.events if at.kind != FORCED_KIND.name]


def _begun(table: Table, steps: Steps) -> Data:
    words = _told(table, steps) or [*map(table.wording, steps.names)]
    return {"actions": steps.actions, "told": words, "whole": steps.whole}


def _decision(table: Table, view: View, talk: Data | None) -> Data:
    decision = view.setup.game.guide.decision(view) or _in_talk(talk) or Decision("Your move")
    return {key: table.wording(words) for key, words in decision._asdict().items()}


def _in_talk(talk: Data | None) -> Decision | None:
    if talk is None or talk["stage"] == "closed":
        return None
    if talk["stage"] == "floor":
        return Decision("You have the floor", f"Offer a rival a bargain, or pass. {_UNBOUND}")
    if talk["stage"] == "answer":
        return Decision(
            f"{player_name(talk['offer']['author'])} makes you an offer",
            f"If you accept, it holds at once. {_UNBOUND}",
        )
    if talk["stage"] == "price":
        return Decision("Name your price", "The offer is sent as soon as you do.")
    return Decision("Finish your offer", "Nothing is offered until you send it.")


def _move(table: Table, view: View, action: int) -> Data:
    game = view.setup.game
    kind = game.actions.kind_of(action)
    move = {"action": action, "name": table.wording(view.action_name(action)), "kind": kind.name}
    if game.terms and kind.start == game.terms.open:
        move["to"] = player_name((view.seat + action - kind.start) % view.setup.players)
    return move


def _talk(table: Table, view: View, may_offer: bool) -> Data:
    def worded(part: Any) -> Any:
        if isinstance(part, list):
            return [*map(worded, part)]
        if not isinstance(part, dict):
            return part
        return {
            key: table.wording.within(value) if key in ("text", "about") else worded(value)
            for key, value in part.items()
        }

    talk = view.to_dict()["talk"]
    return {
        **worded(talk | {"menu": offers.menu(view) if may_offer else []}),
        "notes": list(map(table.wording, house_lines(talk))),
        "terms_a_side": offers.TERMS_A_SIDE,
        "draft": offers.on_table(view),
    }


def _entry(table: Table, entry: Event | Message) -> Data:
    names = table.wording
    if isinstance(entry, Message):  # whose words are shown as they were said
        speaker = names(entry.heading)
        return {"kind": "message", "seat": entry.seat, "text": speaker, "quote": entry.text}
    line: Data = {"kind": entry.kind, "seat": entry.seat, "text": names.event(entry)}
    if entry.kind == TalkEvent.VERDICT.label and "verdict" in entry.values:
        promise = {"to": entry.values["to"], "text": names.within(entry.values["term"])}
        line |= {"kind": entry.values["verdict"], "promise": promise}
    return line | {"secret": not entry.public}


def _scorings(table: Table, view: View, seen: int) -> Iterator[Data]:
    """Those of the rounds that have ended since entry `seen` of the log."""
    guide = view.setup.game.guide

    def begins_a_round(entry: Event | Message) -> bool:
        return isinstance(entry, Event) and entry.kind == guide.round_event

    if not (table.decided or any(map(begins_a_round, view.history_from(seen)))):
        return
    history = view.history
    starts = [at for at, entry in enumerate(history) if begins_a_round(entry)]
    for start, end in zip(starts, [*starts[1:], len(history)], strict=False):
        last = end == len(history)
        if end >= seen and (table.decided or not last):
            events = [entry for entry in history[start:end] if isinstance(entry, Event)]
            if scoring := guide.scoring(view, events, last):
                yield {"at": end, **_sums(table, scoring)}


def _sums(table: Table, scoring: Scoring) -> Data:
    names, totals = table.wording, [0] * table.setup.players

    def signed(points: int) -> str:
        sign = "+" if points > 0 else "\u2212" if points else ""
        return sign + scoring.unit.format(abs(points))

    parts = []
    for heading, sums in scoring.parts:
        lines = []
        for seat, words, points in sums:
            if seat is not None:
                totals[seat] += points or 0
            worth = "" if points is None else signed(points)
            lines.append({"seat": seat, "text": names.within(words), "points": worth})
        parts.append({"heading": names(heading), "sums": lines})
    return {
        "title": scoring.title,
        "note": names(scoring.note),
        "parts": parts,
        "totals": [*map(signed, totals)] if any(totals) else [],
    }
