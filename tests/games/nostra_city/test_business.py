"""Collecting and sharing. Marco is seat 0 in the rulebook's examples, and Luigi seat 1."""

import pytest

from mobzoo.games.nostra_city.state import Phase
from tests.games.nostra_city.table import (
    STREET,
    asked,
    bill_counts,
    choices,
    collect,
    events,
    finish_phase,
    is_busy,
    owner,
    pass_until,
    play,
    play_first,
    position,
    table,
    vendetta_counts,
)

VICE = {0: ["Bronx vice"], 1: ["Queens vice", "Brooklyn vice"], 2: ["Queens drugs"]}
WITHHOLD = "withhold the rest from player_1"
RACKET = "the Bronx racket"


def vice(*wiseguys, luigis=(), **options):
    """Marco has one vice turf and Luigi two."""
    cards = {**VICE, 0: [*VICE[0], *wiseguys], 1: [*VICE[1], *luigis]}
    return position(cards=cards, **options)


def collections(env):
    return {name.removeprefix("collect on ") for name in choices(env)} - {"pass"}


def test_example_the_bronx_racket_draws_a_bill_for_each_bronx_turf():
    cards = {0: ["Bronx vice"], 1: ["Bronx drugs"]}
    env = position(cards=cards, street=("Bronx gambling", *STREET[1:]))
    collect(env, RACKET)
    assert table(env)["collection"]["takings"]["count"] == 2
    assert is_busy(env, "Bronx vice")
    play_first(env, "give $")
    assert bill_counts(env) == [5, 5, 4]


@pytest.mark.parametrize(("given", "vendettas"), [(2, 0), (1, 1), (0, 2)])
def test_example_luigi_draws_a_vendetta_card_for_each_bill_withheld(given, vendettas):
    env = vice()
    collect(env, "vice")
    for _ in range(given):
        play_first(env, "give $")
    if vendettas:
        play(env, WITHHOLD)
    assert bill_counts(env) == [7 - given, 4 + given, 4]
    assert vendetta_counts(env) == [0, vendettas, 0]


def test_example_the_first_player_card_pays_for_one_bill_and_counts_from_the_meeting():
    env = vice()
    collect(env, "vice")
    play(env, "give the first-player card to player_1")
    assert "give the first-player card to player_1" not in choices(env)
    play_first(env, "give $")
    assert vendetta_counts(env) == [0, 0, 0]
    assert asked(env) == (1, "collect")
    play(env, "pass")
    assert asked(env) == (2, "collect")
    play(env, "pass")
    assert asked(env) == (1, "bid")


def test_the_first_player_card_moves_once_a_month():
    env = vice(banks={0: "", 1: ""})
    collect(env, "vice")
    play(env, "give the first-player card to player_1", WITHHOLD)
    collect(env, "vice")
    assert not any("first-player" in name for name in choices(env))
    play_first(env, "give $")
    while table(env)["month"] == 1:
        play(env, "pass")
    pass_until(env, (1, "collect"))
    collect(env, "vice")
    assert "give the first-player card to player_0" in choices(env)


def test_example_antonio_collects_with_new_jersey_but_never_with_atlantic_city():
    cards = {0: ["Queens vice", "New Jersey", "Atlantic City"], 1: ["Bronx drugs"]}
    env = position(cards={**cards, 2: ["Bronx gambling"]})
    assert collections(env) == {"the Queens racket", "the Staten Island racket", "vice"}
    play(env, "pass")
    collect(env, "drugs")
    assert table(env)["collection"]["owed"] == [1, 0, 0]


def test_atlantic_city_counts_in_its_owners_traffic_and_in_no_racket():
    cards = {0: ["Bronx gambling", "Bronx drugs", "Atlantic City"], 1: ["Queens vice"]}
    env = position(cards=cards)
    collect(env, "gambling")
    assert bill_counts(env)[0] == 6
    collect(env, RACKET)
    assert bill_counts(env)[0] == 8


def test_a_two_colour_turf_has_a_share_in_both_rackets_and_in_no_traffic():
    env = position(cards={0: ["Bronx gambling"], 1: ["Brooklyn drugs"], 2: ["Connecticut"]})
    collect(env, "gambling")
    assert bill_counts(env) == [5, 4, 4]
    collect(env, "the Brooklyn racket")
    assert table(env)["collection"]["owed"] == [0, 0, 1]
    assert env.scores == [0, 0, 1]


@pytest.mark.parametrize(
    ("first", "left"), [(RACKET, {"gambling"}), ("gambling", {RACKET})], ids=["racket", "traffic"]
)
def test_example_one_racket_a_turn_and_each_traffic_once(first, left):
    env = position(cards={0: ["Queens gambling", "Bronx gambling"]})
    assert collections(env) == {RACKET, "the Queens racket", "gambling"}
    play(env, f"collect on {first}")
    play_first(env, "commit")
    if first == "gambling":
        play(env, "commit Queens gambling")
    assert collections(env) == left


def test_a_busy_turf_still_has_its_share_and_rivals_may_collect_on_the_same_business():
    env = position(cards={0: ["Bronx vice"], 1: ["Bronx drugs"]})
    collect(env, RACKET)
    play_first(env, "give $")
    collect(env, RACKET)
    assert table(env)["collection"]["owed"] == [1, 0, 0]


