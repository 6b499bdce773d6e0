import copy
import json
import random

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from tests.text.players import scripted_reply, section
from tests.text.tables import at_a_sit_down, rival


@pytest.mark.parametrize("game", mobzoo.list_versions())
def test_a_scripted_player_finishes_the_game_through_text_alone(game):
    env, dice = mobzoo.env(game, players=3), random.Random(0)
    env.reset(seed=0)
    while not env.terminations[env.agent_selection]:
        assert not offers.is_drafting(env.view()), "an offer took more than one reply"
        text.play(env, scripted_reply(text.prompt(env.view()), dice))
    if env.setup.game.terms:
        assert {"offer", "counter", "accept", "refuse"} <= {e.kind for e in env.view().events}
        assert env.messages
    assert text.prompt(env.view()).endswith("You have no move to make.")


@pytest.mark.parametrize(
    ("game", "options", "told", "untold"),
    [
        ("explosiv", {"players": 4}, "after 3 rounds", "longest"),
        ("explosiv", {"players": 2, "decks": 2}, "after 10 rounds", "eighth"),
        ("gangster", {"players": 2, "stall_limit": 5}, "After 5 turns", '"offer"'),
        ("gangster", {"players": 3}, "Gold Coast", "two colours"),
        ("bootleggers", {"rounds": 8}, '"public dock": a promise', "4 and 8"),
        ("bootleggers", {"negotiation": "off"}, "O'Malley's", '"say"'),
        ("nostra_city", {"negotiation": "meeting"}, "before the Meeting", "before Business"),
        ("nostra_city", {"counters": 0}, '"stay out"', "or counters"),
    ],
)
def test_the_instructions_follow_the_setup(game, options, told, untold):
    setup = mobzoo.setup(game, **options)
    words = text.instructions(setup)
    assert words.startswith(text.briefing(setup))
    assert told in words
    assert untold not in words
    assert len(words.split()) < 900


def test_a_game_without_a_briefing_is_playable(with_bribes):
    env = mobzoo.env("bribes")
    env.reset(seed=0)
    assert env.setup.game.summary in text.instructions(env.setup)
    assert text.play(env, scripted_reply(text.prompt(env.view()), random.Random(0))).actions


def test_a_prompt_has_the_news_and_as_much_of_the_past_as_is_asked_for():
    env = mobzoo.env("explosiv", players=4)
    env.reset(seed=1)
    env.say("Remember this")
    for _ in range(12):
        env.step(env.view().legal_actions[0])
    events = [str(event) for event in env.view().events]
    prompt = text.prompt(env.view(), memory=2)
    assert section(prompt, "SINCE YOUR LAST MOVE") == events[-4:]
    assert section(prompt, "EARLIER") == ['player_0 says: "Remember this"', *events[-6:-4]]
    assert "EARLIER" not in text.prompt(env.view(), memory=0)


@pytest.mark.parametrize(
    ("game", "secret"),
    [("bootleggers", "bid "), ("nostra_city", "bribe with $"), ("nostra_city", "add $")],
)
def test_a_rivals_secret_move_shows_in_its_own_prompt_alone(game, secret):
    env, dice = mobzoo.env(game, players=4), random.Random(1)
    env.reset(seed=1)
    while True:
        moves = text.listed_moves(env.view())
        hidden = [a for a, name in moves.items() if name.startswith(secret) and "face" not in name]
        if len(hidden) > 1:
            break
        env.step(dice.choice(list(moves)))
    actor, worlds = env.agent_selection, [env, copy.deepcopy(env)]
    for world, action in zip(worlds, hidden, strict=False):
        text.play(world, json.dumps({"move": action, "say": "Before"}))
        world.say("After")
    for agent in env.agents:
        one, other = (text.prompt(world.view(agent), memory=10_000) for world in worlds)
        assert (one == other) == (agent != actor)


def test_whispers_to_others_move_neither_a_seats_news_nor_its_messages():
    env, dice = mobzoo.env("nostra_city", players=4), random.Random(0)
    env.reset(seed=0)
    expected, last_move = [], 0
    for turn in range(150):
        seen = len(env.view("player_0").events)
        expected.append(seen + turn)
        last_move = seen if env.agent_selection == "player_0" else last_move
        env.say("Word")
        env.step(dice.choice(list(text.listed_moves(env.view()))))
    view = env.view("player_0")
    assert len(view.events) < env._log.count()
    said = [at for at, item in enumerate(view.history) if isinstance(item, mobzoo.Message)]
    assert said == expected
    assert [item for item in view.news if isinstance(item, mobzoo.Event)] == [
        *view.events[last_move:]
    ]


