"""Counting and choosing among legal actions, 32 mask bytes at a time."""

import numpy as np

from mobzoo.core.chance import Stream, below, fork
from mobzoo.core.compiler import kernel, rule
from mobzoo.core.memory import FLAGS, count_bits, flag_bits, record_at
from mobzoo.core.records import Array
from mobzoo.core.state import GameState

_NTH_BIT = np.array(
    [([bit for bit in range(8) if byte >> bit & 1] + [0] * 8)[:8] for byte in range(256)], np.int8
)


@rule
def _last_flags(mask: Array) -> int:
    """Those after the last whole run of 32."""
    if len(mask) >= FLAGS:
        return flag_bits(mask, len(mask) - FLAGS) >> (FLAGS - (len(mask) & FLAGS - 1))
    flags = 0
    for action in range(len(mask)):
        flags |= int(mask[action] != 0) << action
    return flags


@rule
def count_legal(mask: Array) -> int:
    count = count_bits(_last_flags(mask))
    for start in range(0, len(mask) & -FLAGS, FLAGS):
        count += count_bits(flag_bits(mask, start))
    return count


@rule
def nth_legal(mask: Array, skip: int) -> int:
    """The legal action with `skip` legal ones before it, or 0 if there is none."""
    # No early exit: a random `skip` would make the processor guess it wrong every time.
    whole = len(mask) & -FLAGS
    start = skipped = seen = 0
    for run in range(0, whole, FLAGS):
        here = count_bits(flag_bits(mask, run))
        seen += here
        start += FLAGS * (seen <= skip)
        skipped += here * (seen <= skip)
    flags = _last_flags(mask)
    if whole:
        in_a_run = -int(start < whole)
        flags = flag_bits(mask, min(start, whole - FLAGS)) & in_a_run | flags & ~in_a_run
    skip -= skipped
    if skip >= count_bits(flags):
        return 0
    byte = 0
    for bits in (8, 16, 24):
        byte += 8 * (count_bits(flags & (1 << bits) - 1) <= skip)
    skip -= count_bits(flags & (1 << byte) - 1)
    return start + byte + int(_NTH_BIT[flags >> byte & 255, skip])


@rule
def random_legal(mask: Array, key: int) -> int:
    return nth_legal(mask, below(key, count_legal(mask)))


@kernel
def pick_at_random(masks: Array, key: int, out: Array, start: int, stop: int) -> None:
    for game in range(start, stop):
        out[game] = random_legal(masks[game], fork(key, game))


@rule
def _is_illegal(records: Array, masks: Array, game: int, action: int) -> bool:
    # The mask first: this runs on one thread, and fetching every record is slow.
    if 0 <= action < masks.shape[1] and masks[game, action] != 0:
        return False
    return not record_at(GameState, records, game).over


@kernel
def first_illegal(records: Array, masks: Array, games: Array, actions: Array) -> int:
    """The place in `games` of the first whose action is illegal, or -1."""
    for row in range(len(games)):
        if _is_illegal(records, masks, games[row], actions[row]):
            return row
    return -1


@kernel
def replace_illegal(
    records: Array, masks: Array, games: Array, actions: Array, counts: Array
) -> None:
    for row in range(len(games)):
        game = int(games[row])
        if _is_illegal(records, masks, game, actions[row]):
            state = record_at(GameState, records, game)
            key = fork(fork(state.seed, -Stream.ILLEGAL_MOVES), state.decisions)
            actions[row] = random_legal(masks[game], key)
            counts[game, state.seat] += 1
