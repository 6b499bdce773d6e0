"""Sit-downs in words and as plain data."""

from typing import Any

from mobzoo.core.negotiation.draft import giver_of, term
from mobzoo.core.negotiation.ledger import choices_in, fines_due, pledged, slot_of
from mobzoo.core.negotiation.state import (
    DETAILS,
    NO_CHOICE,
    PROMISE_CHOICES,
    AnyTalkState,
    Ledger,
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
        "ledger": ledger_of(terms, state),
        **(_sitting(terms, state) if terms.wide else {}),
    }


def _sitting(terms: Terms, state: AnyTalkState) -> dict[str, Any]:
    talk, seats = state.talk, range(state.players)
    return {
        "absent": [seat for seat in seats if talk.absent >> seat & 1],
        "stake": terms.stake,
        "rules": {
            "talk": "private" if talk.private else "public",
            "fine": talk.fine,
            "ledger": Ledger(talk.ledger).label,
            "own_reward": bool(talk.own_reward),
        },
        "fines": [fines_due(state, seat) for seat in seats],
        "match": {
            "games_left": talk.games_left,
            "games_won": [talk.games_won[seat] for seat in seats],
            "scores": [talk.banked[seat] for seat in seats],
        },
        "meeting": [talk.author, talk.partner] if talk.unheard else None,
        **({"stage": "private", "offer": None} if talk.unheard else {}),
    }


def is_left_out(state: AnyTalkState) -> bool:
    """Whether the seat with this redacted record waits while two others talk in private."""
    return bool(state.wide_talk and state.talk.unheard)


def ledger_of(terms: Terms, state: TalkState) -> list[dict[str, Any]]:
    return [_standing(terms, state, seat) for seat in range(state.players)]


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


def rules_in_words(talk: dict[str, Any]) -> list[str]:
    """A few words for each rule of talk that isn't the usual one."""
    if "rules" not in talk:
        return []
    rules, left = talk["rules"], talk["match"]["games_left"]
    in_force = {
        "private talk": rules["talk"] == "private",
        f"a fine of {rules['fine']}": rules["fine"],
        "only your own verdicts": rules["ledger"] == Ledger.OWN.label,
        "no verdicts shown": rules["ledger"] == Ledger.OFF.label,
        "paid by own score": rules["own_reward"],
        f"{left} more game{'s' * (left > 1)}": left,
    }
    return [words for words, holds in in_force.items() if holds]


def house_lines(talk: dict[str, Any]) -> list[str]:
    """The rules of talk in force, and how the fines, the match and a private meeting stand."""
    if "rules" not in talk:
        return []
    listed = {
        "Rules of talk": rules_in_words(talk),
        "Fines, as far as you know": _by_seat(talk["fines"]),
        "Earlier games won": _by_seat(talk["match"]["games_won"]),
        "Their scores, added up": _by_seat(talk["match"]["scores"]),
        "Meeting in private": list(map(player_name, talk["meeting"] or ())),
    }
    return [f"{title}: {', '.join(items)}" for title, items in listed.items() if items]


def _by_seat(numbers: list[int]) -> list[str]:
    return [f"{player_name(seat)} {number}" for seat, number in enumerate(numbers) if number]


def talk_lines(talk: dict[str, Any]) -> list[str]:
    """The lines of a text view, from `talk_to_dict`."""
    lines = house_lines(talk)
    if talk["muted"]:
        lines.append("Barred from deals: " + ", ".join(map(player_name, talk["muted"])))
    for seat, standing in enumerate(talk["ledger"]):
        if any(standing["kept"]) or any(standing["broken"]):
            wronged = ", ".join(
                f"{count} to {player_name(to)}"
                for to, count in enumerate(standing["broken"])
                if count
            )
            kinds = ", ".join(
                kind for kind, tally in standing["by_kind"].items() if tally["broken"]
            )
            lost = stakes_in_words(talk, standing.get("broken_stakes"))
            broken = f"{wronged}{f' ({kinds})' if kinds else ''}{lost}" if wronged else "none"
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
