import copy
import json
import random
import re
from collections import Counter

import pytest

import mobzoo
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from tests.text.players import scripted_reply, section, terms_listed
from tests.text.tables import at_a_sit_down, rival, send


def words(lines):
    plain = re.sub(r"(\$\d+)G", r"\1", "\n".join(lines).replace("player_", "p"))
    return Counter(re.findall(r"[\w$+-]+", plain.lower()))


def check_nothing_is_missing(view, talk):
    full, brief, data = text.prompt(view), talk.prompt(view), view.to_dict()
    assert words(section(brief, "YOUR LEGAL MOVES")) == words(section(full, "YOUR LEGAL MOVES"))
    for entry in offers.menu(view):
        for side in ("give", "ask"):
            was, now = (terms_listed(each, side, entry["to"]) for each in (full, brief))
            assert now == {kind: details.replace("player_", "p") for kind, details in was.items()}
            assert now.keys() == {term["kind"] for term in entry[side]}
    table = section(brief, "THE TABLE")
    pending = "".join(line for line in table if line.startswith("Promises pending"))
    for made in data.get("talk", {}).get("promises", ()):
        assert re.search(rf"p{made['from']} to p{made['to']} [^;]*{made['kind']}", pending)
    if offer := offers.on_table(view):
        assert json.loads(table[-1].partition(": ")[2]).items() <= offer.items()
    # All else is there word for word, but for a turf's business where its name gives that.
    rest = re.split(r"^(?:Pending|Offer from)", view.text(messages=False), flags=re.MULTILINE)[0]
    rest = re.sub(r"([A-Z][\w ]+ (\w+)) \([a-z ]+, \2\b", r"\1", rest)
    if data.get("phase") != "bids":
        rest = re.sub(r"Muscle cards played:[\s\d]+", "", rest)
    roads = [line for line in talk.instructions.splitlines() if " roads to " in line]
    assert not words([rest]) - words(table + roads)


def play_and_check(setup, turns, every):
    env, dice, talk = mobzoo.env(setup), random.Random(0), text.Conversation(setup)
    env.reset(seed=0)
    for turn in range(turns):
        view = env.view()
        if not view.legal_actions:
            break
        if turn % every == 0:
            check_nothing_is_missing(view, talk)
        text.play(env, scripted_reply(talk.prompt(view), dice))


@pytest.mark.parametrize("game", ["bootleggers-v1", "nostra_city-v1", "gangster"])
def test_a_brief_prompt_has_all_of_the_table_the_moves_and_the_terms(game):
    play_and_check(mobzoo.setup(game, players=3), 24, 6)


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("bootleggers-v0", {"rounds": 8}),
        ("bootleggers-v1", {"rounds": 8, "talk": "private"}),
        ("nostra_city-v0", {}),
        ("nostra_city-v1", {"fine": 1, "muted": [1]}),
    ],
)
def test_nothing_drops_out_in_some_hundreds_of_turns(game, options):
    play_and_check(mobzoo.setup(game, players=3, **options), 300, 5)


def test_explosiv_in_the_bare_form():
    env = mobzoo.env("explosiv", players=4)
    env.reset(seed=0)
    for _ in range(45):
        env.step(env.view().legal_actions[-1])
    assert text.Conversation(env.setup, form="bare").prompt(env.view()).splitlines() == [
        "You are p2.",
        "round 2 of 3, suitcases face down: 2 3 3 4 5 7",
        "row 1 [+6]",
        "row 2 [+1]",
        "row 3 [+1]",
        "row 4 [+5] 7(p0) 6(p1) -> p1",
        "row 5 [-3] 8(p1) 8(p2) 8(p3) 8(p0) 7(p1) 6(p2) 5(p3) 4(p0) 3(p1) 2(p2) 1(p3) -> p1",
        "p0 score -5 holds 1 2 3 5 6",
        "p1 score 2 holds 1 2 4 5",
        "p2 score 7 holds 1 3 4 5 7",
        "p3 score 8 holds 2 3 4 6 7",
        "Moves:",
        *(f"play 1|3|4|5|7 on row {row}" for row in (1, 2, 3)),
        "play 1|3|4|5 on row 4",
    ]


@pytest.mark.parametrize(
    ("game", "secret"),
    [("bootleggers", "bid "), ("nostra_city", "bribe with $"), ("nostra_city", "add $")],
)
def test_a_rivals_secret_move_shows_in_its_own_brief_prompt_alone(game, secret):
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
        world.step(action)
    for agent in env.agents:
        one, other = (text.Conversation(env.setup).messages(w.view(agent)) for w in worlds)
        assert (one == other) == (agent != actor)


def test_a_private_offer_is_in_the_news_of_its_two_parties_alone():
    env = at_a_sit_down("nostra_city-v1", talk="private")
    parties = {env.agent_selection, rival(env)}
    send(env, {"to": rival(env), "give": {"stay out": 3}})
    text.play(env, "accept")
    for agent in env.agents:
        prompt = text.Conversation(env.setup).prompt(env.view(agent))
        assert ("stay out 3" in prompt) == (agent in parties)


def test_earlier_holds_the_last_messages_and_the_offers_of_this_sit_down():
    env = at_a_sit_down("nostra_city")
    author, partner = env.agent_selection, rival(env)
    for said in ("First", "Second"):
        env.say(said)
    send(env, {"to": partner, "ask": {"bid": 2}})
    text.play(env, "refuse")
    while env.agent_selection != author:
        text.play(env, "pass")
    text.play(env, "pass")
    earlier = section(text.Conversation(env.setup, memory=1).prompt(env.view(author)), "EARLIER")
    line = f"p{author[-1]} offers p{partner[-1]} nothing for bid 2: refused"
    assert earlier == [f'{author} says: "Second"', line][: 1 + offers.is_at_a_sit_down(env.view())]


def test_a_message_is_quoted_as_it_was_said(view):
    env = view.sample(0)
    env.say("player_1 has $3G")
    prompt = text.Conversation(env.setup).prompt(env.view())
    assert section(prompt, "NEWS") == ['player_0 says: "player_1 has $3G"']


def test_an_unusable_reply_comes_back_with_its_reason_for_that_turn_only(view):
    talk = text.Conversation(view.setup)
    first = talk.messages(view)
    with pytest.raises(MobZooError, match="47 is not one of the legal moves"):
        talk.read(view, '{"move": 47}')
    *same, reply, reason = talk.messages(view)
    assert (same, reply["content"]) == (first, '{"move": 47}')
    assert "47 is not one of the legal moves" in reason["content"]
    assert talk.read(view, "12") == text.Reply((12,))
    assert talk.messages(view) == first


@pytest.mark.parametrize(
    ("game", "options", "told", "untold"),
    [
        ("bootleggers", {}, '"talk after dispatch"', "player_1"),
        ("bootleggers", {"negotiation": "off"}, '"cards"', '"talk'),
        ("nostra_city-v1", {"talk": "private"}, '"@p1"', "All is public"),
        ("gangster", {"players": 3}, "Gold Coast roads to", "ORDERS"),
    ],
)
def test_the_brief_instructions_follow_the_setup(game, options, told, untold):
    instructions = text.Conversation(mobzoo.setup(game, **options)).instructions
    assert told in instructions
    assert untold not in instructions
