"""An observation says what its table in the docs says."""

import pytest

from mobzoo.games.explosiv.layout import Observation
from tests.games.explosiv.table import position


def sight(env, seat):
    return Observation(env.observe(f"player_{seat}")["observation"])


def test_a_row_is_seen_clockwise_from_the_observer():
    row = sight(position("A7 B1 C2 A3 B4 C5", players=3), seat=1).rows[0]
    assert list(row.points) == pytest.approx([5 / 38, 9 / 38, 10 / 38, 0])
    assert list(row.cards) == [0b1001 / 256, 0b10010 / 256, 0b1000100 / 256, 0]
    assert (list(row.last), list(row.taker)) == ([0, 1, 0, 0], [0, 0, 1, 0])
    assert (list(row.numbers), list(row.fuse)) == ([1, 1, 1, 1, 1, 0, 1, 0], [1, 0, 0])
    assert (row.margin, row.length) == pytest.approx((-5 / 11, 6 / 11))


def test_a_bomb_shows_both_of_its_sides():
    row = sight(position("A1 B2 A3 B4 A5 B6 A7 B8"), seat=0).rows[0]
    assert (row.suitcase, row.worth, list(row.fuse)) == (6 / 8, -3 / 8, [0, 0, 1])


def test_an_empty_row_has_no_last_card_and_no_taker():
    row = sight(position(), seat=2).rows[0]
    assert (row.present, sum(row.last), sum(row.taker)) == (1, 0, 0)


def test_seats_and_rows_out_of_play_are_zero():
    seen = sight(position("A1 B2", players=2), seat=1)
    assert not any(part.raw.any() for part in (*seen.seats[2:], *seen.rows[3:]))


@pytest.mark.parametrize(
    ("scores", "leads"), [([-10, -2, -6], [1 / 3, -1 / 3, -1 / 2]), ([8, 8, 0], [0, -1 / 2, 0])]
)
def test_a_lead_is_over_the_best_other_seat_at_the_table(scores, leads):
    env = position(players=3)
    env._state.scores[:3] = scores
    env._refresh()
    assert [seat.lead for seat in sight(env, seat=1).seats] == pytest.approx([*leads, 0])


def test_hands_and_the_cards_face_down_are_open():
    env = position(hands={2: [1, 8]}, to_act=2)
    seen, deck = sight(env, seat=1), env.view().to_dict()["deck"]
    assert list(seen.seats[1].hand) == [1, 0, 0, 0, 0, 0, 0, 1]
    assert [(seat.to_act, seat.starter) for seat in seen.seats] == [(0, 0), (1, 0), (0, 0), (0, 1)]
    assert list(seen.table.deck) == [deck.count(value) / 16 for value in range(1, 9)]
    assert (seen.table.cards_left, seen.table.rounds_left) == (26 / 32, 0.5)
