"""Sealed bids, investigations and titles."""

import pytest

from mobzoo.games.nostra_city.state import Phase
from tests.games.nostra_city.table import (
    STREET,
    asked,
    bank,
    bid,
    bill,
    choices,
    commit,
    events,
    finish_phase,
    is_busy,
    owner,
    play,
    position,
    street,
    table,
    vendetta_counts,
)

BANKS = {0: "5 10i 20i 50i", 1: "5 10g 20g 50g", 2: "5 10i 20i 20g"}


def meeting(cards=None, first="Mansion", banks=BANKS, **options):
    options.setdefault("street", (first, *STREET[1:]))
    return position(Phase.MEETING, cards, banks=banks, **options)


def contest(env, *bids, wiseguy=None):
    """Seats bid in turn on space 1, the first with `wiseguy`."""
    for seat, bills in enumerate(bids):
        bid(env, seat, 1, bills, wiseguy if seat == 0 else None)
    finish_phase(env)
    return env


def test_example_marco_bids_in_secret_on_space_2_and_only_the_count_shows():
    env = meeting(street=("Mansion", "Rocco", "Yacht", None))
    bid(env, 0, 2, "5 20i")
    seen = table(env, 1)["seats"][0]["bids"][0]
    assert (seen["space"], seen["count"], seen["known"]) == (None, 2, [])
    assert is_busy(env, seen["wiseguy"])
    assert set(choices(env)) == {"pass", "bid on space 1", "bid on space 3"}
    finish_phase(env)
    play(env, f"take back {bill('20i')}")
    assert owner(env, "Rocco") == 0
    assert not is_busy(env, "Rocco")


def test_a_bid_needs_a_bill():
    env = meeting(banks={0: "", 1: "5 10i"})
    assert asked(env) == (1, "bid")
    play(env, "bid on space 1")
    commit(env)
    assert "seal the bid" not in choices(env)


def test_a_sole_bidder_wins_takes_one_bill_back_and_shows_nothing():
    env = contest(meeting(), "5 10i 50i")
    assert set(choices(env)) == {f"take back {bill(short)}" for short in ("5", "10i", "50i")}
    play(env, f"take back {bill('50i')}")
    assert (bank(env, 0), env.scores[0], street(env)[0]) == ("20i 50i", 3, None)
    assert table(env, 1)["discards"] == {"count": 2, "known": []}


def test_the_highest_bid_wins_all_are_shown_and_discarded_and_the_loser_is_cheated():
    env = contest(meeting(), "5 10i", "20g")
    assert owner(env, "Mansion") == 1
    assert (bank(env, 0), bank(env, 1)) == ("20i 50i", "5 10g 50g")
    assert table(env, 2)["discards"]["known"] == [bill("5"), bill("10i"), bill("20g")]
    assert vendetta_counts(env) == [1, 0, 0]


def test_a_tie_leaves_the_card_on_the_street():
    env = contest(meeting(), "20i", "20g", "10i")
    assert street(env)[0] == "Mansion"
    assert vendetta_counts(env) == [1, 1, 1]


def test_a_loser_who_wins_another_card_is_not_cheated():
    env = meeting()
    bid(env, 0, 2, "5")
    contest(env, "10i", "20g")
    assert vendetta_counts(env) == [0, 0, 0]


@pytest.mark.parametrize(
    ("bids", "taker", "stays"),
    [
        (("20i", "10g"), 0, False),
        (("20i", "5"), None, True),
        (("20i", "20g"), None, False),
        (("50i",), 0, False),
    ],
    ids=["pooled", "short", "tied", "alone"],
)
def test_bids_on_an_investigation_are_pooled_and_all_spent(bids, taker, stays):
    env = contest(meeting(first="IRS"), *bids)
    assert owner(env, "IRS") == taker
    assert (street(env)[0] == "IRS") == stays
    assert env.scores[0] == (taker == 0)
    assert bids[0] not in bank(env, 0)


@pytest.mark.parametrize(("fbi_space", "winner"), [(1, 0), (3, None)])
def test_example_powers_return_for_the_auctions_after_the_fbi_leaves(fbi_space, winner):
    spaces = ["Yacht", "Mansion", "Limousine", "Silk suit"]
    spaces[fbi_space - 1] = "FBI"
    env = meeting({0: ["Carla"]}, street=spaces)
    bid(env, 0, 2, "20i", "Carla")
    bid(env, 1, 2, "20g")
    bid(env, 1, fbi_space, "50g")
    finish_phase(env)
    assert owner(env, "FBI") == 1
    assert owner(env, "Mansion") == winner


