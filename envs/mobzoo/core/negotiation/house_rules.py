"""A game's rules as the core plays them: with the rules of talk, if its record is a wide one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from mobzoo.core.chance import fork
from mobzoo.core.compiler import Code, rule
from mobzoo.core.counts import Observe, draft_rule
from mobzoo.core.events import emit
from mobzoo.core.memory import copy, record_at, scratch_floats
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.privacy import hider, redrawer
from mobzoo.core.negotiation.sit_down import in_session
from mobzoo.core.negotiation.state import Ledger, WideTalkState, WideWord
from mobzoo.core.records import Array

if TYPE_CHECKING:
    from mobzoo.core.game import Game


class _Key(Code):
    """Far from the labels that a game gives its own luck and secrets."""

    TALK = 1 << 40
    NEXT_GAME = 1 << 41


@rule
def _never(state: Any) -> bool:
    return False


@rule
def _no_match(state: Any, template: Array) -> bool:
    return False


class Rules(NamedTuple):
    """The first six are as in `Game`."""

    mask_is_open: Callable[[Any], bool]
    observe: Callable[[Any, int, Any], None]
    redact: Callable[[Any, int], None]
    resample: Callable[[Any, int, int], None]
    score: Callable[[Any, int], int]
    won: Callable[[Any, int], bool]
    observe_draft: Observe
    """As `small_counts` was given it."""
    pays_own_score: Callable[[Any], bool] = _never
    deal_next_game: Callable[[Any, Array], bool] = _no_match
    """(state, template): if a game is over and its match is not, begin the next and say so."""


def rules_of(game: "Game") -> Rules:
    own = game.mask_is_open, game.observe, game.redact, game.resample, game.score, game.won
    plain = Rules(*own, draft_rule(game))
    if game.terms is None or not game.terms.wide:
        return plain
    State, WORDS = game.state, -(-game.state.dtype.itemsize // 8)
    is_open, _, blank, refill, game_score, game_won = own
    hide, redraw, reset = hider(game.privacy), redrawer(game.terms, game.privacy), game.reset

    @rule
    def mask_is_open(state: WideTalkState) -> bool:
        """A forced move in a private sit-down would tell what had been said or promised."""
        return is_open(state) and not (state.talk.private and in_session(state))

    def from_what_was_heard(show: Observe) -> Observe:
        @rule
        def observe(state: Any, seat: int, out: Any) -> None:
            known = state
            if state.talk.ledger != Ledger.PUBLIC:
                known = record_at(State, scratch_floats(WORDS)[None, :], 0)
                copy(known, state)
                hide(known, seat)
            show(known, seat, out)

        return observe

    @rule
    def redact(state: WideTalkState, seat: int) -> None:
        hide(state, seat)
        blank(state, seat)

    @rule
    def resample(state: WideTalkState, seat: int, key: int) -> None:
        refill(state, seat, key)
        redraw(state, seat, fork(key, _Key.TALK))

    @rule
    def score(state: WideTalkState, seat: int) -> int:
        return state.talk.banked[seat] + game_score(state, seat)

    @rule
    def won(state: WideTalkState, seat: int) -> bool:
        """A match goes to those who won most of its games. Search stops at the end of each."""
        if state.talk.games_left:
            return game_won(state, seat)
        own = most = 0
        for other in range(state.players):
            wins = state.talk.games_won[other] + int(game_won(state, other))
            own, most = wins if other == seat else own, max(most, wins)
        return 0 < own == most

    @rule
    def deal_next_game(state: Any, template: Array) -> bool:
        if not (state.over and state.talk.games_left):
            return False
        last: Any = record_at(State, scratch_floats(WORDS)[None, :], 0)
        copy(last, state)
        copy(state, record_at(State, template, 0))
        state.seed, state.log = fork(last.seed, _Key.NEXT_GAME), last.log
        state.decisions, state.max_decisions = last.decisions, last.max_decisions
        state.talk.games_left = last.talk.games_left - 1
        for seat in range(state.players):
            wins = int(game_won(last, seat))
            emit(state, TalkEvent.GAME_END, seat, wins, game_score(last, seat))
            state.talk.games_won[seat] = last.talk.games_won[seat] + wins
            state.talk.banked[seat] = score(last, seat)
            _carry_on(state.talk.words[seat], last.talk.words[seat])
        reset(state)
        return True

    observe, observe_draft = map(from_what_was_heard, (plain.observe, plain.observe_draft))
    return Rules(
        mask_is_open,
        observe,
        redact,
        resample,
        score,
        won,
        observe_draft,
        _pays_own_score,
        deal_next_game,
    )


@rule
def _pays_own_score(state: WideTalkState) -> bool:
    return state.talk.own_reward != 0


@rule
def _carry_on(word: WideWord, before: WideWord) -> None:
    copy(word.kept, before.kept)
    copy(word.broken, before.broken)
    copy(word.kept_stakes, before.kept_stakes)
    copy(word.broken_stakes, before.broken_stakes)
    copy(word.kept_kinds, before.kept_kinds)
    copy(word.broken_kinds, before.broken_kinds)
    copy(word.standing, before.standing)
