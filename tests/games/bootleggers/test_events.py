"""Every effect is told, in both versions."""

import pytest

import mobzoo.text
from mobzoo.core.events import decode
from mobzoo.games.bootleggers.cards import THUGS, Card, title
from mobzoo.games.bootleggers.state import Phase
from mobzoo.games.bootleggers.targets import IN_SEASON
from tests.games.bootleggers.table import ALICE, BOB, CHARLIE, LARGE, LILS, MOTHERS, O_MALLEYS

TOLD = {
    Card.HIT: "player_1 loses a marker at Texas Lil's",
    Card.MOB_WAR: "Texas Lil's closes",
    Card.DOUBLE_CROSS: "player_0 places influence at Texas Lil's",
    Card.YOU_DIRTY_RAT: "player_1 loses a marker at Texas Lil's",
    Card.HEY_FREE_TRUCK: "player_0 steals a small truck from player_2",
    Card.BUST_A_SPEAKEASY: "the G-men shut O'Malley's for the round",
    Card.BUST_A_SHIPMENT: "player_1 loses crates: 3, as the shipment was busted",
    Card.HIJACK: "player_0 moves 3 to a large truck of its own",
    Card.MOVE_OVER_PIGEON: "player_0 names a small truck of player_1, holding 3, at Mother's",
    Card.BIG_PAYOFF: "player_0 now has control at Texas Lil's",
    Card.TURF_WAR: "player_1 loses remote still 1, and its dice: 2",
    Card.MUSCLING_IN: "player_1 loses a die from remote still 1",
    Card.SAFE_HOUSE: "player_0 takes a marker from Mother's to the Safe House",
}
MERE_NAMING = ("thug", "at speakeasy", "at marker", "at seat", "at still", "at truck", "at amount")


@pytest.mark.parametrize("card", [Card(card) for card in range(THUGS)], ids=title)
def test_a_card_is_followed_by_what_it_did(table, card):
    table.markers(LILS, 0, 3)
    table.markers(MOTHERS, 1, 3)
    table.bars[MOTHERS].improvements, table.state.union_boss = 1, CHARLIE
    table.remote(BOB, 2)
    table.truck(ALICE, LARGE)
    table.queue(table.state.trucks[BOB], MOTHERS, 3)
    windows = (Phase.WINDOW_AFTER_BIDS, Phase.WINDOW_AFTER_DISPATCH)
    table.window(next(at for at in windows if IN_SEASON[at] >> card & 1), ALICE, card)
    start = table.log.count()
    table.do(f"play {title(card)}")
    while table.state.play.card == card:
        table.do(next(name for name in table.moves() if name != "pass"))
    events = decode(table.log.rows()[start:], table.game.events, table.setup.components)
    assert [event for event in events if event.kind not in MERE_NAMING]
    assert card not in TOLD or TOLD[card] in map(str, events)


@pytest.mark.parametrize(
    ("markers", "place", "why"),
    [
        ((0, 4), MOTHERS, "their speakeasy wants no more"),
        ((0, 3), MOTHERS, "their speakeasy is closed"),
        ((2, 0, 2, 1), MOTHERS, "nobody can open the public dock"),
        ((), O_MALLEYS, "they were never loaded"),
    ],
)
def test_lost_crates_come_with_the_reason(table, markers, place, why):
    table.markers(place, *markers)
    table.queue(table.state.trucks[BOB], place, 4)
    table.mobs[BOB].crates = int(place == O_MALLEYS)
    assert [event.values["why"] for event in table.start(Phase.SALES).events("spoil")] == [why]


def test_the_briefing_and_the_table_let_a_player_count_the_cards(table):
    assert "from 1 to 72, and each player is dealt 3" in mobzoo.text.briefing(table.setup)
    table.state.muscle_shown[[7, 70]], table.state.discards[Card.HIT] = 1, 2
    text = table.game.text(table.state, ALICE, table.setup.components)
    assert "Muscle cards played: 7 70\nThug cards discarded: Hit, Hit" in text
