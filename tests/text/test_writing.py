import copy
import json
import random

import pytest

import mobzoo
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from tests.text.tables import at_a_sit_down, rival


def some_turn(env, dice):
    """Random actions that make one move or send one offer, and the game after them."""
    while True:
        after, actions = copy.deepcopy(env), []
        while not actions or offers.is_drafting(after.view()):
            view = after.view()
            sends = [a for a in view.legal_actions if view.action_name(a) == "send the offer"]
            actions.append(
                sends[0] if sends and dice.random() < 0.4 else dice.choice(view.legal_actions)
            )
            after.step(actions[-1])
        if len(actions) == 1 or view.action_name(actions[-1]) != "break off":
            return actions, after


def round_trips(setup, turns):
    env, dice, spelled = mobzoo.env(setup), random.Random(0), 0
    env.reset(seed=0)
    while turns and not env.terminations[env.agent_selection]:
        view, turns = env.view(), turns - 1
        for action in text.listed_moves(view):
            assert text.read(view, text.write(view, [action])) == text.Reply((action,))
        actions, after = some_turn(env, dice)
        reply = text.write(view, actions)
        meant = text.play(env, reply)
        assert text.write(view, meant.actions) == reply
        assert env.view().to_dict() == after.view().to_dict()
        spelled += "offer" in json.loads(reply)
    assert bool(spelled) == (setup.game.terms is not None)


@pytest.mark.parametrize("game", mobzoo.list_versions())
def test_a_written_turn_reads_back_to_the_same_table(game):
    round_trips(mobzoo.setup(game, players=3), 15)


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("game", "options"),
    [
        *((game, {}) for game in mobzoo.list_versions()),
        ("bootleggers-v1", {"talk": "private", "counters": 2}),
    ],
)
def test_two_hundred_turns_make_the_round_trip(game, options):
    round_trips(mobzoo.setup(game, players=3, **options), 200)


def test_an_offer_is_written_as_it_was_read():
    env = at_a_sit_down()
    offer = {"to": rival(env), "give": {"money": 2}, "ask": {"ship": "Mother's", "peace": True}}
    reply = json.dumps({"offer": offer, "say": "Café?"}, ensure_ascii=False)
    meant = text.read(env.view(), reply)
    assert text.write(env.view(), meant.actions, meant.say) == reply


def test_actions_that_are_not_one_turn_are_refused():
    env = at_a_sit_down()
    spelled = offers.spell(env.view(), {"to": rival(env), "give": {"money": 2}})
    for actions in ([], spelled[:1], spelled[:-1], [*spelled, 0], [spelled[0], 0], [0, 0], [1]):
        with pytest.raises(MobZooError, match="neither one legal move nor one whole offer"):
            text.write(env.view(), actions)
    with pytest.raises(MobZooError, match="an action"):
        text.write(env.view(), [-1])
