"""What observations and heuristics read of a district, worked out only when it changes.

No rule depends on any of it.
"""

import numpy as np

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits, scratch_ints
from mobzoo.games.gangster.districts import (
    claim,
    highest_level,
    highest_space,
    next_space,
    pay,
    room,
)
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