def test_the_fbi_stops_the_powers_of_bids_on_itself():
    env = contest(meeting({0: ["Ugo"]}, "FBI"), "10i 20i", wiseguy="Ugo")
    assert street(env)[0] == "FBI"


@pytest.mark.parametrize(
    ("wiseguy", "card", "ours", "theirs", "winner"),
    [
        ("Ettore", "Mansion", "20i", "20g", 0),
        ("Ettore", "Mansion", "20i", "5 20g", 1),
        ("Carla", "Mansion", "20i", "5 20g", None),
        ("Anthony", "Mansion", "20i", "10g 20g", None),
        ("Ugo", "Mansion", "10i", "10g", None),
        ("Ugo", "IRS", "10i", "10g", 0),
        ("Gisella", "Mansion", "20i", "20g", None),
    ],
)
def test_powers_that_strengthen_a_bid(wiseguy, card, ours, theirs, winner):
    env = contest(meeting({0: [wiseguy]}, card), ours, theirs, wiseguy=wiseguy)
    assert owner(env, card) == winner


def test_pino_takes_a_bill_back_on_losing_in_sight_of_all():
    env = contest(meeting({0: ["Pino"]}), "5 20i", "50g", wiseguy="Pino")
    play(env, f"take back {bill('20i')}")
    assert bank(env, 0) == "10i 20i 50i"
    assert table(env, 2)["seats"][0]["bank"]["known"] == [bill("20i")]


def test_pino_takes_nothing_back_on_winning():
    env = contest(meeting({0: ["Pino"]}), "50i", "5", wiseguy="Pino")
    assert bank(env, 0) == "5 10i 20i"


def test_lidia_takes_the_decks_first_card_that_is_no_investigation_and_is_not_cheated():
    env = meeting({0: ["Lidia"]}, street_deck=["IRS", "Racehorse", "Gold watch"])
    contest(env, "5", "50g", wiseguy="Lidia")
    assert owner(env, "Racehorse") == 0
    assert vendetta_counts(env) == [0, 0, 0]
    while table(env)["month"] == 1:
        play(env, "pass")
    assert street(env)[0] == "IRS"


def test_guido_has_nobody_to_rob_at_the_meeting_but_rosa_draws():
    env = contest(meeting({0: ["Guido", "Rosa"]}), "5", "50g")
    assert set(choices(env)) == {"pass", "commit Rosa Donata"}


def test_the_titles_go_down_the_line_at_once_and_the_untitled_are_cheated():
    env = meeting(first="Underboss", players=5, banks={})
    bid(env, 0, 1, "5")
    bid(env, 1, 2, "5")
    finish_phase(env)
    assert set(choices(env)) == {f"make player_{seat} Consigliere" for seat in (1, 2, 3, 4)}
    play(env, "make player_2 Consigliere")
    assert asked(env) == (2, "title")
    assert set(choices(env)) == {f"make player_{seat} First Capo" for seat in (1, 3, 4)}
    assert owner(env, "Yacht") is None
    play(env, "make player_4 First Capo")
    assert env.scores == [3, 2, 2, 0, 1]
    assert vendetta_counts(env) == [0, 1, 0, 1, 0]


def test_a_title_is_a_card_from_the_meeting():
    env = contest(meeting(first="Underboss"), "50i", "5", "5")
    play(env, "make player_2 Consigliere")
    assert env.scores == [3, 1, 2]
    assert not events(env, "cheated")


def test_atlantic_city_drawn_for_a_missed_title_is_a_card_from_the_meeting():
    env = meeting(first="Underboss", players=4, banks={}, vendetta_deck="turf")
    contest(env, "10i", "5")
    play(env, "make player_2 Consigliere", "make player_3 First Capo")
    assert owner(env, "Atlantic City") == 1
    assert [event.values["of"] for event in events(env, "cheated")] == ["a title"]


@pytest.mark.parametrize("wiseguy", ["Pino", "Lidia"])
def test_a_lone_bid_that_falls_short_of_an_investigation_has_not_lost_to_anybody(wiseguy):
    env = meeting({0: [wiseguy]}, "IRS", street_deck=["Racehorse"])
    bid(env, 0, 1, "5", wiseguy)
    finish_phase(env)
    assert (bank(env, 0), owner(env, "Racehorse")) == ("10i 20i 50i", None)


@pytest.mark.parametrize(("ours", "uses"), [("20i", 1), ("50i", 0), ("5", 0)])
def test_ettores_power_is_announced_only_when_it_breaks_a_tie(ours, uses):
    env = contest(meeting({0: ["Ettore"]}), ours, "20g", wiseguy="Ettore")
    assert len(events(env, "power")) == uses
