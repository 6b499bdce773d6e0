"""What a seat may know, and what `sample` keeps of it."""

from itertools import islice, pairwise

import numpy as np
import pytest

import mobzoo
from mobzoo.core.compiler import kernel
from mobzoo.core.events import EVERYBODY, decode
from mobzoo.core.memory import record_at
from mobzoo.games.nostra_city.cards import Vendetta
from mobzoo.games.nostra_city.packs import fits
from mobzoo.games.nostra_city.state import DECK, DISCARDS, PILE, Phase, StateV0
from mobzoo.games.nostra_city.table import reshuffle_bills
from mobzoo.testing.positions import resampled
from tests.games.nostra_city.table import (
    BILLS,
    asked,
    bank,
    bid,
    bill,
    bribe,
    collect,
    commit,
    finish_game,
    finish_phase,
    observed,
    pass_until,
    play,
    play_first,
    position,
    random_moves,
    table,
)

PARTNERS = {0: ["Bronx vice"], 1: ["Queens vice"], 2: ["Queens drugs"]}


def worlds(env, seat=0, count=40):
    view = env.view(f"player_{seat}")
    return [view.sample(seed) for seed in range(count)]


def require_same_view(one, other, seat, thoroughly):
    agent = f"player_{seat}"
    assert one.agent_selection == other.agent_selection
    assert one.scores == other.scores
    assert one.rewards == other.rewards
    for part in ("observation", "action_mask"):
        assert np.array_equal(one.observe(agent)[part], other.observe(agent)[part])
    assert np.array_equal(one._log.seen_by(seat), other._log.seen_by(seat))
    views = one.view(agent), other.view(agent)
    assert np.array_equal(*(view.as_views.records for view in views))
    if thoroughly:
        assert views[0].text() == views[1].text()
        assert views[0].to_dict() == views[1].to_dict()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "swapped", [{1: "anger hit", 2: "anger"}, {1: "anger hit", 2: "snitch"}], ids=["deck", "rival"]
)
def test_swapping_a_snitch_card_for_anger_changes_nothing_that_others_see(
    seed, swapped, each_version
):
    one, other = (
        position(
            Phase.TALK_BEFORE_BUSINESS,
            players=4,
            hands=hands,
            vendetta_deck=None,
            negotiation="full",
            reward="score",
        )
        for hands in ({1: "snitch hit", 2: "anger"}, swapped)
    )
    one._state.seed = other._state.seed = seed
    watching, compared = {0, 3}, 0
    for turn, action in enumerate(random_moves(one, seed)):
        # Whoever draws the swapped card from the deck may of course tell the difference.
        hands = one._state.vendettas.count, other._state.vendettas.count
        watching -= {seat for seat in watching if list(hands[0][seat]) != list(hands[1][seat])}
        for seat in watching:
            require_same_view(one, other, seat, thoroughly=turn % 50 == 0)
            compared += 1
        other.step(action)
    assert compared > 500
    assert any(standing["by_kind"] for standing in table(one)["talk"]["ledger"])
    assert table(one, 0)["seats"][1]["snitch"]


def test_a_guilty_bribe_under_oath_looks_like_an_innocent_one_until_the_count(each_version):
    envs = []
    for short in ("10i", "10g"):
        env = position(Phase.TALK_BEFORE_MEETING, month=4, negotiation="meeting")
        play(env, "make an offer to player_1", "give a promise to bribe for acquittal only")
        play(env, "send the offer", "accept")
        bribe(env, 0, short)
        envs.append(env)
    while not envs[0]._state.over:
        require_same_view(*envs, seat=1, thoroughly=True)
        for env in envs:
            play(env, "pass")
    assert [table(env)["talk"]["ledger"][0]["broken"] for env in envs] == [[0, 0, 0], [0, 1, 0]]


def audience(event):
    """Who may see the face of the card that a public event moves."""
    others = [event.values.get(role) for role in ("to", "victim")]
    return sum(1 << seat for seat in {event.seat, *(int(name[-1]) for name in others if name)})


@pytest.mark.parametrize("players", [3, 4, 5])
def test_no_event_tells_a_seat_more_than_it_may_know(players):
    whispered_after = {
        "see bill": {"draw", "give", "stake", "take back", "discard", "bribe", "steal"},
        "see vendetta": {"vendetta"},
        "see space": {"bid"},
    }
    may_name_a_bill = {"show", "take back shown", "open bribe", "count"}
    env, heard = mobzoo.env("nostra_city-v0", players, negotiation="off"), set()
    for seed in range(12):
        env.reset(seed=seed)
        for _ in random_moves(env, seed):
            pass
        rows = env._log.rows()
        events = decode(rows, env.setup.game.events, env.setup.components)
        for (before, event), seen_by in zip(pairwise(events), rows[1:, 1], strict=True):
            if event.kind in whispered_after:
                assert before.kind in whispered_after[event.kind]
                assert seen_by == audience(before)
                heard.add(before.kind)
            else:
                assert seen_by == EVERYBODY
                assert "bill" not in event.values or event.kind in may_name_a_bill
        require_only_contested_bids_shown(events, env.setup.components)
    assert heard == set().union(*whispered_after.values())


