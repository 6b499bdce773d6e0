"""Set-up, and what holds from the deal to the end."""

from collections import Counter

import numpy as np
import pytest

import mobzoo
from mobzoo.games.gangster import GAME
from mobzoo.games.gangster.layout import UNLOAD
from tests.games.gangster.table import dealt, random_game

PLAYERS = pytest.mark.parametrize("players", [2, 3, 4, 5])


@pytest.mark.parametrize(
    ("players", "colours", "districts", "police"),
    [(2, 4, 10, 2), (3, 3, 9, 2), (4, 4, 10, 2), (5, 5, 10, 3)],
)
def test_set_up(players, colours, districts, police):
    for seed in range(10):
        seen = dealt(players, seed).view().to_dict()
        assert (len(seen["colours"]), len(seen["districts"])) == (colours, districts)
        assert (seen["doublers"], seen["police_left"], seen["to_act"]) == (1, police, 0)
        assert (
            len({(*each["points"], len(each["spaces"])) for each in seen["districts"]}) == districts
        )
        assert not any(any(each["spaces"][1:]) for each in seen["districts"])
        on_arrow = {each["name"]: each["spaces"][0] for each in seen["districts"]}
        assert ("Cicero" in on_arrow) == (players != 3)
        for colour in seen["colours"]:
            assert list(on_arrow.values()).count(colour["colour"]) == 2
            assert on_arrow[colour["car"]] == colour["colour"]
            assert (colour["aboard"], colour["cards"], len(colour["equipment"])) == (
                7,
                [1, 2, 3],
                1,
            )


def test_three_alike_are_replaced_at_set_up():
    views = [dealt(seed=seed).view() for seed in range(150)]
    assert any(event.kind == "clear_display" for view in views for event in view.events)
    for view in views:
        display = view.to_dict()["harbour"]["display"]
        assert len(display) == 3
        assert len(set(display)) > 1


@PLAYERS
def test_gangsters_are_conserved(players):
    for env in random_game(players, seed=1):
        seen = env.view().to_dict()
        count = Counter(owner for each in seen["districts"] for owner in each["spaces"] if owner)
        for colour in seen["colours"]:
            count.update(colour["trunk"])
            count[colour["colour"]] += colour["aboard"] + colour["dumped"]
        assert set(count.values()) == {(9, 15, 20)[seen["period"] - 1]}
    assert seen["over"]


@PLAYERS
def test_a_table_that_never_wants_to_drive_still_finishes(players):
    games, dice = 64, np.random.default_rng(0)
    batch = mobzoo.batch("gangster", games, players, seed=0, auto_reset=False)
    step = batch.reset()
    for decisions in range(5000):
        keen = dice.random(step.action_mask.shape) + 1
        keen[:, UNLOAD:] += 1
        step = batch.step((keen * step.action_mask).argmax(axis=1))
        GAME.kernels.check(batch._records)
        if step.done.all():
            assert decisions > 700
            break
    assert step.done.all()
    assert not step.truncated.any()


@PLAYERS
def test_the_events_alone_tell_the_board_and_the_scores(players):
    *_, env = random_game(players, seed=2)
    board, cars, equipment, scores, doublers = {}, {}, {}, [0] * players, []
    for event in env.view().events:
        told = event.values
        match event.kind:
            case "unload":
                board[told["district"], told["level"]] = told["gangster"]
            case "load":
                assert board.pop((told["district"], told["level"])) == told["gangster"]
            case "park" | "drive" | "bump":
                cars[told.get("car", told["colour"])] = told.get("place", told.get("district"))
            case "equip":
                equipment.setdefault(told["colour"], []).insert(0, told["equipment"])
            case "scrap":
                assert equipment[told["colour"]].pop() == told["equipment"]
            case "doubler":
                doublers.append(told["count"])
            case "pay":
                scores[event.seat] += told["points"]
    seen = env.view().to_dict()
    assert board == {
        (district["name"], level): owner
        for district in seen["districts"]
        for level, owner in enumerate(district["spaces"], 1)
        if owner
    }
    assert cars == {colour["colour"]: colour["car"] for colour in seen["colours"]}
    assert equipment == {colour["colour"]: colour["equipment"] for colour in seen["colours"]}
    assert scores == env.scores
    assert doublers == [*range(1, 9)] * 3


def test_two_tables_on_one_deal_draw_the_same_doublers_and_casino_cards():
    def luck(stall_limit):
        *_, env = random_game(seed=3, stall_limit=stall_limit)
        drawn = ("doubler", "police", "payday")
        return env.scores, [event.values for event in env.view().events if event.kind in drawn]

    (scores, cards), (other_scores, other_cards) = luck(1), luck(12)
    assert cards == other_cards
    assert scores != other_scores
