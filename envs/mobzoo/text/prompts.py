"""One seat's turn in words."""

import json
from typing import Any

from mobzoo.core.errors import whole_number
from mobzoo.core.events import Event
from mobzoo.core.messages import Message
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo.core.view import View
from mobzoo.text.briefings import is_silent

USUAL_MEMORY = 12
LONGEST_MEMORY = 10**6


def listed_moves(view: View) -> dict[int, str]:
    """The legal actions by name, but for those that a whole offer replaces."""
    begun = offers.is_drafting(view)
    return {
        action: view.action_name(action)
        for action in view.legal_actions
        if begun or not offers.is_drafting_action(view, action)
    }


def prompt(view: View, memory: int = USUAL_MEMORY, *, since: int | None = None) -> str:
    """The news, the table and the moves, after up to `memory` older events and as many messages.

    The news begins at the seat's last move, or at the place `since` in its history.
    """
    memory = whole_number("memory", memory, 0, LONGEST_MEMORY)
    news = view.news if since is None else view.history[whole_number("since", since, 0, 2**31) :]
    silent = is_silent(view.setup, view.seat)
    sections = {
        "EARLIER": _remembered(view.history[: len(view.history) - len(news)], memory),
        "SINCE YOUR LAST MOVE": list(map(str, news)),
        "THE TABLE": [view.text(messages=False)],
        "YOUR LEGAL MOVES": [f"{action}: {name}" for action, name in listed_moves(view).items()],
        "OR AN OFFER": _offer_lines(view),
    }
    parts = ["\n".join([title, *lines]) for title, lines in sections.items() if lines]
    you = f"You are {player_name(view.seat)}."
    if view.legal_actions:
        return "\n\n".join([you + " You may not speak." * silent, *parts, "Reply in JSON."])
    return "\n\n".join([you, *parts, "You have no move to make."])


def _remembered(past: tuple[Event | Message, ...], memory: int) -> list[str]:
    # Counted apart, or a busy round would push out the threat that explains it.
    kept: list[int] = []
    for kind in (Event, Message):
        kept += [at for at, item in enumerate(past) if isinstance(item, kind)][::-1][:memory]
    return [str(past[at]) for at in sorted(kept)]


def _offer_lines(view: View) -> list[str]:
    menu, lines = offers.menu(view), []
    if menu and (offer := offers.on_table(view)):
        del offer["from"]
        lines.append(f"On the table, from your side: {json.dumps(offer, ensure_ascii=False)}")
    if menu:
        lines.append(f'"to": {offers.in_words([entry["to"] for entry in menu])}')
    for side, word in (("give", "to"), ("ask", "of")) if menu else ():
        terms = {entry["to"]: list(map(_term, entry[side])) for entry in menu}
        common = [term for term in terms[menu[0]["to"]] if all(term in t for t in terms.values())]
        if common:
            lines.append(f'"{side}" can hold: {"; ".join(common)}')
        for partner, possible in terms.items():
            if more := [term for term in possible if term not in common]:
                lines.append(f'"{side}" {word} {partner} can hold: {"; ".join(more)}')
    return lines


def _term(term: dict[str, Any]) -> str:
    return f'"{term["kind"]}": {details_in_words(term)}'


def details_in_words(term: dict[str, Any]) -> str:
    """What a term of `offers.menu` takes."""
    return term.get("takes") or offers.in_words([each["value"] for each in term["details"]])
