"""Counting and choosing among legal actions, eight mask bytes at a time."""

from mobzoo.core.chance import Stream, below, fork
from mobzoo.core.compiler import kernel, rule
from mobzoo.core.memory import count_bits, eight_bytes, record_at
from mobzoo.core.records import Array
from mobzoo.core.state import GameState

_EACH_BYTE = 0x0101010101010101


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
def _nth_of_eight(flags: int, skip: int) -> int:
    """Each byte of the product counts the flags up to it. Count the bytes not past `skip`."""
    running_counts = flags * _EACH_BYTE
    return count_bits(((16 + skip) * _EACH_BYTE - running_counts) & (16 * _EACH_BYTE))


@rule
def nth_legal(mask: Array, skip: int) -> int:
    """The legal action with `skip` legal ones before it, or 0 if there is none."""
    whole = len(mask) & ~7
    # No early exit: a random `skip` would make the processor guess it wrong every time.
    start = skipped = seen = 0
    for word in range(0, whole, 8):
        here = count_bits(eight_bytes(mask, word))
        seen += here
        start += 8 * (seen <= skip)
        skipped += here * (seen <= skip)
    skip -= skipped
    if start < whole:
        return start + _nth_of_eight(eight_bytes(mask, start), skip)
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
    # The mask first: this runs on one thread, and fetching every record is slow.
    if 0 <= actions[game] < masks.shape[1] and masks[game, actions[game]] != 0:
        return False
    return not record_at(GameState, records, game).over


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
