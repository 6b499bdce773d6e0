"""A district's scoring tile: where a gangster goes, who ranks where, and what that pays."""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, lowest_bit, scratch_ints
from mobzoo.games.gangster.state import (
    CASINO_CARDS,
    COLOURS,
    MOST_PAY,
    QUESTION_MARK,
    SPACES,
    UNRANKED,
    District,
    State,
    index,
)

# Tables, to keep divisions out of every move.
_GANGSTERS = np.array([squash(count, 2) for count in range(SPACES + 1)], np.float32)
_FRACTION = np.array([2.0 ** (1 - level) for level in range(SPACES + 1)])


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
    rank_colours(district)
    return level


@rule
def remove(district: District, colour: int, level: int) -> None:
    district.gangs[colour] &= ~(1 << (level - 1))
    district.taken &= ~(1 << (level - 1))
    rank_colours(district)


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
def rank_colours(district: District) -> None:
    """Bring the standings up to date after the gangsters have changed."""
    first = next_space(district, district.taken)
    second = next_space(district, district.taken | first)
    standings, claims = district.standings, scratch_ints(COLOURS)
    standings.room = room(district) / SPACES
    standings.next_level = highest_level(first) / SPACES
    for colour in range(COLOURS):
        claims[colour] = claim(district.gangs[colour])
    for colour in range(COLOURS):
        gang = district.gangs[colour]
        level, rest = index(highest_level(gang)), gang - highest_space(gang)
        rank = with_one = with_two = without = passed_by = 0
        for other in range(COLOURS):
            rival = claims[other] if other != colour else 0
            rank += rival > claims[colour]
            with_one += rival > claim(gang | first)
            with_two += rival > claim(gang | first | second)
            without += rival > claim(rest)
            passed_by |= ((claim(rest) < rival) & (rival < claims[colour])) << other
        standings.level[colour] = (level + rest * _FRACTION[level]) * (1 / (SPACES + 1))
        standings.gangsters[colour] = _GANGSTERS[index(count_bits(gang))]
        standings.rank[colour] = rank if gang else UNRANKED
        standings.rank_with_one[colour] = with_one if gang | first else UNRANKED
        standings.rank_with_two[colour] = with_two if gang | first else UNRANKED
        standings.rank_without[colour] = without if rest else UNRANKED
        standings.passed_by[colour] = passed_by


@rule
def pay(district: District, rank: int, casino: float) -> float:
    """The points for a rank, when a question mark is worth `casino`."""
    points = district.tile.points[rank]
    return (casino if points == QUESTION_MARK else points) * (2 if district.doubled else 1)


@rule
def casino_mean(state: State) -> float:
    total = 0
    for card in range(state.paydays, CASINO_CARDS):
        total += state.casino[card]
    return total / (CASINO_CARDS - state.paydays)


@rule
def appraise(state: State, district: District) -> None:
    """Bring the standings up to date after the doubler or the casino cards have changed."""
    casino, gamble = casino_mean(state), 0
    for rank in range(COLOURS):
        district.standings.worth[rank] = pay(district, rank, casino) / MOST_PAY
        gamble += gamble + (district.tile.points[rank] == QUESTION_MARK)
    district.standings.gamble = gamble / (1 << COLOURS)
