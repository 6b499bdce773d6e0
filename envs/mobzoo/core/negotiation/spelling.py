"""Between the details of a term and the actions that name them."""

from collections.abc import Callable
from functools import cache
from typing import Any

from mobzoo.core.compiler import rule
from mobzoo.core.negotiation.state import DETAILS, AnyTalkState, Stage
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.records import Array
from mobzoo.core.state import seat_after, steps_to


class Details:
    """Two rules about the detail that is awaited: a term's first, or then its extent."""

    def __init__(self, terms: Terms) -> None:
        FIRST = tuple(kind.first or 0 for kind in terms.terms)
        EXTENT = tuple(kind.extent.first if kind.extent else 0 for kind in terms.terms)
        SEATS = sum(kind.names_seat << at for at, kind in enumerate(terms.terms))

        @rule
        def action_for(state: AnyTalkState, detail: int) -> int:
            talk = state.talk
            if state.wide_talk and talk.detail:
                return EXTENT[talk.kind] + detail
            if SEATS >> talk.kind & 1:
                detail = steps_to(state, state.seat, detail)
            return FIRST[talk.kind] + detail

        @rule
        def named_by(state: AnyTalkState, action: int) -> int:
            talk = state.talk
            if state.wide_talk and talk.detail:
                return action - EXTENT[talk.kind]
            detail = action - FIRST[talk.kind]
            return seat_after(state, state.seat, detail) if SEATS >> talk.kind & 1 else detail

        self.action_for, self.named_by = action_for, named_by


details_of = cache(Details)


def speller(terms: Terms) -> Callable[[Any, Array, Array], int]:
    PASS, GIVE, SEND = terms.passing, terms.give, terms.send
    KINDS, action_for = len(terms.terms), details_of(terms).action_for
    EXTENDED = sum(bool(kind.extent) << at for at, kind in enumerate(terms.terms))

    @rule
    def spell(state: AnyTalkState, mask: Array, wanted: Array) -> int:
        talk = state.talk
        if talk.stage != Stage.DRAFT:
            choice = max(wanted[talk.side * KINDS + talk.kind] - 1, 0)
            if state.wide_talk and EXTENDED >> talk.kind & 1:
                choice = choice // DETAILS if talk.detail else choice % DETAILS
            action = action_for(state, choice)
            if mask[action]:
                return action
            # No pass is legal here. The draft is withdrawn at the next step.
            action = 0
            while not mask[action]:
                action += 1
            return action
        for adding in range(2):
            for index in range(2 * KINDS):
                present = talk.terms[index // KINDS, index % KINDS]
                if present != wanted[index] and (adding or present):
                    return GIVE + index if mask[GIVE + index] else PASS
        return SEND if mask[SEND] else PASS

    return spell
