"""What an agent would do in the person's place, from the person's view alone."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from mobzoo import Game, Outcome, Setup, View
from mobzoo.core.negotiation import offers
from mobzoo_app.play.seats import SeatedAgent, can_play
from mobzoo_app.play.steps import Steps
from mobzoo_training.deals.worth import move_worth

STRONGEST, PLAYS_ANY_GAME = "champion", "search"
_RATED = 4


@cache
def usual_adviser(game: Game) -> str:
    return STRONGEST if can_play(STRONGEST, game) else PLAYS_ANY_GAME


@dataclass(frozen=True)
class Rating:
    action: int
    effort: float
    """The share of the search that went into this move."""
    chance: float
    """Of winning after it, as the search roughly puts it."""


@dataclass(frozen=True)
class Hint:
    move: Steps
    """The whole of it."""
    expects: str = ""
    """What it should gain, in a sentence, from an agent that searches."""
    ratings: list[Rating] = field(default_factory=list)
    """The most searched moves, from the same."""

    @property
    def offer(self) -> dict[str, Any] | None:
        return self.move.offer


class Adviser:
    """For one game."""

    def __init__(self, name: str, setup: Setup) -> None:
        self.name, self._setup = name, setup
        self._seated: SeatedAgent | None = None
        self._last: dict[int, Hint] = {}  # so that a memory doesn't meet one position twice
        self._busy = threading.Lock()

    def hint(self, view: View) -> Hint:
        with self._busy:
            self._seated = self._seated or SeatedAgent(self.name, self._setup, 0)
            if (move := int(view.as_views.decisions[0])) not in self._last:
                self._last = {move: _hint(self._seated, view)}
            return self._last[move]

    def end(self, outcome: Outcome | None) -> None:
        with self._busy:
            if self._seated is not None:
                self._seated.end(outcome)


def _hint(seated: SeatedAgent, view: View) -> Hint:
    if not hasattr(seated.agent, "analyse"):
        return Hint(next(_sound_moves(seated, view, [int(seated.ask(view).actions[0])])))
    with seated.blamed():
        analysis = seated.agent.analyse(seated.shown(view))
        chosen, visits, values = int(analysis.actions[0]), analysis.visits[0], analysis.values[0]
        tried = [
            Rating(int(move), float(visits[move] / visits.sum()), float(values[move]))
            for move in np.argsort(-visits, kind="stable")
            if visits[move] > 0
        ]
        if not {chosen, *(rated.action for rated in tried)} <= set(view.legal_actions):
            raise ValueError("its analysis has an illegal move")
    ratings = tried[:_RATED]
    runners_up = [rated.action for rated in ratings if rated.action != chosen]
    terms = view.setup.game.terms
    for move in _sound_moves(seated, view, [chosen, *runners_up]):
        # An agent that leaves the talking to its network hasn't weighed a refusal.
        accepts_unweighed = terms is not None and move.actions == [terms.accept] and not runners_up
        bargains = move.offer or accepts_unweighed
        expects = _against_silence(view, move) if bargains else _chances(view, move, tried)
        if expects is not None:
            break
    return Hint(move, expects or "", ratings)


def _sound_moves(seated: SeatedAgent, view: View, firsts: list[int]) -> Iterator[Steps]:
    """The whole moves that begin with these actions, as the agent would finish them.

    An offer that it breaks off or that gets nothing in return is left out, and passing comes last.
    """
    terms = view.setup.game.terms
    can_pass = terms is not None and terms.passing in view.legal_actions
    for first in firsts:
        move = Steps(view, [first])
        while not move.whole:
            move.add(int(seated.ask(move.view).actions[0]))
        if terms is None or not can_pass:
            yield move
        elif offers.is_drafting_action(view, first):
            if move.offer and not _is_a_gift(move.offer, view):
                yield move
        elif first != terms.accept or not _is_a_gift(offers.on_table(view) or {}, view):
            yield move
    if terms is not None and can_pass:
        yield Steps(view, [terms.passing])


def _is_a_gift(offer: dict[str, Any], view: View) -> bool:
    """Whether it asks for nothing, or only for part of its own money back."""
    terms = view.setup.game.terms
    assert terms is not None
    money = None if terms.price is None else terms.kinds(terms.price).label
    give, ask = offer["give"], offer["ask"]
    return not ask or (ask.keys() == {money} and ask[money] <= give.get(money, 0))


def _chances(view: View, move: Steps, tried: list[Rating]) -> str:
    """The search's own figures, for this move and for the one that it tried most besides."""
    own = [rated for rated in tried if rated.action == move.actions[0]]
    others = [rated for rated in tried if rated not in own]
    if not own:
        return "It found no bargain that would gain you anything."
    expects = f"It puts your chance of winning at about {own[0].chance:.0%} after this"
    if not others:
        return f"{expects}."
    other = view.action_name(others[0].action)
    if round(own[0].chance, 2) <= round(others[0].chance, 2):
        return f'{expects}, and finds "{other}" not clearly better.'
    return f'{expects}, against {others[0].chance:.0%} after "{other}".'


def _against_silence(view: View, move: Steps) -> str | None:
    """None for a bargain that gains nothing. A search rates only the first step of an offer, so
    the whole is played out against passing."""
    terms = view.setup.game.terms
    assert terms is not None
    if terms.passing not in view.legal_actions:
        return ""
    found = move_worth(view.sample(seed=0), move.actions, terms.passing)
    worth = found.seats[view.seat]
    if (worth.gain.value, worth.score_gain.value) <= (0, 0):
        return None
    return (
        f'Compared with "{view.action_name(terms.passing)}", it changes your chance of winning by '
        f"{worth.gain.text()} percentage points and your final score by "
        f"{worth.score_gain.text(1)}. {found.basis.text()}"
    )
