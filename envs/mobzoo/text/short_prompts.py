"""One seat's turn in few words, with each thing said once."""

from itertools import groupby

from mobzoo.core.events import Event
from mobzoo.core.messages import Message
from mobzoo.core.view import View
from mobzoo.text.briefings import is_silent, shortened
from mobzoo.text.prompts import listed_moves, offer_lines


def short_prompt(view: View, memory: int, since: int, undone: list[str], bare: bool) -> str:
    """`since` is where the news begins in the history, and `undone` tells of orders."""
    news = view.history_from(since)
    heard = len(view.messages) - sum(isinstance(item, Message) for item in news)
    moves = listed_moves(view)
    sections = {
        "EARLIER": list(map(str, view.messages[max(heard - memory, 0) : heard])),
        "NEWS": _news(view, news),
        "" if bare else "THE TABLE": _table(view),
        "ORDERS NOT CARRIED OUT": undone,
        "Moves:" if bare else "YOUR LEGAL MOVES": _folded(moves) if bare else _numbered(moves),
        "OR AN OFFER": offer_lines(view),
    }
    parts = ["\n".join([title, *lines]) for title, lines in sections.items() if lines]
    you = f"You are p{view.seat}." + " You may not speak." * is_silent(view.setup, view.seat)
    if bare and moves:
        return "\n".join([you, *map(str.strip, parts)])
    return "\n\n".join([you, *parts, "Reply in JSON." if moves else "You have no move to make."])


def _table(view: View) -> list[str]:
    own = view.setup.game.prompting.table
    if own is None:
        return shortened(view.text(messages=False)).splitlines()
    return [shortened(line) for line in own(view._state, view.seat, view.setup.components)]


def _news(view: View, news: tuple[Event | Message, ...]) -> list[str]:
    own, lines = view.setup.game.prompting.news, list[str]()
    for said, run in groupby(news, lambda item: isinstance(item, Message)):
        if said:
            lines += map(str, run)
        else:
            events = [item for item in run if isinstance(item, Event) and item.kind != "forced"]
            lines += map(shortened, own(events) if own else map(str, events))
    return lines


def _numbered(moves: dict[int, str]) -> list[str]:
    return [f"{action}: {shortened(name)}" for action, name in moves.items()]


def _folded(moves: dict[int, str]) -> list[str]:
    """Neighbours that differ only in their second word share a line: play 1|3|4 on row 2."""
    names = [shortened(name).split(" ") for name in moves.values()]
    if len({*map(tuple, names)}) < len(names):
        return _numbered(moves)
    return [
        " ".join([*verb, "|".join("".join(name[1:2]) for name in alike), *rest]).strip()
        for (verb, rest, _), alike in groupby(names, lambda w: (w[:1], w[2:], len(w)))
    ]
