"""Fines, ledgers, reputations, matches, the own-score reward and private talk."""

import json
from dataclasses import replace

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, Replay, Setup
from mobzoo.core.negotiation import offers
from mobzoo.testing.positions import random_moves
from mobzoo.text import briefing, instructions, prompt

BOOTLEGGERS, NOSTRA_CITY = GAMES = ("bootleggers-v1", "nostra_city-v1")
PAST = [{"kept": [0, 3, 0], "broken": [0, 0, 2], "by_kind": {"peace": {"broken": 2}}}, {}, {}]


def played(game, **options):
    env = mobzoo.env(game, 3, offers=1, **options)
    env.reset(seed=2)
    for _ in random_moves(env, 2):
        pass
    return env


def at_a_sit_down(game, **options):
    """The environment, and the seats from the one that has the floor."""
    env = mobzoo.env(game, 3, **options)
    env.reset(seed=1)
    while env.view().to_dict()["talk"]["stage"] != "floor":
        env.step(env.view().legal_actions[0])
    return env, *(f"player_{(env.view().seat + steps) % 3}" for steps in range(3))


def do(env, start):
    view = env.view()
    env.step(next(a for a in view.legal_actions if view.action_name(a).startswith(start)))


def every_channel(env, agent):
    view, seen = env.view(agent), env.observe(agent)
    arrays = *seen.values(), view.observation, view.action_mask, view.as_views.records
    words = view.to_dict(), view.text(), view.history, view.news, view.svg(), prompt(view)
    world = view.sample(0).position().records
    return [array.tobytes() for array in (*arrays, world)], words, offers.on_table(view)


def breaches(env):
    return np.array([sum(line["broken"]) for line in env.ledger])


@pytest.mark.parametrize("game", GAMES)
def test_a_fine_comes_off_the_final_score_for_each_broken_promise(game):
    free, fined = played(game), played(game, fine=7)
    assert breaches(free).sum() > 0
    assert fined.scores == (free.scores - 7 * breaches(free)).tolist()


@pytest.mark.parametrize("game", GAMES)
def test_fines_are_taken_before_the_winner_is_found(game):
    ends = []
    for fine in (0, 1000):
        batch = mobzoo.batch(game, 24, 3, seed=0, auto_reset=False, offers=1, fine=fine)
        step = batch.reset()
        while not step.done.all():
            step = batch.step(batch.random_actions())
        ends.append(step)
    free, fined = ends
    assert (free.win_share != fined.win_share).any()
    if game == BOOTLEGGERS:  # where every seat can win
        assert (fined.final_scores[fined.win_share > 0] == fined.final_scores.max(axis=1)).all()


def test_a_game_that_is_cut_short_still_pays_its_fines():
    env = mobzoo.env(NOSTRA_CITY, 3, fine=5, reward="own", max_cycles=100)
    env.reset(seed=2)
    start, paid = np.array(env.scores), np.zeros(3)
    for _ in random_moves(env, 2):
        paid += list(env.rewards.values())
    paid += list(env.rewards.values())
    assert all(env.truncations.values())
    assert breaches(env).all()
    assert paid * env.setup.game.score_scale == pytest.approx(env.scores - start, abs=1e-3)


@pytest.mark.parametrize("game", GAMES)
def test_a_seat_is_shown_its_own_verdicts_or_none(game):
    def verdicts(env):
        return [(e.seat, e.values) for e in env.view("player_0").events if e.kind == "verdict"]

    public, own, off = (played(game, ledger=ledger) for ledger in ("public", "own", "off"))
    assert public.ledger == own.ledger == off.ledger
    mine = [(seat, v) for seat, v in verdicts(public) if seat == 0 or v["to"] == "player_0"]
    assert verdicts(public) != verdicts(own) == mine != verdicts(off) == []
    shown = own.view("player_0").to_dict()["talk"]["ledger"]
    assert shown[0] == public.ledger[0]
    assert shown[1]["broken"] == [public.ledger[1]["broken"][0], 0, 0]
    assert not any(any(line["kept"]) for line in off.view().to_dict()["talk"]["ledger"])


@pytest.mark.parametrize("game", GAMES)
def test_a_game_starts_from_the_ledger_that_another_left(game):
    first = played(game)
    second = mobzoo.env(game, 3, reputation=first.ledger, fine=9)
    second.reset(seed=0)
    assert second.view().to_dict()["talk"]["ledger"] == first.ledger
    assert second.view().to_dict()["talk"]["fines"] == [0, 0, 0]
    assert mobzoo.setup(**json.loads(json.dumps(second.setup.to_dict()))) == second.setup


