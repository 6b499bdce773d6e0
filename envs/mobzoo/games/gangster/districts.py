"""A district's scoring tile: where a gangster goes, who ranks where, and what that pays."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, lowest_bit
from mobzoo.games.gangster.state import (
    COLOURS,
    QUESTION_MARK,
    SPACES,
    UNRANKED,
    District,
)


@rule
def highest_level(spaces: int) -> int:
    """The level of the highest of these spaces, or zero if there is none."""
    for shift in (1, 2, 4, 8):
        spaces |= spaces >> shift
    return count_bits(spaces)


@rule
def highest_space(spaces: int) -> int:
    """The highest of these spaces, as a set of one, or none."""
    return 1 << highest_level(spaces) >> 1


@rule
def next_space(district: District, taken: int) -> int:
    """Where a gangster goes when `taken` are occupied, as a set of one; none on a full tile."""
    last = 1 << district.tile.spaces >> 1
    if taken & last:
        first_gap = 1 << lowest_bit(~taken)
        return first_gap if first_gap < last else 0
    return 1 << highest_level(taken) if last else 0


@rule
def room(district: District) -> int:
    return district.tile.spaces - count_bits(district.taken)


@rule
def put(district: District, colour: int) -> int:
    """Stand a gangster on a tile that has room, and return its level."""
    space = next_space(district, district.taken)
    level = lowest_bit(space) + 1
    district.gangs[colour] |= space
    district.taken |= space
    return level


@rule
def remove(district: District, colour: int, level: int) -> None:
    district.gangs[colour] &= ~(1 << (level - 1))
    district.taken &= ~(1 << (level - 1))


@rule
def claim(spaces: int) -> int:
    """More gangsters win, then the highest level: as bits, the spaces compare just so."""
    return count_bits(spaces) << SPACES | spaces


@rule
def rank_with(district: District, colour: int, spaces: int) -> int:
    """The colour's rank, from 0, if it held these spaces."""
    ahead = 0
    for other in range(COLOURS):
        ahead += (other != colour) & (claim(district.gangs[other]) > claim(spaces))
    return ahead if spaces else UNRANKED


@rule
def pay(district: District, rank: int, casino: float) -> float:
    """The points for a rank, when a question mark is worth `casino`."""
    points = district.tile.points[rank]
    return (casino if points == QUESTION_MARK else points) * (2 if district.doubled else 1)
