"""Counting and choosing among legal actions, eight mask bytes at a time."""

from mobzoo.core.chance import Stream, below, fork
from mobzoo.core.compiler import kernel, rule
from mobzoo.core.memory import count_bits, eight_bytes, lowest_bit, record_at
from mobzoo.core.records import Array
from mobzoo.core.state import GameState


@rule
def count_legal(mask: Array) -> int:
    whole = len(mask) & ~7
    count = 0
    for start in range(0, whole, 8):
        count += count_bits(eight_bytes(mask, start))
    for action in range(whole, len(mask)):
        count += 1 if mask[action] else 0
    return count


@rule
def nth_legal(mask: Array, skip: int) -> int:
    """The legal action with `skip` legal ones before it, or 0 if there is none."""
    whole = len(mask) & ~7
    for start in range(0, whole, 8):
        bits = eight_bytes(mask, start)
        if skip < count_bits(bits):
            for _ in range(skip):
                bits &= bits - 1
            return start + (lowest_bit(bits) >> 3)
        skip -= count_bits(bits)
    for action in range(whole, len(mask)):
        if mask[action]:
            if skip == 0:
                return action
            skip -= 1
    return 0


@rule
def random_legal(mask: Array, key: int) -> int:
    return nth_legal(mask, below(key, count_legal(mask)))


@kernel
def pick_at_random(masks: Array, key: int, out: Array, start: int, stop: int) -> None:
    for game in range(start, stop):
        out[game] = random_legal(masks[game], fork(key, game))


@rule
def _is_illegal(records: Array, masks: Array, actions: Array, game: int) -> bool:
    if record_at(GameState, records, game).over:
        return False
    return not (0 <= actions[game] < masks.shape[1] and masks[game, actions[game]] != 0)


@kernel
def first_illegal(records: Array, masks: Array, actions: Array) -> int:
    for game in range(len(actions)):
        if _is_illegal(records, masks, actions, game):
            return game
    return -1


@kernel
def replace_illegal(records: Array, masks: Array, actions: Array, counts: Array) -> None:
    for game in range(len(actions)):
        if _is_illegal(records, masks, actions, game):
            state = record_at(GameState, records, game)
            key = fork(fork(state.seed, -Stream.ILLEGAL_MOVES), state.decisions)
            actions[game] = random_legal(masks[game], key)
            counts[game, state.seat] += 1