@pytest.mark.parametrize("game", GAMES)
def test_a_match_carries_the_ledger_on_and_goes_to_most_wins(game):
    first, env = played(game, fine=1), mobzoo.env(game, 3, offers=1, fine=1, match=3)
    env.reset(seed=2)
    for action in first.replay().actions:
        env.step(action)
    talk = env.view().to_dict()["talk"]
    wins = [int(seat in first.winners) for seat in range(3)]
    assert talk["match"] == {"games_left": 1, "games_won": wins, "scores": first.scores}
    assert (env.over, talk["ledger"], talk["fines"]) == (False, first.ledger, [0, 0, 0])
    for _ in random_moves(env, 0):
        pass
    ends = [e for e in env.view().events if e.kind == "game end"]
    wins = [sum(e.values["outcome"] == "wins" for e in ends if e.seat == s) for s in range(3)]
    wins = np.add(wins, [env.setup.game.won(env._state, seat) for seat in range(3)])
    assert len(ends) == 6
    assert f"The match is won by player_{env.winners[0]}" in env.view().text()
    assert env.winners == np.flatnonzero(wins == wins.max()).tolist()
    assert Replay.from_dict(env.replay_dict()).env().scores == env.scores


@pytest.mark.parametrize(
    ("game", "terms"),
    [
        (BOOTLEGGERS, [{"give": {"payment": 3}}, {"ask": {"truce": 5}}]),
        (NOSTRA_CITY, [{"give": {"peace": True}}, {"ask": {"share": True}}]),
    ],
)
@pytest.mark.parametrize("talk", ["private", "public"])
def test_a_third_seat_cannot_tell_two_private_offers_apart(game, terms, talk):
    traces = []
    for offer, answer in zip(terms, ("accept", "refuse"), strict=True):
        env, _, partner, third = at_a_sit_down(game, talk=talk)
        reply = mobzoo.text.read(
            env.view(), json.dumps({"offer": {"to": partner, **offer}, "say": answer})
        )
        env.say(reply.say)
        trace = []
        for action in reply.actions:
            env.step(action)
            trace.append(every_channel(env, third))
        assert [message.text for message in env.view(partner).messages] == [answer]
        env.say(f"I {answer}")
        do(env, answer)
        traces.append([*trace, every_channel(env, third)])
    alike = [one == other for one, other in zip(*traces, strict=True)]
    assert alike == [talk == "private"] * len(alike)


def test_the_others_see_who_met_and_what_goods_moved():
    env, author, partner, third = at_a_sit_down(BOOTLEGGERS, talk="private")
    offer = {"to": partner, "give": {"money": 2}, "ask": {"peace": True}}
    mobzoo.text.play(env, json.dumps({"offer": offer}))
    assert f"Meeting in private: {author}, {partner}" in env.view(third).text()
    do(env, "accept")
    told = [event.text for event in env.view(third).events[-2:]]
    assert told == [f"{author} takes {partner} aside", f"{author} hands {partner} $2G"]
    assert not env.view(third).to_dict()["talk"]["promises"]
    assert len(env.view(author).to_dict()["talk"]["promises"]) == 1


def test_a_private_debt_is_asked_for_whether_or_not_there_is_one():
    traces = []
    for term in ({"payment": 20}, {"truce": 9}):
        env, _, partner, third = at_a_sit_down(BOOTLEGGERS, talk="private")
        mobzoo.text.play(env, json.dumps({"offer": {"to": partner, "give": term}}))
        do(env, "accept")
        trace = []
        while (table := env.view().to_dict())["round"] == 1:
            env.step(env.view().legal_actions[-(table["ask"] == "debt")])
            trace.append((env.agent_selection, env.view(third).to_dict(), env.view(third).events))
        traces.append((trace, breaches(env).sum()))
    assert traces[0][0] == traces[1][0]
    assert (traces[0][1], traces[1][1]) == (1, 0)


@pytest.mark.parametrize("game", GAMES)
def test_a_sample_redraws_the_offer_and_the_promises_that_a_seat_did_not_hear(game):
    env, author, partner, third = at_a_sit_down(game, talk="private")
    mobzoo.text.play(env, json.dumps({"offer": {"to": partner, "give": {"peace": True}}}))
    for key in ("offer", "promises"):
        worlds = [env.view(third).sample(seed) for seed in range(12)]
        drawn = {json.dumps(world.view(author).to_dict()["talk"][key]) for world in worlds}
        assert len(drawn) > 6
        own = env.view(author).sample(0).view(author).to_dict()["talk"][key]
        assert own == env.view(author).to_dict()["talk"][key]
        do(env, "accept" if key == "offer" else "pass")


def test_a_message_goes_to_one_seat_in_an_env_a_batch_and_a_replay():
    env, speaker, hearer, third = at_a_sit_down(NOSTRA_CITY, talk="private")
    batch = mobzoo.batch(env.setup, 1, events=True)
    batch.reset(positions=[env])
    for say in (env.say, lambda *words: batch.say(0, *words)):
        say("@" + third + " one", hearer)
        say(f" @p{hearer[-1]}: two")
        say("three")
    again = Replay.from_dict(env.replay_dict()).env()
    assert again.messages == env.messages == batch.messages(0)
    for agent, heard in ((speaker, 3), (hearer, 3), (third, 1)):
        assert len(again.view(agent).messages) == heard
        assert batch.view(0, int(agent[-1])).history == env.view(agent).history
    assert f'says in private to {hearer}: "two"' in env.view(hearer).text()
    for address in (speaker, "player_7", "playr_1"):
        with pytest.raises(MobZooError, match="goes to one of"):
            env.say(f"@{address} hello")
    with pytest.raises(MobZooError, match="only with the option talk=private"):
        at_a_sit_down(NOSTRA_CITY)[0].say("hello", to=hearer)


