"""examples/selfplay_ppo.py"""

from pathlib import Path

import pytest
import torch

import mobzoo
from examples import selfplay_ppo


def test_it_learns_explosiv_from_every_seat():
    setup = mobzoo.setup("explosiv", reward="score")
    (before, slack), (after, reach) = (
        selfplay_ppo.against_random(
            selfplay_ppo.train(setup, selfplay_ppo.Settings(updates)), setup
        )
        for updates in (0, 15)
    )
    print(f"\nfrom {before} ± {slack} to {after} ± {reach}")
    assert (after - reach > before + slack).all()
    assert (after - reach > 0.3).all()


def test_its_advantages_follow_each_seats_own_decisions():
    """Seat 0 moves twice, and is paid on seat 1's move, which ends the game. Another begins."""
    seat = torch.tensor([0, 0, 1, 0, 1, 0])[:, None]
    value = torch.tensor([1.0, 2, 3, 4, 5, 6])[:, None]
    reward = torch.tensor([[1.0, 7], [0, 0], [10, -10], [0, 0], [2, 0], [9, 9]])[:, None]
    done = torch.tensor([False, False, True, False, False, False])[:, None]
    advantage, known = selfplay_ppo.advantages(seat, value, reward, done, 0.5, 0.5)
    assert known[:, 0].tolist() == [True] * 4 + [False] * 2
    first, reopened = (1 + 0.5 * 2 - 1) + 0.25 * (10 - 2), 2 + 0.5 * 6 - 4
    assert advantage[known].tolist() == pytest.approx([first, 10 - 2, -10 - 3, reopened])


def test_it_is_one_short_file_over_the_environments_alone():
    text = Path(selfplay_ppo.__file__).read_text("utf-8")
    assert len(text.splitlines()) < 300
    assert [line for line in text.splitlines() if "import" in line and "mobzoo" in line] == [
        "import mobzoo"
    ]
