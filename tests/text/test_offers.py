import json
import random

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from tests.text.tables import at_a_sit_down, rival, send

TALKING = ["bootleggers", "bootleggers-v1", "nostra_city"]


def turns_with_offers(game, players, seed):
    """Views at the floor, answering or in mid-draft, from random play."""
    batch = mobzoo.batch(game, 1, players=players, seed=seed, auto_reset=False)
    step = batch.reset()
    terms = batch.setup.game.terms
    while not step.done[0]:
        mask = step.action_mask[0]
        if mask[terms.open : terms.shortcut].any() or mask[terms.send] or mask[terms.counter]:
            yield batch.view(0)
        step = batch.step(batch.random_actions())


def trip(view, offer):
    """The offer as text, played, and read back from the table as its author sees it."""
    world = view.sample(seed=0)
    text.play(world, json.dumps({"offer": offer}))
    assert world.agent_selection == offer["to"]
    assert world.view().action_mask[view.setup.game.terms.accept]
    return world, offers.on_table(world.view(f"player_{view.seat}"))


@pytest.mark.parametrize("game", TALKING)
def test_every_kind_of_term_survives_the_trip_to_text_and_back(game):
    seen = set()
    for view in list(turns_with_offers(game, mobzoo.get_game(game).players[-1], seed=2))[::9]:
        if offers.on_table(view):
            continue
        for entry in offers.menu(view):
            for side in ("give", "ask"):
                for term in entry[side]:
                    for detail in term["details"]:
                        if (case := (side, term["kind"], detail["value"])) in seen:
                            continue
                        seen.add(case)
                        offer = {"from": f"player_{view.seat}", "to": entry["to"], "give": {}}
                        offer |= {"ask": {}, side: {term["kind"]: detail["value"]}}
                        world, back = trip(view, offer)
                        assert back == offer
                        assert world.view().events[-1].values["term"] == detail["text"]
    kinds = [kind.label for kind in view.setup.game.terms.kinds]
    assert {case[:2] for case in seen} == {(side, k) for side in ("give", "ask") for k in kinds}


@pytest.mark.parametrize("game", TALKING)
def test_what_single_actions_can_send_can_be_sent_whole(game):
    """Common deals, haggling, counter-offers and long offers, as random play spells them."""
    env, dice = mobzoo.env(game, players=4), random.Random(0)
    env.reset(seed=3)
    terms, begun, kinds = env.setup.game.terms, None, []
    while len(kinds) < 80 and not env.terminations[env.agent_selection]:
        view = env.view()
        begun = begun if offers.is_drafting(view) else view
        action = dice.choice(view.legal_actions)
        env.step(action)
        if env.observe(env.agent_selection)["action_mask"][terms.accept]:
            sent = offers.on_table(env.view(f"player_{begun.seat}"))
            assert trip(begun, sent)[1] == sent
            kinds.append((offers.on_table(begun) is None, len(sent["give"]) + len(sent["ask"])))
    assert {first for first, _ in kinds} == {True, False}
    assert max(size for _, size in kinds) == 6


def test_the_partner_sees_the_offer_from_its_own_side_and_counters_it():
    env = at_a_sit_down()
    author, partner = env.agent_selection, rival(env)
    send(env, {"to": partner, "give": {"peace": True}, "ask": {"money": 3, "ship": "Mother's"}})
    offer = offers.on_table(env.view())
    given = {"ship": "Mother's", "money": 3}
    assert offer == {"from": partner, "to": author, "give": given, "ask": {"peace": True}}
    with pytest.raises(MobZooError, match="must differ"):
        offers.spell(env.view(), offer)
    send(env, {"give": {"money": 1}, "ask": {"peace": True}})
    with pytest.raises(MobZooError, match="no counter-offer is left"):
        offers.spell(env.view(), {"ask": {"money": 2}})
    assert offers.menu(env.view()) == []
    before = env.scores
    text.play(env, "accept")
    change = dict(
        zip(env.agents, (a - b for a, b in zip(env.scores, before, strict=True)), strict=True)
    )
    assert (change[author], change[partner]) == (1, -1)


def test_a_draft_begun_by_single_actions_can_be_finished_whole():
    env = at_a_sit_down()
    for action in offers.spell(env.view(), {"to": rival(env), "give": {"money": 2}})[:-1]:
        env.step(action)
    with pytest.raises(MobZooError, match=r"\$2G has been named in this draft"):
        offers.spell(env.view(), {"give": {"money": 1}})
    send(env, {"give": {"money": 2}, "ask": {"peace": True}})
    assert offers.on_table(env.view())["give"] == {"peace": True}