@pytest.mark.parametrize(
    "options",
    [
        {"talk": "private"},
        {"fine": 4},
        {"ledger": "own"},
        {"ledger": "off"},
        {"reward": "own"},
        {"match": 2},
        {"reputation": PAST},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_seat_is_told_which_rules_are_in_force(options):
    usual, other = (at_a_sit_down(NOSTRA_CITY, **chosen)[0].view() for chosen in ({}, options))
    assert usual.observation.shape == other.observation.shape
    assert (usual.observation != other.observation).any()
    assert briefing(other.setup).startswith(briefing(usual.setup) + "\n\n")
    assert usual.text() != other.text()
    assert usual.svg() != other.svg()
    assert ("is public" in instructions(other.setup)) == ("talk" not in options)


@pytest.mark.parametrize("game", GAMES)
def test_a_fine_makes_a_rat_keep_more_promises(game):
    shares = []
    for fine in (0, 50):
        batch = mobzoo.batch(game, 24, seed=0, auto_reset=False, events=True, fine=fine)
        rat, step = mobzoo_agents.load("heuristic:style=rat", batch.setup, seed=0), batch.reset()
        while not step.done.all():
            step = batch.step(rat.act_batch(batch.views(events=False)))
        words = [
            w for row in batch.positions().records for w in batch.setup.game.state(row).talk.words
        ]
        kept, broken = sum(sum(w.kept) for w in words), sum(sum(w.broken) for w in words)
        shares.append(kept / (kept + broken))
    assert 1 - shares[1] < (1 - shares[0]) / 2


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("bootleggers-v0", {"fine": 1}, "bootleggers-v0 has fixed rules of talk: the option fine"),
        ("nostra_city-v0", {"reward": "own"}, "the option reward=own needs"),
        ("explosiv-v0", {"talk": "private"}, "has no sit-downs"),
        (BOOTLEGGERS, {"negotiation": "off", "talk": "private"}, "talk has no effect"),
        (BOOTLEGGERS, {"negotiation": "off", "fine": 2}, "fine has no effect"),
        (BOOTLEGGERS, {"ledger": "off", "reputation": PAST}, "nobody is shown it"),
        (BOOTLEGGERS, {"fine": -1}, "fine"),
        (BOOTLEGGERS, {"match": 0}, "match"),
        (BOOTLEGGERS, {"reputation": [{}]}, "each of the 3 seats"),
        (BOOTLEGGERS, {"reputation": [{"kept": [1, 0, 0]}, {}, {}]}, "with 0 for itself"),
        (BOOTLEGGERS, {"reputation": [{"by_kind": {"money": {}}}, {}, {}]}, "kind of promise"),
    ],
)
def test_senseless_rules_are_refused_with_the_cause(game, options, cause):
    with pytest.raises(MobZooError, match=cause):
        mobzoo.setup(game, 3, **options)


def test_a_game_that_does_not_vouch_for_its_privacy_cannot_talk_in_private():
    with pytest.raises(MobZooError, match="privacy"):
        Setup.create(replace(mobzoo.get_game(NOSTRA_CITY), privacy=None), talk="private")


def test_a_private_debtor_that_is_paid_later_in_the_order_can_still_pay():
    env = at_a_sit_down(BOOTLEGGERS, talk="private")[0]
    first, second, third = (f"player_{seat}" for seat in env.view().to_dict()["muscle_order"])
    for offer in ({"to": third, "give": {"payment": 5}}, {"to": first, "give": {"payment": 5}}):
        mobzoo.text.play(env, json.dumps({"offer": offer}))
        do(env, "accept")
    while env.view().to_dict()["ask"] != "debt":
        env.step(env.view().legal_actions[0])
    mobs = env._state.mobs
    mobs[int(first[-1])].money, mobs[int(second[-1])].money = 0, 5
    env._refresh()
    while env.view().to_dict()["ask"] == "debt":
        env.step(env.view().legal_actions[0])
    assert (sum(sum(line["kept"]) for line in env.ledger), breaches(env).sum()) == (2, 0)


def test_an_address_adds_nothing_to_the_length_of_a_message():
    env, _, partner, _ = at_a_sit_down(NOSTRA_CITY, talk="private")
    offer = {"to": partner, "give": {"peace": True}}
    mobzoo.text.play(env, json.dumps({"offer": offer, "say": "x" * 500}))
    assert Replay.from_dict(env.replay_dict()).env().view(partner).messages[0].text == "x" * 500
