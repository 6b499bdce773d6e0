"""Tournaments and training on a real cluster of two nodes, neither of which sees the user's files.

The tests share one cluster, and the last of them kills a node.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.slow.ray_nodes import ADDRESS, Cluster, NoNamespace, wait_until

SAMPLE = Path(__file__).parents[1] / "samples" / "run-format-1"
MOBZOO = (sys.executable, "-m", "mobzoo_app")
PATIENCE = 600

AGENTS = """
import gc, os, time, zlib
from pathlib import Path

import mobzoo_agents
from habits import favourite

NODE, SIGNALS = os.environ["NODE"], Path(os.environ["SIGNALS"])
assert NODE == "driver" or not Path(SIGNALS.parent, "desk", "mine.py").exists()


class Doomed(mobzoo_agents.Agent):
    '''On the second node it finishes one batch of games, and hangs in the next.'''

    games_at_once = 8

    def __init__(self, setup, seed, taste: str):
        super().__init__(setup, seed)
        self.taste, self.batches = int(Path(taste).read_text()), set()

    def choose(self, views):
        self.batches.add(int(views.ids[0]) // self.games_at_once)
        if NODE == "second" and len(self.batches) == 2:
            (SIGNALS / "hanging").touch()
            time.sleep(3600)
        while NODE == "head" and not (SIGNALS / "hanging").exists():
            time.sleep(0.1)
        return favourite(views.action_mask, self.taste)


class Spy(mobzoo_agents.Agent):
    '''Notes the weights that its worker's learner has, and the games that it is shown.'''

    learner = None

    def choose(self, views):
        import torch
        from mobzoo_training.league.ppo import LeagueTrainer as Learner

        self.learner = self.learner or next(x for x in gc.get_objects() if type(x) is Learner)
        group = torch.distributed.group.WORLD._get_backend(torch.device("cpu"))
        assert group.options._timeout.days >= 20  # for as long as the first worker's test may take
        weights = b"".join(w.numpy().tobytes() for w in self.learner.network.state_dict().values())
        with open(SIGNALS / NODE, "a") as notes:
            sums = zlib.crc32(weights), zlib.crc32(views.records.tobytes())
            print(self.learner.counters.updates, *sums, file=notes)
        return favourite(views.action_mask, 1)


def frail(view):
    if NODE == "second" and (SIGNALS / "die").exists():
        os._exit(1)
    return view.legal_actions[0]


def homesick(setup, seed):
    open("habits.py").close()
    return mobzoo_agents.load("random", setup)
"""
HABITS = """
import numpy as np

def favourite(masks, taste):
    return (masks * (1 + np.arange(masks.shape[1]) * taste % 11)).argmax(axis=1)
"""
TRAINING = f"""
import json, os, signal
import mobzoo_training

def interrupt(summary):
    if summary.updates == 2:
        os.kill(os.getpid(), signal.SIGINT)

config = dict(games=16, rollout=256, minibatch=128, evaluate_every=512, evaluation_games=8)
config |= dict(opponents=["py:mine:Spy"], opponent_seats=0.5, yardstick="old", teacher="old")
request = dict(start="old", config=config, out="run", minutes=10, progress=interrupt)
try:
    mobzoo_training.train("explosiv", ray={ADDRESS!r}, **request)
except KeyboardInterrupt:
    stopped = mobzoo_training.train("explosiv", resume="run", steps=1)  # spent: it only reads
reports = []
more = dict(resume="run", steps=stopped.samples + 1024, progress=reports.append)
last = mobzoo_training.train("explosiv", ray="auto", workers=2, **more)
print(json.dumps([summary.to_dict() for summary in (stopped, reports[0], last)]))
"""
FAILING = f"""
import os, pathlib
import mobzoo_training

def doom(summary):
    if summary.updates == 2:
        pathlib.Path(os.environ["SIGNALS"], "die").touch()

config = dict(games=4, rollout=64, opponents=["py:mine:frail"], checkpoint_seconds=0.0)
request = dict(config=config, out="cut", progress=doom)
try:
    mobzoo_training.train("explosiv", ray={ADDRESS!r}, **request)
except ChildProcessError as error:
    print(error)
print(mobzoo_training.train("explosiv", resume="cut", steps=1).updates)
"""


@pytest.fixture(scope="module")
def cluster():
    # Ray's sockets need a shorter path than pytest's folders have.
    with tempfile.TemporaryDirectory(prefix="ray") as root:
        try:
            cluster = Cluster(Path(root))
        except NoNamespace as reason:
            pytest.skip(f"Ray needs a network namespace of its own: {reason}")
        try:
            (cluster.desk / "mine.py").write_text(AGENTS)
            (cluster.desk / "habits.py").write_text(HABITS)
            shutil.copytree(SAMPLE, cluster.desk / "old")
            cluster.start()
            yield cluster
        finally:
            cluster.close()


def output_of(child):
    out, errors = child.communicate(timeout=PATIENCE)
    assert child.returncode == 0, errors
    print(errors, file=sys.stderr)  # pytest shows it if the test fails
    return out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("eval explosiv random --against random --ray 127.0.0.1:9", "can't join a Ray cluster"),
        (f"train explosiv --out none --ray {ADDRESS} --workers 3", "room for 2 workers"),
        (f"eval explosiv py:mine:homesick --against random --ray {ADDRESS}", "habits.py"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(cluster, command, cause):
    child = cluster.popen(*MOBZOO, *command.split())
    _, errors = child.communicate(timeout=PATIENCE)
    assert child.returncode == 2, errors
    assert cause in errors.splitlines()[-1]
    assert not (cluster.desk / "none").exists()


def test_two_workers_train_one_network_which_is_saved_on_ctrl_c_and_resumed(cluster):
    output = output_of(cluster.popen(sys.executable, "-c", TRAINING))
    stopped, resumed, last = json.loads(output)
    assert stopped["updates"] >= 2
    assert stopped["samples"] >= stopped["updates"] * 2 * 256
    assert (resumed["samples"], resumed["updates"]) == (stopped["samples"], stopped["updates"])
    assert (last["spent"], last["updates"]) == (1, stopped["updates"] + 2)

    head, second = (
        [line.split() for line in (cluster.signals / node).read_text().splitlines()]
        for node in ("head", "second")
    )
    weights = {(update, weights) for update, weights, _ in head}
    assert weights == {(update, weights) for update, weights, _ in second}
    assert len({weights for _, weights in weights}) == last["updates"]
    assert len({games for *_, games in head} & {games for *_, games in second}) < len(head) / 4

    run = cluster.desk / "run"
    plan = json.loads((run / "run.json").read_text())
    assert (plan["start"], plan["settings"]["teacher"]) == ("old", "old")
    assert {"agent.safetensors", "best.safetensors", "curve.png"} < {p.name for p in run.iterdir()}
    logged = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("loss/value")
    assert (len(logged), logged[-1].step) == (last["updates"], last["samples"])


def test_a_run_whose_worker_dies_stops_and_keeps_its_last_checkpoint(cluster):
    complaint, updates = output_of(cluster.popen(sys.executable, "-c", FAILING)).splitlines()
    assert "--resume goes on" in complaint
    assert int(updates) >= 2


def test_a_tournament_that_loses_a_node_gives_the_results_of_one_machine(cluster):
    cards = "explosives = [1, 1, 1, 1, 2, 2, 2, 2, 7, 7, 7, 7, 8, 8, 8, 8]"
    (cluster.desk / "cards.toml").write_text(cards)
    (cluster.desk / "taste.txt").write_text("7")
    changed = ["explosiv", "--option", "components=cards.toml"]
    output_of(cluster.popen(*MOBZOO, "train", *changed, "--steps", "1", "--out", "rival"))
    agents = ["py:mine:Doomed:taste=taste.txt", "rival:temperature=1", "heuristic", "random"]
    command = [*MOBZOO, "tournament", *changed, *agents, "--games", "200", "--json"]

    child = cluster.popen(*command, "--out", "there", "--ray", ADDRESS)
    wait_until((cluster.signals / "hanging").exists, child, child.communicate)
    cluster.kill("second")
    there = output_of(child)
    here = output_of(cluster.popen(*command, "--out", "here", "--jobs", "1"))

    assert json.loads(there) == json.loads(here)
    games = (cluster.desk / "there" / "games.csv").read_text()
    assert games == (cluster.desk / "here" / "games.csv").read_text()
    assert len(games.splitlines()) == 1 + 200 * 4
    assert [agent["errors"] for agent in json.loads(there)["ranking"]] == [0] * 4