def require_only_contested_bids_shown(events, components):
    investigations = {card.name for card in components.investigations}
    street, bidders = {}, []
    for event in events:
        if event.kind == "street":
            street[event.values["space"]] = event.values["card"]
        elif event.kind == "month":
            bidders = []
        elif event.kind == "bid place":
            bidders.append(event.values["space"])
        elif event.kind == "bid total":
            space = event.values["space"]
            assert bidders.count(space) > 1 or street[space] in investigations


def test_sample_keeps_ones_own_hand_and_moves_the_snitch_around():
    env = position(hands={0: "hit", 1: "snitch anger", 2: "anger shame"}, vendetta_deck=None)
    snitches = set()
    for world in worlds(env, count=120):
        hands = world._state.vendettas.count
        assert table(world, 0)["seats"][0]["vendettas"]["known"] == ["Hit"]
        assert hands[DECK, Vendetta.WISEGUY] == hands[DECK, Vendetta.TURF] == 1
        snitches.add(tuple(seat for seat in range(3) if hands[seat, Vendetta.SNITCH]))
    assert snitches >= {(), (1,), (2,)}


def test_sample_knows_that_a_card_from_the_rebuilt_deck_is_a_used_payback():
    hands = {0: "burglary", 2: "snitch"}
    env = position(Phase.PAYBACKS_BEFORE_BUSINESS, PARTNERS, hands=hands, vendetta_deck="")
    play(env, "play Burglary on player_1", "pass")
    collect(env, "vice")
    play_first(env, "withhold")
    assert all(world._state.vendettas.count[1, Vendetta.BURGLARY] for world in worlds(env))


def test_sample_keeps_the_unmasked_snitches():
    env = position(Phase.LAST_PAYBACKS, hands={1: "snitch", 2: "anger"}, vendetta_deck=None)
    finish_game(env)
    for world in worlds(env):
        assert table(world, 0) == table(env, 0)
        assert not world._state.vendettas.count[2, Vendetta.SNITCH]


def given_a_bill():
    env = position(cards=PARTNERS, banks={1: "5 5"})
    collect(env, "vice")
    name = play_first(env, "give $")
    return env, next(short for short in BILLS if name == f"give {bill(short)} to player_1")


def test_only_the_giver_and_the_receiver_know_a_share():
    env, gift = given_a_bill()
    assert gift != "5"
    assert all(gift in bank(world, 1) for world in worlds(env, 0))
    assert not all(gift in bank(world, 1) for world in worlds(env, 2))


def test_a_known_bill_may_have_gone_wherever_its_holder_put_a_bill():
    env, gift = given_a_bill()
    bribe(env, 1, "5")
    kind = BILLS.index(gift)
    counts = [world._state.bills.count for world in worlds(env, 0)]
    assert all(count[1, kind] or count[PILE, kind] for count in counts)
    assert {bool(count[PILE, kind]) for count in counts} == {True, False}


def test_sample_keeps_ones_own_bribes_and_the_bills_that_were_shown():
    env = position(Phase.MEETING, banks={0: "50i 5", 1: "50g 5", 2: "20g 5"})
    bid(env, 1, 1, "50g")
    bid(env, 2, 1, "20g")
    bribe(env, 0, "50i")
    for world in worlds(env):
        count = world._state.bills.count
        assert count[PILE, BILLS.index("50i")] == 1
        assert count[DISCARDS, BILLS.index("50g")] == count[DISCARDS, BILLS.index("20g")] == 1


def test_sample_moves_a_sealed_bid_until_the_locations_are_turned_over():
    env = position(Phase.MEETING)
    bid(env, 0, 2, "5 10i")
    bid(env, 1, 3, "5 10g")
    sealed = [table(world, 0)["seats"][0]["bids"][0] for world in worlds(env, 1)]
    assert {seen["space"] for seen in sealed} == {1, 2, 3, 4}
    assert len({tuple(seen["known"]) for seen in sealed}) > 1
    finish_phase(env)
    assert asked(env) == (0, "take back")
    assert {table(world, 1)["seats"][1]["bids"][0]["space"] for world in worlds(env, 0)} == {3}


def test_in_a_sample_whoever_put_a_guilty_bill_on_the_pile_is_the_one_who_betrayed():
    env = position(Phase.TRIAL)
    bribe(env, 1, "10i")
    pass_until(env, (2, "corrupt"))
    betrayals = set()
    for world in worlds(env):
        state = world._state
        assert state.seats[1].treachery[0] == state.bills.count[PILE, BILLS.index("10g")]
        betrayals.add(state.seats[1].treachery[0])
    assert betrayals == {0, 1}


