"""The settings `memory` and `central_critic`."""

from itertools import pairwise

import numpy as np
import pytest
import torch

import mobzoo
from mobzoo import MobZooError
from mobzoo_agents import checkpoint, load
from mobzoo_agents.building import build
from mobzoo_agents.choices import choices_of
from mobzoo_agents.design import Design
from mobzoo_agents.runner import RecurrentRunner
from mobzoo_app.play.seats import SeatedAgent
from mobzoo_training import evaluate, train
from mobzoo_training.cluster.team import Team
from mobzoo_training.league.critic import CentralCritic, note_sight, sight_size
from mobzoo_training.league.memories import stretches
from mobzoo_training.league.ppo import LeagueTrainer
from mobzoo_training.runs.spec import RunSpec
from tests.agents.samples import RUN, WITH_MEMORY
from tests.agents.test_checkpoint import moves
from tests.training import password
from tests.training.test_jobs import ALONE
from tests.training.test_learning import logged
from tests.training.test_runs import same, stored

RECURRENT = "tests.training.own_networks:Recurrent"
FIRST_MOVES = [23, 23, 23, 23, 20, 22, 25, 1, 33, 9, 6, 38, 14, 4, 36, 12]  # of format 2
STILL = {"learning_rate": 0, "final_learning_rate": 0}
AT_THE_DOOR = {"context": 16, "games": 32, "rollout": 1024, "minibatch": 256, "learning_rate": 0.01}


def trainer_of(run):
    trainer = LeagueTrainer(RunSpec.read(run), torch.device("cpu"), Team())
    trainer.load(run)
    return trainer


def test_minibatches_hold_each_seats_decisions_in_order_and_leave_out_the_open_ones():
    # Three seats: 0, 2, 3, 6 and an open 7; 1, 5 and the game's end; 4 and an open 8.
    following = np.array([2, 5, 3, 6, 8, -1, 7, -2, -2])
    rng = np.random.default_rng(0)
    ((rows, sizes),) = stretches(np.arange(7), following, 1, rng)
    assert (rows.tolist(), sizes) == ([0, 1, 4, 2, 5, 3, 6], [3, 2, 1, 1])
    for parts in range(2, 8):
        cut = list(stretches(np.arange(7), following, parts, rng))
        assert len(cut) == parts
        assert sorted(np.concatenate([rows for rows, _ in cut])) == [*range(7)]
        for rows, sizes in cut:
            times = np.split(rows, np.cumsum(sizes)[:-1])
            for now, later in pairwise(times):
                assert following[now[: len(later)]].tolist() == later.tolist()


@pytest.mark.parametrize("module", ["", RECURRENT])
def test_an_error_at_a_late_decision_teaches_what_was_seen_at_an_early_one(module):
    setup = mobzoo.setup("explosiv")
    network, size = build(setup, Design(4, 8, 3, module)), setup.game.observation_size
    torch.nn.init.ones_((network.heads if module else network.recall).weight)
    runner, rows = RecurrentRunner(network, setup.game.actions.size), np.arange(4)
    choices = choices_of(np.ones((4, setup.game.actions.size), np.int8), rows)
    seen = np.eye(4, size, dtype=np.float32)  # input 0 is set at the first decision alone
    logits, _ = runner.unroll(seen, rows, choices, np.zeros((1, 3), np.float32), [1] * 4)
    runner.backward(choices, np.zeros_like(logits), np.float32([0, 0, 1, 0]))
    weight = network.layer.weight_ih if module else network.gather.weight
    assert weight.grad[:, :4].any(dim=0).tolist() == [True, True, True, False]


@pytest.mark.lengthy
@pytest.mark.parametrize("module", ["", RECURRENT])
def test_learning_goes_through_the_very_memories_that_played(module, tmp_path):
    config = ALONE | STILL | {"memory": 6, "network": module, "games": 3, "minibatch": 100}
    trainer = trainer_of(train("explosiv", steps=1, config=config, out=tmp_path).run)
    for weight in trainer.network.parameters():  # so that the memory matters
        torch.nn.init.normal_(weight, std=0.3, generator=torch.Generator().manual_seed(0))
    trainer.spec.steps = 10**6
    trainer.warm_up()
    for _ in range(2):
        assert trainer.update()[0]["update/kl"] == pytest.approx(0, abs=1e-7)
    rollout = trainer._tables[0].rollout
    blank, following = ~rollout.decisions.memory[: rollout.size].any(axis=1), rollout.following
    assert not blank[following[following >= 0]].any()
    fresh = np.setdiff1d(np.arange(3 * 4, rollout.size), following)  # a new game's first decisions
    assert len(fresh)
    assert blank[fresh].all()


def test_each_game_and_seat_has_a_memory_of_its_own_that_ends_with_it():
    name = f"{WITH_MEMORY}:temperature=0"
    agent, batch = load(name, "explosiv"), mobzoo.batch("explosiv", 3, seed=0)
    step, played = batch.reset(), []
    deal = int(step.deal[1])
    while not step.done[1]:
        actions = agent.act_batch(batch.views())
        played.append(int(actions[1]))
        step = batch.step(actions)
    assert played[:16] == FIRST_MOVES

    env, setup = mobzoo.env("explosiv"), agent.setup
    env.reset(seed=deal)
    seated = [SeatedAgent(name, setup, 0) for _ in range(4)]  # as in the browser
    forgetful, without = load(name, setup), []
    for action in played:
        view = env.view()
        assert agent.act(view) == seated[view.seat].ask(view).actions[0] == action
        forgetful.reset()
        without.append(forgetful.act(view))
        env.step(action)
    assert without != played
    assert all(source == batch.views().source for source, _, _ in agent._memories)


