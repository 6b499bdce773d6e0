import json
import random

import pytest

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from mobzoo_training import text_env
from mobzoo_training.deals import worth
from tests.text.server import completion, name

JUNK = "I fold"


def view_in(env):
    batch = mobzoo.batch(env.setup, 1, events=True)
    batch.reset(positions=env.position())
    return batch.view(0)


def first_move(env):
    view = view_in(env)
    return text.write(view, min(text.listed_moves(view)))


def played(env, reply, **start):
    turns = [env.reset(**start)]
    while not turns[-1].done:
        turns.append(env.step(reply(env)))
    return turns


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("explosiv", {"reward": "score"}),
        pytest.param(
            "nostra_city-v1", {"reward": "own", "max_cycles": 25}, marks=pytest.mark.lengthy
        ),
    ],
)
def test_it_shows_and_pays_what_the_llm_agent_sees_and_earns(game, options, server):
    env, luck = text_env(game, players=3, seats=[0, 1, 2], **options), random.Random(0)

    def reply(env):
        spoilt = len(server.script) % 7 == 2  # never twice in a row, so no move is left to luck
        move = luck.choice(list(text.listed_moves(view_in(env))))
        words = JUNK if spoilt else json.dumps({"move": move, "skip": ["talk"] * (move % 2)})
        server.script.append(completion(words))
        return words

    turns = played(env, reply, seed=3)
    table, earned = mobzoo.env(env.setup), [0.0] * 3
    table.reset(seed=3)
    agent = mobzoo_agents.load(name(server), env.setup, seed=0)
    while not table.over:
        table.step(agent.act(table.view()))
        earned = [sum(pair) for pair in zip(earned, table.rewards.values(), strict=True)]
    assert [request["messages"] for request in server.requests] == [t.messages for t in turns[:-1]]
    for seat in range(3):
        fines = 0.1 * sum(turn.seat == seat and turn.fault is not None for turn in turns)
        assert env.returns[seat] == pytest.approx(earned[seat] - fines)
        assert env.returns[seat] == pytest.approx(sum(turn.rewards[seat] for turn in turns))


def test_an_unusable_reply_gets_its_reason_and_the_penalty_and_then_a_random_move():
    env = text_env("explosiv", seats=0, penalty=0.25)
    first = env.reset(seed=1)
    again = env.step('{"move": 999}')
    assert "999 is not one of the legal moves" in again.fault
    assert again.messages[:-2] == first.messages
    assert again.fault in again.messages[-1]["content"]
    later = env.step(JUNK)
    assert again.rewards == later.rewards == {0: -0.25}
    assert len(later.messages) == 2
    assert later.messages != first.messages


def test_junk_never_buys_the_stand_ins_move():
    env = text_env("explosiv", episode="turn", penalty=0, playouts=8, reward="score")
    env.reset(seed=0)
    env.step(JUNK)
    finished = env.finish()
    forfeited = played(env, lambda env: JUNK, seed=0)[-1]
    assert finished.done
    assert finished.rewards == forfeited.rewards != {0: 0}


def test_stalling_until_the_game_is_cut_off_counts_as_a_loss():
    env = text_env("explosiv", max_cycles=2)
    assert played(env, first_move, seed=1)[-1].truncated
    assert env.returns == {1: pytest.approx(-1 / 3)}


@pytest.mark.parametrize("episode", ["game", "turn"])
def test_a_group_that_shares_a_deal_or_a_position_meets_the_same_luck(episode):
    one, other = (
        text_env("explosiv", ["random", "heuristic"], episode=episode, playouts=8, max_cycles=5)
        for _ in range(2)
    )
    other.reset(seed=9)
    assert played(one, first_move, seed=2) == played(other, first_move, seed=2)
    start, saved = one.reset(seed=2), one.position()
    assert other.reset(position=saved).messages == start.messages
    assert played(one, first_move, position=saved) == played(other, first_move, seed=2)
    assert one.reset().messages != start.messages


def test_a_turn_is_paid_what_its_move_gains_over_the_stand_ins():
    env = text_env("explosiv", players=2, episode="turn", playouts=32, reward="score")
    seat = env.reset(seed=4).seat
    view, position = view_in(env), env.position()
    usual = mobzoo_agents.load("heuristic", env.setup, seed=0).act(view)
    paid = {}
    for action in (usual, view.legal_actions[0], view.legal_actions[-1]):
        env.reset(seed=4)
        turn = env.step(text.write(view, action))
        found = worth.move_worth(position, action, usual, playouts=32, start="true")
        assert turn.done
        own, rival = found.seats[seat], found.seats[1 - seat]
        lead = (own.score_gain.value - rival.score_gain.value) / env.setup.game.score_scale
        assert turn.rewards[seat] == pytest.approx(2 * own.gain.value + lead)
        paid[action] = turn.rewards[seat]
    assert paid[usual] == 0
    assert any(paid.values())


@pytest.mark.lengthy
def test_a_sit_down_is_paid_what_its_bargains_were_worth():
    env = text_env("bootleggers-v1", episode="sit-down", reward="own", playouts=24, rounds=8)

    def passing(env):
        view = view_in(env)
        assert offers.is_at_a_sit_down(view)
        return text.write(view, env.setup.game.terms.passing)

    def gift(env):
        for entry in offers.menu(view_in(env)) if not offers.on_table(view_in(env)) else ():
            for term in entry["give"]:
                if term["kind"] == "money":
                    most = {"money": term["details"][-1]["value"]}
                    return json.dumps({"offer": {"to": entry["to"], "give": most}})
        return passing(env)

    turns = played(env, passing, seed=0)
    assert env.returns == {0: 0}
    assert not turns[-1].truncated
    played(env, gift, seed=0)
    assert env.returns[0] < 0


@pytest.mark.lengthy
def test_with_talk_only_the_learner_is_asked_only_at_sit_downs():
    env = text_env("nostra_city-v1", talk_only=True, max_cycles=30)

    def reply(env):
        assert offers.is_at_a_sit_down(view_in(env))
        return first_move(env)

    assert len(played(env, reply, seed=0)) > 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"episode": "round"}, "unknown kind of episode"),
        ({"episode": "sit-down"}, "has no sit-downs"),
        ({"penalty": -1}, "penalty"),
        ({"penalty": float("nan")}, "penalty"),
        ({"seats": [4]}, "a seat"),
        ({"seats": []}, "at least one seat"),
        ({"tries": 0}, "tries"),
    ],
)
def test_a_mistake_is_named(settings, cause):
    with pytest.raises(MobZooError, match=cause):
        text_env("explosiv", **settings)


def test_a_reply_needs_an_episode():
    env = text_env("explosiv", max_cycles=1)
    for _ in range(2):
        with pytest.raises(MobZooError, match="call reset"):
            env.step(JUNK)
        played(env, first_move)
