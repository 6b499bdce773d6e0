"""Hashes of seeded play, made through the public interface alone.

`python -m tests.released.traces` prints them. `traces.json` is what it printed at commit 13bd57c.
"""

import hashlib
import json
from functools import partial

import numpy as np

import mobzoo
import mobzoo_agents

PLAYERS = {
    "bootleggers-v0": (3, 4, 5, 6),
    "explosiv-v0": (2, 3, 4),
    "gangster-v0": (2, 3, 4, 5),
    "nostra_city-v0": (3, 4, 5),
}
OPTIONS = {
    "bootleggers-v0": [
        {"rounds": 8, "negotiation": "trade", "offers": 3, "counters": 2},
        {"free_influence": True, "big_payoff_requeues": True, "negotiation": "off"},
        {"muted": [1, 3], "offers": 1, "counters": 0},
    ],
    "explosiv-v0": [{"explode": "longest", "decks": 2}],
    "gangster-v0": [{"stall_limit": 2}],
    "nostra_city-v0": [
        {"negotiation": "off"},
        {"negotiation": "meeting", "muted": [1], "offers": 1, "counters": 0},
    ],
}
ANY_GAMES_OPTIONS = {"reward": "score", "max_cycles": 12}
STYLES = {"bootleggers-v0": ["rat", "loner"], "nostra_city-v0": ["rat", "loner"]}


class Trace:
    def __init__(self):
        self.hash = hashlib.sha256()

    def add(self, *arrays):
        for array in map(np.asarray, arrays):
            self.hash.update(f"{array.dtype} {array.shape}".encode() + array.tobytes())

    def __str__(self):
        return self.hash.hexdigest()[:16]


def batch_trace(game, players, **options):
    """Half of the games follow the heuristic, as random play seldom strikes a bargain."""
    batch, trace = mobzoo.batch(game, 16, players, seed=7, **options), Trace()
    agent = mobzoo_agents.load("heuristic-v0", batch.setup, seed=1)
    step, ended = batch.reset(), np.zeros(16, bool)
    for turn in range(100_000):
        trace.add(*step)
        if turn % 16 == 0:
            trace.add(batch.state())
        if ended.all():
            return str(trace)
        actions = batch.random_actions()
        actions[:8] = agent.act_batch(batch.views(np.arange(8)))
        step = batch.step(actions)
        ended |= step.done
    raise AssertionError("a game never ended")


def aec_trace(game, agent, moves=10**6):
    """Two games on one environment, asked through `act` and `act_batch` in turn."""
    env, trace = mobzoo.env(game), Trace()
    agent = mobzoo_agents.load(agent, game, seed=3)
    for seed in (5, None):
        env.reset(seed=seed)
        for turn, player in enumerate(env.agent_iter(moves)):
            seen, reward, terminated, truncated, _ = env.last()
            trace.add(seen["observation"], seen["action_mask"], reward, terminated, truncated)
            if terminated or truncated:
                env.step(None)
            elif turn % 2:
                env.step(agent.act(env.view(player)))
            else:
                env.step(int(agent.act_batch(env.view(player).as_views)[0]))
    return str(trace)


def agent_trace(game, players, agent, every):
    """The agent's moves at every so many positions of the heuristic's games."""
    batch, trace = mobzoo.batch(game, 4, players, seed=11, auto_reset=False), Trace()
    guide = mobzoo_agents.load("heuristic-v0", batch.setup, seed=1)
    agent = mobzoo_agents.load(agent, batch.setup, seed=2)
    step, actions = batch.reset(), np.zeros(4, np.int64)
    for turn in range(100_000):
        if step.done.all():
            return str(trace)
        views = batch.views(~step.done)
        if turn % every == 0:
            trace.add(agent.act_batch(views))
        actions[~step.done] = guide.act_batch(views)
        step = batch.step(actions)
    raise AssertionError("a game never ended")


def _cases():
    for game, counts in PLAYERS.items():
        for players in counts:
            yield f"{game} {players}p", partial(batch_trace, game, players)
            for agent, every in (
                ("random-v0", 5),
                ("pretrained-v0", 11),
                ("search-v0:sims=24,threads=1", 23),
                ("champion-v0:sims=24,threads=1", 47),
            ):
                yield (
                    f"{game} {players}p {agent}",
                    partial(agent_trace, game, players, agent, every),
                )
        for options in (*OPTIONS[game], ANY_GAMES_OPTIONS):
            yield f"{game} {json.dumps(options)}", partial(batch_trace, game, 4, **options)
        for agent, every in (
            *((f"heuristic-v0:style={style}", 1) for style in STYLES.get(game, ())),
            ("search-v0:threads=1", 37),
            ("search-v0:sims=40,playouts=random,threads=1", 61),
            ("champion-v0:threads=1", 83),
        ):
            yield f"{game} {agent}", partial(agent_trace, game, 4, agent, every)
        yield f"{game} AEC heuristic-v0", partial(aec_trace, game, "heuristic-v0")
        yield f"{game} AEC random-v0", partial(aec_trace, game, "random-v0", 60)


CASES = dict(_cases())

if __name__ == "__main__":
    print(json.dumps({name: trace() for name, trace in CASES.items()}, indent=0))