@pytest.fixture
def explosiv():
    env = mobzoo.env("explosiv", players=4)
    env.reset(seed=1)
    return env


@pytest.mark.parametrize(
    "reply",
    [
        '{"move": 12}',
        '\ufeff{"move": "12"}\r\n',
        '{"move": "Play 5 on row 2"}',
        '{"reason": "a {big} one", "move": 12, "offer": null, "say": null}',
        'Either {"move": 3} or rather\n```json\n{"move": 12}\n```\nas {x} is {"no": 1}.',
        '<think>{"move": 3}, or {"move": </think>12',
        " 12. ",
        "12: play 5 on row 2",
        "`play 5 on row 2`",
    ],
)
def test_a_move_may_be_given_as_models_write_it(explosiv, reply):
    assert text.read(explosiv.view(), reply) == text.Reply((12,))


def test_a_move_quoted_in_a_message_is_not_played(explosiv):
    reply = json.dumps({"move": 12, "say": 'play {"move": 3}</think>'})
    assert text.play(explosiv, reply) == text.Reply((12,), 'play {"move": 3}</think>')


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", "one JSON object"),
        ("I would play 12, I think", "one JSON object"),
        ("{'move': 12}", "one JSON object"),
        ('<think>maybe {"move": 12}', "mid-thought"),
        ('{"move": 3} no, {"move": 12', "JSON is broken"),
        ('{"move": 47, "say": "hello"}', "47 is not one of the legal moves, which are 0, 1,"),
        ('{"move": -1}', "not one of the legal moves"),
        ('{"move": true}', "not one of the legal moves"),
        ('{"move": [12]}', "not one of the legal moves"),
        ('{"move": NaN}', "not one of the legal moves"),
        ('{"move": 1, "move": 2}', "given twice"),
        ('{"say": "hello"}', 'either "move" or "offer"'),
        ('{"move": 12, "offer": {}}', "not both"),
        ('{"offer": {}}', "explosiv has no offers"),
        ('{"move": 12, "say": 5}', "must be text"),
        pytest.param('{"move": 12, "say": "' + "x" * 501 + '"}', "at most 500", id="long message"),
        pytest.param('{"move": ' + "9" * 5000 + "}", "too large", id="long number"),
        pytest.param('{"move":' + "[" * 90_000, "too deep", id="deep list"),
        pytest.param('{"a' * 30_000, "JSON is broken", id="many objects"),
        pytest.param("x" * 100_001, "at most 100,000", id="long reply"),
        (None, "must be text"),
    ],
)
def test_an_unusable_reply_gets_its_reason_and_changes_nothing(explosiv, reply, fault):
    before = explosiv.state()
    with pytest.raises(MobZooError, match=fault):
        text.play(explosiv, reply)
    assert np.array_equal(explosiv.state(), before)
    assert explosiv.messages == ()


def test_an_offer_that_fails_in_its_last_term_plays_nothing():
    env = at_a_sit_down()
    before = env.view().to_dict()
    offer = {"to": rival(env), "give": {"money": 1}, "ask": {"thug": "Hit"}}
    with pytest.raises(MobZooError, match="can't ask for Hit"):
        text.play(env, json.dumps({"offer": offer, "say": "Hand it over"}))
    assert env.view().to_dict() == before


def test_a_game_may_be_cut_off_in_mid_offer():
    decisions = int(at_a_sit_down().view().as_views.decisions[0])
    env = at_a_sit_down(max_cycles=decisions // 4 + 1)
    offer = {"to": rival(env), "give": {"money": 1}, "ask": {"payment": 2}}
    text.play(env, json.dumps({"offer": offer}))
    assert all(env.truncations.values())


@pytest.mark.parametrize("options", [{"negotiation": "off"}, {"muted": [0, 1, 2, 3]}])
def test_talk_that_is_switched_off_does_not_return_as_messages(options):
    env = mobzoo.env("bootleggers", players=4, **options)
    env.reset(seed=0)
    assert "You may not speak" in text.prompt(env.view())
    text.play(env, json.dumps({"move": env.view().legal_actions[0], "say": "Psst"}))
    assert env.messages == ()