def test_an_offer_can_hold_numpy_values():
    env = at_a_sit_down()
    offer = {"to": rival(env), "give": {"money": 2}, "ask": {"peace": True}}
    given = {"to": np.int64(rival(env)[-1]), "give": {"money": np.int8(2), "crates": np.False_}}
    given["ask"] = {np.str_("peace"): np.True_}
    assert offers.spell(env.view(), given) == offers.spell(env.view(), offer)


def test_names_may_be_typed_loosely():
    env = at_a_sit_down()
    seat = (env.view().seat + 1) % 4
    exact = {"to": f"player_{seat}", "give": {"no shipping": "Mother's", "money": 2}}
    for to, money in ((seat, "2"), (f"P{seat}", "$2G"), (f"Player {seat}", 2.0)):
        side = {"Money": money, "no_shipping": " mother\u2019s", "peace": False}
        loose = {"to": to, "give": side, "ask": None}
        assert offers.spell(env.view(), loose) == offers.spell(env.view(), exact)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"to": "player_9"}, r'"to" must be "player_\d", "player_\d" or "player_\d", not'),
        ({"to": None}, '"to" must be'),
        ({"to": True}, '"to" must be'),
        ({"from": "nobody"}, '"from" must be player_'),
        ({"gives": {}}, "no key 'gives'"),
        ({"give": {}}, "at least one term"),
        ({"give": ["money"]}, '"give" is an object'),
        ({"give": {"gold": 1}}, "unknown term 'gold'"),
        ({"give": {"money": 20}}, r"can't give \$20G: \"money\" can be 1 to \d+ now"),
        ({"give": {"money": 0}}, '"money" takes 1 to 20, not 0'),
        ({"give": {"money": True}}, "takes 1 to 20"),
        ({"give": {"money": 1.5}}, "takes 1 to 20"),
        ({"give": {"money": 10**5000}}, "not a huge number"),
        ({"give": {"money": 1, "MONEY": 2}}, "only one term of a kind"),
        ({"give": {"peace": 1}}, '"peace" takes true'),
        ({"ask": {"crates": 2}}, 'can\'t ask for 2 crates: "crates" is not possible now'),
        ({"ask": {"public dock": "O'Malley's"}}, 'can be "Texas Lil\'s"'),
        ({"give": {"truck": "small", "rental": "small"}}, "can't give a small truck for the round"),
        ({"give": {"money": 1, "payment": 1, "peace": True, "ship": "Mother's"}}, "at most 3"),
    ],
)
def test_an_impossible_offer_gets_its_reason(change, fault):
    env = at_a_sit_down()
    with pytest.raises(MobZooError, match=fault):
        offers.spell(env.view(), {"to": rival(env), "give": {"money": 1}} | change)


def test_no_offer_is_possible_out_of_turn_or_without_a_sit_down():
    env = at_a_sit_down()
    fresh = [mobzoo.env(game) for game in ("bootleggers", "explosiv")]
    for each in fresh:
        each.reset(seed=0)
    views = env.view(rival(env)), fresh[0].view(), fresh[1].view()
    for view, fault in zip(views, ("not the turn", "no sit-down", "has no offers"), strict=True):
        assert offers.menu(view) == []
        assert offers.on_table(view) is None
        with pytest.raises(MobZooError, match=fault):
            offers.spell(view, {"to": 0, "give": {"money": 1}})


def test_a_muted_seat_is_no_partner():
    env = at_a_sit_down(muted=[2])
    assert "player_2" not in [entry["to"] for entry in offers.menu(env.view())]
    with pytest.raises(MobZooError, match="not 'player_2'"):
        offers.spell(env.view(), {"to": "player_2", "give": {"money": 1}})


def test_a_term_with_two_details_is_one_string_and_ship_alone_means_four_crates():
    env = at_a_sit_down("bootleggers-v1")
    third = f"player_{(env.view().seat + 2) % 4}"
    assert '"repayment": "1 in round 2" or "20 in round 12" (or with' in text.prompt(env.view())
    with pytest.raises(MobZooError, match=r'"repayment" can be "1 in round 2" or'):
        offers.spell(env.view(), {"to": third, "give": {"repayment": "5 in round 1"}})
    send(env, {"to": third, "give": {"ship": "mother's"}, "ask": {"repayment": "5 in round 3"}})
    offer = offers.on_table(env.view())
    assert (offer["ask"], offer["give"]) == (
        {"ship": "4 to Mother's"},
        {"repayment": "5 in round 3"},
    )
