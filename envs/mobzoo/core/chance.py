"""Keyed chance: a draw depends on a key that says what is drawn, never on earlier draws."""

import secrets

from mobzoo.core.compiler import Code, rule
from mobzoo.core.errors import checked_seed
from mobzoo.core.memory import mix
from mobzoo.core.records import Array
from mobzoo.core.state import GameState


class Stream(Code):
    """The uses of a seed. One seed gives unrelated luck in each."""

    GAME = 1
    DEALS = 2
    RESAMPLE = 3
    RANDOM_MOVES = 4
    ILLEGAL_MOVES = 5
    AGENT = 6


def seed_or_fresh(seed: int | None) -> int:
    return secrets.randbits(63) if seed is None else checked_seed(seed)


@rule
def fork(key: int, label: int) -> int:
    """A new key, unrelated to `key` and to its other forks."""
    return mix(key ^ mix(label))


@rule
def luck(state: GameState, what: int, which: int = 0, whose: int = 0) -> int:
    """The key for one chance event of a game, such as (DEMAND, round, speakeasy)."""
    return fork(fork(fork(state.seed, what), which), whose)


@rule
def below(key: int, limit: int) -> int:
    """One of 0 .. limit - 1, for a limit under 2**16, with a bias under 2**-31."""
    return ((key >> 16) * limit) >> 47


@rule
def uniform(key: int) -> float:
    return (key >> 10) / 9007199254740992.0


@rule
def die(key: int, index: int) -> int:
    """Die number `index` of the roll that `key` names."""
    return 1 + below(fork(key, index), 6)


@rule
def shuffle(cards: Array, start: int, stop: int, key: int) -> None:
    for place in range(start, stop - 1):
        other = place + below(fork(key, place - start), stop - place)
        cards[place], cards[other] = cards[other], cards[place]


@rule
def forget_order(cards: Array, start: int, stop: int) -> None:
    """Sort a face-down pile, which keeps what is in it and drops where."""
    for place in range(start + 1, stop):
        card = cards[place]
        hole = place
        while hole > start and cards[hole - 1] > card:
            cards[hole] = cards[hole - 1]
            hole -= 1
        cards[hole] = card
