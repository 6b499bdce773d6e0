"""Random play conserves the bills and cards, and reaches every move and every outcome."""

import pytest

import mobzoo
from mobzoo.games.nostra_city.state import DECK
from mobzoo.testing import soak
from tests.games.nostra_city.table import position


@pytest.mark.parametrize("players", [3, 4, 5])
def test_random_games_keep_the_invariants_and_use_every_kind_of_action(players, each_version):
    setup = mobzoo.setup(each_version, players, offers=1)
    result = soak(setup, 300)
    for kind in setup.game.actions.kinds:
        assert result.actions[kind.start : kind.start + kind.size].any(), kind.name
    assert set(result.win_share.sum(axis=1).round()) == {0, 1}


@pytest.mark.parametrize("pack", ["bills", "vendettas"])
def test_the_invariants_notice_a_lost_card(pack):
    env = position(vendetta_deck=None)
    cards = getattr(env._state, pack)
    cards.count[DECK, 1] -= 1
    cards.total[DECK] -= 1
    with pytest.raises(AssertionError, match="made or lost"):
        env.setup.game.kernels.check(env._batch._records)


def test_the_record_is_under_four_kilobytes():
    assert mobzoo.setup("nostra_city-v0").template.nbytes < 4096
