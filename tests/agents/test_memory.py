import copy
import pickle

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
import mobzoo_training


class Diarist(mobzoo_agents.AgentWithMemory):
    """Notes when it moved in each game and seat."""

    def __init__(self, setup, seed=None):
        super().__init__(setup, seed)
        self.ended = []

    def start_game(self, view):
        self.counters["started"] += 1
        return {"seat": view.seat, "moves": []}

    def decide(self, views, memories):
        for memory, seat, now in zip(memories, views.seat, views.decisions, strict=True):
            assert memory["seat"] == seat
            assert all(earlier < now for earlier in memory["moves"])
            memory["moves"].append(int(now))
        return views.action_mask.argmax(axis=1)

    def end_game(self, seat, memory, outcome):
        self.ended.append((seat, memory["moves"], outcome))
        self.counters.update(ended=1, score=outcome.scores[seat] if outcome else 0)


@pytest.fixture
def agent():
    return Diarist(mobzoo.setup("explosiv"))


def play(env, agent, moves=10**6):
    for player in env.agent_iter(moves):
        env.step(None if env.over else agent.act(env.view(player)))


def test_in_an_aec_loop_each_seat_is_told_of_each_start_and_end(agent):
    env = mobzoo.env("explosiv")
    for _ in range(2):
        agent.ended.clear()
        env.reset(seed=0)
        play(env, agent)
        seats, moves, outcomes = zip(*agent.ended, strict=True)
        assert sorted(seats) == [0, 1, 2, 3]
        assert sorted(np.concatenate(moves)) == list(range(env.decisions))
        assert {outcome.scores for outcome in outcomes} == {tuple(env.scores)}
        assert np.flatnonzero(outcomes[0].win_share).tolist() == env.winners


def test_a_game_that_is_given_up_ends_with_no_outcome(agent):
    env = mobzoo.env("explosiv")
    env.reset(seed=0)
    play(env, agent, moves=1)
    env.reset(seed=0)
    assert [(moves, outcome) for _, moves, outcome in agent.ended] == [([0], None)]


@pytest.mark.parametrize("auto_reset", [True, False])
def test_two_batches_keep_their_memories_apart(agent, auto_reset):
    batches = [mobzoo.batch("explosiv", 3, seed=seed, auto_reset=auto_reset) for seed in (0, 1)]
    scores, waiting = [], {batch: batch.reset().done for batch in batches}
    for _ in range(200):
        for batch in batches:
            step = batch.step(agent.act_batch(batch.views()))
            scores += step.final_scores[step.done & ~waiting[batch]].repeat(4, 0).tolist()
            waiting[batch] = step.done & (not auto_reset)
    assert len(scores) >= 24
    assert [list(outcome.scores) for *_, outcome in agent.ended] == scores


def test_an_id_is_one_games_from_first_move_to_last():
    def id_of(env):
        return env.view().as_views.ids.item()

    env, other = mobzoo.env("explosiv"), mobzoo.env("explosiv")
    env.reset(seed=0), other.reset(seed=0)
    first = id_of(env)
    env.step(env.view().legal_actions[0])
    assert id_of(env) == first
    others = [id_of(one) for one in (other, copy.deepcopy(env))]
    env.reset(seed=0)
    assert len({first, id_of(env), *others}) == 4


def test_a_sample_that_is_played_out_ends_no_memory_of_the_real_game(agent):
    env = mobzoo.env("explosiv")
    env.reset(seed=0)
    play(env, agent, moves=4)
    play(env.view().sample(0), agent)
    play(env, agent)
    assert [moves[0] for _, moves, _ in agent.ended] == [4, 5, 6, 7, 0, 1, 2, 3]


def test_a_view_leads_to_no_other_seats_memory(agent):
    env = mobzoo.env("explosiv")
    env.reset(seed=0)
    play(env, agent, moves=5)
    assert b"Diarist" not in pickle.dumps(env.view().as_views)


def test_an_opponent_in_a_gymnasium_environment_is_told(agent):
    env, over = mobzoo_training.gym_env("explosiv", opponents=agent), False
    _, info = env.reset(seed=0)
    while not over:
        _, _, over, _, info = env.step(info["action_mask"].argmax())
    assert {seat for seat, *_ in agent.ended} == {0, 1, 2, 3} - {info["seat"]}
    assert {outcome.scores[info["seat"]] for *_, outcome in agent.ended} == {info["score"]}


def test_a_tournament_tells_of_every_game(agent):
    standing = mobzoo_training.evaluate("explosiv", agent, "random", games=8, jobs=1)
    assert standing.counters == {"started": 8, "ended": 8, "score": 8 * standing.mean_score}
