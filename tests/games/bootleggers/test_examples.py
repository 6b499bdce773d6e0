"""The rulebook's worked examples, with its numbers. They don't form one game."""

import pytest

from mobzoo.games.bootleggers import GAME
from mobzoo.games.bootleggers.influence import dock_for
from mobzoo.games.bootleggers.state import Dock, Phase
from tests.games.bootleggers.table import (
    ALICE,
    BARLEYCORNS,
    BOB,
    CHARLIE,
    DAVID,
    LILS,
    MEDIUM,
    MOTHERS,
    SMALL,
)


def test_influence_example(table):
    table.markers(LILS, 0, 0, 1, 1)
    table.markers(MOTHERS, 0, 2, 3, 4)
    table.markers(BARLEYCORNS, 3, 0, 1, 2)
    lils, mothers, barleycorns = table.bars[LILS : BARLEYCORNS + 1]
    assert (lils.open, mothers.open, barleycorns.open) == (0, 1, 1)
    assert (mothers.boss, mothers.controlled) == (DAVID, 0)
    assert (barleycorns.boss, barleycorns.controlled) == (ALICE, 1)
    docks = [dock_for(mothers, seat) for seat in range(4)]
    assert docks == [Dock.PUBLIC, Dock.MINORITY, Dock.MINORITY, Dock.MAJORITY]


def test_production_and_copper_example(table):
    state = table.state
    state.round, state.copper = 5, ALICE
    state.stills[ALICE].dice = state.stills[DAVID].dice = 2
    table.remote(ALICE, 2)
    table.remote(CHARLIE, 2)
    table.dice = [5, 3, 5, 2, 6, 5, 6, 3, 4, 3]
    table.start(Phase.TALK_AFTER_PRODUCTION)
    assert [mob.crates for mob in table.mobs[:4]] == [7, 6, 14, 7]
    assert state.copper == DAVID


def test_trading_and_loading_example(new_table):
    table = new_table(negotiation="trade")
    table.truck(BOB, SMALL)
    table.truck(BOB, MEDIUM)
    table.truck(CHARLIE, MEDIUM)
    table.start(Phase.TALK_AFTER_PRODUCTION).crates(7, 6, 14, 6)
    table.do("offer to sell spare crates to player_1", "ask for $2G", "accept")
    table.do("offer to rent a spare truck to player_2", "ask for $2G", "accept")
    assert [mob.crates for mob in table.mobs[:4]] == [4, 9, 14, 6]
    assert table.money == [12, 10, 8, 10]
    table.until(Phase.DISPATCH)
    loads = [(event.seat, event.values["crates"]) for event in table.events("load")]
    assert loads == [(0, 4), (1, 6), (1, 3), (2, 6), (2, 4), (2, 4), (3, 4)]
    table.finish_round()
    assert [(e.seat, e.values["crates"]) for e in table.events("spoil")] == [(DAVID, 2)]


@pytest.fixture
def shipped(table):
    """The shipping example, where Charlie has the majority at Mother's."""
    table.markers(MOTHERS, 0, 2, 4, 3)
    table.markers(BARLEYCORNS, 3, 0, 1, 2)
    table.truck(BOB, MEDIUM)
    table.truck(CHARLIE, MEDIUM)
    rented = table.truck(BOB, SMALL)
    rented.operator = rented.payee = CHARLIE
    table.crates(4, 9, 14, 4)
    table.mobs[DAVID].spare_improvements = 1
    table.start(Phase.LOADING).until(Phase.DISPATCH)
    places = ["Barleycorn's", "Mother's", "Barleycorn's", "Barleycorn's"]
    table.do(*(f"send the truck to {place}" for place in places))
    table.do("send truck 7 (4/4) first", "send the truck to Mother's")
    return table.do("send the truck to O'Malley's", "send the truck to Mother's")


def test_shipping_example(shipped):
    view = GAME.to_dict(shipped.state, ALICE, shipped.setup.components)

    def line(place):
        trucks = [view["trucks"][index] for index in view["speakeasies"][place]["queue"]]
        return [(truck["dock"], truck["operator"], truck["size"]) for truck in trucks]

    assert line(MOTHERS) == [
        ("majority", CHARLIE, "small"),
        ("minority", BOB, "medium"),
        ("minority", DAVID, "small"),
    ]
    assert line(BARLEYCORNS) == [
        ("majority", ALICE, "small"),
        ("minority", CHARLIE, "medium"),
        ("public", BOB, "small"),
    ]


def test_sales_example(shipped):
    shipped.dice = [3, 2, 3, 5, 6]
    shipped.do("pass")
    assert (shipped.state.seat, shipped.state.demand) == (ALICE, 4)
    shipped.do("turn the truck away")
    assert [(e.seat, *e.values.values()) for e in shipped.events("sale")] == [
        (CHARLIE, "O'Malley's", 4, 4),
        (CHARLIE, "Mother's", 4, 8),
        (BOB, "Mother's", 1, 2),
        (ALICE, "Barleycorn's", 4, 8),
        (CHARLIE, "Barleycorn's", 6, 12),
    ]
    assert shipped.money == [10 + 8 + 10, 10 + 2, 10 + 4 + 8 + 12, 10]
    assert shipped.state.trucks[6].operator == BOB