def test_the_raid_ends_the_drawing_and_forces_a_cheat_as_the_bank_cannot_pay():
    env = vice(raid_at=2)
    collect(env, "vice")
    assert table(env)["collection"]["takings"]["count"] == 1
    play_first(env, "give $")
    assert set(choices(env)) == {WITHHOLD, "give the first-player card to player_1"}
    play(env, WITHHOLD)
    assert bill_counts(env) == [4, 5, 4]
    assert vendetta_counts(env) == [0, 1, 0]


def test_the_raid_shuffles_the_discards_back_in():
    env = position(Phase.RECEPTION, VICE, banks={0: "10i " * 7}, raid_at=1)
    play_first(env, "discard")
    assert table(env)["discards"]["count"] == 1
    collect(env, RACKET)
    assert table(env)["discards"]["count"] == 0


@pytest.mark.parametrize(
    ("investigation", "stopped"),
    [("Gaming Board", "gambling"), ("Drug Squad", "drugs"), ("Vice Squad", "vice")],
)
def test_an_investigation_stops_its_traffic(investigation, stopped):
    cards = {0: ["Bronx gambling", "Bronx drugs", "Bronx vice"]}
    env = position(cards=cards, street=(investigation, *STREET[1:]))
    assert collections(env) == {RACKET, "gambling", "drugs", "vice"} - {stopped}


@pytest.mark.parametrize(
    ("wiseguy", "raid_at", "cards"), [("Gisella", 1, 1), ("Gisella", None, 0), (None, 1, 0)]
)
def test_example_gisella_draws_a_vendetta_card_if_her_collection_is_raided(wiseguy, raid_at, cards):
    env = vice("Gisella", raid_at=raid_at)
    collect(env, RACKET, wiseguy)
    assert vendetta_counts(env)[0] == cards


@pytest.mark.parametrize(
    ("wiseguy", "business", "bills"),
    [("Rocco", RACKET, 2), ("Rocco", "vice", 3), ("Tullio", RACKET, 1), ("Tullio", "vice", 4)],
)
def test_a_richer_collection_draws_one_more_bill(wiseguy, business, bills):
    env = vice(wiseguy)
    collect(env, business, wiseguy)
    assert len(events(env, "draw")) == bills


def test_nobody_gets_more_than_is_owed():
    env = vice("Tullio")
    collect(env, "vice", "Tullio")
    play_first(env, "give $")
    play_first(env, "give $")
    assert bill_counts(env) == [6, 6, 4]


def test_nives_leaves_the_turf_free():
    env = vice("Nives")
    collect(env, RACKET, "Nives")
    assert collections(env) == {"vice"}
    assert is_busy(env, "Nives")


def test_silvio_withholds_one_bill_without_a_vendetta_card():
    env = vice("Silvio")
    collect(env, "vice", "Silvio")
    play(env, WITHHOLD)
    assert vendetta_counts(env) == [0, 1, 0]


def test_the_fbi_stops_powers():
    env = vice("Rocco", luigis=["Francesca"], street=("FBI", *STREET[1:]))
    collect(env, RACKET, "Rocco")
    assert len(events(env, "draw")) == 1
    env = vice(luigis=["Francesca"], street=("FBI", *STREET[1:]))
    collect(env, "vice")
    play(env, WITHHOLD)
    assert asked(env) == (1, "collect")


@pytest.mark.parametrize(
    ("wiseguy", "bills", "vendettas"),
    [
        ("Francesca Donata", [7, 4, 4], 3),
        ("Guido Donata", [6, 5, 4], 2),
        ("Rosa Donata", [7, 5, 4], 2),
    ],
)
def test_example_a_donata_answers_a_cheat_once_and_is_then_busy(wiseguy, bills, vendettas):
    env = vice(luigis=[wiseguy])
    collect(env, "vice")
    play(env, WITHHOLD)
    assert asked(env) == (1, "answer wrong")
    play(env, f"commit {wiseguy}")
    assert (bill_counts(env), vendetta_counts(env)[1]) == (bills, vendettas)
    assert is_busy(env, wiseguy)
    assert asked(env) == (1, "collect")


def test_example_francesca_cannot_answer_once_she_has_acted():
    env = position(cards={0: ["Bronx vice", "Francesca"], 1: ["Queens vice"], 2: ["Queens drugs"]})
    collect(env, RACKET, "Francesca")
    collect(env, "vice")
    play(env, "withhold the rest from player_0")
    assert vendetta_counts(env) == [1, 0, 0]
    assert asked(env) == (2, "collect")


def test_anthony_gota_and_atlantic_city_are_laid_down_when_drawn():
    env = vice(vendetta_deck="wiseguy turf")
    collect(env, "vice")
    play(env, WITHHOLD)
    assert owner(env, "Anthony Gota") == owner(env, "Atlantic City") == 1
    assert vendetta_counts(env) == [0, 0, 0]


def test_an_empty_vendetta_deck_is_rebuilt_from_used_paybacks_or_gives_nothing():
    env = position(Phase.PAYBACKS_BEFORE_BUSINESS, VICE, hands={2: "burglary"}, vendetta_deck="")
    play(env, "play Burglary on player_0")
    collect(env, "vice")
    play(env, WITHHOLD)
    assert table(env, 1)["seats"][1]["vendettas"] == {"count": 1, "known": ["Burglary"]}
    finish_phase(env)
    assert asked(env) == (1, "payback")
