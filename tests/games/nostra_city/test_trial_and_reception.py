"""The deal, bribes, and the turn of the month."""

import pytest

import mobzoo
from mobzoo.games.nostra_city.state import Phase
from tests.games.nostra_city.table import (
    STREET,
    asked,
    bank,
    bid,
    bill,
    bill_counts,
    bribe,
    choices,
    commit,
    events,
    finish_phase,
    is_busy,
    play,
    position,
    street,
    table,
)

INVESTIGATIONS = ("IRS", "FBI", "Drug Squad", "Vice Squad")


def trial(*wiseguys, bills="5 10i 20i 50g", **options):
    return position(Phase.TRIAL, {0: wiseguys}, banks={0: bills}, **options)


def next_month(env):
    month = table(env)["month"]
    while table(env)["month"] == month:
        play(env, "pass")
    return table(env)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_the_deal(players):
    env = mobzoo.env("nostra_city-v0", players)
    for seed in range(20):
        env.reset(seed=seed)
        seen = table(env)
        for seat, player in enumerate(seen["seats"]):
            assert (len(player["wiseguys"]), len(player["turfs"])) == (3, 1)
            assert player["respect"] == player["turfs"][0]["respect"]
            assert bank(env, seat) == "5 5 10i 10g"
        assert not any("ends for" in card["text"] for card in seen["street"])
        assert seen["street_deck"] == 46 - 4 * players - 4
        assert seen["verdict"] == env.setup.components.verdict_start[players - 3]


def test_a_bribe_is_one_wiseguy_and_one_bill():
    env = trial()
    for short in ("5", "10i", "20i"):
        bribe(env, 0, short)
    assert asked(env) == (1, "corrupt")
    assert (table(env)["pile"]["count"], table(env)["verdict"]) == (3, 16)


@pytest.mark.parametrize(
    ("month", "bribers", "scores"),
    [(3, [0], [0, 0, 0]), (4, [1, 1], [0, 1, 0]), (5, [0, 2], [0, 0, 0]), (4, [], [0, 0, 0])],
)
def test_from_april_a_sole_briber_is_a_zealous_corruptor_even_with_5k(month, bribers, scores):
    env = trial(month=month)
    for seat in bribers:
        bribe(env, seat, "5")
    finish_phase(env)
    assert env.scores == scores


def test_dario_may_place_two_bills():
    env = trial("Dario")
    bribe(env, 0, "10i", "Dario")
    assert "pass" in choices(env)
    play(env, f"bribe with {bill('20i')}")
    assert (asked(env), bank(env, 0)) == ((0, "corrupt"), "5 50g")


@pytest.mark.parametrize(("raid_at", "bills"), [(None, 4), (1, 3)])
def test_marta_then_draws_a_bill_unless_it_is_the_raid(raid_at, bills):
    env = trial("Marta", raid_at=raid_at)
    bribe(env, 0, "10i", "Marta")
    assert bill_counts(env)[0] == bills


def test_aldo_moves_the_verdict_toward_innocent():
    env = trial("Aldo")
    bribe(env, 0, "50g", "Aldo")
    assert table(env)["verdict"] == 15


@pytest.mark.parametrize(("short", "verdict"), [("20i", 13), ("50g", 20), ("5", 16)])
def test_biancas_open_bribe_counts_one_more(short, verdict):
    env = trial("Bianca", month=3)
    commit(env, "Bianca")
    assert f"bribe with {bill(short)}" in choices(env)
    play(env, f"bribe with {bill(short)}, face up")
    assert table(env, 1)["pile"]["face_up"] == [bill(short)]
    assert next_month(env)["verdict"] == verdict


def test_nando_first_discards_a_bill_of_the_pile_that_nobody_sees():
    env = trial("Nando", month=3, pile="50g")
    bribe(env, 0, "10i", "Nando")
    assert table(env, 0)["discards"] == {"count": 1, "known": []}
    assert next_month(env)["verdict"] == 15


def test_the_reception_frees_wiseguys_and_turfs():
    env = position(cards={0: ["Bronx gambling", "Rocco"]})
    play(env, "collect on gambling", "commit Rocco Agnello")
    assert is_busy(env, "Rocco")
    next_month(env)
    assert not is_busy(env, "Rocco")
    assert not is_busy(env, "Bronx gambling")


def test_a_bank_is_cut_to_six_bills_of_its_owners_choice():
    env = position(Phase.RECEPTION, banks={1: "5 5 10i 10i 10g 20i 20g 50g"})
    play(env, f"discard {bill('50g')}", f"discard {bill('5')}")
    assert bank(env, 1) == "5 10i 10i 10g 20i 20g"
    assert table(env)["month"] == 2


def test_example_the_irs_empties_the_banks_from_the_reception_after_it_comes():
    env = position(Phase.RECEPTION, street=(None, *STREET[1:]), street_deck=["IRS"])
    assert (street(env)[0], bill_counts(env), table(env)["verdict"]) == ("IRS", [4, 4, 4], 16)
    assert next_month(env)["verdict"] == 17
    assert bill_counts(env) == [0, 0, 0]


@pytest.mark.parametrize(("before", "after"), [(12, 14), (19, 20)])
def test_each_investigation_pushes_the_verdict_up_to_the_tracks_end(before, after):
    env = position(Phase.RECEPTION, street=("FBI", "Drug Squad", None, None), verdict=before)
    assert table(env)["verdict"] == after


def test_spaces_stay_empty_once_the_street_deck_is():
    env = position(Phase.RECEPTION, street=(None, "Yacht", None, None), street_deck=["Mansion"])
    assert street(env) == ["Mansion", "Yacht", None, None]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("Yacht", None, "FBI", None), ["Yacht", "Underboss", "FBI", "Racehorse"]),
        (("FBI", "Yacht", "IRS", "Mansion"), ["FBI", "Underboss", "IRS", "Mansion"]),
    ],
    ids=["free space", "full street"],
)
def test_the_underboss_comes_at_the_end_of_february(before, after):
    env = position(Phase.RECEPTION, month=2, street=before, street_deck=["Racehorse"])
    assert street(env) == after


def test_the_underboss_waits_behind_four_investigations_and_stays_if_unsold():
    spaces = ("Gaming Board", *INVESTIGATIONS[1:])
    env = position(Phase.RECEPTION, month=2, street=spaces, banks={0: "20i 5"})
    assert "Underboss" not in street(env)
    bid(env, 0, 3, "20i")
    next_month(env)
    assert street(env)[2] == "Underboss"
    next_month(env)
    assert street(env).count("Underboss") == 1


def test_the_first_verdict_counts_the_pile_after_march_and_reshuffles_the_bills():
    assert table(position(Phase.RECEPTION, month=2, pile="50i"))["verdict"] == 16
    seen = table(position(Phase.RECEPTION, month=3, pile="50i 20i 10g 5"))
    assert (seen["verdict"], seen["pile"]["count"], seen["discards"]["count"]) == (12, 0, 0)
    assert seen["bill_deck"] == 40


def test_the_pile_is_counted_in_shuffled_order_and_the_marker_stops_at_the_end():
    outcomes = set()
    for seed in range(12):
        env = position(Phase.TRIAL, month=3, pile="50i 50g", verdict=20)
        env._state.seed = seed
        verdict = next_month(env)["verdict"]
        outcomes.add((events(env, "count")[0].values["push"], verdict))
    assert outcomes == {(3, 17), (-3, 20)}
