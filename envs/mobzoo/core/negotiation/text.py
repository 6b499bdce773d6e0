"""Sit-downs in words and as plain data."""

from typing import Any

from mobzoo.core.negotiation.draft import giver_of, term
from mobzoo.core.negotiation.ledger import choices_in, pledged, slot_of
from mobzoo.core.negotiation.state import (
    DETAILS,
    NO_CHOICE,
    PROMISE_CHOICES,
    AnyTalkState,
    Side,
    Stage,
    TalkState,
)
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.state import player_name


def talk_action_name(terms: Terms, state: TalkState, action: int, components: Any) -> str | None:
    """The name of one of a sit-down's actions, or None if the game must name it."""
    talk = state.talk
    awaits = talk.stage in (Stage.DETAIL, Stage.PRICE)
    if awaits and (words := _detail_name(terms, state, action, components)):
        return f"{'give' if talk.side == Side.GIVE else 'ask for'} {words}"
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


def _detail_name(terms: Terms, state: AnyTalkState, action: int, components: Any) -> str | None:
    kind = terms.terms[state.talk.kind]
    if kind.extent and state.talk.detail:
        extent = action - kind.extent.first
        choice = state.talk.detail - 1 + DETAILS * extent
        return kind.says(choice, components) if 0 <= extent < kind.extent.most else None
    if kind.first is None or not 0 <= action - kind.first < kind.choices:
        return None
    detail = action - kind.first
    if kind.names_seat and detail < state.players:
        detail = (state.seat + detail) % state.players
    return (kind.extent.begins if kind.extent else kind.says)(detail, components)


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
        **(_sitting(terms, state) if terms.wide else {}),
    }


def _sitting(terms: Terms, state: AnyTalkState) -> dict[str, Any]:
    absent = [seat for seat in range(state.players) if state.talk.absent >> seat & 1]
    return {"absent": absent, "stake": terms.stake}


def _term(terms: Terms, kind: int, choice: int, components: Any) -> dict[str, Any]:
    text = terms.terms[kind].says(choice, components)
    return {"kind": terms.kinds(kind).label, "choice": choice, "text": text}


def _offer(terms: Terms, state: AnyTalkState, components: Any) -> dict[str, Any]:
    talk = state.talk
    gives, asks = (
        [
            _term(terms, kind, term(talk, side, kind), components)
            for kind in range(len(terms.terms))
            if term(talk, side, kind) != NO_CHOICE
        ]
        for side in Side
    )
    about, extent = terms.terms[talk.kind].about, terms.terms[talk.kind].extent
    if extent and talk.detail:
        about = f"{extent.begins(talk.detail - 1, components)} ({extent.about})"
    awaited = {"from": giver_of(talk, talk.side), "about": about}
    return {
        "author": talk.author,
        "partner": talk.partner,
        "gives": gives,
        "asks": asks,
        "awaited": awaited if talk.stage in (Stage.DETAIL, Stage.PRICE) else None,
        "counters_left": talk.counters - talk.countered,
    }


def _pending(terms: Terms, state: AnyTalkState, giver: int, to: int) -> list[tuple[int, int]]:
    word, found = state.talk.words[giver], []
    for kind in terms.promise_kinds if word.pending[to] else ():
        choices = choices_in(word.pending[to], kind)
        if choices and terms.terms[kind].adds_up:
            found.append((kind, word.owed[to] - 1))
        elif choices and terms.is_pledge(kind):
            found.append((kind, pledged(state, giver, to, kind)))
        else:
            found += [(kind, choice) for choice in range(PROMISE_CHOICES) if choices >> choice & 1]
    return found


def _standing(terms: Terms, state: AnyTalkState, seat: int) -> dict[str, Any]:
    word = state.talk.words[seat]
    by_seat = ("kept", "broken", *(("kept_stakes", "broken_stakes") if terms.wide else ()))
    by_kind = {
        terms.kinds(kind).label: {
            "kept": word.kept_kinds[slot_of(kind)],
            "broken": word.broken_kinds[slot_of(kind)],
        }
        for kind in terms.promise_kinds
    }
    return {
        **{name: list(getattr(word, name)[: state.players]) for name in by_seat},
        "by_kind": {kind: tally for kind, tally in by_kind.items() if any(tally.values())},
    }


def stakes_in_words(talk: dict[str, Any], stakes: list[int] | None) -> str:
    """What follows a count of promises, in a game that records their stakes."""
    return f" with {talk['stake'].format(sum(stakes))} at stake" if stakes else ""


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
            lost = stakes_in_words(talk, standing.get("broken_stakes"))
            broken = f"{wronged} ({kinds}){lost}" if wronged else "none"
            kept = sum(standing["kept"])
            held = stakes_in_words(talk, standing.get("kept_stakes")) if kept else ""
            lines.append(f"Word of {player_name(seat)}: kept {kept}{held}, broke {broken}")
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
