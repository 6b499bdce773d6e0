"""A game that only a memory can play, and in which a secret decides most results.

Each of two seats is shown a word, waits some turns, and must then say it. Who alone is right wins.
Otherwise the doorman's friend does, and nobody is told who that is.
"""

from dataclasses import replace
from typing import Annotated

from examples import bribes
from mobzoo.core.chance import below, fork, luck
from mobzoo.core.compiler import rule
from mobzoo.core.layout import Actions
from mobzoo.core.records import F32, I8, Array, Record
from mobzoo.core.state import GameState

WORDS, TURNS, FORCED_TURN = 2, 6, 2


class State(GameState):
    turn: I8
    friend: I8
    words: Annotated[Array, I8, 2]
    right: Annotated[Array, I8, 2]


class Door(Record):
    word: Annotated[Array, F32, WORDS, "in the first turn only"]
    turn: Annotated[Array, F32, TURNS + 1]


class Observation(Record):
    door: Door


class Secrets(Record):
    friend: Annotated[Array, F32, 2]


ACTIONS = Actions(Observation)
ACTIONS.add("say", "Say a word", each=WORDS)


@rule
def reset(state):
    key = luck(state, 0)
    state.friend = below(fork(key, 2), 2)
    for seat in range(2):
        state.words[seat] = below(fork(key, seat), WORDS)


@rule
def legal(state, mask):
    for word in range(1 if state.turn == FORCED_TURN else WORDS):
        mask[word] = 1


@rule
def apply(state, action):
    if state.turn == TURNS - 1:
        state.right[state.seat] = action == state.words[state.seat]
    state.turn += state.seat
    state.seat = 1 - state.seat
    state.over = state.turn == TURNS


@rule
def observe(state, seat, out):
    out.door.turn[state.turn] = 1
    if state.turn == 0:
        out.door.word[state.words[seat]] = 1


@rule
def reveal(state, out):
    out.friend[state.friend] = 1


@rule
def redact(state, seat):
    state.friend, state.words[1 - seat] = 0, 0
    state.words[seat] *= state.turn == 0


@rule
def score(state, seat):
    return state.right[seat] * state.over


@rule
def won(state, seat):
    return state.friend == seat if state.right[0] == state.right[1] else state.right[seat] == 1


@rule
def mask_is_open(state):
    """So that the forced turn is put to the seat."""
    return False


@rule
def check(state):
    assert state.turn <= TURNS


@rule
def resample(state, seat, key):
    state.friend = below(key, 2)


GAME = replace(
    bribes.GAME,
    name="password",
    players=range(2, 3),
    state=State,
    observation=Observation,
    secrets=Secrets,
    actions=ACTIONS,
    events={},
    configure=lambda state, options, components: None,
    to_dict=lambda state, seat, components: {"turn": state.turn},
    text=lambda state, seat, components: f"Turn {state.turn}",
    action_name=lambda state, action, components: f"say {action}",
    reset=reset,
    legal=legal,
    apply=apply,
    mask_is_open=mask_is_open,
    observe=observe,
    reveal=reveal,
    redact=redact,
    resample=resample,
    score=score,
    won=won,
    check=check,
    unobserved=None,
)
