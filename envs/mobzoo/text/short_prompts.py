"""One seat's turn in few words, with each thing said once."""

import json
from collections import defaultdict
from itertools import groupby
from typing import cast

from mobzoo.core.events import Event
from mobzoo.core.messages import Message
from mobzoo.core.negotiation import offers
from mobzoo.core.negotiation.state import TalkState
from mobzoo.core.negotiation.text import talk_lines, talk_to_dict
from mobzoo.core.view import View
from mobzoo.text.briefings import is_silent, shortened
from mobzoo.text.prompts import details_in_words, listed_moves
from mobzoo.text.short_news import BARGAINING, news_lines

_WHOM = {"give": "to", "ask": "of"}


def short_prompt(view: View, memory: int, since: int, undone: list[str], bare: bool = False) -> str:
    """`since` is where the news begins in the history, and `undone` tells of orders."""
    moves, setup = listed_moves(view), view.setup
    sections = {
        "EARLIER": _earlier(view, memory, since),
        "NEWS": news_lines(setup, view.history_from(since), _must_answer(view)),
        "" if bare else "THE TABLE": _table(view),
        "ORDERS LEFT OVER": undone,
        "Moves:" if bare else "YOUR LEGAL MOVES": _folded(moves) if bare else _numbered(moves),
        "OR AN OFFER": _menu(view),
    }
    parts = ["\n".join([title, *lines]) for title, lines in sections.items() if lines]
    you = f"You are p{view.seat}." + " You may not speak." * is_silent(setup, view.seat)
    if bare and moves:
        return "\n".join([you, *map(str.strip, parts)])
    return "\n\n".join([you, *parts, "Reply in JSON." if moves else "You have no move to make."])


def _earlier(view: View, memory: int, since: int) -> list[str]:
    """What no table shows: the last messages, and the offers of a sit-down that is still on."""
    sitting = offers.is_at_a_sit_down(view)
    if not (memory and (sitting or view.messages)):
        return []
    past = [*enumerate(view.history)]
    begun = [at for at, item in past if isinstance(item, Event) and item.kind == "sit-down"]
    first = begun[-1] if sitting and begun else since
    said = [at for at, item in past[:since] if isinstance(item, Message)][-memory:]
    deals = [
        at for at, item in past[first:since] if isinstance(item, Event) and item.kind in BARGAINING
    ]
    return news_lines(view.setup, [past[at][1] for at in sorted(said + deals)], False)


def _must_answer(view: View) -> bool:
    return bool(view.legal_actions and offers.on_table(view)) and not offers.is_drafting(view)


def _table(view: View) -> list[str]:
    setup, state = view.setup, view._state
    own = setup.game.prompting.table
    if own is None or state.over:
        lines = [view.text(messages=False)]
    else:
        lines = [*own(state, view.seat, setup.components), *_talk(view)]
    return shortened("\n".join(lines)).splitlines()


def _talk(view: View) -> list[str]:
    setup, state = view.setup, cast(TalkState, view._state)
    if setup.game.terms is None:
        return []
    talk = talk_to_dict(setup.game.terms, state, setup.components)
    promised = defaultdict(list)
    for made in talk["promises"]:
        term = offers.in_short(setup, made["kind"], made["choice"])
        promised[f"p{made['from']} to p{made['to']}"].append(term)
    answering = _must_answer(view)
    lines = talk_lines(talk | {"promises": [], "offer": None if answering else talk["offer"]})
    if promised:
        pending = (f"{who} {', '.join(terms)}" for who, terms in promised.items())
        lines.append(f"Promises pending: {'; '.join(pending)}")
    if answering and (offer := offers.on_table(view)):
        sides = json.dumps({side: offer[side] for side in ("give", "ask")}, ensure_ascii=False)
        left = talk["offer"]["counters_left"]
        lines.append(f"Offer from {offer['to']}, from your side ({left} counters left): {sides}")
    return lines


def _menu(view: View) -> list[str]:
    """Each term once, under the widest heading that holds for it."""
    menu = offers.menu(view)
    if not menu:
        return []
    sides: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in menu:
        for side in _WHOM:
            for term in entry[side]:
                sides[term["kind"], details_in_words(term)][side].append(entry["to"])
    headed: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (kind, details), partners in sides.items():
        headings = [
            side + f" {_WHOM[side]} {' or '.join(some)}" * (len(some) < len(menu))
            for side, some in partners.items()
        ]
        for heading in ["give or ask"] if headings == ["give", "ask"] else headings:
            headed[heading][details].append(kind)
    lines = [f"to: {' or '.join(entry['to'] for entry in menu)}"]
    for heading, terms in headed.items():
        listed = (f"{', '.join(kinds)} = {details}" for details, kinds in terms.items())
        lines.append(f"{heading}: {'; '.join(listed)}")
    return list(map(shortened, lines))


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
