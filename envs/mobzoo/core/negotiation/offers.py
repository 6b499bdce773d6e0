"""Whole offers as JSON data, from a view alone.

    {"to": "player_2", "give": {"money": 3, "peace": true}, "ask": {"ship": "Mother's"}}

A side maps each kind of term to its detail: a number, a name, or true for a kind that has none.
A term with an extent puts both details in one string, such as "6 to Mother's".
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, cast

from mobzoo.core.components import LONGEST_NAME, fold
from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.events import ordinal, player
from mobzoo.core.messages import said_with_an_offer
from mobzoo.core.negotiation.rehearsal import Rehearsal, Slot, slots, terms_of
from mobzoo.core.negotiation.state import DETAILS, TERMS_A_SIDE, Side, Stage, Talk, TalkState
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.negotiation.text import is_left_out
from mobzoo.core.options import plain
from mobzoo.core.setup import Setup
from mobzoo.core.state import player_name
from mobzoo.core.view import View

__all__ = ["TERMS_A_SIDE", "is_drafting", "is_drafting_action", "menu", "on_table", "spell"]

Data = dict[str, Any]
_KEYS = ("from", "to", "give", "ask")


def on_table(view: View) -> Data | None:
    """The offer or draft on the table. Its partner gets it turned round, ready to counter."""
    terms = view.setup.game.terms
    if terms is None or _stage(view) <= Stage.FLOOR or is_left_out(view._state):
        return None
    talk = _talk(view)
    turned = view.seat == talk.partner
    seats = (talk.partner, talk.author) if turned else (talk.author, talk.partner)
    sides = _sides(view.setup, terms, talk, turned)
    return {"from": player_name(seats[0]), "to": player_name(seats[1]), **sides}


def _sides(setup: Setup, terms: Terms, talk: Talk, turned: bool) -> Data:
    sides: Data = {"give": {}, "ask": {}}
    for (side, kind), choice in terms_of(talk, terms).items():
        named = Side(side ^ turned).label
        sides[named][terms.kinds(kind).label] = _detail(setup, terms, kind, choice)
    return sides


def menu(view: View) -> list[Data]:
    """For each seat to which an offer can go now, the terms and details open to either side."""
    terms, entries = view.setup.game.terms, []
    if terms is None:
        return []
    for partner, opening in _openings(view, terms).items():
        rehearsal = _begun(view, terms, opening)
        for slot in rehearsal.draft:
            rehearsal.strike(slot)
        entry: Data = {"to": player_name(partner), "give": [], "ask": []}
        fixed = rehearsal.draft
        for side, kind in slots(terms):
            slot = side, kind
            if choices := [fixed[slot]] if slot in fixed else rehearsal.choices(slot):
                entry[side.label].append(_described(view.setup, terms, kind, choices))
        entries.append(entry)
    return entries


def spell(view: View, offer: Mapping[str, Any]) -> list[int]:
    """The actions that send an offer or counter-offer, or finish a draft. None is played."""
    terms = view.setup.game.terms
    if terms is None:
        raise MobZooError(f"{view.setup.game.name} has no offers")
    openings = _openings(view, terms)
    if not openings:
        raise MobZooError(_why_no_offer(view))
    offer = _checked(offer)
    partner = _partner(view, offer, list(openings))
    wanted = _wanted(view.setup, terms, offer)
    rehearsal = _begun(view, terms, openings[partner])
    # Striking comes first, since it makes room.
    for slot, choice in rehearsal.draft.items():
        if wanted.get(slot) != choice and not rehearsal.strike(slot):
            words = terms.terms[slot[1]].says(choice, view.setup.components)
            raise MobZooError(f"{words} has been named in this draft, and must stay")
    kept = rehearsal.draft
    for slot, choice in wanted.items():
        if slot not in kept:
            possible = rehearsal.choices(slot)
            if choice not in possible:
                raise _impossible(view.setup, terms, slot, choice, possible)
            rehearsal.add(slot, choice)
    if not rehearsal.play(terms.send):
        raise MobZooError("a counter-offer must differ from the offer that it answers")
    return rehearsal.actions


def sent_by(view: View, actions: Sequence[int]) -> Data | None:
    """The offer that these actions send, if they do just that. It is the inverse of `spell`."""
    terms = view.setup.game.terms
    if terms is None or not actions or not can_offer(view):
        return None
    rehearsal = Rehearsal(view, terms)
    talk = rehearsal.talk
    for at, action in enumerate(actions):
        drafts = Stage.FLOOR < talk.stage < Stage.ANSWER and action != terms.passing
        if not (drafts or (at == 0 and is_drafting_action(view, action))):
            return None
        if not rehearsal.play(action):
            return None
    if talk.stage != Stage.ANSWER:
        return None
    sides = _sides(view.setup, terms, talk, turned=False)
    return {"to": player_name(talk.partner), **{side: held for side, held in sides.items() if held}}


def is_on_table(view: View, offer: Any) -> bool:
    """Whether the seat is to answer just these terms, as seen from its side. "to" is optional."""
    terms = view.setup.game.terms
    if terms is None or _stage(view) != Stage.ANSWER or view.seat != _talk(view).partner:
        return False
    offer, talk = _checked(offer), _talk(view)
    turned = {(Side(side ^ 1), kind): at for (side, kind), at in terms_of(talk, terms).items()}
    author = int(talk.author)
    return _wanted(view.setup, terms, offer) == turned and _is_seat(offer.get("to", author), author)


def can_offer(view: View) -> bool:
    """Whether the seat can open, finish or counter an offer now."""
    terms = view.setup.game.terms
    return terms is not None and bool(_openings(view, terms))


def is_at_a_sit_down(view: View) -> bool:
    return _stage(view) != Stage.CLOSED


def is_drafting(view: View) -> bool:
    """Whether an offer has been begun and not yet sent."""
    return Stage.FLOOR < _stage(view) < Stage.ANSWER


def is_drafting_action(view: View, action: int) -> bool:
    """Whether an action opens, edits, sends or counters an offer, as `spell` would for one."""
    terms = view.setup.game.terms
    return terms is not None and terms.open <= action < terms.stop and action != terms.accept


def words_with(view: View, actions: Sequence[int], text: str) -> str:
    """What to `say` before these actions. If they open a private offer, it is to the partner."""
    return said_with_an_offer(view._state, text, _partner_for(view, actions[0]))


def _checked(offer: Any) -> Data:
    if not isinstance(offer, Mapping):
        raise MobZooError(f'an offer is an object with "to", "give" and "ask", not {shown(offer)}')
    data: Data = plain(offer)
    for key in data:
        if key not in _KEYS:
            raise MobZooError(f"an offer has no key {shown(key)}; its keys are {_listed(_KEYS)}")
    return data


def _partner_for(view: View, action: int) -> int | None:
    terms = view.setup.game.terms
    if terms is None or not terms.open <= action < terms.give:
        return None
    shortcut = action - terms.shortcut
    steps = action - terms.open if shortcut < 0 else shortcut // len(terms.shortcuts)
    return (view.seat + steps) % view.setup.players


def _talk(view: View) -> Talk:
    return cast(TalkState, view._state).talk


def _stage(view: View) -> Stage:
    if view.setup.game.terms is None or view._state.over:
        return Stage.CLOSED
    return Stage(_talk(view).stage)


def _openings(view: View, terms: Terms) -> dict[int, int | None]:
    """Each possible partner, with the action that begins a draft to it, unless one is begun."""
    stage, mask, players = _stage(view), view.action_mask, view.setup.players
    if stage == Stage.FLOOR:
        actions = {seat: terms.open + (seat - view.seat) % players for seat in range(players)}
        return {seat: action for seat, action in actions.items() if mask[action]}
    if stage == Stage.ANSWER and mask[terms.counter]:
        return {int(_talk(view).author): terms.counter}
    if stage == Stage.DRAFT and mask.any():
        return {int(_talk(view).partner): None}
    return {}


def _why_no_offer(view: View) -> str:
    stage = _stage(view)
    if stage == Stage.CLOSED:
        return "no offer can be made now: no sit-down is in progress"
    if not view.action_mask.any():
        return f"no offer can be made now: it is not the turn of {player_name(view.seat)}"
    if stage == Stage.ANSWER:
        return "no counter-offer is left: accept or refuse"
    if stage == Stage.FLOOR:
        return "no offer can be made now: there is nobody to deal with"
    return "the detail of the term just added must be named first"


def _begun(view: View, terms: Terms, opening: int | None) -> Rehearsal:
    rehearsal = Rehearsal(view, terms)
    if opening is not None:
        rehearsal.play(opening)
    return rehearsal


def _partner(view: View, offer: Mapping[str, Any], partners: list[int]) -> int:
    if not _is_seat(offer.get("from", view.seat), view.seat):
        raise MobZooError(f'"from" must be {player_name(view.seat)}, not {shown(offer["from"])}')
    if offer.get("to") is None and _stage(view) != Stage.FLOOR:
        return partners[0]
    for seat in partners:
        if _is_seat(offer.get("to"), seat):
            return seat
    given = f", not {shown(offer['to'])}" if "to" in offer else ""
    raise MobZooError(f'"to" must be {_listed([*map(player_name, partners)], "or")}{given}')


def _is_seat(typed: Any, seat: int) -> bool:
    return _compared(typed) in (str(seat), f"p{seat}", _compared(player_name(seat)))


def _wanted(setup: Setup, terms: Terms, offer: Mapping[str, Any]) -> dict[Slot, int]:
    kinds = {kind.label: int(kind) for kind in terms.kinds}
    wanted = {}
    for side in Side:
        given = offer.get(side.label)
        if given is None:
            continue
        if not isinstance(given, Mapping):
            raise MobZooError(f'"{side.label}" is an object of kind: detail, not {shown(given)}')
        for name, detail in given.items():
            kind = kinds.get(_compared(name) or "")
            if kind is None:
                raise MobZooError(f"unknown term {shown(name)}; the kinds are {_listed([*kinds])}")
            if (side, kind) in wanted:
                raise MobZooError(f'"{side.label}" can hold only one term of a kind: {shown(name)}')
            if detail is not None and detail is not False:
                wanted[side, kind] = _choice(setup, terms, kind, detail)
        if sum(slot[0] == side for slot in wanted) > TERMS_A_SIDE:
            raise MobZooError(f'"{side.label}" can hold at most {TERMS_A_SIDE} terms')
    if not wanted:
        raise MobZooError('an offer needs at least one term in "give" or "ask"')
    return dict(sorted(wanted.items()))


def _choice(setup: Setup, terms: Terms, kind: int, typed: Any) -> int:
    term, wanted = terms.terms[kind], _compared(typed)
    choices = [at for at in term.every_choice if not term.names_seat or at < setup.players]
    details = [_detail(setup, terms, kind, choice) for choice in choices]
    # An exact spelling wins, as two names may differ only in what `_compared` drops.
    if isinstance(typed, str) and typed in details:
        return choices[details.index(typed)]
    spellings = [*zip(choices, details, strict=True)]
    spellings += [(choice, term.says(choice, setup.components)) for choice in choices]
    if term.extent and term.extent.usual:
        usual = DETAILS * (term.extent.usual - 1)
        spellings += [
            (at + usual, _first_detail(setup, terms, kind, at)) for at in range(term.choices)
        ]
    for choice, spelling in spellings:
        if wanted is not None and wanted == _compared(spelling):
            return choice
        if term.names_seat and _is_seat(typed, choice):
            return choice
    takes = _takes(setup, terms, kind, choices)
    raise MobZooError(f'"{terms.kinds(kind).label}" takes {takes}, not {shown(typed)}')


def _impossible(
    setup: Setup, terms: Terms, slot: Slot, choice: int, possible: list[int]
) -> MobZooError:
    side, kind = slot
    words = terms.terms[kind].says(choice, setup.components)
    fault = f"this offer can't {'give' if side == Side.GIVE else 'ask for'} {words}"
    left = f"can be {_takes(setup, terms, kind, possible)}" if possible else "is not possible"
    return MobZooError(f'{fault}: "{terms.kinds(kind).label}" {left} now')


def _detail(setup: Setup, terms: Terms, kind: int, choice: int) -> Any:
    extent = terms.terms[kind].extent
    if extent is None:
        return _first_detail(setup, terms, kind, choice)
    first = _first_detail(setup, terms, kind, choice % DETAILS)
    return extent.form.format(detail=first, extent=choice // DETAILS + 1)


def _first_detail(setup: Setup, terms: Terms, kind: int, detail: int) -> Any:
    term = terms.terms[kind]
    if term.first is None:
        return True
    reading = setup.game.term_details.get(kind, player if term.names_seat else ordinal)
    return reading(detail, setup.components)


def _takes(setup: Setup, terms: Terms, kind: int, choices: list[int]) -> str:
    """Those choices of a kind of term, in a few words."""
    extent = terms.terms[kind].extent
    if extent is None:
        return in_words([_detail(setup, terms, kind, choice) for choice in choices])
    # Every name is shown, but of numbers only the least and the most.
    firsts = [choice for choice in choices if choice // DETAILS == min(choices) // DETAILS]
    numbered = isinstance(_first_detail(setup, terms, kind, firsts[0] % DETAILS), int)
    few = dict.fromkeys([*(firsts[:1] if numbered else firsts), max(choices)])
    examples = in_words([_detail(setup, terms, kind, choice) for choice in few])
    return f"{examples} (or with any numbers in between)"


def _described(setup: Setup, terms: Terms, kind: int, choices: list[int]) -> Data:
    term = terms.terms[kind]
    return {
        "kind": terms.kinds(kind).label,
        "about": term.about,
        "promise": term.promise,
        "details": [
            {"value": _detail(setup, terms, kind, at), "text": term.says(at, setup.components)}
            for at in choices
        ],
        **({"takes": _takes(setup, terms, kind, choices)} if term.extent else {}),
    }


def _compared(typed: Any) -> str | None:
    """A typed name, number or true, in the form in which it is compared."""
    if isinstance(typed, float) and typed.is_integer():
        typed = int(typed)
    if isinstance(typed, int) and abs(typed) < 10**9:
        return json.dumps(typed)
    if isinstance(typed, str) and len(typed) <= 4 * LONGEST_NAME:
        return fold(typed.replace("_", " "))
    return None


def in_short(setup: Setup, kind: str, choice: int) -> str:
    """A term as its kind and detail: money 3, or peace."""
    terms = cast(Terms, setup.game.terms)
    detail = _detail(setup, terms, next(at for at in terms.kinds if at.label == kind), choice)
    return kind if detail is True else f"{kind} {detail}"


def in_words(details: list[Any]) -> str:
    """The details that a term can take: 1 to 8, or "small" or "large"."""
    first = details[0]
    if len(details) > 2 and type(first) is int and details == [*range(first, first + len(details))]:
        return f"{first} to {details[-1]}"
    return _listed(details, "or")


def _listed(values: list[Any] | tuple[Any, ...], last: str = "and") -> str:
    *some, final = (json.dumps(value, ensure_ascii=False) for value in values)
    return f"{', '.join(some)} {last} {final}" if some else final