@kernel
def misled_witnesses(records):
    misled = 0
    for row in range(len(records)):
        state = record_at(StateV0, records, row)
        for witness in range(state.players + 1):
            misled += not (fits(state.bills, witness) and fits(state.vendettas, witness))
    return misled


@pytest.mark.parametrize("players", [3, 5])
def test_what_each_seat_remembers_fits_the_cards_in_true_and_sampled_worlds(players):
    batch = mobzoo.batch("nostra_city-v0", 128, players, seed=0, negotiation="off")
    batch.reset()
    for turn in range(150):
        for _ in range(2):
            batch.step(batch.random_actions())
        sampled = resampled(batch.setup, batch._records, turn % players)
        assert misled_witnesses(batch._records) == misled_witnesses(sampled) == 0
        for row in range(0, 128, 4):
            truth, world = StateV0(batch._records[row]), StateV0(sampled[row])
            assert np.array_equal(truth.bills.maybe[players], world.bills.maybe[players])


def test_swapping_a_known_bill_misleads_those_who_knew_it():
    env = position(banks={0: "50i"})
    count = env._state.bills.count
    for place, change in ((0, 1), (DECK, -1)):
        count[place, BILLS.index("50g")] += change
        count[place, BILLS.index("50i")] -= change
    assert misled_witnesses(env._batch._records) == 1


def test_a_bill_that_a_rival_either_bribed_with_or_lost_to_the_irs_is_no_seen_bribe():
    env = position(Phase.TRIAL, street=("IRS", "Yacht", "Limousine", "Silk suit"))
    bribe(env, 0, "10i")
    bribe(env, 1, "10g")
    finish_phase(env)
    assert table(env, 0)["pile"]["known"] == [bill("10i")]
    assert table(env, 2)["pile"]["known"] == []
    assert [observed(env, seat).table.known_push for seat in range(3)] == [-1, 1, 0]


@pytest.mark.parametrize("reshuffled", [False, True])
def test_one_purge_takes_at_most_one_of_ones_own_bribes(reshuffled):
    banks = {0: "50i 50i 20i", 1: "5 5 10g", 2: "5 5"}
    env = position(Phase.TRIAL, {2: ["Nando"]}, banks=banks)
    for seat in (0, 1):
        for short in banks[seat].split():
            bribe(env, seat, short)
    bribe(env, 2, "5", "Nando")
    finish_phase(env)
    if reshuffled:
        reshuffle_bills(env._state)
        env._refresh()
    assert (observed(env, 0).table.known_push, observed(env, 0).table.purged) == (-8, 1)
    piles = [world._state.bills.count[PILE] for world in worlds(env, count=100)]
    fifty, twenty = BILLS.index("50i"), BILLS.index("20i")
    assert {min(pile[fifty], 2) + min(pile[twenty], 1) for pile in piles} == {2, 3}


def test_a_bribe_is_forgotten_when_a_purge_empties_the_pile():
    env = position(Phase.TRIAL, {1: ["Nando"]})
    bribe(env, 0, "10i")
    bribe(env, 1, "5", "Nando")
    assert table(env, 0)["pile"] == {"count": 1, "known": [], "purged": 0, "face_up": []}


def test_in_a_sample_a_rival_knows_the_bribe_that_it_is_given():
    env = position(Phase.TRIAL)
    bribe(env, 1, "10i")
    for world in worlds(env):
        (kind,) = np.flatnonzero(world._state.bills.count[PILE])
        assert table(world, 1)["pile"]["known"] == [bill(BILLS[kind])]


@pytest.mark.parametrize(("short", "guilty"), [("10i", False), ("10g", True)])
def test_all_see_who_bribed_face_up(short, guilty):
    env = position(Phase.TRIAL, {1: ["Bianca"]}, month=4)
    pass_until(env, (1, "corrupt"))
    commit(env, "Bianca")
    play(env, f"bribe with {bill(short)}, face up")
    bribes = [player["open_bribes"] for player in table(env, 0)["seats"]]
    assert bribes == [[], [{"month": 4, "guilty": guilty}], []]
    sight = observed(env, 0).seats[1]
    assert (sight.open_now, sight.open_bribes, sight.open_treachery) == (1, 1, guilty)
    assert "bribed face up in April" in env.view("player_0").text()


def test_a_sample_of_a_sample_keeps_bribes_that_were_known_only_to_be_spent():
    env = mobzoo.env("nostra_city-v0", 3, negotiation="off")
    env.reset(seed=18)
    for _ in islice(random_moves(env, 18), 73):
        pass
    world = env.view("player_0").sample(seed=72)
    bribed = world._state.seats[1].bribed
    assert bribed.sum() == 3
    assert all(list(again._state.bills.count[PILE]) == list(bribed) for again in worlds(world, 1))
