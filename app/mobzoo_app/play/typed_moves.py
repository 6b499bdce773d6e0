"""Moves and offers as a person types them."""

import json
import re
from typing import Any

from mobzoo import MobZooError, View
from mobzoo.core.components import fold
from mobzoo.core.errors import shown
from mobzoo.core.negotiation import offers

_WORD = re.compile(r"\d+|[^\W\d_]+")
_SIDE = re.compile(r"(?:^|(?<=[\s,;]))(give|ask)(?:\s+for)?(?=\s|$)", re.IGNORECASE)
_SHOWN_MATCHES = 8


def read_move(view: View, line: str) -> int:
    """The action with this place in the list, this name, or these words in its name."""
    legal = view.legal_actions
    if line.isdecimal():
        if not 1 <= int(line) <= len(legal):
            raise MobZooError(f"the moves are numbered 1 to {len(legal)}")
        return legal[int(line) - 1]
    names = {action: view.action_name(action) for action in legal}
    typed = _words(line)
    found = [action for action, name in names.items() if _words(name) == typed] or [
        action for action, name in names.items() if typed and _has_in_order(_words(name), typed)
    ]
    if not found:
        raise MobZooError(f"no move or command is called {shown(line)}; `help` lists the commands")
    if len(found) > 1:
        some = "; ".join(f"{legal.index(at) + 1} {names[at]}" for at in found[:_SHOWN_MATCHES])
        raise MobZooError(
            f"{len(found)} moves fit: {some}{'; ...' * (len(found) > _SHOWN_MATCHES)}"
        )
    return found[0]


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def _has_in_order(words: list[str], typed: list[str]) -> bool:
    rest = iter(words)
    return all(
        any(word == part if part.isdecimal() else word.startswith(part) for word in rest)
        for part in typed
    )


def spells_terms(text: str) -> bool:
    return text.startswith("{") or _SIDE.search(text) is not None


def read_offer(view: View, text: str) -> Any:
    """`player_2 give money 3, peace ask ship Mother's` in the JSON form, which may be typed too."""
    if text.startswith("{"):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise MobZooError(f"not valid JSON: {error}") from None
    partner, *parts = _SIDE.split(text)
    partner = partner.strip(" ,;:").removeprefix("to ").strip()
    offer: dict[str, Any] = {"to": partner} if partner else {}
    kinds = {term["kind"] for to in offers.menu(view) for term in (*to["give"], *to["ask"])}
    for side, terms in zip(parts[::2], parts[1::2], strict=True):
        chosen = offer.setdefault(side.lower(), {})
        for term in filter(None, map(fold, re.split("[,;]", terms))):
            known = [kind for kind in kinds if f"{term} ".startswith(f"{kind} ")]
            kind = max(known, key=len) if known else term.split()[0]
            if kind in chosen:
                raise MobZooError(f"{kind} is named twice on one side")
            chosen[kind] = term.removeprefix(kind).strip() or True
    return offer


def write_offer(offer: dict[str, Any]) -> str:
    """What `read_offer` reads."""
    sides = [
        f"{side} "
        + ", ".join(
            kind if detail is True else f"{kind} {detail}" for kind, detail in offer[side].items()
        )
        for side in ("give", "ask")
        if offer.get(side)
    ]
    return " ".join([offer["to"], *sides])
