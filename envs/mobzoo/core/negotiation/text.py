"""Sit-downs in words and as plain data."""

from typing import Any

from mobzoo.core.negotiation.draft import giver_of, term
from mobzoo.core.negotiation.ledger import promised
from mobzoo.core.negotiation.state import NO_CHOICE, PROMISE_CHOICES, Side, Stage, TalkState
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.state import player_name


def talk_action_name(terms: Terms, state: TalkState, action: int, components: Any) -> str | None:
    """The name of one of a sit-down's actions, or None if the game must name it."""
    talk = state.talk
    if talk.stage in (Stage.DETAIL, Stage.PRICE):
        kind = terms.terms[talk.kind]
        if kind.first is not None and 0 <= action - kind.first < kind.choices:
            verb = "give" if talk.side == Side.GIVE else "ask for"
            return f"{verb} {kind.says(action - kind.first, components)}"
    if action == terms.passing and talk.stage != Stage.CLOSED:
        return {Stage.FLOOR: "pass", Stage.ANSWER: "refuse"}.get(Stage(talk.stage), "break off")
    if not terms.open <= action < terms.stop:
        return None
    if action < terms.shortcut:
        return f"make an offer to {relative_name(state, action - terms.open)}"
    if action < terms.give:
        steps, shortcut = divmod(action - terms.shortcut, len(terms.shortcuts))
        return "offer to " + terms.shortcuts[shortcut].name.format(
            partner=relative_name(state, steps)
        )
    if action < terms.send:
        side, index = divmod(action - terms.give, len(terms.terms))
        about = terms.terms[index].about
        if talk.terms[side, index]:
            return f"strike from {'my' if side == Side.GIVE else 'their'} side: {about}"
        return f"{'give' if side == Side.GIVE else 'ask for'} {about}"
    names = {terms.send: "send the offer", terms.accept: "accept", terms.counter: "counter"}
    return names.get(action, "counter with another price")


def relative_name(state: TalkState, steps: int) -> str:
    """The seat `steps` clockwise from the one to act, as an action points at it."""
    if steps >= state.players:
        return f"empty seat {steps}"
    return player_name((state.seat + steps) % state.players)


def talk_to_dict(terms: Terms, state: TalkState, components: Any) -> dict[str, Any]:
    talk, seats = state.talk, range(state.players)
    return {
        "stage": Stage(talk.stage).label,
        "muted": [seat for seat in seats if talk.muted >> seat & 1],
        "offers_left": [talk.offers_left[seat] if talk.stage else 0 for seat in seats],
        "offer": _offer(terms, state, components) if talk.stage > Stage.FLOOR else None,
        "promises": [
            {"from": giver, "to": to, **_term(terms, kind, choice, components)}
            for giver in seats
            for to in seats
            for kind, choice in _pending(terms, state, giver, to)
        ],
        "ledger": [_standing(terms, state, seat) for seat in seats],
    }


def _term(terms: Terms, kind: int, choice: int, components: Any) -> dict[str, Any]:
    text = terms.terms[kind].says(choice, components)
    return {"kind": terms.kinds(kind).label, "choice": choice, "text": text}


def _offer(terms: Terms, state: TalkState, components: Any) -> dict[str, Any]:
    talk = state.talk
    gives, asks = (
        [
            _term(terms, kind, term(talk, side, kind), components)
            for kind in range(len(terms.terms))
            if term(talk, side, kind) != NO_CHOICE
        ]
        for side in Side
    )
    awaited = {"from": giver_of(talk, talk.side), "about": terms.terms[talk.kind].about}
    return {
        "author": talk.author,
        "partner": talk.partner,
        "gives": gives,
        "asks": asks,
        "awaited": awaited if talk.stage in (Stage.DETAIL, Stage.PRICE) else None,
        "counters_left": talk.counters - talk.countered,
    }


def _pending(terms: Terms, state: TalkState, giver: int, to: int) -> list[tuple[int, int]]:
    word = state.talk.words[giver]
    return [
        (kind, word.owed[to] - 1 if terms.terms[kind].adds_up else choice)
        for kind in range(terms.promises if word.pending[to] else 0)
        for choice in range(PROMISE_CHOICES)
        if promised(state, giver, to, kind, choice)
    ]


def _standing(terms: Terms, state: TalkState, seat: int) -> dict[str, Any]:
    word = state.talk.words[seat]
    return {
        "kept": list(word.kept[: state.players]),
        "broken": list(word.broken[: state.players]),
        "by_kind": {
            terms.kinds(kind).label: {"kept": kept, "broken": broken}
            for kind, (kept, broken) in enumerate(
                zip(word.kept_kinds, word.broken_kinds, strict=True)
            )
            if kept or broken
        },
    }


def talk_lines(talk: dict[str, Any]) -> list[str]:
    """The lines of a text view, from `talk_to_dict`."""
    lines = []
    if talk["muted"]:
        lines.append("Barred from deals: " + ", ".join(map(player_name, talk["muted"])))
    for seat, standing in enumerate(talk["ledger"]):
        if standing["by_kind"]:
            wronged = ", ".join(
                f"{count} to {player_name(to)}"
                for to, count in enumerate(standing["broken"])
                if count
            )
            kinds = ", ".join(
                kind for kind, tally in standing["by_kind"].items() if tally["broken"]
            )
            broken = f"{wronged} ({kinds})" if wronged else "none"
            lines.append(
                f"Word of {player_name(seat)}: kept {sum(standing['kept'])}, broke {broken}"
            )
    lines += [
        f"Pending: {player_name(made['from'])} gave {player_name(made['to'])} {made['text']}"
        for made in talk["promises"]
    ]
    if offer := talk["offer"]:
        title = "Offer" if talk["stage"] == Stage.ANSWER.label else "Draft"
        author, partner = player_name(offer["author"]), player_name(offer["partner"])
        lines.append(
            f"{title} from {author} to {partner} ({offer['counters_left']} counters left):"
        )
        for giver, side in ((author, offer["gives"]), (partner, offer["asks"])):
            lines.append(f"  {giver} gives {'; '.join(part['text'] for part in side) or 'nothing'}")
        if awaited := offer["awaited"]:
            lines.append(f"  being named: {awaited['about']} from {player_name(awaited['from'])}")
    return lines