def test_a_plain_network_can_gain_a_memory_and_plays_as_before_at_first(tmp_path):
    config = {key: ALONE[key] for key in ALONE.keys() - {"width", "context"}} | STILL
    run = train("explosiv", steps=1, start=RUN, config=config | {"memory": 2}, out=tmp_path / "a")
    assert moves(f"{run.agent}:temperature=0") == moves(f"{RUN}:temperature=0")
    with pytest.raises(MobZooError, match="has memory 2"):
        train("explosiv", start=run.agent, config={"memory": 0}, out=tmp_path / "b")
    with pytest.raises(MobZooError, match="champion needs a network with no memory"):
        load(f"champion:weights={run.agent}", "explosiv")


def test_a_run_resumes_with_its_critic_and_its_agent_has_none(tmp_path):
    config = ALONE | {"central_critic": True, "other_tables": 0.3}
    run = train("explosiv", steps=600, config=config, out=tmp_path / "run").run
    trainer_of(run).save(tmp_path)
    arrays = stored(run)[1]
    assert arrays["critic/heads.weight"].any()
    assert arrays["critic/adam/exp_avg/read.weight"].any()
    assert same(stored(tmp_path)[1], arrays)
    header, played = checkpoint.read(run, setup := mobzoo.setup("explosiv"))
    assert (header.format, played.keys()) == (1, build(setup, Design(4, 4)).state_dict().keys())


@pytest.mark.lengthy
def test_secrets_change_the_critics_values_and_none_of_the_policys_moves(tmp_path, monkeypatch):
    config = ALONE | {"central_critic": True, "memory": 3}
    run, found = train("explosiv", steps=600, config=config, out=tmp_path).run, []
    for state in (mobzoo.Batch.state, lambda batch, true=mobzoo.Batch.state: -true(batch)):
        monkeypatch.setattr(mobzoo.Batch, "state", state)
        trainer = trainer_of(run)
        trainer.warm_up()
        trainer._tables[0].gather(trainer.runner, 200, advised=False)
        seen = [column[:200] for column in trainer._tables[0].rollout.decisions]
        found.append((seen[:-1], trainer.critic.values(seen[-1])))
    (first, values), (second, other_values) = found
    assert all(map(np.array_equal, first, second))
    assert (values != other_values).mean() > 0.5


def test_the_critic_reads_the_seats_from_the_acting_one_on():
    batch = mobzoo.batch("explosiv", 1, players=3, seed=0)
    batch.reset()
    game, read = batch.setup.game, []
    critic, sight = CentralCritic(game, 6), np.empty((1, sight_size(game)), np.float16)
    critic.gather.register_forward_pre_hook(lambda _, given: read.append(given[0][0, :12]))
    note_sight(batch, np.array([0]), np.array([2]), np.array([0.5]), sight)
    assert critic.values(sight) == [0.5]  # at first, the seat's own
    seen = np.concatenate([*map(batch.observe, (2, 0, 1)), 0 * batch.observe(0)])
    expected = critic.read(torch.from_numpy(seen)).relu().flatten()
    torch.testing.assert_close(read[0], expected, atol=0.01, rtol=0)


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("config", "right"),
    [
        ({}, (0.45, 0.55)),
        ({"memory": 16}, (0.95, 1)),
        ({"memory": 16, "network": RECURRENT}, (0.95, 1)),
    ],
    ids=["no memory", "built in", "one's own"],
)
def test_only_a_memory_learns_a_password(config, right, register_game, tmp_path):
    register_game(password.GAME)
    run = train("password", steps=60_000, config=AT_THE_DOOR | config, out=tmp_path)
    said = evaluate("password", run.agent, "random", games=2000, jobs=1).mean_score
    assert right[0] <= said <= right[1]


@pytest.mark.lengthy
def test_a_forced_move_leaves_the_memory_as_it_was(register_game, tmp_path):
    register_game(password.GAME)
    train("password", steps=1, config=AT_THE_DOOR | {"memory": 4}, out=tmp_path)
    agent, env, changed = load(tmp_path, "password"), mobzoo.env("password"), []
    env.reset(seed=0)
    for _ in range(password.TURNS):
        before = np.concatenate([np.zeros(0), *agent._memories.values()])
        action = agent.act(env.view())
        changed.append(not np.array_equal(before, *agent._memories.values()))
        env.step(action)
        env.step(0)
    assert changed == [turn != password.FORCED_TURN for turn in range(password.TURNS)]
    assert not agent._memories


@pytest.mark.lengthy
def test_the_central_critic_foresees_what_a_secret_decides(register_game, tmp_path):
    register_game(password.GAME)
    config = AT_THE_DOOR | {"central_critic": True, "gae_lambda": 1.0}
    figures = logged(train("password", steps=20_000, config=config, out=tmp_path).run)
    # The secret explains a quarter of a win's variance, where both guess.
    ratio = np.mean(figures["loss/central_value"][-5:]) / np.mean(figures["loss/value"][-5:])
    assert 0.65 < ratio < 0.85
